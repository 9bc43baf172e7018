//! The loop that steps a band.

use super::band::{Band, Columns};
use super::ghosts::Ghosts;
use super::layout::Layout;
use crate::engine::kernel::strip::{step_life_pair, step_life_strip, step_strip};
use crate::engine::kernel::{BATCH, Job, Lanes, Stepper};

/// Gathers one band's ghost rows for a pass.
pub(super) struct Gather<'a> {
    pub ghosts: &'a mut Ghosts,
    pub bands: &'a [Band],
    pub generations: usize,
}

impl Job for Gather<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes, S: Stepper<L>>(self, _: &mut S) {
        self.ghosts.gather::<L>(self.bands, self.generations);
    }
}

/// Steps a band. One of several makes a single pass, for which its ghosts have been gathered; a band
/// that is the whole board gathers them as it goes.
pub(super) struct Advance<'a> {
    pub layout: &'a Layout,
    pub band: &'a mut Band,
    pub ghosts: &'a mut Ghosts,
    pub generations: usize,
    pub odd_generation: bool,
}

impl Job for Advance<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes, S: Stepper<L>>(mut self, stepper: &mut S) {
        while self.generations > 0 {
            let depth = self.generations.min(self.layout.depth);
            if self.layout.bands == 1 {
                self.ghosts.gather::<L>(std::slice::from_ref(self.band), depth);
            }
            self.band.make_room(depth);
            self.ghosts.place_rows::<L>(self.band, depth);
            self.pass(stepper, depth as isize);
            self.generations -= depth;
            self.odd_generation ^= depth % 2 == 1;
        }
    }
}

impl Advance<'_> {
    /// A slab of rows goes through every generation while it is in the cache. Each generation's
    /// slab lies one row higher, since it needs the row below from the generation before.
    #[inline(always)]
    fn pass<L: Lanes, S: Stepper<L>>(&mut self, stepper: &mut S, depth: isize) {
        let (rows, slab) = (self.layout.rows as isize, self.layout.slab as isize);
        let start = self.band.frame;
        let batch = if S::IS_LIFE { 2 } else { BATCH };
        let mut top = 1 - depth;
        while top < rows + depth - 1 {
            let mut frame = start;
            for generation in 0..depth {
                // The ghost rows that the later generations still need.
                let spare = depth - 1 - generation;
                let skipped = (generation - spare - top).max(0) as usize / batch * batch;
                let first = top - generation + skipped as isize;
                let end = (top - generation + slab).min(rows + spare);
                if first < end {
                    let words = &mut self.band.words[..];
                    self.ghosts.complete::<L>(words, frame, first - 1..end + 1);
                    let count = ((end - first) as usize).next_multiple_of(batch);
                    let columns = frame.columns_mut(words, first - 1, count + 2);
                    let odd_generation = self.odd_generation != (generation % 2 == 1);
                    step_strands(stepper, columns, self.layout.strands, odd_generation);
                }
                frame = frame.next();
            }
            self.band.frame = frame;
            top += slab;
        }
    }
}

/// Writes each strand's next generation over the column to its west.
#[inline(always)]
fn step_strands<L: Lanes, S: Stepper<L>>(
    stepper: &mut S,
    mut columns: Columns,
    mut strands: usize,
    odd_generation: bool,
) {
    let (mut west, mut own) = (columns.take(), columns.take());
    // Plain words have too few registers for two strands.
    while S::IS_LIFE && L::COUNT > 1 && strands >= 2 {
        let (right, east) = (columns.take(), columns.take());
        step_life_pair::<L>(west, own, right, east);
        (west, own, strands) = (right, east, strands - 2);
    }
    for _ in 0..strands {
        let east = columns.take();
        if S::IS_LIFE {
            step_life_strip::<L>(west, own, east);
        } else {
            step_strip(stepper, west, own, east, odd_generation);
        }
        (west, own) = (own, east);
    }
}
