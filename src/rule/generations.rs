//! Generations: a two-state rule whose cells, in place of dying, age through the further states.

use super::block::BlockRule;
use super::block::spell::Reader;
use super::diagram::{Diagram, OWN_CELL};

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

    /// Whether a table or tree defines this very rule.
    pub(super) fn acts_like(&self, diagram: &Diagram) -> bool {
        let read = |&(own, block): &(u8, usize), cell: usize, state| {
            let own = if cell == OWN_CELL { state } else { own };
            (own, block | usize::from(state == 1) << (8 - cell))
        };
        let finish = |&(own, block): &(u8, usize)| Ok(self.next(own, self.base.table()[block]));
        let cells = [0, 1, 2, 3, 5, 6, 7, 8, OWN_CELL];
        self.states == diagram.states
            && Diagram::fold(self.states, &cells, (0, 0), read, finish)
                .is_ok_and(|ours| diagram.acts_like(&ours))
    }

    /// Survival comes first, as in Golly: `345/2/4`.
    pub(super) fn spell(&self, reader: Reader) -> String {
        let (base, states) = (self.base.spell(reader, true), self.states);
        let counts = base.trim_end_matches(['H', 'V']);
        match counts.strip_prefix('B').and_then(|counts| counts.split_once("/S")) {
            Some((birth, survival)) => format!("{survival}/{birth}/{states}{}", &base[counts.len()..]),
            None => format!("{base}/{states}"),
        }
    }
}
