//! A mutable sheet for building [`Planes`] from cells in any order. No cell may be set twice.

use super::{Canvas, Planes};
use crate::budget;
use crate::error::Result;
use crate::geometry::{Cell, set_bits};

#[derive(Default)]
pub(crate) struct StateCanvas {
    bits: [Canvas; 8],
}

impl StateCanvas {
    pub fn set(&mut self, (x, y): Cell, state: u8) -> Result<()> {
        self.add_word(x >> 6, y, 1 << (x & 63), state)
    }

    /// Puts some of the 64 cells of row `y` that start at `64 * column` in a state.
    pub fn add_word(&mut self, column: i64, y: i64, word: u64, state: u8) -> Result<()> {
        set_bits(state.into()).try_for_each(|bit| self.bits[bit].add_word(column, y, word))
    }

    /// Adds one bit of the states of up to 64 rows of 64 cells, with their top-left cell anywhere.
    pub fn add_bit_block(&mut self, bit: usize, corner: Cell, rows: &[u64]) {
        self.bits[bit].add_block(corner, rows);
    }

    /// Adds up to 64 rows of up to 64 states, with their top-left cell anywhere.
    pub fn add_states<'a>(&mut self, corner: Cell, rows: impl IntoIterator<Item = &'a [u8]>) {
        let (mut planes, mut used) = ([[0u64; 64]; 8], 0);
        for (y, row) in rows.into_iter().enumerate() {
            let mut states = [0; 64];
            states[..row.len()].copy_from_slice(row);
            let present = states.iter().fold(0, |any, state| any | state);
            used |= present;
            for bit in set_bits(present.into()) {
                let bytes = states.as_chunks().0.iter().map(|&eight| u64::from_le_bytes(eight) >> bit);
                planes[bit][y] = bytes.rev().fold(0, |word, eight| word << 8 | bytes_to_bits(eight));
            }
        }
        set_bits(used.into()).for_each(|bit| self.add_bit_block(bit, corner, &planes[bit]));
    }

    pub fn finish(self) -> Result<Planes> {
        budget::check()?;
        Ok(self.into_planes())
    }

    /// Like `finish`, for reading cells that already exist, which no limit may refuse.
    pub fn into_planes(self) -> Planes {
        if self.bits[1..].iter().all(Canvas::is_blank) {
            let [lowest, ..] = self.bits;
            return lowest.into_tree().into();
        }
        let mut occupied = Canvas::default();
        self.bits.iter().for_each(|plane| occupied.add_canvas(plane));
        Planes::from_parts(occupied.into_tree(), self.bits.map(Canvas::into_tree).into())
    }
}

/// Bit `i` is the lowest bit of byte `i`.
fn bytes_to_bits(bytes: u64) -> u64 {
    (bytes & 0x0101_0101_0101_0101).wrapping_mul(0x0102_0408_1020_4080) >> 56
}
