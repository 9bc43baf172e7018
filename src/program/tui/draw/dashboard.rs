//! Drawing the dashboard: a slider for each parameter, and a plot for each monitor.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Rect};
use ratatui::style::{Style, Stylize};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;
use unicode_width::UnicodeWidthStr;

use super::colour_bar::written;
use super::plot::{self, Plot};
use crate::model::Number;
use crate::program::tui::link::populations::Populations;
use crate::program::tui::screen::Screen;
use crate::program::tui::theme::CURVES;
use crate::render::scale::{Scale, exact};
use crate::session::Reading;
use crate::text::{counted, one_line, shorten};

/// A curve shows what a run does in this time, so that a slider's effect is neither too quick to see nor too small.
const CURVE_SECONDS: f64 = 20.0;
const CURVE_GENERATIONS: [f64; 2] = [400.0, 20_000.0];

const LONGEST_NAME: usize = 12;
/// A track keeps its length while its value changes, unless that is longer than this.
const VALUE: usize = 7;
/// Of the sliders, where they stand beside the plots.
const SLIDER_COLUMNS: u16 = 36;
/// With its title and its foot.
const PLOT_ROWS: [u16; 2] = [5, 18];
const LEAST_PLOT_COLUMNS: u16 = 20;

pub(super) fn draw(screen: &mut Screen, area: Rect, buffer: &mut Buffer) {
    screen.dashboard.area = area;
    screen.dashboard.tracks.clear();
    if area.is_empty() {
        return;
    }
    let (count, monitors) = (screen.scene.sliders().len(), screen.scene.monitors.len());
    let is_roomy = usize::from(area.height) >= 3 * count + 2 + monitors * 2 * usize::from(PLOT_ROWS[0]);
    let wanted = if is_roomy { 3 * count + 1 } else { count + 1 }.min(area.height.into()) as u16;
    let rest = Constraint::Fill(1);
    let [left, right] = match () {
        () if count == 0 => [Rect::ZERO, area],
        () if monitors == 0 => [area, Rect::ZERO],
        // Under the board.
        () if area.x == 0 && area.width >= SLIDER_COLUMNS + LEAST_PLOT_COLUMNS => {
            Layout::horizontal([Constraint::Length(SLIDER_COLUMNS), rest]).spacing(2).areas(area)
        }
        () => {
            let height = Constraint::Length(wanted.min(area.height.div_ceil(2).max(2)));
            Layout::vertical([height, rest]).spacing(u16::from(area.height > 8)).areas(area)
        }
    };
    sliders(screen, left, is_roomy && left.height >= wanted, buffer);
    plots(screen, right, buffer);
}

/// The graph that H shows under the board.
pub(super) fn population(screen: &mut Screen, area: Rect, buffer: &mut Buffer) {
    let column = Some(1.0 / f64::from(area.width)).filter(|_| !area.is_empty());
    if let Some(plot) =
        column.and_then(|_| Plot::curve(&screen.scene.populations.rows(), Populations::NAME, column))
    {
        plot::draw(screen, &plot, CURVES[0], area, buffer);
    }
}

/// A line with words at each end. Those on the right stay when it is short.
fn ends(left: Span<'_>, right: Span<'_>, area: Rect, buffer: &mut Buffer) {
    left.render(Rect { width: area.width.saturating_sub(right.width() as u16 + 1), ..area }, buffer);
    Line::from(right).right_aligned().render(area, buffer);
}

