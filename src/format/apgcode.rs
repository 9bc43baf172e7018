//! Catagolue's apgcodes, such as `xq4_153`: a kind, a number, and cells in strips of five rows.

use super::lines::Lines;
use crate::error::{Result, bail};
use crate::geometry::{Cell, set_bits};
use crate::text::excerpt;
use crate::tree::{Canvas, Tree, Turn};

const DIGITS: &[u8; 36] = b"0123456789abcdefghijklmnopqrstuvwxyz";

/// The cells' part of a well-formed code.
fn strips(text: &str) -> Option<&str> {
    let (prefix, strips) = text.split_once('_')?;
    let [b'x' | b'X', kind, number @ ..] = prefix.as_bytes() else { return None };
    let has_number = !number.is_empty() && number.iter().all(u8::is_ascii_digit);
    (b"spq".contains(&kind.to_ascii_lowercase()) && has_number).then_some(strips)
}

pub(crate) fn is_apgcode(text: &str) -> bool {
    strips(text).is_some()
}

pub(super) fn read(lines: &mut Lines<'_>) -> Result<Tree> {
    let cells = decode(&lines.next()?.map(|line| line.text).unwrap_or_default())?;
    while let Some(line) = lines.next()? {
        if !line.text.is_empty() {
            bail!("`{}` follows the apgcode", excerpt(&line.text));
        }
    }
    Ok(cells)
}

pub(crate) fn decode(code: &str) -> Result<Tree> {
    let mut digits = strips(code).unwrap_or_default().chars().map(|c| c.to_digit(36).map(i64::from));
    let (mut canvas, mut x, mut top) = (Canvas::default(), 0, 0);
    while let Some(digit) = digits.next() {
        match digit {
            Some(column @ 0..32) => {
                set_bits(column as u64).try_for_each(|y| canvas.set(x, top + y as i64))?;
                x += 1;
            }
            Some(short_gap @ (32 | 33)) => x += short_gap - 30,
            Some(34) if let Some(Some(long_gap)) = digits.next() => x += 4 + long_gap,
            Some(35) => (x, top) = (0, top + 5),
            _ => bail!("`{}` is not an apgcode such as xq4_153", excerpt(code)),
        }
    }
    let cells = canvas.finish()?.at_origin()?;
    let stated = code[2..].split('_').next().unwrap_or_default();
    if code[1..].starts_with(['s', 'S']) && stated.parse().ok() != Some(cells.population()) {
        bail!(
            "the apgcode `{}` should have {} cells, but has {}",
            excerpt(code),
            excerpt(stated),
            cells.population()
        );
    }
    Ok(cells)
}

/// The shortest, and then alphabetically first, strips of any phase in any of some orientations.
pub(crate) fn canonical<'a>(phases: impl IntoIterator<Item = &'a Vec<Cell>>, turns: &[Turn]) -> String {
    let encodings = phases.into_iter().flat_map(|cells| turns.iter().map(|&turn| encode(cells, turn)));
    encodings.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))).unwrap_or_default()
}

fn encode(cells: &[Cell], turn: Turn) -> String {
    let turned = cells.iter().map(|&cell| turn.apply(cell, 0));
    let (left, top) =
        turned.clone().fold((i64::MAX, i64::MAX), |(left, top), (x, y)| (left.min(x), top.min(y)));
    let mut places: Vec<_> = turned.map(|(x, y)| ((y - top) / 5, x - left, (y - top) % 5)).collect();
    places.sort_unstable();
    let (mut text, mut strip, mut next_x) = (String::new(), 0, 0);
    for column in places.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1)) {
        while strip < column[0].0 {
            (strip, next_x) = (strip + 1, 0);
            text.push('z');
        }
        let mut gap = column[0].1 - next_x;
        while gap > 0 {
            match gap.min(39) as usize {
                short @ 1..=3 => text.push(['0', 'w', 'x'][short - 1]),
                long => text.extend(['y', DIGITS[long - 4].into()]),
            }
            gap -= 39;
        }
        text.push(DIGITS[column.iter().map(|place| 1 << place.2).sum::<usize>()].into());
        next_x = column[0].1 + 1;
    }
    text
}
