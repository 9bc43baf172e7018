//! The lanes that a square's cells touch as they drift.

use smallvec::SmallVec;

use super::heading::Heading;

/// Runs of lanes, each its first and last. Once tidied they are in order.
#[derive(Default)]
pub(in crate::engine) struct LaneRuns(pub SmallVec<[(i32, i32); 16]>);

impl LaneRuns {
    /// Lane `first + n` for each bit `n`.
    pub fn from_bits(mut bits: u128, first: i32) -> Self {
        let mut lanes = Self::default();
        while bits != 0 {
            let start = bits.trailing_zeros();
            let end = start + (bits >> start).trailing_ones();
            lanes.0.push((first + start as i32, first + end as i32 - 1));
            bits &= u128::MAX.unbounded_shl(end);
        }
        lanes
    }

    /// Sorts the runs, and joins those that nothing could pass between.
    pub fn tidy(&mut self, heading: Heading) {
        self.0.sort_unstable();
        self.0.dedup_by(|later, earlier| {
            let is_joined = later.0 - earlier.1 <= 2 * heading.reach();
            if is_joined {
                earlier.1 = earlier.1.max(later.1);
            }
            is_joined
        });
    }

    /// Whether no cell in these lanes can share a neighbour with one in the others.
    pub fn are_clear_of(&self, others: &Self, heading: Heading) -> bool {
        let is_clear =
            |own: &(i32, i32), other: &(i32, i32)| (own.0 - other.1).max(other.0 - own.1) > heading.reach();
        self.0.iter().all(|own| others.0.iter().all(|other| is_clear(own, other)))
    }
}
