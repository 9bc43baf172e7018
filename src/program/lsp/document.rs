//! The protocol's names for files and for places in them: URIs, and lines with columns in UTF-16.

use std::ops::Range;
use std::path::{Path, PathBuf};

use lsp_types::{Position, Uri};

pub(super) fn position(text: &str, offset: usize) -> Position {
    let before = &text[..offset];
    let line = before.rsplit('\n').next().unwrap_or_default();
    Position::new(before.matches('\n').count() as u32, line.encode_utf16().count() as u32)
}

pub(super) fn range(text: &str, span: &Range<usize>) -> lsp_types::Range {
    lsp_types::Range::new(position(text, span.start), position(text, span.end))
}

/// A position beyond its line means the line's end.
pub(super) fn offset(text: &str, position: Position) -> usize {
    let start: usize = text.split_inclusive('\n').take(position.line as usize).map(str::len).sum();
    let (line, mut units) = (text[start..].lines().next().unwrap_or_default(), 0);
    let is_beyond = |c: char| {
        units += c.len_utf16();
        units > position.character as usize
    };
    start + line.find(is_beyond).unwrap_or(line.len())
}

/// Nothing for a text that is in no file.
pub(super) fn path_of(uri: &Uri) -> Option<PathBuf> {
    uri.scheme().filter(|scheme| scheme.eq_lowercase("file"))?;
    let path = uri.path().as_estr().decode().into_string_lossy();
    // There a path is written `/C:/folder`.
    Some(if cfg!(windows) { path.trim_start_matches('/') } else { &path }.into())
}

pub(super) fn uri_of(path: &Path) -> Option<Uri> {
    let path = std::path::absolute(path).ok()?.to_str()?.replace(std::path::MAIN_SEPARATOR, "/");
    let escaped = |byte: u8| match byte.is_ascii_alphanumeric() || b"/-._~:".contains(&byte) {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    format!("file:///{}", path.trim_start_matches('/').bytes().map(escaped).collect::<String>()).parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_utf16_units() {
        let text = "a\né😀b\n";
        assert_eq!(position(text, text.find('b').unwrap()), Position::new(1, 3));
        for (at, _) in text.char_indices() {
            assert_eq!(offset(text, position(text, at)), at);
        }
        let wrong = [(0, 9), (1, 2), (7, 0)].map(|(line, column)| offset(text, Position::new(line, column)));
        assert_eq!(wrong, [1, 4, text.len()]);
    }

    #[test]
    fn a_path_survives_as_a_uri() {
        let path = std::path::absolute("my scripts/é#1%.rhai").unwrap();
        assert_eq!(path_of(&uri_of(&path).unwrap()), Some(path));
    }
}
