//! The thread that writes to the terminal, so that one which reads slowly or not at all holds up no other.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

/// A write cannot be called off, so each is short.
const PIECE_BYTES: usize = 4096;

struct Queue {
    pieces: VecDeque<Vec<u8>>,
    has_thread: bool,
    is_busy: bool,
    failure: Option<io::Error>,
}

static QUEUE: Mutex<Queue> =
    Mutex::new(Queue { pieces: VecDeque::new(), has_thread: false, is_busy: false, failure: None });
static CHANGE: Condvar = Condvar::new();
/// Signal handlers read it, and they cannot lock.
static IS_TAKEN: AtomicBool = AtomicBool::new(false);

/// Whether the terminal is the view's.
pub(crate) fn is_taken() -> bool {
    IS_TAKEN.load(SeqCst)
}

pub(super) fn set_taken(is_taken: bool) {
    IS_TAKEN.store(is_taken, SeqCst);
}

fn queue() -> MutexGuard<'static, Queue> {
    QUEUE.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn start() -> io::Result<()> {
    let mut queue = queue();
    if !queue.has_thread {
        std::thread::Builder::new().spawn(keep_writing)?;
        queue.has_thread = true;
    }
    Ok(())
}

fn keep_writing() {
    loop {
        drop(CHANGE.wait_while(queue(), |queue| !queue.is_busy));
        // Whatever else is printed comes after all that is queued.
        let mut out = io::stdout().lock();
        while let Some(piece) = next_piece() {
            if let Err(error) = out.write_all(&piece).and_then(|()| out.flush()) {
                queue().failure = Some(error);
            }
        }
        CHANGE.notify_all();
    }
}

fn next_piece() -> Option<Vec<u8>> {
    let mut queue = queue();
    queue.is_busy = !queue.pieces.is_empty();
    queue.pieces.pop_front()
}

pub(super) fn send(bytes: &[u8]) {
    let mut queue = queue();
    queue.pieces.extend(bytes.chunks(PIECE_BYTES).map(Vec::from));
    queue.is_busy = true;
    CHANGE.notify_all();
}

/// Forgets what is not yet being written.
pub(super) fn discard() {
    queue().pieces.clear();
}

/// Whether everything has been written. Fails if a write has.
pub(super) fn is_idle() -> io::Result<bool> {
    let mut queue = queue();
    queue.failure.take().map_or(Ok(!queue.is_busy), Err)
}

/// Returns whether everything was written in time.
pub(super) fn wait(longest: Duration) -> bool {
    let waited = CHANGE.wait_timeout_while(queue(), longest, |queue| queue.is_busy);
    !waited.unwrap_or_else(PoisonError::into_inner).0.is_busy
}
