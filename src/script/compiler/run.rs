//! [`Run`]: what machine code and its helpers share from its entry to its return.

use std::any::Any;
use std::mem::ManuallyDrop;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use rhai::{Dynamic, EvalAltResult, ImmutableString, Position};

use super::cell::operation::OpenGrid;
use super::program::MAX_OPERANDS;
use super::state::{Compiler, Repeat};
use crate::budget;
use crate::script::internals::compiling::interpreter::Interpreter;
use crate::script::internals::compiling::operation::Evaluated;

/// The statuses that machine code and its helpers give.
pub(super) const DONE: i64 = 0;
pub(super) const FAILED: i64 = 1;
/// A loop has met `return`, or has no more items.
pub(super) const RETURNED: i64 = 2;

/// Rounds and calls between two looks at the budget.
pub(super) const FUEL: i64 = 1024;

/// The values here are only the words of values that machine code owns or borrows, so they are never dropped.
pub(super) struct Run<'a> {
    pub fuel: i64,
    /// The address of the inputs' addresses.
    pub inputs: usize,
    /// The address that the profiler reads the running line from.
    pub line: usize,
    /// The address of the words that [`CellKind::table`](super::cell::operation::CellKind::table) gives.
    pub table: usize,
    pub grid: Option<OpenGrid>,
    /// The bits of a number that a helper gives.
    pub answer: i64,
    pub subject: ManuallyDrop<Dynamic>,
    pub operands: ManuallyDrop<[Dynamic; MAX_OPERANDS]>,
    /// Machine code takes this over.
    pub result: ManuallyDrop<Dynamic>,
    /// What a missing key is read as.
    pub unit: Dynamic,
    /// The addresses of the last map and key that were looked up, and of the entry, since `key in map` is mostly
    /// followed by `map[key]`. Whatever might change or free either of them forgets it.
    pub last_entry: Option<((usize, usize), usize)>,
    /// For the address of a site, the function that it last called and a quick way to call that. They end with the
    /// run, since they hold the code that holds the site.
    pub repeats: Vec<(usize, ImmutableString, Repeat)>,
    /// Some arguments of `exp`, as bits, with its results. A model mostly asks for the same few, as chances.
    pub exponentials: [(u64, f64); 8],
    pub error: Option<Box<EvalAltResult>>,
    /// The errors of the `catch` blocks that are running.
    #[expect(clippy::vec_box)]
    pub caught: Vec<Box<EvalAltResult>>,
    pub compiler: &'a Compiler,
    pub interpreter: Interpreter<'a>,
    /// It cannot unwind through machine code, so it waits here.
    panic: Option<Box<dyn Any + Send>>,
}

impl<'a> Run<'a> {
    pub fn new(compiler: &'a Compiler, interpreter: Interpreter<'a>, inputs: &[usize]) -> Self {
        const UNIT: ManuallyDrop<Dynamic> = ManuallyDrop::new(Dynamic::UNIT);
        Self {
            fuel: FUEL,
            inputs: inputs.as_ptr().expose_provenance(),
            line: compiler.profile.get().map_or(0, |profile| profile.running.as_ptr().expose_provenance()),
            table: 0,
            grid: None,
            answer: 0,
            subject: UNIT,
            operands: ManuallyDrop::new([Dynamic::UNIT; MAX_OPERANDS]),
            result: UNIT,
            unit: Dynamic::UNIT,
            last_entry: None,
            repeats: Vec::new(),
            exponentials: [(0, 1.0); 8],
            error: None,
            caught: Vec::new(),
            compiler,
            interpreter,
            panic: None,
        }
    }

    /// Does a helper's work, and gives the status.
    #[inline(always)]
    pub fn attempt(&mut self, work: impl FnOnce(&mut Self) -> Result<i64, Box<EvalAltResult>>) -> i64 {
        self.last_entry = None;
        let outcome = catch_unwind(AssertUnwindSafe(|| work(self))).unwrap_or_else(|panic| {
            self.panic = Some(panic);
            Err(EvalAltResult::ErrorTerminated(Dynamic::UNIT, Position::NONE).into())
        });
        outcome.unwrap_or_else(|error| {
            self.error = Some(error);
            FAILED
        })
    }

    pub fn give(&mut self, result: Dynamic) -> i64 {
        self.result = ManuallyDrop::new(result);
        DONE
    }

    pub fn take_error(&mut self) -> Box<EvalAltResult> {
        self.error.take().expect("what fails leaves its error")
    }

    /// The outcome, once machine code has given this status.
    pub fn finish(&mut self, status: i64) -> Evaluated {
        self.last_entry = None;
        if let Some(panic) = self.panic.take() {
            resume_unwind(panic);
        }
        if status == FAILED { Err(self.take_error()) } else { Ok(self.result.take()) }
    }
}

/// Fails as Rhai does between two operations, once the run must end.
pub(super) fn check_budget(at: Position) -> Result<(), Box<EvalAltResult>> {
    budget::check_between_operations()
        .map_err(|stop| EvalAltResult::ErrorTerminated(stop.to_string().into(), at).into())
}

/// An error as it leaves a call of a script's function.
pub(super) fn out_of_call(
    mut error: Box<EvalAltResult>,
    name: &str,
    module: &str,
    at: Position,
) -> Box<EvalAltResult> {
    if error.is_system_exception() || matches!(*error, EvalAltResult::Exit(..)) {
        error.set_position(at);
        return error;
    }
    EvalAltResult::ErrorInFunctionCall(name.into(), module.into(), error, at).into()
}
