//! An axis: its range, and round numbers to mark on it.

use super::{Chart, Series};
use crate::budget;
use crate::error::Result;
use crate::text::grouped;

/// A place on a chart or in a picture.
pub(super) type Point = (f64, f64);

pub(super) struct Axis {
    low: f64,
    high: f64,
    /// Evenly spaced, each with its label.
    pub ticks: Vec<(f64, String)>,
}

impl Axis {
    /// For the x values, with about so many gaps between ticks at most. It ends at a tick only if one is near.
    pub fn across(chart: &Chart, gaps: usize) -> Self {
        if chart.x_names.is_empty() {
            return Self::over(chart.x.iter().copied(), gaps, 0.5);
        }
        let named = chart.x_names.iter().enumerate().step_by(chart.x_names.len().div_ceil(gaps + 1));
        let ticks = named.map(|(index, name)| (index as f64, name.clone())).collect();
        Self { low: -0.5, high: chart.x_names.len() as f64 - 0.5, ticks }
    }

    /// For the values of all series. It ends at ticks.
    pub fn upward(chart: &Chart, gaps: usize) -> Self {
        Self::over(chart.series.iter().flat_map(|series| &series.values).copied(), gaps, 1.0)
    }

    /// An end moves out to the next tick if that is within `reach` of a gap.
    pub fn over(values: impl Iterator<Item = f64>, gaps: usize, reach: f64) -> Self {
        let (mut low, mut high, mut is_whole) = (f64::MAX, f64::MIN, true);
        for value in values.filter(|value| value.is_finite()) {
            (low, high, is_whole) = (low.min(value), high.max(value), is_whole && value.fract() == 0.0);
        }
        let size = low.abs().max(high.abs());
        if high - low <= (size * 1e-12).max(1e-300) {
            let room = if size < 1e-280 { 1.0 } else { size / 10.0 };
            (low, high) = ((low - room).max(f64::MIN), (high + room).min(f64::MAX));
        }
        let rough = (high / gaps.max(2) as f64 - low / gaps.max(2) as f64)
            .max(if is_whole { 1.0 } else { 0.0 })
            .min(1e308);
        let power = rough.log10().floor() as i32;
        let (digit, power) = [(1, power), (2, power), (5, power)]
            .into_iter()
            .find(|&(digit, power)| decimal(digit, power) >= rough * (1.0 - 1e-9))
            .unwrap_or((1, power + 1));
        let (gap, tick) = (decimal(digit, power), |n: i64| decimal(n * digit, power));
        // The division may round either way, so the ticks on both sides of its result are tried.
        let first =
            ((low / gap).round() as i64 - 1..).take(3).filter(|&n| tick(n) <= low).last().unwrap_or(0);
        let last = ((high / gap).round() as i64 - 1..).find(|&n| tick(n) >= high).unwrap_or(0);
        let extend =
            |end: f64, tick: f64| if (tick - end).abs() <= reach * gap * (1.0 + 1e-3) { tick } else { end };
        let (low, high) = (extend(low, tick(first)), extend(high, tick(last)));
        let size = low.abs().max(high.abs());
        let ticks = (first..=last).map(tick).filter(|value| (low..=high).contains(value));
        Self { low, high, ticks: ticks.map(|value| (value, label(value, power, size))).collect() }
    }

    /// How far along a value is, from 0 to 1. Halving first keeps the differences finite.
    pub fn fraction(&self, value: f64) -> f64 {
        (value / 2.0 - self.low / 2.0) / (self.high / 2.0 - self.low / 2.0)
    }

    /// The most ticks across whose labels keep apart on an axis of this length. `width` measures a label with
    /// its spacing.
    pub fn fitting(chart: &Chart, length: f64, width: impl Fn(&str) -> f64) -> Self {
        let is_legible = |axis: &Self| {
            axis.ticks.windows(2).all(|pair| {
                let room = length * (axis.fraction(pair[1].0) - axis.fraction(pair[0].0));
                (width(&pair[0].1) + width(&pair[1].1)) / 2.0 <= room
            })
        };
        let most = if chart.x_names.is_empty() { 10 } else { 24 };
        let mut tries = [24, 16, 10, 7, 5, 3]
            .into_iter()
            .filter(|&gaps| gaps <= most)
            .map(|gaps| Self::across(chart, gaps));
        tries.find(is_legible).unwrap_or_else(|| Self::across(chart, 2))
    }
}

