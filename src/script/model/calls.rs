//! [`Calls`]: a closure that is ready to be called for cell after cell.

use rhai::{Dynamic, EvalAltResult};

use crate::model::Place;

pub(in crate::script) trait Calls {
    /// Tells whether it gave a map.
    ///
    /// The result is asked for apart, since `act` has no use for it, and handing it over costs as much as a turn.
    fn call(&mut self, cell: Place) -> Result<bool, Box<EvalAltResult>>;
    fn take_result(&mut self) -> Dynamic;
}
