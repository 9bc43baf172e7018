//! A board with a past: the operations that keys and scripts share, each of which can be undone.

#[cfg(feature = "cli")]
mod pasting;
mod random;
#[cfg(test)]
mod tests;
mod timeline;

use std::collections::VecDeque;

pub(crate) use self::random::Random;
use self::timeline::{Moment, Timeline};
use crate::board::Board;
use crate::budget;
use crate::error::{Result, bail};
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::int::Int;
use crate::rule::Rule;
use crate::text::grouped;

const MAX_UNDO: usize = 1000;

/// Beyond its newest entry, the undo list takes at most one part in this many of the memory limit.
const MEMORY_SHARE: u64 = 8;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Grouping {
    Off,
    /// The next change starts an action.
    Starting,
    /// Changes join the last action.
    Joining,
}

pub(crate) struct Session {
    board: Board,
    timeline: Timeline,
    /// Earlier moments, each with the bytes that it keeps alive.
    undo: VecDeque<(Moment, u64)>,
    undo_bytes: u64,
    redo: Vec<Moment>,
    grouping: Grouping,
    revision: u64,
    pub random: Random,
    /// The board has stepped under chance since the last seed or trial.
    has_used_chances: bool,
}

impl Session {
    pub fn new(board: Board) -> Self {
        Self::with_random(board, Random::unseeded())
    }

