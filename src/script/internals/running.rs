//! Running code among chosen functions, modules and constants. Rhai starts each program with a state
//! of its own making.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use rhai::{
    AST, Dynamic, Engine, EvalAltResult, Expr, FnPtr, GlobalRuntimeState, ImmutableString, Module,
    ModuleResolver, NativeCallContext, Position, Scope, Stmt,
};

use super::hook::{Evaluated, hook};

/// What functions see as `global::NAME`.
pub(in crate::script) type Constants = Rc<RefCell<BTreeMap<ImmutableString, Dynamic>>>;
pub(in crate::script) type NamedModules = Vec<(ImmutableString, Rc<Module>)>;
type Imported = Result<Rc<Module>, Box<EvalAltResult>>;

/// What a call can see besides its variables.
#[derive(Clone)]
pub(in crate::script) struct Environment {
    /// The functions of a file, or all that the REPL has kept.
    pub libraries: Vec<Rc<Module>>,
    /// The oldest first.
    pub imports: NamedModules,
    pub constants: Constants,
    pub source: Option<ImmutableString>,
    pub call_depth: usize,
    pub position: Position,
}

impl Environment {
    pub fn of(context: &NativeCallContext<'_>) -> Self {
        let global = context.global_runtime_state();
        Self {
            libraries: global.lib.to_vec(),
            imports: global.scan_imports_raw().map(|(name, module)| (name.clone(), module.clone())).collect(),
            constants: global.constants.clone().unwrap_or_default(),
            source: global.source.clone(),
            call_depth: global.level,
            position: context.call_position(),
        }
    }

    /// Lets `work` call a script's functions from here.
    pub fn enter<T>(&self, engine: &Engine, work: impl FnOnce(&NativeCallContext<'_>) -> T) -> T {
        work(&NativeCallContext::new_with_all_fields(engine, "", None, &self.state(engine), self.position))
    }

    /// Lets a closure see all this wherever it is called, as if it had been made here.
    pub fn bind(&self, engine: &Engine, closure: FnPtr) -> Dynamic {
        let literal = Expr::DynamicConstant(Box::new(closure.into()), Position::NONE);
        literal.get_literal_value(Some(&self.state(engine))).unwrap_or_default()
    }

    fn state(&self, engine: &Engine) -> GlobalRuntimeState {
        let mut global = engine.new_global_runtime_state();
        global.lib.extend(self.libraries.iter().cloned());
        self.imports.iter().for_each(|(name, module)| global.push_import(name.clone(), module.clone()));
        (global.constants, global.source) = (Some(self.constants.clone()), self.source.clone());
        global.level = self.call_depth;
        global
    }
}

/// A script's function that a key or a step calls, with what it could see when it was handed over.
pub(crate) struct Handler(FnPtr, Environment);

impl Handler {
    pub(in crate::script) fn new(function: FnPtr, context: &NativeCallContext<'_>) -> Self {
        Self(function, Environment::of(context))
    }

    pub(in crate::script) fn call(&self, engine: &Engine) -> Evaluated {
        self.call_with(engine, Vec::new())
    }

    pub(in crate::script) fn call_with(&self, engine: &Engine, arguments: Vec<Dynamic>) -> Evaluated {
        self.1.enter(engine, |context| self.0.call_within_context(context, arguments))
    }
}

/// Calls a function as Rhai's `filter` does. It may take the `item` as `this`, or after the map's
/// `key`; and then an array's `index`.
pub(in crate::script) fn call_on_item<const KEYS: usize, const INDICES: usize>(
    function: &FnPtr,
    context: &NativeCallContext<'_>,
    key: [Dynamic; KEYS],
    item: &mut Dynamic,
    index: [Dynamic; INDICES],
) -> Evaluated {
    function.call_raw_with_extra_args(context.fn_name(), context, Some(item), key, index, Some(KEYS))
}

/// A program that runs the statements of `code`. It shares the `functions` and `constants` without a copy.
pub(in crate::script) fn program(
    functions: Rc<Module>,
    constants: Constants,
    imports: NamedModules,
    mut code: AST,
) -> AST {
    let preamble = hook(Position::NONE, [], move |context, _| {
        let global = context.global_runtime_state_mut();
        global.constants = Some(constants.clone());
        imports.iter().for_each(|(name, module)| global.push_import(name.clone(), module.clone()));
        // Rhai keeps no constants for a program without functions, but a later run may define some.
        if global.lib.iter().all(|library| library.is_empty()) {
            let mut not_empty = Module::new();
            not_empty.set_var("", ());
            global.lib.push(not_empty.into());
        }
        Ok(Dynamic::UNIT)
    });
    let mut program = AST::new([Stmt::Expr(preamble.into())], functions);
    code.clear_functions();
    program.combine(code);
    program
}

/// The run that has come to an `import`. The default is none.
#[derive(Default)]
pub(in crate::script) struct Importer<'a>(Option<&'a mut GlobalRuntimeState>);

impl Importer<'_> {
    pub fn is_in_function(&self) -> bool {
        self.0.as_ref().is_some_and(|global| global.level > 0)
    }

    pub fn run_as_module(self, engine: &Engine, program: &AST) -> Result<Module, Box<EvalAltResult>> {
        let mut fresh = engine.new_global_runtime_state();
        let global = self.0.unwrap_or(&mut fresh);
        // Rhai keeps constants for functions only outside all blocks, and would count those around the import.
        let blocks = std::mem::take(&mut global.scope_level);
        let module = Module::eval_ast_as_new_raw(engine, &mut Scope::new(), global, program);
        global.scope_level = blocks;
        module
    }
}

/// Has `import` give the module for each path.
pub(in crate::script) fn on_import(
    engine: &mut Engine,
    import: impl Fn(&Engine, Importer<'_>, &str, Position) -> Imported + 'static,
) {
    struct Resolver<F>(F);
    impl<F: Fn(&Engine, Importer<'_>, &str, Position) -> Imported> ModuleResolver for Resolver<F> {
        fn resolve(&self, engine: &Engine, _: Option<&str>, path: &str, position: Position) -> Imported {
            self.0(engine, Importer(None), path, position)
        }

        fn resolve_raw(
            &self,
            engine: &Engine,
            global: &mut GlobalRuntimeState,
            _: &mut Scope<'_>,
            path: &str,
            position: Position,
        ) -> Imported {
            self.0(engine, Importer(Some(global)), path, position)
        }
    }
    engine.set_module_resolver(Resolver(import));
}
