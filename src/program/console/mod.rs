//! What the REPL and the commands share: output, exit statuses, and a sandbox joined to the terminal.

mod counted;
mod deadline;
pub(crate) mod input;
mod last_resort;
pub(crate) mod progress;
mod script_runner;
mod signals;
pub(crate) mod summaries;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

use std::io::{self, IsTerminal, Write};

use crossterm::style::Stylize;

use self::counted::Counted;
pub(crate) use self::deadline::{Deadline, while_saving};
pub(crate) use self::last_resort::{exit, outlive_interrupts};
pub(crate) use self::script_runner::{ScriptRunner, Setup};
pub(crate) use self::signals::{finish_work_on_termination, while_waiting};
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result};
use crate::memory;
use crate::program::tui::{in_pixels, terminal};
use crate::script::Drawing;
use crate::text::visible;

pub(crate) const FAILED: i32 = 1;
const OVER_LIMIT: i32 = 3;
const INTERRUPTED: i32 = 130;

/// Prepares for signals, panics and the hard memory cap.
pub(crate) fn install(budget: &Budget, max_memory: u64) {
    signals::listen(budget.clone());
    memory::set_hard_cap(memory::hard_cap(max_memory), || {
        let message = "out of memory: one value grew too large or too deep to stop in time, so lifebox must end (--max-memory)";
        last_resort::end(OVER_LIMIT, Some(Error::new(ErrorKind::MemoryLimit, message)))
    });
    let usual = std::panic::take_hook();
    std::panic::set_hook(Box::new(move |panic| {
        // Rhai catches this one, when a script sorts by an inconsistent comparison.
        if !panic.payload_as_str().is_some_and(|message| message.contains("total order")) {
            terminal::give_back();
            usual(panic);
        }
    }));
}

pub(crate) fn status_of(error: &Error) -> i32 {
    match error.kind() {
        ErrorKind::Interrupted => INTERRUPTED,
        ErrorKind::MemoryLimit | ErrorKind::TimeLimit | ErrorKind::WriteLimit => OVER_LIMIT,
        _ => FAILED,
    }
}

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

/// Prints a line that is neither a result nor a fault.
pub(crate) fn note(text: &str) {
    writeln!(Counted(io::stderr().lock()), "{}", visible(text)).ok();
}

fn complain(label: &str, colour: crossterm::style::Color, text: &str) {
    let out = io::stderr().lock();
    let label = if out.is_terminal() && terminal::has_colour() {
        label.with(colour).bold().to_string()
    } else {
        label.into()
    };
    writeln!(Counted(out), "{label} {}", visible(text)).ok();
}

pub(crate) fn warn(text: &str) {
    progress::while_hidden(|| complain("warning:", crossterm::style::Color::DarkYellow, text));
}

pub(crate) fn report(error: &Error) {
    complain("error:", crossterm::style::Color::Red, &error.to_string());
}
