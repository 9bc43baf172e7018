//! Making a table of a rule's closure, by asking it about each case.

use std::collections::BTreeSet;
use std::rc::Rc;

use rhai::{Dynamic, Engine, EvalAltResult, FnPtr, Map, NativeCallContext};

use super::map::state_of;
use crate::error::{Error, bail};
use crate::model::Shape;
use crate::rule::{self, Label, Neighbors, Rule, cells_of};
use crate::script::errors::cells::DIRECTIONS;
use crate::script::failure::Outcome;
use crate::script::host::Host;
use crate::script::internals::ScriptFunction;
use crate::script::{numbers, values};

/// What only a model's cell has. The methods come with the numbers of their arguments.
const MODEL_PROPERTIES: [&str; 4] = ["x", "y", "generation", "neighbors"];
const MODEL_METHODS: [(&str, usize); 11] = [
    ("at", 2),
    ("sum", 0),
    ("sum", 1),
    ("sum", 2),
    ("laplacian", 1),
    ("random", 0),
    ("random", 1),
    ("pick", 1),
    ("anywhere", 1),
    ("swap", 1),
    ("clear", 0),
];

/// Calls a rule's closure, which may not look at the board.
fn ask(
    host: &Host,
    context: &NativeCallContext<'_>,
    label: &Rc<Label>,
    function: &FnPtr,
    arguments: impl rhai::FuncArgs,
) -> Outcome {
    let outer = host.world.asked_rule.replace(Some(label.clone()));
    let answer = function.call_within_context(context, arguments);
    host.world.asked_rule.replace(outer);
    Ok(answer?)
}

/// A two-state rule from `|alive, neighbors|` or `|block|`.
pub(super) fn of_two_states(host: &Host, context: &NativeCallContext<'_>, function: &FnPtr) -> Outcome<Rule> {
    let lives = |arguments: Vec<Dynamic>| -> Outcome<bool> {
        let answer = ask(host, context, &Rc::default(), function, arguments)?;
        let wrong =
            |_| Error::invalid(format!("a rule must answer true or false, not {}", values::brief(&answer)));
        Ok(answer.as_bool().map_err(wrong)?)
    };
    let mut defined = ScriptFunction::named(context.iter_namespaces(), function.fn_name());
    let takes_block = defined.any(|found| found.parameter_count() == function.curry().len() + 1);
    if takes_block {
        let mut table = [false; 512];
        for (block, next) in table.iter_mut().enumerate() {
            *next = lives(vec![Dynamic::from_array(cells_of(block).map(Dynamic::from).into())])?;
        }
        return Ok(Rule::from_table(table));
    }
    let answers: Vec<bool> =
        (0..18i64).map(|case| lives(vec![(case >= 9).into(), (case % 9).into()])).collect::<Outcome<_>>()?;
    Ok(Rule::from_counts(|alive, neighbours| answers[9 * usize::from(alive) + neighbours]))
}

/// Nothing if no table can hold what `next` does.
pub(super) fn of_next(
    host: &Host,
    context: &NativeCallContext<'_>,
    shape: &Shape,
    next: &FnPtr,
) -> Outcome<Option<Rule>> {
    let (states, label) = (shape.states, Rc::new(shape.label.clone()));
    let (mut runs, mut results) = (0, BTreeSet::new());
    let diagram = rule::compile(states, shape.neighborhood, |cell| -> Outcome<u8> {
        let answer = ask(host, context, &label, next, (cell.clone(),))?;
        let Some(state) = next_state(&answer, cell, &label).filter(|&state| usize::from(state) < states)
        else {
            let (given, own) = (values::quote(&answer), cell.state());
            let hint = if answer.is_map() { "; other names must be among the rule's `fields`" } else { "" };
            bail!(
                "`next` must give a state from 0 to {}, not {given}, as it does for a cell in state {own}{hint}",
                states - 1
            )
        };
        runs += 1;
        results.insert(state);
        Ok(state)
    })?;
    let Some(diagram) = diagram else { return Ok(None) };
    if let Some(state) = results.first().filter(|_| runs > 1 && results.len() == 1) {
        host.warn(&format!("the rule gives state {state} whatever it sees"));
    }
    Ok(Some(Rule::from_diagram(diagram, Rc::unwrap_or_clone(label))?))
}

/// From a state, a map of what changes, or `()`.
fn next_state(answer: &Dynamic, cell: &Neighbors, label: &Label) -> Option<u8> {
    let state = |value: &Dynamic| value.as_bool().ok().map(u8::from).or_else(|| state_of(value, label));
    match answer.read_lock::<Map>() {
        Some(changes) if changes.is_empty() => Some(cell.state()),
        Some(changes) => changes.get("state").filter(|_| changes.len() == 1).and_then(state),
        None if answer.is_unit() => Some(cell.state()),
        None => state(answer),
    }
}

/// What the `c` of a rule's `next` can be asked.
pub(super) fn register_neighbors(engine: &mut Engine, host: &Rc<Host>) {
    engine.register_type_with_name::<Neighbors>("grid cell");
    engine.register_get("state", |cell: &mut Neighbors| i64::from(cell.state()));
    for (name, dx, dy) in DIRECTIONS {
        engine.register_get(name, move |cell: &mut Neighbors| i64::from(cell.get(dx, dy)));
    }
    engine.register_fn("count", |cell: &mut Neighbors| cell.count_alive() as i64);
    let host = host.clone();
    engine.register_fn(
        "count",
        move |cell: &mut Neighbors, state: Dynamic| -> Result<i64, Box<EvalAltResult>> {
            let wrong = || format!("count takes a state's number or name, not {}", values::quote(&state));
            let state = host
                .world
                .asked_rule
                .borrow()
                .as_ref()
                .and_then(|label| state_of(&state, label))
                .ok_or_else(wrong)?;
            Ok(cell.count(state) as i64)
        },
    );
    engine.register_fn(
        "chance",
        |cell: &mut Neighbors, chance: Dynamic| -> Result<bool, Box<EvalAltResult>> {
            let wrong = || format!("chance takes a number from 0 to 1, not {}", values::quote(&chance));
            Ok(cell.chance(numbers::to_f64(&chance).ok_or_else(wrong)?))
        },
    );
    for name in MODEL_PROPERTIES {
        engine.register_get(name, |cell: &mut Neighbors| need_model(cell));
    }
    for (name, count) in MODEL_METHODS {
        let mut types = vec![std::any::TypeId::of::<Dynamic>(); 1 + count];
        types[0] = std::any::TypeId::of::<Neighbors>();
        engine.register_raw_fn(name, types, |_, arguments| need_model(&arguments[0].flatten_clone().cast()));
    }
}

/// The error only ends the run of the closure. Nobody sees it.
fn need_model(cell: &Neighbors) -> Result<Dynamic, Box<EvalAltResult>> {
    cell.give_up();
    Err("this needs a model".into())
}
