//! Compiling any table into a short list of bitwise selections: a decision diagram.
//!
//! Each gate asks about two cells at once, since storing a gate's result costs more than its logic.

use super::gates::{ALWAYS, NEVER};
use super::program::{FIRST_SPARE, Place, RUN, place_of};
use crate::rule::block::table::Table;

/// Where the first gate writes, after the opposite of the seed cell. Each gate writes the next place.
pub(crate) const FIRST_GATE: Place = FIRST_SPARE + RUN as Place;

/// Gates that compute a rule for many cells at once. A block's cells are numbered in reading order.
#[derive(Clone)]
pub(crate) struct Decisions {
    pub seed: usize,
    pub layers: Vec<Layer>,
    pub output: Place,
}

#[derive(Clone)]
pub(crate) struct Layer {
    pub cells: [usize; 2],
    /// The places to choose when neither cell is alive, the first, the second, and both.
    pub gates: Vec<[Place; 4]>,
}

impl Decisions {
    /// The size depends on the order in which cells are tested, so pairs are swapped while it helps.
    pub(super) fn new(table: &Table) -> Self {
        let mut order = [4, 0, 1, 2, 5, 8, 7, 6, 3];
        let mut best = Self::in_order(table, &order);
        loop {
            let before = best.gate_count();
            for (a, b) in (0..9).flat_map(|a| (0..a).map(move |b| (a, b))) {
                order.swap(a, b);
                let candidate = Self::in_order(table, &order);
                if candidate.gate_count() < best.gate_count() { best = candidate } else { order.swap(a, b) }
            }
            if best.gate_count() == before {
                return best;
            }
        }
    }

    /// At most 64 + 16 + 4 + 1.
    pub fn gate_count(&self) -> usize {
        self.layers.iter().map(|layer| layer.gates.len()).sum()
    }

    /// Roughly the time that it takes, in the units of `Program::cost`.
    pub(super) fn cost(&self) -> usize {
        7 * self.gate_count() + 4
    }

    fn in_order(table: &Table, order: &[usize; 9]) -> Self {
        let lives = |index: usize| {
            table[(0..9).map(|depth| (index >> depth & 1) << (8 - order[depth])).sum::<usize>()]
        };
        let leaves = [place_of(NEVER), place_of(order[0]), FIRST_SPARE, place_of(ALWAYS)];
        let mut places: Vec<Place> = (0..256)
            .map(|pair| leaves[2 * usize::from(lives(2 * pair)) + usize::from(lives(2 * pair + 1))])
            .collect();
        let (mut layers, mut first) = (Vec::new(), FIRST_GATE);
        for &cells in order[1..].as_chunks().0 {
            let mut gates: Vec<[Place; 4]> = Vec::new();
            let mut place_for = |choices: &[Place; 4]| {
                if *choices == [choices[0]; 4] {
                    return choices[0];
                }
                let index = gates.iter().position(|gate| gate == choices).unwrap_or(gates.len());
                if index == gates.len() {
                    gates.push(*choices);
                }
                first + (index * RUN) as Place
            };
            places = places.as_chunks().0.iter().map(&mut place_for).collect();
            first += (gates.len() * RUN) as Place;
            layers.push(Layer { cells, gates });
        }
        Self { seed: order[0], layers, output: places[0] }
    }
}
