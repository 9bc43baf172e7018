//! Spotting gliders that nothing can ever reach, so that they need not be stepped.
//!
//! In Life and many rules like it, the furthest diagonal that has a live cell advances by at most one
//! in two generations, which is just a glider's pace. So a glider that is well beyond all other cells
//! stays beyond them.

use smallvec::SmallVec;

use crate::analysis::objects::cycle::CycleFinder;
use crate::analysis::objects::shape::{Group, ShapeCache};
use crate::engine::Tiles;
use crate::error::Result;
use crate::geometry::{Cell, low_bits, set_bits};

const HEADINGS: [Cell; 4] = [(1, 1), (1, -1), (-1, 1), (-1, -1)];

/// The diagonals that a glider must have to itself: its own five, and room for its wobble and reach.
const CLEARANCE: i64 = 15;
const GLIDER_DIAGONALS: i64 = 5;
const GLIDER_CELLS: usize = 5;
const GLIDER_PERIOD: usize = 4;

/// Whether the rule has that speed limit.
///
/// A cell beyond the furthest diagonal has at most the three neighbours in one corner. If birth needs
/// all three, then a second advance straight away needs two newborn cells and the cell behind both,
/// which had all their other parents as its neighbours. So it is enough that such a cell dies.
pub(crate) fn is_possible(finder: &CycleFinder) -> bool {
    let holds = |(dx, dy): Cell| {
        let block = |cells: &[Cell]| cells.iter().map(|(x, y)| 1 << (4 - x * dx - 3 * y * dy)).sum::<usize>();
        let corner = block(&[(-1, 0), (0, -1), (-1, -1)]);
        let behind_both = block(&[(0, 0), (1, -1), (0, -1), (-1, 0), (-1, 1)]);
        let fewer_parents = (0..corner).filter(|parents| parents & !corner == 0);
        fewer_parents.chain([behind_both, behind_both | corner]).all(|block| !finder.tables[0][block])
    };
    !finder.rule.alternates() && HEADINGS.into_iter().all(holds)
}

/// Moves such gliders from `tiles` to `escaped`. The rule must pass `is_possible`.
pub(crate) fn take_gliders(
    tiles: &mut Tiles,
    shapes: &mut ShapeCache,
    escaped: &mut Vec<Group>,
) -> Result<()> {
    let mut all_fronts = fronts(tiles);
    for (index, heading) in HEADINGS.into_iter().enumerate() {
        while let Some(glider) = leading_glider(tiles, shapes, heading, all_fronts[index])? {
            glider.cells().for_each(|cell| tiles.toggle(cell));
            escaped.push(glider);
            all_fronts = fronts(tiles);
        }
    }
    Ok(())
}

/// The number of a cell's diagonal, counted towards a heading.
fn progress((x, y): Cell, heading: Cell) -> i64 {
    x * heading.0 + y * heading.1
}

/// The furthest diagonals that have cells.
#[derive(Clone, Copy)]
struct Front {
    furthest: i64,
    /// Bit `n` is for the diagonal `n` behind the furthest.
    occupied: u16,
}

impl Front {
    const EMPTY: Self = Self { furthest: i64::MIN / 2, occupied: 0 };

    /// In both directions, for diagonals from `first` on that have a bit each.
    fn pair(first: i64, diagonals: u128) -> (Self, Self) {
        let (above, below) = (diagonals.leading_zeros(), diagonals.trailing_zeros());
        let highest = ((diagonals << above >> 112) as u16).reverse_bits();
        (
            Self { furthest: first + 127 - i64::from(above), occupied: highest },
            Self { furthest: -first - i64::from(below), occupied: (diagonals >> below) as u16 },
        )
    }

    fn merge(self, other: Self) -> Self {
        let furthest = self.furthest.max(other.furthest);
        let behind = |front: Self| u32::from(front.occupied) << (furthest - front.furthest).min(16);
        Self { furthest, occupied: (behind(self) | behind(other)) as u16 }
    }
}

/// For each heading.
fn fronts(tiles: &Tiles) -> [Front; 4] {
    let mut fronts = [Front::EMPTY; 4];
    tiles.for_each_block(|(left, top), rows| {
        // Shifting each row one further than the last lines up the diagonals.
        let (mut sums, mut differences) = (0u128, 0u128);
        for (&downwards, &upwards) in rows.iter().zip(rows.iter().rev()) {
            sums = sums << 1 | u128::from(upwards);
            differences = differences << 1 | u128::from(downwards);
        }
        let (south_east, north_west) = Front::pair(left + top, sums);
        let (north_east, south_west) = Front::pair(left - (top + rows.len() as i64 - 1), differences);
        for (front, own) in fronts.iter_mut().zip([south_east, north_east, south_west, north_west]) {
            *front = front.merge(own);
        }
    });
    fronts
}

