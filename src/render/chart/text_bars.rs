//! Bars in characters: upright over numbers, and level beside names, which then have room to be read.

use textwrap::core::display_width;

use super::axis::Point;
use super::text_frame::{TextFrame, columns, left_side, widest};
use super::{Chart, Kind};
use crate::budget;
use crate::error::Result;
use crate::render::scale::brief;
use crate::text::{grouped, shorten, wrap};

const MAX_LEVEL_BARS: usize = 100;

/// From an eighth to all of a character.
const RISING: [char; 8] = ['▁', '▂', '▃', '▄', '▅', '▆', '▇', '█'];
const WIDENING: [char; 8] = ['▏', '▎', '▍', '▌', '▋', '▊', '▉', '█'];

/// What the bars of each series are made of.
pub(super) fn fills(unicode: bool) -> Vec<char> {
    (if unicode { "█░▓▒" } else { "#o*x" }).chars().chain("@%+=ABCDEFGHJKLMNPQR".chars()).collect()
}

pub(super) fn are_level(chart: &Chart) -> bool {
    chart.kind == Kind::Bars && (1..=MAX_LEVEL_BARS).contains(&(chart.x_names.len() * chart.series.len()))
}

/// A line for each bar, which ends in its value.
pub(super) fn level(chart: &Chart, TextFrame { captions, paper, legend }: TextFrame<'_>) -> String {
    let (columns, count) = (columns(paper), chart.series.len());
    let number = |value: f64| {
        if value.fract() == 0.0 && value.abs() < 1e15 { grouped(value + 0.0) } else { brief(value) }
    };
    let bars = (0..chart.x_names.len()).flat_map(|at| chart.series.iter().map(move |series| (at, series)));
    let (values, figures): (Vec<_>, Vec<_>) = bars
        .map(|(at, series)| {
            let value = series.values.get(at).copied().filter(|value| value.is_finite());
            let sign = if paper.unicode { "±" } else { "+-" };
            let error = series.error_bar(at).map(|_| format!(" {sign} {}", number(series.errors[at])));
            (value, value.map(number).unwrap_or_default() + error.as_deref().unwrap_or_default())
        })
        .unzip();
    let name = |(at, name): (usize, &String)| (at * count, shorten(name, columns / 3).into());
    let sides =
        left_side(&Vec::from_iter(chart.x_names.iter().enumerate().map(name)), values.len(), paper.unicode);
    let length = columns.saturating_sub(widest(&sides) + widest(&figures) + 2).max(5) as f64;
    let (axis, fills) = (chart.y_axis(8), fills(paper.unicode));
    let base = (axis.fraction(0.0) * length).round() as usize;
    let bar = |value: f64, fill: char| {
        let (reach, of_fill) =
            ((axis.fraction(value) - axis.fraction(0.0)).abs() * length, |n| fill.to_string().repeat(n));
        let (eighths, whole) = (((reach * 8.0).round() as usize).max(1), (reach.round() as usize).max(1));
        match value {
            0.0 => " ".repeat(base),
            ..0.0 => " ".repeat(base.saturating_sub(whole)) + of_fill(whole).as_str(),
            _ if fill == '█' => {
                format!("{:base$}{}{}", "", of_fill((eighths - 1) / 8), WIDENING[(eighths - 1) % 8])
            }
            _ => " ".repeat(base) + of_fill(whole).as_str(),
        }
    };
    let margin = display_width(&sides[0]);
    let indented = |text: &str| " ".repeat(margin.min(columns.saturating_sub(display_width(text)))) + text;
    let wrapped = |text: &str| Vec::from_iter(wrap(text, "", columns).lines().map(String::from));
    let scale = if chart.is_log_y { " (logarithmic)" } else { "" };
    let mut lines: Vec<_> = wrapped(&captions.title).iter().map(|line| indented(line)).collect();
    lines.extend(wrapped(&captions.x_label));
    for (index, (side, (value, figure))) in sides.iter().zip(values.iter().zip(&figures)).enumerate() {
        let bar = value.map(|value| bar(value, fills[index % count])).unwrap_or_default();
        lines.push(format!("{side}{bar} {figure}").trim_end().into());
    }
    lines.extend(
        wrapped(format!("{}{scale}", captions.y_label).trim())
            .iter()
            .chain(&legend)
            .map(|line| indented(line)),
    );
    lines.join("\n")
}

/// The plot's rows. The bars at one x share so many columns of `room`, and stand on the middle of a row. If that is
/// the last, it is left to the x axis.
pub(super) fn upright(
    chart: &Chart,
    (width, rows): (usize, usize),
    room: usize,
    unicode: bool,
    place: impl Fn(Point) -> Point,
) -> Result<Vec<String>> {
    let (count, base) = (chart.series.len(), place((chart.x[0], 0.0)).1.round() as usize);
    let thickness = (room.saturating_sub(usize::from(room > count + 1)) / count).clamp(1, 12);
    let mut cells = vec![vec![(0, ' '); width]; rows];
    cells[base].fill((0, if unicode { '─' } else { '-' }));
    for (index, (series, fill)) in chart.series.iter().zip(fills(unicode)).enumerate() {
        for (at, (&x, &y)) in
            chart.x.iter().zip(&series.values).enumerate().filter(|(_, (_, y))| y.is_finite())
        {
            budget::check()?;
            // The hair keeps bars that lie halfway between columns from rounding both ways.
            let start = (place((x, y)).0 - (thickness * count - 1) as f64 / 2.0 + 1e-6).round() as usize
                + index * thickness;
            let row_at =
                |distance: usize| if y < 0.0 { Some(base + distance) } else { base.checked_sub(distance) };
            let mut put = |distance, columns: std::ops::Range<usize>, cell: (usize, char)| {
                let row = row_at(distance).and_then(|row| cells.get_mut(row)).into_iter().flatten();
                row.take(columns.end).skip(columns.start).for_each(|old| *old = cell.max(*old));
            };
            let reach = |y| (place((x, y)).1 - base as f64).abs();
            let eighths = if y == 0.0 { 0 } else { (((reach(y) - 0.5) * 8.0).round() as usize).max(1) };
            for (distance, left) in (1..).zip((1..=eighths).rev().step_by(8)) {
                let sign = match (fill, y > 0.0) {
                    ('█', true) => RISING[left.min(8) - 1],
                    ('█', false) if left <= 5 => '▀',
                    _ if left < 4 && distance > 1 => continue,
                    _ => fill,
                };
                put(distance, start..start + thickness, (1 + left.min(8), sign));
            }
            let Some(ends) = series.error_bar(at) else { continue };
            let (end, middle) = (reach(ends[usize::from(y >= 0.0)]).round() as usize, start + thickness / 2);
            let [stem, cap] = if unicode { ['│', if y < 0.0 { '┴' } else { '┬' }] } else { ['|', '-'] };
            (1..=end).for_each(|distance| {
                put(distance, middle..middle + 1, (1, if distance == end { cap } else { stem }))
            });
        }
    }
    cells.truncate(rows - usize::from(base == rows - 1));
    Ok(cells.iter().map(|row| row.iter().map(|(_, sign)| sign).collect()).collect())
}
