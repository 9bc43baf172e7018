//! A run of a dense board's rows with ghost cells around them, and the loop that steps it.

use crate::engine::kernel::strip::{ALIGNED, SHIFTED, Side, Strip, WRAPPED};
use crate::engine::kernel::{BATCH, Job, Lanes, Stepper};
use crate::geometry::low_bits;

/// The most generations that one filling of the ghost cells allows.
pub(super) const MAX_DEPTH: usize = 64;

/// The rows that are worked on at once take this many words, so that two lots fit the fastest cache.
const SLAB_WORDS: usize = 2400;

/// Words in a cache line, which is also the widest vector.
const LINE: usize = 8;

/// Each row is a ghost word, the cells, and at least 64 ghost cells. Above and below are ghost
/// rows, then spare ones so that a batch can run over the end.
pub(super) struct Band {
    pub width: usize,
    pub height: usize,
    /// More than 1 while its rows are woven.
    pub strands: usize,
    stride: usize,
    margin: usize,
    /// This generation, and room for the next.
    buffers: [Buffer; 2],
}

struct Buffer {
    words: Vec<u64>,
    /// Where the rows start.
    start: usize,
}

impl Buffer {
    /// The rows start `offset` words into a page.
    fn new(length: usize, offset: usize) -> Self {
        const PAGE: usize = 512;
        let words = vec![0u64; length + PAGE];
        Self { start: (PAGE + offset - words.as_ptr().addr() / 8 % PAGE) % PAGE, words }
    }
}

impl Band {
    pub fn new(width: usize, height: usize, depth: usize) -> Self {
        let (stride, margin) = (Self::stride(width), depth + BATCH + 1);
        // A load stalls on a recent store to the same place in any page, so the two are staggered.
        let buffers = [0, 256].map(|offset| Buffer::new(stride * (height + 2 * margin), offset));
        Self { width, height, strands: 1, stride, margin, buffers }
    }

    fn stride(width: usize) -> usize {
        (width.div_ceil(64) + 2).next_multiple_of(LINE)
    }

    pub fn bytes(width: usize, height: usize) -> u128 {
        2 * 8 * Self::stride(width) as u128 * (height + 2 * (MAX_DEPTH + BATCH + 1)) as u128
    }

    fn offset(&self, y: isize) -> usize {
        self.buffers[0].start + self.margin.wrapping_add_signed(y) * self.stride
    }

    /// A row with its ghosts; `y` may be a ghost row. Cell `x` is bit `x + 64`.
    pub fn row(&self, y: isize) -> &[u64] {
        &self.buffers[0].words[self.offset(y)..][..self.stride]
    }

    pub fn row_mut(&mut self, y: isize) -> &mut [u64] {
        let offset = self.offset(y);
        &mut self.buffers[0].words[offset..][..self.stride]
    }

    /// Cells `64 * column` and on, without any ghosts.
    pub fn word(&self, column: usize, y: usize) -> u64 {
        self.row(y as isize)[column + usize::from(self.strands == 1)] & low_bits(self.width - 64 * column)
    }

    pub fn set(&mut self, x: isize, y: isize, alive: bool) {
        let bit = (x + 64) as usize;
        let word = &mut self.row_mut(y)[bit / 64];
        *word = *word & !(1 << (bit % 64)) | u64::from(alive) << (bit % 64);
    }

    /// Fills the ghost cells left and right of each row, and of `depth` ghost rows, as on a torus.
    pub fn wrap_sideways(&mut self, depth: usize) {
        if self.strands > 1 {
            return;
        }
        let (width, stride) = (self.width, self.stride);
        let (whole, part) = (width / 64, width % 64);
        let rows = self.offset(-(depth as isize))..self.offset((self.height + depth) as isize);
        for row in self.buffers[0].words[rows].chunks_exact_mut(stride) {
            let (first, last) = if width >= 64 {
                (row[1], ((u128::from(row[whole + 1]) << 64 | u128::from(row[whole])) >> part) as u64)
            } else {
                let repeated =
                    (0..128).step_by(width).fold(0, |all, x| all | u128::from(row[1] & low_bits(width)) << x);
                (repeated as u64, (repeated >> (64usize.next_multiple_of(width) - 64)) as u64)
            };
            row[0] = last;
            let beyond = u128::from(first) << part;
            row[whole + 1] = row[whole + 1] & low_bits(part) | beyond as u64;
            if part > 0 {
                row[whole + 2] = (beyond >> 64) as u64;
            }
        }
    }
}

