//! Copying and freeing values, on the usual way and on the way of an error.

use std::mem::offset_of;

use cranelift_codegen::ir::types::{I8, I64};
use cranelift_codegen::ir::{self, Block, InstBuilder};

use super::emitter::{Duty, Emitter, Held, Join, Mixed, Owned, Value, registers};
use crate::script::compiler::helpers;
use crate::script::compiler::program::VariableId;
use crate::script::compiler::run::Run;
use crate::script::compiler::types::Types;

pub(super) const SUBJECT: usize = offset_of!(Run<'_>, subject);
pub(super) const RESULT: usize = offset_of!(Run<'_>, result);

impl Emitter<'_> {
    pub fn owned(&mut self, value: Value) -> Value {
        let Value::Mixed(mixed) = value else { return value };
        if mixed.owned == Owned::Yes || !mixed.types.has(Types::OTHER) {
            return value;
        }
        let (copying, done) = (self.cold_block(), self.join(mixed.types, false));
        let same = [mixed.head.into(), mixed.body.into()];
        let needs_copy = self.needs_freeing(mixed);
        self.ins().brif(needs_copy, copying, &[], done.block, &same);
        self.enter(copying);
        if let Owned::If(is_owned) = mixed.owned {
            let borrowed = self.cold_block();
            self.ins().brif(is_owned, done.block, &same, borrowed, &[]);
            self.enter(borrowed);
        }
        self.store_value(value, self.run, SUBJECT);
        self.call_checked(helpers::copy as _, &[self.run]);
        let copy = self.result(mixed.types);
        self.arrive(done, copy);
        self.joined(done)
    }

    /// What a helper has left in the run.
    pub fn result(&mut self, types: Types) -> Value {
        self.load_value(self.run, RESULT, types, Owned::Yes)
    }

    pub fn free(&mut self, value: Value) {
        let Value::Mixed(mixed) = value else { return };
        if mixed.owned == Owned::No || !mixed.types.has(Types::OTHER) {
            return;
        }
        let (freeing, done) = (self.cold_block(), self.block());
        if let Owned::If(is_owned) = mixed.owned {
            self.unless(is_owned, done);
        }
        let needs_freeing = self.needs_freeing(mixed);
        self.ins().brif(needs_freeing, freeing, &[], done, &[]);
        self.enter(freeing);
        // It needs no cleaning, since it is only dropped.
        self.store_value(Value::Mixed(Mixed { types: Types::NUMBER, ..mixed }), self.run, SUBJECT);
        self.call(helpers::free as _, &[self.run]);
        self.jump(done, &[]);
        self.enter(done);
    }

    /// Has the value freed, if it is owned, on any way out until it is let go.
    pub fn hold(&mut self, value: Value, variable: Option<VariableId>) {
        match value {
            Value::Mixed(mixed) if mixed.owned != Owned::No && mixed.types.has(Types::OTHER) => {
                self.held.push(Held { duty: Duty::Free(mixed), variable, on_error: None });
            }
            _ => {}
        }
    }

    /// Does the duties above a height, but for a variable whose value is moved out. They stay held.
    pub fn do_duties(&mut self, height: usize, except: Option<VariableId>) {
        for index in (height..self.held.len()).rev() {
            if except.is_none() || self.held[index].variable != except {
                self.do_duty(self.held[index].duty, false);
            }
        }
    }

    fn do_duty(&mut self, duty: Duty, is_error: bool) {
        match duty {
            Duty::Free(mixed) => self.free(Value::Mixed(mixed)),
            Duty::FreeSlot(slot) => {
                let address = self.ins().stack_addr(I64, slot, 0);
                let value = self.load_value(address, 0, Types::ANY, Owned::Yes);
                self.free(value);
            }
            Duty::Catch => {}
            Duty::EndHandler => {
                let is_error = self.int(is_error.into());
                self.call(helpers::end_handler as _, &[self.run, is_error]);
            }
        }
    }

    /// Where to go once an error has been left in the run.
    pub fn on_error(&mut self) -> Block {
        let known = self.held.iter().rposition(|held| held.on_error.is_some());
        let mut next = known.and_then(|index| self.held[index].on_error).unwrap_or(self.failed);
        for index in known.map_or(0, |index| index + 1)..self.held.len() {
            let block = self.cold_block();
            self.error_blocks.push((block, self.held[index].duty, next));
            (self.held[index].on_error, next) = (Some(block), block);
        }
        next
    }

    pub fn fill_error_blocks(&mut self) {
        for (block, duty, next) in std::mem::take(&mut self.error_blocks) {
            self.builder.switch_to_block(block);
            self.do_duty(duty, true);
            self.jump(next, &[]);
        }
    }

    /// Calls a helper that gives a status.
    pub fn call_checked(&mut self, helper: *const (), arguments: &[ir::Value]) {
        let status = self.call_for(I64, helper, arguments);
        let on_error = self.on_error();
        self.when(status, on_error);
    }

    pub fn join(&mut self, types: Types, may_borrow: bool) -> Join {
        let (block, may_borrow) = (self.block(), may_borrow && types.has(Types::OTHER));
        for &kind in registers(types).iter().chain(may_borrow.then_some(&I8)) {
            self.builder.append_block_param(block, kind);
        }
        Join { block, types, may_borrow }
    }

    /// Ends this way with a value.
    pub fn arrive(&mut self, join: Join, value: Value) {
        let value = self.fitted(value, join.types);
        let value = if join.may_borrow { value } else { self.owned(value) };
        let mut arguments = self.registers(value, join.types);
        if join.may_borrow {
            arguments.push(match value {
                Value::Mixed(Mixed { owned: Owned::If(flag), .. }) => flag,
                Value::Mixed(Mixed { owned: Owned::Yes, .. }) => self.ins().iconst(I8, 1),
                _ => self.ins().iconst(I8, 0),
            });
        }
        self.jump(join.block, &arguments);
    }

    /// Goes on where the ways have met.
    pub fn joined(&mut self, join: Join) -> Value {
        self.enter(join.block);
        let parameters = &self.builder.block_params(join.block)
            [..registers(join.types).len() + usize::from(join.may_borrow)];
        let owned = if join.may_borrow { Owned::If(parameters[2]) } else { Owned::Yes };
        Value::from_registers(join.types, parameters, owned)
    }
}
