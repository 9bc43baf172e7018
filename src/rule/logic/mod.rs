//! A 3×3 rule in the form that the kernel runs.

mod counts;
mod decisions;
mod features;
mod formula;
mod gates;
mod program;

pub(crate) use counts::Counts;
pub(crate) use decisions::{Decisions, FIRST_GATE};
pub(crate) use gates::{ALWAYS, NEVER, TOTAL};
pub(crate) use program::{FIRST_SPARE, Operation, Place, Program, RUN, place_of};

use super::spell;
use super::table::{Neighborhood, Table};

/// A rule in the form that the kernel runs, for even and for odd generations.
pub(crate) enum Logic {
    Life,
    Counts(Box<[Counts; 2]>),
    Circuits(Box<[Circuit; 2]>),
}

impl Logic {
    /// From the tables for even and odd generations.
    pub(super) fn new(tables: [Table; 2]) -> Self {
        if let [Some(even), Some(odd)] = tables.each_ref().map(|t| spell::by_count(t, Neighborhood::Moore)) {
            return Self::Counts(Box::new([even, odd].map(Counts::new)));
        }
        let even = Circuit::new(&tables[0]);
        let odd = if tables[0] == tables[1] { even.clone() } else { Circuit::new(&tables[1]) };
        Self::Circuits(Box::new([even, odd]))
    }
}

/// A rule that the kernel interprets.
#[derive(Clone)]
pub(crate) enum Circuit {
    /// For a rule that counts some neighbourhood, or is isotropic.
    Program(Program),
    /// For any rule.
    Decisions(Decisions),
}

impl Circuit {
    /// The form that takes the fewest operations.
    fn new(table: &Table) -> Self {
        let decisions = Decisions::new(table);
        match formula::shortest(table) {
            Some(program) if program.cost() < decisions.cost() => Self::Program(program),
            _ => Self::Decisions(decisions),
        }
    }
}
