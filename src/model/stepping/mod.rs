//! What a model's closures can do to its cells, and in which order they get to.

mod access;
mod finder;
mod journal;
mod open;
mod turns;

pub(crate) use self::access::Property;
pub(crate) use self::open::{CellRef, Conditions, Mode, OpenCells, Shared};
