//! The things that a script can name, as an editor lists and explains them.

use super::file::File;
use crate::catalog;
use crate::script::reference;
use crate::script::rhai_help::Page;
use crate::script::syntax::outline::{Definition, Kind};
use crate::text::shorten;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    Variable,
    Constant,
    Module,
    Function,
    Keyword,
    Pattern,
}

/// Something that can be named.
pub(crate) struct Entry {
    pub name: String,
    pub role: Role,
    /// The ways to call it.
    pub forms: Vec<String>,
    /// What it does, in Markdown.
    pub about: String,
    /// That with its forms and an example.
    pub help: String,
}

fn code_block(code: &str) -> String {
    format!("```rhai\n{code}\n```")
}

/// One for each name on the page.
pub(super) fn page_entries(page: &Page) -> Vec<Entry> {
    let help = format!(
        "{}\n\n{}\n\nExample:\n\n{}",
        code_block(&page.forms.join("\n")),
        page.about,
        code_block(page.example)
    );
    let entry = |forms: &[&str]| Entry {
        name: reference::name_in(forms[0]).into(),
        role: if page.is_statement() { Role::Keyword } else { Role::Function },
        forms: forms.iter().filter(|_| !page.is_statement()).map(|&form| form.into()).collect(),
        about: page.about.clone(),
        help: help.clone(),
    };
    page.forms.chunk_by(|a, b| reference::name_in(a) == reference::name_in(b)).map(entry).collect()
}

/// Its help is its first line, and the comment above that.
pub(super) fn own_entry(file: &File, found: &Definition) -> Entry {
    let code = &file.source.text;
    let start = code[..found.span.start].rfind('\n').map_or(0, |at| at + 1);
    let comments = code[..start].lines().rev().map_while(|line| line.trim().strip_prefix("//"));
    let mut comments: Vec<_> = comments.map(|line| line.trim_start_matches('/').trim()).collect();
    comments.reverse();
    let line = || shorten(code[start..].lines().next().unwrap_or_default().trim(), 200).into_owned();
    let (role, heading) = match found.kind {
        Kind::Function { .. } => (Role::Function, format!("fn {}", found.form())),
        Kind::Variable => (Role::Variable, line()),
        Kind::Constant | Kind::Export => (Role::Constant, line()),
        Kind::Import { .. } => (Role::Module, line()),
    };
    Entry {
        name: found.name.clone(),
        role,
        forms: found.parameters().map(|_| found.form()).into_iter().collect(),
        about: comments.join("\n"),
        help: format!("{}\n\n{}", code_block(&heading), comments.join("\n")).trim_end().into(),
    }
}

pub(super) fn pattern_entry(entry: &catalog::Entry) -> Entry {
    let help = format!("**{}** ({}). {}", entry.name, entry.kind, entry.description);
    Entry {
        name: entry.name.into(),
        role: Role::Pattern,
        forms: Vec::new(),
        about: entry.description.into(),
        help,
    }
}
