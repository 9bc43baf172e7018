//! From a script's closures to a model's [`Code`].
//!
//! Only what the closures may use is kept, since the code is saved and passed on. That is judged by the names in
//! their text, which finds too much rather than too little.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::{Range, RangeInclusive};
use std::rc::Rc;

use rhai::{Blob, Dynamic, FnPtr, Module, NativeCallContext};

use super::excerpts::{self, WrittenClosure, line_and_column};
use crate::error::{Error, Result, bail};
use crate::int::Int;
use crate::model::code::{self, Closure, Excerpt, Named, Value};
use crate::model::{Code, Number};
use crate::script::failure::{HINT, Outcome};
use crate::script::host::{Host, Runtime, When};
use crate::script::internals::{Constants, Environment, NamedModules, ScriptFunction, Signature};
use crate::script::sources::Unit;
use crate::script::syntax::lexer::{self, Piece, Token, text_at};
use crate::script::values::packed::{Packed, Packer};
use crate::script::values::{self, Point};

/// The script or one of its libraries, and what has been kept of it so far.
#[derive(Default)]
struct Scope {
    /// A later one's functions hide those of an earlier one.
    libraries: Vec<Rc<Module>>,
    constants: Constants,
    imports: Vec<(String, usize)>,
    /// Absent for the script.
    module: Option<Rc<Module>>,
    functions: BTreeSet<Signature>,
    files: Vec<File>,
    kept: code::Module,
}

struct File {
    unit: Rc<Unit>,
    closures: Option<Vec<WrittenClosure>>,
    spans: Vec<Range<usize>>,
}

struct Keeper<'a> {
    runtime: Runtime<'a>,
    /// Each comes after those that it imports.
    scopes: Vec<Scope>,
    packer: Packer,
    variables: Vec<Value>,
    /// Those in the text so far, and those of them that stand beside a `::`.
    names: BTreeSet<String>,
    path_names: BTreeSet<String>,
    /// Whether the text works out the name of a function, which may then be any.
    calls_any: bool,
}

/// The code for a closure in each phase, with the values that their variables have now.
pub(in crate::script) fn code_of(
    phases: &[FnPtr],
    context: &NativeCallContext<'_>,
    host: &Host,
) -> Outcome<Code> {
    let (scopes, packer, variables, names, path_names) = Default::default();
    let runtime = Runtime { engine: context.engine(), host };
    let mut keeper = Keeper { runtime, scopes, packer, variables, names, path_names, calls_any: false };
    let Environment { libraries, imports, constants, .. } = Environment::of(context);
    let imports = keeper.add_imports(imports);
    // A closure may come from a library that has no name here.
    host.code.imports.borrow().loaded.values().for_each(|module| _ = keeper.add_module(module.clone()));
    keeper.scopes.push(Scope { libraries, constants, imports, ..Scope::default() });

    let phases = phases.iter().map(|phase| keeper.keep(&phase.clone().into())).collect::<Outcome<_>>()?;
    while keeper.keep_more()? {}
    let args = if keeper.names.contains("ARGS") { host.code.args.borrow().clone() } else { Vec::new() };
    let modules = keeper.scopes.into_iter().map(Scope::finish).collect();
    Ok(Code { phases, variables: keeper.variables, modules, args })
}

