//! What lifebox does when it is interrupted or told to end, panics, or has no memory left.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

use super::deadline::Deadline;
use super::last_resort::end;
use super::messages::{INTERRUPTED, OVER_LIMIT};
use super::system;
use crate::budget::Budget;
use crate::error::{Error, ErrorKind};
use crate::memory;
use crate::program::tui::terminal;

static FINISHES_WORK: AtomicBool = AtomicBool::new(false);

/// From now on, SIGTERM and a hang-up are taken as Ctrl-C, so that the work can be saved.
pub(crate) fn finish_work_on_termination() {
    FINISHES_WORK.store(true, Relaxed);
}

static IS_WAITING: AtomicBool = AtomicBool::new(false);

/// Reads from standard input, where no interrupt would be seen, so Ctrl-C ends the process.
pub(crate) fn while_waiting<T>(read: impl FnOnce() -> T) -> T {
    IS_WAITING.store(true, Relaxed);
    let result = read();
    IS_WAITING.store(false, Relaxed);
    result
}

/// Prepares for signals, panics and the hard memory cap.
pub(crate) fn install(budget: &Budget, max_memory: u64) {
    listen(budget.clone());
    memory::set_hard_cap(memory::hard_cap(max_memory), || {
        let message = "out of memory: one value grew too large or too deep to stop in time, so lifebox must end (--max-memory)";
        end(OVER_LIMIT, Some(Error::new(ErrorKind::MemoryLimit, message)))
    });
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        // A script's `sort` catches this one, when its comparer contradicts itself.
        if !panic.payload_as_str().is_some_and(|message| message.contains("total order")) {
            terminal::give_back();
            usual(panic);
        }
    }));
}

fn listen(budget: Budget) {
    let (mut last, mut deadline) = (Instant::now(), None);
    system::listen(move |status| {
        // A second signal ends work that has long ignored the first.
        let is_ignored = budget.is_interrupted() && last.elapsed() > Duration::from_millis(500);
        if is_ignored || IS_WAITING.load(Relaxed) || !(status == INTERRUPTED || FINISHES_WORK.load(Relaxed)) {
            end(status, None);
        }
        if !budget.is_interrupted() {
            last = Instant::now();
        }
        // The view never waits for the terminal, and the game may carry on.
        if deadline.is_none() && !terminal::is_taken() {
            deadline = Deadline::for_signal(status);
        }
        budget.interrupt();
    });
}
