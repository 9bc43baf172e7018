//! Drawing the file browser: a folder's entries, and a preview of the chosen one.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span, Text};

use super::panels::{centred, input_line, list, open, with_picture};
use crate::program::tui::input::{Browser, notes_of};
use crate::program::tui::listing::Kind;
use crate::program::tui::screen::Screen;
use crate::script::values;
use crate::text::{one_line, visible, wrap};

/// More would not fit beside the picture.
const MAX_NOTES_LENGTH: usize = 2000;

pub(super) fn draw(browser: &Browser, screen: &Screen<'_>, area: Rect, frame: &mut Frame<'_>) {
    let look = screen.look;
    let inside = open(" Files ", look, centred(area, 130, 44), frame);
    let [path, below] = Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(inside);
    let [names, right] =
        Layout::horizontal([Constraint::Fill(2), Constraint::Fill(3)]).spacing(2).areas(below);
    input_line(("Open: ", "a pattern file"), &browser.path, look, path, frame);
    let lines = browser.matches().into_iter().map(|entry| match entry.kind {
        Kind::Shortcut => Span::styled(&entry.name, look.accent()),
        Kind::Folder | Kind::Parent => entry.name.as_str().bold(),
        Kind::Pattern => Span::raw(&entry.name),
        Kind::Other => Span::styled(&entry.name, look.faint()),
    });
    list(lines.collect(), browser.chosen, names, frame);

    let prose = |text: &str, style: Style| Text::styled(wrap(text, "", right.width.max(1).into()), style);
    let text = match (browser.entry(), screen.scene.preview.as_deref()) {
        (None, _) => prose(browser.listing.failure.as_deref().unwrap_or("No file matches."), look.faint()),
        (Some(entry), _) if !entry.is_file() => {
            prose(&format!("The folder {}", one_line(&entry.path.to_string_lossy())), look.faint())
        }
        (Some(entry), Some((path, read))) if *path == entry.path => match read {
            Err(error) => prose(&visible(&error.to_string()), look.error()),
            Ok(pattern) => {
                let rule = pattern.rule().cloned().unwrap_or_default();
                let facts = format!(
                    "{}, {rule}, {}",
                    values::size(pattern),
                    pattern.about.grid_or_plane().describe()
                );
                let mut text =
                    Text::from_iter(prose(&one_line(&facts), Style::new()).into_iter().map(Line::bold));
                let notes = prose(&notes_of(&pattern.about, MAX_NOTES_LENGTH), Style::new());
                text.extend(notes.lines.into_iter().take((right.height / 4).into()).chain([Line::default()]));
                with_picture(text, pattern, look, right)
            }
        },
        _ => prose("Reading...", look.faint()),
    };
    frame.render_widget(text, right);
}
