//! [`Pattern`]: an immutable set of cells, with what its file said about it.

mod about;
mod fingerprint;
mod lattice;
mod matching;
mod symmetry;

use std::fmt;
use std::sync::Arc;

use rustc_hash::FxHashMap;

pub(crate) use self::about::{About, comment_text};
pub(crate) use self::lattice::Lattice;
use crate::error::{Result, bail};
use crate::geometry::{Bounds, Rect};
use crate::grid::Grid;
use crate::int::Int;
use crate::rule::Rule;
use crate::tree::{Combine, Planes, StateCanvas, Tree, Turn};

/// A set of cells, each with a state. Copies are cheap, and no operation changes its operands.
///
/// A cell is alive when its state is not 0. Under a History or Super rule it is alive when its state is
/// odd, and the even states are only marks.
///
/// Patterns are equal when their cells and states are; names, comments and rules do not count.
///
/// ```
/// use lifebox::Pattern;
/// let glider: Pattern = "glider".parse()?;
/// assert_eq!(glider.evolve(4)?, glider.shift(1, 1)?);
/// let fleet = glider.tile(1000, 1000, 5, 5)?;
/// assert_eq!(fleet.population(), 5_000_000);
/// # Ok::<(), lifebox::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct Pattern {
    /// The live cells, as `new` works them out from the other two.
    pub(crate) tree: Tree,
    pub(crate) planes: Planes,
    pub(crate) about: Arc<About>,
}

impl Pattern {
    pub(crate) fn new(cells: impl Into<Planes>, about: About) -> Self {
        let planes: Planes = cells.into();
        let has_marks = about.rule.as_ref().is_some_and(Rule::has_marks);
        let tree = if has_marks { &planes.bits()[0] } else { planes.occupied() }.clone();
        Self { tree, planes, about: Arc::new(about) }
    }

    /// Other cells under the same rule. The name, grid and generation would no longer be true.
    pub(crate) fn with_tree(&self, cells: impl Into<Planes>) -> Self {
        // Under B0 the cells mean something else in an odd generation, so that much is kept.
        let is_odd = self.about.generation.is_odd() && self.about.rule.as_ref().is_none_or(Rule::alternates);
        Self::new(
            cells,
            About { rule: self.about.rule.clone(), generation: u32::from(is_odd).into(), ..About::default() },
        )
    }

    /// Some of its cells, which still lie on its grid.
    pub(crate) fn with_tree_on_grid(&self, cells: impl Into<Planes>) -> Self {
        let mut part = self.with_tree(cells);
        Arc::make_mut(&mut part.about).grid = self.about.grid;
        part
    }

    /// Its cells as they are to be under another rule: a rule without marks gets none.
    pub(crate) fn planes_under(&self, rule: &Rule) -> Planes {
        let loses_marks = self.rule().is_some_and(Rule::has_marks) && !rule.has_marks();
        if loses_marks { self.tree.clone().into() } else { self.planes.clone() }
    }

    /// Like `planes_under`, but fails if the rule lacks one of the states.
    pub(crate) fn checked_planes_under(&self, rule: &Rule) -> Result<Planes> {
        let planes = self.planes_under(rule);
        if 1 << planes.bits().len() > rule.states() {
            rule.check_state(planes.highest_state()?)?;
        }
        Ok(planes)
    }

    /// The pattern with these `(x, y)` cells alive.
    pub fn from_cells(cells: impl IntoIterator<Item = (i64, i64)>) -> Result<Self> {
        Ok(Self::new(Tree::from_cells(cells)?, About::default()))
    }

    /// The pattern with these `(x, y, state)` cells. Where one comes twice, the later wins.
    pub fn from_states(cells: impl IntoIterator<Item = (i64, i64, u8)>) -> Result<Self> {
        let mut canvas = StateCanvas::default();
        let states: FxHashMap<_, _> = cells.into_iter().map(|(x, y, state)| ((x, y), state)).collect();
        states.into_iter().try_for_each(|(cell, state)| canvas.set(cell, state))?;
        Ok(Self::new(canvas.finish()?, About::default()))
    }

    /// A cell's state.
    pub fn state(&self, x: i64, y: i64) -> u8 {
        self.planes.state((x, y))
    }

    /// The cells in one state, as state 1.
    pub fn layer(&self, state: u8) -> Result<Self> {
        if state == 0 {
            bail!("the cells in state 0 are endless; ask for a state from 1 on");
        }
        Ok(self.with_tree_on_grid(self.planes.layer(state)?))
    }

