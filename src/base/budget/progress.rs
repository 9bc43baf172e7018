//! Reporting how far long work has come.

use super::with_current;

#[derive(Clone, Copy)]
pub(crate) enum Progress {
    /// The fraction that is done.
    Step(f64),
    Items {
        done: usize,
        count: usize,
    },
    /// How often the solver has had to turn back. Nothing tells how much is left.
    DeadEnds(u64),
}

impl super::Budget {
    /// `report` hears how far each piece of long work has come, and `None` when it ends.
    pub(crate) fn on_progress(&self, report: fn(Option<Progress>)) {
        self.signals.on_progress.get_or_init(|| report);
    }
}

/// Tells whoever shows progress what fraction of a step is done, or that it has ended.
pub(crate) fn report_progress(fraction: Option<f64>) {
    report(fraction.map(Progress::Step));
}

/// Tells whoever shows progress how many dead ends the solver has met, or that it has ended.
pub(crate) fn report_dead_ends(count: Option<u64>) {
    report(count.map(Progress::DeadEnds));
}

/// Work inside an item is not reported, since the items are.
pub(super) fn report(progress: Option<Progress>) {
    let listener = with_current(|budget| {
        budget.signals.on_progress.get().copied().filter(|_| budget.is_abandoned.is_none())
    });
    if let Some(Some(report)) = listener {
        report(progress);
    }
}
