//! What an editor asks about a place in a script: its help, its completions, its call and its definition.

use std::collections::BTreeMap;
use std::ops::Range;

use super::cells::CellNames;
use super::entry::{Entry, Role, code_block};
use super::file::File;
use super::lints::takes_pattern;
use crate::catalog;
use crate::script::help::rhai_manual::Page;
use crate::script::reference;
use crate::script::syntax::outline::{Definition, Kind};
use crate::script::syntax::{self, KEYWORDS, Piece, Token, is_in_name, text_at};
use crate::text::shorten;

/// One way to complete the call that is being typed.
pub(crate) struct Signature {
    pub form: String,
    /// Where in the form the parameters for the brackets stand.
    pub parameters: Vec<Range<usize>>,
    pub about: String,
}

/// All offsets are in bytes of the first file.
pub(crate) struct Assistant<'a> {
    pub(super) files: &'a [File],
}

impl<'a> Assistant<'a> {
    fn code(&self) -> &'a str {
        &self.files[0].source.text
    }

    fn cell_names(&self) -> CellNames<'a> {
        CellNames::of(&self.files[0])
    }

    /// The name or the string at an offset, and what there is to say about it.
    pub fn hover(&self, at: usize) -> Option<(Range<usize>, String)> {
        let piece = self.piece_at(at)?;
        let entries = match piece.plain_string() {
            Some(name) if let Some(known) = self.cell_names().in_string(piece.start) => {
                known.into_iter().filter(|entry| entry.name == name).collect()
            }
            Some(name) => catalog::find(name).map(pattern_entry).into_iter().collect(),
            None => self.entries_of(piece),
        };
        let helps: Vec<_> = entries.into_iter().map(|entry| entry.help).collect();
        (!helps.is_empty()).then(|| (piece.span(), helps.join("\n\n---\n\n")))
    }

    /// Where the name at an offset is defined, or the start of the file that is imported there.
    pub fn definition(&self, at: usize) -> Option<(&'a File, Range<usize>)> {
        let piece = self.piece_at(at)?;
        match self.files[0].imports.iter().find(|import| import.span == piece.span()) {
            Some(import) => Some((&self.files[import.file?], 0..0)),
            None => self.definitions_of(piece).pop().map(|(file, found)| (file, found.span.clone())),
        }
    }

    /// Where the word that is being typed starts, and all that could stand there.
    pub fn completions(&self, at: usize) -> (usize, Vec<Entry>) {
        let code = self.code();
        let typed = syntax::tokens(&code[..at]).last();
        let start = code[..at].trim_end_matches(is_in_name).len();
        let entries = match typed {
            Some((range, Token::Text)) if range.len() == 1 || !code[..at].ends_with('"') => {
                return (range.start + 1, self.strings(range.start));
            }
            Some((_, Token::Text | Token::Comment | Token::Unclosed | Token::Number)) => Vec::new(),
            _ if let Some(members) = self.cell_names().members(start) => {
                let own = self.definitions(start).into_iter().map(|(file, found)| own_entry(file, found));
                members.into_iter().chain(own).collect()
            }
            _ => {
                let own = self.definitions(start).into_iter().map(|(file, found)| own_entry(file, found));
                let built_in = self.pages(start).flat_map(|page| page_entries(&page));
                let is_typable =
                    |entry: &Entry| entry.role != Role::Keyword || KEYWORDS.contains(&&*entry.name);
                own.chain(built_in.filter(is_typable)).collect()
            }
        };
        let mut by_name = BTreeMap::<String, Entry>::new();
        for entry in entries {
            match by_name.get_mut(&entry.name) {
                Some(first) => {
                    first.forms.extend(entry.forms);
                    first.help += &format!("\n\n---\n\n{}", entry.help);
                }
                None => _ = by_name.insert(entry.name.clone(), entry),
            }
        }
        (start, by_name.into_values().collect())
    }

    /// What a string that starts at an offset may hold.
    fn strings(&self, start: usize) -> Vec<Entry> {
        if let Some(names) = self.cell_names().in_string(start) {
            return names;
        }
        let (signatures, index) = self.signatures(start).unwrap_or_default();
        let wants_pattern = |signature: &Signature| {
            signature.parameters.get(index).is_some_and(|name| takes_pattern(&signature.form[name.clone()]))
        };
        match signatures.iter().any(wants_pattern) {
            true => catalog::entries().map(pattern_entry).collect(),
            false => Vec::new(),
        }
    }

    /// The forms of the innermost call that is open at an offset, and the index of the argument there.
    pub fn signatures(&self, at: usize) -> Option<(Vec<Signature>, usize)> {
        let pieces: Vec<_> = syntax::pieces(&self.code()[..at]).collect();
        // The index of each open bracket, and the commas in it so far.
        let mut open = Vec::<(usize, usize)>::new();
        for (index, piece) in pieces.iter().enumerate() {
            match piece.text {
                "(" | "[" | "{" => open.push((index, 0)),
                ")" | "]" | "}" => _ = open.pop(),
                "," => open.last_mut().into_iter().for_each(|(_, commas)| *commas += 1),
                _ => {}
            }
        }
        let is_call = |&(index, _): &(usize, usize)| {
            let name = pieces.get(index.wrapping_sub(1)).filter(|name| name.token == Token::Name);
            text_at(&pieces, index) == "(" && name.is_some_and(|name| !KEYWORDS.contains(&name.text))
        };
        let (bracket, commas) = open.into_iter().rfind(is_call)?;
        let entries = self.entries_of(pieces[bracket - 1]).into_iter();
        let signatures = entries.flat_map(|Entry { forms, about, .. }| {
            forms.into_iter().map(move |form| Signature {
                parameters: listed(&form),
                form,
                about: about.clone(),
            })
        });
        Some((signatures.collect(), commas))
    }

    fn piece_at(&self, at: usize) -> Option<Piece<'a>> {
        let words =
            syntax::pieces(self.code()).filter(|piece| matches!(piece.token, Token::Name | Token::Text));
        words.take_while(|piece| piece.start <= at).last().filter(|piece| at <= piece.span().end)
    }

    /// What a name means where it stands. The script's own come first.
    fn entries_of(&self, name: Piece<'_>) -> Vec<Entry> {
        let own: Vec<_> =
            self.definitions_of(name).into_iter().map(|(file, found)| own_entry(file, found)).collect();
        if !own.is_empty() {
            return own;
        }
        let named = |pages: Vec<Page>| -> Vec<_> {
            pages.iter().flat_map(page_entries).filter(|entry| entry.name == name.text).collect()
        };
        if let Some(members) = self.cell_names().members(name.start) {
            return members.into_iter().filter(|entry| entry.name == name.text).collect();
        }
        // A method can be called as a function, and a function as a method.
        let fitting = named(self.pages(name.start).collect());
        if fitting.is_empty() { named(reference::pages(name.text)) } else { fitting }
    }

    fn definitions_of(&self, name: Piece<'_>) -> Vec<(&'a File, &'a Definition)> {
        let is_called = self.code()[name.span().end..].trim_start().starts_with('(');
        let mut found = self.definitions(name.start);
        found.retain(|(_, found)| found.name == name.text && (!is_called || found.parameters().is_some()));
        // The innermost variable hides the others.
        match found.iter().rposition(|(_, found)| found.is_variable()) {
            Some(index) => vec![found[index]],
            None => found,
        }
    }

    /// What stands before a name: a module's path, or whether there is a dot.
    fn prefix(&self, start: usize) -> (Option<&'a str>, bool) {
        let before = self.code()[..start].trim_end();
        let path = before
            .strip_suffix("::")
            .map(|path| &path[path.trim_end_matches(|c| is_in_name(c) || c == ':').len()..]);
        (path, before.ends_with('.') && !before.ends_with(".."))
    }

    /// The script's own definitions that a name which starts at an offset could mean.
    fn definitions(&self, start: usize) -> Vec<(&'a File, &'a Definition)> {
        let script = &self.files[0];
        let outline = &*script.outline;
        let own: Vec<_> = match self.prefix(start) {
            (Some("global"), _) => {
                outline.0.iter().filter(|found| found.is_top && found.kind == Kind::Constant).collect()
            }
            (Some(path), _) => {
                let offered = |file: &'a File| {
                    file.outline.0.iter().filter(|found| found.is_offered()).map(move |found| (file, found))
                };
                return script.modules(path, self.files).into_iter().flatten().flat_map(offered).collect();
            }
            (None, true) => {
                let uses_this =
                    |function: &&Definition| self.code()[function.span.end..function.end].contains("this");
                outline.functions().filter(uses_this).collect()
            }
            (None, false) => {
                let modules =
                    outline.imports().map(|(import, _)| import).filter(|import| !import.name.is_empty());
                outline.functions().chain(modules).chain(outline.variables_at(start)).collect()
            }
        };
        own.into_iter().map(|found| (script, found)).collect()
    }

    /// Likewise for what is built in, with only the forms that fit there.
    fn pages(&self, start: usize) -> impl Iterator<Item = Page> {
        let (path, is_method) = self.prefix(start);
        reference::all_pages().filter(move |_| path.is_none()).map(move |mut page| {
            page.forms.retain(|form| form.contains('.') == is_method);
            page
        })
    }
}

/// Where the names in a form's brackets stand.
fn listed(form: &str) -> Vec<Range<usize>> {
    let inside = syntax::pieces(form).skip_while(|piece| piece.text != "(");
    inside.filter(|piece| piece.token == Token::Name).map(|piece| piece.span()).collect()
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
