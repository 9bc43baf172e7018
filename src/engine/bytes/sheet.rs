//! [`Sheet`]: the blocks that have cells, and the rows in which something can change.

use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::block::{Block, Change, EMPTY, Place, RowSet};
use super::outline::Outlines;
use crate::grid::Grid;

pub(super) type Blocks = FxHashMap<Place, Box<Block>>;

pub(super) struct Sheet {
    /// None of them is empty.
    pub blocks: Blocks,
    /// Every other row will be the same in the next generation.
    pub awake: FxHashMap<Place, RowSet>,
    pub outlines: Outlines,
    /// The cells in each state. Once it has been asked for, it follows each change.
    pub counts: OnceLock<Vec<u64>>,
}

impl Sheet {
    pub fn new(grid: Grid) -> Self {
        Self {
            blocks: Blocks::default(),
            awake: FxHashMap::default(),
            outlines: Outlines::new(grid),
            counts: OnceLock::new(),
        }
    }

    pub fn block(&self, place: Place) -> &Block {
        self.blocks.get(&place).map_or(&EMPTY, |block| block)
    }

    pub fn wake(&mut self, place: Place, rows: RowSet) {
        if rows != 0 {
            *self.awake.entry(place).or_default() |= rows;
        }
    }

    /// Replaces a block with one that differs from it only in `rows`.
    pub fn edit(&mut self, place: Place, block: &Block, rows: RowSet) {
        let width = self.outlines.prepare(place).width;
        self.swap(place, &mut Box::new(*block), Change::between(self.block(place), block, rows, width));
    }

    /// Takes a block in exchange for any other, and wakes the rows that can see the change.
    pub fn swap(&mut self, place: Place, new: &mut Box<Block>, change: Change) {
        if change.rows == 0 {
            return;
        }
        let old = self.blocks.entry(place).or_insert_with(|| Box::new(EMPTY));
        if let Some(counts) = self.counts.get_mut() {
            change.recount(old, new, counts);
        }
        std::mem::swap(old, new);
        if **old == EMPTY {
            self.blocks.remove(&place);
        }
        let outline = self.outlines.get(place);
        for border in outline.borders.iter().filter(|border| border.is_touched_by(change)) {
            *self.awake.entry(border.source(place)).or_default() |= border.shown;
        }
        self.wake(place, (change.rows << 1 | change.rows | change.rows >> 1) & outline.rows);
    }

    /// The count for state 0 means nothing.
    pub fn count_states(&self, states: usize) -> &[u64] {
        self.counts.get_or_init(|| {
            // Neighbours are often alike, and adding twice in a row to one counter is slow.
            let mut tallies = [[0u64; 256]; 4];
            let rows = self.blocks.values().flat_map(|block| block.iter()).filter(|row| **row != EMPTY[0]);
            for four in rows.flat_map(|row| row.as_chunks::<4>().0) {
                tallies.iter_mut().zip(four).for_each(|(tally, &state)| tally[usize::from(state)] += 1);
            }
            (0..states).map(|state| tallies.iter().map(|tally| tally[state]).sum()).collect()
        })
    }

    /// Whether it has exactly these cells.
    pub fn matches(&self, other: &Blocks) -> bool {
        // A difference is most likely where things are happening.
        self.awake.keys().all(|place| self.blocks.get(place) == other.get(place)) && self.blocks == *other
    }
}