fn leading_glider(
    tiles: &Tiles,
    shapes: &mut ShapeCache,
    heading: Cell,
    front: Front,
) -> Result<Option<Group>> {
    // In every phase a glider has cells on both of its two furthest diagonals.
    let occupied = u64::from(front.occupied) & low_bits(CLEARANCE as usize);
    if occupied & 0b11 != 0b11 || occupied >> GLIDER_DIAGONALS != 0 {
        return Ok(None);
    }
    let (mut ahead, least) = (SmallVec::<[Cell; 8]>::new(), front.furthest - GLIDER_DIAGONALS + 1);
    tiles.for_each_block(|(left, top), rows| {
        let (right, bottom) = (left + 63, top + rows.len() as i64 - 1);
        let furthest = (if heading.0 > 0 { right } else { left }, if heading.1 > 0 { bottom } else { top });
        if progress(furthest, heading) < least {
            return;
        }
        for (y, &row) in (top..).zip(rows).filter(|(_, row)| **row != 0) {
            let columns = (progress((furthest.0, y), heading) - least + 1).clamp(0, 64) as usize;
            let mask = if heading.0 > 0 { !low_bits(64 - columns) } else { low_bits(columns) };
            set_bits(row & mask).for_each(|bit| ahead.push((left + bit as i64, y)));
        }
    });
    let is_compact = ahead.iter().all(|(x, y)| (x - ahead[0].0).abs() < 3 && (y - ahead[0].1).abs() < 3);
    if ahead.len() != GLIDER_CELLS || !is_compact {
        return Ok(None);
    }
    let group = shapes.group(ahead, GLIDER_PERIOD)?;
    // In a period the others gain two diagonals, and cells four diagonals apart can share a neighbour.
    let is_clear = |&cell: &Cell| progress(group.place(cell), heading) > front.furthest - CLEARANCE + 6;
    let escapes = group
        .shape
        .as_ref()
        .is_some_and(|shape| shape.shift == heading && shape.envelope.iter().all(is_clear));
    Ok(escapes.then_some(group))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Pattern;
    use crate::tree::Turn;

    fn finder(rule: &str) -> CycleFinder {
        CycleFinder::new(&rule.parse().unwrap(), false).unwrap()
    }

    #[test]
    fn the_speed_limit_is_claimed_just_where_no_cells_break_it() {
        for (rule, has_limit) in [
            ("B3/S23", true),
            ("B36/S23", true),
            ("B2n3/S23-q", true),
            ("B3/S234-w", true),
            ("B3/S234w", false),
            ("B3/S235a", false),
            ("B2e3/S23", false),
            ("B2/S34H", false),
        ] {
            let finder = finder(rule);
            assert_eq!(is_possible(&finder), has_limit, "{rule}");
            // All that can bear on (1, 1) in two generations, from the diagonal of (0, 0) or behind it.
            let (places, mut tiles) =
                ([(-1, -1), (-1, 0), (-1, 1), (0, -1), (0, 0), (1, -1)], finder.empty_tiles().unwrap());
            let breaks_limit = |subset: u64| {
                tiles.load_cells(set_bits(subset).map(|index| places[index]), false);
                tiles.advance(&mut 2, false).unwrap();
                tiles.cells().unwrap().iter().any(|(x, y)| x + y > 1)
            };
            assert_eq!((1..64).any(breaks_limit), !has_limit, "{rule}");
        }
    }

    #[test]
    fn only_a_glider_that_leads_and_leaves_is_taken() {
        let mut shapes = ShapeCache::new(finder("B3/S23"));
        let mut tiles = shapes.finder.empty_tiles().unwrap();
        let [glider, block] = ["bo$2bo$3o!", "2o$2o!"].map(|text| text.parse::<Pattern>().unwrap());
        for (turn, phase) in Turn::all().flat_map(|turn| (0..4).map(move |phase| (turn, phase))) {
            // Ahead of the block, too close to it, and heading for it. The first crosses from tile to tile.
            for (at, taken) in (12..80).map(|at| (at, 1)).chain([(6, 0), (-30, 0)]) {
                let scene = glider.evolve(phase).unwrap().at(at, at).unwrap().union(&block).unwrap();
                tiles.load_cells(scene.cells().unwrap().into_iter().map(|cell| turn.apply(cell, 0)), false);
                let mut escaped = Vec::new();
                take_gliders(&mut tiles, &mut shapes, &mut escaped).unwrap();
                assert_eq!((escaped.len(), tiles.population()), (taken, 9 - 5 * taken as u64), "at {at}");
            }
        }
    }
}
