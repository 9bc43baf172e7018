//! [`Deadline`]: ending a process that cannot heed its timeout, or whose output nobody reads.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::Duration;

use super::last_resort::{end, outlives_interrupts};
use super::messages::{OVER_LIMIT, reading_so_far, status_of};
use crate::budget::{Alarm, out_of_time};
use crate::error::Error;
use crate::program::tui::terminal;

/// Output has stopped if it is found blocked, with none of it read, so many times in a row, this far apart.
const LOOKS: u32 = 20;
const LOOK_EVERY: Duration = Duration::from_millis(50);

static IS_SAVING: AtomicBool = AtomicBool::new(false);

/// Does a save that prints nothing, and that stopped output therefore must not cut short.
pub(crate) fn while_saving<T>(save: impl FnOnce() -> T) -> T {
    IS_SAVING.store(true, Relaxed);
    let result = save();
    IS_SAVING.store(false, Relaxed);
    result
}

/// Dropping it calls it off.
pub(crate) struct Deadline {
    _alarm: Alarm,
}

impl Deadline {
    /// Ends the process if work has not heeded its timeout some time later, as when it waits on a pipe.
    pub fn after(timeout: Option<Duration>) -> Option<Self> {
        const GRACE: Duration = Duration::from_secs(2);
        let timeout = timeout?;
        Self::start(timeout.saturating_add(GRACE), 0, OVER_LIMIT, Some(out_of_time(timeout)))
    }

    /// Like [`after`](Self::after), for work that may take its time unless its output has stopped.
    pub fn if_output_stops(timeout: Option<Duration>) -> Option<Self> {
        let timeout = timeout?;
        Self::start(timeout, LOOKS, OVER_LIMIT, Some(out_of_time(timeout)))
    }

    /// For the final output of work that has ended, perhaps with an error.
    pub fn for_final_output(error: Option<&Error>, timeout: Option<Duration>) -> Option<Self> {
        match error {
            Some(stop) if stop.is_stop() => {
                Self::start(Duration::ZERO, LOOKS, status_of(stop), Some(stop.clone()))
            }
            _ => Self::if_output_stops(timeout),
        }
    }

    /// For work that a signal has asked to finish.
    pub(super) fn for_signal(status: i32) -> Option<Self> {
        Self::start(Duration::ZERO, LOOKS, status, None)
    }

    /// Ends the process after the delay, once output has been found stopped `looks` times in a row.
    fn start(delay: Duration, looks: u32, status: i32, mut cause: Option<Error>) -> Option<Self> {
        if outlives_interrupts() {
            return None;
        }
        let (mut stopped, mut progress) = (0, None);
        let look = move || {
            let before = progress.replace(reading_so_far());
            let is_stopped = progress == before && terminal::is_output_blocked() && !IS_SAVING.load(Relaxed);
            stopped = if is_stopped { stopped + 1 } else { 0 };
            if stopped >= looks {
                end(status, cause.take());
            }
            Some(LOOK_EVERY)
        };
        Alarm::set(delay, look).map(|_alarm| Self { _alarm })
    }
}
