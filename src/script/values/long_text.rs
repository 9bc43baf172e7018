//! Going through a string in pieces that are short enough to be stopped between.

use std::ops::Range;

use crate::budget;
use crate::error::Result;

/// Tests cross many boundaries with short strings.
const PIECE_BYTES: usize = if cfg!(test) { 8 } else { 256 << 10 };

pub(in crate::script) fn pieces(mut text: &str) -> impl Iterator<Item = Result<&str>> {
    std::iter::from_fn(move || {
        let piece;
        (piece, text) = text.split_at(text.ceil_char_boundary(PIECE_BYTES));
        (!piece.is_empty()).then(|| budget::check_between_operations().map(|()| piece))
    })
}

fn pieces_from_the_end(mut text: &str) -> impl Iterator<Item = Result<&str>> {
    std::iter::from_fn(move || {
        let piece;
        (text, piece) = text.split_at(text.floor_char_boundary(text.len().saturating_sub(PIECE_BYTES)));
        (!piece.is_empty()).then(|| budget::check().map(|()| piece))
    })
}

pub(in crate::script) fn count_chars(text: &str) -> Result<usize> {
    pieces(text).map(|piece| Ok(piece?.chars().count())).sum()
}

/// Where a character starts, counting back from the end if `index` is negative; nothing if there is none.
pub(in crate::script) fn char_at(text: &str, index: i64) -> Result<Option<usize>> {
    let size = usize::try_from(index.unsigned_abs()).unwrap_or(usize::MAX);
    let index = if index < 0 { count_chars(text)?.checked_sub(size) } else { Some(size) };
    let (Some(mut index), mut start) = (index, 0) else { return Ok(None) };
    for piece in pieces(text) {
        let piece = piece?;
        let count = piece.chars().count();
        if index < count {
            return Ok(piece.char_indices().nth(index).map(|(at, _)| start + at));
        }
        (index, start) = (index - count, start + piece.len());
    }
    Ok(None)
}

/// Like [`char_at`], but an index beyond either end means that end.
pub(in crate::script) fn offset(text: &str, index: i64) -> Result<usize> {
    Ok(char_at(text, index)?.unwrap_or(if index < 0 { 0 } else { text.len() }))
}

/// The bytes of at most `count` characters from `start`.
pub(in crate::script) fn span(text: &str, start: i64, count: i64) -> Result<Range<usize>> {
    let start = offset(text, start)?;
    Ok(start..if count == i64::MAX { text.len() } else { start + offset(&text[start..], count.max(0))? })
}

pub(in crate::script) fn find(text: &str, wanted: &str) -> Result<Option<usize>> {
    let (step, mut start) = (PIECE_BYTES.max(wanted.len()), 0);
    loop {
        budget::check_between_operations()?;
        let end = text.ceil_char_boundary(start + step + wanted.len());
        let found = text[start..end].find(wanted);
        if found.is_some() || end == text.len() {
            return Ok(found.map(|at| start + at));
        }
        start = text.floor_char_boundary(start + step);
    }
}

pub(in crate::script) fn find_last(text: &str, wanted: &str) -> Result<Option<usize>> {
    let (step, mut end) = (PIECE_BYTES.max(wanted.len()), text.len());
    loop {
        budget::check_between_operations()?;
        let start = text.floor_char_boundary(end.saturating_sub(step + wanted.len()));
        let found = text[start..end].rfind(wanted);
        if found.is_some() || start == 0 {
            return Ok(found.map(|at| start + at));
        }
        end = text.ceil_char_boundary(end - step);
    }
}

/// Where the first character is that passes a test.
pub(in crate::script) fn position(text: &str, test: impl Fn(char) -> bool) -> Result<Option<usize>> {
    let mut start = 0;
    for piece in pieces(text) {
        let piece = piece?;
        if let Some(at) = piece.find(&test) {
            return Ok(Some(start + at));
        }
        start += piece.len();
    }
    Ok(None)
}

/// Where the last character starts that passes a test.
pub(in crate::script) fn last_position(text: &str, test: impl Fn(char) -> bool) -> Result<Option<usize>> {
    let mut start = text.len();
    for piece in pieces_from_the_end(text) {
        let piece = piece?;
        start -= piece.len();
        if let Some(at) = piece.rfind(&test) {
            return Ok(Some(start + at));
        }
    }
    Ok(None)
}

/// Gives `take` what `splitn` or `rsplitn` would yield.
pub(in crate::script) fn split<'a>(
    mut text: &'a str,
    divider: &str,
    most: usize,
    is_from_the_end: bool,
    mut take: impl FnMut(&'a str) -> Result<()>,
) -> Result<()> {
    if divider.is_empty() {
        let take = |part| budget::check_between_operations().and_then(|()| take(part));
        return match is_from_the_end {
            true => text.rsplitn(most, "").try_for_each(take),
            false => text.splitn(most, "").try_for_each(take),
        };
    }
    for _ in 1..most {
        let found = if is_from_the_end { find_last(text, divider) } else { find(text, divider) };
        let Some(at) = found? else { break };
        let (before, after) = (&text[..at], &text[at + divider.len()..]);
        take(if is_from_the_end { after } else { before })?;
        text = if is_from_the_end { before } else { after };
    }
    take(text)
}

pub(in crate::script) fn to_upper(text: &str) -> Result<String> {
    pieces(text).map(|piece| piece.map(str::to_uppercase)).collect()
}

/// A sigma's small form depends on the letters around it, so each piece is converted with its neighbours.
pub(in crate::script) fn to_lower(text: &str) -> Result<String> {
    const AROUND: usize = 256;
    let (mut lower, mut start) = (String::with_capacity(text.len()), 0);
    for piece in pieces(text) {
        let end = start + piece?.len();
        let (from, to) =
            (text.floor_char_boundary(start.saturating_sub(AROUND)), text.ceil_char_boundary(end + AROUND));
        let [before, after] = [from..start, end..to].map(|side| text[side].to_lowercase().len());
        let wide = text[from..to].to_lowercase();
        lower += &wide[before..wide.len() - after];
        start = end;
    }
    Ok(lower)
}

/// Like `String::from_utf8_lossy`.
pub(in crate::script) fn from_bytes(mut bytes: &[u8]) -> Result<String> {
    let mut text = String::with_capacity(bytes.len());
    while !bytes.is_empty() {
        budget::check_between_operations()?;
        // No character has more than three bytes after its first.
        let is_later_byte = |at: &usize| bytes.get(*at).is_some_and(|byte| byte & 0xc0 == 0x80);
        let end = PIECE_BYTES + (PIECE_BYTES..PIECE_BYTES + 3).take_while(is_later_byte).count();
        let piece;
        (piece, bytes) = bytes.split_at(end.min(bytes.len()));
        text += &String::from_utf8_lossy(piece);
    }
    Ok(text)
}
