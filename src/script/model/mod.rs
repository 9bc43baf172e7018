//! A model's closures: the cell that they are given, and running them on every cell.

mod cell;
mod closure;
mod phases;

pub(super) use self::cell::register_cell;
pub(super) use self::phases::{CellFailure, Phases, each_cell};