impl Keeper<'_> {
    /// The host's own modules have no source, and are left out.
    fn add_imports(&mut self, imports: NamedModules) -> Vec<(String, usize)> {
        imports
            .into_iter()
            .filter_map(|(name, module)| Some((name.into(), self.add_module(module)?)))
            .collect()
    }

    fn add_module(&mut self, module: Rc<Module>) -> Option<usize> {
        let is_it = |scope: &Scope| scope.module.as_ref().is_some_and(|own| Rc::ptr_eq(own, &module));
        self.scopes.iter().position(is_it).or_else(|| {
            let own = self.runtime.host.code.definitions.borrow().scope_of(&module)?.clone();
            let imports = module.iter_sub_modules().map(|(name, module)| (name.into(), module.clone()));
            let imports = self.add_imports(imports.collect());
            let (libraries, constants) = (vec![own.functions], own.constants);
            self.scopes.push(Scope {
                libraries,
                constants,
                imports,
                module: Some(module),
                ..Scope::default()
            });
            Some(self.scopes.len() - 1)
        })
    }

    /// Keeps what the names so far may stand for. Returns whether there was any.
    fn keep_more(&mut self) -> Outcome<bool> {
        let mut has_grown = false;
        while let Some(variable) = self.packer.captured.get_mut(self.variables.len()) {
            let packed = std::mem::replace(&mut variable.value, Packed::Unit);
            let value = self.value(&packed, 0)?;
            self.variables.push(value);
        }
        for index in 0..self.scopes.len() {
            for library in self.scopes[index].libraries.clone().iter().rev() {
                let mut signatures: Vec<_> =
                    ScriptFunction::all_in(library).map(|own| own.signature()).collect();
                signatures.sort();
                for signature in signatures {
                    let is_used =
                        self.names.contains(&signature.0) || self.calls_any && lexer::is_name(&signature.0);
                    if is_used && self.scopes[index].functions.insert(signature.clone()) {
                        let file = self.file_with(index, library, &signature)?;
                        let text = &self.scopes[index].files[file].unit.source.text;
                        for span in excerpts::functions_named(text, &signature.0, signature.1) {
                            self.keep_text(index, file, span)?;
                        }
                        has_grown = true;
                    }
                }
            }
            for name in self.path_names.clone() {
                has_grown |= self.keep_member(index, name)?;
            }
        }
        Ok(has_grown)
    }

    /// Keeps the import, the constant and the export of this name. Returns whether a value was new.
    fn keep_member(&mut self, index: usize, name: String) -> Outcome<bool> {
        let Scope { imports, constants, module, kept, .. } = &mut self.scopes[index];
        kept.imports.extend(imports.iter().filter(|(own, _)| *own == name).cloned());
        if kept.constants.contains_key(&name) || kept.exports.contains_key(&name) {
            return Ok(false);
        }
        let constant = constants.borrow().get(name.as_str()).cloned();
        let export = module.as_ref().and_then(|module| module.get_var(&name));
        let mut keep = |value: Option<Dynamic>| value.map(|value| self.keep(&value)).transpose();
        let (constant, export) = (keep(constant)?, keep(export)?);
        let (is_new, kept) = (constant.is_some() || export.is_some(), &mut self.scopes[index].kept);
        kept.constants.extend(constant.map(|value| (name.clone(), value)));
        kept.exports.extend(export.map(|value| (name, value)));
        Ok(is_new)
    }

    /// The index of the file in which a function is written, among those of its scope.
    fn file_with(&mut self, scope: usize, library: &Module, signature: &Signature) -> Result<usize> {
        let (wanted, module) = (signature.clone(), library.id().unwrap_or_default().to_owned());
        let unit = self.runtime.on_script_thread(When::AtOnce, move |runtime| {
            let unit = runtime.host.code.origins.borrow().unit_with(&wanted, &module);
            unit.map(Rc::unwrap_or_clone).ok_or_else(no_source)
        })?;
        let files = &mut self.scopes[scope].files;
        let is_it = |file: &File| {
            let (own, source) = (&file.unit, &unit.source);
            (&own.source.name, own.padding, &own.source.text) == (&source.name, unit.padding, &source.text)
        };
        Ok(files.iter().position(is_it).unwrap_or_else(|| {
            files.push(File { unit: unit.into(), closures: None, spans: Vec::new() });
            files.len() - 1
        }))
    }

    fn keep_text(&mut self, scope: usize, file: usize, span: Range<usize>) -> Result<()> {
        let File { unit, spans, .. } = &mut self.scopes[scope].files[file];
        let pieces: Vec<Piece<'_>> = lexer::pieces(&unit.source.text[span.clone()]).collect();
        let text = |index: usize, distance: isize| text_at(&pieces, index.wrapping_add_signed(distance));
        for (index, piece) in pieces.iter().enumerate().filter(|(_, piece)| piece.token == Token::Name) {
            if piece.text == "import" {
                let (line, _) = line_and_column(&unit.source, span.start + piece.start);
                bail!(
                    "a model reads no files, so it cannot run the `import` on line {line}{HINT}\
                     move that to the top of the file"
                );
            }
            self.names.insert(piece.text.into());
            if [-2, 1].iter().any(|&at| (text(index, at), text(index, at + 1)) == (":", ":")) {
                self.path_names.insert(piece.text.into());
            }
            if piece.text == "Fn" {
                let name =
                    pieces.get(index + 2).filter(|_| text(index, 3) == ")").and_then(Piece::plain_string);
                self.calls_any |= name.is_none();
                self.names.extend(name.map(String::from));
            }
        }
        spans.push(span);
        Ok(())
    }

    fn keep(&mut self, value: &Dynamic) -> Outcome<Value> {
        let packed = self.packer.pack(value)?;
        self.value(&packed, 0)
    }

    fn values(&mut self, items: &[Packed], depth: usize) -> Outcome<Vec<Value>> {
        items.iter().map(|item| self.value(item, depth + 1)).collect()
    }

    fn value(&mut self, packed: &Packed, depth: usize) -> Outcome<Value> {
        if depth > Code::MAX_DEPTH {
            bail!("a model cannot keep a value that is nested more than {} deep", Code::MAX_DEPTH);
        }
        Ok(match packed {
            Packed::Unit => Value::Unit,
            Packed::Int(number) => Value::Number(Number::Whole(*number)),
            Packed::Float(number) => Value::Number(Number::Real(*number)),
            Packed::Text(text) => Value::Text(text.to_string()),
            Packed::Array(items) => Value::Array(self.values(items, depth)?),
            Packed::Map(entries) => {
                let entries =
                    entries.iter().map(|(key, item)| Ok((key.to_string(), self.value(item, depth + 1)?)));
                Value::Map(entries.collect::<Outcome<_>>()?)
            }
            Packed::Function(function) => {
                let held = self.values(&function.1, depth)?;
                self.function(&function.0, held)?
            }
            Packed::Captured(index) => Value::Variable(*index),
            Packed::Tagged(tag, packed) => Value::Tagged(*tag, self.value(packed, depth + 1)?.into()),
            Packed::Plain(make) => plain(&make())?,
            Packed::Foreign(index) => plain(&self.packer.foreign[*index])?,
        })
    }

    /// `held` are the variables that it captured, and then the arguments that it is curried with.
    fn function(&mut self, name: &str, held: Vec<Value>) -> Outcome<Value> {
        if lexer::is_name(name) {
            self.names.insert(name.into());
            return Ok(Value::Function(name.into(), held));
        }
        let in_scope = |(index, scope): (usize, &Scope)| {
            scope.libraries.iter().rev().find_map(|library| {
                Some((index, library.clone(), ScriptFunction::named([&**library], name).next()?))
            })
        };
        let (module, library, function) =
            self.scopes.iter().enumerate().rev().find_map(in_scope).ok_or_else(no_source)?;
        let file = self.file_with(module, &library, &function.signature())?;
        let File { unit, closures, .. } = &mut self.scopes[module].files[file];
        let closures = match closures {
            Some(closures) => closures,
            None => closures.insert(excerpts::closures_in(unit, self.runtime.engine)?),
        };
        let written = closures.iter().find(|closure| closure.name == name).ok_or_else(no_source)?;
        let (line, column) = line_and_column(&unit.source, written.start);
        let mut held = held.into_iter();
        let captured: Named<_> = written.captured.iter().cloned().zip(&mut held).collect();
        let span = excerpts::closure_at(&unit.source.text, written.start);
        self.keep_text(module, file, span)?;
        Ok(Value::Closure(Closure { module, file, line, column, captured, curried: held.collect() }.into()))
    }
}

