//! Going through a file's syntax tree, with the variables that are in scope.

use std::collections::HashMap;

use rhai::{Engine, ImmutableString, Position};

use super::calls::{Call, Lookup};
use super::file::{File, Finding, Severity};
use super::lints::{self, Suspicion};
use super::models::{Models, Unknown};
use super::parse::Parsed;
use crate::budget;
use crate::script::help::natives::Natives;
use crate::script::syntax;
use crate::script::syntax::tree::{self, Function, Kind, Link, Node, Step};

/// More would not be read, and each takes a search of the file.
const MAX_FINDINGS: usize = 1000;

/// Knows the variables of a prompt's earlier entries.
pub(super) type Earlier<'a> = &'a dyn Fn(&str) -> bool;

/// The findings in one of the files, beyond its syntax errors and imports. For an entry at a prompt, which has
/// `earlier` ones, names are not looked up: its run does that.
pub(super) fn check(
    files: &[File],
    index: usize,
    engine: &Engine,
    natives: &Natives<'_>,
    earlier: Option<Earlier<'_>>,
) -> Vec<Finding> {
    let Some(parsed) = &files[index].parsed else { return Vec::new() };
    let lookup = Lookup::new(files, index, parsed, engine, natives);
    let mut walk = Walk {
        lookup: &lookup,
        earlier,
        models: Models::of(
            &parsed.script,
            index == 0 && files[0].imports.is_empty() && parsed.blanked_names.is_empty(),
        ),
        parsed,
        code: &files[index].source.text,
        variables: Variables::default(),
        is_in_try: false,
        takes_foreign_values: false,
        findings: Vec::new(),
    };
    walk.block([], &parsed.script.statements);
    let only_defines =
        |node: &Node| matches!(node.kind, Kind::Let { .. } | Kind::Import { .. } | Kind::Export(_));
    let is_library = index == 0 && parsed.script.statements.iter().all(only_defines);
    for function in
        parsed.script.functions.values().flatten().filter(|function| syntax::is_name(&function.name))
    {
        walk.takes_foreign_values = is_library && !function.parameters.is_empty();
        walk.function(function);
    }
    walk.findings
}

/// The two types that are worth knowing before the run.
#[derive(Clone, Copy, PartialEq)]
enum Type {
    WholeNumber,
    Text,
}

#[derive(Default)]
struct Variables<'a> {
    /// In the order in which they were made.
    names: Vec<&'a str>,
    /// For each name, the types of those that have it, where they are known.
    types: HashMap<&'a str, Vec<Option<Type>>>,
}

impl Variables<'_> {
    fn get(&self, name: &str) -> Option<Option<Type>> {
        self.types.get(name)?.last().copied()
    }
}

struct Walk<'a> {
    lookup: &'a Lookup<'a>,
    earlier: Option<Earlier<'a>>,
    models: Models<'a>,
    parsed: &'a Parsed,
    code: &'a str,
    variables: Variables<'a>,
    is_in_try: bool,
    /// Whether this is a library's function, whose callers may pass maps with methods of their own.
    takes_foreign_values: bool,
    findings: Vec<Finding>,
}

impl<'a> Walk<'a> {
    fn note(&mut self, position: Position, suspicion: Option<Suspicion<'_>>) {
        if let Some((severity, describe)) = suspicion.filter(|_| self.findings.len() < MAX_FINDINGS) {
            let span = syntax::span_at(self.code, self.parsed.offset(position));
            let found = describe(span.clone());
            self.findings.extend(found.map(|mistake| Finding { severity, span, mistake }));
        }
    }

    fn note_unknown(&mut self, Unknown { from, name, mistake }: Unknown, severity: Severity) {
        let start = self.code.floor_char_boundary(self.parsed.offset(from));
        let span = syntax::pieces(&self.code[start..])
            .find(|piece| piece.plain_string().unwrap_or(piece.text) == name)
            .map_or(syntax::span_at(self.code, start), |piece| start + piece.start..start + piece.span().end);
        // Several rules may share a closure.
        if self.findings.iter().all(|earlier| earlier.span != span) {
            self.findings.push(Finding { severity, span, mistake });
        }
    }

