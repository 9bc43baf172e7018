//! What HashLife needs of its smallest squares, and of the rule that steps them.

use bytemuck::Pod;

use super::arena::set::Words;
use super::streams::lanes::{Heading, LaneRuns};

/// The empty one is all zeros.
pub(crate) trait Leaf: Pod {
    /// The level of a node of four leaves.
    const PARENT_LEVEL: u32;
    /// Arrays of its size, of plain words and of atomic ones.
    type Plain: Pod + Default + AsRef<[u64]> + AsMut<[u64]>;
    type Stored: Words;

    fn hash(&self) -> u32;
}

/// It holds nothing that changes, so any number of threads can share one.
pub(crate) trait LeafRule: Clone + Sync {
    type Leaf: Leaf;
    /// What a square of cells is outside HashLife.
    type Square;

    /// The centre of four leaves, after at most half a leaf's side in generations.
    fn evolve(&self, leaves: &[Self::Leaf; 4], generations: usize, odd_start: bool) -> Self::Leaf;

    /// The same cells in two layers, with the spaceships that go in a `Heading::SECOND_LAYER` in the second.
    /// It is for speed alone: any cell may be in either.
    fn evolve_apart(&self, leaves: &[Self::Leaf; 4], generations: usize, odd_start: bool) -> [Self::Leaf; 2] {
        [self.evolve(leaves, generations, odd_start), bytemuck::Zeroable::zeroed()]
    }

    /// If four generations only move the cells by the heading, as far as these leaves can tell, the lanes
    /// that they touch on the way.
    fn lanes(&self, _leaves: &[Self::Leaf; 4], _heading: Heading) -> Option<LaneRuns> {
        None
    }
}
