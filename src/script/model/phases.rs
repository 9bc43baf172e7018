//! [`Phases`]: one generation of a model, and a single pass of a closure over the cells.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use rhai::{Array, Dynamic, FnPtr, Map, NativeCallContext, Position};

use super::calls::Calls;
use super::cell::{layer_named, number_for};
use super::closure::CellClosure;
use crate::budget;
use crate::error::{Error, Result, bail};
use crate::model::stepping::{Mode, OpenCells, Shared};
use crate::model::{Cells, Conditions, Order, Phase, Place, STATE, Shape};
use crate::script::failure::Failure;
use crate::script::values;

/// The budget is looked at after this many cells, since a compiled closure without a loop does not.
const CELLS_PER_CHECK: usize = 256;

const MAP_CHANGES_NOTHING: &str = "the map that this closure gives would change nothing; in `act` and each_cell, assign to the cell: `c.u = 0.5;`";

pub(in crate::script) struct CellFailure {
    /// One of lifebox's own has no position, and is about what the closure gave.
    pub failure: Failure,
    pub phase: usize,
    pub cell: Option<Place>,
}

pub(in crate::script) struct Phases {
    open: Shared,
    phases: Vec<(Phase, CellClosure)>,
}

type Failed = (Failure, Option<Place>);

impl Phases {
    /// The variables that the closures have captured become constants, so nothing else should hold them.
    pub fn new(shape: Arc<Shape>, phases: Vec<(Phase, FnPtr)>) -> Self {
        let closure = |(phase, mut function): (Phase, FnPtr)| {
            make_constant(&mut function);
            (phase, CellClosure::new(function))
        };
        Self {
            open: Rc::new(RefCell::new(OpenCells::new(shape))),
            phases: phases.into_iter().map(closure).collect(),
        }
    }

    /// As [`Stepper::step`](crate::model::Stepper::step).
    pub fn step(
        &mut self,
        context: &NativeCallContext<'_>,
        cells: &mut Cells,
        are_new: bool,
        conditions: Conditions<'_>,
    ) -> Result<(), CellFailure> {
        let Self { open, phases } = self;
        generation(open, cells, are_new, conditions, || {
            phases.iter_mut().enumerate().try_for_each(|(index, (phase, closure))| {
                let mode = match phase {
                    Phase::Next => Mode::Reading,
                    Phase::Block => Mode::Block,
                    Phase::Act { .. } => Mode::Writing,
                };
                open.borrow_mut().begin_phase(index, mode);
                let outcome = match phase {
                    Phase::Act { order, actors } => {
                        let begun = open.borrow_mut().begin_turns(*order, actors.as_deref());
                        begun
                            .map_err(|stop| (stop.into(), None))
                            .and_then(|()| take_turns(closure, context, open, None))
                    }
                    _ => all_at_once(closure, context, open),
                };
                outcome.map_err(|(failure, cell)| CellFailure { failure, phase: index, cell })
            })
        })
    }

    /// For each phase that has turned out to be slow since the last call: why, and where the cause is.
    pub fn take_warnings(&mut self) -> impl Iterator<Item = (usize, String, Position)> {
        let phases = self.phases.iter_mut().enumerate();
        phases.filter_map(|(index, (_, closure))| {
            closure.warning.take().map(|(reason, at)| (index, reason, at))
        })
    }
}

fn make_constant(function: &mut FnPtr) {
    for captured in function.iter_curry_mut().filter(|captured| !captured.is_read_only()) {
        // One that is locked is being done, further up.
        if let Some(mut value) = captured.write_lock::<Dynamic>() {
            value.write_lock::<FnPtr>().iter_mut().for_each(|inner| make_constant(inner));
            *value = value.take().into_read_only();
        }
    }
}

/// Lends the cells to `work`, and takes back all that it did if it fails or panics.
fn generation(
    open: &Shared,
    cells: &mut Cells,
    are_new: bool,
    conditions: Conditions<'_>,
    work: impl FnOnce() -> Result<(), CellFailure>,
) -> Result<(), CellFailure> {
    struct Ending<'a>(&'a Shared, &'a mut Cells, bool);
    impl Drop for Ending<'_> {
        fn drop(&mut self) {
            self.0.borrow_mut().end(self.1, self.2);
        }
    }
    open.borrow_mut().begin(cells, are_new, conditions);
    let mut ending = Ending(open, cells, true);
    work().inspect(|()| ending.2 = false)
}

