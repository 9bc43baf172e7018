//! [`Code`]: what compiling and running scripts has left behind.

use std::cell::RefCell;

use rhai::AST;

use super::variables::Variables;
use crate::error::Error;
use crate::script::sources::definitions::Definitions;
use crate::script::sources::imports::Imports;
use crate::script::sources::origins::Origins;

#[derive(Default)]
pub(crate) struct Code {
    /// The variables, and those of lines typed in a game that a script has opened.
    pub scopes: [RefCell<Variables>; 2],
    /// The names of those at a breakpoint, while it lasts.
    pub(in crate::script) paused_variables: RefCell<Option<Variables>>,
    pub functions: RefCell<AST>,
    pub imports: RefCell<Imports>,
    pub(in crate::script) args: RefCell<Vec<String>>,
    pub(in crate::script) definitions: RefCell<Definitions>,
    pub(in crate::script) origins: RefCell<Origins>,
    /// A script sees only an error's message, so its kind is kept here.
    pub(in crate::script) last_error: RefCell<Option<Error>>,
}

impl Code {
    pub(super) fn args_array(&self) -> rhai::Array {
        self.args.borrow().iter().map(Into::into).collect()
    }

    /// Looks at the variables that a line which is typed now would have.
    pub fn with_variables<T: Default>(&self, look: impl FnOnce(&Variables) -> T) -> T {
        let (paused, free) =
            (self.paused_variables.borrow(), self.scopes.iter().find_map(|scope| scope.try_borrow().ok()));
        paused.as_ref().or(free.as_deref()).map(look).unwrap_or_default()
    }

    /// Forgets all that scripts have defined.
    pub(in crate::script) fn forget(&self) {
        // A closure among the constants holds them all, so they would keep each other.
        self.scopes.iter().for_each(|scope| drop(scope.take().constants.take()));
        drop((self.functions.take(), self.definitions.take(), self.origins.take(), self.imports.take()));
    }
}
