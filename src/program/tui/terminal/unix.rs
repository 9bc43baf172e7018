//! The terminal as Unix has it: its modes, its foreground job, and its bytes.
//!
//! Keys are not read by crossterm, which takes a lone Esc byte for the key at once, leaves a long
//! burst unread, and waits for ever for a paste's end. Waiting is done by `filedescriptor`, since
//! macOS's own `poll` refuses `/dev/tty`.

use std::fs::File;
use std::io::{self, IsTerminal, Read};
use std::os::fd::{AsFd, AsRawFd, RawFd};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use filedescriptor::{POLLIN, POLLOUT, poll, pollfd};
use rustix::process::{self, Signal};
use rustix::termios::{self, Action, OptionalActions, QueueSelector, Termios};

use super::decoder::Decoder;
use super::{output, replies};
use crate::error::Result;

/// The modes to go back to, while the terminal is raw.
static COOKED: Mutex<Option<Termios>> = Mutex::new(None);

/// Standard input, unless that is a pipe or a file.
fn keyboard() -> io::Result<&'static File> {
    static KEYBOARD: OnceLock<io::Result<File>> = OnceLock::new();
    let open = || match io::stdin() {
        input if input.is_terminal() => input.as_fd().try_clone_to_owned().map(File::from),
        _ => File::open("/dev/tty"),
    };
    KEYBOARD.get_or_init(open).as_ref().map_err(|error| error.kind().into())
}

/// A background job is stopped if it reads the terminal or changes its modes.
pub(crate) fn is_foreground() -> bool {
    let job = keyboard().ok().and_then(|keyboard| termios::tcgetpgrp(keyboard).ok());
    job.is_none_or(|job| job == process::getpgrp())
}

pub(super) fn wait_for_foreground() {
    // This stops a background job as a change of modes would, but before the shell's have been read.
    if let (false, Ok(keyboard)) = (is_foreground(), keyboard()) {
        termios::tcdrain(keyboard).ok();
    }
}

pub(super) fn enter_raw_mode() -> io::Result<()> {
    let mut modes = termios::tcgetattr(keyboard()?)?;
    COOKED.lock().unwrap_or_else(PoisonError::into_inner).get_or_insert_with(|| modes.clone());
    modes.make_raw();
    Ok(termios::tcsetattr(keyboard()?, OptionalActions::Now, &modes)?)
}

pub(super) fn leave_raw_mode() {
    if let (true, Ok(keyboard)) = (is_foreground(), keyboard())
        && let Some(modes) = COOKED.lock().unwrap_or_else(PoisonError::into_inner).take()
    {
        termios::tcsetattr(keyboard, OptionalActions::Now, &modes).ok();
    }
}

pub(super) fn discard_input() {
    if let (true, Ok(keyboard)) = (is_foreground(), keyboard()) {
        termios::tcflush(keyboard, QueueSelector::IFlush).ok();
    }
}

pub(super) fn discard_output() {
    if is_foreground() {
        let screen = rustix::stdio::stdout();
        termios::tcflush(screen, QueueSelector::OFlush).ok();
        // A write that is waiting for room does not notice it until output is restarted.
        termios::tcflow(screen, Action::OOff).and_then(|()| termios::tcflow(screen, Action::OOn)).ok();
    }
}

pub(super) fn stop_job() {
    process::kill_current_process_group(Signal::TSTP).ok();
}

pub(super) fn raise_interrupt() {
    process::kill_process(process::getpid(), Signal::INT).ok();
}

/// Whether one of the events, or a hang-up, comes in time. A signal ends the wait.
fn is_ready(fd: RawFd, events: i16, wait: Duration) -> bool {
    poll(&mut [pollfd { fd, events, revents: 0 }], Some(wait)).is_ok_and(|ready| ready > 0)
}

/// Whether a write to standard output or standard error would have to wait for its reader.
pub(crate) fn is_output_blocked() -> bool {
    [io::stdout().as_raw_fd(), io::stderr().as_raw_fd()]
        .into_iter()
        .any(|fd| !is_ready(fd, POLLOUT, Duration::ZERO))
}

pub(super) fn has_input() -> bool {
    keyboard().is_ok_and(|keyboard| is_ready(keyboard.as_raw_fd(), POLLIN, Duration::ZERO))
}

/// Reads until no reply is owed, or for so long. Keys are dropped. Returns whether Ctrl-C ended the wait.
pub(super) fn read_replies(longest: Duration) -> bool {
    let (Ok(keyboard), end, mut keys) = (keyboard(), Instant::now() + longest, Keys::new(0)) else {
        return false;
    };
    let ctrl_c = Event::Key(KeyEvent::new(KeyCode::Char('c'), KeyModifiers::CONTROL));
    while replies::are_owed() && Instant::now() < end && is_foreground() {
        is_ready(keyboard.as_raw_fd(), POLLIN, Duration::from_millis(10));
        let Ok(events) = keys.read_waiting(keyboard) else { break };
        if events.iter().flatten().any(|event| *event == ctrl_c) {
            return true;
        }
    }
    false
}

/// The keys, the mouse and pasted text.
pub(crate) struct Keys(Decoder);

impl Keys {
    pub fn new(max_paste_bytes: usize) -> Self {
        Self(Decoder::new(max_paste_bytes))
    }

    /// What arrives within the wait. An error among the events is for the player to see.
    pub fn read(&mut self, wait: Duration) -> io::Result<Vec<Result<Event>>> {
        let (keyboard, now) = (keyboard()?, Instant::now());
        let wait = self.0.deadline().map_or(wait, |end| wait.min(end.saturating_duration_since(now)));
        // `poll` rounds down to milliseconds.
        if !is_ready(keyboard.as_raw_fd(), POLLIN, wait.max(Duration::from_millis(1))) {
            // Time in which nobody looked, as during a stop, is no proof of silence.
            return Ok(self.0.expire(now));
        }
        if !output::is_taken() || !is_foreground() {
            std::thread::sleep(wait);
            return Ok(Vec::new());
        }
        self.read_waiting(keyboard)
    }

    fn read_waiting(&mut self, mut keyboard: &File) -> io::Result<Vec<Result<Event>>> {
        // A thread that gives the terminal back reads too, and neither may wait for what the other took.
        static READING: Mutex<()> = Mutex::new(());
        let _reading = READING.lock().unwrap_or_else(PoisonError::into_inner);
        if !is_ready(keyboard.as_raw_fd(), POLLIN, Duration::ZERO) {
            return Ok(Vec::new());
        }
        let mut bytes = [0; 4096];
        match keyboard.read(&mut bytes) {
            Ok(0) => Err(io::ErrorKind::UnexpectedEof.into()),
            Ok(count) => Ok(self.0.feed(&bytes[..count], Instant::now())),
            Err(error) if matches!(error.kind(), io::ErrorKind::Interrupted | io::ErrorKind::WouldBlock) => {
                Ok(Vec::new())
            }
            Err(error) => Err(error),
        }
    }
}
