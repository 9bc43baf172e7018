//! Running code, and calling the handlers that it has left.

// Rhai marks what its `internals` feature offers as deprecated, to say that it may change.
#![allow(deprecated)]

use std::panic::{AssertUnwindSafe, catch_unwind};

use rhai::{AST, Dynamic};

use super::failure::Outcome;
use super::handler::Handler;
use super::host::Runtime;
use super::sources::Source;
use super::stack::on_large_stack;
use super::{compile, diagnose, hints};
use crate::budget;
use crate::error::{Error, ErrorKind, Result};
use crate::int::Int;

impl Runtime<'_> {
    /// Variables, functions and imports last until the next run.
    pub fn eval(self, source: Source) -> Result<Dynamic> {
        let host = self.host;
        let Some(mut variables) = host.scopes.iter().find_map(|scope| scope.try_borrow_mut().ok()) else {
            return Err(Error::invalid("a line of Rhai is running already"));
        };
        host.forget_warnings();
        if let Some(hint) = hints::mistaken_power(&source.text) {
            host.warn(&hint);
        }
        let prelude = host.imports.borrow().prelude();
        let (unit, code) = host.origins.borrow_mut().place(source, &prelude, None)?;
        on_large_stack(|| {
            let scope = variables.scope_for(&unit.source.text);
            let older = scope.len();
            let outcome = self.guarded(|| {
                let own = compile::compile(self.engine, &code)?;
                host.origins.borrow_mut().note_functions(&unit, &own);
                let program = self.with_earlier_functions(own);
                let value = self.engine.eval_ast_with_scope::<Dynamic>(scope, &program);
                host.imports.borrow_mut().end_run(&program);
                Ok(value?)
            });
            outcome.map_err(|failure| {
                let error = diagnose::explain(failure, self, Some(&unit), &variables);
                if error.kind() != ErrorKind::MemoryLimit {
                    return error;
                }
                match variables.make_room(older) {
                    Some(name) => Error::new(
                        error.kind(),
                        format!("{error}\nThe variable `{name}` had outgrown the limit, and is now ()."),
                    ),
                    None => error,
                }
            })
        })
    }

    /// Adds a program's functions to those that are kept, and shares them all with it without a copy.
    fn with_earlier_functions(self, mut own: AST) -> AST {
        let mut functions = self.host.functions.borrow_mut();
        functions.combine(own.clone_functions_only());
        own.clear_functions();
        let mut program = AST::new_from_module(functions.shared_lib().clone());
        program.combine(own);
        program
    }

    /// Turns a panic into an error, and sees a stop that a script has swallowed.
    fn guarded<T>(self, work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        self.host.last_error.take();
        let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
            self.host.in_step_handler.set(false);
            self.host.asked_rule.take();
            self.host.session.borrow_mut().end_group();
            Err(Error::invalid("the script was stopped by an internal error").into())
        });
        outcome.and_then(|value| Ok(budget::check().map(|()| value)?))
    }

    /// Does something that may call handlers, from outside any script.
    #[cfg(feature = "cli")]
    pub fn enter(self, work: impl FnOnce() -> Outcome<()>) -> Result<()> {
        on_large_stack(|| {
            self.guarded(work).map_err(|failure| diagnose::explain(failure, self, None, &Default::default()))
        })
    }

    pub fn call(self, handler: &Handler) -> Outcome<()> {
        handler.call(self.engine)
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

#[cfg(feature = "cli")]
pub(crate) fn to_json(value: &Dynamic) -> Result<String> {
    super::values::write(value, super::values::Notation::Json, None)
}
