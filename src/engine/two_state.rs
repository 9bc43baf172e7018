//! Holding two-state cells under a 3×3 rule in whichever form steps them fastest.

use std::sync::OnceLock;

use super::dense::Dense;
use super::hashlife::HashLife;
use super::kernel::Kernel;
use super::progress::Progress;
use super::race::Race;
use super::tiles::Tiles;
use super::{Algorithm, MAX_LEVEL};
use crate::error::Result;
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::int::Int;
use crate::rule::BlockRule;
use crate::tree::Tree;

/// The form that was last stepped, if it is still up to date.
pub(super) enum Live {
    None,
    Dense(Box<Dense>),
    Tiles(Box<Tiles>),
}

/// Cells that can be read, edited and stepped under one rule on one grid.
pub(super) struct TwoState {
    pub kernel: Kernel,
    grid: Grid,
    pub live: Live,
    /// Made from `live` when it is wanted. Without `live`, it is always there.
    pub tree: OnceLock<Tree>,
    pub hashlife: Option<Box<HashLife>>,
    pub race: Race,
}

impl TwoState {
    pub fn new(tree: Tree, rule: BlockRule, grid: Grid) -> Self {
        Self {
            kernel: Kernel::new(rule),
            grid,
            live: Live::None,
            tree: tree.into(),
            hashlife: None,
            race: Race::default(),
        }
    }

    /// Refuses a grid that could not be stepped within the memory limit.
    pub fn reserve(grid: Grid) -> Result<()> {
        Dense::reserve(grid, (grid.width().unwrap_or(1), grid.height().unwrap_or(1)))
    }

    pub fn tree(&self) -> &Tree {
        self.tree.get_or_init(|| match &self.live {
            Live::Dense(dense) => dense.to_tree(),
            Live::Tiles(tiles) => tiles.to_tree(),
            Live::None => Tree::default(),
        })
    }

    /// Replaces the cells, and keeps what HashLife has learnt.
    pub fn set_tree(&mut self, tree: Tree) {
        (self.live, self.tree) = (Live::None, tree.into());
    }

    /// The tree, if it can be had without converting.
    #[cfg(feature = "script")]
    pub fn ready_tree(&self) -> Option<&Tree> {
        self.tree.get()
    }

    pub fn get(&self, cell: Cell) -> bool {
        match (self.tree.get(), &self.live) {
            (None, Live::Dense(dense)) => dense.get(cell),
            (None, Live::Tiles(tiles)) => tiles.get(cell),
            _ => self.tree().get(cell),
        }
    }

    /// The cell must be on the grid.
    pub fn toggle(&mut self, cell: Cell) {
        let alive = !self.get(cell);
        let is_near = cell.0.unsigned_abs().max(cell.1.unsigned_abs()) < 1 << (MAX_LEVEL - 1);
        let done = match &mut self.live {
            Live::Dense(dense) => dense.try_set(cell, alive),
            Live::Tiles(tiles) if is_near => {
                tiles.toggle(cell);
                true
            }
            _ => false,
        };
        if done { self.tree = OnceLock::new() } else { self.set_tree(self.tree().with_cell(cell, alive)) }
    }

    pub fn population(&self) -> Int {
        match (self.tree.get(), &self.live) {
            (None, Live::Dense(dense)) => dense.population().into(),
            (None, Live::Tiles(tiles)) => tiles.population().into(),
            _ => self.tree().population(),
        }
    }

    /// The algorithm must be one that runs the grid.
    pub fn advance(&mut self, progress: &mut Progress<'_>, algorithm: Algorithm) -> Result<()> {
        if self.grid.is_plane() { self.cross_plane(progress, algorithm) } else { self.cross_grid(progress) }
    }

    fn cross_grid(&mut self, progress: &mut Progress<'_>) -> Result<()> {
        if !matches!(self.live, Live::Dense(_)) {
            let dense =
                Dense::new(self.tree(), self.kernel.clone(), self.grid, progress.generation.is_odd())?;
            self.live = Live::Dense(Box::new(dense));
        }
        self.tree = OnceLock::new();
        match &mut self.live {
            Live::Dense(dense) => dense.advance_skipping_cycles(progress),
            _ => Ok(()),
        }
    }
}
