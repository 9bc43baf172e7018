//! Running a pattern by itself, on the plane.

use super::{Board, SingleSteps};
use crate::budget;
use crate::error::Result;
use crate::grid::Grid;
use crate::int::Int;
use crate::pattern::{About, Pattern};

impl Pattern {
    /// The pattern after some generations on the plane, under its own rule or else Life.
    pub fn evolve(&self, generations: impl Into<Int>) -> Result<Self> {
        let mut board = self.on_plane();
        board.step(generations)?;
        // Under B0 or chance, what comes next depends on the generation.
        let is_kept = board.rule().alternates() || board.rule().has_chance();
        let generation = if is_kept { board.generation() } else { 0.into() };
        Ok(Self::new(board.planes(), About { rule: self.about.rule.clone(), generation, ..About::default() }))
    }

    /// The populations of generations 0 to `generations`, on the plane.
    pub fn populations(&self, generations: u64) -> Result<Vec<Int>> {
        budget::reserve(u128::from(generations) * 64, || "the list of populations".into())?;
        let (mut board, mut steps) = (self.on_plane(), SingleSteps::new());
        let mut populations = vec![board.population()];
        for _ in 0..generations {
            populations.push(steps.step(&mut board)?);
        }
        Ok(populations)
    }

    /// Every cell that is alive in any of generations 0 to `generations`, on the plane.
    pub fn envelope(&self, generations: u64) -> Result<Self> {
        let (mut board, mut envelope) = (self.on_plane(), self.tree.clone());
        let mut steps = SingleSteps::new();
        for _ in 0..generations {
            steps.step(&mut board)?;
            envelope = envelope.union(board.tree())?;
        }
        Ok(self.with_tree(envelope))
    }

    pub(crate) fn on_plane(&self) -> Board {
        let (rule, generation) = (self.about.rule.clone(), self.about.generation.clone());
        Board::resume(&Self::new(
            self.planes.clone(),
            About { rule, generation, grid: Some(Grid::plane()), ..About::default() },
        ))
    }
}
