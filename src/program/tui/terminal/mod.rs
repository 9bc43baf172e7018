//! Taking over the terminal, lending it to the shell, and giving it back whatever happens.

mod abilities;
#[cfg(unix)]
mod decoder;
mod output;
mod replies;
#[cfg(unix)]
mod sequence;
#[cfg_attr(unix, path = "unix.rs")]
#[cfg_attr(windows, path = "windows.rs")]
mod system;
#[cfg(any(windows, test))]
mod typed_paste;

use std::io::{self, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
};
use crossterm::terminal::{BeginSynchronizedUpdate, Clear, ClearType, EndSynchronizedUpdate};
use crossterm::terminal::{EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, queue, style};

pub(super) use self::abilities::{Device, Protocol, device};
pub(crate) use self::abilities::{
    Graphics, has_colour, has_few_colours, has_true_colour, has_unicode, is_available, paper, prefer,
};
pub(crate) use self::output::is_taken;
pub(super) use self::system::Keys;
pub(crate) use self::system::{is_foreground, is_output_blocked};
use crate::render::glyphs::Paper;

/// The columns that the pane of printed text leaves at its left.
pub(super) const PANE_MARGIN: u16 = 2;

/// How the view stands with the terminal.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Hold {
    Free,
    Taken,
    /// Taken, but the process has been stopped meanwhile, and a shell may have changed everything.
    Disturbed,
    /// Given back for a stop. The view takes it again after this time, once it is in the foreground.
    #[cfg_attr(windows, expect(dead_code, reason = "Windows has no job control"))]
    Lent(Instant),
    /// Given back because the process is ending.
    Ended,
}

/// For one that has been cut short.
const END_OF_PICTURE: &[u8] = b"\x1b\\";

static HOLD: Mutex<Hold> = Mutex::new(Hold::Free);
static WAS_TAKEN: AtomicBool = AtomicBool::new(false);
static WAS_RESIZED: AtomicBool = AtomicBool::new(false);
static HAS_CTRL_C: AtomicBool = AtomicBool::new(false);

fn hold() -> MutexGuard<'static, Hold> {
    HOLD.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The room for what a script prints, which goes to a pane while the view is open.
pub(crate) fn paper_for_scripts() -> Paper {
    let (paper, margin) = (paper(), if is_taken() { PANE_MARGIN.into() } else { 0 });
    Paper { columns: paper.columns.saturating_sub(margin), ..paper }
}

pub(crate) fn was_ever_taken() -> bool {
    WAS_TAKEN.load(SeqCst)
}

/// Whether the view was ended by Ctrl-C, which in raw mode is a key that no other process hears.
pub(crate) fn has_swallowed_ctrl_c() -> bool {
    HAS_CTRL_C.load(SeqCst)
}

pub(super) fn note_ctrl_c() {
    HAS_CTRL_C.store(true, SeqCst);
}

/// Makes a signal of Ctrl-C, for work that has not heeded the key.
pub(super) fn signal_ctrl_c() {
    note_ctrl_c();
    system::raise_interrupt();
}

pub(super) fn take() -> io::Result<()> {
    system::wait_for_foreground();
    output::start()?;
    set_up(&mut hold())
}

fn set_up(hold: &mut Hold) -> io::Result<()> {
    if *hold == Hold::Ended {
        return Ok(());
    }
    *hold = Hold::Taken;
    output::set_taken(true);
    WAS_TAKEN.store(true, SeqCst);
    system::enter_raw_mode()?;
    let mut bytes = Vec::new();
    queue!(bytes, EnterAlternateScreen, Clear(ClearType::All), cursor::Hide, EnableMouseCapture)?;
    queue!(bytes, EnableBracketedPaste).ok();
    // Mere movement need not be reported, which saves a slow connection a good deal.
    queue!(bytes, style::Print(if cfg!(unix) { "\x1b[?1003l\x1b[?1002h" } else { "" }))?;
    output::send(&bytes);
    // A shell may have read them during a stop.
    replies::forget();
    Ok(())
}

/// Asks what pictures the terminal can show, if that is not known. The replies come among the keys.
pub(super) fn ask_about_graphics() {
    let hold = hold();
    if *hold == Hold::Taken {
        abilities::questions().iter().for_each(|questions| replies::ask(questions));
    }
}

/// Likewise outside the view, and waits for the replies. It never asks while typed keys are waiting.
pub(super) fn ask_for_device() -> Option<Device> {
    let hold = hold();
    let may_ask = *hold == Hold::Free && abilities::has_questions() && abilities::has_size_in_pixels();
    let mut has_ctrl_c = false;
    if may_ask && output::start().and_then(|()| system::enter_raw_mode()).is_ok() {
        if !system::has_input() {
            abilities::questions().iter().for_each(|questions| replies::ask(questions));
            has_ctrl_c = collect_replies();
        }
        system::leave_raw_mode();
    }
    drop(hold);
    if has_ctrl_c {
        system::raise_interrupt();
    }
    device()
}

