//! What a chart in text and one on a page share: its axes, the room for its bars, and the points that are drawn.

use super::axis::{Axis, Point, Span};
use super::{Chart, Kind};
use crate::budget;
use crate::error::Result;

impl Chart {
    pub(super) fn has_errors(&self) -> bool {
        self.series.iter().any(|series| !series.errors.is_empty())
    }

    /// The room for the bars at one x, as `Axis::share` takes it: the least distance between two.
    pub(super) fn bar_room(&self) -> f64 {
        if self.kind != Kind::Bars {
            return 0.0;
        }
        let mut places: Vec<_> = self.x.iter().map(|x| if self.is_log_x { x.log10() } else { *x }).collect();
        places.sort_unstable_by(f64::total_cmp);
        let distances = places.windows(2).map(|pair| (pair[1] - pair[0]).min(f64::MAX));
        distances.filter(|&distance| distance > 0.0).reduce(f64::min).unwrap_or(1.0)
    }

    /// Gives the x axis for a number of gaps between ticks.
    pub(super) fn x_axes(&self) -> impl Fn(usize) -> Axis {
        let span = Span::of(self.x.iter().copied(), self.is_log_x);
        let half = span.half();
        // Bars, marks and error bars must not lie on the frame.
        let (span, reach) = match self.kind {
            _ if half == 0.0 && self.kind == Kind::Bars => (span.widened(1.5), 0.0),
            Kind::Bars => (span.widened(self.bar_room() * 0.6 + half * 0.02), 0.0),
            _ if half > 0.0 && (self.kind == Kind::Points || self.has_errors()) => {
                (span.widened(half * 0.06), 0.1)
            }
            _ => (span, 0.5),
        };
        move |gaps| {
            if self.x_names.is_empty() {
                Axis::over(span, gaps, reach)
            } else {
                Axis::named(&self.x_names, gaps)
            }
        }
    }

    /// Holds all series with their error bars, and the place where bars stand.
    pub(super) fn y_axis(&self, gaps: usize) -> Axis {
        let values = self.series.iter().flat_map(|series| {
            let ends = (0..series.errors.len()).filter_map(|index| series.error_bar(index)).flatten();
            series.values.iter().copied().chain(ends)
        });
        let mut span = Span::of(values, self.is_log_y);
        match (self.kind, self.is_log_y) {
            (Kind::Bars, true) => span.low = span.widened(0.2).low,
            (Kind::Bars, false) if span.low == 0.0 && span.high == 0.0 => span.high = 1.0,
            (Kind::Bars, false) => (span.low, span.high) = (span.low.min(0.0), span.high.max(0.0)),
            _ => {}
        }
        match self.has_snug_y_axis() {
            true => Axis::over(span.widened(span.half() * 0.06), gaps.max(5), 0.15),
            false => Axis::over(span, gaps, 1.0),
        }
    }

    /// Whether it ends just past the data, and not at ticks. An error bar that passes a round number by a hair
    /// should not add a whole gap.
    pub(super) fn has_snug_y_axis(&self) -> bool {
        self.kind != Kind::Bars && (self.has_errors() || (self.is_log_y && self.kind == Kind::Points))
    }
}

/// The unbroken stretches of a series, with `place` applied to each point. Of those that follow each other
/// within one `column`'s width, only the ends and the extremes are kept.
pub(super) fn stretches(
    chart: &Chart,
    values: &[f64],
    column: f64,
    place: impl Fn(Point) -> Point,
) -> Result<Vec<Vec<Point>>> {
    budget::reserve(64 * values.len() as u128, || "the chart".into())?;
    let points = chart
        .x
        .iter()
        .zip(values)
        .filter(|(_, y)| y.is_finite() || !chart.joins_gaps)
        .map(|(&x, &y)| budget::check().map(|()| y.is_finite().then(|| place((x, y)))));
    let points: Vec<Option<Point>> = points.collect::<Result<_>>()?;
    let thinned = |stretch: &[Option<Point>]| {
        let stretch: Vec<Point> = stretch.iter().flatten().copied().collect();
        let is_together = |a: &Point, b: &Point| {
            chart.kind == Kind::Lines && (a.0 / column).floor() == (b.0 / column).floor()
        };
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
    if chart.kind == Kind::Points || chart.series.iter().all(|series| series.values.len() <= few) {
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
