//! Catagolue's apgcodes, such as `xq4_153`: a kind, a number, and cells in strips of five rows.

use super::lines::Lines;
use crate::error::{Result, bail};
use crate::geometry::{Cell, Matrix, set_bits};
use crate::text::excerpt;
use crate::tree::{Canvas, Tree};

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
pub(crate) fn canonical<'a>(
    phases: impl IntoIterator<Item = &'a Vec<Cell>>,
    orientations: &[Matrix],
) -> String {
    let encodings = phases.into_iter().flat_map(|cells| orientations.iter().map(|&map| encode(cells, map)));
    encodings.min_by(|a, b| (a.len(), a).cmp(&(b.len(), b))).unwrap_or_default()
}

/// A column of five cells: its strip, its x, and a bit for each cell.
type Column = (i64, i64, u8);

/// The columns that have cells, in order.
fn columns(cells: &[Cell], orientation: Matrix) -> Vec<Column> {
    let turned = cells.iter().map(|&cell| orientation.apply(cell));
    let (left, top, right, bottom) =
        turned.clone().fold((i64::MAX, i64::MAX, i64::MIN, i64::MIN), |edges, (x, y)| {
            (edges.0.min(x), edges.1.min(y), edges.2.max(x), edges.3.max(y))
        });
    let places = turned.map(|(x, y)| ((y - top) / 5, x - left, 1 << ((y - top) % 5)));
    let (width, strips) = (right.saturating_sub(left) + 1, bottom.saturating_sub(top) / 5 + 1);
    // Unless the cells are sparse, filling in a table is much quicker than sorting them.
    if !cells.is_empty() && width.saturating_mul(strips) <= 16 * cells.len() as i64 {
        let mut table = vec![0; (width * strips) as usize];
        places.for_each(|(strip, x, bit)| table[(strip * width + x) as usize] |= bit);
        let mut columns = Vec::with_capacity(cells.len());
        for (strip, row) in (0..).zip(table.chunks(width as usize)) {
            columns.extend((0..).zip(row).filter(|(_, bits)| **bits != 0).map(|(x, &bits)| (strip, x, bits)));
        }
        return columns;
    }
    let mut places: Vec<Column> = places.collect();
    places.sort_unstable();
    let columns = places.chunk_by(|a, b| (a.0, a.1) == (b.0, b.1));
    columns.map(|column| (column[0].0, column[0].1, column.iter().map(|place| place.2).sum())).collect()
}

fn encode(cells: &[Cell], orientation: Matrix) -> String {
    let (mut text, mut last_strip, mut next_x) = (String::new(), 0, 0);
    for (strip, x, bits) in columns(cells, orientation) {
        while last_strip < strip {
            (last_strip, next_x) = (last_strip + 1, 0);
            text.push('z');
        }
        let mut gap = x - next_x;
        while gap > 0 {
            match gap.min(39) as usize {
                short @ 1..=3 => text.push(['0', 'w', 'x'][short - 1]),
                long => text.extend(['y', DIGITS[long - 4].into()]),
            }
            gap -= 39;
        }
        text.push(DIGITS[usize::from(bits)].into());
        next_x = x + 1;
    }
    text
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::seeded_cases(64))]

        #[test]
        fn any_cells_come_back_from_their_code(cells in prop::collection::vec((0..150i64, 0..70i64), 0..300)) {
            let tree = Tree::from_cells(cells)?;
            let code = canonical([&tree.cells()?], &[Matrix([1, 0, 0, 1])]);
            prop_assert_eq!(decode(&format!("xp2_{code}"))?.at_origin()?, tree.at_origin()?);
        }
    }
}
