//! The built-in patterns, and reading a pattern from a string, which may name one.
//!
//! The names, cells and discoverers are as the contributors to LifeWiki (conwaylife.com) record them.
//! `patterns.tsv` has the best known. In `more.tsv` every other column is computed, by `tests`. Nothing is
//! read before it is asked for, and then no cells but those that are wanted.

mod search;
#[cfg(test)]
mod tests;

use std::str::FromStr;
use std::sync::{LazyLock, OnceLock};

use rustc_hash::FxHashMap;

pub(crate) use self::search::search;
use crate::error::{Error, Result, bail};
use crate::format::{ReadOptions, apgcode};
use crate::pattern::{About, Pattern};
use crate::text::{excerpt, fold_name, near_miss};

const BEST_KNOWN: &str = include_str!("patterns.tsv");
const MORE: &str = include_str!("more.tsv");

pub(crate) struct Entry {
    pub name: &'static str,
    other_names: &'static str,
    /// As `identify` reports it, or `other` for growth that has no period.
    pub kind: &'static str,
    pub period: Option<u64>,
    pub lifespan: Option<u64>,
    /// Empty unless it repeats.
    apgcode: &'static str,
    pub discoverer: &'static str,
    pub description: &'static str,
    cells: &'static str,
    pattern: OnceLock<Pattern>,
}

fn rows(table: &str) -> impl Iterator<Item = [&str; 11]> {
    table.lines().skip(1).map(|line| {
        let mut columns = line.split('\t');
        std::array::from_fn(|_| columns.next().unwrap_or_default())
    })
}

/// Some of the entries, and the number of each folded name.
struct Table {
    entries: Vec<Entry>,
    by_name: FxHashMap<String, usize>,
}

impl Table {
    fn new(table: &'static str) -> Self {
        let entries: Vec<_> = rows(table).map(Entry::new).collect();
        let names =
            |(number, entry): (usize, &Entry)| entry.names().map(move |name| (fold_name(name), number));
        Self { by_name: entries.iter().enumerate().flat_map(names).collect(), entries }
    }
}

/// Most lookups end in the first, which is small.
static TABLES: [LazyLock<Table>; 2] =
    [LazyLock::new(|| Table::new(BEST_KNOWN)), LazyLock::new(|| Table::new(MORE))];

/// The best known come first.
pub(crate) fn entries() -> impl Iterator<Item = &'static Entry> {
    TABLES.iter().flat_map(|table| &table.entries)
}

impl Entry {
    fn new(row: [&'static str; 11]) -> Self {
        let [name, other_names, kind, period, _, _, lifespan, apgcode, discoverer, description, cells] = row;
        let (period, lifespan, pattern) = (period.parse().ok(), lifespan.parse().ok(), OnceLock::new());
        Self { name, other_names, kind, period, lifespan, apgcode, discoverer, description, cells, pattern }
    }

    pub fn names(&self) -> impl Iterator<Item = &'static str> + use<> {
        std::iter::once(self.name).chain(self.other_names.split_terminator(','))
    }

    pub fn pattern(&self) -> Result<Pattern> {
        if let Some(pattern) = self.pattern.get() {
            return Ok(pattern.clone());
        }
        let cells = Pattern::from_reader(self.cells.as_bytes())?.tree.at_origin()?;
        let author = Some(self.discoverer.to_owned()).filter(|name| !name.is_empty());
        let about = About {
            name: Some(self.name.into()),
            author,
            comments: vec![self.description.into()],
            ..About::default()
        };
        Ok(self.pattern.get_or_init(|| Pattern::new(cells, about)).clone())
    }

    /// Read off its RLE, which is much quicker than building it.
    fn population(&self) -> i64 {
        let live_runs = self.cells.split_inclusive(['b', 'o', '$']).filter_map(|run| run.strip_suffix('o'));
        live_runs.map(|length| length.parse().unwrap_or(1)).sum()
    }
}

pub(crate) fn find(name: &str) -> Option<&'static Entry> {
    let name = fold_name(Some(name).filter(|name| name.len() <= 64 && !name.contains(['!', '$', '\n']))?);
    TABLES.iter().find_map(|table| Some(&table.entries[*table.by_name.get(&name)?]))
}

/// The object that has this code in Life.
pub(crate) fn with_apgcode(apgcode: &str) -> Option<&'static Entry> {
    entries().find(|entry| entry.apgcode == apgcode)
}

/// The entry that does not repeat and has this very shape, in any orientation.
pub(crate) fn with_shape(pattern: &Pattern) -> Result<Option<&'static Entry>> {
    let population = pattern.population();
    for entry in entries().filter(|entry| entry.apgcode.is_empty() && population == entry.population()) {
        if entry.pattern()?.canonical()? == pattern.canonical()? {
            return Ok(Some(entry));
        }
    }
    Ok(None)
}

/// `; did you mean ...?`, or where to look.
pub(crate) fn suggestion(name: &str) -> String {
    if name.contains(['/', '.']) && name.contains(char::is_lowercase) {
        return "; a file is opened with read(path)".into();
    }
    if name.len() > 1 && name.bytes().all(|symbol| matches!(symbol, b'.' | b'A'..=b'X')) && name.contains('A')
    {
        return "; letters are states only when they are read under a rule that has them".into();
    }
    match near_miss(name, entries().flat_map(Entry::names)) {
        Some(name) => format!("; did you mean \"{name}\"?"),
        None => "; `lifebox patterns` and patterns() list the names".into(),
    }
}

/// Reads a built-in name, an apgcode, a picture of `.` and `O`, RLE, or the text of any other file.
impl FromStr for Pattern {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        parse(text, &ReadOptions::new())
    }
}

/// Like `Pattern::from_str`, with options.
pub(crate) fn parse(text: &str, options: &ReadOptions) -> Result<Pattern> {
    let trimmed = text.trim();
    if let Some(entry) = find(trimmed) {
        return entry.pattern();
    }
    if trimmed.is_empty() {
        return Ok(Pattern::default());
    }
    let is_words = !trimmed.contains(['\n', '\r', '$', '!', '=']) && !apgcode::is_apgcode(trimmed);
    match options.read_from(text.as_bytes()) {
        Err(error) if is_words && !error.is_stop() => {
            bail!("there is no pattern named \"{}\"{}", excerpt(trimmed), suggestion(trimmed))
        }
        result => result,
    }
}
