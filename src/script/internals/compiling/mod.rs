//! What the compiler needs of Rhai's internals.

pub(crate) mod interpreter;
pub(crate) mod iterators;
pub(crate) mod layout;
pub(crate) mod operation;
pub(crate) mod spots;