/// Replies that came after the terminal was given back would be typed into the shell. Returns whether
/// Ctrl-C ended the wait.
fn collect_replies() -> bool {
    if replies::are_owed() && replies::has_ever_come() && !output::wait(Duration::from_millis(200)) {
        output::discard();
        output::send(END_OF_PICTURE);
        replies::ask_after_loss();
    }
    let has_ctrl_c = system::read_replies(Duration::from_secs(3));
    replies::forget();
    has_ctrl_c
}

/// Keys that were typed ahead would otherwise go to the next view, or answer the next question.
pub(crate) fn discard_input() {
    collect_replies();
    system::discard_input();
}

/// Takes the terminal again after a stop, if it is time. Returns whether the screen is now blank.
pub(super) fn retake() -> io::Result<bool> {
    let mut hold = hold();
    let is_due = match *hold {
        Hold::Lent(until) => Instant::now() >= until,
        other => other == Hold::Disturbed,
    };
    if is_due && is_foreground() { set_up(&mut hold).map(|()| true) } else { Ok(false) }
}

/// Waits only briefly for a terminal that has stopped reading.
fn restore(hold: &mut Hold, next: Hold) {
    if matches!(*hold, Hold::Taken | Hold::Disturbed) {
        collect_replies();
        let mut bytes = device().map(Device::end).unwrap_or_default();
        queue!(bytes, EndSynchronizedUpdate, DisableMouseCapture, style::ResetColor, cursor::Show).ok();
        queue!(bytes, LeaveAlternateScreen, DisableBracketedPaste).ok();
        output::send(&bytes);
        if !output::wait(Duration::from_secs(1)) {
            // Unread frames make room, so that the terminal recovers if it ever reads again.
            output::discard();
            system::discard_output();
            output::send(if device().is_some() { END_OF_PICTURE } else { b"" });
            output::send(&bytes);
            output::wait(Duration::from_millis(300));
        }
        system::leave_raw_mode();
        output::set_taken(false);
    }
    if *hold != Hold::Ended {
        *hold = next;
    }
}

/// Safe to call at any time, from any thread.
pub(crate) fn give_back() {
    restore(&mut hold(), Hold::Free);
}

pub(crate) fn give_back_for_good() {
    restore(&mut hold(), Hold::Ended);
}

/// Gives the terminal back, and has `stop` stop the process.
#[cfg(unix)]
pub(crate) fn lend(stop: impl FnOnce()) {
    let mut hold = hold();
    let is_open = !matches!(*hold, Hold::Free | Hold::Ended);
    restore(&mut hold, Hold::Free);
    stop();
    if is_open {
        // The stop may come a little late, or, without a shell to take over, not at all.
        *hold = Hold::Lent(Instant::now() + Duration::from_secs(1));
    }
}

/// The process has been continued after a stop, perhaps one that it was not told of.
#[cfg(unix)]
pub(crate) fn note_continued() {
    let mut hold = hold();
    *hold = match *hold {
        Hold::Taken => Hold::Disturbed,
        Hold::Lent(_) => Hold::Lent(Instant::now()),
        other => other,
    };
}

/// Safe to call in a signal.
#[cfg(unix)]
pub(crate) fn note_resized() {
    WAS_RESIZED.store(true, SeqCst);
}

/// Whether the terminal has been resized since this was last asked. It may have lost what it showed, even if it is back
/// at the same size.
pub(super) fn take_resized() -> bool {
    WAS_RESIZED.swap(false, SeqCst)
}

/// Ctrl-Z, which in raw mode is only a key.
pub(super) fn suspend() {
    #[cfg(unix)]
    lend(system::stop_job);
}

/// Whether the terminal is the view's, and has read the last frame.
pub(super) fn is_ready_for_frame() -> io::Result<bool> {
    Ok(output::is_idle()? && !replies::is_behind() && *hold() == Hold::Taken)
}

/// Standard output that sends a frame in one piece, and nothing once the terminal is given back.
#[derive(Default)]
pub(super) struct Frames(Vec<u8>);

impl Write for Frames {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Frames {
    /// After a frame with pictures, few others follow until it has been shown.
    pub fn send(&mut self, has_pictures: bool) -> io::Result<()> {
        let mut frame = Vec::new();
        queue!(frame, BeginSynchronizedUpdate)?;
        frame.append(&mut self.0);
        queue!(frame, EndSynchronizedUpdate)?;
        let hold = hold();
        if *hold == Hold::Taken {
            output::send(&frame);
            if has_pictures {
                replies::ask_for_receipt();
            }
        }
        Ok(())
    }
}
