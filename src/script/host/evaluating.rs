//! Compiling and running code.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;

use rhai::{AST, Dynamic, EvalAltResult};

use super::files::Grants;
use super::runtime::{Runtime, When};
use super::stack::on_large_stack;
use super::variables::Variables;
use crate::budget;
use crate::error::{Error, ErrorKind, Result};
#[cfg(feature = "compiler")]
use crate::script::compiler::{Compiler, Profile};
use crate::script::errors;
use crate::script::failure::{Outcome, internal_error};
use crate::script::internals;
use crate::script::internals::{Breakpoints, Constants, convert};
use crate::script::sources::preparing;
use crate::script::sources::{Place, Source, Unit};
use crate::script::syntax::parse;
use crate::script::syntax::tree::Kind;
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
        let prelude = host.code.imports.borrow().prelude();
        let (unit, code) = host.code.origins.borrow_mut().place(source, &prelude, None)?;
        on_large_stack(|| {
            let constants = variables.constants.clone();
            let scope = variables.scope_for(&unit.source.text);
            let older = scope.len();
            let outcome = self.guarded(|| {
                let own = self.compile(&unit, &code)?;
                // Rhai lets a closure capture only from the scope, where `ARGS` is otherwise not.
                if code.contains("ARGS") && !scope.contains("ARGS") && internals::captures(&own, "ARGS") {
                    scope.push("ARGS", host.code.args_array());
                }
                let program = self.with_earlier_definitions(own, constants);
                let value = self.engine.eval_ast_with_scope::<Dynamic>(scope, &program);
                host.code.imports.borrow_mut().end_run(&program);
                host.code.definitions.borrow_mut().forget_unused_modules();
                Ok(value?)
            });
            let result = outcome.map_err(|failure| {
                let error = errors::explain(failure, self, Some(&unit), &variables);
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
            });
            result.map_err(|error| self.keep_so_far(error, &mut variables))
        })
    }

    /// Puts what a stopped search or sweep had to show in a variable, which the error then names.
    fn keep_so_far(self, error: Error, variables: &mut Variables) -> Error {
        let output = &self.host.output;
        let Some(so_far) = output.so_far.borrow_mut().take_if(|_| !output.is_last_run.get()) else {
            return error;
        };
        let (what, name) = so_far.names();
        let name = variables.add_new(name, so_far.into_value());
        Error::new(error.kind(), format!("{error}\nThe variable `{name}` has {what}."))
    }

    /// Does what the user has typed while a script is under way. What that saves is not the script's.
    pub fn as_user<T>(self, work: impl FnOnce() -> T) -> T {
        let grants = self.host.files.borrow().grants();
        self.with_grants(grants, || {
            self.host.files.borrow_mut().close_ledger();
            work()
        })
    }

    /// Whatever else `work` is granted ends with it.
    pub(super) fn with_grants<T>(self, grants: Grants, work: impl FnOnce() -> T) -> T {
        let before = self.host.files.borrow_mut().replace_grants(grants);
        let result = work();
        self.host.files.borrow_mut().replace_grants(before);
        result
    }

    /// Compiles a unit's code, and notes where its functions are from.
    pub(in crate::script) fn compile(self, unit: &Rc<Unit>, code: &str) -> Result<AST, Box<EvalAltResult>> {
        let parsed = parse::parse(self.engine, code)?;
        let breakpoints = self.breakpoints_in(unit, &parsed);
        #[cfg(feature = "compiler")]
        Compiler::of(self.engine)
            .iter()
            .filter_map(|compiler| compiler.profile.get())
            .for_each(|profile| profile.expect(unit));
        // Positions are looked for in the code as it was parsed, since hooks hide what is inside them.
        self.host.code.origins.borrow_mut().note_functions(unit, &parsed);
        let ast = preparing::prepare(self.engine, parsed, &breakpoints);
        // Other threads are not told of functions that may pause, so `parallel_map` stays on this one, which can.
        if breakpoints.is_empty() {
            self.host.code.definitions.borrow_mut().note_functions(code, &ast);
        }
        Ok(ast)
    }

    /// From now on, notes where the time of the scripts goes.
    #[cfg(feature = "compiler")]
    pub fn start_profile(self) -> Option<Rc<Profile>> {
        Some(Compiler::of(self.engine)?.profile.get_or_init(|| Profile::start().into()).clone())
    }

    /// Finds none if the code, or the earlier code that it can call, has a `breakpoint` of its own.
    fn breakpoints_in(self, unit: &Rc<Unit>, parsed: &AST) -> Breakpoints {
        const NAME: &str = "breakpoint";
        let (mut found, earlier) = (Breakpoints::new(), self.host.code.functions.borrow());
        let has_own = |code: &AST| code.iter_functions().any(|own| own.name == NAME && own.params.is_empty());
        let may_pause = self.host.debugger.get().is_some() && unit.source.text.contains(NAME);
        if !may_pause || has_own(parsed) || unit.module.is_none() && has_own(&earlier) {
            return found;
        }
        let describe = |position| {
            let place = Place { unit: unit.clone(), position };
            let line =
                place.line_and_column().ok().and_then(|(index, _)| unit.source.text.lines().nth(index));
            format!("{place}: {}", shorten(&one_line(line.unwrap_or_default().trim()), 200))
        };
        convert::script(parsed).walk(&mut |node| {
            if let Kind::Call(call) = &node.kind
                && call.name == NAME
                && call.arguments.is_empty()
                && call.module.is_empty()
                && !call.shares_scope
            {
                found.insert(call.at, describe(call.at));
            }
        });
        found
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
        internals::program(internals::library_of(&functions).clone(), constants, Vec::new(), own)
    }

    /// Turns a panic into an error, and sees a stop that a script has swallowed.
    fn guarded<T>(self, work: impl FnOnce() -> Outcome<T>) -> Outcome<T> {
        self.host.code.last_error.take();
        let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| {
            self.host.world.in_step_handler.set(false);
            self.host.world.asked_rule.take();
            self.host.world.boards().end_group();
            Err(internal_error().into())
        });
        outcome.and_then(|value| Ok(budget::check().map(|()| value)?))
    }

    /// Does something that may call handlers, from outside any script.
    pub fn enter(self, work: impl FnOnce() -> Outcome<()>) -> Result<()> {
        on_large_stack(|| {
            self.guarded(work).map_err(|failure| errors::explain(failure, self, None, &Default::default()))
        })
    }
}
