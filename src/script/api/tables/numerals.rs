//! Numbers as spreadsheets write them, with either decimal mark, grouped thousands or a per cent sign.

use rhai::Dynamic;

use crate::script::numbers::from_int;

/// These group thousands whatever the decimal mark is.
const SPACERS: [char; 6] = [' ', '\u{a0}', '\u{202f}', '\u{2009}', '\'', '’'];

/// Room for the largest integer that a script can hold.
const MAX_LENGTH: usize = 8000;

/// The number in a cell, if `mark` is the decimal mark. Digits after a leading zero, as in `007`, are a name.
pub(super) fn number(cell: &str, mark: char) -> Option<Dynamic> {
    if cell.len() > MAX_LENGTH || !cell.contains(|c: char| c.is_ascii_digit()) {
        return None;
    }
    let (cell, shift) = cell.strip_suffix('%').map_or((cell, 0), |rest| (rest.trim_end(), -2));
    let (sign, cell) = match cell.strip_prefix(['-', '−']) {
        Some(rest) => ("-", rest),
        None => ("", cell.strip_prefix('+').unwrap_or(cell)),
    };
    let (mantissa, exponent) = match cell.split_once(['e', 'E']) {
        Some((mantissa, exponent)) => (mantissa, Some(exponent.parse::<i16>().ok()?)),
        None => (cell, None),
    };
    let (whole, fraction) =
        mantissa.split_once(mark).map_or((mantissa, None), |(whole, rest)| (whole, Some(rest)));
    let groups: Vec<_> = whole.split(|c| SPACERS.contains(&c) || c == '.' || c == ',').collect();
    let is_grouped_well = groups.len() == 1
        || ((1..=3).contains(&groups[0].len())
            && groups[1..].iter().all(|group| group.len() == 3)
            && exponent.is_none());
    let whole = groups.concat();
    let is_digits = whole.chars().chain(fraction.unwrap_or_default().chars()).all(|c| c.is_ascii_digit());
    if !is_grouped_well || !is_digits || fraction == Some("") || (whole.len() > 1 && whole.starts_with('0')) {
        return None;
    }
    if (fraction, exponent, shift) == (None, None, 0) {
        return format!("{sign}{whole}").parse().ok().map(from_int);
    }
    let exponent = i32::from(exponent.unwrap_or(0)) + shift;
    let float = format!("{sign}{whole}.{}e{exponent}", fraction.unwrap_or_default()).parse::<f64>();
    float.ok().filter(|float| float.is_finite()).map(Dynamic::from)
}

/// The decimal mark, if the cell is a number with only one of the two.
pub(super) fn evident_mark(cell: &str) -> Option<char> {
    if !cell.contains(['.', ',']) {
        return None;
    }
    match (number(cell, '.'), number(cell, ',')) {
        (Some(_), None) => Some('.'),
        (None, Some(_)) => Some(','),
        _ => None,
    }
}
