//! Compiling a closure that is called for cell after cell.
//!
//! A cell is a type of its own in the typed form, and is just its place. So is the array of its neighbours. Either
//! becomes one of Rhai's values only where it is stored among those, or given to a site.

pub(super) mod code;
pub(super) mod operation;

pub(in crate::script) use self::code::CellCode;
