//! A square of cells, a byte to each, and what differs between two of them.

use crate::geometry::{Cell, set_bits};

pub(super) const SIDE: usize = 32;

pub(super) type Block = [[u8; SIDE]; SIDE];

pub(super) static EMPTY: Block = [[0; SIDE]; SIDE];

/// A block's top-left cell, divided by `SIDE`.
pub(super) type Place = (i64, i64);

/// Some of a block's rows, a bit to each.
pub(super) type RowSet = u32;

/// A cell's block, and its column and row there.
pub(super) fn locate((x, y): Cell) -> (Place, usize, usize) {
    let side = SIDE as i64;
    ((x.div_euclid(side), y.div_euclid(side)), x.rem_euclid(side) as usize, y.rem_euclid(side) as usize)
}

pub(super) fn top_left((x, y): Place) -> Cell {
    (x * SIDE as i64, y * SIDE as i64)
}

/// The rows that differ in their first column, anywhere, and in their last column on the grid.
#[derive(Clone, Copy, Default)]
pub(super) struct Change {
    pub west: RowSet,
    pub rows: RowSet,
    pub east: RowSet,
}

impl Change {
    /// Compares only `rows`.
    #[inline(always)]
    pub fn between(old: &Block, new: &Block, rows: RowSet, width: usize) -> Self {
        let mut change = Self::default();
        for y in set_bits(rows.into()) {
            change.west |= RowSet::from(old[y][0] != new[y][0]) << y;
            change.rows |= RowSet::from(old[y] != new[y]) << y;
            change.east |= RowSet::from(old[y][width - 1] != new[y][width - 1]) << y;
        }
        change
    }

    /// Brings the number of cells in each state up to date. That for state 0 means nothing.
    pub fn recount(&self, old: &Block, new: &Block, counts: &mut [u64]) {
        for y in set_bits(self.rows.into()) {
            let eights = old[y].as_chunks::<8>().0.iter().zip(new[y].as_chunks::<8>().0);
            for (old, new) in eights.filter(|(old, new)| old != new) {
                let differences = u64::from_le_bytes(*old) ^ u64::from_le_bytes(*new);
                let any_in_byte = [4, 2, 1].iter().fold(differences, |bits, by| bits | bits >> by);
                for x in set_bits(any_in_byte & 0x0101_0101_0101_0101).map(|bit| bit / 8) {
                    let (from, to) = (usize::from(old[x]), usize::from(new[x]));
                    counts[from] = counts[from].wrapping_sub(1);
                    counts[to] = counts[to].wrapping_add(1);
                }
            }
        }
    }
}
