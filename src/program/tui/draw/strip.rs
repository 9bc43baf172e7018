//! The strip of a rule's states, with their colours and names, which shows the one that is drawn with.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};

use crate::program::tui::link::pen::Choice;
use crate::program::tui::screen::Screen;
use crate::program::tui::theme::Look;
use crate::render::Palette;
use crate::text::{one_line, shorten};

const LONGEST_NAME: usize = 24;

/// Each end has room for a sign that there are more states.
const END: u16 = 2;

fn entry(look: Look, palette: &Palette, state: u8, is_chosen: bool) -> Line<'static> {
    let swatch = match state {
        0 => Span::styled(look.either("··", ".."), look.faint()),
        // The ground at its sides sets off a colour that is like the terminal's own.
        _ if !look.spells_states(palette) => {
            Span::styled(look.either("▐▌", "##"), look.ink(look.cell(palette, state, 1)))
        }
        _ => String::from_iter(palette.letters(state)).into(),
    };
    let name = palette.name(state).map(|name| format!(" {}", one_line(&shorten(name, LONGEST_NAME))));
    let words = format!("{state}{}", name.unwrap_or_default());
    let words = if is_chosen { format!("[{words}]").bold().reversed() } else { format!(" {words} ").into() };
    Line::from(vec![swatch.patch_style(look.ground(palette)), words, " ".into()])
}

/// The states come in pages, so that they keep their places as the choice moves.
pub(super) fn draw(screen: &mut Screen, area: Rect, buffer: &mut Buffer) {
    if area.is_empty() {
        return;
    }
    let palette = &screen.scene.snapshot.palette;
    let (look, chosen) = (screen.look, screen.scene.pen.state(palette.states()));
    let draws_states = screen.scene.pen.value(screen.scene.snapshot.field.as_ref()).is_none();
    let (mut page, mut x, mut has_more) = (Vec::new(), END, false);
    for state in (0..palette.states()).map(|state| state as u8) {
        let line = entry(look, palette, state, draws_states && state == chosen);
        let width = line.width() as u16;
        if x + width + END > area.width + 1 && !page.is_empty() {
            has_more = state > chosen;
            if has_more {
                break;
            }
            (page, x) = (Vec::new(), END);
        }
        page.push((Rect { x, width, ..area }.intersection(area), state, line));
        x += width;
    }
    let mut sign = |x: u16, sign: &str| _ = buffer.set_stringn(x, area.y, sign, 1, Style::new().bold());
    sign(0, if page[0].1 > 0 { "<" } else { "" });
    sign(area.width - 1, if has_more { ">" } else { "" });
    for (place, state, line) in page.into_iter().filter(|(place, ..)| !place.is_empty()) {
        buffer.set_line(place.x, place.y, &line, place.width);
        screen.pen_buttons.push((place, Choice::State(state)));
    }
}
