//! Blocks, choices, loops and calls.

use std::mem::{replace, take};
use std::rc::Rc;

use super::lowering::Lowering;
use super::values::{Value, Whole};
use crate::script::compiler::program::{Direct, FunctionId, Home, Node, Op, Operation, Subject, VariableId};

impl Lowering<'_> {
    pub fn function(&mut self, id: FunctionId, arguments: Vec<Value>) -> Option<Value> {
        let function = &self.program.functions[id];
        let variables = function.variables.iter().map(|variable| match variable.home {
            _ if variable.is_shared => None,
            Home::Input(index) => Some(self.inputs[index].clone()),
            _ => Some(Value::Never),
        });
        let mut variables = variables.collect::<Option<Vec<_>>>()?;
        function.parameters.iter().zip(arguments).for_each(|(&(id, _), value)| variables[id] = value);
        let (active, outer) = (self.state.active, replace(&mut self.state.variables, variables));
        let (returns, last) = (take(&mut self.returns), self.node(&function.body)?);
        let returns = replace(&mut self.returns, returns);
        let result = self.gather(returns, last);
        self.state.variables = outer;
        self.come_together(active);
        Some(result)
    }

    /// All the cells that set out are here again, but for the unusual ones, whose values do not matter.
    fn come_together(&mut self, active: usize) {
        if !self.is_idle() {
            self.state.active = active;
        }
    }

    fn nodes<'n>(&mut self, nodes: impl IntoIterator<Item = &'n Node>) -> Option<Vec<Value>> {
        nodes.into_iter().map(|node| self.node(node)).collect()
    }

    fn node(&mut self, node: &Node) -> Option<Value> {
        self.step(1, |this| this.op(&node.op))
    }

    fn op(&mut self, op: &Op) -> Option<Value> {
        Some(match op {
            Op::Unit | Op::Mark(_) => Value::Unit,
            Op::Bool(holds) => Value::Bool(self.formula.mask(*holds)),
            Op::Int(number) => Value::of(&mut self.formula, &(*number).into())?,
            Op::Float(number) => Value::Float(self.formula.number(*number)),
            Op::Constant(id) => Value::of(&mut self.formula, &self.program.constants[*id])?,
            Op::Read(id) => self.state.variables[*id].clone(),
            Op::Copy(value) => self.node(value)?,
            Op::Let(id, value) | Op::Set(id, value) => {
                self.state.variables[*id] = self.node(value)?;
                Value::Unit
            }
            Op::Block(statements) => self.block(statements)?,
            Op::If(parts) => self.choose(&[(&parts[0], &parts[1])], &parts[2])?,
            Op::Switch { tests, arms } => self.choose(
                &tests.iter().map(|(test, arm)| (test, &arms[*arm])).collect::<Vec<_>>(),
                arms.last()?,
            )?,
            Op::Loop(body, _) => self.repeat(body)?,
            Op::Next { source, index, .. } => self.next_item(*source, *index)?,
            Op::Break(value) => self.node(value).map(|value| self.break_with(value))?,
            Op::Continue => {
                let state = self.leave();
                self.continues.push((state, Value::Unit));
                Value::Never
            }
            Op::Return(value) => {
                let leaver = self.node(value).map(|value| (self.leave(), value))?;
                self.returns.push(leaver);
                Value::Never
            }
            Op::Array(items) => Value::Array(self.nodes(items)?.into()),
            Op::Map(entries) => {
                let keys = entries
                    .iter()
                    .map(|(key, _)| self.program.constants[*key].clone_cast::<rhai::ImmutableString>());
                let keys: Vec<_> = keys.collect();
                let mut entries: Vec<_> =
                    keys.into_iter().zip(self.nodes(entries.iter().map(|entry| &entry.1))?).collect();
                entries.sort_by(|a, b| a.0.cmp(&b.0));
                Value::Map(Rc::new(entries))
            }
            Op::Operation(operation) => self.operation(operation)?,
            Op::Call(call) => {
                let arguments = self.nodes(&call.arguments)?;
                let arguments = self.with_subject(call.subject, arguments)?;
                self.step(1, |this| this.function(call.function, arguments))?
            }
            Op::Share(_) | Op::Try { .. } => return None,
        })
    }

    fn block(&mut self, statements: &[Node]) -> Option<Value> {
        let value = self.nodes(statements)?.pop();
        // So that joining two ways spends nothing on them.
        for statement in statements {
            if let Op::Let(id, _) = statement.op {
                self.state.variables[id] = Value::Never;
            }
        }
        value
    }

    fn choose(&mut self, tests: &[(&Node, &Node)], otherwise: &Node) -> Option<Value> {
        let [(test, arm), rest @ ..] = tests else { return self.node(otherwise) };
        match self.node(test)? {
            Value::Bool(mask) => self.fork(mask, &mut |this, holds| {
                if holds { this.node(arm) } else { this.choose(rest, otherwise) }
            }),
            Value::Never => Some(Value::Never),
            _ => None,
        }
    }

    fn break_with(&mut self, value: Value) -> Value {
        let state = self.leave();
        self.breaks.push((state, value));
        Value::Never
    }

    fn repeat(&mut self, body: &Node) -> Option<Value> {
        let (outer, continues) = (take(&mut self.breaks), take(&mut self.continues));
        let (active, returns) = (self.state.active, self.returns.len());
        while !self.is_idle() {
            let (active, gone) = (self.state.active, self.breaks.len() + self.returns.len());
            self.node(body)?;
            let continues = take(&mut self.continues);
            self.gather(continues, Value::Unit);
            if self.breaks.len() + self.returns.len() == gone {
                self.come_together(active);
            }
        }
        let breaks = replace(&mut self.breaks, outer);
        let value = self.gather(breaks, Value::Never);
        self.continues = continues;
        if self.returns.len() == returns {
            self.come_together(active);
        }
        Some(value)
    }

    fn next_item(&mut self, source: VariableId, index: VariableId) -> Option<Value> {
        let Value::Int(Whole { id: index, .. }) = self.state.variables[index] else { return None };
        let index = self.formula.known(index)? as usize;
        self.state.variables[source] = self.opened(&self.state.variables[source].clone())?;
        self.each_kind(&[self.state.variables[source].clone()], &mut |this, source| {
            let Value::Array(items) = this.opened(&source[0])? else { return None };
            Some(items.get(index).cloned().unwrap_or_else(|| this.break_with(Value::Unit)))
        })
    }

    fn with_subject(&self, subject: Subject, mut operands: Vec<Value>) -> Option<Vec<Value>> {
        match subject {
            Subject::None => {}
            Subject::Value(id) => operands.insert(0, self.state.variables[id].clone()),
            Subject::Place(_) => return None,
        }
        Some(operands)
    }

    fn operation(&mut self, operation: &Operation) -> Option<Value> {
        let operands = self.nodes(&operation.operands)?;
        self.step(0, |this| match (&operation.direct, operation.subject) {
            (Direct::Forms(forms), subject) => {
                let values = this.with_subject(subject, operands)?;
                this.forms(forms, &values, this.program.sites[operation.site].gives)
            }
            (Direct::Path(keys, action), Subject::Value(id) | Subject::Place(id)) => {
                this.path(id, keys, action, &operands)
            }
            _ => None,
        })
    }
}
