//! Putting an operation together from its operands, its forms and its site.

use rhai::{Dynamic, Position};

use super::translator::{Translated, Translator, refuse};
use crate::script::compiler::primitives::Builtin;
use crate::script::compiler::program::{Direct, MAX_OPERANDS, Node, Op, Operation, Subject};
use crate::script::compiler::shortcuts::Shortcut;
use crate::script::compiler::site::{Site, Work};
use crate::script::compiler::types::Types;
use crate::script::internals::compiling::operation::{Evaluated, Expression, Template};
use crate::script::syntax::tree;

/// In the order that they are worked out, each with the time at which that was.
#[derive(Default)]
pub(super) struct Operands(Vec<(Node, usize)>);

impl Operands {
    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn types(&self) -> impl Iterator<Item = Types> {
        self.0.iter().map(|(operand, _)| operand.types)
    }

    pub fn get_mut(&mut self, index: usize) -> &mut Node {
        &mut self.0[index].0
    }

    /// For the operand that an operation will store.
    pub fn copy(&mut self, index: usize) {
        let operand = self.get_mut(index);
        *operand = std::mem::replace(operand, Node::unit()).stored();
    }
}

impl Site {
    pub(super) fn rhai(template: Template) -> Self {
        let at = template.position();
        Self::new(Work::Rhai(Expression::new(template)), at)
    }

    pub(super) fn own(at: Position, work: impl Fn(&[Dynamic]) -> Evaluated + 'static) -> Self {
        Self::new(Work::Own(Box::new(work)), at)
    }

    pub(super) fn with_shortcut(self, shortcut: Option<Shortcut>) -> Self {
        Self { shortcut, ..self }
    }
}

impl Translator<'_> {
    /// Gives what stands for it in a template.
    pub fn add_operand(&self, operands: &mut Operands, value: Node, at: Position) -> Translated<Template> {
        if operands.len() == MAX_OPERANDS {
            return refuse(format!("one of its operations has more than {MAX_OPERANDS} operands"), at);
        }
        operands.0.push((value, self.clock));
        Ok(Template::operand(operands.len() - 1, at))
    }

    pub fn operand(&mut self, operands: &mut Operands, node: &tree::Node) -> Translated<Template> {
        let value = self.value(node)?;
        self.add_operand(operands, value, node.start)
    }

    pub fn operands(&mut self, operands: &mut Operands, nodes: &[tree::Node]) -> Translated<Vec<Template>> {
        nodes.iter().map(|node| self.operand(operands, node)).collect()
    }

    /// The operands, each of which is still valid now.
    pub fn finish(&self, operands: Operands) -> Vec<Node> {
        let valid = |(mut operand, then)| {
            self.keep_valid(&mut operand, then);
            operand
        };
        operands.0.into_iter().map(valid).collect()
    }

    pub fn operation(
        &mut self,
        subject: Subject,
        operands: Operands,
        direct: Direct,
        site: Site,
        types: Types,
    ) -> Node {
        let operands = self.finish(operands);
        if let Subject::Place(id) = subject {
            self.change(id, Types::ANY);
        }
        let own = if let Subject::Value(id) = subject { self.frame.variables[id].types } else { Types::NONE };
        let all = [own].into_iter().chain(operands.iter().map(|operand| operand.types));
        let places = all.enumerate().map(|(index, types)| u32::from(types.has(Types::PLACES)) << index).sum();
        let site = self.site(Site { operands: operands.len(), places, ..site });
        Node::new(Op::Operation(Operation { operands, subject, direct, site }.into()), types)
    }

    /// An operation by those forms of a built-in that its operands may need.
    pub fn apply(&mut self, builtin: Builtin<'_>, subject: Subject, operands: Operands, site: Site) -> Node {
        let own = match subject {
            Subject::None => None,
            Subject::Value(id) => Some(self.frame.variables[id].types),
            Subject::Place(_) => Some(Types::ANY),
        };
        let choice = builtin.choose(&own.into_iter().chain(operands.types()).collect::<Vec<_>>());
        let site = Site { gives: choice.site_gives, ..site };
        self.operation(subject, operands, Direct::Forms(choice.forms), site, choice.gives)
    }

    /// Like `apply`, for operands that change no variable.
    pub fn apply_to<const N: usize>(&mut self, builtin: Builtin<'_>, values: [Node; N], site: Site) -> Node {
        self.apply(builtin, Subject::None, Operands(values.map(|value| (value, self.clock)).into()), site)
    }
}
