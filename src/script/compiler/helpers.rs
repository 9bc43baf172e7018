//! The functions that machine code calls. Those that give a status leave their result or their error in the run.

use rhai::{Array, Dynamic, EvalAltResult, FnPtr, ImmutableString, Map, Position};
use smallvec::SmallVec;

use super::cell::operation::{CellOp, tagged};
use super::primitives::BoardCall;
use super::run::{DONE, FAILED, FUEL, RETURNED, Run, check_budget, out_of_call};
use super::shortcuts;
use super::site::{Site, Work};
use super::state::Wanted;
use super::surroundings::Manner;
use super::types::Types;
use crate::budget;
use crate::model::Place;
use crate::model::stepping::CellRef;
use crate::script::failure::internal_error;
use crate::script::host::ScriptWorld;
use crate::script::internals::compiling::operation::Evaluated;

/// A longer key or array could make a round slow or large, so it is left to a site, which looks at the budget.
const MAX_KEY_BYTES: usize = 1024;
const MAX_SEARCHED: usize = 64;
const MAX_REPEATS: usize = 16;

/// What to do about a key that a map lacks.
#[derive(Clone, Copy)]
#[repr(u64)]
pub(super) enum IfMissing {
    Nothing,
    Unit,
    Add,
}

pub(super) extern "C" fn poll(run: &mut Run<'_>, site: &Site) -> i64 {
    run.fuel = FUEL;
    run.attempt(|_| check_budget(site.at).map(|()| DONE))
}

/// Copies the subject.
pub(super) extern "C" fn copy(run: &mut Run<'_>) -> i64 {
    run.attempt(|run| check_budget(Position::NONE).map(|()| run.give(run.subject.flatten_clone())))
}

/// Frees the subject.
pub(super) extern "C" fn free(run: &mut Run<'_>) {
    run.last_entry = None;
    drop(run.subject.take());
}

pub(super) extern "C" fn make_constant(variable: &mut Dynamic) {
    *variable = variable.take().into_read_only();
}

pub(super) extern "C" fn share(variable: &mut Dynamic) {
    *variable = variable.take().into_shared();
}

pub(super) extern "C" fn new_array(run: &mut Run<'_>, capacity: usize) {
    run.give(Array::with_capacity(capacity).into());
}

pub(super) extern "C" fn grow(run: &mut Run<'_>, array: &mut Array) -> i64 {
    run.attempt(|_| check_budget(Position::NONE).map(|()| array.reserve(1)).map(|()| DONE))
}

pub(super) extern "C" fn exp(run: &mut Run<'_>, x: f64) -> f64 {
    let known = &mut run.exponentials[(x.to_bits().wrapping_mul(0x9e37_79b9_7f4a_7c15) >> 61) as usize];
    if known.0 != x.to_bits() {
        *known = (x.to_bits(), x.exp());
    }
    known.1
}

/// 1 or 0, or else -1.
pub(super) extern "C" fn has_int(items: &Array, wanted: i64) -> i64 {
    (items.len() <= MAX_SEARCHED).then(|| shortcuts::has_int(items, wanted)).flatten().map_or(-1, i64::from)
}

pub(super) extern "C" fn new_map(run: &mut Run<'_>) {
    run.give(Map::new().into());
}

pub(super) extern "C" fn new_entry<'m>(map: &'m mut Map, key: &Dynamic) -> &'m mut Dynamic {
    map.entry(key.read_lock::<ImmutableString>().as_deref().map_or("", |key| key).into()).or_default()
}

/// The address of a map's entry, or 0.
pub(super) extern "C" fn entry(
    run: &mut Run<'_>,
    map: &mut Map,
    key: &Dynamic,
    if_missing: IfMissing,
) -> usize {
    let address = |value: &mut Dynamic| std::ptr::from_mut(value).expose_provenance();
    let Some(key) = key.read_lock::<ImmutableString>().filter(|key| key.len() <= MAX_KEY_BYTES) else {
        return 0;
    };
    let asked = (std::ptr::from_mut(map).addr(), key.as_ptr().addr());
    if let Some((_, found)) = run.last_entry.filter(|(last, _)| *last == asked) {
        return found;
    }
    let found = match if_missing {
        IfMissing::Add => Some(map.entry(key.as_str().into()).or_default()),
        _ => map.get_mut(key.as_str()),
    };
    run.last_entry = found.map(|found| (asked, address(found)));
    match (run.last_entry, if_missing) {
        (Some((_, found)), _) => found,
        (None, IfMissing::Unit) => address(&mut run.unit),
        (None, _) => 0,
    }
}

