//! A model's closures: the cell that they are given, and running them on every cell.

pub(super) mod calls;
mod cell;
mod closure;
mod excerpts;
mod keeping;
mod phases;
mod reviving;
mod stepper;

pub(super) use self::cell::register_cell;
pub(super) use self::keeping::code_of;
pub(super) use self::phases::{CellFailure, each_cell};
pub(super) use self::stepper::start;
