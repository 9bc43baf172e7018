//! The rule tables that a text holds beside its cells.

use rustc_hash::FxHashMap;

use super::lines::Line;
use super::output::Out;
use crate::error::{Result, bail};
use crate::memory;
use crate::pattern::Pattern;
use crate::rule::{Library, MAX_TABLE_BYTES, Rule, RuleLine};
use crate::text::visible;

/// Starts each line of a table in a macrocell file, where Golly allows only comments.
pub(super) const IN_MACROCELL: &str = "#T";

#[derive(Default)]
pub(super) struct Tables {
    /// Each one's first line's number, and its text.
    found: Vec<(u64, String)>,
    is_open: bool,
    bytes: usize,
}

pub(super) fn starts_table(text: &str) -> bool {
    text.strip_prefix("@RULE").is_some_and(|name| name.starts_with(char::is_whitespace))
}

impl Tables {
    /// Keeps a line if it starts a table or is part of one, and says whether it did.
    pub fn offer(&mut self, line: &Line) -> Result<bool> {
        if starts_table(&line.text) {
            self.found.push((line.number, String::new()));
            self.is_open = true;
        }
        let Some((_, text)) = self.found.last_mut().filter(|_| self.is_open) else { return Ok(false) };
        self.bytes += line.text.len() + 1;
        if self.bytes > MAX_TABLE_BYTES {
            bail!(
                "its rule tables take more than {}, which is the limit",
                memory::describe(MAX_TABLE_BYTES as u128)
            );
        }
        text.extend([if line.continues || text.is_empty() { "" } else { "\n" }, &line.text]);
        self.is_open = !(line.fenced && line.text.is_empty());
        Ok(true)
    }

    pub fn is_open(&self) -> bool {
        self.is_open
    }

    pub fn close(&mut self) {
        self.is_open = false;
    }

    /// A library that looks among these first, unless there are none.
    pub fn added_to(&self, library: &Library) -> Option<CarriedRules> {
        let mut library = (!self.found.is_empty()).then(|| library.clone())?;
        self.found.iter().for_each(|(line, text)| library.carry(None, text, *line as usize));
        Some(CarriedRules { library, known: FxHashMap::default() })
    }
}

/// A library with a text's own tables, which compiles each once however many patterns use it.
pub(super) struct CarriedRules {
    library: Library,
    known: FxHashMap<String, Result<RuleLine>>,
}

impl CarriedRules {
    pub fn meaning_of(&mut self, text: &str) -> Result<RuleLine> {
        self.known.entry(text.into()).or_insert_with(|| RuleLine::parse_in(text, &self.library)).clone()
    }
}

/// Writes the table of a pattern's rule, if it needs one, with `prefix` before each line.
pub(super) fn write(pattern: &Pattern, prefix: &str, out: &mut Out<'_>) -> Result<()> {
    let Some(text) = pattern.rule().map(Rule::table_text).transpose()?.flatten() else { return Ok(()) };
    out.put(if prefix.is_empty() { "\n" } else { "" })?;
    let mut is_description = false;
    text.lines().try_for_each(|line| {
        if line.starts_with('@') {
            is_description = starts_table(line);
        }
        // A sample pattern in the description must not be taken for the file's next one.
        let comment =
            if is_description && !line.starts_with(['@', '#']) && !line.is_empty() { "# " } else { "" };
        out.put(visible(format!("{prefix}{comment}{line}").trim_end()).as_bytes())?;
        out.put("\n")
    })
}
