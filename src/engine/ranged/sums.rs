//! Running sums over a window, and the totals of neighbourhoods read from them.
//!
//! All arithmetic wraps round, in the narrowest type that tells every total apart. The loops are written
//! for the compiler to vectorise.

use std::array::from_fn;

/// How many cells of a row are done at once.
pub(super) const RUN: usize = 64;

pub(super) trait Sum: Copy + Default + Ord + From<u8> + Into<i64> + Send + Sync + 'static {
    fn wrapped(value: i64) -> Self;
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    fn times(self, other: Self) -> Self;
}

macro_rules! sums {
    ($($sum:ty),*) => {$(
        impl Sum for $sum {
            #[inline(always)]
            fn wrapped(value: i64) -> Self {
                value as Self
            }
            #[inline(always)]
            fn plus(self, other: Self) -> Self {
                self.wrapping_add(other)
            }
            #[inline(always)]
            fn minus(self, other: Self) -> Self {
                self.wrapping_sub(other)
            }
            #[inline(always)]
            fn times(self, other: Self) -> Self {
                self.wrapping_mul(other)
            }
        }
    )*};
}

sums!(u8, u16, u32);

#[inline(always)]
pub(super) fn run_at<T>(values: &[T], at: usize) -> &[T; RUN] {
    values[at..at + RUN].try_into().expect("it has the length")
}

#[inline(always)]
pub(super) fn run_at_mut<T>(values: &mut [T], at: usize) -> &mut [T; RUN] {
    (&mut values[at..at + RUN]).try_into().expect("it has the length")
}

/// Adds to each value from `start` on the new value `step` before it.
///
/// Rows follow one another, so a sum that leaves one row goes on in the next, and it starts from whatever
/// lies before `start`. Neither matters, since only differences along it are used. The step is 1, 2 or at
/// least a run, and there are whole runs from `start` on.
#[inline(always)]
pub(super) fn accumulate<T: Sum>(values: &mut [T], start: usize, step: usize) {
    match step {
        1 => accumulate_along_rows::<T, 1>(values, start),
        2 => accumulate_along_rows::<T, 2>(values, start),
        _ => {
            for at in (start..values.len()).step_by(RUN) {
                let before = *run_at(values, at - step);
                for (value, before) in run_at_mut(values, at).iter_mut().zip(&before) {
                    *value = value.plus(*before);
                }
            }
        }
    }
}

#[inline(always)]
fn accumulate_along_rows<T: Sum, const STEP: usize>(values: &mut [T], start: usize) {
    let mut sums: [T; STEP] = from_fn(|lane| values[start - STEP + lane]);
    for eight in values[start..].as_chunks_mut::<8>().0 {
        for (at, value) in eight.iter_mut().enumerate() {
            sums[at % STEP] = sums[at % STEP].plus(*value);
            *value = sums[at % STEP];
        }
    }
}

/// Replaces each value from `start` on with how much more the value `step` after it is, where there is one.
#[inline(always)]
pub(super) fn take_differences<T: Sum>(values: &mut [T], start: usize, step: usize) {
    for at in (start..=values.len() - step - RUN).step_by(RUN) {
        let after = *run_at(values, at + step);
        for (value, after) in run_at_mut(values, at).iter_mut().zip(&after) {
            *value = after.minus(*value);
        }
    }
}

/// All ones if the condition holds, and otherwise 0. Choosing with it takes no branch.
#[inline(always)]
pub(super) fn mask(condition: bool) -> u8 {
    u8::from(condition).wrapping_neg()
}

/// A mask for each cell of a run, set for the first `count`.
#[inline(always)]
pub(super) fn first_cells(count: usize) -> [u8; RUN] {
    const SET_THEN_CLEAR: [[u8; RUN]; 2] = [[u8::MAX; RUN], [0; RUN]];
    *run_at(SET_THEN_CLEAR.as_flattened(), RUN - count.min(RUN))
}

/// The totals for a run of cells. Each group is a factor, and where its terms start in `sums`.
#[inline(always)]
pub(super) fn add_up<T: Sum>(sums: &[T], groups: &[(i64, Vec<usize>)], constant: T) -> [T; RUN] {
    let mut totals = [constant; RUN];
    for (factor, terms) in groups {
        let mut group = [T::default(); RUN];
        // Four at a time, since the loop would otherwise take longer than the adding.
        let (fours, rest) = terms.as_chunks::<4>();
        for &[a, b, c, d] in fours {
            let [a, b, c, d] = [run_at(sums, a), run_at(sums, b), run_at(sums, c), run_at(sums, d)];
            for at in 0..RUN {
                group[at] = group[at].plus(a[at].plus(b[at]).plus(c[at].plus(d[at])));
            }
        }
        for &term in rest {
            for (sum, value) in group.iter_mut().zip(run_at(sums, term)) {
                *sum = sum.plus(*value);
            }
        }
        match factor {
            1 => {}
            -1 => {
                for sum in &mut group {
                    *sum = T::default().minus(*sum);
                }
            }
            &factor => {
                for sum in &mut group {
                    *sum = sum.times(T::wrapped(factor));
                }
            }
        }
        for (total, sum) in totals.iter_mut().zip(&group) {
            *total = total.plus(*sum);
        }
    }
    totals
}
