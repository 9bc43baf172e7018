//! Moving values between registers and memory, and telling their types.

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I8, I64};
use cranelift_codegen::ir::{self, InstBuilder};

use super::emitter::{Emitter, Mixed, Owned, Value, registers};
use crate::script::compiler::cell::operation::{CELL_TAG, NEIGHBORS_TAG};
use crate::script::compiler::types::Types;
use crate::script::internals::compiling::layout::{BODY, BOOL_SHIFT, KIND_AND_TAG};

impl Value {
    pub fn types(self) -> Types {
        match self {
            Self::Never => Types::NONE,
            Self::Unit => Types::UNIT,
            Self::Plain(types, _) | Self::Mixed(Mixed { types, .. }) => types,
        }
    }

    /// The same value, for something that will not free it.
    pub fn borrowed(self) -> Self {
        match self {
            Self::Mixed(mixed) => Self::Mixed(Mixed { owned: Owned::No, ..mixed }),
            other => other,
        }
    }

    /// From as many registers as its types take.
    pub fn from_registers(types: Types, registers: &[ir::Value], owned: Owned) -> Self {
        match *registers {
            [] if types == Types::NONE => Self::Never,
            [] => Self::Unit,
            [only] => Self::Plain(types, only),
            [head, body, ..] => Self::Mixed(Mixed { head, body, types, owned }),
        }
    }
}

impl Emitter<'_> {
    /// The head of a value that has one of the simple types.
    fn head_of(&self, types: Types) -> i64 {
        let kinds = self.layout;
        let tagged = |tag: i32| i64::from(tag) << 32 | i64::from(kinds.int);
        i64::from(match types {
            Types::CELL => return tagged(CELL_TAG),
            Types::NEIGHBORS => return tagged(NEIGHBORS_TAG),
            Types::BOOL => kinds.bool,
            Types::INT => kinds.int,
            Types::FLOAT => kinds.float,
            _ => kinds.unit,
        })
    }

    pub fn mixed(&mut self, value: Value) -> Mixed {
        let types = value.types();
        let kind = self.head_of(types);
        let (head, body) = match value {
            Value::Mixed(mixed) => return mixed,
            Value::Never | Value::Unit => (self.int(kind), self.int(0)),
            Value::Plain(Types::BOOL, flag) => {
                let wide = self.ins().uextend(I64, flag);
                let shifted = self.ins().ishl_imm_s(wide, BOOL_SHIFT);
                (self.ins().bor_imm_s(shifted, kind), self.int(0))
            }
            Value::Plain(Types::FLOAT, number) => (self.int(kind), self.bits_as(I64, number)),
            Value::Plain(_, number) => (self.int(kind), number),
        };
        Mixed { head, body, types, owned: Owned::No }
    }

    /// The registers of a value that is known to have one of these types.
    pub fn registers(&mut self, value: Value, types: Types) -> Vec<ir::Value> {
        match registers(types) {
            [] => Vec::new(),
            [_] => vec![self.plain(value, types)],
            _ => {
                let mixed = self.mixed(value);
                vec![mixed.head, mixed.body]
            }
        }
    }

    /// The register of a value that is known to have this type.
    pub fn plain(&mut self, value: Value, types: Types) -> ir::Value {
        if let Value::Plain(own, register) = value
            && own == types
        {
            return register;
        }
        let Mixed { head, body, .. } = self.mixed(value);
        match types {
            Types::FLOAT => self.bits_as(F64, body),
            Types::BOOL => {
                let shifted = self.ins().ushr_imm_s(head, BOOL_SHIFT);
                self.ins().ireduce(I8, shifted)
            }
            _ => body,
        }
    }

    /// Whether a value has one simple type. A tag makes it count as another.
    pub fn is(&mut self, value: Value, types: Types) -> ir::Value {
        let (head, wanted) = (self.mixed(value).head, self.head_of(types));
        let head = self.ins().band_imm_s(head, KIND_AND_TAG);
        self.ins().icmp_imm_s(IntCC::Equal, head, wanted)
    }

    /// Whether it is of one of the kinds in the layout, with a tag or without.
    pub fn is_kind(&mut self, value: Mixed, kind: u8) -> ir::Value {
        let own = self.ins().ireduce(I8, value.head);
        self.ins().icmp_imm_s(IntCC::Equal, own, i64::from(kind))
    }

    /// Not 0 if copying its words is not enough to copy it.
    pub fn needs_freeing(&mut self, value: Mixed) -> ir::Value {
        let simple =
            [Types::UNIT, Types::BOOL, Types::INT, Types::FLOAT].map(|types| 1i64 << self.head_of(types));
        let others = self.int(!simple.iter().sum::<i64>());
        // A shift looks only at the low bits, which are the kind.
        let shifted = self.ins().ushr(others, value.head);
        self.ins().band_imm_s(shifted, 1)
    }

    /// The value at an address, which is known to have one of these types.
    pub fn load_value(&mut self, address: ir::Value, offset: usize, types: Types, owned: Owned) -> Value {
        let (head, body) = (self.load(address, offset), self.load(address, offset + BODY));
        let mut mixed = Mixed { head, body, types: Types::ANY, owned };
        if !types.has(Types::OTHER) {
            mixed.head = self.clean_head(mixed);
        }
        let parts = self.registers(Value::Mixed(mixed), types);
        Value::from_registers(types, &parts, owned)
    }

    /// Writes over what is there, without freeing it.
    pub fn store_value(&mut self, value: Value, address: ir::Value, offset: usize) {
        let mixed = self.mixed(value);
        let head = self.clean_head(mixed);
        self.store(head, address, offset);
        self.store(mixed.body, address, offset + BODY);
    }

    /// A head that was loaded has padding, and may say that it is a constant's.
    fn clean_head(&mut self, value: Mixed) -> ir::Value {
        if !value.types.has(Types::OTHER) {
            return value.head;
        }
        let is_bool = self.is_kind(value, self.layout.bool);
        let is_bool = self.ins().uextend(I64, is_bool);
        let flag = self.ins().ishl_imm_s(is_bool, BOOL_SHIFT);
        let kept = self.ins().bor_imm_s(flag, KIND_AND_TAG);
        self.ins().band(value.head, kept)
    }
}
