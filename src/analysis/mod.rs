//! Asking what a pattern is and what it becomes.
//!
//! Each of these builds on those before it: `cycle`, `split`, `clusters`, `shape`, `contact`, `nearest`,
//! `objects`, `escape`, `settle`, `torus`, `identify`, `census`.

mod census;
mod clusters;
mod contact;
mod cycle;
mod escape;
mod identify;
mod identity;
mod nearest;
mod objects;
mod periodicity;
#[cfg(feature = "cli")]
pub(crate) mod search;
mod settle;
mod shape;
mod soup;
mod split;
#[cfg(feature = "cli")]
pub(crate) mod tally;
#[cfg(test)]
mod tests;
mod torus;

#[cfg(feature = "cli")]
pub(crate) use cycle::block_rule;
#[cfg(feature = "script")]
pub(crate) use identity::Field;
pub use identity::Identity;
#[cfg(feature = "cli")]
pub(crate) use soup::Symmetry;