impl Scope {
    fn finish(self) -> code::Module {
        let file = |File { unit, spans, .. }| {
            let (ends, mut done): (BTreeMap<_, _>, _) =
                (spans.iter().map(|span| (span.start, span.end)).collect(), 0);
            let mut excerpts = Vec::new();
            for (start, end) in ends {
                if start >= done {
                    let (line, column) = line_and_column(&unit.source, start);
                    excerpts.push(Excerpt { line, column, text: unit.source.text[start..end].into() });
                    done = end;
                }
            }
            code::File { name: unit.source.name.clone(), excerpts }
        };
        code::Module { files: self.files.into_iter().map(file).collect(), ..self.kept }
    }
}

fn no_source() -> Error {
    Error::invalid(
        "a model is kept as source, and that of its closure is not at hand; run the script in a Sandbox",
    )
}

fn plain(value: &Dynamic) -> Result<Value> {
    fn of<T: Clone + 'static>(value: &Dynamic, convert: fn(T) -> Value) -> Option<Value> {
        value.read_lock::<T>().map(|own| convert(own.clone()))
    }
    let kept = of(value, Value::Bool)
        .or_else(|| of(value, Value::Char))
        .or_else(|| of::<Blob>(value, Value::Blob))
        .or_else(|| of(value, |number: Int| Value::Big(number.to_string())))
        .or_else(|| of(value, |range: Range<i64>| Value::Range(range.start, range.end)))
        .or_else(|| {
            of(value, |range: RangeInclusive<i64>| Value::InclusiveRange(*range.start(), *range.end()))
        })
        .or_else(|| of(value, |Point { x, y, state }| Value::Point(x, y, state)));
    kept.ok_or_else(|| {
        Error::invalid(format!(
            "a model cannot keep {}, which its closure uses{HINT}\
             it keeps numbers, strings, arrays, maps and functions; for a pattern, use its cells()",
            values::quote(value)
        ))
    })
}
