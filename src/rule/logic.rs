//! A 3×3 rule in the form that the kernel runs.

use super::circuit::Circuit;
use super::spell;
use super::table::{Neighbourhood, Table};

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

impl Logic {
    /// From the tables for even and odd generations.
    pub(super) fn new(tables: [Table; 2]) -> Self {
        match tables.each_ref().map(|table| spell::by_count(table, Neighbourhood::Moore)) {
            [Some(even), Some(odd)] => Self::Counts(Box::new([even, odd].map(CountMasks::new))),
            _ => Self::Circuits(tables.each_ref().map(Circuit::new)),
        }
    }
}
