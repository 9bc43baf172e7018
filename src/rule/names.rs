//! The names that people use for rules. The list is searched as it stands, and only when a name is used.

use crate::text::fold_name;

/// The names of release 0.1. No table in a folder takes their place, so that they mean what they did.
const RESERVED: [(&str, &str); 29] = [
    ("Life", "B3/S23"),
    ("Conway", "B3/S23"),
    ("Conway's Life", "B3/S23"),
    ("HighLife", "B36/S23"),
    ("Seeds", "B2/S"),
    ("Day & Night", "B3678/S34678"),
    ("Day and Night", "B3678/S34678"),
    ("Life without Death", "B3/S012345678"),
    ("34 Life", "B34/S34"),
    ("2x2", "B36/S125"),
    ("Anneal", "B4678/S35678"),
    ("AntiLife", "B0123478/S01234678"),
    ("Banks-I", "B3e4ejr5cinqy6-ei78/S012-e3-ajk4-akqw5-ajk6-e78"),
    ("Banks-III", "B2ce3e4jr5cin6-en7c8/S012-ac3-cn4-eikny5-kr67c8"),
    ("Coral", "B3/S45678"),
    ("Diamoeba", "B35678/S5678"),
    ("DryLife", "B37/S23"),
    ("Gnarl", "B1/S1"),
    ("Just Friends", "B2-a/S12"),
    ("LongLife", "B345/S5"),
    ("Maze", "B3/S12345"),
    ("Mazectric", "B3/S1234"),
    ("Morley", "B368/S245"),
    ("Move", "B368/S245"),
    ("Pedestrian Life", "B38/S23"),
    ("Persian Rug", "B234/S"),
    ("Replicator", "B1357/S1357"),
    ("Serviettes", "B234/S"),
    ("tlife", "B3/S2-i34q"),
];

/// Each name, with its rule's spelling.
pub(super) fn all() -> impl Iterator<Item = (&'static str, &'static str)> {
    include_str!("names.tsv").lines().filter_map(|line| line.split_once('\t')).chain(RESERVED)
}

/// The spelling for exactly this name, but for its case.
pub(super) fn exact(name: &str) -> Option<&'static str> {
    all().find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, spelling)| spelling)
}

/// The first name for a rule's standard spelling. The list gives two states as `C2`, where that has `C0`.
#[cfg(feature = "cli")]
pub(super) fn for_spelling(spelling: &str) -> Option<&'static str> {
    let listed = spelling.replace(",C0,", ",C2,");
    let is_same = |known: &str| known.eq_ignore_ascii_case(spelling) || known.eq_ignore_ascii_case(&listed);
    all().find(|(_, known)| is_same(known)).map(|(name, _)| name)
}

/// The spelling for a reserved name, whatever its spaces and punctuation. An exact name wins, since
/// `Conway--` is not `Conway`.
pub(super) fn reserved(name: &str) -> Option<&'static str> {
    folded_among(RESERVED, name).map(|spelling| exact(name).unwrap_or(spelling))
}

/// The spelling for any name, whatever its spaces and punctuation.
pub(super) fn folded(name: &str) -> Option<&'static str> {
    folded_among(all(), name)
}

fn folded_among<'a>(names: impl IntoIterator<Item = (&'a str, &'a str)>, name: &str) -> Option<&'a str> {
    let name = fold_name(name);
    names.into_iter().find(|(known, _)| fold_name(known) == name).map(|(_, spelling)| spelling)
}
