//! [`Handler`]: a script's function that a key or a step calls.

use rhai::{Dynamic, Engine, FnPtr, NativeCallContext, NativeCallContextStore};

use super::failure::Outcome;

/// A function to call later, with the functions and imports that it could see.
pub(crate) struct Handler(FnPtr, NativeCallContextStore);

impl Handler {
    pub(super) fn new(function: FnPtr, context: &NativeCallContext<'_>) -> Self {
        Self(function, context.store_data())
    }

    pub(super) fn call(&self, engine: &Engine) -> Outcome<()> {
        Ok(self.0.call_within_context::<Dynamic>(&self.1.create_context(engine), ()).map(drop)?)
    }
}
