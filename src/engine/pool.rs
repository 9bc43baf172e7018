//! The threads that share the work of stepping a large board.
//!
//! Work comes in bursts of a fraction of a millisecond, which is about what waking a thread costs. So
//! helpers stay awake between bursts, and each gets the same part every time, which is in its cache.

use std::cell::RefCell;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::budget;

/// How long a thread waits for another before it sleeps.
const PATIENCE: Duration = Duration::from_micros(500);

struct Helpers {
    pool: ThreadPool,
    /// How many bursts they have been given.
    bursts: Arc<AtomicUsize>,
}

thread_local! {
    static HELPERS: RefCell<Option<Helpers>> = const { RefCell::new(None) };
}

/// Does `work` on each part, under this thread's budget. With a part for each thread, all go at once.
pub(super) fn for_each<T: Send>(parts: &mut [T], work: impl Fn(&mut T) + Sync) {
    let helpers = if parts.len() > 1 { Helpers::take(parts.len().min(budget::threads()) - 1) } else { None };
    let (Some(helpers), [own, others @ ..]) = (helpers, &mut *parts) else {
        return parts.iter_mut().for_each(work);
    };
    let others: Vec<_> = others.iter_mut().map(Mutex::new).collect();
    let (budget, busy) = (budget::current(), AtomicUsize::new(helpers.pool.current_num_threads()));
    helpers.pool.in_place_scope(|scope| {
        scope.spawn_broadcast(|_, helper| {
            let share = others.iter().skip(helper.index()).step_by(helper.num_threads());
            for mut part in share.flat_map(Mutex::lock) {
                match &budget {
                    Some(budget) => budget.enter(|| work(&mut part)),
                    None => work(&mut part),
                }
            }
            busy.fetch_sub(1, Relaxed);
        });
        helpers.await_next_burst();
        work(own);
        wait_awake_while(|| busy.load(Relaxed) > 0);
    });
    HELPERS.set(Some(helpers));
}

impl Helpers {
    /// At least `wanted` of them, and no more than the budget allows.
    fn take(wanted: usize) -> Option<Self> {
        if wanted == 0 {
            return None;
        }
        let suitable = wanted..budget::threads();
        let kept = HELPERS.take().filter(|helpers| suitable.contains(&helpers.pool.current_num_threads()));
        kept.or_else(|| {
            let pool = ThreadPoolBuilder::new().num_threads(wanted).build().ok()?;
            Some(Self { pool, bursts: Arc::default() })
        })
    }

    /// Ends their wait for the burst that is queued, and queues a wait for the next behind it.
    fn await_next_burst(&self) {
        let (latest, bursts) = (self.bursts.fetch_add(1, Relaxed).wrapping_add(1), self.bursts.clone());
        self.pool.spawn_broadcast(move |_| wait_awake_while(|| bursts.load(Relaxed) == latest));
    }
}

fn wait_awake_while(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while condition() && started.elapsed() < PATIENCE {
        std::thread::yield_now();
    }
}
