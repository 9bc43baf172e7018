//! Drawing the screen: the board, and under it the caption, the status and the hints.

mod board;
mod boards;
mod colour_bar;
mod dashboard;
mod guides;
mod help;
mod panels;
mod picture;
mod plot;
mod strip;

use ratatui::Frame;
use ratatui::layout::Rect;
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span, Text};
use unicode_width::UnicodeWidthStr;

use super::camera::Place;
use super::keymap::{self, Action, SLIDERS};
use super::link::Activity;
use super::link::pace::Speed;
use super::screen::{Areas, Panel, Screen};
use crate::geometry::Bounds;
use crate::model::STATE;
use crate::session::PasteMode;
use crate::text::{one_line, shorten};

pub(super) fn screen(screen: &mut Screen, frame: &mut Frame<'_>) {
    let areas = screen.layout(frame.area());
    boards::draw(screen, areas.board, frame.buffer_mut());
    boards::names(screen, areas.names, frame.buffer_mut());
    screen.pen_buttons.clear();
    strip::draw(screen, areas.strip, frame.buffer_mut());
    colour_bar::draw(screen, areas.colour_bar, frame.buffer_mut());
    dashboard::draw(screen, areas.dashboard, frame.buffer_mut());
    dashboard::population(screen, areas.graph, frame.buffer_mut());
    screen.pane.area = areas.printed;
    words(screen, &areas, frame);
    screen.pictures.settle(frame.buffer_mut());
}

/// Everything under the board and over it.
fn words(screen: &Screen, areas: &Areas, frame: &mut Frame<'_>) {
    let look = screen.look;
    guides::draw(screen, screen.halves(areas.board).0, frame.buffer_mut());
    panels::pane(screen, frame);
    frame
        .render_widget(Text::from_iter(screen.caption(areas.caption.width)).bold().centered(), areas.caption);
    frame.render_widget(status(screen, areas.status.width.into()), areas.status);

    let above_status = Rect { height: areas.status.y.min(areas.hints.y), ..frame.area() };
    let own_keys: Option<&[_]> = match &screen.panel {
        Some(Panel::Prompt(prompt)) => {
            panels::input_line(prompt.wording(), &prompt.input, look, areas.hints, frame);
            Some(&[])
        }
        Some(Panel::Picker(picker)) => {
            panels::picker(picker, look, above_status, frame);
            Some(&[("Type", "to search"), ("Up/Down", "choose"), ("Enter", "take"), ("Esc", "close")])
        }
        Some(Panel::Browser(browser)) => {
            panels::browser(browser, screen, above_status, frame);
            Some(&[("Tab", "complete"), ("Up/Down", "choose"), ("Enter", "open"), ("Esc", "close")])
        }
        Some(Panel::Comments(comments)) => {
            panels::comments(comments, look, above_status, frame);
            Some(&[("Up/Down", "scroll"), ("Esc", "close")])
        }
        Some(Panel::Help(panel)) => {
            help::draw(panel, screen, above_status, frame);
            None
        }
        None => None,
    };
    let notice = screen.scene.notice.as_ref();
    let notice =
        notice.map(|notice| (&notice.text, if notice.is_error { look.error() } else { Style::new() }));
    let is_board_free = matches!(screen.panel, None | Some(Panel::Prompt(_)));
    if let Some((text, style)) = notice.filter(|_| screen.has_message_box() && is_board_free) {
        panels::message(text, style, look, Rect { width: frame.area().width, ..areas.board }, frame);
    }
    let hints = |keys| hints(screen, keys, areas.hints.width.into());
    let line = match (own_keys, notice) {
        (Some(keys), _) => hints(keys.into()),
        (_, Some((text, style))) if !screen.has_message_box() => Line::styled(one_line(text), style),
        _ if screen.is_kept_waiting() => hints(vec![("Esc", "cancel")]),
        _ if screen.has_box_to_close() => hints(vec![("Esc", "close")]),
        _ if screen.sliders_have_keys() => {
            hints(SLIDERS[1..].iter().map(|&(key, _, hint)| (key, hint)).collect())
        }
        _ => hints(usual_hints(screen)),
    };
    frame.render_widget(line, areas.hints);
}

/// Leaves out the least important facts when the line is short.
fn status(screen: &Screen, width: usize) -> Line<'static> {
    let (scene, look, camera) = (&screen.scene, screen.look, &screen.camera);
    let mut line = Line::from(vec![
        "Generation ".into(),
        Span::styled(scene.snapshot.about.generation.abridged(), look.accent()),
    ]);
    // Many models have fields alone.
    if scene.snapshot.field.is_none() || !scene.snapshot.population.is_zero() {
        line.extend([
            "  Population ".into(),
            Span::styled(scene.snapshot.population.abridged(), look.accent()),
        ]);
    }
    // Steps that go a generation at a time cannot double.
    let is_flat_out =
        scene.speed == Speed::UNLIMITED && (scene.snapshot.model.is_some() || !scene.monitors.is_empty());
    let speed = if is_flat_out { "flat out".into() } else { scene.speed.to_string() };
    let activity = match scene.activity {
        _ if screen.is_kept_waiting() => "working...".into(),
        Activity::Running | Activity::Script { paused: false } => format!("running {speed}"),
        _ => format!("paused {speed}"),
    };
    let cursor = cursor_place(screen);
    let rule = scene.snapshot.rule.as_ref().map(|rule| shorten(rule, 20).into_owned());
    let tracking = camera.is_following.then(|| "tracking".into());
    let faint = |fact: Option<String>| fact.map(|fact| (fact, look.faint()));
    let facts = [Some(activity), camera.scale(), Some(cursor)].map(faint).into_iter().flatten();
    let values = values_at_cursor(screen).into_iter().map(|value| (value, Style::new()));
    let others = [rule, Some(camera.grid.describe()), tracking].map(faint).into_iter().flatten();
    // The first value has its room kept, whatever comes before it.
    let mut kept = values.clone().next().map_or(0, |(value, _)| 2 + value.width());
    for (fact, style) in facts.chain(values).chain(others) {
        kept *= usize::from(style == look.faint());
        if line.width() + 2 + fact.width() + kept <= width {
            line.push_span(Span::styled(format!("  {fact}"), style));
        }
    }
    line
}

