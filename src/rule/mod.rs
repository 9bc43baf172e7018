//! Two-state rules. One on the 3×3 neighbourhood, as nearly all are, is a table of 512 results.

mod circuit;
mod isotropic;
mod parse;
mod ranged;
mod spell;

use std::fmt;
use std::str::FromStr;
use std::sync::{Arc, LazyLock, OnceLock};

pub(crate) use circuit::{Circuit, FIRST_GATE};
pub(crate) use parse::{RuleLine, States};
pub(crate) use ranged::Ranged;

use crate::error::{Error, Result, bail};
use crate::geometry::{AROUND, Cell};

/// The next state of a cell for each 3×3 block, read as nine bits with the top-left one highest.
pub(crate) type Table = [bool; 512];

const CENTRE: usize = 0b000_010_000;

/// The cells that count as neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Neighbourhood {
    Moore = 0b111_101_111,
    Hexagonal = 0b110_101_011,
    VonNeumann = 0b010_101_010,
}

impl Neighbourhood {
    fn count(self, block: usize) -> usize {
        (block & self as usize).count_ones() as usize
    }

    fn size(self) -> usize {
        self.count(usize::MAX)
    }
}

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
pub struct Rule(Arc<Definition>);

struct Definition {
    /// If this is present, the table is not used.
    ranged: Option<Ranged>,
    table: Table,
    spelling: String,
    neighbourhood: Neighbourhood,
    logic: OnceLock<Logic>,
}

/// A rule that only counts, by the total of the 3×3 block with its centre.
pub(crate) struct CountMasks {
    /// `[total][alive]` is all ones if the cell lives next, and all zeros if not.
    pub lives: [[u64; 2]; 10],
    /// Whether any cell lives at a total of 0 or 1, of 2 or 3, and so on.
    pub matters: [bool; 5],
}

impl CountMasks {
    fn new([birth, survival]: [[bool; 9]; 2]) -> Self {
        let mask = |lives: Option<&bool>| if lives == Some(&true) { u64::MAX } else { 0 };
        let lives: [_; 10] =
            std::array::from_fn(|total| [mask(birth.get(total)), mask(survival.get(total.wrapping_sub(1)))]);
        Self { lives, matters: std::array::from_fn(|half| lives[2 * half..][..2] != [[0; 2]; 2]) }
    }
}

/// A rule in the form that the kernel runs, for even and for odd generations.
pub(crate) enum Logic {
    Life,
    Counts(Box<[CountMasks; 2]>),
    Circuits([Circuit; 2]),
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
        Self::from_table(std::array::from_fn(|block| next(Self::cells_of(block))))
    }

    pub(crate) fn cells_of(block: usize) -> [bool; 9] {
        std::array::from_fn(|i| block >> (8 - i) & 1 == 1)
    }

    pub(crate) fn from_counts(next: impl Fn(bool, usize) -> bool) -> Self {
        Self::from_table(std::array::from_fn(|block| {
            next(block & CENTRE != 0, Neighbourhood::Moore.count(block))
        }))
    }

    pub(crate) fn from_table(table: Table) -> Self {
        let (spelling, neighbourhood) = spell::shortest(&table);
        Self(Arc::new(Definition { ranged: None, table, spelling, neighbourhood, logic: OnceLock::new() }))
    }

    fn from_ranged(ranged: Ranged) -> Self {
        let (spelling, neighbourhood) = (ranged.to_string(), Neighbourhood::Moore);
        Self(Arc::new(Definition {
            ranged: Some(ranged),
            table: [false; 512],
            spelling,
            neighbourhood,
            logic: OnceLock::new(),
        }))
    }

    pub(crate) fn ranged(&self) -> Option<&Ranged> {
        self.0.ranged.as_ref()
    }

    pub(crate) fn is_life(&self) -> bool {
        self.0.spelling == "B3/S23"
    }

    /// Whether the stored cells follow different tables in even and odd generations.
    pub(crate) fn alternates(&self) -> bool {
        self.0.table[0] && !self.0.table[511]
    }

    /// The offsets of the cells that count as neighbours.
    pub(crate) fn neighbours(&self) -> impl Iterator<Item = Cell> {
        let mask = self.0.neighbourhood as usize;
        AROUND.into_iter().filter(move |(dx, dy)| mask >> (4 - dx - 3 * dy) & 1 == 1)
    }

    /// The table for the stored cells. With B0 the background would come alive, so, as in Golly,
    /// a board stores the cells that differ from the background.
    pub(crate) fn stored_table(&self, odd_generation: bool) -> Table {
        let table = &self.0.table;
        std::array::from_fn(|block| match (table[0], table[511], odd_generation) {
            (false, ..) => table[block],
            (true, true, _) => !table[511 - block],
            (true, false, false) => !table[block],
            (true, false, true) => table[511 - block],
        })
    }

    pub(crate) fn logic(&self) -> &Logic {
        self.0.logic.get_or_init(|| {
            let tables = [false, true].map(|odd| self.stored_table(odd));
            match tables.each_ref().map(|table| spell::by_count(table, Neighbourhood::Moore)) {
                _ if self.is_life() => Logic::Life,
                [Some(even), Some(odd)] => Logic::Counts(Box::new([even, odd].map(CountMasks::new))),
                _ => Logic::Circuits(tables.each_ref().map(Circuit::new)),
            }
        })
    }
}

impl Default for Rule {
    fn default() -> Self {
        Self::life()
    }
}

impl PartialEq for Rule {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0) || self.0.spelling == other.0.spelling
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
        f.write_str(&self.0.spelling)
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
