//! Compiling the loops and functions of a script that prove hot, with Cranelift.
//!
//! Every loop and function is a [`spot`], which counts what Rhai spends on it. A hot one is translated
//! to a typed [`program`] for the types that its variables have just then, together with the functions
//! that it calls. That is emitted as machine code, which takes over between two rounds.
//!
//! Machine code does only the common cases of each operation: the [`primitives`], and finding a place in
//! an array or a map. For any other case, and for every error, it hands the operands to the operation's
//! [`site`], where Rhai does that one operation. So a string or a pattern in a loop costs only its own
//! time, and nothing here has to know what Rhai would say.

mod callback;
mod cell;
mod emit;
mod helpers;
mod machine;
mod primitives;
mod profile;
mod program;
mod run;
mod shortcuts;
mod site;
mod spot;
mod state;
mod surroundings;
#[cfg(test)]
mod tests;
mod translate;
mod types;
mod vectors;

pub(super) use self::callback::Direct;
pub(super) use self::cell::CellCode;
pub(crate) use self::profile::Profile;
pub(super) use self::spot::{Caller, Spot, describe};
pub(super) use self::state::{Compiler, Wanted};
pub(super) use self::surroundings::{Code, FOR_STATE, Given, Lines, Manner, THIS};
