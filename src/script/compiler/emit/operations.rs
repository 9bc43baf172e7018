//! Operations: choosing a form by the operands' types, finding places in arrays and maps, and asking a site.

use std::mem::offset_of;

use cranelift_codegen::ir::condcodes::IntCC;
use cranelift_codegen::ir::types::{F64, I64};
use cranelift_codegen::ir::{self, Block, InstBuilder};

use super::emitter::{Emitter, Join, Mixed, Owned, Value};
use super::ownership::SUBJECT;
use crate::script::compiler::helpers::{self, IfMissing};
use crate::script::compiler::primitives::{Form, Take};
use crate::script::compiler::program::{Action, ConstantId, Direct, Key, Node, Operation, Subject};
use crate::script::compiler::run::Run;
use crate::script::compiler::types::Types;
use crate::script::internals::compiling::layout::VALUE_BYTES;

impl Emitter<'_> {
    /// Works out values in turn, and holds each.
    pub fn held_values<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>) -> Vec<Value> {
        let held = |node| {
            let value = self.node(node);
            self.hold(value, None);
            value
        };
        nodes.into_iter().map(held).collect()
    }

    pub fn operation(&mut self, operation: &Operation, types: Types) -> Value {
        let height = self.held.len();
        let operands = self.held_values(&operation.operands);
        let subject = match operation.subject {
            Subject::None => None,
            Subject::Value(id) | Subject::Place(id) => Some(self.read(id)),
        };
        let done = self.join(types, matches!(operation.direct, Direct::Path(_, Action::Read)));
        match &operation.direct {
            Direct::Forms(forms) => {
                let values: Vec<_> = subject.into_iter().chain(operands.iter().copied()).collect();
                self.forms(forms, &values, &mut |this, result| this.arrive(done, result));
            }
            Direct::Path(keys, action) => self.path(operation.subject, keys, action, &operands, done),
        }
        if let Some(slow) = self.slow.take() {
            self.enter(slow);
            self.ask_site(operation, subject, &operands, done);
        }
        self.held.truncate(height);
        self.joined(done)
    }

    fn ask_site(&mut self, operation: &Operation, subject: Option<Value>, operands: &[Value], done: Join) {
        for (index, &operand) in operands.iter().enumerate() {
            self.store_value(operand, self.run, offset_of!(Run<'_>, operands) + index * VALUE_BYTES);
        }
        let place = if let Subject::Place(id) = operation.subject {
            self.address(id)
        } else {
            self.store_value(subject.unwrap_or(Value::Unit), self.run, SUBJECT);
            self.int(0)
        };
        let (gives, site) = (self.program.sites[operation.site].gives, self.site(operation.site));
        let arguments = [self.run, site, place, self.depth];
        if gives == Types::NONE {
            self.call_for(I64, helpers::ask_site as _, &arguments);
            let on_error = self.on_error();
            return self.jump(on_error, &[]);
        }
        self.call_checked(helpers::ask_site as _, &arguments);
        let result = self.result(gives);
        operands.iter().for_each(|&operand| self.free(operand));
        self.arrive(done, result);
    }

    /// Does the first form that takes the values, frees those, and has `finish` end the block.
    fn forms(&mut self, forms: &[Form], values: &[Value], finish: &mut dyn FnMut(&mut Self, Value)) {
        let types: Vec<_> = values.iter().map(|value| value.types()).collect();
        for form in forms {
            let other = (!form.is_sure_of(&types)).then(|| self.block());
            let taken: Vec<_> =
                form.takes.iter().zip(values).map(|(&take, &value)| self.taken(take, value, other)).collect();
            let result = self.form(form, values, &taken);
            for (_, &value) in
                form.takes.iter().zip(values).filter(|(take, _)| take.types().has(Types::OTHER))
            {
                self.free(value);
            }
            finish(self, result);
            let Some(other) = other else { return };
            self.enter(other);
        }
        let slow = self.slow_block();
        self.jump(slow, &[]);
    }

    /// The register that a primitive works on. A value of another type goes to `other`.
    fn taken(&mut self, take: Take, value: Value, other: Option<Block>) -> ir::Value {
        let types = value.types();
        if let Some(other) = other.filter(|_| !take.is_sure_of(types)) {
            let fits = match take {
                Take::Array | Take::Map => {
                    let mixed = self.mixed(value);
                    self.is_kind(mixed, if take == Take::Map { self.layout.map } else { self.layout.array })
                }
                Take::Number => {
                    let [is_int, is_float] = [Types::INT, Types::FLOAT].map(|types| self.is(value, types));
                    self.ins().bor(is_int, is_float)
                }
                _ => self.is(value, take.types()),
            };
            self.unless(fits, other);
        }
        match take {
            Take::Unit | Take::Anything => self.mixed(value).head,
            Take::Array | Take::Map => self.mixed(value).body,
            Take::Number if !types.has(Types::INT) => self.plain(value, Types::FLOAT),
            Take::Number => {
                let whole = self.plain(value, Types::INT);
                let converted = self.ins().fcvt_from_sint(F64, whole);
                if !types.has(Types::FLOAT) {
                    return converted;
                }
                let (is_int, converted) = (self.is(value, Types::INT), self.bits_as(I64, converted));
                let bits = self.ins().select(is_int, converted, whole);
                self.bits_as(F64, bits)
            }
            _ => self.plain(value, take.types()),
        }
    }

    fn path(&mut self, subject: Subject, keys: &[Key], action: &Action, operands: &[Value], done: Join) {
        let (mut value, mut place) = match subject {
            Subject::Place(id) => (self.read(id), self.place(id)),
            Subject::Value(id) => (self.read(id), self.run),
            Subject::None => unreachable!("a path starts from a variable"),
        };
        for (index, key) in keys.iter().enumerate() {
            let if_missing = match action {
                Action::Read if index + 1 == keys.len() => IfMissing::Unit,
                Action::Assign(_) if index + 1 == keys.len() => IfMissing::Add,
                _ => IfMissing::Nothing,
            };
            let container = self.mixed(value);
            place = match *key {
                Key::Index(operand) => self.index(container, operands[operand], if_missing),
                Key::Property(name) => {
                    let name = self.address_of(&self.program.constants[name]);
                    self.entry(container, name, if_missing)
                }
            };
            value = self.load_value(place, 0, Types::ANY, Owned::No);
        }
        let finish = |this: &mut Self, result| {
            keys.iter().for_each(|key| {
                if let Key::Index(operand) = *key {
                    this.free(operands[operand])
                }
            });
            this.arrive(done, result);
        };
        let result = match *action {
            Action::Read => value,
            Action::Assign(operand) => {
                self.replace(place, operands[operand]);
                Value::Unit
            }
            Action::Update(ref forms, operand) => {
                return self.forms(forms, &[value, operands[operand]], &mut |this, result| {
                    this.store_value(result, place, 0);
                    finish(this, Value::Unit);
                });
            }
            Action::Push(operand) => self.push(value, operands[operand]),
            Action::Pop => self.pop(value),
        };
        finish(self, result);
    }

    pub fn length(&mut self, array: ir::Value) -> ir::Value {
        self.load(array, self.layout.array_length)
    }

    /// The address of an item. The index must have been checked.
    pub fn item(&mut self, array: ir::Value, index: ir::Value) -> ir::Value {
        let (items, offset) =
            (self.load(array, self.layout.array_items), self.ins().imul_imm_s(index, VALUE_BYTES as i64));
        self.ins().iadd(items, offset)
    }

    fn require_array(&mut self, value: Value) -> ir::Value {
        let value = self.mixed(value);
        let is_array = self.is_kind(value, self.layout.array);
        self.require(is_array);
        value.body
    }

    fn index(&mut self, container: Mixed, key: Value, if_missing: IfMissing) -> ir::Value {
        if key.types() == Types::INT {
            return self.array_index(container, key);
        }
        let (by_name, found) = (self.block(), self.join(Types::INT, false));
        let is_int = self.is(key, Types::INT);
        self.unless(is_int, by_name);
        let place = self.array_index(container, key);
        self.arrive(found, Value::Plain(Types::INT, place));
        self.enter(by_name);
        if key.types().has(Types::INT) {
            self.builder.set_cold_block(by_name);
        }
        self.store_value(key, self.run, SUBJECT);
        let name = self.offset(self.run, SUBJECT);
        let place = self.entry(container, name, if_missing);
        self.arrive(found, Value::Plain(Types::INT, place));
        let place = self.joined(found);
        self.plain(place, Types::INT)
    }

    /// A negative index counts from the end.
    fn array_index(&mut self, container: Mixed, index: Value) -> ir::Value {
        let (array, index) = (self.require_array(Value::Mixed(container)), self.plain(index, Types::INT));
        let length = self.length(array);
        let sign = self.ins().sshr_imm_s(index, 63);
        let start = self.ins().band(sign, length);
        let index = self.ins().iadd(start, index);
        let is_inside = self.ins().icmp(IntCC::UnsignedLessThan, index, length);
        self.require(is_inside);
        self.item(array, index)
    }

    fn entry(&mut self, map: Mixed, name: ir::Value, if_missing: IfMissing) -> ir::Value {
        let is_map = self.is_kind(map, self.layout.map);
        self.require(is_map);
        let if_missing = self.int(if_missing as i64);
        let place = self.call_for(I64, helpers::entry as _, &[self.run, map.body, name, if_missing]);
        self.require(place);
        place
    }

    pub fn has_key(&mut self, map: Value, key: Value) -> Value {
        self.store_value(key, self.run, SUBJECT);
        let (map, name) = (self.mixed(map), self.offset(self.run, SUBJECT));
        let (place, unit) =
            (self.entry(map, name, IfMissing::Unit), self.offset(self.run, offset_of!(Run<'_>, unit)));
        Value::Plain(Types::BOOL, self.ins().icmp(IntCC::NotEqual, place, unit))
    }

    fn push(&mut self, array: Value, item: Value) -> Value {
        let array = self.require_array(array);
        let (length, capacity) = (self.length(array), self.load(array, self.layout.array_capacity));
        let (is_full, growing, has_room) =
            (self.ins().icmp(IntCC::Equal, length, capacity), self.cold_block(), self.block());
        self.ins().brif(is_full, growing, &[], has_room, &[]);
        self.enter(growing);
        self.call_checked(helpers::grow as _, &[self.run, array]);
        self.jump(has_room, &[]);
        self.enter(has_room);
        let (place, longer) = (self.item(array, length), self.ins().iadd_imm_s(length, 1));
        self.store_value(item, place, 0);
        self.store(longer, array, self.layout.array_length);
        Value::Unit
    }

    fn pop(&mut self, array: Value) -> Value {
        let array = self.require_array(array);
        let length = self.length(array);
        self.require(length);
        let shorter = self.ins().iadd_imm_s(length, -1);
        self.store(shorter, array, self.layout.array_length);
        let place = self.item(array, shorter);
        self.load_value(place, 0, Types::ANY, Owned::Yes)
    }

    pub fn array(&mut self, items: &[Node]) -> Value {
        let height = self.held.len();
        let (items, count) = (self.held_values(items), self.int(items.len() as i64));
        self.held.truncate(height);
        self.call(helpers::new_array as _, &[self.run, count]);
        let array = self.result(Types::OTHER);
        let vector = self.mixed(array).body;
        let first = self.load(vector, self.layout.array_items);
        items
            .into_iter()
            .enumerate()
            .for_each(|(index, item)| self.store_value(item, first, index * VALUE_BYTES));
        self.store(count, vector, self.layout.array_length);
        array
    }

    pub fn map(&mut self, entries: &[(ConstantId, Node)]) -> Value {
        let height = self.held.len();
        let values = self.held_values(entries.iter().map(|(_, value)| value));
        self.held.truncate(height);
        self.call(helpers::new_map as _, &[self.run]);
        let map = self.result(Types::OTHER);
        for (&(name, _), value) in entries.iter().zip(values) {
            let arguments = [self.mixed(map).body, self.address_of(&self.program.constants[name])];
            let place = self.call_for(I64, helpers::new_entry as _, &arguments);
            self.store_value(value, place, 0);
        }
        map
    }
}
