//! Line charts of a series of finite numbers, as text and as SVG.

use super::glyphs::{Density, Paper};
use crate::geometry::Bitmap;
use crate::text::grouped;

/// The least and greatest value, apart even if all are equal.
fn range(values: &[f64]) -> (f64, f64) {
    let (least, most) =
        values.iter().fold((f64::MAX, f64::MIN), |(least, most), &value| (least.min(value), most.max(value)));
    if least < most { (least, most) } else { (least.min(0.0), most.max(0.0).max(least.min(0.0) + 1.0)) }
}

/// How far up the range a value is, from 0 to 1. Halving first keeps the differences finite.
fn height_of(value: f64, (least, most): (f64, f64)) -> f64 {
    (value / 2.0 - least / 2.0) / (most / 2.0 - least / 2.0)
}

/// The lowest and highest point of the line in each of `count` columns.
fn columns(values: &[f64], count: usize) -> impl Iterator<Item = (f64, f64)> {
    let last = values.len() - 1;
    let at = move |place: f64| {
        let (before, part) = (place as usize, place.fract());
        values[before] * (1.0 - part) + values[last.min(before + 1)] * part
    };
    (0..count).map(move |column| {
        let [from, to] = [column, column + 1].map(|edge| (edge * last) as f64 / count as f64);
        let between = values[from.ceil() as usize..to as usize + 1].iter().copied();
        between
            .chain([at(to)])
            .fold((at(from), at(from)), |(low, high), value| (low.min(value), high.max(value)))
    })
}

fn label(value: f64) -> String {
    match value.abs() {
        size if size >= 1e12 || (size > 0.0 && size < 1e-3) => format!("{value:.2e}"),
        size if size >= 100.0 || value.fract() == 0.0 => grouped(value.round() as i64),
        _ => format!("{value:.3}").trim_end_matches('0').trim_end_matches('.').into(),
    }
}

fn margin(values: &[f64]) -> usize {
    let (least, most) = range(values);
    label(least).len().max(label(most).len())
}

/// The line beside its vertical axis, filling the paper. There must be at least one value.
pub(crate) fn curve(values: &[f64], paper: Paper) -> Vec<String> {
    let (range, margin) = (range(values), margin(values));
    let density = if paper.unicode { Density::Braille } else { Density::Half };
    let (across, down) = density.capacity(paper.columns.saturating_sub(margin + 2).max(1), paper.rows);
    let mut bitmap = Bitmap::new(across, down);
    let y = |value| ((1.0 - height_of(value, range)) * (down - 1) as f64).round() as i64;
    for (x, (low, high)) in (0..).zip(columns(values, across)) {
        (y(high)..=y(low)).for_each(|y| bitmap.light(x, y));
    }
    let [tick, axis] = if paper.unicode { ["┤", "│"] } else { ["+", "|"] };
    let beside_axis = |(row, line): (usize, String)| match row {
        0 => format!("{:>margin$} {tick}{line}", label(range.1)),
        _ if row == paper.rows - 1 => format!("{:>margin$} {tick}{line}", label(range.0)),
        _ => format!("{:margin$} {axis}{line}", ""),
    };
    density.lines(&bitmap, paper.unicode).into_iter().enumerate().map(beside_axis).collect()
}

/// A chart with both axes. There must be at least one value.
pub(crate) fn text(values: &[f64], paper: Paper) -> String {
    let margin = margin(values);
    let width = paper.columns.min(100).saturating_sub(margin + 3).max(10);
    let mut lines = curve(
        values,
        Paper { columns: margin + 2 + width, rows: paper.rows.saturating_sub(2).clamp(2, 14), ..paper },
    );
    let [corner, base] = if paper.unicode { ["└", "─"] } else { ["+", "-"] };
    lines.push(format!("{:margin$} {corner}{}", "", base.repeat(width)));
    lines.push(format!("{:margin$}  0{:>rest$}", "", grouped(values.len() - 1), rest = width - 1));
    lines.join("\n")
}

/// Round numbers within a range, about five of them.
fn ticks((least, most): (f64, f64), smallest_gap: f64) -> impl Iterator<Item = f64> {
    let rough = (most / 6.0 - least / 6.0).max(smallest_gap);
    let unit = 10f64.powf(rough.log10().floor());
    let gap = [1.0, 2.0, 5.0]
        .into_iter()
        .map(|times| times * unit)
        .find(|&gap| gap >= rough)
        .unwrap_or(10.0 * unit);
    (0..8).map(move |n| ((least / gap).ceil() + f64::from(n)) * gap).filter(move |&tick| tick <= most)
}

/// There must be at least one value.
pub(crate) fn svg(values: &[f64]) -> String {
    const LEFT: f64 = 90.0;
    const TOP: f64 = 20.0;
    const WIDTH: f64 = 680.0;
    const HEIGHT: f64 = 340.0;
    let (range, last) = (range(values), (values.len() - 1).max(1) as f64);
    let y = |value| TOP + HEIGHT * (1.0 - height_of(value, range));
    let mut svg = String::from(
        "<svg xmlns=\"http://www.w3.org/2000/svg\" width=\"800\" height=\"400\" viewBox=\"0 0 800 400\" \
         font-family=\"sans-serif\" font-size=\"13\">\n<rect width=\"800\" height=\"400\" fill=\"#fff\"/>\n",
    );
    for tick in ticks(range, f64::MIN_POSITIVE) {
        svg += &format!("<path stroke=\"#ddd\" d=\"M{LEFT} {:.1}h{WIDTH}\"/>", y(tick));
        svg += &format!(
            "<text x=\"{}\" y=\"{:.1}\" text-anchor=\"end\">{}</text>\n",
            LEFT - 8.0,
            y(tick) + 4.0,
            label(tick)
        );
    }
    for tick in ticks((0.0, last), 1.0) {
        let (x, y) = (LEFT + WIDTH * tick / last, TOP + HEIGHT + 20.0);
        svg += &format!("<text x=\"{x:.1}\" y=\"{y}\" text-anchor=\"middle\">{}</text>\n", label(tick));
    }
    let point = |x: f64, value| format!("{:.1},{:.1} ", LEFT + x, y(value));
    let points: String = if values.len() <= 2 * WIDTH as usize {
        values.iter().enumerate().map(|(index, &value)| point(WIDTH * index as f64 / last, value)).collect()
    } else {
        (0..)
            .zip(columns(values, WIDTH as usize))
            .flat_map(|(x, (low, high))| [low, high].map(|value| point(x.into(), value)))
            .collect()
    };
    svg += &format!("<path fill=\"none\" stroke=\"#444\" d=\"M{LEFT} {TOP}v{HEIGHT}h{WIDTH}\"/>\n");
    svg += &format!(
        "<polyline fill=\"none\" stroke=\"#0a8554\" stroke-width=\"1.5\" stroke-linejoin=\"round\" points=\"{}\"/>\n</svg>\n",
        points.trim_end()
    );
    svg
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chart_has_axes_and_a_line() {
        let chart = text(&[0.0, 1000.0], Paper { columns: 18, rows: 4, unicode: false });
        assert_eq!(chart, "1,000 +     ...:'\n    0 +.:''''\n      +----------\n       0        1");
    }

    #[test]
    fn odd_series_are_drawn() {
        for values in [&[0.0][..], &[5.0, 5.0], &[-3.0, -3.0], &[f64::MIN, f64::MAX], &[1e300; 3000]] {
            assert!(text(values, Paper::PLAIN).contains(['\'', '.', ':']), "{values:?}");
            assert!(!svg(values).contains("NaN"), "{values:?}");
        }
    }
}
