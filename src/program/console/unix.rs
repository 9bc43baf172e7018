//! Unix's signals and job control.

use std::ffi::c_int;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use rustix::process::{self, Signal};
use rustix::stdio::{stderr, stdin};
use rustix::termios::{self, OptionalActions, Termios};
use signal_hook::consts::{SIGCONT, SIGHUP, SIGINT, SIGQUIT, SIGSTOP, SIGTERM, SIGTSTP};
use signal_hook::consts::{SIGTTIN, SIGTTOU, SIGWINCH, SIGXFSZ};
use signal_hook::iterator::Signals;
use signal_hook::low_level;

use crate::program::tui::terminal;

/// The terminal's modes at the start. The REPL's line editor changes them too.
static MODES: OnceLock<Termios> = OnceLock::new();
static HAS_SIGINT: AtomicBool = AtomicBool::new(false);
static IS_TERMINATED: AtomicBool = AtomicBool::new(false);
/// A stop is waiting for the view to give the terminal back.
static WANTS_STOP: AtomicBool = AtomicBool::new(false);

/// Calls `hear`, on a thread of its own, with the exit status of each signal that asks for an end.
pub(super) fn listen(mut hear: impl FnMut(i32) + Send + 'static) {
    if let (true, Ok(modes)) = (owns_input(), termios::tcgetattr(stdin())) {
        MODES.get_or_init(|| modes);
    }
    let handle = |signals: &[c_int], handler: fn()| {
        for &signal in signals.iter().filter(|&&signal| is_heeded(signal)) {
            // SAFETY: the handlers below use only atomics and system calls that are safe in a signal.
            unsafe { low_level::register(signal, handler) }.ok();
        }
    };
    // A write past `ulimit -f` then fails as one to a full disk does.
    handle(&[SIGXFSZ], || {});
    handle(&[SIGWINCH], terminal::note_resized);
    handle(&[SIGTTIN, SIGTTOU], stop_in_background);
    handle(&[SIGTSTP], || {
        if terminal::is_taken() { WANTS_STOP.store(true, SeqCst) } else { stop_outside_view() }
    });

    let heeded = [SIGINT, SIGTERM, SIGHUP, SIGQUIT, SIGTSTP, SIGCONT].into_iter();
    let Ok(mut signals) = Signals::new(heeded.filter(|&signal| is_heeded(signal))) else { return };
    handle(&[SIGINT], || HAS_SIGINT.store(true, SeqCst));
    handle(&[SIGTERM, SIGHUP, SIGQUIT], || IS_TERMINATED.store(true, SeqCst));
    std::thread::spawn(move || {
        for signal in &mut signals {
            match signal {
                // In raw mode no key sends this, so whoever did can also continue the process.
                SIGTSTP if WANTS_STOP.swap(false, SeqCst) => {
                    terminal::lend(|| drop(low_level::raise(SIGSTOP)))
                }
                SIGTSTP => {}
                SIGCONT => terminal::note_continued(),
                _ => hear(128 + signal),
            }
        }
    });
}

/// A signal that the parent process left ignored, as `nohup` does, stays ignored. SIGINT is the exception:
/// a shell script starts every background job with it ignored, and may still stop one with `kill -INT`.
fn is_heeded(signal: c_int) -> bool {
    signal == SIGINT || !is_ignored(signal)
}

fn is_ignored(signal: c_int) -> bool {
    // SAFETY: zeros are a valid `sigaction`, and without a new action the call only reads the old one.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}

/// Whether standard input's modes can be changed without being stopped for it.
fn owns_input() -> bool {
    termios::tcgetpgrp(stdin()).ok().is_none_or(|job| job == process::getpgrp())
}

/// Stops a background job that uses the terminal, unless it has been told to end. `kill` continues a
/// stopped job, which would otherwise stop again before it had ended.
fn stop_in_background() {
    if !IS_TERMINATED.load(SeqCst) {
        low_level::raise(SIGSTOP).ok();
    }
    // Another thread may be about to hear the signal.
    std::thread::sleep(Duration::from_millis(50));
}

/// Stops within the handler, since the line editor expects its own Ctrl-Z to have stopped it.
fn stop_outside_view() {
    static IS_STOPPING: AtomicBool = AtomicBool::new(false);
    if IS_STOPPING.swap(true, SeqCst) {
        return;
    }
    let editors_modes = restore_modes();
    // SAFETY: zeros are a valid `sigaction` (the default one) and `sigset_t`; the handler is put back.
    unsafe {
        let (mut handler, mut signals) = std::mem::zeroed();
        libc::sigaction(SIGTSTP, &std::mem::zeroed(), &mut handler);
        libc::sigemptyset(&mut signals);
        libc::sigaddset(&mut signals, SIGTSTP);
        libc::pthread_sigmask(libc::SIG_UNBLOCK, &signals, std::ptr::null_mut());
        // Unlike SIGSTOP, this does nothing where there is no shell to continue the process.
        libc::raise(SIGTSTP);
        libc::sigaction(SIGTSTP, &handler, std::ptr::null_mut());
    }
    if let Some(modes) = editors_modes {
        termios::tcsetattr(stdin(), OptionalActions::Now, &modes).ok();
        rustix::io::write(stderr(), b"\x1b[?2004h").ok();
    }
    IS_STOPPING.store(false, SeqCst);
}

/// Undoes the line editor's modes if it has set them, and returns them.
pub(super) fn restore_modes() -> Option<Termios> {
    let (first, now) = (MODES.get()?, termios::tcgetattr(stdin()).ok()?);
    (now.local_modes != first.local_modes && owns_input()).then(|| {
        termios::tcsetattr(stdin(), OptionalActions::Now, first).ok();
        rustix::io::write(stderr(), b"\x1b[?2004l\n").ok();
        now
    })
}

/// Dies of SIGINT if there has been a Ctrl-C. A shell reports 130 either way, but only then ends its loop.
pub(super) fn pass_on_ctrl_c() {
    let is_swallowed = terminal::has_swallowed_ctrl_c();
    if is_swallowed && terminal::is_foreground() {
        // The rest of the job hears it, as it would have from a terminal that was not raw.
        process::kill_current_process_group(Signal::INT).ok();
    }
    if is_swallowed || HAS_SIGINT.load(SeqCst) {
        low_level::emulate_default_handler(SIGINT).ok();
    }
}

/// Without flushing standard output, which might wait for ever.
pub(super) fn exit_at_once(status: i32) -> ! {
    low_level::exit(status)
}

/// Whether a read of standard input would return at once. It waits at most this long.
pub(super) fn has_input_within(time: Duration) -> bool {
    // Unlike `poll`, this takes a terminal on macOS too.
    let mut wanted = [filedescriptor::pollfd { fd: 0, events: filedescriptor::POLLIN, revents: 0 }];
    filedescriptor::poll(&mut wanted, Some(time)).is_ok_and(|ready| ready > 0)
}
