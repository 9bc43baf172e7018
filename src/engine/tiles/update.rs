//! One thread's part of a round: updating a run of tiles, and following disturbances within it.
//!
//! A tile that ended the last round as it began does the same again, unless the cells along its
//! borders act differently. So the changed tiles go first, and a neighbour follows only if cells
//! stirred right on its border and something within a round's reach of it has changed.

use super::batch::Batch;
use super::by_rows::ByRows;
use super::cells::{
    Cells, Neighbours, OWN, ROUND, Restless, SIDE, Start, Stirring, neighbours_within, restless_rows,
};
use super::replay::Replay;
use super::small::SmallPatterns;
use crate::budget;
use crate::engine::kernel::{Job, Kernel, Lanes, MOST_LANES, Stepper};
use crate::error::Error;
use crate::geometry::set_bits;
use crate::tree::Rows;

/// Tiles updated between looks at the budget.
const TILES_PER_CHECK: usize = 4096;

/// What a tile did in the last round that updated it.
#[derive(Default)]
pub(super) struct Outcome {
    /// Whether it may have ended otherwise than it began, and the neighbours that can see that.
    pub has_changed: bool,
    pub change_seen_by: Neighbours,
    /// The neighbours next to which it may have stirred.
    pub stirred: Neighbours,
    pub restless: Restless,
    /// After each generation of the round, if it was counted.
    pub populations: [u16; ROUND],
    pub replay: Replay,
}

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
    /// For each tile, the neighbours that can see what changed in the last round.
    pub changes_seen_by: &'a [Neighbours],
    pub restless: &'a [Restless],
    pub counting: bool,
    pub first: usize,
    pub ends: &'a mut [Cells],
    pub outcomes: &'a mut [Outcome],
    pub marks: &'a mut [Mark],
}

/// What a thread has to report.
#[derive(Default)]
pub(super) struct Report {
    /// The tiles to update, and then also those that they disturbed.
    pub listed: Vec<u32>,
    /// A tile and a direction for each disturbed neighbour that is not in the region.
    pub strays: Vec<(u32, u8)>,
    /// How the population after each generation differs from the last round's, wrapping round.
    pub growth: [u64; ROUND],
    /// Why some of the listed tiles were not updated.
    pub failure: Option<Error>,
    /// The blocks that were stepped, and not looked up.
    #[cfg(test)]
    pub stepped: usize,
}

/// What a thread keeps between rounds. Two never share a cache line.
#[derive(Default)]
#[repr(align(128))]
pub(super) struct Worker {
    batch: Batch,
    by_rows: ByRows,
    small_patterns: SmallPatterns,
    pub report: Report,
}

impl Worker {
    /// Updates `tiles`, then those in the region that they disturb, and so on.
    pub fn update(&mut self, region: &mut Region<'_>, tiles: &[u32]) {
        self.report.listed.extend_from_slice(tiles);
        tiles.iter().for_each(|&tile| region.marks[tile as usize - region.first] = Mark::Listed);
        self.report.growth = [0; ROUND];
        region.kernel.run(Update { worker: self, region });
    }
}

struct Update<'a, 'b> {
    worker: &'a mut Worker,
    region: &'a mut Region<'b>,
}

impl Job for Update<'_, '_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes, S: Stepper<L>>(self, stepper: &mut S) {
        let (Worker { batch, by_rows, small_patterns, report }, region) = (self.worker, self.region);
        let Region { kernel, start, counting, first, .. } = *region;
        // The tiles whose blocks wait in the batch.
        let (mut tiles, mut waiting, mut next) = ([0; MOST_LANES], 0, 0);
        loop {
            while waiting < L::COUNT && next < report.listed.len() {
                let (tile, block) = (report.listed[next] as usize, &mut batch.blocks[waiting]);
                next += 1;
                if next % TILES_PER_CHECK == 0
                    && let Err(error) = budget::check()
                {
                    report.failure = Some(error);
                    return;
                }
                start.gather::<L>(tile, block);
                if !counting {
                    let (columns, sum) = summarise::<L>(block);
                    let mut known = small_patterns.evolve::<L>(kernel, block, columns, start.odd_generation);
                    if known.is_none()
                        && let Some(round) = region.outcomes[tile - first].replay.recall::<L, S>(block, sum)
                    {
                        for y in (0..SIDE).step_by(L::COUNT) {
                            L::load(&round.after.0[y..]).store(&mut block[ROUND + y..]);
                        }
                        known = Some(round.stirring);
                    }
                    if known.is_none() && S::IS_SLOW {
                        let restless = restless_rows(tile, &start.neighbours[tile], region.restless);
                        let stirring = by_rows.evolve(stepper, block, restless, start.odd_generation);
                        region.outcomes[tile - first].replay.record(block, stirring);
                        known = Some(stirring);
                        #[cfg(test)]
                        (report.stepped += 1);
                    }
                    if let Some(stirring) = known {
                        region.finish::<L>(tile, block, stirring, report);
                        continue;
                    }
                }
                tiles[waiting] = tile;
                waiting += 1;
            }
            if waiting == 0 {
                return;
            }
            // Short of a full batch, one tile goes alone. It may wake enough to fill the batch.
            let slots = if waiting == L::COUNT { 0..waiting } else { waiting - 1..waiting };
            waiting = slots.start;
            batch.evolve(stepper, slots.clone(), start.odd_generation, counting);
            for slot in slots {
                let block = &batch.blocks[slot];
                let stirring = Stirring { neighbours: batch.stirred[slot], restless: Restless::EVERYWHERE };
                let outcome = &mut region.outcomes[tiles[slot] - first];
                if counting {
                    outcome.set_populations(batch.populations[slot], &mut report.growth);
                } else {
                    outcome.replay.record(block, stirring);
                }
                region.finish::<L>(tiles[slot], block, stirring, report);
                #[cfg(test)]
                (report.stepped += 1);
            }
        }
    }
}

