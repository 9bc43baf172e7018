//! `import`, under the file policy, relative to the importing file, and without cycles.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;
use std::sync::Arc;

use rhai::{AST, Dynamic, Engine, EvalAltResult, ImmutableString, Module, Position};

use super::definitions::ModuleScope;
use super::imports::{Fetched, KEPT};
use super::preparing;
use super::{Unit, read_script};
use crate::error::{ErrorKind, Result, bail};
use crate::script::failure::Outcome;
use crate::script::host::files;
use crate::script::host::{Host, Runtime, When};
use crate::script::internals;
use crate::script::internals::{Constants, Importer, NamedModules};
use crate::script::syntax::parse::parse;

pub(in crate::script) const MAX_DEPTH: usize = 64;

pub(in crate::script) fn install(engine: &mut Engine, host: Rc<Host>) {
    internals::on_import(engine, move |engine, importer, name, position| {
        let is_in_function = importer.is_in_function();
        let module = import(Runtime { engine, host: &host }, importer, name, position)
            .map_err(|failure| failure.into_rhai(&host, position))?;
        let mut imports = host.code.imports.borrow_mut();
        if !is_in_function && imports.loading.is_empty() {
            imports.by_position.insert(position, module.clone());
        }
        Ok(module)
    });
}

fn import(
    runtime: Runtime<'_>,
    importer: Importer<'_>,
    name: &str,
    position: Position,
) -> Outcome<Rc<Module>> {
    let host = runtime.host;
    if let Some(module) =
        name.strip_prefix(KEPT).and_then(|name| host.code.imports.borrow().kept.get(name).cloned())
    {
        return Ok(module);
    }
    let fetched =
        host.script_thread.borrow().is_some().then(|| fetch(runtime, name, position)).transpose()?;
    let (path, real) = match &fetched {
        Some(Fetched { path, real, .. }) => (path.clone(), real.clone()),
        None => locate(host, name, position)?,
    };
    {
        let imports = host.code.imports.borrow();
        if let Some(module) = imports.loaded.get(&real) {
            return Ok(module.clone());
        }
        if imports.loading.contains(&real) {
            bail!("the imports form a cycle: {} is still being imported", path.display());
        }
        if imports.loading.len() >= MAX_DEPTH {
            bail!("imports nest more than {MAX_DEPTH} deep");
        }
    }
    // Errors and functions name their file by this.
    let id = real.to_string_lossy();
    let compiled = match fetched {
        Some(Fetched { code, .. }) => preparing::compile(runtime.engine, &code?),
        None => read(host, &path, &id).map(|(unit, code)| runtime.compile(&unit, &code))?,
    };
    host.code.imports.borrow_mut().loading.push(real.clone());
    let module = compiled.and_then(|mut ast| {
        ast.set_source(&*id);
        let scope =
            ModuleScope { functions: internals::library_of(&ast).clone(), constants: Constants::default() };
        make_module(
            runtime,
            importer,
            Parts { id: &id, scope, imports: Vec::new(), exports: BTreeMap::new() },
            ast,
        )
    });
    host.code.imports.borrow_mut().loading.pop();
    let module =
        module.map_err(|error| Box::new(EvalAltResult::ErrorInModule(id.into(), error, position)))?;
    host.code.imports.borrow_mut().loaded.insert(real, module.clone());
    Ok(module)
}

/// An import may leave out the file's ending.
pub(in crate::script) fn import_path(folder: &Path, name: &str) -> PathBuf {
    folder.join(if name.ends_with(".rhai") { name.into() } else { format!("{name}.rhai") })
}

/// The path that an import names, and the place that it leads to.
fn locate(host: &Host, name: &str, position: Position) -> Result<(PathBuf, PathBuf)> {
    let folder = host.code.origins.borrow().folder_of_import(position);
    let path = import_path(&folder, name);
    files::resolve(&path).map(|real| (path, real))
}

fn read(host: &Host, path: &Path, id: &str) -> Result<(Rc<Unit>, String)> {
    let file = host.files.borrow_mut().open(path);
    // A file that is missing is watched too, since it may be about to be written.
    if file.as_ref().err().is_none_or(|error| error.kind() == ErrorKind::Io) {
        host.code.imports.borrow().on_file.iter().for_each(|hear| hear(path));
    }
    host.code.origins.borrow_mut().place(read_script(path, Ok(file?))?, "", Some(id))
}

/// A worker has the script's own thread read the file, since that is where its errors will be explained.
fn fetch(runtime: Runtime<'_>, name: &str, position: Position) -> Result<Fetched> {
    let key = (name.to_owned(), position);
    if let Some(fetched) = runtime.host.code.imports.borrow().fetched.get(&key) {
        return Ok(fetched.clone());
    }
    let name = name.to_owned();
    let fetched = runtime.on_script_thread(When::AtOnce, move |runtime| {
        let (path, real) = locate(runtime.host, &name, position)?;
        let code = read(runtime.host, &path, &real.to_string_lossy()).map(|(unit, code)| {
            if let Ok(ast) = parse(runtime.engine, &code) {
                runtime.host.code.origins.borrow_mut().note_functions(&unit, &ast);
            }
            Arc::from(code)
        });
        Ok(Fetched { path, real, code })
    })?;
    runtime.host.code.imports.borrow_mut().fetched.insert(key, fetched.clone());
    Ok(fetched)
}

/// What a module has before its statements run.
pub(in crate::script) struct Parts<'a> {
    pub id: &'a str,
    pub scope: ModuleScope,
    pub imports: NamedModules,
    pub exports: BTreeMap<ImmutableString, Dynamic>,
}

pub(in crate::script) fn make_module(
    runtime: Runtime<'_>,
    importer: Importer<'_>,
    Parts { id, scope, imports, exports }: Parts<'_>,
    statements: AST,
) -> Result<Rc<Module>, Box<EvalAltResult>> {
    let mut program =
        internals::program(scope.functions.clone(), scope.constants.clone(), imports, statements);
    program.set_source(id);
    let mut module = importer.run_as_module(runtime.engine, &program)?;
    for (name, value) in exports {
        module.set_var(name, value);
    }
    module.build_index();
    let module = Rc::new(module);
    runtime.host.code.definitions.borrow_mut().note_module(&module, scope);
    Ok(module)
}
