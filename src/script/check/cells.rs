//! What an editor is told about a model's cells. It is read from the tokens, so it serves for broken code too.

use super::entry::{Entry, Role, code_block};
use super::file::File;
use super::models::{BLOCK_PROPERTIES, GIVING_CELLS, SUMS, TAKING_FIELDS, TAKING_PARAMS, VISITING_CELLS};
use crate::script::help::cell::MEMBERS;
use crate::script::syntax::{self, Piece, Token, text_at};

/// The most cells, each found from the one before, that are followed back to the first.
const MAX_DEPTH: usize = 32;

/// A script's tokens.
pub(super) struct CellNames<'a> {
    file: &'a File,
    pieces: Vec<Piece<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
enum Receiver {
    Cell,
    Block,
}

impl<'a> CellNames<'a> {
    pub fn of(file: &'a File) -> Self {
        Self { file, pieces: syntax::pieces(&file.source.text).collect() }
    }

    /// All that can stand at an offset, if it follows a cell's or a block's dot.
    pub fn members(&self, start: usize) -> Option<Vec<Entry>> {
        let dot = self.index_at(start).checked_sub(1).filter(|&dot| self.text(dot) == ".")?;
        let receiver = self.receiver(dot, 0)?;
        let mut entries: Vec<_> =
            MEMBERS.iter().flat_map(|(forms, about)| own_entries(forms, about)).collect();
        match receiver {
            Receiver::Cell => entries.extend(self.fields()),
            Receiver::Block => entries.retain(|entry| {
                BLOCK_PROPERTIES.contains(&&*entry.name) || ["chance", "random"].contains(&&*entry.name)
            }),
        }
        Some(entries.into_iter().chain(self.params()).collect())
    }

    /// The fields or the parameters, if a string that starts at an offset names one.
    pub fn in_string(&self, start: usize) -> Option<Vec<Entry>> {
        let index = self.index_at(start);
        match (self.text(index.wrapping_sub(2)), self.text(index.wrapping_sub(1))) {
            (name, "(") if TAKING_PARAMS.contains(&name) => Some(self.params()),
            (name, "(") if TAKING_FIELDS.contains(&name) || SUMS.contains(&name) => {
                Some(self.fields().into_iter().chain(own_entries(MEMBERS[0].0, MEMBERS[0].1)).collect())
            }
            ("show" | "field", ":") => Some(self.fields()),
            _ => None,
        }
    }

    fn index_at(&self, start: usize) -> usize {
        self.pieces.partition_point(|piece| piece.start < start)
    }

    fn text(&self, index: usize) -> &'a str {
        text_at(&self.pieces, index)
    }

    /// What the expression before a dot is.
    fn receiver(&self, dot: usize, depth: usize) -> Option<Receiver> {
        let last = dot.checked_sub(1 + usize::from(self.text(dot.wrapping_sub(1)) == "?"))?;
        let comes_from_cell = |dot: usize, members: &[&str]| {
            let is_member =
                depth < MAX_DEPTH && self.text(dot) == "." && members.contains(&self.text(dot + 1));
            is_member.then(|| self.receiver(dot, depth + 1))?.filter(|&found| found == Receiver::Cell)
        };
        if self.text(last) == ")" {
            let mut open = 0;
            let bracket = (0..=last).rfind(|&index| {
                open += self.pieces[index].token.nesting();
                open == 0
            })?;
            return comes_from_cell(bracket.checked_sub(2)?, &GIVING_CELLS);
        }
        let name = self.pieces.get(last).filter(|_| self.text(last.wrapping_sub(1)) != ".")?;
        let variable =
            self.file.outline.variables_at(name.start).filter(|found| found.name == name.text).last()?;
        let at = self.index_at(variable.span.start);
        match [3, 2, 1].map(|back| self.text(at.wrapping_sub(back))) {
            ["next" | "act", ":", "|"] => Some(Receiver::Cell),
            ["block", ":", "|"] => Some(Receiver::Block),
            [name, "(", "|"] if VISITING_CELLS.contains(&name) => Some(Receiver::Cell),
            [_, "(", "|"] => comes_from_cell(at.checked_sub(6)?, &["neighbors"]),
            [.., "for"] => comes_from_cell(at + 3, &["neighbors"]),
            // It may start as `()`, and be given a cell later.
            [.., "let"] => (at..last)
                .rfind(|&index| {
                    self.text(index) == name.text
                        && self.text(index + 1) == "="
                        && self.text(index + 3) == "."
                })
                .and_then(|index| comes_from_cell(index + 3, &GIVING_CELLS)),
            _ => None,
        }
    }

    fn fields(&self) -> Vec<Entry> {
        self.declared("fields", "A field, with its starting value.")
    }

    fn params(&self) -> Vec<Entry> {
        self.declared("params", "A parameter, with its value, its least and its most.")
    }

    /// The entries of every map that follows this key.
    fn declared(&self, key: &str, about: &str) -> Vec<Entry> {
        let is_start = |&at: &usize| {
            self.text(at) == key && [":", "="].contains(&self.text(at + 1)) && self.text(at + 2) == "#"
        };
        let mut entries = Vec::new();
        let mut at = 0;
        while let Some(start) = (at..self.pieces.len()).find(is_start) {
            let (mut first, mut depth) = (start + 4, 0);
            at = first;
            while depth >= 0 && at < self.pieces.len() {
                depth += self.pieces[at].token.nesting();
                if depth < 0 || (depth == 0 && self.text(at) == ",") {
                    if first < at && self.pieces[first].token == Token::Name {
                        let written = &self.file.source.text[self.pieces[first].start..self.pieces[at].start];
                        entries.push(entry(self.text(first), &[written.trim_end()], about));
                    }
                    first = at + 1;
                }
                at += 1;
            }
        }
        entries
    }
}

fn own_entries(forms: &[&str], about: &str) -> Vec<Entry> {
    let name = crate::script::reference::name_in;
    forms.chunk_by(|a, b| name(a) == name(b)).map(|forms| entry(name(forms[0]), forms, about)).collect()
}

fn entry(name: &str, forms: &[&str], about: &str) -> Entry {
    let is_method = forms[0].starts_with("c.") && forms[0].ends_with(')');
    Entry {
        name: name.into(),
        role: if is_method { Role::Function } else { Role::Property },
        forms: forms.iter().filter(|_| is_method).map(|&form| form.into()).collect(),
        about: about.into(),
        help: format!("{}\n\n{about}", code_block(&forms.join("\n"))),
    }
}
