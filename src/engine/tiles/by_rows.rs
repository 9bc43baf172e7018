//! Stepping only those rows of a block in which something can happen, which pays under a slow rule.
//!
//! Each generation is compared with the one two before it, so that blinkers are at rest and a rule that alternates
//! is one rule. A row can differ from that one only if it or a row beside it differed in the last generation.

use super::cells::{BORDER, ROUND, Restless, SIDE, Stirring, neighbours_within};
use crate::engine::kernel::{Lanes, MOST_LANES, Stepper, rows_around};
use crate::tree::Rows;

/// A block's rows, with room for a vector to start at the last.
#[repr(align(64))]
struct Padded([u64; 64 + MOST_LANES]);

/// Room to work in. Sets of rows have a bit for each.
pub(super) struct ByRows {
    even: Padded,
    odd: Padded,
    /// The cells that have changed from one even generation to the next.
    stirred: Padded,
}

impl Default for ByRows {
    fn default() -> Self {
        Self { even: Padded([0; _]), odd: Padded([0; _]), stirred: Padded([0; _]) }
    }
}

impl ByRows {
    /// Steps the tile's own rows of a block by a round. The `restless` rows may differ from two generations ago.
    #[inline(always)]
    pub fn evolve<L: Lanes, S: Stepper<L>>(
        &mut self,
        stepper: &mut S,
        block: &mut Rows,
        mut restless: u64,
        odd_start: bool,
    ) -> Stirring {
        let (Self { even, odd, stirred }, mut occupied) = (self, 0);
        for y in (0..64).step_by(L::COUNT) {
            let rows = L::load(&block[y..]);
            rows.store(&mut even.0[y..]);
            L::splat(0).store(&mut stirred.0[y..]);
            occupied |= rows.occupied() << y;
        }
        let mut reach = widened(widened(restless)) & widened(widened(occupied));
        // Tiles keep no odd generation, so its rows are first worked out when they are wanted.
        let (mut known, mut last_columns) = (0, L::splat(0));
        for spoilt in (2..=ROUND).step_by(2) {
            // The same bits stand for the rows and for the columns that are still right.
            let unspoilt = u64::MAX >> (2 * spoilt) << spoilt;
            reach &= unspoilt;
            let read = (1..L::COUNT).fold(widened(reach), |read, _| read | read << 1);
            let mut rows = ((widened(restless) & known) | (read & !known)) & widened(unspoilt);
            let mut moved = !known;
            known |= rows;
            while let Some(y) = take_vector::<L>(&mut rows) {
                let next = stepper.step_row(rows_around(&even.0, y), odd_start);
                moved |= (odd.replace(y, next) & L::splat(widened(unspoilt))).occupied() << y;
            }
            (rows, restless, last_columns) = (widened(moved) & reach, 0, L::splat(0));
            while let Some(y) = take_vector::<L>(&mut rows) {
                let changed = even.replace(y, stepper.step_row(rows_around(&odd.0, y), !odd_start))
                    & L::splat(unspoilt);
                (changed | L::load(&stirred.0[y..])).store(&mut stirred.0[y..]);
                (restless, last_columns) = (restless | changed.occupied() << y, last_columns | changed);
            }
            restless &= unspoilt;
            reach = widened(widened(restless));
        }
        let mut all = L::splat(0);
        for y in (ROUND..ROUND + SIDE).step_by(L::COUNT) {
            L::load(&even.0[y..]).store(&mut block[y..]);
            all = all | L::load(&stirred.0[y..]);
        }
        let any = |first: usize| stirred.0[first..first + BORDER].iter().fold(0, |any, row| any | row);
        Stirring {
            neighbours: neighbours_within(BORDER, any(ROUND), all.any(), any(ROUND + SIDE - BORDER)),
            restless: Restless::new(restless, last_columns.any()),
        }
    }
}

#[inline(always)]
fn widened(rows: u64) -> u64 {
    rows | rows << 1 | rows >> 1
}

/// Takes a vector's worth of rows from the first that there is, and returns its number.
#[inline(always)]
fn take_vector<L: Lanes>(rows: &mut u64) -> Option<usize> {
    let first = (*rows != 0).then_some(rows.trailing_zeros())?;
    *rows &= u64::MAX << L::COUNT << first;
    Some(first as usize)
}

impl Padded {
    /// Returns the cells that changed.
    #[inline(always)]
    fn replace<L: Lanes>(&mut self, y: usize, rows: L) -> L {
        let changed = rows ^ L::load(&self.0[y..]);
        rows.store(&mut self.0[y..]);
        changed
    }
}
