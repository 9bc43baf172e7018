//! The loop of the terminal's thread, which reads keys and sends frames.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use crossterm::clipboard::CopyToClipboard;
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;

use super::draw;
use super::link::Link;
use super::link::pace::FRAME;
use super::screen::Screen;
use super::terminal::{self, Frames, Keys};
use super::theme::{Look, Theme};

/// How often the scene and the size are looked at while the scene may change, and while it will not.
const BUSY_POLL: Duration = Duration::from_millis(4);
const IDLE_POLL: Duration = Duration::from_millis(100);

pub(super) fn run(link: &Arc<Link>, theme: Theme, max_memory: usize) {
    /// Without a screen, nothing else could end the game.
    struct InterruptOnExit<'a>(&'a Link);
    impl Drop for InterruptOnExit<'_> {
        fn drop(&mut self) {
            if !self.0.lock().is_closing {
                self.0.interrupt();
            }
        }
    }
    let _guard = InterruptOnExit(link);
    let mut screen = Screen::new(link.clone(), Look::new(theme));
    screen.pictures.max_memory = Some(max_memory);
    serve(&mut screen, Keys::new(max_memory / 8)).ok();
}

fn serve(screen: &mut Screen, mut keys: Keys) -> io::Result<()> {
    let open = || Terminal::new(CrosstermBackend::new(Frames::default()));
    let (mut display, mut asked_at) = (open()?, None);
    let (mut is_stale, mut drawn, mut was_waiting) = (true, Instant::now() - FRAME, false);
    loop {
        let (is_idle, is_closing, to_copy) = {
            let mut state = screen.link.lock();
            (state.is_idle, state.is_closing, state.to_copy.take())
        };
        if let Some(text) = to_copy {
            let mut message = Frames::default();
            crossterm::queue!(message, CopyToClipboard::to_clipboard_from(text))?;
            message.send(false)?;
        }
        if is_closing {
            return Ok(());
        }
        if terminal::retake()? {
            (display, is_stale, asked_at) = (open()?, true, None);
            screen.pictures.forget();
        }
        if terminal::take_resized() {
            let area = display.size()?.into();
            display.resize(area)?;
            screen.pictures.send_again();
            is_stale = true;
        }
        let size = display.size()?;
        if asked_at.replace(size) != Some(size) {
            terminal::ask_about_graphics();
        }
        is_stale |= std::mem::replace(&mut screen.device, terminal::device()) != screen.device;
        is_stale |= screen.catch_up(size)
            | (std::mem::replace(&mut was_waiting, screen.is_kept_waiting()) != was_waiting);
        while screen.handle_backlog() {
            screen.catch_up(size);
            is_stale = true;
        }
        // A slow terminal gets fewer frames, and not a queue of old ones.
        if is_stale && drawn.elapsed() >= FRAME - BUSY_POLL && terminal::is_ready_for_frame()? {
            (is_stale, drawn) = (false, Instant::now());
            let area = display.draw(|frame| draw::screen(screen, frame))?.area;
            let frames = display.backend_mut().writer_mut();
            let has_pictures = screen.pictures.write(area, frames)?;
            frames.send(has_pictures)?;
        }
        let is_resting =
            is_idle && screen.awaited.is_none() && !screen.has_left && (!is_stale || !terminal::is_taken());
        // A show may run for hours, and nobody is waiting for the answer to a key.
        let busy_poll = if screen.scene.is_fullscreen { FRAME } else { BUSY_POLL };
        for event in keys.read(if is_resting { IDLE_POLL } else { busy_poll })? {
            // A key means what it does in the newest scene.
            screen.catch_up(size);
            screen.receive(event);
            (is_stale, screen.first_cues) = (true, None);
        }
    }
}
