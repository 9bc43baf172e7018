//! [`Figure`]: shapes and words on a white page, and the title and axes that every figure has.

use super::Captions;
use super::axis::{Axis, Point};
use super::font;
use crate::error::Result;
use crate::render::Rgb;
use crate::render::glyphs::Paper;

/// Numbers that can be drawn.
pub(crate) trait Plot {
    fn figure(&self) -> Result<Figure>;
    fn text(&self, paper: Paper) -> Result<String>;
}

pub(crate) struct Figure {
    pub width: f64,
    pub height: f64,
    pub(super) title: String,
    /// The later lie on top.
    pub(super) shapes: Vec<Shape>,
}

pub(super) enum Shape {
    /// Lines with round ends and corners.
    Lines {
        paths: Vec<Vec<Point>>,
        colour: Rgb,
        thickness: f64,
        is_data: bool,
    },
    /// What lies inside each outline.
    Areas {
        outlines: Vec<Vec<Point>>,
        colour: Rgb,
        opacity: f64,
    },
    /// Stretched over a frame.
    Image(Pixels, Frame),
    Words(Words),
}

/// Rows from the top.
pub(crate) struct Pixels {
    pub width: usize,
    pub height: usize,
    pub colours: Vec<Rgb>,
}

#[derive(Clone, Copy)]
pub(super) struct Frame {
    pub left: f64,
    pub top: f64,
    pub right: f64,
    pub bottom: f64,
}

pub(super) struct Words {
    pub text: String,
    /// On the baseline.
    pub at: Point,
    pub anchor: Anchor,
    pub size: f64,
    pub colour: Rgb,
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

const GRID: Rgb = [0xe4, 0xe4, 0xe4];
const FRAME: Rgb = [0x55, 0x55, 0x55];

pub(super) const WIDTH: f64 = 800.0;
pub(super) const MARGIN: f64 = 18.0;
/// The room that an axis's label takes.
pub(super) const LABEL_ROOM: f64 = 26.0;

const TITLE_SIZE: f64 = 18.0;
const LABEL_SIZE: f64 = 14.0;
pub(super) const TICK_SIZE: f64 = 13.0;
/// The longest that a name on an axis may be.
const NAME_WIDTH: f64 = 160.0;

impl Words {
    /// As small as a tick's label.
    pub fn small(text: &str, at: Point, anchor: Anchor) -> Self {
        Self { text: text.into(), at, anchor, size: TICK_SIZE, colour: INK, is_upright: false }
    }

    /// An axis's label, around a place and within so much room.
    pub fn label(text: &str, at: Point, room: f64, is_upright: bool) -> Self {
        let text = font::fitted(text, LABEL_SIZE, room);
        Self { size: LABEL_SIZE, is_upright, ..Self::small(&text, at, Anchor::Middle) }
    }
}

impl Frame {
    pub fn width(self) -> f64 {
        self.right - self.left
    }

    pub fn height(self) -> f64 {
        self.bottom - self.top
    }

    pub fn across(self, fraction: f64) -> f64 {
        self.left + self.width() * fraction
    }

