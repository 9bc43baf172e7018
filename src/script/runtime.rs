//! Running code, and calling the handlers that it has left.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use rhai::{AST, ASTNode, Dynamic, EvalAltResult, GlobalRuntimeState, Module, Stmt};

use super::breakpoint::marks::Marks;
use super::definitions::Constants;
use super::failure::Outcome;
use super::handler::Handler;
use super::host::{Runtime, When};
use super::sources::{Place, Source, Unit};
use super::stack::on_large_stack;
use super::syntax::parse;
use super::{diagnose, hints, internals};
use crate::budget;
use crate::error::{Error, ErrorKind, Result};
use crate::int::Int;
use crate::text::{one_line, shorten};

impl Runtime<'_> {
    /// Variables, functions and imports last until the next run.
    pub fn eval(self, source: Source) -> Result<Dynamic> {
        let host = self.host;
        let Some(mut variables) = host.scopes.iter().find_map(|scope| scope.try_borrow_mut().ok()) else {
            return Err(Error::invalid("a line of Rhai is running already"));
        };
        host.forget_warnings();
        host.files.borrow().start_run();
        host.solver_found_none.set(false);
        if let Some(hint) = hints::mistaken_power(&source.text) {
            host.warn(&hint);
        }
        let prelude = host.imports.borrow().prelude();
        let (unit, code) = host.origins.borrow_mut().place(source, &prelude, None)?;
        on_large_stack(|| {
            let constants = variables.constants.clone();
            let scope = variables.scope_for(&unit.source.text);
            let older = scope.len();
            let outcome = self.guarded(|| {
                let own = self.compile(&unit, &code)?;
                if code.contains("ARGS") && !scope.contains("ARGS") && captures_args(&own) {
                    scope.push("ARGS", host.args_array());
                }
                let program = self.with_earlier_definitions(own, constants);
                let value = self.engine.eval_ast_with_scope::<Dynamic>(scope, &program);
                host.imports.borrow_mut().end_run(&program);
                host.definitions.borrow_mut().forget_unused_modules();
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

    /// Does what the user has typed while a script is under way. What that saves is not the script's.
    #[cfg(feature = "cli")]
    pub fn as_user<T>(self, work: impl FnOnce() -> T) -> T {
        let resume = self.host.files.borrow_mut().suspend_ledger();
        let result = work();
        resume(&mut self.host.files.borrow_mut());
        result
    }

    /// Compiles a unit's code, and notes where its functions are from.
    pub(super) fn compile(self, unit: &Rc<Unit>, code: &str) -> Result<AST, Box<EvalAltResult>> {
        let ast = parse::compile(self.engine, code)?;
        let ast = match self.breakpoints_in(unit, code, &ast) {
            // Other threads are not told of its functions, so `parallel_map` stays on this one, which can pause.
            Some(marks) => {
                self.host.breakpoints.replace(marks);
                let marked = parse::compile(self.engine, code);
                self.host.breakpoints.take();
                marked?
            }
            None => {
                self.host.definitions.borrow_mut().note_functions(code, &ast);
                ast
            }
        };
        self.host.origins.borrow_mut().note_functions(unit, &ast);
        Ok(ast)
    }

    fn breakpoints_in(self, unit: &Rc<Unit>, code: &str, ast: &AST) -> Option<Marks> {
        self.host.debugger.get().filter(|_| Marks::may_be_in(code))?;
        let describe = |position| {
            let place = Place { unit: unit.clone(), position };
            let line =
                place.line_and_column().ok().and_then(|(index, _)| unit.source.text.lines().nth(index));
            format!("{place}: {}", shorten(&one_line(line.unwrap_or_default().trim()), 200))
        };
        Marks::find(ast, unit.module.is_none().then_some(&self.host.functions.borrow()), describe)
    }

    /// Does something that a worker of `parallel_map` cannot do itself.
    pub(super) fn on_script_thread<T: Send + 'static>(
        self,
        when: When,
        errand: impl FnOnce(Runtime<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let script_thread = self.host.script_thread.borrow().clone();
        match script_thread {
            Some(thread) => thread.ask(when, errand),
            None => errand(self),
        }
    }

    /// Adds a program's functions and constants to those that are kept, and shares them all with it.
    fn with_earlier_definitions(self, own: AST, constants: Constants) -> AST {
        let mut functions = self.host.functions.borrow_mut();
        functions.combine(own.clone_functions_only());
        let prepare = move |global: &mut GlobalRuntimeState| {
            global.constants = Some(constants.clone());
            // Rhai keeps no constants for a program without functions, but a later run may define some.
            if global.lib.iter().all(|library| library.is_empty()) {
                let mut not_empty = Module::new();
                not_empty.set_var("", ());
                global.lib.push(not_empty.into());
            }
        };
        internals::program(functions.shared_lib().clone(), prepare, own)
    }

    /// Turns a panic into an error, and sees a stop that a script has swallowed.
    fn guarded<T>(self, work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        self.host.last_error.take();
        let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
            self.host.in_step_handler.set(false);
            self.host.asked_rule.take();
            self.host.session.borrow_mut().end_group();
            Err(internal_error().into())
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

/// Rhai lets a closure capture only from the scope, where `ARGS` is otherwise not.
fn captures_args(ast: &AST) -> bool {
    !ast.walk(&mut |path| {
        !matches!(path.last(), Some(ASTNode::Stmt(Stmt::Share(names))) if names.iter().any(|(name, _)| name.name == "ARGS"))
    })
}

/// What a panic is reported as.
pub(super) fn internal_error() -> Error {
    Error::invalid("the script was stopped by an internal error")
}

#[cfg(feature = "cli")]
pub(crate) fn to_json(value: &Dynamic) -> Result<String> {
    super::values::write(value, super::values::Notation::Json, None)
}
