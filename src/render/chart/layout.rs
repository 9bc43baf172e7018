//! A chart laid out for a page: from the top, its title, legend, plot and x axis.

use std::f64::consts::TAU;

use rustc_hash::FxHashSet;

use super::axis::{Axis, Point};
use super::curves::{marked, stretches};
use super::figure::{
    Anchor, Figure, Frame, INK, MARGIN, Plot, Shape, TICK_SIZE, WIDTH, Words, fitting_x_axis, room_beside,
    sharp,
};
use super::{Chart, Kind, Series, font, text};
use crate::budget;
use crate::error::Result;
use crate::render::Rgb;
use crate::render::glyphs::Paper;

const PLOT_HEIGHT: f64 = 360.0;
const WIDEST_BAR: f64 = 110.0;

/// After Okabe and Ito's, which the colour-blind can tell apart.
const COLOURS: [Rgb; 8] = [
    [0x00, 0x72, 0xb2],
    [0xd5, 0x5e, 0x00],
    [0x00, 0x9e, 0x73],
    [0xcc, 0x79, 0xa7],
    [0xe6, 0x9f, 0x00],
    [0x56, 0xb4, 0xe9],
    [0x33, 0x33, 0x33],
    [0x99, 0x99, 0x99],
];

/// A disc, a square, a triangle, a diamond and a triangle on its tip: corners, radius, and the turn to the first corner.
const MARKS: [(u32, f64, f64); 5] =
    [(10, 1.9, 0.0), (4, 2.2, 0.125), (3, 2.8, 0.75), (4, 2.6, 0.0), (3, 2.8, 0.25)];

/// With more points than this, a line is clearer without a mark on each, and with a band for its error bars.
const FEW_POINTS: usize = 60;

impl Plot for Chart {
    fn figure(&self) -> Result<Figure> {
        let y_axis = self.y_axis(8);
        let (left, right) = (room_beside(&y_axis, &self.captions.y_label), WIDTH - 2.0 * MARGIN);
        let mut figure = Figure::titled(&self.captions.title, WIDTH, left.midpoint(right));
        add_legend(&mut figure, self, left, right);
        let top = figure.height + 6.0;
        let frame = Frame { left, top, right, bottom: top + PLOT_HEIGHT };
        let x_axis = fitting_x_axis(self.x_axes(), self.x_names.len(), frame.width());
        figure.add_grid(frame, (self.kind != Kind::Bars).then_some(&x_axis.0), &y_axis);
        let plot = Placed { chart: self, frame, x_axis: &x_axis.0, y_axis: &y_axis };
        // Bars stand behind the axes, and lines pass in front of them.
        let (behind, in_front) = if self.kind == Kind::Bars {
            (plot.bars()?, Vec::new())
        } else {
            (plot.errors()?, plot.curves()?)
        };
        figure.shapes.extend(behind);
        figure.add_axes(frame, &x_axis, &y_axis, &self.captions);
        figure.shapes.extend(in_front);
        Ok(figure)
    }

    fn text(&self, paper: Paper) -> Result<String> {
        text::of(self, paper)
    }
}

/// A chart on its axes.
struct Placed<'a> {
    chart: &'a Chart,
    frame: Frame,
    x_axis: &'a Axis,
    y_axis: &'a Axis,
}

