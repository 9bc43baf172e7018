//! Moving, flipping and turning a tree.

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::{Interner, LEAF_LEVEL, Node, Rows, Tree, try_quarters};
use crate::budget;
use crate::error::{Result, bail};
use crate::geometry::Cell;
use crate::int::{Int, MAX_BITS};

/// One of the eight orientations: a transposition, then flips.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Turn {
    transpose: bool,
    flip_x: bool,
    flip_y: bool,
}

impl Turn {
    pub const NONE: Self = Self::numbered(0);
    pub const FLIP_X: Self = Self::numbered(1);
    pub const FLIP_Y: Self = Self::numbered(2);
    pub const HALF: Self = Self::numbered(3);
    pub const TRANSPOSE: Self = Self::numbered(4);
    pub const CLOCKWISE: Self = Self::numbered(5);
    pub const ANTICLOCKWISE: Self = Self::numbered(6);
    pub const ANTITRANSPOSE: Self = Self::numbered(7);

    const fn numbered(bits: u8) -> Self {
        Self { flip_x: bits & 1 != 0, flip_y: bits & 2 != 0, transpose: bits & 4 != 0 }
    }

    pub fn all() -> impl Iterator<Item = Self> + Clone {
        (0..8).map(Self::numbered)
    }

    /// Where a cell goes when the square from (0, 0) to (`last`, `last`) is turned.
    pub fn apply(self, (x, y): Cell, last: i64) -> Cell {
        let (x, y) = if self.transpose { (y, x) } else { (x, y) };
        (if self.flip_x { last - x } else { x }, if self.flip_y { last - y } else { y })
    }

    fn apply_to_leaf(self, mut rows: Rows) -> Rows {
        if self.transpose {
            transpose(&mut rows);
        }
        if self.flip_y {
            rows.reverse();
        }
        if self.flip_x { rows.map(u64::reverse_bits) } else { rows }
    }
}

/// Exchanges a leaf's rows and columns.
pub(crate) fn transpose(block: &mut Rows) {
    /// In each square of side `2 * HALF`, swaps the north-east quarter with the south-west.
    #[inline(always)]
    fn swap_quarters<const HALF: usize>(block: &mut Rows) {
        let western = u64::MAX / ((1 << HALF) + 1);
        for square in block.chunks_exact_mut(2 * HALF) {
            let (upper, lower) = square.split_at_mut(HALF);
            for (upper, lower) in upper.iter_mut().zip(lower) {
                let difference = (*upper >> HALF ^ *lower) & western;
                *upper ^= difference << HALF;
                *lower ^= difference;
            }
        }
    }
    swap_quarters::<32>(block);
    swap_quarters::<16>(block);
    swap_quarters::<8>(block);
    swap_quarters::<4>(block);
    swap_quarters::<2>(block);
    swap_quarters::<1>(block);
}

/// Cuts a node-sized window out of a 2×2 group of nodes.
struct Cutter {
    /// Only the bits below a node's level matter to it.
    offset: [BigInt; 2],
    /// Up to this level the window is exactly the first node.
    aligned_up_to: u64,
    interner: Interner,
    known: FxHashMap<[usize; 4], Node>,
}

impl Cutter {
    fn cut(&mut self, group: [&Node; 4], level: u32) -> Result<Node> {
        if u64::from(level) <= self.aligned_up_to || group.iter().all(|node| node.is_empty()) {
            return Ok(group[0].clone());
        }
        let key = group.map(Node::id);
        if let Some(node) = self.known.get(&key) {
            return Ok(node.clone());
        }
        budget::check()?;
        let node = if level == LEAF_LEVEL {
            let [left, top] =
                self.offset.each_ref().map(|at| at.iter_u64_digits().next().unwrap_or(0) as usize % 64);
            let rows = group.map(Node::rows);
            self.interner.leaf(std::array::from_fn(|y| {
                let (pair, y) = (2 * ((y + top) / 64), (y + top) % 64);
                ((u128::from(rows[pair + 1][y]) << 64 | u128::from(rows[pair][y])) >> left) as u64
            }))
        } else {
            let [left, top] = self.offset.each_ref().map(|at| usize::from(at.bit((level - 1).into())));
            let child = |x: usize, y: usize| &group[x / 2 + y / 2 * 2].children()[x % 2 + y % 2 * 2];
            let children = try_quarters(|q| {
                self.cut(std::array::from_fn(|i| child(left + q % 2 + i % 2, top + q / 2 + i / 2)), level - 1)
            })?;
            self.interner.branch(children)
        };
        self.known.insert(key, node.clone());
        Ok(node)
    }
}

impl Tree {
    pub fn shift(&self, dx: &Int, dy: &Int) -> Result<Self> {
        if self.is_empty() || (dx.is_zero() && dy.is_zero()) {
            return Ok(self.clone());
        }
        let level = u64::from(self.level).max(dx.0.bits().max(dy.0.bits()) + 1) + 1;
        if level > MAX_BITS + 16 {
            bail!("a pattern cannot be moved further than 2^{MAX_BITS} cells");
        }
        let level = level as u32;
        let offset = [dx, dy].map(|by| (BigInt::from(1) << (level - 1)) - &by.0);
        let aligned_up_to = offset.iter().filter_map(BigInt::trailing_zeros).min().unwrap_or(0);
        let mut cutter =
            Cutter { offset, aligned_up_to, interner: Interner::default(), known: FxHashMap::default() };
        Ok(Self::new(cutter.cut(self.root_at(level + 1).children().each_ref(), level)?, level))
    }

    pub fn shift_by(&self, (dx, dy): Cell) -> Result<Self> {
        self.shift(&dx.into(), &dy.into())
    }

    /// Moved so that the top-left of its bounds is at (0, 0).
    pub fn at_origin(&self) -> Result<Self> {
        let Some(bounds) = self.bounds() else { return Ok(Self::default()) };
        self.shift(&Int(-bounds.x.0), &Int(-bounds.y.0))
    }

    /// Turned about the corner of the cell (0, 0).
    pub fn turn_about_origin(&self, turn: Turn) -> Result<Self> {
        fn visit(node: &Node, level: u32, turn: Turn, known: &mut FxHashMap<usize, Node>) -> Result<Node> {
            if let Some(turned) = known.get(&node.id()) {
                return Ok(turned.clone());
            }
            budget::check()?;
            let turned = if level == LEAF_LEVEL {
                Node::leaf(Box::new(turn.apply_to_leaf(*node.rows())))
            } else {
                let mut children: [Node; 4] = Default::default();
                for (q, child) in (0..).zip(node.children()) {
                    let (x, y) = turn.apply((q % 2, q / 2), 1);
                    children[(x + 2 * y) as usize] = visit(child, level - 1, turn, known)?;
                }
                Node::branch(children)
            };
            known.insert(node.id(), turned.clone());
            Ok(turned)
        }
        let mut known = FxHashMap::from_iter([(0, Node::default())]);
        Ok(Self::new(visit(&self.root, self.level, turn, &mut known)?, self.level))
    }
}
