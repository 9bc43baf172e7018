//! Turning a network of gates into instructions for a machine with one accumulator.
//!
//! The accumulator stays in registers and an instruction does up to two gates, since reading an
//! instruction and storing a result each cost more than a gate.

use super::gates::{Gate, INPUTS, Network, TOTAL, Wire};

/// The rows that go through an instruction together.
pub(crate) const RUN: usize = 8;

/// Where the first of a value's `RUN` vectors is.
pub(crate) type Place = u16;

/// Each of the three columns of cells comes first, with a row above and below, and then a run for each
/// of the other inputs.
pub(crate) const fn place_of(input: Wire) -> Place {
    (if input < 9 { input % 3 * (RUN + 2) + input / 3 } else { 3 * (RUN + 2) + (input - 9) * RUN }) as Place
}

/// The first place that a program writes.
pub(crate) const FIRST_SPARE: Place = place_of(INPUTS);

/// A function of two values.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Operation {
    Second,
    And,
    Or,
    Xor,
    OnlyFirst,
    OnlySecond,
}

impl Operation {
    pub const ALL: [Self; 6] =
        [Self::Second, Self::And, Self::Or, Self::Xor, Self::OnlyFirst, Self::OnlySecond];

    fn of(gate: Gate, swapped: bool) -> Self {
        match gate {
            Gate::And => Self::And,
            Gate::Or => Self::Or,
            Gate::Xor => Self::Xor,
            Gate::Without if swapped => Self::OnlySecond,
            Gate::Without => Self::OnlyFirst,
        }
    }
}

/// `accumulator = outer(accumulator, inner(operands))`, which may then be stored.
#[derive(Clone, Copy)]
pub(crate) struct Instruction {
    /// `6 * outer + inner`, as one number so that it takes one jump.
    pub operations: u8,
    pub operands: [Place; 2],
    pub store: Option<Place>,
}

/// Instructions that leave a cell's next state at `output`.
#[derive(Clone)]
pub(crate) struct Program {
    pub instructions: Vec<Instruction>,
    pub output: Place,
    pub reads_total: bool,
    /// The place after the last that it uses.
    pub end: Place,
}

impl Program {
    pub(super) fn new(network: &Network, output: Wire) -> Self {
        let mut readers = Vec::new();
        network.read(output, &mut readers);
        let reads_total = TOTAL.iter().any(|&bit| readers[bit] > 0);
        let mut writer = Writer {
            network,
            places: (0..readers.len()).map(|wire| (wire < INPUTS).then(|| place_of(wire))).collect(),
            free: Vec::new(),
            program: Self { instructions: Vec::new(), output: 0, reads_total, end: FIRST_SPARE },
        };
        for (wire, &readers) in readers.iter().enumerate().skip(INPUTS) {
            // A single gate is cheaper to repeat a few times than to store.
            if readers > if writer.operand(wire).is_some() { 3 } else { 1 } {
                writer.compute(wire);
                writer.places[wire] = Some(writer.store());
            }
        }
        writer.compute(output);
        writer.program.output = writer.store();
        writer.program
    }

    /// Roughly the time that it takes, in loads of a vector.
    pub(super) fn cost(&self) -> usize {
        let each =
            self.instructions.iter().map(|instruction| if instruction.store.is_some() { 4 } else { 2 });
        each.sum::<usize>() + if self.reads_total { 12 } else { 0 }
    }
}

struct Writer<'a> {
    network: &'a Network,
    /// Where each wire is stored, if it is.
    places: Vec<Option<Place>>,
    free: Vec<Place>,
    program: Program,
}

/// The inner half of an instruction.
type Operand = (Operation, [Place; 2]);

impl Writer<'_> {
    fn operand(&self, wire: Wire) -> Option<Operand> {
        if let Some(place) = self.places[wire] {
            return Some((Operation::Second, [place; 2]));
        }
        let (gate, a, b) = self.network.gates[wire]?;
        Some((Operation::of(gate, false), [self.places[a]?, self.places[b]?]))
    }

    /// Leaves a wire's value in the accumulator.
    fn compute(&mut self, wire: Wire) {
        if let Some(operand) = self.operand(wire) {
            return self.push(Operation::Second, operand);
        }
        let (gate, a, b) = self.network.gates[wire].expect("every input has a place");
        for (first, second, swapped) in [(a, b, false), (b, a, true)] {
            if let Some(operand) = self.operand(second) {
                self.compute(first);
                return self.push(Operation::of(gate, swapped), operand);
            }
        }
        self.compute(a);
        let place = self.store();
        self.compute(b);
        self.push(Operation::of(gate, true), (Operation::Second, [place; 2]));
        self.free.push(place);
    }

    fn push(&mut self, outer: Operation, (inner, operands): Operand) {
        let operations = 6 * outer as u8 + inner as u8;
        self.program.instructions.push(Instruction { operations, operands, store: None });
    }

    /// Stores what was just computed.
    fn store(&mut self) -> Place {
        let place = self.free.pop().unwrap_or(self.program.end);
        self.program.end = self.program.end.max(place + RUN as Place);
        self.program.instructions.last_mut().expect("something was computed").store = Some(place);
        place
    }
}
