//! Rules: their kinds, their spellings, and where they come from.
//!
//! | Where | Job |
//! |---|---|
//! | `block`, `generations`, `ranged`, `diagram` | the four kinds of [`Rule`] |
//! | `logic` | a block rule in the form that the kernel runs |
//! | `parse` | finding the rule that a spelling or a name stands for |
//! | `built_in`, `file`, `function`, `margolus` | making diagrams: from their definitions, from Golly's files, from closures, from blocks |
//! | `between` | a rule from a range |
//! | `label`, `saving` | a rule's name and colours; what a saved file says of it |

mod between;
mod block;
mod built_in;
mod diagram;
mod file;
mod function;
mod generations;
mod label;
pub(crate) mod logic;
mod margolus;
mod parse;
mod ranged;
mod saving;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::{Arc, LazyLock};

pub(crate) use self::block::BlockRule;
pub(crate) use self::block::range::RuleRange;
use self::block::spell;
use self::block::table::CENTRE;
pub use self::block::table::Neighborhood;
pub(crate) use self::block::table::{Table, cells_of, is_kept_by};
pub(crate) use self::diagram::{Diagram, OWN_CELL, chance};
pub(crate) use self::file::MAX_TABLE_BYTES;
pub use self::function::Neighbors;
pub(crate) use self::function::{compile, file_safe};
pub(crate) use self::generations::Generations;
pub(crate) use self::label::Label;
pub(crate) use self::logic::Logic;
pub(crate) use self::parse::library::Library;
use self::parse::names;
pub(crate) use self::parse::{RuleLine, States};
pub(crate) use self::ranged::{Counts, Form, Ranged, Shape, without_impossible_counts};
use crate::error::{Error, Result, bail};
use crate::geometry::Cell;
use crate::int::Int;

/// How cells are born and survive. Rules are equal when they act alike, however they were spelt.
///
/// ```
/// use lifebox::Rule;
/// let high_life: Rule = "23/36".parse()?;
/// assert_eq!(high_life.to_string(), "B36/S23");
/// assert_eq!(Rule::from_fn(|block| block.iter().filter(|&&on| on).count() == 1).to_string(), "B1/S0");
/// # Ok::<(), lifebox::Error>(())
/// ```
#[derive(Clone)]
pub struct Rule(Arc<(Kind, Label)>);

/// The families of rule, which have different engines.
#[derive(Clone, PartialEq)]
pub(crate) enum Kind {
    Block(BlockRule),
    Generations(Generations),
    Ranged(Ranged),
    Diagram(Diagram),
}

impl Rule {
    /// Conway's rule, B3/S23.
    pub fn life() -> Self {
        static LIFE: LazyLock<Rule> =
            LazyLock::new(|| Rule::from_counts(|alive, n| n == 3 || (alive && n == 2)));
        LIFE.clone()
    }

    /// Tabulates a function from a 3×3 block, in reading order, to its centre's next state.
    pub fn from_fn(mut next: impl FnMut([bool; 9]) -> bool) -> Self {
        Self::from_table(std::array::from_fn(|block| next(cells_of(block))))
    }

    pub(crate) fn from_counts(next: impl Fn(bool, usize) -> bool) -> Self {
        Self::from_table(std::array::from_fn(|block| {
            next(block & CENTRE != 0, Neighborhood::Moore.count(block))
        }))
    }

    pub(crate) fn new(kind: Kind, label: Label) -> Self {
        Self(Arc::new((kind, label)))
    }

    /// What patterns and boards have for a rule when their states are a model's.
    pub(crate) fn standing_for_model(states: usize, label: &Label) -> Result<Self> {
        let still = Diagram::fold(states, &[OWN_CELL], 0, |_, _, state| state, |&state: &u8| Ok(state))?;
        Ok(Self::new(Kind::Diagram(still), Label { is_of_model: true, ..label.clone() }))
    }

