//! Skipping whole cycles once a board repeats.

use super::progress::Progress;
use crate::int::Int;

/// Brent's method: compare the cells with a copy, and take a new one each time the distance doubles.
pub(super) struct CycleSkipper<T> {
    copy: Option<T>,
    since_copy: u64,
    patience: u64,
}

impl<T> CycleSkipper<T> {
    /// The first copy is due after `patience` generations.
    pub fn new(patience: u64) -> Self {
        Self { copy: None, since_copy: 0, patience }
    }

    /// Hears of some generations stepped. If the cells now match the copy, it skips all the whole cycles
    /// that remain. Otherwise, when a new copy is due, `copy` may give one.
    pub fn after(
        &mut self,
        generations: u64,
        progress: &mut Progress<'_>,
        matches: impl FnOnce(&T) -> bool,
        copy: impl FnOnce() -> Option<T>,
    ) {
        self.since_copy += generations;
        if self.copy.as_ref().is_some_and(matches) {
            progress.record(&Int(&progress.remaining.0 / self.since_copy * self.since_copy));
        } else if self.since_copy >= self.patience
            && progress.remaining.clamped() > self.since_copy
            && let Some(copy) = copy()
        {
            *self = Self { copy: Some(copy), since_copy: 0, patience: 2 * self.since_copy };
        }
    }
}
