//! [`Board`]: cells on a grid, with a rule and a generation.

mod evolve;
mod single_steps;

use std::fmt;
use std::sync::Arc;

pub(crate) use self::single_steps::SingleSteps;
use crate::budget;
use crate::engine::{Algorithm, Universe};
use crate::error::{Result, bail};
use crate::geometry::{Bounds, Cell, Rect};
use crate::grid::Grid;
use crate::int::{Int, MAX_BITS};
use crate::pattern::{About, Pattern};
use crate::rule::{Kind, Ranged, Rule};
use crate::text::grouped;
use crate::tree::{Combine, Planes, Tree};

/// Cells on a grid, stepped by a rule. A call that fails changes nothing, except that a step which
/// is stopped rests at a whole generation.
///
/// ```
/// use lifebox::Board;
/// let mut board = Board::new();
/// board.place(&"r-pentomino".parse()?)?;
/// board.step(10)?;
/// assert_eq!(board.population(), 11);
/// # Ok::<(), lifebox::Error>(())
/// ```
pub struct Board {
    universe: Universe,
    generation: Int,
    algorithm: Algorithm,
    /// The name and comments of the file that it was opened from, kept for saving.
    about: Arc<About>,
    /// Someone has asked for a grid, so even the usual one is to be kept when a pattern is pasted.
    pub(crate) has_chosen_grid: bool,
}

impl Default for Board {
    fn default() -> Self {
        Self::new()
    }
}

impl Board {
    /// An empty 80×49 torus under Life.
    pub fn new() -> Self {
        Self::holding(Planes::default(), Rule::life(), Grid::default())
    }

    /// An empty grid under Life.
    pub fn with_grid(grid: Grid) -> Result<Self> {
        Universe::reserve(grid)?;
        Ok(Self::holding(Planes::default(), Rule::life(), grid))
    }

    /// The cells must lie on the grid.
    pub(crate) fn holding(cells: Planes, rule: Rule, grid: Grid) -> Self {
        Self {
            universe: Universe::new(cells, rule, grid),
            generation: 0.into(),
            algorithm: Algorithm::Auto,
            about: Arc::default(),
            has_chosen_grid: false,
        }
    }

    /// A pattern with its own rule, grid, position and generation; by default Life on the plane.
    pub fn from_pattern(pattern: &Pattern) -> Result<Self> {
        Universe::reserve(pattern.about.grid_or_plane())?;
        let rule = pattern.rule().cloned().unwrap_or_default();
        pattern.checked_planes_under(&rule)?;
        if matches!(rule.kind(), Kind::Ranged(_)) {
            Ranged::check_untwisted(pattern.about.grid_or_plane())?;
        }
        Ok(Self::resume(pattern))
    }

    /// Like `from_pattern`, for a snapshot, whose grid has been held before.
    pub(crate) fn resume(pattern: &Pattern) -> Self {
        let about = pattern.about.clone();
        let board = Self::holding(
            pattern.planes.clone(),
            about.rule.clone().unwrap_or_default(),
            about.grid_or_plane(),
        );
        Self { generation: about.generation.clone(), about, ..board }
    }

    /// Becomes a snapshot again, keeping the algorithm and, where it still holds, what it has learnt.
    pub(crate) fn restore(&mut self, snapshot: &Pattern) {
        let restored = Self {
            algorithm: self.algorithm,
            has_chosen_grid: self.has_chosen_grid,
            ..Self::resume(snapshot)
        };
        let same_world = restored.rule() == self.rule() && restored.grid() == self.grid();
        let previous = std::mem::replace(self, restored);
        if same_world {
            let rule = self.rule().clone();
            self.universe = previous.universe;
            self.universe.rename(rule);
            self.universe.set_planes(snapshot.planes.clone());
        }
    }

    /// The cells as they are now, with the rule, grid and generation.
    pub fn snapshot(&self) -> Pattern {
        let (rule, grid, generation) =
            (Some(self.rule().clone()), Some(self.grid()), self.generation.clone());
        Pattern::new(
            self.planes(),
            About { rule, grid, generation, warnings: Vec::new(), ..(*self.about).clone() },
        )
    }

    /// The live cells.
    pub(crate) fn tree(&self) -> &Tree {
        self.universe.tree()
    }

    pub(crate) fn planes(&self) -> Planes {
        self.universe.planes()
    }

    /// Whether a snapshot would cost next to nothing.
    pub(crate) fn has_ready_tree(&self) -> bool {
        self.universe.is_ready()
    }

    /// The rule.
    pub fn rule(&self) -> &Rule {
        self.universe.rule()
    }

    /// Changes the rule, keeping the cells. Marks are dropped unless the new rule has them too. A state that
    /// it lacks stays, and makes `step` fail; [`try_set_rule`](Self::try_set_rule) refuses that at once.
    pub fn set_rule(&mut self, rule: Rule) {
        if rule == *self.rule() {
            self.universe.rename(rule);
        } else {
            self.universe = Universe::new(self.snapshot().planes_under(&rule), rule, self.grid());
        }
    }

