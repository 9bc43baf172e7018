//! [`CellCode`]: a closure for cells, as vectors if it only reads, and as machine code for whatever those leave.

use std::rc::Rc;

use rhai::{Dynamic, EvalAltResult, FnPtr, NativeCallContext, Position};

use super::operation::{CellKind, OpenGrid};
use crate::budget;
use crate::error::Result;
use crate::model::stepping::{CellRef, OpenCells, Shared};
use crate::model::vector::VectorPhase;
use crate::model::{Number, Place, Weights};
use crate::script::compiler::callback::{Arguments, Direct};
use crate::script::compiler::machine::{MachineCode, VectorCode};
use crate::script::compiler::run::{FAILED, Run, out_of_call};
use crate::script::compiler::spot::Compiled;
use crate::script::compiler::surroundings::Refusal;
#[cfg(test)]
use crate::script::compiler::tests::tally;
use crate::script::compiler::types::Types;
use crate::script::compiler::vectors;
use crate::script::model::calls::Calls;

type Vectors = (VectorPhase, VectorCode);

pub(in crate::script) struct CellCode {
    direct: Direct,
    /// What the closure has captured. A constant is a copy, so that its type is known.
    captured: Vec<Dynamic>,
    compiled: Rc<Compiled>,
    weights: Rc<[Weights]>,
    /// With the parameters that it was made for.
    vectors: Option<(Vec<Number>, Option<Vectors>)>,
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
        let (compiler, spot) = (direct.compiler.clone(), direct.spot.clone());
        let names = &spot.code.tree.parameters;
        let (state, engine) = (&mut direct.state, context.engine());
        let caller = &mut Arguments { names, values: &captured, copies: None, state, engine };
        match spot.for_cells(&compiler, caller, &kind) {
            Ok(compiled) => {
                let weights = compiled.program.weights.as_slice().into();
                (Some(Self { direct, captured, compiled, weights, vectors: None }), None)
            }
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
        work: &mut impl FnMut(&mut dyn Calls) -> T,
    ) -> Option<T> {
        let Self { direct: Direct { compiler, spot, state }, captured, compiled, weights, .. } = self;
        let (code, module) = (&*spot.code.tree, state.module().to_owned());
        let (program, table) = (&compiled.program, CellKind::table(&open.borrow()));
        let caller = &mut Arguments {
            names: &code.parameters,
            values: captured,
            copies: None,
            state,
            engine: context.engine(),
        };
        compiled.entering(compiler, caller, |machine, mut run, depth| {
            (run.grid, run.table) = (
                Some(OpenGrid { open: open.clone(), weights: weights.clone() }),
                table.as_ptr().expose_provenance(),
            );
            let may_own = program.functions[0].result.has(Types::OTHER)
                || program.functions[0].result.has(Types::PLACES);
            let calls =
                &mut Entered { machine, run: &mut run, depth, may_own, name: &code.name, module: &module };
            let outcome = work(calls);
            drop(calls.take_result());
            outcome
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
            let (inputs, open) = (inputs.collect::<Option<Vec<_>>>()?, open.borrow());
            let lowered = vectors::lower(program, &inputs, &open);
            // A stop cuts that short, and says nothing about the closure.
            if let Err(stop) = budget::check() {
                return Some(Err(stop));
            }
            #[cfg(test)]
            tally::count(
                |tally| if lowered.is_some() { &mut tally.as_vectors } else { &mut tally.cell_by_cell },
            );
            match lowered.map(|(formula, outputs)| VectorPhase::new(formula, outputs, &open)).transpose() {
                Ok(phase) => {
                    let both = phase
                        .and_then(|phase| VectorCode::of(phase.plan.clone()).ok().map(|code| (phase, code)));
                    self.vectors = Some((open.params.clone(), both));
                }
                Err(error) => return Some(Err(error)),
            }
        }
        let (phase, code) = self.vectors.as_mut()?.1.as_mut()?;
        Some(phase.run(&mut open.borrow_mut(), &code.kernel()))
    }
}

struct Entered<'a, 'r> {
    machine: &'a MachineCode,
    run: &'a mut Run<'r>,
    depth: usize,
    /// Whether a result may need freeing.
    may_own: bool,
    name: &'a str,
    module: &'a str,
}

impl Calls for Entered<'_, '_> {
    fn call(&mut self, cell: Place) -> Result<bool, Box<EvalAltResult>> {
        if self.may_own {
            drop(self.take_result());
        }
        self.run.last_entry = None;
        match self.machine.enter(self.run, self.depth, cell.to_bits()) {
            FAILED => {
                // What is there is only the words of a value that has been freed.
                self.run.give(Dynamic::UNIT);
                self.run
                    .finish(FAILED)
                    .map(|_| false)
                    .map_err(|error| out_of_call(error, self.name, self.module, Position::NONE))
            }
            _ => Ok(self.may_own && self.run.result.is_map()),
        }
    }

    fn take_result(&mut self) -> Dynamic {
        self.run.result.take()
    }
}
