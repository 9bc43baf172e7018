//! The engine for any diagram on any grid, with or without chance: a byte to a cell.
//!
//! Cells are held in 32×32 blocks, and only blocks with cells exist. A generation steps the rows that are
//! awake: those near a change, and those where chance had a say. Their blocks are worked out side by
//! side, on several threads if there are many, and only then swapped in, so an interrupt loses nothing.

mod block;
pub(super) mod lookup;
mod outline;
mod sheet;

use std::sync::Arc;

use self::block::{Block, Place, RowSet, SIDE, locate, top_left};
use self::lookup::Lookup;
use self::outline::OUTLINE_BYTES;
use self::sheet::{Sheet, Update};
use super::progress::{CycleSkipper, Progress};
use super::{MAX_LEVEL, Running, pool};
use crate::budget;
use crate::error::{Result, bail};
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::tree::{Planes, StateCanvas};

/// A block, its next generation, and their share of the tables.
const BLOCK_BYTES: u64 = 2 * size_of::<Block>() as u64 + 200;

/// The most that one leaf of a tree comes to.
pub(super) const BYTES_PER_LEAF: u64 = 4 * BLOCK_BYTES;

/// With fewer rows each, threads cost more than they save. Tests keep their boards small.
const ROWS_PER_THREAD: usize = if cfg!(test) { 32 } else { 2048 };

/// Generations between looks for a cycle.
const CYCLE_STRIDE: u64 = 64;

pub(super) struct Bytes {
    lookup: Arc<Lookup>,
    sheet: Sheet,
    /// These two are kept only for their memory.
    order: Vec<(Place, RowSet)>,
    updates: Vec<Update>,
    /// The rows that the latest call of `advance` has stepped.
    rows_stepped: usize,
}

impl Bytes {
    /// A rule that stirs empty space must have a finite grid.
    pub fn new(planes: &Planes, lookup: Arc<Lookup>, grid: Grid) -> Result<Self> {
        if planes.occupied().level() > MAX_LEVEL {
            bail!("only the hashlife engine can step cells beyond 2^{}", MAX_LEVEL - 1);
        }
        let mut sheet = Sheet::new(grid);
        let what = || format!("stepping the {} under this rule", grid.describe());
        if let Some((width, height)) = grid.size().filter(|_| lookup.diagram.stirs_empty_space()) {
            let [across, down] = [width, height].map(|side| (side as u128).div_ceil(SIDE as u128));
            let at_edges = (2 * (across + down)).min(across * down);
            budget::reserve(across * down * u128::from(BLOCK_BYTES) + at_edges * OUTLINE_BYTES, what)?;
            for place in (0..down as i64).flat_map(|y| (0..across as i64).map(move |x| (x, y))) {
                budget::check()?;
                let rows = sheet.outlines.prepare(place).rows;
                sheet.wake(place, rows);
            }
        } else {
            budget::reserve(u128::from(planes.occupied().expanded_leaves()) * u128::from(BLOCK_BYTES), what)?;
        }
        planes.for_each_leaf(|(left, top), states| {
            for (x, y) in [(0, 0), (SIDE, 0), (0, SIDE), (SIDE, SIDE)] {
                let block: Block = std::array::from_fn(|row| states[y + row].as_chunks().0[x / SIDE]);
                if block != block::EMPTY {
                    sheet.edit(locate((left + x as i64, top + y as i64)).0, &block, RowSet::MAX);
                }
            }
            Ok(())
        })?;
        Ok(Self { lookup, sheet, order: Vec::new(), updates: Vec::new(), rows_stepped: 0 })
    }

