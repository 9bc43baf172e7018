//! What the REPL and the commands share: output, exit statuses, and a sandbox joined to the terminal.

mod deadline;
pub(crate) mod input;
mod last_resort;
mod messages;
mod output;
pub(crate) mod progress;
mod script_runner;
mod signals;
pub(crate) mod summaries;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;

pub(crate) use self::deadline::{Deadline, while_saving};
pub(crate) use self::last_resort::{exit, outlive_interrupts};
pub(crate) use self::messages::{FAILED, note, report, status_of, warn};
pub(crate) use self::output::{check_output, draw, print};
pub(crate) use self::script_runner::{ScriptRunner, Setup};
pub(crate) use self::signals::{finish_work_on_termination, install, while_waiting};
