//! Keeping text in a CSV file from being run as a spreadsheet's formula.

/// A spreadsheet that expects another separator than the comma starts a new cell after these.
const BREAKS: [char; 4] = [';', '\t', '\n', '\r'];

fn could_be_formula(piece: &str) -> bool {
    // Apostrophes are passed over too, so that text which starts with one comes back whole.
    let start =
        piece.trim_start_matches(|c: char| c.is_whitespace() || c.is_control() || "'\"\u{feff}".contains(c));
    start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        && !start.parse().is_ok_and(f64::is_finite)
}

/// Puts an apostrophe wherever a formula could start.
pub(super) fn escape(text: &str) -> String {
    text.split_inclusive(BREAKS)
        .flat_map(|piece| [if could_be_formula(piece) { "'" } else { "" }, piece])
        .collect()
}

/// Takes away what [`escape`] added.
pub(super) fn unescape(text: &str) -> String {
    text.split_inclusive(BREAKS)
        .map(|piece| piece.strip_prefix('\'').filter(|rest| could_be_formula(rest)).unwrap_or(piece))
        .collect()
}
