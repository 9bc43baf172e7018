//! Ending the process when memory passes the hard cap, or the system has none to give.
//!
//! The allocator cannot restore a terminal or save a game. It wakes a thread that waits for this,
//! and holds back the thread that asked for the memory.

use std::cell::Cell;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed, Ordering::SeqCst};
use std::thread::{self, Thread};
use std::time::Duration;

static CAP: AtomicU64 = AtomicU64::new(u64::MAX);
static HANDLER: OnceLock<Thread> = OnceLock::new();
static IS_ENDING: AtomicBool = AtomicBool::new(false);

/// How long the handler gets. It may be waiting for a lock that a held thread can never release.
const PATIENCE: Duration = Duration::from_secs(20);
const PAUSE: Duration = Duration::from_millis(250);

thread_local! {
    /// How long this thread has been held.
    static HELD: Cell<Duration> = const { Cell::new(Duration::ZERO) };
    static IS_HANDLER: Cell<bool> = const { Cell::new(false) };
}

/// Calls `end_process`, on a thread of its own, when more than `bytes` are in use.
pub(crate) fn set_hard_cap(bytes: u64, end_process: fn() -> !) {
    super::system::fit_allocator_to_address_space();
    let is_cramped = super::system::address_space().is_some();
    // Freed for the handler, in case the system has nothing left. It is never touched.
    let spare = Vec::<u8>::with_capacity(if is_cramped { 1 << 20 } else { 0 });
    let wait = move || {
        IS_HANDLER.set(true);
        while !IS_ENDING.load(SeqCst) {
            thread::park();
        }
        drop(std::hint::black_box(spare));
        end_process()
    };
    // Saving a game recurses as deep as its tree.
    let builder = thread::Builder::new().stack_size(if is_cramped { 4 << 20 } else { 64 << 20 });
    if HANDLER.get().is_none()
        && let Ok(handler) = builder.spawn::<_, ()>(wait)
    {
        HANDLER.get_or_init(|| handler.thread().clone());
    }
    CAP.store(bytes, Relaxed);
}

pub(super) fn cap() -> u64 {
    CAP.load(Relaxed)
}

pub(super) fn is_held() -> bool {
    !HELD.get().is_zero()
}

/// Starts the handler, if there is one, and keeps this thread from taking much more memory.
///
/// The thread may hold a lock that the handler needs, such as standard output's. So if `may_go_on`
/// it is only slowed down, to one small request for each pause, and gets to release the lock.
#[cold]
pub(super) fn hold(may_go_on: bool) {
    let Some(handler) = HANDLER.get() else { return };
    // The handler, and any thread that works for it, must be able to allocate.
    CAP.store(u64::MAX, Relaxed);
    IS_ENDING.store(true, SeqCst);
    handler.unpark();
    while HELD.get() < PATIENCE && !IS_HANDLER.get() {
        thread::sleep(PAUSE);
        HELD.set(HELD.get() + PAUSE);
        if may_go_on {
            return;
        }
    }
    end_at_once()
}

fn end_at_once() -> ! {
    const STATUS: i32 = 3;
    #[cfg(unix)]
    {
        let message = b"error: out of memory, so lifebox must end (--max-memory)\n";
        rustix::io::write(rustix::stdio::stderr(), message).ok();
        // SAFETY: `_exit` runs no code of this process, so it is safe inside the allocator.
        unsafe { libc::_exit(STATUS) }
    }
    #[cfg(not(unix))]
    std::process::exit(STATUS)
}