/// The columns of a block that have a live cell, and the sum of its rows.
#[inline(always)]
fn summarise<L: Lanes>(block: &Rows) -> (u64, u64) {
    let (mut columns, mut sum) = (L::splat(0), L::splat(0));
    for vector in 0..64 / L::COUNT {
        let rows = L::load(&block[vector * L::COUNT..]);
        (columns, sum) = (columns | rows, sum.add(rows));
    }
    (columns.any(), sum.sum())
}

impl Outcome {
    /// Also corrects the `totals` that include this tile.
    #[inline]
    pub fn set_populations(&mut self, populations: [u16; ROUND], totals: &mut [u64; ROUND]) {
        for ((total, old), new) in totals.iter_mut().zip(self.populations).zip(populations) {
            *total = total.wrapping_add(new.into()).wrapping_sub(old.into());
        }
        self.populations = populations;
    }
}

impl Region<'_> {
    /// Takes a tile's cells from its block after the round, and lists the neighbours that it disturbed.
    #[inline(always)]
    fn finish<L: Lanes>(&mut self, tile: usize, block: &Rows, stirring: Stirring, report: &mut Report) {
        let (before, after) = (&self.start.cells[tile].0, &mut self.ends[tile - self.first].0);
        let [mut top, mut middle, mut bottom] = [L::splat(0); 3];
        for vector in 0..SIDE / L::COUNT {
            let y = vector * L::COUNT;
            let cells = L::load(&block[ROUND + y..]) & L::splat(OWN);
            cells.store(&mut after[y..]);
            let changed = if y < ROUND {
                &mut top
            } else if y < SIDE - ROUND {
                &mut middle
            } else {
                &mut bottom
            };
            *changed = changed.or_difference(cells, L::load(&before[y..]));
        }
        let (all, outcome) = ((top | middle | bottom).any(), &mut self.outcomes[tile - self.first]);
        outcome.has_changed = all != 0;
        outcome.change_seen_by = neighbours_within(ROUND, top.any(), all, bottom.any());
        self.marks[tile - self.first] = if all == 0 { Mark::Listed } else { Mark::Changed };
        // A border that has come to rest also acts differently.
        let disturbed = stirring.neighbours | std::mem::replace(&mut outcome.stirred, stirring.neighbours);
        outcome.restless = stirring.restless;
        self.list_disturbed(tile, disturbed, report);
    }

    #[inline(always)]
    fn list_disturbed(&mut self, tile: usize, disturbed: Neighbours, report: &mut Report) {
        let neighbours = self.start.neighbours;
        for direction in set_bits(disturbed.into()) {
            let neighbour = neighbours[tile][direction] as usize;
            match self.marks.get_mut(neighbour.wrapping_sub(self.first)).filter(|_| neighbour != 0) {
                None => report.strays.push((tile as u32, direction as u8)),
                Some(mark @ Mark::Asleep) if sees_change(&neighbours[neighbour], self.changes_seen_by) => {
                    *mark = Mark::Listed;
                    report.listed.push(neighbour as u32);
                }
                Some(_) => {}
            }
        }
    }
}

/// Whether the last round changed anything within reach of the tile that has these neighbours.
#[inline]
pub(super) fn sees_change(neighbours: &[u32; 8], changes_seen_by: &[Neighbours]) -> bool {
    let mut seen = 0;
    for (direction, &neighbour) in neighbours.iter().enumerate() {
        seen |= changes_seen_by[neighbour as usize] >> (7 - direction);
    }
    seen & 1 == 1
}
