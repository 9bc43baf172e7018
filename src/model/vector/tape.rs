//! [`Tape`]: a formula as instructions, which keep as much as they can in the accumulator.

use super::formula::{Binary, Formula, Id, Source, Term, Unary};

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Operand {
    None,
    /// It is as wide as the accumulator, and holds a constant or a term that is needed again.
    Slot(usize),
    /// A row of one of the sources, and the distance from the cell.
    Source(usize, i32, i32),
    Output(usize),
}

/// The commonest operators have codes of their own, which saves a second jump.
#[derive(Clone, Copy)]
pub(super) enum Code {
    Load,
    Store,
    /// Stores straight into the row of the real field with this number among the outputs.
    Give(usize),
    /// These three take both operands, and the first two set the accumulator.
    Sum,
    Product,
    AddTwo,
    Add,
    Subtract,
    SubtractFrom,
    Multiply,
    AddNumber(f64),
    Scale(f64),
    AddScaled(f64),
    /// With the flag, the accumulator is the second operand.
    Binary(Binary, bool),
    Unary(Unary),
    /// The accumulator is the mask.
    Select,
}

#[derive(Default)]
pub(super) struct Tape {
    pub instructions: Vec<(Code, [Operand; 2])>,
    /// What each slot starts with.
    pub slots: Vec<f64>,
    pub sources: Vec<Source>,
    pub outputs: usize,
}

struct Writer<'a> {
    formula: &'a Formula,
    tape: Tape,
    /// For each term, how often it is still to be used, and where it is if that is in memory.
    uses: Vec<usize>,
    homes: Vec<Option<Operand>>,
    free_slots: Vec<usize>,
}

impl Term {
    fn operands(self) -> impl Iterator<Item = Id> {
        let operands = match self {
            Self::Constant(_) | Self::Load(..) => [None; 3],
            Self::Unary(_, a) => [Some(a), None, None],
            Self::Binary(_, a, b) => [Some(a), Some(b), None],
            Self::Select(mask, a, b) => [mask, a, b].map(Some),
        };
        operands.into_iter().flatten()
    }
}

impl Tape {
    pub fn of(formula: &Formula, outputs: &[Id], is_real: impl Fn(usize) -> bool) -> Self {
        let mut uses = vec![0; formula.terms.len()];
        outputs.iter().for_each(|&output| uses[output] += 1);
        for (id, term) in formula.terms.iter().enumerate().rev() {
            let is_used = usize::from(uses[id] > 0);
            term.operands().for_each(|operand| uses[operand] += is_used);
        }
        let tape = Self { outputs: outputs.len(), ..Self::default() };
        let mut writer =
            Writer { formula, tape, homes: vec![None; uses.len()], uses, free_slots: Vec::new() };
        for (index, &output) in outputs.iter().enumerate() {
            writer.accumulate(output);
            writer.push(if is_real(index) { Code::Give(index) } else { Code::Store }, Operand::Output(index));
        }
        writer.tape
    }
}

