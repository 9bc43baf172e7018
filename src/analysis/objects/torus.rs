//! Analysis on a grid with edges: undoing a torus's wrapping, so that objects are whole.

use std::collections::BTreeMap;

use rustc_hash::FxHashSet;

use super::clusters::REACH;
use super::cycle::{Cycle, CycleFinder, MAX_CELLS};
use super::shape::OTHER;
use super::{OBJECT_PERIODS, Separator, split};
use crate::analysis::objects;
use crate::board::Board;
use crate::budget;
use crate::error::Result;
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::tree::Tree;

/// The sorted cells as they would lie on the plane, with each cluster in one piece.
pub(crate) fn unwrap(tree: &Tree, grid: Grid) -> Result<Vec<Cell>> {
    let mut cells = objects::sorted_cells(tree)?;
    if !grid.wraps() {
        return Ok(cells);
    }
    // Cutting at the widest gaps keeps together an object whose parts are far apart.
    if let Some((width, height)) = grid.size().filter(|_| grid.is_plain_torus()) {
        let left = after_widest_gap(cells.iter().map(|cell| cell.0).collect(), width);
        let top = after_widest_gap(cells.iter().map(|cell| cell.1).collect(), height);
        cells
            .iter_mut()
            .for_each(|(x, y)| (*x, *y) = ((*x - left).rem_euclid(width), (*y - top).rem_euclid(height)));
    }
    let mut waiting: FxHashSet<Cell> = cells.iter().copied().collect();
    let mut whole = Vec::new();
    for start in cells {
        let mut next = whole.len();
        whole.extend(waiting.take(&start));
        while let Some(&(x, y)) = whole.get(next) {
            budget::check()?;
            let near = (-REACH..=REACH).flat_map(|dx| (-REACH..=REACH).map(move |dy| (x + dx, y + dy)));
            whole.extend(near.filter(|&place| grid.locate(place).is_some_and(|cell| waiting.remove(&cell))));
            next += 1;
        }
    }
    budget::sort(&mut whole)?;
    Ok(whole)
}

fn after_widest_gap(mut places: Vec<i64>, side: i64) -> i64 {
    places.sort_unstable();
    let before = places.last().map(|last| last - side).into_iter().chain(places.iter().copied());
    before.zip(&places).max_by_key(|&(before, &place)| place - before).map_or(0, |(_, &place)| place)
}

/// The objects on a board that is known to repeat, moved by `shift`.
pub(crate) fn census(board: &Board, period: u64, shift: Cell) -> Result<BTreeMap<String, u64>> {
    let mut separator = Separator::new(CycleFinder::new(board.rule(), board.generation().is_odd())?);
    let (grid, limit) = (board.grid(), OBJECT_PERIODS.min(period as usize));
    let census = objects::count(&separator.objects(&unwrap(board.tree(), grid)?, limit)?);
    let is_small = board.population().clamped().saturating_mul(period) <= MAX_CELLS as u64;
    if !(census.contains_key(OTHER) && grid.wraps() && is_small) {
        return Ok(census);
    }
    // A cluster that reaches round the torus has no good place to be cut, so it is split where it lies.
    let (mut later, mut phases) = (board.clone(), Vec::new());
    for _ in 0..period {
        phases.push(objects::sorted_cells(later.tree())?);
        later.step(1)?;
    }
    let wrap = |cell| grid.locate(cell).unwrap_or(cell);
    let mut census = BTreeMap::new();
    for cells in split::objects(&Cycle { phases, shift }, &separator.shapes.finder, wrap)? {
        let mut own = objects::count(&separator.objects(&unwrap(&Tree::from_cells(cells)?, grid)?, limit)?);
        if own.contains_key(OTHER) {
            own = [(OTHER.into(), 1)].into();
        }
        own.into_iter().for_each(|(code, count)| *census.entry(code).or_default() += count);
    }
    Ok(census)
}

/// The least move, of at most `reach` cells each way, that takes `before` to `after` on a torus.
pub(crate) fn shift_between(before: &[Cell], after: &Board, reach: u64) -> Result<Option<Cell>> {
    let (grid, Some(&(x, y))) = (after.grid(), before.first()) else { return Ok(None) };
    let shortest = |distance: i64, side: Option<i64>| {
        side.map_or(distance, |side| (distance + side / 2).rem_euclid(side) - side / 2)
    };
    let mut moves: Vec<Cell> = after
        .tree()
        .cells()?
        .iter()
        .map(|to| (shortest(to.0 - x, grid.width()), shortest(to.1 - y, grid.height())))
        .collect();
    moves.retain(|(dx, dy)| dx.unsigned_abs().max(dy.unsigned_abs()) <= reach);
    moves.sort_by_key(|(dx, dy)| dx.abs() + dy.abs());
    for (dx, dy) in moves {
        budget::check()?;
        if before.iter().all(|&(x, y)| after.get(x + dx, y + dy)) {
            return Ok(Some((dx, dy)));
        }
    }
    Ok(None)
}
