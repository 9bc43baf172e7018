//! Rules, and their spellings.

mod block;
mod circuit;
mod isotropic;
mod logic;
mod parse;
mod ranged;
mod spell;
mod table;

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, LazyLock};

pub(crate) use block::BlockRule;
pub(crate) use circuit::{Circuit, FIRST_GATE};
pub(crate) use logic::{CountMasks, Logic};
pub(crate) use parse::{RuleLine, States};
pub(crate) use ranged::Ranged;
use table::{CENTRE, Neighbourhood};
pub(crate) use table::{Table, cells_of};

use crate::error::{Error, Result, bail};
use crate::geometry::Cell;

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
pub struct Rule(Arc<Kind>);

/// The families of rule, which have different engines.
#[derive(PartialEq)]
pub(crate) enum Kind {
    Block(BlockRule),
    Ranged(Ranged),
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
            next(block & CENTRE != 0, Neighbourhood::Moore.count(block))
        }))
    }

    pub(crate) fn from_table(table: Table) -> Self {
        Self(Arc::new(Kind::Block(BlockRule::new(table))))
    }

    fn from_ranged(ranged: Ranged) -> Self {
        Self(Arc::new(Kind::Ranged(ranged)))
    }

    pub(crate) fn kind(&self) -> &Kind {
        &self.0
    }

    /// The rule, if it has two states and the 3×3 neighbourhood.
    pub(crate) fn block(&self) -> Option<&BlockRule> {
        if let Kind::Block(block) = self.kind() { Some(block) } else { None }
    }

    pub(crate) fn is_life(&self) -> bool {
        self.block().is_some_and(BlockRule::is_life)
    }

    /// Whether the stored cells follow different rules in even and odd generations.
    pub(crate) fn alternates(&self) -> bool {
        self.block().is_some_and(BlockRule::alternates)
    }

    /// The offsets of the cells that count as neighbours.
    pub(crate) fn neighbours(&self) -> Vec<Cell> {
        match self.kind() {
            Kind::Block(block) => block.neighbours().collect(),
            Kind::Ranged(ranged) => ranged.neighbours().collect(),
        }
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::life()
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0 == other.0
    }
}

impl Eq for Rule {}

/// Reads any B/S spelling, a well-known name, an isotropic rule or a MAP string.
impl FromStr for Rule {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let line = RuleLine::parse(text)?;
        if let Some(grid) = line.grid {
            bail!("a rule cannot hold the grid {grid}: give the two separately");
        }
        Ok(line.rule)
    }
}

/// The shortest standard spelling.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.kind() {
            Kind::Block(block) => block.fmt(f),
            Kind::Ranged(ranged) => ranged.fmt(f),
        }
    }
}

impl fmt::Debug for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Rule({self})")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn respelt(text: &str) -> String {
        text.parse::<Rule>().unwrap().to_string()
    }

    #[test]
    fn spellings_of_life() {
        for text in
            ["B3/S23", "b3s23", "S23/B3", "23/3", "life", "B3_S23", "B3/23", "LifeHistory", " Conway's Life "]
        {
            assert_eq!(respelt(text), "B3/S23", "{text}");
        }
    }

    #[test]
    fn spellings_are_the_shortest() {
        for (text, shortest) in [
            ("Day & Night", "B3678/S34678"),
            ("B234", "B234/S"),
            ("/2", "B2/S"),
            ("b2cekin/s21", "B2-a/S12"),
            ("B2n3/S23-q", "B2n3/S23-q"),
            ("B2-3/S", "B23/S"),
            ("b2/s34h", "B2/S34H"),
            ("B13/S012V", "B13/S012V"),
            ("B36/S23History", "B36/S23"),
        ] {
            assert_eq!(respelt(text), shortest);
        }
    }

    #[test]
    fn a_lopsided_rule_is_spelt_as_a_map() {
        let drift = Rule::from_fn(|block| block[3]);
        assert!(drift.to_string().starts_with("MAP"));
        assert_eq!(drift.to_string().parse::<Rule>().unwrap(), drift);
    }

    #[test]
    fn wrong_rules_are_refused_by_name() {
        for text in
            ["B9/S23", "B2z/S", "B5/S2V", "WireWorld", "345/3/6", "R5,C3,M1,S34..58,B34..45,NM", "MAPxyz", ""]
        {
            let message = text.parse::<Rule>().unwrap_err().to_string();
            assert!(message.contains(text), "{message}");
        }
    }
}