/// Does an operation that machine code could not. Without a `place`, the subject is the run's.
pub(super) extern "C" fn ask_site(
    run: &mut Run<'_>,
    site: &Site,
    place: Option<&mut Dynamic>,
    depth: usize,
) -> i64 {
    run.attempt(|run| {
        check_budget(site.at)?;
        let grid = run.grid.as_ref().filter(|_| site.places != 0).cloned();
        grid.iter().for_each(|grid| places(run, site).for_each(|value| grid.wrap(value)));
        let result = answer(run, site, place, depth);
        grid.iter().for_each(|_| places(run, site).for_each(|value| drop(value.take())));
        checked(result?.flatten(), site).map(|result| run.give(result))
    })
}

/// The subject and the operands that may be a cell's place. They own nothing.
fn places<'r>(run: &'r mut Run<'_>, site: &Site) -> impl Iterator<Item = &'r mut Dynamic> {
    let (all, places) = ([&mut *run.subject].into_iter().chain(run.operands.iter_mut()), site.places);
    all.enumerate().filter(move |(index, _)| places >> index & 1 == 1).map(|(_, value)| value)
}

fn answer(run: &mut Run<'_>, site: &Site, place: Option<&mut Dynamic>, depth: usize) -> Evaluated {
    let (subject, operands) = (place.unwrap_or(&mut run.subject), &mut run.operands[..site.operands]);
    if let Some(result) = site.shortcut.and_then(|shortcut| shortcut(subject, operands)) {
        return Ok(result);
    }
    match &site.work {
        Work::Method(_, name)
            if subject
                .read_lock::<Map>()
                .is_some_and(|map| map.get(name.as_str()).is_some_and(Dynamic::is_fnptr)) =>
        {
            let message = format!("a map's method `{name}` must be given to it under that name, written out");
            Err(EvalAltResult::ErrorRuntime(message.into(), site.at).into())
        }
        Work::Rhai(expression) | Work::Method(expression, _) => run
            .compiler
            .as_manner(Manner::Asked, || run.interpreter.evaluate(expression, subject, operands, depth)),
        Work::Indirect { expression, name, has_subject } => {
            let (compiler, engine, own) =
                (run.compiler, run.interpreter.engine(), std::ptr::from_ref(site).addr());
            // Rhai locks a shared closure while it runs.
            let closure = Some(&*subject).filter(|value| name.is_none() && !value.is_shared());
            let closure =
                closure.and_then(|value| value.read_lock::<FnPtr>()).filter(|closure| closure.is_anonymous());
            let name = name.as_deref().or(closure.as_deref().map(FnPtr::fn_name));
            let first = closure
                .as_deref()
                .map_or(&std::slice::from_ref(&*subject)[..usize::from(*has_subject)], FnPtr::curry);
            if let Some((.., repeat)) =
                run.repeats.iter_mut().find(|known| known.0 == own && Some(&*known.1) == name)
                && let Some(outcome) = repeat(
                    engine,
                    &first.iter().chain(&*operands).collect::<SmallVec<[_; 8]>>(),
                    depth,
                    site.at,
                )
            {
                return outcome;
            }
            let name = name.filter(|_| run.repeats.len() < MAX_REPEATS).map(ImmutableString::from);
            drop(closure);
            let wanted = if name.is_some() { Wanted::IfCompiled } else { Wanted::Never };
            let ask = || run.interpreter.evaluate(expression, subject, operands, depth);
            let (state, outcome) = compiler.watch(wanted, || compiler.as_manner(Manner::Asked, ask));
            let repeat = state
                .zip(name)
                .and_then(|(state, name)| Some(((compiler.repeat)(engine, state, &name)?, name)));
            run.repeats.extend(repeat.map(|(repeat, name)| (own, name, repeat)));
            outcome
        }
        Work::Own(work) => work(operands).map_err(|mut error| {
            error.set_position(site.at);
            error
        }),
        Work::None | Work::Call(..) => Err(internal_error().into()),
    }
}

/// Machine code relies on the types that a site is said to give.
fn checked(mut result: Dynamic, site: &Site) -> Evaluated {
    if let Some(cell) = result.read_lock::<CellRef>().filter(|_| site.gives.has(Types::CELL)) {
        return Ok(tagged(cell.place));
    }
    if !site.gives.has(Types::OTHER) {
        result.set_tag(0);
    }
    if Types::of(&result).is_within(site.gives) { Ok(result) } else { Err(internal_error().into()) }
}

/// The next item of the subject, which is no array.
pub(super) extern "C" fn next_item(run: &mut Run<'_>, site: &Site, cursor: &mut Dynamic) -> i64 {
    run.attempt(|run| match run.compiler.next_item(run.interpreter.engine(), &run.subject, cursor, site.at) {
        Some(item) => checked(item?, site).map(|item| run.give(item)),
        None => Ok(RETURNED),
    })
}

