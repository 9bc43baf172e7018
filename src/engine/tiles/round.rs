//! One round of eight generations: sharing out the tiles that changed, and joining up the regions.

use std::ops::Range;

use super::Tiles;
use super::cells::{Neighbours, ROUND, Restless, Start};
use super::update::{Mark, Outcome, Region, Worker, sees_change};
use crate::budget;
use crate::engine::pool;
use crate::error::Result;
use crate::geometry::AROUND;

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
        self.forget_edits();
        std::mem::swap(&mut self.starts, &mut self.ends);
        for tile in listed.iter().map(|&tile| tile as usize) {
            self.changes_seen_by[tile] = self.outcomes[tile].change_seen_by;
        }

        let mut populations = self.populations.take().filter(|_| counting).or(counting.then_some([0; ROUND]));
        let finished = self.spread(&mut listed, threads, &mut populations);
        if finished.is_ok() {
            (self.ahead, self.populations) = (ROUND, populations);
        } else {
            listed.iter().for_each(|&tile| self.undo_update(tile as usize));
        }
        self.count_work(listed.len());
        self.outdate_snapshots(&listed);
        // Which tiles changed is too irregular to branch on.
        let mut kept = 0;
        for index in 0..listed.len() {
            let tile = listed[index];
            (listed[kept], self.changes_seen_by[tile as usize]) = (tile, 0);
            self.restless[tile as usize] = self.outcomes[tile as usize].restless;
            kept += usize::from(std::mem::take(&mut self.marks[tile as usize]) == Mark::Changed);
        }
        listed.truncate(kept);
        self.changed = listed;
        if self.sweep_at == 0 {
            self.sweep_at = 2 * self.positions.len() + 1024;
        }
        finished
    }

    /// Goes back to the start of a round that failed. What the tile did before that is lost, and
    /// with it any recording, which may be half made.
    fn undo_update(&mut self, tile: usize) {
        (self.ends[tile], self.marks[tile]) = (self.starts[tile], Mark::Changed);
        let all = Neighbours::MAX;
        self.outcomes[tile] = Outcome {
            has_changed: true,
            change_seen_by: all,
            stirred: all,
            restless: Restless::EVERYWHERE,
            ..Outcome::default()
        };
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
            for report in workers.iter_mut().map(|worker| &mut worker.report) {
                listed.append(&mut report.listed);
                finished = finished.and(report.failure.take().map_or(Ok(()), Err));
                for (total, growth) in populations.iter_mut().flatten().zip(report.growth) {
                    *total = total.wrapping_add(growth);
                }
            }
            done = listed.len();
            for worker in workers {
                worker
                    .report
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
        let (mut ends, mut outcomes, mut marks) =
            (&mut self.ends[..], &mut self.outcomes[..], &mut self.marks[..]);
        let mut region = |range: Range<usize>| Region {
            kernel: &self.kernel,
            start: Start {
                cells: &self.starts,
                neighbours: &self.neighbours,
                odd_generation: self.odd_generation,
            },
            changes_seen_by: &self.changes_seen_by,
            restless: &self.restless,
            counting,
            first: range.start,
            outcomes: take(&mut outcomes, &range),
            ends: take(&mut ends, &range),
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
                    && sees_change(&self.neighbours[known], &self.changes_seen_by) =>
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

/// The items for the next range.
fn take<'a, T>(items: &mut &'a mut [T], range: &Range<usize>) -> &'a mut [T] {
    items.split_off_mut(..range.len()).unwrap_or_default()
}
