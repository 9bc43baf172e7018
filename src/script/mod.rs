//! The board in Rhai, inside a sandbox.

mod api;
#[cfg(feature = "cli")]
pub(crate) mod check;
#[cfg(feature = "compiler")]
mod compiler;
mod errors;
mod failure;
mod guards;
mod help;
mod host;
mod internals;
mod model;
mod parallel;
mod sources;
pub(crate) mod syntax;
#[cfg(test)]
mod tests;
pub(crate) mod values;

pub(crate) use help::reference;
pub use host::{BoardHandle, Sandbox, register};
use values::numbers;
pub(crate) use {
    errors::typed::check_typed,
    failure::Outcome,
    host::files::{Files, Shard},
    host::sandbox::model_start,
    host::stack::{on_large_stack, on_largest_stack},
    host::{CLICK, Copied, Drawing, GivenParams, Host, Paused, Runtime, SoFar, User, Viewer},
    sources::{Source, read_script},
    syntax::shorthand,
    values::to_json,
};
