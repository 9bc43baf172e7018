//! The board in Rhai, inside a sandbox.

mod api;
mod breakpoint;
mod call;
mod compile;
mod definitions;
mod diagnose;
mod failure;
mod files;
mod guards;
mod handler;
mod hints;
mod host;
mod imports;
mod long_text;
mod numbers;
mod origins;
mod parallel;
mod preamble;
pub(crate) mod reference;
mod resolver;
mod runtime;
mod sandbox;
pub(crate) mod scanner;
#[cfg(feature = "cli")]
pub(crate) mod shorthand;
mod sources;
mod stack;
#[cfg(feature = "cli")]
pub(crate) mod syntax;
#[cfg(test)]
mod tests;
pub(crate) mod values;
mod variables;

pub use sandbox::{BoardHandle, Sandbox, register};
#[cfg(feature = "cli")]
pub(crate) use {
    compile::join_lines,
    failure::Outcome,
    host::{Host, Paused, Runtime, User, Viewer},
    runtime::to_json,
    sources::{Source, read_script},
    stack::{on_large_stack, on_largest_stack},
};
