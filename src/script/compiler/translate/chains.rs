//! Chains such as `rows[y].cells.len()`, and assignments.

use rhai::Position;

use super::calls::{Applied, stack_action};
use super::cells::Ready;
use super::operations::Operands;
use super::translator::{Translated, Translator, refuse};
use crate::script::compiler::primitives::{self, Builtin};
use crate::script::compiler::program::{Action, Direct, Key, Node, Subject, VariableId};
use crate::script::compiler::shortcuts::{self, Shortcut};
use crate::script::compiler::site::Site;
use crate::script::compiler::surroundings::Meaning;
use crate::script::compiler::types::Types;
use crate::script::internals::compiling::operation::Template;
use crate::script::syntax::tree::{self, Kind, Link, Step};

impl Translator<'_> {
    pub fn chain(&mut self, root: &tree::Node, links: &[Link]) -> Translated {
        for link in links {
            if let Step::Method(call) = &link.step {
                self.check_callable(call)?;
            }
        }
        let (parts, variable) = (self.parts(links), self.variable(root)?);
        if let (Some(subject), [only]) = (variable, &parts[..]) {
            return self.part(subject, only, &mut None);
        }
        // Rhai works out every index and argument before it looks at what the chain starts from.
        self.scope(|this, statements| {
            let mut ready = Vec::new();
            for operand in links.iter().flat_map(Link::operands) {
                let value = this.value(operand)?;
                ready.insert(0, this.bind(value, statements));
            }
            let mut subject = match variable {
                Some(id) => id,
                None => {
                    let value = this.value(root)?;
                    this.bind(value, statements)
                }
            };
            let (mut ready, [earlier @ .., last]) = (Some(ready), &parts[..]) else {
                return Ok(this.read(subject));
            };
            for part in earlier {
                let value = this.part(subject, part, &mut ready)?;
                subject = this.bind(value, statements);
            }
            this.part(subject, last, &mut ready)
        })
    }

    /// Cuts a chain after each method, and before one that only reads.
    fn parts<'l>(&mut self, links: &'l [Link]) -> Vec<&'l [Link]> {
        if links.iter().any(|link| link.skips_unit) {
            return vec![links];
        }
        let is_last = |link: &Link| links.last().is_some_and(|last| std::ptr::eq(last, link));
        let mut only_reads = |link: &Link| match &link.step {
            Step::Method(call) => {
                self.meaning(call, true) == Meaning::Builtin
                    && primitives::is_pure(&call.name, 1 + call.arguments.len())
            }
            Step::Property(name, _) => is_last(link) && getter(&name.text).is_some(),
            Step::Index(_) => false,
        };
        links.chunk_by(|link, next| !matches!(link.step, Step::Method(_)) && !only_reads(next)).collect()
    }

    fn part(&mut self, subject: VariableId, links: &[Link], ready: &mut Ready) -> Translated {
        if let [only] = links
            && let Some(node) = self.cell_link(subject, only, ready)?
        {
            return Ok(node);
        }
        if let [first, rest @ ..] = links
            && !rest.is_empty()
            && self.leads_to_cells(subject, first)
        {
            return self.scope(|this, statements| {
                let cells = this.part(subject, std::slice::from_ref(first), ready)?;
                let cells = this.bind(cells, statements);
                this.part(cells, rest, ready)
            });
        }
        let mut operands = Operands::default();
        let (template, keys) = self.links(links, &mut operands, ready)?;
        let skips = links.iter().any(|link| link.skips_unit);
        if !links.iter().any(|link| matches!(link.step, Step::Method(_))) {
            return Ok(self.read_path(subject, links, operands, Site::rhai(template), keys));
        }
        if let (Some(Step::Method(call)), false) = (links.last().map(|link| &link.step), skips) {
            let meaning = self.meaning(call, true);
            if links.len() == 1 {
                return Ok(self.applied(Applied {
                    call,
                    meaning,
                    is_method: true,
                    subject,
                    operands,
                    template,
                }));
            }
            if matches!(meaning, Meaning::Builtin | Meaning::BuiltinOrMember)
                && !self.frame.variables[subject].is_constant
                && self.cell_in(subject).is_none()
                && let Some((action, gives)) =
                    stack_action(call, &meaning, call.arguments.len(), &mut operands)
            {
                return Ok(self.stack_operation(
                    subject,
                    operands,
                    Direct::Path(keys, action),
                    template,
                    gives,
                ));
            }
        }
        // A copy of a cell is the same cell.
        let subject =
            if self.cell_in(subject).is_some() { Subject::Value(subject) } else { Subject::Place(subject) };
        let node = self.apply(Builtin::UNKNOWN, subject, operands, Site::rhai(template));
        self.change_shared();
        Ok(node)
    }

    /// The template of some links on the subject, and their indexes and properties.
    fn links(
        &mut self,
        links: &[Link],
        operands: &mut Operands,
        ready: &mut Ready,
    ) -> Translated<(Template, Vec<Key>)> {
        let (mut filled, mut keys) = (Vec::new(), Vec::new());
        for link in links {
            self.count_node()?;
            match &link.step {
                Step::Index(_) => keys.push(Key::Index(operands.len())),
                Step::Property(name, _) => keys.push(Key::Property(self.constant(name.text.clone().into()))),
                Step::Method(_) => {}
            }
            filled.push((link, self.link_operands(link, operands, ready)?));
        }
        Ok((Template::chain(filled), keys))
    }

    pub fn link_operands(
        &mut self,
        link: &Link,
        operands: &mut Operands,
        ready: &mut Ready,
    ) -> Translated<Vec<Template>> {
        let templates = link.operands().iter().map(|operand| match ready.as_mut().and_then(Vec::pop) {
            Some(id) => self.add_operand(operands, self.read(id), operand.start),
            None => self.operand(operands, operand),
        });
        templates.collect()
    }

    fn read_path(
        &mut self,
        subject: VariableId,
        links: &[Link],
        operands: Operands,
        site: Site,
        keys: Vec<Key>,
    ) -> Node {
        let shortcut: Option<Shortcut> = match links {
            [Link { step: Step::Property(name, _), .. }] if let Some(builtin) = getter(&name.text) => {
                return self.apply(builtin, Subject::Value(subject), operands, site);
            }
            [Link { step: Step::Property(name, _), .. }] => shortcuts::of_property(&name.text),
            [_] => Some(shortcuts::letter),
            _ => None,
        };
        let (direct, site) = (Direct::Path(keys, Action::Read), Site { gives: Types::ANY, shortcut, ..site });
        Node {
            borrows: Some(subject),
            ..self.operation(Subject::Value(subject), operands, direct, site, Types::ANY)
        }
    }

    pub fn assign(
        &mut self,
        target: &tree::Node,
        operator: Option<&str>,
        value: &tree::Node,
        at: Position,
    ) -> Translated {
        let (root, links) = match &target.kind {
            Kind::Chain(root, links) => (&**root, &links[..]),
            _ => (target, &[][..]),
        };
        let (value, mut operands) = (self.value(value)?, Operands::default());
        let Some(id) = self.variable(root)?.filter(|&id| !self.frame.variables[id].is_constant) else {
            return refuse("it assigns to a constant", at);
        };
        if links.is_empty() && operator.is_none() {
            return Ok(self.set(id, value));
        }
        if let Some((last @ Link { step: Step::Property(..), skips_unit: false, .. }, before)) =
            links.split_last()
            && self.ends_at_cell(id, before)
        {
            return self.scope(|this, statements| {
                if before.is_empty() {
                    return this.cell_assignment((id, last), operator, value, at);
                }
                let value = this.bind(value, statements);
                let cell = this.chain(root, before)?;
                let cell = this.bind(cell, statements);
                this.cell_assignment((cell, last), operator, this.read(value), at)
            });
        }
        let given = value.types;
        let assigned = self.add_operand(&mut operands, value, at)?;
        let (place, keys) = self.links(links, &mut operands, &mut None)?;
        let site = Site::rhai(Template::assign(place, operator, at, assigned));
        let (site, action) = match operator
            .map(|operator| primitives::builtin(operator, 2).unwrap_or(Builtin::UNKNOWN))
        {
            Some(builtin)
                if links.is_empty()
                    && builtin.choose(&[self.frame.variables[id].types, given]).site_gives == Types::NONE =>
            {
                let result = self.apply(builtin, Subject::Value(id), operands, site);
                return Ok(self.set(id, result));
            }
            Some(builtin) => {
                let shortcut =
                    (links.is_empty() && operator == Some("+")).then_some(shortcuts::append as Shortcut);
                (site.with_shortcut(shortcut), Action::Update(builtin.choose(&[Types::ANY, given]).forms, 0))
            }
            None => {
                operands.copy(0);
                (site, Action::Assign(0))
            }
        };
        let has_method = links.iter().any(|link| matches!(link.step, Step::Method(_)));
        let direct = if has_method { Direct::Forms(Vec::new()) } else { Direct::Path(keys, action) };
        let node = self.operation(
            Subject::Place(id),
            operands,
            direct,
            Site { gives: Types::UNIT, ..site },
            Types::UNIT,
        );
        if has_method {
            self.change_shared();
        }
        Ok(node)
    }
}

/// The properties of an array. A map's key of the same name may hold anything.
fn getter(name: &str) -> Option<Builtin<'static>> {
    let builtin = primitives::builtin(name, 1).filter(|_| ["len", "is_empty"].contains(&name))?;
    Some(Builtin { otherwise: Types::ANY, ..builtin })
}
