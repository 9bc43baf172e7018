//! Scrolling through text: a pattern's comments, and what a script has printed.

use std::cell::Cell;

use crossterm::event::{KeyCode, KeyEvent, MouseEvent, MouseEventKind};

use crate::error::Result;
use crate::pattern::About;
use crate::program::tui::screen::{Panel, Screen};
use crate::text::{shorten, visible};

/// They are wrapped anew for each frame.
const MAX_COMMENT_LENGTH: usize = 200_000;

const ROWS_PER_NOTCH: isize = 3;

pub(in crate::program::tui) struct Comments {
    pub text: String,
    /// The first row on show, and how many there are. Only drawing knows what they can be.
    pub top: Cell<usize>,
    pub page_length: Cell<usize>,
}

/// A pattern's name, author and comments, as far as they are worth showing.
pub(in crate::program::tui) fn notes_of(about: &About, max_length: usize) -> String {
    let author = about.author.iter().map(|author| format!("By {author}"));
    let lines =
        about.name.iter().cloned().chain(author).chain(about.remarks().take(max_length).map(String::from));
    visible(&shorten(Vec::from_iter(lines).join("\n").trim(), max_length)).replace('\t', "    ")
}

impl Screen<'_> {
    pub(super) fn show_comments(&mut self) {
        match notes_of(&self.scene.snapshot.about, MAX_COMMENT_LENGTH) {
            text if text.is_empty() => self.link.tell("This board came with no comments", false),
            text => self.panel = Panel::Comments(Comments { text, top: 0.into(), page_length: 1.into() }),
        }
    }

    pub(super) fn type_in_comments(&mut self, comments: Comments, key: KeyEvent) -> Result<()> {
        let (top, page) = (comments.top.get(), comments.page_length.get());
        comments.top.set(match key.code {
            KeyCode::Up => top.saturating_sub(1),
            KeyCode::Down => top.saturating_add(1),
            KeyCode::PageUp => top.saturating_sub(page),
            KeyCode::PageDown | KeyCode::Char(' ') => top.saturating_add(page),
            KeyCode::Home => 0,
            KeyCode::End => usize::MAX,
            _ => return Ok(()),
        });
        self.panel = Panel::Comments(comments);
        Ok(())
    }

    pub(super) fn resize_pane(&mut self) {
        if self.scene.printed.is_empty() {
            return self.link.tell("No script has printed anything", false);
        }
        self.pane.next_size();
    }

    pub(super) fn turn_page(&mut self, pages: i64) {
        self.pane.scroll(&self.scene.printed, pages as isize * self.pane.page_length() as isize);
    }

    /// A drag that began on the board stays the board's.
    pub(super) fn is_on_pane(&self, mouse: MouseEvent) -> bool {
        self.drag.is_none() && self.pane.area.contains((mouse.column, mouse.row).into())
    }

    pub(super) fn point_at_pane(&mut self, mouse: MouseEvent) {
        match mouse.kind {
            MouseEventKind::ScrollUp => self.pane.scroll(&self.scene.printed, -ROWS_PER_NOTCH),
            MouseEventKind::ScrollDown => self.pane.scroll(&self.scene.printed, ROWS_PER_NOTCH),
            _ => {}
        }
    }
}
