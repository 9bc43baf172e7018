//! [`Site`]: one operation of a script, for the cases that machine code does not do itself.
//!
//! Rhai runs most of them as an expression of their own, so their values and errors are its own.

use rhai::{Dynamic, ImmutableString, Position};

use super::shortcuts::Shortcut;
use super::types::Types;
use crate::script::internals::compiling::operation::{Evaluated, Expression};

pub(crate) struct Site {
    pub work: Work,
    pub at: Position,
    /// It is tried first.
    pub shortcut: Option<Shortcut>,
    pub operands: usize,
    /// A bit for the subject and then for each operand, if that may be a cell's place.
    pub places: u32,
    /// What the code after it can cope with.
    pub gives: Types,
}

type OwnWork = Box<dyn Fn(&[Dynamic]) -> Evaluated>;

pub(crate) enum Work {
    /// There is nothing but its place.
    None,
    Rhai(Expression),
    /// A call of a built-in method that changes nothing. A map's closure of this name must not be called instead.
    Method(Expression, ImmutableString),
    /// `f.call(...)`, or the call of a module's function with this name. Its subject, if it has one, is `f` or the
    /// first argument.
    Indirect {
        expression: Expression,
        name: Option<ImmutableString>,
        has_subject: bool,
    },
    Own(OwnWork),
    /// A call of a compiled function, with its name and the module that it is in.
    Call(ImmutableString, String),
}

impl Site {
    pub fn new(work: Work, at: Position) -> Self {
        Self { work, at, shortcut: None, operands: 0, places: 0, gives: Types::NONE }
    }
}
