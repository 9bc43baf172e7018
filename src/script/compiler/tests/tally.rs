//! What the compiler has done on this thread, which no result shows. A model has an engine that a test cannot reach.

use std::cell::RefCell;

#[derive(Default)]
pub(in crate::script::compiler) struct Tally {
    /// Loops and functions.
    pub compiled: u64,
    pub refused: u64,
    /// A model's phases.
    pub as_vectors: u64,
    pub cell_by_cell: u64,
}

thread_local!(static TALLY: RefCell<Tally> = RefCell::default());

pub(in crate::script::compiler) fn count(which: impl FnOnce(&mut Tally) -> &mut u64) {
    TALLY.with_borrow_mut(|tally| *which(tally) += 1);
}

/// Starts the counts again.
pub(super) fn take() -> Tally {
    TALLY.take()
}
