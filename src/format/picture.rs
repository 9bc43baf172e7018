//! The formats that spell out every cell: plaintext, Life 1.05 and Life 1.06.

use super::Out;
use super::lines::Lines;
use super::notes::{self, Notes};
use super::sniff::is_comment;
use crate::error::{Result, bail};
use crate::geometry::{BEYOND_64_BITS, Cell, set_bits};
use crate::pattern::Pattern;
use crate::text::excerpt;
use crate::tree::{Canvas, Tree};

pub(super) fn is_row(text: &str) -> bool {
    text.bytes().all(|c| b".Oo*".contains(&c))
}

/// Reads plaintext, or Life 1.05, which is the same in blocks that `#P x y` places.
pub(super) fn read(lines: &mut Lines<'_>, notes: &mut Notes) -> Result<Tree> {
    let mut canvas = Canvas::default();
    let (mut left, mut x, mut next_y) = (0i128, 0, 0i128);
    let (mut indent, mut in_block) = (None, false);
    while let Some(line) = lines.next()? {
        if is_comment(&line.text) && !line.continues {
            if let Some(place) = block_position(&line.text)? {
                (left, next_y, in_block) = (place.0.into(), place.1.into(), true);
                notes.position = Some(Default::default());
            } else {
                read_comment(&line.text, notes)?;
            }
            continue;
        }
        if !line.continues {
            // In Life 1.05 an empty row is a dot, and an empty line means nothing.
            let is_row = !line.text.is_empty() || (indent.is_some() && !in_block);
            (x, next_y) = (left, next_y + i128::from(is_row));
            if !line.text.is_empty() && *indent.get_or_insert(line.indent) != line.indent {
                bail!("this row is indented unlike the first; write dead cells as `.`");
            }
        }
        for symbol in line.text.chars() {
            match (symbol, i64::try_from(x), i64::try_from(next_y - 1)) {
                ('.', ..) => {}
                ('O' | 'o' | '*', Ok(x), Ok(y)) => canvas.set(x, y)?,
                ('O' | 'o' | '*', ..) => bail!("{BEYOND_64_BITS}"),
                _ => bail!("`{}` cannot be part of a picture of `.` and `O`", excerpt(&symbol.to_string())),
            }
            x += 1;
        }
        if line.fenced && indent.is_some() {
            break;
        }
    }
    canvas.finish()
}

fn block_position(comment: &str) -> Result<Option<Cell>> {
    match comment.strip_prefix("#P").or_else(|| comment.strip_prefix("#p")) {
        Some("") => Ok(Some((0, 0))),
        Some(place) if place.starts_with(|c: char| !c.is_alphabetic()) => coordinates(place).map(Some),
        _ => Ok(None),
    }
}

fn read_comment(text: &str, notes: &mut Notes) -> Result<()> {
    let is_signature = text.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("#Life"));
    if is_signature { Ok(()) } else { notes.read_comment(text, true) }
}

fn coordinates(text: &str) -> Result<Cell> {
    let mut numbers = text.split_whitespace().map(str::parse);
    match (numbers.next(), numbers.next(), numbers.next()) {
        (Some(Ok(x)), Some(Ok(y)), None) => Ok((x, y)),
        _ => bail!("`{}` is not a pair of 64-bit coordinates such as `-3 4`", excerpt(text.trim())),
    }
}

/// Reads Life 1.06.
pub(super) fn read_coordinates(lines: &mut Lines<'_>, notes: &mut Notes) -> Result<Tree> {
    let mut canvas = Canvas::default();
    notes.position = Some(Default::default());
    while let Some(line) = lines.next()? {
        if is_comment(&line.text) {
            read_comment(&line.text, notes)?;
            continue;
        }
        if !line.text.is_empty() {
            let (x, y) = coordinates(&line.text)?;
            canvas.set(x, y)?;
        }
        if line.fenced {
            break;
        }
    }
    canvas.finish()
}

/// Writes plaintext.
pub(super) fn write(pattern: &Pattern, out: &mut Out<'_>) -> Result<()> {
    let area = pattern.bounds().map_or(0, |bounds| ((bounds.width + 1.into()) * bounds.height).clamped());
    out.expect(area.into())?;
    let cells = pattern.tree.at_origin()?;
    let size = cells.rect()?;
    notes::write(pattern, ["!Name: ", "!Author: ", "! "], out)?;
    for y in 0..size.height.max(1) {
        (0..size.width.max(1)).try_for_each(|x| out.put(if cells.get((x, y)) { "O" } else { "." }))?;
        out.put("\n")?;
    }
    Ok(())
}

/// Writes Life 1.06.
pub(super) fn write_coordinates(pattern: &Pattern, out: &mut Out<'_>) -> Result<()> {
    out.expect(u128::from(pattern.population().clamped()) * "1234 567\n".len() as u128)?;
    out.put("#Life 1.06\n")?;
    pattern.tree.for_each_word(|(x, y), word| {
        set_bits(word).try_for_each(|bit| out.put(format!("{} {y}\n", x + bit as i64)))
    })
}
