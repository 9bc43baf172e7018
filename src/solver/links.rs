//! What the rule implies for a transition whose cells are partly known. Both methods deduce with this.
//!
//! A transition's state is a number in base 3, with a digit for each of its ten cells. Setting a cell adds
//! to the states of the transitions that it is in, and a table says what follows from each state. So any
//! rule costs the same, and nothing that one transition implies is missed.

use super::puzzle::{ALIVE, FIRST_UNKNOWN, Id, Puzzle, Transition};
use crate::budget;
use crate::error::Result;
use crate::geometry::set_bits;
use crate::rule::Table;

/// The worth of each cell's digit.
pub(super) const WEIGHTS: [u32; 10] = [1, 3, 9, 27, 81, 243, 729, 2187, 6561, 19683];
const STATES: u32 = 3 * WEIGHTS[9];

/// The digit of a cell that is not known yet.
pub(super) const UNKNOWN: u8 = 0;

pub(super) const fn digit(is_alive: bool) -> u8 {
    1 + is_alive as u8
}

/// What follows from a state: bit `2 * place` if the unknown cell at that place must be dead, and the
/// next bit if it must be alive.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Deduction(u32);

impl Deduction {
    pub const NOTHING: Self = Self(0);
    pub const CONFLICT: Self = Self(1 << 20);

    /// Each place that is forced, and whether to be alive. It is not for a conflict.
    #[inline]
    pub fn forced(self) -> impl Iterator<Item = (usize, bool)> {
        set_bits(self.0.into()).map(|bit| (bit / 2, bit % 2 == 1))
    }
}

/// A cell's place in a transition.
#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    pub transition: u32,
    pub weight: u32,
}

pub(super) struct Links {
    /// For each state under the first table, and then under any second.
    deductions: Vec<Deduction>,
    pub transitions: Vec<Transition>,
    /// Each transition's state while only the constants are known.
    pub first_states: Vec<u32>,
    /// The links of every unknown, one after another.
    links: Vec<Link>,
    /// Where each id's links start.
    starts: Vec<u32>,
}

impl Links {
    pub fn new(puzzle: &Puzzle) -> Result<Self> {
        let (mut deductions, mut transitions, mut first_states) = (Vec::new(), Vec::new(), Vec::new());
        let mut starts = vec![0; puzzle.ids() + 1];
        for (table, own) in &puzzle.rules {
            for transition in own {
                budget::check()?;
                let mut state = deductions.len() as u32;
                for (&id, weight) in transition.iter().zip(WEIGHTS) {
                    match id {
                        FIRST_UNKNOWN.. => starts[id as usize] += 1,
                        _ => state += weight * u32::from(digit(id == ALIVE)),
                    }
                }
                first_states.push(state);
                transitions.push(*transition);
            }
            deductions.extend(deductions_under(table));
        }
        // Each id's links are filled in from their end, which leaves `starts` at their beginning.
        for id in 1..starts.len() {
            starts[id] += starts[id - 1];
        }
        let mut links = vec![Link::default(); starts[puzzle.ids()] as usize];
        for (index, transition) in transitions.iter().enumerate().rev() {
            budget::check()?;
            for (&id, weight) in transition.iter().zip(WEIGHTS).filter(|&(&id, _)| id >= FIRST_UNKNOWN) {
                starts[id as usize] -= 1;
                links[starts[id as usize] as usize] = Link { transition: index as u32, weight };
            }
        }
        Ok(Self { deductions, transitions, first_states, links, starts })
    }

    /// An id that is not one of the puzzle's unknowns has none.
    #[inline]
    pub fn of(&self, id: Id) -> &[Link] {
        match self.starts.get(id as usize..id as usize + 2) {
            Some(&[start, end]) => &self.links[start as usize..end as usize],
            _ => &[],
        }
    }

    #[inline]
    pub fn deduce(&self, state: u32) -> Deduction {
        self.deductions[state as usize]
    }

    /// The cells that the constants force, and whether to be alive. `None` if they break the rule.
    pub fn forced_at_start(&self) -> Result<Option<Vec<(Id, bool)>>> {
        let mut forced = Vec::new();
        for (transition, &state) in self.transitions.iter().zip(&self.first_states) {
            budget::check()?;
            match self.deduce(state) {
                Deduction::CONFLICT => return Ok(None),
                found => forced.extend(found.forced().map(|(place, is_alive)| (transition[place], is_alive))),
            }
        }
        Ok(Some(forced))
    }

    /// Takes a cell's digit out of the states again.
    #[inline]
    pub fn forget(&self, id: Id, digit: u8, states: &mut [u32]) {
        for link in self.of(id) {
            states[link.transition as usize] -= link.weight * u32::from(digit);
        }
    }
}

pub(super) fn digits_of(state: u32) -> [u8; 10] {
    WEIGHTS.map(|weight| (state / weight % 3) as u8)
}

fn deductions_under(table: &Table) -> Vec<Deduction> {
    const LOW_BITS: u32 = 0b0101_0101_0101_0101_0101;
    // For each state, the values that its cells have in any way of completing it, laid out as in a
    // deduction. Completing a state raises it, so the high ones come first.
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
            deductions[state] = Deduction(possible[state] & (forced * 3));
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
                assert!(
                    deduction.forced().eq((0..10).filter(is_forced).map(|i| (i, first[i]))),
                    "{digits:?}"
                );
            }
        }
    }
}
