//! Stepping a strip of a dense board, one vector wide, from the top down.

use super::{BATCH, Lanes, Row, Stepper};

/// Some batches of rows, `stride` words apart, whose first word is at `start` in both buffers.
pub(crate) struct Strip<'a> {
    pub from: &'a [u64],
    pub to: &'a mut [u64],
    pub start: usize,
    pub stride: usize,
    pub batches: usize,
    pub odd_generation: bool,
}

/// Where the first row's neighbours on one side are.
#[derive(Clone, Copy)]
pub(crate) struct Side {
    /// The words that hold them.
    pub words: usize,
    /// The word whose bit is shifted in, if that is not simply the next one in memory.
    pub carry: usize,
}

/// How a side's words are read: as they are, shifted by a cell, or shifted with their `carry`.
pub(crate) const ALIGNED: u8 = 0;
pub(crate) const SHIFTED: u8 = 1;
pub(crate) const WRAPPED: u8 = 2;

impl Strip<'_> {
    #[inline(always)]
    pub fn step<L: Lanes, S: Stepper<L>, const WEST: u8, const EAST: u8>(
        &mut self,
        stepper: &mut S,
        west: Side,
        east: Side,
    ) {
        const FIRST_LANE: [u64; 8] = [u64::MAX, 0, 0, 0, 0, 0, 0, 0];
        const LAST_LANE: [u64; 8] = [0, 0, 0, 0, 0, 0, 0, u64::MAX];
        let (from, stride, span) = (self.from, self.stride, self.batches * BATCH * self.stride);
        // Bounds are checked here, once: a check for each vector would compete for its ports.
        let column = |start: usize| &from[start - stride..][..span + stride + L::COUNT];
        let own = column(self.start);
        let west = [column(west.words), column(west.words - 1), column(west.carry)];
        let east = [column(east.words), column(east.words + 1), column(east.carry)];
        let to = &mut self.to[self.start..][..span + L::COUNT];
        macro_rules! at {
            ($column:expr, $offset:expr) => {
                // SAFETY: for a SIMD load. No offset is over `span + stride`, which `column` allows for.
                unsafe { $column.get_unchecked($offset..$offset + L::COUNT) }
            };
        }
        macro_rules! side {
            ($how:expr, $columns:expr, $offset:expr, $shift:ident, $lane:expr) => {{
                let (words, next) = (L::load(at!($columns[0], $offset)), L::load(at!($columns[1], $offset)));
                match $how {
                    ALIGNED => words,
                    SHIFTED => words.$shift(next),
                    _ => words.$shift(L::load($lane).select(L::splat(at!($columns[2], $offset)[0]), next)),
                }
            }};
        }
        macro_rules! row {
            ($offset:expr) => {
                Row::new(
                    side!(WEST, west, $offset, western, &FIRST_LANE),
                    L::load(at!(own, $offset)),
                    side!(EAST, east, $offset, eastern, &LAST_LANE[8 - L::COUNT..]),
                )
            };
        }
        let (mut read, mut written) = (stride, 0);
        let mut rows = [row!(written); BATCH + 2];
        rows[BATCH + 1] = row!(read);
        for _ in 0..self.batches {
            (rows[0], rows[1]) = (rows[BATCH], rows[BATCH + 1]);
            for y in 2..BATCH + 2 {
                read += stride;
                rows[y] = row!(read);
            }
            let next = stepper.step(&rows, self.odd_generation);
            for y in 0..BATCH {
                // SAFETY: for a SIMD store, at an offset below `span`.
                next[y].store(unsafe { to.get_unchecked_mut(written..written + L::COUNT) });
                written += stride;
            }
        }
    }
}
