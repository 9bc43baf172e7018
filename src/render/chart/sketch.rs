//! One series of finite numbers as text, with only the ends of its axes labelled.

use crate::geometry::Bitmap;
use crate::render::glyphs::{Density, Paper};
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
fn curve(values: &[f64], paper: Paper) -> Vec<String> {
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
pub(crate) fn sketch(values: &[f64], paper: Paper) -> String {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chart_has_axes_and_a_line() {
        let chart = sketch(&[0.0, 1000.0], Paper { columns: 18, rows: 4, unicode: false });
        assert_eq!(chart, "1,000 +     ...:'\n    0 +.:''''\n      +----------\n       0        1");
    }

    #[test]
    fn odd_series_are_drawn() {
        for values in [&[0.0][..], &[5.0, 5.0], &[-3.0, -3.0], &[f64::MIN, f64::MAX], &[1e300; 3000]] {
            assert!(sketch(values, Paper::PLAIN).contains(['\'', '.', ':']), "{values:?}");
        }
    }
}
