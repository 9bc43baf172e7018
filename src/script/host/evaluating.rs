//! Compiling and running code.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use rhai::{AST, ASTNode, Dynamic, EvalAltResult, GlobalRuntimeState, Module, Stmt};

use super::runtime::{Runtime, When};
use crate::budget;
use crate::error::{Error, ErrorKind, Result};
use crate::script::breakpoint::marks::Marks;
use crate::script::definitions::Constants;
use crate::script::failure::{Outcome, internal_error};
use crate::script::sources::{Place, Source, Unit};
use crate::script::stack::on_large_stack;
use crate::script::syntax::parse;
use crate::script::{diagnose, hints, internals};
use crate::text::{one_line, shorten};

impl Runtime<'_> {
    /// Variables, functions and imports last until the next run.
    pub fn eval(self, source: Source) -> Result<Dynamic> {
        let host = self.host;
        let Some(mut variables) = host.code.scopes.iter().find_map(|scope| scope.try_borrow_mut().ok())
        else {
            return Err(Error::invalid("a line of Rhai is running already"));
        };
        host.output.forget_warnings();
        host.files.borrow().start_run();
        if let Some(hint) = hints::mistaken_power(&source.text) {
            host.warn(&hint);
        }
        let prelude = host.code.imports.borrow().prelude();
        let (unit, code) = host.code.origins.borrow_mut().place(source, &prelude, None)?;
        on_large_stack(|| {
            let constants = variables.constants.clone();
            let scope = variables.scope_for(&unit.source.text);
            let older = scope.len();
            let outcome = self.guarded(|| {
                let own = self.compile(&unit, &code)?;
                if code.contains("ARGS") && !scope.contains("ARGS") && captures_args(&own) {
                    scope.push("ARGS", host.code.args_array());
                }
                let program = self.with_earlier_definitions(own, constants);
                let value = self.engine.eval_ast_with_scope::<Dynamic>(scope, &program);
                host.code.imports.borrow_mut().end_run(&program);
                host.code.definitions.borrow_mut().forget_unused_modules();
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
    pub(in crate::script) fn compile(self, unit: &Rc<Unit>, code: &str) -> Result<AST, Box<EvalAltResult>> {
        let ast = parse::compile(self.engine, code)?;
        let ast = match self.breakpoints_in(unit, code, &ast) {
            // Other threads are not told of its functions, so `parallel_map` stays on this one, which can pause.
            Some(marks) => {
                self.host.code.breakpoints.replace(marks);
                let marked = parse::compile(self.engine, code);
                self.host.code.breakpoints.take();
                marked?
            }
            None => {
                self.host.code.definitions.borrow_mut().note_functions(code, &ast);
                ast
            }
        };
        self.host.code.origins.borrow_mut().note_functions(unit, &ast);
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
        Marks::find(ast, unit.module.is_none().then_some(&self.host.code.functions.borrow()), describe)
    }

    /// Does something that a worker of `parallel_map` cannot do itself.
    pub(in crate::script) fn on_script_thread<T: Send + 'static>(
        self,
        when: When,
        task: impl FnOnce(Runtime<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let script_thread = self.host.script_thread.borrow().clone();
        match script_thread {
            Some(thread) => thread.ask(when, task),
            None => task(self),
        }
    }

    /// Adds a program's functions and constants to those that are kept, and shares them all with it.
    fn with_earlier_definitions(self, own: AST, constants: Constants) -> AST {
        let mut functions = self.host.code.functions.borrow_mut();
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
        self.host.code.last_error.take();
        let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
            self.host.world.in_step_handler.set(false);
            self.host.world.asked_rule.take();
            self.host.world.session().end_group();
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
}

/// Rhai lets a closure capture only from the scope, where `ARGS` is otherwise not.
fn captures_args(ast: &AST) -> bool {
    !ast.walk(&mut |path| {
        !matches!(path.last(), Some(ASTNode::Stmt(Stmt::Share(names))) if names.iter().any(|(name, _)| name.name == "ARGS"))
    })
}
