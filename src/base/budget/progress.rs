//! Reporting how far long work has come.

use super::with_current;

#[cfg(feature = "cli")]
impl super::Budget {
    /// `report` hears the fraction done of each long step, and `None` when it ends.
    pub(crate) fn on_progress(&self, report: fn(Option<f64>)) {
        self.signals.on_progress.get_or_init(|| report);
    }
}

/// Tells whoever shows progress what fraction of a step is done, or that it has ended.
pub(crate) fn report_progress(fraction: Option<f64>) {
    if let Some(Some(report)) = with_current(|budget| budget.signals.on_progress.get().copied()) {
        report(fraction);
    }
}
