//! All that depends on Rhai's `internals` feature, and so all that a new Rhai can break.

pub(super) mod convert;
mod engine;
mod hook;
mod nesting;
pub(super) mod original;
mod preamble;
mod rewrite;

pub(super) use self::engine::registered_functions;
pub(super) use self::hook::register_hooks;
pub(super) use self::nesting::nesting_blocks;
pub(super) use self::preamble::program;
pub(super) use self::rewrite::rewrite;
