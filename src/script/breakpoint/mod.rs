//! `breakpoint()`: running typed code among the variables of a script that is paused.

pub(super) mod marks;

use std::collections::BTreeSet;
use std::rc::Rc;

use rhai::{Dynamic, Engine, EvalAltResult, EvalContext, Expr, Position, StmtBlock};

use super::failure::Failure;
use super::host::{Host, Paused, Runtime};
use super::sources::Source;
use super::variables::Variables;
use super::{diagnose, values};
use crate::error::Result;

pub(super) fn register(engine: &mut Engine, host: &Rc<Host>) {
    let host = host.clone();
    engine.register_custom_syntax_with_state_raw(
        marks::KEYWORD,
        |symbols, next, _| {
            Ok(match symbols {
                [_] if next == "(" => Some("(".into()),
                [.., last] if last == marks::KEYWORD || last == "(" => Some("$string$".into()),
                _ => None,
            })
        },
        false,
        move |context, inputs, _| {
            let place = inputs[0].get_string_value().unwrap_or_default();
            pause(&host, context, place)
                .map_err(|error| Failure::Own(error).into_rhai(&host, Position::NONE))?;
            Ok(Dynamic::UNIT)
        },
    );
}

fn pause(host: &Host, context: &mut EvalContext<'_, '_, '_, '_, '_, '_>, place: &str) -> Result<()> {
    // Code that is typed at a breakpoint stops at no other.
    let Some(debugger) = host.debugger.take() else { return Ok(()) };
    let runtime = Runtime { engine: context.engine(), host };
    let global = context.global_runtime_state();
    let (variables, imports) = (context.scope().len(), global.num_imports());
    let mut breakpoint = Breakpoint { runtime, context };
    breakpoint.note_names();
    let outcome = debugger(runtime, place, &mut breakpoint);
    // The script finds its variables and modules by counting from the last.
    context.scope_mut().rewind(variables);
    context.global_runtime_state_mut().truncate_imports(imports);
    host.code.paused_variables.take();
    host.debugger.set(Some(debugger).filter(|_| outcome != Ok(false)));
    outcome.map(drop)
}

struct Breakpoint<'b, 'a, 's, 'ps, 'g, 'c, 't> {
    runtime: Runtime<'b>,
    context: &'b mut EvalContext<'a, 's, 'ps, 'g, 'c, 't>,
}

impl Breakpoint<'_, '_, '_, '_, '_, '_, '_> {
    fn names(&self) -> Variables {
        Variables::named(self.context.scope().iter_raw().map(|(name, ..)| name))
    }

    fn note_names(&self) {
        self.runtime.host.code.paused_variables.replace(Some(self.names()));
    }
}

impl Paused for Breakpoint<'_, '_, '_, '_, '_, '_, '_> {
    fn variables(&self) -> Vec<(String, String)> {
        let (scope, mut seen) = (self.context.scope(), BTreeSet::new());
        let this = self.context.this_ptr().map(|value| ("this", value));
        let oldest_first: Vec<_> = scope.iter_raw().map(|(name, _, value)| (name, value)).collect();
        // The newer hide older ones of the same name.
        let visible = oldest_first.into_iter().rev().filter(|(name, _)| seen.insert(*name));
        let mut all: Vec<_> =
            visible.chain(this).map(|(name, value)| (name.into(), values::brief(value))).collect();
        all.reverse();
        all
    }

    fn eval(&mut self, source: Source) -> Result<Dynamic> {
        let (unit, code) = self.runtime.host.code.origins.borrow_mut().place(source, "", None)?;
        let outcome = self.runtime.compile(&unit, &code).and_then(|ast| {
            self.context.global_runtime_state_mut().lib.push(ast.shared_lib().clone());
            let block = StmtBlock::new(ast.statements().iter().cloned(), Position::NONE, Position::NONE);
            let mut frame = self.context.new_frame().with_new_caching_layer();
            frame.eval_expression_tree_raw(&(&Expr::Stmt(block.into())).into(), false)
        });
        self.note_names();
        outcome.map(Dynamic::flatten).or_else(|error| match *error {
            EvalAltResult::Return(value, _) | EvalAltResult::Exit(value, _) => Ok(value),
            _ => Err(diagnose::explain(error.into(), self.runtime, Some(&unit), &self.names())),
        })
    }
}
