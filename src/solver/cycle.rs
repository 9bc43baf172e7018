//! Turning the description of an oscillator or spaceship into a puzzle.

use rustc_hash::FxHashSet;

use super::deductions::Deductions;
use super::puzzle::{ALIVE, DEAD, Id, Puzzle};
use super::symmetry::{FLIP_X, FLIP_Y, in_box};
use crate::budget;
use crate::error::Result;
use crate::geometry::{Cell, Matrix};
use crate::rule::{Table, is_kept_by};

/// A ship's side can be filled in more ways than its front, as if it were so many cells longer.
const SIDE_COST: i64 = 2;
/// Nearly every pattern differs from its reflection within this many cells.
const MIRRORED_PAIRS: usize = 64;

/// A pattern that stays in a box at the origin until it is itself again, moved by `shift`.
#[derive(Clone)]
pub(super) struct Cycle {
    /// The rule's table for each generation in turn. Their number divides the period.
    pub tables: Vec<Table>,
    pub deductions: Deductions,
    pub size: (i64, i64),
    pub period: i64,
    pub shift: Cell,
    pub symmetry: &'static [Matrix],
    /// Cells of generation 0, in the box.
    pub alive: FxHashSet<Cell>,
    pub dead: FxHashSet<Cell>,
    pub max_population: Option<u64>,
}

impl Cycle {
    /// The cells, over all generations, that have a transition.
    pub fn cells_in((width, height): (u64, u64), period: u64) -> u128 {
        (u128::from(width) + 2).saturating_mul(u128::from(height) + 2).saturating_mul(period.into())
    }

    fn contains(&self, (x, y): Cell) -> bool {
        (0..self.size.0).contains(&x) && (0..self.size.1).contains(&y)
    }

    /// The earlier generations at which it could already be itself, and how far it would have moved.
    fn shorter_periods(&self) -> impl Iterator<Item = (i64, Cell)> {
        let (period, (dx, dy)) = (self.period, self.shift);
        (0..period)
            .step_by(self.tables.len())
            .filter(move |&part| part > 0 && period % part == 0)
            .filter(move |part| dx * part % period == 0 && dy * part % period == 0)
            .map(move |part| (part, (dx * part / period, dy * part / period)))
    }

    /// The same question about a part of the box, which holds all of `alive`.
    pub fn within(&self, (left, top): Cell, size: (i64, i64)) -> Self {
        let mut part = Self { size, ..self.clone() };
        let moved = |cells: &FxHashSet<Cell>| -> FxHashSet<Cell> {
            cells.iter().map(|(x, y)| (x - left, y - top)).filter(|&cell| part.contains(cell)).collect()
        };
        (part.alive, part.dead) = (moved(&self.alive), moved(&self.dead));
        part
    }

    /// `None` if the description contradicts itself. Of solutions that differ only by phase, position or
    /// orientation, the puzzle may leave out all but one.
    pub fn puzzle(&self) -> Result<Option<Puzzle>> {
        // Later generations have as much of the symmetry as the rule has.
        let lasting: Vec<_> = self.symmetry.iter().copied().filter(|&turn| self.keeps_rule(turn)).collect();
        if lasting.iter().any(|turn| turn.apply(self.shift) != self.shift) {
            return Ok(None);
        }
        let mut puzzle = Puzzle::new(self.deductions.clone());
        let Some(ids) = self.number_cells(&lasting, &mut puzzle)? else { return Ok(None) };
        self.add_transitions(&ids, &lasting, &mut puzzle)?;
        puzzle.answer = self.cells().map(|cell| (cell, ids.get(cell, 0))).collect();
        puzzle.max_population = self.max_population;
        puzzle.differences.push(self.front(&ids).into_iter().map(|id| [id, DEAD]).collect());
        for (part, (dx, dy)) in self.shorter_periods() {
            budget::check()?;
            let moved = self.cells().map(|(x, y)| [ids.get((x, y), 0), ids.get((x + dx, y + dy), part)]);
            let entered = self.cells().filter(|(x, y)| !self.contains((x - dx, y - dy)));
            puzzle.differences.push(moved.chain(entered.map(|cell| [ids.get(cell, part), DEAD])).collect());
        }
        puzzle.mirrored = self.mirrored(&ids);
        for pairs in puzzle.differences.iter_mut().chain([&mut puzzle.mirrored]) {
            pairs.retain(|[a, b]| a != b);
        }
        Ok(Some(puzzle))
    }

