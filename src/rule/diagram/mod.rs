//! [`Diagram`]: any rule on the 3×3 block, with any number of states, as a decision diagram.
//!
//! It asks for the states of some of the nine cells in a fixed order, one layer of nodes for each.
//! Equal branches are merged, so a rule's size follows what it cares about and not its cases.

pub(crate) mod chance;
pub(super) mod nodes;

use std::hash::Hash;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use self::chance::{Chance, Outcome};
use crate::budget;
use crate::error::{Result, bail};
use crate::geometry::Cell;
use crate::int::Int;

/// The block's cells are numbered in reading order, so this one is the cell itself.
pub(crate) const OWN_CELL: usize = 4;

/// The most branches that building one diagram may follow.
const MAX_BRANCHES: usize = 1 << 25;

#[derive(Clone, PartialEq)]
pub(crate) struct Diagram {
    pub states: usize,
    /// The cell that each layer asks about.
    pub cells: Arc<[usize]>,
    /// A node is `states` entries in a row. Each is where a node of the next layer starts or, in the last
    /// layer, a result: a state, or `states` more than the number of a chance.
    pub nodes: Arc<[u32]>,
    pub root: u32,
    pub chances: Arc<[Chance]>,
    /// Decides how the chances fall.
    pub seed: u64,
    /// Then nothing is left to chance: each draw is the cell's corner in its block, from 0 for nw to 3 for se.
    pub is_margolus: bool,
}

/// The keys, which must be numbered from 0 without gaps.
fn in_order_of_number<S>(numbers: FxHashMap<S, u32>) -> Vec<S> {
    let mut places: Vec<_> = std::iter::repeat_with(|| None).take(numbers.len()).collect();
    for (key, number) in numbers {
        places[number as usize] = Some(key);
    }
    places.into_iter().flatten().collect()
}

impl Diagram {
    /// Builds a diagram by reading `cells` in order into a summary of what matters about them.
    ///
    /// `read` takes a summary, a cell's number and its state. Each distinct summary is visited once.
    pub fn fold<S: Hash + Eq, O: Into<Outcome>>(
        states: usize,
        cells: &[usize],
        start: S,
        mut read: impl FnMut(&S, usize, u8) -> S,
        mut finish: impl FnMut(&S) -> Result<O>,
    ) -> Result<Self> {
        // For each layer, the number of the summary that each branch leads to.
        let (mut summaries, mut layers, mut branches) = (vec![start], Vec::new(), 0);
        for &cell in cells {
            branches += summaries.len() * states;
            if branches > MAX_BRANCHES {
                bail!("the rule is too large: it tells too many arrangements of neighbours apart");
            }
            let (mut numbers, mut layer) = (FxHashMap::<S, u32>::default(), Vec::new());
            for summary in &summaries {
                budget::check()?;
                for state in 0..states {
                    let next = numbers.len() as u32;
                    layer.push(*numbers.entry(read(summary, cell, state as u8)).or_insert(next));
                }
            }
            summaries = in_order_of_number(numbers);
            layers.push(layer);
        }
        Self::from_layers(states, cells, layers, &mut summaries.iter().map(|last| Ok(finish(last)?.into())))
    }

    /// Merges the equal nodes, from the last layer backwards. They keep the order in which they were first
    /// reached, which depends on the rule alone, so equal rules get equal diagrams.
    fn from_layers(
        states: usize,
        cells: &[usize],
        mut layers: Vec<Vec<u32>>,
        outcomes: &mut dyn Iterator<Item = Result<Outcome>>,
    ) -> Result<Self> {
        let mut chances = chance::Numbering::new(states);
        let result = |outcome: Result<_>| budget::check().and_then(|()| chances.number(&outcome?));
        let mut targets: Vec<u32> = outcomes.map(result).collect::<Result<_>>()?;
        let mut nodes = Vec::new();
        for layer in layers.iter_mut().rev() {
            budget::check()?;
            layer.iter_mut().for_each(|branch| *branch = targets[*branch as usize]);
            let mut known = FxHashMap::<&[u32], u32>::default();
            let place = |node| {
                *known.entry(node).or_insert_with(|| {
                    nodes.extend_from_slice(node);
                    (nodes.len() - states) as u32
                })
            };
            targets = layer.chunks(states).map(place).collect();
        }
        let (cells, nodes, chances) = (cells.into(), nodes.into(), chances.into_list().into());
        Ok(Self { states, cells, nodes, root: targets[0], chances, seed: 0, is_margolus: false })
    }

    /// The result for a block in reading order.
    #[inline]
    pub fn result(&self, block: &[u8; 9]) -> u32 {
        self.cells.iter().fold(self.root, |node, &cell| self.nodes[node as usize + usize::from(block[cell])])
    }

    /// What all the draws of one generation share.
    pub fn key(&self, generation: &Int) -> u64 {
        if self.is_margolus { generation.is_odd().into() } else { chance::key(self.seed, generation) }
    }

    /// A cell's first, second or later draw of a generation.
    #[inline(always)]
    pub fn draw(&self, key: u64, (x, y): Cell, number: u64) -> u64 {
        match self.is_margolus {
            true => (x as u64 ^ key) & 1 | ((y as u64 ^ key) & 1) << 1,
            false => chance::draw(key, (x, y), number),
        }
    }

    /// The state that a result comes to at one cell, under a generation's [`key`](Self::key).
    #[inline]
    pub fn resolve(&self, mut result: u32, key: u64, cell: Cell) -> u8 {
        let mut draw = 0;
        while let Some(chance) = self.chances.get((result as usize).wrapping_sub(self.states)) {
            result = if self.draw(key, cell, draw) < chance.threshold { chance.yes } else { chance.no };
            draw += 1;
        }
        result as u8
    }

    pub fn has_chance(&self) -> bool {
        !self.chances.is_empty()
    }

    /// Whether a cell can appear where there are none near.
    pub fn stirs_empty_space(&self) -> bool {
        self.result(&[0; 9]) != 0
    }

    /// The sum of every case's result times a weight for each of its cells, so it depends on what the rule
    /// does and not on the order of the layers.
    pub fn checksum(&self) -> u64 {
        const PRIME: u64 = 4_294_967_291;
        let weight = |cell: usize, state: usize| {
            (0..7).fold((cell * 256 + state) as u64, |n, _| (n * n + 12_345) % PRIME)
        };
        let mut weights = FxHashMap::from_iter([(self.root, 1)]);
        for &cell in self.cells.iter() {
            for (node, so_far) in std::mem::take(&mut weights) {
                for state in 0..self.states {
                    let sum = weights.entry(self.nodes[node as usize + state]).or_default();
                    *sum = (*sum + so_far * weight(cell, state)) % PRIME;
                }
            }
        }
        weights.into_iter().map(|(result, sum)| u64::from(result) * sum).sum::<u64>() % PRIME
    }

    /// The offsets of the other cells that it asks about.
    pub fn neighbours(&self) -> impl Iterator<Item = Cell> {
        self.cells
            .iter()
            .filter(|&&cell| cell != OWN_CELL)
            .map(|&cell| (cell as i64 % 3 - 1, cell as i64 / 3 - 1))
    }
}
