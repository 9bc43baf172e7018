//! The board in Rhai, inside a sandbox.

mod api;
#[cfg(feature = "cli")]
pub(crate) mod check;
mod definitions;
mod diagnose;
mod failure;
mod guards;
mod hints;
mod host;
mod imports;
mod internals;
mod long_text;
mod natives;
mod numbers;
mod origins;
mod parallel;
pub(crate) mod reference;
mod report;
mod resolver;
mod rhai_help;
#[cfg(feature = "cli")]
pub(crate) mod shorthand;
mod sources;
mod stack;
pub(crate) mod syntax;
#[cfg(test)]
mod tests;
pub(crate) mod values;
mod variables;

pub use host::{BoardHandle, Sandbox, register};
#[cfg(feature = "cli")]
pub(crate) use {
    failure::Outcome,
    host::files::Files,
    host::{Drawing, Host, Paused, Runtime, User, Viewer},
    sources::{Source, read_script},
    stack::{on_large_stack, on_largest_stack},
    values::to_json,
};
