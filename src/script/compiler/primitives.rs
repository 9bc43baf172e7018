//! The operators and functions that machine code does itself, and the types that each takes.

use super::cell::operation::CellOp;
use super::types::Types;

/// A primitive that fails leaves the error to its site.
#[derive(Clone, Copy)]
pub(crate) enum Primitive {
    Ints(Arithmetic),
    Floats(Arithmetic),
    Bools(Arithmetic),
    CompareInts(Comparison),
    /// Rhai allows for rounding.
    CompareFloats(Comparison),
    CompareBools(Comparison),
    /// Whether the operand at this index is `()`, or with `false`, is not.
    IsUnit(usize, bool),
    /// The first operand, as it was taken.
    Same,
    Not,
    NegateInt,
    NegateFloat,
    AbsInt,
    AbsFloat,
    SignInt,
    /// Adds one, and wraps round.
    Increment,
    /// Adds a step to a number, or gives the third operand if that overflows.
    Advance,
    /// Fails if the third operand is 0.
    HasStep,
    IsOdd(bool),
    ToInt,
    Floor,
    Ceiling,
    Truncate,
    Sqrt,
    Exp,
    Constant(f64),
    OfFloat(extern "C" fn(f64) -> f64),
    OfFloats(extern "C" fn(f64, f64) -> f64),
    ClampInt,
    ClampFloat,
    /// Whole numbers among floats. It gives one of the three as it is.
    ClampNumbers,
    /// Takes the range's ends and then the number. The flag says that the end is in it.
    InRange(bool),
    Length,
    IsEmpty,
    HasKey,
    HasInt,
    Board(BoardCall),
    Cell(CellOp),
    /// `+=` or its like, with the operation that stores the result.
    UpdateCell(CellOp, Arithmetic),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
    Power,
    ShiftLeft,
    ShiftRight,
    And,
    Or,
    Xor,
    Min,
    Max,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Comparison {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Copy)]
#[repr(u64)]
pub(crate) enum BoardCall {
    Get,
    State,
    Neighbors,
    Set,
    Toggle,
    SetState,
    Random,
    RandomBelow,
    RandomUpTo,
}

/// What a form asks of an operand.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Take {
    Unit,
    Bool,
    Int,
    Float,
    /// A float, or a whole number, which becomes one.
    Number,
    Array,
    Map,
    Cell,
    Neighbors,
    Anything,
}

impl Take {
    pub fn types(self) -> Types {
        match self {
            Self::Unit => Types::UNIT,
            Self::Bool => Types::BOOL,
            Self::Int => Types::INT,
            Self::Float => Types::FLOAT,
            Self::Number => Types::NUMBER,
            Self::Array | Self::Map => Types::OTHER,
            Self::Cell => Types::CELL,
            Self::Neighbors => Types::NEIGHBORS,
            Self::Anything => Types::EVERY,
        }
    }

    /// Whether a value of these types need not be looked at.
    pub fn is_sure_of(self, types: Types) -> bool {
        self.types() != Types::OTHER && types.is_within(self.types())
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Form {
    pub takes: &'static [Take],
    pub primitive: Primitive,
    pub gives: Types,
}

impl Form {
    pub fn is_sure_of(&self, operands: &[Types]) -> bool {
        self.takes.iter().zip(operands).all(|(take, &types)| take.is_sure_of(types))
    }
}

/// An operator or a function with a certain number of operands.
#[derive(Clone, Copy)]
pub(crate) struct Builtin<'a> {
    /// In the order that they are tried.
    pub forms: &'a [Form],
    /// What Rhai gives for operands that no form takes.
    pub otherwise: Types,
}

/// What a [`Builtin`] comes to for operands of certain types.
pub(crate) struct Choice {
    pub forms: Vec<Form>,
    pub gives: Types,
    /// What its site may give. With none, the site is only for errors.
    pub site_gives: Types,
}

impl Builtin<'_> {
    pub const UNKNOWN: Self = Self { forms: &[], otherwise: Types::ANY };

    pub fn choose(self, operands: &[Types]) -> Choice {
        let mut choice = Choice { forms: Vec::new(), gives: Types::NONE, site_gives: Types::NONE };
        if operands.contains(&Types::NONE) {
            return choice;
        }
        for form in self.forms {
            if form.takes.iter().zip(operands).all(|(take, types)| types.has(take.types())) {
                choice.forms.push(*form);
                choice.gives |= form.gives;
                if form.is_sure_of(operands) {
                    return choice;
                }
            }
        }
        Choice { gives: choice.gives | self.otherwise, site_gives: self.otherwise, ..choice }
    }
}

/// `builtin!(OTHERWISE; Int, Int => primitive, GIVES; ...)`
macro_rules! builtin {
    ($otherwise:ident $(; $($take:ident),* => $primitive:expr, $gives:ident)*) => {
        Builtin {
            forms: const { &[$(Form { takes: &[$(Take::$take),*], primitive: $primitive, gives: Types::$gives }),*] },
            otherwise: Types::$otherwise,
        }
    };
}

