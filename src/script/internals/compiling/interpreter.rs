//! [`Interpreter`]: Rhai at one point of a run, for compiled code to ask.

use std::cell::Cell;
use std::hash::Hasher;
use std::mem::{ManuallyDrop, replace, swap};
use std::rc::Rc;

use rhai::{
    ASTFlags, Caches, Dynamic, Engine, EvalAltResult, EvalContext, Expr, FlowControl, GlobalRuntimeState,
    Module, Namespace, Position, Scope, ScriptFuncDef, ScriptFuncPayload, Stmt, StmtBlock,
};

use super::operation::{Evaluated, Expression, OPERANDS};
use crate::script::internals::hook::hook;

/// The functions that Rhai has found for calls, with the setting that they were found in.
#[derive(Default)]
pub(crate) struct Lookups(Cell<Option<Box<(u64, Caches)>>>);

pub(crate) struct Interpreter<'a> {
    engine: &'a Engine,
    global: &'a mut GlobalRuntimeState,
    kept: &'a Lookups,
    /// Taken from those when it is first needed, and put back at the end.
    lookups: Option<Box<(u64, Caches)>>,
    version: u64,
}

/// A function of the script's.
pub(crate) struct ScriptFunction {
    /// What its hook holds, or `()` if it has none or is only for one type.
    pub spot: Dynamic,
    pub module: String,
}

/// The state in which a function was entered.
pub(crate) struct SavedState {
    pub spot: Dynamic,
    global: GlobalRuntimeState,
}

impl SavedState {
    pub(super) fn new(spot: Dynamic, global: &GlobalRuntimeState) -> Self {
        Self { spot, global: global.clone() }
    }

    pub fn interpreter<'a>(
        &'a mut self,
        engine: &'a Engine,
        kept: &'a Lookups,
        version: u64,
    ) -> Interpreter<'a> {
        Interpreter::new(engine, &mut self.global, kept, version)
    }

    pub fn set_depth(&mut self, depth: usize) {
        self.global.level = depth;
    }

    /// The module that the function is in, or nothing.
    pub fn module(&self) -> &str {
        self.global.lib.last().and_then(|library| library.id()).or(self.global.source()).unwrap_or_default()
    }
}

impl<'a> Interpreter<'a> {
    /// `version` must differ whenever code has been parsed.
    pub(super) fn new(
        engine: &'a Engine,
        global: &'a mut GlobalRuntimeState,
        kept: &'a Lookups,
        version: u64,
    ) -> Self {
        Self { engine, global, kept, lookups: None, version }
    }

