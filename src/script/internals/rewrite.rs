//! Changing a parsed script where Rhai's own meaning would give a wrong answer without a word.
//!
//! Registered functions cannot do it: Rhai asks none about an operator on its built-in types.

use std::collections::{HashMap, HashSet};
use std::mem::take;
use std::num::NonZeroUsize;
use std::rc::Rc;

use rhai::{
    AST, Dynamic, EvalAltResult, Expr, FnCallExpr, ImmutableString, Module, Position, ScriptFuncDef,
    ScriptFuncPayload, Stmt, StmtBlock, SwitchCasesCollection, Token,
};

use super::hook::hook;
use super::pausing::{Breakpoints, breakpoint};
use crate::error::Error;
use crate::script::values;

/// What the compiler adds to a script. It is shown each part once that has been rewritten.
pub(in crate::script) trait Additions {
    fn before_function(&mut self, _as_parsed: &Rc<ScriptFuncDef>) {}
    /// At the top level.
    fn before_statement(&mut self, _index: usize) {}
    /// A key under which a closure may be put into a map.
    fn member(&mut self, _name: &ImmutableString) {}
    fn statement(&mut self, _: &mut Stmt) {}
    fn function_body(&mut self, _: &mut StmtBlock) {}
}

impl Additions for () {}

/// The script as it is to be run.
pub(in crate::script) fn rewrite(
    parsed: &AST,
    breakpoints: &Breakpoints,
    additions: &mut dyn Additions,
) -> AST {
    let mut rewriter = Rewriter::new(breakpoints, additions);
    let mut functions = Module::new();
    for function in parsed.iter_fn_def() {
        rewriter.additions.before_function(function);
        let mut function = ScriptFuncDef::clone(function);
        if let ScriptFuncPayload::Statements(body) = &mut function.body {
            rewriter.block(body);
            rewriter.additions.function_body(body);
        }
        functions.set_script_fn(function);
    }
    let statements = parsed.statements().iter().cloned().enumerate().map(|(index, mut statement)| {
        rewriter.additions.before_statement(index);
        let earlier = rewriter.variables;
        rewriter.statement(&mut statement);
        if let (Stmt::Var(parts, ..), true) = (&statement, rewriter.variables > earlier) {
            rewriter.outermost.insert(parts.0.name.clone(), earlier);
        }
        statement
    });
    AST::new(statements, functions)
}

pub(super) fn expression(expression: &mut Expr) {
    Rewriter::new(&Breakpoints::new(), &mut ()).expression(expression);
}

struct Rewriter<'a> {
    breakpoints: &'a Breakpoints,
    /// The variables that closures have captured since the innermost `for` began.
    captured: HashSet<ImmutableString>,
    /// How many variables are in scope, and how many came before each that is outside all blocks.
    variables: usize,
    outermost: HashMap<ImmutableString, usize>,
    additions: &'a mut dyn Additions,
}

impl<'a> Rewriter<'a> {
    fn new(breakpoints: &'a Breakpoints, additions: &'a mut dyn Additions) -> Self {
        Self { breakpoints, captured: HashSet::new(), variables: 0, outermost: HashMap::new(), additions }
    }

    fn block(&mut self, block: &mut StmtBlock) {
        self.block_with(0, block);
    }

    fn block_with(&mut self, own_variables: usize, block: &mut StmtBlock) {
        let outer = self.variables;
        self.variables += own_variables;
        block.statements_mut().iter_mut().for_each(|statement| self.statement(statement));
        self.variables = outer;
    }

    /// Tells Rhai how far back a variable is, if it was parsed in an earlier part, to save a search.
    fn locate(&self, name: &ImmutableString, distance: &mut Option<NonZeroUsize>) {
        *distance = distance.or_else(|| NonZeroUsize::new(self.variables - self.outermost.get(name)?));
    }

