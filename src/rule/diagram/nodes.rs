//! [`Nodes`]: decision diagrams under construction, which can be combined and put in another order.
//!
//! Equal nodes are stored once, and a branch whose result is settled ends early, in a leaf.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::Diagram;
use super::chance::Outcome;
use crate::budget;
use crate::error::{Result, bail};

/// The number of a stored node, or a result marked as a leaf.
pub(crate) type Node = u32;

const LEAF: Node = 1 << 31;

/// The leaf for the cases that a diagram says nothing about.
pub(crate) const UNDECIDED: Node = Node::MAX;

/// Bounds time and memory alike. A step is about one branch followed.
const MAX_STEPS: usize = 1 << 27;
/// What looking a node up costs, besides its branches.
const LOOKUP_STEPS: usize = 32;

pub(crate) fn leaf(result: u32) -> Node {
    LEAF | result
}

pub(crate) struct Nodes {
    pub states: usize,
    branches: Vec<Rc<[Node]>>,
    known: FxHashMap<Rc<[Node]>, Node>,
    steps: usize,
}

impl Nodes {
    pub fn new(states: usize) -> Self {
        Self { states, branches: Vec::new(), known: FxHashMap::default(), steps: 0 }
    }

    pub fn spend(&mut self, steps: usize) -> Result<()> {
        self.steps += steps;
        if self.steps > MAX_STEPS {
            bail!("the rule is too large: it tells too many arrangements of neighbours apart");
        }
        budget::check()
    }

    /// The node whose branch for each state is what `branch` gives.
    pub fn node(&mut self, mut branch: impl FnMut(&mut Self, u8) -> Result<Node>) -> Result<Node> {
        self.spend(self.states + LOOKUP_STEPS)?;
        let mut branches = Vec::with_capacity(self.states);
        for state in 0..self.states {
            branches.push(branch(self, state as u8)?);
        }
        if branches[0] >= LEAF && branches.iter().all(|&other| other == branches[0]) {
            return Ok(branches[0]);
        }
        if let Some(&node) = self.known.get(&branches[..]) {
            return Ok(node);
        }
        self.spend(self.states + LOOKUP_STEPS)?;
        let (node, branches) = (self.branches.len() as Node, Rc::<[Node]>::from(branches));
        self.known.insert(branches.clone(), node);
        self.branches.push(branches);
        Ok(node)
    }

    fn child(&self, node: Node, state: u8) -> Node {
        if node >= LEAF { node } else { self.branches[node as usize][usize::from(state)] }
    }

    /// In each case, the result of the first of these diagrams that decides it.
    pub fn first_of(&mut self, diagrams: &[Node]) -> Result<Node> {
        // Halving joins small diagrams to small ones, where one by one each would meet the whole.
        match diagrams {
            [] => Ok(UNDECIDED),
            [only] => Ok(*only),
            _ => {
                let (early, late) = diagrams.split_at(diagrams.len() / 2);
                let (early, late) = (self.first_of(early)?, self.first_of(late)?);
                self.either(early, late, &mut FxHashMap::default())
            }
        }
    }

    fn either(&mut self, early: Node, late: Node, done: &mut FxHashMap<[Node; 2], Node>) -> Result<Node> {
        if early == UNDECIDED {
            return Ok(late);
        }
        if early >= LEAF || late == UNDECIDED || early == late {
            return Ok(early);
        }
        if let Some(&node) = done.get(&[early, late]) {
            return Ok(node);
        }
        // Most states lead where the one before them did.
        let (mut previous, mut branch) = ([UNDECIDED; 2], UNDECIDED);
        let node = self.node(|nodes, state| {
            let pair = [nodes.child(early, state), nodes.child(late, state)];
            if pair != previous {
                (previous, branch) = (pair, nodes.either(pair[0], pair[1], done)?);
            }
            Ok(branch)
        })?;
        done.insert([early, late], node);
        Ok(node)
    }

    /// What is left of a diagram once the cell that it asks about at `depth` is known.
    fn given(&mut self, node: Node, depth: u8, known: u8, done: &mut Given) -> Result<Node> {
        if depth == 0 || node >= LEAF {
            return Ok(self.child(node, known));
        }
        if let Some(&rest) = done.get(&(node, depth, known)) {
            return Ok(rest);
        }
        let rest = self.node(|nodes, state| nodes.given(nodes.child(node, state), depth - 1, known, done))?;
        done.insert((node, depth, known), rest);
        Ok(rest)
    }

    fn copy(&mut self, from: &Diagram, at: u32, layers: usize, done: &mut Copies) -> Result<Node> {
        if layers == 0 {
            return Ok(leaf(at));
        }
        if let Some(&node) = done.get(&(at, layers)) {
            return Ok(node);
        }
        let branches = &from.nodes[at as usize..];
        let node =
            self.node(|nodes, state| nodes.copy(from, branches[usize::from(state)], layers - 1, done))?;
        done.insert((at, layers), node);
        Ok(node)
    }

    /// The finished form of a diagram that decides every case, without chance.
    pub fn finish(&self, root: Node, cells: &[usize]) -> Result<Diagram> {
        let read = |&node: &Node, _, state| self.child(node, state);
        Diagram::fold(self.states, cells, root, read, |&leaf| Ok(leaf as u8))
    }
}

type Given = FxHashMap<(Node, u8, u8), Node>;
type Copies = FxHashMap<(u32, usize), Node>;

impl Diagram {
    /// The same rule, asking about `cells` in that order. They must include all that matter to it.
    pub(crate) fn in_order(&self, cells: &[usize]) -> Result<Self> {
        let mut nodes = Nodes::new(self.states);
        let root = nodes.copy(self, self.root, self.cells.len(), &mut Copies::default())?;
        // How far down each cell is, among those that are still unknown when its turn comes.
        let (mut depths, mut unknown) = ([None; 9], self.cells.to_vec());
        for &cell in cells {
            depths[cell] = unknown.iter().position(|&other| other == cell);
            unknown.retain(|&other| other != cell);
        }
        let (mut done, mut failure) = (Given::default(), None);
        let read = |&node: &Node, cell: usize, state| match depths[cell] {
            Some(depth) if failure.is_none() => {
                nodes.given(node, depth as u8, state, &mut done).unwrap_or_else(|error| {
                    failure = Some(error);
                    leaf(0)
                })
            }
            Some(_) => leaf(0),
            None => node,
        };
        let diagram = Self::fold(self.states, cells, root, read, |&leaf| Ok(self.outcome(leaf & !LEAF)));
        failure.map_or(diagram, Err).map(|diagram| Self { seed: self.seed, ..diagram })
    }

    fn outcome(&self, result: u32) -> Outcome {
        match self.chances.get((result as usize).wrapping_sub(self.states)) {
            Some(chance) => {
                Outcome::Chance(chance.threshold, Box::new([chance.yes, chance.no].map(|r| self.outcome(r))))
            }
            None => Outcome::State(result as u8),
        }
    }

    /// Whether the two give the same results, in whatever order they ask. Rules that are too large to
    /// be put in one order count as different.
    pub(crate) fn acts_like(&self, other: &Self) -> bool {
        if self.cells == other.cells {
            return self == other;
        }
        let sizes =
            |diagram: &Self| (diagram.states, diagram.chances.len(), diagram.seed, diagram.is_margolus);
        let mut cells = self.cells.to_vec();
        cells.extend(other.cells.iter().filter(|cell| !self.cells.contains(cell)));
        sizes(self) == sizes(other)
            && self
                .in_order(&cells)
                .is_ok_and(|ours| other.in_order(&cells).is_ok_and(|theirs| ours == theirs))
    }
}
