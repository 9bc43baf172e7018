//! Counting output as it is taken, to tell a slow reader from one that has stopped.

use std::io::{self, Write};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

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
pub(super) fn progress() -> impl PartialEq + Send {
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
