//! Where variables are kept. Only one that owns something and is changed need be in memory.

use std::mem::offset_of;

use cranelift_codegen::ir::types::I64;
use cranelift_codegen::ir::{self, InstBuilder, StackSlotData, StackSlotKind};

use super::emitter::{Duty, Emitter, Held, Owned, Storage, Value, registers};
use crate::script::compiler::helpers;
use crate::script::compiler::program::{Variable, VariableId};
use crate::script::compiler::run::Run;
use crate::script::compiler::types::Types;

impl Variable {
    fn is_in_memory(&self) -> bool {
        self.is_shared || (self.is_changed && self.types.has(Types::OTHER))
    }
}

impl Emitter<'_> {
    /// Starts a variable with its value.
    pub fn declare(&mut self, id: VariableId, value: Value) {
        let variable = self.function.variables[id];
        let value = self.fitted(value, variable.types);
        self.storage[id] = if variable.is_in_memory() {
            let value = self.owned(value);
            let slot =
                self.builder.create_sized_stack_slot(StackSlotData::new(StackSlotKind::ExplicitSlot, 16, 3));
            let address = self.ins().stack_addr(I64, slot, 0);
            self.store_value(value, address, 0);
            if variable.is_constant {
                self.call(helpers::make_constant as _, &[address]);
            }
            self.held.push(Held { duty: Duty::FreeSlot(slot), variable: Some(id), on_error: None });
            Storage::Slot(slot)
        } else if variable.is_changed {
            self.in_registers(variable, value, None)
        } else {
            self.hold(value, Some(id));
            Storage::Fixed(value)
        };
    }

    pub fn declare_input(&mut self, id: VariableId, index: usize) {
        let variable = self.function.variables[id];
        let inputs = self.load(self.run, offset_of!(Run<'_>, inputs));
        let address = self.load(inputs, index * size_of::<usize>());
        self.storage[id] = if variable.is_in_memory() {
            Storage::At(address)
        } else {
            let value = self.load_value(address, 0, variable.types, Owned::No);
            if variable.is_changed {
                self.in_registers(variable, value, Some(address))
            } else {
                Storage::Fixed(value)
            }
        };
    }

    fn in_registers(&mut self, variable: Variable, value: Value, address: Option<ir::Value>) -> Storage {
        let own: Vec<_> =
            registers(variable.types).iter().map(|&kind| self.builder.declare_var(kind)).collect();
        let parts = self.registers(value, variable.types);
        own.iter().zip(parts).for_each(|(&register, part)| self.builder.def_var(register, part));
        Storage::Registers(own, address)
    }

    /// The address of a variable that is in memory.
    pub fn address(&mut self, id: VariableId) -> ir::Value {
        match self.storage[id] {
            Storage::Slot(slot) => self.ins().stack_addr(I64, slot, 0),
            Storage::At(address) => address,
            _ => unreachable!("a variable that is changed in place is in memory"),
        }
    }

    /// The address of its value, which is elsewhere once it is shared.
    pub fn place(&mut self, id: VariableId) -> ir::Value {
        let address = self.address(id);
        if !self.function.variables[id].is_shared {
            return address;
        }
        let own = self.load_value(address, 0, Types::ANY, Owned::No);
        let own = self.mixed(own);
        let is_shared = self.is_kind(own, self.layout.shared);
        let inside = self.offset(own.body, self.layout.shared_value);
        self.ins().select(is_shared, inside, address)
    }

    pub fn read(&mut self, id: VariableId) -> Value {
        let types = self.function.variables[id].types;
        match self.storage[id].clone() {
            Storage::Fixed(value) => value.borrowed(),
            Storage::Registers(own, _) => {
                let parts: Vec<_> = own.iter().map(|&register| self.builder.use_var(register)).collect();
                Value::from_registers(types, &parts, Owned::No)
            }
            Storage::Slot(_) | Storage::At(_) => {
                let place = self.place(id);
                self.load_value(place, 0, types, Owned::No)
            }
        }
    }

    /// The value of a variable that is about to end, if it can be moved out.
    pub fn take(&mut self, id: VariableId) -> Option<Value> {
        let variable = self.function.variables[id];
        match self.storage[id] {
            Storage::Fixed(value) => Some(self.owned(value)),
            Storage::Slot(_) if !variable.is_shared && !variable.is_constant => {
                let address = self.address(id);
                Some(self.load_value(address, 0, variable.types, Owned::Yes))
            }
            _ => None,
        }
    }

    pub fn set(&mut self, id: VariableId, value: Value) {
        let value = self.fitted(value, self.function.variables[id].types);
        let Storage::Registers(own, address) = self.storage[id].clone() else {
            let value = self.owned(value);
            let place = self.place(id);
            return self.replace(place, value);
        };
        let parts = self.registers(value, self.function.variables[id].types);
        own.iter().zip(parts).for_each(|(&register, part)| self.builder.def_var(register, part));
        if let Some(address) = address {
            self.store_value(value, address, 0);
        }
    }

    /// Puts an owned value in the place of another.
    pub fn replace(&mut self, place: ir::Value, value: Value) {
        let old = self.load_value(place, 0, Types::ANY, Owned::Yes);
        self.store_value(value, place, 0);
        self.free(old);
    }
}
