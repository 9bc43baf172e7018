//! Explaining what is wrong with a script, with its place and a hint. A run and `check` give the same advice.

pub(super) mod cells;
mod explain;
mod guesses;
pub(super) mod mistake;
mod names;
pub(super) mod report;
mod syntax;
pub(super) mod typed;

pub(super) use self::explain::{Diagnosis, diagnose, explain};
pub(super) use self::mistake::Mistake;
pub(super) use self::names::Surroundings;
pub(super) use self::syntax::syntax_mistake;
