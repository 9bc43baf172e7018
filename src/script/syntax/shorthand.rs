//! Calls without brackets or quotes, for lines that are typed in the REPL or the game.

use std::ops::Range;

use super::lexer::{self, Token};
use super::outline::Outline;
use crate::int::Int;
use crate::script::{Runtime, reference};

/// Their one argument is text, whatever it looks like.
const TAKE_TEXT: [&str; 12] = [
    "help",
    "set_rule",
    "set_grid",
    "load",
    "save",
    "read",
    "say",
    "soup",
    "board",
    "copy_board",
    "remove_board",
    "side_by_side",
];

/// They take no argument and change nothing, so their names can stand for their values.
const QUERIES: [&str; 10] = [
    "population",
    "generation",
    "bounds",
    "rule",
    "grid",
    "states",
    "cells",
    "snapshot",
    "census",
    "identify",
];

pub(crate) fn is_variable(name: &str, runtime: Runtime<'_>) -> bool {
    runtime.host.code.with_variables(|variables| variables.contains(name))
}

/// `population + 1` as `population() + 1`.
fn with_queries_called(line: &str, runtime: Runtime<'_>) -> String {
    let outline = Outline::of(line);
    let is_bound = |word| is_variable(word, runtime) || outline.named(word).next().is_some();
    let called = |(range, token): (Range<usize>, Token)| {
        let (before, word, after) = (&line[..range.start], &line[range.clone()], &line[range.end..]);
        let is_query = token == Token::Name && QUERIES.contains(&word) && !is_bound(word);
        let is_bare = !before.ends_with(['.', ':']) && !after.trim_start().starts_with(['(', ':']);
        [word, if is_query && is_bare { "()" } else { "" }]
    };
    lexer::tokens(line).flat_map(called).collect()
}

/// Whether what follows a name makes it part of an expression. A sign that touches a number is the number's.
fn starts_with_operator(rest: &str, is_spaced: bool) -> bool {
    match rest.as_bytes() {
        [b'=', next, ..] => *next == b'=',
        [b'+' | b'-', next, ..] => *next == b' ' || !is_spaced,
        [b'.' | b'[', ..] => !is_spaced,
        [b'*' | b'/' | b'%' | b'<' | b'>' | b'!' | b'&', next, ..] => !matches!(next, b'.' | b'/'),
        _ => false,
    }
}

/// `place glider 5 5` as `place("glider", 5, 5)`.
pub(crate) fn as_call(line: &str, runtime: Runtime<'_>) -> Option<String> {
    let line = line.trim_end_matches(';');
    let (first, after) = line.split_at(line.find(|c| !lexer::is_in_name(c)).unwrap_or(line.len()));
    let takes_text = TAKE_TEXT.contains(&first);
    if !takes_text && starts_with_operator(after.trim_start(), after.starts_with(' ')) {
        return QUERIES.contains(&first).then(|| with_queries_called(line, runtime));
    }
    let is_note = |(range, token): &(Range<usize>, Token)| {
        let rest = &line[range.start..];
        line[..range.start].ends_with(' ')
            && (*token == Token::Comment && rest.starts_with("//") || rest.starts_with("# "))
    };
    let note = lexer::tokens(line).find(is_note).filter(|_| first != "say" && !line.contains('\n'));
    let line = note.map_or(line, |(range, _)| line[..range.start].trim_end());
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
        let start = word.split(|c| !lexer::is_in_name(c)).next().unwrap_or_default();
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
    let words = lexer::words(rest);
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
