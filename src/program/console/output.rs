//! Results, on standard output.

use std::io::{self, Write};

use super::last_resort::exit;
use super::messages::{Counted, FAILED, report};
use super::progress;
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
