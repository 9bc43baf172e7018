//! The formats that spell out every cell: plaintext, Life 1.05 and 1.06, dblife and Xlife.

use super::lines::{Line, Lines};
use super::notes::Notes;
use super::output::{MAX_LINE_BYTES, Out, is_life_on_plane, position_line, spell_rule};
use crate::error::{Result, bail};
use crate::geometry::{BEYOND_64_BITS, Cell, set_bits};
use crate::pattern::Pattern;
use crate::text::{excerpt, grouped};
use crate::tree::{Canvas, Planes, StateCanvas, Tree};

/// The longest run of live cells in a row of dblife.
const MAX_RUN: i128 = 1 << 20;

pub(super) const NO_INCLUDES: &str = "Xlife's #I includes other files or blocks, which is not supported";

pub(super) fn is_include(text: &str) -> bool {
    text.strip_prefix("#I").is_some_and(|rest| rest.starts_with(char::is_whitespace))
}

/// The state that a character of a picture stands for, under a rule with so many.
fn state_of(symbol: u8, states: usize) -> Option<u8> {
    match symbol {
        b'.' => Some(0),
        b'A'..=b'X' if states > 2 && usize::from(symbol - b'A') + 1 < states => Some(symbol - b'A' + 1),
        b'O' | b'o' | b'*' | b'X' | b'x' => Some(1),
        _ => None,
    }
}

pub(super) fn is_row(text: &str, states: usize) -> bool {
    text.bytes().all(|symbol| state_of(symbol, states).is_some())
}

/// A row of dblife, such as `2O13.O`.
pub(super) fn is_counted_row(text: &str) -> bool {
    text.ends_with(['.', 'O']) && text.bytes().all(|c| c.is_ascii_digit() || b".O".contains(&c))
}

/// A line of dblife such as `5k10h@!`, which only says where the middle is.
pub(super) fn is_cursor_move(text: &str) -> bool {
    text.strip_suffix("@!")
        .is_some_and(|moves| moves.bytes().all(|c| c.is_ascii_digit() || b"hjkl".contains(&c)))
}

/// Reads plaintext; Life 1.05, which is the same in blocks that `#P x y` places; and dblife, which has counts.
pub(super) fn read(lines: &mut Lines<'_>, notes: &mut Notes<'_>) -> Result<Planes> {
    let mut canvas = StateCanvas::default();
    let (mut left, mut x, mut next_y) = (0i128, 0, 0i128);
    let (mut indent, mut in_block, mut has_letters) = (None, false, false);
    while let Some(line) = lines.next()? {
        if line.is_comment() && !line.continues {
            if let Some(place) = block_position(&line.text)? {
                (left, next_y, in_block) = (place.0.into(), place.1.into(), true);
                notes.position = Some(Default::default());
            } else {
                read_comment(&line, notes)?;
            }
            continue;
        }
        if is_cursor_move(&line.text) {
            continue;
        }
        // Xlife lists cells under the same heading.
        if line.text.contains(char::is_whitespace)
            && let Ok(cell) = coordinates(&line.text)
        {
            notes.position = Some(Default::default());
            canvas.set(cell, 1)?;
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
        notes.line = line.number;
        has_letters |= !is_row(&line.text, 2) && !is_counted_row(&line.text);
        x = read_row(&line.text, (x, next_y - 1), &mut canvas, notes)?;
        if line.fenced && indent.is_some() {
            break;
        }
    }
    // Without other letters, `O` and `X` are live cells, and not states 15 and 24.
    canvas.finish().map(|cells| if has_letters { cells } else { cells.occupied().clone().into() })
}

/// Returns the column after the row's last.
fn read_row(
    text: &str,
    (mut x, y): (i128, i128),
    canvas: &mut StateCanvas,
    notes: &mut Notes<'_>,
) -> Result<i128> {
    let (states, has_counts, mut count) = (notes.states().unwrap_or(2), is_counted_row(text), 0);
    for symbol in text.chars() {
        if let Some(digit) = symbol.to_digit(10).filter(|_| has_counts) {
            count = (10 * count + i128::from(digit)).min(1 << 65);
            continue;
        }
        let Some(state) = u8::try_from(symbol).ok().and_then(|symbol| state_of(symbol, states)) else {
            bail!("`{}` cannot be part of a picture of `.` and `O`", excerpt(&symbol.to_string()))
        };
        let length = std::mem::take(&mut count).max(1);
        if state != 0 && length > MAX_RUN {
            bail!("a run of live cells is over the limit of 2^20");
        }
        for x in (x..x + length).take_while(|_| state != 0) {
            let (Ok(x), Ok(y)) = (x.try_into(), y.try_into()) else { bail!("{BEYOND_64_BITS}") };
            canvas.set((x, y), notes.saw_state(state))?;
        }
        x += length;
    }
    Ok(x)
}

fn block_position(comment: &str) -> Result<Option<Cell>> {
    match comment.strip_prefix("#P").or_else(|| comment.strip_prefix("#p")) {
        Some("") => Ok(Some((0, 0))),
        Some(place) if place.starts_with(|c: char| !c.is_alphabetic()) => coordinates(place).map(Some),
        _ => Ok(None),
    }
}

fn read_comment(line: &Line, notes: &mut Notes<'_>) -> Result<()> {
    let text = &line.text;
    if is_include(text) {
        bail!("{NO_INCLUDES}");
    }
    let is_signature = text.get(..5).is_some_and(|start| start.eq_ignore_ascii_case("#Life"));
    if is_signature { Ok(()) } else { notes.read_comment(line, true) }
}

pub(super) fn coordinates(text: &str) -> Result<Cell> {
    let mut numbers = text.split_whitespace().map(str::parse);
    match (numbers.next(), numbers.next(), numbers.next()) {
        (Some(Ok(x)), Some(Ok(y)), None) => Ok((x, y)),
        _ => bail!("`{}` is not a pair of 64-bit coordinates such as `-3 4`", excerpt(text.trim())),
    }
}

/// Reads Life 1.06.
pub(super) fn read_coordinates(lines: &mut Lines<'_>, notes: &mut Notes<'_>) -> Result<Tree> {
    let mut canvas = Canvas::default();
    notes.position = Some(Default::default());
    while let Some(line) = lines.next()? {
        if line.is_comment() {
            read_comment(&line, notes)?;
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
    if size.width > MAX_LINE_BYTES as i64 {
        bail!(
            "Golly would misread rows of more than {} cells in this format; save it as .rle",
            grouped(MAX_LINE_BYTES)
        );
    }
    out.put_notes(pattern, pattern.about.remarks(), ["!Name: ", "!Author: ", "! "])?;
    if !is_life_on_plane(pattern) {
        out.put(format!("!#r {}\n", spell_rule(pattern)))?;
        position_line(pattern).map_or(Ok(()), |line| out.put(format!("!{line}")))?;
    }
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
    // Golly takes `#N` to mean Life, so the rule comes after it.
    out.put_notes(pattern, pattern.about.remarks(), ["#N ", "#O ", "#D "])?;
    if !is_life_on_plane(pattern) || !pattern.generation().is_zero() {
        out.put_rule_and_generation(pattern)?;
    }
    let (x, y) = pattern.about.grid_or_plane().centre();
    pattern.tree.shift_by((-x, -y))?.for_each_word(|(x, y), word| {
        set_bits(word).try_for_each(|bit| out.put(format!("{} {y}\n", x + bit as i64)))
    })
}
