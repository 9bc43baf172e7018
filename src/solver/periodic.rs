//! [`PeriodicSearch`]: looking for still lifes, oscillators and spaceships that fit a description.

use std::ops::ControlFlow;

use rustc_hash::FxHashSet;

use super::boxes::search_boxes;
use super::cycle::Cycle;
use super::deductions::deductions;
use super::puzzle::Puzzle;
use super::search::{Plan, break_if, confirm, tables};
use super::symmetry;
use crate::error::{Result, bail};
use crate::geometry::Cell;
use crate::pattern::Pattern;
use crate::rule::Rule;

/// A description of a still life, oscillator or spaceship, and the search for it.
///
/// The pattern is not empty, its generations from 0 to one before the period lie in a box at (0, 0), and
/// after exactly the period, and no sooner, it is itself again, moved by the shift. A search may be very
/// long, so run it under a [`Budget`](crate::Budget).
///
/// ```
/// use lifebox::{Pattern, PeriodicSearch};
/// let ship = PeriodicSearch::new(5, 5).with_period(4).with_shift(1, 1).solve()?.unwrap();
/// assert_eq!(ship.evolve(4)?, ship.shift(1, 1)?);
/// assert_eq!(PeriodicSearch::new(5, 5).with_period(3).solve()?, None);
/// # Ok::<(), lifebox::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PeriodicSearch {
    size: (u64, u64),
    period: u64,
    shift: Cell,
    rule: Rule,
    symmetry: String,
    alive: Pattern,
    dead: Pattern,
    max_population: Option<u64>,
}

impl PeriodicSearch {
    /// A search for a still life of Life in a box of this size.
    pub fn new(width: u64, height: u64) -> Self {
        Self {
            size: (width, height),
            period: 1,
            shift: (0, 0),
            rule: Rule::life(),
            symmetry: "C1".into(),
            alive: Pattern::default(),
            dead: Pattern::default(),
            max_population: None,
        }
    }

    /// The generations that it takes to repeat.
    #[must_use]
    pub fn with_period(self, period: u64) -> Self {
        Self { period, ..self }
    }

    /// How far it moves right and down in one period.
    #[must_use]
    pub fn with_shift(self, dx: i64, dy: i64) -> Self {
        Self { shift: (dx, dy), ..self }
    }

    /// Any rule with two states and range 1. Marks are ignored.
    #[must_use]
    pub fn with_rule(self, rule: Rule) -> Self {
        Self { rule: rule.without_marks(), ..self }
    }

    /// What generation 0 has at least, about the centre of the box: `C1`, `C2`, `C4`, `D2-`, `D2|`, `D2/`,
    /// `D2\`, `D4+`, `D4X` or `D8`. Another name makes the search fail.
    #[must_use]
    pub fn with_symmetry(self, name: &str) -> Self {
        Self { symmetry: name.into(), ..self }
    }

    /// Cells that are alive in generation 0.
    #[must_use]
    pub fn with_alive(self, cells: Pattern) -> Self {
        Self { alive: cells, ..self }
    }

    /// Cells that are dead in generation 0.
    #[must_use]
    pub fn with_dead(self, cells: Pattern) -> Self {
        Self { dead: cells, ..self }
    }

    /// The most live cells that generation 0 may have.
    #[must_use]
    pub fn with_max_population(self, cells: u64) -> Self {
        Self { max_population: Some(cells), ..self }
    }

    /// Such a pattern, or `None` if there is proved to be none. It is the same one on every run.
    pub fn solve(&self) -> Result<Option<Pattern>> {
        Ok(self.solve_all(1)?.pop())
    }

    /// Up to `count` such patterns that differ by more than phase, position or orientation. If there are
    /// fewer, they are all that exist.
    pub fn solve_all(&self, count: usize) -> Result<Vec<Pattern>> {
        let mut answers = Vec::new();
        self.solve_each(count, |answer| {
            answers.push(answer);
            ControlFlow::Continue(())
        })?;
        Ok(answers)
    }

