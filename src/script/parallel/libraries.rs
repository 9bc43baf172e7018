//! Libraries of functions as text, for another thread to compile. Rhai names a closure by a hash of
//! its code, so it has the same name there.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::rc::Rc;
use std::sync::Arc;

use rhai::Module;

use crate::script::failure::Outcome;
use crate::script::host::{Host, Runtime};
use crate::script::internals::{ScriptFunction, Signature, library_of};
use crate::script::syntax::parse;

pub(super) struct LibraryText {
    id: Option<String>,
    /// Each with the code that it is in.
    functions: Vec<(Signature, Arc<str>)>,
}

/// Gives nothing if the code of any function is not known.
pub(super) fn describe(libraries: &[Rc<Module>], host: &Host) -> Option<Vec<LibraryText>> {
    let definitions = host.code.definitions.borrow();
    let text_of = |library: &Rc<Module>| {
        let functions = ScriptFunction::all_in(library)
            .map(|function| Some((function.signature(), definitions.code_of(&function)?.clone())));
        Some(LibraryText { id: library.id().map(String::from), functions: functions.collect::<Option<_>>()? })
    };
    libraries.iter().map(text_of).collect()
}

pub(super) fn compile(texts: &[LibraryText], runtime: Runtime<'_>) -> Outcome<Vec<Rc<Module>>> {
    let mut compiled: HashMap<*const str, HashMap<Signature, ScriptFunction>> = HashMap::new();
    let mut libraries = Vec::new();
    for LibraryText { id, functions } in texts {
        let mut library = Module::new();
        library.set_id(id.as_deref().unwrap_or_default());
        for (wanted, code) in functions {
            if let Entry::Vacant(entry) = compiled.entry(Arc::as_ptr(code)) {
                let ast = parse::compile(runtime.engine, code)?;
                let all =
                    ScriptFunction::all_in(library_of(&ast)).map(|function| (function.signature(), function));
                entry.insert(all.collect());
            }
            if let Some(function) = compiled[&Arc::as_ptr(code)].get(wanted) {
                function.add_to(&mut library);
            }
        }
        libraries.push(library.into());
    }
    Ok(libraries)
}
