//! Holding cells under any rule but a two-state one on the 3×3 block, in the engine that suits it.

use std::sync::OnceLock;

use super::progress::Progress;
use super::running::Running;
use super::{Algorithm, plain};
use crate::error::Result;
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::int::Int;
use crate::rule::Rule;
use crate::tree::{Planes, Tree};

pub(super) struct ManyStates {
    rule: Rule,
    grid: Grid,
    running: Option<Box<dyn Running>>,
    /// Made from `running` when it is wanted. Without that, it is always there.
    planes: OnceLock<Planes>,
}

impl ManyStates {
    pub fn new(planes: Planes, rule: Rule, grid: Grid) -> Self {
        Self { rule, grid, running: None, planes: planes.into() }
    }

    pub fn planes(&self) -> &Planes {
        self.planes
            .get_or_init(|| self.running.as_ref().map(|running| running.to_planes()).unwrap_or_default())
    }

    /// The cells that count as alive.
    pub fn tree(&self) -> &Tree {
        if self.rule.has_marks() { &self.planes().bits()[0] } else { self.planes().occupied() }
    }

    pub fn set_planes(&mut self, planes: Planes) {
        (self.running, self.planes) = (None, planes.into());
    }

    /// Whether the planes can be had without converting.
    pub fn is_ready(&self) -> bool {
        self.planes.get().is_some()
    }

    /// The engine, if asking it is quicker than converting its cells.
    fn unconverted(&self) -> Option<&dyn Running> {
        self.running.as_deref().filter(|_| !self.is_ready())
    }

    pub fn state(&self, cell: Cell) -> u8 {
        self.unconverted().map_or_else(|| self.planes().state(cell), |running| running.state(cell))
    }

    /// The cell must be on the grid, and the rule must have the state.
    pub fn set_state(&mut self, cell: Cell, state: u8) {
        if self.running.as_mut().is_some_and(|running| running.try_set(cell, state)) {
            self.planes = OnceLock::new();
        } else {
            self.set_planes(self.planes().with_state(cell, state));
        }
    }

    /// The cells that count as alive.
    pub fn population(&self) -> Int {
        let Some(counts) = self.unconverted().and_then(Running::count_states) else {
            return self.tree().population();
        };
        counts.iter().skip(1).step_by(if self.rule.has_marks() { 2 } else { 1 }).sum::<u64>().into()
    }

    /// The cells in one state, which is not 0.
    pub fn population_of(&self, state: u8) -> Result<Int> {
        match self.unconverted().and_then(Running::count_states) {
            Some(counts) => Ok(counts.get(usize::from(state)).copied().unwrap_or(0).into()),
            None => Ok(self.planes().layer(state)?.population()),
        }
    }

    /// `algorithm` is one that runs the grid.
    pub fn advance(&mut self, progress: &mut Progress<'_>, _algorithm: Algorithm) -> Result<()> {
        if self.running.is_none() {
            self.rule.check_state(self.planes().highest_state()?)?;
        }
        while !progress.remaining.is_zero() {
            self.set_planes(plain::step(self.planes(), &self.rule, self.grid, progress.generation)?);
            progress.record(&1.into());
        }
        Ok(())
    }
}
