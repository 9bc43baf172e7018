//! From Rhai's syntax tree to ours.

use rhai::{
    AST, ASTFlags, Dynamic, Expr, FnCallExpr, FnPtr, Ident, Position, RangeCase, ScriptFuncDef,
    ScriptFuncPayload, Stmt, SwitchCasesCollection,
};

use super::original::Original;
use crate::script::syntax::tree::{Arm, Call, Case, Function, Kind, Link, Name, Node, Script, Step, Switch};

pub(crate) fn script(ast: &AST) -> Script {
    let mut script = Script { statements: block(ast.statements()), functions: Default::default() };
    for own in ast.iter_fn_def() {
        script.functions.entry(own.name.clone()).or_default().push(function(own));
    }
    script
}

pub(crate) fn function(function: &ScriptFuncDef) -> Function {
    let body = match &function.body {
        ScriptFuncPayload::Statements(body) => block(body.statements()),
        _ => vec![node(Kind::Custom, Position::NONE)],
    };
    Function { name: function.name.clone(), parameters: function.params.to_vec(), body }
}

pub(crate) fn block(statements: &[Stmt]) -> Vec<Node> {
    statements.iter().map(statement).collect()
}

fn node(kind: Kind, at: Position) -> Node {
    Node { kind, at, start: at }
}

fn name(name: &Ident) -> Name {
    Name { text: name.name.clone(), at: name.pos }
}

fn boxed(value: &Expr) -> Box<Node> {
    expression(value).into()
}

pub(super) fn statement(statement: &Stmt) -> Node {
    let kind = match statement {
        Stmt::Noop(_) => Kind::Literal(Dynamic::UNIT),
        Stmt::Expr(value) => return expression(value),
        Stmt::FnCall(made, at) => Kind::Call(call(made, *at).into()),
        Stmt::Block(inner) => Kind::Block(block(inner.statements())),
        Stmt::If(flow, _) => Kind::If {
            condition: boxed(&flow.expr),
            then: block(flow.body.statements()),
            otherwise: block(flow.branch.statements()),
        },
        Stmt::Switch(parts, _) => Kind::Switch(switch(&parts.0, &parts.1).into()),
        Stmt::While(flow, _) => {
            Kind::While { condition: boxed(&flow.expr), body: block(flow.body.statements()) }
        }
        Stmt::Do(flow, flags, _) => Kind::Do {
            body: block(flow.body.statements()),
            condition: boxed(&flow.expr),
            goes_on_if: !flags.contains(ASTFlags::NEGATED),
        },
        Stmt::For(parts, _) => Kind::For {
            item: name(&parts.0),
            counter: parts.1.as_ref().map(name),
            source: boxed(&parts.2.expr),
            body: block(parts.2.body.statements()),
        },
        Stmt::Var(parts, flags, _) => Kind::Let {
            name: name(&parts.0),
            value: boxed(&parts.1),
            is_constant: flags.contains(ASTFlags::CONSTANT),
        },
        Stmt::Assignment(parts) => {
            let (target, value) = (boxed(&parts.1.lhs), boxed(&parts.1.rhs));
            let operator = parts.0.get_op_assignment_info().map(|(.., operator)| operator);
            let start = target.start;
            return Node { kind: Kind::Assign { target, operator, value }, at: parts.0.position(), start };
        }
        Stmt::TryCatch(flow, _) => Kind::Try {
            body: block(flow.body.statements()),
            error: match &flow.expr {
                Expr::Variable(parts, _, at) => Some(Name { text: parts.1.clone(), at: *at }),
                _ => None,
            },
            handler: block(flow.branch.statements()),
        },
        Stmt::BreakLoop(value, flags, _) if flags.contains(ASTFlags::BREAK) => {
            Kind::Break(value.as_deref().map(boxed))
        }
        Stmt::BreakLoop(..) => Kind::Continue,
        Stmt::Return(value, flags, _) if flags.contains(ASTFlags::BREAK) => {
            Kind::Throw(value.as_deref().map(boxed))
        }
        Stmt::Return(value, ..) => Kind::Return(value.as_deref().map(boxed)),
        Stmt::Import(parts, _) => Kind::Import { path: boxed(&parts.0) },
        Stmt::Export(names, _) => Kind::Export(name(&names.0)),
        _ => Kind::Custom,
    };
    node(kind, statement.position())
}

