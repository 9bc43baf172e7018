//! Breakpoints. They are custom syntax, since only that can see the caller's variables.

use std::collections::BTreeMap;

use rhai::{AST, Dynamic, Engine, EvalAltResult, Expr, Position, Scope, StmtBlock};

use super::hook::{Context, Evaluated, custom_node};

const KEY: &str = "\u{1}breakpoint";

/// The positions of the calls that are to pause, each with the text that tells its place.
pub(in crate::script) type Breakpoints = BTreeMap<Position, String>;

/// The call in which a script has paused.
pub(in crate::script) trait Frame {
    fn scope(&self) -> &Scope<'_>;
    fn this(&self) -> Option<&Dynamic>;
    /// Its variables, imports and functions last until the script goes on.
    fn eval(&mut self, code: &AST) -> Evaluated;
}

impl Frame for Context<'_, '_, '_, '_, '_, '_> {
    fn scope(&self) -> &Scope<'_> {
        self.scope()
    }

    fn this(&self) -> Option<&Dynamic> {
        self.this_ptr()
    }

    fn eval(&mut self, code: &AST) -> Evaluated {
        self.global_runtime_state_mut().lib.push(code.shared_lib().clone());
        let block = StmtBlock::new(code.statements().iter().cloned(), Position::NONE, Position::NONE);
        let mut frame = self.new_frame().with_new_caching_layer();
        frame.eval_expression_tree_raw(&(&Expr::Stmt(block.into())).into(), false)
    }
}

/// `pause` is told the place.
pub(in crate::script) fn on_breakpoint(
    engine: &mut Engine,
    pause: impl Fn(&Engine, &mut dyn Frame, &str) -> Result<(), Box<EvalAltResult>> + 'static,
) {
    engine.register_custom_syntax_with_state_raw(
        KEY,
        |_, _, _| Ok(None),
        false,
        move |context, _, place| {
            let (variables, imports) = (context.scope().len(), context.global_runtime_state().num_imports());
            let outcome = pause(context.engine(), context, &place.to_string());
            // The script finds its variables and modules by counting from the last.
            context.scope_mut().rewind(variables);
            context.global_runtime_state_mut().truncate_imports(imports);
            outcome.map(Dynamic::from)
        },
    );
}

pub(super) fn breakpoint(position: Position, place: &str) -> Expr {
    custom_node(KEY, position, [], place.into())
}
