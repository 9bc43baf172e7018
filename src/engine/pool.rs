//! The threads that share the work of stepping a large board.

use std::cell::RefCell;

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::budget;

thread_local! {
    static POOL: RefCell<Option<ThreadPool>> = const { RefCell::new(None) };
}

/// Runs `work` with its parallel iterators on as many threads as the budget allows.
pub(super) fn install<T: Send>(work: impl FnOnce() -> T + Send) -> T {
    let threads = budget::threads();
    let pool = POOL.take().filter(|pool| pool.current_num_threads() == threads);
    match pool.or_else(|| ThreadPoolBuilder::new().num_threads(threads).build().ok()) {
        Some(pool) => {
            let result = pool.install(work);
            POOL.set(Some(pool));
            result
        }
        None => work(),
    }
}