/// Starts a `catch` block, unless the error is one that no script can catch.
pub(super) extern "C" fn catch(run: &mut Run<'_>, is_named: usize) -> i64 {
    run.attempt(|run| {
        let error = run.take_error();
        if !error.is_catchable() {
            return Err(error);
        }
        let (value, error) =
            if is_named == 0 { (Dynamic::UNIT, error) } else { run.interpreter.caught_value(error) };
        run.caught.push(error);
        Ok(run.give(value))
    })
}

/// A bare `throw` in a `catch` block throws that block's error again.
pub(super) extern "C" fn end_handler(run: &mut Run<'_>, is_error: usize) {
    if let (Some(mut caught), Some(EvalAltResult::ErrorRuntime(thrown, at))) =
        (run.caught.pop(), run.error.as_deref())
        && is_error != 0
        && thrown.is_unit()
    {
        caught.set_position(*at);
        run.error = Some(caught);
    }
}

pub(super) extern "C" fn too_deep(run: &mut Run<'_>, site: &Site) {
    run.error = Some(EvalAltResult::ErrorStackOverflow(site.at).into());
}

pub(super) extern "C" fn leave_call(run: &mut Run<'_>, site: &Site) {
    if let Work::Call(name, module) = &site.work {
        run.error = Some(out_of_call(run.take_error(), name, module, site.at));
    }
}

/// Makes the subject, which may be a cell's place, one of Rhai's values.
pub(super) extern "C" fn wrap_cell(run: &mut Run<'_>) {
    let mut value = run.subject.take();
    run.grid.iter().for_each(|grid| grid.wrap(&mut value));
    run.give(value);
}

/// The helper for an operation on a cell, which is as [`board`]. The commonest have their own, with the rest left out.
pub(super) fn for_cell(op: &CellOp) -> *const () {
    macro_rules! helpers {
        ($($pattern:pat),*) => {
            match op {
                $($pattern => {
                    #[allow(irrefutable_let_patterns, clippy::redundant_pattern)]
                    extern "C" fn helper(run: &mut Run<'_>, op: &CellOp, cell: i64, a: i64, b: i64) -> i64 {
                        let op @ $pattern = *op else { return FAILED };
                        run.attempt(#[inline(always)] |run| {
                            let grid = run.grid.as_ref();
                            let Some(answer) = grid.and_then(#[inline(always)] |grid| grid.answer(op, Place::from_bits(cell), a, b)) else {
                                return Ok(FAILED);
                            };
                            run.answer = answer;
                            Ok(DONE)
                        })
                    }
                    helper as _
                })*
            }
        };
    }
    use CellOp::*;
    helpers!(Get(..), At, Around, Count, Chance, Fraction, Pick, Swap, SetWhole(_), SetReal(_), _)
}

/// Leaves its answer in the run. One that fails has changed nothing, so its site can fail in the same way.
pub(super) extern "C" fn board(run: &mut Run<'_>, call: BoardCall, x: i64, y: i64, state: i64) -> i64 {
    run.attempt(|run| {
        let host = &*run.compiler.host;
        let Some(answer) = board_answer(&host.world, call, (x, y), state) else { return Ok(FAILED) };
        run.answer = answer;
        host.viewer.borrow().iter().for_each(|viewer| viewer.refresh(host));
        Ok(DONE)
    })
}

fn board_answer(world: &ScriptWorld, call: BoardCall, (x, y): (i64, i64), state: i64) -> Option<i64> {
    if world.asked_rule.borrow().is_some() {
        return None;
    }
    let between = |last: i64| (x <= last).then(|| world.session().random.between(x, last));
    match call {
        BoardCall::Get => Some(world.board().get(x, y).into()),
        BoardCall::State => Some(world.board().state(x, y).into()),
        // A wide neighbourhood takes a while.
        BoardCall::Neighbors => budget::check().ok().map(|()| world.board().neighbors(x, y) as i64),
        BoardCall::Set => world.session().set((x, y), Some(state != 0)).ok().map(|()| 0),
        BoardCall::Toggle => world.session().set((x, y), None).ok().map(|()| 0),
        BoardCall::SetState => world.session().set_state((x, y), state.try_into().ok()?).ok().map(|()| 0),
        BoardCall::Random => Some(world.session().random.fraction().to_bits() as i64),
        BoardCall::RandomBelow => between(y.checked_sub(1)?),
        BoardCall::RandomUpTo => between(y),
    }
}
