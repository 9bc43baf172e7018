//! The colour bar: the scale of a model's shown field, and the value that is painted with.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Stylize;
use ratatui::text::{Line, Span};

use crate::model::Number;
use crate::program::tui::keymap::Mode;
use crate::program::tui::link::field::TOP_LEVEL;
use crate::program::tui::link::pen::Choice;
use crate::program::tui::screen::Screen;
use crate::render::scale::{brief, exact};
use crate::text::{one_line, shorten};

const LONGEST_NAME: usize = 12;
/// The bar keeps its place while its ends change, unless they are longer than this.
const END: usize = 6;
/// What is kept for the words after the bar.
const AFTER: u16 = 30;
const WIDTHS: std::ops::RangeInclusive<u16> = 11..=66;

/// Such as `u 0.25`.
pub(super) fn named_value(name: &str, value: Number) -> String {
    format!("{} {}", one_line(&shorten(name, LONGEST_NAME)), written(value))
}

pub(super) fn written(value: Number) -> String {
    if value.is_whole() { value.to_string() } else { brief(value.to_f64()) }
}

pub(super) fn draw(screen: &mut Screen, area: Rect, buffer: &mut Buffer) {
    let (look, snapshot, pen) = (screen.look, &screen.scene.snapshot, screen.scene.pen);
    let palette = &snapshot.palette;
    let Some(scale) = palette.scale.as_ref().filter(|_| !area.is_empty()) else { return };
    let name = one_line(&shorten(&scale.name, LONGEST_NAME));
    let mut line = Line::from(vec![name.bold(), format!(" {:>END$} ", exact(scale.low)).into()]);
    let left = area.x + line.width() as u16;
    let width = area.right().saturating_sub(left + AFTER).clamp(*WIDTHS.start(), *WIDTHS.end());
    let is_painting = screen.mode() != Mode::Script;
    for column in 0..width {
        let share = f64::from(column) / f64::from(width - 1);
        let ink = palette.shade(share);
        let sign = if look.spells_states(palette) { palette.letter(ink) } else { '█' };
        line.push_span(Span::styled(sign.to_string(), look.ink(look.cell(palette, ink, 1))));
        if is_painting && snapshot.field.is_some() {
            let level = (share * f64::from(TOP_LEVEL)).round() as u8;
            screen.pen_buttons.push((Rect { x: left + column, width: 1, ..area }, Choice::Level(level)));
        }
    }
    line.push_span(format!(" {:<END$} ", exact(scale.high)));
    if let Some(value) = pen.value(snapshot.field.as_ref()).filter(|_| is_painting) {
        let ink = palette.shade(scale.share(value.to_f64()));
        let swatch = if look.spells_states(palette) {
            String::from_iter(palette.letters(ink))
        } else {
            "▐▌".into()
        };
        line.push_span(Span::styled(swatch, look.ink(look.cell(palette, ink, 1))));
        line.push_span(format!("[{}]", named_value("paint", value)).bold().reversed());
        line.push_span(Span::styled(" 0-9 [ ]", look.faint()));
    }
    buffer.set_line(area.x, area.y, &line, area.width);
}
