//! How a grid's edges are joined, as far as stepping it densely needs to know.

use crate::grid::Grid;

/// How a pair of opposite edges is joined.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Join {
    Dead,
    /// Each cell to the one straight across.
    Straight,
    /// In some other way, which takes a `Plan`.
    Planned,
}

#[derive(Clone, Copy)]
pub(super) struct Edges {
    pub grid: Grid,
    /// Left and right, and top and bottom.
    pub sides: Join,
    pub ends: Join,
}

impl Edges {
    /// An endless strip is joined like a finite one, since no cell reaches the ends of its area.
    pub fn of(grid: Grid) -> Self {
        let (sides, ends) = match grid.size() {
            _ if grid.has_dead_edges() => (Join::Dead, Join::Dead),
            Some((width, height)) if !grid.is_plain_torus() => {
                // Every join is a shift or a reflection, so the corners and two rows tell which.
                let same = |a, b, y| grid.across_edge((a, y)) == grid.across_edge((b, y));
                let is_straight =
                    [-1, 0, 1, height].into_iter().all(|y| same(-1, width - 1, y) && same(width, 0, y));
                (if is_straight { Join::Straight } else { Join::Planned }, Join::Planned)
            }
            _ => (Join::Straight, Join::Straight),
        };
        Self { grid, sides, ends }
    }

    /// Whether ghost rows evolve as their originals do. Across a twist they are mirror images.
    pub fn allow_deep_ghosts(&self, rule_is_symmetric: impl FnOnce() -> bool) -> bool {
        self.sides != Join::Planned
            && (self.ends != Join::Planned || self.grid.wraps() || rule_is_symmetric())
    }
}
