//! The list of keys: groups that flow into columns, and into pages where the screen is small.

use ratatui::Frame;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::Stylize;
use ratatui::text::{Line, Text};

use super::panels::{centred, open};
use crate::program::tui::keymap::{self, Binding, GROUPS, MOUSE, Mode, SLIDERS};
use crate::program::tui::screen::{Help, Screen};
use crate::text::wrap;

const COLUMN_WIDTH: u16 = 38;
const MOST_COLUMNS: u16 = 4;
/// The frame and the padding inside it.
const MARGIN: u16 = 4;

pub(super) fn draw(help: &Help, screen: &Screen, area: Rect, frame: &mut Frame<'_>) {
    let columns = in_columns(groups(screen), area.height.saturating_sub(2).max(1).into());
    let across = (area.width.saturating_sub(MARGIN) / COLUMN_WIDTH).clamp(1, MOST_COLUMNS);
    let pages = Vec::from_iter(columns.chunks(across.into()));
    help.pages.set(pages.len());
    let index = help.page.min(pages.len() - 1);
    let title = match pages.len() {
        1 => " Keys ".into(),
        count if index + 1 < count => format!(" Keys, {} of {count}: ? shows more ", index + 1),
        count => format!(" Keys, {count} of {count} "),
    };
    let (width, rows) = (pages[0].len() as u16, pages[index].iter().map(Vec::len).max().unwrap_or(0) as u16);
    let inside = open(&title, screen.look, centred(area, width * COLUMN_WIDTH + MARGIN, rows + 2), frame);
    let places = Layout::horizontal(vec![Constraint::Fill(1); width.into()]).split(inside);
    for (lines, &place) in pages[index].iter().zip(places.iter()) {
        frame.render_widget(Text::from(lines.clone()), place);
    }
}

/// The keys that work now, each group under its title. Those of the present mode come first.
fn groups(screen: &Screen) -> Vec<Vec<Line<'static>>> {
    let (mode, taken) = (screen.mode(), &screen.scene.script_keys);
    let works = |binding: &&Binding| {
        keymap::binding_in(mode, binding.key)
            .is_some_and(|found| (found.mode, found.key) == (binding.mode, binding.key))
            && !taken.iter().any(|own| own.eq_ignore_ascii_case(binding.key))
    };
    let mut listed = Vec::from_iter(GROUPS);
    listed.sort_by_key(|group| mode != Mode::Board && group.bindings[0].mode != mode);
    let mut rows = Vec::from_iter(listed.into_iter().map(|group| {
        (
            group.title,
            Vec::from_iter(group.bindings.iter().filter(works).map(|binding| (binding.key, binding.help))),
        )
    }));
    rows.extend((mode != Mode::Script).then(|| ("The mouse", MOUSE.into())));
    if screen.may_use_sliders() {
        rows.insert(
            usize::from(!screen.sliders_have_keys()),
            ("The sliders", SLIDERS.map(|(key, help, _)| (key, help)).into()),
        );
    }
    let heading = |title: &'static str| Line::styled(title, screen.look.accent());
    let mut groups =
        Vec::from_iter(rows.into_iter().filter(|(_, keys)| !keys.is_empty()).map(|(title, keys)| {
            let width = keys.iter().map(|(key, _)| key.len()).max().unwrap_or(0);
            let lines = keys
                .into_iter()
                .map(|(key, help)| Line::from(vec![format!(" {key:>width$} ").bold(), help.into()]));
            Vec::from_iter([heading(title)].into_iter().chain(lines))
        }));
    if !taken.is_empty() {
        let names = wrap(&taken.join(", "), " ", usize::from(COLUMN_WIDTH) - 1);
        let lines = names.lines().map(|line| Line::from(line.to_owned()).bold());
        groups.insert(1, [heading("Script's keys")].into_iter().chain(lines).collect());
    }
    groups
}

/// A group is split only if it is taller than a column.
fn in_columns(groups: Vec<Vec<Line<'static>>>, height: usize) -> Vec<Vec<Line<'static>>> {
    let mut columns: Vec<Vec<Line<'_>>> = Vec::new();
    for part in groups.iter().flat_map(|group| group.chunks(height)) {
        match columns.last_mut().filter(|column| column.len() + part.len() <= height) {
            Some(column) => column.extend_from_slice(part),
            None => columns.push(part.into()),
        }
    }
    columns
}
