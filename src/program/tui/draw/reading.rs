//! Drawing what is read and not played on: printed text, comments and the graph.

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span, Text};
use unicode_width::UnicodeWidthStr;

use super::panels::{centred, open};
use crate::program::tui::input::Comments;
use crate::program::tui::printed::{Pane, is_drawing, rows_of};
use crate::program::tui::screen::Screen;
use crate::program::tui::theme::Look;
use crate::render::glyphs::Paper;

/// A frame sets it off from the board, and its pictures are grey, so that none is taken for cells.
pub(super) fn pane(screen: &Screen<'_>, frame: &mut Frame<'_>) {
    let (look, page) = (screen.look, screen.pane.page(&screen.scene.printed));
    let keys = match (page.has_earlier, page.has_later) {
        (false, false) => "",
        (true, false) => " PgUp earlier  L resize ",
        (true, true) => " PgUp earlier  PgDn later  L resize ",
        (false, true) => " PgDn later  L resize ",
    };
    let [title, level, upright] = look.either(["╭─ Printed ", "─", "│"], ["+- Printed ", "-", "|"]);
    let rule = level.repeat(usize::from(screen.pane.area.width).saturating_sub(title.width() + keys.len()));
    let mut text = Text::from(Line::styled(format!("{title}{rule}{keys}"), look.faint()));
    for row in page.rows {
        let style = if row.contains(is_drawing) { look.faint() } else { Style::new() };
        let margin = format!("{upright:0$}", Pane::MARGIN.into());
        text.push_line(vec![Span::styled(margin, look.faint()), Span::styled(row, style)]);
    }
    frame.render_widget(text, screen.pane.area);
}

pub(super) fn comments(comments: &Comments, look: Look, area: Rect, frame: &mut Frame<'_>) {
    let widest = comments.text.lines().map(str::width).max().unwrap_or(0);
    let width = (widest.clamp(36, 100) as u16 + 4).min(area.width);
    let rows =
        Vec::from_iter(comments.text.lines().flat_map(|line| rows_of(line, width.saturating_sub(4).into())));
    let length = rows.len().min(area.height.saturating_sub(2).into());
    let top = comments.top.get().min(rows.len() - length);
    comments.top.set(top);
    comments.page_length.set(length);
    let part = format!("({}-{} of {}) ", top + 1, top + length, rows.len());
    let title = format!(" Comments {}", if length < rows.len() { &part } else { "" });
    let inside = open(&title, look, centred(area, width, length as u16 + 2), frame);
    frame.render_widget(Text::from_iter(rows.into_iter().skip(top).take(length)), inside);
}

pub(super) fn graph(screen: &Screen<'_>, area: Rect, frame: &mut Frame<'_>) {
    let look = screen.look;
    let paper = Paper { columns: area.width.into(), rows: area.height.into(), unicode: look.unicode };
    let lines = screen.scene.populations.graph(paper).into_iter().map(|(axis, curve)| {
        Line::from(vec![Span::styled(axis, look.faint()), Span::styled(curve, look.accent())])
    });
    frame.render_widget(Text::from_iter(lines), area);
}
