//! Which events are handled at once, and which wait their turn.
//!
//! What a key means depends on the selection, the hand and a script's handlers, so while a command may be changing
//! those, keys typed ahead wait. Those that stop something never do.

use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode, KeyModifiers, MouseEventKind};

use crate::error::Result;
use crate::program::tui::keymap::{self, Action};
use crate::program::tui::screen::Screen;
use crate::program::tui::terminal;

/// Work that has ignored a Ctrl-C for this long is ended by the next.
const INTERRUPT_GRACE: Duration = Duration::from_millis(500);

impl Screen {
    /// Takes an event as it arrives.
    pub(crate) fn receive(&mut self, event: Result<Event>) {
        let key = event.as_ref().ok().and_then(Event::as_key_event).filter(|key| !key.is_release());
        let has_panel = self.has_box_to_close() || self.panel.is_some();
        match key.map(|key| (key.code, key.modifiers)) {
            Some((KeyCode::Char('c'), KeyModifiers::CONTROL)) => self.interrupt(),
            Some((KeyCode::Char('z'), KeyModifiers::CONTROL)) => terminal::suspend(),
            Some((KeyCode::Esc, _)) if self.is_kept_waiting() && !has_panel => self.cancel(),
            _ if self.backlog.is_empty() && (self.can_handle() || self.is_looking_around(&event)) => {
                self.handle(event)
            }
            _ => self.backlog.push_back(event),
        }
    }

    /// Handles the oldest event that has waited, if its turn has come. Returns whether it has.
    pub(crate) fn handle_backlog(&mut self) -> bool {
        let event = if self.can_handle() { self.backlog.pop_front() } else { None };
        event.map(|event| self.handle(event)).is_some()
    }

    fn can_handle(&self) -> bool {
        // A script may carry on in the view after its game has been left, and the keys are then its.
        (!self.has_left || self.scene.question.is_some()) && self.awaited.is_none()
    }

    /// Someone who can see that they are waiting means what the screen shows, and may move the view meanwhile.
    fn is_looking_around(&self, event: &Result<Event>) -> bool {
        use Action::*;
        let moves_view = match event {
            Ok(Event::Key(key)) if self.taken_name(*key).is_none() => keymap::find(self.mode(), *key)
                .is_some_and(|binding| {
                    matches!(
                        binding.action,
                        Faster | Slower | ZoomIn | ZoomOut | Fit | Follow | Pan | Graph | Pane | Scroll
                    )
                }),
            Ok(Event::Mouse(mouse)) => {
                matches!(mouse.kind, MouseEventKind::ScrollUp | MouseEventKind::ScrollDown)
            }
            _ => false,
        };
        moves_view && self.is_kept_waiting() && !self.has_left
    }

    fn interrupt(&mut self) {
        if !self.link.budget.is_interrupted() {
            self.interrupted = Some(Instant::now());
        } else if self.interrupted.is_none_or(|time| time.elapsed() > INTERRUPT_GRACE) {
            return terminal::signal_ctrl_c();
        }
        if self.is_kept_waiting() {
            return self.cancel();
        }
        terminal::note_ctrl_c();
        self.link.interrupt();
    }

    /// Stops the command under way, and drops those that were typed on the strength of it.
    fn cancel(&mut self) {
        self.backlog.clear();
        self.has_left = false;
        self.link.forget_commands();
        self.link.budget.interrupt();
    }
}
