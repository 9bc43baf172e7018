//! The primitives, each with exactly the results that Rhai's function has.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, I8, I64};
use cranelift_codegen::ir::{InstBuilder, Value};

use super::emitter::{self, Emitter, Mixed, Owned};
use crate::script::compiler::helpers;
use crate::script::compiler::primitives::{
    Arithmetic, BoardCall, Comparison, Form, Primitive, float_power, remainder,
};
use crate::script::compiler::run::Run;

impl Comparison {
    pub fn of_ints(self) -> IntCC {
        match self {
            Self::Equal => IntCC::Equal,
            Self::Unequal => IntCC::NotEqual,
            Self::Less => IntCC::SignedLessThan,
            Self::AtMost => IntCC::SignedLessThanOrEqual,
            Self::Greater => IntCC::SignedGreaterThan,
            Self::AtLeast => IntCC::SignedGreaterThanOrEqual,
        }
    }
}

impl Emitter<'_> {
    /// `taken` are the registers that the form has taken from `values`.
    pub fn form(&mut self, form: &Form, values: &[emitter::Value], taken: &[Value]) -> emitter::Value {
        match &form.primitive {
            Primitive::Cell(op) => self.cell_op(op, taken, form.gives),
            Primitive::UpdateCell(set, operator) => {
                self.update_cell(set, *operator, taken[0], taken[1]);
                emitter::Value::Unit
            }
            Primitive::HasKey => self.has_key(values[0], values[1]),
            Primitive::ClampNumbers => {
                self.require_clampable(taken[0], taken[1], taken[2]);
                let mut chosen = self.mixed(values[0]);
                for (test, limit) in [(FloatCC::LessThan, 1), (FloatCC::GreaterThan, 2)] {
                    let (is_beyond, limit) =
                        (self.ins().fcmp(test, taken[0], taken[limit]), self.mixed(values[limit]));
                    chosen.head = self.ins().select(is_beyond, limit.head, chosen.head);
                    chosen.body = self.ins().select(is_beyond, limit.body, chosen.body);
                }
                emitter::Value::Mixed(Mixed { types: form.gives, owned: Owned::No, ..chosen })
            }
            &other => {
                let result = self.primitive(other, taken);
                result.map_or(emitter::Value::Unit, |result| emitter::Value::Plain(form.gives, result))
            }
        }
    }

    fn require_clampable(&mut self, x: Value, low: Value, high: Value) {
        for (test, a, b) in [(FloatCC::Ordered, x, x), (FloatCC::LessThanOrEqual, low, high)] {
            let holds = self.ins().fcmp(test, a, b);
            self.require(holds);
        }
    }

    /// Gives nothing for `()`.
    fn primitive(&mut self, primitive: Primitive, taken: &[Value]) -> Option<Value> {
        let [x, y, z] = [0, 1, 2].map(|index| taken.get(index).copied().unwrap_or(self.run));
        Some(match primitive {
            Primitive::Ints(operator) | Primitive::Bools(operator) => self.ints(operator, x, y),
            Primitive::Floats(operator) => self.floats(operator, x, y),
            Primitive::CompareInts(test) | Primitive::CompareBools(test) => {
                self.ins().icmp(test.of_ints(), x, y)
            }
            Primitive::CompareFloats(test) => self.compare_floats(test, x, y),
            Primitive::IsUnit(operand, holds_if_unit) => {
                let (kind, unit) = (self.ins().ireduce(I8, taken[operand]), i64::from(self.layout.unit));
                self.ins().icmp_imm_s(if holds_if_unit { IntCC::Equal } else { IntCC::NotEqual }, kind, unit)
            }
            Primitive::Same => x,
            Primitive::Not => self.ins().icmp_imm_s(IntCC::Equal, x, 0),
            Primitive::NegateInt | Primitive::AbsInt => {
                let overflows = self.ins().icmp_imm_s(IntCC::Equal, x, i64::MIN);
                self.refuse(overflows);
                if matches!(primitive, Primitive::AbsInt) { self.ins().iabs(x) } else { self.ins().ineg(x) }
            }
            Primitive::NegateFloat => self.ins().fneg(x),
            Primitive::AbsFloat => self.ins().fabs(x),
            Primitive::SignInt => {
                let [low, high] = [-1, 1].map(|limit| self.int(limit));
                let at_least = self.ins().smax(x, low);
                self.ins().smin(at_least, high)
            }
            Primitive::Increment => self.ins().iadd_imm_s(x, 1),
            Primitive::Advance => {
                let (sum, overflows) = self.ins().sadd_overflow(x, y);
                self.ins().select(overflows, z, sum)
            }
            Primitive::HasStep => {
                self.require(z);
                return None;
            }
            Primitive::IsOdd(holds_if_odd) => {
                let bit = self.ins().band_imm_s(x, 1);
                self.ins().icmp_imm_s(IntCC::Equal, bit, i64::from(holds_if_odd))
            }
            Primitive::ToInt => {
                for (test, limit) in
                    [(FloatCC::GreaterThanOrEqual, i64::MIN as f64), (FloatCC::LessThan, -(i64::MIN as f64))]
                {
                    let limit = self.ins().f64const(limit);
                    let fits = self.ins().fcmp(test, x, limit);
                    self.require(fits);
                }
                self.ins().fcvt_to_sint_sat(I64, x)
            }
            Primitive::Floor => self.ins().floor(x),
            Primitive::Ceiling => self.ins().ceil(x),
            Primitive::Truncate => self.ins().trunc(x),
            Primitive::Sqrt => self.ins().sqrt(x),
            Primitive::Exp => self.call_for(F64, helpers::exp as _, &[self.run, x]),
            Primitive::Constant(number) => self.ins().f64const(number),
            Primitive::OfFloat(function) => self.call_for(F64, function as _, &[x]),
            Primitive::OfFloats(function) => self.call_for(F64, function as _, &[x, y]),
            Primitive::ClampInt => {
                let is_in_order = self.ins().icmp(IntCC::SignedLessThanOrEqual, y, z);
                self.require(is_in_order);
                let at_least = self.ins().smax(x, y);
                self.ins().smin(at_least, z)
            }
            Primitive::ClampFloat => {
                self.require_clampable(x, y, z);
                let at_least = self.floats(Arithmetic::Max, x, y);
                self.floats(Arithmetic::Min, at_least, z)
            }
            Primitive::InRange(is_inclusive) => {
                let from_start = self.ins().icmp(IntCC::SignedLessThanOrEqual, x, z);
                let to_end = if is_inclusive { Comparison::AtMost } else { Comparison::Less };
                let to_end = self.ins().icmp(to_end.of_ints(), z, y);
                self.ins().band(from_start, to_end)
            }
            Primitive::HasInt => {
                let answer = self.call_for(I64, helpers::has_int as _, &[x, y]);
                let is_unsure = self.ins().icmp_imm_s(IntCC::SignedLessThan, answer, 0);
                self.refuse(is_unsure);
                self.ins().ireduce(I8, answer)
            }
            Primitive::Length => self.length(x),
            Primitive::IsEmpty => {
                let length = self.length(x);
                self.ins().icmp_imm_s(IntCC::Equal, length, 0)
            }
            Primitive::Board(call) => return self.board(call, taken),
            Primitive::Cell(_) | Primitive::UpdateCell(..) | Primitive::HasKey | Primitive::ClampNumbers => {
                return None;
            }
        })
    }

    pub fn ints(&mut self, operator: Arithmetic, x: Value, y: Value) -> Value {
        let known = self.known_int(y);
        let (result, overflows) = match operator {
            Arithmetic::Add => self.ins().sadd_overflow(x, y),
            Arithmetic::Subtract => self.ins().ssub_overflow(x, y),
            Arithmetic::Multiply => self.ins().smul_overflow(x, y),
            Arithmetic::Power if known == Some(2) => self.ins().smul_overflow(x, x),
            Arithmetic::Power => {
                let fits = self.call_for(I8, has_power as _, &[x, y]);
                self.require(fits);
                return self.call_for(I64, power as _, &[x, y]);
            }
            Arithmetic::Divide | Arithmetic::Remainder => {
                if known.is_none_or(|divisor| divisor == 0 || divisor == -1) {
                    self.require(y);
                    let [is_least, negates] = [(x, i64::MIN), (y, -1)]
                        .map(|(own, bad)| self.ins().icmp_imm_s(IntCC::Equal, own, bad));
                    let overflows = self.ins().band(is_least, negates);
                    self.refuse(overflows);
                }
                return if operator == Arithmetic::Divide {
                    self.ins().sdiv(x, y)
                } else {
                    self.ins().srem(x, y)
                };
            }
            Arithmetic::ShiftLeft if matches!(known, Some(0..64)) => return self.ins().ishl(x, y),
            Arithmetic::ShiftRight if matches!(known, Some(0..64)) => return self.ins().sshr(x, y),
            Arithmetic::ShiftLeft => return self.call_for(I64, shift_left as _, &[x, y]),
            Arithmetic::ShiftRight => return self.call_for(I64, shift_right as _, &[x, y]),
            Arithmetic::And => return self.ins().band(x, y),
            Arithmetic::Or => return self.ins().bor(x, y),
            Arithmetic::Xor => return self.ins().bxor(x, y),
            Arithmetic::Min => return self.ins().smin(x, y),
            Arithmetic::Max => return self.ins().smax(x, y),
        };
        self.refuse(overflows);
        result
    }

    pub fn floats(&mut self, operator: Arithmetic, x: Value, y: Value) -> Value {
        match operator {
            Arithmetic::Add => self.ins().fadd(x, y),
            Arithmetic::Subtract => self.ins().fsub(x, y),
            Arithmetic::Multiply => self.ins().fmul(x, y),
            Arithmetic::Divide => self.ins().fdiv(x, y),
            Arithmetic::Remainder => self.call_for(F64, remainder as _, &[x, y]),
            Arithmetic::Power => self.call_for(F64, float_power as _, &[x, y]),
            _ => {
                let test = if operator == Arithmetic::Min {
                    FloatCC::LessThanOrEqual
                } else {
                    FloatCC::GreaterThanOrEqual
                };
                // As bits, the choice needs no jump.
                let (is_first, [x, y]) =
                    (self.ins().fcmp(test, x, y), [x, y].map(|own| self.bits_as(I64, own)));
                let chosen = self.ins().select(is_first, x, y);
                self.bits_as(F64, chosen)
            }
        }
    }

    /// Rhai takes two floats for equal if they differ by at most 2^-52 of the larger, or of 1 if one of them is 0.
    fn compare_floats(&mut self, test: Comparison, x: Value, y: Value) -> Value {
        let (x, y) = if matches!(test, Comparison::Less | Comparison::AtMost) { (y, x) } else { (x, y) };
        // The sizes of floats are in the order of their bits.
        let [a, b] = [x, y].map(|own| {
            let bits = self.bits_as(I64, own);
            self.ins().band_imm_s(bits, i64::MAX)
        });
        let [one, largest] = [1.0, f64::MAX].map(|number: f64| self.int(number.to_bits() as i64));
        let (smaller, larger) = (self.ins().umin(a, b), self.ins().umax(a, b));
        let larger = self.ins().umin(larger, largest);
        let size = self.ins().select(smaller, larger, one);
        let (size, scale) = (self.bits_as(F64, size), self.ins().f64const(1.0 / f64::EPSILON));
        let difference = self.ins().fsub(x, y);
        let difference = self.ins().fmul(difference, scale);
        let is_near = match test {
            Comparison::Less | Comparison::Greater => {
                return self.ins().fcmp(FloatCC::GreaterThan, difference, size);
            }
            Comparison::AtMost | Comparison::AtLeast => {
                let least = self.ins().fneg(size);
                self.ins().fcmp(FloatCC::GreaterThan, difference, least)
            }
            Comparison::Equal | Comparison::Unequal => {
                let distance = self.ins().fabs(difference);
                self.ins().fcmp(FloatCC::LessThanOrEqual, distance, size)
            }
        };
        let is_same = self.ins().fcmp(FloatCC::Equal, x, y);
        let holds = self.ins().bor(is_near, is_same);
        if test == Comparison::Unequal { self.ins().icmp_imm_s(IntCC::Equal, holds, 0) } else { holds }
    }

    fn board(&mut self, call: BoardCall, taken: &[Value]) -> Option<Value> {
        let mut arguments = vec![self.run, self.int(call as i64)];
        for index in 0..3 {
            arguments.push(match taken.get(index) {
                Some(&flag) if self.builder.func.dfg.value_type(flag) == I8 => self.ins().uextend(I64, flag),
                Some(&number) => number,
                None => self.int(1),
            });
        }
        let status = self.call_for(I64, helpers::board as _, &arguments);
        self.refuse(status);
        let answer = self.load(self.run, offset_of!(Run<'_>, answer));
        match call {
            BoardCall::Set | BoardCall::Toggle | BoardCall::SetState => None,
            BoardCall::Get => Some(self.ins().ireduce(I8, answer)),
            BoardCall::Random => Some(self.bits_as(F64, answer)),
            _ => Some(answer),
        }
    }
}

extern "C" fn has_power(x: i64, y: i64) -> bool {
    u32::try_from(y).is_ok_and(|y| x.checked_pow(y).is_some())
}

extern "C" fn power(x: i64, y: i64) -> i64 {
    x.wrapping_pow(y as u32)
}

/// A negative distance shifts the other way.
extern "C" fn shift_left(x: i64, y: i64) -> i64 {
    let distance = y.unsigned_abs().min(64) as u32;
    if y < 0 { x.unbounded_shr(distance) } else { x.unbounded_shl(distance) }
}

extern "C" fn shift_right(x: i64, y: i64) -> i64 {
    shift_left(x, y.saturating_neg())
}
