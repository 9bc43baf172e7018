//! Finding built-in patterns by what a person types.

use std::sync::LazyLock;

use super::{Entry, entries};
use crate::text::fold_name;

/// An entry's text, folded once, since the picker searches at every key.
struct Folded {
    entry: &'static Entry,
    names: Vec<String>,
    rest: [String; 3],
}

impl Folded {
    fn new(entry: &'static Entry) -> Self {
        let rest = [entry.kind, entry.description, entry.discoverer].map(fold_name);
        Self { entry, names: entry.names().map(fold_name).collect(), rest }
    }

    fn mentions(&self, word: &str) -> bool {
        let period =
            word.strip_prefix("period").or(word.strip_prefix('p')).and_then(|digits| digits.parse().ok());
        match period {
            // A gun's name has the period of its mechanism, which may not be its population's.
            Some(number) => {
                let mut words = self.entry.names().flat_map(|name| name.split([' ', '-']));
                self.entry.period == period || words.any(|own| own == format!("p{number}"))
            }
            None => self.names.iter().chain(&self.rest).any(|text| text.contains(word)),
        }
    }
}

/// The entries that mention some text, or each of its words, with those that are named for it first. `p30`
/// and `period 30` ask for that period.
pub(crate) fn search(text: &str) -> Vec<&'static Entry> {
    static FOLDED: LazyLock<Vec<Folded>> = LazyLock::new(|| entries().map(Folded::new).collect());
    let whole = fold_name(text);
    let words: Vec<_> =
        text.to_lowercase().replace("period ", "period").split_whitespace().map(fold_name).collect();
    let matches = |known: &&Folded| known.mentions(&whole) || words.iter().all(|word| known.mentions(word));
    let mut found: Vec<_> = FOLDED.iter().filter(matches).collect();
    let closeness = |name: &String| (*name != whole, !name.starts_with(&whole), !name.contains(&whole));
    found.sort_by_cached_key(|known| known.names.iter().map(closeness).min());
    found.into_iter().map(|known| known.entry).collect()
}
