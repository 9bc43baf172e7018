//! Going through a file's syntax tree, with the variables that are in scope.

use std::collections::HashMap;
use std::rc::Rc;

use rhai::{
    AST, ASTNode, Engine, Expr, FnCallExpr, FnPtr, ImmutableString, Module, Position, ScriptFuncDef, Stmt,
};

use super::calls::{Call, Lookup};
use super::file::{File, Finding, Severity};
use super::parse::Parsed;
use super::slips::{self, Slip};
use crate::budget;
use crate::script::natives::Natives;
use crate::script::syntax;

/// More would not be read, and each takes a search of the file.
const MAX_FINDINGS: usize = 1000;

/// The findings in one of the files, beyond its syntax errors and imports.
pub(super) fn check(files: &[File], index: usize, engine: &Engine, natives: &Natives) -> Vec<Finding> {
    let Some(parsed) = &files[index].parsed else { return Vec::new() };
    let (closures, functions): (Vec<_>, Vec<_>) =
        parsed.ast.iter_fn_def().partition(|function| !rhai::is_valid_identifier(&function.name));
    let lookup = Lookup::new(files, index, parsed, engine, natives);
    let mut walk = Walk {
        lookup: &lookup,
        parsed,
        code: &files[index].source.text,
        closures: closures.into_iter().map(|closure| (closure.name.as_str(), closure)).collect(),
        variables: Vec::new(),
        is_in_try: false,
        takes_foreign_values: false,
        findings: Vec::new(),
    };
    walk.block(parsed.ast.statements());
    let only_defines =
        |statement: &Stmt| matches!(statement, Stmt::Var(..) | Stmt::Import(..) | Stmt::Export(..));
    let is_library = index == 0 && parsed.ast.statements().iter().all(only_defines);
    for function in functions {
        walk.takes_foreign_values = is_library && !function.params.is_empty();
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

struct Variable {
    name: ImmutableString,
    known_type: Option<Type>,
}

struct Walk<'a> {
    lookup: &'a Lookup<'a>,
    parsed: &'a Parsed,
    code: &'a str,
    /// Those that have yet to be visited, by the names that Rhai made up for them.
    closures: HashMap<&'a str, &'a Rc<ScriptFuncDef>>,
    variables: Vec<Variable>,
    is_in_try: bool,
    /// Whether this is a library's function, whose callers may pass maps with methods of their own.
    takes_foreign_values: bool,
    findings: Vec<Finding>,
}

impl Walk<'_> {
    fn note(&mut self, position: Position, slip: Option<Slip<'_>>) {
        if let Some((severity, describe)) = slip.filter(|_| self.findings.len() < MAX_FINDINGS) {
            let span = syntax::span_at(self.code, self.parsed.offset(position));
            let found = describe(span.clone());
            self.findings.extend(found.map(|mistake| Finding { severity, span, mistake }));
        }
    }

    /// A closure's parameters start with the variables that it captures, which are checked where it is made.
    fn function(&mut self, function: &Rc<ScriptFuncDef>) {
        let parameters = function.params.iter().map(|name| Variable { name: name.clone(), known_type: None });
        let outer = std::mem::replace(&mut self.variables, parameters.collect());
        // Rhai shows a function's statements only to its own walk.
        let mut module = Module::new();
        module.set_script_fn(function.clone());
        let mut statements = Vec::new();
        AST::new_from_module(module).walk(&mut |path: &[ASTNode<'_>]| {
            if let [ASTNode::Stmt(statement)] = path {
                statements.push((*statement).clone());
            }
            true
        });
        self.block(&statements);
        self.variables = outer;
    }

    fn block(&mut self, statements: &[Stmt]) {
        self.block_with(Vec::new(), statements);
    }

    fn block_with(&mut self, own: Vec<Variable>, statements: &[Stmt]) {
        let outer = self.variables.len();
        self.variables.extend(own);
        for (index, statement) in statements.iter().enumerate().take_while(|_| budget::check().is_ok()) {
            self.statement(statement);
            // The last one gives the block its value, and one in `try` may be there to fail.
            if let (Stmt::Expr(value), false) = (statement, index + 1 == statements.len() || self.is_in_try) {
                let is_own = |name: &str| self.parsed.ast.iter_fn_def().any(|function| function.name == name);
                self.note(value.start_position(), slips::dropped_copy(value, is_own));
            }
        }
        self.variables.truncate(outer);
    }

    fn statement(&mut self, statement: &Stmt) {
        let variable = |name: &ImmutableString, known_type| Variable { name: name.clone(), known_type };
        match statement {
            Stmt::If(flow, _) | Stmt::While(flow, _) | Stmt::Do(flow, ..) => {
                self.expression(&flow.expr);
                self.block(flow.body.statements());
                self.block(flow.branch.statements());
            }
            Stmt::Switch(switch, _) => {
                self.expression(&switch.0);
                self.expressions(switch.1.expressions.iter().flat_map(|case| [&case.lhs, &case.rhs]));
            }
            Stmt::For(parts, _) => {
                let (item, counter, flow) = &**parts;
                self.expression(&flow.expr);
                self.note(flow.expr.start_position(), slips::backward_range(&flow.expr));
                let is_range = matches!(&flow.expr, Expr::FnCall(call, _) if call.name.starts_with(".."));
                let own = counter.iter().map(|counter| variable(&counter.name, Some(Type::WholeNumber)));
                self.block_with(
                    own.chain([variable(&item.name, is_range.then_some(Type::WholeNumber))]).collect(),
                    flow.body.statements(),
                );
            }
            Stmt::TryCatch(flow, _) => {
                let was_in_try = std::mem::replace(&mut self.is_in_try, true);
                self.block(flow.body.statements());
                self.is_in_try = was_in_try;
                let caught = if let Expr::Variable(error, ..) = &flow.expr {
                    vec![variable(&error.1, None)]
                } else {
                    vec![]
                };
                self.block_with(caught, flow.branch.statements());
            }
            Stmt::Var(parts, ..) => {
                self.expression(&parts.1);
                self.variables.push(variable(&parts.0.name, self.type_of(&parts.1)));
            }
            Stmt::Assignment(parts) => {
                self.expressions([&parts.1.lhs, &parts.1.rhs]);
                let new_type = self.type_of(&parts.1.rhs);
                if let Expr::Variable(target, ..) = &parts.1.lhs
                    && let Some(changed) = self.variables.iter_mut().rfind(|known| known.name == target.1)
                    && changed.known_type != new_type
                {
                    changed.known_type = None;
                }
            }
            Stmt::FnCall(call, position) => self.call(call, *position, None),
            Stmt::Block(block) => self.block(block.statements()),
            Stmt::Expr(value) | Stmt::BreakLoop(Some(value), ..) | Stmt::Return(Some(value), ..) => {
                self.expression(value)
            }
            Stmt::Import(parts, _) => self.expression(&parts.0),
            Stmt::Export(names, _) => self.variable("", &names.0.name, names.0.pos),
            _ => {}
        }
    }

    fn expressions<'e>(&mut self, all: impl IntoIterator<Item = &'e Expr>) {
        all.into_iter().for_each(|expression| self.expression(expression));
    }

    fn expression(&mut self, expression: &Expr) {
        match expression {
            Expr::Variable(parts, _, position) if parts.2.is_empty() => {
                self.variable("", &parts.1, *position)
            }
            Expr::Variable(parts, ..) => self.variable(&parts.2.to_string(), &parts.1, parts.2.position()),
            Expr::FnCall(call, position) => self.call(call, *position, None),
            Expr::Dot(chain, ..) | Expr::Index(chain, ..) => {
                let earlier = self.findings.len();
                self.expression(&chain.lhs);
                if let Expr::Variable(parts, _, position) = &chain.lhs {
                    self.note(*position, slips::captured_receiver(&parts.1, &chain.rhs));
                }
                // `console.log()` and `lib.f()` are one mistake each.
                if self.findings.len() == earlier
                    || !matches!((&chain.lhs, &chain.rhs), (Expr::Variable(..), Expr::MethodCall(..)))
                {
                    self.link(&chain.lhs, &chain.rhs);
                }
            }
            Expr::InterpolatedString(items, _) | Expr::Array(items, _) => self.expressions(items),
            Expr::And(items, _) | Expr::Or(items, _) | Expr::Coalesce(items, _) => self.expressions(&**items),
            Expr::Map(map, _) => self.expressions(map.0.iter().map(|(_, value)| value)),
            Expr::Stmt(block) => self.block(block.statements()),
            Expr::StringConstant(text, position) => {
                let is_variable = |name: &str| self.variables.iter().any(|known| known.name == name);
                self.note(*position, slips::unfilled_text(text, self.code, is_variable));
            }
            Expr::DynamicConstant(value, _) => {
                let closure =
                    value.read_lock::<FnPtr>().and_then(|pointer| self.closures.remove(pointer.fn_name()));
                closure.into_iter().for_each(|closure| self.function(closure));
            }
            _ => {}
        }
    }

    /// The rest of a chain such as `a.b().c[0]`, which nests to the right.
    fn link(&mut self, receiver: &Expr, rest: &Expr) {
        match rest {
            Expr::MethodCall(call, position) => self.call(call, *position, Some(receiver)),
            Expr::Dot(chain, ..) | Expr::Index(chain, ..) => {
                self.link(receiver, &chain.lhs);
                self.link(&chain.lhs, &chain.rhs);
            }
            _ => self.expression(rest),
        }
    }

    fn variable(&mut self, module: &str, name: &str, position: Position) {
        if !module.is_empty() || !self.variables.iter().rev().any(|known| known.name == name) {
            self.note(position, self.lookup.variable(module, name));
        }
    }

    fn call(&mut self, call: &FnCallExpr, position: Position, receiver: Option<&Expr>) {
        self.expressions(&call.args);
        if call.is_operator_call() || !rhai::is_valid_identifier(&call.name) {
            let has = |wanted| call.args.iter().any(|argument| self.type_of(argument) == Some(wanted));
            let slip = if has(Type::Text) && has(Type::WholeNumber) {
                slips::text_beside_number(call)
            } else {
                slips::operation(call)
            };
            return self.note(call.args.first().map_or(position, Expr::start_position), slip);
        }
        let (lookup, module) = (self.lookup, call.namespace.to_string());
        let may_be_foreign = matches!(receiver, Some(Expr::ThisPtr(_))) || self.takes_foreign_values;
        let site = Call {
            module: &module,
            name: &call.name,
            count: call.args.len(),
            is_method: receiver.is_some(),
            first: receiver.or(call.args.first()),
        };
        self.note(
            if call.is_qualified() { call.namespace.position() } else { position },
            // A script may try a call to see it fail.
            lookup.call(site, may_be_foreign).map(|(severity, describe)| {
                (if self.is_in_try { Severity::Warning } else { severity }, describe)
            }),
        );
        for (parameter, argument) in lookup.parameters(site).into_iter().zip(&call.args) {
            let slip = match argument {
                Expr::StringConstant(name, _) if site.name == "Fn" => lookup.function_value(name),
                Expr::StringConstant(text, _) => {
                    let severity = if self.is_in_try { Severity::Warning } else { Severity::Error };
                    slips::pattern_name(parameter, text, severity)
                }
                Expr::FnCall(division, _)
                    if division.name == "/" && self.type_of(argument) == Some(Type::WholeNumber) =>
                {
                    slips::whole_fraction(parameter, division)
                }
                _ => None,
            };
            self.note(argument.start_position(), slip);
        }
    }

    fn type_of(&self, expression: &Expr) -> Option<Type> {
        let variable = |name: &str| self.variables.iter().rfind(|known| known.name == name);
        match expression {
            Expr::IntegerConstant(..) => Some(Type::WholeNumber),
            Expr::StringConstant(..) | Expr::InterpolatedString(..) => Some(Type::Text),
            Expr::Variable(parts, ..) if parts.2.is_empty() => variable(&parts.1)?.known_type,
            Expr::Index(chain, ..) => {
                let is_args = matches!(&chain.lhs, Expr::Variable(parts, ..) if parts.1 == "ARGS");
                (is_args && variable("ARGS").is_none() && matches!(chain.rhs, Expr::IntegerConstant(..)))
                    .then_some(Type::Text)
            }
            Expr::FnCall(call, _) if call.name == "input" && !call.is_qualified() => {
                self.parsed.ast.iter_fn_def().all(|function| function.name != "input").then_some(Type::Text)
            }
            Expr::FnCall(call, _) => (["+", "-", "*", "/", "%"].contains(&call.name.as_str())
                && call.args.iter().all(|argument| self.type_of(argument) == Some(Type::WholeNumber)))
            .then_some(Type::WholeNumber),
            _ => None,
        }
    }
}
