//! The names that people use for rules. The list is searched as it stands, and only when a name is used.

use crate::text::fold_name;

/// Each name, with its rule's spelling.
pub(crate) fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("names.tsv").lines().filter_map(|line| line.split_once('\t'))
}

/// The spelling for exactly this name, but for its case.
pub(crate) fn exact(name: &str) -> Option<&'static str> {
    all().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, spelling)| spelling)
}

/// The first name for a rule's standard spelling. The list gives two states as `C2`, where that has `C0`.
pub(crate) fn for_spelling(spelling: &str) -> Option<&'static str> {
    let listed = spelling.replace(",C0,", ",C2,");
    let is_same = |known: &str| known.eq_ignore_ascii_case(spelling) || known.eq_ignore_ascii_case(&listed);
    all().find(|(_, known)| is_same(known)).map(|(name, _)| name)
}

/// The spelling for a name, whatever its spaces and punctuation.
pub(crate) fn folded(name: &str) -> Option<&'static str> {
    let name = fold_name(name);
    all().find(|(known, _)| fold_name(known) == name).map(|(_, spelling)| spelling)
}
