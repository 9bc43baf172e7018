//! [`Verdict`]: which cells of a run are born or survive, from their totals.

use super::sums::{RUN, Sum, mask};
use crate::rule::Counts;

/// Beyond this many spans, looking each total up is quicker than comparing it with them all.
const MOST_SPANS: usize = 32;

/// Higher totals are searched for.
const TABLE_LENGTH: i64 = 1 << 16;

pub(super) enum Verdict<T> {
    /// A state, the least total of a span, and how much higher its most is.
    Spans(Vec<(u8, T, T)>),
    Table(Table<T>),
}

pub(super) struct Table<T> {
    /// Birth and survival.
    counts: [Counts; 2],
    /// For each count, a bit for birth and a bit for survival.
    bits: Vec<u8>,
    own_weight: T,
}

impl<T: Sum> Verdict<T> {
    /// `counts` are those of birth and of survival, none negative. The total of a cell in state 1 is higher
    /// than its count by `own_weight`.
    pub fn new(counts: [Counts; 2], own_weight: i64) -> Self {
        let spans = |state: u8| {
            let own = own_weight * i64::from(state);
            let span =
                move |&(least, most): &(i64, i64)| (state, T::wrapped(least + own), T::wrapped(most - least));
            counts[usize::from(state)].spans().iter().map(span)
        };
        let spans: Vec<_> = spans(0).chain(spans(1)).collect();
        if spans.len() <= MOST_SPANS {
            return Self::Spans(spans);
        }
        let highest = counts.iter().flat_map(Counts::spans).fold(0, |highest, &(_, most)| most.max(highest));
        let bits = (0..TABLE_LENGTH.min(highest + 1)).map(|count| bits_for(&counts, count)).collect();
        Self::Table(Table { counts, bits, own_weight: T::wrapped(own_weight) })
    }

    /// A mask for each cell, set if it is in state 1 next.
    #[inline(always)]
    pub fn of(&self, states: &[u8; RUN], totals: &[T; RUN]) -> [u8; RUN] {
        let mut lives = [0; RUN];
        match self {
            Self::Spans(spans) => {
                for &(state, least, extent) in spans {
                    for at in 0..RUN {
                        lives[at] |= mask(states[at] == state) & mask(totals[at].minus(least) <= extent);
                    }
                }
            }
            Self::Table(table) => {
                let mut counts = *totals;
                for (count, &state) in counts.iter_mut().zip(states) {
                    *count = count.minus(table.own_weight.times(u8::from(state == 1).into()));
                }
                let bits = table.look_up(&counts);
                for at in 0..RUN {
                    lives[at] = mask(bits[at] & (mask(states[at] == 0) & 1 | mask(states[at] == 1) & 2) != 0);
                }
            }
        }
        lives
    }
}

impl<T: Sum> Table<T> {
    #[inline(never)]
    fn look_up(&self, counts: &[T; RUN]) -> [u8; RUN] {
        std::array::from_fn(|at| {
            let count: i64 = counts[at].into();
            match self.bits.get(count as usize) {
                Some(&bits) => bits,
                None if count < TABLE_LENGTH => 0,
                None => bits_for(&self.counts, count),
            }
        })
    }
}

fn bits_for([birth, survival]: &[Counts; 2], count: i64) -> u8 {
    u8::from(birth.contains(count)) | u8::from(survival.contains(count)) << 1
}
