//! [`CellCode`]: the closure of a model as machine code.

use rhai::{FnPtr, NativeCallContext, Position};

use crate::error::Result;
use crate::model::Place;
use crate::model::stepping::{OpenCells, Shared};
use crate::script::failure::Outcome;

pub(in crate::script) struct CellCode;

impl CellCode {
    pub fn of(
        _: &FnPtr,
        _: &NativeCallContext<'_>,
        _: &Shared,
    ) -> (Option<Self>, Option<(String, Position)>) {
        (None, None)
    }
    pub fn suits(&self, _: &OpenCells) -> bool {
        true
    }
    pub fn calling<T>(
        &mut self,
        _: &NativeCallContext<'_>,
        _: &Shared,
        _: &mut impl FnMut(&mut dyn FnMut(Place) -> Outcome) -> T,
    ) -> Option<T> {
        None
    }
    pub fn fill_rows(&mut self, _: &NativeCallContext<'_>, _: &Shared) -> Option<Result<Vec<usize>>> {
        None
    }
}
