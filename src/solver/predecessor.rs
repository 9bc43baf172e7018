//! Running a pattern backwards, and proving that it cannot be.

use std::ops::ControlFlow;

use rustc_hash::FxHashMap;

use super::deductions::deductions;
use super::puzzle::{ALIVE, DEAD, Id, Puzzle};
use super::search::{Event, Plan, Search, break_if, confirm, tables};
use crate::board::Board;
use crate::budget;
use crate::error::Result;
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::pattern::{About, Pattern};
use crate::rule::{Rule, Table};
use crate::tree::Tree;

/// What is asked of a predecessor.
///
/// ```
/// use lifebox::{Pattern, PredecessorOptions};
/// let glider: Pattern = "glider".parse()?;
/// let earlier = glider.predecessor(&PredecessorOptions::new().with_generations(2))?;
/// assert_eq!(earlier.unwrap().evolve(2)?, glider);
/// # Ok::<(), lifebox::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct PredecessorOptions {
    generations: u64,
    margin: u32,
    max_population: Option<u64>,
}

impl Default for PredecessorOptions {
    fn default() -> Self {
        Self::new()
    }
}

impl PredecessorOptions {
    /// One generation back, with a margin of 2 and any population.
    pub fn new() -> Self {
        Self { generations: 1, margin: 2, max_population: None }
    }

    /// How far back to go.
    #[must_use]
    pub fn with_generations(self, generations: u64) -> Self {
        Self { generations, ..self }
    }

    /// How far each earlier generation may reach beyond the pattern's bounds.
    #[must_use]
    pub fn with_margin(self, cells: u32) -> Self {
        Self { margin: cells, ..self }
    }

    /// The most live cells that the predecessor may have.
    #[must_use]
    pub fn with_max_population(self, cells: u64) -> Self {
        Self { max_population: Some(cells), ..self }
    }
}

impl Pattern {
    /// A pattern that evolves into exactly this one, or `None` if there is proved to be none within the
    /// options. The rule must have two states and range 1; marks are ignored. The search may be very long,
    /// so run it under a [`Budget`](crate::Budget).
    pub fn predecessor(&self, options: &PredecessorOptions) -> Result<Option<Self>> {
        self.predecessor_on(Grid::plane(), options)
    }

    /// For cells that lie on a grid. The margin goes round its edges, and so may the predecessor.
    pub(crate) fn predecessor_on(&self, grid: Grid, options: &PredecessorOptions) -> Result<Option<Self>> {
        // On the plane it is moved to the origin, where cells have small coordinates.
        let bounds = self.tree.bounds().filter(|_| grid.is_plane());
        let moved = if bounds.is_some() { self.at(0, 0)? } else { self.clone() };
        let (left, top) = bounds.map(|bounds| (bounds.x, bounds.y)).unwrap_or_default();
        let past = Past::of(&moved, grid, options)?;
        let found = match past.find_near_cells()? {
            None => past.find(&past.bounds(options.margin)?, None, None)?,
            found => found,
        };
        found.map(|found| found.shift(left, top)).transpose()
    }

    /// Whether nothing at all leads to the rectangle of its bounds, whatever lies around that: a Garden of Eden.
    pub fn is_orphan(&self) -> Result<bool> {
        let options = PredecessorOptions::new();
        let past = Past::of(&self.at(0, 0)?, Grid::plane(), &options)?;
        Ok(past.find_near_cells()?.is_none()
            && past.find(&past.bounds(1)?, Some(&past.bounds(0)?), None)?.is_none())
    }
}

struct Past<'a> {
    options: &'a PredecessorOptions,
    /// The live cells to arrive at. It has no rule, so its halo is square.
    target: Pattern,
    rule: Rule,
    grid: Grid,
    starts_odd: bool,
    tables: Vec<Table>,
}

impl<'a> Past<'a> {
    fn of(pattern: &Pattern, grid: Grid, options: &'a PredecessorOptions) -> Result<Self> {
        let rule = pattern.rule().map_or_else(Rule::life, Rule::without_marks);
        let starts_odd =
            rule.alternates() && pattern.about.generation.is_odd() != (options.generations % 2 == 1);
        let tables = tables(&rule, starts_odd)?;
        let target = Pattern::new(pattern.checked_planes_under(&rule)?, About::default());
        Ok(Self { options, target, rule, grid, starts_odd, tables })
    }

    /// The target's bounds and a margin, filled in.
    fn bounds(&self, margin: u32) -> Result<Pattern> {
        let Some(bounds) = self.target.bounds() else { return Ok(Pattern::default()) };
        Puzzle::check_size(self.cells_in_bounds(margin))?;
        self.widened(&Pattern::new(Tree::solid(bounds.to_rect()?), About::default()), margin)
    }

