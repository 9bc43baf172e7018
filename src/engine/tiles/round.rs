//! One round of eight generations: sharing out the tiles that changed, and joining up the regions.

use std::ops::Range;

use super::Tiles;
use super::region::{Mark, Region, Worker, sees_change};
use super::update::{Commit, Memory, Outcome, ROUND, Start};
use crate::budget;
use crate::engine::pool;
use crate::error::Result;
use crate::geometry::AROUND;
use crate::rule::Logic;

/// Below this many tiles each, threads cost more than they save.
const TILES_PER_THREAD: usize = 250;

impl Tiles {
    pub(super) fn round(&mut self, counting: bool) -> Result<()> {
        budget::check()?;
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
        let threads = match listed.len() / TILES_PER_THREAD {
            0 | 1 => 1,
            most => budget::threads().min(most),
        };
        self.commit(&listed, threads);

        let mut populations = self.populations.take().filter(|_| counting).or(counting.then_some([0; ROUND]));
        let finished = self.spread(&mut listed, threads, &mut populations);
        if finished.is_ok() {
            (self.ahead, self.edited, self.populations) = (ROUND, false, populations);
        } else {
            for tile in listed.iter().map(|&tile| tile as usize) {
                (self.outcomes[tile], self.marks[tile]) =
                    (Outcome::unknown(self.starts[tile]), Mark::Changed);
            }
        }
        // Which tiles changed is too irregular to branch on.
        let mut kept = 0;
        for index in 0..listed.len() {
            let tile = listed[index];
            (listed[kept], self.changed_near[tile as usize]) = (tile, 0);
            kept += usize::from(std::mem::take(&mut self.marks[tile as usize]) == Mark::Changed);
        }
        listed.truncate(kept);
        self.changed = listed;
        if self.sweep_at == 0 {
            self.sweep_at = 2 * self.positions.len() + 1024;
        }
        finished
    }

    /// Makes the end of the last round the start of this one.
    fn commit(&mut self, tiles: &[u32], threads: usize) {
        let (kernel, outcomes) = (&self.kernel, &self.outcomes[..]);
        let (mut starts, mut changed_near) = (&mut self.starts[..], &mut self.changed_near[..]);
        if threads == 1 {
            return kernel.run(&mut Commit { tiles, outcomes, starts, changed_near, first: 0 });
        }
        let commit = |(tiles, range): (_, Range<usize>)| Commit {
            tiles,
            outcomes,
            starts: take(&mut starts, &range),
            changed_near: take(&mut changed_near, &range),
            first: range.start,
        };
        let mut commits: Vec<_> = shares(tiles, threads, outcomes.len()).map(commit).collect();
        pool::for_each(&mut commits, |commit| kernel.run(commit));
    }

    /// Updates the listed tiles, then those that they disturb, and so on, adding them to the list.
    fn spread(
        &mut self,
        listed: &mut Vec<u32>,
        mut threads: usize,
        populations: &mut Option<[u64; ROUND]>,
    ) -> Result<()> {
        if self.workers.len() < threads {
            self.workers.resize_with(threads, Worker::default);
        }
        let (mut done, mut workers) = (0, std::mem::take(&mut self.workers));
        let mut finished = Ok(());
        while done < listed.len() && finished.is_ok() {
            let workers = &mut workers[..threads];
            self.update_regions(&listed[done..], workers, populations.is_some());
            listed.truncate(done);
            for worker in &mut *workers {
                listed.append(&mut worker.listed);
                finished = finished.and(worker.failure.take().map_or(Ok(()), Err));
                for (total, growth) in populations.iter_mut().flatten().zip(worker.growth) {
                    *total = total.wrapping_add(growth);
                }
            }
            done = listed.len();
            for worker in workers {
                worker
                    .strays
                    .drain(..)
                    .for_each(|(tile, direction)| self.wake(tile as usize, direction.into(), listed));
            }
            // What crosses between regions is little.
            threads = 1;
        }
        self.workers = workers;
        finished
    }

    fn update_regions(&mut self, tiles: &[u32], workers: &mut [Worker], counting: bool) {
        let count = self.outcomes.len();
        if matches!(self.kernel.rule.logic(), Logic::Circuits(_)) {
            self.memories.resize_with(count, Memory::default);
        }
        let (mut outcomes, mut memories, mut marks) =
            (&mut self.outcomes[..], &mut self.memories[..], &mut self.marks[..]);
        let mut region = |range: Range<usize>| Region {
            kernel: &self.kernel,
            start: Start {
                cells: &self.starts,
                neighbours: &self.neighbours,
                odd_generation: self.odd_generation,
            },
            changed_near: &self.changed_near,
            counting,
            first: range.start,
            outcomes: take(&mut outcomes, &range),
            memories: take(&mut memories, &range),
            marks: take(&mut marks, &range),
        };
        if let [worker] = workers {
            return worker.update(&mut region(0..count), tiles);
        }
        let mut jobs: Vec<_> = shares(tiles, workers.len(), count)
            .zip(workers)
            .map(|((tiles, range), worker)| (worker, region(range), tiles))
            .collect();
        pool::for_each(&mut jobs, |(worker, region, tiles)| worker.update(region, tiles));
    }

    /// Lists a disturbed neighbour that lay outside the tile's region, or did not exist.
    fn wake(&mut self, tile: usize, direction: usize, listed: &mut Vec<u32>) {
        let neighbour = match self.neighbours[tile][direction] as usize {
            0 => {
                let ((x, y), (dx, dy)) = (self.positions[tile], AROUND[direction]);
                self.find_or_create((x + dx, y + dy))
            }
            known
                if self.marks[known] == Mark::Asleep
                    && sees_change(&self.neighbours[known], &self.changed_near) =>
            {
                known
            }
            _ => return,
        };
        self.marks[neighbour] = Mark::Listed;
        listed.push(neighbour as u32);
    }
}

/// Deals ascending tiles out evenly, each share with a range of numbers. The ranges cover `0..count`.
fn shares(tiles: &[u32], threads: usize, count: usize) -> impl Iterator<Item = (&[u32], Range<usize>)> {
    let cut = move |share: usize| tiles.len() * share / threads;
    let bound =
        move |share| if share == 0 { 0 } else { tiles.get(cut(share)).map_or(count, |&tile| tile as usize) };
    (0..threads).map(move |share| (&tiles[cut(share)..cut(share + 1)], bound(share)..bound(share + 1)))
}

/// The items for the next range, or none if there are none for any tile.
fn take<'a, T>(items: &mut &'a mut [T], range: &Range<usize>) -> &'a mut [T] {
    items.split_off_mut(..range.len()).unwrap_or_default()
}