    fn statement(&mut self, statement: &mut Stmt) {
        match statement {
            Stmt::If(flow, _) | Stmt::While(flow, _) | Stmt::Do(flow, ..) => {
                self.expression(&mut flow.expr);
                self.block(&mut flow.body);
                self.block(&mut flow.branch);
            }
            Stmt::TryCatch(flow, _) => {
                self.block(&mut flow.body);
                self.block_with(matches!(flow.expr, Expr::Variable(..)).into(), &mut flow.branch);
            }
            Stmt::Switch(switch, _) => {
                let (subject, cases) = &mut **switch;
                self.expression(subject);
                self.expressions(
                    cases.expressions.iter_mut().flat_map(|case| [&mut case.lhs, &mut case.rhs]),
                );
                *subject = checked_subject(take(subject), cases);
            }
            Stmt::For(parts, _) => {
                let (item, counter, flow) = &mut **parts;
                self.expression(&mut flow.expr);
                let outer = take(&mut self.captured);
                self.block_with(1 + usize::from(counter.is_some()), &mut flow.body);
                let own = counter.iter().chain([&*item]).map(|variable| variable.name.clone());
                let own: Vec<_> = own.collect();
                if own.iter().any(|name| self.captured.contains(name)) {
                    flow.body = Stmt::Expr(round_with_own(own, take(&mut flow.body)).into()).into();
                }
                let inner = std::mem::replace(&mut self.captured, outer);
                self.captured.extend(inner);
            }
            Stmt::FnCall(call, position)
                if is_comparison(call) || self.breakpoints.contains_key(position) =>
            {
                let mut value = Expr::FnCall(call.clone(), *position);
                self.expression(&mut value);
                *statement = Stmt::Expr(value.into());
            }
            Stmt::FnCall(call, _) => self.expressions(&mut call.args),
            Stmt::Var(parts, ..) => {
                self.expression(&mut parts.1);
                // Otherwise it takes the place of one of the same name.
                self.variables += usize::from(parts.2.is_none());
            }
            Stmt::Assignment(parts) => {
                last_key(&parts.1.lhs).into_iter().for_each(|key| self.additions.member(key));
                self.expressions([&mut parts.1.lhs, &mut parts.1.rhs]);
            }
            Stmt::Block(block) => self.block(block),
            Stmt::Expr(value) | Stmt::BreakLoop(Some(value), ..) | Stmt::Return(Some(value), ..) => {
                self.expression(value)
            }
            Stmt::Import(parts, _) => self.expression(&mut parts.0),
            Stmt::Share(names) => self.captured.extend(names.iter().map(|(name, _)| name.name.clone())),
            _ => {}
        }
        self.additions.statement(statement);
    }

    fn expressions<'e>(&mut self, all: impl IntoIterator<Item = &'e mut Expr>) {
        all.into_iter().for_each(|expression| self.expression(expression));
    }

    fn expression(&mut self, expression: &mut Expr) {
        match expression {
            Expr::FnCall(call, position)
                if let Some(place) = self.breakpoints.get(position).filter(|_| call.args.is_empty()) =>
            {
                *expression = breakpoint(*position, place)
            }
            Expr::FnCall(call, position) | Expr::MethodCall(call, position) => {
                self.expressions(&mut call.args);
                if is_comparison(call) {
                    *expression = checked_comparison(call, *position);
                }
            }
            Expr::Dot(chain, ..) | Expr::Index(chain, ..) => {
                self.expressions([&mut chain.lhs, &mut chain.rhs])
            }
            Expr::InterpolatedString(items, _) | Expr::Array(items, _) => self.expressions(items),
            Expr::And(items, _) | Expr::Or(items, _) | Expr::Coalesce(items, _) => {
                self.expressions(&mut **items)
            }
            Expr::Map(map, _) => {
                map.0.iter().for_each(|(key, _)| self.additions.member(&key.name));
                self.expressions(map.0.iter_mut().map(|(_, value)| value));
            }
            Expr::Stmt(block) => self.block(block),
            Expr::Variable(parts, ..) if parts.2.is_empty() => self.locate(&parts.1, &mut parts.0),
            Expr::DynamicConstant(value, _) if value.is_fnptr() => *expression = closure(take(expression)),
            _ => {}
        }
    }
}

/// The `b` of `a.b` or `a["b"]`.
fn last_key(target: &Expr) -> Option<&ImmutableString> {
    match target {
        Expr::Dot(chain, ..) | Expr::Index(chain, ..) => last_key(&chain.rhs),
        Expr::Property(names, _) => Some(&names.2),
        Expr::StringConstant(key, _) => Some(key),
        _ => None,
    }
}

