//! Operations on cells. Machine code reads a cell's own numbers itself, and calls a helper for the rest.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I8, I32, I64};
use cranelift_codegen::ir::{self, InstBuilder, MemFlagsData};

use super::emitter::{Emitter, Mixed, Value};
use super::ownership::SUBJECT;
use crate::model::{Layer, STATE};
use crate::script::compiler::cell::operation::{CellKind, CellOp, NO_CELL};
use crate::script::compiler::helpers;
use crate::script::compiler::primitives::Arithmetic;
use crate::script::compiler::run::Run;
use crate::script::compiler::types::Types;

impl<'a> Emitter<'a> {
    fn kind(&self) -> &'a CellKind {
        self.program.cells.as_ref().expect("only a program for cells has operations on them")
    }

    /// The same value, as one of these types. A cell among Rhai's values becomes one of them.
    pub fn fitted(&mut self, value: Value, types: Types) -> Value {
        if !value.types().has(Types::PLACES) || !types.has(Types::OTHER) {
            return value;
        }
        self.store_value(value, self.run, SUBJECT);
        self.call(helpers::wrap_cell as _, &[self.run]);
        self.result(value.types() | Types::OTHER)
    }

    /// The first of `taken` is the cell.
    pub fn cell_op(&mut self, op: &CellOp, taken: &[ir::Value], gives: Types) -> Value {
        let (cell, kind) = (taken[0], self.kind());
        let bits = match *op {
            CellOp::Get(layer, (0, 0)) => self.own_bits(cell, layer),
            CellOp::Param(index) => self.table_word(kind.param_offset(index)),
            CellOp::Generation => self.table_word(0),
            CellOp::X => self.coordinates(cell)[0],
            CellOp::Y => self.coordinates(cell)[1],
            CellOp::IsInside => return Value::Plain(gives, self.is_inside(cell)),
            _ => self.ask_grid(op, taken),
        };
        match gives {
            Types::UNIT => Value::Unit,
            Types::BOOL => Value::Plain(gives, self.ins().ireduce(I8, bits)),
            Types::FLOAT => Value::Plain(gives, self.bits_as(F64, bits)),
            Types::INT | Types::CELL => Value::Plain(gives, bits),
            _ => {
                let [some, none] =
                    [Value::Plain(Types::CELL, bits), Value::Unit].map(|value| self.mixed(value));
                let is_none = self.ins().icmp_imm_s(IntCC::Equal, bits, NO_CELL);
                Value::Mixed(Mixed {
                    head: self.ins().select(is_none, none.head, some.head),
                    types: gives,
                    ..some
                })
            }
        }
    }

    /// `set` stores what the operator makes of the layer's value.
    pub fn update_cell(&mut self, set: &CellOp, operator: Arithmetic, cell: ir::Value, by: ir::Value) {
        let (CellOp::SetWhole(layer) | CellOp::SetReal(layer)) = *set else { return };
        let old = self.own_bits(cell, layer);
        let new = if matches!(set, CellOp::SetWhole(_)) {
            self.ints(operator, old, by)
        } else {
            let old = self.bits_as(F64, old);
            self.floats(operator, old, by)
        };
        self.ask_grid(set, &[cell, new]);
    }

    fn ask_grid(&mut self, op: &CellOp, taken: &[ir::Value]) -> ir::Value {
        let mut arguments = vec![self.run, self.address_of(op)];
        for index in 0..3 {
            arguments.push(match taken.get(index) {
                Some(&float) if self.builder.func.dfg.value_type(float) == F64 => self.bits_as(I64, float),
                Some(&number) => number,
                None => taken[0],
            });
        }
        let status = self.call_for(I64, helpers::for_cell(op), &arguments);
        self.refuse(status);
        self.load(self.run, offset_of!(Run<'_>, answer))
    }

    fn table_word(&mut self, offset: usize) -> ir::Value {
        let table = self.load(self.run, offset_of!(Run<'_>, table));
        self.load(table, offset)
    }

    fn coordinates(&mut self, cell: ir::Value) -> [ir::Value; 2] {
        let x = self.ins().ireduce(I32, cell);
        [self.ins().sextend(I64, x), self.ins().sshr_imm_s(cell, 32)]
    }

    fn is_inside(&mut self, cell: ir::Value) -> ir::Value {
        let ([x, y], area) = (self.coordinates(cell), self.kind().area);
        let [across, down] = [(x, area.width), (y, area.height)]
            .map(|(own, side)| self.ins().icmp_imm_s(IntCC::UnsignedLessThan, own, side as i64));
        self.ins().band(across, down)
    }

    /// As `Cells::bits`. The index is within the layer, whatever the place.
    fn own_bits(&mut self, cell: ir::Value, layer: Layer) -> ir::Value {
        let ([x, y], area, is_inside) = (self.coordinates(cell), self.kind().area, self.is_inside(cell));
        let (row, beyond) = (self.ins().imul_imm_s(y, area.width as i64), self.int(area.len() as i64));
        let index = self.ins().iadd(row, x);
        let index = self.ins().select(is_inside, index, beyond);
        let (first, offset) = (
            self.table_word(CellKind::layer_offset(layer)),
            self.ins().ishl_imm_s(index, if layer == STATE { 0 } else { 3 }),
        );
        let address = self.ins().iadd(first, offset);
        if layer == STATE {
            self.ins().uload8(I64, MemFlagsData::trusted(), address, 0)
        } else {
            self.load(address, 0)
        }
    }
}
