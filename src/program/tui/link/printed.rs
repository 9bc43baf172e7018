//! What a script has printed, and which part of it the pane under the board shows.

use std::collections::VecDeque;
use std::sync::Arc;

use ratatui::layout::Rect;
use unicode_width::UnicodeWidthStr;

use crate::program::tui::terminal::PANE_MARGIN;
use crate::text::{shorten, visible, wrap};

/// The pane keeps this many. All of them reach the terminal when the view closes.
const MAX_LINES: usize = 2000;
const MAX_LINE_LENGTH: usize = 1000;

/// Copies are cheap, since one is made for every frame.
#[derive(Clone, Default)]
pub(crate) struct Printed(Arc<VecDeque<Arc<str>>>);

impl Printed {
    pub fn push(&mut self, text: &str) {
        let (lines, last) = (Arc::make_mut(&mut self.0), Vec::from_iter(text.rsplit('\n').take(MAX_LINES)));
        let tidy = |line| visible(&shorten(line, MAX_LINE_LENGTH)).replace('\t', "    ").into();
        lines.extend(last.into_iter().rev().map(tidy));
        lines.drain(..lines.len().saturating_sub(MAX_LINES));
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The rows that it fills at a width, the last first.
    fn rows_from_end(&self, width: usize) -> impl Iterator<Item = String> {
        self.0.iter().rev().flat_map(move |line| rows_of(line, width).into_iter().rev())
    }
}

/// Blocks, braille and the lines of a chart.
pub(crate) fn is_drawing(symbol: char) -> bool {
    matches!(symbol, '\u{2500}'..='\u{259f}' | '\u{2800}'..='\u{28ff}' | '·')
}

/// A line of prose is wrapped. That would scramble a picture, which is left to be cut off.
pub(crate) fn rows_of(line: &str, width: usize) -> Vec<String> {
    if line.width() <= width || line.contains(is_drawing) {
        return vec![line.into()];
    }
    wrap(line, "", width.max(1)).lines().map(String::from).collect()
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Size {
    #[default]
    Small,
    Large,
    Hidden,
}

#[derive(Default)]
pub(crate) struct Pane {
    size: Size,
    /// How many rows back it is scrolled, in the text as it was then, so that new lines do not move it.
    scrolled: Option<(usize, Printed)>,
    /// Where it was last drawn, with its frame.
    pub area: Rect,
}

/// The rows on show, and whether there are others.
pub(crate) struct Page {
    pub rows: Vec<String>,
    pub has_earlier: bool,
    pub has_later: bool,
}

impl Pane {
    /// The frame takes a row above the text, and two columns to its left.
    pub const MARGIN: u16 = PANE_MARGIN;

    pub fn next_size(&mut self) {
        self.size = match self.size {
            Size::Small => Size::Large,
            Size::Large => Size::Hidden,
            Size::Hidden => Size::Small,
        };
    }

    /// The rows that it takes of a space that it shares with the board.
    pub fn height(&self, printed: &Printed, space: Rect) -> u16 {
        let most = match self.size {
            Size::Small => space.height / 5,
            Size::Large => space.height.saturating_sub(7),
            Size::Hidden => 0,
        };
        let rows = printed.rows_from_end(text_width(space)).take(most.into()).count() as u16;
        if rows == 0 { 0 } else { rows + 1 }
    }

    pub fn page_length(&self) -> usize {
        self.area.height.saturating_sub(1).into()
    }

    /// Scrolls towards the end, where it follows new lines again, or back if `rows` is negative.
    pub fn scroll(&mut self, printed: &Printed, rows: isize) {
        let (back, text) = self.scrolled.take().unwrap_or_else(|| (0, printed.clone()));
        let (wanted, length) = (back.saturating_add_signed(-rows), self.page_length());
        let back = text.rows_from_end(text_width(self.area)).skip(length).take(wanted).count();
        self.scrolled = (back > 0).then_some((back, text));
    }

    pub fn page(&self, printed: &Printed) -> Page {
        let (back, text) = self.scrolled.as_ref().map_or((0, printed), |(back, text)| (*back, text));
        let length = self.page_length();
        let mut rows = Vec::from_iter(text.rows_from_end(text_width(self.area)).take(back + length + 1));
        // A pane that has grown shows more at its foot.
        let back = back.min(rows.len().saturating_sub(length));
        let has_earlier = rows.len() > back + length;
        rows.truncate(back + length);
        Page { rows: rows.drain(back..).rev().collect(), has_earlier, has_later: back > 0 }
    }
}

fn text_width(area: Rect) -> usize {
    area.width.saturating_sub(Pane::MARGIN).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_scrolled_pane_holds_still_and_stops_at_both_ends() {
        let (mut printed, mut pane) =
            (Printed::default(), Pane { area: Rect::new(0, 0, 9, 3), ..Pane::default() });
        printed.push("one\ntwo\nthree and four");
        assert_eq!(pane.page(&printed).rows, ["three", "and", "four"][1..]);
        pane.scroll(&printed, -100);
        printed.push("five");
        let page = pane.page(&printed);
        assert_eq!((page.rows.join(" "), page.has_earlier, page.has_later), ("one two".into(), false, true));
        pane.scroll(&printed, 3);
        assert_eq!(pane.page(&printed).rows, ["four", "five"]);
    }
}
