//! The view's live plots, in text or in pixels: a curve over the generations, or a histogram.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;

use crate::geometry::Bitmap;
use crate::int::Int;
use crate::model::Number;
use crate::program::tui::screen::Screen;
use crate::program::tui::theme;
use crate::render::glyphs::Density;
use crate::render::histogram::Histogram;
use crate::render::scale::{Scale, brief, exact};
use crate::session::{Reading, Row};

/// The axis keeps its place while its labels change, unless they are longer than this.
const LABEL: usize = 5;
/// Values with one this many times their mean would all fall into the first bin, so their bins grow.
const LONG_TAIL: f64 = 15.0;

pub(super) struct Plot {
    /// The labels at the bottom and the top.
    upward: [String; 2],
    /// What is counted across, and the labels at the left and the right.
    across: (&'static str, [String; 2]),
    marks: Marks,
}

/// Places and heights are from 0 to 1.
enum Marks {
    /// Each point, and whether a line leads to it.
    Curve(Vec<([f64; 2], bool)>),
    Bars(Vec<f64>),
}

/// How far along a range a value is, from 0 to 1. Either may be too large for a float.
fn fraction(value: &Int, [least, most]: [&Int; 2]) -> f64 {
    match [value, least, most].map(Int::to_i64) {
        [Some(value), Some(least), Some(most)] => {
            value.abs_diff(least) as f64 / most.abs_diff(least).max(1) as f64
        }
        _ => Int(((value - least).0 << 32) / (most - least).max(1.into()).0).to_f64() / 2f64.powi(32),
    }
}

/// The height of each reading that has one, and the labels of the lowest and the highest place.
fn heights(readings: &[Option<&Reading>]) -> Option<(Vec<Option<f64>>, [String; 2])> {
    let readings = || readings.iter().copied();
    if readings().any(|reading| matches!(reading, Some(Reading::Number(Number::Real(_))))) {
        let real = |reading: Option<&Reading>| match reading? {
            Reading::Number(number) => Some(number.to_f64()).filter(|number| number.is_finite()),
            _ => None,
        };
        let values = || readings().filter_map(real);
        let scale = Scale::around(String::new(), values().reduce(f64::min)?, values().reduce(f64::max)?);
        let heights = readings().map(|reading| real(reading).map(|value| scale.share(value)));
        return Some((heights.collect(), [scale.low, scale.high].map(exact)));
    }
    let whole = |reading: Option<&Reading>| match reading? {
        Reading::Number(Number::Whole(number)) => Some(Int::from(*number)),
        Reading::Big(number) => Some(number.clone()),
        _ => None,
    };
    let (values, zero, one) = (Vec::from_iter(readings().map(whole)), Int::from(0), Int::from(1));
    let (least, most) = (values.iter().flatten().min()?, values.iter().flatten().max()?);
    let range = if least < most { [least, most] } else { [least.min(&zero), most.max(&one)] };
    Some((
        values.iter().map(|value| Some(fraction(value.as_ref()?, range))).collect(),
        range.map(Int::abridged),
    ))
}

impl Plot {
    /// The rows come newest first. If they skip generations of which nothing is known, no line crosses more of those
    /// than the `widest_gap`, as a share of the width.
    pub fn curve(rows: &[&Row], name: &str, widest_gap: Option<f64>) -> Option<Self> {
        let range = [&rows.last()?.generation, &rows.first()?.generation];
        let (heights, upward) = heights(&Vec::from_iter(rows.iter().map(|row| row.value(name))))?;
        let (mut points, mut before) = (Vec::new(), None::<(&Int, f64)>);
        for (row, height) in rows.iter().zip(heights) {
            let x = fraction(&row.generation, range);
            let is_joined = before.is_some_and(|(generation, place)| {
                widest_gap.is_none_or(|widest| place - x <= widest || generation - &row.generation == 1)
            });
            points.extend(height.map(|y| ([x, y], is_joined)));
            before = height.map(|_| (&row.generation, x));
        }
        let last = if rows.len() > 1 { range[1].abridged() } else { String::new() };
        Some(Self {
            upward,
            across: ("generation ", [range[0].abridged(), last]),
            marks: Marks::Curve(points),
        })
    }

