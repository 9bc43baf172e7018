//! Stepping a strip of a dense board, one vector wide, from the top down.

use super::stepper::mixed;
use super::{BATCH, Lanes, Row, Stepper};

/// Each column is some batches of rows, with one more above and below. A cell's neighbours are the
/// same bit of the columns beside it. The next generation overwrites `west`, from its first row on.
#[inline(always)]
pub(crate) fn step_strip<L: Lanes, S: Stepper<L>>(
    stepper: &mut S,
    west: &mut [u64],
    own: &[u64],
    east: &[u64],
    odd_generation: bool,
) {
    let (own, east) = (&own[..west.len()], &east[..west.len()]);
    let mut rows = [row(west, own, east, 0); BATCH + 2];
    rows[BATCH + 1] = row(west, own, east, 1);
    let mut start = 0;
    while start + (BATCH + 2) * L::COUNT <= west.len() {
        let batch = start..start + (BATCH + 2) * L::COUNT;
        let (west, own, east) = (&mut west[batch.clone()], &own[batch.clone()], &east[batch]);
        (rows[0], rows[1]) = (rows[BATCH], rows[BATCH + 1]);
        for y in 2..BATCH + 2 {
            rows[y] = row(west, own, east, y);
        }
        let next = stepper.step(&rows, odd_generation);
        for y in 0..BATCH {
            next[y].store(&mut west[y * L::COUNT..]);
        }
        start += BATCH * L::COUNT;
    }
}

#[inline(always)]
fn row<L: Lanes>(west: &[u64], own: &[u64], east: &[u64], y: usize) -> Row<L> {
    let at = y * L::COUNT;
    Row::new(L::load(&west[at..]), L::load(&own[at..]), L::load(&east[at..]))
}

/// Likewise for Life, with any even number of rows. Two at a time stay in sixteen registers, where a
/// batch would not.
#[inline(always)]
pub(crate) fn step_life_strip<L: Lanes>(west: &mut [u64], own: &[u64], east: &[u64]) {
    let (own, east) = (&own[..west.len()], &east[..west.len()]);
    let (mut above, mut upper) = (row(west, own, east, 0).sums(), row(west, own, east, 1).sums());
    let mut alive = L::load(&own[L::COUNT..]);
    let mut start = 0;
    while start + 4 * L::COUNT <= west.len() {
        let four = start..start + 4 * L::COUNT;
        let (west, own, east) = (&mut west[four.clone()], &own[four.clone()], &east[four]);
        let (lower, below) = (row(west, own, east, 2).sums(), row(west, own, east, 3).sums());
        let [first, second] = L::life([above, upper, lower, below], [alive, L::load(&own[2 * L::COUNT..])]);
        (above, upper, alive) = (lower, below, L::load(&own[3 * L::COUNT..]));
        first.store(west);
        second.store(&mut west[L::COUNT..]);
        start += 2 * L::COUNT;
    }
}

/// Likewise for two columns, which share some loads and logic. Each overwrites the one to its west.
#[inline(always)]
pub(crate) fn step_life_pair<L: Lanes>(west: &mut [u64], left: &mut [u64], right: &[u64], east: &[u64]) {
    let (left, right, east) = (&mut left[..west.len()], &right[..west.len()], &east[..west.len()]);
    let above = pair_sums::<L>([west, left, right, east], 0);
    let upper = pair_sums::<L>([west, left, right, east], 1);
    let (mut lefts, mut rights) = ([above.0, upper.0], [above.1, upper.1]);
    let mut end = 4 * L::COUNT;
    while end <= west.len() {
        let four = end - 4 * L::COUNT..end;
        let (west, left) = (&mut west[four.clone()], &mut left[four.clone()]);
        let (right, east) = (&right[four.clone()], &east[four]);
        // In this order the values nearly fit in sixteen registers. The obvious one spills, and is slower.
        let (left_lower, right_lower) = pair_sums([west, left, right, east], 2);
        life_row([lefts[0], lefts[1], left_lower, lefts[0]], left, 0).store(west);
        let (left_below, right_below) = pair_sums([west, left, right, east], 3);
        life_row([lefts[0], lefts[1], left_lower, left_below], left, 1).store(&mut west[L::COUNT..]);
        let right_sums = [rights[0], rights[1], right_lower, right_below];
        life_row(right_sums, right, 0).store(left);
        life_row(right_sums, right, 1).store(&mut left[L::COUNT..]);
        (lefts, rights) = ([left_lower, left_below], [right_lower, right_below]);
        end += 2 * L::COUNT;
    }
}

/// One of the two results of `Lanes::life`, which ignores the sums furthest from it. The compiler merges
/// the gates that it shares with the other.
#[inline(always)]
fn life_row<L: Lanes>(sums: [[L; 3]; 4], own: &[u64], which: usize) -> L {
    L::life(sums, [L::load(&own[(which + 1) * L::COUNT..]); 2])[which]
}

/// `Row::sums` for the middle two of four columns.
#[inline(always)]
fn pair_sums<L: Lanes>([west, left, right, east]: [&[u64]; 4], y: usize) -> ([L; 3], [L; 3]) {
    let at = y * L::COUNT;
    let (west, left) = (L::load(&west[at..]), L::load(&left[at..]));
    let (right, east) = (L::load(&right[at..]), L::load(&east[at..]));
    let [(left_ones, left_twos), (right_ones, right_twos)] = L::full_add_pair([west, left, right, east]);
    ([left_ones, left_twos, mixed(west, left, right)], [right_ones, right_twos, mixed(east, right, left)])
}
