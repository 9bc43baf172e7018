//! The functions, constants and modules that a call can see, packed so that each item gets its own.
//! A module is put together from its parts, so its statements do not run again.

use std::cell::RefCell;
use std::collections::hash_map::Entry;
use std::collections::{BTreeMap, HashMap};
use std::path::PathBuf;
use std::rc::Rc;
use std::sync::Arc;

use rhai::{AST, Dynamic, ImmutableString, Module, Position};

use crate::error::Result;
use crate::script::failure::Outcome;
use crate::script::host::{Host, Runtime};
use crate::script::internals::{Constants, Environment, Importer, ScriptFunction, Signature, library_of};
use crate::script::sources::definitions::ModuleScope;
use crate::script::sources::preparing;
use crate::script::sources::resolver;
use crate::script::values::packed::{Packed, Packer, Unpacker};

type Named<T> = Vec<(String, T)>;

/// Functions come in libraries, each a file's or all that the REPL has kept. Libraries are named by their
/// index in a list that each thread has for itself, and modules by their index in `modules`.
pub(super) struct Surroundings {
    libraries: Vec<usize>,
    imports: Named<usize>,
    constants: Named<Packed>,
    /// The files that have been imported in this run, and so are not run again.
    loaded: Vec<(PathBuf, usize)>,
    /// Each comes after those that it imports.
    modules: Vec<PackedModule>,
    source: Option<String>,
    call_depth: usize,
    position: Position,
}

enum PackedModule {
    Script {
        id: String,
        library: usize,
        imports: Named<usize>,
        constants: Named<Packed>,
        exports: Named<Packed>,
    },
    /// The host's, which is kept among the libraries.
    Native(usize),
}

/// One thread's copy.
pub(super) struct Unpacked {
    pub environment: Environment,
    pub loaded: BTreeMap<PathBuf, Rc<Module>>,
}

struct Collector<'a> {
    host: &'a Host,
    packer: &'a mut Packer,
    libraries: Vec<Rc<Module>>,
    modules: Vec<PackedModule>,
    module_indices: HashMap<*const Module, usize>,
}

impl Collector<'_> {
    fn library(&mut self, library: &Rc<Module>) -> usize {
        self.libraries.iter().position(|known| Rc::ptr_eq(known, library)).unwrap_or_else(|| {
            self.libraries.push(library.clone());
            self.libraries.len() - 1
        })
    }

    fn values<'v>(&mut self, values: impl Iterator<Item = (&'v str, &'v Dynamic)>) -> Result<Named<Packed>> {
        values.map(|(name, value)| Ok((name.into(), self.packer.pack(value)?))).collect()
    }

    fn constants(&mut self, constants: &Constants) -> Result<Named<Packed>> {
        self.values(constants.borrow().iter().map(|(name, value)| (name.as_str(), value)))
    }

    fn imports<'m>(
        &mut self,
        imports: impl Iterator<Item = (&'m str, &'m Rc<Module>)>,
    ) -> Result<Named<usize>> {
        imports.map(|(name, module)| Ok((name.into(), self.module(module)?))).collect()
    }

    fn module(&mut self, module: &Rc<Module>) -> Result<usize> {
        if let Some(&index) = self.module_indices.get(&Rc::as_ptr(module)) {
            return Ok(index);
        }
        let scope = self.host.code.definitions.borrow().scope_of(module).cloned();
        let packed = match scope {
            Some(ModuleScope { functions, constants }) => PackedModule::Script {
                id: module.id().unwrap_or_default().into(),
                library: self.library(&functions),
                imports: self.imports(module.iter_sub_modules())?,
                constants: self.constants(&constants)?,
                exports: self.values(module.iter_var())?,
            },
            None => PackedModule::Native(self.library(module)),
        };
        self.module_indices.insert(Rc::as_ptr(module), self.modules.len());
        self.modules.push(packed);
        Ok(self.modules.len() - 1)
    }
}