    /// Every live cell put in one state, which its rule, if it has one, must have.
    pub fn with_state(&self, state: u8) -> Result<Self> {
        self.rule().map_or(Ok(()), |rule| rule.check_state(state))?;
        Ok(self.with_tree(Planes::uniform(&self.tree, state)))
    }

    /// The number of live cells.
    pub fn population(&self) -> Int {
        self.tree.population()
    }

    /// The smallest rectangle around the live cells, if there are any.
    pub fn bounds(&self) -> Option<Bounds> {
        self.tree.bounds()
    }

    /// Whether a cell is alive.
    pub fn get(&self, x: i64, y: i64) -> bool {
        self.tree.get((x, y))
    }

    /// The live cells as `(x, y)`, in reading order.
    pub fn cells(&self) -> Result<Vec<(i64, i64)>> {
        self.tree.cells()
    }

    /// The cells that are not in state 0, marks too, as `(x, y, state)` in reading order.
    pub fn cells_with_states(&self) -> Result<Vec<(i64, i64, u8)>> {
        self.planes.occupied().reserve_per_cell(size_of::<(i64, i64, u8)>())?;
        let mut cells = Vec::new();
        self.planes.for_each_cell(|(x, y), state| {
            cells.push((x, y, state));
            Ok(())
        })?;
        Ok(cells)
    }

    /// The name that its file or the catalogue gave it.
    pub fn name(&self) -> Option<&str> {
        self.about.name.as_deref()
    }

    /// Who found it, as its file or the catalogue says.
    pub fn author(&self) -> Option<&str> {
        self.about.author.as_deref()
    }

    /// Its file's comments, one for each line.
    pub fn comments(&self) -> &[String] {
        &self.about.comments
    }

    /// The rule that its file named. Without one it follows a board's rule, and otherwise Life.
    pub fn rule(&self) -> Option<&Rule> {
        self.about.rule.as_ref()
    }

    /// The grid that its file named, or that of the board it was taken from. Without one it lies on the plane.
    pub fn grid(&self) -> Option<Grid> {
        self.about.grid
    }

    /// The generation that its file gave, or that of the board it was taken from.
    pub fn generation(&self) -> Int {
        self.about.generation.clone()
    }

    /// What was lost or doubtful in reading it, for showing to the user.
    pub fn warnings(&self) -> &[String] {
        &self.about.warnings
    }

    /// The same cells under another rule. Marks are dropped unless that rule has them too. A state that it
    /// lacks stays, and is an error when the pattern is run or put on a board.
    #[must_use]
    pub fn with_rule(&self, rule: Rule) -> Self {
        Self::new(self.planes_under(&rule), About { rule: Some(rule), ..(*self.about).clone() })
    }

    /// Moved right by `dx` and down by `dy`.
    pub fn shift(&self, dx: impl Into<Int>, dy: impl Into<Int>) -> Result<Self> {
        Ok(self.with_tree(self.planes.shift(&dx.into(), &dy.into())?))
    }

    /// The top-left of its bounds, or of its marks if it has nothing else.
    pub(crate) fn corner(&self) -> (Int, Int) {
        self.bounds().or_else(|| self.planes.bounds()).map(|bounds| (bounds.x, bounds.y)).unwrap_or_default()
    }

    /// Moved so that the top-left of its bounds is at (`x`, `y`).
    pub fn at(&self, x: impl Into<Int>, y: impl Into<Int>) -> Result<Self> {
        let (left, top) = self.corner();
        self.shift(x.into() - left, y.into() - top)
    }

    pub(crate) fn turn(&self, turn: Turn) -> Result<Self> {
        let (left, top) = self.corner();
        Ok(self.turned_into(self.with_tree(self.planes.turn_about_origin(turn)?).at(left, top)?.planes))
    }

    /// The same pattern, with its cells as a turn or a flip has left them.
    fn turned_into(&self, cells: Planes) -> Self {
        let grid = self.about.grid.filter(|grid| cells.bounds().is_none_or(|bounds| grid.holds(&bounds)));
        Self::new(cells, About { grid, warnings: Vec::new(), ..(*self.about).clone() })
    }

    /// Turned clockwise by a multiple of 90 degrees. The top-left of its bounds stays. Turns and flips keep the
    /// name, comments and generation, and the grid if the cells still lie on it.
    pub fn rotate(&self, degrees: i64) -> Result<Self> {
        self.turn(match degrees.rem_euclid(360) {
            0 => Turn::NONE,
            90 => Turn::CLOCKWISE,
            180 => Turn::HALF,
            270 => Turn::ANTICLOCKWISE,
            _ => bail!("a pattern turns by a multiple of 90 degrees, not by {degrees}"),
        })
    }

