//! [`Spot`]: a loop or a function, which is compiled once interpreting it has cost as much as that will.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use rhai::{Dynamic, EvalAltResult, Position};
use smallvec::SmallVec;

use super::cell::operation::CellKind;
use super::machine::MachineCode;
use super::profile::Verdict;
use super::run::{RETURNED, Run};
use super::state::Compiler;
use super::surroundings::{Callee, Code, Given, Manner, Meaning, Refusal, Signature, Surroundings};
#[cfg(test)]
use super::tests::tally;
use super::translate::{Entry, MAX_SIZE, Program, translate};
use crate::script::host::stack::MAX_CALL_DEPTH;
use crate::script::internals::compiling::interpreter::{Interpreter, ScriptFunction};
use crate::script::internals::compiling::operation::{Evaluated, Expression};
use crate::script::syntax::tree::Kind;
use crate::{budget, memory};

/// Compiling anything at all costs as much as this many nodes.
const FIXED_COST: u64 = 30;
/// The memory that compiling takes for a while.
const BYTES_PER_NODE: u64 = 16 << 10;

pub(crate) struct Spot {
    id: u64,
    pub code: Rc<Code>,
    /// Where in that code the loop is. A function has none.
    loop_at: Option<Position>,
    /// The operations that Rhai has spent on it since it was last compiled.
    heat: Cell<u64>,
    /// The heat at which to try next.
    due: Cell<u64>,
    compiled: RefCell<Option<Rc<Compiled>>>,
    /// As it was last compiled for cells, if that can be used again.
    for_cells: RefCell<Option<Rc<Compiled>>>,
    pub verdict: Verdict,
}

pub(super) struct Compiled {
    machine: MachineCode,
    pub program: Program,
    /// Where the meanings of its calls were last found to hold.
    checked_in: Cell<u64>,
}

/// Whoever enters a spot.
pub(crate) trait Caller {
    /// The address is good until the spot has been run. Machine code writes to it only if `is_changed`.
    fn variable(&mut self, name: &str, is_changed: bool) -> Option<(Given, usize)>;
    fn interpreter<'a>(&'a mut self, compiler: &'a Compiler) -> Interpreter<'a>;

    /// As [`Surroundings::constant`].
    fn constant(&self, _name: &str) -> Option<Dynamic> {
        None
    }
}

/// Describes a variable for [`Caller::variable`], unless Rhai has it locked.
pub(crate) fn describe(value: &Dynamic) -> Option<(Given, usize)> {
    let is_locked = value.is_shared() && value.clone().write_lock::<Dynamic>().is_none();
    (!is_locked).then(|| (Given::of(value), std::ptr::from_ref(value).expose_provenance()))
}

impl Spot {
    pub fn new(compiler: &Compiler, code: Rc<Code>, loop_at: Option<Position>) -> Self {
        static IDS: AtomicU64 = AtomicU64::new(0);
        Self {
            id: IDS.fetch_add(1, Relaxed),
            code,
            loop_at,
            heat: Cell::new(0),
            due: Cell::new(2 * FIXED_COST * compiler.patience),
            compiled: RefCell::default(),
            for_cells: RefCell::default(),
            verdict: Verdict::default(),
        }
    }

    pub fn refuse_for_good(&self, reason: &str) {
        self.verdict.replace(Some(Err(Refusal::new(reason))));
        self.due.set(u64::MAX);
    }

    pub fn add_heat(&self, operations: u64) {
        self.heat.set(self.heat.get().saturating_add(operations));
    }

    pub fn is_compiled(&self) -> bool {
        self.compiled.borrow().is_some()
    }

    pub fn is_due(&self) -> bool {
        self.heat.get() >= self.due.get()
    }