impl Surroundings {
    /// Also returns this thread's libraries.
    pub fn pack(
        environment: &Environment,
        host: &Host,
        packer: &mut Packer,
    ) -> Result<(Self, Vec<Rc<Module>>)> {
        let (libraries, modules, module_indices) = Default::default();
        let mut collector = Collector { host, packer, libraries, modules, module_indices };
        let libraries = environment.libraries.iter().map(|library| collector.library(library)).collect();
        let imports =
            collector.imports(environment.imports.iter().map(|(name, module)| (name.as_str(), module)))?;
        let constants = collector.constants(&environment.constants)?;
        let file = |(path, module): (&PathBuf, _)| Ok((path.clone(), collector.module(module)?));
        let loaded = host.code.imports.borrow().loaded.iter().map(file).collect::<Result<_>>()?;
        let surroundings = Self {
            libraries,
            imports,
            constants,
            loaded,
            modules: collector.modules,
            source: environment.source.as_ref().map(ToString::to_string),
            call_depth: environment.call_depth,
            position: environment.position,
        };
        Ok((surroundings, collector.libraries))
    }

    pub fn unpack(
        &self,
        runtime: Runtime<'_>,
        libraries: &[Rc<Module>],
        unpacker: &mut Unpacker<'_>,
    ) -> Outcome<Unpacked> {
        let mut values = |values: &Named<Packed>| -> Result<BTreeMap<ImmutableString, Dynamic>> {
            values.iter().map(|(name, value)| Ok((name.into(), unpacker.unpack(value)?))).collect()
        };
        let mut modules: Vec<Rc<Module>> = Vec::new();
        for module in &self.modules {
            modules.push(match module {
                PackedModule::Native(library) => libraries[*library].clone(),
                PackedModule::Script { id, library, imports, constants, exports } => {
                    let constants = Rc::new(RefCell::new(values(constants)?));
                    let scope = ModuleScope { functions: libraries[*library].clone(), constants };
                    let imports = imports.iter().map(|(name, index)| (name.into(), modules[*index].clone()));
                    let parts =
                        resolver::Parts { id, scope, imports: imports.collect(), exports: values(exports)? };
                    resolver::make_module(runtime, Importer::default(), parts, AST::empty())?
                }
            });
        }
        let environment = Environment {
            libraries: self.libraries.iter().map(|&index| libraries[index].clone()).collect(),
            imports: self
                .imports
                .iter()
                .map(|(name, index)| (name.into(), modules[*index].clone()))
                .collect(),
            constants: Rc::new(RefCell::new(values(&self.constants)?)),
            source: self.source.as_ref().map(Into::into),
            call_depth: self.call_depth,
            position: self.position,
        };
        let loaded =
            self.loaded.iter().map(|(path, index)| (path.clone(), modules[*index].clone())).collect();
        Ok(Unpacked { environment, loaded })
    }
}

/// A library for another thread to compile. Rhai names a closure by a hash of its code, so it has the same name there.
pub(super) struct LibraryText {
    id: Option<String>,
    /// Each with the code that it is in.
    functions: Vec<(Signature, Arc<str>)>,
}

/// Gives nothing if the code of any function is not known.
pub(super) fn libraries_as_text(libraries: &[Rc<Module>], host: &Host) -> Option<Vec<LibraryText>> {
    let definitions = host.code.definitions.borrow();
    let text_of = |library: &Rc<Module>| {
        let functions = ScriptFunction::all_in(library)
            .map(|function| Some((function.signature(), definitions.code_of(&function)?.clone())));
        Some(LibraryText { id: library.id().map(String::from), functions: functions.collect::<Option<_>>()? })
    };
    libraries.iter().map(text_of).collect()
}

pub(super) fn compile_libraries(texts: &[LibraryText], runtime: Runtime<'_>) -> Outcome<Vec<Rc<Module>>> {
    let mut compiled: HashMap<*const str, HashMap<Signature, ScriptFunction>> = HashMap::new();
    let mut libraries = Vec::new();
    for LibraryText { id, functions } in texts {
        let mut library = Module::new();
        library.set_id(id.as_deref().unwrap_or_default());
        for (wanted, code) in functions {
            if let Entry::Vacant(entry) = compiled.entry(Arc::as_ptr(code)) {
                let ast = preparing::compile(runtime.engine, code)?;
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
