//! [`Board`]: cells on a grid, with a rule and a generation.

mod evolve;

use std::fmt;
use std::sync::Arc;

use crate::budget;
use crate::engine::{Algorithm, Universe};
use crate::error::{Result, bail};
use crate::geometry::{Bounds, Cell, Rect};
use crate::grid::Grid;
use crate::int::{Int, MAX_BITS};
use crate::pattern::{About, Pattern};
use crate::rule::Rule;
use crate::text::grouped;
use crate::tree::{Combine, Tree};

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
}

impl Default for Board {
    fn default() -> Self {
        Self::new()
    }
}

impl Board {
    /// An empty 80×49 torus under Life.
    pub fn new() -> Self {
        Self::holding(Tree::default(), Rule::life(), Grid::default())
    }

    /// An empty grid under Life.
    pub fn with_grid(grid: Grid) -> Result<Self> {
        Universe::reserve(grid)?;
        Ok(Self::holding(Tree::default(), Rule::life(), grid))
    }

    /// The cells must lie on the grid.
    pub(crate) fn holding(tree: Tree, rule: Rule, grid: Grid) -> Self {
        Self {
            universe: Universe::new(tree, rule, grid),
            generation: 0.into(),
            algorithm: Algorithm::Auto,
            about: Arc::default(),
        }
    }

    /// A pattern with its own rule, grid, position and generation; by default Life on the plane.
    pub fn from_pattern(pattern: &Pattern) -> Result<Self> {
        Universe::reserve(pattern.about.grid_or_plane())?;
        Ok(Self::resume(pattern))
    }

    /// Like `from_pattern`, for a snapshot, whose grid has been held before.
    pub(crate) fn resume(pattern: &Pattern) -> Self {
        let about = pattern.about.clone();
        let board = Self::holding(
            pattern.tree.clone(),
            about.rule.clone().unwrap_or_default(),
            about.grid_or_plane(),
        );
        Self { generation: about.generation.clone(), about, ..board }
    }

    /// Becomes a snapshot again, keeping the algorithm and, where it still holds, what it has learnt.
    pub(crate) fn restore(&mut self, snapshot: &Pattern) {
        let restored = Self { algorithm: self.algorithm, ..Self::resume(snapshot) };
        let same_world = restored.rule() == self.rule() && restored.grid() == self.grid();
        let previous = std::mem::replace(self, restored);
        if same_world {
            self.universe = previous.universe;
            self.universe.set_tree(snapshot.tree.clone());
        }
    }

    /// The cells as they are now, with the rule, grid and generation.
    pub fn snapshot(&self) -> Pattern {
        let (rule, grid, generation) =
            (Some(self.rule().clone()), Some(self.grid()), self.generation.clone());
        Pattern::new(
            self.tree().clone(),
            About { rule, grid, generation, warnings: Vec::new(), ..(*self.about).clone() },
        )
    }

    pub(crate) fn tree(&self) -> &Tree {
        self.universe.tree()
    }

    /// Whether a snapshot would cost next to nothing.
    #[cfg(feature = "script")]
    pub(crate) fn has_ready_tree(&self) -> bool {
        self.universe.ready_tree().is_some()
    }

    /// The rule.
    pub fn rule(&self) -> &Rule {
        self.universe.rule()
    }

    /// Changes the rule, keeping the cells.
    pub fn set_rule(&mut self, rule: Rule) {
        if rule != *self.rule() {
            self.universe = Universe::new(self.tree().clone(), rule, self.grid());
        }
    }

    /// The grid.
    pub fn grid(&self) -> Grid {
        self.universe.grid()
    }

    /// Changes the grid. Cells keep their coordinates, and must all lie on the new one.
    pub fn set_grid(&mut self, grid: Grid) -> Result<()> {
        Universe::reserve(grid)?;
        if let Some(bounds) = self.bounds().filter(|bounds| !grid.holds(bounds)) {
            let Bounds { x, y, width, height } = bounds;
            bail!(
                "the live cells ({width}x{height} at {x},{y}) do not all lie on the {}; clear() the board first",
                grid.describe()
            );
        }
        self.universe = Universe::new(self.tree().clone(), self.rule().clone(), grid);
        Ok(())
    }

    /// Chooses how the board is stepped. One that cannot run the grid makes `step` fail.
    pub fn set_algorithm(&mut self, algorithm: Algorithm) {
        self.algorithm = algorithm;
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
        self.grid().locate((x, y)).is_some_and(|cell| self.universe.get(cell))
    }

    /// How many of the cells that the rule counts as its neighbours are alive.
    pub fn neighbors(&self, x: i64, y: i64) -> usize {
        let Some((x, y)) = self.grid().locate((x, y)) else { return 0 };
        let around = self
            .rule()
            .neighbours()
            .into_iter()
            .filter_map(|(dx, dy)| x.checked_add(dx).zip(y.checked_add(dy)));
        around
            .filter_map(|cell| self.grid().across_edge(cell))
            .filter(|&cell| self.universe.get(cell))
            .count()
    }

