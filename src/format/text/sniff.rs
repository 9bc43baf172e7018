//! Telling a file's format from its first lines, past any title or chatter above the pattern.

use super::lines::{Line, Lines};
use super::notes::Notes;
use super::tables::Tables;
use super::{apgcode, picture, rle};
use crate::error::{Result, bail};
use crate::text::excerpt;

/// How far to look for a header, in lines that are not comments and in bytes.
const LOOKAHEAD_LINES: usize = 500;
const LOOKAHEAD_BYTES: usize = 32 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Kind {
    Rle,
    /// Plaintext, Life 1.05 or dblife.
    Picture,
    /// Life 1.06, or bare coordinates.
    Coordinates,
    Macrocell,
    MCell,
    Apgcode,
}

/// Leaves `lines` at the first one for the format's own reader.
pub(super) fn find_start(lines: &mut Lines<'_>, notes: &mut Notes<'_>, tables: &mut Tables) -> Result<Kind> {
    let states = notes.states().unwrap_or(2);
    let mut seen: Vec<Line> = Vec::new();
    let (mut count, mut bytes, mut certain) = (0, 0, None);
    while certain.is_none() && count < LOOKAHEAD_LINES && bytes < LOOKAHEAD_BYTES {
        let Some(mut line) = lines.next()? else { break };
        if !line.is_comment()
            && let Some(start) = rle::header_within(&line.text)
        {
            line.text.drain(..start);
        }
        certain = announced(&line.text)?;
        // In a post, a table may stand above the pattern.
        let ends_table = certain.is_some() && (certain != Some(Kind::Rle) || rle::is_full_header(&line.text));
        if !ends_table && tables.offer(&line)? {
            certain = None;
            continue;
        }
        count += usize::from(is_content(&line));
        bytes += line.text.len() + size_of::<Line>();
        seen.push(line);
    }
    tables.close();
    if certain != Some(Kind::Rle)
        && let Some(line) = seen.iter().find(|line| picture::is_include(&line.text))
    {
        lines.point_at(line.number);
        bail!("{}", picture::NO_INCLUDES);
    }
    let has_header = certain.is_some() && seen.last().is_some_and(|line| !rle::is_bare_body(&line.text));
    let is_start = |line: &Line| {
        is_content(line)
            && (!is_title(&line.text)
                || picture::is_row(&line.text, states)
                || (states > 2 && rle::is_bare_body_with_states(&line.text)))
    };
    let start = if has_header { Some(seen.len() - 1) } else { seen.iter().position(is_start) };
    let kind = certain.or_else(|| guess(&seen[start?..], states));
    // Only RLE is plain enough to be told from a title without a header.
    let untitled = |start: &usize| {
        certain.is_some() || kind == Some(Kind::Rle) || !seen[..*start].iter().any(is_content)
    };
    let Some((kind, start)) = kind.zip(start.filter(untitled)) else { return refuse(lines, seen) };

    lines.put_back(seen.into_iter());
    let mut held = Vec::new();
    for _ in 0..start {
        match lines.next()? {
            // A picture's comments can place its blocks, so its reader must see them.
            Some(line) if line.is_comment() && matches!(kind, Kind::Picture | Kind::Coordinates) => {
                held.push(line)
            }
            Some(line) if line.is_comment() => notes.read_comment(&line, false)?,
            Some(line) => notes.has_title_with_rule |= line.text.to_lowercase().contains("rule"),
            None => {}
        }
    }
    if kind == Kind::Rle
        && !has_header
        && let Some(first) = lines.next()?
    {
        let has = |kind: fn(&u8) -> bool| first.text.as_bytes().iter().any(kind);
        let is_mixed = has(u8::is_ascii_uppercase) && has(u8::is_ascii_lowercase);
        if !first.text.contains(['$', '!']) && (is_mixed || first.text.parse::<u64>().is_ok()) {
            bail!("without a header, `{}` could be a title or cells", excerpt(&first.text));
        }
        held.push(first);
    }
    lines.put_back(held.into_iter());
    Ok(kind)
}

fn refuse(lines: &mut Lines<'_>, seen: Vec<Line>) -> Result<Kind> {
    // A picture of nothing still has its plaintext comments.
    if !seen.iter().any(is_content) && seen.iter().any(|line| line.text.starts_with('!')) {
        lines.put_back(seen.into_iter());
        return Ok(Kind::Picture);
    }
    lines.put_back(seen.into_iter().filter(is_content));
    match lines.next()? {
        Some(line) if line.text.contains('\0') => {
            bail!("it is not text, or is UTF-16 without a byte-order mark; save it as UTF-8")
        }
        Some(line) => bail!(
            "`{}` is not a pattern in any known format (RLE, macrocell, plaintext, Life 1.05 or 1.06, MCell, dblife, apgcode, zip, PNG)",
            excerpt(&line.text)
        ),
        None => bail!("there is no pattern in it"),
    }
}

/// The format, if this line leaves no doubt about it.
fn announced(text: &str) -> Result<Option<Kind>> {
    let start: String =
        text.chars().take(16).filter(|c| !c.is_whitespace()).collect::<String>().to_lowercase();
    let starts = |prefix: &str| start.starts_with(prefix);
    Ok(match () {
        () if starts("<!doctype") || starts("<html") => {
            bail!("this is a web page (HTML), not a pattern; download the raw file")
        }
        () if starts("pk\x03\x04") => bail!("this is a zip inside another archive; unpack it first"),
        () if starts("[m2]") => Some(Kind::Macrocell),
        () if starts("#life1.06") => Some(Kind::Coordinates),
        () if starts("#life1.05") => Some(Kind::Picture),
        () if starts("#mcell") => Some(Kind::MCell),
        () if rle::is_header(text) || (rle::is_bare_body(text) && text.contains('$')) => Some(Kind::Rle),
        () => None,
    })
}

/// The format of text without a header, from its first line of content onwards.
fn guess(lines: &[Line], states: usize) -> Option<Kind> {
    let first = &lines.first()?.text;
    let has_end_mark = || {
        lines
            .iter()
            .filter(|line| is_content(line) || (line.text == "!" && !first.contains('.')))
            .any(|line| line.text.contains(['!', '$']))
    };
    if apgcode::is_apgcode(first) {
        Some(Kind::Apgcode)
    } else if picture::is_cursor_move(first)
        || (picture::is_row(first, states) && !(first.contains('o') && has_end_mark()))
    {
        Some(Kind::Picture)
    } else if lines
        .iter()
        .filter(|line| is_content(line))
        .take(3)
        .all(|line| picture::coordinates(&line.text).is_ok())
    {
        Some(Kind::Coordinates)
    } else if picture::is_counted_row(first) && !has_end_mark() {
        Some(Kind::Picture)
    } else if states > 2 && rle::is_bare_body_with_states(first) {
        Some(Kind::Rle)
    } else {
        (rle::is_bare_body(first) && has_end_mark()).then_some(Kind::Rle)
    }
}

fn is_content(line: &Line) -> bool {
    !line.text.is_empty() && !line.is_comment()
}

/// Whether a line is words, and cannot be a damaged row of cells.
fn is_title(text: &str) -> bool {
    let is_word_letter = |c: &u8| c.is_ascii_alphabetic() && !b"boBO".contains(c);
    let has_word = text.as_bytes().windows(2).any(|pair| pair.iter().all(is_word_letter));
    has_word && !text.contains('$') && !apgcode::is_apgcode(text)
}
