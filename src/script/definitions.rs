//! What functions and modules were made from. Rhai's cannot leave their thread, so another thread
//! makes its own from the same.

use std::cell::RefCell;
use std::collections::{BTreeMap, HashMap};
use std::rc::{Rc, Weak};
use std::sync::Arc;

use rhai::{AST, Dynamic, ImmutableString, Module, ScriptFuncDef};

/// What functions see as `global::NAME`.
pub(super) type Constants = Rc<RefCell<BTreeMap<ImmutableString, Dynamic>>>;

/// What a module's functions can see, and the module does not show.
#[derive(Clone)]
pub(super) struct Insides {
    /// All its functions, the private ones too.
    pub functions: Rc<Module>,
    pub constants: Constants,
}

/// Each thing is known by its address, which the `Weak` beside it keeps from being used again.
#[derive(Default)]
pub(super) struct Definitions {
    code: HashMap<*const ScriptFuncDef, (Weak<ScriptFuncDef>, Arc<str>)>,
    /// How many of those were alive when they were last counted.
    alive: usize,
    modules: Vec<(Weak<Module>, Insides)>,
}

impl Definitions {
    pub fn note_functions(&mut self, code: &str, ast: &AST) {
        if !ast.has_functions() {
            return;
        }
        if self.code.len() > 2 * self.alive {
            self.code.retain(|_, (function, _)| function.strong_count() > 0);
            self.alive = self.code.len();
        }
        let code = Arc::<str>::from(code);
        self.code.extend(
            ast.iter_fn_def().map(|function| (Rc::as_ptr(function), (Rc::downgrade(function), code.clone()))),
        );
    }

    /// The text that a function was compiled from, with all else that was compiled with it.
    pub fn code_of(&self, function: &Rc<ScriptFuncDef>) -> Option<&Arc<str>> {
        self.code.get(&Rc::as_ptr(function)).map(|(_, code)| code)
    }

    pub fn note_module(&mut self, module: &Rc<Module>, insides: Insides) {
        self.forget_unused_modules();
        self.modules.push((Rc::downgrade(module), insides));
    }

    pub fn forget_unused_modules(&mut self) {
        self.modules.retain(|(module, _)| module.strong_count() > 0);
    }

    pub fn insides_of(&self, module: &Rc<Module>) -> Option<&Insides> {
        self.modules
            .iter()
            .find(|(known, _)| known.as_ptr() == Rc::as_ptr(module))
            .map(|(_, insides)| insides)
    }
}
