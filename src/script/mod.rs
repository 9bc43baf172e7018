//! The board in Rhai, inside a sandbox.

mod api;
mod call;
mod compile;
mod diagnose;
mod files;
mod guards;
mod hints;
mod host;
mod imports;
mod long_text;
mod numbers;
mod origins;
pub(crate) mod reference;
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
    call::Outcome,
    compile::join_lines,
    host::{Host, Viewer},
    imports::read_script,
    runtime::Runtime,
    sources::Source,
    stack::{on_large_stack, on_largest_stack},
};
