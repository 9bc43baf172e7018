//! One round of eight generations: finding the tiles that must be updated, and updating them.
//!
//! A tile that ended the last round as it began does the same again, unless the cells along its
//! borders act differently. So the changed tiles go first, and a neighbour follows only if cells
//! stirred right on its border and something within a round's reach of it has changed.

use rayon::prelude::*;

use super::Tiles;
use super::specks::Specks;
use super::update::{Commit, Memory, Outcome, ROUND, Start, Update};
use crate::budget;
use crate::engine::pool;
use crate::error::Result;
use crate::geometry::{AROUND, set_bits};
use crate::rule::Logic;

/// Tiles updated between looks at the budget.
const TILES_PER_CHECK: usize = 4096;
/// Below this many tiles each, threads cost more than they save.
const TILES_PER_THREAD: usize = 400;

/// What is known of a tile during a round, and is reset after it.
#[derive(Clone, Copy, Default)]
pub(super) struct Status {
    is_listed: bool,
    /// The neighbours that can see what changed in the last round.
    changed_near: u8,
}

impl Tiles {
    pub(super) fn round(&mut self, counting: bool) -> Result<()> {
        if self.positions.len() >= self.sweep_at && self.sweep_at > 0 {
            self.restart();
        }
        let mut listed = std::mem::take(&mut self.changed);
        if counting && self.populations.is_none() {
            listed = (1..self.positions.len() as u32).collect();
            self.outcomes.iter_mut().for_each(|outcome| outcome.populations = [0; ROUND]);
        }
        // Threads need the tiles in order, and so does the cache.
        if listed.len() > 64 {
            listed.sort();
        }
        self.kernel.run(Commit { tiles: &listed, outcomes: &self.outcomes, starts: &mut self.starts });
        for &tile in &listed {
            self.statuses[tile as usize] =
                Status { is_listed: true, changed_near: self.outcomes[tile as usize].changes as u8 };
        }

        let mut populations = self.populations.take().filter(|_| counting).or(counting.then_some([0; ROUND]));
        let finished = self.spread(&mut listed, &mut populations);
        if finished.is_ok() {
            (self.ahead, self.edited, self.populations) = (ROUND, false, populations);
        } else {
            for &tile in &listed {
                self.outcomes[tile as usize] = Outcome::unknown(self.starts[tile as usize]);
            }
        }
        // Which tiles changed is too irregular to branch on.
        let mut kept = 0;
        for index in 0..listed.len() {
            let tile = listed[index];
            (listed[kept], self.statuses[tile as usize]) = (tile, Status::default());
            kept += usize::from(self.outcomes[tile as usize].changes != 0);
        }
        listed.truncate(kept);
        self.changed = listed;
        if self.sweep_at == 0 {
            self.sweep_at = 2 * self.positions.len() + 1024;
        }
        finished
    }

    /// Updates the listed tiles, then those that they disturb, and so on, adding them to the list.
    fn spread(&mut self, listed: &mut Vec<u32>, populations: &mut Option<[u64; ROUND]>) -> Result<()> {
        budget::check()?;
        let mut done = 0;
        while done < listed.len() {
            let wave = done..listed.len();
            if done > 0 && wave.len() > 64 {
                listed[done..].sort();
            }
            self.tally(&listed[done..], populations, u64::wrapping_sub);
            let threads = if wave.len() < 2 * TILES_PER_THREAD {
                1
            } else {
                budget::threads().min(wave.len() / TILES_PER_THREAD)
            };
            for tiles in listed[done..].chunks(TILES_PER_CHECK * threads) {
                self.update(tiles, threads, populations.is_some());
                if tiles.len() < wave.len() {
                    budget::check()?;
                }
            }
            self.tally(&listed[done..], populations, u64::wrapping_add);
            done = wave.end;
            for index in wave {
                self.list_disturbed(listed[index] as usize, listed);
            }
        }
        Ok(())
    }

    #[inline]
    fn list_disturbed(&mut self, tile: usize, listed: &mut Vec<u32>) {
        let Outcome { stirred, stirred_before, .. } = self.outcomes[tile];
        for direction in set_bits((stirred | stirred_before).into()) {
            let neighbour = match self.neighbours[tile][direction] as usize {
                0 => {
                    let ((x, y), (dx, dy)) = (self.positions[tile], AROUND[direction]);
                    self.find_or_create((x + dx, y + dy))
                }
                known if !self.statuses[known].is_listed && self.sees_change(known) => known,
                _ => continue,
            };
            self.statuses[neighbour].is_listed = true;
            listed.push(neighbour as u32);
        }
    }

    fn sees_change(&self, tile: usize) -> bool {
        let mut seen = 0;
        for (direction, &neighbour) in self.neighbours[tile].iter().enumerate() {
            seen |= self.statuses[neighbour as usize].changed_near >> (7 - direction);
        }
        seen & 1 == 1
    }

    fn tally(&self, tiles: &[u32], totals: &mut Option<[u64; ROUND]>, combine: impl Fn(u64, u64) -> u64) {
        let Some(totals) = totals else { return };
        for &tile in tiles {
            for (total, &count) in totals.iter_mut().zip(&self.outcomes[tile as usize].populations) {
                *total = combine(*total, count.into());
            }
        }
    }

    /// For several threads, `tiles` must ascend, so that each one's outcomes are a slice of their own.
    fn update(&mut self, tiles: &[u32], threads: usize, counting: bool) {
        let start =
            Start { cells: &self.starts, neighbours: &self.neighbours, odd_generation: self.odd_generation };
        if matches!(self.kernel.rule.logic(), Logic::Circuits(_)) {
            self.memories.resize_with(self.outcomes.len(), Memory::default);
        }
        if self.specks.len() < threads {
            self.specks.resize_with(threads, Specks::default);
        }
        let (mut outcomes, mut memories, mut first) = (&mut self.outcomes[..], &mut self.memories[..], 0);
        if threads == 1 {
            return self.kernel.run(Update {
                start,
                tiles,
                outcomes,
                memories,
                specks: &mut self.specks[0],
                first,
                counting,
            });
        }
        let mut jobs = Vec::new();
        for (tiles, specks) in tiles.chunks(tiles.len().div_ceil(threads)).zip(&mut self.specks) {
            let count = tiles[tiles.len() - 1] as usize + 1 - first;
            let outcomes = outcomes.split_off_mut(..count).unwrap_or_default();
            let memories = memories.split_off_mut(..count).unwrap_or_default();
            jobs.push(Update { start, tiles, outcomes, memories, specks, first, counting });
            first += count;
        }
        let kernel = &self.kernel;
        pool::install(|| jobs.into_par_iter().for_each(|job| kernel.run(job)));
    }
}
