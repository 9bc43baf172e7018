//! A mutable sheet of leaves, for building a tree from cells in any order.

use rustc_hash::FxHashMap;

use super::{Interner, LEAF_LEVEL, Node, Rows, Tree};
use crate::budget;
use crate::error::Result;
use crate::geometry::Cell;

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

    pub(super) fn is_blank(&self) -> bool {
        self.leaves.is_empty()
    }

    pub(super) fn add_canvas(&mut self, other: &Self) {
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