    /// Runs it to its end in machine code. With no outcome nothing has happened, and it is for Rhai to go on.
    pub fn run(&self, compiler: &Compiler, caller: &mut dyn Caller) -> Option<Evaluated> {
        let compiled = self.compiled.borrow().clone();
        let (status, outcome) = compiled
            .and_then(|compiled| compiled.run(compiler, caller))
            .or_else(|| self.is_due().then(|| self.compile(compiler, caller))??.run(compiler, caller))?;
        Some(match outcome {
            Ok(value) if status == RETURNED && self.loop_at.is_some() => {
                Err(EvalAltResult::Return(value, Position::NONE).into())
            }
            outcome => outcome,
        })
    }

    /// Compiles a closure that is about to be called for every cell, so that there is no need to wait.
    pub(super) fn for_cells(
        &self,
        compiler: &Compiler,
        caller: &mut dyn Caller,
        kind: &CellKind,
    ) -> Result<Rc<Compiled>, Refusal> {
        let fits = |compiled: &Rc<Compiled>, caller: &mut dyn Caller| {
            compiled.program.cells.as_ref().is_some_and(|own| own.is_like(kind))
                && compiled.entering(compiler, caller, |_, _, _| ()).is_some()
        };
        if let Some(compiled) = self.for_cells.borrow().clone().filter(|compiled| fits(compiled, caller)) {
            return Ok(compiled);
        }
        if let Some(Err(refusal)) = self.verdict.borrow().clone().filter(|_| self.due.get() == u64::MAX) {
            return Err(refusal);
        }
        let entry = Entry { code: &self.code, resumed: None };
        let program = translate(entry, &mut Outside { compiler, caller }, &[], Some(kind.clone()), MAX_SIZE)?;
        let compiled = Compiled::of(program.ok_or_else(|| Refusal::new("it is too long"))?)?;
        self.for_cells.replace((!compiled.program.has_inputs_built_in).then(|| compiled.clone()));
        Ok(compiled)
    }

    fn compile(&self, compiler: &Compiler, caller: &mut dyn Caller) -> Option<Rc<Compiled>> {
        match self.try_compile(compiler, caller) {
            Ok(Some(compiled)) => {
                #[cfg(test)]
                tally::count(|tally| &mut tally.compiled);
                self.heat.set(0);
                self.verdict.replace(Some(Ok(())));
                self.compiled.replace(Some(compiled.clone()));
                self.due.set(self.due.get().max(1).saturating_mul(2));
                Some(compiled)
            }
            Ok(None) => {
                self.due.set(self.heat.get().saturating_add(self.heat.get() / 2 + 1));
                None
            }
            // What stood in the way may pass, as a lock or a missing variable does.
            Err(refusal) => {
                #[cfg(test)]
                tally::count(|tally| &mut tally.refused);
                self.verdict.replace(Some(Err(refusal)));
                self.due.set(self.heat.get().saturating_add(1000).saturating_mul(16));
                None
            }
        }
    }

    /// Gives nothing if it is too large to be worth it yet.
    fn try_compile(
        &self,
        compiler: &Compiler,
        caller: &mut dyn Caller,
    ) -> Result<Option<Rc<Compiled>>, Refusal> {
        let entry =
            self.entry().ok_or_else(|| Refusal::new("its line is too long to tell it from another loop"))?;
        let earned = self
            .heat
            .get()
            .checked_div(compiler.patience)
            .map_or(u64::MAX, |nodes| nodes.saturating_sub(FIXED_COST));
        let max_size = earned.min(budget::free_memory() / BYTES_PER_NODE).min(MAX_SIZE as u64) as usize;
        let earlier = self.compiled.borrow().clone();
        let earlier = earlier.as_ref().map_or(&[][..], |compiled| &compiled.program.inputs);
        translate(entry, &mut Outside { compiler, caller }, earlier, None, max_size)?
            .map(Compiled::of)
            .transpose()
    }

    fn entry(&self) -> Option<Entry<'_>> {
        let Some(at) = self.loop_at else { return Some(Entry { code: &self.code, resumed: None }) };
        let mut loops = Vec::new();
        for statement in &self.code.tree.body {
            statement.walk(&mut |node| {
                if node.at == at
                    && matches!(node.kind, Kind::For { .. } | Kind::While { .. } | Kind::Do { .. })
                {
                    loops.push(node);
                }
            });
        }
        (loops.len() == 1).then(|| Entry { code: &self.code, resumed: Some(loops[0]) })
    }
}

