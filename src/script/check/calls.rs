//! Whether a call, or a name that is no local variable, means anything.

use std::any::TypeId;
use std::cell::OnceCell;
use std::collections::{BTreeMap, HashSet};
use std::rc::Rc;

use rhai::{Dynamic, Engine};

use super::file::{File, Severity};
use super::lints::Suspicion;
use super::parse::Parsed;
use crate::model::stepping::CellRef;
use crate::rule::Neighbors;
use crate::script::errors::mistake::did_you_mean;
use crate::script::errors::{Mistake, Surroundings};
use crate::script::help::natives::Natives;
use crate::script::help::rhai_manual;
use crate::script::syntax::outline::{Definition, Kind, Outline};
use crate::script::syntax::tree::{self, Node};
use crate::script::syntax::{self, KEYWORDS, Token, text_at};
use crate::script::{internals, reference};
use crate::text::counted;

#[derive(Clone, Copy)]
pub(super) struct Call<'a> {
    /// Empty, or a path such as `shapes`.
    pub module: &'a str,
    pub name: &'a str,
    /// Of the arguments in its brackets.
    pub count: usize,
    pub is_method: bool,
    /// The receiver, or else the first argument.
    pub first: Option<&'a Node>,
}

pub(super) struct Lookup<'a> {
    files: &'a [File],
    file: &'a File,
    parsed: &'a Parsed,
    engine: &'a Engine,
    natives: &'a Natives<'a>,
    run_time: RunTimeNames<'a>,
    /// The files that may have imported this one. While they call it, it sees their functions and modules.
    importers: Vec<&'a File>,
    /// The numbers of parameters of the script's functions that it sees.
    functions: BTreeMap<&'a str, Vec<usize>>,
    modules: Vec<(String, Rc<Outline>)>,
    cell_methods: OnceCell<HashSet<(String, usize)>>,
}

impl<'a> Lookup<'a> {
    pub fn new(
        files: &'a [File],
        index: usize,
        parsed: &'a Parsed,
        engine: &'a Engine,
        natives: &'a Natives<'a>,
    ) -> Self {
        let file = &files[index];
        let is_importer =
            |other: &usize| index > 0 && file.imports.iter().all(|import| import.file != Some(*other));
        let importers: Vec<_> = (0..files.len()).filter(is_importer).map(|other| &files[other]).collect();
        let mut functions = BTreeMap::<_, Vec<_>>::new();
        for function in importers.iter().chain([&file]).flat_map(|file| file.outline.functions()) {
            functions.entry(&*function.name).or_default().extend(function.parameters().map(<[_]>::len));
        }
        let named = file.imports.iter().filter(|import| !import.name.is_empty());
        let modules =
            named.filter_map(|import| Some((import.name.clone(), files[import.file?].outline.clone())));
        let (run_time, modules) = (RunTimeNames::of(files), modules.collect());
        Self {
            files,
            file,
            parsed,
            engine,
            natives,
            run_time,
            importers,
            functions,
            modules,
            cell_methods: OnceCell::new(),
        }
    }

