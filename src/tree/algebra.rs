//! Set operations on trees, and what is built from them: cropping, tiling and searching.

use rustc_hash::FxHashMap;

use super::{Interner, LEAF_LEVEL, Node, Tree, level_for, try_quarters};
use crate::budget;
use crate::error::Result;
use crate::geometry::{Cell, Rect, low_bits};

/// Looking at this many cells one by one is quicker than shifting a tree for each cell that is wanted.
const FEW_CELLS: u64 = 2000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Combine {
    Union,
    Difference,
    Intersection,
    Xor,
}

impl Combine {
    fn apply(self, a: u64, b: u64) -> u64 {
        match self {
            Self::Union => a | b,
            Self::Difference => a & !b,
            Self::Intersection => a & b,
            Self::Xor => a ^ b,
        }
    }
}

struct Combiner {
    how: Combine,
    interner: Interner,
    known: FxHashMap<(usize, usize), Node>,
}

impl Combiner {
    fn combine(&mut self, a: &Node, b: &Node, level: u32) -> Result<Node> {
        if a.is_empty() || b.is_empty() || a.id() == b.id() {
            let kept = self.how.apply((!a.is_empty()).into(), (!b.is_empty()).into()) == 1;
            return Ok(if !kept {
                Node::default()
            } else if a.is_empty() {
                b.clone()
            } else {
                a.clone()
            });
        }
        if let Some(node) = self.known.get(&(a.id(), b.id())) {
            return Ok(node.clone());
        }
        budget::check()?;
        let node = if level == LEAF_LEVEL {
            self.interner.leaf(std::array::from_fn(|y| self.how.apply(a.rows()[y], b.rows()[y])))
        } else {
            let children = try_quarters(|q| self.combine(&a.children()[q], &b.children()[q], level - 1))?;
            self.interner.branch(children)
        };
        self.known.insert((a.id(), b.id()), node.clone());
        Ok(node)
    }
}

impl Tree {
    pub fn combine(&self, how: Combine, other: &Self) -> Result<Self> {
        let level = self.level.max(other.level);
        let mut combiner = Combiner { how, interner: Interner::default(), known: FxHashMap::default() };
        Ok(Self::new(combiner.combine(&self.root_at(level), &other.root_at(level), level)?, level))
    }

    pub fn union(&self, other: &Self) -> Result<Self> {
        self.combine(Combine::Union, other)
    }

    /// A rectangle full of live cells. It has at most nine distinct nodes on a level.
    pub fn solid(rect: Rect) -> Self {
        /// `edges` are left, right, top and bottom, measured from the node's corner.
        fn fill(edges: [i128; 4], level: u32, known: &mut FxHashMap<([i128; 4], u32), Node>) -> Node {
            let edges @ [left, right, top, bottom] = edges.map(|edge| edge.clamp(0, 1 << level));
            if left == right || top == bottom {
                return Node::default();
            }
            if let Some(node) = known.get(&(edges, level)) {
                return node.clone();
            }
            let node = if level == LEAF_LEVEL {
                let row = low_bits(right as usize) & !low_bits(left as usize);
                Node::leaf(Box::new(std::array::from_fn(|y| {
                    if (top..bottom).contains(&(y as i128)) { row } else { 0 }
                })))
            } else {
                Node::branch(std::array::from_fn(|q| {
                    let [dx, dy] = [q % 2, q / 2].map(|half| (half as i128) << (level - 1));
                    fill([left - dx, right - dx, top - dy, bottom - dy], level - 1, known)
                }))
            };
            known.insert((edges, level), node.clone());
            node
        }
        let last = (rect.x.saturating_add(rect.width), rect.y.saturating_add(rect.height));
        let level = level_for((rect.x, rect.y)).max(level_for(last)).max(LEAF_LEVEL + 1);
        let [left, top] = [rect.x, rect.y].map(|at| i128::from(at) + (1 << (level - 1)));
        let edges = [left, left + i128::from(rect.width), top, top + i128::from(rect.height)];
        Self::new(fill(edges, level, &mut FxHashMap::default()), level)
    }

    /// The top-left cells at which `wanted` stands with only dead cells at these offsets from its own.
    pub fn find(&self, wanted: &Self, around: &[Cell]) -> Result<Self> {
        let wanted = wanted.at_origin()?;
        if self.root.population().max(wanted.root.population()) <= FEW_CELLS
            && self.level.max(wanted.level) < 60
        {
            return self.find_by_cells(&wanted, around);
        }
        let mut halo = Self::default();
        for &offset in around {
            halo = halo.union(&wanted.shift_by(offset)?)?;
        }
        let live = wanted.cells()?.into_iter().map(|cell| (cell, Combine::Intersection));
        let dead = halo
            .combine(Combine::Difference, &wanted)?
            .cells()?
            .into_iter()
            .map(|cell| (cell, Combine::Difference));
        let mut found: Option<Self> = None;
        for ((x, y), how) in live.chain(dead) {
            let aligned = self.shift_by((-x, -y))?;
            found = Some(match found {
                Some(found) if found.is_empty() => return Ok(found),
                Some(found) => found.combine(how, &aligned)?,
                None => aligned,
            });
        }
        Ok(found.unwrap_or_default())
    }

    /// Tries each live cell as the first of `wanted`, which is at the origin.
    fn find_by_cells(&self, wanted: &Self, around: &[Cell]) -> Result<Self> {
        let cells = wanted.cells()?;
        let Some(&first) = cells.first() else { return Ok(Self::default()) };
        let touching =
            || cells.iter().flat_map(|&(x, y)| around.iter().map(move |&(dx, dy)| (x + dx, y + dy)));
        let corners = self.cells()?.into_iter().map(|(x, y)| (x - first.0, y - first.1));
        Self::from_cells(corners.filter(|&(left, top)| {
            cells
                .iter()
                .copied()
                .chain(touching())
                .all(|(x, y)| self.get((left + x, top + y)) == wanted.get((x, y)))
        }))
    }
}
