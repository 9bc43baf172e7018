//! Taking over the terminal, and giving it back whatever happens.

use std::io::{self, IsTerminal, Write};
use std::sync::atomic::{AtomicBool, Ordering::SeqCst};
use std::time::Duration;

use crossterm::event::{self, DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste};
use crossterm::terminal::{self, EndSynchronizedUpdate, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute, style};

use crate::render::glyphs::Paper;

static IS_TAKEN: AtomicBool = AtomicBool::new(false);

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

/// Whether there is a terminal to draw on and to read keys from.
pub(crate) fn is_available() -> bool {
    let has_keys = io::stdin().is_terminal() || std::fs::File::open("/dev/tty").is_ok();
    io::stdout().is_terminal() && has_keys && variable("TERM").is_none_or(|name| name != "dumb")
}

pub(crate) fn has_unicode() -> bool {
    let locale = ["LC_ALL", "LC_CTYPE", "LANG"].into_iter().find_map(variable);
    locale.map_or(cfg!(windows), |locale| locale.to_lowercase().replace('-', "").contains("utf8"))
}

pub(crate) fn has_colour() -> bool {
    variable("NO_COLOR").is_none() && variable("TERM").is_none_or(|name| name != "dumb")
}

pub(crate) fn is_taken() -> bool {
    IS_TAKEN.load(SeqCst)
}

/// The room for a picture on standard output.
pub(crate) fn paper() -> Paper {
    match io::stdout().is_terminal().then(terminal::size) {
        Some(Ok((columns @ 1.., rows))) => Paper {
            columns: columns.into(),
            rows: usize::from(rows).saturating_sub(4).max(4),
            unicode: has_unicode(),
        },
        _ => Paper::PLAIN,
    }
}

pub(super) fn take() -> io::Result<()> {
    IS_TAKEN.store(true, SeqCst);
    terminal::enable_raw_mode()?;
    execute!(io::stdout(), EnterAlternateScreen, cursor::Hide, event::EnableMouseCapture)?;
    execute!(io::stdout(), EnableBracketedPaste).ok();
    // Mere movement need not be reported, which saves a slow connection a good deal.
    execute!(io::stdout(), style::Print(if cfg!(unix) { "\x1b[?1003l\x1b[?1002h" } else { "" }))
}

/// Safe to call at any time, from any thread.
pub(crate) fn give_back() {
    if IS_TAKEN.swap(false, SeqCst) {
        let mut out = io::stdout().lock();
        execute!(
            out,
            EndSynchronizedUpdate,
            DisableMouseCapture,
            style::ResetColor,
            cursor::Show,
            LeaveAlternateScreen
        )
        .ok();
        execute!(out, DisableBracketedPaste).ok();
        terminal::disable_raw_mode().ok();
    }
}

/// Keys that came with the last one would otherwise replay in the next view.
pub(super) fn discard_input() {
    while event::poll(Duration::ZERO).unwrap_or(false) && event::read().is_ok() {}
}

/// Ctrl-Z, which in raw mode is only a key.
pub(super) fn suspend() -> io::Result<()> {
    give_back();
    #[cfg(unix)]
    {
        // The stop may reach this thread late, so it waits to hear that it has been continued.
        let is_continued = std::sync::Arc::new(AtomicBool::new(false));
        let listener = signal_hook::flag::register(signal_hook::consts::SIGCONT, is_continued.clone())?;
        rustix::process::kill_current_process_group(rustix::process::Signal::TSTP)?;
        // Without a shell to take over, there is no stop at all.
        for _ in (0..100).take_while(|_| !is_continued.load(SeqCst)) {
            std::thread::sleep(Duration::from_millis(10));
        }
        signal_hook::low_level::unregister(listener);
    }
    take()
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
    pub fn send(&mut self) -> io::Result<()> {
        let (frame, mut out) = (std::mem::take(&mut self.0), io::stdout().lock());
        if IS_TAKEN.load(SeqCst) {
            crossterm::queue!(out, terminal::BeginSynchronizedUpdate)?;
            out.write_all(&frame)?;
            execute!(out, EndSynchronizedUpdate)?;
        }
        Ok(())
    }
}
