//! [`Section`]: a part of a rule file, which knows the numbers of its lines.

use crate::budget;
use crate::error::{Result, bail};
use crate::text::excerpt;

#[derive(Clone, Copy)]
pub(super) struct Section<'a> {
    /// Such as `@TABLE`. It is empty for the text before any heading.
    pub heading: &'a str,
    /// With the heading's line.
    pub text: &'a str,
    pub first_line: usize,
}

impl<'a> Section<'a> {
    pub fn split(mut rest: &'a str, mut first_line: usize) -> impl Iterator<Item = Self> {
        std::iter::from_fn(move || {
            let mut starts = rest.match_indices("\n@").map(|(at, _)| at + 1);
            let end = starts.find(|&at| !heading_of(&rest[at..]).is_empty()).unwrap_or(rest.len());
            let text = rest.split_at(end).0;
            let section = Self { heading: heading_of(text), text, first_line };
            (rest, first_line) = (&rest[end..], first_line.saturating_add(text.matches('\n').count()));
            (!text.is_empty()).then_some(section)
        })
    }

    /// The numbered lines below the heading, trimmed, without those that are blank or comments.
    pub fn lines(&self) -> impl Iterator<Item = (usize, &'a str)> + use<'a> {
        let first_line = self.first_line;
        let numbered = self.text.lines().enumerate().skip(usize::from(!self.heading.is_empty()));
        numbered
            .map(move |(index, line)| (first_line.saturating_add(index), line.trim()))
            .filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
    }

    /// Reads each line up to its comment, and gives any error the line's number. `read` returns the line as Golly
    /// wants it, and these are returned with the comments, each after `before_comment` if it shares a line.
    pub fn read(
        &self,
        before_comment: &str,
        mut read: impl FnMut(usize, &'a str) -> Result<String>,
    ) -> Result<String> {
        let mut rewritten = String::new();
        for (index, line) in self.text.lines().enumerate().skip(usize::from(!self.heading.is_empty())) {
            budget::check()?;
            let number = self.first_line.saturating_add(index);
            let (code, comment) = line.split_at(line.find('#').unwrap_or(line.len()));
            let code = match code.trim() {
                "" => String::new(),
                code => read(number, code).map_err(|error| error.at(format_args!("line {number}")))?,
            };
            let gap = if code.is_empty() || comment.is_empty() { "" } else { before_comment };
            if !(code.is_empty() && comment.is_empty()) || line.trim().is_empty() {
                rewritten.extend([&code, gap, comment, "\n"]);
            }
        }
        Ok(rewritten)
    }

    /// The heading's line as Golly wants it, with any remark on a line of its own.
    pub fn heading_line(&self) -> String {
        match self.text.lines().next().unwrap_or_default()[self.heading.len()..].trim() {
            "" => format!("{}\n", self.heading),
            remark => format!("{}\n# {}\n", self.heading, remark.trim_start_matches(['#', ' '])),
        }
    }

    /// The text below the heading's line.
    pub fn body(&self) -> &'a str {
        self.text.split_once('\n').unwrap_or_default().1
    }

    /// The line to blame for what the section lacks.
    pub fn end(&self) -> String {
        format!("line {}", self.lines().last().map_or(self.first_line, |(number, _)| number))
    }
}

fn heading_of(text: &str) -> &str {
    match text.as_bytes() {
        [b'@', b'A'..=b'Z', ..] => text.split(char::is_whitespace).next().unwrap_or_default(),
        _ => "",
    }
}

/// The number that a word starts with. As in Golly, the rest of the word is ignored.
pub(super) fn leading_number(word: &str) -> Option<usize> {
    word[..word.bytes().take_while(u8::is_ascii_digit).count()].parse().ok()
}

pub(super) fn number_of_states(text: &str) -> Result<usize> {
    match leading_number(text) {
        Some(states @ 2..=256) => Ok(states),
        _ => bail!("a rule has from 2 to 256 states, not `{}`", excerpt(text)),
    }
}
