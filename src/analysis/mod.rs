//! Asking what a pattern is and what it becomes.
//!
//! Each of these builds on those before it: `cycle`, `split`, `clusters`, `shape`, `contact`, `nearest`,
//! `objects`, `escape`, `settle`, `torus`, `names`, `identify`, `census`, `motion`, `measure`, `parts`, `ships`,
//! `report`.

mod census;
mod clusters;
mod contact;
mod cycle;
mod escape;
mod identify;
mod identity;
mod measure;
#[cfg(test)]
mod measure_tests;
mod motion;
mod names;
mod nearest;
mod objects;
mod parts;
mod periodicity;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "script")]
pub(crate) mod search;
mod settle;
mod shape;
mod ships;
mod soup;
mod split;
#[cfg(feature = "script")]
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the program keeps a search in a file"))]
pub(crate) mod tally;
#[cfg(test)]
mod tests;
mod torus;

#[cfg(feature = "script")]
pub(crate) use cycle::block_rule;
#[cfg(feature = "script")]
pub(crate) use identity::Field;
pub use identity::Identity;
#[cfg(feature = "script")]
pub(crate) use measure::Figure;
pub use measure::Measures;
#[cfg(feature = "cli")]
pub(crate) use names::name_of;
#[cfg(feature = "cli")]
pub(crate) use report::Report;
pub use ships::Ship;
#[cfg(feature = "cli")]
pub(crate) use soup::Symmetry;
