//! A short cut for a block that holds only a speck, such as a lone glider, whose future is known.

use super::update::{FIRST_COLUMN, LAST_COLUMN, OWN, ROUND, SIDE, on_sides};
use crate::engine::kernel::{Lanes, Stepper, evolve_block};
use crate::tree::Rows;

/// A speck fits a square this wide, so its cells are one word.
const SIZE: usize = 8;

/// Where a speck's top-left cell is put to be stepped, and where that row is in a future.
const PLACE: usize = 24;
const TOP: usize = 64;

const SLOT_BITS: u32 = 9;

/// Lookups before the table is worth making.
const PATIENCE: u32 = 64;

struct Future {
    speck: u64,
    odd_start: bool,
    /// The rows and the columns in which cells change during the round, while it is at `PLACE`.
    extent: (u64, u64),
    /// With enough empty rows around it for a tile to be read from any place.
    rows: [u64; TOP + ROUND + SIDE],
}

#[derive(Default)]
pub(super) struct Specks {
    futures: Vec<Option<Box<Future>>>,
    lookups: u32,
}

impl Specks {
    /// Steps the tile's own rows of a block by a round, if the block holds no more than a speck.
    /// Returns the neighbours next to which it may have stirred.
    #[inline(always)]
    pub fn evolve<L: Lanes, S: Stepper<L>>(
        &mut self,
        stepper: &mut S,
        block: &mut Rows,
        odd_start: bool,
    ) -> Option<u8> {
        let mut columns = L::splat(0);
        for vector in 0..64 / L::COUNT {
            columns = columns | L::load(&block[vector * L::COUNT..]);
        }
        let columns = columns.any();
        let left = columns.trailing_zeros().min(64 - SIZE as u32);
        if columns >> left >> SIZE != 0 {
            return None;
        }
        let mut rows = 0;
        for vector in 0..64 / L::COUNT {
            rows |= L::load(&block[vector * L::COUNT..]).occupied() << (vector * L::COUNT);
        }
        let top = (rows.trailing_zeros() as usize).min(64 - SIZE);
        if rows >> top >> SIZE != 0 || !self.is_worthwhile() {
            return None;
        }
        let mut speck = 0;
        for y in 0..SIZE {
            speck |= block[top + y] >> left << (SIZE * y);
        }
        let slot =
            &mut self.futures[(speck.wrapping_mul(0x9e37_79b9_7f4a_7c15) >> (64 - SLOT_BITS)) as usize];
        let future = match slot {
            Some(future) if (future.speck, future.odd_start) == (speck, odd_start) => future,
            _ => slot.insert(Future::work_out(stepper, speck, odd_start)),
        };
        let (rightwards, leftwards) =
            (left.saturating_sub(PLACE as u32), (PLACE as u32).saturating_sub(left));
        for vector in 0..SIDE / L::COUNT {
            let y = ROUND + vector * L::COUNT;
            L::load(&future.rows[TOP + y - top..])
                .shift_left(rightwards)
                .shift_right(leftwards)
                .store(&mut block[y..]);
        }
        let (rows, columns) = (
            future.extent.0 << top.saturating_sub(PLACE) >> PLACE.saturating_sub(top),
            future.extent.1 << rightwards >> leftwards,
        );
        // Its rows and its columns span the same bits of a word as a tile's do.
        let is_inside = (rows & OWN != 0) & (columns & OWN != 0);
        let around = on_sides(
            rows & FIRST_COLUMN != 0,
            columns & FIRST_COLUMN != 0,
            columns & LAST_COLUMN != 0,
            rows & LAST_COLUMN != 0,
        );
        Some(around * u8::from(is_inside))
    }

    #[inline(always)]
    fn is_worthwhile(&mut self) -> bool {
        if self.lookups < PATIENCE {
            self.lookups += 1;
            self.futures.resize_with(if self.lookups == PATIENCE { 1 << SLOT_BITS } else { 0 }, || None);
        }
        self.lookups == PATIENCE
    }
}

impl Future {
    #[inline(always)]
    fn work_out<L: Lanes, S: Stepper<L>>(stepper: &mut S, speck: u64, odd_start: bool) -> Box<Self> {
        let mut block = [0; 64];
        for (row, cells) in block[PLACE..].iter_mut().zip(speck.to_le_bytes()) {
            *row = u64::from(cells) << PLACE;
        }
        let mut extent = (0, 0);
        for generation in 0..ROUND {
            let before = block;
            evolve_block(stepper, &mut block, 1, odd_start != (generation % 2 == 1));
            for (y, (before, after)) in before.iter().zip(&block).enumerate() {
                extent = (extent.0 | u64::from(before != after) << y, extent.1 | (before ^ after));
            }
        }
        let mut future = Box::new(Self { speck, odd_start, extent, rows: [0; _] });
        future.rows[TOP - PLACE..][..64].copy_from_slice(&block);
        future
    }
}