    /// Fails if it only stands for a model.
    pub(crate) fn check_ordinary(&self) -> Result<()> {
        if self.label().is_of_model {
            bail!("this needs an ordinary rule, such as Life, and {self} is a model");
        }
        Ok(())
    }

    /// The error for what only a model has.
    pub(crate) fn is_no_model(&self) -> Error {
        Error::invalid(format!("the rule {self} has no fields or parameters; a rule's map can give it some"))
    }

    pub(crate) fn from_table(table: Table) -> Self {
        Self::new(Kind::Block(BlockRule::new(table)), Label::default())
    }

    pub(crate) fn kind(&self) -> &Kind {
        &self.0.0
    }

    pub(crate) fn label(&self) -> &Label {
        &self.0.1
    }

    /// How many states a cell can have, from 2 to 256.
    pub fn states(&self) -> usize {
        match self.kind() {
            Kind::Block(_) => 2,
            Kind::Generations(generations) => generations.states,
            Kind::Ranged(ranged) => ranged.states(),
            Kind::Diagram(diagram) => diagram.states,
        }
    }

    /// The red, green and blue of a state, unless the rule leaves that to whoever draws it. Under more
    /// than two states, every state but 0 has a colour.
    pub fn color(&self, state: u8) -> Option<[u8; 3]> {
        let (red, yellow) = ([255, 0, 0], [255, 255, 0]);
        let gradient = || label::blend(red, yellow, state.into(), self.states());
        let own = self.label().colours.get(usize::from(state)).copied().flatten();
        own.or_else(|| (state > 0 && self.states() > 2).then(gradient))
    }

    /// What the rule calls a state, if anything.
    pub fn state_name(&self, state: u8) -> Option<&str> {
        self.label().state_names.get(usize::from(state))?.as_deref()
    }

    /// The first state that has this name.
    pub(crate) fn state_named(&self, name: &str) -> Option<u8> {
        self.label().state_named(name)
    }

    /// Fails unless a cell can have this state.
    pub(crate) fn check_state(&self, state: u8) -> Result<()> {
        if usize::from(state) >= self.states() {
            bail!("the rule {self} has no state {state}; its states are 0 to {}", self.states() - 1);
        }
        Ok(())
    }

    /// Fails if it cannot run across the grid's edges.
    pub(crate) fn check_edges(&self, grid: crate::grid::Grid) -> Result<()> {
        match self.kind() {
            Kind::Ranged(ranged) => ranged.check_edges(grid),
            Kind::Diagram(diagram) if diagram.is_margolus => check_block_edges(grid),
            _ => Ok(()),
        }
    }

    /// What a player calls it. Two-state rules on the 3×3 block are known by their spelling, and others by name.
    pub(crate) fn title(&self) -> String {
        let spelling = self.to_string();
        self.block()
            .is_none()
            .then(|| names::for_spelling(&spelling))
            .flatten()
            .map_or(spelling, String::from)
    }

    /// Whether only the odd states count as alive, as under History and Super.
    pub(crate) fn has_marks(&self) -> bool {
        self.label().annotates.is_some()
    }

    /// The rule that its live cells follow, without any marks.
    pub(crate) fn without_marks(&self) -> Self {
        let base = self.label().annotates.clone();
        base.map_or_else(|| self.clone(), |base| Self::new(Kind::Block(base), Label::default()))
    }

