//! What HashLife needs of its smallest squares, and of the rule that steps them.

pub(in crate::engine) trait Leaf: Copy + PartialEq {
    /// The level of a node of four leaves.
    const PARENT_LEVEL: u32;
    const EMPTY: Self;

    fn is_empty(&self) -> bool;

    fn hash(&self) -> u32;
}

/// It holds nothing that changes, so any number of threads can share one.
pub(in crate::engine) trait LeafRule: Clone + Sync {
    type Leaf: Leaf;
    /// What a square of cells is outside HashLife.
    type Square;

    /// The centre of four leaves, after at most half a leaf's side in generations.
    fn evolve(&self, leaves: [&Self::Leaf; 4], generations: usize, odd_start: bool) -> Self::Leaf;
}
