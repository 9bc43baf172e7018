//! A chart after layout: lines and words at their places, on white.

use super::axis::Point;

pub(super) type Colour = [u8; 3];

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
        colour: Colour,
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

pub(super) const INK: Colour = [0x22, 0x22, 0x22];
