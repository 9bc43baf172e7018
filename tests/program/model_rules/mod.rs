//! Rules that are models: what they give, how their code is kept, and what is said when they are wrong.

mod compiled;
mod keeping;
mod known;
mod mistakes;

use lifebox::{Budget, Sandbox};

/// The value of some code, as text.
#[track_caller]
fn value_in(mut sandbox: Sandbox, threads: usize, code: &str) -> String {
    sandbox.set_budget(Budget::new().with_threads(threads));
    sandbox.on_warning(|_| {});
    sandbox.eval(code).unwrap_or_else(|error| panic!("{code}\n{error}")).to_string()
}

#[track_caller]
fn value(code: &str) -> String {
    value_in(Sandbox::new(), 2, code)
}