    pub fn up(self, fraction: f64) -> f64 {
        self.bottom - self.height() * fraction
    }
}

/// A thin line is sharp in the middle of a pixel.
pub(super) fn sharp(at: f64) -> f64 {
    at.round() + 0.5
}

fn name_width(label: &str) -> f64 {
    font::width(label, TICK_SIZE).min(NAME_WIDTH)
}

/// The room that the ticks of an upright axis take beside it, with its label.
pub(super) fn room_beside(axis: &Axis, label: &str) -> f64 {
    let widest = axis.ticks.iter().map(|(_, label)| name_width(label)).fold(0.0, f64::max);
    (MARGIN + if label.is_empty() { 0.0 } else { LABEL_ROOM } + widest + 10.0).round()
}

/// The best x axis for a length, and whether its labels stand upright. A name cannot be guessed from its
/// neighbours, so `names` are turned before any is left out.
pub(super) fn fitting_x_axis(with_gaps: impl Fn(usize) -> Axis, names: usize, length: f64) -> (Axis, bool) {
    match Axis::fitting(&with_gaps, names > 0, length, |label| name_width(label) + 14.0) {
        level if level.ticks.len() >= names => (level, false),
        _ => (with_gaps((length / (TICK_SIZE + 2.0)) as usize - 1), true),
    }
}

impl Figure {
    /// It starts with a title, around `middle`. A long one takes more lines.
    pub(super) fn titled(title: &str, width: f64, middle: f64) -> Self {
        let mut figure = Self { width, height: MARGIN, title: title.into(), shapes: Vec::new() };
        let room = 2.0 * (middle.min(width - middle) - MARGIN);
        let fits = |lines: &Vec<_>| {
            lines.iter().all(|line: &std::borrow::Cow<'_, str>| font::width(line, TITLE_SIZE) <= room)
        };
        let lines =
            (10..=100).rev().map(|letters| textwrap::wrap(title, letters)).find(fits).unwrap_or_default();
        for line in lines.iter().filter(|line| !line.is_empty()) {
            let at = (middle, figure.height + 16.0);
            figure.add_words(Words { size: TITLE_SIZE, ..Words::small(line, at, Anchor::Middle) });
            figure.height += 26.0;
        }
        figure
    }

    /// A letter that the font would draw as a box.
    pub fn missing_letter(&self) -> Option<char> {
        let words = self
            .shapes
            .iter()
            .filter_map(|shape| if let Shape::Words(words) = shape { Some(words) } else { None });
        words.flat_map(|words| words.text.chars()).find(|&letter| !font::has(letter))
    }

    pub(super) fn add_words(&mut self, words: Words) {
        self.shapes.extend((!words.text.is_empty()).then_some(Shape::Words(words)));
    }

    pub(super) fn add_rules(&mut self, paths: Vec<Vec<Point>>) {
        self.shapes.push(Shape::Lines { paths, colour: FRAME, thickness: 1.0, is_data: false });
    }

    /// Faint lines from the ticks, those of the x axis only if it is given.
    pub(super) fn add_grid(&mut self, frame: Frame, x_axis: Option<&Axis>, y_axis: &Axis) {
        let level = y_axis.ticks.iter().map(|(value, _)| sharp(frame.up(y_axis.fraction(*value))));
        let upright = x_axis
            .iter()
            .flat_map(|axis| axis.ticks.iter().map(|(value, _)| sharp(frame.across(axis.fraction(*value)))));
        let paths = level.map(|y| vec![(frame.left, y), (frame.right, y)]);
        let paths = paths.chain(upright.map(|x| vec![(x, frame.top), (x, frame.bottom)])).collect();
        self.shapes.push(Shape::Lines { paths, colour: GRID, thickness: 1.0, is_data: false });
    }

    /// The ticks and labels of an upright axis, to the left of `x` if `side` is -1, and to its right if it is 1.
    pub(super) fn add_upright_ticks(&mut self, frame: Frame, axis: &Axis, x: f64, side: f64) {
        let up = |value: f64| sharp(frame.up(axis.fraction(value)));
        let tick = |value: f64, length: f64| vec![(x + side * length, up(value)), (x, up(value))];
        let small = axis.small_ticks.iter().map(|&value| tick(value, 2.0));
        self.add_rules(small.chain(axis.ticks.iter().map(|(value, _)| tick(*value, 4.0))).collect());
        for (value, label) in &axis.ticks {
            let (text, anchor) = (
                font::fitted(label, TICK_SIZE, NAME_WIDTH),
                if side < 0.0 { Anchor::End } else { Anchor::Start },
            );
            self.add_words(Words::small(&text, (x + side * 9.0, up(*value) + 4.5), anchor));
        }
    }

    /// To the left of the frame and below it. They end the figure.
    pub(super) fn add_axes(
        &mut self,
        frame: Frame,
        (x_axis, is_upright): &(Axis, bool),
        y_axis: &Axis,
        captions: &Captions,
    ) {
        let Frame { left, top, right, bottom } = frame;
        self.add_upright_ticks(frame, y_axis, left, -1.0);
        let across = |value: f64| sharp(frame.across(x_axis.fraction(value)));
        let tick = |value: f64, length: f64| {
            vec![(across(value), bottom + 1.0), (across(value), bottom + 1.0 + length)]
        };
        let mut rules =
            vec![[(left, top), (left, bottom), (right, bottom)].map(|(x, y)| (sharp(x), sharp(y))).to_vec()];
        rules.extend(x_axis.small_ticks.iter().map(|&value| tick(value, 2.0)));
        for (value, label) in &x_axis.ticks {
            rules.push(tick(*value, 4.0));
            let (x, label) = (across(*value), font::fitted(label, TICK_SIZE, NAME_WIDTH));
            let half = font::width(&label, TICK_SIZE) / 2.0 + 2.0;
            self.add_words(match is_upright {
                true => {
                    Words { is_upright: true, ..Words::small(&label, (x + 4.5, bottom + 9.0), Anchor::End) }
                }
                false => {
                    Words::small(&label, (x.max(half).min(self.width - half), bottom + 22.0), Anchor::Middle)
                }
            });
        }
        self.add_rules(rules);

        let longest = x_axis.ticks.iter().map(|(_, label)| name_width(label)).fold(0.0, f64::max);
        let ticks_height = if *is_upright { (longest + 9.0).ceil() } else { 22.0 };
        self.height = bottom + ticks_height + if captions.x_label.is_empty() { 0.0 } else { LABEL_ROOM };
        self.add_words(Words::label(
            &captions.x_label,
            (frame.across(0.5), self.height),
            frame.width(),
            false,
        ));
        self.add_words(Words::label(
            &captions.y_label,
            (MARGIN + 11.0, frame.up(0.5)),
            frame.height() + 40.0,
            true,
        ));
        self.height += MARGIN;
    }
}
