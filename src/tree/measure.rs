//! A tree's exact population and bounds.

use num_bigint::BigInt;
use rustc_hash::FxHashMap;

use super::{LEAF_LEVEL, Node, Tree};
use crate::error::Result;
use crate::geometry::{Bounds, Rect};
use crate::int::Int;

impl Tree {
    pub fn population(&self) -> Int {
        fn count(node: &Node, known: &mut FxHashMap<usize, BigInt>) -> BigInt {
            if node.population() < u64::MAX {
                return node.population().into();
            }
            if let Some(total) = known.get(&node.id()) {
                return total.clone();
            }
            let total: BigInt = node.children().iter().map(|child| count(child, known)).sum();
            known.insert(node.id(), total.clone());
            total
        }
        Int(count(&self.root, &mut FxHashMap::default()))
    }

    pub fn bounds(&self) -> Option<Bounds> {
        if self.is_empty() {
            return None;
        }
        let [left, right, top, bottom] = [(true, false), (true, true), (false, false), (false, true)]
            .map(|(along_x, greatest)| self.extreme(along_x, greatest));
        Some(Bounds {
            width: Int(right - &left + 1),
            height: Int(bottom - &top + 1),
            x: Int(left),
            y: Int(top),
        })
    }

    /// The bounds in 64 bits; an empty tree has an empty rectangle at the origin.
    pub fn rect(&self) -> Result<Rect> {
        self.bounds().map_or(Ok(Rect::default()), |bounds| bounds.to_rect())
    }

    /// The least or greatest coordinate, by descending through the distinct nodes on that edge.
    fn extreme(&self, along_x: bool, greatest: bool) -> BigInt {
        let mut edge = vec![&self.root];
        let mut position = BigInt::default();
        for _ in LEAF_LEVEL..self.level {
            let half = |far: bool| -> Vec<&Node> {
                let quarters = if along_x {
                    [0, 2].map(|q| q + usize::from(far))
                } else {
                    [0, 1].map(|q| q + 2 * usize::from(far))
                };
                edge.iter()
                    .flat_map(|node| quarters.map(|q| &node.children()[q]))
                    .filter(|node| !node.is_empty())
                    .collect()
            };
            let outer = half(greatest);
            let far = greatest != outer.is_empty();
            edge = if outer.is_empty() { half(far) } else { outer };
            edge.sort_unstable_by_key(|node| node.id());
            edge.dedup_by_key(|node| node.id());
            position = (position << 1) + u8::from(far);
        }
        let rows = edge.iter().flat_map(|leaf| leaf.rows().iter().enumerate());
        let used =
            rows.fold(0, |used, (y, &row)| used | if along_x { row } else { u64::from(row != 0) << y });
        let within_leaf = if greatest { used.ilog2() } else { used.trailing_zeros() };
        (position << LEAF_LEVEL) + within_leaf - (BigInt::from(1) << (self.level - 1))
    }
}
