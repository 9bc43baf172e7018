//! Functions, variables and modules that are not there, and what was probably meant.

use std::rc::Rc;

use super::mistake::{Mistake, WHAT_A_CELL_HAS, did_you_mean};
use super::syntax::NOTHING;
use super::{cells, guesses};
use crate::catalog;
use crate::script::help::natives::Natives;
use crate::script::reference;
use crate::script::syntax;
use crate::script::syntax::outline::{Definition, Kind, Outline};
use crate::text::near_miss;

/// Other languages' functions, and what does their job here.
const FOREIGN_FUNCTIONS: [(&[&str], &str); 25] = [
    (&["str", "String", "string", "tostring", "repr"], "`x.to_string()`, or `${x}` between backticks"),
    (&["int", "parseInt", "trunc"], "`x.to_int()` for a number, or `parse_int(text)`"),
    (&["float", "Number", "tonumber"], "`x.to_float()` for a number, or `parse_float(text)`"),
    (&["println", "printf", "puts", "echo", "alert"], "`print(value)`"),
    (&["format"], "backticks: `n is ${n}`"),
    (&["length", "size"], "`len()`"),
    (&["add", "push_back"], "`a.push(item)`"),
    (&["extend", "concat"], "`a.append(other)`, or `a + other`"),
    (&["unshift"], "`a.insert(0, item)`"),
    (&["includes", "has", "has_key"], "`a.contains(item)`, or `item in a`"),
    (&["index"], "`a.index_of(item)`"),
    (&["every"], "`a.all(|item| ...)`"),
    (&["any"], "`a.some(|item| ...)`"),
    (&["sorted"], "`a.sort()`, which changes the array"),
    (&["reversed"], "`a.reverse()`, which changes the array"),
    (&["slice", "substring", "substr"], "`a.extract(start..end)`, or `s.sub_string(start..end)`"),
    (&["enumerate"], "`for (item, index) in items`"),
    (&["items", "entries"], "`for key in m.keys()`"),
    (&["upper", "toUpperCase"], "`s.to_upper()`"),
    (&["lower", "toLowerCase"], "`s.to_lower()`"),
    (&["strip"], "`s.trim()`"),
    (&["pow"], "`a ** b`"),
    (&["ceil"], "`x.ceiling()`"),
    (&["toFixed"], "`x.round(digits)`"),
    (&["rand", "randint", "randrange"], "`random()`, or `random(1..7)`"),
];

/// All that code at one place can name.
pub(in crate::script) struct Surroundings<'a> {
    pub natives: &'a Natives<'a>,
    pub outline: &'a Outline,
    pub code: &'a str,
    /// The place, as an offset in the code.
    pub at: usize,
    /// By the names that they were imported as.
    pub modules: &'a [(String, Rc<Outline>)],
    /// The forms of the functions, and the variables, that are left from earlier runs.
    pub earlier_functions: Vec<String>,
    pub earlier_variables: Vec<&'a str>,
}

