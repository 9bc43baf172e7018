//! A whole function: its blocks, choices, loops, calls and `try`.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{self, InstBuilder};
use cranelift_frontend::{FunctionBuilder, FunctionBuilderContext};
use cranelift_jit::JITModule;
use cranelift_module::{FuncId, Module};

use super::emitter::{Duty, Emitter, Held, Loop, Owned, Storage, Value, registers};
use super::ownership::{RESULT, SUBJECT};
use crate::script::compiler::helpers;
use crate::script::compiler::program::{Call, FunctionId, Home, Node, Op, SiteId, Subject, VariableId};
use crate::script::compiler::run::{DONE, FAILED, RETURNED, Run};
use crate::script::compiler::translate::Program;
use crate::script::compiler::types::Types;
use crate::script::host::stack::MAX_CALL_DEPTH;
use crate::script::internals::compiling::layout::Layout;

/// Fills `code`, which has its signature, with one function of the program.
pub(crate) fn define(
    (program, id): (&Program, FunctionId),
    ids: &[FuncId],
    layout: &Layout,
    module: &mut JITModule,
    code: &mut ir::Function,
) {
    let (function, mut context, target) =
        (&program.functions[id], FunctionBuilderContext::new(), module.target_config());
    let mut builder = FunctionBuilder::new(code, &mut context);
    let [start, failed] = [(); 2].map(|()| builder.create_block());
    builder.set_cold_block(failed);
    builder.append_block_params_for_function_params(start);
    let given = builder.block_params(start).to_vec();
    let mut emitter = Emitter {
        builder,
        module,
        layout,
        program,
        function,
        is_entry: id == 0,
        ids,
        run: given[0],
        depth: given[1],
        storage: vec![Storage::Fixed(Value::Never); function.variables.len()],
        held: Vec::new(),
        error_blocks: Vec::new(),
        failed,
        loops: Vec::new(),
        slow: None,
        mark: None,
        helper_signatures: Default::default(),
    };
    emitter.enter(start);
    emitter.whole_function(&given[2..]);
    emitter.builder.seal_all_blocks();
    emitter.builder.finalize(target);
}