    /// Goes one generation, or after an error none. `key` is that generation's key for chance.
    fn step(&mut self, key: u64) -> Result<()> {
        let Self { lookup, sheet, order, updates, .. } = self;
        // In reading order, a block's neighbours are still in the cache.
        order.clear();
        order.extend(sheet.awake.iter().map(|(&(x, y), &rows)| ((y, x), rows)));
        budget::sort(order)?;
        let mut row_count = 0;
        for (index, &((y, x), rows)) in order.iter().enumerate() {
            budget::check()?;
            if index == updates.len() {
                updates.push(Update::default());
            }
            sheet.outlines.prepare((x, y));
            (updates[index].place, updates[index].rows) = ((x, y), rows);
            row_count += rows.count_ones() as usize;
        }
        let updates = &mut updates[..order.len()];
        share_out(updates, row_count / ROWS_PER_THREAD, |update| update.work_out(sheet, lookup, key))?;

        // Going through a table takes as long as it is large, however little it holds.
        sheet.awake.clear();
        sheet.awake.shrink_to(4 * updates.len() + 16);
        // Following the changes is given up once it has cost more than counting afresh.
        self.rows_stepped += row_count;
        if self.rows_stepped > 2 * SIDE * (sheet.blocks.len() + 16) {
            sheet.counts.take();
        }
        for update in updates {
            sheet.swap(update.place, &mut update.next, update.change);
            sheet.wake(update.place, update.by_chance);
        }
        Ok(())
    }

    fn advance_by_chance(&mut self, progress: &mut Progress<'_>) -> Result<()> {
        while !progress.remaining.is_zero() && !self.sheet.awake.is_empty() {
            self.step(self.lookup.diagram.key(progress.generation))?;
            progress.record(&1.into());
        }
        Ok(())
    }

    fn advance_skipping_cycles(&mut self, progress: &mut Progress<'_>) -> Result<()> {
        let mut cycles = CycleSkipper::new(4 * CYCLE_STRIDE);
        while !progress.remaining.is_zero() && !self.sheet.awake.is_empty() {
            let stepped = progress.cover(CYCLE_STRIDE, |remaining| {
                (0..*remaining).try_for_each(|_| self.step(0).map(|()| *remaining -= 1))
            })?;
            let copy = || self.can_afford_copy().then(|| self.sheet.blocks.clone());
            cycles.after(stepped, progress, |copy| self.sheet.matches(copy), copy);
        }
        Ok(())
    }

    /// Whether a copy of the cells would be a small part of the time so far, and of the memory left.
    fn can_afford_copy(&self) -> bool {
        let blocks = self.sheet.blocks.len();
        self.rows_stepped > 8 * SIDE * blocks && 4 * blocks as u64 * BLOCK_BYTES < budget::free_memory()
    }
}

/// Does `work` on each update, on at most `threads` threads.
fn share_out(updates: &mut [Update], threads: usize, work: impl Fn(&mut Update) + Sync) -> Result<()> {
    let work_on =
        |share: &mut [Update]| share.iter_mut().try_for_each(|update| budget::check().map(|()| work(update)));
    if threads <= 1 {
        return work_on(updates);
    }
    let length = updates.len().div_ceil(threads.min(budget::threads()));
    let mut shares: Vec<_> = updates.chunks_mut(length).map(|share| (share, Ok(()))).collect();
    pool::for_each(&mut shares, |(share, outcome)| *outcome = work_on(share));
    shares.into_iter().try_for_each(|(_, outcome)| outcome)
}

impl Running for Bytes {
    fn advance(&mut self, progress: &mut Progress<'_>) -> Result<()> {
        self.rows_stepped = 0;
        match self.lookup.diagram.has_chance() {
            true => self.advance_by_chance(progress)?,
            false => self.advance_skipping_cycles(progress)?,
        }
        // If any generations remain, nothing is awake.
        progress.record(&progress.remaining.clone());
        Ok(())
    }

    fn to_planes(&self) -> Planes {
        let mut canvas = StateCanvas::default();
        for (&place, block) in &self.sheet.blocks {
            canvas.add_states(top_left(place), block.iter().map(|row| &row[..]));
        }
        canvas.into_planes()
    }

    fn state(&self, cell: Cell) -> u8 {
        let (place, x, y) = locate(cell);
        self.sheet.block(place)[y][x]
    }

    fn try_set(&mut self, cell: Cell, state: u8) -> bool {
        let is_near = cell.0.unsigned_abs().max(cell.1.unsigned_abs()) < 1 << (MAX_LEVEL - 1);
        if is_near {
            let (place, x, y) = locate(cell);
            let mut block = *self.sheet.block(place);
            block[y][x] = state;
            self.sheet.edit(place, &block, 1 << y);
        }
        is_near
    }

    fn count_states(&self) -> Option<Vec<u64>> {
        Some(self.sheet.count_states(self.lookup.diagram.states).to_vec())
    }
}