    fn unknown<'s>(
        &'s self,
        describe: impl FnOnce(&Surroundings<'_>, &str) -> Option<Mistake> + 's,
    ) -> Suspicion<'s> {
        let described = move |span: std::ops::Range<usize>| {
            let surroundings = Surroundings {
                natives: self.natives,
                outline: &self.file.outline,
                code: &self.file.source.text,
                at: span.start,
                modules: &self.modules,
                earlier_functions: Vec::new(),
                earlier_variables: Vec::new(),
            };
            describe(&surroundings, &self.file.source.text[span.end..])
        };
        (Severity::Error, Box::new(described))
    }

    /// The names and numbers of arguments that only a rule's cell takes, which is one of them.
    fn cell_methods(&self) -> &HashSet<(String, usize)> {
        self.cell_methods.get_or_init(|| {
            let cells = [TypeId::of::<CellRef>(), TypeId::of::<Neighbors>()];
            let (mut own, mut others) = (HashSet::new(), HashSet::new());
            for (name, types) in internals::registered_functions(self.engine) {
                let is_own = types.first().is_some_and(|first| cells.contains(first));
                if is_own { &mut own } else { &mut others }.insert((name, types.len()));
            }
            &own - &others
        })
    }

    fn is_built_in(&self, Call { name, count, is_method, first, .. }: Call<'_>) -> bool {
        let count = count + usize::from(is_method);
        // `random(1, 6)` is no call of `c.random(range)`. Only a function that is given cells can have one.
        let may_have_cell = || {
            let is_literal = matches!(first, Some(Node { kind: tree::Kind::Literal(_), .. }));
            !is_literal && !self.parsed.script.functions.is_empty()
        };
        self.natives.takes(name, count)
            && (is_method || may_have_cell() || !self.cell_methods().contains(&(name.into(), count)))
    }

    fn may_be_defined(&self, name: &str) -> bool {
        self.parsed.blanked_names.contains(name) || self.run_time.optional.contains(name)
    }

    /// Whether the script may have a function or a method of this name.
    pub fn is_own(&self, name: &str) -> bool {
        self.functions.contains_key(name) || self.run_time.keys.contains(name)
    }

    fn is_own_function(&self, call: Call<'_>) -> bool {
        self.functions.get(call.name).is_some_and(|counts| counts.contains(&call.count))
    }

    /// Whether a module offers something that is `wanted`, or may. Nothing if there is no such module.
    fn offers(&self, module: &str, name: &str, wanted: impl Fn(&Definition) -> bool) -> Option<bool> {
        let seers = self.importers.iter().chain([&self.file]);
        let modules: Vec<_> = seers.flat_map(|file| file.modules(module, self.files)).collect();
        let has = |file: &File| file.outline.named(name).any(|found| found.is_offered() && wanted(found));
        (!modules.is_empty()).then(|| modules.into_iter().any(|file| file.is_none_or(has)))
    }

    pub fn variable<'s>(&'s self, module: &'s str, name: &'s str) -> Option<Suspicion<'s>> {
        let is_defined =
            |file: &&File| file.outline.named(name).any(|found| found.is_top && found.kind == Kind::Constant);
        let is_known = match self.offers(module, name, |found| found.kind == Kind::Export) {
            _ if module.is_empty() => {
                self.may_be_defined(name)
                    || self.functions.contains_key(name)
                    || (self.run_time.shares_scopes && self.file.outline.named(name).any(Definition::is_variable))
                    // A bare name runs no code. This finds the engine's constants, such as `ARGS`.
                    || self.engine.eval_expression::<Dynamic>(name).is_ok()
            }
            Some(is_offered) => is_offered,
            None if module == "global" => self.importers.iter().chain([&self.file]).any(is_defined),
            None => return Some(self.unknown(|names, _| Some(names.missing_module(module)))),
        };
        (!is_known).then(|| {
            self.unknown(|names, after| Some(names.missing_variable(&qualified(module, name), after)))
        })
    }

    /// A receiver that `may_be_foreign` could be a map from another script, with any methods.
    pub fn call<'s>(&'s self, call: Call<'s>, may_be_foreign: bool) -> Option<Suspicion<'s>> {
        let Call { module, name, count, is_method, .. } = call;
        let has_count = |found: &Definition| found.parameters().is_some_and(|all| all.len() == count);
        let is_known = match module {
            "" => {
                self.is_own_function(call)
                    || self.is_built_in(call)
                    || self.run_time.optional.contains(name)
                    || (is_method && self.run_time.keys.contains(name))
            }
            _ => match self.offers(module, name, has_count) {
                Some(is_offered) => is_offered,
                None => return Some(self.unknown(|names, _| Some(names.missing_module(module)))),
            },
        };
        if is_known || (is_method && self.run_time.has_computed_methods) {
            return None;
        }
        let is_unsure = is_method && (may_be_foreign || self.run_time.has_computed_keys);
        let (severity, describe) = self.unknown(move |names, _| {
            let mistake =
                names.missing_function(&qualified(module, name), &counted(count, "argument"), is_method);
            // A foreign `tick` is not a cell's `pick`.
            let is_for_cells = |hint: &str| {
                let is_meant =
                    |name: &str| did_you_mean(name) == hint && reference::all_forms(name).is_empty();
                self.cell_methods().iter().any(|(name, _)| is_meant(name))
            };
            let is_typo = || {
                self.natives.has(name) || names.meant_function(name).is_some_and(|hint| !is_for_cells(&hint))
            };
            (!is_unsure || is_typo()).then_some(mistake)
        });
        Some((if is_unsure { Severity::Warning } else { severity }, describe))
    }

    /// `Fn("name")`.
    pub fn function_value<'s>(&'s self, name: &'s str) -> Option<Suspicion<'s>> {
        // Whoever calls it looks it up among their own functions.
        let is_own = self.files.iter().any(|file| file.outline.functions().any(|found| found.name == name));
        let is_known =
            is_own || self.natives.has(name) || self.may_be_defined(name) || !syntax::is_name(name);
        (!is_known).then(|| self.unknown(|names, _| Some(names.missing_function(name, "", false))))
    }

    /// The parameters for the arguments in a call's brackets, if it is sure to be of a built-in function.
    pub fn parameters(&self, call: Call<'_>) -> Vec<&'static str> {
        match call.name {
            _ if !call.module.is_empty() || self.is_own_function(call) => Vec::new(),
            "Fn" => vec!["name"],
            // The method of the cell that a rule's closure gets.
            "chance" if call.is_method => vec!["chance"],
            name if call.is_method && self.run_time.keys.contains(name) => Vec::new(),
            name => {
                let skipped = usize::from(call.is_method);
                // Rhai's strings and arrays have methods of the same names as some of a pattern's.
                let is_on_pattern = matches!(call.first, Some(Node { kind: tree::Kind::Call(made), .. }) if made.name == "pattern");
                let is_certain =
                    |form: &&str| !form.contains('.') || is_on_pattern || !rhai_manual::has_method(name);
                let forms = reference::forms(name).into_iter().filter(is_certain).map(reference::parameters);
                let mut fitting = forms.filter(|parameters| parameters.len() == call.count + skipped);
                fitting.next().map_or_else(Vec::new, |parameters| parameters[skipped..].to_vec())
            }
        }
    }
}