impl Surroundings<'_> {
    /// No function of this name takes the `arguments`, which are their types in brackets or their number.
    pub fn missing_function(&self, name: &str, arguments: &str, is_method: bool) -> Mistake {
        if name.starts_with("anon$") {
            let hint = "make the closure inside the item, or let the library offer a function with a name";
            return Mistake::new(
                "a closure that a library made cannot be copied for parallel_map outside it",
                Some(hint.to_string()),
            );
        }
        let mismatch = |hint| Mistake::new(format!("`{name}` does not take {arguments}"), hint);
        let mut own: Vec<String> = self.own_forms().filter(|form| reference::name_in(form) == name).collect();
        own.sort();
        own.dedup();
        let call_own = (!own.is_empty()).then(|| format!("call it as {}", own.join(" or ")));
        if call_own.is_some() && is_method && !self.natives.has(name) {
            Mistake::new(format!("`{name}` is not a method that takes {arguments}"), call_own)
        } else if call_own.is_some() {
            mismatch(call_own)
        } else if let Some(hint) = self.for_cell(name, arguments, is_method) {
            match self.natives.has(name) {
                true => mismatch(Some(hint)),
                false => Mistake::new(format!("there is no function `{name}`"), hint),
            }
        } else if self.natives.has(name) || !name.contains(char::is_alphabetic) {
            mismatch(for_arguments(name, arguments))
        } else {
            let hint = self.meant_function(name).unwrap_or_else(|| "help(\"functions\") lists them".into());
            Mistake::new(format!("there is no function `{name}`"), hint)
        }
    }

    /// Advice for a wrong call of what a rule's cell has.
    fn for_cell(&self, name: &str, arguments: &str, is_method: bool) -> Option<String> {
        let is_on_cell = arguments.starts_with("(grid cell");
        let is_only_for_cells = self.natives.has(name) && reference::all_forms(name).is_empty();
        // The check knows the number of the arguments, and not their types.
        let may_be_on_cell = is_on_cell || is_only_for_cells && !arguments.starts_with('(');
        match is_method {
            _ if !syntax::is_name(name) => {
                arguments.contains("grid cell").then(|| cells::NOT_A_NUMBER.into())
            }
            true if is_on_cell && !self.natives.has(name) => Some(cells::for_unknown_method(name)),
            true => cells::for_member(name).filter(|_| may_be_on_cell),
            false => cells::for_bare_name(name, self.code, self.at, self.outline)
                .or_else(|| cells::for_member(name).filter(|_| is_only_for_cells)),
        }
    }

    /// The script's own functions, and those of its modules as `module::name(...)`.
    fn own_forms(&self) -> impl Iterator<Item = String> {
        let offered = self.members().filter(|(_, found)| found.is_offered() && found.parameters().is_some());
        let own =
            self.outline.functions().map(Definition::form).chain(self.earlier_functions.iter().cloned());
        own.chain(offered.map(|(module, found)| format!("{module}::{}", found.form())))
    }

    /// What the modules define outside their functions.
    fn members(&self) -> impl Iterator<Item = (&str, &Definition)> {
        let all = self
            .modules
            .iter()
            .flat_map(|(name, outline)| outline.0.iter().map(move |found| (&**name, found)));
        all.filter(|(_, found)| found.is_top || found.parameters().is_some())
    }

    fn variables(&self) -> impl Iterator<Item = &str> {
        self.outline
            .variables_at(self.at)
            .map(|found| &*found.name)
            .chain(self.earlier_variables.iter().copied())
    }

    pub fn meant_function(&self, name: &str) -> Option<String> {
        if self.variables().any(|variable| variable == name) {
            return Some(format!(
                "`{name}` is a variable; a closure in it is called with `{name}.call(...)`"
            ));
        }
        let foreign = FOREIGN_FUNCTIONS.iter().find(|(names, _)| names.contains(&name));
        // A guess at a board's function is no method.
        let guess = guesses::advice(name).filter(|_| !self.code[..self.at].trim_end().ends_with('.'));
        let instead = guess.map(String::from).or(foreign.map(|(_, instead)| format!("use {instead}")));
        self.in_module(name).or(instead).or_else(|| {
            let own: Vec<String> = self.own_forms().collect();
            let names = own.iter().map(|form| reference::name_in(form)).chain(reference::names());
            near_miss(name, names.chain(self.natives.names())).map(did_you_mean)
        })
    }

    /// Advice for a name that a module defines, but not for use in this way.
    fn in_module(&self, name: &str) -> Option<String> {
        let (written, name) = name.rsplit_once("::").unwrap_or(("", name));
        let namesakes =
            self.members().filter(|(module, found)| found.name == name && ["", module].contains(&written));
        let (module, found) = namesakes.max_by_key(|(_, found)| found.is_offered())?;
        Some(match found.kind {
            _ if found.is_offered() => {
                format!("it is in the module `{module}`; write `{module}::{}`", found.form())
            }
            Kind::Constant => format!("`{module}` does not export it; write `export const {name}` there"),
            Kind::Variable => format!("`{module}` does not export it; write `export let {name}` there"),
            Kind::Function { .. } => {
                format!("it is private to `{module}`; take the word `private` away there")
            }
            _ => return None,
        })
    }

    /// `after` is the code that follows the name.
    pub fn missing_variable(&self, name: &str, after: &str) -> Mistake {
        let of_cell = || cells::for_bare_name(name, self.code, self.at, self.outline);
        let hint = self
            .out_of_reach(name)
            .or_else(of_cell)
            .or_else(|| self.meant_variable(name, after.trim_start()));
        Mistake::new(format!("there is no variable `{name}`"), hint)
    }

    /// Advice for a variable that exists somewhere else.
    fn out_of_reach(&self, name: &str) -> Option<String> {
        const OUTSIDE: &str = "a function cannot see the variables outside it; pass it in, or use a closure";
        let bare = name.strip_prefix("global::").unwrap_or(name);
        let function = self.outline.function_around(self.at).map(|function| function.span.start);
        let is_nearby = |found: &&Definition| {
            found.is_top
                || self.outline.function_around(found.span.start).map(|own| own.span.start) == function
        };
        let mut namesakes = self.outline.named(bare).filter(|found| found.is_variable()).filter(is_nearby);
        let Some(found) = namesakes.next() else {
            return self
                .earlier_variables
                .contains(&name)
                .then(|| OUTSIDE.into())
                .or_else(|| self.in_module(name));
        };
        Some(match found.kind {
            Kind::Variable if bare != name => {
                format!("`global::` reaches only constants; write `const {bare}`")
            }
            Kind::Constant if found.is_top && function.is_some() && bare == name => {
                format!("inside a function a constant is written `global::{name}`")
            }
            Kind::Variable if found.is_top && function.is_some() => OUTSIDE.into(),
            _ if self.at <= found.end => format!("`{bare}` is made later; move its `let` or `const` up"),
            _ => format!("`{bare}` lasts only to the end of its block; make it before the block"),
        })
    }

    fn meant_variable(&self, name: &str, after: &str) -> Option<String> {
        let is_imported = self.outline.imports().any(|(import, _)| import.name == name)
            || self.modules.iter().any(|(module, _)| module == name);
        Some(match name {
            _ if is_imported => format!("what is in a module is reached with two colons: `{name}::...`"),
            _ if after.starts_with('=') && !after.starts_with("==") => {
                format!("a new variable starts with `let {name} =`")
            }
            _ if self.outline.imports().any(|(import, _)| import.span.start == self.at) => {
                format!(
                    "a file's name goes in quotes: `import \"{name}\" as {name};`; what is built in needs no import"
                )
            }
            _ if self.outline.functions().any(|function| function.name == name) => {
                format!("inside a closure, a later function is written `Fn(\"{name}\")`")
            }
            "True" | "False" | "TRUE" | "FALSE" => format!("write `{}`", name.to_lowercase()),
            "None" | "undefined" | "NULL" => NOTHING.into(),
            "console" => "use `print(value)`".into(),
            "Math" | "math" => {
                "the functions of numbers need no prefix: `sqrt(2.0)`, `x.floor()`, `random()`".into()
            }
            "self" => "inside a method the value is `this`".into(),
            "pass" => "an empty block is just `{}`".into(),
            _ if !reference::forms(name).is_empty() => {
                format!("`{name}` is a function; call it as {}", reference::usage(name))
            }
            _ => {
                let exports = self.members().filter(|(_, found)| found.kind == Kind::Export);
                let exports = exports.map(|(module, found)| format!("{module}::{}", found.name));
                let constants =
                    self.outline.0.iter().filter(|found| found.is_top && found.kind == Kind::Constant);
                let qualified: Vec<_> =
                    exports.chain(constants.map(|found| format!("global::{}", found.name))).collect();
                let names = self.variables().chain(["ARGS"]).chain(qualified.iter().map(String::as_str));
                let pattern =
                    || catalog::find(name).map(|_| format!("a pattern's name goes in quotes: \"{name}\""));
                // A word that is a whole statement was meant as a command.
                let before = self.code[..self.at].trim_end();
                let is_command = (before.is_empty() || before.ends_with([';', '{', '}']))
                    && (after.is_empty() || after.starts_with(';'));
                let guess = || guesses::advice(name).filter(|_| is_command).map(String::from);
                let function = || usage_of_any(&name.to_lowercase());
                near_miss(name, names).map(did_you_mean).or_else(guess).or_else(pattern).or_else(function)?
            }
        })
    }

    pub fn missing_module(&self, name: &str) -> Mistake {
        let meant = near_miss(name, self.outline.imports().map(|(import, _)| &*import.name));
        let hint = match meant {
            Some(meant) if meant != name && !meant.is_empty() => did_you_mean(meant),
            _ => format!("import it first: `import \"{name}\" as {name};`"),
        };
        Mistake::new(format!("there is no module `{name}`"), hint)
    }
}