fn compare_whole_numbers(call: &FnCallExpr) -> Option<fn(&i64, &i64) -> bool> {
    Some(match call.op_token.as_ref()? {
        Token::EqualsTo => i64::eq,
        Token::NotEqualsTo => i64::ne,
        Token::LessThan => i64::lt,
        Token::LessThanEqualsTo => i64::le,
        Token::GreaterThan => i64::gt,
        Token::GreaterThanEqualsTo => i64::ge,
        _ => return None,
    })
}

fn is_comparison(call: &FnCallExpr) -> bool {
    compare_whole_numbers(call).is_some()
}

fn at(position: Position, error: Error) -> Box<EvalAltResult> {
    let mut error = Box::<EvalAltResult>::from(error);
    error.set_position(position);
    error
}

/// Rhai calls a comparison of different kinds false.
fn checked_comparison(call: &mut FnCallExpr, position: Position) -> Expr {
    let (operator, compare) = (call.name.clone(), compare_whole_numbers(call));
    hook(position, take(&mut call.args), move |context, operands| {
        let mut left = context.eval_expression_tree(&operands[0])?.flatten();
        let mut right = context.eval_expression_tree(&operands[1])?.flatten();
        if let (Some(compare), Ok(left), Ok(right)) = (compare, left.as_int(), right.as_int()) {
            return Ok(compare(&left, &right).into());
        }
        values::check_comparable(&operator, &left, &right).map_err(|error| at(position, error))?;
        context.call_native_fn_raw(&operator, false, &mut [&mut left, &mut right]).map_err(|mut error| {
            error.set_position(position);
            error
        })
    })
}

/// Rhai takes `_` for a value whose type no case has.
fn checked_subject(subject: Expr, cases: &SwitchCasesCollection) -> Expr {
    let mut listed: Vec<_> = cases.cases.values().filter(|case| !case.value.is_unit()).collect();
    listed.sort_by_key(|case| case.blocks.first().copied());
    let in_ranges = cases.ranges.first().map(|_| [Dynamic::from_int(0), Dynamic::from_float(0.0)]);
    let mut types = HashSet::new();
    let samples: Vec<_> = (listed.into_iter().map(|case| case.value.clone()))
        .chain(in_ranges.into_iter().flatten())
        .filter(|sample| types.insert(sample.type_id()))
        .collect();
    let position = subject.start_position();
    hook(position, [subject], move |context, subject| {
        let value = context.eval_expression_tree(&subject[0])?.flatten();
        values::check_switchable(&value, &samples).map_err(|error| at(position, error))?;
        Ok(value)
    })
}

/// Rhai writes each round's value into the variable that earlier rounds' closures still share, so
/// the round ends by leaving that to them.
fn round_with_own(variables: Vec<ImmutableString>, body: StmtBlock) -> Expr {
    hook(body.position(), [Expr::Stmt(body.into())], move |context, body| {
        let outcome = context.eval_expression_tree(&body[0]);
        let scope = context.scope_mut();
        scope.rewind(scope.len() - variables.len());
        variables.iter().for_each(|name| _ = scope.push(name.as_str(), ()));
        outcome
    })
}

/// Rhai gives a closure all the libraries and imports that are in force, and adds them to those
/// when it is called, so they double with each level of a recursion. It gets each once instead. The
/// script's own functions are always in force, and are left out so that it sees their latest form.
fn closure(literal: Expr) -> Expr {
    hook(literal.position(), [], move |context, _| {
        let global = context.global_runtime_state();
        let libraries = || global.lib.iter().filter(|library| library.id().is_some());
        if global.num_imports() == 0 && libraries().next().is_none() {
            return Ok(literal.get_literal_value(None).unwrap_or_default());
        }
        let mut own = context.engine().new_global_runtime_state();
        for library in libraries() {
            own.lib.retain(|earlier| !Rc::ptr_eq(earlier, library));
            own.lib.push(library.clone());
        }
        for (name, module) in global.iter_imports_raw() {
            if own.find_import(name).is_none() {
                own.push_import(name.clone(), module.clone());
            }
        }
        own.constants.clone_from(&global.constants);
        Ok(literal.get_literal_value(Some(&own)).unwrap_or_default())
    })
}