impl Compiled {
    fn of(program: Program) -> Result<Rc<Self>, Refusal> {
        let machine = MachineCode::of(&program).map_err(Refusal::new)?;
        Ok(Rc::new(Self { machine, program, checked_in: Cell::new(0) }))
    }

    /// Gives the status and the outcome, unless the code was made for other surroundings.
    fn run(&self, compiler: &Compiler, caller: &mut dyn Caller) -> Option<(i64, Evaluated)> {
        self.entering(compiler, caller, |machine, mut run, depth| {
            let status = machine.enter(&mut run, depth, 0);
            (status, run.finish(status))
        })
    }

    /// Lets `work` run it, any number of times, unless it was made for other surroundings. Code for cells must
    /// not be run until its run has a grid that suits it, and that one's table.
    pub fn entering<T>(
        &self,
        compiler: &Compiler,
        caller: &mut dyn Caller,
        work: impl FnOnce(&MachineCode, Run<'_>, usize) -> T,
    ) -> Option<T> {
        let setting = caller.interpreter(compiler).setting();
        if self.checked_in.get() != setting {
            let outside = &mut Outside { compiler, caller };
            self.program
                .meanings
                .iter()
                .all(|(call, meaning)| outside.meaning(call) == *meaning)
                .then_some(())?;
            self.checked_in.set(setting);
        }
        let calls = if self.program.functions.len() > 1 { MAX_CALL_DEPTH } else { 1 };
        if memory::stack::is_short((calls * self.machine.largest_frame) as u64 + budget::STACK_MARGIN) {
            return None;
        }
        // It has room for all, so that none moves.
        let mut looked_up =
            Vec::with_capacity(self.program.inputs.iter().filter(|input| input.look_up.is_some()).count());
        let mut addresses = SmallVec::<[usize; 16]>::new();
        for input in &self.program.inputs {
            let (given, address) = match &input.look_up {
                Some(name) => {
                    looked_up.push(caller.interpreter(compiler).look_up(name)?);
                    looked_up
                        .last()
                        .and_then(describe)
                        .map(|(given, address)| (Given { is_constant: true, ..given }, address))?
                }
                None => caller.variable(&input.name, input.is_changed)?,
            };
            (given.joined(input.given) == input.given).then_some(())?;
            addresses.push(address);
        }
        let interpreter = caller.interpreter(compiler);
        let (depth, run) = (interpreter.depth(), Run::new(compiler, interpreter, &addresses));
        Some(compiler.as_manner(Manner::Compiled, || work(&self.machine, run, depth)))
    }
}

struct Outside<'a> {
    compiler: &'a Compiler,
    caller: &'a mut dyn Caller,
}

impl Surroundings for Outside<'_> {
    fn variable(&mut self, name: &str) -> Option<Given> {
        self.caller.variable(name, false).map(|(given, _)| given)
    }

    fn constant(&mut self, name: &str) -> Option<Dynamic> {
        self.caller.constant(name)
    }

    fn look_up(&mut self, name: &Expression) -> Option<Dynamic> {
        self.caller.interpreter(self.compiler).look_up(name)
    }

    fn meaning(&mut self, call: &Signature) -> Meaning {
        let may_be_member = call.is_method && self.compiler.members.borrow().contains(&call.name);
        match self.caller.interpreter(self.compiler).script_function(
            &call.name,
            call.arguments,
            call.is_method,
        ) {
            None if may_be_member => Meaning::BuiltinOrMember,
            None => Meaning::Builtin,
            Some(ScriptFunction { spot, module }) => match spot.try_cast::<Rc<Spot>>() {
                Some(spot) if !may_be_member && spot.due.get() < u64::MAX => {
                    Meaning::Script(Callee { id: spot.id, code: Rc::clone(&spot.code), module })
                }
                _ => Meaning::Unknown,
            },
        }
    }
}
