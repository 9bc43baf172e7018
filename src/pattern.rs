//! [`Pattern`]: an immutable set of live cells, with what its file said about it.

use std::fmt;
use std::sync::Arc;

use crate::error::{Result, bail};
use crate::geometry::{Bounds, Rect};
use crate::grid::Grid;
use crate::int::Int;
use crate::rule::Rule;
use crate::tree::{Combine, Tree, Turn};

/// A set of live cells. Copies are cheap, and no operation changes its operands.
///
/// Patterns are equal when their cells are; names, comments and rules do not count.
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
    pub(crate) tree: Tree,
    pub(crate) about: Arc<About>,
}

/// What comes with a pattern's cells.
#[derive(Clone, Debug, Default)]
pub(crate) struct About {
    /// `None` follows the board's rule, or Life where there is no board.
    pub rule: Option<Rule>,
    pub grid: Option<Grid>,
    pub generation: Int,
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Vec<String>,
    /// What was lost or doubtful in reading it.
    pub warnings: Vec<String>,
}

impl About {
    /// Without a grid of its own, a pattern lies on the plane.
    pub fn grid_or_plane(&self) -> Grid {
        self.grid.unwrap_or(Grid::plane())
    }
}

impl Pattern {
    pub(crate) fn new(tree: Tree, about: About) -> Self {
        Self { tree, about: Arc::new(about) }
    }

    /// Other cells under the same rule. The name, grid and generation would no longer be true.
    pub(crate) fn with_tree(&self, tree: Tree) -> Self {
        // Under B0 the cells mean something else in an odd generation, so that much is kept.
        let is_odd = self.about.generation.is_odd() && self.about.rule.as_ref().is_none_or(Rule::alternates);
        Self::new(
            tree,
            About { rule: self.about.rule.clone(), generation: u32::from(is_odd).into(), ..About::default() },
        )
    }

    /// The pattern with these `(x, y)` cells alive.
    pub fn from_cells(cells: impl IntoIterator<Item = (i64, i64)>) -> Result<Self> {
        Ok(Self::new(Tree::from_cells(cells)?, About::default()))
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

    /// What was lost or doubtful in reading it, for showing to the user.
    pub fn warnings(&self) -> &[String] {
        &self.about.warnings
    }

    /// The same cells under another rule.
    #[must_use]
    pub fn with_rule(&self, rule: Rule) -> Self {
        Self::new(self.tree.clone(), About { rule: Some(rule), ..(*self.about).clone() })
    }

    /// Moved right by `dx` and down by `dy`.
    pub fn shift(&self, dx: impl Into<Int>, dy: impl Into<Int>) -> Result<Self> {
        Ok(self.with_tree(self.tree.shift(&dx.into(), &dy.into())?))
    }

    /// Moved so that the top-left of its bounds is at (`x`, `y`).
    pub fn at(&self, x: impl Into<Int>, y: impl Into<Int>) -> Result<Self> {
        Ok(self.with_tree(self.tree.at(&x.into(), &y.into())?))
    }

    pub(crate) fn turn(&self, turn: Turn) -> Result<Self> {
        Ok(self.with_tree(self.tree.turn(turn)?))
    }

    /// Turned clockwise by a multiple of 90 degrees. The top-left of its bounds stays.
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
        Ok(self.with_tree(self.tree.crop(Rect::new(x, y, width, height)?)?))
    }

    /// `columns` × `rows` copies, `dx` and `dy` apart.
    pub fn tile(&self, columns: u64, rows: u64, dx: i64, dy: i64) -> Result<Self> {
        Ok(self.with_tree(self.tree.repeat(columns, (dx, 0))?.repeat(rows, (0, dy))?))
    }

    pub(crate) fn combine(&self, how: Combine, other: &Self) -> Result<Self> {
        let ruler = if self.about.rule.is_some() { self } else { other };
        Ok(ruler.with_tree(self.tree.combine(how, &other.tree)?))
    }

    /// The cells alive in either. The rule is this pattern's, or else the other's.
    pub fn union(&self, other: &Self) -> Result<Self> {
        self.combine(Combine::Union, other)
    }

    /// The cells alive here and not in `other`.
    pub fn difference(&self, other: &Self) -> Result<Self> {
        self.combine(Combine::Difference, other)
    }

    /// The cells alive in both.
    pub fn intersection(&self, other: &Self) -> Result<Self> {
        self.combine(Combine::Intersection, other)
    }

    /// The cells alive in exactly one.
    pub fn symmetric_difference(&self, other: &Self) -> Result<Self> {
        self.combine(Combine::Xor, other)
    }

    /// The top-left cell of each copy of `wanted` that has only dead cells touching it.
    pub fn find(&self, wanted: &Self) -> Result<Vec<(i64, i64)>> {
        self.tree.find(&wanted.tree)?.cells()
    }

    /// One of its eight orientations, at (0, 0): the same one for every copy of a shape.
    pub fn canonical(&self) -> Result<Self> {
        let mut best = self.tree.at_origin()?;
        for turn in Turn::all() {
            let turned = self.tree.turn(turn)?.at_origin()?;
            if turned.precedes(&best) {
                best = turned;
            }
        }
        Ok(self.with_tree(best))
    }
}

impl PartialEq for Pattern {
    fn eq(&self, other: &Self) -> bool {
        self.tree == other.tree
    }
}

impl Eq for Pattern {}

impl std::hash::Hash for Pattern {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        state.write_u64(self.tree.root().digest());
    }
}

impl fmt::Debug for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Pattern({:?})", self.tree)
    }
}
