//! Calls without brackets or quotes, for lines that are typed in the REPL or the game.

use super::{Runtime, reference, syntax};
use crate::int::Int;

/// Their one argument is text, whatever it looks like.
const TAKE_TEXT: [&str; 8] = ["help", "set_rule", "set_grid", "load", "save", "read", "say", "soup"];

pub(crate) fn is_variable(name: &str, runtime: Runtime<'_>) -> bool {
    runtime
        .host
        .scopes
        .iter()
        .find_map(|scope| scope.try_borrow().ok())
        .is_some_and(|scope| scope.contains(name))
}

/// `place glider 5 5` as `place("glider", 5, 5)`.
pub(crate) fn as_call(line: &str, runtime: Runtime<'_>) -> Option<String> {
    let line = line.trim_end_matches(';');
    let (name, rest) = line.split_once(' ').map_or((line, ""), |(name, rest)| (name, rest.trim()));
    let is_code = line.contains(['\n', ';'])
        || rest.starts_with(['(', '='])
        || (rest.starts_with('.') && !TAKE_TEXT.contains(&name));
    if is_code || reference::forms(name).is_empty() || is_variable(name, runtime) {
        return None;
    }
    let name = match name {
        "rule" | "grid" if !rest.is_empty() => format!("set_{name}"),
        _ => name.into(),
    };
    let is_expression = |word: &str| {
        let start = word.split(|c: char| !c.is_alphanumeric() && c != '_').next().unwrap_or_default();
        word.starts_with(['"', '`', '[', '|'])
            || (name != "help" && (word.contains('(') || is_variable(start, runtime)))
    };
    let is_count = ["step", "jump"].contains(&name.as_str())
        && rest.parse::<i64>().is_err()
        && rest.parse::<Int>().is_ok();
    if (is_count || TAKE_TEXT.contains(&name.as_str())) && !rest.is_empty() && !is_expression(rest) {
        return Some(format!("{name}({rest:?})"));
    }
    // Words in a row are one name, as in `place gosper glider gun 5 5`.
    let words = syntax::words(rest);
    let is_text = |word: &&str| {
        !is_expression(word)
            && word.parse::<f64>().is_err()
            && word.parse::<bool>().is_err()
            && !word.contains("..")
    };
    let is_text = |word: &&str| is_text(word) || (word.contains("..") && word.contains('O'));
    let argument =
        |run: &[&str]| if is_text(&run[0]) { format!("{:?}", run.join(" ")) } else { run[0].into() };
    let mut arguments: Vec<String> = words.chunk_by(|a, b| is_text(a) && is_text(b)).map(argument).collect();
    let is_method = reference::forms(&name).iter().any(|form| form.starts_with("p."))
        && !["get", "gif"].contains(&name.as_str());
    if is_method && words.first().is_some_and(is_text) {
        arguments[0] = format!("pattern({})", arguments[0]);
    }
    Some(format!("{name}({})", arguments.join(", ")))
}
