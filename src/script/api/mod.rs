//! The functions that scripts call. One table gives their code, their help and the reference page.

mod analysis;
mod arithmetic;
mod arrays;
mod board;
mod drawing;
mod fields;
mod function;
mod measuring;
mod output;
pub(super) mod patterns;
mod plot;
pub(super) mod rules;
#[cfg(feature = "solver")]
mod solving;
mod tables;
mod time;
mod view;

use std::any::TypeId;
use std::rc::Rc;

use rhai::{Dynamic, Engine, EvalAltResult, NativeCallContext};

pub(super) use self::function::{Function, parameters};
use self::function::{give, receiver};
use super::errors::cells;
use super::failure::{Failure, HINT};
use super::host::{Call, Host, Manual};
use super::numbers;
use crate::error::Error;
use crate::pattern::Pattern;

pub(super) struct Topic {
    pub title: &'static str,
    pub functions: &'static [Function],
}

pub(super) const TOPICS: &[Topic] = &[
    Topic { title: "Cells", functions: board::CELLS },
    Topic { title: "Grid and rule", functions: board::WORLD },
    Topic { title: "Boards", functions: board::BOARDS },
    Topic { title: "Fields and parameters", functions: fields::FUNCTIONS },
    Topic { title: "Time and chance", functions: time::FUNCTIONS },
    Topic { title: "Patterns", functions: patterns::FUNCTIONS },
    Topic { title: "Shapes and lettering", functions: drawing::FUNCTIONS },
    Topic { title: "Analysis", functions: analysis::FUNCTIONS },
    Topic { title: "Measuring and searching", functions: measuring::FUNCTIONS },
    #[cfg(feature = "solver")]
    Topic { title: "Solving", functions: solving::FUNCTIONS },
    Topic { title: "Arrays", functions: arrays::FUNCTIONS },
    Topic { title: "Numbers", functions: arithmetic::FUNCTIONS },
    Topic { title: "Tables and data files", functions: tables::FUNCTIONS },
    Topic { title: "Charts", functions: plot::FUNCTIONS },
    Topic { title: "Files, pictures and checks", functions: output::FUNCTIONS },
    Topic { title: "Monitors", functions: view::monitors::FUNCTIONS },
    Topic { title: "The live view", functions: view::FUNCTIONS },
    Topic { title: "The editor", functions: view::editor::FUNCTIONS },
];

/// Besides methods, a rule's closure may call these, which have nothing to do with the board.
const ALLOWED_IN_RULES: &[&str] = &[
    "pattern",
    "patterns",
    "soup",
    "read",
    "assert",
    "assert_eq",
    "help",
    "sequence",
    "rect",
    "line",
    "circle",
    "disc",
    "text",
    "read_csv",
    "read_json",
];

/// The methods that draw random numbers, which a rule's closure may not.
const RANDOM_METHODS: &[&str] = &["shuffle", "choose"];

/// The methods whose result also replaces the value that they were called on.
const CHANGING_METHODS: &[&str] = &["shuffle"];

pub(super) fn register(engine: &mut Engine, host: &Rc<Host>, manual: Manual) {
    numbers::register(engine);
    patterns::register_types(engine, host);
    rules::register_type(engine, host);
    for function in TOPICS.iter().flat_map(|topic| topic.functions) {
        for &form in function.forms {
            // Any value is let in, so that a wrong one gets our message and not Rhai's.
            let mut types = vec![TypeId::of::<Dynamic>(); parameters(form).len()];
            if receiver(form) == Some("p") {
                types[0] = TypeId::of::<Pattern>();
            } else if parameters(form).first() == Some(&"chart") {
                // This tells it from `plot(numbers)`.
                types[0] = TypeId::of::<rhai::Map>();
            }
            register_form(engine, host.clone(), manual, function, form, &types);
            // Rhai's own `sleep` would be the closer match, and it cannot be interrupted.
            if function.name() == "sleep" {
                for number in [TypeId::of::<i64>(), TypeId::of::<f64>()] {
                    register_form(engine, host.clone(), manual, function, form, &[number]);
                }
            }
        }
    }
}

fn register_form(
    engine: &mut Engine,
    host: Rc<Host>,
    manual: Manual,
    function: &'static Function,
    form: &'static str,
    types: &[TypeId],
) {
    let (name, parameters) = (function.name(), parameters(form));
    let needs_board = match receiver(form) {
        Some(_) => RANDOM_METHODS.contains(&name),
        None => !ALLOWED_IN_RULES.contains(&name),
    };
    let changes_receiver = CHANGING_METHODS.contains(&name);
    engine.register_raw_fn(name, types, move |context, arguments| {
        if is_meant_for_script(&context, &host, name, parameters.len()) {
            return Err(EvalAltResult::ErrorFunctionNotFound(name.into(), context.call_position()).into());
        }
        if needs_board && host.world.asked_rule.borrow().is_some() {
            return Err(Failure::Own(called_in_rule(name)).into_rhai(&host, context.call_position()));
        }
        if changes_receiver && arguments[0].is_read_only() {
            let error = Error::invalid("a constant cannot be changed");
            return Err(Failure::Own(error).into_rhai(&host, context.call_position()));
        }
        let outcome = (function.run)(&Call {
            host: &host,
            world: &host.world,
            context: &context,
            manual,
            name,
            parameters: &parameters,
            arguments,
        });
        if changes_receiver
            && let (Ok(result), Some(mut own)) = (&outcome, arguments[0].write_lock::<Dynamic>())
        {
            *own = result.clone();
        }
        if let Some(viewer) = &*host.viewer.borrow() {
            viewer.refresh(&host);
        }
        outcome.map_err(|failure| failure.into_rhai(&host, context.call_position()))
    });
}

/// Given a script's own `mean`, `rows.map(mean)` first tries `row.mean()`, which would find ours. Only if there is
/// no such method does Rhai go on to `mean(row)` and `mean(row, index)`.
fn is_meant_for_script(context: &NativeCallContext<'_>, host: &Host, name: &str, count: usize) -> bool {
    let has_own = |count| context.iter_namespaces().any(|script| script.get_script_fn(name, count).is_some());
    count > 0
        && !host.code.origins.borrow().is_written_call(name, context.call_position())
        && (has_own(count) || has_own(count + 1))
}

fn called_in_rule(name: &str) -> Error {
    Error::invalid(format!(
        "a rule's closure sees only its cell, so it cannot call {name}(){HINT}{}",
        cells::instead_of(name)
    ))
}