    /// What a rule that [has chance](Self::has_chance) depends on, for a message.
    pub(crate) fn depends_on(&self) -> &'static str {
        match self.kind() {
            Kind::Diagram(diagram) if diagram.is_margolus => "where its blocks lie",
            _ => "chance",
        }
    }

    /// Whether a cell's place and the generation matter, as they also do under a Margolus rule.
    pub(crate) fn has_chance(&self) -> bool {
        matches!(self.kind(), Kind::Diagram(diagram) if diagram.has_chance())
    }

    /// Whether cells can appear where there are none, which only a finite grid can hold.
    pub(crate) fn stirs_empty_space(&self) -> bool {
        matches!(self.kind(), Kind::Diagram(diagram) if diagram.stirs_empty_space())
    }

    /// The same rule, with its chances falling as this seed decides. Without chance it is unchanged.
    #[must_use]
    pub fn with_seed(&self, seed: i64) -> Self {
        match self.kind() {
            Kind::Diagram(diagram)
                if diagram.has_chance() && !diagram.is_margolus && diagram.seed != seed as u64 =>
            {
                Self::new(
                    Kind::Diagram(Diagram { seed: seed as u64, ..diagram.clone() }),
                    self.label().without_text(),
                )
            }
            _ => self.clone(),
        }
    }

    /// The rule, if it has two states and the 3×3 neighbourhood.
    pub(crate) fn block(&self) -> Option<&BlockRule> {
        if let Kind::Block(block) = self.kind() { Some(block) } else { None }
    }

    pub(crate) fn is_life(&self) -> bool {
        self.block().is_some_and(BlockRule::is_life)
    }

    /// Whether a move turns the cells over, as an odd one does on triangles.
    pub(crate) fn is_turned_over_by(&self, dx: &Int, dy: &Int) -> bool {
        matches!(self.kind(), Kind::Ranged(ranged) if ranged.shape().is_triangular) && (dx + dy).is_odd()
    }

    /// Whether the stored cells follow different rules in even and odd generations.
    pub(crate) fn alternates(&self) -> bool {
        self.block().is_some_and(BlockRule::alternates)
            || matches!(self.kind(), Kind::Ranged(ranged) if ranged.alternates())
    }

    /// The generations after which it acts as it did: 2 if it alternates or its blocks do, and otherwise 1.
    pub(crate) fn phases(&self) -> u64 {
        1 + u64::from(
            self.alternates() || matches!(self.kind(), Kind::Diagram(diagram) if diagram.is_margolus),
        )
    }

    /// The offsets of the cells that count as neighbours.
    pub(crate) fn neighbours(&self) -> Vec<Cell> {
        match self.kind() {
            Kind::Block(block) => block.neighbours().collect(),
            Kind::Generations(generations) => generations.base.neighbours().collect(),
            Kind::Ranged(ranged) => ranged.neighbours().collect(),
            Kind::Diagram(diagram) => diagram.neighbours().collect(),
        }
    }
}

/// Fails unless Margolus's blocks meet across the grid's edges.
fn check_block_edges(grid: crate::grid::Grid) -> Result<()> {
    let is_even = [grid.width(), grid.height()].iter().flatten().all(|side| side % 2 == 0);
    if !(grid.is_plane() || grid.has_dead_edges() || grid.is_plain_torus() && is_even) {
        bail!(
            "Margolus's blocks of 2x2 do not fit the {}; they need the plane, dead edges, or a torus whose sides are even",
            grid.describe()
        );
    }
    Ok(())
}

impl Default for Rule {
    fn default() -> Self {
        Self::life()
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        let act_alike = || match (self.kind(), other.kind()) {
            (Kind::Diagram(ours), Kind::Diagram(theirs)) => ours.acts_like(theirs),
            (Kind::Generations(generations), Kind::Diagram(diagram))
            | (Kind::Diagram(diagram), Kind::Generations(generations)) => generations.acts_like(diagram),
            (ours, theirs) => ours == theirs,
        };
        let traits = |rule: &Self| (rule.has_marks(), rule.label().is_of_model);
        Arc::ptr_eq(&self.0, &other.0) || (traits(self) == traits(other) && act_alike())
    }
}

impl Eq for Rule {}

/// The shortest standard spelling. A table or a function gives only its name, which does not parse back to it.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.label().name, self.kind()) {
            (Some(name), _) => f.write_str(name),
            (None, Kind::Block(block)) => block.fmt(f),
            (None, Kind::Generations(generations)) => f.write_str(&generations.spell(spell::Reader::Lifebox)),
            (None, Kind::Ranged(ranged)) => ranged.fmt(f),
            (None, Kind::Diagram(_)) => f.write_str("Unnamed"),
        }
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}
