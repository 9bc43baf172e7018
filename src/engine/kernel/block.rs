//! Stepping a block that is 64 cells wide. Each generation spoils one more ring of its edge.

use super::{BATCH, Lanes, Row, Stepper};
use crate::tree::Rows;

#[inline(always)]
pub(crate) fn step_block<L: Lanes, S: Stepper<L>>(
    stepper: &mut S,
    block: &mut L::Block,
    odd_generation: bool,
) {
    let before = *block;
    let before = before.as_ref();
    let last = before.len() - 1;
    let mut rows = [Row::within(before[0]); BATCH + 2];
    rows[BATCH] = Row::within(before[last]).moved::<true>();
    for batch in 0..before.len() / BATCH {
        let first = batch * BATCH;
        (rows[0], rows[1]) = (rows[BATCH], rows[BATCH + 1]);
        for y in 1..BATCH {
            rows[y + 1] = Row::within(before[first + y]);
        }
        rows[BATCH + 1] = if first + BATCH > last {
            Row::within(before[0]).moved::<false>()
        } else {
            Row::within(before[first + BATCH])
        };
        let next = stepper.step(&rows, odd_generation);
        for y in 0..BATCH {
            block.as_mut()[first + y] = next[y];
        }
    }
}

#[inline(always)]
pub(crate) fn evolve_block<L: Lanes, S: Stepper<L>>(
    stepper: &mut S,
    rows: &mut Rows,
    generations: usize,
    odd_start: bool,
) {
    let mut block = L::load_block(rows);
    for generation in 0..generations {
        step_block(stepper, &mut block, odd_start != (generation % 2 == 1));
    }
    L::store_block(block, rows);
}

/// What `Stepper::step_row` takes for the rows from `y` on.
#[inline(always)]
pub(crate) fn rows_around<L: Lanes>(rows: &[u64], y: usize) -> [L; 3] {
    [L::load(&rows[y - 1..]), L::load(&rows[y..]), L::load(&rows[y + 1..])]
}

/// How many rows `step_column` takes at a time. A stepper without data is plain code, of which only the
/// part for the rows that are used is compiled, and two rows' sums fit in sixteen registers.
#[inline(always)]
pub(crate) const fn rows_at_once<S>() -> usize {
    if size_of::<S>() == 0 { 2 } else { BATCH }
}

/// Fills `after`, a multiple of `rows_at_once` vectors, with the next generation of `before` from its
/// second vector on. Each lane is a run of rows.
#[inline(always)]
pub(crate) fn step_column<L: Lanes, S: Stepper<L>>(
    stepper: &mut S,
    before: &[u64],
    after: &mut [u64],
    odd_generation: bool,
) {
    let count = rows_at_once::<S>();
    let mut rows = [Row::within(L::load(before)); BATCH + 2];
    rows[count + 1] = Row::within(L::load(&before[L::COUNT..]));
    let before = &before[2 * L::COUNT..][..after.len()];
    for (before, after) in before.chunks_exact(count * L::COUNT).zip(after.chunks_exact_mut(count * L::COUNT))
    {
        (rows[0], rows[1]) = (rows[count], rows[count + 1]);
        for y in 0..count {
            rows[y + 2] = Row::within(L::load(&before[y * L::COUNT..]));
        }
        let next = stepper.step(&rows, odd_generation);
        for y in 0..count {
            next[y].store(&mut after[y * L::COUNT..]);
        }
    }
}
