//! The cells that have been alive at any time during a run.

use rustc_hash::FxHashMap;

use crate::geometry::{Cell, set_bits};

/// A bitmap for each of an engine's blocks, so that only a cell's first visit costs anything.
#[derive(Default)]
pub(super) struct Envelope(FxHashMap<Cell, [u64; 64]>);

impl Envelope {
    /// Adds a block from `Tiles::for_each_block`, and lists in `new` the cells that it has not held before.
    pub fn add(&mut self, (left, top): Cell, rows: &[u64], new: &mut Vec<Cell>) {
        let seen = self.0.entry((left, top)).or_insert([0; 64]);
        if rows.iter().zip(&*seen).fold(0, |unseen, (row, seen)| unseen | row & !seen) == 0 {
            return;
        }
        for ((y, row), seen) in (top..).zip(rows).zip(seen) {
            new.extend(set_bits(row & !*seen).map(|bit| (left + bit as i64, y)));
            *seen |= row;
        }
    }
}
