//! Turning Rhai's errors into reports with a place, a caret and a hint.

use std::path::Path;
use std::rc::Rc;

use rhai::{Engine, EvalAltResult as Rhai};

use super::cells;
use super::mistake::{self, Mistake, did_you_mean, sentence};
use super::names::Surroundings;
use super::report::{offset_of, report, report_in_model};
use super::syntax::syntax_mistake;
use crate::budget;
use crate::error::{Error, ErrorKind, Site};
use crate::script::failure::{Failure, run_and_cell_of};
use crate::script::help::natives::Natives;
use crate::script::host::Runtime;
use crate::script::host::stack::MAX_CALL_DEPTH;
use crate::script::host::variables::Variables;
use crate::script::sources::{Place, Unit};
use crate::script::syntax::is_in_name;
use crate::script::syntax::outline::Outline;
use crate::script::values::short_type_name;
use crate::script::{reference, values};
use crate::text::near_miss;

/// Longer code is not searched for what a wrong name may have meant.
const MAX_OUTLINED_BYTES: usize = 1 << 20;

/// `running` is the code that was run, unless it was a handler.
pub(in crate::script) fn explain(
    failure: Failure,
    runtime: Runtime<'_>,
    running: Option<&Rc<Unit>>,
    scope: &Variables,
) -> Error {
    match diagnose(failure, runtime, running, scope) {
        Ok(Diagnosis { kind, mistake, places, site: Some(site) }) => {
            Error::new(kind, report_in_model(&mistake, &site, &places))
        }
        Ok(Diagnosis { kind, mistake, places, site: None }) => Error::new(kind, report(&mistake, &places)),
        Err(own) => own,
    }
}

/// What is wrong in a script, and where.
pub(in crate::script) struct Diagnosis {
    pub kind: ErrorKind,
    pub mistake: Mistake,
    /// From the outermost call inwards.
    pub places: Vec<Place>,
    /// The place in a model's code, if the last of those calls stepped the model that failed.
    pub site: Option<Site>,
}

/// An error of lifebox's own has no place, and is given back.
pub(in crate::script) fn diagnose(
    failure: Failure,
    runtime: Runtime<'_>,
    running: Option<&Rc<Unit>>,
    scope: &Variables,
) -> Result<Diagnosis, Error> {
    let noted = runtime.host.code.last_error.take();
    // The first report of a stop is the one that says what was too large.
    let stop = budget::check()
        .err()
        .map(|stop| noted.clone().filter(|noted| noted.kind() == stop.kind()).unwrap_or(stop));
    let error = match failure {
        Failure::Own(error) => return Err(stop.unwrap_or(error)),
        Failure::Script(error) => *error,
    };
    let cell = run_and_cell_of(&error);
    let (error, places) = runtime.host.code.origins.borrow().unwrap(error, running);

    let is_terminated = matches!(error, Rhai::ErrorTerminated(..));
    let stop = stop.or_else(|| noted.clone().filter(|noted| is_terminated && noted.is_stop()));
    let (cell, Mistake { message, hint }) = match &stop {
        Some(stop) => (String::new(), Mistake::new(stop.to_string(), None)),
        None => (cell, describe(&error, places.last(), runtime, scope)),
    };
    // Rhai carries only the message of an error of lifebox's own.
    let own = stop.or(noted.filter(|noted| noted.to_string() == message));
    let (site, own_message) = own.as_ref().and_then(Error::site).unzip();
    Ok(Diagnosis {
        kind: own.as_ref().map_or(ErrorKind::Invalid, Error::kind),
        mistake: Mistake::new(format!("{cell}{}", own_message.unwrap_or(&message)), hint),
        places,
        site: site.cloned(),
    })
}

fn describe(error: &Rhai, place: Option<&Place>, runtime: Runtime<'_>, scope: &Variables) -> Mistake {
    let (code, at) =
        place.and_then(|place| Some((&*place.unit.source.text, offset_of(place)?))).unwrap_or_default();
    let plain = |text: &str| with_plain_types(text, runtime.engine);
    let among_names = |describe: &dyn Fn(&Surroundings<'_>) -> Mistake| {
        let (outline, functions) = (outline_of(code), runtime.host.code.functions.borrow());
        let forms = functions.iter_functions().map(|own| format!("{}({})", own.name, own.params.join(", ")));
        describe(&Surroundings {
            natives: &Natives::of(runtime.engine),
            outline: &outline,
            code,
            at,
            modules: &modules(&outline, runtime),
            earlier_functions: forms.collect(),
            earlier_variables: scope.names().collect(),
        })
    };
    let with_hint = |hint: &str| Mistake::new(sentence(&plain(&error.to_string())), hint.to_owned());
    match error {
        Rhai::ErrorRuntime(value, _) => Mistake::new(values::text(value), None),
        Rhai::ErrorParsing(error, _) => syntax_mistake(error, code, at),
        Rhai::ErrorFunctionNotFound(signature, _) => {
            let (name, types) = signature.split_once(" (").unwrap_or((signature, ")"));
            let is_method = code[..at].trim_end().ends_with('.');
            among_names(&|names| names.missing_function(name, &plain(&format!("({types}")), is_method))
        }
        Rhai::ErrorVariableNotFound(name, _) => among_names(&|names| {
            names.missing_variable(name, code[at..].strip_prefix(name.as_str()).unwrap_or_default())
        }),
        Rhai::ErrorModuleNotFound(name, _) => among_names(&|names| names.missing_module(name)),
        Rhai::ErrorDotExpr(message, _)
            if let Some(name) =
                message.strip_prefix("Unknown property '").and_then(|rest| rest.split('\'').next()) =>
        {
            let of_member =
                cells::last_member(&code[..at]).and_then(|member| cells::for_property_of(member, name));
            let hint = of_member.or_else(|| for_property(name, message));
            Mistake::new(format!("this value has no property `{name}`"), hint)
        }
        Rhai::ErrorDotExpr(message, _) if message.contains("setter") && message.contains("'grid cell'") => {
            Mistake::new("`next` cannot change a cell", cells::instead_of("set").to_owned())
        }
        Rhai::ErrorStackOverflow(_) => {
            Mistake::new(format!("calls nest more than {MAX_CALL_DEPTH} deep"), None)
        }
        Rhai::ErrorArithmetic(message, _) if message.contains("overflow") => {
            with_hint("integers have 64 bits; a larger step count can be text, as in step(\"2^100\")")
        }
        Rhai::ErrorMismatchDataType(wanted, ..) if wanted == "bool" => with_hint(mistake::CONDITION),
        Rhai::ErrorFor(_) => {
            with_hint("a loop goes through a range such as 0..10, an array, or a map's keys()")
        }
        Rhai::ErrorArrayBounds(..) => with_hint("the first item is a[0], and the last is a[a.len() - 1]"),
        Rhai::ErrorDataRace(..) => Mistake::new(
            "a closure cannot use a variable while a method of that variable is running",
            mistake::VALUE_IN_USE.to_owned(),
        ),
        other => Mistake::new(sentence(&plain(&other.to_string())), None),
    }
}

