//! Generations: a two-state rule whose cells, in place of dying, age through the further states.

use std::fmt;

use super::block::BlockRule;

#[derive(Clone, PartialEq)]
pub(crate) struct Generations {
    /// It sees only the cells in state 1.
    pub base: BlockRule,
    /// At least 3.
    pub states: usize,
}

impl Generations {
    /// The next state of a cell, given whether the base rule would have it alive.
    pub fn next(&self, state: u8, lives: bool) -> u8 {
        match state {
            0 | 1 if lives => 1,
            0 => 0,
            _ => ((usize::from(state) + 1) % self.states) as u8,
        }
    }
}

impl fmt::Display for Generations {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/C{}", self.base, self.states)
    }
}
