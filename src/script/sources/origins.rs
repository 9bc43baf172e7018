//! Which source a position is in. Rhai's positions have no file.
//!
//! An error tells the functions and modules that it came through, and those are looked up here. An
//! `import` tells only its position, so sources in different folders are moved down by blank lines
//! until their imports are on different lines.

use std::collections::{BTreeMap, HashMap};
use std::ops::Range;
use std::path::PathBuf;
use std::rc::Rc;

use rhai::{AST, EvalAltResult as Rhai, Position};
use rustc_hash::{FxHashMap, FxHashSet};

use super::{Place, Source, Unit};
use crate::error::{Result, bail};
use crate::script::internals::{ScriptFunction, Signature, library_of};
use crate::script::syntax::parse::MAX_LINE;

struct Definition {
    function: ScriptFunction,
    unit: Rc<Unit>,
}

#[derive(Default)]
pub(in crate::script) struct Origins {
    /// By name, the oldest first.
    functions: HashMap<String, Vec<Definition>>,
    pub modules: HashMap<String, Rc<Unit>>,
    /// The folder for each line number that has had an import.
    import_lines: BTreeMap<usize, PathBuf>,
    /// Each name that stands before an opening bracket, in any source.
    written_calls: FxHashMap<Position, FxHashSet<String>>,
}

impl Origins {
    /// Returns the text to compile. A `prelude` takes a line before it.
    pub fn place(
        &mut self,
        source: Source,
        prelude: &str,
        module: Option<&str>,
    ) -> Result<(Rc<Unit>, String)> {
        let (code, line_starts) = source.code();
        let imports = lines_with_imports(&code);
        let moved = |padding: usize| imports.iter().map(move |line| (line + padding).min(MAX_LINE));
        let is_free = |line| self.import_lines.get(&line).is_none_or(|folder| *folder == source.folder);
        let (lines, namesakes) = (code.split('\n').count(), self.lines_of_namesakes(&code, module));
        let is_apart =
            |padding| namesakes.iter().all(|taken| padding >= taken.end || padding + lines <= taken.start);
        let mut paddings = usize::from(!prelude.is_empty())..MAX_LINE;
        let Some(padding) = paddings.find(|&padding| is_apart(padding) && moved(padding).all(is_free)) else {
            bail!("{} has imports on too many lines to tell them from other folders' imports", source.name);
        };
        self.import_lines.extend(moved(padding).map(|line| (line, source.folder.clone())));
        let unit = Rc::new(Unit { source, module: module.map(String::from), padding, lines, line_starts });
        self.modules.extend(module.map(|name| (name.into(), unit.clone())));
        Ok((unit, if padding == 0 { code } else { format!("{prelude}{}{code}", "\n".repeat(padding)) }))
    }

    /// The lines of short earlier entries that have a function of the same name as one in `code`.
    /// An error does not tell how many parameters its function had, so they must not overlap.
    fn lines_of_namesakes(&self, code: &str, module: Option<&str>) -> Vec<Range<usize>> {
        let names =
            code.split("fn ").skip(1).filter_map(|rest| rest.split_once('(')).map(|(name, _)| name.trim());
        let units = names.filter_map(|name| self.functions.get(name)).flatten().map(|found| &found.unit);
        let entries = units.filter(|unit| module.is_none() && unit.module.is_none() && unit.lines < 1000);
        entries.map(|unit| unit.padding..unit.padding + unit.lines).collect()
    }

    pub fn folder_of_import(&self, position: Position) -> PathBuf {
        let claim = self.import_lines.range(..=position.line().unwrap_or(0)).next_back();
        claim.map(|(_, folder)| folder.clone()).unwrap_or_default()
    }

    pub fn note_call(&mut self, name: String, position: Position) {
        self.written_calls.entry(position).or_default().insert(name);
    }

    /// Whether a call is spelt out at its position, by name or with `call`, and not made by a function such as `map`.
    pub fn is_written_call(&self, name: &str, position: Position) -> bool {
        self.written_calls.get(&position).is_some_and(|names| names.contains(name) || names.contains("call"))
    }

