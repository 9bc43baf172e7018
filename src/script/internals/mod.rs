//! All that depends on Rhai's `internals` feature, and so all that a new Rhai can break.

#[cfg(feature = "compiler")]
pub(super) mod compiling;
pub(super) mod convert;
mod engine;
mod functions;
mod hook;
mod nesting;
pub(super) mod original;
mod pausing;
mod rewrite;
mod running;

/// The key of a map, and a borrowed value.
pub(super) use rhai::{DynamicReadLock as ReadLock, Identifier as Key};

pub(super) use self::engine::{registered_functions, watch_parser};
pub(super) use self::functions::{
    ScriptFunction, Signature, cannot_take_one, captures, library_of, named_imports, pointer_to,
};
pub(super) use self::hook::register_hooks;
pub(super) use self::nesting::nesting_blocks;
pub(super) use self::pausing::{Breakpoints, Frame, on_breakpoint};
pub(super) use self::rewrite::rewrite;
pub(crate) use self::running::Handler;
pub(super) use self::running::{
    Constants, Environment, Importer, NamedModules, call_on_item, on_import, program,
};
