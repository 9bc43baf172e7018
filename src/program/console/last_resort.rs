//! Ending the process: in the ordinary way, or well enough when a signal or a limit leaves no other.

use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::mpsc;
use std::time::Duration;

use super::messages::{INTERRUPTED, report, warn};
use super::system;
use crate::error::Error;
use crate::format::atomic;
use crate::program::tui::{autosave, terminal};

static IS_ENDING: AtomicBool = AtomicBool::new(false);
static OUTLIVES_CTRL_C: AtomicBool = AtomicBool::new(false);

/// From now on Ctrl-C and a timeout end only an entry, as in the REPL at a terminal.
pub(crate) fn outlive_interrupts() {
    OUTLIVES_CTRL_C.store(true, SeqCst);
}

pub(super) fn outlives_interrupts() -> bool {
    OUTLIVES_CTRL_C.load(SeqCst)
}

/// Only the first thread to get here ends the process; a second would cut its saving short.
fn claim_the_end() {
    if IS_ENDING.swap(true, SeqCst) {
        loop {
            std::thread::park();
        }
    }
}

/// Ends the process when its work is over.
pub(crate) fn exit(status: i32) -> ! {
    claim_the_end();
    // Work may finish before it sees a Ctrl-C, which should still end the shell's loop.
    if status == INTERRUPTED || !(outlives_interrupts() || terminal::was_ever_taken()) {
        system::pass_on_ctrl_c();
    }
    std::process::exit(status)
}

/// Ends the process from any thread, whatever the others are doing. It waits only briefly for output.
pub(super) fn end(status: i32, cause: Option<Error>) -> ! {
    claim_the_end();
    within(Duration::from_millis(1500), || {
        terminal::give_back_for_good();
        system::restore_modes();
    });
    let kept = autosave::save_game();
    atomic::remove_unfinished();
    within(Duration::from_millis(500), move || {
        cause.iter().for_each(report);
        kept.err().iter().for_each(|error| warn(&format!("the game was not kept for --resume: {error}")));
    });
    if status == INTERRUPTED {
        system::pass_on_ctrl_c();
    }
    system::exit_at_once(status)
}

/// Does work that may wait for ever on a reader or a lock, and gives up on it after a time.
fn within(longest: Duration, work: impl FnOnce() + Send + Clone + 'static) {
    let ((done, finished), on_thread) = (mpsc::channel(), work.clone());
    let thread = std::thread::Builder::new().spawn(move || {
        on_thread();
        done.send(()).ok();
    });
    match thread {
        Ok(_) => drop(finished.recv_timeout(longest)),
        Err(_) if terminal::is_output_blocked() => {}
        Err(_) => work(),
    }
}
