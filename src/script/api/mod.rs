//! The functions that scripts call. One table gives their code, their help and the reference page.

mod analysis;
mod board;
mod output;
mod patterns;
mod rules;
mod time;
mod view;

use std::any::TypeId;
use std::rc::Rc;

use rhai::{Dynamic, Engine};

use super::call::Call;
use super::failure::{Failure, HINT, Outcome};
use super::host::Host;
use super::numbers;
use crate::error::{Error, Result};
use crate::pattern::Pattern;

pub(super) struct Topic {
    pub title: &'static str,
    pub functions: &'static [Function],
}

pub(super) const TOPICS: [Topic; 7] = [
    Topic { title: "Cells", functions: board::CELLS },
    Topic { title: "Grid and rule", functions: board::WORLD },
    Topic { title: "Time and chance", functions: time::FUNCTIONS },
    Topic { title: "Patterns", functions: patterns::FUNCTIONS },
    Topic { title: "Analysis", functions: analysis::FUNCTIONS },
    Topic { title: "Files, pictures and checks", functions: output::FUNCTIONS },
    Topic { title: "The live view", functions: view::FUNCTIONS },
];

/// Besides the methods of patterns, a rule's closure may call these, which have nothing to do with the board.
const ALLOWED_IN_RULES: [&str; 7] = ["pattern", "patterns", "soup", "read", "assert", "assert_eq", "help"];

pub(super) struct Function {
    /// Such as `set(x, y)`, or `p.shift(dx, dy)` for a method of patterns. All have one name.
    pub forms: &'static [&'static str],
    pub about: &'static str,
    /// It runs as a test.
    pub example: &'static str,
    run: fn(&Call<'_>) -> Outcome,
}

impl Function {
    pub fn name(&self) -> &'static str {
        self.forms[0].trim_start_matches("p.").split('(').next().unwrap_or_default()
    }
}

/// The names of a form's parameters, starting with `p` for a method.
pub(super) fn parameters(form: &'static str) -> Vec<&'static str> {
    let listed =
        form.split(['(', ')']).nth(1).unwrap_or_default().split(", ").filter(|name| !name.is_empty());
    form.starts_with("p.").then_some("p").into_iter().chain(listed).collect()
}

pub(super) fn register(engine: &mut Engine, host: &Rc<Host>) {
    numbers::register(engine);
    patterns::register_types(engine, host);
    rules::register_type(engine, host);
    for function in TOPICS.iter().flat_map(|topic| topic.functions) {
        for &form in function.forms {
            // Any value is let in, so that a wrong one gets our message and not Rhai's.
            let mut types = vec![TypeId::of::<Dynamic>(); parameters(form).len()];
            if form.starts_with("p.") {
                types[0] = TypeId::of::<Pattern>();
            }
            register_form(engine, host.clone(), function, form, &types);
            // Rhai's own `sleep` would be the closer match, and it cannot be interrupted.
            if function.name() == "sleep" {
                for number in [TypeId::of::<i64>(), TypeId::of::<f64>()] {
                    register_form(engine, host.clone(), function, form, &[number]);
                }
            }
        }
    }
}

fn register_form(
    engine: &mut Engine,
    host: Rc<Host>,
    function: &'static Function,
    form: &'static str,
    types: &[TypeId],
) {
    let (name, parameters) = (function.name(), parameters(form));
    let needs_board = !form.starts_with("p.") && !ALLOWED_IN_RULES.contains(&name);
    engine.register_raw_fn(name, types, move |context, arguments| {
        if needs_board && host.asked_rule.borrow().is_some() {
            return Err(Failure::Own(called_in_rule(name)).into_rhai(&host, context.call_position()));
        }
        let outcome = (function.run)(&Call {
            host: &host,
            context: &context,
            name,
            parameters: &parameters,
            arguments,
        });
        if let Some(viewer) = &*host.viewer.borrow() {
            viewer.refresh(&host);
        }
        outcome.map_err(|failure| failure.into_rhai(&host, context.call_position()))
    });
}

fn called_in_rule(name: &str) -> Error {
    Error::invalid(format!(
        "a rule is worked out once, before it runs, so it cannot call {name}(){HINT}\
         for a random rule use c.chance(p), as in set_rule(#{{next: |c| c.count() == 3 && c.chance(0.9)}})"
    ))
}

/// Hands a result to the script.
fn give<T: Clone + 'static>(result: Result<T>) -> Outcome {
    Ok(Dynamic::from(result?))
}