    pub fn keeps_rule(&self, turn: Matrix) -> bool {
        self.tables.iter().all(|table| is_kept_by(table, turn, &[]))
    }

    /// How hard a row and a column of a box are to fill, as a number of unknowns in each generation.
    pub fn line_costs(&self, (width, height): (i64, i64)) -> (i64, i64) {
        let unknowns = |side: i64, flip| if self.symmetry.contains(&flip) { (side + 1) / 2 } else { side };
        let (dx, dy) = (self.shift.0.abs(), self.shift.1.abs());
        let extra = |is_side: bool| if is_side { SIDE_COST } else { 0 };
        (unknowns(width, FLIP_X) + extra(dx > dy), unknowns(height, FLIP_Y) + extra(dy > dx))
    }

    /// Backtracking costs most for each unknown in a line, so the lines go the cheaper way.
    fn goes_by_columns(&self) -> bool {
        let (row, column) = self.line_costs(self.size);
        (row, self.shift.0.abs()) >= (column, self.shift.1.abs())
    }

    /// A pair for x and y as one for across the lines and along them, or back again.
    fn by_lines<T>(&self, (x, y): (T, T)) -> (T, T) {
        if self.goes_by_columns() { (x, y) } else { (y, x) }
    }

    /// The box line by line, starting from the side that a ship moves towards.
    fn cells(&self) -> impl Iterator<Item = Cell> {
        let (lines, length) = self.by_lines(self.size);
        let from_front = |index, side: i64, shift: i64| if shift > 0 { side - 1 - index } else { index };
        (0..lines * length).map(move |index| {
            let (x, y) = self.by_lines((index / length, index % length));
            (from_front(x, self.size.0, self.shift.0), from_front(y, self.size.1, self.shift.1))
        })
    }

    /// Each cell of each generation, after its rank. In a ship, the start of a line and the early generations run
    /// ahead of the rest by about a line, since they decide the most.
    fn guessing_order(&self) -> Result<Vec<(i64, Cell, i64)>> {
        let (length, period) = (self.by_lines(self.size).1, self.period);
        let rank = |index: i64, generation: i64| match self.shift {
            (0, 0) => index * period + generation,
            _ => (2 * index + index % length) * period + 2 * generation * length,
        };
        let cells = self
            .cells()
            .zip(0..)
            .flat_map(|(cell, index)| (0..period).map(move |t| (rank(index, t), cell, t)));
        let mut order: Vec<_> = cells.collect();
        budget::sort(&mut order)?;
        Ok(order)
    }

