//! Moving a model's sliders with keys and the mouse. Neither stops a run.

use crossterm::event::{KeyCode, KeyEvent, MouseButton, MouseEvent, MouseEventKind};
use ratatui::layout::Rect;

use crate::program::tui::keymap;
use crate::program::tui::link::Command;
use crate::program::tui::link::slide::Slide;
use crate::program::tui::screen::Screen;

/// The one that goes to the sliders, and back.
pub(super) fn is_their_key(key: KeyEvent) -> bool {
    keymap::names(key).iter().any(|name| name.eq_ignore_ascii_case("e"))
}

impl Screen {
    /// Takes a key while the sliders have the keys. Returns whether it is one of theirs.
    pub(super) fn press_on_sliders(&mut self, key: KeyEvent) -> bool {
        let (count, dashboard) = (self.scene.sliders().len(), &mut self.dashboard);
        let steps = if key.modifiers.is_empty() { Slide::Steps } else { Slide::FineSteps };
        dashboard.chosen = dashboard.chosen.min(count - 1);
        match key.code {
            KeyCode::Up => dashboard.chosen = (dashboard.chosen + count - 1) % count,
            KeyCode::Down => dashboard.chosen = (dashboard.chosen + 1) % count,
            KeyCode::Left => self.slide(steps(-1)),
            KeyCode::Right => self.slide(steps(1)),
            KeyCode::Home => self.slide(Slide::ToStart),
            _ if key.code == KeyCode::Esc || is_their_key(key) => dashboard.has_keys = false,
            _ => return false,
        }
        true
    }

    /// Returns whether the event was the dashboard's. A drag stays with where it began.
    pub(super) fn point_at_dashboard(&mut self, MouseEvent { kind, column, row, .. }: MouseEvent) -> bool {
        let to = |track: Rect| {
            Slide::To((f64::from(column) - f64::from(track.x)) / f64::from(track.width.max(2) - 1))
        };
        match (kind, self.dashboard.dragged.take()) {
            (MouseEventKind::Drag(_), Some(track)) => {
                self.dashboard.dragged = Some(track);
                self.slide(to(track));
                return true;
            }
            (MouseEventKind::Up(_), Some(_)) => {
                self.link.send(Command::EndStroke);
                return true;
            }
            _ if self.drag.is_some() || !self.dashboard.area.contains((column, row).into()) => return false,
            _ => {}
        }
        // The ends are easier to hit with a column to spare.
        let is_near =
            |track: &Rect| track.y == row && (track.x.saturating_sub(1)..=track.right()).contains(&column);
        let Some(&(track, index)) = self.dashboard.tracks.iter().find(|(track, _)| is_near(track)) else {
            return true;
        };
        let slide = match kind {
            MouseEventKind::Down(MouseButton::Left) => to(*self.dashboard.dragged.insert(track)),
            MouseEventKind::ScrollUp => Slide::Steps(1),
            MouseEventKind::ScrollDown => Slide::Steps(-1),
            _ => return true,
        };
        self.dashboard.chosen = index;
        self.slide(slide);
        true
    }

    fn slide(&self, slide: Slide) {
        if let Some((param, _)) = self.scene.sliders().get(self.dashboard.chosen) {
            self.link.send(Command::Slide(param.name.clone(), slide));
        }
    }
}
