//! [`Formula`]: what a phase does to a cell, as terms that have no branches. A term that is made twice is one.

use rustc_hash::FxHashMap;

use crate::model::shape::Layer;
use crate::rule::chance;

/// Numbers the terms. A term's operands come before it.
pub(crate) type Id = usize;

/// How far from a cell a term can read.
pub(crate) const MAX_REACH: i32 = 100;
/// A row with a larger whole number is unusual. Floats are exact far beyond it, so sums need no checks.
pub(crate) const LARGEST_LOADED: f64 = (1u64 << 40) as f64;

const TRUE_BITS: u64 = u64::MAX;

/// A number that every cell has.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Source {
    Layer(Layer),
    /// These three are 1 or 0.
    IsState(u8),
    IsAlive,
    IsInside,
    X,
    Y,
    Generation,
    /// One of the formula's wide sums.
    Sum(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Unary {
    Sqrt,
    Floor,
    Ceiling,
    Truncate,
    /// Moves the lowest bits to where a float has its exponent.
    AsExponent,
    /// An item of one of the formula's tables.
    Item(usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Binary {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
    /// These three give masks, and compare exactly.
    Less,
    AtMost,
    Equal,
    /// These allow for rounding, as Rhai does.
    ClearlyLess,
    NearlyAtMost,
    NearlyEqual,
    /// Of the bits.
    And,
    Or,
    Xor,
    /// One of the formula's functions.
    Call(usize),
    /// A fraction: so many draws have gone before it, for the cell of the row that has this x.
    Draw,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Term {
    Constant(u64),
    Load(Source, i32, i32),
    Unary(Unary, Id),
    Binary(Binary, Id, Id),
    /// The second where the mask holds, and elsewhere the third.
    Select(Id, Id, Id),
}

/// A sum of so many terms that it is worked out for the whole grid at once, by Fourier transform.
#[derive(PartialEq)]
pub(super) struct WideSum {
    pub source: Source,
    pub terms: Vec<((i32, i32), f64)>,
    pub is_whole: bool,
}

#[derive(Default)]
pub(crate) struct Formula {
    pub terms: Vec<Term>,
    known: FxHashMap<Term, Id>,
    pub(super) functions: Vec<Function>,
    pub(super) tables: Vec<Vec<f64>>,
    pub(super) sums: Vec<WideSum>,
}

impl Formula {
    /// A sum of more terms than this is quicker by Fourier transform.
    const MOST_TERMS: usize = 130;

    fn add(&mut self, term: Term) -> Id {
        *self.known.entry(term).or_insert_with(|| {
            self.terms.push(term);
            self.terms.len() - 1
        })
    }

    pub fn len(&self) -> usize {
        self.terms.len()
    }

    pub fn number(&mut self, number: f64) -> Id {
        self.add(Term::Constant(number.to_bits()))
    }

    pub fn mask(&mut self, holds: bool) -> Id {
        self.add(Term::Constant(if holds { TRUE_BITS } else { 0 }))
    }

    pub fn known(&self, id: Id) -> Option<f64> {
        if let Term::Constant(bits) = self.terms[id] { Some(f64::from_bits(bits)) } else { None }
    }

    pub fn known_mask(&self, id: Id) -> Option<bool> {
        self.known(id).map(|mask| mask.to_bits() != 0)
    }

    /// What the cell at this distance has.
    pub fn load(&mut self, source: Source, (dx, dy): (i32, i32)) -> Id {
        self.add(Term::Load(source, dx, dy))
    }

    pub fn unary(&mut self, operator: Unary, operand: Id) -> Id {
        match self.known(operand) {
            Some(known) => self.number(self.of_one(operator, known)),
            None => self.add(Term::Unary(operator, operand)),
        }
    }

    pub fn binary(&mut self, operator: Binary, a: Id, b: Id) -> Id {
        let [first, second] = [a, b].map(|id| self.known(id).map(f64::to_bits));
        match (operator, first, second) {
            (_, Some(a), Some(b)) if operator != Binary::Draw => {
                self.number(self.of_two(operator, f64::from_bits(a), f64::from_bits(b), (0, 0)))
            }
            (Binary::And, Some(0), _) | (Binary::And, _, Some(TRUE_BITS)) => a,
            (Binary::And, _, Some(0)) | (Binary::And, Some(TRUE_BITS), _) => b,
            (Binary::Or, _, Some(0)) | (Binary::Or, Some(TRUE_BITS), _) => a,
            (Binary::Or, Some(0), _) | (Binary::Or, _, Some(TRUE_BITS)) => b,
            (Binary::And | Binary::Or, ..) if a == b => a,
            (Binary::Multiply, Some(one), _) if one == 1f64.to_bits() => b,
            (Binary::Add | Binary::Multiply, Some(_), _) => self.binary(operator, b, a),
            _ => self.add(Term::Binary(operator, a, b)),
        }
    }

    /// With a number as its second operand.
    pub fn with_number(&mut self, operator: Binary, a: Id, number: f64) -> Id {
        let number = self.number(number);
        self.binary(operator, a, number)
    }

    pub fn not(&mut self, mask: Id) -> Id {
        let all = self.mask(true);
        match self.terms[mask] {
            Term::Binary(Binary::Xor, inner, second) if second == all => inner,
            _ => self.binary(Binary::Xor, mask, all),
        }
    }

    pub fn select(&mut self, mask: Id, then: Id, otherwise: Id) -> Id {
        match (self.known_mask(mask), [then, otherwise].map(|id| self.known(id).map(f64::to_bits))) {
            (Some(holds), _) => {
                if holds {
                    then
                } else {
                    otherwise
                }
            }
            _ if then == otherwise => then,
            (_, [_, Some(0)]) => self.binary(Binary::And, mask, then),
            (_, [Some(TRUE_BITS), _]) => self.binary(Binary::Or, mask, otherwise),
            _ => self.add(Term::Select(mask, then, otherwise)),
        }
    }

    pub fn call(&mut self, function: Function, a: Id, b: Id) -> Id {
        self.functions.push(function);
        self.binary(Binary::Call(self.functions.len() - 1), a, b)
    }

    /// An index that the table lacks gives 0.
    pub fn item(&mut self, table: Vec<f64>, index: Id) -> Id {
        let known = self.tables.iter().position(|known| *known == table).unwrap_or(self.tables.len());
        self.tables.extend((known == self.tables.len()).then_some(table));
        self.unary(Unary::Item(known), index)
    }

    /// The weighted sum around the cell at a distance. Gives nothing if that reaches too far.
    pub fn sum(
        &mut self,
        source: Source,
        centre: (i32, i32),
        terms: Vec<((i32, i32), f64)>,
        is_whole: bool,
    ) -> Option<Id> {
        let moved = |(dx, dy): (i32, i32)| (centre.0 + dx, centre.1 + dy);
        let is_near = terms
            .iter()
            .map(|&(offset, _)| moved(offset))
            .all(|(dx, dy)| dx.abs().max(dy.abs()) <= MAX_REACH);
        // A transform is exact only to about 15 digits of the largest value, and a whole field may be large.
        let may_transform = centre == (0, 0) && (!is_whole || !matches!(source, Source::Layer(1..)));
        if may_transform && (terms.len() > Self::MOST_TERMS || !is_near) {
            let sum = WideSum { source, terms, is_whole };
            let known = self.sums.iter().position(|known| *known == sum).unwrap_or(self.sums.len());
            self.sums.extend((known == self.sums.len()).then_some(sum));
            return Some(self.load(Source::Sum(known), centre));
        }
        let mut total = None;
        for (offset, weight) in terms.into_iter().filter(|_| is_near) {
            let (weight, value) = (self.number(weight), self.load(source, moved(offset)));
            let term = self.binary(Binary::Multiply, weight, value);
            total = Some(total.map_or(term, |total| self.binary(Binary::Add, total, term)));
        }
        total
    }

    pub fn of_one(&self, operator: Unary, x: f64) -> f64 {
        match operator {
            Unary::Sqrt => x.sqrt(),
            Unary::Floor => x.floor(),
            Unary::Ceiling => x.ceil(),
            Unary::Truncate => x.trunc(),
            Unary::AsExponent => f64::from_bits(x.to_bits() << 52),
            Unary::Item(table) => self.tables[table].get(x as usize).copied().unwrap_or_default(),
        }
    }

    /// Only a draw needs the key and the row.
    pub fn of_two(&self, operator: Binary, a: f64, b: f64, (key, y): (u64, i64)) -> f64 {
        let mask = |holds: bool| f64::from_bits(if holds { TRUE_BITS } else { 0 });
        // What their difference is measured against, and that difference in units of the last bit.
        let size = || if a == 0.0 || b == 0.0 { 1.0 } else { a.abs().max(b.abs()).min(f64::MAX) };
        let lead = (b - a) / f64::EPSILON;
        match operator {
            Binary::Add => a + b,
            Binary::Subtract => a - b,
            Binary::Multiply => a * b,
            Binary::Divide => a / b,
            Binary::Min => {
                if a <= b {
                    a
                } else {
                    b
                }
            }
            Binary::Max => {
                if b <= a {
                    a
                } else {
                    b
                }
            }
            Binary::Less => mask(a < b),
            Binary::AtMost => mask(a <= b),
            Binary::Equal => mask(a == b),
            Binary::ClearlyLess => mask(size() < lead),
            Binary::NearlyAtMost => mask(-size() < lead || a == b),
            Binary::NearlyEqual => mask(lead.abs() <= size() || a == b),
            Binary::And => f64::from_bits(a.to_bits() & b.to_bits()),
            Binary::Or => f64::from_bits(a.to_bits() | b.to_bits()),
            Binary::Xor => f64::from_bits(a.to_bits() ^ b.to_bits()),
            Binary::Call(function) => self.functions[function].apply(a, b),
            Binary::Draw => chance::fraction(chance::draw(key, ((b as i32).into(), y), (a as u32).into())),
        }
    }
}

/// Something that is called for each cell.
#[derive(Clone, Copy)]
pub(crate) enum Function {
    OneFloat(extern "C" fn(f64) -> f64),
    TwoFloats(extern "C" fn(f64, f64) -> f64),
    TwoWholes(fn(i64, i64) -> i64),
}

impl Function {
    pub(super) fn apply(self, a: f64, b: f64) -> f64 {
        match self {
            Self::OneFloat(function) => function(a),
            Self::TwoFloats(function) => function(a, b),
            Self::TwoWholes(function) => function(a as i64, b as i64) as f64,
        }
    }
}
