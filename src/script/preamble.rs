//! Changing Rhai's state before a program's first statement. Rhai starts each program with a state of
//! its own making, and shows it only to custom syntax, so the program gets a statement that nobody can type.

// Rhai marks what its `internals` feature offers as deprecated, to say that it may change.
#![allow(deprecated)]

use std::rc::Rc;

use rhai::{AST, CustomExpr, Dynamic, Engine, Expr, GlobalRuntimeState, Module, Position, Stmt};

const KEY: &str = "\u{1}preamble";

#[derive(Clone)]
struct Preamble(Rc<dyn Fn(&mut GlobalRuntimeState)>);

pub(super) fn register(engine: &mut Engine) {
    engine.register_custom_syntax_with_state_raw(
        KEY,
        |_, _, _| Ok(None),
        false,
        |context, _, state| {
            if let Some(preamble) = state.read_lock::<Preamble>() {
                preamble.0(context.global_runtime_state_mut());
            }
            Ok(Dynamic::UNIT)
        },
    );
}

/// A program that calls `prepare` and then runs the statements of `code`. It shares `functions` without a copy.
pub(super) fn program(
    functions: Rc<Module>,
    prepare: impl Fn(&mut GlobalRuntimeState) + 'static,
    mut code: AST,
) -> AST {
    let preamble = CustomExpr {
        inputs: Default::default(),
        tokens: [KEY.into()].into_iter().collect(),
        state: Dynamic::from(Preamble(Rc::new(prepare))),
        scope_may_be_changed: false,
        self_terminated: true,
    };
    let mut program = AST::new([Stmt::Expr(Expr::Custom(preamble.into(), Position::NONE).into())], functions);
    code.clear_functions();
    program.combine(code);
    program
}
