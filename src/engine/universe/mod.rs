//! [`Universe`]: cells that can be read, edited and stepped under one rule on one grid.

mod many_states;
#[cfg(test)]
mod many_states_tests;
mod race;
mod turns;
mod two_state;
#[cfg(test)]
mod two_state_tests;

use self::many_states::ManyStates;
use self::two_state::TwoState;
use super::Algorithm;
use super::progress::Progress;
use crate::budget;
use crate::error::{Result, bail};
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::int::Int;
use crate::rule::Rule;
use crate::setting::Setting;
use crate::tree::{Planes, Tree};

pub(crate) struct Universe {
    rule: Rule,
    grid: Grid,
    cells: Cells,
}

enum Cells {
    Two(Box<TwoState>),
    Many(Box<ManyStates>),
}

impl Universe {
    /// Cells in a state that the rule lacks are kept, but cannot be stepped.
    pub fn new(planes: Planes, rule: Rule, grid: Grid) -> Self {
        let cells = match rule.block().filter(|_| planes.is_binary()) {
            Some(block) => {
                Cells::Two(Box::new(TwoState::new(planes.occupied().clone(), block.clone(), grid)))
            }
            None => Cells::Many(Box::new(ManyStates::new(planes, rule.clone(), grid))),
        };
        Self { rule, grid, cells }
    }

    /// Refuses a grid that could not be stepped within the memory limit.
    pub fn reserve(grid: Grid) -> Result<()> {
        super::dense::Dense::reserve(grid, (grid.width().unwrap_or(1), grid.height().unwrap_or(1)))
    }

    pub fn rule(&self) -> &Rule {
        &self.rule
    }

    pub fn grid(&self) -> Grid {
        self.grid
    }

    /// The cells that count as alive.
    pub fn tree(&self) -> &Tree {
        match &self.cells {
            Cells::Two(cells) => cells.tree(),
            Cells::Many(cells) => cells.tree(),
        }
    }

    pub fn planes(&self) -> Planes {
        match &self.cells {
            Cells::Two(cells) => cells.tree().clone().into(),
            Cells::Many(cells) => cells.planes().clone(),
        }
    }

    /// Replaces the cells, and keeps what HashLife has learnt.
    pub fn set_planes(&mut self, planes: Planes) {
        match &mut self.cells {
            Cells::Two(cells) if planes.is_binary() => cells.set_tree(planes.occupied().clone()),
            Cells::Many(cells) if self.rule.block().is_none() => cells.set_planes(planes),
            _ => *self = Self::new(planes, self.rule.clone(), self.grid),
        }
    }

    /// Takes another label for the same rule.
    pub fn rename(&mut self, rule: Rule) {
        debug_assert_eq!(rule, self.rule);
        self.rule = rule;
    }

    /// Whether the planes can be had without converting.
    pub fn is_ready(&self) -> bool {
        match &self.cells {
            Cells::Two(cells) => cells.tree.get().is_some(),
            Cells::Many(cells) => cells.is_ready(),
        }
    }

    pub fn state(&self, cell: Cell) -> u8 {
        match &self.cells {
            Cells::Two(cells) => cells.get(cell).into(),
            Cells::Many(cells) => cells.state(cell),
        }
    }

    pub fn is_alive(&self, cell: Cell) -> bool {
        self.state(cell) & if self.rule.has_marks() { 1 } else { u8::MAX } != 0
    }

    /// The cell must be on the grid, and the rule must have the state.
    pub fn set_state(&mut self, cell: Cell, state: u8) {
        match &mut self.cells {
            Cells::Two(cells) if cells.get(cell) != (state == 1) => cells.toggle(cell),
            Cells::Two(_) => {}
            Cells::Many(cells) if self.rule.block().is_none() => cells.set_state(cell, state),
            Cells::Many(_) => self.set_planes(self.planes().with_state(cell, state)),
        }
    }

    pub fn population(&self) -> Int {
        match &self.cells {
            Cells::Two(cells) => cells.population(),
            Cells::Many(cells) => cells.population(),
        }
    }

    /// The cells in one state, which is not 0.
    pub fn population_of(&self, state: u8) -> Result<Int> {
        match &self.cells {
            Cells::Two(cells) => Ok(if state == 1 { cells.population() } else { 0.into() }),
            Cells::Many(cells) => cells.population_of(state),
        }
    }

    /// Adds to `generation` as it goes, so after an error it tells how far the cells have come.
    pub fn advance(&mut self, generation: &mut Int, count: &Int, algorithm: Algorithm) -> Result<()> {
        let runs_here = match algorithm {
            Algorithm::Auto => true,
            Algorithm::Dense => !self.grid.is_plane(),
            Algorithm::Tiles | Algorithm::HashLife | Algorithm::StreamLife => self.grid.is_plane(),
        };
        if !runs_here {
            bail!(
                "the {algorithm} engine cannot run the {}; use {}",
                self.grid.describe(),
                Setting::AutoEngine
            );
        }
        if count.is_zero() {
            return Ok(());
        }
        if *count > 1 {
            budget::report_progress(Some(0.0));
        }
        let mut progress = Progress::new(generation, count);
        let result = match &mut self.cells {
            Cells::Two(cells) => cells.advance(&mut progress, algorithm),
            Cells::Many(cells) => cells.advance(&mut progress, algorithm),
        };
        if *count > 1 {
            budget::report_progress(None);
        }
        result
    }
}
