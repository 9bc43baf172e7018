//! What a script does with the view: paced steps, waits, captions and printed text.

use std::time::{Duration, Instant};

use super::{View, sliders};
use crate::budget;
use crate::error::{ErrorKind, Result};
use crate::geometry::{Bounds, Cell};
use crate::int::Int;
use crate::program::tui::link::pace::{FRAME, Speed};
use crate::program::tui::link::{Activity, Command, Cue, Notice};
use crate::script::{Copied, Host, Outcome, Runtime, Viewer};
use crate::text::{one_line, shorten};

impl View {
    /// Waits for one command or for the deadline. Returns whether the script may go on.
    fn wait(&self, runtime: Runtime<'_>, deadline: Instant) -> Outcome<bool> {
        self.react(|| runtime.measure())?;
        let deadline = Some(deadline).filter(|_| !self.is_paused.get());
        self.publish_until(runtime.host, deadline.map(|deadline| deadline.max(Instant::now())));
        let received = self.link.receive(deadline);
        budget::check()?;
        let Some((command, cursor)) = received else {
            return Ok(deadline.is_some_and(|deadline| Instant::now() >= deadline));
        };
        let was_paused = self.is_paused.get();
        match command {
            Command::ToggleRun => self.is_paused.set(!was_paused),
            Command::Step if was_paused => return Ok(true),
            Command::Step => self.is_paused.set(true),
            Command::Slide(name, slide) => sliders::slide(runtime.host, &name, slide)?,
            Command::Select(area) => self.take_selection(runtime.host, area),
            Command::Run(code) => {
                self.key_cursor.set(cursor);
                if let Err(error) = self.react(|| self.run_code(runtime, code)) {
                    budget::check()?;
                    self.show_error(&error);
                }
                self.key_cursor.set(None);
            }
            _ => {}
        }
        self.link.show(|scene| scene.activity = Activity::Script { paused: self.is_paused.get() });
        Ok(false)
    }

    fn record(&self, text: &str, is_warning: bool) -> bool {
        if !self.is_open() {
            if is_warning {
                self.greet_with(&format!("warning: {text}"));
            }
            return false;
        }
        self.transcript.borrow_mut().push((text.into(), is_warning));
        self.link.show(|scene| {
            if is_warning || self.is_answering.get() {
                let Notice { text: shown, .. } = scene.notice.get_or_insert_default();
                if shown.len() < 1 << 16 {
                    shown.extend([if shown.is_empty() { "" } else { "\n" }, &shorten(text, 1 << 16)]);
                }
                return;
            }
            scene.printed.push(text);
        });
        true
    }
}

impl Viewer for View {
    fn open(&self, host: &Host) -> Result<()> {
        self.go_live(host);
        self.open_as(host, Activity::Script { paused: false })
    }

    fn play(&self, runtime: Runtime<'_>) -> Result<()> {
        if self.file_run.get().is_some() {
            return Ok(());
        }
        let was_open = self.is_open();
        let exit = self.game(runtime);
        if !was_open {
            self.close(runtime.host);
        } else if !self.is_reacting.get() {
            self.link.show(|scene| scene.activity = Activity::Script { paused: false });
        }
        if exit.as_ref().is_err_and(|error| error.kind() == ErrorKind::Interrupted) {
            self.link.budget.interrupt();
        }
        exit
    }

    fn autostart(&self) {
        self.starts_running.set(true);
    }

    fn is_pacing(&self) -> bool {
        self.is_open() && !self.is_reacting.get()
    }

    fn step(&self, runtime: Runtime<'_>, generations: &Int) -> Outcome<()> {
        let mut remaining = generations.clone();
        while remaining > 0 {
            let (due, count) = self.pacer.borrow().next(self.link.lock().scene.speed, Some(&remaining));
            if self.wait(runtime, due)? {
                let (due, count) =
                    if self.is_paused.get() { (Instant::now(), 1.into()) } else { (due, count) };
                let before = runtime.host.world.board().generation();
                let has_handler = runtime.is_watched();
                self.paced_step(runtime, &self.pacer, (due, count.clone()))?;
                // A handler may have changed the generation, but its steps are never cut short.
                remaining = remaining
                    - if has_handler { count } else { runtime.host.world.board().generation() - before };
            }
        }
        Ok(())
    }

    fn sleep(&self, runtime: Runtime<'_>, time: Duration) -> Outcome<()> {
        let end = Instant::now() + time;
        while self.is_pacing() && !self.wait(runtime, end)? {}
        // In the game the keys wait their turn.
        while self.is_open() && self.is_reacting.get() && Instant::now() < end {
            self.publish(runtime.host);
            budget::check()?;
            std::thread::sleep(FRAME.min(end.saturating_duration_since(Instant::now())));
        }
        Ok(())
    }

    fn refresh(&self, host: &Host) {
        // An item of `parallel_map` has no viewer, and its board is not the one to show.
        // Nor is one that a handler only visits, which could move the camera.
        if self.is_open() && host.viewer().is_some() && (self.is_pacing() || self.shows_current_board(host)) {
            self.publish_until(host, Some(Instant::now()));
        }
    }

    fn print(&self, text: &str) -> bool {
        self.record(text, false)
    }

    fn warn(&self, text: &str) -> bool {
        self.record(text, true)
    }

    fn say(&self, caption: &str) {
        self.link.show(|scene| scene.caption = Some(one_line(caption)));
    }

    fn set_speed(&self, generations_per_second: f64) {
        let speed =
            if generations_per_second == 0.0 { Speed::UNLIMITED } else { Speed(generations_per_second) };
        self.link.show(|scene| scene.speed = speed);
    }

    fn look(&self, x: Int, y: Int) {
        self.has_aimed.set(true);
        self.link.cue(Cue::Look(x, y));
    }

    fn fit(&self, host: &Host, place: Option<Bounds>) {
        // A new grid that was shown later would move the view again.
        if self.is_open() {
            self.publish(host);
        }
        self.has_aimed.set(true);
        self.link.cue(place.map_or(Cue::Fit, Cue::Frame));
    }

    fn fill_screen(&self) {
        self.link.show(|scene| scene.is_fullscreen = self.is_pacing());
    }

    fn size(&self) -> Option<(u16, u16)> {
        crossterm::terminal::size().ok().filter(|_| self.is_open())
    }

    fn may_copy(&self) -> bool {
        self.may_copy.get()
    }

    fn copy(&self, host: &Host, copied: Copied) -> Result<()> {
        self.copy_to_clipboard(host, copied)
    }

    fn cursor(&self) -> Option<Cell> {
        self.key_cursor.get().or(self.link.lock().cursor).filter(|_| self.is_open())
    }
}
