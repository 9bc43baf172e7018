//! Notes, warnings, errors and exit statuses. Output is counted as it is taken, to tell a slow reader from one
//! that has stopped.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use crossterm::style::{Color, Stylize};

use super::progress;
use crate::error::{Error, ErrorKind};
use crate::program::tui::terminal;
use crate::text::visible;

pub(crate) const FAILED: i32 = 1;
pub(super) const OVER_LIMIT: i32 = 3;
pub(super) const INTERRUPTED: i32 = 130;

pub(crate) fn status_of(error: &Error) -> i32 {
    match error.kind() {
        ErrorKind::Interrupted => INTERRUPTED,
        ErrorKind::MemoryLimit | ErrorKind::TimeLimit | ErrorKind::WriteLimit => OVER_LIMIT,
        _ => FAILED,
    }
}

/// Prints a line that is neither a result nor a fault.
pub(crate) fn note(text: &str) {
    writeln!(Counted(io::stderr().lock()), "{}", visible(text)).ok();
}

fn complain(label: &str, colour: Color, text: &str) {
    let out = io::stderr().lock();
    let label = if out.is_terminal() && terminal::has_colour() {
        label.with(colour).bold().to_string()
    } else {
        label.into()
    };
    writeln!(Counted(out), "{label} {}", visible(text)).ok();
}

pub(crate) fn warn(text: &str) {
    progress::while_hidden(|| complain("warning:", Color::DarkYellow, text));
}

pub(crate) fn report(error: &Error) {
    complain("error:", Color::Red, &error.to_string());
}

/// A write returns only when all of it has been taken, so each is short.
const PIECE_BYTES: usize = 4096;

static PIECES_WRITTEN: AtomicUsize = AtomicUsize::new(0);

/// Standard output or standard error, written in pieces.
pub(super) struct Counted<W>(pub W);

impl<W: Write> Write for Counted<W> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let piece = &bytes[..bytes.len().min(PIECE_BYTES)];
        self.0.write_all(piece)?;
        PIECES_WRITTEN.fetch_add(1, Relaxed);
        Ok(piece.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.0.flush()
    }
}

/// A value that changes whenever some output is read.
pub(super) fn reading_so_far() -> impl PartialEq + Send {
    (PIECES_WRITTEN.load(Relaxed), bytes_in_pipes())
}

/// A reader may take less than a piece in a second, which shows only here.
#[cfg(unix)]
fn bytes_in_pipes() -> [Option<u64>; 2] {
    use rustix::{io::ioctl_fionread, stdio, termios::isatty};
    // A terminal would answer with its unread keys.
    [stdio::stdout(), stdio::stderr()].map(|out| ioctl_fionread(out).ok().filter(|_| !isatty(out)))
}

#[cfg(not(unix))]
fn bytes_in_pipes() -> [Option<u64>; 2] {
    [None; 2]
}
