//! The built-in patterns, and reading a pattern from a string, which may name one.
//!
//! The cells, discoverers and properties in `patterns.tsv` are as LifeWiki (conwaylife.com) records
//! them. Tests confirm each property by running the pattern.

use std::str::FromStr;
use std::sync::{LazyLock, OnceLock};

use crate::error::{Error, Result, bail};
use crate::format::{ReadOptions, apgcode};
use crate::pattern::{About, Pattern};
use crate::text::{excerpt, fold_name, near_miss};

pub(crate) struct Entry {
    pub name: &'static str,
    other_names: &'static str,
    /// As `identify` reports it.
    #[cfg_attr(not(feature = "cli"), expect(dead_code))]
    pub kind: &'static str,
    pub apgcode: &'static str,
    pub discoverer: &'static str,
    pub description: &'static str,
    cells: &'static str,
    pattern: OnceLock<Pattern>,
}

/// Objects that soups often leave, and that are not in the catalogue.
const MORE_NAMES: [(&str, &str); 14] = [
    ("xs7_3lo", "long snake"),
    ("xs8_178k8", "tub with tail"),
    ("xs8_312ko", "canoe"),
    ("xs8_3pm", "shillelagh"),
    ("xs9_178ko", "trans-boat with tail"),
    ("xs9_25ako", "very long boat"),
    ("xs9_31ego", "integral sign"),
    ("xs10_35ako", "very long ship"),
    ("xs10_g8o652z01", "boat-tie"),
    ("xs11_g8o652z11", "boat tie ship"),
    ("xs14_69bqic", "paperclip"),
    ("xs14_g88b96z123", "big S"),
    ("xs16_g88m996z1221", "bi-pond"),
    ("xs18_rhe0ehr", "dead spark coil"),
];

fn rows() -> impl Iterator<Item = [&'static str; 11]> {
    let lines = include_str!("patterns.tsv").lines().skip(1);
    lines.filter_map(|line| line.split('\t').collect::<Vec<_>>().try_into().ok())
}

pub(crate) fn entries() -> &'static [Entry] {
    static ENTRIES: LazyLock<Vec<Entry>> = LazyLock::new(|| {
        let entry = |[name, other_names, kind, .., apgcode, discoverer, description, cells]: [&'static str;
                         11]| Entry {
            name,
            other_names,
            kind,
            apgcode,
            discoverer,
            description,
            cells,
            pattern: OnceLock::new(),
        };
        rows().map(entry).collect()
    });
    &ENTRIES
}

impl Entry {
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

    #[cfg(feature = "cli")]
    fn mentions(&self, word: &str) -> bool {
        let word = fold_name(word);
        self.names()
            .chain([self.kind, self.description, self.discoverer])
            .any(|text| fold_name(text).contains(&word))
    }
}

pub(crate) fn find(name: &str) -> Option<&'static Entry> {
    static FOLDED: LazyLock<Vec<(String, &Entry)>> = LazyLock::new(|| {
        entries().iter().flat_map(|entry| entry.names().map(move |name| (fold_name(name), entry))).collect()
    });
    let name = fold_name(Some(name).filter(|name| name.len() <= 64)?);
    FOLDED.iter().find(|(known, _)| *known == name).map(|&(_, entry)| entry)
}

/// The entries that mention a word, with those that are named for it first.
#[cfg(feature = "cli")]
pub(crate) fn search(word: &str) -> Vec<&'static Entry> {
    let mut found: Vec<_> = entries().iter().filter(|entry| entry.mentions(word)).collect();
    let word = fold_name(word);
    let closeness = |name: &str| {
        (fold_name(name) != word, !fold_name(name).starts_with(&word), !fold_name(name).contains(&word))
    };
    found.sort_by_key(|entry| entry.names().map(closeness).min());
    found
}

/// The common name of an object in Life.
pub(crate) fn name_of(apgcode: &str) -> Option<&'static str> {
    let mut named = entries().iter().map(|entry| (entry.apgcode, entry.name)).chain(MORE_NAMES);
    named.find(|(code, _)| *code == apgcode).map(|(_, name)| name)
}

/// The entry that has this very shape, in any orientation.
pub(crate) fn recognise(pattern: &Pattern) -> Result<Option<&'static Entry>> {
    for entry in entries() {
        let known = entry.pattern()?;
        if known.population() == pattern.population() && known.canonical()? == pattern.canonical()? {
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
        return "; letters are states only once the board's rule has them".into();
    }
    match near_miss(name, entries().iter().flat_map(Entry::names)) {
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::analysis::Identity;

    #[test]
    fn every_entry_does_what_its_row_says() {
        assert_eq!(entries().len(), include_str!("patterns.tsv").lines().count() - 1);
        for [name, _, kind, period, dx, dy, lifespan, apgcode, ..] in rows() {
            let identity = name.parse::<Pattern>().unwrap().identify().unwrap();
            assert_eq!(identity.kind(), kind, "{name}");
            let (found, stated) = match identity {
                Identity::Repeats { period: p, dx: x, dy: y, apgcode: code, .. } => {
                    assert!(apgcode.is_empty() || code.unwrap() == apgcode, "{name}");
                    (format!("{p} {x} {y}"), format!("{period} {dx} {dy}"))
                }
                Identity::Grows { period: found, .. } => (found.to_string(), period.into()),
                Identity::Dies { lifespan: found } | Identity::Settles { lifespan: found, .. } => {
                    (found.to_string(), lifespan.into())
                }
                other => panic!("{name}: {other:?}"),
            };
            assert!(stated.is_empty() || found == stated, "{name}: {found}, not {stated}");
        }
    }

    #[test]
    fn the_further_names_have_canonical_codes() {
        for (code, _) in MORE_NAMES {
            assert_eq!(code.parse::<Pattern>().unwrap().apgcode().unwrap(), code);
        }
    }

    #[test]
    fn names_are_forgiving_and_typos_get_a_hint() {
        assert_eq!("Gosper_Glider-Gun".parse::<Pattern>().unwrap(), "glider gun".parse().unwrap());
        assert!("glidr".parse::<Pattern>().unwrap_err().to_string().contains("\"glider\""));
    }
}
