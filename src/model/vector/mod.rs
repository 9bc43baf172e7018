//! Working out a phase for whole rows of cells at once, with SIMD and on every core.
//!
//! A closure becomes a [`Formula`] in which every value is a float and every choice a mask. That becomes a
//! [`tape`] of instructions for a machine with one accumulator, which is as wide as eight vectors and stays
//! in registers, so that picking the next instruction costs little beside doing it. A row in which anything
//! unusual happens, such as an error, is left to the closure itself.

mod exponential;
mod formula;
mod fourier;
mod machine;
mod phase;
mod rows;
mod tape;

pub(crate) use self::formula::{Binary, Formula, Function, Id, LARGEST_LOADED, MAX_REACH, Source, Unary};
pub(crate) use self::phase::{Outputs, VectorPhase};