fn qualified(module: &str, name: &str) -> String {
    if module.is_empty() { name.into() } else { format!("{module}::{name}") }
}

/// The ways in which a script can make a name good as it runs, which the check must allow for.
#[derive(Default)]
struct RunTimeNames<'a> {
    /// The names that may be keys of a map. A closure under a key is called like a method.
    keys: HashSet<&'a str>,
    /// Whether a function is stored under a key that is computed.
    has_computed_methods: bool,
    /// Whether something that may be a function is.
    has_computed_keys: bool,
    /// The names that `is_def_var` and `is_def_fn` ask about.
    optional: HashSet<&'a str>,
    /// Whether a function is called as `f!()`, and so shares its caller's variables.
    shares_scopes: bool,
}

impl<'a> RunTimeNames<'a> {
    fn of(files: &'a [File]) -> Self {
        let mut names = Self::default();
        for file in files {
            let pieces: Vec<_> = syntax::pieces(&file.source.text).collect();
            for (index, piece) in pieces.iter().enumerate() {
                let near = |by: isize| text_at(&pieces, index.wrapping_add_signed(by));
                match (piece.token, near(1), near(2)) {
                    (Token::Text, ..) if near(-2).starts_with("is_def_") => {
                        names.optional.extend(piece.plain_string())
                    }
                    (Token::Text, ..) => names.keys.extend(piece.plain_string()),
                    (Token::Name, ":", next) if next != ":" => _ = names.keys.insert(piece.text),
                    (Token::Name, "=", next) if next != "=" && near(-1) == "." => {
                        _ = names.keys.insert(piece.text)
                    }
                    (Token::Name, "!", "(") if !KEYWORDS.contains(&piece.text) => names.shares_scopes = true,
                    (Token::Symbol(']'), "=", "|" | "Fn") => names.has_computed_methods = true,
                    (Token::Symbol(']'), "=", next) if next != "=" => names.has_computed_keys = true,
                    (Token::Name, "(", _) if piece.text == "set" && near(-1) == "." => {
                        (names.has_computed_keys, names.has_computed_methods) = (true, true)
                    }
                    _ => {}
                }
            }
        }
        names
    }
}
