//! From a model's [`Code`] back to closures that can be called.

use std::cell::RefCell;
use std::collections::BTreeMap;
use std::rc::Rc;

use rhai::{AST, Dynamic, FnPtr, ImmutableString, Module, Position};

use super::excerpts::{WrittenClosure, closures_in, line_and_column};
use crate::error::{Error, Result, bail};
use crate::int::Int;
use crate::model::code::{self, Closure, Named, Value};
use crate::model::{Code, Number};
use crate::script::errors;
use crate::script::failure::Outcome;
use crate::script::host::Runtime;
use crate::script::internals::{Constants, Environment, Importer, NamedModules, ScriptFunction, library_of};
use crate::script::sources::definitions::ModuleScope;
use crate::script::sources::{Source, Unit, resolver};
use crate::script::values::Point;
use crate::script::values::packed::{Captured, Packed, Unpacker};

/// The closure of each phase, and what they can see.
pub(super) struct Revived {
    pub phases: Vec<FnPtr>,
    /// One for each module. The script's is the last.
    pub environments: Vec<Environment>,
}

/// The closures of a file, by their line and column.
type Closures = BTreeMap<(u32, u32), WrittenClosure>;

/// Only definitions are taken from the text, and no statement of it runs.
pub(super) fn revive(code: &Code, runtime: Runtime<'_>) -> Outcome<Revived> {
    let (mut libraries, mut closures) = (Vec::new(), Vec::new());
    for (index, module) in code.modules.iter().enumerate() {
        let (mut library, id) = (Module::new(), module_id(code, index));
        library.set_id(id.as_deref().unwrap_or_default());
        let files = module.files.iter().map(|file| compile(file, id.as_deref(), &mut library, runtime));
        closures.push(files.collect::<Result<Vec<_>>>()?);
        libraries.push(Rc::new(library));
    }
    let variable =
        |value| Ok(Captured { value: packed(value, &closures)?, is_constant: true, holders: Vec::new() });
    let variables = code.variables.iter().map(variable).collect::<Result<Vec<_>>>()?;
    // A library's closure sees that library's functions, constants and imports.
    let environments = RefCell::new(Vec::<Environment>::new());
    let bind = |closure: FnPtr| {
        let has_it = |files: &Vec<Closures>| {
            files.iter().flat_map(Closures::values).any(|own| own.name == closure.fn_name())
        };
        let library = closures.iter().rposition(has_it).filter(|&index| module_id(code, index).is_some());
        match library.and_then(|index| environments.borrow().get(index).cloned()) {
            Some(environment) => environment.bind(runtime.engine, closure),
            None => closure.into(),
        }
    };
    let mut unpacker = Unpacker::new(&variables, &[], &libraries);
    unpacker.finish_function = &bind;
    let mut unpack = |value| unpacker.unpack(&packed(value, &closures)?);

    let mut modules = Vec::<Rc<Module>>::new();
    for (index, module) in code.modules.iter().enumerate() {
        let (id, constants, functions) =
            (module_id(code, index), Constants::default(), libraries[index].clone());
        let imports: NamedModules =
            module.imports.iter().map(|(name, &index)| (name.into(), modules[index].clone())).collect();
        environments.borrow_mut().push(Environment {
            libraries: vec![functions.clone()],
            imports: imports.clone(),
            constants: constants.clone(),
            source: id.as_ref().map(Into::into),
            call_depth: 0,
            position: Position::NONE,
        });
        let [own, exports] = [&module.constants, &module.exports].map(|values| {
            let values =
                values.iter().map(|(name, value)| Ok((name.into(), unpack(value)?.into_read_only())));
            values.collect::<Result<BTreeMap<ImmutableString, Dynamic>>>()
        });
        constants.replace(own?);
        if let Some(id) = &id {
            let parts = resolver::Parts {
                id,
                scope: ModuleScope { functions, constants },
                imports,
                exports: exports?,
            };
            modules.push(resolver::make_module(runtime, Importer::default(), parts, AST::empty())?);
        }
    }
    let function = |value| unpack(value)?.flatten().try_cast().ok_or_else(damaged);
    let phases = code.phases.iter().map(function).collect::<Result<_>>()?;
    Ok(Revived { phases, environments: environments.take() })
}

