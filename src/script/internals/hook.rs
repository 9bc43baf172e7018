//! A Rust closure as a node of Rhai's tree. It is custom syntax that nobody can type, since only
//! that is shown the variables and the state of a run.

use std::rc::Rc;

use rhai::{CustomExpr, Dynamic, Engine, EvalAltResult, EvalContext, Expr, Expression, Position};

const KEY: &str = "\u{1}";

pub(super) type Context<'a, 's, 'ps, 'g, 'c, 't> = EvalContext<'a, 's, 'ps, 'g, 'c, 't>;
pub(crate) type Evaluated = Result<Dynamic, Box<EvalAltResult>>;

type Run = dyn Fn(&mut Context<'_, '_, '_, '_, '_, '_>, &[Expression<'_>]) -> Evaluated;

#[derive(Clone)]
struct Hook(Rc<Run>);

pub(in crate::script) fn register_hooks(engine: &mut Engine) {
    engine.register_custom_syntax_with_state_raw(
        KEY,
        |_, _, _| Ok(None),
        false,
        |context, inputs, state| {
            state.read_lock::<Hook>().map_or(Ok(Dynamic::UNIT), |hook| hook.0(context, inputs))
        },
    );
}

/// An expression whose value is what `run` gives. It is for `run` to evaluate the `inputs`.
pub(super) fn hook(
    position: Position,
    inputs: impl IntoIterator<Item = Expr>,
    run: impl Fn(&mut Context<'_, '_, '_, '_, '_, '_>, &[Expression<'_>]) -> Evaluated + 'static,
) -> Expr {
    custom_node(KEY, position, inputs, Dynamic::from(Hook(Rc::new(run))))
}

pub(super) fn custom_node(
    key: &str,
    position: Position,
    inputs: impl IntoIterator<Item = Expr>,
    state: Dynamic,
) -> Expr {
    let (inputs, tokens) = (inputs.into_iter().collect(), [key.into()].into_iter().collect());
    Expr::Custom(
        CustomExpr { inputs, tokens, state, scope_may_be_changed: false, self_terminated: true }.into(),
        position,
    )
}