    /// Makes a cell alive or dead. A torus wraps the coordinates.
    pub fn set(&mut self, x: i64, y: i64, alive: bool) -> Result<()> {
        let cell = self.locate((x, y))?;
        if self.universe.get(cell) != alive {
            self.universe.toggle(cell);
        }
        Ok(())
    }

    pub(crate) fn locate(&self, (x, y): Cell) -> Result<Cell> {
        match self.grid().locate((x, y)) {
            Some(cell) => Ok(cell),
            None => bail!("the cell {x},{y} is off the {}", self.grid().describe()),
        }
    }

    /// The cell must be on the grid.
    #[cfg(feature = "script")]
    pub(crate) fn toggle(&mut self, cell: Cell) {
        self.universe.toggle(cell);
    }

    /// Adds a pattern's cells in the middle of the grid. The board keeps its own rule.
    pub fn place(&mut self, pattern: &Pattern) -> Result<()> {
        self.paste(&pattern.with_tree(centred(&pattern.tree, self.grid())?))
    }

    /// Adds a pattern's cells where they are; see [`Pattern::at`]. A torus wraps them.
    pub fn paste(&mut self, pattern: &Pattern) -> Result<()> {
        self.apply(Combine::Union, &self.fit(&pattern.tree)?)
    }

    /// Kills the cells that are alive in a pattern.
    pub fn erase(&mut self, pattern: &Pattern) -> Result<()> {
        // Beyond an edge that does not wrap, there is nothing to kill.
        let cells = if self.grid().wraps() { self.fit(&pattern.tree)? } else { pattern.tree.clone() };
        self.apply(Combine::Difference, &cells)
    }

    /// The cells must lie on the grid.
    pub(crate) fn set_tree(&mut self, cells: Tree) {
        self.universe.set_tree(cells);
    }

    /// Combines the board with cells that lie on the grid.
    pub(crate) fn apply(&mut self, how: Combine, cells: &Tree) -> Result<()> {
        self.set_tree(self.tree().combine(how, cells)?);
        Ok(())
    }

    /// The cells as they would lie on the grid: wrapped round a torus, and never cut off.
    pub(crate) fn fit(&self, tree: &Tree) -> Result<Tree> {
        let grid = self.grid();
        let Some(bounds) = tree.bounds().filter(|bounds| !grid.holds(bounds)) else {
            return Ok(tree.clone());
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
        wrap(tree, bounds.to_rect()?, grid)
    }

    /// Kills every cell and returns to generation 0. The rule and grid stay.
    pub fn clear(&mut self) {
        self.universe.set_tree(Tree::default());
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
        budget::check()?;
        self.universe.advance(&mut self.generation, &generations, self.algorithm)
    }
}

impl Pattern {
    /// The pattern with another grid, and in the middle of it unless that is the plane.
    #[cfg(feature = "cli")]
    pub(crate) fn on_grid(&self, grid: Grid) -> Result<Self> {
        if let Some(Bounds { width, height, .. }) = self.bounds().filter(|bounds| !grid.has_room_for(bounds))
        {
            bail!(
                "the pattern is {}x{}, too large for the {}",
                grouped(width),
                grouped(height),
                grid.describe()
            );
        }
        let cells = if grid.is_plane() { self.tree.clone() } else { centred(&self.tree, grid)? };
        Ok(Self::new(cells, About { grid: Some(grid), ..(*self.about).clone() }))
    }
}

/// The cells moved to the middle of a grid.
fn centred(tree: &Tree, grid: Grid) -> Result<Tree> {
    let Some(bounds) = tree.bounds() else { return Ok(Tree::default()) };
    let (x, y) = grid.centre();
    tree.at(&Int(x - (bounds.width.0 >> 1)), &Int(y - (bounds.height.0 >> 1)))
}

/// Cuts cells no larger than a torus at its edges, and moves each piece onto it.
fn wrap(tree: &Tree, bounds: Rect, grid: Grid) -> Result<Tree> {
    let pieces = |start: i64, length: i64, side: Option<i64>| {
        let first = side.map_or(length, |side| length.min(side - start.rem_euclid(side)));
        [(start, first), (start.saturating_add(first), length - first)]
            .into_iter()
            .filter(|&(_, length)| length > 0)
    };
    let mut wrapped = Tree::default();
    for (x, width) in pieces(bounds.x, bounds.width, grid.width()) {
        for (y, height) in pieces(bounds.y, bounds.height, grid.height()) {
            let (to_x, to_y) = grid.locate((x, y)).unwrap_or((x, y));
            let piece = tree.crop(Rect { x, y, width, height })?;
            let mut piece = piece.shift(&(Int::from(to_x) - x.into()), &(Int::from(to_y) - y.into()))?;
            // A shifted edge can push a piece over the other edge.
            if piece.bounds().is_some_and(|bounds| !grid.holds(&bounds)) {
                piece = wrap(&piece, piece.rect()?, grid)?;
            }
            wrapped = wrapped.union(&piece)?;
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
