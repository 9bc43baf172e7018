//! The typed form: what a piece of a script does, in terms that know nothing of Rhai.
//!
//! A value on the heap is either owned, or borrowed from a variable or a constant. Whatever stores
//! a value takes a copy of a borrowed one. [`Op::Copy`] stands where a borrow would not last.

use super::primitives::Form;
use super::types::Types;

pub(crate) type VariableId = usize;
pub(crate) type FunctionId = usize;
/// Numbers the [`Site`](super::site::Site)s of a program.
pub(crate) type SiteId = usize;
pub(crate) type ConstantId = usize;

/// No operation has more operands than this.
pub(crate) const MAX_OPERANDS: usize = 16;

pub(crate) struct Function {
    pub variables: Vec<Variable>,
    /// A parameter's types are those of the argument; its variable may come to hold others.
    pub parameters: Vec<(VariableId, Types)>,
    pub body: Node,
    pub result: Types,
}

#[derive(Clone, Copy)]
pub(crate) struct Variable {
    pub types: Types,
    pub home: Home,
    /// Whether anything may change it after its `let`.
    pub is_changed: bool,
    /// Whether it may be shared with a closure, so that any call could change it.
    pub is_shared: bool,
    pub is_constant: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Home {
    Local,
    /// It is outside the program, which is given its address.
    Input(usize),
    /// The caller's variable that a method is called on.
    Receiver,
}

pub(crate) struct Node {
    pub op: Op,
    pub types: Types,
    /// The variable that its value may be borrowed from.
    pub borrows: Option<VariableId>,
}

pub(crate) enum Op {
    Unit,
    Bool(bool),
    Int(i64),
    Float(f64),
    Constant(ConstantId),
    Read(VariableId),
    /// Makes the variable a shared one, and gives that and not its value.
    Share(VariableId),
    Copy(Box<Node>),
    /// The variable lasts to the end of the block that this is a statement of.
    Let(VariableId, Box<Node>),
    Set(VariableId, Box<Node>),
    /// Its value is its last statement's.
    Block(Vec<Node>),
    If(Box<[Node; 3]>),
    /// The arm of the first test that holds, or else the last arm.
    Switch {
        tests: Vec<(Node, usize)>,
        arms: Vec<Node>,
    },
    Loop(Box<Node>, SiteId),
    /// The item of `source` at `index`, or else it breaks. `cursor` keeps the place in what is no array.
    Next {
        source: VariableId,
        cursor: VariableId,
        index: VariableId,
        site: SiteId,
    },
    Break(Box<Node>),
    Continue,
    Return(Box<Node>),
    Try {
        body: Box<Node>,
        error: Option<VariableId>,
        handler: Box<Node>,
    },
    Array(Vec<Node>),
    Map(Vec<(ConstantId, Node)>),
    Operation(Box<Operation>),
    Call(Box<Call>),
    /// Tells the profiler which line is running.
    Mark(usize),
}

/// Something that machine code does where it can, and leaves to its site where it cannot.
pub(crate) struct Operation {
    pub operands: Vec<Node>,
    pub subject: Subject,
    pub direct: Direct,
    pub site: SiteId,
}

/// What an operation is done to. It is looked at after the operands, as in Rhai.
#[derive(Clone, Copy)]
pub(crate) enum Subject {
    None,
    /// The operation only reads this variable.
    Value(VariableId),
    /// It may change it.
    Place(VariableId),
}

/// Of a compiled function.
pub(crate) struct Call {
    pub function: FunctionId,
    pub arguments: Vec<Node>,
    /// A value goes before the arguments, and a place is `this`.
    pub subject: Subject,
    /// Whether the function could change the variable that its first argument is read from.
    pub copies_subject: bool,
    pub site: SiteId,
}

/// The cases of an operation that machine code does itself.
pub(crate) enum Direct {
    /// The first of these that takes the subject, if there is one, and the operands.
    Forms(Vec<Form>),
    /// Something done to a place inside the subject.
    Path(Vec<Key>, Action),
}

pub(crate) enum Key {
    /// The operand with this number.
    Index(usize),
    Property(ConstantId),
}

/// The numbers are those of operands.
pub(crate) enum Action {
    Read,
    Assign(usize),
    /// `+=` and its like.
    Update(Vec<Form>, usize),
    Push(usize),
    Pop,
}

impl Node {
    pub fn new(op: Op, types: Types) -> Self {
        Self { op, types, borrows: None }
    }

    pub fn unit() -> Self {
        Self::new(Op::Unit, Types::UNIT)
    }

    pub fn bool(value: bool) -> Self {
        Self::new(Op::Bool(value), Types::BOOL)
    }

    pub fn int(value: i64) -> Self {
        Self::new(Op::Int(value), Types::INT)
    }

    pub fn choice(condition: Self, then: Self, otherwise: Self) -> Self {
        let types = then.types | otherwise.types;
        Self::new(Op::If([condition, then, otherwise].into()), types)
    }

    /// The same value, as an item of an array or a map.
    pub fn stored(self) -> Self {
        let types = self.types | Types::OTHER;
        if self.types.has(Types::PLACES) { Self::new(Op::Copy(self.into()), types) } else { self.copied() }
    }

    /// The same value, owned.
    pub fn copied(self) -> Self {
        let types = self.types;
        if types.has(Types::OTHER) { Self::new(Op::Copy(self.into()), types) } else { self }
    }
}
