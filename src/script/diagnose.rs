//! Turning Rhai's errors into reports with a place, a caret and a hint.

use std::rc::Rc;

use annotate_snippets::{AnnotationKind, Level, Renderer, Snippet};
use rhai::{EvalAltResult as Rhai, ParseErrorType};

use super::failure::Failure;
use super::host::Runtime;
use super::sources::{Place, Unit};
use super::variables::Variables;
use super::{compile, guards, hints, reference, values};
use crate::error::{Error, ErrorKind};
use crate::text::{near_miss, one_line, shorten, visible};
use crate::{budget, catalog};

/// The most callers that a report lists.
const MAX_CALLERS: usize = 4;

/// `running` is the code that was run, unless it was a handler.
pub(super) fn explain(
    failure: Failure,
    runtime: Runtime<'_>,
    running: Option<&Rc<Unit>>,
    scope: &Variables,
) -> Error {
    let noted = runtime.host.last_error.take();
    // The first report of a stop is the one that says what was too large.
    let stop = budget::check()
        .err()
        .map(|stop| noted.clone().filter(|noted| noted.kind() == stop.kind()).unwrap_or(stop));
    let error = match failure {
        Failure::Own(error) => return stop.unwrap_or(error),
        Failure::Script(error) => *error,
    };
    let (error, places) = runtime.host.origins.borrow().unwrap(error, running);

    let (kind, message, hint) = match (stop, &error) {
        (Some(stop), _) => (stop.kind(), stop.to_string(), None),
        (None, Rhai::ErrorTerminated(..))
            if let Some(stop) = noted.as_ref().filter(|noted| noted.is_stop()) =>
        {
            (stop.kind(), stop.to_string(), None)
        }
        _ => {
            let (message, hint) = describe(&error, runtime, scope);
            let hint = places.last().and_then(|place| advice(&error, place)).or(hint);
            let kind = noted
                .filter(|noted| noted.to_string() == message)
                .map_or(ErrorKind::Invalid, |noted| noted.kind());
            (kind, message, hint)
        }
    };
    Error::new(kind, report(&shorten(&message, 2000), hint, &places))
}

/// A hint that depends on the text around the error.
fn advice(error: &Rhai, place: &Place) -> Option<String> {
    let (source, (index, column)) = (&place.unit.source, place.line_and_column().ok()?);
    let line = source.text.lines().nth(index)?;
    let (at, _) = line.char_indices().nth(column - 1)?;
    let is_code = |line: &&str| !line.trim().is_empty() && !line.trim().starts_with("//");
    match error {
        Rhai::ErrorParsing(..) => hints::for_syntax(
            line,
            at,
            source.text.lines().take(index).filter(is_code).last().unwrap_or_default(),
        )
        .map(String::from),
        Rhai::ErrorVariableNotFound(name, _) => {
            hints::for_variable(name, line[at..].strip_prefix(name.as_str())?)
        }
        Rhai::ErrorFunctionNotFound(signature, _) => signature
            .split_once(" (")
            .and_then(|(name, arguments)| hints::for_arguments(name, arguments))
            .map(String::from),
        _ => None,
    }
}

fn describe(error: &Rhai, runtime: Runtime<'_>, scope: &Variables) -> (String, Option<String>) {
    let did_you_mean = |name: &str| format!("did you mean `{name}`?");
    match error {
        Rhai::ErrorRuntime(value, _) => (values::text(value), None),
        Rhai::ErrorFunctionNotFound(signature, _) => missing_function(signature, runtime),
        Rhai::ErrorVariableNotFound(name, _) => {
            let hint = if reference::find(name).next().is_some() {
                Some(format!("`{name}` is a function; call it as {}", reference::usage(name)))
            } else if scope.contains(name) {
                Some("a function cannot see the variables outside it; pass it in, or use a closure".into())
            } else if catalog::find(name).is_some() {
                Some(format!("a pattern's name goes in quotes: \"{name}\""))
            } else {
                near_miss(name, scope.names()).map(did_you_mean)
            };
            (format!("there is no variable `{name}`"), hint)
        }
        Rhai::ErrorDotExpr(message, _)
            if let Some(name) =
                message.strip_prefix("Unknown property '").and_then(|rest| rest.split('\'').next()) =>
        {
            let hint = match reference::find(name).next() {
                _ if message.contains("'neighborhood'") => Some(hints::NEIGHBORHOOD.into()),
                _ if name == "state" && message.contains("'array'") => Some(hints::RULE_WITH_STATES.into()),
                Some(_) => Some(format!("call it as {}", reference::usage(name))),
                None => near_miss(name, ["population", "bounds", "width", "height"]).map(did_you_mean),
            };
            (format!("this value has no property `{name}`"), hint)
        }
        Rhai::ErrorStackOverflow(_) => {
            (format!("calls nest more than {} deep", guards::MAX_CALL_DEPTH), None)
        }
        Rhai::ErrorParsing(ParseErrorType::ExprTooDeep, _) => {
            (format!("the code is nested more than {} deep", compile::MAX_DEPTH), None)
        }
        Rhai::ErrorParsing(ParseErrorType::Reserved(word), _) => {
            (format!("`{word}` is a reserved word in Rhai"), None)
        }
        Rhai::ErrorArithmetic(message, _) if message.contains("overflow") => (
            sentence(message),
            Some("integers have 64 bits; a larger step count can be text, as in step(\"2^100\")".into()),
        ),
        other => (sentence(&other.to_string()), None),
    }
}

