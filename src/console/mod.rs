//! What the REPL and the commands share: output, exit statuses, and a sandbox joined to the terminal.

mod desk;
mod last_resort;
pub(crate) mod progress;

use std::io::{self, IsTerminal, Write};

use crossterm::style::Stylize;

pub(crate) use self::desk::{Desk, Setup};
pub(crate) use self::last_resort::{Deadline, finish_work_on_termination, install, while_waiting};
use crate::error::{Error, ErrorKind};
use crate::text::visible;
use crate::tui::terminal;

pub(crate) const FAILED: i32 = 1;
const OVER_LIMIT: i32 = 3;
const INTERRUPTED: i32 = 130;

pub(crate) fn status_of(error: &Error) -> i32 {
    match error.kind() {
        ErrorKind::Interrupted => INTERRUPTED,
        ErrorKind::MemoryLimit | ErrorKind::TimeLimit => OVER_LIMIT,
        _ => FAILED,
    }
}

/// Prints a line of results.
pub(crate) fn print(text: &str) {
    check_output(writeln!(io::stdout(), "{}", visible(text)));
}

/// Ends the process if standard output has failed: quietly, if its reader has merely had enough.
pub(crate) fn check_output(written: io::Result<()>) {
    match written {
        Ok(()) => {}
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => std::process::exit(0),
        Err(error) => {
            report(&Error::io("write", "the output".as_ref(), &error));
            std::process::exit(FAILED)
        }
    }
}

fn complain(label: &str, colour: crossterm::style::Color, text: &str) {
    let mut out = io::stderr().lock();
    let label = if out.is_terminal() && terminal::has_colour() {
        label.with(colour).bold().to_string()
    } else {
        label.into()
    };
    writeln!(out, "{label} {}", visible(text)).ok();
}

pub(crate) fn warn(text: &str) {
    complain("warning:", crossterm::style::Color::DarkYellow, text);
}

pub(crate) fn report(error: &Error) {
    complain("error:", crossterm::style::Color::Red, &error.to_string());
}