    pub fn with_random(mut board: Board, random: Random) -> Self {
        // A saved run keeps its seed, so that it goes on as it would have.
        if board.rule().has_chance() && board.generation().is_zero() && board.planes().occupied().is_empty() {
            board.set_rule(random.seed_rule(board.rule()));
        }
        let timeline = Timeline::starting_at(&board);
        let (undo, redo) = Default::default();
        Self {
            board,
            timeline,
            undo,
            undo_bytes: 0,
            redo,
            grouping: Grouping::Off,
            revision: 0,
            random,
            has_used_chances: false,
        }
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    /// Rises with every change to the board.
    #[cfg(feature = "cli")]
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Makes the changes until `end_group` one action. Returns false if a group is open already.
    pub fn start_group(&mut self) -> bool {
        let is_new = self.grouping == Grouping::Off;
        if is_new {
            self.grouping = Grouping::Starting;
        }
        is_new
    }

    pub fn end_group(&mut self) {
        self.grouping = Grouping::Off;
    }

    /// `change` must leave the board as it was if it fails.
    pub fn edit<T>(&mut self, change: impl FnOnce(&mut Board) -> Result<T>) -> Result<T> {
        let before = self.now();
        let result = change(&mut self.board)?;
        self.branch(before, Timeline::starting_at(&self.board));
        Ok(result)
    }

    /// An edit that cannot fail.
    pub fn change<T>(&mut self, change: impl FnOnce(&mut Board) -> T) -> T {
        let before = self.now();
        let result = change(&mut self.board);
        self.branch(before, Timeline::starting_at(&self.board));
        result
    }

    /// A run under chance that follows is a new trial, and not the last one over again.
    pub fn clear(&mut self) {
        let next_rule = std::mem::take(&mut self.has_used_chances).then(|| {
            self.random.start_next_trial();
            self.seeded(self.board.rule())
        });
        self.change(|board| {
            board.clear();
            next_rule.into_iter().for_each(|rule| board.set_rule(rule));
        });
    }

    pub fn set_rule(&mut self, rule: Rule, grid: Option<Grid>) -> Result<()> {
        self.edit(|board| {
            rule.check_edges(grid.unwrap_or(board.grid()))?;
            let Some(grid) = grid else { return board.try_set_rule(rule) };
            board.snapshot().checked_planes_under(&rule)?;
            board.set_grid(grid)?;
            board.try_set_rule(rule)
        })
    }

    pub fn set_grid(&mut self, grid: Grid) -> Result<()> {
        self.board.rule().check_edges(grid)?;
        self.edit(|board| board.set_grid(grid))
    }

    /// Changes the grid, and centres the cells if they would not lie on it.
    #[cfg(feature = "cli")]
    pub fn move_to_grid(&mut self, grid: Grid) -> Result<()> {
        self.board.rule().check_edges(grid)?;
        self.edit(|board| {
            let is_off = board.planes().bounds().is_some_and(|bounds| !grid.holds(&bounds));
            if !is_off {
                return board.set_grid(grid);
            }
            board.restore(&Board::from_pattern(&board.snapshot().on_grid(grid)?)?.snapshot());
            Ok(())
        })
    }

    /// Without `alive`, toggles the cell.
    pub fn set(&mut self, (x, y): Cell, alive: Option<bool>) -> Result<()> {
        self.set_state((x, y), alive.unwrap_or_else(|| !self.board.get(x, y)).into())
    }

    pub fn set_state(&mut self, (x, y): Cell, state: u8) -> Result<()> {
        let before = self.now();
        self.board.set_state(x, y, state)?;
        self.branch(before.clone(), Timeline::after_set(before, (x, y), state, &self.board));
        Ok(())
    }

    pub fn step(&mut self, generations: &Int) -> Result<()> {
        let before = self.now();
        let result = self.board.step(generations.clone());
        if result.is_ok() || before.generation != self.board.generation() {
            self.has_used_chances |= self.board.rule().has_chance();
            self.timeline.after_step(&self.board);
            self.remember(before, 0);
        }
        result
    }

    /// Goes back to an earlier generation since the last edit.
    pub fn rewind(&mut self, generation: Int) -> Result<()> {
        if generation < *self.timeline.start() {
            let (wanted, start) = (grouped(generation), grouped(self.timeline.start()));
            bail!(
                "cannot go back to generation {wanted}: the board was last edited at generation {start}; undo() goes further"
            );
        }
        let before = self.travel(Moment { timeline: self.timeline.clone(), generation })?;
        self.remember(before, 0);
        Ok(())
    }

    /// Goes back one generation, past any edits made in this one. Returns false if none is known.
    #[cfg(feature = "cli")]
    pub fn step_back(&mut self) -> Result<bool> {
        let now = self.now();
        let earlier = self
            .undo
            .iter()
            .rev()
            .map(|(moment, _)| moment)
            .filter(|moment| moment.generation == now.generation);
        let mut timelines = std::iter::once(&now).chain(earlier).map(|moment| &moment.timeline);
        let Some(timeline) = timelines.find(|timeline| *timeline.start() < now.generation).cloned() else {
            return Ok(false);
        };
        let before = self.travel(Moment { timeline, generation: &now.generation - &1.into() })?;
        self.remember(before, 0);
        Ok(true)
    }

    pub fn undo(&mut self) -> Result<bool> {
        let Some((moment, bytes)) = self.undo.back().cloned() else { return Ok(false) };
        let left = self.travel(moment)?;
        self.undo.pop_back();
        self.undo_bytes -= bytes;
        self.redo.push(left);
        if self.grouping == Grouping::Joining {
            self.grouping = Grouping::Starting;
        }
        Ok(true)
    }

    pub fn redo(&mut self) -> Result<bool> {
        let Some(moment) = self.redo.last().cloned() else { return Ok(false) };
        let left = self.travel(moment)?;
        self.redo.pop();
        self.push_undo(left, 0);
        Ok(true)
    }

    fn now(&self) -> Moment {
        Moment { timeline: self.timeline.clone(), generation: self.board.generation() }
    }

    /// Returns the moment that it left.
    fn travel(&mut self, to: Moment) -> Result<Moment> {
        let (left, snapshot) = (self.now(), to.snapshot()?);
        self.board.restore(&snapshot);
        self.timeline = to.timeline;
        self.revision += 1;
        Ok(left)
    }

    fn branch(&mut self, before: Moment, timeline: Timeline) {
        self.timeline = timeline;
        let bytes = before.timeline.retire();
        self.remember(before, bytes);
    }

    fn remember(&mut self, before: Moment, bytes: u64) {
        self.revision += 1;
        self.redo.clear();
        if self.grouping != Grouping::Joining {
            self.push_undo(before, bytes);
        }
        if self.grouping == Grouping::Starting {
            self.grouping = Grouping::Joining;
        }
    }

    fn push_undo(&mut self, moment: Moment, bytes: u64) {
        self.undo.push_back((moment, bytes));
        self.undo_bytes += bytes;
        while (self.undo.len() > MAX_UNDO
            || (bytes > 0 && self.undo_bytes > budget::max_memory() / MEMORY_SHARE))
            && self.undo.len() > 1
            && let Some((_, freed)) = self.undo.pop_front()
        {
            self.undo_bytes -= freed;
        }
    }
}
