//! The board in Rhai, inside a sandbox.

mod api;
mod call;
mod diagnose;
mod files;
mod guards;
mod hints;
mod host;
mod imports;
mod numbers;
pub(crate) mod reference;
mod runtime;
mod sandbox;
#[cfg(feature = "cli")]
pub(crate) mod shorthand;
mod sources;
#[cfg(feature = "cli")]
pub(crate) mod syntax;
#[cfg(test)]
mod tests;
pub(crate) mod values;

pub use sandbox::{BoardHandle, Sandbox, register};
#[cfg(feature = "cli")]
pub(crate) use {
    call::Outcome,
    host::{Host, Viewer},
    imports::read_script,
    runtime::Runtime,
    runtime::on_large_stack,
    sources::Source,
};
