//! What the REPL and the commands share: output, exit statuses, and a sandbox joined to the terminal.

mod deadline;
pub(crate) mod input;
mod last_resort;
mod messages;
pub(crate) mod progress;
mod script_runner;
mod signals;
pub(crate) mod summaries;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::io::{self, Write};

pub(crate) use self::deadline::{Deadline, while_saving};
pub(crate) use self::last_resort::{exit, outlive_interrupts};
use self::messages::Counted;
pub(crate) use self::messages::{FAILED, note, report, status_of, warn};
pub(crate) use self::script_runner::{ScriptRunner, Setup};
pub(crate) use self::signals::{finish_work_on_termination, install, while_waiting};
use crate::error::{Error, Result};
use crate::program::tui::in_pixels;
use crate::script::Drawing;
use crate::text::visible;

/// Prints a line of results.
pub(crate) fn print(text: &str) {
    check_output(progress::while_hidden(|| writeln!(Counted(io::stdout().lock()), "{}", visible(text))));
}

/// Prints cells or a chart in pixels, if the terminal has them. Returns whether it has.
pub(crate) fn draw(drawing: Drawing<'_>) -> Result<bool> {
    let Some(bytes) = in_pixels(drawing)? else { return Ok(false) };
    check_output(progress::while_hidden(|| Counted(io::stdout().lock()).write_all(&bytes)));
    Ok(true)
}

/// Ends the process if standard output has failed: quietly, if its reader has merely had enough.
pub(crate) fn check_output(written: io::Result<()>) {
    match written {
        Ok(()) => {}
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => exit(0),
        Err(error) => {
            report(&Error::io("write", "the output".as_ref(), &error));
            exit(FAILED)
        }
    }
}
