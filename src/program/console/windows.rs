//! Windows's console events, which stand in for signals.

use std::sync::{Mutex, PoisonError};

use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, CTRL_C_EVENT, SetConsoleCtrlHandler};

use super::messages::INTERRUPTED;

/// The status that SIGTERM has on Unix.
const TERMINATED: i32 = 143;

type Listener = Box<dyn FnMut(i32) + Send>;

static LISTENER: Mutex<Option<Listener>> = Mutex::new(None);

/// Calls `hear`, on a thread of its own, with the exit status of each event that asks for an end.
pub(super) fn listen(hear: impl FnMut(i32) + Send + 'static) {
    *LISTENER.lock().unwrap_or_else(PoisonError::into_inner) = Some(Box::new(hear));
    // SAFETY: the handler is a plain function, which Windows runs on a new thread.
    unsafe { SetConsoleCtrlHandler(Some(handle), 1) };
}

extern "system" fn handle(event: u32) -> i32 {
    let is_key = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
    if let Some(hear) = LISTENER.lock().unwrap_or_else(PoisonError::into_inner).as_mut() {
        hear(if is_key { INTERRUPTED } else { TERMINATED });
    }
    if !is_key {
        // When its window closes, the process ends as soon as this returns, and a search has yet to save.
        loop {
            std::thread::park();
        }
    }
    1
}

/// The shell sets the console's modes itself.
pub(super) fn restore_modes() {}

/// A batch file hears Ctrl-C for itself, unless the view took it for a key.
pub(super) fn pass_on_ctrl_c() {
    if crate::program::tui::terminal::has_swallowed_ctrl_c() {
        // SAFETY: sending this signal to the console's processes takes no pointer.
        unsafe { windows_sys::Win32::System::Console::GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0) };
    }
}

pub(super) fn exit_at_once(status: i32) -> ! {
    std::process::exit(status)
}

/// The console cannot tell whether a whole line has been typed, so the read itself waits.
pub(super) fn has_input_within(_: std::time::Duration) -> bool {
    true
}