fn for_property(name: &str, message: &str) -> Option<String> {
    match name {
        _ if message.contains("'grid cell'") => {
            cells::for_member(name).or(cells::for_misspelt(name)).or(Some(mistake::WHAT_A_CELL_HAS.into()))
        }
        _ if message.contains("'()'") => Some(mistake::PROPERTY_OF_NOTHING.into()),
        "state" if message.contains("'array'") => Some(mistake::RULE_WITH_STATES.into()),
        "length" | "size" | "count" => Some("use `len()`, or a pattern's `population`".into()),
        _ => {
            super::names::usage_of_any(name).or_else(|| near_miss(name, reference::names()).map(did_you_mean))
        }
    }
}

fn outline_of(code: &str) -> Outline {
    if code.len() > MAX_OUTLINED_BYTES { Outline::default() } else { Outline::of(code) }
}

/// The files that have been imported, by the names that the code or an earlier run gave them.
fn modules(outline: &Outline, runtime: Runtime<'_>) -> Vec<(String, Rc<Outline>)> {
    let (origins, imports) = (runtime.host.code.origins.borrow(), runtime.host.code.imports.borrow());
    let name_of = |unit: &Unit| {
        let stem = Path::new(&unit.source.name).file_stem();
        let own =
            outline.imports().find(|(_, path)| path.is_some_and(|path| Path::new(path).file_stem() == stem));
        let kept = imports.kept.iter().find(|(_, module)| module.id() == unit.module.as_deref());
        own.map(|(import, _)| &import.name)
            .or(kept.map(|(name, _)| name))
            .filter(|name| !name.is_empty())
            .cloned()
    };
    let named = |unit: &Rc<Unit>| Some((name_of(unit)?, outline_of(&unit.source.text).into()));
    let mut modules: Vec<(String, _)> = origins.modules.values().filter_map(named).collect();
    modules.sort_by(|a, b| a.0.cmp(&b.0));
    modules
}

const CRATES: [&str; 6] = ["core::", "alloc::", "std::", "rhai::", "lifebox::", "smartstring::"];

/// Calls types what a script calls them. Replaces each path such as `core::ops::range::Range<i64>`, and Rust's names for numbers.
fn with_plain_types(message: &str, engine: &Engine) -> String {
    let message = message.replace("&str | ImmutableString | String", "string");
    let (mut plain, mut rest) = (String::new(), message.as_str());
    while let Some(start) = rest.find(is_in_name) {
        plain += &rest[..start];
        rest = &rest[start..];
        let is_path = CRATES.iter().any(|name| rest.starts_with(name));
        let length =
            if is_path { path_length(rest) } else { rest.find(|c| !is_in_name(c)).unwrap_or(rest.len()) };
        let name = if is_path { engine.map_type_name(&rest[..length]) } else { &rest[..length] };
        match name {
            "i64" => plain += "int",
            "f64" => plain += "float",
            _ if name.contains("::") => plain += &short_type_name(name),
            _ => plain += name,
        }
        rest = &rest[length..];
    }
    plain + rest
}

fn path_length(text: &str) -> usize {
    let mut depth = 0;
    let is_end = |c: char| {
        let is_inside = depth > 0;
        depth += i32::from(c == '<') - i32::from(c == '>');
        !is_inside && !is_in_name(c) && c != ':' && c != '<'
    };
    text[..text.find(is_end).unwrap_or(text.len())].trim_end_matches(':').len()
}

#[cfg(test)]
mod tests {
    use std::any::type_name;

    use super::*;

    #[test]
    fn paths_become_the_names_that_scripts_know() {
        let [range, map, other] = [
            type_name::<std::ops::Range<i64>>(),
            type_name::<rhai::Map>(),
            type_name::<std::cell::Cell<u8>>(),
        ];
        let message = format!("({range}, i64) or '{map}': {other}: mine::x i640");
        assert_eq!(with_plain_types(&message, &Engine::new()), "(range, int) or 'map': cell: mine::x i640");
    }
}
