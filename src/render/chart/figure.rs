//! A chart laid out for a page, as lines and words on white: from the top, its title, legend, plot and x axis.

use std::f64::consts::TAU;

use rustc_hash::FxHashSet;

use super::axis::{Axis, Point, marked, stretches};
use super::{Chart, font};
use crate::budget;
use crate::error::Result;
use crate::render::Rgb;

pub(super) struct Figure {
    pub width: f64,
    pub height: f64,
    /// The later lie on top.
    pub shapes: Vec<Shape>,
}

pub(super) enum Shape {
    /// Lines with round ends and corners.
    Lines {
        paths: Vec<Vec<Point>>,
        colour: Rgb,
        thickness: f64,
        is_data: bool,
    },
    Words(Words),
}

pub(super) struct Words {
    pub text: String,
    /// On the baseline.
    pub at: Point,
    pub anchor: Anchor,
    pub size: f64,
    /// It reads from bottom to top.
    pub is_upright: bool,
}

/// Which part of the words lies at their place.
#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

pub(super) const INK: Rgb = [0x22, 0x22, 0x22];

const WIDTH: f64 = 800.0;
const PLOT_HEIGHT: f64 = 360.0;
const MARGIN: f64 = 18.0;

const TITLE_SIZE: f64 = 18.0;
const LABEL_SIZE: f64 = 14.0;
const TICK_SIZE: f64 = 13.0;
/// The longest that a name on the x axis may be.
const NAME_WIDTH: f64 = 160.0;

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
const GRID: Rgb = [0xe4, 0xe4, 0xe4];
const FRAME: Rgb = [0x55, 0x55, 0x55];

/// A disc, a square, a triangle, a diamond and a triangle on its tip: corners, radius, and the turn to the first corner.
const MARKS: [(u32, f64, f64); 5] =
    [(10, 1.9, 0.0), (4, 2.2, 0.125), (3, 2.8, 0.75), (4, 2.6, 0.0), (3, 2.8, 0.25)];

/// With more points than this, a line is clearer without a mark on each.
const FEW_POINTS: usize = 60;

impl Figure {
    pub fn of(chart: &Chart) -> Result<Self> {
        let mut figure = Self { width: WIDTH, height: MARGIN, shapes: Vec::new() };
        let y_axis = Axis::upward(chart, 8);
        let widest = y_axis.ticks.iter().map(|(_, label)| font::width(label, TICK_SIZE)).fold(0.0, f64::max);
        let left = (MARGIN + if chart.y_label.is_empty() { 0.0 } else { 26.0 } + widest + 10.0).round();
        let right = WIDTH - 2.0 * MARGIN;
        figure.add_title(&chart.title, left.midpoint(right));
        figure.add_legend(chart, left, right);

        let top = figure.height + 6.0;
        let bottom = top + PLOT_HEIGHT;
        let name_width = |label: &str| font::width(label, TICK_SIZE).min(NAME_WIDTH);
        let level = Axis::fitting(chart, right - left, |label| name_width(label) + 14.0);
        // A name cannot be guessed from its neighbours, so names are turned before any is left out.
        let is_upright = level.ticks.len() < chart.x_names.len();
        let x_axis = if is_upright {
            Axis::across(chart, ((right - left) / (TICK_SIZE + 2.0)) as usize - 1)
        } else {
            level
        };
        let across = |x| left + (right - left) * x_axis.fraction(x);
        let up = |y| bottom - PLOT_HEIGHT * y_axis.fraction(y);
        // A thin line is sharp in the middle of a pixel.
        let sharp = |at: f64| at.round() + 0.5;
        let (mut grid, mut frame) = (
            Vec::new(),
            vec![[(left, top), (left, bottom), (right, bottom)].map(|(x, y)| (sharp(x), sharp(y))).to_vec()],
        );
        for (value, label) in &y_axis.ticks {
            let y = sharp(up(*value));
            grid.push(vec![(left, y), (right, y)]);
            frame.push(vec![(left - 4.0, y), (left, y)]);
            figure.add_words(label, (left - 9.0, y + 4.5), Anchor::End, TICK_SIZE);
        }
        for (value, label) in &x_axis.ticks {
            let (x, label) = (sharp(across(*value)), font::fitted(label, TICK_SIZE, NAME_WIDTH));
            grid.push(vec![(x, top), (x, bottom)]);
            frame.push(vec![(x, bottom + 1.0), (x, bottom + 5.0)]);
            if is_upright {
                let at = (x + 4.5, bottom + 9.0);
                figure.push_words(Words {
                    text: label,
                    at,
                    anchor: Anchor::End,
                    size: TICK_SIZE,
                    is_upright,
                });
                continue;
            }
            let half = font::width(&label, TICK_SIZE) / 2.0 + 2.0;
            figure.add_words(
                &label,
                (x.max(half).min(WIDTH - half), bottom + 22.0),
                Anchor::Middle,
                TICK_SIZE,
            );
        }
        for (paths, colour) in [(grid, GRID), (frame, FRAME)] {
            figure.shapes.push(Shape::Lines { paths, colour, thickness: 1.0, is_data: false });
        }

        for (index, series) in chart.series.iter().enumerate() {
            let paths = stretches(chart, series, 1.0, |(x, y)| (across(x) + 0.5, up(y) + 0.5))?;
            // Once the colours repeat, only the marks tell lines apart.
            let marks = marked(
                chart,
                index,
                &paths,
                FEW_POINTS,
                (chart.series.len() > COLOURS.len()).then_some(90.0),
            );
            figure.add_series(chart, index, paths, &distinct(marks)?, true);
        }

        let longest = x_axis.ticks.iter().map(|(_, label)| name_width(label)).fold(0.0, f64::max);
        let ticks_height = if is_upright { (longest + 9.0).ceil() } else { 22.0 };
        figure.height = bottom + ticks_height + if chart.x_label.is_empty() { 0.0 } else { 26.0 };
        let x_label = font::fitted(&chart.x_label, LABEL_SIZE, right - left);
        figure.add_words(&x_label, (left.midpoint(right), figure.height), Anchor::Middle, LABEL_SIZE);
        let (text, at) = (
            font::fitted(&chart.y_label, LABEL_SIZE, PLOT_HEIGHT + 40.0),
            (MARGIN + 11.0, top.midpoint(bottom)),
        );
        figure.push_words(Words { text, at, anchor: Anchor::Middle, size: LABEL_SIZE, is_upright: true });
        figure.height += MARGIN;
        Ok(figure)
    }