    fn widened(&self, region: &Pattern, margin: u32) -> Result<Pattern> {
        if self.grid.is_plane() {
            return region.union(&region.halo(margin)?);
        }
        (0..margin).try_fold(region.clone(), |region, _| {
            let around = region.halo(1)?.cells()?.into_iter().filter_map(|cell| self.grid.across_edge(cell));
            region.union(&Pattern::from_cells(around)?)
        })
    }

    /// How many cells a search within that margin of the bounds would have.
    fn cells_in_bounds(&self, margin: u32) -> u128 {
        let sides = self.target.bounds().into_iter().flat_map(|bounds| [bounds.width, bounds.height]);
        let sides = sides.map(|side| u128::from(side.clamped()) + 2 * u128::from(margin) + 2);
        sides.fold(self.options.generations.max(1).into(), u128::saturating_mul)
    }

    /// Scattered objects leave most of their bounds empty, so the cells around each are tried first.
    /// `None` proves nothing.
    fn find_near_cells(&self) -> Result<Option<Pattern>> {
        let PredecessorOptions { generations, margin, .. } = *self.options;
        let cells =
            |region: &Pattern| u128::from(region.population().clamped()) * u128::from(generations.max(1));
        let is_sparse = |region: &Pattern| {
            Puzzle::is_small_enough(cells(region)) && 2 * cells(region) < self.cells_in_bounds(margin)
        };
        if !is_sparse(&self.target) || !Puzzle::is_small_enough(u128::from(margin).pow(2)) {
            return Ok(None);
        }
        let near = self.widened(&self.target, margin)?;
        let reached = self.widened(&near, 1)?;
        if !is_sparse(&reached) {
            return Ok(None);
        }
        Puzzle::check_size(cells(&reached))?;
        // It gives up if the whole bounds can be tried, where there may be room for an easy answer.
        let patience = 20_000 + 20 * cells(&reached) as u64;
        let max_dead_ends = Puzzle::is_small_enough(self.cells_in_bounds(margin)).then_some(patience);
        self.find(&near, None, max_dead_ends)
    }

    /// A past that lies in `region`. It leads to the target everywhere, or only within `window`.
    fn find(
        &self,
        region: &Pattern,
        window: Option<&Pattern>,
        max_dead_ends: Option<u64>,
    ) -> Result<Option<Pattern>> {
        let about = About {
            rule: Some(self.rule.clone()),
            generation: u32::from(self.starts_odd).into(),
            ..About::default()
        };
        if self.target.tree.is_empty() {
            return Ok(Some(Pattern::new(self.target.planes.clone(), about)));
        }
        let checked = window.cloned().map_or_else(|| self.widened(region, 1), Ok)?;
        let mut answer = None;
        let searched =
            Search::new(Plan::default()).run(&self.puzzle(region, &checked)?, |event| match event {
                Event::Found(cells) => {
                    answer = Some(cells);
                    Ok(ControlFlow::Break(()))
                }
                Event::Turn { dead_ends } => {
                    budget::report_dead_ends(Some(dead_ends));
                    Ok(break_if(max_dead_ends.is_some_and(|most| dead_ends > most)))
                }
            });
        budget::report_dead_ends(None);
        searched?;
        let Some(cells) = answer else { return Ok(None) };
        let found = Pattern::new(Tree::from_cells(cells)?, about.clone());
        let mut board =
            Board::resume(&Pattern::new(found.planes.clone(), About { grid: Some(self.grid), ..about }));
        for _ in 0..self.options.generations {
            confirm(region.contains(&board.snapshot())?)?;
            board.step(1)?;
        }
        let reached = window.map_or(Ok(board.snapshot()), |window| board.snapshot().intersection(window))?;
        let is_small = self.options.max_population.is_none_or(|most| found.population().clamped() <= most);
        confirm(reached == self.target && is_small)?;
        Ok(Some(found))
    }

    fn puzzle(&self, region: &Pattern, checked: &Pattern) -> Result<Puzzle> {
        let generations = self.options.generations as usize;
        let (mut puzzle, region) = (Puzzle::new(deductions(&self.tables)), region.cells()?);
        // A cell's generations have ids in a row.
        let mut first_ids = FxHashMap::default();
        first_ids.reserve(region.len());
        for &cell in &region {
            budget::check()?;
            for _ in 0..generations {
                first_ids.entry(cell).or_insert(puzzle.ids() as Id);
                puzzle.unknown();
            }
        }
        let id = |cell: Cell, generation: usize| match generation == generations {
            true if self.target.tree.get(cell) => ALIVE,
            true => DEAD,
            false => first_ids.get(&cell).map_or(DEAD, |first| first + generation as Id),
        };
        for cell in checked.cells()? {
            for generation in 0..generations {
                budget::check()?;
                let before = |cell| self.grid.across_edge(cell).map_or(DEAD, |cell| id(cell, generation));
                puzzle.add_transition(generation, cell, before, id(cell, generation + 1));
            }
        }
        puzzle.answer = region.into_iter().map(|cell| (cell, id(cell, 0))).collect();
        puzzle.max_population = self.options.max_population;
        Ok(puzzle)
    }
}
