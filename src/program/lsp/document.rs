//! The protocol's names for files and for places in them: URIs, and lines with columns in UTF-16.

use std::ops::Range;
use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde_json::{Value, json};

const ESCAPED_IN_PATHS: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b'-').remove(b'.').remove(b'_').remove(b'~').remove(b':');

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Position {
    pub line: usize,
    pub character: usize,
}

impl Position {
    pub fn from_json(value: &Value) -> Option<Self> {
        let number = |name: &str| usize::try_from(value[name].as_u64()?).ok();
        Some(Self { line: number("line")?, character: number("character")? })
    }

    fn to_json(self) -> Value {
        json!({"line": self.line, "character": self.character})
    }
}

pub(super) fn position(text: &str, offset: usize) -> Position {
    let before = &text[..offset];
    let line = before.rsplit('\n').next().unwrap_or_default();
    Position { line: before.matches('\n').count(), character: line.encode_utf16().count() }
}

pub(super) fn range(text: &str, span: &Range<usize>) -> Value {
    json!({"start": position(text, span.start).to_json(), "end": position(text, span.end).to_json()})
}

/// A position beyond its line means the line's end.
pub(super) fn offset(text: &str, position: Position) -> usize {
    let start: usize = text.split_inclusive('\n').take(position.line).map(str::len).sum();
    let (line, mut units) = (text[start..].lines().next().unwrap_or_default(), 0);
    let is_beyond = |c: char| {
        units += c.len_utf16();
        units > position.character
    };
    start + line.find(is_beyond).unwrap_or(line.len())
}

/// Nothing for a text that is in no file.
pub(super) fn path_of(uri: &str) -> Option<PathBuf> {
    let (_, rest) = uri.split_once(':').filter(|(scheme, _)| scheme.eq_ignore_ascii_case("file"))?;
    let rest = rest.split(['?', '#']).next()?;
    let after_host = |rest: &str| rest.find('/').map(|start| 2 + start);
    let start = rest.strip_prefix("//").map_or(Some(0), after_host)?;
    let path = percent_decode_str(&rest[start..]).decode_utf8_lossy();
    // There a path is written `/C:/folder`.
    Some(if cfg!(windows) { path.trim_start_matches('/') } else { &path }.into())
}

pub(super) fn uri_of(path: &Path) -> Option<String> {
    let path = std::path::absolute(path).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
    Some(format!("file:///{}", utf8_percent_encode(path.trim_start_matches('/'), ESCAPED_IN_PATHS)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_utf16_units() {
        let text = "a\né😀b\n";
        assert_eq!(position(text, text.find('b').unwrap()), Position { line: 1, character: 3 });
        for (at, _) in text.char_indices() {
            assert_eq!(offset(text, position(text, at)), at);
        }
        let wrong =
            [(0, 9), (1, 2), (7, 0)].map(|(line, character)| offset(text, Position { line, character }));
        assert_eq!(wrong, [1, 4, text.len()]);
    }

    #[test]
    fn a_path_survives_as_a_uri() {
        let path = std::path::absolute("my scripts/é#1%.rhai").unwrap();
        assert_eq!(path_of(&uri_of(&path).unwrap()), Some(path));
    }

    #[test]
    #[cfg(unix)]
    fn only_a_file_uri_has_a_path() {
        for uri in ["file:///a%20b/c", "file:/a%20b/c", "FILE://localhost/a%20b/c#part", "file:///a b/c"] {
            assert_eq!(path_of(uri), Some("/a b/c".into()), "{uri}");
        }
        assert_eq!(["untitled:Untitled-1", "file://", ""].map(path_of), [None, None, None]);
    }
}
