//! Turning a table's transitions into a diagram.
//!
//! Each transition becomes a small diagram of its own, by following all the ways in which it could still
//! match as the cells are read. So neither variables nor permutations are listed case by case.

use rustc_hash::FxHashMap;

use crate::error::Result;
use crate::rule::diagram::Diagram;
use crate::rule::diagram::nodes::{Node, Nodes, UNDECIDED, leaf};

/// What one place in a transition stands for.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Term {
    State(u8),
    /// Any state of the list with this number.
    Any(u16),
    /// The transition's bound variable with this number.
    Bound(u8),
}

pub(super) struct Transition {
    /// The cell itself, and then its neighbours clockwise.
    pub inputs: Vec<Term>,
    pub output: Term,
    /// The list of each variable that appears more than once, in the order of their names.
    pub bound: Vec<u16>,
}

/// For each state, its place in a variable's list, if it is there.
pub(super) type List = [Option<u8>; 256];

#[derive(Clone, Copy)]
pub(super) enum Symmetry {
    /// So many equal turns of the ring of neighbours, and whether their mirror images count too.
    Turns(usize, bool),
    Permute,
}

/// One way in which a transition can still match.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
struct Candidate {
    /// Those that are yet to be met come first, and the rest is padding.
    inputs: [Term; 9],
    /// Where several match, Golly takes the lowest: the one whose variables have their earliest values,
    /// the variable with the last name counting most.
    rank: u64,
    output: Term,
}

const PADDING: Term = Term::State(0);

/// What trying one input of a candidate costs, in the steps of [`Nodes::spend`].
const TRY_STEPS: usize = 2;

pub(super) fn diagram(
    states: usize,
    cells: &[usize],
    symmetry: Symmetry,
    lists: &[List],
    transitions: &[Transition],
) -> Result<Diagram> {
    let mut nodes = Nodes::new(states);
    let mut diagrams = Vec::new();
    for transition in transitions {
        let mut matcher = Matcher { transition, lists, symmetry, done: Default::default() };
        diagrams.push(matcher.node(&mut nodes, &matcher.orientations(), cells.len())?);
    }
    // A cell that no transition matches stays as it is.
    diagrams.push(nodes.node(|_, state| Ok(leaf(state.into())))?);
    let root = nodes.first_of(&diagrams)?;
    nodes.finish(root, cells)
}

struct Matcher<'a> {
    transition: &'a Transition,
    lists: &'a [List],
    symmetry: Symmetry,
    /// By the number of cells that are left.
    done: [FxHashMap<Vec<Candidate>, Node>; 10],
}

impl Matcher<'_> {
    fn orientations(&self) -> Vec<Candidate> {
        let Transition { inputs: terms, output, .. } = self.transition;
        let ring = terms.len() - 1;
        let (turns, mirrored) = match self.symmetry {
            Symmetry::Turns(turns, mirrored) => (turns, mirrored),
            Symmetry::Permute => (1, false),
        };
        let mut candidates = Vec::new();
        for start in (0..ring).step_by(ring / turns) {
            for stride in if mirrored { vec![1, ring - 1] } else { vec![1] } {
                let mut inputs = [PADDING; 9];
                inputs[0] = terms[0];
                (0..ring).for_each(|i| inputs[1 + i] = terms[1 + (start + i * stride) % ring]);
                candidates.push(Candidate { inputs, rank: 0, output: *output });
            }
        }
        tidy(&mut candidates);
        candidates
    }

    fn node(&mut self, nodes: &mut Nodes, candidates: &[Candidate], left: usize) -> Result<Node> {
        if left == 0 || candidates.is_empty() {
            return Ok(match candidates.first().map(|winner| winner.output) {
                Some(Term::State(state)) => leaf(state.into()),
                _ => UNDECIDED,
            });
        }
        if let Some(&node) = self.done[left].get(candidates) {
            return Ok(node);
        }
        let any_order = matches!(self.symmetry, Symmetry::Permute);
        let choices = if any_order && left < self.transition.inputs.len() { left } else { 1 };
        nodes.spend(candidates.len() * choices * nodes.states * TRY_STEPS)?;
        // Most states lead where the one before them did.
        let (mut next, mut previous, mut branch) = (Vec::new(), Vec::new(), UNDECIDED);
        let node = nodes.node(|nodes, state| {
            next.clear();
            for candidate in candidates {
                let inputs = &candidate.inputs;
                let distinct = (0..choices).filter(|&at| at == 0 || inputs[at] != inputs[at - 1]);
                next.extend(distinct.filter_map(|at| self.meet(candidate, at, state)));
            }
            if any_order {
                next.iter_mut().for_each(|candidate| candidate.inputs[..left - 1].sort_unstable());
            }
            tidy(&mut next);
            if next != previous {
                branch = self.node(nodes, &next, left - 1)?;
                std::mem::swap(&mut next, &mut previous);
            }
            Ok(branch)
        })?;
        self.done[left].insert(candidates.to_vec(), node);
        Ok(node)
    }

    /// What is left of a candidate if its input number `at` takes a cell in this state.
    fn meet(&self, candidate: &Candidate, at: usize, state: u8) -> Option<Candidate> {
        let place_in = |list: u16| self.lists[usize::from(list)][usize::from(state)];
        let term = candidate.inputs[at];
        let place = match term {
            Term::State(wanted) => (wanted == state).then_some(0),
            Term::Any(list) => place_in(list),
            Term::Bound(variable) => place_in(self.transition.bound[usize::from(variable)]),
        }?;
        let mut rest = *candidate;
        if let Term::Bound(variable) = term {
            let uses = rest.inputs.iter_mut().chain([&mut rest.output]).filter(|other| **other == term);
            uses.for_each(|other| *other = Term::State(state));
            if matches!(self.transition.output, Term::Bound(output) if output <= variable) {
                rest.rank += u64::from(place) << (8 * variable);
            }
        }
        rest.inputs.copy_within(at + 1.., at);
        rest.inputs[8] = PADDING;
        Some(rest)
    }
}

/// Drops the candidates that cannot win, and gives equivalent sets of them one form.
fn tidy(candidates: &mut Vec<Candidate>) {
    candidates.sort_unstable();
    candidates.dedup_by_key(|candidate| candidate.inputs);
    let lowest = candidates.iter().map(|candidate| candidate.rank).min().unwrap_or(0);
    candidates.iter_mut().for_each(|candidate| candidate.rank -= lowest);
}
