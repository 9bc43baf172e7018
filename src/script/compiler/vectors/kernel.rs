//! From a [`Plan`] to one loop in Cranelift's form. Its vectors have two floats, since it has no wider ones,
//! and each term is done for several of them in a row, so that the processor always has something to go on with.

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
    /// The addresses of the plan's lines and outputs, and the distance along them of this round's first cell.
    rows: Vec<Value>,
    offset: Value,
    /// For each term that has been worked out, its vectors.
    values: Vec<Vec<Value>>,
    /// The constants that the present term has loaded, with their bits.
    numbers: Vec<(u64, Value)>,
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
    let mut writer = Writer {
        builder,
        plan,
        signature,
        key,
        y,
        rows: Vec::new(),
        numbers: Vec::new(),
        offset: cells,
        values: vec![Vec::new(); plan.formula.len()],
    };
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
        for index in 0..plan.lines.len() + plan.outputs.len() {
            let row = self.ins().load(I64, MemFlagsData::trusted(), table, 8 * index as i32);
            self.rows.push(row);
        }
        let (first, none, step) = (self.ins().iconst(I64, 0), self.number(0.0), 8 * plan.at_once as i64);
        let end = self.ins().ishl_imm_s(cells, 3);
        let last = self.ins().iadd_imm_s(end, -step);
        self.ins().jump(again, &[first.into(), none.into()]);
        let [offset, so_far] = [I64, F64X2].map(|kind| self.builder.append_block_param(again, kind));
        self.builder.switch_to_block(again);
        self.offset = offset;
        let unusual = self.round(so_far);
        // The last round may do some cells again.
        let (next, goes_on) =
            (self.ins().iadd_imm_s(offset, step), self.ins().icmp(IntCC::UnsignedLessThan, offset, last));
        let next = self.ins().umin(next, last);
        self.ins().brif(goes_on, again, &[next.into(), unusual.into()], done, &[]);
        self.builder.switch_to_block(done);
        let bits = self.bits_as(I64X2, unusual);
        let [a, b] = [0, 1].map(|lane| self.ins().extractlane(bits, lane));
        let either = self.ins().bor(a, b);
        let but_signs = self.ins().ishl_imm_s(either, 1);
        self.ins().return_(&[but_signs]);
    }

    /// Gives `unusual` with more bits than its signs, if a cell is that.
    fn round(&mut self, mut unusual: Value) -> Value {
        let plan = self.plan;
        let outputs = plan.outputs.iter().zip(self.rows[plan.lines.len()..].to_vec());
        for (&(id, is_real), row) in outputs {
            self.work_out(id);
            for pair in 0..plan.at_once / 2 {
                let (value, offset) = (self.value(id, pair), self.offset);
                let address = self.ins().iadd(row, offset);
                self.ins().store(MemFlagsData::new().with_notrap(), value, address, 16 * pair as i32);
                if is_real {
                    let zero = self.number(0.0);
                    let zero_if_finite = self.ins().fmul(value, zero);
                    unusual = self.ins().bor(unusual, zero_if_finite);
                }
            }
        }
        if plan.formula.known_mask(plan.unusual) != Some(false) {
            self.work_out(plan.unusual);
            for pair in 0..plan.at_once / 2 {
                let mask = self.value(plan.unusual, pair);
                unusual = self.ins().bor(unusual, mask);
            }
        }
        unusual
    }

    /// Works out the plan's terms up to this one.
    fn work_out(&mut self, last: Id) {
        let plan = self.plan;
        for &id in plan.terms.iter().take_while(|&&id| id <= last) {
            let term = plan.formula.terms[id];
            if !self.values[id].is_empty() || matches!(term, Term::Constant(_) | Term::Load(..)) {
                continue;
            }
            self.numbers.clear();
            for pair in 0..plan.at_once / 2 {
                let value = match term {
                    Term::Unary(operator, a) => {
                        let a = self.value(a, pair);
                        self.unary(id, operator, a)
                    }
                    Term::Binary(operator, a, b) => {
                        let [a, b] = [a, b].map(|id| self.value(id, pair));
                        self.binary(id, operator, a, b)
                    }
                    Term::Select(mask, a, b) => {
                        let [mask, a, b] = [mask, a, b].map(|id| self.value(id, pair));
                        self.ins().bitselect(mask, a, b)
                    }
                    Term::Constant(_) | Term::Load(..) => break,
                };
                self.values[id].push(value);
            }
        }
    }

    /// What is in memory is read at each use, and so takes up no register.
    fn value(&mut self, id: Id, pair: usize) -> Value {
        match self.plan.formula.terms[id] {
            Term::Constant(bits) => self.number(f64::from_bits(bits)),
            Term::Load(source, dx, dy) => {
                let line =
                    self.plan.lines.iter().position(|&line| line == (source, dy)).expect("the plan has it");
                let (row, offset, cell) =
                    (self.rows[line], self.offset, (self.plan.margin + 2 * pair) as i32 + dx);
                let address = self.ins().iadd(row, offset);
                self.ins().load(F64X2, MemFlagsData::new().with_notrap(), address, 8 * cell)
            }
            _ => self.values[id][pair],
        }
    }

    fn number(&mut self, number: f64) -> Value {
        if let Some(&(_, value)) = self.numbers.iter().find(|known| known.0 == number.to_bits()) {
            return value;
        }
        let bytes = [number.to_le_bytes(); 2].concat();
        let constant = self.builder.func.dfg.constants.insert(bytes.into());
        let value = self.ins().vconst(F64X2, constant);
        self.numbers.push((number.to_bits(), value));
        value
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