    pub fn note_functions(&mut self, unit: &Rc<Unit>, ast: &AST) {
        for function in ScriptFunction::all_in(library_of(ast)) {
            let known = self.functions.entry(function.name().into()).or_default();
            known.retain(|old| {
                old.unit.module != unit.module || old.function.signature() != function.signature()
            });
            known.push(Definition { function, unit: unit.clone() });
        }
    }

    /// Where a function is written, preferably in `module`.
    pub fn unit_with(&self, signature: &Signature, module: &str) -> Option<Rc<Unit>> {
        let known = self.functions.get(&signature.0)?.iter();
        let is_in_module = |found: &&Definition| found.unit.module.as_deref().unwrap_or_default() == module;
        let best = known.filter(|found| found.function.signature() == *signature).max_by_key(is_in_module);
        best.map(|found| found.unit.clone())
    }

    /// Where a position is, which is most likely in the function of this name.
    pub fn unit_at(&self, name: &str, position: Position) -> Option<Rc<Unit>> {
        let own = self.functions.get(name).into_iter().flatten();
        let mut all = own.clone().chain(self.functions.values().flatten());
        all.find(|found| found.function.has_code_at(position)).or(own.last()).map(|found| found.unit.clone())
    }

    /// The innermost error, and the places from the outermost call to it.
    pub fn unwrap(&self, mut error: Rhai, running: Option<&Rc<Unit>>) -> (Rhai, Vec<Place>) {
        let (mut unit, mut places) = (running, Vec::<Place>::new());
        loop {
            let position = error.position();
            let is_new = |unit: &&Rc<Unit>| {
                !places.last().is_some_and(|last| last.position == position && Rc::ptr_eq(&last.unit, unit))
            };
            if let Some(unit) = unit.filter(is_new).filter(|_| !position.is_none()) {
                places.push(Place { unit: unit.clone(), position });
            }
            (unit, error) = match error {
                // A function that is not known is native, and its errors point into its caller.
                Rhai::ErrorInFunctionCall(name, module, inner, _) => {
                    (self.unit_of(&name, &module, inner.position()).or(unit), *inner)
                }
                Rhai::ErrorInModule(name, inner, _) => (self.modules.get(&name), *inner),
                _ => {
                    error.clear_position();
                    return (error, places);
                }
            };
        }
    }

    /// Of the functions with a name, prefers one in `module`, and then one that has code at `position`.
    fn unit_of(&self, name: &str, module: &str, position: Position) -> Option<&Rc<Unit>> {
        let known = self.functions.get(name)?;
        let is_in_module = |found: &Definition| found.unit.module.as_deref().unwrap_or_default() == module;
        let best = match &known[..] {
            [only] => only,
            _ => known
                .iter()
                .max_by_key(|found| (is_in_module(found), found.function.has_code_at(position)))?,
        };
        Some(&best.unit)
    }
}

/// The numbers of the lines on which the path of an import may start. A few too many do no harm.
fn lines_with_imports(code: &str) -> Vec<usize> {
    let mut is_awaited = false;
    let mut has_path = |line: &str| {
        let after = line.rsplit_once("import").map(|(_, after)| after);
        let has_path = is_awaited || after.is_some();
        is_awaited = has_path && !after.unwrap_or(line).contains(['"', '`', ';']);
        has_path
    };
    (1..).zip(code.split('\n')).filter(|(_, line)| has_path(line)).map(|(number, _)| number).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn what_is_compiled_does_not_grow_with_earlier_entries() {
        let (mut origins, engine) = (Origins::default(), rhai::Engine::new_raw());
        for number in 0..1000 {
            let text = format!("fn f() {{ import \"a\" as a; {number} }}");
            let (unit, code) = origins.place(Source::typed("input", &text), "", None).unwrap();
            origins.note_functions(&unit, &engine.compile(&code).unwrap());
            assert!(code.len() <= text.len() + 1 && origins.functions["f"].len() == 1);
        }
    }
}
