//! Keeping text in a CSV file text. An apostrophe stands before whatever a spreadsheet would run as a formula,
//! and before whatever it or `read_csv` would take for a number, a date or a boolean, or would tidy away.

/// A spreadsheet that expects another separator than the comma starts a new cell after these.
const BREAKS: [char; 4] = [';', '\t', '\n', '\r'];

const MONTHS: &str = "january february march april may june july august september october november december";

/// Apostrophes are passed over here and below, so that text which starts with one comes back whole.
fn could_be_formula(piece: &str) -> bool {
    let start =
        piece.trim_start_matches(|c: char| c.is_whitespace() || c.is_control() || "'\"\u{feff}".contains(c));
    start.starts_with(['=', '+', '-', '@', '＝', '＋', '－', '＠'])
        && !start.parse().is_ok_and(f64::is_finite)
}

fn could_be_changed(text: &str) -> bool {
    let text = text.trim_start_matches('\'');
    let word = text.split(|c: char| !c.is_alphabetic()).next().unwrap_or_default().to_lowercase();
    let is_month = || word.len() >= 3 && MONTHS.split(' ').any(|month| month.starts_with(&word));
    let is_number_or_date = text.contains(char::is_numeric) && (word.is_empty() || is_month());
    let is_value =
        word.len() == text.len() && ["", "true", "false", "nan", "inf", "infinity"].contains(&&*word);
    let is_not_a_row = text.starts_with(['#', '`', '\u{feff}']) || (word == "sep" && text.contains('='));
    is_number_or_date || is_value || is_not_a_row || text.trim() != text || text.contains('\r')
}

/// The float of that name is written as `'-inf`, since it too could be a formula. So the text takes two.
fn is_minus_infinity(text: &str) -> bool {
    ["-inf", "-Inf", "-Infinity"].contains(&text.trim_start_matches('\''))
}

fn needs_apostrophe(text: &str) -> bool {
    could_be_changed(text) || text.split(BREAKS).next().is_some_and(could_be_formula)
}

pub(super) fn escape(text: &str) -> String {
    let start = "'".repeat(usize::from(needs_apostrophe(text)) + usize::from(is_minus_infinity(text)));
    let pieces = text.split_inclusive(BREAKS).enumerate();
    pieces
        .flat_map(|(index, piece)| match index {
            0 => ["", piece],
            _ => [if could_be_formula(piece) { "'" } else { "" }, piece],
        })
        .fold(start, |all, piece| all + piece)
}

/// Whether a cell starts with an apostrophe that [`escape`] added, and so is text to its last space.
pub(super) fn is_escaped(cell: &str) -> bool {
    cell.strip_prefix('\'').is_some_and(needs_apostrophe)
}

/// Takes away what [`escape`] added.
pub(super) fn unescape(cell: &str) -> String {
    let added =
        usize::from(is_escaped(cell)) + usize::from(is_minus_infinity(cell) && cell.starts_with("''"));
    let mut pieces = cell[added..].split_inclusive(BREAKS);
    let first = pieces.next();
    let later =
        pieces.map(|piece| piece.strip_prefix('\'').filter(|rest| could_be_formula(rest)).unwrap_or(piece));
    first.into_iter().chain(later).collect()
}
