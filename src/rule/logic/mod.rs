//! A 3×3 rule in the form that the kernel runs.

mod decisions;
mod formula;
mod gates;
mod program;

pub(crate) use self::decisions::{Decisions, FIRST_GATE};
pub(crate) use self::gates::{ALWAYS, NEVER, TOTAL};
pub(crate) use self::program::{FIRST_SPARE, Operation, Place, Program, RUN, place_of};
use super::block::spell;
use super::block::table::{Neighborhood, Table};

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

/// A rule that only counts, by the total of the 3×3 block with its centre. It has two forms, since which is faster depends on the instruction set.
pub(crate) struct Counts {
    /// `[total][alive]` is all ones if the cell lives next, and all zeros if not.
    pub lives: [[u64; 2]; 10],
    /// Whether any cell lives at a total of 0 or 1, of 2 or 3, and so on.
    pub matters: [bool; 5],
    /// The next state is the exclusive or of these, each multiplied by some bits of the total: in order,
    /// by nothing, the twos, the fours, both of those, and the eights.
    ///
    /// A term has a part that always applies, and one that applies at odd totals. Bit 0 of a part is its
    /// value for a dead cell, and bit 1 for a live one.
    pub terms: [[u8; 2]; 5],
}

impl Counts {
    pub(super) fn new([birth, survival]: [[bool; 9]; 2]) -> Self {
        let mask = |lives: Option<&bool>| if lives == Some(&true) { u64::MAX } else { 0 };
        let lives: [_; 10] =
            std::array::from_fn(|total| [mask(birth.get(total)), mask(survival.get(total.wrapping_sub(1)))]);
        let at = |total: usize| (lives[total][0] & 1 | lives[total][1] & 2) as u8;
        let term = |totals: &[usize]| {
            totals
                .iter()
                .fold([0, 0], |[always, odd], &total| [always ^ at(total), odd ^ at(total) ^ at(total + 1)])
        };
        Self {
            lives,
            matters: std::array::from_fn(|half| lives[2 * half..][..2] != [[0; 2]; 2]),
            terms: [&[0][..], &[0, 2], &[0, 4], &[0, 2, 4, 6], &[0, 8]].map(term),
        }
    }
}
