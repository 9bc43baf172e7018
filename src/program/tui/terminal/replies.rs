//! Keeping count of the replies that the terminal owes.
//!
//! Every batch of questions ends with one that all terminals answer, so it is known when no more replies
//! are on their way. The same question after a picture tells when that has been shown, which writing
//! does not: a link's buffers can hold many seconds of frames.

use std::collections::VecDeque;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::output;

const LAST_QUESTION: &[u8] = b"\x1b[c";
/// Its reply is unlike the other's, and shows that no more of those will come.
const STATUS_QUESTION: &[u8] = b"\x1b[5n";

/// A terminal that has never answered has this long to do so.
const FIRST_PATIENCE: Duration = Duration::from_millis(500);
const REPLY_IS_LOST: Duration = Duration::from_secs(10);
/// While replies come faster than this, a second frame may be on its way, which keeps the terminal busy.
const QUICK: Duration = Duration::from_millis(250);

struct Owed {
    /// When each question was asked, the oldest first.
    asked: VecDeque<Instant>,
    /// How long the last reply took, if there has been one.
    delay: Option<Duration>,
}

/// Without the questions that have been given up on.
fn owed() -> MutexGuard<'static, Owed> {
    static OWED: Mutex<Owed> = Mutex::new(Owed { asked: VecDeque::new(), delay: None });
    let mut owed = OWED.lock().unwrap_or_else(PoisonError::into_inner);
    let patience = if owed.delay.is_some() { REPLY_IS_LOST } else { FIRST_PATIENCE };
    owed.asked.retain(|asked| asked.elapsed() < patience);
    owed
}

fn send(bytes: &[u8], question: &[u8]) {
    owed().asked.push_back(Instant::now());
    output::send(&[bytes, question].concat());
}

pub(super) fn ask(questions: &str) {
    send(questions.as_bytes(), LAST_QUESTION);
}

/// Asks to be told when all that has been sent is shown, if this terminal answers.
pub(super) fn ask_for_receipt() {
    if owed().delay.is_some() {
        ask("");
    }
}

/// For when output has been thrown away, with an unknown number of questions.
pub(super) fn ask_after_loss() {
    send(b"", STATUS_QUESTION);
}

#[cfg(unix)]
pub(super) fn note(reply: &[u8]) {
    let mut owed = owed();
    match reply {
        [_, b'[', .., b'c'] => {
            owed.delay = Some(owed.asked.pop_front().map_or(QUICK, |asked| asked.elapsed()))
        }
        [_, b'[', .., b'n'] => owed.asked.clear(),
        _ => {}
    }
}

pub(super) fn has_ever_come() -> bool {
    owed().delay.is_some()
}

pub(super) fn are_owed() -> bool {
    !owed().asked.is_empty()
}

pub(super) fn forget() {
    owed().asked.clear();
}

/// Whether another frame would only wait behind those that were sent.
pub(super) fn is_behind() -> bool {
    let owed = owed();
    owed.delay.is_some_and(|delay| owed.asked.len() > usize::from(delay < QUICK))
}
