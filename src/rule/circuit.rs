//! Compiling any table into a short list of bitwise selections: a decision diagram.
//!
//! Each gate asks about two cells at once, since storing a gate's result costs more than its logic.

use super::Table;

/// Slots 0 to 3 are all zeros, the seed cell, its opposite and all ones. Each gate writes the next.
pub(crate) const FIRST_GATE: usize = 4;

/// Gates that compute a rule for many cells at once. A block's cells are numbered in reading order.
pub(crate) struct Circuit {
    pub seed: usize,
    pub layers: Vec<Layer>,
    pub output: u8,
}

pub(crate) struct Layer {
    pub cells: [usize; 2],
    /// The slots to choose when neither cell is alive, the first, the second, and both.
    pub gates: Vec<[u8; 4]>,
}

impl Circuit {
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

    /// At most 64 + 16 + 4 + 1, so a slot fits a byte.
    pub fn gate_count(&self) -> usize {
        self.layers.iter().map(|layer| layer.gates.len()).sum()
    }

    fn in_order(table: &Table, order: &[usize; 9]) -> Self {
        let lives = |index: usize| {
            table[(0..9).map(|depth| (index >> depth & 1) << (8 - order[depth])).sum::<usize>()]
        };
        let mut slots: Vec<u8> =
            (0..256).map(|pair| 2 * u8::from(lives(2 * pair)) + u8::from(lives(2 * pair + 1))).collect();
        let (mut layers, mut first) = (Vec::new(), FIRST_GATE);
        for &cells in order[1..].as_chunks().0 {
            let mut gates: Vec<[u8; 4]> = Vec::new();
            let mut slot_for = |choices: &[u8; 4]| {
                if *choices == [choices[0]; 4] {
                    return choices[0];
                }
                let index = gates.iter().position(|gate| gate == choices).unwrap_or(gates.len());
                if index == gates.len() {
                    gates.push(*choices);
                }
                (first + index) as u8
            };
            slots = slots.as_chunks().0.iter().map(&mut slot_for).collect();
            first += gates.len();
            layers.push(Layer { cells, gates });
        }
        Self { seed: order[0], layers, output: slots[0] }
    }
}
