//! The keys that select cells and handle a pattern. The work itself is left to the board's thread.

use crate::error::Result;
use crate::geometry::{Bounds, Rect};
use crate::program::tui::keymap::{Action, Mode};
use crate::program::tui::link::{Command, Handling, PickUp};
use crate::program::tui::screen::{Awaited, Hand, Panel, Screen};
use crate::tree::Turn;

impl Screen<'_> {
    pub(in crate::program::tui) fn selection(&self) -> Option<Bounds> {
        let Hand::Selection(corner) = &self.hand else { return None };
        let [(x, width), (y, height)] = [0, 1].map(|axis| {
            let (a, b) = (&corner[axis], &self.camera.cursor[axis]);
            (a.min(b).clone(), a.max(b) - a.min(b) + 1.into())
        });
        Some(Bounds { x, y, width, height })
    }

    fn take_selection(&mut self) -> Result<Rect> {
        let area = self.selection().map(|bounds| bounds.to_rect()).transpose()?.unwrap_or_default();
        self.hand = Hand::Empty;
        Ok(area)
    }

    fn request(&self, handling: Handling) {
        self.link.send(Command::Handle(handling));
    }

    pub(super) fn pick_up(&mut self, source: PickUp) {
        self.awaited = Some(match source {
            PickUp::Selection(_) => Awaited::Selection,
            #[cfg(feature = "solver")]
            PickUp::Predecessor(_) => Awaited::Selection,
            _ => Awaited::Pattern,
        });
        self.link.send(Command::PickUp(source));
    }

    #[cfg(feature = "solver")]
    pub(super) fn ask_for_predecessor(&mut self) -> Result<()> {
        let area = self.selection().map(|_| self.take_selection()).transpose()?;
        self.pick_up(PickUp::Predecessor(area));
        Ok(())
    }

    pub(super) fn use_selection(&mut self, handling: fn(Rect) -> Handling) -> Result<()> {
        let area = self.take_selection()?;
        self.request(handling(area));
        Ok(())
    }

    pub(super) fn turn_in_hand(&mut self, action: Action) -> Result<()> {
        if let Hand::Selection(_) = self.hand {
            let area = self.take_selection()?;
            self.put_away();
            self.pick_up(PickUp::Selection(area));
        }
        self.request(Handling::Turn(match action {
            Action::FlipX => Turn::FLIP_X,
            Action::FlipY => Turn::FLIP_Y,
            _ => Turn::CLOCKWISE,
        }));
        Ok(())
    }

    pub(super) fn put_down(&mut self, keeps_copy: bool) {
        if let Hand::Pattern = self.hand {
            self.request(Handling::Place(self.camera.cursor.clone()));
            if !keeps_copy {
                self.put_away();
            }
        }
    }

    pub(super) fn put_away(&mut self) {
        self.hand = Hand::Empty;
        self.request(Handling::PutAway);
    }

    pub(super) fn receive_paste(&mut self, text: String) {
        let mode = self.mode();
        match &mut self.panel {
            Panel::Prompt(prompt) => super::prompt::insert(&mut prompt.input, &text),
            Panel::Picker(picker) => picker.search_for(&text),
            Panel::Browser(browser) => browser.paste(&text, self.link),
            _ if mode == Mode::Script => {}
            panel => {
                *panel = Panel::None;
                self.pick_up(PickUp::Text(text));
            }
        }
    }
}