    pub fn histogram(numbers: &[Number], columns: u16) -> Option<Self> {
        let values =
            Vec::from_iter(numbers.iter().map(|number| number.to_f64()).filter(|value| value.is_finite()));
        let mean = values.iter().sum::<f64>() / values.len() as f64;
        let is_log =
            values.iter().all(|&value| value > 0.0) && values.iter().any(|&value| value > LONG_TAIL * mean);
        let room = usize::from(columns).saturating_sub(LABEL + 4).max(1);
        let usual = Some(Histogram::of(&values, None, is_log)).filter(|usual| usual.counts.len() <= room);
        let Histogram { edges, counts, .. } =
            usual.unwrap_or_else(|| Histogram::of(&values, Some(room), is_log));
        let (most, first, last) = (*counts.iter().max()?, *edges.first()?, *edges.last()?);
        let ends = if numbers.iter().all(|number| number.is_whole()) {
            [first.ceil(), last.floor()]
        } else {
            [first, last]
        };
        Some(Self {
            upward: [0, most].map(|count| Int::from(count).abridged()),
            across: (if is_log { "log, " } else { "" }, ends.map(|end| brief(end + 0.0))),
            marks: Marks::Bars(counts.iter().map(|&count| count as f64 / most as f64).collect()),
        })
    }
}

impl Marks {
    /// Lines are `pen` dots thick, and bars that are wide enough lie so far apart.
    fn dots(&self, width: usize, height: usize, pen: usize) -> Bitmap {
        let mut dots = Bitmap::new(width, height);
        let mut fill = |left: usize, top: usize, across: usize, down: usize| {
            (0..across * down)
                .for_each(|dot| dots.light((left + dot % across) as i64, (top + dot / across) as i64));
        };
        match self {
            Self::Curve(points) => {
                let [right, bottom] = [width, height].map(|side| side.saturating_sub(pen) as f64);
                // A column is filled once, however many points of a noisy curve fall into it.
                let (mut spans, mut last) = (vec![(f64::MAX, f64::MIN); width], [0.0; 2]);
                for &([x, y], is_joined) in points {
                    let to = [(x * right).round(), (1.0 - y) * bottom];
                    let from = Some(std::mem::replace(&mut last, to)).filter(|_| is_joined).unwrap_or(to);
                    let (start, end) = if from[0] <= to[0] { (from, to) } else { (to, from) };
                    let crossed =
                        spans.iter_mut().enumerate().take(end[0] as usize + 1).skip(start[0] as usize);
                    for (column, span) in crossed {
                        for side in [-0.5, 0.5] {
                            // Within one column, the division gives an infinity, and so each end.
                            let part =
                                ((column as f64 + side - start[0]) / (end[0] - start[0])).clamp(0.0, 1.0);
                            let y = (start[1] + (end[1] - start[1]) * part).round();
                            *span = (span.0.min(y), span.1.max(y));
                        }
                    }
                }
                for (column, (top, low)) in spans.into_iter().enumerate().filter(|(_, (top, low))| top <= low)
                {
                    fill(column, top as usize, pen, (low - top) as usize + pen);
                }
            }
            Self::Bars(heights) => {
                let pitch = (width / heights.len()).max(1);
                for (index, share) in heights.iter().enumerate() {
                    let tall = (share * height as f64).ceil() as usize;
                    fill(
                        index * pitch,
                        height - tall,
                        if pitch > 2 * pen { pitch - pen } else { pitch },
                        tall,
                    );
                }
            }
        }
        dots
    }
}

/// The last row is the axis across, unless there are too few.
pub(super) fn draw(screen: &mut Screen, plot: &Plot, colour: Color, area: Rect, buffer: &mut Buffer) {
    let (look, [low, high]) = (screen.look, &plot.upward);
    let margin = LABEL.max(low.len()).max(high.len());
    let (left, has_foot) = (margin as u16 + 2, area.height > 3);
    if area.is_empty() || area.width <= left {
        return;
    }
    let mut inside = Rect::new(area.x + left, area.y, area.width - left, area.height - u16::from(has_foot));
    if let Marks::Bars(bars) = &plot.marks {
        // Bars of one width may leave columns over.
        inside.width -= inside.width % (bars.len() as u16).min(inside.width);
    }
    let (columns, rows) = (usize::from(inside.width), usize::from(inside.height));
    let [tick, upright, corner, level] = look.either(["┤", "│", "└", "─"], ["+", "|", "+", "-"]);
    for row in 0..rows {
        let label = [(0, high), (rows - 1, low)].into_iter().find(|(at, _)| *at == row && rows > 1);
        let (label, sign) = label.map_or(("", upright), |(_, label)| (label, tick));
        buffer.set_string(area.x, area.y + row as u16, format!("{label:>margin$} {sign}"), look.faint());
    }
    if has_foot {
        let (word, [first, last]) = &plot.across;
        let word = if word.len() + first.len() + last.len() + 4 <= columns { word } else { "" };
        let (start, end) = (format!(" {word}{first} "), format!(" {last}"));
        let line = level.repeat(columns.saturating_sub(start.len() + end.len()));
        let foot = format!("{:margin$} {corner}{start}{line}{end}", "");
        buffer.set_stringn(area.x, inside.bottom(), foot, area.width.into(), look.faint());
    }

    if let Some(device) = screen.pictures.device() {
        let [width, height] = device.character;
        let dots = plot.marks.dots(columns * width, rows * height, (height / 9).max(1));
        return screen.pictures.add(&dots, theme::rgb(colour), inside, buffer);
    }
    let density = look.either(Density::Braille, Density::Half);
    let is_curve = matches!(plot.marks, Marks::Curve(_));
    let (across, down) = if is_curve { density.pixels() } else { (1, 8) };
    let dots = plot.marks.dots(columns * across, rows * down, 1);
    for (index, at) in inside.positions().enumerate() {
        let (column, row) = (index % columns, index / columns);
        let sign = if is_curve {
            density.glyph(&dots, column, row, look.unicode)
        } else {
            let eighths = (0..down).filter(|dot| dots.get(column, row * down + dot)).count();
            look.either(" ▁▂▃▄▅▆▇█", " __..::##").chars().nth(eighths)
        };
        buffer[at].set_char(sign.unwrap_or(' ')).set_style(look.ink(colour));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::session::Readings;

    fn drawn(plot: Option<Plot>) -> Vec<String> {
        let mut buffer = Buffer::empty(Rect::new(0, 0, 28, 4));
        draw(&mut Screen::default(), &plot.unwrap(), Color::Red, buffer.area, &mut buffer);
        let line = |row: &[ratatui::buffer::Cell]| String::from_iter(row.iter().map(|cell| cell.symbol()));
        buffer.content.chunks(28).map(|row| line(row).trim_end().into()).collect()
    }

    fn curve(values: &[(i64, Reading)], widest_gap: Option<f64>) -> Vec<String> {
        let mut readings = Readings::default();
        for (generation, value) in values {
            readings.note((*generation).into(), vec![("a".into(), value.clone())]);
        }
        drawn(Plot::curve(&Vec::from_iter(readings.rows()), "a", widest_gap))
    }

    #[test]
    fn a_jump_leaves_a_gap() {
        let values = [(0, 2), (1, 2), (2, 2), (10, 8)]
            .map(|(generation, cells)| (generation, Int::from(cells).into()));
        let rows =
            ["    8 +                    '", "      |", "    2 +.....", "      + generation 0 ---- 10"];
        assert_eq!(curve(&values, Some(0.05)), rows);
    }

    #[test]
    fn what_is_no_finite_number_leaves_a_gap() {
        let values = [0.0, 0.0, f64::NAN, 0.99, 0.99].map(|value| Reading::Number(Number::Real(value)));
        let rows = curve(&Vec::from_iter((0..).zip(values)), None);
        assert_eq!(rows[..3], ["    1 +               ''''''", "      |", "    0 +......"]);
    }

    #[test]
    fn values_beyond_floats_have_their_places() {
        let far: Int = "2^2000".parse().unwrap();
        let rows = curve(&[(0, far.clone().into()), (9, (&far + &far).into())], Some(0.0));
        assert_eq!([&rows[0], &rows[2]], ["2.296e602 +                '", "1.148e602 +."]);
    }

    #[test]
    fn whole_numbers_get_a_bar_each() {
        let rows = drawn(Plot::histogram(&[1, 1, 1, 3].map(Number::Whole), 28));
        assert_eq!(
            rows,
            ["    3 +######", "      |######", "    0 +######        ######", "      + 1 ---------------- 3"]
        );
    }
}
