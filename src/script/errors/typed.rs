//! Plain words at a prompt that are no command. As Rhai, they would get a syntax error that says nothing.

use std::path::Path;

use super::{guesses, syntax};
use crate::catalog;
use crate::error::{Result, bail};
use crate::rule::Rule;
use crate::script::host::Runtime;
use crate::script::reference::{self, without_brackets};
use crate::script::syntax::shorthand::is_variable;
use crate::script::syntax::{KEYWORDS, is_in_name};
use crate::text::{excerpt, near_miss};

/// A command is shorter, and longer lines are not worth the search.
const MAX_BYTES: usize = 200;

/// Words that mean something only at a prompt.
const AT_PROMPT: [(&[&str], &str); 4] = [
    (&["q", "bye", "leave", "close", "logout"], "`quit` leaves"),
    (&["h", "man", "commands", "menu"], "`help` shows what to type"),
    (
        &["ls", "dir", "cd", "pwd", "cat", "cargo", "nano", "vim"],
        "this is not the shell, to which `quit` returns",
    ),
    (
        &["tour", "tutorial", "demo", "scripts", "examples"],
        "at the shell, `lifebox run tour` shows a tour, and `lifebox scripts` lists the examples",
    ),
];

/// Fails if the line cannot run, and there is better advice than running it would give.
pub(crate) fn check_typed(line: &str, runtime: Runtime<'_>) -> Result<()> {
    let line = line.trim().trim_end_matches(';');
    let is_plain = |c| is_in_name(c) || " -./,\"'?".contains(c);
    let start = &line[..line.find(|c| !is_in_name(c)).unwrap_or(line.len())];
    let is_known = |name: &str| {
        is_variable(name, runtime)
            || runtime.host.code.functions.borrow().iter_functions().any(|own| own.name == name)
    };
    if line.len() > MAX_BYTES
        || !line.starts_with(char::is_alphabetic)
        || !line.chars().all(is_plain)
        || KEYWORDS.contains(&start)
        || is_known(start)
    {
        return Ok(());
    }
    let (word, rest) = line.split_once(' ').map_or((line, ""), |(word, rest)| (word, rest.trim()));
    if !reference::forms(start).is_empty() && !word.ends_with('?') {
        let has_value = is_known(rest.split(|c| !is_in_name(c)).next().unwrap_or_default());
        return if has_value { Ok(()) } else { check_arguments(word, rest) };
    }
    let has_namesake =
        || runtime.host.code.with_variables(|variables| near_miss(word, variables.names()).is_some());
    match advice_on_line(line, rest).or_else(|| advice_on_word(word, rest)) {
        Some(advice) => bail!("there is no command `{}`; {advice}", excerpt(word)),
        // These get a script's hints.
        None if word != start || syntax::is_foreign_word(word) || has_namesake() => Ok(()),
        None if !reference::all_forms(word).is_empty() => Ok(()),
        None if let Some(meant) = near_miss(word, commands()).filter(|_| word.len() > 2) => {
            let what = if rest.is_empty() { "variable" } else { "command" };
            bail!("there is no {what} `{}`; {}", excerpt(word), did_you_mean(meant, rest))
        }
        None if rest.starts_with(is_in_name) && !KEYWORDS.contains(&&*word.to_lowercase()) => {
            bail!("there is no command `{}`; `help` shows what to type", excerpt(word))
        }
        None => Ok(()),
    }
}

fn commands() -> impl Iterator<Item = &'static str> {
    reference::names().into_iter().chain(["quit", "exit"])
}

fn did_you_mean(word: &str, rest: &str) -> String {
    format!("did you mean `{}`?", format!("{word} {rest}").trim_end())
}

/// After a function's name. `clear board` would clear the string, and say nothing.
fn check_arguments(name: &str, rest: &str) -> Result<()> {
    let (second, others) = rest.split_once(' ').unwrap_or((rest, ""));
    let joined = format!("{name}_{second}");
    let forms = reference::forms(name);
    let takes_nothing = !forms.is_empty() && forms.iter().all(|form| reference::parameters(form).is_empty());
    match name {
        _ if !rest.starts_with(is_in_name) => Ok(()),
        _ if !reference::forms(&joined).is_empty() => {
            bail!("`{name} {second}` is one word; {}", did_you_mean(&joined, others))
        }
        "play" if catalog::find(rest).is_some() => bail!("type `place {rest}`, and then `play` by itself"),
        "rule" | "grid" => Ok(()),
        _ if takes_nothing => bail!("`{name}` is typed by itself, with nothing after it"),
        _ => Ok(()),
    }
}

/// For a pattern, a rule or a file that stands without its command.
fn advice_on_line(line: &str, rest: &str) -> Option<String> {
    let path = if rest.is_empty() { line } else { rest };
    let is_bare = rest.is_empty() || line.to_lowercase().starts_with("run ");
    Some(match &*crate::save::extension(Path::new(path)) {
        "rhai" if is_bare => format!("`:run {path}` runs a script"),
        "rle" | "mc" | "cells" | "lif" | "npz" if is_bare => format!("`:load {path}` opens a pattern's file"),
        _ if line.contains('/') && line.parse::<Rule>().is_ok() => format!("`rule {line}` sets the rule"),
        _ if line.len() > 3 && !line.contains(" - ") && catalog::find(line).is_some() => {
            format!("`place {line}` puts that pattern on the board")
        }
        _ => return None,
    })
}

fn advice_on_word(word: &str, rest: &str) -> Option<String> {
    let small = word.to_lowercase();
    let is_command = |name: &str| commands().any(|command| command == name);
    let name = small.trim_end_matches(|c: char| c.is_ascii_digit());
    Some(match small.strip_suffix('?') {
        Some(asked) if is_command(asked) => format!("`help {asked}` explains it"),
        _ if ["quit", "exit"].contains(&word) => {
            "by itself it leaves the REPL, and Esc leaves the game".into()
        }
        _ if is_command(&small) => format!("commands are in small letters: {}", did_you_mean(&small, rest)),
        _ if is_command(name) && rest.is_empty() => did_you_mean(name, &small[name.len()..]),
        _ if small == "run" && rest.starts_with(char::is_alphabetic) => {
            "`:run PATH` runs a script's file, and at the shell `lifebox run NAME` a bundled one".into()
        }
        _ => {
            let own = AT_PROMPT.iter().find(|(words, _)| words.contains(&small.as_str()));
            own.map(|(_, advice)| (*advice).into()).or(guesses::advice(word).map(without_brackets))?
        }
    })
}
