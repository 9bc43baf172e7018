//! Asking what a pattern is and what it becomes.

mod ash;
mod census;
mod cycle;
mod escape;
mod identify;
mod identity;
mod rhythm;
#[cfg(feature = "cli")]
pub(crate) mod search;
mod soup;
mod split;
#[cfg(feature = "cli")]
pub(crate) mod tally;
#[cfg(test)]
mod tests;
mod wrapped;

#[cfg(feature = "script")]
pub(crate) use identity::Field;
pub use identity::Identity;
#[cfg(feature = "cli")]
pub(crate) use soup::Symmetry;
