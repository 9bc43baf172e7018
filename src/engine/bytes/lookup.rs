//! [`Lookup`]: a diagram laid out for finding the results of many cells at once.
//!
//! A diagram takes one read from memory for each cell that it asks about, and each waits for the one
//! before. Here neighbouring layers are merged into stages while their table stays small. A stage's index
//! is 16-bit arithmetic that the compiler vectorises, and the reads for different cells overlap.

use rustc_hash::FxHashMap;

use crate::budget;
use crate::engine::kernel::Simd;
use crate::error::{Result, bail};
use crate::rule::{Diagram, Generations, OWN_CELL};

/// Layers are merged up to this many entries, so that a stage stays in the cache.
const MAX_MERGED: usize = 1 << 14;

const MAX_ENTRIES: usize = 1 << u16::BITS;

pub(crate) struct Lookup {
    pub diagram: Diagram,
    pub simd: Simd,
    /// None if a layer is too wide for 16 bits. The diagram is then followed a cell at a time.
    stages: Option<Vec<Stage>>,
}

struct Stage {
    /// The cells whose states follow a node's number, as digits, to make an index.
    cells: Vec<usize>,
    /// Each is the number of a node of the next stage or, in the last stage, a result.
    table: Vec<u16>,
}

impl Lookup {
    pub fn new(diagram: Diagram) -> Result<Self> {
        if diagram.states + diagram.chances.len() > MAX_ENTRIES {
            bail!("the rule is too large: it has {} different chances", diagram.chances.len());
        }
        Ok(Self { stages: merge_layers(&diagram)?, diagram, simd: Simd::best() })
    }

    pub fn for_generations(rule: &Generations) -> Result<Self> {
        let lives = rule.base.stored_table(false);
        let read = |&(block, own): &(usize, u8), cell: usize, state: u8| {
            (block | usize::from(state == 1) << (8 - cell), if cell == OWN_CELL { state } else { own })
        };
        let finish = |&(block, own): &(usize, u8)| Ok(rule.next(own, lives[block]));
        Self::new(Diagram::fold(rule.states, &[0, 1, 2, 3, 5, 6, 7, 8, OWN_CELL], (0, 0), read, finish)?)
    }

    /// Finds the results for rows of `WIDTH` cells, which start one in from the top-left of `cells`.
    ///
    /// `cells` has rows as long as those of `results`. It has two more of them, and two entries after that.
    #[inline(always)]
    pub fn results<const WIDTH: usize, const STRIDE: usize>(
        &self,
        cells: &[u8],
        results: &mut [[u16; STRIDE]],
    ) {
        let Some(stages) = &self.stages else {
            return self.results_one_by_one(cells, STRIDE, results.as_flattened_mut());
        };
        results.as_flattened_mut().fill(0);
        for stage in stages {
            self.append_digits(stage, cells, STRIDE, results.as_flattened_mut());
            let table = &stage.table[..];
            for row in &mut *results {
                row[..WIDTH].iter_mut().for_each(|entry| *entry = table[usize::from(*entry)]);
            }
        }
    }

    /// Inlined with a known length, its loop would be unrolled before it is vectorised, and end up slower.
    #[inline(never)]
    fn append_digits(&self, stage: &Stage, cells: &[u8], stride: usize, numbers: &mut [u16]) {
        self.simd.vectorise(
            #[inline(always)]
            || {
                let base = self.diagram.states as u16;
                for cell in &stage.cells {
                    let digits = &cells[cell / 3 * stride + cell % 3..][..numbers.len()];
                    for (number, &digit) in numbers.iter_mut().zip(digits) {
                        // Those between the rows mean nothing, and may overflow.
                        *number = number.wrapping_mul(base).wrapping_add(digit.into());
                    }
                }
            },
        );
    }

    fn results_one_by_one(&self, cells: &[u8], stride: usize, results: &mut [u16]) {
        for (at, result) in results.iter_mut().enumerate() {
            *result =
                self.diagram.result(&std::array::from_fn(|i| cells[at + i / 3 * stride + i % 3])) as u16;
        }
    }
}

fn merge_layers(diagram: &Diagram) -> Result<Option<Vec<Stage>>> {
    let branches = |&node: &u32| &diagram.nodes[node as usize..][..diagram.states];
    let (mut stages, mut cells, mut nodes) = (Vec::new(), Vec::new(), vec![diagram.root]);
    for &cell in diagram.cells.iter() {
        budget::check()?;
        let is_ignored = nodes.iter().map(branches).all(|node| node.iter().all(|&branch| branch == node[0]));
        if is_ignored {
            nodes.iter_mut().for_each(|node| *node = branches(node)[0]);
            continue;
        }
        if nodes.len() * diagram.states > MAX_MERGED {
            stages.push(Stage { cells: std::mem::take(&mut cells), table: keep_distinct(&mut nodes) });
        }
        if nodes.len() * diagram.states > MAX_ENTRIES {
            return Ok(None);
        }
        nodes = nodes.iter().flat_map(branches).copied().collect();
        cells.push(cell);
    }
    stages.push(Stage { cells, table: nodes.into_iter().map(|result| result as u16).collect() });
    Ok(Some(stages))
}

/// Leaves one of each node, and returns where each of the old ones now is.
fn keep_distinct(nodes: &mut Vec<u32>) -> Vec<u16> {
    let (all, mut places) = (std::mem::take(nodes), FxHashMap::default());
    let place = |node| {
        *places.entry(node).or_insert_with(|| {
            nodes.push(node);
            (nodes.len() - 1) as u16
        })
    };
    all.into_iter().map(place).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tree::mix;

    /// A rule whose layers have about `width` different nodes.
    fn of_width(states: usize, width: u64) -> Diagram {
        let read = |&digest: &u64, cell, state: u8| mix(digest << 4 | cell as u64, state.into()) % width;
        Diagram::fold(states, &[4, 0, 8, 5, 1], 0, read, |&digest| Ok((digest % states as u64) as u8))
            .unwrap()
    }

    #[test]
    fn diagrams_of_any_width_give_their_own_results() {
        for (states, width, stages) in
            [(3, 9, Some(1)), (29, 50, Some(4)), (256, 256, Some(5)), (256, 400, None)]
        {
            let mut lookup = Lookup::new(of_width(states, width)).unwrap();
            assert_eq!(lookup.stages.as_ref().map(Vec::len), stages);
            let cells: Vec<u8> = (0..22 * 20 + 2).map(|at| (mix(width, at) % states as u64) as u8).collect();
            for simd in Simd::supported() {
                lookup.simd = simd;
                let mut results = [[0; 20]; 20];
                lookup.results::<18, 20>(&cells, &mut results);
                for (at, &result) in results.as_flattened().iter().enumerate().filter(|(at, _)| at % 20 < 18)
                {
                    let block = [0, 1, 2, 20, 21, 22, 40, 41, 42].map(|offset| cells[at + offset]);
                    assert_eq!(u32::from(result), lookup.diagram.result(&block), "{states} states at {at}");
                }
            }
        }
    }
}
