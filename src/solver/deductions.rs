//! What the rule implies for a transition whose cells are partly known. Both methods deduce with this.
//!
//! A transition's state is a number in base 3, with a digit for each of its ten cells, and a table says what
//! follows from each state. So any rule costs the same, and nothing that one transition implies is missed.

use std::rc::Rc;

use crate::rule::Table;

/// The worth of each cell's digit.
pub(super) const WEIGHTS: [u32; 10] = [1, 3, 9, 27, 81, 243, 729, 2187, 6561, 19683];
pub(super) const STATES: u32 = 3 * WEIGHTS[9];

/// The digit of a cell that is not known yet.
pub(super) const UNKNOWN: u8 = 0;

pub(super) const fn digit(is_alive: bool) -> u8 {
    1 + is_alive as u8
}

/// What follows from a state: nothing, a conflict, or the value of one unknown cell. Setting that cell leads to a
/// state that names the next, so a byte is enough, and the table stays in the processor's nearest cache.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Deduction(u8);

impl Deduction {
    pub const NOTHING: Self = Self(0);
    pub const CONFLICT: Self = Self(u8::MAX);

    /// The place that is forced, and whether to be alive. It is for neither of the constants.
    #[inline]
    pub fn forced(self) -> (usize, bool) {
        (usize::from(self.0 / 2) - 1, self.0 % 2 == 1)
    }
}

/// The deduction for each state under the first table, and then under any second.
pub(super) type Deductions = Rc<[Deduction]>;

pub(super) fn deductions(tables: &[Table]) -> Deductions {
    tables.iter().flat_map(deductions_under).collect()
}

pub(super) fn digits_of(state: u32) -> [u8; 10] {
    WEIGHTS.map(|weight| (state / weight % 3) as u8)
}

fn deductions_under(table: &Table) -> Vec<Deduction> {
    const LOW_BITS: u32 = 0b0101_0101_0101_0101_0101;
    // For each state, the values that its cells have in any way of completing it, as bit `2 * place`
    // for dead and the next for alive. Completing a state raises it, so the high ones come first.
    let mut possible = vec![0; STATES as usize];
    let mut deductions = vec![Deduction::CONFLICT; STATES as usize];
    let (mut dead, mut alive) = (0, LOW_BITS);
    for state in (0..STATES as usize).rev() {
        let unknown = LOW_BITS & !(dead | alive);
        possible[state] = if unknown == 0 {
            let block = (0..9).fold(0, |block, place| block << 1 | (alive as usize >> (2 * place) & 1));
            if table[block] == (alive >> 18 == 1) { dead | alive << 1 } else { 0 }
        } else {
            let weight = WEIGHTS[unknown.trailing_zeros() as usize / 2] as usize;
            possible[state + weight] | possible[state + 2 * weight]
        };
        if possible[state] != 0 {
            let forced = unknown & (possible[state] ^ possible[state] >> 1);
            let first = (possible[state] & (forced * 3)).trailing_zeros() as u8;
            deductions[state] = if forced == 0 { Deduction::NOTHING } else { Deduction(first + 2) };
        }
        // Counting down lowers the lowest known digit, and makes those below it alive.
        let lowest = (dead | alive) & (dead | alive).wrapping_neg();
        (dead, alive) = (dead ^ lowest, alive & !lowest | LOW_BITS & lowest.wrapping_sub(1));
    }
    deductions
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    #[test]
    fn deductions_are_what_every_completion_agrees_on() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let table: Table = std::array::from_fn(|_| random.random_bool(0.2));
        let deductions = deductions_under(&table);
        let cells = |block: usize| -> [bool; 10] {
            std::array::from_fn(|place| if place == 9 { table[block] } else { block >> (8 - place) & 1 == 1 })
        };
        for state in (0..STATES).step_by(97) {
            let digits = digits_of(state);
            let fits = |cells: &[bool; 10]| (0..10).all(|i| [UNKNOWN, digit(cells[i])].contains(&digits[i]));
            let completions: Vec<_> = (0..512).map(cells).filter(fits).collect();
            let deduction = deductions[state as usize];
            assert_eq!(deduction == Deduction::CONFLICT, completions.is_empty());
            if let Some(first) = completions.first() {
                let is_forced =
                    |&i: &usize| digits[i] == UNKNOWN && completions.iter().all(|c| c[i] == first[i]);
                let forced = (deduction != Deduction::NOTHING).then(|| deduction.forced());
                assert_eq!(forced, (0..10).find(is_forced).map(|i| (i, first[i])), "{digits:?}");
            }
        }
    }
}
