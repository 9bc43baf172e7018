//! What a translation takes from outside the code, and so must still hold whenever that is entered.

use std::cell::LazyCell;
use std::rc::Rc;

use rhai::{Dynamic, ImmutableString, Position};

use super::types::Types;
use crate::script::internals::compiling::operation::Expression;
use crate::script::syntax::tree;

/// The names under which a `for` that is under way hands over its state. No script can write them.
pub(crate) const FOR_STATE: [&str; 3] = ["for count", "for source", "for cursor"];
pub(crate) const THIS: &str = "this";

pub(crate) trait Surroundings {
    fn variable(&mut self, name: &str) -> Option<Given>;
    /// The value of a variable that cannot change for as long as the translation is used.
    fn constant(&mut self, name: &str) -> Option<Dynamic>;
    /// The value of a name that is no variable, such as `global::SIZE`.
    fn look_up(&mut self, name: &Expression) -> Option<Dynamic>;
    fn meaning(&mut self, call: &Signature) -> Meaning;
}

/// What matters of a variable's value.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Given {
    pub types: Types,
    pub is_shared: bool,
    pub is_constant: bool,
}

impl Given {
    pub fn of(value: &Dynamic) -> Self {
        let is_shared = value.is_shared();
        Self {
            types: if is_shared { Types::ANY } else { Types::of(value) },
            is_shared,
            is_constant: value.is_read_only(),
        }
    }

    /// Wide enough for both. Whether it is a constant is as for this one.
    pub fn joined(self, other: Self) -> Self {
        Self { types: self.types | other.types, is_shared: self.is_shared || other.is_shared, ..self }
    }
}

/// A value that a program is given.
pub(crate) struct Input {
    pub name: ImmutableString,
    /// Absent for a variable.
    pub look_up: Option<Expression>,
    pub given: Given,
    pub is_changed: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(crate) struct Signature {
    pub name: ImmutableString,
    /// Without a method's receiver.
    pub arguments: usize,
    pub is_method: bool,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Meaning {
    Builtin,
    /// As `Builtin`, unless it is called on a map that has a closure of this name.
    BuiltinOrMember,
    Script(Callee),
    /// Only Rhai can tell.
    Unknown,
}

#[derive(Clone)]
pub(crate) struct Callee {
    /// No other code has had this number.
    pub id: u64,
    pub code: Rc<Code>,
    /// The name of its module, or nothing.
    pub module: String,
}

impl PartialEq for Callee {
    fn eq(&self, other: &Self) -> bool {
        self.id == other.id
    }
}

/// Why code is not compiled.
#[derive(Clone, Debug)]
pub(crate) struct Refusal {
    /// It goes on from "because".
    pub reason: String,
    pub at: Position,
}

impl Refusal {
    /// For a cause that has no place.
    pub fn new(reason: &str) -> Self {
        Self { reason: reason.into(), at: Position::NONE }
    }
}

/// A function, or a statement at the top level.
pub(crate) struct Code {
    /// It is made when it is first needed.
    pub tree: LazyCell<tree::Function, Box<dyn FnOnce() -> tree::Function>>,
    /// Present if it is being profiled.
    pub lines: Option<Lines>,
}

/// Makes the marks by which the lines of one source tell the profiler that they are running.
#[derive(Clone, Copy)]
pub(crate) struct Lines {
    /// From 1.
    pub unit: usize,
}

/// How a line is being run. It is the lowest two bits of a mark.
#[derive(Clone, Copy)]
pub(crate) enum Manner {
    Interpreted,
    Compiled,
    /// Compiled code has asked Rhai.
    Asked,
}

impl Lines {
    pub fn mark(self, at: Position, manner: Manner) -> usize {
        manner.put_in((self.unit << 16 | at.line().unwrap_or(0)) << 2)
    }

    /// Those that made a mark, and its line.
    pub fn of(mark: usize) -> (Self, u16) {
        (Self { unit: mark >> 18 }, (mark >> 2) as u16)
    }
}

impl Manner {
    pub fn of(mark: usize) -> Self {
        [Self::Interpreted, Self::Compiled, Self::Asked][(mark & 3).min(2)]
    }

    pub fn put_in(self, mark: usize) -> usize {
        if mark == 0 { 0 } else { mark & !3 | self as usize }
    }
}
