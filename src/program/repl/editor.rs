//! The line editor, with its colours, hints and completion.

use std::borrow::Cow;

use crossterm::style::Stylize;
use rustyline::completion::{Completer, Pair};
use rustyline::error::ReadlineError;
use rustyline::highlight::{CmdKind, Highlighter};
use rustyline::hint::{Hint, Hinter};
use rustyline::history::FileHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{ColorMode, CompletionType, Config, Context, Editor};

use super::entry::{self, COLON_COMMANDS};
use super::pending::Pending;
use crate::budget::Budget;
use crate::catalog;
use crate::error::{Error, Result};
use crate::program::tui::terminal;
use crate::script::syntax::{self, KEYWORDS, Token};
use crate::script::{Host, Runtime, reference};
use crate::text::{shorten, typed_path, visible};

const TAKE_PATHS: [&str; 9] =
    ["read_all", "load", "save", "read", "gif", "plot", "read_csv", "write_csv", "read_json"];
const TAKE_PATTERNS: [&str; 7] = ["place", "paste", "erase", "show", "pattern", "identify", "census"];

pub(super) type LineEditor<'a> = Editor<Assistant<'a>, FileHistory>;

pub(super) fn new<'a>(runtime: Runtime<'a>, budget: &'a Budget) -> rustyline::Result<LineEditor<'a>> {
    let colours = if terminal::has_colour() { ColorMode::Enabled } else { ColorMode::Disabled };
    let config = Config::builder()
        .max_history_size(10_000)?
        .completion_type(CompletionType::List)
        .color_mode(colours)
        .build();
    let mut editor = Editor::with_config(config)?;
    editor.set_helper(Some(Assistant { runtime, budget, is_continuing: false }));
    Ok(editor)
}

pub(super) fn failed(error: ReadlineError) -> Error {
    Error::invalid(format!("cannot read from the terminal: {error}"))
}

pub(super) fn prompt(host: &Host) -> String {
    let board = host.world.board();
    format!("gen {}, pop {}> ", board.generation().abridged(), board.population().abridged())
}

/// The inner error is a limit that reading the entry has passed.
pub(super) fn read_entry(editor: &mut LineEditor<'_>, prompt: &str) -> rustyline::Result<Result<String>> {
    editor.helper_mut().into_iter().for_each(|helper| helper.is_continuing = false);
    let mut lines = editor.readline(prompt)?;
    if !is_too_long(&lines) {
        return Ok(Ok(lines));
    }
    let Some(helper) = editor.helper_mut() else { return Ok(Ok(lines)) };
    helper.is_continuing = true;
    let Assistant { runtime, budget, .. } = *helper;
    let (mut pending, mut stop) = (Pending::new(runtime, budget), None);
    loop {
        let is_finished = pending.push(&lines).unwrap_or_else(|error| {
            stop.get_or_insert(error);
            !pending.is_skipping()
        });
        if is_finished || pending.is_given_up() {
            return Ok(stop.map_or_else(|| Ok(pending.into_text()), Err));
        }
        lines = editor.readline("")?;
    }
}

/// The editor draws all its text again at each key. So an entry that has grown past this is taken
/// from it unfinished, and the rest is read a line at a time.
const MAX_EDITED_BYTES: usize = 2048;

pub(super) struct Assistant<'a> {
    runtime: Runtime<'a>,
    budget: &'a Budget,
    /// Whether the line is a later one of such an entry, which gets no help.
    is_continuing: bool,
}

/// Whether the editor may have given this text up before it was finished.
fn is_too_long(text: &str) -> bool {
    text.len() > MAX_EDITED_BYTES
}

impl rustyline::Helper for Assistant<'_> {}

impl Validator for Assistant<'_> {
    fn validate(&self, context: &mut ValidationContext<'_>) -> rustyline::Result<ValidationResult> {
        let text = context.input();
        let goes_on = !(self.is_continuing || is_too_long(text) || entry::is_given_up(text))
            && self.budget.run(|| entry::is_unfinished(text, self.runtime));
        Ok(if goes_on { ValidationResult::Incomplete } else { ValidationResult::Valid(None) })
    }
}

impl Highlighter for Assistant<'_> {
    fn highlight<'l>(&self, line: &'l str, _: usize) -> Cow<'l, str> {
        if self.is_continuing || is_too_long(line) {
            return visible(line);
        }
        let functions = reference::names();
        let paint = |(range, token): (std::ops::Range<usize>, Token)| {
            let text = visible(&line[range]).into_owned();
            match token {
                Token::Name if KEYWORDS.contains(&&*text) => text.dark_magenta().to_string(),
                Token::Name if functions.contains(&&*text) => text.dark_cyan().to_string(),
                Token::Number => text.dark_yellow().to_string(),
                Token::Text | Token::Unclosed => text.dark_green().to_string(),
                Token::Comment => text.dim().to_string(),
                _ => text,
            }
        };
        syntax::tokens(line).map(paint).collect()
    }

    fn highlight_prompt<'b, 's: 'b, 'p: 'b>(&'s self, prompt: &'p str, _: bool) -> Cow<'b, str> {
        prompt.bold().to_string().into()
    }

    fn highlight_hint<'h>(&self, hint: &'h str) -> Cow<'h, str> {
        hint.dim().to_string().into()
    }

    fn highlight_char(&self, line: &str, _: usize, kind: CmdKind) -> bool {
        kind != CmdKind::MoveCursor && !self.is_continuing && !is_too_long(line)
    }
}

