//! [`Lowering`]: the state of a closure's run on terms, and parting and joining the cells where their ways differ.

use super::values::{Value, Whole};
use crate::budget;
use crate::model::stepping::OpenCells;
use crate::model::vector::{Binary, Formula, Id, LARGEST_LOADED};
use crate::script::compiler::translate::Program;

/// With more terms, machine code that takes only its own way is quicker.
const MAX_TERMS: usize = 4000;
/// This ends a loop that only running it could end. It takes a few hundredths of a second.
const MAX_WORK: usize = 400_000;
/// A whole number is tried with at most this many values.
const MAX_CASES: f64 = 256.0;
/// Of choices and calls within each other, for the stack's sake.
const MAX_DEPTH: usize = 400;

/// Some of the cells, at one point of the closure.
#[derive(Clone)]
pub(super) struct State {
    /// The mask of those cells.
    pub active: Id,
    /// Those of the running function.
    pub variables: Vec<Value>,
    /// How many random numbers each has drawn.
    pub draws: Id,
}

/// The cells that have left by one kind of jump, with the values that they took along.
pub(super) type Leavers = Vec<(State, Value)>;

/// Its methods give nothing if the closure cannot be done as vectors.
pub(super) struct Lowering<'a> {
    pub program: &'a Program,
    pub open: &'a OpenCells,
    pub inputs: Vec<Value>,
    pub formula: Formula,
    pub state: State,
    /// The mask of the cells that are left to machine code.
    pub unusual: Id,
    pub breaks: Leavers,
    pub continues: Leavers,
    pub returns: Leavers,
    work: usize,
    depth: usize,
}

impl<'a> Lowering<'a> {
    pub fn new(program: &'a Program, open: &'a OpenCells) -> Self {
        let mut formula = Formula::default();
        let state = State { active: formula.mask(true), variables: Vec::new(), draws: formula.number(0.0) };
        let (unusual, inputs, breaks, continues, returns) =
            (formula.mask(false), vec![], vec![], vec![], vec![]);
        Self { program, open, inputs, formula, state, unusual, breaks, continues, returns, work: 0, depth: 0 }
    }

    /// Does one step of the work, if there is room for it.
    pub fn step(&mut self, cost: usize, work: impl FnOnce(&mut Self) -> Option<Value>) -> Option<Value> {
        if self.is_idle() {
            return Some(Value::Never);
        }
        (self.work, self.depth) = (self.work + cost, self.depth + 1);
        (self.work < MAX_WORK && self.depth < MAX_DEPTH && self.formula.len() < MAX_TERMS).then_some(())?;
        budget::check().ok()?;
        let value = work(self)?;
        self.depth -= 1;
        Some(if self.is_idle() { Value::Never } else { value })
    }

    /// Whether no cell is here.
    pub fn is_idle(&self) -> bool {
        self.formula.known_mask(self.state.active) == Some(false)
    }

    /// The cells that are here go elsewhere.
    pub fn leave(&mut self) -> State {
        let state = self.state.clone();
        self.state.active = self.formula.mask(false);
        state
    }

    pub fn unusual_if(&mut self, mask: Id) {
        let here = self.formula.binary(Binary::And, self.state.active, mask);
        self.unusual = self.formula.binary(Binary::Or, self.unusual, here);
    }

    pub fn unusual_unless(&mut self, test: Binary, a: Id, b: Id) {
        let holds = self.formula.binary(test, a, b);
        let fails = self.formula.not(holds);
        self.unusual_if(fails);
    }

    /// For an error that all the cells here meet.
    pub fn fail(&mut self) -> Option<Value> {
        self.unusual_if(self.state.active);
        self.leave();
        Some(Value::Never)
    }

    /// The same number, for which a cell is unusual if it lies outside a range.
    pub fn within(&mut self, whole: Whole, least: f64, most: f64) -> Whole {
        let [low, high] = [least, most].map(|limit| self.formula.number(limit));
        if whole.least < least {
            self.unusual_unless(Binary::AtMost, low, whole.id);
        }
        if whole.most > most {
            self.unusual_unless(Binary::AtMost, whole.id, high);
        }
        Whole { id: whole.id, least: whole.least.max(least).min(most), most: whole.most.min(most).max(least) }
    }

