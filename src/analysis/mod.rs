//! Asking what a pattern is and what it becomes.
//!
//! | Where | Job |
//! |---|---|
//! | `objects` | what a few cells do alone, and taking a pattern apart into such |
//! | `settle` | running it until it is only objects that never meet |
//! | `growth` | guns and puffers |
//! | `identity`, `identify`, `names`, `census` | the answers |
//! | `soup`, `search` | Catagolue's soups, and the census of many |
//! | `clusters` | cells that touch |
//! | `measure` | the figures of what repeats |

mod census;
mod clusters;
mod growth;
mod identify;
mod identity;
mod measure;
mod names;
mod objects;
#[cfg(feature = "script")]
pub(crate) mod search;
mod settle;
mod soup;

pub(crate) use identity::Field;
pub use identity::Identity;
pub use measure::Measures;
#[cfg(feature = "cli")]
pub(crate) use measure::motion::changes;
pub(crate) use measure::report::Report;
pub use measure::ships::Ship;
pub(crate) use names::name_of;
pub(crate) use objects::cycle::block_rule;
#[cfg(feature = "script")]
pub(crate) use search::tally;
pub(crate) use soup::Symmetry;
