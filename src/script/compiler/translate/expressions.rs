//! Literals, strings, closures and the logical operators.

use rhai::{Dynamic, Map, Position};

use super::operations::Operands;
use super::translator::{Translated, Translator, refuse};
use crate::script::compiler::primitives::{Builtin, CONDITION, IS_UNIT};
use crate::script::compiler::program::{Home, MAX_OPERANDS, Node, Op, Subject};
use crate::script::compiler::shortcuts;
use crate::script::compiler::site::{Site, Work};
use crate::script::compiler::types::Types;
use crate::script::internals::compiling::operation::Template;
use crate::script::internals::original::Original;
use crate::script::syntax::tree::{self, Kind, Name};

/// What gives a string, a closure or the like.
const MAKES_OTHER: Builtin<'_> = Builtin { forms: &[], otherwise: Types::OTHER };

impl Translator<'_> {
    pub fn value(&mut self, node: &tree::Node) -> Translated {
        self.node(node, true)
    }

    /// If its value is not `wanted`, a block or a choice need not keep it.
    pub fn node(&mut self, node: &tree::Node, is_wanted: bool) -> Translated {
        self.count_node()?;
        if let Some(id) = self.variable(node)? {
            return Ok(self.read(id));
        }
        if let Some(value) = constant_value(node) {
            return Ok(self.literal(value));
        }
        match &node.kind {
            Kind::Text(pieces) => self.text(pieces, node.at),
            Kind::Array(items) => {
                let items = items.iter().map(|item| Ok(self.value(item)?.stored()));
                Ok(Node::new(Op::Array(items.collect::<Translated<_>>()?), Types::OTHER))
            }
            Kind::Map(entries) => {
                let entries = entries
                    .iter()
                    .map(|(key, value)| Ok((self.constant(key.into()), self.value(value)?.stored())));
                Ok(Node::new(Op::Map(entries.collect::<Translated<_>>()?), Types::OTHER))
            }
            Kind::Closure { captured, original, .. } => self.closure(captured, original),
            Kind::Call(call) => self.call(call),
            Kind::Chain(root, links) => self.chain(root, links),
            Kind::And(parts) => self.logic(parts, true),
            Kind::Or(parts) => self.logic(parts, false),
            Kind::Coalesce(parts) => self.coalesce(parts),
            _ => self.statement(node, is_wanted),
        }
    }

    pub fn literal(&mut self, value: Dynamic) -> Node {
        let types = Types::of(&value);
        let op = match types {
            Types::UNIT => Op::Unit,
            Types::BOOL => Op::Bool(value.cast()),
            Types::INT => Op::Int(value.cast()),
            Types::FLOAT => Op::Float(value.cast()),
            _ => Op::Constant(self.constant(value)),
        };
        Node::new(op, types)
    }

    /// A value that must be true or false.
    pub fn condition(&mut self, node: &tree::Node) -> Translated {
        let value = self.value(node)?;
        if value.types == Types::BOOL {
            return Ok(value);
        }
        Ok(self.apply_to(CONDITION, [value], Site::rhai(Template::condition(Template::operand(0, node.at)))))
    }

    /// `&&` goes on while its parts are true, and `||` while they are false.
    fn logic(&mut self, parts: &[tree::Node], goes_on_if: bool) -> Translated {
        let [first, rest @ ..] = parts else { return Ok(Node::bool(goes_on_if)) };
        let first = self.condition(first)?;
        if rest.is_empty() {
            return Ok(first);
        }
        let (rest, end) = (self.logic(rest, goes_on_if)?, Node::bool(!goes_on_if));
        Ok(if goes_on_if { Node::choice(first, rest, end) } else { Node::choice(first, end, rest) })
    }

    fn coalesce(&mut self, parts: &[tree::Node]) -> Translated {
        match parts {
            [] => Ok(Node::unit()),
            [only] => self.value(only),
            [first, rest @ ..] => self.scope(|this, statements| {
                let value = this.value(first)?;
                let value = this.bind(value, statements);
                let is_unit = this.apply_to(IS_UNIT, [this.read(value)], Site::new(Work::None, first.at));
                Ok(Node::choice(is_unit, this.coalesce(rest)?, this.read(value)))
            }),
        }
    }

    fn text(&mut self, pieces: &[tree::Node], at: Position) -> Translated {
        let mut so_far = None;
        for pieces in pieces.chunks(MAX_OPERANDS - 1) {
            let mut operands = Operands::default();
            let earlier = so_far.take().map(|text| self.add_operand(&mut operands, text, at)).transpose()?;
            let pieces = earlier.into_iter().chain(self.operands(&mut operands, pieces)?);
            let site = Site::rhai(Template::text(pieces, at)).with_shortcut(Some(shortcuts::text));
            so_far = Some(self.apply(MAKES_OTHER, Subject::None, operands, site));
        }
        Ok(so_far.unwrap_or_else(|| self.literal("".into())))
    }

    fn closure(&mut self, captured: &[Name], original: &Original) -> Translated {
        let (mut operands, mut templates) = (Operands::default(), Vec::new());
        for Name { text, at } in captured {
            let id = self.named(text, *at)?;
            if matches!(self.frame.variables[id].home, Home::Input(index) if self.program.inputs[index].look_up.is_some())
            {
                return refuse(format!("a closure captures `{text}`, which is no variable"), *at);
            }
            let shared = self.share(id);
            templates.push(self.add_operand(&mut operands, shared, *at)?);
        }
        Ok(self.apply(MAKES_OTHER, Subject::None, operands, Site::rhai(Template::call(original, templates))))
    }
}

/// The value of a literal, or of an array or a map of them.
fn constant_value(node: &tree::Node) -> Option<Dynamic> {
    match &node.kind {
        Kind::Literal(value) => Some(value.clone()),
        Kind::Array(items) => {
            items.iter().map(constant_value).collect::<Option<_>>().map(Dynamic::from_array)
        }
        Kind::Map(entries) => {
            let entries =
                entries.iter().map(|(key, value)| Some((key.as_str().into(), constant_value(value)?)));
            entries.collect::<Option<Map>>().map(Dynamic::from_map)
        }
        _ => None,
    }
}
