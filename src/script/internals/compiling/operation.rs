//! One operation of a script as an expression of its own, whose subject is `this` and whose operands are variables.

use std::cell::Cell;

use rhai::{
    ASTFlags, BinaryExpr, Expr, ImmutableString, Namespace, OpAssignment, Position, Scope, Stmt, StmtBlock,
};

use crate::script::internals::original::Original;
use crate::script::internals::rewrite;
use crate::script::syntax::tree::{Link, Step};

pub(crate) use crate::script::internals::hook::Evaluated;

pub(super) const OPERANDS: [&str; 16] =
    ["0", "1", "2", "3", "4", "5", "6", "7", "8", "9", "a", "b", "c", "d", "e", "f"];

/// A part of such an expression. Each has the position of what it stands for, so errors have theirs.
pub(crate) struct Template(Expr);

pub(crate) struct Expression {
    pub(super) code: Expr,
    /// A variable for each operand, kept from one run to the next.
    pub(super) scope: Cell<Option<Scope<'static>>>,
}

impl Expression {
    pub fn new(Template(mut code): Template) -> Self {
        rewrite::expression(&mut code);
        Self { code, scope: Cell::new(None) }
    }
}

impl Template {
    pub fn position(&self) -> Position {
        self.0.position()
    }

    pub fn subject(at: Position) -> Self {
        Self(Expr::ThisPtr(at))
    }

    pub fn operand(index: usize, at: Position) -> Self {
        Self::variable(&OPERANDS[index].into(), at)
    }

    pub fn variable(name: &ImmutableString, at: Position) -> Self {
        Self(Expr::Variable((None, name.clone(), Namespace::NONE, 0).into(), None, at))
    }

    pub fn original(original: &Original) -> Self {
        Self(Expr::clone(&original.0))
    }

    /// The same value, which is no variable that a function could change.
    pub fn copied(self) -> Self {
        let at = self.position();
        Self::statement(Stmt::Expr(self.0.into()), at)
    }

    fn statement(statement: Stmt, at: Position) -> Self {
        Self(Expr::Stmt(StmtBlock::new([statement], at, Position::NONE).into()))
    }

    /// Of a function, an operator, or the making of a closure.
    pub fn call(original: &Original, arguments: impl IntoIterator<Item = Self>) -> Self {
        let mut whole = Self::original(original);
        if let Expr::FnCall(call, _) = &mut whole.0 {
            call.args.extend(arguments.into_iter().map(|argument| argument.0));
        }
        whole
    }

    pub fn condition(value: Self) -> Self {
        let at = value.position();
        Self(Expr::And(Box::new([value.0].into_iter().collect()), at))
    }

    pub fn text(pieces: impl Iterator<Item = Self>, at: Position) -> Self {
        Self(Expr::InterpolatedString(pieces.map(|piece| piece.0).collect(), at))
    }

    /// These links on the subject, each with its index or its arguments.
    pub fn chain(links: Vec<(&Link, Vec<Self>)>) -> Self {
        let linked = |before: Expr, (link, rest): (&Link, Expr), is_last: bool| {
            let flags = if link.skips_unit { ASTFlags::NEGATED } else { ASTFlags::empty() };
            let parts = BinaryExpr { lhs: before, rhs: rest }.into();
            match link.step {
                Step::Index(_) => {
                    Expr::Index(parts, if is_last { flags | ASTFlags::BREAK } else { flags }, link.at)
                }
                _ => Expr::Dot(parts, flags, link.at),
            }
        };
        let (subject, count) =
            (Expr::ThisPtr(links.first().map_or(Position::NONE, |(link, _)| link.at)), links.len());
        let steps = links.into_iter().rev().map(|(link, operands)| (link, Self::step(&link.step, operands)));
        let nested = steps
            .enumerate()
            .reduce(|(index, later), (own, (link, step))| (own, (link, linked(step, later, index == 0))));
        Self(match nested {
            Some((_, first)) => linked(subject, first, count == 1),
            None => subject,
        })
    }

    fn step(step: &Step, mut operands: Vec<Self>) -> Expr {
        match step {
            Step::Index(_) => operands.remove(0).0,
            Step::Property(_, original) => Self::original(original).0,
            Step::Method(call) => match Self::call(&call.original, operands).0 {
                Expr::FnCall(call, at) => Expr::MethodCall(call, at),
                other => other,
            },
        }
    }

    /// The operator is that of `+=` and its like, without the `=`.
    pub fn assign(target: Self, operator: Option<&str>, at: Position, value: Self) -> Self {
        let kind = operator.map_or(OpAssignment::new_assignment(at), |name| {
            OpAssignment::new_op_assignment_from_base(name, at)
        });
        Self::statement(Stmt::Assignment((kind, BinaryExpr { lhs: target.0, rhs: value.0 }).into()), at)
    }
}