impl Placed<'_> {
    fn place(&self, (x, y): Point) -> Point {
        (self.frame.across(self.x_axis.fraction(x)) + 0.5, self.frame.up(self.y_axis.fraction(y)) + 0.5)
    }

    fn curves(&self) -> Result<Vec<Shape>> {
        let (chart, mut shapes) = (self.chart, Vec::new());
        for (index, series) in chart.series.iter().enumerate() {
            let paths = stretches(chart, &series.values, 1.0, |point| self.place(point))?;
            // Once the colours repeat, only the marks tell lines apart.
            let spacing = (chart.series.len() > COLOURS.len()).then_some(90.0);
            let marks = distinct(marked(chart, index, &paths, FEW_POINTS, spacing))?;
            shapes.extend(curve(chart, index, paths, &marks, true));
        }
        Ok(shapes)
    }

    fn errors(&self) -> Result<Vec<Shape>> {
        let (chart, mut shapes) = (self.chart, Vec::new());
        for (index, series) in chart.series.iter().enumerate().filter(|(_, series)| !series.errors.is_empty())
        {
            let (colour, is_crowded) = (COLOURS[index % COLOURS.len()], series.values.len() > FEW_POINTS);
            shapes.push(match is_crowded && chart.kind == Kind::Lines && chart.x.is_sorted() {
                true => Shape::Areas { outlines: self.band(series)?, colour, opacity: 0.22 },
                false => self.error_bars(series, 0.0, if is_crowded { 0.0 } else { 3.5 }, colour)?,
            });
        }
        Ok(shapes)
    }

    fn band(&self, series: &Series) -> Result<Vec<Vec<Point>>> {
        let side = |end: usize| {
            let ends = series
                .values
                .iter()
                .enumerate()
                .map(|(at, &y)| series.error_bar(at).map_or(y, |ends| ends[end]));
            stretches(self.chart, &ends.collect::<Vec<_>>(), 1.0, |point| self.place(point))
        };
        let outline =
            |(lower, upper): (Vec<_>, Vec<_>)| upper.into_iter().chain(lower.into_iter().rev()).collect();
        Ok(side(0)?.into_iter().zip(side(1)?).map(outline).collect())
    }

    /// They stand so far to the `right` of their values, with a `cap` that reaches so far each way.
    fn error_bars(&self, series: &Series, right: f64, cap: f64, colour: Rgb) -> Result<Shape> {
        budget::reserve(256 * series.errors.len() as u128, || "the chart's error bars".into())?;
        let mut paths = Vec::new();
        for (&x, ends) in
            self.chart.x.iter().enumerate().filter_map(|(at, x)| Some((x, series.error_bar(at)?)))
        {
            budget::check()?;
            let [(x, low), (_, high)] = ends.map(|y| self.place((x, y)));
            let (x, capped) = (x + right, [(low, !self.chart.is_log_y || ends[0] > 0.0), (high, true)]);
            paths.push(vec![(x, low), (x, high)]);
            // One that runs off a logarithmic axis has no end there.
            let caps = capped.into_iter().filter(|&(_, has_end)| has_end && cap > 0.0);
            paths.extend(caps.map(|(y, _)| vec![(x - cap, y), (x + cap, y)]));
        }
        Ok(Shape::Lines { paths, colour, thickness: 1.2, is_data: false })
    }

    /// Those of the series stand side by side. A histogram's nearly touch.
    fn bars(&self) -> Result<Vec<Shape>> {
        let (chart, count) = (self.chart, self.chart.series.len() as f64);
        let room = self.frame.width() * self.x_axis.share(chart.bar_room());
        let width = match chart.x_names.is_empty() && count == 1.0 {
            true => room - (room * 0.08).min(3.0),
            false => (room * 0.76 / count).min(WIDEST_BAR),
        };
        let (width, base) = (width.max(1.5), sharp(self.frame.up(self.y_axis.fraction(0.0))));
        let (mut shapes, mut errors) = (Vec::new(), Vec::new());
        for (index, series) in chart.series.iter().enumerate() {
            budget::reserve(128 * series.values.len() as u128, || "the chart's bars".into())?;
            let (right, mut outlines) = (width * (index as f64 - (count - 1.0) / 2.0), Vec::new());
            let mut drawn = FxHashSet::default();
            for (&x, &y) in chart.x.iter().zip(&series.values).filter(|(_, y)| y.is_finite() && **y != 0.0) {
                budget::check()?;
                let (x, top) = self.place((x, y));
                // The least of bars is still seen.
                let top = if y > 0.0 { top.min(base - 1.5) } else { top.max(base + 1.5) };
                let is_new = drawn.insert((x as i32, top as i32));
                outlines.extend(
                    is_new
                        .then(|| rectangle((x + right - width / 2.0, top), (x + right + width / 2.0, base))),
                );
            }
            shapes.push(Shape::Areas { outlines, colour: bar_colour(index), opacity: 1.0 });
            errors.push(self.error_bars(series, right, (width / 4.0).min(5.0), INK)?);
        }
        let paths = vec![vec![(self.frame.left, base), (self.frame.right, base)]];
        shapes.extend((base < self.frame.bottom).then_some(Shape::Lines {
            paths,
            colour: INK,
            thickness: 1.0,
            is_data: false,
        }));
        Ok(shapes.into_iter().chain(errors).collect())
    }
}