impl Emitter<'_> {
    fn whole_function(&mut self, mut given: &[ir::Value]) {
        for (id, variable) in self.function.variables.iter().enumerate() {
            match variable.home {
                Home::Input(index) => self.declare_input(id, index),
                Home::Receiver => (self.storage[id], given) = (Storage::At(given[0]), &given[1..]),
                Home::Local => {}
            }
        }
        for &(id, types) in &self.function.parameters {
            let (own, rest) = given.split_at(registers(types).len());
            self.declare(id, Value::from_registers(types, own, Owned::No));
            given = rest;
        }
        self.leave_function(&self.function.body, DONE);
        self.fill_error_blocks();
        self.builder.switch_to_block(self.failed);
        self.return_with(FAILED, Value::Never);
    }

    fn leave_function(&mut self, result: &Node, status: i64) {
        let value = self.leave(result, 0, true);
        let value = self.fitted(value, if self.is_entry { Types::ANY } else { self.function.result });
        if self.is_entry {
            self.store_value(value, self.run, RESULT);
        }
        self.return_with(if self.is_entry { status } else { DONE }, value);
    }

    fn return_with(&mut self, status: i64, value: Value) {
        let mut results = vec![self.int(status)];
        if !self.is_entry {
            results.extend(self.registers(value, self.function.result));
        }
        self.ins().return_(&results);
    }

    /// Works out a value, and then does the duties above a height. A variable among those is moved and not copied.
    fn leave(&mut self, node: &Node, height: usize, must_own: bool) -> Value {
        let moved = match &node.op {
            Op::Read(id) if must_own => Some(*id),
            Op::Copy(copied) if let Op::Read(id) = copied.op => Some(id),
            _ => None,
        };
        let moved = moved.filter(|&id| self.held[height..].iter().any(|held| held.variable == Some(id)));
        let taken = moved.and_then(|id| self.take(id));
        let value = taken.unwrap_or_else(|| self.node(node));
        let value = if must_own { self.owned(value) } else { value };
        self.do_duties(height, moved.filter(|_| taken.is_some()));
        value
    }

    pub fn node(&mut self, node: &Node) -> Value {
        match &node.op {
            Op::Unit => Value::Unit,
            Op::Bool(value) => Value::Plain(Types::BOOL, self.ins().iconst(I8, i64::from(*value))),
            Op::Int(value) => Value::Plain(Types::INT, self.int(*value)),
            Op::Float(value) => Value::Plain(Types::FLOAT, self.ins().f64const(*value)),
            Op::Constant(id) => {
                let address = self.address_of(&self.program.constants[*id]);
                self.load_value(address, 0, node.types, Owned::No)
            }
            Op::Read(id) => self.read(*id),
            Op::Share(id) => {
                let address = self.address(*id);
                self.call(helpers::share as _, &[address]);
                self.load_value(address, 0, node.types, Owned::No)
            }
            Op::Copy(value) => {
                let value = self.node(value);
                let value = self.fitted(value, node.types);
                self.owned(value)
            }
            Op::Let(id, value) | Op::Set(id, value) => {
                let value = self.node(value);
                if matches!(node.op, Op::Let(..)) {
                    self.declare(*id, value)
                } else {
                    self.set(*id, value)
                }
                Value::Unit
            }
            Op::Block(statements) => self.statements(statements),
            Op::If(parts) => {
                let [condition, then, otherwise] = &**parts;
                self.choose([(condition, 0)].into_iter(), &[then, otherwise], node.types)
            }
            Op::Switch { tests, arms } => self.choose(
                tests.iter().map(|(test, arm)| (test, *arm)),
                &arms.iter().collect::<Vec<_>>(),
                node.types,
            ),
            Op::Loop(body, site) => self.repeat(body, *site, node.types),
            Op::Next { source, cursor, index, site } => {
                self.next_item([*source, *cursor, *index], *site, node.types)
            }
            Op::Break(value) => {
                self.leave_loop(value);
                self.unreachable()
            }
            Op::Continue => {
                let Loop { again, held, .. } = self.innermost_loop();
                self.do_duties(held, None);
                self.jump(again, &[]);
                self.unreachable()
            }
            Op::Return(value) => {
                self.leave_function(value, RETURNED);
                self.unreachable()
            }
            Op::Try { body, error, handler } => self.attempt(body, *error, handler, node.types),
            Op::Array(items) => self.array(items),
            Op::Map(entries) => self.map(entries),
            Op::Operation(operation) => self.operation(operation, node.types),
            Op::Call(call) => self.call_function(call),
            Op::Mark(mark) => {
                self.mark = Some(*mark);
                self.tell_profiler();
                Value::Unit
            }
        }
    }

    fn tell_profiler(&mut self) {
        if let Some(mark) = self.mark {
            let (running, mark) = (self.load(self.run, offset_of!(Run<'_>, line)), self.int(mark as i64));
            self.store(mark, running, 0);
        }
    }

    fn discard(&mut self, node: &Node) {
        let value = self.node(node);
        self.free(value);
    }

    fn statements(&mut self, statements: &[Node]) -> Value {
        let (height, [earlier @ .., last]) = (self.held.len(), statements) else { return Value::Unit };
        earlier.iter().for_each(|statement| self.discard(statement));
        let value = self.leave(last, height, false);
        self.held.truncate(height);
        value
    }

    /// Jumps on a condition. One that is itself a choice, as `&&` is, needs no value.
    fn branch(&mut self, condition: &Node, then: ir::Block, otherwise: ir::Block) {
        match &condition.op {
            Op::Bool(holds) => self.jump(if *holds { then } else { otherwise }, &[]),
            Op::If(parts) => {
                let [first, rest @ ..] = &**parts;
                let blocks = [(); 2].map(|()| self.block());
                self.branch(first, blocks[0], blocks[1]);
                for (block, part) in blocks.into_iter().zip(rest) {
                    self.enter(block);
                    self.branch(part, then, otherwise);
                }
            }
            _ => {
                let value = self.node(condition);
                let holds = self.plain(value, Types::BOOL);
                self.ins().brif(holds, then, &[], otherwise, &[]);
            }
        }
    }

    fn choose<'n>(
        &mut self,
        tests: impl Iterator<Item = (&'n Node, usize)>,
        arms: &[&Node],
        types: Types,
    ) -> Value {
        let (blocks, done): (Vec<_>, _) =
            (arms.iter().map(|_| self.block()).collect(), self.join(types, false));
        let (mut tests, last) = (tests.peekable(), blocks[arms.len() - 1]);
        if tests.peek().is_none() {
            self.jump(last, &[]);
        }
        while let Some((test, arm)) = tests.next() {
            let next = tests.peek().map(|_| self.block());
            self.branch(test, blocks[arm], next.unwrap_or(last));
            next.into_iter().for_each(|next| self.enter(next));
        }
        for (block, arm) in blocks.into_iter().zip(arms) {
            self.enter(block);
            let value = self.node(arm);
            self.arrive(done, value);
        }
        self.joined(done)
    }

    /// Looks at the budget now and then.
    fn tick(&mut self, site: SiteId) {
        let (polling, done) = (self.cold_block(), self.block());
        let fuel = self.load(self.run, offset_of!(Run<'_>, fuel));
        let fuel = self.ins().iadd_imm_s(fuel, -1);
        self.store(fuel, self.run, offset_of!(Run<'_>, fuel));
        self.ins().brif(fuel, done, &[], polling, &[]);
        self.enter(polling);
        let site = self.site(site);
        self.call_checked(helpers::poll as _, &[self.run, site]);
        self.jump(done, &[]);
        self.enter(done);
    }

    fn repeat(&mut self, body: &Node, site: SiteId, types: Types) -> Value {
        let (again, exit) = (self.block(), self.join(types, false));
        self.jump(again, &[]);
        self.builder.switch_to_block(again);
        self.tick(site);
        self.loops.push(Loop { again, exit, held: self.held.len() });
        self.discard(body);
        self.loops.pop();
        self.jump(again, &[]);
        self.builder.seal_block(again);
        self.joined(exit)
    }

    fn innermost_loop(&self) -> Loop {
        *self.loops.last().expect("Rhai allows a jump only in a loop")
    }

    fn leave_loop(&mut self, value: &Node) {
        let Loop { exit, held, .. } = self.innermost_loop();
        let value = self.leave(value, held, true);
        self.arrive(exit, value);
    }

    fn next_item(&mut self, [source, cursor, index]: [VariableId; 3], site: SiteId, types: Types) -> Value {
        let (source, index) = (self.read(source), self.read(index));
        let (other, over, done) = (self.block(), self.block(), self.join(types, true));
        if types == Types::ANY {
            let (source, index) = (self.mixed(source), self.plain(index, Types::INT));
            let is_array = self.is_kind(source, self.layout.array);
            self.unless(is_array, other);
            let length = self.length(source.body);
            let has_item = self.ins().icmp(IntCC::UnsignedLessThan, index, length);
            self.unless(has_item, over);
            let address = self.item(source.body, index);
            let item = self.load_value(address, 0, types, Owned::No);
            self.arrive(done, item);
        } else {
            self.jump(other, &[]);
        }
        self.enter(other);
        self.store_value(source, self.run, SUBJECT);
        let (site, cursor) = (self.site(site), self.address(cursor));
        let status = self.call_for(I64, helpers::next_item as _, &[self.run, site, cursor]);
        let (is_over, on_error) = (self.ins().icmp_imm_s(IntCC::Equal, status, RETURNED), self.on_error());
        self.when(is_over, over);
        self.when(status, on_error);
        let item = self.result(types);
        self.arrive(done, item);
        self.enter(over);
        self.leave_loop(&Node::unit());
        self.joined(done)
    }

    fn attempt(&mut self, body: &Node, error: Option<VariableId>, handler: &Node, types: Types) -> Value {
        let (caught, done, height) = (self.cold_block(), self.join(types, false), self.held.len());
        self.held.push(Held { duty: Duty::Catch, variable: None, on_error: Some(caught) });
        let value = self.node(body);
        self.arrive(done, value);
        self.held.pop();
        self.builder.switch_to_block(caught);
        let is_named = self.int(error.is_some().into());
        self.call_checked(helpers::catch as _, &[self.run, is_named]);
        self.held.push(Held { duty: Duty::EndHandler, variable: None, on_error: None });
        if let Some(id) = error {
            let value = self.result(Types::ANY);
            self.declare(id, value);
        }
        self.discard(handler);
        self.do_duties(height, None);
        self.held.truncate(height);
        self.arrive(done, Value::Unit);
        self.joined(done)
    }

    fn call_function(&mut self, call: &Call) -> Value {
        let (callee, height) = (&self.program.functions[call.function], self.held.len());
        let mut values = self.held_values(&call.arguments);
        let mut arguments = vec![self.run, self.offset(self.depth, 1)];
        match call.subject {
            Subject::Place(id) if callee.variables.iter().any(|variable| variable.home == Home::Receiver) => {
                arguments.push(self.address(id));
            }
            Subject::Value(id) => {
                let first = self.read(id);
                let first = if call.copies_subject { self.owned(first) } else { first };
                self.hold(first, None);
                values.insert(0, first);
            }
            _ => {}
        }
        for (value, &(_, types)) in values.into_iter().zip(&callee.parameters) {
            arguments.extend(self.registers(value, types));
        }
        self.tick(call.site);
        let (too_deep, failed, done) = (self.cold_block(), self.cold_block(), self.block());
        let is_too_deep =
            self.ins().icmp_imm_s(IntCC::UnsignedGreaterThan, arguments[1], MAX_CALL_DEPTH as i64);
        self.when(is_too_deep, too_deep);
        let function = self.module.declare_func_in_func(self.ids[call.function], self.builder.func);
        let instruction = self.ins().call(function, &arguments);
        let results = self.builder.inst_results(instruction).to_vec();
        self.ins().brif(results[0], failed, &[], done, &[]);
        for (block, helper) in
            [(too_deep, helpers::too_deep as *const ()), (failed, helpers::leave_call as _)]
        {
            self.enter(block);
            let (site, on_error) = (self.site(call.site), self.on_error());
            self.call(helper, &[self.run, site]);
            self.jump(on_error, &[]);
        }
        self.enter(done);
        self.tell_profiler();
        self.do_duties(height, None);
        self.held.truncate(height);
        Value::from_registers(callee.result, &results[1..], Owned::Yes)
    }
}