/// A signature is only shown; no key types it in.
pub(super) struct Signature(String);

impl Hint for Signature {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

impl Hinter for Assistant<'_> {
    type Hint = Signature;

    fn hint(&self, line: &str, caret: usize, _: &Context<'_>) -> Option<Signature> {
        if self.is_continuing || is_too_long(line) {
            return None;
        }
        let name = syntax::open_call(line)
            .or_else(|| line.split_once(' ').filter(|_| !line.contains('(')).map(|(name, _)| name))?;
        let forms = reference::usage(name);
        // It keeps to the line, with room for a prompt.
        let room = terminal::paper().columns.checked_sub(line.len() + 32)?;
        (caret == line.len() && !forms.is_empty()).then(|| Signature(format!("   {}", shorten(&forms, room))))
    }
}

impl Completer for Assistant<'_> {
    type Candidate = Pair;

    fn complete(&self, line: &str, caret: usize, _: &Context<'_>) -> rustyline::Result<(usize, Vec<Pair>)> {
        let before = &line[..caret];
        if let Some((":load" | ":save" | ":run", path)) = before.trim_start().split_once(' ') {
            let path = path.trim_start();
            let path = path.strip_prefix('"').unwrap_or(path);
            return Ok((caret - path.len(), paths_from(path, |path| path)));
        }
        let in_string = syntax::tokens(before)
            .last()
            .filter(|(range, token)| *token == Token::Text && (range.len() == 1 || !before.ends_with('"')));
        let bare = before.split_once(' ').filter(|_| !before.contains('('));
        let (callee, start) = match (in_string, bare) {
            (Some((range, _)), _) => {
                (syntax::open_call(before).or(bare.map(|(name, _)| name)), range.start + 1)
            }
            (None, Some((name, _)))
                if [&TAKE_PATHS[..], &TAKE_PATTERNS, &["help"]].concat().contains(&name) =>
            {
                (Some(name), name.len() + 1)
            }
            _ => (None, before.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_' || c == ':').len()),
        };
        let mut names: Vec<String> = match callee {
            Some(name) if TAKE_PATHS.contains(&name) => {
                let is_quoted = before[..start].ends_with('"');
                return Ok((start, paths_from(&before[start..], |path| as_argument(path, is_quoted))));
            }
            Some("help") => reference::help_names()
                .into_iter()
                .chain(["functions"])
                .map(String::from)
                .chain(reference::topics())
                .collect(),
            Some(_) => catalog::entries().map(|entry| entry.name.into()).collect(),
            None => self.names(before[..start].ends_with('.')),
        };
        names.retain(|name| name.starts_with(&before[start..]));
        names.sort();
        names.dedup();
        Ok((start, names.into_iter().map(|name| Pair { display: name.clone(), replacement: name }).collect()))
    }
}

/// The files and folders whose paths start as typed, each as `spell` writes it.
fn paths_from(typed: &str, spell: impl Fn(String) -> String) -> Vec<Pair> {
    let (folder, start) = typed.split_at(typed.rfind(std::path::is_separator).map_or(0, |slash| slash + 1));
    let pair = |entry: std::fs::DirEntry| {
        let name = entry.file_name().into_string().ok()?;
        let is_offered = name.starts_with(start) && !name.contains(char::is_control);
        let display = is_offered.then(|| name + if entry.path().is_dir() { "/" } else { "" })?;
        Some(Pair { replacement: spell(format!("{folder}{display}")), display })
    };
    let entries = std::fs::read_dir(typed_path(folder).join(".")).into_iter().flatten().flatten();
    let mut pairs: Vec<_> = entries.filter_map(pair).collect();
    pairs.sort_by(|a, b| a.display.cmp(&b.display));
    pairs
}

/// A path within a string, or after a call without brackets, where one with signs of Rhai needs quotes.
fn as_argument(path: String, is_quoted: bool) -> String {
    let escaped = path.replace('"', "\\\"");
    if is_quoted || path.chars().all(|c| c.is_alphanumeric() || "_-./~".contains(c)) {
        return escaped;
    }
    format!("\"{escaped}{}", if path.ends_with('/') { "" } else { "\"" })
}

impl Assistant<'_> {
    fn names(&self, is_method: bool) -> Vec<String> {
        let host = self.runtime.host;
        let suits = |name: &&str| reference::forms(name).iter().any(|form| form.contains('.') == is_method);
        let mut names: Vec<String> = reference::names().into_iter().filter(suits).map(String::from).collect();
        names.extend(
            host.code
                .functions
                .borrow()
                .iter_functions()
                .map(|function| function.name.to_owned())
                .filter(|name| !name.contains('$')),
        );
        if !is_method {
            host.code.with_variables(|variables| names.extend(variables.names().map(String::from)));
            names.extend(
                KEYWORDS.into_iter().chain(COLON_COMMANDS).chain(["print", "quit"]).map(String::from),
            );
        }
        names
    }
}
