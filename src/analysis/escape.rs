//! Spotting gliders that nothing can ever reach, so that they need not be stepped.
//!
//! In Life, the furthest diagonal that has a live cell advances by at most one in two generations,
//! which is just a glider's pace. So a glider that is well beyond all other cells stays beyond them.

use super::objects::{Cells, Group, Separator};
use crate::engine::Tiles;
use crate::error::Result;

/// The diagonals that a glider must have to itself: its own five, and room for its wobble and reach.
const CLEARANCE: i64 = 15;
const GLIDER_CELLS: usize = 5;

/// Moves such gliders from `tiles`, which must run Life, to `escaped`.
pub(super) fn take_gliders(
    tiles: &mut Tiles,
    separator: &mut Separator,
    escaped: &mut Vec<Group>,
) -> Result<()> {
    let mut cells = tiles.unsorted_cells();
    for heading in [(1, 1), (1, -1), (-1, 1), (-1, -1)] {
        let progress = |&(x, y): &(i64, i64)| x * heading.0 + y * heading.1;
        while let Some(front) = cells.iter().map(progress).max() {
            let is_ahead = |cell: &(i64, i64)| progress(cell) > front - CLEARANCE;
            let mut ahead: Cells = cells.iter().copied().filter(is_ahead).take(GLIDER_CELLS + 1).collect();
            ahead.sort_unstable();
            let is_compact = ahead.iter().all(|(x, y)| x - ahead[0].0 < 3 && (y - ahead[0].1).abs() < 3);
            if ahead.len() != GLIDER_CELLS || !is_compact {
                break;
            }
            let group = separator.group(ahead, 4)?;
            if group.shape.as_ref().is_none_or(|shape| shape.cycle.shift != heading) {
                break;
            }
            group.cells.iter().for_each(|&cell| tiles.toggle(cell));
            cells.retain(|cell| !is_ahead(cell));
            escaped.push(group);
        }
    }
    Ok(())
}