    fn push_words(&mut self, words: Words) {
        self.shapes.extend((!words.text.is_empty()).then_some(Shape::Words(words)));
    }

    fn add_words(&mut self, text: &str, at: Point, anchor: Anchor, size: f64) {
        self.push_words(Words { text: text.into(), at, anchor, size, is_upright: false });
    }

    /// A long one takes more lines.
    fn add_title(&mut self, title: &str, middle: f64) {
        let room = 2.0 * (WIDTH - MARGIN - middle);
        let fits = |lines: &Vec<_>| {
            lines.iter().all(|line: &std::borrow::Cow<'_, str>| font::width(line, TITLE_SIZE) <= room)
        };
        let lines =
            (10..=100).rev().map(|letters| textwrap::wrap(title, letters)).find(fits).unwrap_or_default();
        for line in lines.iter().filter(|line| !line.is_empty()) {
            self.add_words(line, (middle, self.height + 16.0), Anchor::Middle, TITLE_SIZE);
            self.height += 26.0;
        }
    }

    /// In centred rows above the plot, where it can hide no line.
    fn add_legend(&mut self, chart: &Chart, left: f64, right: f64) {
        const SAMPLE: f64 = 24.0;
        const SPACING: f64 = 20.0;
        let has_marks = chart.is_scattered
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
                let (x, y) = (left.midpoint(right) - used / 2.0 + offset, self.height + 9.0);
                let marks = Vec::from_iter(has_marks.then_some((x + SAMPLE / 2.0, y)));
                self.add_series(chart, index, vec![vec![(x, y), (x + SAMPLE, y)]], &marks, false);
                self.add_words(&name, (x + SAMPLE + 6.0, y + 4.5), Anchor::Start, TICK_SIZE);
            }
            self.height += 22.0;
        }
    }

    fn add_series(
        &mut self,
        chart: &Chart,
        index: usize,
        paths: Vec<Vec<Point>>,
        marks: &[Point],
        is_data: bool,
    ) {
        let (colour, (corners, radius, turn)) = (COLOURS[index % COLOURS.len()], MARKS[index % MARKS.len()]);
        if !chart.is_scattered {
            self.shapes.push(Shape::Lines { paths, colour, thickness: 1.8, is_data });
        }
        // A mark is an outline so thick that it has no hole.
        let outline = |&(x, y): &Point| {
            let angles = (0..=corners).map(|corner| TAU * (turn + f64::from(corner) / f64::from(corners)));
            angles.map(|angle| (x + radius * angle.cos(), y + radius * angle.sin())).chain([(x, y)]).collect()
        };
        self.shapes.push(Shape::Lines {
            paths: marks.iter().map(outline).collect(),
            colour,
            thickness: 2.6,
            is_data: false,
        });
    }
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
