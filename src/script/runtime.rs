//! Running code, and calling the handlers that it has left.

// Rhai marks what its `internals` feature offers as deprecated, to say that it may change.
#![allow(deprecated)]

use std::panic::{AssertUnwindSafe, catch_unwind};

use rhai::{
    Array, Blob, Dynamic, Engine, FnPtr, ImmutableString, NativeCallContext, NativeCallContextStore, Scope,
};

use super::call::{Failure, Outcome};
use super::host::Host;
use super::sources::Source;
use super::{diagnose, hints};
use crate::error::{Error, ErrorKind, Result};
use crate::int::Int;
use crate::{budget, memory};

/// The stack for calls, beside what deeply nested values take.
const CALL_STACK_BYTES: u64 = 256 << 20;

/// A function to call later, with the functions and imports that it could see.
pub(crate) struct Handler(FnPtr, NativeCallContextStore);

impl Handler {
    pub(super) fn new(function: FnPtr, context: &NativeCallContext<'_>) -> Self {
        Self(function, context.store_data())
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Runtime<'a> {
    pub engine: &'a Engine,
    pub host: &'a Host,
}

/// Rhai copies and drops nested values by recursion, so the stack must be as large as they can be.
/// Its pages take no memory until they are used.
pub(crate) fn on_large_stack<T>(work: impl FnOnce() -> T) -> T {
    let wanted = (budget::max_memory() / 2).saturating_mul(3).min(16 << 30) + CALL_STACK_BYTES;
    if stacker::remaining_stack().is_some_and(|left| left as u64 > CALL_STACK_BYTES / 2) {
        return work();
    }
    let mut sizes = (0..12).filter_map(|halvings| usize::try_from(wanted >> halvings).ok());
    stacker::grow(sizes.find(|&size| memory::can_map(size.saturating_add(size / 4))).unwrap_or(8 << 20), work)
}

/// Nothing more could run beside a value that is too large, so the variable that holds it is emptied.
fn empty_overgrown(scope: &mut Scope<'_>) -> Option<String> {
    let bytes = |value: &Dynamic| {
        let text = value.read_lock::<ImmutableString>().map(|text| text.len());
        let items = || value.read_lock::<Array>().map(|items| items.capacity() * size_of::<Dynamic>());
        text.or_else(items).or_else(|| value.read_lock::<Blob>().map(|bytes| bytes.capacity())).unwrap_or(0)
            as u64
    };
    let (name, ..) = scope
        .iter_raw()
        .find(|(.., value)| budget::holds_too_large_a_value() && bytes(value) > budget::max_memory() / 4)?;
    let name = name.to_owned();
    drop(scope.remove::<Dynamic>(&name));
    scope.push(name.as_str(), ());
    Some(name)
}

impl Runtime<'_> {
    /// Variables, functions and imports last until the next run.
    pub fn eval(self, source: Source) -> Result<Dynamic> {
        let host = self.host;
        let Some(mut scope) = host.scopes.iter().find_map(|scope| scope.try_borrow_mut().ok()) else {
            return Err(Error::invalid("a line of Rhai is running already"));
        };
        host.forget_warnings();
        if let Some(hint) = hints::mistaken_power(&source.text) {
            host.warn(&hint);
        }
        let code = host.sources.borrow_mut().add(source, &host.imports.borrow().prelude());
        let variables = scope.len();
        on_large_stack(|| {
            let outcome = self.guarded(|| {
                let own = self.engine.compile(code).map_err(|error| Failure::Script(error.into()))?;
                let program = host.functions.borrow().merge(&own);
                host.functions.replace(program.clone_functions_only());
                let value = self.engine.eval_ast_with_scope::<Dynamic>(&mut scope, &program);
                host.imports.borrow_mut().end_run(&own);
                Ok(value?)
            });
            outcome.map_err(|failure| {
                let error = diagnose::explain(failure, self, &scope);
                if error.kind() != ErrorKind::MemoryLimit {
                    return error;
                }
                scope.rewind(variables);
                match empty_overgrown(&mut scope) {
                    Some(name) => Error::new(
                        error.kind(),
                        format!("{error}\nThe variable `{name}` had outgrown the limit, and is now ()."),
                    ),
                    None => error,
                }
            })
        })
    }

    /// Turns a panic into an error, and sees a stop that a script has swallowed.
    fn guarded<T>(self, work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        self.host.last_error.take();
        let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
            self.host.in_step_handler.set(false);
            self.host.session.borrow_mut().end_group();
            Err(Error::invalid("the script was stopped by an internal error").into())
        });
        outcome.and_then(|value| Ok(budget::check().map(|()| value)?))
    }

    /// Does something that may call handlers, from outside any script.
    #[cfg(feature = "cli")]
    pub fn enter(self, work: impl FnOnce() -> Outcome<()>) -> Result<()> {
        on_large_stack(|| {
            self.guarded(work).map_err(|failure| diagnose::explain(failure, self, &Scope::new()))
        })
    }

    pub fn call(self, Handler(function, stored): &Handler) -> Outcome<()> {
        Ok(function.call_within_context::<Dynamic>(&stored.create_context(self.engine), ()).map(drop)?)
    }

    /// Steps at once, with the step handler after each generation. Its own steps do not call it.
    pub fn step(self, generations: &Int) -> Outcome<()> {
        let host = self.host;
        let handler = || host.step_handler.borrow().clone().filter(|_| !host.in_step_handler.get());
        if handler().is_none() || *generations <= 0 {
            return Ok(host.session.borrow_mut().step(generations)?);
        }
        self.as_one_action(|| {
            (0..generations.clamped()).try_for_each(|_| {
                host.session.borrow_mut().step(&1.into())?;
                let Some(handler) = handler() else { return Ok(()) };
                host.in_step_handler.set(true);
                let outcome = self.call(&handler);
                host.in_step_handler.set(false);
                outcome
            })
        })
    }

    /// Goes to a generation, forwards or as far back as the last edit.
    pub fn jump(self, generation: Int) -> Outcome<()> {
        let now = self.host.board().generation();
        if generation < now {
            return Ok(self.host.session.borrow_mut().rewind(generation)?);
        }
        self.step(&(generation - now))
    }

    /// One `undo` takes back all that `work` does.
    pub fn as_one_action<T>(self, work: impl FnOnce() -> T) -> T {
        let is_outermost = self.host.session.borrow_mut().start_group();
        let result = work();
        if is_outermost {
            self.host.session.borrow_mut().end_group();
        }
        result
    }
}
