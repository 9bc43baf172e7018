//! Changing Rhai's state before a program's first statement. Rhai starts each program with a state of
//! its own making.

use std::rc::Rc;

use rhai::{AST, Dynamic, GlobalRuntimeState, Module, Position, Stmt};

use super::hook::hook;

/// A program that calls `prepare` and then runs the statements of `code`. It shares `functions` without a copy.
pub(in crate::script) fn program(
    functions: Rc<Module>,
    prepare: impl Fn(&mut GlobalRuntimeState) + 'static,
    mut code: AST,
) -> AST {
    let preamble = hook(Position::NONE, [], move |context, _| {
        prepare(context.global_runtime_state_mut());
        Ok(Dynamic::UNIT)
    });
    let mut program = AST::new([Stmt::Expr(preamble.into())], functions);
    code.clear_functions();
    program.combine(code);
    program
}
