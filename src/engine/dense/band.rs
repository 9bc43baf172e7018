//! One thread's share of a dense board, at one bit a cell.
//!
//! Each strand is a column of vectors, with a ghost column to the west of the first and another to the
//! east of the last. There is no second buffer: a generation is written one column west and one row
//! above the last, over cells that have been read. So the columns form a ring that turns, and the rows
//! rise until they are moved back down.

use super::layout::{CellPlace, Layout, RowPlace, Words};
use crate::engine::kernel::{BATCH, Job, Lanes, Stepper};

/// Words in a cache line, which is also the widest vector.
const LINE: usize = 8;

pub(super) struct Band {
    pub words: Vec<u64>,
    /// Where this generation is.
    pub frame: Frame,
    /// The lanes of the slices that have all the layout's rows.
    pub tall: Words,
    rows: usize,
    /// The `top` that leaves most room to rise.
    lowest_top: usize,
    /// The strands that have a cell more than the rest, and the bits that are cells in each kind.
    long_strands: usize,
    cell_masks: [Words; 2],
}

/// Where one generation's vectors are among a band's words. Strand `n` is column `n + 1`.
#[derive(Clone, Copy)]
pub(super) struct Frame {
    start: usize,
    lanes: usize,
    columns: usize,
    /// Words from one column to the next.
    pitch: usize,
    /// The place in the ring of column 0.
    turn: usize,
    /// The place in each column of row 0.
    top: usize,
}

impl Frame {
    /// The first word of a vector, which may be in a ghost row.
    #[inline(always)]
    pub fn index(&self, column: usize, row: isize) -> usize {
        let place = column + self.turn;
        let place = if place >= self.columns { place - self.columns } else { place };
        self.start + place * self.pitch + self.top.wrapping_add_signed(row) * self.lanes
    }

    /// Some rows of each column, from `first` down.
    #[inline(always)]
    pub fn columns_mut<'a>(&self, words: &'a mut [u64], first: isize, rows: usize) -> Columns<'a> {
        let (wrapped, rest) =
            words[self.start..][..self.columns * self.pitch].split_at_mut(self.turn * self.pitch);
        let start = self.top.wrapping_add_signed(first) * self.lanes;
        Columns { rest, wrapped, pitch: self.pitch, start, length: rows * self.lanes }
    }

    /// Where the following generation goes.
    #[inline(always)]
    pub fn next(self) -> Self {
        Self { turn: if self.turn == 0 { self.columns } else { self.turn } - 1, top: self.top - 1, ..self }
    }
}

/// The same part of each column in turn, from west to east.
pub(super) struct Columns<'a> {
    /// The columns up to the end of the ring, and those that follow from its start.
    rest: &'a mut [u64],
    wrapped: &'a mut [u64],
    pitch: usize,
    start: usize,
    length: usize,
}

impl<'a> Columns<'a> {
    /// Panics beyond the eastern ghost column.
    #[inline(always)]
    pub fn take(&mut self) -> &'a mut [u64] {
        if self.rest.is_empty() {
            self.rest = std::mem::take(&mut self.wrapped);
        }
        let column;
        (column, self.rest) = std::mem::take(&mut self.rest).split_at_mut(self.pitch);
        &mut column[self.start..][..self.length]
    }
}

impl Band {
    pub fn new(layout: &Layout, number: usize) -> Self {
        let Layout { width, lanes, strands, rows, .. } = *layout;
        let (top, pitch) = Self::top_and_pitch(layout);
        let words = vec![0u64; (strands + 2) * pitch + LINE];
        let start = (LINE - words.as_ptr().addr() / 8 % LINE) % LINE;
        Self {
            words,
            frame: Frame { start, lanes, columns: strands + 2, pitch, turn: 0, top },
            tall: layout.slice_mask(|slice| layout.rows_of(number, slice).len() == rows),
            rows,
            lowest_top: top,
            long_strands: (width - 1) % strands + 1,
            cell_masks: [0, strands - 1].map(|strand| layout.cell_mask(strand)),
        }
    }

    fn top_and_pitch(&Layout { lanes, rows, depth, .. }: &Layout) -> (usize, usize) {
        // The rows rise for some passes between moves. A batch may run over the ghost rows at either end.
        let top = (rows / 16).max(rows.min(32)).max(4 * depth) + BATCH;
        let lines = ((top + rows + depth + BATCH) * lanes).div_ceil(LINE);
        // This spreads the columns over the cache's sets.
        (top, ((lines + 3).next_multiple_of(8) - 3) * LINE)
    }

    pub fn bytes(layout: &Layout) -> u128 {
        8 * (layout.strands + 2) as u128 * Self::top_and_pitch(layout).1 as u128
    }

    /// Leaves room for the rows to rise through some generations, and for as many ghost rows.
    #[inline(always)]
    pub fn make_room(&mut self, generations: usize) {
        if self.frame.top < generations + BATCH {
            let lowered = Frame { top: self.lowest_top, ..self.frame };
            for column in 1..lowered.columns - 1 {
                let from = self.frame.index(column, 0);
                self.words.copy_within(from..from + self.rows * lowered.lanes, lowered.index(column, 0));
            }
            self.frame = lowered;
        }
    }

    /// The word that holds a cell.
    #[inline]
    pub fn index(&self, row: RowPlace, cell: CellPlace) -> usize {
        self.frame.index(cell.strand + 1, row.row as isize) + row.lane + cell.lane
    }

    /// Some rows of a strand.
    #[inline(always)]
    pub fn strand(&self, strand: usize, first: isize, rows: usize) -> &[u64] {
        &self.words[self.frame.index(strand + 1, first)..][..rows * self.frame.lanes]
    }

    #[inline(always)]
    pub fn strand_mut(&mut self, strand: usize, first: isize, rows: usize) -> &mut [u64] {
        &mut self.words[self.frame.index(strand + 1, first)..][..rows * self.frame.lanes]
    }

    #[inline(always)]
    fn cell_mask(&self, strand: usize) -> &Words {
        &self.cell_masks[usize::from(strand >= self.long_strands)]
    }

    /// Runs of vectors that hold all the cells, each with the bits of a vector that are cells.
    pub fn runs(&self) -> impl Iterator<Item = (&[u64], Words)> {
        (0..self.frame.columns - 2).flat_map(|strand| {
            let (last, mask) = (self.rows - 1, *self.cell_mask(strand));
            let in_last = std::array::from_fn(|lane| mask[lane] & self.tall[lane]);
            [(self.strand(strand, 0, last), mask), (self.strand(strand, last as isize, 1), in_last)]
        })
    }
}

/// Counts a band's live cells.
pub(super) struct Count<'a>(pub &'a Band);

impl Job for Count<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<L: Lanes, S: Stepper<L>>(self, _: &mut S) -> u64 {
        let Self(band) = self;
        let mut total = L::splat(0);
        for strand in 0..band.frame.columns - 2 {
            let cells = L::load(band.cell_mask(strand));
            let (others, last) = band.strand(strand, 0, band.rows).split_at((band.rows - 1) * L::COUNT);
            for vector in others.chunks_exact(L::COUNT) {
                total = total.add((L::load(vector) & cells).count_ones());
            }
            total = total.add((L::load(last) & cells & L::load(&band.tall)).count_ones());
        }
        total.sum()
    }
}
