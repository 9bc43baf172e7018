//! `import`, under the file policy, relative to the importing file, and without cycles.

use std::rc::Rc;

use rhai::{Engine, EvalAltResult, GlobalRuntimeState, Module, ModuleResolver, Position, Scope};

use super::failure::Outcome;
use super::host::Host;
use super::imports::KEPT;
use super::sources::read_script;
use super::{compile, files};
use crate::error::{ErrorKind, Result, bail};

const MAX_DEPTH: usize = 64;

pub(super) struct Resolver(pub Rc<Host>);

impl Resolver {
    fn import(
        &self,
        engine: &Engine,
        global: &mut GlobalRuntimeState,
        name: &str,
        position: Position,
    ) -> Outcome<Rc<Module>> {
        let host = &self.0;
        if let Some(module) =
            name.strip_prefix(KEPT).and_then(|name| host.imports.borrow().kept.get(name).cloned())
        {
            return Ok(module);
        }
        let folder = host.origins.borrow().folder_of_import(position);
        let path = folder.join(if name.ends_with(".rhai") { name.into() } else { format!("{name}.rhai") });
        let real = files::resolve(&path)?;
        let source = {
            let mut imports = host.imports.borrow_mut();
            if let Some(module) = imports.loaded.get(&real) {
                return Ok(module.clone());
            }
            if imports.loading.contains(&real) {
                bail!("the imports form a cycle: {} is still being imported", path.display());
            }
            if imports.loading.len() >= MAX_DEPTH {
                bail!("imports nest more than {MAX_DEPTH} deep");
            }
            let file = host.files.borrow_mut().open(&path);
            // A file that is missing is watched too, since it may be about to be written.
            if file.as_ref().err().is_none_or(|error| error.kind() == ErrorKind::Io) {
                imports.on_file.iter().for_each(|hear| hear(&path));
            }
            let source = read_script(&path, Ok(file?))?;
            imports.loading.push(real.clone());
            source
        };
        // Errors and functions name their file by this.
        let id = real.to_string_lossy();
        let placed = host.origins.borrow_mut().place(source, "", Some(&id));
        let module = placed.map(|(unit, code)| {
            let mut ast = compile::compile(engine, &code)?;
            ast.set_source(&*id);
            host.origins.borrow_mut().note_functions(&unit, &ast);
            Module::eval_ast_as_new_raw(engine, &mut Scope::new(), global, &ast)
        });
        host.imports.borrow_mut().loading.pop();
        let module = Rc::new(
            module?.map_err(|error| Box::new(EvalAltResult::ErrorInModule(id.into(), error, position)))?,
        );
        host.imports.borrow_mut().loaded.insert(real, module.clone());
        Ok(module)
    }
}

impl ModuleResolver for Resolver {
    fn resolve(
        &self,
        engine: &Engine,
        _: Option<&str>,
        name: &str,
        position: Position,
    ) -> Result<Rc<Module>, Box<EvalAltResult>> {
        self.resolve_raw(engine, &mut engine.new_global_runtime_state(), &mut Scope::new(), name, position)
    }

    fn resolve_raw(
        &self,
        engine: &Engine,
        global: &mut GlobalRuntimeState,
        _: &mut Scope<'_>,
        name: &str,
        position: Position,
    ) -> Result<Rc<Module>, Box<EvalAltResult>> {
        let module = self
            .import(engine, global, name, position)
            .map_err(|failure| failure.into_rhai(&self.0, position))?;
        let mut imports = self.0.imports.borrow_mut();
        if global.level == 0 && imports.loading.is_empty() {
            imports.by_position.insert(position, module.clone());
        }
        Ok(module)
    }
}