    /// Like [`set_rule`](Self::set_rule), but fails if a cell has a state that the rule lacks.
    pub fn try_set_rule(&mut self, rule: Rule) -> Result<()> {
        if rule.states() < self.rule().states() {
            self.snapshot()
                .checked_planes_under(&rule)
                .map_err(|error| error.at("cannot change the rule before the board is cleared"))?;
        }
        self.set_rule(rule);
        Ok(())
    }

    /// The grid.
    pub fn grid(&self) -> Grid {
        self.universe.grid()
    }

    /// Changes the grid. Cells keep their coordinates, and must all lie on the new one.
    pub fn set_grid(&mut self, grid: Grid) -> Result<()> {
        Universe::reserve(grid)?;
        if let Some(bounds) = self.planes().bounds().filter(|bounds| !grid.holds(bounds)) {
            let Bounds { x, y, width, height } = bounds;
            bail!(
                "the live cells ({width}x{height} at {x},{y}) do not all lie on the {}; clear() the board first",
                grid.describe()
            );
        }
        self.universe = Universe::new(self.planes(), self.rule().clone(), grid);
        self.has_chosen_grid = true;
        Ok(())
    }

    /// Chooses how the board is stepped. One that cannot run the grid makes `step` fail.
    pub fn set_algorithm(&mut self, algorithm: Algorithm) {
        self.algorithm = algorithm;
    }

    pub(crate) fn algorithm(&self) -> Algorithm {
        self.algorithm
    }

    /// The number of generations since the board was cleared.
    pub fn generation(&self) -> Int {
        self.generation.clone()
    }

    /// The number of live cells.
    pub fn population(&self) -> Int {
        self.universe.population()
    }

    /// The smallest rectangle around the live cells, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        self.tree().bounds()
    }

    /// Whether a cell is alive. A torus wraps the coordinates; beyond other edges all is dead.
    pub fn get(&self, x: i64, y: i64) -> bool {
        self.grid().locate((x, y)).is_some_and(|cell| self.universe.is_alive(cell))
    }

    /// How many of the cells that the rule counts as its neighbours are alive.
    pub fn neighbors(&self, x: i64, y: i64) -> usize {
        let Some((x, y)) = self.grid().locate((x, y)) else { return 0 };
        let is_flipped =
            matches!(self.rule().kind(), Kind::Ranged(rule) if rule.shape().is_flipped_at((x, y)));
        let down = if is_flipped { -1 } else { 1 };
        let around = self
            .rule()
            .neighbours()
            .into_iter()
            .filter_map(|(dx, dy)| x.checked_add(dx).zip(y.checked_add(down * dy)));
        around
            .filter_map(|cell| self.grid().across_edge(cell))
            .filter(|&cell| self.universe.is_alive(cell))
            .count()
    }

    /// Makes a cell alive, in state 1, or dead. A torus wraps the coordinates.
    pub fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<()> {
        self.set_state(x, y, alive.into())
    }

    /// A cell's state. A torus wraps the coordinates; beyond other edges all is 0.
    pub fn state(&self, x: i64, y: i64) -> u8 {
        self.grid().locate((x, y)).map_or(0, |cell| self.universe.state(cell))
    }

    /// Puts a cell in one of the rule's states. A torus wraps the coordinates.
    pub fn set_state(&mut self, x: i64, y: i64, state: u8) -> Result<()> {
        self.rule().check_state(state)?;
        self.universe.set_state(self.locate((x, y))?, state);
        Ok(())
    }

    /// The number of cells in one of the rule's states. Only a finite grid can count state 0.
    pub fn population_of(&self, state: u8) -> Result<Int> {
        self.rule().check_state(state)?;
        match self.grid().size() {
            _ if state > 0 => self.universe.population_of(state),
            Some((width, height)) if self.rule().has_marks() => {
                Ok(Int::from(width * height) - self.planes().occupied().population())
            }
            Some((width, height)) => Ok(Int::from(width * height) - self.population()),
            None => bail!("the {} has endlessly many cells in state 0", self.grid().describe()),
        }
    }

    pub(crate) fn locate(&self, (x, y): Cell) -> Result<Cell> {
        match self.grid().locate((x, y)) {
            Some(cell) => Ok(cell),
            None => bail!("the cell {x},{y} is off the {}", self.grid().describe()),
        }
    }

    /// Adds a pattern's cells in the middle of the grid, as [`paste`](Self::paste) does.
    pub fn place(&mut self, pattern: &Pattern) -> Result<()> {
        let cells = pattern.planes_under(pattern.rule_when_added(self.rule()));
        self.paste(&pattern.with_tree(centred(&cells, self.grid())?))
    }

    /// Adds a pattern's cells where they are, over any that are there; see [`Pattern::at`]. A torus wraps
    /// them. The rule must have their states, or be the one that their marks annotate, and then gains those. A mark
    /// never kills a live cell.
    pub fn paste(&mut self, pattern: &Pattern) -> Result<()> {
        let rule = pattern.rule_when_added(self.rule()).clone();
        let cells = self.fit(&pattern.checked_planes_under(&rule)?)?;
        let joined = self.planes().combine(Combine::Union, &cells, rule.has_marks())?;
        self.set_rule(rule);
        self.set_planes(joined);
        Ok(())
    }

    /// Kills the cells that are alive in a pattern. Its marks rub out marks.
    pub fn erase(&mut self, pattern: &Pattern) -> Result<()> {
        let cells = pattern.planes_under(self.rule());
        // Beyond an edge that does not wrap, there is nothing to kill.
        let cells = if self.grid().wraps() { self.fit(&cells)? } else { cells };
        self.set_planes(self.planes().combine(Combine::Difference, &cells, self.rule().has_marks())?);
        Ok(())
    }

    /// The cells must lie on the grid.
    pub(crate) fn set_planes(&mut self, cells: Planes) {
        self.universe.set_planes(cells);
    }

    /// The cells as they would lie on the grid: wrapped round a torus, and never cut off.
    pub(crate) fn fit(&self, cells: &Planes) -> Result<Planes> {
        let grid = self.grid();
        let Some(bounds) = cells.bounds().filter(|bounds| !grid.holds(bounds)) else {
            return Ok(cells.clone());
        };
        let Bounds { x, y, width, height } = &bounds;
        if !grid.has_room_for(&bounds) {
            bail!(
                "the pattern is {}x{}, too large for the {}; call plane() or make the grid larger",
                grouped(width),
                grouped(height),
                grid.describe()
            );
        }
        if !grid.wraps() {
            bail!(
                "the pattern ({width}x{height} at {x},{y}) would cross the edge of the {}",
                grid.describe()
            );
        }
        wrap(cells, bounds.to_rect()?, grid)
    }

    /// Kills every cell and returns to generation 0. The rule and grid stay.
    pub fn clear(&mut self) {
        self.universe.set_planes(Planes::default());
        (self.generation, self.about) = (0.into(), Arc::default());
    }

    /// Goes forward any number of generations.
    pub fn step(&mut self, generations: impl Into<Int>) -> Result<()> {
        let generations = generations.into();
        if generations.is_negative() {
            bail!("cannot step {generations} generations: Life does not run backwards");
        }
        if generations.0.bits().max(self.generation.0.bits()) >= MAX_BITS {
            bail!("generations stay below 2^{}", MAX_BITS - 1);
        }
        self.rule().check_ordinary()?;
        budget::check()?;
        self.universe.advance(&mut self.generation, &generations, self.algorithm)
    }
}

