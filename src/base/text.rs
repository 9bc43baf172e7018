//! Helpers for text shown to people: making it harmless, shortening it, and guessing at typos.

use std::borrow::Cow;

/// Replaces whatever a terminal would obey with a visible sign. Line feeds and tabs stay.
pub(crate) fn visible(text: &str) -> Cow<'_, str> {
    if text.chars().all(|c| stand_in(c).is_none()) {
        return Cow::Borrowed(text);
    }
    text.chars().map(|c| stand_in(c).unwrap_or(c)).collect()
}

/// Like [`visible`], for a place that holds one line.
pub(crate) fn one_line(text: &str) -> String {
    visible(text).replace(['\n', '\t'], " ")
}

fn stand_in(c: char) -> Option<char> {
    const CONTROL_PICTURES: u32 = 0x2400;
    match c {
        '\n' | '\t' => None,
        '\0'..='\x1f' => char::from_u32(CONTROL_PICTURES + c as u32),
        '\x7f' => Some('␡'),
        // The 8-bit controls, and the overrides that reverse the text after them.
        '\u{80}'..='\u{9f}' | '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => Some('\u{fffd}'),
        _ => None,
    }
}

/// The start of a text that may be huge, for quoting in a message.
pub(crate) fn excerpt(text: &str) -> String {
    one_line(&shorten(text, 40))
}

/// At most `length` characters of the text, then dots.
pub(crate) fn shorten(text: &str, length: usize) -> Cow<'_, str> {
    match text.char_indices().nth(length) {
        Some((end, _)) => format!("{}...", &text[..end]).into(),
        None => text.into(),
    }
}

/// Breaks text into indented lines of at most `width` columns.
pub(crate) fn wrap(text: &str, indent: &str, width: usize) -> String {
    let options = textwrap::Options::new(width).initial_indent(indent).subsequent_indent(indent);
    textwrap::fill(text, options.word_splitter(textwrap::WordSplitter::NoHyphenation))
}

/// A path as someone typed it or dropped it on the terminal: perhaps in quotes, with `\` before spaces and signs,
/// or starting with `~/`.
pub(crate) fn typed_path(text: &str) -> std::path::PathBuf {
    let text = text.trim();
    let text = match text.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        Some(quoted) => quoted.into(),
        None if cfg!(unix) && !std::path::Path::new(text).exists() => {
            text.trim_matches('"').replace('\\', "")
        }
        None => text.trim_matches('"').to_owned(),
    };
    let text = text.as_str();
    text.strip_prefix("~/").zip(std::env::home_dir()).map_or(text.into(), |(below, home)| home.join(below))
}

/// Whether any name in a resolved path starts with a dot.
pub(crate) fn is_hidden(path: &std::path::Path) -> bool {
    path.iter().any(|name| name.as_encoded_bytes().starts_with(b"."))
}

/// A name without case, spaces or punctuation, so that `Day & Night` is `day-night`.
pub(crate) fn fold_name(name: &str) -> String {
    name.chars().filter(|c| !" \t-_&'".contains(*c)).flat_map(char::to_lowercase).collect()
}

/// The candidate that `typed` is most likely a misspelling of.
pub(crate) fn near_miss<'a>(typed: &str, candidates: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    if typed.len() > 64 {
        return None;
    }
    let typed = fold_name(typed);
    let allowed = (typed.len() / 3).max(1);
    candidates
        .into_iter()
        .map(|name| (strsim::damerau_levenshtein(&typed, &fold_name(name)), name))
        .filter(|(distance, _)| *distance <= allowed)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, name)| name)
}

/// A whole number with commas between the thousands.
pub(crate) fn grouped(number: impl ToString) -> String {
    let text = number.to_string();
    let digits = text.trim_start_matches('-');
    let mut out = text[..text.len() - digits.len()].to_owned();
    for (i, digit) in digits.chars().enumerate() {
        if i > 0 && (digits.len() - i).is_multiple_of(3) {
            out.push(',');
        }
        out.push(digit);
    }
    out
}

/// `1 cell`, `1,200 cells`.
pub(crate) fn counted(number: impl ToString, noun: &str) -> String {
    let number = grouped(number);
    format!("{number} {noun}{}", if number == "1" { "" } else { "s" })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn control_characters_become_signs() {
        assert_eq!(visible("a\x1b[2J\r\u{9b}\n"), "a␛[2J␍\u{fffd}\n");
    }

    #[test]
    fn near_misses_are_found_and_far_ones_are_not() {
        assert_eq!(near_miss("glidr", ["block", "glider"]), Some("glider"));
        assert_eq!(near_miss("zebra", ["block", "glider"]), None);
    }

    #[test]
    fn thousands_are_grouped() {
        assert_eq!([grouped(-1234567), grouped(999)], ["-1,234,567", "999"]);
    }
}
