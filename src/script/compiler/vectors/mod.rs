//! From the typed form of a closure that only reads, to a [`Formula`](crate::model::vector::Formula) for vectors.
//!
//! The closure is run once, on terms in the place of numbers. Both ways of a choice are taken, loops are unrolled
//! and functions are put in place. What would be an error marks the cell as unusual, and its row is then left to
//! machine code. A closure that has anything else in it is left to that altogether.

mod arithmetic;
mod cells;
mod control;
pub(super) mod kernel;
mod lowering;
mod outputs;
mod paths;
mod values;

pub(super) use self::outputs::lower;
