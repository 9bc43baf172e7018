//! The modules that scripts have imported.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rhai::{AST, Module, Position};

use crate::error::Result;
use crate::script::internals;

/// Starts the name under which a kept module is imported again. No file name has it.
pub(in crate::script) const KEPT: char = '\u{1}';

type Listener = Box<dyn Fn(&Path)>;

/// A file that the script's own thread has found and read for a worker.
#[derive(Clone)]
pub(in crate::script) struct Fetched {
    pub path: PathBuf,
    pub real: PathBuf,
    pub code: Result<Arc<str>>,
}

#[derive(Default)]
pub(crate) struct Imports {
    pub(in crate::script) loading: Vec<PathBuf>,
    /// Each file runs once in a run.
    pub(in crate::script) loaded: BTreeMap<PathBuf, Rc<Module>>,
    /// What the running code's own top level has imported.
    pub(in crate::script) by_position: BTreeMap<Position, Rc<Module>>,
    /// The top-level imports of earlier runs, by the name they were given.
    pub(in crate::script) kept: BTreeMap<String, Rc<Module>>,
    /// By the name and the position of the import.
    pub(in crate::script) fetched: BTreeMap<(String, Position), Fetched>,
    /// Hears of every file that is about to be imported.
    pub on_file: Option<Listener>,
}

impl Imports {
    /// Code that brings back the imports of earlier runs.
    pub(in crate::script) fn prelude(&self) -> String {
        self.kept.keys().map(|name| format!("import \"\\x01{name}\" as {name};")).collect()
    }

    pub(in crate::script) fn end_run(&mut self, ast: &AST) {
        for (name, position) in internals::named_imports(ast) {
            self.kept
                .extend(self.by_position.get(&position).map(|module| (name.to_string(), module.clone())));
        }
        (self.loading, self.loaded, self.by_position) = Default::default();
    }
}
