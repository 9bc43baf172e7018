//! [`Direct`]: calling a compiled closure again and again, as `map` and `sort` do, without going through Rhai.

use std::borrow::Borrow;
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
        let caller =
            &mut Arguments { names: &code.parameters, values, copies: Some(Vec::new()), state, engine };
        let outcome = self.spot.run(&self.compiler, caller)?;
        Some(outcome.map_err(|error| out_of_call(error, &code.name, self.state.module(), at)))
    }
}

/// The values of a function's parameters, of which a closure's first are those that it captured.
pub(super) struct Arguments<'a, V> {
    pub names: &'a [rhai::ImmutableString],
    pub values: &'a [V],
    /// Of those that a single call changes. The boxes keep them where they are.
    ///
    /// Code for cells has none, since it is entered once for many calls, each of which would need its own.
    #[expect(clippy::vec_box)]
    pub copies: Option<Vec<Box<Dynamic>>>,
    pub state: &'a mut SavedState,
    pub engine: &'a Engine,
}

impl<'a, V: Borrow<Dynamic>> Arguments<'a, V> {
    fn value(&self, name: &str) -> Option<&'a Dynamic> {
        self.values.get(self.names.iter().position(|own| own == name)?).map(V::borrow)
    }
}

impl<V: Borrow<Dynamic>> Caller for Arguments<'_, V> {
    fn variable(&mut self, name: &str, is_changed: bool) -> Option<(Given, usize)> {
        let mut value = self.value(name)?;
        let Some(copies) = &mut self.copies else {
            return describe(value).filter(|_| !is_changed || value.is_shared());
        };
        if is_changed {
            copies.push(value.clone().into());
            value = copies.last()?;
        }
        // The function would have had a copy, and that is never a constant.
        describe(value).map(|(given, address)| {
            (Given { is_constant: given.is_constant && given.is_shared, ..given }, address)
        })
    }

    fn constant(&self, name: &str) -> Option<Dynamic> {
        self.value(name).filter(|value| self.copies.is_none() && value.is_read_only()).cloned()
    }

    fn interpreter<'a>(&'a mut self, compiler: &'a Compiler) -> Interpreter<'a> {
        self.state.interpreter(self.engine, &compiler.lookups, compiler.version.get())
    }
}
