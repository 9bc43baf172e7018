//! [`Verdict`]: whether a total is one of a rule's counts, for a run of cells at once.

use super::sums::{RUN, Sum};
use crate::rule::Counts;

/// Beyond this many spans, looking each total up is quicker than comparing it with them all.
const MOST_SPANS: usize = 16;

/// Higher totals are searched for.
const TABLE_LENGTH: i64 = 1 << 16;

pub(super) enum Verdict<T> {
    /// Each span's least count, and how much higher its most is.
    Spans(Vec<(T, T)>),
    Table(Vec<bool>, Counts),
}

impl<T: Sum> Verdict<T> {
    /// No count is negative.
    pub fn new(counts: Counts) -> Self {
        let spans = counts.spans();
        if spans.len() <= MOST_SPANS {
            return Self::Spans(
                spans.iter().map(|&(least, most)| (T::wrapped(least), T::wrapped(most - least))).collect(),
            );
        }
        let totals = 0..TABLE_LENGTH.min(spans[spans.len() - 1].1 + 1);
        Self::Table(totals.map(|total| counts.contains(total)).collect(), counts)
    }

    /// 1 where the total is one of the counts, and 0 elsewhere.
    #[inline(always)]
    pub fn of(&self, totals: &[T; RUN]) -> [u8; RUN] {
        let mut found = [0; RUN];
        match self {
            Self::Spans(spans) => {
                for &(least, extent) in spans {
                    for (found, total) in found.iter_mut().zip(totals) {
                        *found |= u8::from(total.minus(least) <= extent);
                    }
                }
            }
            Self::Table(table, counts) => found = look_up(*totals, table, counts),
        }
        found
    }
}

#[inline(never)]
fn look_up<T: Sum>(totals: [T; RUN], table: &[bool], counts: &Counts) -> [u8; RUN] {
    let beyond = |total: i64| total >= TABLE_LENGTH && counts.contains(total);
    totals
        .map(Into::into)
        .map(|total: i64| table.get(total as usize).copied().unwrap_or_else(|| beyond(total)).into())
}
