//! From the syntax tree to the typed form.

mod calls;
mod cells;
mod chains;
mod expressions;
mod loops;
mod operations;
mod statements;
mod translator;
mod variables;

pub(crate) use self::translator::{Entry, MAX_SIZE, Program, translate};