/// With room, each has its name and value above it, and its range at its ends.
fn sliders(screen: &mut Screen, area: Rect, is_roomy: bool, buffer: &mut Buffer) {
    let (look, has_keys, all) = (screen.look, screen.sliders_have_keys(), screen.scene.sliders());
    let mut rows = area.rows();
    // A single row goes to a slider.
    let Some(heading) = (if area.height == 1 { Some(Rect::ZERO) } else { rows.next() }) else { return };
    let (room, chosen) =
        (usize::from(area.height - 1).max(1), screen.dashboard.chosen.min(all.len().saturating_sub(1)));
    let part = if room < all.len() { format!(" {}/{}", chosen + 1, all.len()) } else { String::new() };
    let is_taken = screen.scene.script_keys.iter().any(|key| key.eq_ignore_ascii_case("e"));
    let key = if has_keys || is_taken { "" } else { "E adjusts" };
    ends(format!("Parameters{part}").bold(), Span::styled(key, look.faint()), heading, buffer);

    let names = Vec::from_iter(all.iter().map(|(param, _)| one_line(&shorten(&param.name, LONGEST_NAME))));
    let name_width = names.iter().map(|name| name.width()).max().unwrap_or(0);
    let limits = Vec::from_iter(all.iter().map(|(param, _)| [param.least, param.most].map(written)));
    let limit_width = |end: usize| limits.iter().map(|ends| ends[end].len()).max().unwrap_or(0);
    let first = chosen.saturating_sub(room / 2).min(all.len().saturating_sub(room));
    for (index, &(param, value)) in all.iter().enumerate().skip(first) {
        let is_chosen = index == chosen && (has_keys || screen.dashboard.dragged.is_some());
        let name = |name| Span::styled(name, if is_chosen { look.accent().reversed() } else { Style::new() });
        let text = if value.is_whole() { value.to_string() } else { exact(value.to_f64()) };
        let text = if text.len() > VALUE + 3 { written(value) } else { text };
        let (before, after) = if is_roomy {
            let Some(title) = rows.nth(1) else { break };
            ends(name(one_line(&param.name)), text.bold(), title, buffer);
            let [least, most] = &limits[index];
            let faint = |text| Span::styled(text, look.faint());
            (faint(format!("{least:>0$}", limit_width(0))), faint(format!("{most:>0$}", limit_width(1))))
        } else {
            let padding = " ".repeat(name_width - names[index].width());
            (name(format!("{}{padding}", names[index])), format!("{text:>VALUE$}").bold())
        };
        let Some(row) = rows.next() else { break };
        let (left, right) = (before.width() as u16 + 1, after.width() as u16 + 1);
        let track = Rect { x: row.x + left, width: row.width.saturating_sub(left + right), ..row };
        ends(before, after, row, buffer);
        let scale = Scale { name: String::new(), low: param.least.to_f64(), high: param.most.to_f64() };
        let knob = (scale.share(value.to_f64()) * f64::from(track.width.saturating_sub(1))).round() as u16;
        for (place, at) in (0..).zip(track.positions()) {
            let sign = look.either(['━', '●', '─'], ['=', 'O', '-'])
                [usize::from(place >= knob) + usize::from(place > knob)];
            buffer[at].set_char(sign).set_style(if place <= knob { look.accent() } else { look.faint() });
        }
        screen.dashboard.tracks.push((track, index));
    }
}

/// In as few columns as leave each its height. One that has no room for a plot still has its value.
fn plots(screen: &mut Screen, area: Rect, buffer: &mut Buffer) {
    let (look, names, readings) = (screen.look, screen.scene.monitors.clone(), screen.scene.readings.clone());
    if names.is_empty() || area.is_empty() {
        return;
    }
    let count = names.len() as u16;
    let across =
        count.div_ceil((area.height / PLOT_ROWS[0]).max(1)).min(area.width / LEAST_PLOT_COLUMNS).max(1);
    let height = ((area.height + 1) / count.div_ceil(across)).clamp(1, PLOT_ROWS[1]);
    let width = (area.width + 2) / across;

    let length = (screen.scene.speed.0 * CURVE_SECONDS).clamp(CURVE_GENERATIONS[0], CURVE_GENERATIONS[1]);
    let now = &screen.scene.snapshot.about.generation;
    let rows = Vec::from_iter(readings.rows().skip_while(|row| row.generation > *now).take(length as usize));
    let room = across * area.height.div_ceil(height);
    for (index, name) in (0..room).zip(&names) {
        let (x, y) = (area.x + index % across * width, area.y + index / across * height);
        let place = Rect::new(x, y, width - 2, height - u16::from(height > PLOT_ROWS[0])).intersection(area);
        let [title, below] = Layout::vertical([Constraint::Length(1), Constraint::Fill(1)]).areas(place);
        if count > room && index + 1 == room {
            return ends(
                Span::styled(format!("and {} more", count - index), look.faint()),
                Span::default(),
                title,
                buffer,
            );
        }
        let reading = rows.first().and_then(|row| row.value(name));
        let value = match reading {
            None | Some(Reading::Missing) => String::new(),
            Some(Reading::Number(Number::Whole(number))) => crate::Int::from(*number).abridged(),
            Some(Reading::Number(number)) => written(*number),
            Some(Reading::Big(number)) => number.abridged(),
            Some(Reading::Numbers(numbers)) => counted(numbers.len(), "value"),
        };
        let colour = CURVES[usize::from(index) % CURVES.len()];
        ends(Span::styled(one_line(name), look.ink(colour).bold()), value.bold(), title, buffer);
        let plot = match reading {
            Some(Reading::Numbers(numbers)) => Plot::histogram(numbers, below.width),
            _ => Plot::curve(&rows, name, None),
        };
        plot.iter().for_each(|plot| plot::draw(screen, plot, colour, below, buffer));
    }
}
