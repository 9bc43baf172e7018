//! The threads that share the work of stepping a large board.
//!
//! Work comes in bursts of a fraction of a millisecond, which is about what waking a thread costs. So
//! helpers stay awake between bursts, and each gets the same part every time, which is in its cache.

use std::cell::RefCell;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::{Duration, Instant};

use rayon_core::{ThreadPool, ThreadPoolBuilder};

use crate::budget;

/// How long a thread waits for another before it sleeps.
const PATIENCE: Duration = Duration::from_micros(500);

/// One thread. It has a pool to itself, so that it can be added and woken without the others.
struct Helper {
    pool: ThreadPool,
    /// How many bursts it has been given.
    bursts: Arc<AtomicUsize>,
}

thread_local! {
    static HELPERS: RefCell<Vec<Helper>> = const { RefCell::new(Vec::new()) };
}

/// Does `work` on each part, under this thread's budget. With a part for each thread, all go at once.
pub(crate) fn for_each<T: Send>(parts: &mut [T], work: impl Fn(&mut T) + Sync) {
    let wanted = if parts.len() > 1 { parts.len().min(budget::threads()) - 1 } else { 0 };
    if wanted == 0 {
        return parts.iter_mut().for_each(work);
    }
    let mut helpers = HELPERS.take();
    // If the system refuses a thread, the others take its share.
    helpers.extend((helpers.len()..wanted).map_while(|_| Helper::start()));
    let budget = budget::current();
    let work_on = |share: &mut [T]| match &budget {
        Some(budget) => budget.enter(|| share.iter_mut().for_each(&work)),
        None => share.iter_mut().for_each(&work),
    };
    share_out(&helpers[..wanted.min(helpers.len())], parts, &work_on, &AtomicUsize::new(0));
    HELPERS.set(helpers);
}

/// Gives the last share of the parts to the last helper, and so on. This thread does the first.
fn share_out<T: Send>(
    helpers: &[Helper],
    parts: &mut [T],
    work_on: &(impl Fn(&mut [T]) + Sync),
    busy: &AtomicUsize,
) {
    let Some((helper, others)) = helpers.split_last() else {
        work_on(parts);
        return wait_awake_while(|| busy.load(Relaxed) > 0);
    };
    let (rest, share) = parts.split_at_mut(parts.len() - parts.len() / (helpers.len() + 1));
    busy.fetch_add(1, Relaxed);
    helper.pool.in_place_scope(|scope| {
        scope.spawn(|_| {
            work_on(share);
            busy.fetch_sub(1, Relaxed);
        });
        helper.await_next_burst();
        share_out(others, rest, work_on, busy);
    });
}

impl Helper {
    fn start() -> Option<Self> {
        Some(Self { pool: ThreadPoolBuilder::new().num_threads(1).build().ok()?, bursts: Arc::default() })
    }

    /// Ends its wait for the burst that is queued, and queues a wait for the next behind it.
    fn await_next_burst(&self) {
        let (latest, bursts) = (self.bursts.fetch_add(1, Relaxed).wrapping_add(1), self.bursts.clone());
        self.pool.spawn(move || wait_awake_while(|| bursts.load(Relaxed) == latest));
    }
}

fn wait_awake_while(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while condition() && started.elapsed() < PATIENCE {
        std::thread::yield_now();
    }
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;
    use std::thread::{self, ThreadId};

    use super::*;
    use crate::budget::Budget;

    /// The thread that did each part.
    fn workers(parts: usize, threads: usize) -> Vec<ThreadId> {
        let mut parts = vec![Vec::new(); parts];
        Budget::new()
            .with_threads(threads)
            .run(|| for_each(&mut parts, |part| part.push(thread::current().id())));
        assert!(parts.iter().all(|part| part.len() == 1));
        parts.concat()
    }

    #[test]
    fn a_part_keeps_its_thread_as_helpers_are_added() {
        let [two, three, five] = [2, 3, 5].map(|parts| workers(parts, 8));
        assert_eq!((&two[..], &three[..]), (&five[..2], &five[..3]));
        assert_eq!(five.iter().collect::<HashSet<_>>().len(), 5);
        assert_eq!(five[0], thread::current().id());
    }

    #[test]
    fn helpers_without_a_part_are_left_asleep() {
        workers(4, 4);
        workers(2, 4);
        let bursts: Vec<_> =
            HELPERS.with_borrow(|helpers| helpers.iter().map(|helper| helper.bursts.load(Relaxed)).collect());
        assert_eq!(bursts, [2, 1, 1]);
    }

    #[test]
    fn many_parts_keep_to_the_budgets_threads() {
        workers(6, 6);
        for threads in 1..=3 {
            assert_eq!(workers(7, threads).iter().collect::<HashSet<_>>().len(), threads);
        }
    }
}
