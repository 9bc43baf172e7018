//! [`Direct`]: calling a compiled closure again and again, as `map` and `sort` do, without going through Rhai.

use std::rc::Rc;

use rhai::{Dynamic, Engine, FnPtr, NativeCallContext, Position};
use smallvec::SmallVec;

use super::run::{check_budget, out_of_call};
use super::spot::{Caller, Spot, describe};
use super::state::{Compiler, Repeat, Wanted};
use super::surroundings::Given;
use crate::script::host::stack::MAX_CALL_DEPTH;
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
        let (state, outcome) = compiler.watch(Wanted::IfCompiled, call);
        *direct = state.and_then(|state| Self::of(context.engine(), state, function.fn_name()));
        outcome
    }

    /// For a function of the script's that takes this argument, without running it.
    pub(super) fn find(function: &FnPtr, context: &NativeCallContext<'_>, argument: Dynamic) -> Option<Self> {
        let call = || function.call_raw(context, None, [argument]);
        let (state, _) = Compiler::of(context.engine())?.watch(Wanted::Instead, call);
        Self::of(context.engine(), state?, function.fn_name())
    }

    fn of(engine: &Engine, state: SavedState, name: &str) -> Option<Self> {
        let spot = state.spot.clone().try_cast::<Rc<Spot>>().filter(|spot| spot.code.tree.name == name)?;
        Some(Self { compiler: Compiler::of(engine)?, spot, state })
    }

    /// For [`Compiler::repeat`].
    pub fn repeat(engine: &Engine, state: SavedState, name: &str) -> Option<Repeat> {
        let mut direct = Self::of(engine, state, name)?;
        Some(Box::new(move |engine, values, depth, at| {
            (depth < MAX_CALL_DEPTH && values.len() == direct.spot.code.tree.parameters.len())
                .then_some(())?;
            direct.state.set_depth(depth + 1);
            direct.enter(engine, values, at)
        }))
    }

    /// With no outcome nothing has happened.
    pub fn call(
        &mut self,
        function: &FnPtr,
        context: &NativeCallContext<'_>,
        arguments: &[&Dynamic],
    ) -> Option<Evaluated> {
        let at = context.call_position();
        if let Err(stop) = check_budget(at) {
            return Some(Err(stop));
        }
        let values: SmallVec<[_; 8]> = function.curry().iter().chain(arguments.iter().copied()).collect();
        self.enter(context.engine(), &values, at)
    }

    fn enter(&mut self, engine: &Engine, values: &[&Dynamic], at: Position) -> Option<Evaluated> {
        let (code, state) = (&*self.spot.code.tree, &mut self.state);
        let caller = &mut Arguments { names: &code.parameters, values, copies: Vec::new(), state, engine };
        let outcome = self.spot.run(&self.compiler, caller)?;
        Some(outcome.map_err(|error| out_of_call(error, &code.name, self.state.module(), at)))
    }
}

struct Arguments<'a> {
    names: &'a [rhai::ImmutableString],
    values: &'a [&'a Dynamic],
    /// Of those that the function changes. The boxes keep them where they are.
    #[expect(clippy::vec_box)]
    copies: Vec<Box<Dynamic>>,
    state: &'a mut SavedState,
    engine: &'a Engine,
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
