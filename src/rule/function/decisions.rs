//! The questions that a rule's function asked, as a tree whose equal branches are one, and its diagram.

use std::cell::RefCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::rule::diagram::chance::Outcome;
use crate::rule::diagram::{Diagram, OWN_CELL};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Question {
    /// The state of one of the block's cells.
    State(usize),
    /// How many of the neighbours that have not been read yet are in a state.
    Count(u8),
    /// 1 if a draw is below this threshold, and otherwise 0.
    Chance(u64),
}

/// Below 256 it is a state, and from there on a node.
pub(super) type Id = u32;
const FIRST_NODE: Id = 256;
/// Where an answer that cannot be true leads.
pub(super) const IMPOSSIBLE: Id = Id::MAX;

struct Node {
    question: Question,
    /// By answer.
    branches: Rc<[Id]>,
    /// The [`mark`](Question::mark)s of all the questions from here down.
    marks: u64,
}

impl Question {
    /// A bit of its own for each cell, and a shared one for each state that is counted.
    fn mark(self) -> u64 {
        match self {
            Self::State(cell) => 1 << cell,
            Self::Count(state) => 1 << (9 + state % 55),
            Self::Chance(_) => 0,
        }
    }
}

#[derive(Default)]
pub(super) struct Decisions {
    nodes: Vec<Node>,
    known: FxHashMap<(Question, Rc<[Id]>), Id>,
    after: FxHashMap<(Id, Question, u8), Id>,
}

impl Decisions {
    fn node(&self, id: Id) -> Option<&Node> {
        self.nodes.get(id.checked_sub(FIRST_NODE)? as usize)
    }

    fn marks(&self, id: Id) -> u64 {
        self.node(id).map_or(0, |node| node.marks)
    }

    /// A node for a question, unless its answer makes no difference.
    pub fn join(&mut self, question: Question, branches: &[Id]) -> Id {
        let mut possible = branches.iter().filter(|&&branch| branch != IMPOSSIBLE);
        let first = possible.next().copied().unwrap_or(IMPOSSIBLE);
        if possible.all(|&branch| branch == first) {
            return first;
        }
        let marks = branches.iter().fold(question.mark(), |marks, &branch| marks | self.marks(branch));
        *self.known.entry((question, branches.into())).or_insert_with_key(|(_, branches)| {
            self.nodes.push(Node { question, branches: branches.clone(), marks });
            FIRST_NODE + self.nodes.len() as Id - 1
        })
    }

    /// What is left to decide once a cell is known to be in `state`, as far as one question goes.
    fn learn(&mut self, id: Id, about: Question, state: u8) -> Id {
        let Some(node) = self.node(id).filter(|node| node.marks & about.mark() != 0) else { return id };
        if let Some(&known) = self.after.get(&(id, about, state)) {
            return known;
        }
        let (question, branches) = (node.question, node.branches.clone());
        // No path asks the same of a cell or a count twice.
        let rest = match about {
            Question::State(_) if question == about => {
                branches.get(usize::from(state)).copied().unwrap_or(IMPOSSIBLE)
            }
            Question::Count(_) if question == about => self.join(question, &branches[1..]),
            _ => {
                let branches: Vec<Id> =
                    branches.iter().map(|&branch| self.learn(branch, about, state)).collect();
                self.join(question, &branches)
            }
        };
        self.after.insert((id, about, state), rest);
        rest
    }

    /// The outcome once every cell has been read, when nothing is left to count.
    fn outcome(&self, id: Id) -> Outcome {
        match self.node(id) {
            None => Outcome::State(id as u8),
            Some(Node { question: Question::Chance(threshold), branches, .. }) => {
                match [branches[1], branches[0]].map(|branch| self.outcome(branch)) {
                    [yes, no] if yes == no => yes,
                    either => Outcome::Chance(*threshold, Box::new(either)),
                }
            }
            Some(node) => self.outcome(node.branches[0]),
        }
    }

    /// `around` are the cells that are counted.
    pub fn into_diagram(self, root: Id, states: usize, around: &[usize]) -> Result<Diagram> {
        let cells: Vec<usize> = [OWN_CELL].into_iter().chain(around.iter().copied()).collect();
        let decisions = RefCell::new(self);
        let read = |&id: &Id, cell: usize, state: u8| {
            let mut decisions = decisions.borrow_mut();
            let id = decisions.learn(id, Question::State(cell), state);
            if cell == OWN_CELL { id } else { decisions.learn(id, Question::Count(state), state) }
        };
        Diagram::fold(states, &cells, root, read, |&id| Ok(decisions.borrow().outcome(id)))
    }
}
