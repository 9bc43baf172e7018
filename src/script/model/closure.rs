//! [`CellClosure`]: a script's function that is called for cell after cell, compiled if it can be.

use rhai::{Dynamic, EvalAltResult, FnPtr, NativeCallContext, Position};

use super::calls::Calls;
use crate::error::Result;
use crate::model::Place;
use crate::model::stepping::{CellRef, Shared};
#[cfg(feature = "compiler")]
use crate::script::compiler::CellCode;

pub(super) struct CellClosure {
    function: FnPtr,
    /// Absent until it has been tried.
    #[cfg(feature = "compiler")]
    code: Option<Option<CellCode>>,
    /// Why it is slow, and where the cause is.
    pub warning: Option<(String, Position)>,
}

impl CellClosure {
    pub fn new(function: FnPtr) -> Self {
        Self {
            function,
            #[cfg(feature = "compiler")]
            code: None,
            warning: None,
        }
    }

    #[cfg(feature = "compiler")]
    fn code(&mut self, context: &NativeCallContext<'_>, open: &Shared) -> Option<&mut CellCode> {
        if self.code.as_ref().is_none_or(|code| code.as_ref().is_some_and(|code| !code.suits(&open.borrow())))
        {
            let (code, warning) = CellCode::of(&self.function, context, open);
            (self.code, self.warning) = (Some(code), warning);
        }
        self.code.as_mut()?.as_mut()
    }

    /// Lets `work` call it.
    pub fn calling<T>(
        &mut self,
        context: &NativeCallContext<'_>,
        open: &Shared,
        mut work: impl FnMut(&mut dyn Calls) -> T,
    ) -> T {
        #[cfg(feature = "compiler")]
        if let Some(result) = self.code(context, open).and_then(|code| code.calling(context, open, &mut work))
        {
            return result;
        }
        work(&mut Interpreted { function: &self.function, context, open, result: Dynamic::UNIT })
    }

    /// Does as much of `next` or `block` as vectors can, and returns the rows that are left.
    #[cfg_attr(not(feature = "compiler"), expect(unused_variables))]
    pub fn fill_rows(&mut self, context: &NativeCallContext<'_>, open: &Shared) -> Result<Vec<usize>> {
        #[cfg(feature = "compiler")]
        if let Some(rows) = self.code(context, open).and_then(|code| code.fill_rows(context, open)) {
            return rows;
        }
        Ok((0..open.borrow().cells.area().height).collect())
    }
}

struct Interpreted<'a> {
    function: &'a FnPtr,
    context: &'a NativeCallContext<'a>,
    open: &'a Shared,
    result: Dynamic,
}

impl Calls for Interpreted<'_> {
    fn call(&mut self, place: Place) -> Result<bool, Box<EvalAltResult>> {
        let cell = Dynamic::from(CellRef { open: self.open.clone(), place });
        self.result = self.function.call_raw(self.context, None, [cell])?;
        Ok(self.result.is_map())
    }

    fn take_result(&mut self) -> Dynamic {
        self.result.take()
    }
}
