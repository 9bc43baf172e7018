//! Live cells that touch, as percolation and segregation count them.

use std::cmp::Reverse;

use rustc_hash::FxHashSet;

use crate::budget;
use crate::error::{Result, bail};
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::pattern::Pattern;
use crate::tree::Tree;

/// The sides, then the corners that a hexagon has too, and then the other two.
const STEPS: [Cell; 8] = [(0, -1), (-1, 0), (1, 0), (0, 1), (-1, -1), (1, 1), (1, -1), (-1, 1)];

impl Pattern {
    /// The groups of live cells that are linked through 4, 6 or 8 neighbours, across the joined edges of its grid
    /// too. The largest comes first, and equals in reading order. Cells keep their places and states.
    pub fn clusters(&self, neighbors: usize) -> Result<Vec<Self>> {
        if ![4, 6, 8].contains(&neighbors) {
            bail!("cells are linked through 4 neighbours, 8, or a hexagon's 6, not {neighbors}");
        }
        let live = self.with_tree(self.planes.within(&self.tree)?);
        let clusters = live.linked_by(&STEPS[..neighbors], self.grid().filter(|grid| !grid.is_plane()))?;
        let mut clusters: Vec<_> =
            clusters.into_iter().map(|part| self.with_tree_on_grid(part.planes)).collect();
        clusters.sort_by_cached_key(|cluster| Reverse(cluster.population()));
        Ok(clusters)
    }

    /// The sets of cells that these steps connect, in reading order. On a grid, a step is to a neighbour.
    pub(super) fn linked_by(&self, steps: &[Cell], grid: Option<Grid>) -> Result<Vec<Self>> {
        // At the origin, cells that lie ever so far out have coordinates of 64 bits.
        let (left, top) = if grid.is_some() { Default::default() } else { self.corner() };
        let planes = if grid.is_some() { self.planes.clone() } else { self.planes.at_origin()? };
        planes.occupied().reserve_per_cell(96)?;
        let beside = |(x, y): Cell, (dx, dy): Cell| {
            let place = (x.checked_add(dx)?, y.checked_add(dy)?);
            grid.map_or(Some(place), |grid| grid.across_edge(place))
        };
        let cells = planes.occupied().cells()?;
        let (mut waiting, mut sets) = (cells.iter().copied().collect::<FxHashSet<_>>(), Vec::new());
        for first in cells {
            let (mut set, mut next) = (Vec::from_iter(waiting.take(&first)), 0);
            while let Some(&cell) = set.get(next) {
                budget::check()?;
                set.extend(steps.iter().filter_map(|&step| waiting.take(&beside(cell, step)?)));
                next += 1;
            }
            if !set.is_empty() {
                sets.push(self.with_tree(planes.within(&Tree::from_cells(set)?)?.shift(&left, &top)?));
            }
        }
        Ok(sets)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::About;

    fn sizes(text: &str, neighbors: usize) -> Vec<u64> {
        let clusters = text.parse::<Pattern>().unwrap().clusters(neighbors).unwrap();
        clusters.iter().map(|cluster| cluster.population().clamped()).collect()
    }

    #[test]
    fn corners_link_cells_only_if_asked() {
        let vee = "o3b2o$bobo$2bo!";
        assert_eq!([4, 6, 8].map(|ways| sizes(vee, ways)), [vec![2, 1, 1, 1, 1], vec![3, 2, 1], vec![6]]);
        assert!(Pattern::default().clusters(5).is_err());
    }

    #[test]
    fn joined_edges_link_cells() {
        let on = |grid: &str, cells: &[Cell]| {
            let about = About { grid: Some(grid.parse().unwrap()), ..About::default() };
            let pattern = Pattern::new(Pattern::from_cells(cells.to_vec()).unwrap().planes, about);
            pattern.layer(1).unwrap().clusters(4).unwrap().len()
        };
        let (facing, mirrored) = ([(1, 0), (1, 4)], [(1, 0), (4, 4)]);
        assert_eq!(["P6,5", "T6,5", "K6*,5"].map(|grid| on(grid, &facing)), [2, 1, 2]);
        assert_eq!(["P6,5", "T6,5", "K6*,5"].map(|grid| on(grid, &mirrored)), [2, 2, 1]);
        assert_eq!(on("T6,0", &[(0, -70), (5, -70)]), 1);
    }

    #[test]
    fn cells_keep_their_places_and_states() {
        let cells = [(9, 0, 3), (i64::MAX, 5, 1), (i64::MAX, 6, 2)];
        let clusters = Pattern::from_states(cells).unwrap().clusters(8).unwrap();
        let found: Vec<_> = clusters.iter().map(|cluster| cluster.cells_with_states().unwrap()).collect();
        assert_eq!(found, [&cells[1..], &cells[..1]]);
    }
}
