//! [`Universe`]: cells that can be read, edited and stepped under one rule on one grid.

use super::progress::Progress;
use super::two_state::TwoState;
use super::{Algorithm, ranged};
use crate::budget;
use crate::error::{Result, bail};
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::int::Int;
use crate::rule::{Kind, Ranged, Rule};
use crate::tree::Tree;

pub(crate) struct Universe {
    rule: Rule,
    grid: Grid,
    cells: Cells,
}

enum Cells {
    TwoState(Box<TwoState>),
    Ranged(Tree, Ranged),
}

impl Universe {
    pub fn new(tree: Tree, rule: Rule, grid: Grid) -> Self {
        let cells = match rule.kind() {
            Kind::Block(block) => Cells::TwoState(Box::new(TwoState::new(tree, block.clone(), grid))),
            Kind::Ranged(ranged) => Cells::Ranged(tree, ranged.clone()),
        };
        Self { rule, grid, cells }
    }

    /// Refuses a grid that could not be stepped within the memory limit.
    pub fn reserve(grid: Grid) -> Result<()> {
        TwoState::reserve(grid)
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    pub fn grid(&self) -> Grid {
        self.grid
    }

    pub fn tree(&self) -> &Tree {
        match &self.cells {
            Cells::TwoState(cells) => cells.tree(),
            Cells::Ranged(tree, _) => tree,
        }
    }

    /// Replaces the cells, and keeps what HashLife has learnt.
    pub fn set_tree(&mut self, tree: Tree) {
        match &mut self.cells {
            Cells::TwoState(cells) => cells.set_tree(tree),
            Cells::Ranged(own, _) => *own = tree,
        }
    }

    /// The tree, if it can be had without converting.
    #[cfg(feature = "script")]
    pub fn ready_tree(&self) -> Option<&Tree> {
        match &self.cells {
            Cells::TwoState(cells) => cells.ready_tree(),
            Cells::Ranged(tree, _) => Some(tree),
        }
    }

    pub fn get(&self, cell: Cell) -> bool {
        match &self.cells {
            Cells::TwoState(cells) => cells.get(cell),
            Cells::Ranged(tree, _) => tree.get(cell),
        }
    }

    /// The cell must be on the grid.
    pub fn toggle(&mut self, cell: Cell) {
        match &mut self.cells {
            Cells::TwoState(cells) => cells.toggle(cell),
            Cells::Ranged(tree, _) => *tree = tree.with_cell(cell, !tree.get(cell)),
        }
    }

    pub fn population(&self) -> Int {
        match &self.cells {
            Cells::TwoState(cells) => cells.population(),
            Cells::Ranged(tree, _) => tree.population(),
        }
    }

    /// Adds to `generation` as it goes, so after an error it tells how far the cells have come.
    pub fn advance(&mut self, generation: &mut Int, count: &Int, algorithm: Algorithm) -> Result<()> {
        let runs_here = match (algorithm, &self.cells) {
            (Algorithm::Auto, _) => true,
            (_, Cells::Ranged(..)) => {
                bail!("the {algorithm} engine cannot run Larger than Life; use --engine auto")
            }
            (Algorithm::Dense, _) => !self.grid.is_plane(),
            (Algorithm::Tiles | Algorithm::HashLife, _) => self.grid.is_plane(),
        };
        if !runs_here {
            bail!("the {algorithm} engine cannot run the {}; use --engine auto", self.grid.describe());
        }
        if count.is_zero() {
            return Ok(());
        }
        if *count > 1 {
            budget::report_progress(Some(0.0));
        }
        let mut progress = Progress::new(generation, count);
        let result = match &mut self.cells {
            Cells::TwoState(cells) => cells.advance(&mut progress, algorithm),
            Cells::Ranged(tree, rule) => advance_ranged(tree, rule, self.grid, &mut progress),
        };
        if *count > 1 {
            budget::report_progress(None);
        }
        result
    }
}

fn advance_ranged(tree: &mut Tree, rule: &Ranged, grid: Grid, progress: &mut Progress<'_>) -> Result<()> {
    while !progress.remaining.is_zero() {
        let next = ranged::step(tree, rule, grid)?;
        // Once nothing changes, nothing ever will.
        progress.record(&if next == *tree { progress.remaining.clone() } else { 1.into() });
        *tree = next;
    }
    Ok(())
}
