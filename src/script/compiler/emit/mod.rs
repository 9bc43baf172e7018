//! From the typed form to Cranelift's.

mod arithmetic;
mod cells;
mod control;
mod emitter;
mod operations;
mod ownership;
mod values;
mod variables;

pub(super) use self::control::define;
pub(super) use self::emitter::signature;
