//! What functions and modules were made from. Rhai's cannot leave their thread, so another thread
//! makes its own from the same.

use std::any::Any;
use std::collections::HashMap;
use std::rc::{Rc, Weak};
use std::sync::Arc;

use rhai::{AST, Module};

use crate::script::internals::{Constants, ScriptFunction, library_of};

/// What a module's functions can see, and the module does not show.
#[derive(Clone)]
pub(in crate::script) struct ModuleScope {
    /// All its functions, the private ones too.
    pub functions: Rc<Module>,
    pub constants: Constants,
}

/// Each thing is known by its address, which the `Weak` beside it keeps from being used again.
#[derive(Default)]
pub(in crate::script) struct Definitions {
    code: HashMap<usize, (Weak<dyn Any>, Arc<str>)>,
    /// How many of those were alive when they were last counted.
    alive: usize,
    modules: Vec<(Weak<Module>, ModuleScope)>,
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
        let functions = ScriptFunction::all_in(library_of(ast)).map(|function| function.identity());
        self.code.extend(functions.map(|function| (function.as_ptr().addr(), (function, code.clone()))));
    }

    /// The text that a function was compiled from, with all else that was compiled with it.
    pub fn code_of(&self, function: &ScriptFunction) -> Option<&Arc<str>> {
        self.code.get(&function.identity().as_ptr().addr()).map(|(_, code)| code)
    }

    pub fn note_module(&mut self, module: &Rc<Module>, scope: ModuleScope) {
        self.forget_unused_modules();
        self.modules.push((Rc::downgrade(module), scope));
    }

    pub fn forget_unused_modules(&mut self) {
        self.modules.retain(|(module, _)| module.strong_count() > 0);
    }

    pub fn scope_of(&self, module: &Rc<Module>) -> Option<&ModuleScope> {
        self.modules.iter().find(|(known, _)| known.as_ptr() == Rc::as_ptr(module)).map(|(_, scope)| scope)
    }
}