/// Steps a band whose ghost cells are right to a depth of `fresh`, which is at least `generations`.
pub(super) struct Pass<'a> {
    pub band: &'a mut Band,
    pub generations: usize,
    pub fresh: usize,
    pub odd_start: bool,
}

impl Job for Pass<'_> {
    type Output = ();

    /// A slab of rows goes through every generation while it is in the cache. Each generation's
    /// slab lies one row higher, since it needs the row below from the generation before.
    #[inline(always)]
    fn run<L: Lanes, S: Stepper<L>>(self, stepper: &mut S) {
        let Band { width, height, strands, stride, margin, .. } = *self.band;
        let slab = (SLAB_WORDS / stride / BATCH).max(2) * BATCH;
        let [even, odd] = &mut self.band.buffers;
        let (even, odd) = (&mut even.words[even.start..], &mut odd.words[odd.start..]);
        for top in (margin + 1 - self.fresh..margin + height + self.fresh - 1).step_by(slab) {
            for generation in 0..self.generations {
                let spare = self.fresh - 1 - generation;
                let skipped = (margin - spare + generation).saturating_sub(top) / BATCH * BATCH;
                let first = top + skipped - generation;
                let end = (top + slab).saturating_sub(generation).min(margin + height + spare);
                let (from, to) = if generation % 2 == 0 { (&*even, &mut *odd) } else { (&*odd, &mut *even) };
                let batches = end.saturating_sub(first).div_ceil(BATCH);
                let odd_generation = self.odd_start != (generation % 2 == 1);
                let strip = Strip { from, to, start: first * stride, stride, batches, odd_generation };
                if strands > 1 {
                    step_woven(stepper, strip, strands, width / 64 / strands);
                } else {
                    step_plain(stepper, strip, (width + 64 + self.fresh).div_ceil(64));
                }
            }
        }
        if self.generations % 2 == 1 {
            self.band.buffers.swap(0, 1);
        }
    }
}

/// Steps the strips of some words, starting with this one.
#[inline(always)]
fn step_plain<L: Lanes, S: Stepper<L>>(stepper: &mut S, mut strip: Strip<'_>, words: usize) {
    for _ in 0..words.div_ceil(L::COUNT) {
        let own = Side { words: strip.start, carry: strip.start };
        strip.step::<L, S, SHIFTED, SHIFTED>(stepper, own, own);
        strip.start += L::COUNT;
    }
}

/// Likewise, for strands of `length` words.
#[inline(always)]
fn step_woven<L: Lanes, S: Stepper<L>>(stepper: &mut S, mut strip: Strip<'_>, strands: usize, length: usize) {
    let (first, last) = (strip.start, strip.start + (strands - 1) * length);
    for word in (0..length).step_by(L::COUNT) {
        let side = |strand_start: usize, carry: usize| Side {
            words: strand_start + word,
            carry: strand_start + carry,
        };
        let (before, after) = (
            if word == 0 { length } else { word } - 1,
            if word + L::COUNT == length { 0 } else { word + L::COUNT },
        );
        strip.start = first + word;
        strip.step::<L, S, WRAPPED, ALIGNED>(stepper, side(last, before), side(first + length, 0));
        for own in (1..strands - 1).map(|strand| first + strand * length) {
            strip.start = own + word;
            strip.step::<L, S, ALIGNED, ALIGNED>(stepper, side(own - length, 0), side(own + length, 0));
        }
        strip.start = last + word;
        strip.step::<L, S, ALIGNED, WRAPPED>(stepper, side(last - length, 0), side(first, after));
    }
}

/// Counts a band's live cells.
pub(super) struct Count<'a>(pub &'a Band);

impl Job for Count<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<L: Lanes, S: Stepper<L>>(self, _: &mut S) -> u64 {
        let Band { width, height, stride, .. } = *self.0;
        let words = &self.0.buffers[0].words[self.0.offset(0)..][..height * stride];
        let mut total = L::splat(0);
        for slab in words.chunks((SLAB_WORDS / stride).max(16) * stride) {
            for column in (0..=width.div_ceil(64)).step_by(L::COUNT) {
                let mut real = [0; LINE];
                for (lane, mask) in real.iter_mut().enumerate() {
                    // The first word of a row is a ghost.
                    *mask = if column + lane == 0 {
                        0
                    } else {
                        low_bits((width + 64).saturating_sub(64 * (column + lane)))
                    };
                }
                let real = L::load(&real);
                for row in slab.chunks_exact(stride) {
                    total = total.add((L::load(&row[column..]) & real).count_ones());
                }
            }
        }
        total.sum()
    }
}