impl Pattern {
    /// The pattern with another grid, and in the middle of it unless that is the plane.
    pub(crate) fn on_grid(&self, grid: Grid) -> Result<Self> {
        if let Some(Bounds { width, height, .. }) =
            self.planes.bounds().filter(|bounds| !grid.has_room_for(bounds))
        {
            bail!(
                "the pattern is {}x{}, too large for the {}",
                grouped(width),
                grouped(height),
                grid.describe()
            );
        }
        let cells = if grid.is_plane() { self.planes.clone() } else { centred(&self.planes, grid)? };
        Ok(Self::new(cells, About { grid: Some(grid), ..(*self.about).clone() }))
    }
}

/// The cells moved to the middle of a grid.
fn centred(cells: &Planes, grid: Grid) -> Result<Planes> {
    let Some(bounds) = cells.bounds() else { return Ok(Planes::default()) };
    let (x, y) = grid.centre();
    cells.shift(&Int(x - (bounds.width.0 >> 1) - bounds.x.0), &Int(y - (bounds.height.0 >> 1) - bounds.y.0))
}

/// Cuts cells no larger than a torus at its edges, and moves each piece onto it.
fn wrap(cells: &Planes, bounds: Rect, grid: Grid) -> Result<Planes> {
    let pieces = |start: i64, length: i64, side: Option<i64>| {
        let first = side.map_or(length, |side| length.min(side - start.rem_euclid(side)));
        [(start, first), (start.saturating_add(first), length - first)]
            .into_iter()
            .filter(|&(_, length)| length > 0)
    };
    let mut wrapped = Planes::default();
    for (x, width) in pieces(bounds.x, bounds.width, grid.width()) {
        for (y, height) in pieces(bounds.y, bounds.height, grid.height()) {
            let (to_x, to_y) = grid.locate((x, y)).unwrap_or((x, y));
            let piece = cells.crop(Rect { x, y, width, height })?;
            let mut piece = piece.shift(&(Int::from(to_x) - x.into()), &(Int::from(to_y) - y.into()))?;
            // A shifted edge can push a piece over the other edge.
            if piece.bounds().is_some_and(|bounds| !grid.holds(&bounds)) {
                piece = wrap(&piece, piece.occupied().rect()?, grid)?;
            }
            wrapped = wrapped.overlay(&piece)?;
        }
    }
    Ok(wrapped)
}

impl Clone for Board {
    fn clone(&self) -> Self {
        Self { algorithm: self.algorithm, ..Self::resume(&self.snapshot()) }
    }
}

impl fmt::Debug for Board {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(
            f,
            "Board({} on {}, generation {}, population {})",
            self.rule(),
            self.grid(),
            self.generation,
            self.population()
        )
    }
}