    pub fn engine(&self) -> &'a Engine {
        self.engine
    }

    /// How many calls deep it is.
    pub fn depth(&self) -> usize {
        self.global.level
    }

    /// While this stays the same, so does the meaning of every call.
    pub fn setting(&self) -> u64 {
        let mut hasher = rustc_hash::FxHasher::default();
        hasher.write_u64(self.version);
        hasher.write_usize(self.global.lib.len());
        let imports = self.global.scan_imports_raw().map(|(_, module)| module);
        self.global
            .lib
            .iter()
            .chain(imports)
            .for_each(|module| hasher.write_usize(Rc::as_ptr(module).addr()));
        hasher.finish()
    }

    fn run(&mut self, code: &Expr, scope: &mut Scope<'static>, subject: Option<&mut Dynamic>) -> Evaluated {
        if self.lookups.is_none() {
            let setting = self.setting();
            self.lookups = Some(
                self.kept
                    .0
                    .take()
                    .filter(|kept| kept.0 == setting)
                    .unwrap_or_else(|| (setting, Caches::new()).into()),
            );
        }
        let caches = &mut self.lookups.as_mut().expect("they have just been made").1;
        EvalContext::new(self.engine, self.global, caches, scope, subject).eval_expression_tree(&code.into())
    }

    /// The operands are lent to Rhai, which only copies them, and are not dropped even if it panics.
    pub fn evaluate(
        &mut self,
        expression: &Expression,
        subject: &mut Dynamic,
        operands: &mut [Dynamic],
        depth: usize,
    ) -> Evaluated {
        let names = &OPERANDS[..operands.len()];
        let new_scope = || names.iter().map(|&name| (name, Dynamic::UNIT)).collect();
        let mut scope = ManuallyDrop::new(expression.scope.take().unwrap_or_else(new_scope));
        let mut exchange = |scope: &mut Scope<'_>| {
            for (name, operand) in names.iter().zip(&mut *operands) {
                swap(scope.get_mut(name).expect("an operand is no constant"), operand);
            }
        };
        exchange(&mut scope);
        let outer = replace(&mut self.global.level, depth);
        let outcome = self.run(&expression.code, &mut scope, Some(subject));
        self.global.level = outer;
        exchange(&mut scope);
        expression.scope.set(Some(ManuallyDrop::into_inner(scope)));
        outcome
    }

    /// The value of a name that is no variable.
    pub fn look_up(&mut self, name: &Expression) -> Option<Dynamic> {
        self.run(&name.code, &mut Scope::new(), None).ok().map(Dynamic::flatten)
    }

    /// What `catch (error)` makes of an error, and the error back. Rhai tells only a `catch` block of its own.
    pub fn caught_value(&mut self, error: Box<EvalAltResult>) -> (Dynamic, Box<EvalAltResult>) {
        if let EvalAltResult::ErrorRuntime(thrown, _) = error.unwrap_inner() {
            return (thrown.clone(), error);
        }
        let (at, error) = (Position::NONE, Cell::new(Some(error)));
        let raise = hook(at, [], move |_, _| error.take().map_or(Ok(Dynamic::UNIT), Err));
        let keep = hook(at, [], |context, _| {
            let value = context.scope().get("error").cloned().unwrap_or_default();
            context.this_ptr_mut().into_iter().for_each(|kept| *kept = value.clone());
            Ok(Dynamic::UNIT)
        });
        let flow = FlowControl {
            body: Stmt::Expr(raise.into()).into(),
            expr: Expr::Variable((None, "error".into(), Namespace::NONE, 0).into(), None, at),
            branch: StmtBlock::new(
                [Stmt::Expr(keep.into()), Stmt::Return(None, ASTFlags::BREAK, at)],
                at,
                at,
            ),
        };
        let (code, mut value) =
            (Expr::Stmt(StmtBlock::from(Stmt::TryCatch(flow.into(), at)).into()), Dynamic::UNIT);
        let error = self.run(&code, &mut Scope::new(), Some(&mut value)).expect_err("it ends with `throw`");
        (value, error)
    }

    /// The script's function that a call would find. A method's receiver is not among the `arguments`.
    pub fn script_function(&self, name: &str, arguments: usize, is_method: bool) -> Option<ScriptFunction> {
        let libraries = || self.global.lib.iter().rev();
        let imports = self.global.scan_imports_raw().map(|(_, module)| module);
        let namesakes = |module: &'_ Rc<Module>| -> Vec<Rc<ScriptFuncDef>> {
            let all = module.iter_script_fn_info().map(|(.., function)| function);
            all.filter(|function| function.name == name && function.params.len() == arguments)
                .cloned()
                .collect()
        };
        if is_method
            && libraries().chain(imports).flat_map(namesakes).any(|function| function.this_type.is_some())
        {
            return Some(ScriptFunction { spot: Dynamic::UNIT, module: String::new() });
        }
        libraries().find_map(|library| {
            let function = namesakes(library).into_iter().find(|function| function.this_type.is_none())?;
            Some(ScriptFunction {
                spot: spot_of(&function).unwrap_or_default(),
                module: library.id().unwrap_or_default().into(),
            })
        })
    }
}

impl Drop for Interpreter<'_> {
    fn drop(&mut self) {
        if self.lookups.is_some() {
            self.kept.0.set(self.lookups.take());
        }
    }
}

/// A function's hook has this as its only input.
fn spot_of(function: &ScriptFuncDef) -> Option<Dynamic> {
    let ScriptFuncPayload::Statements(body) = &function.body else { return None };
    let [Stmt::Expr(only)] = body.statements() else { return None };
    let Expr::Custom(hook, _) = &**only else { return None };
    let [Expr::DynamicConstant(spot, _)] = &hook.inputs[..] else { return None };
    Some(Dynamic::clone(spot))
}
