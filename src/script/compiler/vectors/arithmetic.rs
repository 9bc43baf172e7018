//! The primitives as terms.

use rhai::Array;

use super::lowering::Lowering;
use super::values::{Value, Whole};
use crate::model::vector::{Binary, Function, Id, Unary};
use crate::script::compiler::primitives::{
    Arithmetic, Comparison, Form, Primitive, Take, float_power, remainder,
};
use crate::script::compiler::types::Types;

fn takes(take: Take, value: &Value) -> bool {
    match (take, value) {
        (Take::Array, Value::Known(known)) => known.is_array(),
        (Take::Anything, _)
        | (Take::Unit, Value::Unit)
        | (Take::Bool, Value::Bool(_))
        | (Take::Int | Take::Number, Value::Int(_))
        | (Take::Float | Take::Number, Value::Float(_))
        | (Take::Array, Value::Array(_))
        | (Take::Cell, Value::Cell(_))
        | (Take::Neighbors, Value::Neighbors(_)) => true,
        _ => false,
    }
}

impl Lowering<'_> {
    /// `site_gives` is what Rhai may make of values that no form takes.
    pub fn forms(&mut self, forms: &[Form], values: &[Value], site_gives: Types) -> Option<Value> {
        self.each_kind(values, &mut |this, values| {
            let fits = |form: &&Form| form.takes.iter().zip(values).all(|(&take, value)| takes(take, value));
            match forms.iter().find(fits) {
                Some(form) => this.primitive(form, values),
                None if site_gives == Types::NONE => this.fail(),
                None if !forms.is_empty() && values.iter().any(|value| matches!(value, Value::Unit)) => {
                    this.fail()
                }
                None => None,
            }
        })
    }

    fn primitive(&mut self, form: &Form, values: &[Value]) -> Option<Value> {
        use Value::{Bool, Cell, Float, Int};
        let number = |index: usize| values[index].number();
        Some(match (form.primitive, values) {
            (Primitive::Cell(op), _) => self.cell_op(op, values)?,
            (Primitive::Ints(operator), &[Int(a), Int(b)]) => self.ints(operator, a, b)?,
            (Primitive::Floats(operator), _) => Float(self.floats(operator, number(0)?, number(1)?)),
            (Primitive::Bools(operator), &[Bool(a), Bool(b)]) => {
                Bool(self.formula.binary(bitwise(operator).0, a, b))
            }
            (Primitive::CompareInts(test), &[Cell(a), Cell(b)]) => {
                Bool(self.formula.mask(self.is_same_cell(a, b) == (test == Comparison::Equal)))
            }
            (Primitive::CompareInts(test), &[Int(a), Int(b)]) => Bool(self.compare_ints(test, a, b)),
            (Primitive::CompareFloats(test), _) => {
                let tests = [Binary::NearlyEqual, Binary::ClearlyLess, Binary::NearlyAtMost];
                Bool(self.compare(test, tests, number(0)?, number(1)?))
            }
            (Primitive::CompareBools(test), &[Bool(a), Bool(b)]) => {
                let differ = self.formula.binary(Binary::Xor, a, b);
                Bool(if test == Comparison::Equal { self.formula.not(differ) } else { differ })
            }
            (Primitive::IsUnit(operand, holds), _) => {
                Bool(self.formula.mask(matches!(values[operand], Value::Unit) == holds))
            }
            (Primitive::Same, &[Cell(offset)]) => Value::Neighbors(offset),
            (Primitive::Same, _) if form.gives == Types::FLOAT => Float(number(0)?),
            (Primitive::Same, _) => values[0].clone(),
            (Primitive::Not, &[Bool(mask)]) => Bool(self.formula.not(mask)),
            (Primitive::Constant(number), _) => Float(self.formula.number(number)),
            (Primitive::OfFloats(function), _) => {
                Float(self.formula.call(Function::TwoFloats(function), number(0)?, number(1)?))
            }
            (Primitive::ClampInt | Primitive::ClampFloat | Primitive::ClampNumbers, _) => {
                self.clamp(values)?
            }
            (Primitive::InRange(has_end), &[Int(start), Int(end), Int(own)]) => {
                let to_end = if has_end { Comparison::AtMost } else { Comparison::Less };
                let both =
                    [self.compare_ints(Comparison::AtMost, start, own), self.compare_ints(to_end, own, end)];
                Bool(self.formula.binary(Binary::And, both[0], both[1]))
            }
            (Primitive::HasInt, [array, Int(wanted)]) => {
                let Value::Array(items) = self.opened(array)? else { return None };
                Bool(items.iter().try_fold(self.formula.mask(false), |so_far, item| {
                    let Int(item) = item else { return None };
                    let is_same = self.compare_ints(Comparison::Equal, *item, *wanted);
                    Some(self.formula.binary(Binary::Or, so_far, is_same))
                })?)
            }
            (Primitive::Advance, &[Int(own), Int(step), _]) => self.ints(Arithmetic::Add, own, step)?,
            (Primitive::HasStep, &[_, _, Int(step)]) if step.least > 0.0 || step.most < 0.0 => Value::Unit,
            (Primitive::Length, [array]) => Int(Whole::known(&mut self.formula, length(array)? as f64)),
            (Primitive::IsEmpty, [array]) => Bool(self.formula.mask(length(array)? == 0)),
            (primitive, &[Int(own)]) => self.of_int(primitive, own)?,
            (primitive, &[Float(own)]) => self.of_float(primitive, own)?,
            _ => return None,
        })
    }

    fn of_int(&mut self, primitive: Primitive, own: Whole) -> Option<Value> {
        let [minus_one, zero, one, two] =
            [-1.0, 0.0, 1.0, 2.0].map(|number| Whole::known(&mut self.formula, number));
        match primitive {
            Primitive::NegateInt => self.ints(Arithmetic::Subtract, zero, own),
            Primitive::Increment => self.ints(Arithmetic::Add, own, one),
            Primitive::AbsInt => {
                let size = self.abs(own.id);
                Some(self.int(size, 0.0, own.size()))
            }
            Primitive::SignInt => self.clamp(&[own, minus_one, one].map(Value::Int)),
            Primitive::IsOdd(holds_if_odd) => {
                let Value::Int(rest) = self.ints(Arithmetic::Remainder, own, two)? else { return None };
                let test = if holds_if_odd { Comparison::Unequal } else { Comparison::Equal };
                Some(Value::Bool(self.compare_ints(test, rest, zero)))
            }
            _ => None,
        }
    }

    fn of_float(&mut self, primitive: Primitive, own: Id) -> Option<Value> {
        Some(Value::Float(match primitive {
            Primitive::NegateFloat => self.formula.with_number(Binary::Xor, own, -0.0),
            Primitive::AbsFloat => self.abs(own),
            Primitive::ToInt => return Some(self.truncated(own, f64::NEG_INFINITY, f64::INFINITY)),
            Primitive::Floor => self.formula.unary(Unary::Floor, own),
            Primitive::Ceiling => self.formula.unary(Unary::Ceiling, own),
            Primitive::Truncate => self.formula.unary(Unary::Truncate, own),
            Primitive::Sqrt => self.formula.unary(Unary::Sqrt, own),
            Primitive::Exp => self.formula.exp(own),
            Primitive::OfFloat(function) => self.formula.call(Function::OneFloat(function), own, own),
            _ => return None,
        }))
    }

    fn abs(&mut self, number: Id) -> Id {
        self.formula.with_number(Binary::And, number, f64::from_bits(i64::MAX as u64))
    }

    /// The whole part of a float that lies in a range.
    pub fn truncated(&mut self, number: Id, least: f64, most: f64) -> Value {
        let whole = self.formula.unary(Unary::Truncate, number);
        self.signed(whole, least, most)
    }

    /// For a whole number that may be -0.0, which would show once it is used as a float.
    fn signed(&mut self, id: Id, least: f64, most: f64) -> Value {
        let id = if least < 0.0 { self.formula.with_number(Binary::Add, id, 0.0) } else { id };
        if self.formula.known(id).is_some_and(f64::is_nan) {
            return self.fail().unwrap_or(Value::Never);
        }
        self.int(id, least, most)
    }

    pub fn ints(&mut self, operator: Arithmetic, a: Whole, b: Whole) -> Option<Value> {
        let known = Some(b.least).filter(|&least| least == b.most);
        let (term, least, most) = match operator {
            Arithmetic::Add => (Binary::Add, a.least + b.least, a.most + b.most),
            Arithmetic::Subtract => (Binary::Subtract, a.least - b.most, a.most - b.least),
            Arithmetic::Min => (Binary::Min, a.least.min(b.least), a.most.min(b.most)),
            Arithmetic::Max => (Binary::Max, a.least.max(b.least), a.most.max(b.most)),
            Arithmetic::Multiply => {
                let corners = [a.least * b.least, a.least * b.most, a.most * b.least, a.most * b.most];
                let [least, most] =
                    [f64::min, f64::max].map(|pick| corners.into_iter().fold(corners[0], pick));
                let product = self.formula.binary(Binary::Multiply, a.id, b.id);
                return Some(self.signed(
                    product,
                    if a.least.min(b.least) < 0.0 { least.min(-1.0) } else { least },
                    most,
                ));
            }
            Arithmetic::Divide | Arithmetic::Remainder => return self.divide(operator, a, b),
            Arithmetic::Power => {
                let one = Value::Int(Whole::known(&mut self.formula, 1.0));
                return (0..known.filter(|times| (0.0..64.0).contains(times))? as u32).try_fold(
                    one,
                    |so_far, _| {
                        let Value::Int(so_far) = so_far else { return None };
                        self.ints(Arithmetic::Multiply, so_far, a)
                    },
                );
            }
            Arithmetic::ShiftLeft | Arithmetic::ShiftRight => {
                let b = self.within(b, 0.0, 50.0);
                let factor = self.formula.item((0..=50).map(|bits| (1u64 << bits) as f64).collect(), b.id);
                if operator == Arithmetic::ShiftLeft {
                    return self.ints(
                        Arithmetic::Multiply,
                        a,
                        Whole { id: factor, least: b.least.exp2(), most: b.most.exp2() },
                    );
                }
                let exact = self.formula.binary(Binary::Divide, a.id, factor);
                let floor = self.formula.unary(Unary::Floor, exact);
                return Some(self.int(floor, a.least.min(0.0), a.most.max(0.0)));
            }
            Arithmetic::And | Arithmetic::Or | Arithmetic::Xor => {
                let id = self.formula.call(Function::TwoWholes(bitwise(operator).1), a.id, b.id);
                let bound = (a.size().max(b.size()) as u64 + 1).next_power_of_two() as f64;
                return Some(
                    match [a, b]
                        .into_iter()
                        .filter(|own| own.least >= 0.0)
                        .map(|own| own.most)
                        .reduce(f64::min)
                    {
                        Some(most) if operator == Arithmetic::And => self.int(id, 0.0, most),
                        _ => self.int(id, if a.least.min(b.least) < 0.0 { -bound } else { 0.0 }, bound - 1.0),
                    },
                );
            }
        };
        let id = self.formula.binary(term, a.id, b.id);
        Some(self.int(id, least, most))
    }

    fn divide(&mut self, operator: Arithmetic, a: Whole, b: Whole) -> Option<Value> {
        if b.size() == 0.0 {
            return self.fail();
        }
        if b.least <= 0.0 && b.most >= 0.0 {
            let is_zero = self.formula.with_number(Binary::Equal, b.id, 0.0);
            self.unusual_if(is_zero);
        }
        let (exact, most) =
            (self.formula.binary(Binary::Divide, a.id, b.id), (a.size() / b.least.max(1.0)).trunc());
        let quotient =
            self.truncated(exact, if a.least.min(b.least) < 0.0 { -most.max(1.0) } else { 0.0 }, most);
        if operator == Arithmetic::Divide {
            return Some(quotient);
        }
        let taken = self.formula.binary(Binary::Multiply, quotient.number()?, b.id);
        let (rest, size) = (self.formula.binary(Binary::Subtract, a.id, taken), b.size() - 1.0);
        Some(self.int(rest, a.least.clamp(-size, 0.0), a.most.clamp(0.0, size)))
    }

    fn floats(&mut self, operator: Arithmetic, a: Id, b: Id) -> Id {
        let term = match operator {
            Arithmetic::Add => Binary::Add,
            Arithmetic::Subtract => Binary::Subtract,
            Arithmetic::Multiply => Binary::Multiply,
            Arithmetic::Divide => Binary::Divide,
            Arithmetic::Min => Binary::Min,
            Arithmetic::Max => Binary::Max,
            Arithmetic::Power if self.formula.known(b) == Some(2.0) => {
                return self.floats(Arithmetic::Multiply, a, a);
            }
            Arithmetic::Power => return self.formula.call(Function::TwoFloats(float_power), a, b),
            _ => return self.formula.call(Function::TwoFloats(remainder), a, b),
        };
        self.formula.binary(term, a, b)
    }

    /// The three tests are for equal, less and at most.
    fn compare(&mut self, test: Comparison, [equal, less, at_most]: [Binary; 3], a: Id, b: Id) -> Id {
        match test {
            Comparison::Equal => self.formula.binary(equal, a, b),
            Comparison::Unequal => {
                let is_same = self.formula.binary(equal, a, b);
                self.formula.not(is_same)
            }
            Comparison::Less => self.formula.binary(less, a, b),
            Comparison::AtMost => self.formula.binary(at_most, a, b),
            Comparison::Greater => self.formula.binary(less, b, a),
            Comparison::AtLeast => self.formula.binary(at_most, b, a),
        }
    }

    /// What their ranges settle is known, so that a loop up to a count of neighbours ends.
    fn compare_ints(&mut self, test: Comparison, a: Whole, b: Whole) -> Id {
        let tests = [Binary::Equal, Binary::Less, Binary::AtMost];
        let [high, low] = [(a.most, b.least), (a.least, b.most)].map(|(a, b)| {
            let [a, b] = [a, b].map(|end| self.formula.number(end));
            self.compare(test, tests, a, b)
        });
        let is_order = !matches!(test, Comparison::Equal | Comparison::Unequal);
        if high == low && (is_order || a.most < b.least || b.most < a.least) {
            return high;
        }
        self.compare(test, tests, a.id, b.id)
    }

    fn clamp(&mut self, values: &[Value]) -> Option<Value> {
        let [own, low, high] = [values[0].number()?, values[1].number()?, values[2].number()?];
        self.unusual_unless(Binary::AtMost, low, high);
        if let &[Value::Int(own), Value::Int(low), Value::Int(high)] = values {
            let Value::Int(at_least) = self.ints(Arithmetic::Max, own, low)? else { return None };
            return self.ints(Arithmetic::Min, at_least, high);
        }
        self.unusual_unless(Binary::Equal, own, own);
        if values.iter().all(|value| matches!(value, Value::Float(_))) {
            let at_least = self.floats(Arithmetic::Max, own, low);
            return Some(Value::Float(self.floats(Arithmetic::Min, at_least, high)));
        }
        let [is_low, is_high] =
            [(own, low), (high, own)].map(|(a, b)| self.formula.binary(Binary::Less, a, b));
        let limit = Value::chosen(&mut self.formula, is_low, &values[1], &values[2]);
        let is_beyond = self.formula.binary(Binary::Or, is_low, is_high);
        Some(Value::chosen(&mut self.formula, is_beyond, &limit, &values[0]))
    }
}

/// For masks, and for whole numbers.
fn bitwise(operator: Arithmetic) -> (Binary, fn(i64, i64) -> i64) {
    match operator {
        Arithmetic::And => (Binary::And, |a, b| a & b),
        Arithmetic::Or => (Binary::Or, |a, b| a | b),
        _ => (Binary::Xor, |a, b| a ^ b),
    }
}

fn length(array: &Value) -> Option<usize> {
    match array {
        Value::Array(items) => Some(items.len()),
        Value::Known(known) => known.read_lock::<Array>().map(|items| items.len()),
        _ => None,
    }
}