    /// Like [`solve_all`](Self::solve_all), but hands over each pattern as it is found, so that none is lost if the
    /// search is stopped. `found` can end it early.
    pub fn solve_each(&self, count: usize, found: impl FnMut(Pattern) -> ControlFlow<()>) -> Result<()> {
        // A ship is built from its front, where live cells decide the most. Much of anything else is empty or
        // can be filled in many ways, which suits the SAT solver.
        let is_free_ship = self.shift != (0, 0) && self.alive.tree.is_empty() && self.dead.tree.is_empty();
        let backtracking = if is_free_ship { 128 } else { 8 };
        self.solve_with(Plan { backtracking, guesses_alive: is_free_ship }, count, found)
    }

    pub(super) fn solve_with(
        &self,
        plan: Plan,
        mut count: usize,
        mut found: impl FnMut(Pattern) -> ControlFlow<()>,
    ) -> Result<()> {
        let Some(cycle) = self.cycle()?.filter(|_| count > 0) else { return Ok(()) };
        // Each phase of each answer so far, at the origin.
        #[allow(clippy::mutable_key_type, reason = "a pattern is hashed by its cells, which never change")]
        let mut phases = FxHashSet::default();
        search_boxes(&cycle, plan, &mut |cells| {
            let pattern = Pattern::from_cells(cells)?.with_rule(self.rule.clone());
            if pattern.at(0, 0)?.orientations()?.iter().any(|turned| phases.contains(turned)) {
                return Ok(ControlFlow::Continue(()));
            }
            phases.extend(confirmed_phases(&pattern, &cycle)?);
            count -= 1;
            Ok(break_if(found(pattern).is_break() || count == 0))
        })
    }

    /// `None` if the description is plainly impossible.
    fn cycle(&self) -> Result<Option<Cycle>> {
        let (rule, period, (width, height)) = (&self.rule, self.period, self.size);
        let tables = tables(rule, false)?;
        if width == 0 || height == 0 || period == 0 {
            bail!("the width, height and period must be 1 or more, not {width}, {height} and {period}");
        }
        if !period.is_multiple_of(tables.len() as u64) {
            bail!("under the rule {rule} the background flashes, so the period must be even, not {period}");
        }
        Puzzle::check_size(Cycle::cells_in(self.size, period))?;
        let size = (width as i64, height as i64);
        let symmetry = symmetry::group(&self.symmetry, size)?;
        let in_box = |cells: &Pattern| cells.crop(0, 0, size.0, size.1)?.cells().map(FxHashSet::from_iter);
        let (alive, dead) = (in_box(&self.alive)?, in_box(&self.dead)?);
        let is_too_fast = self.shift.0.unsigned_abs().max(self.shift.1.unsigned_abs()) > period;
        if is_too_fast || self.alive.population().clamped() > alive.len() as u64 {
            return Ok(None);
        }
        let Self { shift, max_population, .. } = *self;
        let (deductions, period) = (deductions(&tables), period as i64);
        Ok(Some(Cycle { tables, deductions, size, period, shift, symmetry, alive, dead, max_population }))
    }
}

/// Steps an answer through its period, and returns its phases, each at the origin.
fn confirmed_phases(pattern: &Pattern, cycle: &Cycle) -> Result<Vec<Pattern>> {
    let (cells, is_alive) = (pattern.cells()?, |&cell: &Cell| pattern.tree.get(cell));
    let is_kept = |&turn: &_| cells.iter().all(|&cell| is_alive(&symmetry::in_box(turn, cell, cycle.size)));
    confirm(!cells.is_empty() && cycle.max_population.is_none_or(|most| cells.len() as u64 <= most))?;
    confirm(cycle.alive.iter().all(is_alive) && !cycle.dead.iter().any(is_alive))?;
    confirm(cycle.symmetry.iter().all(is_kept))?;
    let (mut board, mut phases) = (pattern.on_plane(), Vec::new());
    for generation in 0..cycle.period as usize {
        let phase = board.snapshot();
        confirm(phase.crop(0, 0, cycle.size.0, cycle.size.1)? == phase)?;
        // While the background is alive, the same cells are another pattern.
        if generation % cycle.tables.len() == 0 {
            phases.push(phase.at(0, 0)?);
        }
        board.step(1)?;
    }
    confirm(
        board.snapshot() == pattern.shift(cycle.shift.0, cycle.shift.1)? && !phases[1..].contains(&phases[0]),
    )?;
    Ok(phases)
}
