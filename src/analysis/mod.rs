//! Asking what a pattern is and what it becomes.
//!
//! Each row builds on those above it:
//!
//! | Files | Job |
//! |---|---|
//! | `code_maps`, `cycle`, `split`, `clusters`, `envelope`, `shape` | what a few cells do alone |
//! | `contact`, `nearest`, `paths`, `join`, `objects` | taking a pattern apart |
//! | `periodicity`, `hint`, `escape`, `replicator`, `settle`, `torus` | running it until it settles |
//! | `source`, `gun`, `growth` | guns and puffers |
//! | `identity`, `ending`, `names`, `identify`, `census`, `picking` | the answers |
//! | `soup`, `tally`, `search` | the soup search |
//! | `motion`, `measure`, `parts`, `ships`, `report` | measuring |

mod census;
mod clusters;
mod code_maps;
mod contact;
mod cycle;
mod ending;
mod envelope;
mod escape;
mod growth;
mod gun;
mod hint;
mod identify;
mod identity;
mod join;
#[cfg(test)]
mod machine_tests;
mod measure;
#[cfg(test)]
mod measure_tests;
mod motion;
mod names;
mod nearest;
mod objects;
mod parts;
mod paths;
mod periodicity;
#[cfg(feature = "cli")]
mod picking;
mod replicator;
#[cfg(feature = "cli")]
mod report;
#[cfg(feature = "script")]
pub(crate) mod search;
mod settle;
mod shape;
mod ships;
mod soup;
mod source;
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
pub use measure::Measures;
#[cfg(feature = "cli")]
pub(crate) use names::name_of;
#[cfg(feature = "cli")]
pub(crate) use report::Report;
pub use ships::Ship;
#[cfg(feature = "cli")]
pub(crate) use soup::Symmetry;
