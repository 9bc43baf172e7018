//! Choosing a built-in pattern.

use crossterm::event::{KeyCode, KeyEvent};
use tui_input::Input;

use super::prompt;
use crate::catalog::{self, Entry};
use crate::error::Result;
use crate::program::tui::link::PickUp;
use crate::program::tui::screen::{Panel, Screen};

#[derive(Default)]
pub(in crate::program::tui) struct Picker {
    pub search: Input,
    pub chosen: usize,
}

impl Picker {
    pub fn matches(&self) -> Vec<&'static Entry> {
        catalog::search(self.search.value())
    }

    pub(super) fn search_for(&mut self, text: &str) {
        prompt::insert(&mut self.search, text);
        self.chosen = 0;
    }
}

/// Where a key moves the choice in a list, if it is such a key.
pub(super) fn moved(chosen: usize, length: usize, key: KeyEvent) -> Option<usize> {
    let by = match key.code {
        KeyCode::Up | KeyCode::BackTab => -1,
        KeyCode::Down | KeyCode::Tab => 1,
        KeyCode::PageUp => -10,
        KeyCode::PageDown => 10,
        _ => return None,
    };
    Some(chosen.saturating_add_signed(by).min(length.saturating_sub(1)))
}

impl Screen<'_> {
    pub(super) fn type_in_picker(&mut self, mut picker: Picker, key: KeyEvent) -> Result<()> {
        let matches = picker.matches();
        picker.chosen = match key.code {
            KeyCode::Esc => return Ok(()),
            KeyCode::Enter if let Some(entry) = matches.get(picker.chosen) => {
                self.pick_up(PickUp::Pattern(entry.pattern()?));
                return Ok(());
            }
            _ if let Some(chosen) = moved(picker.chosen, matches.len(), key) => chosen,
            _ => {
                prompt::edit(&mut picker.search, key);
                0
            }
        };
        self.panel = Panel::Picker(picker);
        Ok(())
    }
}
