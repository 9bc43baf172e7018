//! A network of two-input gates over a block's cells, in which no function is built twice.

use std::collections::HashMap;
use std::ops::{BitAnd, BitOr, BitXor, Not};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Gate {
    And,
    Or,
    Xor,
    /// The first and not the second.
    Without,
}

impl Gate {
    pub fn apply<T>(self, a: T, b: T) -> T
    where
        T: BitAnd<Output = T> + BitOr<Output = T> + BitXor<Output = T> + Not<Output = T>,
    {
        match self {
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Without => a & !b,
        }
    }
}

/// An input or a gate's output, by number. Inputs 0 to 8 are the cells in reading order.
pub(crate) type Wire = usize;

pub(super) const ALIVE: Wire = 4;
/// The bits of the number of live cells in the block, lowest first.
pub(crate) const TOTAL: [Wire; 4] = [9, 10, 11, 12];
pub(crate) const ALWAYS: Wire = 13;
pub(crate) const NEVER: Wire = 14;
pub(super) const INPUTS: usize = 15;

/// A bit for each of the 512 blocks.
type Values = [u64; 8];

#[derive(Clone)]
pub(super) struct Network {
    /// What drives each wire. A gate comes after its inputs.
    pub gates: Vec<Option<(Gate, Wire, Wire)>>,
    values: Vec<Values>,
    wires: HashMap<Values, Wire>,
}

impl Network {
    pub fn new() -> Self {
        let input = |wire: Wire, block: usize| match wire {
            0..9 => block >> (8 - wire) & 1 == 1,
            ALWAYS | NEVER => wire == ALWAYS,
            _ => block.count_ones() >> (wire - TOTAL[0]) & 1 == 1,
        };
        let word = |wire, word| (0..64).map(|bit| u64::from(input(wire, 64 * word + bit)) << bit).sum();
        let values: Vec<Values> = (0..INPUTS).map(|wire| std::array::from_fn(|i| word(wire, i))).collect();
        Self { gates: vec![None; INPUTS], wires: values.iter().copied().zip(0..).collect(), values }
    }

    pub fn value(&self, wire: Wire, block: usize) -> bool {
        self.values[wire][block / 64] >> (block % 64) & 1 == 1
    }

    pub fn add(&mut self, gate: Gate, a: Wire, b: Wire) -> Wire {
        let values = std::array::from_fn(|i| gate.apply(self.values[a][i], self.values[b][i]));
        *self.wires.entry(values).or_insert_with(|| {
            self.gates.push(Some((gate, a, b)));
            self.values.push(values);
            self.gates.len() - 1
        })
    }

    /// Where a wire is as `wanted`, within another.
    pub fn narrow(&mut self, within: Wire, wire: Wire, wanted: bool) -> Wire {
        self.add(if wanted { Gate::And } else { Gate::Without }, within, wire)
    }

    /// Where two wires are as wanted.
    pub fn both(&mut self, first: (Wire, bool), second: (Wire, bool)) -> Wire {
        match (first, second) {
            ((set, true), (other, wanted)) | ((other, wanted), (set, true)) => {
                self.narrow(set, other, wanted)
            }
            ((a, false), (b, false)) => {
                let either = self.add(Gate::Or, a, b);
                self.narrow(ALWAYS, either, false)
            }
        }
    }

    /// The bits of the number of wires that are set, lowest first.
    pub fn add_up(&mut self, mut wires: Vec<Wire>) -> [Wire; 4] {
        std::array::from_fn(|_| {
            let mut sum = wires.pop().unwrap_or(NEVER);
            let mut carries = Vec::new();
            for pair in wires.chunks(2) {
                let (a, b) = (pair[0], *pair.get(1).unwrap_or(&NEVER));
                let (one, two) = (self.add(Gate::Xor, a, b), self.add(Gate::And, a, b));
                let carry = self.add(Gate::And, one, sum);
                carries.push(self.add(Gate::Or, carry, two));
                sum = self.add(Gate::Xor, one, sum);
            }
            wires = carries;
            sum
        })
    }

    /// Adds to each wire's count of readers those that `wire` needs, and returns how many gates had none.
    pub fn read(&self, wire: Wire, readers: &mut Vec<usize>) -> usize {
        readers.resize(self.gates.len(), 0);
        readers[wire] += 1;
        match self.gates[wire] {
            Some((_, a, b)) if readers[wire] == 1 => 1 + self.read(a, readers) + self.read(b, readers),
            _ => 0,
        }
    }
}