macro_rules! arithmetic {
    ($name:ident) => {
        builtin!(ANY; Int, Int => Ints($name), INT; Number, Number => Floats($name), FLOAT)
    };
}

macro_rules! logic {
    ($name:ident) => {
        builtin!(ANY; Int, Int => Ints($name), INT; Bool, Bool => Bools($name), BOOL)
    };
}

macro_rules! order {
    ($name:ident) => {
        builtin!(BOOL; Int, Int => CompareInts($name), BOOL; Number, Number => CompareFloats($name), BOOL)
    };
}

macro_rules! equality {
    ($name:ident, $holds_if_equal:literal) => {
        builtin!(BOOL;
            Int, Int => CompareInts($name), BOOL;
            Number, Number => CompareFloats($name), BOOL;
            Bool, Bool => CompareBools($name), BOOL;
            Cell, Cell => CompareInts($name), BOOL;
            Anything, Unit => IsUnit(0, $holds_if_equal), BOOL;
            Unit, Anything => IsUnit(1, $holds_if_equal), BOOL)
    };
}

/// A method of `f64`.
macro_rules! of_float {
    ($method:ident) => {{
        extern "C" fn apply(x: f64) -> f64 {
            x.$method()
        }
        builtin!(FLOAT; Float => OfFloat(apply), FLOAT)
    }};
    ($method:ident, 2) => {{
        extern "C" fn apply(x: f64, y: f64) -> f64 {
            x.$method(y)
        }
        builtin!(FLOAT; Float, Float => OfFloats(apply), FLOAT)
    }};
}

use Arithmetic::*;
use Comparison::*;
use Primitive::*;

pub(crate) extern "C" fn remainder(x: f64, y: f64) -> f64 {
    x % y
}

pub(crate) extern "C" fn float_power(x: f64, y: f64) -> f64 {
    x.powf(y)
}

extern "C" fn round(x: f64) -> f64 {
    x.round()
}

/// Finds an operator, or a function of Rhai's or ours. A method's receiver counts as an operand.
pub(crate) fn builtin(name: &str, operands: usize) -> Option<Builtin<'static>> {
    Some(match (name, operands) {
        ("+", 2) => arithmetic!(Add),
        ("-", 2) => arithmetic!(Subtract),
        ("*", 2) => arithmetic!(Multiply),
        ("/", 2) => arithmetic!(Divide),
        ("%", 2) => arithmetic!(Remainder),
        ("**", 2) => arithmetic!(Power),
        ("min", 2) => arithmetic!(Min),
        ("max", 2) => arithmetic!(Max),
        ("<<", 2) => builtin!(ANY; Int, Int => Ints(ShiftLeft), INT),
        (">>", 2) => builtin!(ANY; Int, Int => Ints(ShiftRight), INT),
        ("&", 2) => logic!(And),
        ("|", 2) => logic!(Or),
        ("^", 2) => logic!(Xor),
        ("==", 2) => equality!(Equal, true),
        ("!=", 2) => equality!(Unequal, false),
        ("<", 2) => order!(Less),
        ("<=", 2) => order!(AtMost),
        (">", 2) => order!(Greater),
        (">=", 2) => order!(AtLeast),
        ("!", 1) => builtin!(BOOL; Bool => Not, BOOL),
        ("-", 1) => builtin!(ANY; Int => NegateInt, INT; Float => NegateFloat, FLOAT),
        ("abs", 1) => builtin!(ANY; Int => AbsInt, INT; Float => AbsFloat, FLOAT),
        ("sign", 1) => builtin!(INT; Int => SignInt, INT),
        ("is_odd", 1) => builtin!(BOOL; Int => IsOdd(true), BOOL),
        ("is_even", 1) => builtin!(BOOL; Int => IsOdd(false), BOOL),
        ("to_int", 1) => builtin!(INT; Int => Same, INT; Float => ToInt, INT),
        ("to_float", 1) => builtin!(FLOAT; Number => Same, FLOAT),
        ("floor", 1) => builtin!(FLOAT; Float => Floor, FLOAT),
        ("ceiling", 1) => builtin!(FLOAT; Float => Ceiling, FLOAT),
        ("int", 1) => builtin!(FLOAT; Float => Truncate, FLOAT),
        ("round", 1) => builtin!(ANY; Int => Same, INT; Float => OfFloat(round), FLOAT),
        ("clamp", 3) => {
            builtin!(ANY; Int, Int, Int => ClampInt, INT; Float, Float, Float => ClampFloat, FLOAT;
                Number, Number, Number => ClampNumbers, NUMBER)
        }
        ("sqrt", 1) => builtin!(FLOAT; Float => Sqrt, FLOAT),
        ("fraction", 1) => of_float!(fract),
        ("exp", 1) => builtin!(FLOAT; Float => Exp, FLOAT),
        ("PI", 0) => builtin!(FLOAT; => Constant(std::f64::consts::PI), FLOAT),
        ("E", 0) => builtin!(FLOAT; => Constant(std::f64::consts::E), FLOAT),
        ("ln", 1) => of_float!(ln),
        ("log", 1) => of_float!(log10),
        ("log", 2) => of_float!(log, 2),
        ("sin", 1) => of_float!(sin),
        ("cos", 1) => of_float!(cos),
        ("tan", 1) => of_float!(tan),
        ("sinh", 1) => of_float!(sinh),
        ("cosh", 1) => of_float!(cosh),
        ("tanh", 1) => of_float!(tanh),
        ("asin", 1) => of_float!(asin),
        ("acos", 1) => of_float!(acos),
        ("atan", 1) => of_float!(atan),
        ("atan", 2) => of_float!(atan2, 2),
        ("hypot", 2) => of_float!(hypot, 2),
        ("to_radians", 1) => of_float!(to_radians),
        ("to_degrees", 1) => of_float!(to_degrees),
        ("len", 1) => builtin!(INT; Array => Length, INT; Neighbors => Cell(CellOp::NeighborCount), INT),
        ("is_empty", 1) => builtin!(BOOL; Array => IsEmpty, BOOL),
        ("contains", 2) => builtin!(BOOL; Array, Int => HasInt, BOOL; Map, Anything => HasKey, BOOL),
        ("get", 2) => builtin!(ANY; Int, Int => Board(BoardCall::Get), BOOL),
        ("state", 2) => builtin!(INT; Int, Int => Board(BoardCall::State), INT),
        ("neighbors", 2) => builtin!(INT; Int, Int => Board(BoardCall::Neighbors), INT),
        ("set", 2) => builtin!(UNIT; Int, Int => Board(BoardCall::Set), UNIT),
        ("set", 3) => builtin!(UNIT; Int, Int, Bool => Board(BoardCall::Set), UNIT),
        ("toggle", 2) => builtin!(UNIT; Int, Int => Board(BoardCall::Toggle), UNIT),
        ("set_state", 3) => builtin!(UNIT; Int, Int, Int => Board(BoardCall::SetState), UNIT),
        ("random", 0) => builtin!(FLOAT; => Board(BoardCall::Random), FLOAT),
        _ => return None,
    })
}

