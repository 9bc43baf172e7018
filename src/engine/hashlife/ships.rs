//! Finding the spaceships in 64×64 cells, by comparing them with how they are a period later.

use super::heading::{Heading, PERIOD};
use super::lanes::LaneRuns;
use crate::tree::Rows;

/// Row `y` of the cells once they have moved by a heading. It is not within two of an edge.
#[inline(always)]
fn moved(rows: &Rows, Heading { dx, dy }: Heading, y: usize) -> u64 {
    rows[y.wrapping_add_signed(-dy as isize)] << dx.max(0) >> (-dx).max(0)
}

/// The cells of `later` around which everything has moved by a heading since `earlier`, a period before.
/// They are moved on by a period if `forwards`, and otherwise back. Only the central quarter is told.
#[inline(always)]
pub(super) fn second_layer(earlier: &Rows, later: &Rows, forwards: bool) -> Rows {
    let (mut found, mut spoilt, mut ships) = ([0; 64], [0; 64], [0; 64]);
    for heading in Heading::SECOND_LAYER {
        // Two cells each way take in the whole of a glider.
        for y in 12..52 {
            let row = moved(earlier, heading, y) ^ later[y];
            spoilt[y] = row | row << 1 | row << 2 | row >> 1 | row >> 2;
        }
        for y in 14..50 {
            ships[y] =
                later[y] & !(spoilt[y - 2] | spoilt[y - 1] | spoilt[y] | spoilt[y + 1] | spoilt[y + 2]);
        }
        let heading = if forwards { heading } else { heading.opposite() };
        for (y, found) in (16..48).zip(&mut found[16..]) {
            *found |= moved(&ships, heading, y);
        }
    }
    found
}

/// The columns, or the rows, that are not yet spoilt in a generation.
fn known(generation: usize) -> (u64, std::ops::Range<usize>) {
    (u64::MAX << generation & u64::MAX >> generation, generation..64 - generation)
}

/// As `LeafRule::lanes`, given a way to `evolve` rows from one generation by some more.
pub(super) fn lanes(
    mut rows: Rows,
    heading: Heading,
    evolve: impl Fn(Rows, usize, usize) -> Rows,
) -> Option<LaneRuns> {
    let (later, (columns, ys)) = (evolve(rows, 0, PERIOD), known(PERIOD));
    if ys.fold(0, |any, y| any | moved(&rows, heading, y) ^ later[y]) & columns != 0 {
        return None;
    }
    let (first_lane, mut bits) = (heading.lane(0, 63).min(0), 0);
    for generation in 0..PERIOD {
        if generation > 0 {
            rows = evolve(rows, generation - 1, 1);
        }
        let (columns, ys) = known(generation);
        for y in ys.filter(|&y| rows[y] & columns != 0) {
            let across = if heading.dy == 0 { 1 } else { rows[y] & columns };
            bits |= u128::from(across) << (heading.lane(0, y as i32) - first_lane);
        }
    }
    Some(LaneRuns::from_bits(bits, first_lane))
}
