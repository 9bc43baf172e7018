//! Drawing one board or two side by side, and the line that names them.

use std::mem::swap;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;
use unicode_width::UnicodeWidthStr;

use super::board::{self, Shown};
use super::{colour_bar, picture};
use crate::program::tui::link::{Beside, Snapshot};
use crate::program::tui::screen::Screen;
use crate::program::tui::theme::DIFFERENT;
use crate::render::picture::Picture;
use crate::text::{counted, shorten};

const LONGEST_WORD: usize = 20;

pub(super) fn draw(screen: &mut Screen, area: Rect, buffer: &mut Buffer) {
    let (own_area, other) = screen.halves(area);
    let other = other.zip(screen.scene.boards.beside.clone());
    let differences = other.as_ref().map(|(_, beside)| beside.differences.clone());
    let own = Shown { snapshot: screen.scene.snapshot.clone(), differences, is_current: true };
    let picture = draw_one(screen, &own, own_area, buffer);
    let Some((other_area, Beside { snapshot, is_left, .. })) = other else {
        return picture.into_iter().for_each(|picture| screen.pictures.place(picture, area, buffer));
    };
    exchange(screen);
    let other = draw_one(screen, &Shown { snapshot, is_current: false, ..own }, other_area, buffer);
    exchange(screen);

    let gap = Rect { x: area.x + own_area.width, width: area.width - 2 * own_area.width, ..area };
    if let Some((own, other)) = picture.zip(other) {
        let gap = own.width / usize::from(own_area.width) * usize::from(gap.width);
        let whole = if is_left { joined(other, gap, own) } else { joined(own, gap, other) };
        screen.pictures.place(whole, area, buffer);
    }
    for at in gap.positions() {
        let symbol = if at.x == gap.x { screen.look.either('║', '|') } else { ' ' };
        buffer[at].set_char(symbol).set_style(screen.look.faint());
    }
}

/// Each board has its own memory of the last frame.
fn exchange(screen: &mut Screen) {
    swap(&mut screen.ages, &mut screen.beside.0);
    swap(&mut screen.is_dense, &mut screen.beside.1);
}

/// In pixels it returns the picture.
fn draw_one(screen: &mut Screen, shown: &Shown, area: Rect, buffer: &mut Buffer) -> Option<Picture> {
    match screen.pictures.device().zip(screen.camera.dot_layout()) {
        Some((device, dot_layout)) => Some(picture::draw(screen, shown, device, dot_layout, area)),
        None => {
            board::draw(screen, shown, area, buffer);
            None
        }
    }
}

fn joined(left: Picture, gap: usize, right: Picture) -> Picture {
    let (width, offset) = (left.width + gap + right.width, left.palette.len() as u16);
    let mut pixels = Vec::with_capacity(width * left.height);
    for (left, right) in left.pixels.chunks(left.width).zip(right.pixels.chunks(right.width)) {
        pixels.extend(left);
        pixels.resize(pixels.len() + gap, 0);
        pixels.extend(right.iter().map(|ink| ink + offset));
    }
    Picture { width, height: left.height, palette: [left.palette, right.palette].concat(), pixels }
}

/// The current board's name is in brackets.
pub(super) fn names(screen: &Screen, area: Rect, buffer: &mut Buffer) {
    if area.is_empty() {
        return;
    }
    let (boards, look) = (&screen.scene.boards, screen.look);
    let tab = |name: &str, is_current: bool| match shorten(name, LONGEST_WORD) {
        name if is_current => Span::styled(format!("[{name}]"), look.accent()),
        name => Span::raw(format!(" {name} ")),
    };
    let (Some(beside), (own_area, Some(other_area))) = (&boards.beside, screen.halves(area)) else {
        let mut tabs =
            Vec::from_iter(boards.names.iter().enumerate().map(|(at, name)| tab(name, at == boards.current)));
        // The current one stays in view.
        let mut width: usize = tabs.iter().take(boards.current + 1).map(Span::width).sum();
        let hidden = tabs.iter().take(boards.current).take_while(|tab| {
            width -= tab.width();
            width + tab.width() > area.width.into()
        });
        let hidden = hidden.count();
        tabs.drain(..hidden);
        for (key, word) in [("  Tab", " next"), ("  |", " compare")] {
            tabs.extend([key.bold(), Span::styled(word, look.faint())]);
        }
        return Line::from(tabs).render(area, buffer);
    };
    let (own, other) = (&screen.scene.snapshot, &beside.snapshot);
    let sides =
        [(own_area, &boards.names[boards.current], own, other), (other_area, &beside.name, other, own)];
    for (area, name, snapshot, other) in sides {
        let mut line = Line::from(tab(name, area == own_area));
        let summary =
            (area.x > own_area.x.min(other_area.x)).then(|| (beside.summary.clone(), look.ink(DIFFERENT)));
        let facts = facts_that_differ(snapshot, other).into_iter().map(|fact| (fact, Style::new()));
        // The count has its room kept, at the far end.
        let room =
            usize::from(area.width).saturating_sub(summary.as_ref().map_or(0, |(text, _)| 1 + text.width()));
        for (fact, style) in facts {
            if line.width() + 2 + fact.width() <= room {
                line.push_span(Span::styled(format!(" {fact} "), style));
            }
        }
        if let Some((text, style)) = summary {
            line.push_span(Span::styled(
                format!("{}{text}", " ".repeat(1 + room.saturating_sub(line.width()))),
                style,
            ));
        }
        line.render(area, buffer);
    }
}

/// Those of a board, the most telling first.
fn facts_that_differ(own: &Snapshot, other: &Snapshot) -> Vec<String> {
    let facts = |snapshot: &Snapshot| {
        let mut facts = vec![format!("generation {}", snapshot.about.generation.abridged())];
        facts.extend(snapshot.rule.iter().map(|rule| shorten(rule, LONGEST_WORD).into_owned()));
        if let Some(model) = &snapshot.model {
            let params = model.shape().params.iter().zip(model.params());
            facts.extend(params.map(|(param, &value)| colour_bar::named_value(&param.name, value)));
        }
        facts.push(counted(&snapshot.population, "cell"));
        facts
    };
    let shared = facts(other);
    facts(own).into_iter().filter(|fact| !shared.contains(fact)).collect()
}