/// The script itself has none.
fn module_id(code: &Code, index: usize) -> Option<String> {
    (index + 1 < code.modules.len()).then(|| format!("library {index}"))
}

fn damaged() -> Error {
    Error::invalid("the model's code is damaged: a closure is not where it should be")
}

/// Adds a file's functions to a library.
fn compile(
    file: &code::File,
    module: Option<&str>,
    library: &mut Module,
    runtime: Runtime<'_>,
) -> Result<Closures> {
    let (first_line, text) = file.text()?;
    let source = Source { first_line, ..Source::typed(&file.name, &text) };
    let (unit, code) = runtime.host.code.origins.borrow_mut().place(source, "", module)?;
    let mut read = |unit: &Rc<Unit>| -> Outcome<Closures> {
        let ast = runtime.compile(unit, &code)?;
        ScriptFunction::all_in(library_of(&ast)).for_each(|function| function.add_to(library));
        let closures = closures_in(unit, runtime.engine)?.into_iter();
        Ok(closures.map(|closure| (line_and_column(&unit.source, closure.start), closure)).collect())
    };
    read(&unit).map_err(|failure| errors::explain(failure, runtime, Some(&unit), &Default::default()))
}

/// `closures` are by module, and then by file.
fn packed(value: &Value, closures: &[Vec<Closures>]) -> Result<Packed> {
    fn plain<T: Clone + Send + Sync + 'static>(value: T) -> Packed {
        Packed::Plain(Box::new(move || Dynamic::from(value.clone())))
    }
    let all = |items: &[Value]| items.iter().map(|item| packed(item, closures)).collect::<Result<Vec<_>>>();
    Ok(match value {
        Value::Unit => Packed::Unit,
        Value::Bool(is_true) => plain(*is_true),
        Value::Number(Number::Whole(number)) => Packed::Int(*number),
        Value::Number(Number::Real(number)) => Packed::Float(*number),
        Value::Big(digits) => plain(digits.parse::<Int>()?),
        Value::Char(letter) => plain(*letter),
        Value::Text(text) => Packed::Text(text.as_str().into()),
        Value::Blob(bytes) => plain(bytes.clone()),
        Value::Range(start, end) => plain(*start..*end),
        Value::InclusiveRange(start, end) => plain(*start..=*end),
        &Value::Point(x, y, state) => plain(Point { x, y, state }),
        Value::Array(items) => Packed::Array(all(items)?.into()),
        Value::Map(entries) => {
            let entries = entries.iter().map(|(key, item)| Ok((key.into(), packed(item, closures)?)));
            Packed::Map(entries.collect::<Result<_>>()?)
        }
        Value::Variable(index) => Packed::Captured(*index),
        Value::Tagged(tag, value) => Packed::Tagged(*tag, packed(value, closures)?.into()),
        Value::Function(name, curried) => {
            Packed::Function(Box::new((name.as_str().into(), all(curried)?.into())))
        }
        Value::Closure(closure) => {
            let Closure { module, file, line, column, captured, curried } = &**closure;
            let written = closures[*module][*file].get(&(*line, *column)).ok_or_else(damaged)?;
            let mut held = all(&in_order(captured, &written.captured)?)?;
            held.extend(all(curried)?);
            Packed::Function(Box::new((written.name.as_str().into(), held.into())))
        }
    })
}

fn in_order(captured: &Named<Value>, names: &[String]) -> Result<Vec<Value>> {
    let value = |name: &String| match captured.get(name) {
        Some(value) => Ok(value.clone()),
        None => bail!("the model's code is damaged: it has no value for `{name}`"),
    };
    names.iter().map(value).collect()
}
