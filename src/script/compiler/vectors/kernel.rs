//! From a [`Plan`] to one loop in Cranelift's form. Its vectors have two floats, since it has no wider ones.

use cranelift_codegen::ir::condcodes::{FloatCC, IntCC};
use cranelift_codegen::ir::types::{F64, F64X2, I64, I64X2};
use cranelift_codegen::ir::{self, AbiParam, InstBuilder, MemFlagsData, Type, Value};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::JITModule;
use cranelift_module::Module;

use crate::model::vector::{Binary, Formula, Id, Plan, Term, Unary};

struct Writer<'a> {
    builder: FunctionBuilder<'a>,
    plan: &'a Plan,
    /// Those of [`one_cell`].
    signature: ir::SigRef,
    key: Value,
    y: Value,
}

/// The function takes the addresses of the lines and the outputs, the count of cells, the key and the row. It gives 0
/// if all was usual.
pub(crate) fn define(plan: &Plan, module: &mut JITModule, code: &mut ir::Function) {
    let (mut context, mut signature) = (FunctionBuilderContext::new(), module.make_signature());
    let mut builder = FunctionBuilder::new(code, &mut context);
    signature.params.extend([I64, I64, I64, I64, F64, F64].map(AbiParam::new));
    signature.returns.push(AbiParam::new(F64));
    let (signature, start) = (builder.import_signature(signature), builder.create_block());
    builder.append_block_params_for_function_params(start);
    builder.switch_to_block(start);
    let [table, cells, key, y] = builder.block_params(start).try_into().expect("the signature has four");
    let mut writer = Writer { builder, plan, signature, key, y };
    writer.whole_loop(table, cells);
    writer.builder.seal_all_blocks();
    writer.builder.finalize(module.target_config());
}

/// A term that has no instruction.
extern "C" fn one_cell(formula: &Formula, id: Id, key: u64, y: i64, a: f64, b: f64) -> f64 {
    match formula.terms[id] {
        Term::Unary(operator, _) => formula.of_one(operator, a),
        Term::Binary(operator, ..) => formula.of_two(operator, a, b, (key, y)),
        _ => a,
    }
}

impl<'a> Writer<'a> {
    fn ins(&mut self) -> cranelift_frontend::FuncInstBuilder<'_, 'a> {
        self.builder.ins()
    }

    fn whole_loop(&mut self, table: Value, cells: Value) {
        let (plan, [again, done]) = (self.plan, [(); 2].map(|()| self.builder.create_block()));
        // The rows are not aligned, and nothing that is read is written.
        let anywhere = MemFlagsData::new().with_notrap();
        let unchanging = anywhere.with_readonly().with_can_move();
        let rows = (0..plan.lines.len() + plan.outputs.len())
            .map(|index| self.ins().load(I64, anywhere, table, 8 * index as i32));
        let rows: Vec<_> = rows.collect();
        let (first, end, none) =
            (self.ins().iconst(I64, 0), self.ins().ishl_imm_s(cells, 3), self.number(0.0));
        self.ins().jump(again, &[first.into(), none.into()]);
        let [offset, unusual] = [I64, F64X2].map(|kind| self.builder.append_block_param(again, kind));
        self.builder.switch_to_block(again);
        let mut values = vec![none; plan.formula.len()];
        for &id in &plan.terms {
            values[id] = match plan.formula.terms[id] {
                Term::Constant(bits) => self.number(f64::from_bits(bits)),
                Term::Load(source, dx, dy) => {
                    let line =
                        plan.lines.iter().position(|&line| line == (source, dy)).expect("the plan has it");
                    let address = self.ins().iadd(rows[line], offset);
                    self.ins().load(F64X2, unchanging, address, 8 * (plan.margin as i32 + dx))
                }
                Term::Unary(operator, a) => self.unary(id, operator, values[a]),
                Term::Binary(operator, a, b) => self.binary(id, operator, values[a], values[b]),
                Term::Select(mask, a, b) => self.ins().bitselect(values[mask], values[a], values[b]),
            };
        }
        let mut total = None;
        for (&(id, is_real), &row) in plan.outputs.iter().zip(&rows[plan.lines.len()..]) {
            let address = self.ins().iadd(row, offset);
            self.ins().store(anywhere, values[id], address, 0);
            if is_real {
                total = Some(total.map_or(values[id], |total| self.ins().fadd(total, values[id])));
            }
        }
        // A finite number less itself has no bits.
        let not_finite = total.map(|total| self.ins().fsub(total, total));
        let mask = plan.formula.known_mask(plan.unusual).unwrap_or(true).then_some(values[plan.unusual]);
        let unusual =
            not_finite.into_iter().chain(mask).fold(unusual, |so_far, more| self.ins().bor(so_far, more));
        let next = self.ins().iadd_imm_s(offset, 16);
        let goes_on = self.ins().icmp(IntCC::UnsignedLessThan, next, end);
        self.ins().brif(goes_on, again, &[next.into(), unusual.into()], done, &[]);
        self.builder.switch_to_block(done);
        let bits = self.bits_as(I64X2, unusual);
        let [a, b] = [0, 1].map(|lane| self.ins().extractlane(bits, lane));
        let either = self.ins().bor(a, b);
        self.ins().return_(&[either]);
    }

