//! Compiling a rule that is written as a function.
//!
//! The function is not run for every arrangement of cells, of which there may be trillions. It is run
//! once for each answer to each question that it really asks, and the answers become a diagram.

mod decisions;
mod neighbors;
#[cfg(test)]
mod tests;

use std::cell::RefCell;
use std::rc::Rc;

use self::decisions::{Decisions, IMPOSSIBLE};
pub use self::neighbors::Neighbors;
use self::neighbors::{Case, MAX_QUESTIONS, UNSTEADY};
use super::block::table::Neighborhood;
use super::diagram::Diagram;
use super::label::Source;
use super::{Kind, Label, Rule, file};
use crate::budget;
use crate::error::{Error, Result, bail};
use crate::text::excerpt;

/// The most times that a function is run.
const MAX_CASES: usize = 2_000_000;
/// After this many, it is worth estimating how many there are in all.
const CASES_BEFORE_ESTIMATE: usize = 2000;

impl Rule {
    /// Compiles a function from a cell and its neighbours to the cell's next state, which must depend on
    /// nothing else. It is called for each case that it tells apart, of which there may be two million, and never
    /// again. Files that are saved under the rule carry it with them, or its standard spelling if it has two
    /// states and no chance. The name starts with a letter.
    ///
    /// ```
    /// use lifebox::{Board, Neighborhood, Rule};
    /// let brain = Rule::from_states("Brain", 3, Neighborhood::Moore, |cell| match cell.state() {
    ///     0 => u8::from(cell.count(1) == 2),
    ///     1 => 2,
    ///     _ => 0,
    /// })?;
    /// let mut board = Board::new();
    /// board.set_rule(brain.with_colors(&[[0, 0, 0], [255, 255, 255], [0, 90, 255]]));
    /// board.place(&"OO".parse()?)?;
    /// board.step(1)?;
    /// assert_eq!((board.population_of(1)?, board.population_of(2)?), (4.into(), 2.into()));
    /// # Ok::<(), lifebox::Error>(())
    /// ```
    pub fn from_states(
        name: &str,
        states: usize,
        neighborhood: Neighborhood,
        mut next: impl FnMut(&Neighbors) -> u8,
    ) -> Result<Self> {
        let label = Label { name: Some(file_safe(name)?), ..Label::default() };
        let Some(diagram) = compile::<Error>(states, neighborhood, |cell| Ok(next(cell)))? else {
            bail!(
                "the rule is too large: it asks more than {MAX_QUESTIONS} questions about one cell, or tells \
                 too many cases apart; look at fewer neighbours one by one, or use count(state)"
            )
        };
        Self::from_diagram(diagram, label)
    }

    pub(crate) fn from_diagram(diagram: Diagram, mut label: Label) -> Result<Self> {
        let kind = file::fastest_kind(diagram.clone());
        // A two-state rule is saved by its standard spelling, unless that would lose its colours.
        if matches!(kind, Kind::Block(_)) && !label.colours.is_empty() {
            label.source = Source::Table(file::write(&diagram, &label)?.into());
        }
        Ok(Self::new(kind, label))
    }

    #[cfg(feature = "script")]
    pub(crate) fn made_from(&self, closure: u64, values: u64) -> Self {
        Self::new(self.kind().clone(), Label { made_from: Some((closure, values)), ..self.label().clone() })
    }

    /// The same rule with these colours (red, green and blue) for its states, from 0 on. Later states keep theirs.
    ///
    /// A saved file has the colours only if it carries the rule's table, and not if it just spells or names the rule.
    #[must_use]
    pub fn with_colors(&self, colors: &[[u8; 3]]) -> Self {
        let own = |state: usize| self.label().colours.get(state).copied().flatten();
        let colours = (0..self.states()).map(|state| colors.get(state).copied().or(own(state))).collect();
        Self::new(self.kind().clone(), Label { colours, ..self.label().without_text() })
    }
}

/// A name as it can stand in a file's header, where a space, comma or colon would end it.
pub(crate) fn file_safe(name: &str) -> Result<String> {
    let words = name.split(|c: char| c.is_whitespace() || "/:,".contains(c));
    let kept =
        |word: &str| word.chars().filter(|&c| c.is_alphanumeric() || "-_+".contains(c)).collect::<String>();
    let safe = words.map(kept).filter(|word| !word.is_empty()).collect::<Vec<_>>().join("-");
    if !safe.starts_with(char::is_alphabetic) || safe.len() > 100 {
        bail!(
            "a rule's name starts with a letter and has at most 100 characters, unlike \"{}\"",
            excerpt(name)
        );
    }
    Ok(safe)
}

/// Gives nothing if no table can hold the function.
pub(crate) fn compile<E: From<Error>>(
    states: usize,
    neighborhood: Neighborhood,
    mut next: impl FnMut(&Neighbors) -> Result<u8, E>,
) -> Result<Option<Diagram>, E> {
    if !(2..=256).contains(&states) {
        bail!("a rule has from 2 to 256 states, not {states}");
    }
    let around = neighborhood.cells();
    let cell = Neighbors(Rc::new(RefCell::new(Case::new(states, around))));
    let mut decisions = Decisions::default();
    'cases: for count in 0..MAX_CASES {
        budget::check()?;
        if count == CASES_BEFORE_ESTIMATE && has_far_too_many_cases(states, around, &mut next) {
            break;
        }
        let result = next(&cell);
        let mut case = cell.0.borrow_mut();
        if case.has_given_up {
            break;
        }
        if let Some(fault) = case.fault.take() {
            bail!("{fault}");
        }
        let state = result?;
        if std::mem::take(&mut case.asked) < case.steps.len() {
            bail!("{UNSTEADY}");
        }
        if usize::from(state) >= states {
            bail!("the rule gives state {state}, but its states are 0 to {}", states - 1);
        }
        // Go back to the latest question that has another answer, finishing those that have none.
        let mut branch = state.into();
        while let Some(step) = case.steps.last_mut() {
            step.branches.resize(step.answer.into(), IMPOSSIBLE);
            step.branches.push(branch);
            if let Some(answer) = step.untried.pop() {
                step.answer = answer;
                continue 'cases;
            }
            branch = decisions.join(step.question, &step.branches);
            case.steps.pop();
        }
        // Short of a stop, all that can be wrong with the diagram is its size.
        return match decisions.into_diagram(branch, states, around) {
            Err(stop) if stop.is_stop() => Err(stop.into()),
            diagram => Ok(diagram.ok()),
        };
    }
    Ok(None)
}

/// Knuth's estimate of the size of a tree: with answers drawn at random, the product of the numbers of choices is
/// right on average. Each is capped, so that a few deep and narrow branches cannot pass for a large tree.
fn has_far_too_many_cases<E>(
    states: usize,
    around: &'static [usize],
    next: &mut impl FnMut(&Neighbors) -> Result<u8, E>,
) -> bool {
    const TRIALS: u64 = 1000;
    let estimate = |trial| {
        let cell = Neighbors(Rc::new(RefCell::new(Case { trial: Some(trial), ..Case::new(states, around) })));
        next(&cell).ok()?;
        let choices =
            cell.0.borrow().steps.iter().map(|step| step.untried.len() as f64 + 1.0).product::<f64>();
        Some(choices.min(20.0 * MAX_CASES as f64))
    };
    let total: Option<f64> = (0..TRIALS).map(estimate).sum();
    total.is_some_and(|total| total / TRIALS as f64 > 1.5 * MAX_CASES as f64)
}
