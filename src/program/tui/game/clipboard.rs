//! Copying cells or text to the terminal's clipboard.

use std::io::Cursor;

use crossterm::clipboard::CopyToClipboard;

use super::View;
use super::editing::selected_cells;
use crate::error::{Result, bail};
use crate::format::{Format, stream_error};
use crate::pattern::Pattern;
use crate::script::{Copied, Host};
use crate::text::{counted, grouped, visible};

/// Terminals drop a clipboard message of over 1,000 to 100,000 bytes, and say nothing. Base 64 adds a third.
const SURE_BYTES: usize = 740;
const MAX_BYTES: usize = 74_000;
/// The RLE of more cells than this is not worth trying.
const MAX_CELLS: i64 = 1 << 22;

impl View {
    /// Lets the code that `work` runs use the clipboard, or not.
    pub fn allowing_copy<T>(&self, is_allowed: bool, work: impl FnOnce() -> T) -> T {
        let before = self.may_copy.replace(is_allowed);
        let result = work();
        self.may_copy.set(before);
        result
    }

    pub(super) fn copy_to_clipboard(&self, host: &Host, copied: Copied) -> Result<()> {
        let cells = match copied {
            Copied::Text(text) => return self.copy_text(host, &visible(&text)),
            Copied::Pattern(cells) => cells,
            Copied::Selected => selected_cells(host)?,
        };
        let rle = rle_of(&cells)?;
        let reach = match rle.as_ref().map(Vec::len) {
            None => "too many for the clipboard",
            Some(..=SURE_BYTES) => "also to the clipboard",
            Some(_) => "which may be too many for the clipboard",
        };
        let hint = if self.is_open() { "; V pastes them" } else { "" };
        let note = format!("Copied {}, {reach}{hint}", counted(cells.population(), "cell"));
        host.world.editor.borrow_mut().copied = Some(cells);
        self.send_to_clipboard(host, rle, &note)
    }

    fn copy_text(&self, host: &Host, text: &str) -> Result<()> {
        if text.len() > MAX_BYTES {
            bail!("terminals take at most {} bytes for the clipboard", grouped(MAX_BYTES as u64));
        }
        let doubt = if text.len() > SURE_BYTES { ", which may be too many for it" } else { "" };
        let note =
            format!("Copied {} to the clipboard{doubt}", counted(text.chars().count() as u64, "character"));
        self.send_to_clipboard(host, Some(text.into()), &note)
    }

    fn send_to_clipboard(&self, host: &Host, text: Option<Vec<u8>>, note: &str) -> Result<()> {
        if self.is_open() {
            self.link.lock().to_copy = text;
            self.show_note(note);
            return Ok(());
        }
        if let Some(text) = text {
            crossterm::execute!(std::io::stdout(), CopyToClipboard::to_clipboard_from(text))
                .map_err(stream_error)?;
        }
        host.print(note);
        Ok(())
    }
}

/// Absent if it is too long. Only on a finite grid does the place of the cells matter to whoever gets them.
fn rle_of(cells: &Pattern) -> Result<Option<Vec<u8>>> {
    if cells.population() > MAX_CELLS {
        return Ok(None);
    }
    let planes =
        if cells.about.grid_or_plane().is_plane() { cells.planes.at_origin()? } else { cells.planes.clone() };
    // Writing fails once it is full.
    let mut rle = Cursor::new(vec![0; MAX_BYTES].into_boxed_slice());
    let written = Format::Rle.write(&Pattern::new(planes, (*cells.about).clone()), &mut rle, false);
    match rle.position() as usize {
        MAX_BYTES => Ok(None),
        length => written.map(|()| Some(rle.get_ref()[..length].into())),
    }
}