fn rectangle((left, top): Point, (right, bottom): Point) -> Vec<Point> {
    vec![(left, top), (right, top), (right, bottom), (left, bottom)]
}

/// Bars have no marks, so colours that come again are paler.
fn bar_colour(index: usize) -> Rgb {
    let part = [0.88, 0.55, 0.28][index / COLOURS.len() % 3];
    COLOURS[index % COLOURS.len()].map(|tint| (255.0 - f64::from(255 - tint) * part) as u8)
}

/// In centred rows above the plot, where it can hide no line.
fn add_legend(figure: &mut Figure, chart: &Chart, left: f64, right: f64) {
    const SAMPLE: f64 = 24.0;
    const SPACING: f64 = 20.0;
    let has_marks = chart.kind == Kind::Points
        || chart.series.len() > COLOURS.len()
        || chart.series.iter().all(|series| series.values.len() <= FEW_POINTS);
    let named = chart.series.iter().enumerate().filter(|(_, series)| !series.name.is_empty());
    let mut rows: Vec<(f64, Vec<_>)> = Vec::new();
    for (index, series) in named {
        let name = font::fitted(&series.name, TICK_SIZE, right - left - SAMPLE - 6.0);
        let width = SAMPLE + 6.0 + font::width(&name, TICK_SIZE);
        match rows.last_mut().filter(|(used, _)| used + SPACING + width <= right - left) {
            Some((used, row)) => {
                row.push((*used + SPACING, index, name));
                *used += SPACING + width;
            }
            None => rows.push((width, vec![(0.0, index, name)])),
        }
    }
    for (used, row) in rows {
        for (offset, index, name) in row {
            let (x, y) = (left.midpoint(right) - used / 2.0 + offset, figure.height + 9.0);
            let marks = Vec::from_iter(has_marks.then_some((x + SAMPLE / 2.0, y)));
            let outlines = vec![rectangle((x + SAMPLE - 14.0, y - 6.0), (x + SAMPLE, y + 6.0))];
            figure.shapes.extend(match chart.kind {
                Kind::Bars => vec![Shape::Areas { outlines, colour: bar_colour(index), opacity: 1.0 }],
                _ => curve(chart, index, vec![vec![(x, y), (x + SAMPLE, y)]], &marks, false),
            });
            figure.add_words(Words::small(&name, (x + SAMPLE + 6.0, y + 4.5), Anchor::Start));
        }
        figure.height += 22.0;
    }
}

/// A series' line, if the chart has lines, and its marks.
fn curve(chart: &Chart, index: usize, paths: Vec<Vec<Point>>, marks: &[Point], is_data: bool) -> Vec<Shape> {
    let (colour, (corners, radius, turn)) = (COLOURS[index % COLOURS.len()], MARKS[index % MARKS.len()]);
    let line = (chart.kind == Kind::Lines).then_some(Shape::Lines { paths, colour, thickness: 1.8, is_data });
    // A crowd of full-sized marks would be a blot.
    let size = if marks.len() > 300 { 0.55 } else { 1.0 };
    // A mark is an outline so thick that it has no hole.
    let outline = |&(x, y): &Point| {
        let angles = (0..=corners).map(|corner| TAU * (turn + f64::from(corner) / f64::from(corners)));
        angles
            .map(|angle| (x + size * radius * angle.cos(), y + size * radius * angle.sin()))
            .chain([(x, y)])
            .collect()
    };
    let marks = Shape::Lines {
        paths: marks.iter().map(outline).collect(),
        colour,
        thickness: 2.6 * size,
        is_data: false,
    };
    line.into_iter().chain([marks]).collect()
}

/// One mark for each pixel, since each becomes an outline.
fn distinct(marks: Vec<Point>) -> Result<Vec<Point>> {
    let (mut pixels, mut kept) = (FxHashSet::default(), Vec::new());
    for (x, y) in marks {
        budget::check()?;
        kept.extend(pixels.insert((x as i32, y as i32)).then_some((x, y)));
    }
    budget::reserve(256 * kept.len() as u128, || "the chart's marks".into()).map(|()| kept)
}
