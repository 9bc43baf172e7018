//! The budget for work that comes in items, which may run side by side.

use std::sync::atomic::Ordering::Relaxed;

use super::{Budget, Progress, current, report};

/// Items that are under way. Their progress is reported until this is dropped.
pub(crate) struct Items {
    count: usize,
}

impl Items {
    pub fn start(count: usize) -> Self {
        let items = Self { count };
        items.report(0);
        items
    }

    pub fn report(&self, done: usize) {
        report(Some(Progress::Items { done, count: self.count }));
    }

    /// For each of so many workers. They share this run's limits and its threads, and report no steps.
    pub fn budget_for(&self, workers: usize) -> Budget {
        let budget = current().unwrap_or_default();
        let is_abandoned = Some(budget.is_abandoned.clone().unwrap_or_default());
        Budget { threads: (budget.threads / workers).max(1), is_abandoned, ..budget }
    }
}

impl Drop for Items {
    fn drop(&mut self) {
        report(None);
    }
}

impl Budget {
    /// Stops the items that run under this budget, and nothing else, when the result is dropped.
    pub(crate) fn abandon_on_drop(&self) -> impl Sized {
        struct Abandon<'a>(&'a Budget);
        impl Drop for Abandon<'_> {
            fn drop(&mut self) {
                self.0.is_abandoned.iter().for_each(|flag| flag.store(true, Relaxed));
            }
        }
        Abandon(self)
    }
}