    /// A closure's parameters start with the variables that it captures, which are checked where it is made.
    fn function(&mut self, function: &'a Function) {
        let outer = std::mem::take(&mut self.variables);
        self.block(function.parameters.iter().map(|name| (name.as_str(), None)), &function.body);
        self.variables = outer;
    }

    fn define(&mut self, name: &'a str, known: Option<Type>) {
        self.variables.names.push(name);
        self.variables.types.entry(name).or_default().push(known);
    }

    fn block(&mut self, own: impl IntoIterator<Item = (&'a str, Option<Type>)>, statements: &'a [Node]) {
        let outer = self.variables.names.len();
        own.into_iter().for_each(|(name, known)| self.define(name, known));
        for (index, statement) in statements.iter().enumerate().take_while(|_| budget::check().is_ok()) {
            self.node(statement);
            // The last one gives the block its value, and one in `try` may be there to fail.
            if index + 1 < statements.len() && !self.is_in_try {
                self.note(statement.start, lints::dropped_copy(statement, |name| self.lookup.is_own(name)));
            }
        }
        for name in self.variables.names.drain(outer..) {
            self.variables.types.get_mut(name).and_then(Vec::pop);
        }
    }

    /// A node whose value is used.
    fn value(&mut self, node: &'a Node) {
        self.node(node);
        self.note(node.start, lints::missing_result(node, |name| self.lookup.is_own(name)));
    }

    fn node(&mut self, node: &'a Node) {
        match &node.kind {
            Kind::Block(body) => self.block([], body),
            Kind::If { condition, then, otherwise } => {
                self.node(condition);
                self.block([], then);
                self.block([], otherwise);
            }
            Kind::While { condition, body } | Kind::Do { condition, body, .. } => {
                self.node(condition);
                self.block([], body);
            }
            Kind::For { item, counter, source, body } => {
                self.value(source);
                self.note(source.start, lints::backward_range(source));
                let is_range = matches!(&source.kind, Kind::Call(call) if call.name.starts_with(".."));
                let own = counter.iter().map(|counter| (counter.text.as_str(), Some(Type::WholeNumber)));
                self.block(own.chain([(item.text.as_str(), is_range.then_some(Type::WholeNumber))]), body);
            }
            Kind::Try { body, error, handler } => {
                let was_in_try = std::mem::replace(&mut self.is_in_try, true);
                self.block([], body);
                self.is_in_try = was_in_try;
                self.block(error.iter().map(|error| (error.text.as_str(), None)), handler);
            }
            Kind::Let { name, value, .. } => {
                self.value(value);
                self.define(&name.text, self.type_of(value));
            }
            Kind::Assign { target, value, .. } => {
                self.node(target);
                self.value(value);
                let new_type = self.type_of(value);
                if let Kind::Variable(name) = &target.kind
                    && let Some(known) =
                        self.variables.types.get_mut(name.as_str()).and_then(|all| all.last_mut())
                {
                    *known = known.filter(|&old| Some(old) == new_type);
                }
            }
            Kind::Export(name) => self.variable("", &name.text, name.at),
            Kind::Variable(name) => self.variable("", name, node.at),
            Kind::ModuleVariable { module, name, .. } => self.variable(module, name, node.start),
            Kind::Call(call) => self.call(call, None),
            Kind::Chain(root, links) => self.chain(root, links),
            Kind::Closure { function, captured, .. } => {
                self.parsed.script.function(function).into_iter().for_each(|code| self.function(code));
                captured.iter().for_each(|name| self.variable("", &name.text, name.at));
            }
            Kind::Literal(value) if let Some(text) = value.read_lock::<ImmutableString>() => {
                self.note(node.at, lints::unfilled_text(&text, self.code, |name| self.is_variable(name)));
            }
            _ => node.children().into_iter().for_each(|child| self.node(child)),
        }
    }

    fn chain(&mut self, root: &'a Node, links: &'a [Link]) {
        let earlier = self.findings.len();
        self.node(root);
        if let Kind::Variable(name) = &root.kind {
            self.note(root.at, lints::captured_receiver(name, links));
            // `console.log()` and `lib.f()` are one mistake each.
            if self.findings.len() > earlier && matches!(links, [only] if only.method().is_some()) {
                return;
            }
        }
        for (index, link) in links.iter().enumerate() {
            match &link.step {
                Step::Method(call) => self.call(call, Some((index == 0).then_some(root))),
                Step::Index(index) => self.node(index),
                Step::Property(..) => {}
            }
        }
    }

    fn is_variable(&self, name: &str) -> bool {
        self.variables.get(name).is_some() || self.earlier.is_some_and(|has| has(name))
    }

    fn variable(&mut self, module: &str, name: &str, position: Position) {
        if self.earlier.is_none() && (!module.is_empty() || self.variables.get(name).is_none()) {
            self.note(position, self.lookup.variable(module, name));
        }
    }

    /// A method has a receiver, which is a node if it starts its chain.
    fn call(&mut self, call: &'a tree::Call, receiver: Option<Option<&Node>>) {
        call.arguments.iter().for_each(|argument| self.value(argument));
        if call.is_operator || !syntax::is_name(&call.name) {
            let has = |wanted| call.arguments.iter().any(|argument| self.type_of(argument) == Some(wanted));
            let is_mixed = has(Type::Text) && has(Type::WholeNumber);
            let suspicion = if is_mixed { lints::text_beside_number(call) } else { lints::operation(call) };
            return self.note(call.arguments.first().map_or(call.at, |first| first.start), suspicion);
        }
        let is_on_this = matches!(receiver, Some(Some(Node { kind: Kind::This, .. })));
        let site = Call {
            module: &call.module,
            name: &call.name,
            count: call.arguments.len(),
            is_method: receiver.is_some(),
            first: receiver.unwrap_or(call.arguments.first()),
        };
        // A script may try a call to see it fail.
        let worst = if self.is_in_try { Severity::Warning } else { Severity::Error };
        let (lookup, may_be_foreign) = (self.lookup, is_on_this || self.takes_foreign_values);
        if self.earlier.is_none() {
            let unknown = lookup.call(site, may_be_foreign);
            self.note(call.at, unknown.map(|(severity, describe)| (severity.max(worst), describe)));
        }
        if let ("print" | "say", [Node { kind: Kind::Literal(value), at, .. }]) =
            (site.name, &call.arguments[..])
            && let Some(text) = value.read_lock::<ImmutableString>()
        {
            self.note(*at, lints::unfilled_message(&text, self.code, |name| self.is_variable(name)));
        }
        let parameters = lookup.parameters(site);
        let room = MAX_FINDINGS.saturating_sub(self.findings.len());
        for unknown in self.models.unknown_in(call, &parameters).into_iter().take(room) {
            self.note_unknown(unknown, worst);
        }
        for (parameter, argument) in parameters.into_iter().zip(&call.arguments) {
            let text = if let Kind::Literal(value) = &argument.kind {
                value.read_lock::<ImmutableString>()
            } else {
                None
            };
            let suspicion = match (&text, &argument.kind) {
                (Some(name), _) if site.name == "Fn" => lookup.function_value(name),
                (Some(text), _) => lints::pattern_name(parameter, text, worst),
                (_, Kind::Call(division))
                    if division.name == "/" && self.type_of(argument) == Some(Type::WholeNumber) =>
                {
                    lints::whole_fraction(parameter, division)
                }
                (_, Kind::Call(operation)) => lints::power_of_generations(site.name, operation),
                _ => None,
            };
            self.note(argument.start, suspicion);
        }
    }

    fn type_of(&self, node: &Node) -> Option<Type> {
        match &node.kind {
            Kind::Literal(value) if value.is_int() => Some(Type::WholeNumber),
            Kind::Literal(value) if value.is_string() => Some(Type::Text),
            Kind::Text(_) => Some(Type::Text),
            Kind::Variable(name) => self.variables.get(name)?,
            Kind::Chain(_, links) if node.root() == Some("ARGS") && self.variables.get("ARGS").is_none() => {
                let [Link { step: Step::Index(index), .. }] = &links[..] else { return None };
                self.type_of(index).map(|_| Type::Text)
            }
            Kind::Call(call) if call.name == "input" && call.module.is_empty() => {
                self.parsed.script.function("input").is_none().then_some(Type::Text)
            }
            Kind::Call(call) => (["+", "-", "*", "/", "%"].contains(&call.name.as_str())
                && call.arguments.iter().all(|argument| self.type_of(argument) == Some(Type::WholeNumber)))
            .then_some(Type::WholeNumber),
            _ => None,
        }
    }
}
