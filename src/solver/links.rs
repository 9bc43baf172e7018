//! [`Links`]: the transitions that each cell is in. Setting the cell adds its digit to their states.

use super::deductions::{Deduction, STATES, WEIGHTS, digit};
use super::puzzle::{ALIVE, FIRST_UNKNOWN, Id, Puzzle, Transition};
use crate::budget;
use crate::error::Result;

/// A cell's place in a transition.
#[derive(Clone, Copy, Default)]
pub(super) struct Link {
    pub transition: u32,
    pub weight: u32,
}

pub(super) struct Links<'a> {
    deductions: &'a [Deduction],
    pub transitions: &'a [Transition],
    /// Each transition's state while only the constants are known.
    pub first_states: Vec<u32>,
    /// The links of every unknown, one after another.
    links: Vec<Link>,
    /// Where each id's links start.
    starts: Vec<u32>,
}

impl<'a> Links<'a> {
    pub fn new(puzzle: &'a Puzzle) -> Result<Self> {
        let (deductions, transitions) = (&puzzle.deductions[..], &puzzle.transitions[..]);
        let (mut starts, mut first_states) =
            (vec![0; puzzle.ids() + 1], Vec::with_capacity(transitions.len()));
        for (transition, &table) in transitions.iter().zip(&puzzle.tables) {
            budget::check()?;
            let mut state = u32::from(table) * STATES;
            for (&id, weight) in transition.iter().zip(WEIGHTS) {
                match id {
                    FIRST_UNKNOWN.. => starts[id as usize] += 1,
                    _ => state += weight * u32::from(digit(id == ALIVE)),
                }
            }
            first_states.push(state);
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
                Deduction::NOTHING => {}
                found => forced.push((transition[found.forced().0], found.forced().1)),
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
