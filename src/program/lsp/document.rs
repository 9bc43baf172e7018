//! The protocol's places in a text: lines that end in LF, CR LF or CR, and columns in UTF-16.

use std::ops::Range;

use lsp_types::Position;

fn line_starts(text: &str) -> impl Iterator<Item = usize> {
    let ends = text.match_indices(['\n', '\r']).filter(|(at, _)| !text[*at..].starts_with("\r\n"));
    std::iter::once(0).chain(ends.map(|(at, _)| at + 1))
}

pub(super) fn position(text: &str, offset: usize) -> Position {
    let (line, start) =
        (0..).zip(line_starts(text).take_while(|&start| start <= offset)).last().unwrap_or_default();
    Position { line, character: text[start..offset].encode_utf16().count() as u32 }
}

pub(super) fn range(text: &str, span: &Range<usize>) -> lsp_types::Range {
    lsp_types::Range::new(position(text, span.start), position(text, span.end))
}

/// A position beyond its line means the line's end.
pub(super) fn offset(text: &str, position: Position) -> usize {
    let (start, mut units) = (line_starts(text).nth(position.line as usize).unwrap_or(text.len()), 0);
    let is_beyond = |c: char| {
        units += c.len_utf16();
        units > position.character as usize || c == '\n' || c == '\r'
    };
    text[start..].find(is_beyond).map_or(text.len(), |column| start + column)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn columns_count_utf16_units_after_any_line_end() {
        for end in ["\n", "\r\n", "\r"] {
            let text = &format!("a{end}é😀b{end}");
            assert_eq!(position(text, text.find('b').unwrap()), Position::new(1, 3));
            for (at, _) in text.char_indices().filter(|(_, c)| *c != '\n') {
                assert_eq!(offset(text, position(text, at)), at);
            }
            let wrong =
                [(0, 9), (1, 2), (7, 0)].map(|(line, column)| offset(text, Position::new(line, column)));
            assert_eq!(wrong, [1, 3 + end.len(), text.len()]);
        }
    }
}
