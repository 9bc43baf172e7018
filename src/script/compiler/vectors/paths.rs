//! Reading and changing the items of arrays and the entries of maps.

use std::rc::Rc;

use rhai::{Array, Dynamic, Map};

use super::lowering::Lowering;
use super::values::{Value, Whole};
use crate::model::vector::Binary;
use crate::script::compiler::program::{Action, Key, VariableId};
use crate::script::compiler::types::Types;

/// An array or a map with more is not taken apart, since that copies what is in it.
const MAX_ITEMS: usize = 4096;

type Change<'c, 'a> = &'c mut dyn FnMut(&mut Lowering<'a>, &Value) -> Option<Value>;

impl<'a> Lowering<'a> {
    pub fn opened(&mut self, value: &Value) -> Option<Value> {
        let items = if let Value::Known(known) = value { count(known, MAX_ITEMS)? } else { 0 };
        self.step(items, |this| value.opened(&mut this.formula))
    }

    pub fn path(
        &mut self,
        id: VariableId,
        keys: &[Key],
        action: &Action,
        operands: &[Value],
    ) -> Option<Value> {
        let keys = keys.iter().map(|key| match *key {
            Key::Index(operand) => operands[operand].clone(),
            Key::Property(name) => Value::Known(self.program.constants[name].clone().into()),
        });
        let (keys, subject): (Vec<_>, _) = (keys.collect(), self.state.variables[id].clone());
        let mut change = |this: &mut Self, old: &Value| match action {
            Action::Assign(operand) => Some(operands[*operand].clone()),
            Action::Update(forms, operand) => {
                this.forms(forms, &[old.clone(), operands[*operand].clone()], Types::ANY)
            }
            Action::Push(operand) => this.each_kind(std::slice::from_ref(old), &mut |this, old| {
                let Value::Array(mut items) = this.opened(&old[0])? else { return None };
                Rc::make_mut(&mut items).push(operands[*operand].clone());
                Some(Value::Array(items))
            }),
            Action::Read | Action::Pop => None,
        };
        if let Action::Read = action {
            return keys.into_iter().try_fold(subject, |container, key| {
                self.each_kind(&[container, key], &mut |this, both| this.item(&both[0], &both[1]))
            });
        }
        self.state.variables[id] = self.changed(&subject, &keys, &mut change)?;
        Some(Value::Unit)
    }

    /// An index that counts from the end is unusual, unless all the cells have it.
    fn index(&mut self, index: Whole, length: usize) -> Option<Whole> {
        let from_end =
            Some(index.most + length as f64).filter(|_| index.least == index.most && index.most < 0.0);
        let index = from_end.map_or(index, |index| Whole::known(&mut self.formula, index));
        (length > 0).then(|| self.within(index, 0.0, length as f64 - 1.0))
    }

    fn item(&mut self, container: &Value, key: &Value) -> Option<Value> {
        if let (Value::Known(known), Value::Int(index)) = (container, key)
            && let Some(items) = known.read_lock::<Array>()
        {
            let index = self.index(*index, items.len())?;
            return self.table_item(&items, index).or_else(|| {
                self.each_case(index, &mut |this, index| {
                    let item = &items[index as usize];
                    this.step(count(item, MAX_ITEMS)?, |this| Value::of(&mut this.formula, item))
                })
            });
        }
        match (self.opened(container)?, key) {
            (Value::Array(items), Value::Int(index)) => {
                let index = self.index(*index, items.len())?;
                self.each_case(index, &mut |_, index| Some(items[index as usize].clone()))
            }
            (Value::Map(entries), _) => {
                let key = key.text()?;
                Some(entries.iter().find(|entry| entry.0 == key).map_or(Value::Unit, |entry| entry.1.clone()))
            }
            (Value::Unit, _) | (_, Value::Unit) => self.fail(),
            _ => None,
        }
    }

    /// One of many numbers of the same kind.
    fn table_item(&mut self, items: &[Dynamic], index: Whole) -> Option<Value> {
        (index.most - index.least > 3.0).then_some(())?;
        if let Some(table) = items.iter().map(|item| item.as_float().ok()).collect() {
            return Some(Value::Float(self.formula.item(table, index.id)));
        }
        if let Some(table) = items.iter().map(|item| item.as_bool().ok().map(f64::from)).collect() {
            let item = self.formula.item(table, index.id);
            return Some(Value::Bool(self.formula.with_number(Binary::Equal, item, 1.0)));
        }
        let table: Vec<_> =
            items.iter().map(|item| item.as_int().ok().map(|item| item as f64)).collect::<Option<_>>()?;
        let [least, most] = [f64::min, f64::max].map(|pick| table.iter().copied().fold(table[0], pick));
        let item = self.formula.item(table, index.id);
        Some(self.int(item, least, most))
    }

    /// A copy of a value in which the place that the keys lead to has been changed.
    fn changed(&mut self, value: &Value, keys: &[Value], change: Change<'_, 'a>) -> Option<Value> {
        let [key, rest @ ..] = keys else { return change(self, value) };
        self.each_kind(&[value.clone(), key.clone()], &mut |this, both| match (
            this.opened(&both[0])?,
            &both[1],
        ) {
            (Value::Array(items), Value::Int(index)) => {
                let index = this.index(*index, items.len())?;
                this.each_case(index, &mut |this, index| {
                    let mut items = Vec::clone(&items);
                    items[index as usize] = this.changed(&items[index as usize], rest, change)?;
                    this.step(items.len(), |_| Some(Value::Array(items.into())))
                })
            }
            (Value::Map(entries), key) => {
                let (key, mut entries) = (key.text()?, Vec::clone(&entries));
                let at = entries.binary_search_by(|entry| entry.0.cmp(&key));
                let at = at.inspect_err(|&at| entries.insert(at, (key, Value::Unit))).unwrap_or_else(|at| at);
                entries[at].1 = this.changed(&entries[at].1.clone(), rest, change)?;
                Some(Value::Map(entries.into()))
            }
            _ => None,
        })
    }
}

/// How many values there are inside one, unless that is more than `limit`.
fn count(value: &Dynamic, limit: usize) -> Option<usize> {
    let add = |so_far: usize, item: &Dynamic| Some(so_far + 1 + count(item, limit.checked_sub(so_far + 1)?)?);
    match (value.read_lock::<Array>(), value.read_lock::<Map>()) {
        (Some(items), _) => items.iter().try_fold(0, add),
        (_, Some(map)) => map.values().try_fold(0, add),
        _ => Some(0),
    }
}
