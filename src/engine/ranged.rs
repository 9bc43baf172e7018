//! Stepping Larger than Life, a generation at a time, from running totals along each row.

use crate::budget;
use crate::error::{Result, bail};
use crate::geometry::{Rect, set_bits};
use crate::grid::Grid;
use crate::rule::Ranged;
use crate::tree::{Canvas, Tree};

pub(super) fn step(tree: &Tree, rule: &Ranged, grid: Grid) -> Result<Tree> {
    if !grid.wraps() && !grid.has_dead_edges() {
        bail!(
            "Larger than Life runs on the plane, a torus or a grid with dead edges, not the {}",
            grid.describe()
        );
    }
    if tree.level() > super::MAX_LEVEL {
        bail!("Larger than Life cannot reach cells beyond 2^{}", super::MAX_LEVEL - 1);
    }
    // The area is every cell that could be alive next.
    let (used, range) = (tree.rect()?, i64::from(rule.range));
    let span = |start: i64, length: i64, side: Option<i64>| {
        side.map_or((start - range, length + 2 * range), |side| (0, side))
    };
    let ((x, width), (y, height)) =
        (span(used.x, used.width, grid.width()), span(used.y, used.height, grid.height()));
    let padded = Rect { x: x - range, y: y - range, width: width + 2 * range, height: height + 2 * range };
    budget::reserve(padded.area().saturating_mul(6), || "this Larger than Life pattern".into())?;
    let totals = running_totals(tree, grid, padded)?;

    let (width, range, mut canvas) = (width as usize, range as usize, Canvas::default());
    let mut counts = vec![0u32; width];
    let tally = |counts: &mut [u32], row: &[u32], half: usize, combine: fn(u32, u32) -> u32| {
        for ((count, right), left) in
            counts.iter_mut().zip(&row[range + half + 1..]).zip(&row[range - half..])
        {
            *count = combine(*count, right.wrapping_sub(*left));
        }
    };
    let is_square = rule.half_width(rule.range) == rule.range;
    for (index, (y, rows)) in (y..).zip(totals.windows(2 * range + 1)).enumerate() {
        budget::check()?;
        if is_square && index > 0 {
            // A square only gains a row and loses one.
            tally(&mut counts, &rows[2 * range], range, u32::wrapping_add);
            tally(&mut counts, &totals[index - 1], range, u32::wrapping_sub);
        } else {
            counts.fill(0);
            for (dy, row) in rows.iter().enumerate() {
                tally(
                    &mut counts,
                    row,
                    rule.half_width(dy.abs_diff(range) as u32) as usize,
                    u32::wrapping_add,
                );
            }
        }
        for ((x, &count), own) in (x..).zip(&counts).zip(rows[range][range..].windows(2)) {
            if rule.lives(own[0] != own[1], count) {
                canvas.set(x, y)?;
            }
        }
    }
    canvas.finish()
}

/// For each row of an area, how many live cells lie before each column. A torus's cells repeat.
fn running_totals(tree: &Tree, grid: Grid, area: Rect) -> Result<Vec<Vec<u32>>> {
    let width = area.width as usize;
    let mut is_alive = vec![false; area.area() as usize];
    let index = |(x, y): (i64, i64)| (y - area.y) as usize * width + (x - area.x) as usize;
    tree.for_each_word(|(x, y), word| {
        set_bits(word).for_each(|bit| is_alive[index((x + bit as i64, y))] = true);
        Ok(())
    })?;
    let row = |y: i64| {
        let mut totals = vec![0u32; width + 1];
        for (column, x) in (area.x..area.x + area.width).enumerate() {
            let cell = grid.locate((x, y)).is_some_and(|cell| is_alive[index(cell)]);
            totals[column + 1] = totals[column].wrapping_add(cell.into());
        }
        budget::check().map(|()| totals)
    };
    (area.y..area.y + area.height).map(row).collect()
}

#[cfg(test)]
mod tests {
    use crate::{Board, Pattern};

    #[test]
    fn at_range_one_it_is_an_ordinary_rule() {
        let pairs = [
            ("R1,C0,M0,S2..3,B3..3,NM", "Life"),
            ("R1,C2,M1,S3..4,B3..3,NC", "Life"),
            ("R1,C0,M0,S1..2,B2..2,NN", "B2/S12V"),
        ];
        for ((ranged, ordinary), grid) in
            pairs.into_iter().flat_map(|pair| ["plane", "17x16", "P16,19", "T0,16"].map(|grid| (pair, grid)))
        {
            let [a, b] = [ranged, ordinary].map(|rule| {
                let mut board = Board::with_grid(grid.parse().unwrap()).unwrap();
                board.set_rule(rule.parse().unwrap());
                board.paste(&Pattern::soup("a", "C1").unwrap()).unwrap();
                board.step(25).unwrap();
                board.snapshot()
            });
            assert_eq!(a, b, "{ranged} on {grid}");
        }
    }

    #[test]
    fn each_shape_has_its_area() {
        for (shape, area) in [("M", 121), ("N", 61), ("C", 97)] {
            let cell: Pattern =
                format!("x = 1, y = 1, rule = R5,C0,M1,S1..1,B1..1,N{shape}\no!").parse().unwrap();
            assert_eq!(cell.evolve(1).unwrap().population(), area);
            assert_eq!(cell.identify_within(3).unwrap().kind(), "unknown");
        }
    }
}
