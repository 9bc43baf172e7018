//! What is drawn over the board or under it: the panels, long messages and printed text.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::symbols::border;
use ratatui::text::{Line, Span, Text};
use ratatui::widgets::{Block, Clear, List, ListState, Padding};
use tui_input::Input;
use unicode_width::UnicodeWidthStr;

use crate::pattern::Pattern;
use crate::program::tui::link::Preview;
use crate::program::tui::link::printed::{Pane, is_drawing, rows_of};
use crate::program::tui::screen::{Browser, Comments, Kind, Picker, Screen, notes_of};
use crate::program::tui::theme::Look;
use crate::render::glyphs::Paper;
use crate::script::values;
use crate::text::{one_line, visible, wrap};

const ASCII_BORDER: border::Set = border::Set {
    top_left: "+",
    top_right: "+",
    bottom_left: "+",
    bottom_right: "+",
    vertical_left: "|",
    vertical_right: "|",
    horizontal_top: "-",
    horizontal_bottom: "-",
};

/// Clears and frames an area, and returns its inside.
pub(super) fn open(title: &str, look: Look, area: Rect, frame: &mut Frame<'_>) -> Rect {
    let block =
        Block::bordered().border_set(look.either(border::ROUNDED, ASCII_BORDER)).border_style(look.faint());
    let block = block.title(Span::styled(title, look.accent())).padding(Padding::horizontal(1));
    frame.render_widget(Clear, area);
    frame.render_widget(&block, area);
    block.inner(area)
}

pub(super) fn centred(area: Rect, width: u16, height: u16) -> Rect {
    area.centered(Constraint::Max(width), Constraint::Max(height))
}

pub(super) fn picker(picker: &Picker, look: Look, area: Rect, frame: &mut Frame<'_>) {
    let matches = picker.matches();
    let inside = open(&format!(" Patterns ({}) ", matches.len()), look, centred(area, 110, 36), frame);
    let [left, right] =
        Layout::horizontal([Constraint::Length(28), Constraint::Fill(1)]).spacing(2).areas(inside);
    let [search, names] = Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(left);
    input_line(("Find: ", "name, kind or p30"), &picker.search, look, search, frame);
    list(matches.iter().map(|entry| entry.name.into()).collect(), picker.chosen, names, frame);

    let Some(entry) = matches.get(picker.chosen) else {
        return frame.render_widget("No pattern matches.", right);
    };
    let credit =
        if entry.discoverer.is_empty() { String::new() } else { format!("\nFound by {}.", entry.discoverer) };
    let mut text = Text::from(Line::from(vec![
        entry.name.bold(),
        Span::styled(format!("  {}", entry.kind), look.faint()),
    ]));
    text.extend(Text::from(wrap(
        &format!("{}{credit}\n ", entry.description),
        "",
        right.width.max(1).into(),
    )));
    frame.render_widget(with_picture(text, &entry.pattern().unwrap_or_default(), look, right), right);
}

fn list(names: Vec<Span<'_>>, chosen: usize, area: Rect, frame: &mut Frame<'_>) {
    let list = List::new(names).highlight_style(Style::new().reversed());
    frame.render_stateful_widget(list, area, &mut ListState::default().with_selected(Some(chosen)));
}

/// Adds a pattern's picture in the room that the text leaves.
fn with_picture<'a>(mut text: Text<'a>, pattern: &Pattern, look: Look, area: Rect) -> Text<'a> {
    // A picture may end in a line about its scale.
    let rows = usize::from(area.height).saturating_sub(text.height() + 1).max(1);
    let paper = Paper { columns: area.width.max(2).into(), rows, unicode: look.unicode };
    for line in paper.picture(pattern).lines() {
        let style =
            |symbol: char| if "·.".contains(symbol) { look.faint() } else { look.accent().not_bold() };
        text.push_line(Line::from_iter(
            line.chars().map(|symbol| Span::styled(symbol.to_string(), style(symbol))),
        ));
    }
    text
}

/// A message of several lines, at the foot of the board.
pub(super) fn message(text: &str, style: Style, look: Look, area: Rect, frame: &mut Frame<'_>) {
    let width = area.width.saturating_sub(4).max(1).into();
    let text = visible(text).replace('\t', " ");
    let lines: Vec<String> = text
        .lines()
        .take(area.height.into())
        .map(|line| if line.width() > width { wrap(line, "", width) } else { line.into() })
        .collect();
    let text = Text::styled(lines.join("\n"), style);
    let height = (text.height() + 2).min(area.height.into()) as u16;
    let inside = open("", look, Rect { y: area.bottom() - height, height, ..area }, frame);
    frame.render_widget(text, inside);
}

pub(super) fn input_line(
    (label, example): (&str, &str),
    input: &Input,
    look: Look,
    area: Rect,
    frame: &mut Frame<'_>,
) {
    let room = usize::from(area.width).saturating_sub(label.width() + 1);
    let before: String = input.value().chars().take(input.cursor()).collect();
    // A long line scrolls, so that the caret stays in view.
    let hidden: usize = before.chars().take(before.width().saturating_sub(room)).map(char::len_utf8).sum();
    let typed = if input.value().is_empty() {
        Span::styled(example, look.faint())
    } else {
        input.value()[hidden..].into()
    };
    frame.render_widget(Line::from(vec![label.bold(), typed]), area);
    if !area.is_empty() {
        frame.set_cursor_position((
            area.x + ((label.width() + before[hidden..].width()) as u16).min(area.width - 1),
            area.y,
        ));
    }
}

/// More would not fit beside the picture.
const MAX_NOTES_LENGTH: usize = 2000;

pub(super) fn browser(browser: &Browser, screen: &Screen, area: Rect, frame: &mut Frame<'_>) {
    let look = screen.look;
    let inside = open(" Files ", look, centred(area, 130, 44), frame);
    let [path, below] = Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(inside);
    let [names, right] =
        Layout::horizontal([Constraint::Fill(2), Constraint::Fill(3)]).spacing(2).areas(below);
    input_line(("Open: ", "a pattern or a script"), &browser.path, look, path, frame);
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
            Ok(Preview::Script(code)) => {
                let lines = code.lines().map(|line| Line::from(one_line(line)));
                Text::from_iter([Line::from("A script, which Enter runs").bold()].into_iter().chain(lines))
            }
            Ok(Preview::Pattern(pattern)) => {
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

/// A frame sets it off from the board, and its pictures are grey, so that none is taken for cells.
pub(super) fn pane(screen: &Screen, frame: &mut Frame<'_>) {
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