/// Rhai's messages start with a capital, and ours do not.
fn sentence(message: &str) -> String {
    let mut letters = message.chars();
    letters.next().into_iter().flat_map(char::to_lowercase).chain(letters).collect()
}

fn missing_function(signature: &str, runtime: Runtime<'_>) -> (String, Option<String>) {
    let (name, arguments) = signature.split_once(" (").unwrap_or((signature, ")"));
    let arguments = arguments
        .replace("&str | ImmutableString | String", "string")
        .replace("i64", "int")
        .replace("f64", "float");
    let functions = runtime.host.functions.borrow();
    let own: Vec<_> = functions
        .iter_functions()
        .filter(|function| function.name == name)
        .map(|function| format!("{name}({})", function.params.join(", ")))
        .collect();
    let known =
        runtime.engine.collect_fn_metadata(None, |function| Some(function.metadata.name.to_string()), true);
    let mismatch = format!("`{name}` does not take ({arguments}");
    if !own.is_empty() {
        (mismatch, Some(format!("call it as {}", own.join(" or "))))
    } else if reference::find(name).next().is_some() {
        let is_method_of_text = arguments.starts_with("string") && reference::usage(name).contains("p.");
        let remedy =
            if is_method_of_text { ", where p is a pattern such as pattern(\"glider\")" } else { "" };
        (mismatch, Some(format!("call it as {}{remedy}", reference::usage(name))))
    } else if known.iter().any(|known| known == name) || !name.contains(char::is_alphabetic) {
        (mismatch, None)
    } else {
        let names =
            reference::names().into_iter().chain(functions.iter_functions().map(|function| function.name));
        let hint = near_miss(name, names.chain(known.iter().map(String::as_str)).chain(["print"]));
        let hint = hint.map_or("help() lists the functions".into(), |name| format!("did you mean `{name}`?"));
        (format!("there is no function `{name}`"), Some(hint))
    }
}

/// `places` go from the outermost call to the error itself.
fn report(message: &str, hint: Option<String>, places: &[Place]) -> String {
    let (message, later_hint) = message
        .split_once(super::failure::HINT)
        .map_or((message, None), |(message, hint)| (message, Some(hint.to_owned())));
    let (message, hint) = (visible(message), hint.or(later_hint).map(|hint| one_line(&hint)));
    let plain = || hint.as_ref().map_or(message.to_string(), |hint| format!("{message}; {hint}"));
    let Some((place, callers)) = places.split_last() else { return plain() };
    let source = &place.unit.source;
    let Ok((index, column)) = place.line_and_column() else { return format!("{place}: {}", plain()) };
    // An error at the end of the text points just past its last line.
    let last = source.text.trim_end().lines().count().saturating_sub(1);
    let line = one_line(source.text.lines().nth(index.min(last)).unwrap_or_default()) + " ";
    let start =
        line.char_indices().nth(column - 1).filter(|_| index <= last).map_or(line.len() - 1, |(at, _)| at);
    let word = line[start..].find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(0);
    let name = one_line(&source.name);
    let snippet = Snippet::source(&line).line_start(source.first_line + index.min(last)).path(&name);
    let span = start..line.ceil_char_boundary(start + word.max(1));
    let mut group = Level::ERROR
        .no_name()
        .secondary_title(message)
        .element(snippet.annotation(AnnotationKind::Primary.span(span)));
    for caller in callers.iter().rev().take(MAX_CALLERS) {
        group = group.element(Level::NOTE.message(format!("called from {caller}")));
    }
    let group = group.elements(hint.map(|hint| Level::HELP.message(hint)));
    let text = Renderer::plain().term_width(100).render(&[group]);
    text.lines().map(str::trim_end).collect::<Vec<_>>().join("\n")
}
