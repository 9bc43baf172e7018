//! [`Sheet`]: the blocks that have cells and the rows in which something can change, and working out their [`Update`]s.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::OnceLock;

use rustc_hash::FxHashMap;

use super::block::{Block, Change, EMPTY, Place, RowSet, SIDE, top_left};
use super::lookup::Lookup;
use super::outline::{Outlines, STRIDE};
use crate::geometry::set_bits;
use crate::grid::Grid;
use crate::rule::Diagram;

pub(super) type Blocks = FxHashMap<Place, Box<Block>>;

pub(super) struct Sheet {
    /// None of them is empty.
    pub blocks: Blocks,
    /// Every other row will be the same in the next generation.
    pub awake: FxHashMap<Place, RowSet>,
    pub outlines: Outlines,
    /// The cells in each state. Once it has been asked for, it follows each change.
    pub counts: OnceLock<Vec<u64>>,
}

impl Sheet {
    pub fn new(grid: Grid) -> Self {
        Self {
            blocks: Blocks::default(),
            awake: FxHashMap::default(),
            outlines: Outlines::new(grid),
            counts: OnceLock::new(),
        }
    }

    pub fn block(&self, place: Place) -> &Block {
        self.blocks.get(&place).map_or(&EMPTY, |block| block)
    }

    pub fn wake(&mut self, place: Place, rows: RowSet) {
        if rows != 0 {
            *self.awake.entry(place).or_default() |= rows;
        }
    }

    /// Replaces a block with one that differs from it only in `rows`.
    pub fn edit(&mut self, place: Place, block: &Block, rows: RowSet) {
        let width = self.outlines.prepare(place).width;
        self.swap(place, &mut Box::new(*block), Change::between(self.block(place), block, rows, width));
    }

    /// Takes a block in exchange for any other, and wakes the rows that can see the change.
    pub fn swap(&mut self, place: Place, new: &mut Box<Block>, change: Change) {
        if change.rows == 0 {
            return;
        }
        let old = self.blocks.entry(place).or_insert_with(|| Box::new(EMPTY));
        if let Some(counts) = self.counts.get_mut() {
            change.recount(old, new, counts);
        }
        std::mem::swap(old, new);
        if **old == EMPTY {
            self.blocks.remove(&place);
        }
        let outline = self.outlines.get(place);
        for border in outline.borders.iter().filter(|border| border.is_touched_by(change)) {
            *self.awake.entry(border.source(place)).or_default() |= border.shown;
        }
        self.wake(place, (change.rows << 1 | change.rows | change.rows >> 1) & outline.rows);
    }

    /// The count for state 0 means nothing.
    pub fn count_states(&self, states: usize) -> &[u64] {
        self.counts.get_or_init(|| {
            // Neighbours are often alike, and adding twice in a row to one counter is slow.
            let mut tallies = [[0u64; 256]; 4];
            let rows = self.blocks.values().flat_map(|block| block.iter()).filter(|row| **row != EMPTY[0]);
            for four in rows.flat_map(|row| row.as_chunks::<4>().0) {
                tallies.iter_mut().zip(four).for_each(|(tally, &state)| tally[usize::from(state)] += 1);
            }
            (0..states).map(|state| tallies.iter().map(|tally| tally[state]).sum()).collect()
        })
    }

    /// Whether it has exactly these cells.
    pub fn matches(&self, other: &Blocks) -> bool {
        // A difference is most likely where things are happening.
        self.awake.keys().all(|place| self.blocks.get(place) == other.get(place)) && self.blocks == *other
    }
}

/// The next generation of one block, worked out without changing the sheet.
pub(super) struct Update {
    pub place: Place,
    /// The rows to step.
    pub rows: RowSet,
    pub next: Box<Block>,
    pub change: Change,
    /// The rows in which chance had a say. They may change even if nothing near them has.
    pub by_chance: RowSet,
}

impl Default for Update {
    fn default() -> Self {
        Self { place: (0, 0), rows: 0, next: Box::new(EMPTY), change: Change::default(), by_chance: 0 }
    }
}

impl Update {
    /// `key` is the generation's key for chance.
    pub fn work_out(&mut self, sheet: &Sheet, lookup: &Lookup, key: u64) {
        let (old, width) = (sheet.block(self.place), sheet.outlines.get(self.place).width);
        // The lookup reads a little past the last row.
        let mut ringed = [0; STRIDE * STRIDE + 2];
        self.gather(old, sheet, &mut ringed);
        (*self.next, self.by_chance) = (*old, 0);
        let mut results = [[0; STRIDE]; SIDE];
        for run in runs(self.rows) {
            lookup.results::<SIDE, STRIDE>(&ringed[run.start * STRIDE..], &mut results[run]);
        }
        lookup.simd.vectorise(
            #[inline(always)]
            || {
                for y in set_bits(self.rows.into()) {
                    self.set_row(y, &mut results[y][..SIDE], width, &lookup.diagram, key);
                }
                self.change = Change::between(old, &self.next, self.rows, width);
            },
        );
    }

    #[inline(always)]
    fn set_row(&mut self, y: usize, results: &mut [u16], width: usize, diagram: &Diagram, key: u64) {
        if width < SIDE {
            results[width..].fill(0);
        }
        let row = &mut self.next[y];
        *row = std::array::from_fn(|x| results[x] as u8);
        if !diagram.has_chance() {
            return;
        }
        // Finding the chances first saves a branch for each cell that the processor could not predict.
        let (states, chances) = (diagram.states, &diagram.chances[..]);
        let columns = (0..SIDE).fold(0, |columns, x| columns | u32::from(results[x] >= states as u16) << x);
        if columns == 0 {
            return;
        }
        self.by_chance |= 1 << y;
        // One draw settles most, and a row's first draws can be made together.
        let (left, top) = top_left(self.place);
        let cell = |x: usize| (left + x as i64, top + y as i64);
        let mut draws = [0; SIDE];
        for (x, draw) in draws.iter_mut().enumerate() {
            *draw = diagram.draw(key, cell(x), 0);
        }
        for x in set_bits(columns.into()) {
            let first = &chances[usize::from(results[x]) - states];
            let result = select_unpredictable(draws[x] < first.threshold, first.yes, first.no);
            let is_settled = (result as usize) < states;
            row[x] = if is_settled { result as u8 } else { diagram.resolve(results[x].into(), key, cell(x)) };
        }
    }

    /// Copies all that the rows to step can see.
    fn gather(&self, own: &Block, sheet: &Sheet, ringed: &mut [u8; STRIDE * STRIDE + 2]) {
        for y in set_bits((self.rows << 1 | self.rows | self.rows >> 1).into()) {
            ringed[(y + 1) * STRIDE + 1..][..SIDE].copy_from_slice(&own[y]);
        }
        let borders = &sheet.outlines.get(self.place).borders;
        for border in borders.iter().filter(|border| border.beside & self.rows != 0) {
            if let Some(source) = sheet.blocks.get(&border.source(self.place)) {
                for &(to, from) in &border.links {
                    ringed[usize::from(to)] = source.as_flattened()[usize::from(from)];
                }
            }
        }
    }
}

/// Each run of neighbouring rows.
fn runs(rows: RowSet) -> impl Iterator<Item = Range<usize>> {
    let rows = u64::from(rows);
    set_bits(rows & !(rows << 1)).zip(set_bits(!rows & rows << 1)).map(|(start, end)| start..end)
}
