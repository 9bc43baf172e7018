//! A set of live cells as an immutable quadtree with bitmap leaves.
//!
//! Copies share their nodes, and equal regions can be one node, so operations cost by the number of
//! distinct nodes and not by the number of cells.

mod algebra;
mod canvas;
mod measure;
mod node;
mod planes;
mod sample;
mod transform;
mod walk;

use rustc_hash::FxHashSet;

pub(crate) use algebra::Combine;
pub(crate) use canvas::{Canvas, StateCanvas};
pub(crate) use node::{EMPTY, Interner, LEAF_BYTES, LEAF_LEVEL, Node, Rows, mix};
pub(crate) use planes::Planes;
pub(crate) use sample::Window;
pub(crate) use transform::{Turn, transpose};

use crate::error::Result;
use crate::geometry::Cell;

const MIN_LEVEL: u32 = LEAF_LEVEL + 1;

/// The root is a branch centred on the origin, and no larger than it must be.
#[derive(Clone)]
pub(crate) struct Tree {
    root: Node,
    level: u32,
}

impl Default for Tree {
    fn default() -> Self {
        Self { root: Node::default(), level: MIN_LEVEL }
    }
}

impl Tree {
    /// `root` is a branch centred on the origin.
    pub fn new(mut root: Node, mut level: u32) -> Self {
        while level > MIN_LEVEL {
            let quarters = root.children();
            let is_inner =
                |(q, quarter): (usize, &Node)| (0..4).all(|i| i == 3 - q || quarter.children()[i].is_empty());
            if !quarters.iter().enumerate().all(is_inner) {
                break;
            }
            root = Node::branch(std::array::from_fn(|q| quarters[q].children()[3 - q].clone()));
            level -= 1;
        }
        Self { root, level }
    }

    pub fn root(&self) -> &Node {
        &self.root
    }

    pub fn level(&self) -> u32 {
        self.level
    }

    pub fn is_empty(&self) -> bool {
        self.root.is_empty()
    }

    /// The root, padded with dead cells up to a level at least its own.
    pub fn root_at(&self, level: u32) -> Node {
        (self.level..level).fold(self.root.clone(), |root, _| {
            let pad = |q: usize| {
                Node::branch(std::array::from_fn(|i| {
                    if i == 3 - q { &root.children()[q] } else { &EMPTY }.clone()
                }))
            };
            Node::branch(std::array::from_fn(pad))
        })
    }

    pub fn get(&self, cell: Cell) -> bool {
        self.leaf_at(cell)[(cell.1 & 63) as usize] >> (cell.0 & 63) & 1 == 1
    }

    /// The rows of the leaf that a cell lies in.
    pub fn leaf_at(&self, cell: Cell) -> &Rows {
        let root = if level_for(cell) > self.level { &EMPTY } else { &self.root };
        let levels = (MIN_LEVEL..=self.level).rev();
        levels.fold(root, |node, level| &node.children()[quarter(cell, level, level == self.level)]).rows()
    }

    /// A fixed order on sets of cells: at the first place where two differ, the live one comes
    /// first. Places are ordered by quarters down to a leaf, and then in reading order.
    pub fn precedes(&self, other: &Self) -> bool {
        let level = self.level.max(other.level);
        let roots = [self.root_at(level), other.root_at(level)];
        let [mut a, mut b] = roots.each_ref();
        for _ in LEAF_LEVEL..level {
            let mut pairs = a.children().iter().zip(b.children());
            let Some(differing) = pairs.find(|(a, b)| a.digest() != b.digest()) else { return false };
            (a, b) = differing;
        }
        a.rows().map(u64::reverse_bits) > b.rows().map(u64::reverse_bits)
    }

    /// A copy with one cell changed.
    pub fn with_cell(&self, cell: Cell, alive: bool) -> Self {
        fn edit(node: &Node, level: u32, is_root: bool, cell: Cell, alive: bool) -> Node {
            if level == LEAF_LEVEL {
                let mut rows = Box::new(*node.rows());
                let row = &mut rows[(cell.1 & 63) as usize];
                *row = *row & !(1 << (cell.0 & 63)) | u64::from(alive) << (cell.0 & 63);
                return Node::leaf(rows);
            }
            let mut children = node.children().clone();
            let child = &mut children[quarter(cell, level, is_root)];
            *child = edit(child, level - 1, false, cell, alive);
            Node::branch(children)
        }
        let level = level_for(cell).max(self.level);
        Self::new(edit(&self.root_at(level), level, true, cell, alive), level)
    }
}

/// The level of the smallest root that covers a cell.
fn level_for((x, y): Cell) -> u32 {
    65 - ((x ^ x >> 63) | (y ^ y >> 63)).leading_zeros()
}

/// Which child of a node holds the cell. The root splits by sign, and the rest by one bit.
fn quarter((x, y): Cell, level: u32, is_root: bool) -> usize {
    let half = |at: i64| (at >> (level - 1).min(63) & 1) as usize ^ usize::from(is_root);
    half(x) + 2 * half(y)
}

impl PartialEq for Tree {
    fn eq(&self, other: &Self) -> bool {
        fn same(a: &Node, b: &Node, level: u32, seen: &mut FxHashSet<(usize, usize)>) -> bool {
            if a.id() == b.id() {
                true
            } else if a.digest() != b.digest() {
                false
            } else if level == LEAF_LEVEL {
                a.rows() == b.rows()
            } else {
                !seen.insert((a.id(), b.id()))
                    || a.children().iter().zip(b.children()).all(|(a, b)| same(a, b, level - 1, seen))
            }
        }
        self.level == other.level && same(&self.root, &other.root, self.level, &mut FxHashSet::default())
    }
}

impl Eq for Tree {}

impl std::fmt::Debug for Tree {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} cells in {:?}", self.population(), self.bounds())
    }
}

/// `std::array::try_from_fn` for a node's four quarters.
pub(crate) fn try_quarters<T, E>(mut make: impl FnMut(usize) -> Result<T, E>) -> Result<[T; 4], E> {
    Ok([make(0)?, make(1)?, make(2)?, make(3)?])
}