    /// `None` if a cell must be both alive and dead.
    fn number_cells(&self, lasting: &[Matrix], puzzle: &mut Puzzle) -> Result<Option<Ids<'_>>> {
        let mut ids =
            Ids { cycle: self, ids: vec![None; (self.size.0 * self.size.1 * self.period) as usize] };
        for (_, cell, generation) in self.guessing_order()? {
            budget::check()?;
            if ids.ids[ids.index(cell, generation)].is_some() {
                continue;
            }
            let group = if generation == 0 { self.symmetry } else { lasting };
            let images = || group.iter().map(|&turn| in_box(turn, cell, self.size)).chain([cell]);
            let is_in = |cells: &FxHashSet<Cell>| generation == 0 && images().any(|c| cells.contains(&c));
            let id = match (is_in(&self.alive), is_in(&self.dead) || !images().all(|c| self.contains(c))) {
                (true, true) => return Ok(None),
                (true, false) => ALIVE,
                (false, true) => DEAD,
                (false, false) => puzzle.unknown(),
            };
            for image in images().filter(|&image| self.contains(image)) {
                let index = ids.index(image, generation);
                ids.ids[index] = Some(id);
            }
        }
        Ok(Some(ids))
    }

    fn add_transitions(&self, ids: &Ids<'_>, lasting: &[Matrix], puzzle: &mut Puzzle) -> Result<()> {
        let (width, height) = self.size;
        let is_near = |&(x, y): &Cell| (-1..=width).contains(&x) && (-1..=height).contains(&y);
        let near = (-1..=width).flat_map(|x| (-1..=height).map(move |y| (x, y)));
        // Cells that are images of each other have the same transitions.
        let near = near.filter(|&cell| lasting.iter().all(|&turn| cell <= in_box(turn, cell, self.size)));
        // The last generation is the first one moved, and may reach further than anything can be born.
        let far =
            self.cells().map(|(x, y)| (x + self.shift.0, y + self.shift.1)).filter(|cell| !is_near(cell));
        let every = near.flat_map(|cell| (0..self.period).map(move |generation| (cell, generation)));
        for (cell, generation) in every.chain(far.map(|cell| (cell, self.period - 1))) {
            budget::check()?;
            let after = ids.get(cell, generation + 1);
            puzzle.add_transition(generation as usize, cell, |cell| ids.get(cell, generation), after);
        }
        Ok(())
    }

    pub fn has_fixed_cells(&self) -> bool {
        !self.alive.is_empty() || !self.dead.is_empty()
    }

    /// Cells of which one at least can be taken to be alive. The fewer and earlier they are, the fewer
    /// copies of each failure are tried.
    fn front(&self, ids: &Ids<'_>) -> Vec<Id> {
        let first_lines = |count: i64| self.cells().take((count * self.by_lines(self.size).1) as usize);
        let across = self.by_lines((1, 0));
        if self.has_fixed_cells() || self.symmetry.iter().any(|turn| turn.apply(across) != across) {
            return self.cells().map(|cell| ids.get(cell, 0)).collect();
        }
        // Any solution can be moved until some generation touches the first line.
        let (forwards, sideways) = self.by_lines(self.shift);
        let is_any_phase_as_good = self.max_population.is_none()
            && self.tables.len() == 1
            && self.symmetry.iter().all(|&turn| self.keeps_rule(turn));
        if sideways != 0 || !is_any_phase_as_good {
            return first_lines(1).flat_map(|cell| (0..self.period).map(move |t| ids.get(cell, t))).collect();
        }
        // It can also start at the first generation that comes within one period's travel of that side: those
        // before it then fit in the box a period later.
        first_lines(forwards.abs().max(1)).map(|cell| ids.get(cell, 0)).collect()
    }

    /// The first cells and their images, if reversing every line takes solutions to solutions.
    fn mirrored(&self, ids: &Ids<'_>) -> Vec<[Id; 2]> {
        let flip = if self.goes_by_columns() { FLIP_Y } else { FLIP_X };
        let is_free = self.symmetry.is_empty() && !self.has_fixed_cells();
        if !is_free || !self.keeps_rule(flip) || flip.apply(self.shift) != self.shift {
            return Vec::new();
        }
        let cells = self.cells().flat_map(|cell| (0..self.period).map(move |generation| (cell, generation)));
        let pairs = cells.map(|(cell, t)| [ids.get(cell, t), ids.get(in_box(flip, cell, self.size), t)]);
        pairs.filter(|[a, b]| a < b).take(MIRRORED_PAIRS).collect()
    }
}

/// The id of each cell in each generation.
struct Ids<'a> {
    cycle: &'a Cycle,
    ids: Vec<Option<Id>>,
}

impl Ids<'_> {
    fn index(&self, (x, y): Cell, generation: i64) -> usize {
        ((y * self.cycle.size.0 + x) * self.cycle.period + generation) as usize
    }

    /// For any cell, in the generations from 0 to the period.
    fn get(&self, (x, y): Cell, generation: i64) -> Id {
        let Cycle { period, shift: (dx, dy), .. } = *self.cycle;
        let (cell, generation) =
            if generation == period { ((x - dx, y - dy), 0) } else { ((x, y), generation) };
        self.cycle.contains(cell).then(|| self.ids[self.index(cell, generation)]).flatten().unwrap_or(DEAD)
    }
}
