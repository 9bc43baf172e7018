//! Mutable sheets of leaves, for building a [`Tree`] or [`Planes`] from cells in any order.

use rustc_hash::FxHashMap;

use super::{Interner, LEAF_LEVEL, Node, Planes, Rows, Tree};
use crate::budget;
use crate::error::Result;
use crate::geometry::{Cell, set_bits};

#[derive(Default)]
pub(crate) struct Canvas {
    /// Keyed by a leaf's top-left cell divided by 64.
    leaves: FxHashMap<Cell, Box<Rows>>,
}

impl Tree {
    pub fn from_cells(cells: impl IntoIterator<Item = Cell>) -> Result<Self> {
        let mut canvas = Canvas::default();
        for (x, y) in cells {
            canvas.set(x, y)?;
        }
        canvas.finish()
    }
}

impl Canvas {
    pub fn set(&mut self, x: i64, y: i64) -> Result<()> {
        self.add_word(x >> 6, y, 1 << (x & 63))
    }

    /// Adds the 64 cells of row `y` that start at `64 * column`.
    pub fn add_word(&mut self, column: i64, y: i64, word: u64) -> Result<()> {
        if word != 0 {
            self.leaf((column, y >> 6))[(y & 63) as usize] |= word;
        }
        budget::check()
    }

    /// Adds up to 64 rows of 64 cells, with their top-left cell anywhere.
    pub fn add_block(&mut self, (x, y): Cell, rows: &[u64]) {
        let (left, top) = (x & 63, (y & 63) as usize);
        let (upper, lower) = rows.split_at(rows.len().min(64 - top));
        for (row, top, part) in [(y >> 6, top, upper), ((y >> 6) + 1, 0, lower)] {
            let halves = |word: u64| u128::from(word) << left;
            let any = halves(part.iter().fold(0, |any, word| any | word));
            for side in (0..2).filter(|side| (any >> (64 * side)) as u64 != 0) {
                let leaf = self.leaf(((x >> 6) + side, row));
                for (target, &word) in leaf[top..].iter_mut().zip(part) {
                    *target |= (halves(word) >> (64 * side)) as u64;
                }
            }
        }
    }

    fn add_canvas(&mut self, other: &Self) {
        for (&key, rows) in &other.leaves {
            self.leaf(key).iter_mut().zip(rows.iter()).for_each(|(own, added)| *own |= added);
        }
    }

    fn leaf(&mut self, key: Cell) -> &mut Rows {
        self.leaves.entry(key).or_insert_with(|| Box::new([0; 64]))
    }

    pub fn finish(self) -> Result<Tree> {
        budget::check()?;
        Ok(self.into_tree())
    }

    /// Like `finish`, for reading cells that already exist, which no limit may refuse.
    pub fn into_tree(self) -> Tree {
        let mut interner = Interner::default();
        let mut nodes: Vec<(Cell, Node)> =
            self.leaves.into_iter().map(|(key, rows)| (key, interner.intern(Node::leaf(rows)))).collect();
        let mut level = LEAF_LEVEL;
        while nodes.iter().any(|((x, y), _)| !(-1..=0).contains(x) || !(-1..=0).contains(y)) {
            let mut parents = FxHashMap::<Cell, [Node; 4]>::default();
            for ((x, y), node) in nodes {
                parents.entry((x >> 1, y >> 1)).or_default()[((x & 1) + 2 * (y & 1)) as usize] = node;
            }
            nodes = parents.into_iter().map(|(key, children)| (key, interner.branch(children))).collect();
            level += 1;
        }
        let mut quarters: [Node; 4] = Default::default();
        for ((x, y), node) in nodes {
            quarters[(x + 1 + 2 * (y + 1)) as usize] = node;
        }
        Tree::new(Node::branch(quarters), level + 1)
    }
}

/// A canvas for each bit of the state. No cell may be set twice.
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
        if self.bits[1..].iter().all(|plane| plane.leaves.is_empty()) {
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
