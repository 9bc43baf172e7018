//! Blocks, choices, jumps and `try`.

use rhai::{Dynamic, EvalAltResult, ImmutableString};

use super::translator::{Translated, Translator, refuse};
use crate::script::compiler::primitives::{self, BOOL_CASE, Builtin, INT_CASE, WHOLE};
use crate::script::compiler::program::{Node, Op, VariableId};
use crate::script::compiler::site::Site;
use crate::script::compiler::types::Types;
use crate::script::syntax::tree::{self, Case, Kind, Switch};
use crate::script::values;

const ALWAYS_FAILS: Builtin<'_> = Builtin { forms: &[], otherwise: Types::NONE };
const OTHER_CASE: Builtin<'_> = Builtin { forms: &[], otherwise: Types::BOOL };

impl Translator<'_> {
    pub fn block(&mut self, nodes: &[tree::Node], is_wanted: bool) -> Translated {
        self.scope(|this, statements| this.statements(nodes, is_wanted, statements))
    }

    /// Adds all but the value to `statements`.
    pub fn statements(
        &mut self,
        nodes: &[tree::Node],
        is_wanted: bool,
        statements: &mut Vec<Node>,
    ) -> Translated {
        for (index, node) in nodes.iter().enumerate() {
            let gives_value = is_wanted && index + 1 == nodes.len() && !matches!(node.kind, Kind::Let { .. });
            statements.extend(self.mark(node.start));
            let translated = self.node(node, gives_value)?;
            if gives_value {
                return Ok(translated);
            }
            statements.push(translated);
        }
        Ok(Node::unit())
    }

    pub fn statement(&mut self, node: &tree::Node, is_wanted: bool) -> Translated {
        let mut given = |value: &Option<Box<tree::Node>>| {
            value.as_ref().map_or(Ok(Node::unit()), |value| self.value(value))
        };
        match &node.kind {
            Kind::Break(value) => given(value).map(|value| self.leave_loop(value)),
            Kind::Continue => Ok(Node::new(Op::Continue, Types::NONE)),
            Kind::Return(value) => {
                let value = given(value)?;
                self.frame.result |= value.types;
                Ok(Node::new(Op::Return(value.into()), Types::NONE))
            }
            Kind::Throw(value) => {
                let (value, at) = (given(value)?, node.at);
                let throw =
                    move |thrown: &[Dynamic]| Err(EvalAltResult::ErrorRuntime(thrown[0].clone(), at).into());
                Ok(self.apply_to(ALWAYS_FAILS, [value], Site::own(at, throw)))
            }
            Kind::Block(nodes) => self.block(nodes, is_wanted),
            Kind::If { condition, then, otherwise } => {
                let condition = self.condition(condition)?;
                Ok(Node::choice(condition, self.block(then, is_wanted)?, self.block(otherwise, is_wanted)?))
            }
            Kind::Switch(switch) => self.scope(|this, statements| this.switch(switch, is_wanted, statements)),
            Kind::While { .. } | Kind::Do { .. } | Kind::For { .. } => self.whole_loop(node),
            Kind::Let { name, value, is_constant } => {
                let value = self.value(value)?;
                Ok(self.named_let(&name.text, value, *is_constant))
            }
            Kind::Assign { target, operator, value } => self.assign(target, *operator, value, node.at),
            Kind::Try { body, error, handler } => {
                let (body, names) = (self.block(body, is_wanted)?, self.frame.names.len());
                let error = error.as_ref().map(|name| self.declare(&name.text, Types::ANY, false));
                let (handler, types) = (self.block(handler, false)?.into(), body.types | Types::UNIT);
                self.frame.names.truncate(names);
                Ok(Node::new(Op::Try { body: body.into(), error, handler }, types))
            }
            Kind::Import { .. } | Kind::Export(_) => refuse("it has an `import`", node.at),
            _ => refuse("it has a breakpoint", node.at),
        }
    }

    pub fn named_let(&mut self, name: &ImmutableString, value: Node, is_constant: bool) -> Node {
        let id = self.declare(name, value.types, is_constant);
        self.start(id, value)
    }

    fn switch(&mut self, switch: &Switch, is_wanted: bool, statements: &mut Vec<Node>) -> Translated {
        let subject = self.value(&switch.subject)?;
        let (subject, at) = (self.bind(subject, statements), switch.subject.start);
        let samples: Vec<_> = (switch.cases.iter())
            .flat_map(|(case, _)| match case {
                Case::Value(value) => vec![value.clone()],
                Case::Range { .. } => vec![Dynamic::from_int(0), Dynamic::from_float(0.0)],
            })
            .filter(|sample| !sample.is_unit())
            .collect();
        if samples
            .iter()
            .any(|sample| Types::of(sample) == Types::OTHER && !sample.is_string() && !sample.is_char())
        {
            return refuse("a case of its `switch` is an array or a map", at);
        }
        let check = if samples.iter().any(Dynamic::is_int) { WHOLE } else { Builtin { forms: &[], ..WHOLE } };
        let fits = move |value: &[Dynamic]| {
            Ok(values::check_switchable(&value[0], &samples).map(|()| Dynamic::ZERO)?)
        };
        statements.push(self.apply_to(check, [self.read(subject)], Site::own(at, fits)));
        let mut tests = Vec::new();
        for (case, arm) in &switch.cases {
            self.count_node()?;
            let (matches, guard) = (self.case(subject, case, at), self.condition(&switch.arms[*arm].guard)?);
            let has_guard = !matches!(guard.op, Op::Bool(true));
            tests.push((
                if has_guard { Node::choice(matches, guard, Node::bool(false)) } else { matches },
                *arm,
            ));
        }
        let mut arm = |arm: &tree::Arm| self.block(std::slice::from_ref(&arm.value), is_wanted);
        let others = switch.arms.iter().enumerate().filter(|(index, _)| Some(*index) != switch.default);
        let mut arms = others.map(|(_, own)| arm(own)).collect::<Translated<Vec<_>>>()?;
        arms.push(switch.default.map_or(Ok(Node::unit()), |default| arm(&switch.arms[default]))?);
        let types = arms.iter().fold(Types::NONE, |types, arm| types | arm.types);
        Ok(Node::new(Op::Switch { tests, arms }, types))
    }

    /// Whether the subject matches.
    fn case(&mut self, subject: VariableId, case: &Case, at: rhai::Position) -> Node {
        let subject = self.read(subject);
        match *case {
            Case::Value(ref value) => {
                let builtin = [(Types::INT, INT_CASE), (Types::BOOL, BOOL_CASE)];
                let builtin = builtin.into_iter().find(|(types, _)| *types == Types::of(value));
                let (value, site) = (
                    self.literal(value.clone()),
                    Site::own(at, |both| Ok(is_same(&both[0], &both[1]).into())),
                );
                self.apply_to(builtin.map_or(OTHER_CASE, |(_, builtin)| builtin), [subject, value], site)
            }
            Case::Range { start, end, is_inclusive } => {
                let holds = move |operands: &[Dynamic]| {
                    let (whole, float) = (operands[2].as_int(), operands[2].as_float());
                    let whole = whole.is_ok_and(|n| start <= n && (n < end || is_inclusive && n == end));
                    let [start, end] = [start, end].map(|limit| limit as f64);
                    Ok((whole || float.is_ok_and(|x| start <= x && (x < end || is_inclusive && x == end)))
                        .into())
                };
                let builtin = primitives::builtin_of_range("contains", 2, is_inclusive).unwrap_or(OTHER_CASE);
                self.apply_to(builtin, [Node::int(start), Node::int(end), subject], Site::own(at, holds))
            }
        }
    }
}

/// A case matches only its own type, and a float only its own bits.
fn is_same(value: &Dynamic, case: &Dynamic) -> bool {
    let parts = |value: &Dynamic| {
        let (float, text) = (
            value.as_float().map(f64::to_bits),
            value.read_lock::<ImmutableString>().map(|text| text.clone()),
        );
        (value.type_id(), value.as_int().ok(), float.ok(), value.as_bool().ok(), value.as_char().ok(), text)
    };
    parts(value) == parts(case)
}
