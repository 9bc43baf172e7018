//! A chart as anti-aliased pixels, in memory or as PNG.

use std::io::Write;

use super::axis::{Point, between};
use super::figure::{Anchor, Figure, INK, Shape, Words};
use super::{Chart, font};
use crate::budget;
use crate::error::Result;
use crate::format::stream_error;
use crate::render::Rgb;

/// Sharp on a dense screen, and on paper.
const PNG_SCALE: f64 = 2.0;

/// Rows from the top.
pub(crate) struct Pixels {
    pub width: usize,
    pub height: usize,
    pub colours: Vec<Rgb>,
}

impl Chart {
    /// At scale 1 it is 800 pixels wide.
    pub fn pixels(&self, scale: f64) -> Result<Pixels> {
        let figure = Figure::of(self)?;
        let [width, height] = [figure.width, figure.height].map(|side| (side * scale).ceil() as usize);
        budget::reserve(8 * width as u128 * height as u128, || "the chart".into())?;
        let mut pixels = Pixels { width, height, colours: vec![[255; 3]; width * height] };
        let mut mask = Mask { width, height, coverage: vec![0; width * height], covered: Vec::new() };
        for shape in &figure.shapes {
            match shape {
                Shape::Lines { paths, colour, thickness, .. } => {
                    for pair in paths.iter().flat_map(|path| path.windows(2)) {
                        budget::check()?;
                        let [a, b] = [pair[0], pair[1]].map(|(x, y)| (x * scale, y * scale));
                        mask.add_line(a, b, thickness * scale / 2.0);
                    }
                    mask.paint(&mut pixels, *colour);
                }
                Shape::Words(words) => {
                    mask.add_words(words, scale);
                    mask.paint(&mut pixels, INK);
                }
            }
        }
        Ok(pixels)
    }

    pub fn write_png(&self, out: &mut dyn Write) -> Result<()> {
        let pixels = self.pixels(PNG_SCALE)?;
        let mut encoder = png::Encoder::new(out, pixels.width as u32, pixels.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        // A word processor then makes it as large as the SVG, which has 96 units to an inch.
        let density = (96.0 * PNG_SCALE / 0.0254).round() as u32;
        encoder.set_pixel_dims(Some(png::PixelDimensions {
            xppu: density,
            yppu: density,
            unit: png::Unit::Meter,
        }));
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(pixels.colours.as_flattened())?;
            writer.finish()
        });
        written.map_err(|error| stream_error(error.into()))
    }
}

/// How much of each pixel one shape covers. Painting it at once keeps the joints of a line from darkening.
struct Mask {
    width: usize,
    height: usize,
    coverage: Vec<u8>,
    /// Where the coverage is not 0.
    covered: Vec<u32>,
}

impl Mask {
    fn cover(&mut self, x: i64, y: i64, part: f64) {
        let part = (part * 255.0).round() as u8;
        if part > 0 && (0..self.width as i64).contains(&x) && (0..self.height as i64).contains(&y) {
            let index = y as usize * self.width + x as usize;
            self.covered.extend((self.coverage[index] == 0).then_some(index as u32));
            self.coverage[index] = self.coverage[index].max(part);
        }
    }

    /// Covers what is within `radius` of a line. It goes in short pieces, so that few other pixels are tried.
    fn add_line(&mut self, from: Point, to: Point, radius: f64) {
        let (dx, dy) = (to.0 - from.0, to.1 - from.1);
        let (points, length_squared) = (between(from, to, 8.0), (dx * dx + dy * dy).max(1e-9));
        let around = |a: f64, b: f64| (a.min(b) - radius - 1.0).floor() as i64..=(a.max(b) + radius) as i64;
        for (a, b) in points.clone().zip(points.skip(1)) {
            for (x, y) in around(a.1, b.1).flat_map(|y| around(a.0, b.0).map(move |x| (x, y))) {
                let (right, down) = (x as f64 + 0.5 - from.0, y as f64 + 0.5 - from.1);
                let along = ((right * dx + down * dy) / length_squared).clamp(0.0, 1.0);
                let distance = ((right - along * dx).powi(2) + (down - along * dy).powi(2)).sqrt();
                self.cover(x, y, radius + 0.5 - distance);
            }
        }
    }

    fn add_words(&mut self, words: &Words, scale: f64) {
        let size = words.size * scale;
        let before = match words.anchor {
            Anchor::Start => 0.0,
            Anchor::Middle => font::width(&words.text, size) / 2.0,
            Anchor::End => font::width(&words.text, size),
        };
        let [left, base] = [words.at.0, words.at.1].map(|at| (at * scale).round() as i64);
        for outline in font::outlines(&words.text, size, -before) {
            let corner = outline.px_bounds().min;
            outline.draw(|x, y, part| {
                let (along, down) = (corner.x as i64 + i64::from(x), corner.y as i64 + i64::from(y));
                let (x, y) = if words.is_upright { (down, -along) } else { (along, down) };
                self.cover(left + x, base + y, part.into());
            });
        }
    }

    /// This leaves the mask empty.
    fn paint(&mut self, pixels: &mut Pixels, colour: Rgb) {
        for index in self.covered.drain(..).map(|index| index as usize) {
            let part = u32::from(std::mem::take(&mut self.coverage[index]));
            for (old, new) in pixels.colours[index].iter_mut().zip(colour) {
                *old = ((u32::from(*old) * (255 - part) + u32::from(new) * part + 127) / 255) as u8;
            }
        }
    }
}
