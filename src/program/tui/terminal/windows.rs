//! The console as Windows has it, through crossterm. It has no background jobs.

use std::io;
use std::time::Duration;

use crossterm::event::{self, Event};
use crossterm::terminal;

use super::typed_paste;
use crate::error::{Error, Result};

/// The keys of one paste come closer together than this.
const PASTE_GAP: Duration = Duration::from_millis(5);

pub(crate) fn is_foreground() -> bool {
    true
}

/// Windows cannot be asked.
pub(crate) fn is_output_blocked() -> bool {
    false
}

pub(super) fn wait_for_foreground() {}

pub(super) fn enter_raw_mode() -> io::Result<()> {
    terminal::enable_raw_mode()
}

pub(super) fn leave_raw_mode() {
    terminal::disable_raw_mode().ok();
}

pub(super) fn discard_input() {
    while event::poll(Duration::ZERO).unwrap_or(false) && event::read().is_ok() {}
}

pub(super) fn has_input() -> bool {
    event::poll(Duration::ZERO).unwrap_or(false)
}

/// The console is asked no questions.
pub(super) fn read_replies(_longest: Duration) -> bool {
    false
}

/// The console keeps no queue of output.
pub(super) fn discard_output() {}

pub(super) fn raise_interrupt() {
    use windows_sys::Win32::System::Console::{CTRL_C_EVENT, GenerateConsoleCtrlEvent};
    // SAFETY: sending this signal to the console's processes takes no pointer.
    unsafe { GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0) };
}

/// The keys, the mouse and pasted text.
pub(crate) struct Keys {
    max_paste_bytes: usize,
}

impl Keys {
    pub fn new(max_paste_bytes: usize) -> Self {
        Self { max_paste_bytes }
    }

    /// What arrives within the wait. An error among the events is for the player to see.
    pub fn read(&mut self, mut wait: Duration) -> io::Result<Vec<Result<Event>>> {
        let (mut text, mut last) = (String::new(), None);
        while last.is_none() && event::poll(wait)? {
            let event = event::read()?;
            wait = PASTE_GAP;
            match typed_paste::letter(&event) {
                Some(letter) if text.len() <= self.max_paste_bytes => text.push(letter),
                Some(_) => {}
                None if event.is_key_release() => {}
                None => last = Some(event),
            }
        }
        if text.len() > self.max_paste_bytes {
            let refusal = Error::invalid("that is too much to paste; O opens a file");
            return Ok(std::iter::once(Err(refusal)).chain(last.map(Ok)).collect());
        }
        Ok(typed_paste::events(text).into_iter().chain(last).map(Ok).collect())
    }
}