/// With an unusual paste mode, or with the selection's size. One that the cursor is not stretching gives its top-left.
fn cursor_place(screen: &Screen) -> String {
    let at = |[x, y]: &Place| format!("({}, {})", x.abridged(), y.abridged());
    let cursor = &screen.camera.cursor;
    match (&screen.scene.hand, screen.selection()) {
        (Some(hand), _) if hand.mode != PasteMode::Or => format!("{} at {}", hand.mode.name(), at(cursor)),
        (None, Some(Bounds { x, y, width, height })) => {
            let place = if screen.moving_corner() == Some(cursor) { at(cursor) } else { at(&[x, y]) };
            format!("{}x{} at {place}", width.abridged(), height.abridged())
        }
        _ => at(cursor),
    }
}

/// Of a model's fields, starting with the one that is shown.
fn values_at_cursor(screen: &Screen) -> Vec<String> {
    let snapshot = &screen.scene.snapshot;
    let Some((model, cell)) = snapshot.model.as_ref().zip(screen.camera.cursor_cell()) else {
        return Vec::new();
    };
    let shown = snapshot.field.as_ref().map(|field| field.layer);
    let mut fields: Vec<_> =
        model.shape().layer_names().enumerate().skip((shown != Some(STATE)).into()).collect();
    fields.sort_by_key(|&(layer, _)| shown != Some(layer));
    fields.into_iter().map(|(layer, name)| colour_bar::named_value(name, model.value(layer, cell))).collect()
}

fn usual_hints(screen: &Screen) -> Vec<(&'static str, &'static str)> {
    let mode = screen.mode();
    let is_taken = |key: &str| screen.scene.script_keys.iter().any(|own| own.eq_ignore_ascii_case(key));
    let mut hinted = Vec::from_iter(keymap::bindings().filter(|binding| {
        (binding.mode == mode || binding.action == Action::Help)
            && !binding.hint.is_empty()
            && !is_taken(binding.key)
    }));
    hinted.sort_by_key(|binding| (binding.key == "Esc", binding.action == Action::Help));
    hinted.into_iter().map(|binding| (binding.key, binding.hint)).collect()
}

/// The last two, which lead to help and out, stay when the line is short.
fn hints<'a>(screen: &Screen, mut keys: Vec<(&'a str, &'a str)>, width: usize) -> Line<'a> {
    while keys.len() > 2
        && keys.iter().map(|(key, word)| key.len() + word.len() + 3).sum::<usize>() > width + 2
    {
        keys.remove(keys.len() - 3);
    }
    keys.into_iter()
        .flat_map(|(key, word)| [key.bold(), Span::styled(format!(" {word}  "), screen.look.faint())])
        .collect()
}

#[cfg(test)]
mod tests {
    use std::sync::Arc;

    use ratatui::Terminal;
    use ratatui::backend::TestBackend;
    use ratatui::style::Color;

    use super::*;
    use crate::program::tui::link::{Link, Snapshot};
    use crate::program::tui::terminal::{Device, Protocol};
    use crate::program::tui::theme::{Look, Theme};
    use crate::render::Drawable;
    use crate::render::tests::Ramp;

    #[test]
    fn the_view_shows_shades_in_text_and_in_pixels() {
        let (link, cells) = (Arc::<Link>::default(), Arc::new(Ramp(400)));
        link.show(|scene| {
            scene.snapshot = Snapshot { palette: cells.palette().into(), cells, ..Snapshot::default() }
        });
        let look = Look {
            theme: Theme::Default,
            colour: true,
            few_colours: false,
            true_colour: true,
            unicode: true,
        };
        let (mut view, mut display) =
            (Screen::new(link, look), Terminal::new(TestBackend::new(80, 24)).unwrap());
        view.catch_up((80, 24).into());
        let text = display.draw(|frame| screen(&mut view, frame)).unwrap().buffer.clone();
        let blocks = (0..80).map(|x| &text[(x, 8)]).filter(|cell| cell.symbol() == "█");
        let greys = (0..400).step_by(8).map(|x| Color::from([(x * 254 / 400) as u8; 3]));
        assert_eq!(Vec::from_iter(blocks.map(|cell| cell.fg)), Vec::from_iter(greys));
        assert!(text.content.iter().any(|cell| cell.fg == Color::Rgb(255, 0, 0)), "the live cell is on top");

        let (protocol, mut sixel) = (Protocol::Sixel { colours: 256 }, Vec::new());
        view.device =
            Some(Device { protocol, character: [10, 20], background: None, has_pixel_mouse: false });
        view.catch_up((80, 24).into());
        display.draw(|frame| screen(&mut view, frame)).unwrap();
        view.pictures.write(text.area, &mut sixel).unwrap();
        assert!(String::from_utf8(sixel).unwrap().matches(";2;").count() > 200, "each shade has a colour");
    }
}
