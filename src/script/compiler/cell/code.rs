//! [`CellCode`]: a closure for cells, as vectors if it only reads, and as machine code for whatever those leave.

use std::cell::RefCell;
use std::rc::Rc;

use rhai::{Dynamic, Engine, FnPtr, ImmutableString, NativeCallContext, Position};

use super::operation::{CellKind, Grid, tagged};
use crate::error::Result;
use crate::model::stepping::{CellRef, OpenCells, Shared};
use crate::model::vector::VectorPhase;
use crate::model::{Number, Place};
use crate::script::compiler::callback::Direct;
use crate::script::compiler::run::out_of_call;
use crate::script::compiler::spot::{Caller, Compiled, describe};
use crate::script::compiler::state::Compiler;
use crate::script::compiler::surroundings::{Given, Refusal};
use crate::script::compiler::types::Types;
use crate::script::compiler::vectors;
use crate::script::failure::Outcome;
use crate::script::internals::compiling::interpreter::{Interpreter, SavedState};

#[cfg(test)]
thread_local! {
    /// Whether each closure could be done as vectors, which no result shows.
    pub(crate) static LOWERED: RefCell<Vec<bool>> = RefCell::default();
}

pub(in crate::script) struct CellCode {
    direct: Direct,
    /// What the closure has captured. A constant is a copy, so that its type is known.
    captured: Vec<Dynamic>,
    compiled: Rc<Compiled>,
    /// With the parameters that it was made for.
    vectors: Option<(Vec<Number>, Option<VectorPhase>)>,
}

impl CellCode {
    /// Without the compiler there is neither code nor a warning.
    pub fn of(
        function: &FnPtr,
        context: &NativeCallContext<'_>,
        open: &Shared,
    ) -> (Option<Self>, Option<(String, Position)>) {
        let cell = Dynamic::from(CellRef { open: open.clone(), place: Place::default() });
        let Some(mut direct) = Direct::find(function, context, cell) else { return (None, None) };
        let own = |value: &Dynamic| {
            if value.is_read_only() { value.flatten_clone().into_read_only() } else { value.clone() }
        };
        let (captured, kind) =
            (function.curry().iter().map(own).collect::<Vec<_>>(), CellKind::of(&open.borrow()));
        let (compiler, spot, cell) = (direct.compiler.clone(), direct.spot.clone(), RefCell::default());
        let names = &spot.code.tree.parameters;
        let (state, engine) = (&mut direct.state, context.engine());
        let caller = &mut Arguments { names, captured: &captured, cell: &cell, state, engine };
        match spot.for_cells(&compiler, caller, &kind) {
            Ok(compiled) => (Some(Self { direct, captured, compiled, vectors: None }), None),
            Err(Refusal { reason, at }) => (None, Some((reason, at))),
        }
    }

    pub fn suits(&self, open: &OpenCells) -> bool {
        self.compiled.program.cells.as_ref().is_some_and(|kind| kind.is_like(&CellKind::of(open)))
    }

    /// Lets `work` call it. With no result nothing has happened.
    pub fn calling<T>(
        &mut self,
        context: &NativeCallContext<'_>,
        open: &Shared,
        work: &mut impl FnMut(&mut dyn FnMut(Place) -> Outcome) -> T,
    ) -> Option<T> {
        let Self { direct: Direct { compiler, spot, state }, captured, compiled, .. } = self;
        let (code, module, cell) = (&*spot.code.tree, state.module().to_owned(), RefCell::default());
        let grid = Grid { open, weights: &compiled.program.weights };
        let is_wrapped =
            compiled.program.inputs.iter().any(|input| {
                Some(&input.name) == code.parameters.last() && input.given.types.has(Types::OTHER)
            });
        let table = CellKind::table(&open.borrow());
        let caller = &mut Arguments {
            names: &code.parameters,
            captured,
            cell: &cell,
            state,
            engine: context.engine(),
        };
        compiled.entering(compiler, caller, Some((grid, &table)), |enter| {
            work(&mut |place| {
                *cell.borrow_mut() = tagged(place);
                if is_wrapped {
                    grid.wrap(&mut cell.borrow_mut());
                }
                Ok(enter().1.map_err(|error| out_of_call(error, &code.name, &module, Position::NONE))?)
            })
        })
    }

    /// Fills in the next values of all but the rows that it returns, unless it cannot be done as vectors.
    pub fn fill_rows(
        &mut self,
        context: &NativeCallContext<'_>,
        open: &Shared,
    ) -> Option<Result<Vec<usize>>> {
        if self.vectors.as_ref().is_none_or(|(params, _)| *params != open.borrow().params) {
            self.vectors = None;
            let Direct { compiler, spot, state } = &mut self.direct;
            let (program, names) = (&self.compiled.program, &spot.code.tree.parameters);
            let mut interpreter =
                state.interpreter(context.engine(), &compiler.lookups, compiler.version.get());
            let inputs = program.inputs.iter().map(|input| match &input.look_up {
                Some(name) => interpreter.look_up(name),
                None => self.captured.get(names.iter().position(|name| *name == input.name)?).cloned(),
            });
            let (inputs, open) = (inputs.collect(), open.borrow());
            let lowered = vectors::lower(program, inputs, &open);
            #[cfg(test)]
            LOWERED.with_borrow_mut(|all| all.push(lowered.is_some()));
            match lowered
                .map(|(formula, outputs)| VectorPhase::new(formula, outputs, open.cells.area()))
                .transpose()
            {
                Ok(phase) => self.vectors = Some((open.params.clone(), phase)),
                Err(error) => return Some(Err(error)),
            }
        }
        Some(self.vectors.as_mut()?.1.as_mut()?.run(&mut open.borrow_mut()))
    }
}

struct Arguments<'a> {
    /// Those of what is captured, and then the cell's.
    names: &'a [ImmutableString],
    captured: &'a [Dynamic],
    cell: &'a RefCell<Dynamic>,
    state: &'a mut SavedState,
    engine: &'a Engine,
}

impl Arguments<'_> {
    fn position(&self, name: &str) -> Option<usize> {
        self.names.iter().position(|own| own == name)
    }
}

impl Caller for Arguments<'_> {
    fn variable(&mut self, name: &str, is_changed: bool) -> Option<(Given, usize)> {
        match self.captured.get(self.position(name)?) {
            // A curried value is a new copy in each call.
            Some(value) if is_changed && !value.is_shared() => None,
            Some(value) => describe(value),
            None => {
                let given = Given { types: Types::CELL, is_shared: false, is_constant: false };
                Some((given, self.cell.as_ptr().expose_provenance()))
            }
        }
    }

    fn constant(&self, name: &str) -> Option<Dynamic> {
        self.captured.get(self.position(name)?).filter(|value| value.is_read_only()).cloned()
    }

    fn interpreter<'a>(&'a mut self, compiler: &'a Compiler) -> Interpreter<'a> {
        self.state.interpreter(self.engine, &compiler.lookups, compiler.version.get())
    }
}