    /// Left and right swapped, within the same bounds.
    pub fn flip_x(&self) -> Result<Self> {
        self.turn(Turn::FLIP_X)
    }

    /// Top and bottom swapped, within the same bounds.
    pub fn flip_y(&self) -> Result<Self> {
        self.turn(Turn::FLIP_Y)
    }

    /// Rows and columns swapped. The top-left of its bounds stays.
    pub fn transpose(&self) -> Result<Self> {
        self.turn(Turn::TRANSPOSE)
    }

    /// The cells inside a rectangle, where they are.
    pub fn crop(&self, x: i64, y: i64, width: i64, height: i64) -> Result<Self> {
        Ok(self.with_tree(self.planes.crop(Rect::new(x, y, width, height)?)?))
    }

    /// `columns` × `rows` copies, `dx` and `dy` apart.
    pub fn tile(&self, columns: u64, rows: u64, dx: i64, dy: i64) -> Result<Self> {
        let tiled = |cells: &Planes| cells.repeat(columns, (dx, 0))?.repeat(rows, (0, dy));
        let mut cells = tiled(&self.planes)?;
        if self.tree != *self.planes.occupied() {
            // One copy's marks must not cover another's live cells.
            cells = cells.overlay(&tiled(&self.planes.within(&self.tree)?)?)?;
        }
        Ok(self.with_tree(cells))
    }

    /// The rule that holds once it has been added to cells under `own`. That is its own if that only adds the
    /// marks that it has: History to Life, or Super to History.
    pub(crate) fn rule_when_added<'a>(&'a self, own: &'a Rule) -> &'a Rule {
        let adds_marks =
            |rule: &&Rule| rule.states() > own.states() && rule.without_marks() == own.without_marks();
        self.rule().filter(|_| !self.planes.is_binary()).filter(adds_marks).unwrap_or(own)
    }

    pub(crate) fn combine(&self, how: Combine, other: &Self) -> Result<Self> {
        let ruler = if self.about.rule.is_some() { self } else { other };
        if self.planes.is_binary() && other.planes.is_binary() {
            return Ok(ruler.with_tree(self.tree.combine(how, &other.tree)?));
        }
        let (rule, cells) = match (ruler.rule(), how) {
            (None, _) => return Ok(ruler.with_tree(self.planes.combine(how, &other.planes, false)?)),
            (Some(own), Combine::Difference | Combine::Intersection) => (own, other.planes_under(own)),
            (Some(own), _) => {
                let rule = other.rule_when_added(own);
                (rule, other.checked_planes_under(rule)?)
            }
        };
        Ok(ruler.with_rule(rule.clone()).with_tree(self.planes.combine(how, &cells, rule.has_marks())?))
    }

    /// The cells of both; where both have one, `other`'s state wins, unless it is a mark on a live cell. The rule is
    /// this pattern's, or else the other's, and gains marks if the other has some.
    pub fn union(&self, other: &Self) -> Result<Self> {
        self.combine(Combine::Union, other)
    }

    /// The cells alive here and not in `other`. Its marks rub out marks.
    pub fn difference(&self, other: &Self) -> Result<Self> {
        self.combine(Combine::Difference, other)
    }

    /// The cells alive in both, and the marks where both have one.
    pub fn intersection(&self, other: &Self) -> Result<Self> {
        self.combine(Combine::Intersection, other)
    }

    /// The cells alive in exactly one.
    pub fn symmetric_difference(&self, other: &Self) -> Result<Self> {
        self.combine(Combine::Xor, other)
    }

    /// One of its eight orientations, at (0, 0): the same one for every copy of a shape.
    pub fn canonical(&self) -> Result<Self> {
        let mut best = self.at(0, 0)?.planes;
        for turn in Turn::all() {
            let turned = self.with_tree(self.planes.turn_about_origin(turn)?).at(0, 0)?.planes;
            if turned.precedes(&best) {
                best = turned;
            }
        }
        Ok(self.with_tree(best))
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.planes == other.planes
    }
}

impl Eq for Pattern {}

impl std::hash::Hash for Pattern {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.planes.bits().iter().for_each(|plane| state.write_u64(plane.root().digest()));
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pattern({:?})", self.tree)
    }
}