fn expression(value: &Expr) -> Node {
    let all = |items: &[Expr]| items.iter().map(expression).collect();
    let kind = match value {
        Expr::InterpolatedString(pieces, _) => Kind::Text(all(pieces)),
        Expr::Array(items, _) => Kind::Array(all(items)),
        Expr::Map(parts, at) => {
            // Rhai keeps the entries that are constants apart, and without their places.
            let (worked_out, every_entry) = &**parts;
            let mut constants = every_entry.clone();
            worked_out.iter().for_each(|(key, _)| drop(constants.remove(key.as_str())));
            let constants =
                constants.into_iter().map(|(key, value)| (key.into(), node(Kind::Literal(value), *at)));
            let others = worked_out.iter().map(|(key, value)| (key.name.clone(), expression(value)));
            Kind::Map(constants.chain(others).collect())
        }
        Expr::Variable(parts, ..) if parts.2.is_empty() => Kind::Variable(parts.1.clone()),
        Expr::Variable(parts, ..) => Kind::ModuleVariable {
            module: parts.2.to_string(),
            name: parts.1.clone(),
            original: Original(value.clone().into()),
        },
        Expr::ThisPtr(_) => Kind::This,
        Expr::FnCall(made, at) => Kind::Call(call(made, *at).into()),
        Expr::Dot(parts, ..) | Expr::Index(parts, ..) => Kind::Chain(boxed(&parts.lhs), links(value)),
        Expr::And(items, _) => Kind::And(all(items)),
        Expr::Or(items, _) => Kind::Or(all(items)),
        Expr::Coalesce(items, _) => Kind::Coalesce(all(items)),
        Expr::Stmt(inner) => match inner.statements() {
            [Stmt::Share(names), Stmt::Expr(made)]
                if let Expr::FnCall(curry, at) = &**made
                    && let Some(function) = curry.args.first().and_then(closure_name) =>
            {
                let bare = FnCallExpr { args: curry.args[..1].into(), ..without_arguments(curry) };
                let original = Original(bare.into_fn_call_expr(*at).into());
                Kind::Closure {
                    function,
                    captured: names.iter().map(|(own, _)| name(own)).collect(),
                    original,
                }
            }
            statements => Kind::Block(block(statements)),
        },
        _ if let Some(function) = closure_name(value) => {
            Kind::Closure { function, captured: Vec::new(), original: Original(value.clone().into()) }
        }
        _ => value.get_literal_value(None).map_or(Kind::Custom, Kind::Literal),
    };
    Node { kind, at: value.position(), start: value.start_position() }
}

fn closure_name(value: &Expr) -> Option<rhai::ImmutableString> {
    let Expr::DynamicConstant(constant, _) = value else { return None };
    constant.read_lock::<FnPtr>().map(|pointer| pointer.fn_name().into())
}

fn without_arguments(call: &FnCallExpr) -> FnCallExpr {
    FnCallExpr {
        namespace: call.namespace.clone(),
        name: call.name.clone(),
        hashes: call.hashes,
        args: Default::default(),
        capture_parent_scope: call.capture_parent_scope,
        op_token: call.op_token.clone(),
    }
}

fn call(call: &FnCallExpr, at: Position) -> Call {
    Call {
        module: call.namespace.to_string(),
        name: call.name.clone(),
        arguments: call.args.iter().map(expression).collect(),
        at: if call.is_qualified() { call.namespace.position() } else { at },
        name_at: at,
        is_operator: call.is_operator_call(),
        shares_scope: call.capture_parent_scope,
        original: Original(without_arguments(call).into_fn_call_expr(at).into()),
    }
}

/// Rhai nests a chain to the right, until a flag says that what follows is an index and not a link.
fn links(mut chain: &Expr) -> Vec<Link> {
    let mut links = Vec::new();
    while let Expr::Dot(parts, flags, at) | Expr::Index(parts, flags, at) = chain {
        let is_index = matches!(chain, Expr::Index(..));
        let next = match &parts.rhs {
            Expr::Dot(next, ..) | Expr::Index(next, ..) if !(is_index && flags.contains(ASTFlags::BREAK)) => {
                Some(&next.lhs)
            }
            _ => None,
        };
        let step = match next.unwrap_or(&parts.rhs) {
            own @ Expr::Property(names, at) if !is_index => {
                Step::Property(Name { text: names.2.clone(), at: *at }, Original(own.clone().into()))
            }
            Expr::MethodCall(made, at) if !is_index => Step::Method(call(made, *at)),
            index => Step::Index(expression(index)),
        };
        links.push(Link { step, at: *at, skips_unit: flags.contains(ASTFlags::NEGATED) });
        if next.is_none() {
            break;
        }
        chain = &parts.rhs;
    }
    links
}

fn switch(subject: &Expr, all: &SwitchCasesCollection) -> Switch {
    let values = all.cases.values();
    let mut cases: Vec<_> = values
        .flat_map(|case| case.blocks.iter().map(|&arm| (Case::Value(case.value.clone()), arm)))
        .collect();
    cases.sort_by_key(|&(_, arm)| arm);
    cases.extend(all.ranges.iter().map(|range| match range {
        RangeCase::ExclusiveInt(range, arm) => {
            (Case::Range { start: range.start, end: range.end, is_inclusive: false }, *arm)
        }
        RangeCase::InclusiveInt(range, arm) => {
            (Case::Range { start: *range.start(), end: *range.end(), is_inclusive: true }, *arm)
        }
    }));
    let arms =
        all.expressions.iter().map(|arm| Arm { guard: expression(&arm.lhs), value: expression(&arm.rhs) });
    Switch { subject: expression(subject), cases, arms: arms.collect(), default: all.def_case }
}