/// The float nearest to `units` times ten to a power, which multiplying would miss.
fn decimal(units: i64, power: i32) -> f64 {
    format!("{units}e{power}").parse().unwrap_or(f64::NAN)
}

/// The labels of an axis have one form: they end at the digit for ten to the `power`, unless its `size` is extreme.
fn label(value: f64, power: i32, size: f64) -> String {
    if !(1e-4..1e10).contains(&size) {
        return if value == 0.0 { "0".into() } else { format!("{value:e}") };
    }
    let text = format!("{value:.places$}", places = (-power).max(0) as usize);
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    grouped(whole) + fraction
}

/// The unbroken stretches of a series, with `place` applied to each point. Of those that follow each other
/// within one `column`'s width, only the ends and the extremes are kept.
pub(super) fn stretches(
    chart: &Chart,
    series: &Series,
    column: f64,
    place: impl Fn(Point) -> Point,
) -> Result<Vec<Vec<Point>>> {
    budget::reserve(64 * series.values.len() as u128, || "the chart".into())?;
    let points = chart
        .x
        .iter()
        .zip(&series.values)
        .map(|(&x, &y)| budget::check().map(|()| y.is_finite().then(|| place((x, y)))));
    let points: Vec<Option<Point>> = points.collect::<Result<_>>()?;
    let thinned = |stretch: &[Option<Point>]| {
        let stretch: Vec<Point> = stretch.iter().flatten().copied().collect();
        let is_together =
            |a: &Point, b: &Point| !chart.is_scattered && (a.0 / column).floor() == (b.0 / column).floor();
        stretch.chunk_by(is_together).flat_map(ends_and_extremes).collect()
    };
    Ok(points.split(Option::is_none).filter(|stretch| !stretch.is_empty()).map(thinned).collect())
}

fn ends_and_extremes(points: &[Point]) -> Vec<Point> {
    let by_height = |&a: &usize, &b: &usize| points[a].1.total_cmp(&points[b].1);
    let all = 0..points.len();
    let mut kept: Vec<_> = [all.clone().min_by(by_height), all.max_by(by_height)]
        .into_iter()
        .flatten()
        .chain([0, points.len() - 1])
        .collect();
    kept.sort_unstable();
    kept.dedup();
    kept.into_iter().map(|index| points[index]).collect()
}

/// The points of a series that get its mark: all if there are few, or else those that stand alone and, if asked
/// for, one in each `spacing` across. Each series starts at another place, so that marks do not hide each other.
pub(super) fn marked(
    chart: &Chart,
    index: usize,
    stretches: &[Vec<Point>],
    few: usize,
    spacing: Option<f64>,
) -> Vec<Point> {
    if chart.is_scattered || chart.series.iter().all(|series| series.values.len() <= few) {
        return stretches.concat();
    }
    let alone = stretches.iter().filter(|stretch| stretch.len() == 1).map(|stretch| stretch[0]);
    let part = |point: &Point| {
        spacing.map(|spacing| (point.0 / spacing - index as f64 / chart.series.len() as f64).floor())
    };
    let spaced = stretches
        .iter()
        .flat_map(|stretch| stretch.windows(2))
        .filter(|pair| part(&pair[0]) != part(&pair[1]));
    alone.chain(spaced.map(|pair| pair[1])).collect()
}

/// The points from one place to another, both included, at most `step` apart.
pub(super) fn between(a: Point, b: Point, step: f64) -> impl Iterator<Item = Point> + Clone {
    let count = ((b.0 - a.0).abs().max((b.1 - a.1).abs()) / step).ceil().max(1.0);
    (0..=count as usize)
        .map(move |n| n as f64 / count)
        .map(move |part| (a.0 + (b.0 - a.0) * part, a.1 + (b.1 - a.1) * part))
}