    /// A whole number that is known to lie in a range. It is checked if that is too wide.
    pub fn int(&mut self, id: Id, least: f64, most: f64) -> Value {
        let (least, most) = self.formula.known(id).map_or((least, most), |number| (number, number));
        let whole = Whole { id, least, most };
        Value::Int(if whole.size() <= Whole::LARGEST {
            whole
        } else {
            self.within(whole, -LARGEST_LOADED, LARGEST_LOADED)
        })
    }

    /// Does `way(true)` for the cells where a mask holds, and `way(false)` for the rest.
    pub fn fork(&mut self, mask: Id, way: &mut dyn FnMut(&mut Self, bool) -> Option<Value>) -> Option<Value> {
        if let Some(holds) = self.formula.known_mask(mask) {
            return way(self, holds);
        }
        self.step(self.state.variables.len() / 4 + 1, |this| {
            let (before, opposite) = (this.state.clone(), this.formula.not(mask));
            let parts = [mask, opposite].map(|mask| this.formula.binary(Binary::And, before.active, mask));
            this.state.active = parts[0];
            let then = this.step(0, |this| way(this, true))?;
            let first = std::mem::replace(&mut this.state, State { active: parts[1], ..before });
            let otherwise = this.step(0, |this| way(this, false))?;
            let have_all_stayed = [first.active, this.state.active] == parts;
            let value = this.join(mask, (first, then), otherwise);
            if have_all_stayed {
                this.state.active = before.active;
            }
            Some(value)
        })
    }

    /// Adds other cells, which the mask tells from those that are here.
    fn join(&mut self, mask: Id, (others, theirs): (State, Value), own: Value) -> Value {
        if self.is_idle() {
            self.state = others;
            return theirs;
        }
        let (formula, state) = (&mut self.formula, &mut self.state);
        if formula.known_mask(others.active) == Some(false) {
            return own;
        }
        for (own, theirs) in state.variables.iter_mut().zip(&others.variables) {
            *own = Value::chosen(formula, mask, theirs, own);
        }
        state.draws = formula.select(mask, others.draws, state.draws);
        state.active = formula.binary(Binary::Or, others.active, state.active);
        Value::chosen(formula, mask, &theirs, &own)
    }

    /// Takes in the cells that have jumped to here. Those that were here have the value `own`.
    pub fn gather(&mut self, leavers: Leavers, own: Value) -> Value {
        leavers.into_iter().rev().fold(own, |own, leaver| self.join(leaver.0.active, leaver, own))
    }

    /// Does `work` for each kind that the values may be of.
    pub fn each_kind(
        &mut self,
        values: &[Value],
        work: &mut dyn FnMut(&mut Self, &[Value]) -> Option<Value>,
    ) -> Option<Value> {
        let Some((index, Value::Either(mask, both))) =
            values.iter().enumerate().find(|(_, value)| matches!(value, Value::Either(..)))
        else {
            return self.step(1, |this| work(this, values));
        };
        self.fork(*mask, &mut |this, holds| {
            let mut values = values.to_vec();
            values[index] = both[usize::from(!holds)].clone();
            this.each_kind(&values, work)
        })
    }

    /// Does `work` for each value that a whole number may have.
    pub fn each_case(
        &mut self,
        whole: Whole,
        work: &mut dyn FnMut(&mut Self, i64) -> Option<Value>,
    ) -> Option<Value> {
        if whole.least == whole.most {
            return work(self, whole.least as i64);
        }
        (whole.most - whole.least < MAX_CASES).then_some(())?;
        let middle = ((whole.least + whole.most) / 2.0).floor();
        let is_low = self.formula.with_number(Binary::AtMost, whole.id, middle);
        self.fork(is_low, &mut |this, is_low| {
            this.each_case(
                if is_low { Whole { most: middle, ..whole } } else { Whole { least: middle + 1.0, ..whole } },
                work,
            )
        })
    }
}
