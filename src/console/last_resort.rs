//! Ending the process well when a signal, a panic or the hard memory cap leaves no other way.

use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::mpsc;
use std::time::Duration;

use super::{OVER_LIMIT, report, warn};
use crate::budget::Budget;
use crate::error::{Error, ErrorKind};
use crate::memory;
use crate::tui::{saved, terminal};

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

pub(crate) fn install(budget: &Budget, max_memory: u64) {
    #[cfg(unix)]
    unix::listen(budget.clone());
    #[cfg(not(unix))]
    let _ = budget;
    memory::set_hard_cap(memory::hard_cap(max_memory), || {
        let message = "out of memory: one value grew too large or too deep to stop in time, so lifebox must end (--max-memory)";
        end(OVER_LIMIT, Some(Error::new(ErrorKind::MemoryLimit, message)))
    });
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        // Rhai catches this one, when a script sorts by an inconsistent comparison.
        if !panic.payload_as_str().is_some_and(|message| message.contains("total order")) {
            terminal::give_back();
            usual(panic);
        }
    }));
}

fn end(status: i32, cause: Option<Error>) -> ! {
    terminal::give_back();
    #[cfg(unix)]
    unix::restore_modes();
    cause.iter().for_each(report);
    if let Err(error) = saved::save_game() {
        warn(&error.to_string());
    }
    std::process::exit(status)
}

/// Ends the process if work has not heeded its timeout some time later, as when it waits on a pipe.
/// Dropping it calls that off.
pub(crate) struct Deadline {
    _cancel: mpsc::Sender<()>,
}

impl Deadline {
    pub fn after(timeout: Option<Duration>) -> Option<Self> {
        const GRACE: Duration = Duration::from_secs(2);
        let (timeout, (cancel, cancelled)) = (timeout?, mpsc::channel());
        std::thread::spawn(move || {
            if cancelled.recv_timeout(timeout.saturating_add(GRACE)) == Err(mpsc::RecvTimeoutError::Timeout) {
                end(OVER_LIMIT, Some(crate::budget::out_of_time(timeout)));
            }
        });
        Some(Self { _cancel: cancel })
    }
}

#[cfg(unix)]
mod unix {
    use std::io::{self, Write};
    use std::sync::OnceLock;

    use rustix::termios::{self, OptionalActions, Termios};
    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
    use signal_hook::iterator::Signals;

    use super::{Budget, FINISHES_WORK, IS_WAITING, Relaxed, end};

    /// The terminal's modes at the start. The REPL's line editor changes them too.
    static MODES: OnceLock<Termios> = OnceLock::new();

    pub fn restore_modes() {
        let is_changed = |modes: &&Termios| {
            termios::tcgetattr(io::stdin()).is_ok_and(|now| now.local_modes != modes.local_modes)
        };
        if let Some(modes) = MODES.get().filter(is_changed) {
            termios::tcsetattr(io::stdin(), OptionalActions::Now, modes).ok();
            io::stderr().write_all(b"\x1b[?2004l\n").ok();
        }
    }

    pub fn listen(budget: Budget) {
        if let Ok(modes) = termios::tcgetattr(io::stdin()) {
            MODES.get_or_init(|| modes);
        }
        let Ok(mut signals) = Signals::new([SIGINT, SIGTERM, SIGHUP, SIGQUIT]) else { return };
        std::thread::spawn(move || {
            let mut last = std::time::Instant::now();
            for signal in &mut signals {
                // A second signal ends work that has long ignored the first.
                let is_ignored = budget.is_interrupted() && last.elapsed().as_millis() > 500;
                if is_ignored
                    || IS_WAITING.load(Relaxed)
                    || !(signal == SIGINT || FINISHES_WORK.load(Relaxed))
                {
                    end(128 + signal, None);
                }
                if !budget.is_interrupted() {
                    last = std::time::Instant::now();
                }
                budget.interrupt();
            }
        });
    }
}