    fn number(&mut self, number: f64) -> Value {
        let bytes = [number.to_le_bytes(); 2].concat();
        let constant = self.builder.func.dfg.constants.insert(bytes.into());
        self.ins().vconst(F64X2, constant)
    }

    fn bits_as(&mut self, kind: Type, value: Value) -> Value {
        self.ins().bitcast(kind, MemFlagsData::new(), value)
    }

    fn test(&mut self, test: FloatCC, a: Value, b: Value) -> Value {
        let mask = self.ins().fcmp(test, a, b);
        self.bits_as(F64X2, mask)
    }

    /// `a` where it stands so to `b`, and otherwise `b`.
    fn first_if(&mut self, test: FloatCC, a: Value, b: Value) -> Value {
        let mask = self.test(test, a, b);
        self.ins().bitselect(mask, a, b)
    }

    fn unary(&mut self, id: Id, operator: Unary, a: Value) -> Value {
        match operator {
            Unary::Sqrt => self.ins().sqrt(a),
            Unary::Floor => self.ins().floor(a),
            Unary::Ceiling => self.ins().ceil(a),
            Unary::Truncate => self.ins().trunc(a),
            Unary::AsExponent => {
                let bits = self.bits_as(I64X2, a);
                let moved = self.ins().ishl_imm_s(bits, 52);
                self.bits_as(F64X2, moved)
            }
            Unary::Item(_) => self.each_cell(id, a, a),
        }
    }

    /// As [`Formula::of_two`].
    fn binary(&mut self, id: Id, operator: Binary, a: Value, b: Value) -> Value {
        match operator {
            Binary::Add => self.ins().fadd(a, b),
            Binary::Subtract => self.ins().fsub(a, b),
            Binary::Multiply => self.ins().fmul(a, b),
            Binary::Divide => self.ins().fdiv(a, b),
            Binary::Min => self.first_if(FloatCC::LessThanOrEqual, a, b),
            Binary::Max => self.first_if(FloatCC::GreaterThanOrEqual, a, b),
            Binary::Less => self.test(FloatCC::LessThan, a, b),
            Binary::AtMost => self.test(FloatCC::LessThanOrEqual, a, b),
            Binary::Equal => self.test(FloatCC::Equal, a, b),
            Binary::ClearlyLess | Binary::NearlyAtMost | Binary::NearlyEqual => self.nearly(operator, a, b),
            Binary::And => self.ins().band(a, b),
            Binary::Or => self.ins().bor(a, b),
            Binary::Xor => self.ins().bxor(a, b),
            Binary::Call(_) | Binary::Draw => self.each_cell(id, a, b),
        }
    }

    fn nearly(&mut self, operator: Binary, a: Value, b: Value) -> Value {
        let [no_sign, zero, one, largest, scale] =
            [f64::from_bits(i64::MAX as u64), 0.0, 1.0, f64::MAX, 1.0 / f64::EPSILON]
                .map(|number| self.number(number));
        // Beside 0 the size is 1. Taking the larger of that and the other changes no answer, and each is found once.
        let [first, second] = [a, b].map(|own| {
            let (size, is_zero) = (self.ins().band(own, no_sign), self.test(FloatCC::Equal, own, zero));
            let (size, if_zero) =
                (self.first_if(FloatCC::LessThan, size, largest), self.ins().band(is_zero, one));
            self.ins().bor(size, if_zero)
        });
        let is_second = self.test(FloatCC::LessThan, first, second);
        let (size, difference) = (self.ins().bitselect(is_second, second, first), self.ins().fsub(b, a));
        let lead = self.ins().fmul(difference, scale);
        let is_near = match operator {
            Binary::ClearlyLess => return self.test(FloatCC::LessThan, size, lead),
            Binary::NearlyAtMost => {
                let least = self.ins().fsub(zero, size);
                self.test(FloatCC::LessThan, least, lead)
            }
            _ => {
                let distance = self.ins().band(lead, no_sign);
                self.test(FloatCC::LessThanOrEqual, distance, size)
            }
        };
        let is_same = self.test(FloatCC::Equal, a, b);
        self.ins().bor(is_near, is_same)
    }

    fn each_cell(&mut self, id: Id, a: Value, b: Value) -> Value {
        let addresses = [one_cell as *const (), std::ptr::from_ref(&self.plan.formula).cast()];
        let [helper, formula] =
            addresses.map(|address| self.ins().iconst(I64, address.expose_provenance() as i64));
        let (id, signature, key, y) = (self.ins().iconst(I64, id as i64), self.signature, self.key, self.y);
        [0, 1].into_iter().fold(a, |results, lane| {
            let [a, b] = [a, b].map(|both| self.ins().extractlane(both, lane));
            let call = self.ins().call_indirect(signature, helper, &[formula, id, key, y, a, b]);
            let result = self.builder.inst_results(call)[0];
            self.ins().insertlane(results, result, lane)
        })
    }
}