impl Writer<'_> {
    fn push(&mut self, code: Code, operand: Operand) {
        let last = self.tape.instructions.last_mut();
        let (last, both) = match (last, code) {
            (Some(last @ (Code::Load, _)), Code::Add) => (last, Code::Sum),
            (Some(last @ (Code::Load, _)), Code::Multiply) => (last, Code::Product),
            (Some(last @ (Code::Add, _)), Code::Add) => (last, Code::AddTwo),
            _ => return self.tape.instructions.push((code, [operand, Operand::None])),
        };
        *last = (both, [last.1[0], operand]);
    }

    fn is_in_memory(&self, id: Id) -> bool {
        self.homes[id].is_some() || matches!(self.formula.terms[id], Term::Constant(_) | Term::Load(..))
    }

    fn new_slot(&mut self, start: f64) -> usize {
        self.tape.slots.push(start);
        self.tape.slots.len() - 1
    }

    /// Works the term out, unless it is in memory.
    fn put_in_memory(&mut self, id: Id) {
        if !self.is_in_memory(id) {
            self.work_out(id);
            self.store(id);
        }
    }

    fn store(&mut self, id: Id) {
        let slot = Operand::Slot(self.free_slots.pop().unwrap_or_else(|| self.new_slot(0.0)));
        self.homes[id] = Some(slot);
        self.push(Code::Store, slot);
    }

    /// Uses up a term that is in memory, for the very next instruction.
    fn operand(&mut self, id: Id) -> Operand {
        self.uses[id] -= 1;
        match (self.formula.terms[id], self.homes[id]) {
            (Term::Constant(_), Some(home)) => home,
            (Term::Constant(bits), None) => {
                let slot = Operand::Slot(self.new_slot(f64::from_bits(bits)));
                *self.homes[id].insert(slot)
            }
            (Term::Load(source, dx, dy), _) => {
                let sources = &mut self.tape.sources;
                let known = sources.iter().position(|&known| known == source).unwrap_or(sources.len());
                sources.extend((known == sources.len()).then_some(source));
                Operand::Source(known, dx, dy)
            }
            (_, Some(Operand::Slot(slot))) => {
                self.free_slots.extend((self.uses[id] == 0).then_some(slot));
                Operand::Slot(slot)
            }
            _ => unreachable!("the term has been stored"),
        }
    }

    /// Uses up a term, by leaving it in the accumulator.
    fn accumulate(&mut self, id: Id) {
        if self.is_in_memory(id) {
            let operand = self.operand(id);
            return self.push(Code::Load, operand);
        }
        self.work_out(id);
        self.uses[id] -= 1;
        if self.uses[id] > 0 {
            self.store(id);
        }
    }

    /// If the term is something in memory times a number, and is needed only once: those two.
    fn scaled(&self, id: Id) -> Option<(Id, f64)> {
        let Term::Binary(Binary::Multiply, value, factor) = self.formula.terms[id] else { return None };
        let factor = self.formula.known(factor)?;
        (self.uses[id] == 1 && self.homes[id].is_none() && self.is_in_memory(value))
            .then_some((value, factor))
    }

    fn work_out(&mut self, id: Id) {
        match self.formula.terms[id] {
            Term::Unary(operator, a) => {
                self.accumulate(a);
                self.push(Code::Unary(operator), Operand::None);
            }
            Term::Binary(operator, a, b) => self.binary(operator, a, b),
            Term::Select(mask, a, b) => {
                [b, a].into_iter().for_each(|id| self.put_in_memory(id));
                self.accumulate(mask);
                let operands = [a, b].map(|id| self.operand(id));
                self.tape.instructions.push((Code::Select, operands));
            }
            Term::Constant(_) | Term::Load(..) => unreachable!("it is in memory"),
        }
    }

    fn binary(&mut self, operator: Binary, a: Id, b: Id) {
        let sign = if operator == Binary::Subtract { -1.0 } else { 1.0 };
        let (code, first, second) = match (operator, self.formula.known(b), self.scaled(b)) {
            (Binary::Add | Binary::Subtract, Some(number), _) => (Code::AddNumber(sign * number), a, None),
            (Binary::Multiply, Some(number), _) => (Code::Scale(number), a, None),
            (Binary::Add | Binary::Subtract, _, Some((value, factor))) => {
                (Code::AddScaled(sign * factor), a, Some(value))
            }
            _ => {
                // The first is worked out first, since a long chain leans that way.
                let is_swapped = !self.is_in_memory(b);
                let code = match (operator, is_swapped) {
                    (Binary::Add, _) => Code::Add,
                    (Binary::Multiply, _) => Code::Multiply,
                    (Binary::Subtract, false) => Code::Subtract,
                    (Binary::Subtract, true) => Code::SubtractFrom,
                    _ => Code::Binary(operator, is_swapped),
                };
                if is_swapped { (code, b, Some(a)) } else { (code, a, Some(b)) }
            }
        };
        second.into_iter().for_each(|id| self.put_in_memory(id));
        self.accumulate(first);
        let operand = second.map_or(Operand::None, |id| self.operand(id));
        self.push(code, operand);
    }
}