/// Calls a function of the script's own on every cell, row by row, and hands what it gives to `take`. It may change
/// the cells if `may_write`, and leaves them half changed if it fails. Returns whether it drew on the seed, and why it
/// was slow, if it was.
pub(in crate::script) fn each_cell(
    (function, context): (&FnPtr, &NativeCallContext<'_>),
    (shape, cells): (Arc<Shape>, &mut Cells),
    conditions: Conditions<'_>,
    may_write: bool,
    take: &mut dyn FnMut(Dynamic) -> Result<()>,
) -> Result<(bool, Option<(String, Position)>), CellFailure> {
    let open = Rc::new(RefCell::new(OpenCells::new(shape)));
    let mut closure = CellClosure::new(function.clone());
    generation(&open, cells, false, conditions, || {
        open.borrow_mut().give_up_taking_back();
        open.borrow_mut().begin_phase(0, if may_write { Mode::Writing } else { Mode::Reading });
        let begun = open.borrow_mut().begin_turns(Order::Rows, None).map_err(|stop| (stop.into(), None));
        let outcome = begun.and_then(|()| take_turns(&mut closure, context, &open, Some(take)));
        outcome.map_err(|(failure, cell)| CellFailure { failure, phase: 0, cell })
    })?;
    Ok((open.borrow().draws > 0, closure.warning))
}

fn take_turns(
    closure: &mut CellClosure,
    context: &NativeCallContext<'_>,
    open: &Shared,
    mut take: Option<&mut dyn FnMut(Dynamic) -> Result<()>>,
) -> Result<(), Failed> {
    closure.calling(context, open, |calls| {
        for count in 0.. {
            if count % CELLS_PER_CHECK == 0 {
                budget::check().map_err(|stop| (stop.into(), None))?;
            }
            let Some(cell) = open.borrow_mut().next_turn() else { break };
            let gave_map = calls.call(cell).map_err(|error| (error.into(), Some(cell)))?;
            if gave_map && open.borrow().mode == Mode::Writing {
                return Err((Error::invalid(MAP_CHANGES_NOTHING).into(), Some(cell)));
            }
            if let Some(take) = &mut take {
                take(calls.take_result()).map_err(|error| (error.into(), Some(cell)))?;
            }
        }
        Ok(())
    })
}

fn all_at_once(
    closure: &mut CellClosure,
    context: &NativeCallContext<'_>,
    open: &Shared,
) -> Result<(), Failed> {
    let (area, is_block, shift) = {
        let open = open.borrow();
        (open.cells.area(), open.mode == Mode::Block, (open.generation & 1) as i32)
    };
    let rows = if is_block { area.check_blocks() } else { Ok(()) };
    let rows = rows.and_then(|()| closure.fill_rows(context, open)).map_err(|error| (error.into(), None))?;
    let each_row = |calls: &mut dyn Calls| {
        for y in rows.iter().map(|&y| y as i32) {
            let (first, gap) = if is_block {
                (Place { x: -shift, y: y - ((y + shift) & 1) }, 2)
            } else {
                (Place { x: 0, y }, 1)
            };
            for (count, x) in (first.x..area.width as i32).step_by(gap).enumerate() {
                if count % CELLS_PER_CHECK == 0 {
                    budget::check().map_err(|stop| (stop.into(), None))?;
                }
                let cell = area.moved(Place::default(), x.into(), first.y.into());
                open.borrow_mut().draw_for(cell);
                let keep = if is_block { keep_block } else { keep_cell };
                calls.call(cell).map_err(|error| (error.into(), Some(cell)))?;
                let result = calls.take_result();
                keep(&mut open.borrow_mut(), cell, &result).map_err(|error| (error.into(), Some(cell)))?;
            }
        }
        Ok(())
    };
    if !rows.is_empty() {
        closure.calling(context, open, each_row)?;
    }
    open.borrow_mut().end_phase();
    Ok(())
}

fn keep_cell(open: &mut OpenCells, cell: Place, result: &Dynamic) -> Result<()> {
    if let Some((number, field)) =
        result.as_float().ok().zip(open.shape.fields.first()).filter(|both| both.0.fract() != 0.0)
    {
        bail!(
            "a state is a whole number, not {number:?}; to change a field, give a map, as in #{{{}: 0.5}}",
            field.name
        );
    }
    let Some(changes) = result.read_lock::<Map>() else {
        return if result.is_unit() {
            Ok(())
        } else {
            open.set_next(STATE, cell, number_for(&open.shape, STATE, result)?)
        };
    };
    changes.iter().try_for_each(|(name, value)| {
        let layer = layer_named(&open.shape, name)?;
        open.set_next(layer, cell, number_for(&open.shape, layer, value)?)
    })
}

fn keep_block(open: &mut OpenCells, first: Place, result: &Dynamic) -> Result<()> {
    match result.read_lock::<Array>().filter(|states| states.len() == 4) {
        Some(states) => states.iter().zip(0..).try_for_each(|(state, corner)| {
            open.set_next(
                STATE,
                open.moved(first, (corner % 2, corner / 2)),
                number_for(&open.shape, STATE, state)?,
            )
        }),
        None if result.is_unit() => Ok(()),
        None => bail!(
            "`block` must give four states, as in [b.nw, b.ne, b.sw, b.se], not {}",
            values::quote(result)
        ),
    }
}
