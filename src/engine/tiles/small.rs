//! Looking up the round of a block that holds only a small pattern, such as a lone glider.

use super::cells::{BORDER, OWN, ROUND, Restless, SIDE, Stirring, neighbours_within, sides};
use crate::engine::kernel::{Job, Kernel, Lanes, Stepper, rows_around};
use crate::geometry::Cell;
use crate::tree::Rows;

/// A small pattern fits a square this wide, so its cells are one word.
pub(super) const SIZE: usize = 8;

const PLACE: usize = Small::PLACE;
/// Where the row at `PLACE` is in a `Future`.
const TOP: usize = 64;

const SLOT_BITS: u32 = 10;

/// Lookups before the table is worth making.
const LOOKUPS_WITHOUT_TABLE: u32 = 32;

/// All the cells of a block, a byte to a row, and where in the block they start.
pub(super) struct Small {
    pub pattern: u64,
    pub left: usize,
    pub top: usize,
}

impl Small {
    /// Where in a block a pattern is put to be stepped alone.
    pub const PLACE: usize = 24;

    pub fn of(block: &Rows) -> Option<Self> {
        Self::in_columns::<u64>(block, block.iter().fold(0, |any, row| any | row))
    }

    /// `columns` has those with a live cell.
    #[inline(always)]
    fn in_columns<L: Lanes>(block: &Rows, columns: u64) -> Option<Self> {
        let left = (columns.trailing_zeros() as usize).min(64 - SIZE);
        if columns >> left >> SIZE != 0 {
            return None;
        }
        let mut rows = 0;
        for vector in 0..64 / L::COUNT {
            rows |= L::load(&block[vector * L::COUNT..]).occupied() << (vector * L::COUNT);
        }
        let top = (rows.trailing_zeros() as usize).min(64 - SIZE);
        if rows >> top >> SIZE != 0 {
            return None;
        }
        let mut pattern = 0;
        for y in 0..SIZE {
            pattern |= block[top + y] >> left << (SIZE * y);
        }
        Some(Self { pattern, left, top })
    }
}

/// The block that some generations, at most a round, make of a small pattern at `Small::PLACE`.
pub(super) fn evolve_alone(kernel: &Kernel, pattern: u64, generations: usize, odd_start: bool) -> Rows {
    let mut block = [0; 64];
    for (row, cells) in block[PLACE..].iter_mut().zip(pattern.to_le_bytes()) {
        *row = u64::from(cells) << PLACE;
    }
    kernel.run(Alone { block: &mut block, generations, odd_start });
    block
}

/// Steps only the rows that a small pattern can have reached.
struct Alone<'a> {
    block: &'a mut Rows,
    generations: usize,
    odd_start: bool,
}

impl Job for Alone<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes, S: Stepper<L>>(self, stepper: &mut S) {
        for generation in 1..=self.generations {
            let (before, is_odd) = (*self.block, self.odd_start != (generation % 2 == 0));
            for y in (PLACE - generation..PLACE + SIZE + generation).step_by(L::COUNT) {
                stepper.step_row(rows_around(&before, y), is_odd).store(&mut self.block[y..]);
            }
        }
    }
}

/// What a round makes of a small pattern.
struct Future {
    pattern: u64,
    odd_start: bool,
    /// The rows and the columns of the block in which it stirs, when it starts at `PLACE`.
    stirred: (u64, u64),
    /// With enough empty rows around it for a tile to be read from any place.
    rows: [u64; TOP + ROUND + SIDE],
}

#[derive(Default)]
struct Slot {
    future: Option<Box<Future>>,
    /// The last pattern that was not found. Most are sparks, so only one that comes twice is worked out.
    missed: u64,
}

#[derive(Default)]
pub(super) struct SmallPatterns {
    slots: Vec<Slot>,
    lookups: u32,
}

impl SmallPatterns {
    /// Steps the tile's own rows of a block by a round, if the block holds only a known small pattern.
    /// `columns` has those with a live cell.
    #[inline(always)]
    pub fn evolve<L: Lanes>(
        &mut self,
        kernel: &Kernel,
        block: &mut Rows,
        columns: u64,
        odd_start: bool,
    ) -> Option<Stirring> {
        let Small { pattern, left, top } = Small::in_columns::<L>(block, columns)?;
        let future = self.find(kernel, pattern, odd_start)?;
        let (rightwards, leftwards) = (left.saturating_sub(PLACE) as u32, PLACE.saturating_sub(left) as u32);
        let moved = &future.rows[TOP + ROUND - top..][..SIDE];
        for vector in 0..SIDE / L::COUNT {
            let y = vector * L::COUNT;
            L::load(&moved[y..]).shift_left(rightwards).shift_right(leftwards).store(&mut block[ROUND + y..]);
        }
        let rows = future.stirred.0 << top.saturating_sub(PLACE) >> PLACE.saturating_sub(top);
        let columns = future.stirred.1 << rightwards >> leftwards;
        // A tile's rows span the same bits of a word as its columns do.
        let (upper, lower) = sides(BORDER);
        let within = |wanted: u64| columns * u64::from(rows & wanted != 0);
        let neighbours = neighbours_within(BORDER, within(upper), within(OWN), within(lower));
        Some(Stirring { neighbours, restless: Restless::new(rows, columns) })
    }

    #[inline(always)]
    fn find(&mut self, kernel: &Kernel, pattern: u64, odd_start: bool) -> Option<&Future> {
        let index = (pattern.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize;
        if self.slots.is_empty() {
            self.lookups += 1;
            if self.lookups > LOOKUPS_WITHOUT_TABLE {
                self.slots.resize_with(1 << SLOT_BITS, Slot::default);
            }
        }
        let slot = self.slots.get_mut(index)?;
        if slot.future.as_ref().is_none_or(|known| (known.pattern, known.odd_start) != (pattern, odd_start)) {
            if std::mem::replace(&mut slot.missed, pattern) != pattern {
                return None;
            }
            slot.future = Some(Future::work_out(kernel, pattern, odd_start));
        }
        slot.future.as_deref()
    }
}

impl Future {
    #[cold]
    fn work_out(kernel: &Kernel, pattern: u64, odd_start: bool) -> Box<Self> {
        let mut future = Box::new(Self { pattern, odd_start, stirred: (0, 0), rows: [0; _] });
        let start = evolve_alone(kernel, pattern, 0, odd_start);
        for generations in (2..=ROUND).step_by(2) {
            let block = evolve_alone(kernel, pattern, generations, odd_start);
            for (y, (before, after)) in start.iter().zip(block).enumerate() {
                future.stirred.0 |= u64::from(*before != after) << y;
                future.stirred.1 |= before ^ after;
            }
            future.rows[TOP - PLACE..][..64].copy_from_slice(&block);
        }
        future
    }
}

/// The rounds for which a ship is cleared at a time.
pub(super) const FLIGHT: i64 = 32;

/// A small pattern that a round moves by `shift`.
#[derive(Clone, Copy)]
pub(super) struct Ship {
    pub pattern: u64,
    pub corner: Cell,
    pub shift: Cell,
    pub is_flying: bool,
}

#[derive(Default)]
pub(super) struct Ships {
    /// Where they were when they were cleared, and the rounds since then.
    pub flying: Vec<Ship>,
    pub rounds: i64,
}

impl Ships {
    pub fn are_flying(&self) -> bool {
        !self.flying.is_empty()
    }
}