/// Like [`builtin`], for a function whose first argument is a range that is written out. Its ends are two operands.
pub(crate) fn builtin_of_range(name: &str, arguments: usize, is_inclusive: bool) -> Option<Builtin<'static>> {
    Some(match (name, arguments, is_inclusive) {
        ("contains", 2, false) => builtin!(BOOL; Int, Int, Int => InRange(false), BOOL),
        ("contains", 2, true) => builtin!(BOOL; Int, Int, Int => InRange(true), BOOL),
        ("random", 1, false) => builtin!(INT; Int, Int => Board(BoardCall::RandomBelow), INT),
        ("random", 1, true) => builtin!(INT; Int, Int => Board(BoardCall::RandomUpTo), INT),
        _ => return None,
    })
}

/// The parts that conditions, loops and `switch` are made of.
pub(crate) const CONDITION: Builtin<'_> = builtin!(BOOL; Bool => Same, BOOL);
pub(crate) const WHOLE: Builtin<'_> = builtin!(INT; Int => Same, INT);
pub(crate) const INCREMENT: Builtin<'_> = builtin!(INT; Int => Increment, INT);
pub(crate) const ADVANCE: Builtin<'_> = builtin!(INT; Int, Int, Int => Advance, INT);
pub(crate) const HAS_STEP: Builtin<'_> = builtin!(NONE; Int, Int, Int => HasStep, UNIT);
pub(crate) const IS_UNIT: Builtin<'_> = builtin!(BOOL; Anything => IsUnit(0, true), BOOL);
pub(crate) const INT_CASE: Builtin<'_> = builtin!(BOOL; Int, Int => CompareInts(Equal), BOOL);
pub(crate) const BOOL_CASE: Builtin<'_> = builtin!(BOOL; Bool, Bool => CompareBools(Equal), BOOL);
pub(crate) const RANGE_ENDS: Builtin<'_> = builtin!(ANY; Int, Int => Same, INT);

/// Whether a built-in function leaves its first argument alone, and calls nothing of the script's.
pub(crate) fn is_pure(name: &str, operands: usize) -> bool {
    const OTHERS: &[&str] = &[
        "chars",
        "ends_with",
        "join",
        "keys",
        "max",
        "mean",
        "median",
        "min",
        "parse_float",
        "parse_int",
        "print",
        "random",
        "range",
        "round",
        "starts_with",
        "sub_string",
        "sum",
        "to_chars",
        "to_fixed",
        "to_lower",
        "to_string",
        "to_upper",
        "type_of",
        "values",
    ];
    // `set(x, y, alive)` is also `array.set(index, item)`.
    (builtin(name, operands).is_some() && (name, operands) != ("set", 3)) || OTHERS.contains(&name)
}

/// Whether a built-in function can change a number or a boolean that it is called on.
pub(crate) fn changes_numbers(name: &str) -> bool {
    ["set_bit", "set_bits", "set_tag", "call"].contains(&name)
}
