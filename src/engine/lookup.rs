//! [`Lookup`]: a diagram laid out for finding the results of many cells at once.
//!
//! A diagram takes one read from memory for each cell that it asks about, and each waits for the one
//! before. Here neighbouring layers are merged into stages while their table stays small. A stage's key
//! is arithmetic that the compiler vectorises, and the reads for different cells overlap.

use rustc_hash::FxHashMap;

use crate::budget;
use crate::error::Result;
use crate::rule::{Diagram, Generations, OWN_CELL};

/// Layers are merged up to this many entries, so that a stage stays in the cache and a key fits 16 bits.
const MAX_MERGED: usize = 1 << 13;

pub(super) struct Lookup {
    pub diagram: Diagram,
    stages: Vec<Stage>,
}

struct Stage {
    /// The column and row, in the 3×3 block, of the cells whose states are the digits of its key.
    cells: Vec<(usize, usize)>,
    /// For each node and key, where a node of the next stage starts or, in the last stage, a result.
    table: Vec<u32>,
}

impl Lookup {
    pub fn new(diagram: Diagram) -> Result<Self> {
        let states = diagram.states;
        let branches = |node: &u32| &diagram.nodes[*node as usize..][..states];
        let mut stages = Vec::new();
        let mut stage = Stage { cells: Vec::new(), table: vec![diagram.root] };
        for &cell in diagram.cells.iter() {
            budget::check()?;
            if stage.table.iter().map(branches).all(|node| node.iter().all(|&branch| branch == node[0])) {
                stage.table.iter_mut().for_each(|node| *node = branches(node)[0]);
                continue;
            }
            if stage.table.len() * states > MAX_MERGED {
                let next = Stage { cells: Vec::new(), table: renumber(&mut stage.table) };
                stages.push(std::mem::replace(&mut stage, next));
            }
            stage.table = stage.table.iter().flat_map(branches).copied().collect();
            stage.cells.push((cell % 3, cell / 3));
        }
        stages.push(stage);
        for next in 1..stages.len() {
            let keys = states.pow(stages[next].cells.len() as u32) as u32;
            stages[next - 1].table.iter_mut().for_each(|node| *node *= keys);
        }
        Ok(Self { diagram, stages })
    }

    pub fn for_generations(rule: &Generations) -> Result<Self> {
        let lives = rule.base.stored_table(false);
        let read = |&(block, own): &(usize, u8), cell: usize, state: u8| {
            (block | usize::from(state == 1) << (8 - cell), if cell == OWN_CELL { state } else { own })
        };
        let finish = |&(block, own): &(usize, u8)| Ok(rule.next(own, lives[block]));
        Self::new(Diagram::fold(rule.states, &[0, 1, 2, 3, 5, 6, 7, 8, OWN_CELL], (0, 0), read, finish)?)
    }

    /// The results for the `WIDTH` × `HEIGHT` cells that start one in from the top-left of `cells`.
    ///
    /// `LANES` is `WIDTH` rounded up to whole vectors, and `cells` must be long enough for that width.
    #[inline(always)]
    pub fn results<const LANES: usize, const WIDTH: usize, const HEIGHT: usize>(
        &self,
        cells: &[u8],
        stride: usize,
    ) -> [[u32; WIDTH]; HEIGHT] {
        let states = self.diagram.states as u16;
        let mut nodes = [[0; WIDTH]; HEIGHT];
        for stage in &self.stages {
            let mut keys = [[0u16; LANES]; HEIGHT];
            for &(column, row) in &stage.cells {
                let cells = &cells[row * stride + column..][..(HEIGHT - 1) * stride + LANES];
                for y in 0..HEIGHT {
                    for x in 0..LANES {
                        keys[y][x] = keys[y][x] * states + u16::from(cells[y * stride + x]);
                    }
                }
            }
            for y in 0..HEIGHT {
                for x in 0..WIDTH {
                    nodes[y][x] = stage.table[nodes[y][x] as usize + usize::from(keys[y][x])];
                }
            }
        }
        nodes
    }
}

/// Replaces each node by its place in the list of distinct ones, which it returns.
fn renumber(nodes: &mut [u32]) -> Vec<u32> {
    let (mut places, mut distinct) = (FxHashMap::default(), Vec::new());
    for node in nodes {
        *node = *places.entry(*node).or_insert_with(|| {
            distinct.push(*node);
            distinct.len() as u32 - 1
        });
    }
    distinct
}
