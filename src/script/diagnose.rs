//! Turning Rhai's errors into reports with a place, a caret and a hint.

use std::path::Path;
use std::rc::Rc;

use rhai::EvalAltResult as Rhai;

use super::failure::Failure;
use super::hints::{self, Mistake, Surroundings, did_you_mean, sentence, with_plain_types};
use super::host::Runtime;
use super::natives::Natives;
use super::report::{offset_of, report};
use super::sources::{Place, Unit};
use super::syntax::outline::Outline;
use super::variables::Variables;
use super::{guards, reference, values};
use crate::budget;
use crate::error::{Error, ErrorKind};
use crate::text::near_miss;

/// Longer code is not searched for what a wrong name may have meant.
const MAX_OUTLINED_BYTES: usize = 1 << 20;

/// `running` is the code that was run, unless it was a handler.
pub(super) fn explain(
    failure: Failure,
    runtime: Runtime<'_>,
    running: Option<&Rc<Unit>>,
    scope: &Variables,
) -> Error {
    let noted = runtime.host.code.last_error.take();
    // The first report of a stop is the one that says what was too large.
    let stop = budget::check()
        .err()
        .map(|stop| noted.clone().filter(|noted| noted.kind() == stop.kind()).unwrap_or(stop));
    let error = match failure {
        Failure::Own(error) => return stop.unwrap_or(error),
        Failure::Script(error) => *error,
    };
    let (error, places) = runtime.host.code.origins.borrow().unwrap(error, running);

    let (kind, message, hint) = match (stop, &error) {
        (Some(stop), _) => (stop.kind(), stop.to_string(), None),
        (None, Rhai::ErrorTerminated(..))
            if let Some(stop) = noted.as_ref().filter(|noted| noted.is_stop()) =>
        {
            (stop.kind(), stop.to_string(), None)
        }
        _ => {
            let Mistake { message, hint } = describe(&error, places.last(), runtime, scope);
            let kind = noted
                .filter(|noted| noted.to_string() == message)
                .map_or(ErrorKind::Invalid, |noted| noted.kind());
            (kind, message, hint)
        }
    };
    Error::new(kind, report(&Mistake::new(message, hint), &places))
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
            at,
            modules: &modules(&outline, runtime),
            earlier_functions: forms.collect(),
            earlier_variables: scope.names().collect(),
        })
    };
    let with_hint = |hint: &str| Mistake::new(sentence(&plain(&error.to_string())), hint.to_owned());
    match error {
        Rhai::ErrorRuntime(value, _) => Mistake::new(values::text(value), None),
        Rhai::ErrorParsing(error, _) => hints::syntax_mistake(error, code, at),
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
            Mistake::new(format!("this value has no property `{name}`"), for_property(name, message))
        }
        Rhai::ErrorStackOverflow(_) => {
            Mistake::new(format!("calls nest more than {} deep", guards::MAX_CALL_DEPTH), None)
        }
        Rhai::ErrorArithmetic(message, _) if message.contains("overflow") => {
            with_hint("integers have 64 bits; a larger step count can be text, as in step(\"2^100\")")
        }
        Rhai::ErrorMismatchDataType(wanted, ..) if wanted == "bool" => with_hint(hints::CONDITION),
        Rhai::ErrorFor(_) => {
            with_hint("a loop goes through a range such as 0..10, an array, or a map's keys()")
        }
        Rhai::ErrorArrayBounds(..) => with_hint("the first item is a[0], and the last is a[a.len() - 1]"),
        Rhai::ErrorDataRace(..) => Mistake::new(
            "a closure cannot use a variable while a method of that variable is running",
            hints::VALUE_IN_USE.to_owned(),
        ),
        other => Mistake::new(sentence(&plain(&other.to_string())), None),
    }
}

fn for_property(name: &str, message: &str) -> Option<String> {
    let forms = reference::all_forms(name);
    match name {
        _ if message.contains("'neighborhood'") => Some(hints::NEIGHBORHOOD.into()),
        "state" if message.contains("'array'") => Some(hints::RULE_WITH_STATES.into()),
        "length" | "size" | "count" => Some("use `len()`, or a pattern's `population`".into()),
        _ if !forms.is_empty() => Some(format!("call it as {}", forms.join(" or "))),
        _ => near_miss(name, reference::names()).map(did_you_mean),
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
