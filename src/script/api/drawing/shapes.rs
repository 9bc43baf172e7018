//! The cells of lines and circles.

use crate::budget;
use crate::error::Result;
use crate::geometry::{Cell, Rect, low_bits};
use crate::text::grouped;
use crate::tree::{Canvas, LEAF_BYTES, Tree};

fn reserve_leaves(leaves: u128, what: impl FnOnce() -> String) -> Result<()> {
    budget::reserve(leaves.saturating_mul(2 * u128::from(LEAF_BYTES)), what)
}

/// One cell for each step along the longer side, nearest to the true line.
pub(super) fn line(a: Cell, b: Cell) -> Result<Tree> {
    let (from, to) = (a.min(b), a.max(b));
    let (across, down) = (to.0.abs_diff(from.0), to.1.abs_diff(from.1));
    let steps = u128::from(across.max(down));
    if (across == 0 || down == 0) && steps < i64::MAX as u128 {
        return Ok(Tree::solid(Rect::new(from.0, from.1, across as i64 + 1, down as i64 + 1)?));
    }
    reserve_leaves((u128::from(across) + u128::from(down)) / 64, || {
        format!("a line of {} cells", grouped(steps + 1))
    })?;
    let mut canvas = Canvas::default();
    for step in 0..=steps {
        let [dx, dy] = [across, down].map(|side| ((u128::from(side) * step + steps / 2) / steps) as i64);
        canvas.set(from.0 + dx, if to.1 < from.1 { from.1 - dy } else { from.1 + dy })?;
    }
    canvas.finish()
}

/// The cells of a circle around the origin that have neither coordinate below 0.
fn quarter(radius: i64) -> impl Iterator<Item = Cell> {
    let nearest =
        move |x: i64| (((4 * (i128::from(radius).pow(2) - i128::from(x).pow(2))).isqrt() + 1) / 2) as i64;
    (0..=radius).map(move |x| (x, nearest(x))).take_while(|(x, y)| x <= y).flat_map(|(x, y)| [(x, y), (y, x)])
}

/// Around the origin.
pub(super) fn circle(radius: i64) -> Result<Tree> {
    reserve_leaves(radius as u128 / 8, || format!("a circle of radius {}", grouped(radius)))?;
    let mut canvas = Canvas::default();
    for (x, y) in quarter(radius) {
        [(x, y), (-x, y), (x, -y), (-x, -y)].into_iter().try_for_each(|(x, y)| canvas.set(x, y))?;
    }
    canvas.finish()
}

/// Around the origin.
pub(super) fn disc(radius: i64) -> Result<Tree> {
    reserve_leaves(2 * (radius as u128 / 64).pow(2), || format!("a disc of radius {}", grouped(radius)))?;
    let mut canvas = Canvas::default();
    for (x, y) in quarter(radius) {
        for column in -x >> 6..=x >> 6 {
            let bits_before = |edge: i64| low_bits((edge - 64 * column).clamp(0, 64) as usize);
            let word = bits_before(x + 1) & !bits_before(-x);
            [y, -y].into_iter().try_for_each(|y| canvas.add_word(column, y, word))?;
        }
    }
    canvas.finish()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::Random;

    #[test]
    fn a_line_keeps_within_half_a_cell_of_the_true_one() {
        let mut random = Random::seeded(1);
        for _ in 0..300 {
            let [x0, y0, x1, y1] = [(); 4].map(|()| random.below(150) as i64 - 75);
            let cells = line((x0, y0), (x1, y1)).unwrap().cells().unwrap();
            let steps = (x1 - x0).abs().max((y1 - y0).abs());
            assert_eq!(cells, line((x1, y1), (x0, y0)).unwrap().cells().unwrap());
            assert_eq!(cells.len() as i64, steps + 1);
            assert!(cells.contains(&(x0, y0)) && cells.contains(&(x1, y1)));
            assert!(
                cells.iter().all(|(x, y)| 2 * ((x - x0) * (y1 - y0) - (y - y0) * (x1 - x0)).abs() <= steps)
            );
        }
    }

    #[test]
    fn a_circle_is_closed_and_a_disc_fills_it() {
        for radius in (1..20).chain([63, 64, 65, 130]) {
            let (ring, filled) = (circle(radius).unwrap(), disc(radius).unwrap());
            let cells = ring.cells().unwrap();
            for &(x, y) in &cells {
                assert!(((x as f64).hypot(y as f64) - radius as f64).abs() <= 0.5);
                assert!(
                    crate::geometry::AROUND.iter().filter(|(dx, dy)| ring.get((x + dx, y + dy))).count() >= 2
                );
            }
            let rows = cells.chunk_by(|a, b| a.1 == b.1);
            let inside = rows.flat_map(|row| (row[0].0..=row[row.len() - 1].0).map(|x| (x, row[0].1)));
            assert_eq!(filled.cells().unwrap(), inside.collect::<Vec<_>>());
        }
    }
}
