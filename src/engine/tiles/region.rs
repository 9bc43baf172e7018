//! One thread's part of a round: updating a run of tiles, and following disturbances within it.
//!
//! A tile that ended the last round as it began does the same again, unless the cells along its
//! borders act differently. So the changed tiles go first, and a neighbour follows only if cells
//! stirred right on its border and something within a round's reach of it has changed.

use super::specks::Specks;
use super::update::{Memory, Outcome, ROUND, Start, Update};
use crate::budget;
use crate::engine::kernel::Kernel;
use crate::error::{Error, Result};
use crate::geometry::set_bits;

/// Tiles updated between looks at the budget.
const TILES_PER_CHECK: usize = 4096;

/// How far a tile has come in this round.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Mark {
    #[default]
    Asleep,
    Listed,
    Changed,
}

/// What all threads read, and the tiles from `first` on that one of them may write.
pub(super) struct Region<'a> {
    pub kernel: &'a Kernel,
    pub start: Start<'a>,
    pub changed_near: &'a [u8],
    pub counting: bool,
    pub first: usize,
    pub outcomes: &'a mut [Outcome],
    pub memories: &'a mut [Memory],
    pub marks: &'a mut [Mark],
}

/// What a thread keeps between rounds, and what it has to report. Two never share a cache line.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Worker {
    specks: Specks,
    /// The tiles that it has updated, or was about to when it failed.
    pub listed: Vec<u32>,
    /// A tile and a direction for each disturbed neighbour that is not in the region.
    pub strays: Vec<(u32, u8)>,
    /// How the population after each generation differs from the last round's, wrapping round.
    pub growth: [u64; ROUND],
    pub failure: Option<Error>,
}

impl Worker {
    /// Updates `tiles`, then those in the region that they disturb, and so on.
    pub fn update(&mut self, region: &mut Region<'_>, tiles: &[u32]) {
        self.listed.extend_from_slice(tiles);
        tiles.iter().for_each(|&tile| region.marks[tile as usize - region.first] = Mark::Listed);
        self.growth = [0; ROUND];
        self.failure = self.spread(region).err();
    }

    fn spread(&mut self, region: &mut Region<'_>) -> Result<()> {
        let mut done = 0;
        while done < self.listed.len() {
            if done > 0 && self.listed.len() - done > 64 {
                self.listed[done..].sort();
            }
            let wave = done..self.listed.len();
            for tiles in self.listed[done..].chunks(TILES_PER_CHECK) {
                region.tally(tiles, &mut self.growth, u64::wrapping_sub);
                let Region { start, first, counting, .. } = *region;
                let (outcomes, memories, specks) =
                    (&mut *region.outcomes, &mut *region.memories, &mut self.specks);
                region.kernel.run(Update { start, tiles, outcomes, memories, specks, first, counting });
                region.tally(tiles, &mut self.growth, u64::wrapping_add);
                if tiles.len() == TILES_PER_CHECK {
                    budget::check()?;
                }
            }
            done = wave.end;
            wave.for_each(|index| self.list_disturbed(region, self.listed[index]));
        }
        Ok(())
    }

    #[inline]
    fn list_disturbed(&mut self, region: &mut Region<'_>, tile: u32) {
        let (first, neighbours) = (region.first, region.start.neighbours);
        let Outcome { changes, stirred, stirred_before, .. } = region.outcomes[tile as usize - first];
        region.marks[tile as usize - first] = if changes == 0 { Mark::Listed } else { Mark::Changed };
        for direction in set_bits((stirred | stirred_before).into()) {
            let neighbour = neighbours[tile as usize][direction] as usize;
            match region.marks.get_mut(neighbour.wrapping_sub(first)).filter(|_| neighbour != 0) {
                None => self.strays.push((tile, direction as u8)),
                Some(mark @ Mark::Asleep) if sees_change(&neighbours[neighbour], region.changed_near) => {
                    *mark = Mark::Listed;
                    self.listed.push(neighbour as u32);
                }
                Some(_) => {}
            }
        }
    }
}

impl Region<'_> {
    fn tally(&self, tiles: &[u32], totals: &mut [u64; ROUND], combine: impl Fn(u64, u64) -> u64) {
        for &tile in tiles.iter().take_while(|_| self.counting) {
            for (total, &count) in
                totals.iter_mut().zip(&self.outcomes[tile as usize - self.first].populations)
            {
                *total = combine(*total, count.into());
            }
        }
    }
}

/// Whether the last round changed anything within reach of the tile that has these neighbours.
#[inline]
pub(super) fn sees_change(neighbours: &[u32; 8], changed_near: &[u8]) -> bool {
    let mut seen = 0;
    for (direction, &neighbour) in neighbours.iter().enumerate() {
        seen |= changed_near[neighbour as usize] >> (7 - direction);
    }
    seen & 1 == 1
}
