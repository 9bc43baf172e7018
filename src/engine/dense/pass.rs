//! The loop that steps a band.

use super::band::Band;
use super::edges::Ghosts;
use super::layout::Layout;
use crate::engine::kernel::strip::step_strip;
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
        // A single generation needs only three columns in the cache at once.
        const TALL_SLAB: usize = 16 * BATCH;
        let Layout { strands, rows, slab, .. } = *self.layout;
        let (rows, slab) = (rows as isize, if depth == 1 { slab.max(TALL_SLAB) } else { slab } as isize);
        let (words, start) = (&mut self.band.words[..], self.band.frame);
        let mut top = 1 - depth;
        while top < rows + depth - 1 {
            let mut frame = start;
            for generation in 0..depth {
                // The ghost rows that the later generations still need.
                let spare = depth - 1 - generation;
                let skipped = (generation - spare - top).max(0) as usize / BATCH * BATCH;
                let first = top - generation + skipped as isize;
                let end = (top - generation + slab).min(rows + spare);
                if first < end {
                    self.ghosts.complete::<L>(words, frame, first - 1..end + 1);
                    let length = (((end - first) as usize).next_multiple_of(BATCH) + 2) * L::COUNT;
                    let odd_generation = self.odd_generation != (generation % 2 == 1);
                    let (mut west, mut own) = (frame.index(0, first - 1), frame.index(1, first - 1));
                    for column in 2..strands + 2 {
                        let east = frame.index(column, first - 1);
                        let columns = words.get_disjoint_mut([
                            west..west + length,
                            own..own + length,
                            east..east + length,
                        ]);
                        let [west_words, own_words, east_words] = columns.expect("columns do not overlap");
                        step_strip(stepper, west_words, own_words, east_words, odd_generation);
                        (west, own) = (own, east);
                    }
                }
                frame = frame.next();
            }
            self.band.frame = frame;
            top += slab;
        }
    }
}
