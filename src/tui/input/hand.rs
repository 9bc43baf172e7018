//! Selecting cells, and holding a pattern before it is placed.

use std::time::Duration;

use crate::budget::Budget;
use crate::error::{Result, bail};
use crate::geometry::Bounds;
use crate::int::Int;
use crate::pattern::Pattern;
use crate::script::values;
use crate::text::counted;
use crate::tui::camera::middle;
use crate::tui::keymap::{Action, Mode};
use crate::tui::link::Command;
use crate::tui::screen::{Hand, Panel, Screen};

/// Terminals drop longer clipboard messages.
const MAX_CLIPBOARD_BYTES: usize = 500_000;

/// The keys wait for work on this thread, so it must be short.
fn briefly<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    match Budget::new().with_timeout(Duration::from_secs(3)).run(work) {
        Err(error) if error.is_stop() => {
            bail!("that pattern is too large to handle here; use a script or a file")
        }
        result => result,
    }
}

impl Screen<'_> {
    pub(in crate::tui) fn selection(&self) -> Option<Bounds> {
        let Hand::Selection(corner) = &self.hand else { return None };
        let [(x, width), (y, height)] = [0, 1].map(|axis| {
            let (a, b) = (&corner[axis], &self.camera.cursor[axis]);
            (a.min(b).clone(), a.max(b) - a.min(b) + 1.into())
        });
        Some(Bounds { x, y, width, height })
    }

    /// Where the top-left of the pattern in hand is, with its middle under the cursor.
    pub(in crate::tui) fn corner_of(&self, pattern: &Pattern) -> [Int; 2] {
        let size = pattern.bounds().map(|bounds| [bounds.width, bounds.height]).unwrap_or_default();
        [0, 1].map(|axis| Int(&self.camera.cursor[axis].0 - (&size[axis].0 >> 1)))
    }

    fn take_selection(&mut self) -> Result<Pattern> {
        let area = self.selection().map(|bounds| bounds.to_rect()).transpose()?.unwrap_or_default();
        self.hand = Hand::Empty;
        let cells = briefly(|| self.scene.snapshot.crop(area.x, area.y, area.width, area.height))?;
        if cells.tree.is_empty() {
            bail!("the selection has no live cells");
        }
        Ok(cells)
    }

    pub(super) fn pick_up(&mut self, pattern: &Pattern) -> Result<()> {
        if pattern.tree.is_empty() {
            bail!("the pattern has no live cells");
        }
        self.hand = Hand::Pattern(briefly(|| pattern.at(0, 0))?);
        Ok(())
    }

    pub(super) fn use_clipboard(&mut self, action: Action) -> Result<()> {
        if action == Action::Paste {
            let Some(copied) = self.link.lock().clipboard.clone() else {
                bail!("nothing has been copied; M marks a selection")
            };
            return self.pick_up(&copied);
        }
        let cells = self.take_selection()?;
        if action != Action::Copy {
            self.link.send(Command::Erase(cells.clone()));
        }
        if action != Action::Delete {
            self.to_copy =
                briefly(|| cells.at(0, 0)?.to_rle()).ok().filter(|rle| rle.len() <= MAX_CLIPBOARD_BYTES);
            let reach =
                if self.to_copy.is_some() { "also to the clipboard" } else { "too many for the clipboard" };
            self.link.tell(
                format!("Copied {}, {reach}; V pastes them", counted(cells.population(), "cell")),
                false,
            );
            self.link.lock().clipboard = Some(cells);
        }
        Ok(())
    }

    pub(super) fn turn_in_hand(&mut self, action: Action) -> Result<()> {
        if let Hand::Selection(_) = self.hand {
            let cells = self.take_selection()?;
            self.pick_up(&cells)?;
            if let Some(bounds) = cells.bounds() {
                self.camera.put_cursor(middle(&bounds));
            }
            // It stays on the clipboard in case it is put away.
            self.link.lock().clipboard = Some(cells.clone());
            self.link.send(Command::Erase(cells));
        }
        if let Hand::Pattern(pattern) = &mut self.hand {
            *pattern = briefly(|| match action {
                Action::FlipX => pattern.flip_x(),
                Action::FlipY => pattern.flip_y(),
                _ => pattern.rotate(90),
            })?;
        }
        Ok(())
    }

    pub(super) fn put_down(&mut self, keeps_copy: bool) -> Result<()> {
        let Hand::Pattern(pattern) = &self.hand else { return Ok(()) };
        let [x, y] = self.corner_of(pattern);
        self.link.send(Command::Place(briefly(|| pattern.at(x, y))?));
        if !keeps_copy {
            self.hand = Hand::Empty;
        }
        Ok(())
    }

    pub(super) fn receive_paste(&mut self, text: &str) -> Result<()> {
        let mode = self.mode();
        match &mut self.panel {
            Panel::Prompt(prompt) => super::prompt::insert(&mut prompt.input, text),
            Panel::Picker(picker) => picker.search_for(text),
            _ if mode == Mode::Script => {}
            panel => {
                *panel = Panel::None;
                let pattern: Pattern = briefly(|| text.parse())?;
                self.link.send(Command::Stop);
                self.pick_up(&pattern)?;
                let warnings: String =
                    pattern.warnings().iter().map(|warning| format!("\nwarning: {warning}")).collect();
                self.link
                    .tell(format!("Pasted {}; Enter places it{warnings}", values::size(&pattern)), false);
            }
        }
        Ok(())
    }
}
