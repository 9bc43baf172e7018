//! [`Direct`]: calling a compiled closure again and again, as `map` and `sort` do, without going through Rhai.

use std::rc::Rc;

use rhai::{Dynamic, FnPtr, NativeCallContext};
use smallvec::SmallVec;

use super::run::{check_budget, out_of_call};
use super::spot::{Caller, Spot, describe};
use super::state::{Compiler, Wanted};
use super::surroundings::Given;
use crate::script::internals::compiling::interpreter::{Interpreter, SavedState};
use crate::script::internals::compiling::operation::Evaluated;

/// Only Rhai knows which function a pointer leads to, and what that can see. So this watches one of its calls.
pub(crate) struct Direct {
    pub(super) compiler: Rc<Compiler>,
    pub(super) spot: Rc<Spot>,
    pub(super) state: SavedState,
}

impl Direct {
    /// Does `call`, which calls `function` once through Rhai. If that ran compiled, `direct` can do the next calls.
    pub fn watch(
        direct: &mut Option<Self>,
        function: &FnPtr,
        context: &NativeCallContext<'_>,
        call: impl FnOnce() -> Evaluated,
    ) -> Evaluated {
        let Some(compiler) = Compiler::of(context.engine()) else { return call() };
        let outcome;
        (*direct, outcome) = Self::during(compiler, Wanted::IfCompiled, function, call);
        outcome
    }

    /// For a function of the script's that takes this argument, without running it.
    pub(super) fn find(function: &FnPtr, context: &NativeCallContext<'_>, argument: Dynamic) -> Option<Self> {
        let call = || function.call_raw(context, None, [argument]);
        Self::during(Compiler::of(context.engine())?, Wanted::Instead, function, call).0
    }

    fn during(
        compiler: Rc<Compiler>,
        wanted: Wanted,
        function: &FnPtr,
        call: impl FnOnce() -> Evaluated,
    ) -> (Option<Self>, Evaluated) {
        compiler.wants_state.set(wanted);
        let outcome = call();
        compiler.wants_state.set(Wanted::Never);
        let direct = compiler.state.take().and_then(|state| {
            let spot = state.spot.clone().try_cast::<Rc<Spot>>()?;
            (spot.code.tree.name == function.fn_name()).then_some(Self { compiler, spot, state })
        });
        (direct, outcome)
    }

    /// With no outcome nothing has happened.
    pub fn call(
        &mut self,
        function: &FnPtr,
        context: &NativeCallContext<'_>,
        arguments: &[&Dynamic],
    ) -> Option<Evaluated> {
        let (code, at) = (&*self.spot.code.tree, context.call_position());
        if let Err(stop) = check_budget(at) {
            return Some(Err(stop));
        }
        let values = function.curry().iter().chain(arguments.iter().copied()).collect();
        let (names, state, engine) = (&code.parameters, &mut self.state, context.engine());
        let outcome = self
            .spot
            .run(&self.compiler, &mut Arguments { names, values, copies: Vec::new(), state, engine })?;
        Some(outcome.map_err(|error| out_of_call(error, &code.name, self.state.module(), at)))
    }
}

struct Arguments<'a> {
    names: &'a [rhai::ImmutableString],
    values: SmallVec<[&'a Dynamic; 8]>,
    /// Of those that the function changes. The boxes keep them where they are.
    #[expect(clippy::vec_box)]
    copies: Vec<Box<Dynamic>>,
    state: &'a mut SavedState,
    engine: &'a rhai::Engine,
}

impl Caller for Arguments<'_> {
    fn variable(&mut self, name: &str, is_changed: bool) -> Option<(Given, usize)> {
        let mut value = *self.values.get(self.names.iter().position(|own| own == name)?)?;
        if is_changed {
            self.copies.push(value.clone().into());
            value = self.copies.last()?;
        }
        // The function would have had a copy, and that is never a constant.
        describe(value).map(|(given, address)| {
            (Given { is_constant: given.is_constant && given.is_shared, ..given }, address)
        })
    }

    fn interpreter<'a>(&'a mut self, compiler: &'a Compiler) -> Interpreter<'a> {
        self.state.interpreter(self.engine, &compiler.lookups, compiler.version.get())
    }
}
