//! Declaring, finding and changing variables, and telling how long a borrow from one lasts.

use rhai::{ImmutableString, Position};

use super::translator::{History, Translated, Translator, refuse};
use crate::script::compiler::program::{Home, Node, Op, Variable, VariableId};
use crate::script::compiler::surroundings::{Given, Input, THIS};
use crate::script::compiler::types::Types;
use crate::script::internals::compiling::operation::{Expression, Template};
use crate::script::syntax::tree::{self, Kind};

impl Translator<'_> {
    fn add(&mut self, key: Option<usize>, mut variable: Variable) -> VariableId {
        let learnt = key.and_then(|key| self.learnt.get(&self.frame.version)?.variables.get(&key));
        if let Some(learnt) = learnt {
            variable = Variable { types: variable.types | learnt.types, ..*learnt };
        }
        self.frame.variables.push(variable);
        self.frame.histories.push(History { key, declared_at: self.clock, changed_at: 0, constant: None });
        self.frame.variables.len() - 1
    }

    /// `name` must be the one in the tree, since its address tells it from others.
    pub fn declare(&mut self, name: &ImmutableString, types: Types, is_constant: bool) -> VariableId {
        let variable =
            Variable { types, home: Home::Local, is_changed: false, is_shared: false, is_constant };
        let id = self.add(Some(std::ptr::from_ref(name).addr()), variable);
        self.frame.names.push((name.clone(), id));
        id
    }

    /// Gives a value a variable that the script does not know of.
    pub fn bind(&mut self, value: Node, statements: &mut Vec<Node>) -> VariableId {
        let variable = Variable {
            types: value.types,
            home: Home::Local,
            is_changed: false,
            is_shared: false,
            is_constant: false,
        };
        let id = self.add(None, variable);
        statements.push(self.start(id, value));
        id
    }

    /// Gives a new variable its first value.
    pub fn start(&mut self, id: VariableId, value: Node) -> Node {
        if let Op::Constant(constant) = value.op {
            self.frame.histories[id].constant = Some(constant);
        }
        Node::new(Op::Let(id, value.into()), Types::UNIT)
    }

    /// The variable that a node is, if it is one.
    pub fn variable(&mut self, node: &tree::Node) -> Translated<Option<VariableId>> {
        Ok(Some(match &node.kind {
            Kind::Variable(name) => self.named(name, node.at)?,
            Kind::This => self.named(&THIS.into(), node.at)?,
            Kind::ModuleVariable { module, name, original } => {
                self.looked_up(format!("{module}::{name}").into(), Template::original(original), node.at)?
            }
            _ => return Ok(None),
        }))
    }

    pub fn named(&mut self, name: &ImmutableString, at: Position) -> Translated<VariableId> {
        let local = self.frame.names.iter().rfind(|(known, _)| known == name).map(|(_, id)| id);
        if let Some(&id) = local.or(self.frame.outer.get(name)) {
            return Ok(id);
        }
        if self.frame.version.has_receiver && name == THIS {
            let receiver = Variable {
                types: Types::ANY,
                home: Home::Receiver,
                is_changed: true,
                is_shared: true,
                is_constant: false,
            };
            let id = self.add(None, receiver);
            self.frame.outer.insert(name.clone(), id);
            return Ok(id);
        }
        match self.frame.version.callee.is_none().then(|| self.surroundings.variable(name)).flatten() {
            Some(given) => Ok(self.input(name.clone(), None, given)),
            None => self.looked_up(name.clone(), Template::variable(name, at), at),
        }
    }

    fn looked_up(
        &mut self,
        name: ImmutableString,
        template: Template,
        at: Position,
    ) -> Translated<VariableId> {
        if let Some(&id) = self.frame.outer.get(&name) {
            return Ok(id);
        }
        let expression = Expression::new(template);
        let known = self.program.inputs.iter().find(|input| input.name == name && input.look_up.is_some());
        let types = known.map(|input| input.given.types);
        let Some(types) = types.or_else(|| Some(Types::of(&self.surroundings.look_up(&expression)?))) else {
            return refuse(format!("`{name}` is not defined"), at);
        };
        Ok(self.input(name, Some(expression), Given { types, is_shared: false, is_constant: true }))
    }

    fn input(&mut self, name: ImmutableString, look_up: Option<Expression>, given: Given) -> VariableId {
        let inputs = &mut self.program.inputs;
        let known = inputs
            .iter()
            .position(|input| input.name == name && input.look_up.is_some() == look_up.is_some());
        let index = known.unwrap_or_else(|| {
            inputs.push(Input { name: name.clone(), look_up, given, is_changed: false });
            inputs.len() - 1
        });
        let Input { given: Given { types, is_shared, is_constant }, is_changed, .. } = inputs[index];
        let id =
            self.add(None, Variable { types, home: Home::Input(index), is_changed, is_shared, is_constant });
        self.frame.outer.insert(name, id);
        id
    }

    pub fn read(&self, id: VariableId) -> Node {
        Node { op: Op::Read(id), types: self.frame.variables[id].types, borrows: Some(id) }
    }

    pub fn set(&mut self, id: VariableId, value: Node) -> Node {
        self.change(id, value.types);
        Node::new(Op::Set(id, value.into()), Types::UNIT)
    }

    /// Notes that a variable may be changed here, and come to have these types.
    pub fn change(&mut self, id: VariableId, types: Types) {
        let before = self.frame.variables[id];
        self.update(id, Variable { types: before.types | types, is_changed: true, ..before });
        self.clock += 1;
        self.frame.histories[id].changed_at = self.clock;
        if before.is_shared {
            self.change_shared();
        }
    }

    /// Notes that any shared variable may be changed here.
    pub fn change_shared(&mut self) {
        self.clock += 1;
        self.frame.shared_changed_at = self.clock;
    }

    pub fn share(&mut self, id: VariableId) -> Node {
        self.update(id, Variable { is_shared: true, ..self.frame.variables[id] });
        self.change(id, Types::ANY);
        Node::new(Op::Share(id), Types::OTHER)
    }

    fn update(&mut self, id: VariableId, now: Variable) {
        let before = std::mem::replace(&mut self.frame.variables[id], now);
        if (before.types, before.is_changed, before.is_shared) == (now.types, now.is_changed, now.is_shared) {
            return;
        }
        if let Home::Input(index) = now.home {
            let input = &mut self.program.inputs[index];
            input.given =
                input.given.joined(Given { types: now.types, is_shared: now.is_shared, ..input.given });
            (input.is_changed, self.is_settled) = (true, false);
        } else if let Some(key) = self.frame.histories[id].key {
            self.learnt.entry(self.frame.version.clone()).or_default().variables.insert(key, now);
            self.is_settled = false;
        }
    }

    /// Makes a copy of a value if what it borrows from may have changed since the time `then`.
    pub fn keep_valid(&self, value: &mut Node, then: usize) {
        let has_changed = |id: VariableId| {
            self.frame.histories[id].changed_at > then
                || (self.frame.variables[id].is_shared && self.frame.shared_changed_at > then)
        };
        if value.borrows.is_some_and(has_changed) {
            *value = std::mem::replace(value, Node::unit()).copied();
        }
    }

    /// A block of the statements that `fill` gives, whose variables end with it.
    pub fn scope(&mut self, fill: impl FnOnce(&mut Self, &mut Vec<Node>) -> Translated) -> Translated {
        let (names, variables, mut statements) =
            (self.frame.names.len(), self.frame.variables.len(), Vec::new());
        let mut last = fill(self, &mut statements)?;
        self.frame.names.truncate(names);
        if statements.is_empty() && !matches!(last.op, Op::Let(..)) {
            return Ok(last);
        }
        for statement in &mut statements {
            if let Op::Let(id, value) = &mut statement.op {
                self.keep_valid(value, self.frame.histories[*id].declared_at);
            }
        }
        if last.borrows.is_some_and(|id| id >= variables && self.frame.variables[id].home == Home::Local) {
            last = last.copied();
            last.borrows = None;
        }
        let (types, borrows) = (last.types, last.borrows);
        statements.push(last);
        Ok(Node { op: Op::Block(statements), types, borrows })
    }
}
