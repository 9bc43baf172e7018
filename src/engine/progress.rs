//! [`Progress`]: a request to step, how far it has got, and skipping whole cycles of it.

use crate::budget;
use crate::error::Result;
use crate::int::Int;

pub(super) struct Progress<'a> {
    pub generation: &'a mut Int,
    pub remaining: Int,
    pub length: f64,
    /// Generations that come after `remaining`, when this is part of a longer request.
    beyond: f64,
}

impl<'a> Progress<'a> {
    pub fn new(generation: &'a mut Int, count: &Int) -> Self {
        Self { generation, remaining: count.clone(), length: count.to_f64(), beyond: 0.0 }
    }

    pub fn record(&mut self, generations: &Int) {
        self.generation.0 += &generations.0;
        self.remaining.0 -= &generations.0;
        if !self.remaining.is_zero() {
            budget::report_progress(Some(1.0 - (self.remaining.to_f64() + self.beyond) / self.length));
        }
    }

    /// Lets an engine see at most `limit` of the remaining generations, and returns how many it saw.
    pub fn part(&mut self, limit: u64, advance: impl FnOnce(&mut Progress<'_>) -> Result<()>) -> Result<u64> {
        let wanted = self.remaining.clamped().min(limit);
        self.remaining.0 -= wanted;
        let (length, beyond) = (self.length, self.remaining.to_f64() + self.beyond);
        let mut part = Progress { generation: self.generation, remaining: wanted.into(), length, beyond };
        let result = advance(&mut part);
        self.remaining.0 += part.remaining.0;
        result.map(|()| wanted)
    }

    /// Lets an engine count down at most `limit` generations.
    pub fn cover(&mut self, limit: u64, advance: impl FnOnce(&mut u64) -> Result<()>) -> Result<u64> {
        let wanted = self.remaining.clamped().min(limit);
        let mut left = wanted;
        let result = advance(&mut left);
        self.record(&(wanted - left).into());
        result.map(|()| wanted)
    }
}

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
