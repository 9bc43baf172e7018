//! A run of a dense board's rows with ghost cells around them, and the loop that steps it.

use crate::engine::kernel::{BATCH, Job, Lanes, Row, Stepper};
use crate::geometry::low_bits;

/// The most generations that one filling of the ghost cells allows.
pub(super) const MAX_DEPTH: usize = 16;

/// Words in a cache line, which is also the widest vector.
const LINE: usize = 8;

/// Each row is a ghost word, the cells, and at least 64 ghost cells. Above and below are ghost
/// rows, then spare ones so that a batch can run over the end.
pub(super) struct Band {
    width: usize,
    pub height: usize,
    stride: usize,
    margin: usize,
    /// This generation, and room for the next.
    buffers: [Buffer; 2],
}

struct Buffer {
    words: Vec<u64>,
    /// The first word on a cache line.
    start: usize,
}

impl Buffer {
    fn new(length: usize) -> Self {
        let words = vec![0u64; length + LINE];
        Self { start: (LINE - words.as_ptr().addr() / 8 % LINE) % LINE, words }
    }
}

impl Band {
    pub fn new(width: usize, height: usize, depth: usize) -> Self {
        let (stride, margin) = (Self::stride(width), depth + BATCH + 1);
        let buffers = [(); 2].map(|()| Buffer::new(stride * (height + 2 * margin)));
        Self { width, height, stride, margin, buffers }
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
        self.row(y as isize)[column + 1] & low_bits(self.width - 64 * column)
    }

    pub fn set(&mut self, x: isize, y: isize, alive: bool) {
        let bit = (x + 64) as usize;
        let word = &mut self.row_mut(y)[bit / 64];
        *word = *word & !(1 << (bit % 64)) | u64::from(alive) << (bit % 64);
    }

    /// Fills the ghost cells left and right of each row, and of `depth` ghost rows, as on a torus.
    pub fn wrap_sideways(&mut self, depth: usize) {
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
        const CACHED_WORDS: usize = 1280;
        let Band { width, height, stride, margin, .. } = *self.band;
        let columns = (width + 64 + MAX_DEPTH).div_ceil(64);
        let slab = (CACHED_WORDS / stride / BATCH).max(2) * BATCH;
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
                for column in 0..columns.div_ceil(L::COUNT) {
                    let start = first * stride + column * L::COUNT;
                    let odd_generation = self.odd_start != (generation % 2 == 1);
                    step_strip(
                        stepper,
                        &from[start - stride - 1..],
                        &mut to[start..],
                        stride,
                        batches,
                        odd_generation,
                    );
                }
            }
        }
        if self.generations % 2 == 1 {
            self.band.buffers.swap(0, 1);
        }
    }
}

/// Walks down a strip one vector wide. `from` starts a row above and a word left of `to`.
#[inline(always)]
fn step_strip<L: Lanes, S: Stepper<L>>(
    stepper: &mut S,
    from: &[u64],
    to: &mut [u64],
    stride: usize,
    batches: usize,
    odd_generation: bool,
) {
    let mut rows = [read_row(from, 0); BATCH + 2];
    rows[BATCH + 1] = read_row(from, stride);
    for batch in 0..batches {
        let offset = batch * BATCH * stride;
        (rows[0], rows[1]) = (rows[BATCH], rows[BATCH + 1]);
        for (y, row) in rows.iter_mut().enumerate().skip(2) {
            *row = read_row(from, offset + y * stride);
        }
        for (y, cells) in stepper.step(&rows, odd_generation).iter().enumerate() {
            cells.store(&mut to[offset + y * stride..]);
        }
    }
}

#[inline(always)]
fn read_row<L: Lanes>(from: &[u64], offset: usize) -> Row<L> {
    let words = &from[offset..][..L::COUNT + 2];
    let centre = L::load(&words[1..]);
    Row::new(centre.western(L::load(words)), centre, centre.eastern(L::load(&words[2..])))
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
        for slab in words.chunks(64 * stride) {
            for column in (0..=width.div_ceil(64)).step_by(L::COUNT) {
                let mut real = [0; LINE];
                for (word, mask) in (column..).zip(&mut real).filter(|(word, _)| *word > 0) {
                    *mask = low_bits(width.saturating_sub(64 * (word - 1)));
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