/// How to call a function of the table's or of Rhai's.
pub(super) fn usage_of_any(name: &str) -> Option<String> {
    let forms = reference::all_forms(name);
    (!forms.is_empty()).then(|| format!("call it as {}", forms.join(" or ")))
}

/// Advice for a built-in function or an operator with the wrong arguments.
fn for_arguments(name: &str, arguments: &str) -> Option<String> {
    let hint = match name {
        "print" => "it takes one value; join several with backticks: print(`a is ${a}`)",
        _ if arguments.starts_with("(grid cell") => WHAT_A_CELL_HAS,
        // Rhai has a `start` for ranges.
        "start" if ["()", "0 arguments"].contains(&arguments) => guesses::advice(name)?,
        "range" => "a range is written 0..10",
        "random" if arguments.contains(',') || arguments.starts_with('2') => {
            "a range is written with two dots: random(1..10)"
        }
        "step" if arguments.starts_with("(pattern") => "step() is for the board; a pattern has p.evolve(n)",
        "append" if arguments.starts_with("(array") => {
            "one item is added with a.push(item); append takes an array"
        }
        "*" if arguments.contains("string") || arguments.contains("array") => {
            "to repeat something, use pad(length, item); to read a number in text, parse_int(text)"
        }
        "-" | "/" | "%" | "**" if arguments.contains("string") => {
            "text becomes a number with parse_int(text) or parse_float(text)"
        }
        "!" => "`!` needs true or false; compare the value, as in `n == 0`",
        _ if arguments.starts_with("(()") => {
            "the first is `()`, which a function gives when it has no result"
        }
        _ if arguments.starts_with("(string") && reference::usage(name).contains("p.") => {
            return Some(usage_of_any(name)? + ", where p is a pattern such as pattern(\"glider\")");
        }
        _ => return usage_of_any(name),
    };
    Some(hint.into())
}
