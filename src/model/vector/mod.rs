//! Working out a phase for whole rows of cells at once, with SIMD and on every core.
//!
//! A closure becomes a [`Formula`] in which every value is a float and every choice a mask. The compiler makes
//! that one loop with no branch in it, a [`Kernel`](plan::Kernel), and this module feeds it rows. A row in which anything unusual
//! happens, such as an error, is left to the closure itself.

mod exponential;
mod formula;
mod fourier;
mod phase;
mod plan;
mod rows;

pub(crate) use self::formula::{
    Binary, Formula, Function, Id, LARGEST_LOADED, MAX_REACH, Source, Term, Unary,
};
pub(crate) use self::phase::{Outputs, VectorPhase};
pub(crate) use self::plan::{Plan, Stretch};
