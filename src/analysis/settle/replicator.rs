//! Recognising replicators: exactly when one is alone, and by its spread when it is among other cells.

use std::collections::BTreeSet;

use crate::analysis::identity::Identity;
use crate::analysis::objects::{Found, Look, OBJECT_PERIODS, Separator, clusters};
use crate::board::Board;
use crate::budget;
use crate::error::Result;
use crate::geometry::Cell;

/// The bounds of what is tried as a replicator.
const MAX_CELLS: u64 = 2000;
const MAX_COPIES: u64 = 9;
const MAX_PERIOD: u64 = 4096;

/// The copies must be found again after this many doublings of the time.
const DOUBLINGS: u32 = 5;

/// Chaos that will settle advances by far less than a cell in this many generations.
const SLOWEST_SPREAD: u64 = 32;

/// Whether `board`, some `period` after `start`, shows that to be a replicator. It must be copies of it, and
/// each doubling of the time must give as many copies, twice as far away.
pub(crate) fn recognise(start: &Board, board: &Board, period: u64) -> Result<Option<Identity>> {
    let (size, population) = (start.population().clamped(), board.population().clamped());
    let copies = population.checked_div(size).unwrap_or(0);
    let is_multiple = (2..=MAX_COPIES).contains(&copies) && copies * size == population;
    let is_compact = || start.tree().level() < 20;
    if period > MAX_PERIOD || size > MAX_CELLS || !is_multiple || !is_compact() {
        return Ok(None);
    }
    let original = start.tree().cells()?.into_iter().collect();
    let Some(mut offsets) = copies_of(&original, board)? else { return Ok(None) };
    let mut later = board.clone();
    for doubling in 0..DOUBLINGS {
        later.step(period << doubling)?;
        offsets.iter_mut().for_each(|(x, y)| (*x, *y) = (2 * *x, 2 * *y));
        if later.population() != board.population()
            || copies_of(&original, &later)?.as_ref() != Some(&offsets)
        {
            return Ok(None);
        }
    }
    Ok(Some(Identity::Replicates { period, copies }))
}

/// How far each copy has moved, if the board holds nothing else.
fn copies_of(original: &BTreeSet<Cell>, board: &Board) -> Result<Option<Vec<Cell>>> {
    let (mut rest, mut offsets) = (board.tree().cells()?.into_iter().collect::<BTreeSet<_>>(), Vec::new());
    while let Some((to, from)) = rest.first().zip(original.first()) {
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        if !original.iter().all(|(x, y)| rest.remove(&(x + dx, y + dy))) {
            return Ok(None);
        }
        offsets.push((dx, dy));
    }
    Ok(Some(offsets))
}

/// Whether cells that do not repeat have come further than chaos does, from within `size` of the origin.
pub(crate) fn has_spread(
    separator: &mut Separator,
    cells: &[Cell],
    size: u64,
    generations: u64,
) -> Result<bool> {
    let reach = size.saturating_add(generations / SLOWEST_SPREAD);
    let is_far = |&(x, y): &Cell| x.unsigned_abs().max(y.unsigned_abs()) > reach;
    let mut far: Vec<Cell> =
        clusters::of_sorted(cells)?.into_iter().filter(|cluster| is_far(&cluster[0])).flatten().collect();
    budget::sort(&mut far)?;
    Ok(matches!(separator.look(&far, Look::quick(OBJECT_PERIODS))?, Found::Unsettled))
}
