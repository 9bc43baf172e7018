//! A figure as anti-aliased pixels, in memory or as PNG.

use std::io::Write;
use std::ops::Range;

use super::axis::{Point, between};
use super::figure::{Anchor, Figure, Frame, Pixels, Shape, Words};
use super::font;
use crate::budget;
use crate::error::Result;
use crate::format::stream_error;
use crate::render::Rgb;

/// Sharp on a dense screen, and on paper.
pub(super) const PNG_SCALE: f64 = 2.0;

impl Figure {
    pub fn pixels(&self, scale: f64) -> Result<Pixels> {
        let [width, height] = [self.width, self.height].map(|side| (side * scale).ceil() as usize);
        budget::reserve(8 * width as u128 * height as u128, || "the chart".into())?;
        let mut pixels = Pixels { width, height, colours: vec![[255; 3]; width * height] };
        let mut mask = Mask { width, height, coverage: vec![0; width * height], covered: Vec::new() };
        for shape in &self.shapes {
            match shape {
                Shape::Lines { paths, colour, thickness, .. } => {
                    for pair in paths.iter().flat_map(|path| path.windows(2)) {
                        budget::check()?;
                        let [a, b] = [pair[0], pair[1]].map(|(x, y)| (x * scale, y * scale));
                        mask.add_line(a, b, thickness * scale / 2.0);
                    }
                    mask.paint(&mut pixels, *colour);
                }
                Shape::Areas { outlines, colour, opacity } => {
                    for outline in outlines {
                        budget::check()?;
                        mask.add_area(
                            &Vec::from_iter(outline.iter().map(|(x, y)| (x * scale, y * scale))),
                            *opacity,
                        );
                    }
                    mask.paint(&mut pixels, *colour);
                }
                Shape::Image(image, Frame { left, top, right, bottom }) => {
                    let [left, top, right, bottom] =
                        [left, top, right, bottom].map(|at| (at * scale).round() as usize);
                    let image = image.resized((right - left).max(1), (bottom - top).max(1))?;
                    for (y, row) in (top..).zip(image.colours.chunks(image.width)) {
                        pixels.colours[y * width + left..][..row.len()].copy_from_slice(row);
                    }
                }
                Shape::Words(words) => {
                    mask.add_words(words, scale);
                    mask.paint(&mut pixels, words.colour);
                }
            }
        }
        Ok(pixels)
    }

    pub fn write_png(&self, out: &mut dyn Write) -> Result<()> {
        self.pixels(PNG_SCALE)?.write_png(out)
    }
}

impl Pixels {
    /// Larger, its pixels stay sharp. Smaller, each is the mean of those that it covers.
    pub(super) fn resized(&self, width: usize, height: usize) -> Result<Self> {
        let mut colours = Vec::with_capacity(width * height);
        for y in 0..height {
            budget::check()?;
            for x in 0..width {
                let (columns, rows) = (covered(x, width, self.width), covered(y, height, self.height));
                let (count, mut sums) = (columns.len() * rows.len(), [0; 3]);
                for colour in rows.flat_map(|row| &self.colours[row * self.width..][columns.clone()]) {
                    sums = [0, 1, 2].map(|tint| sums[tint] + usize::from(colour[tint]));
                }
                colours.push(sums.map(|sum| (sum / count) as u8));
            }
        }
        Ok(Self { width, height, colours })
    }

    pub(super) fn write_png(&self, out: &mut dyn Write) -> Result<()> {
        let mut encoder = png::Encoder::new(out, self.width as u32, self.height as u32);
        encoder.set_color(png::ColorType::Rgb);
        // A word processor then makes it as large as the SVG, which has 96 units to an inch.
        let density = (96.0 * PNG_SCALE / 0.0254).round() as u32;
        encoder.set_pixel_dims(Some(png::PixelDimensions {
            xppu: density,
            yppu: density,
            unit: png::Unit::Meter,
        }));
        let written = encoder.write_header().and_then(|mut writer| {
            writer.write_image_data(self.colours.as_flattened())?;
            writer.finish()
        });
        written.map_err(|error| stream_error(error.into()))
    }
}

/// Which of `cells` in a row lie under one of `dots` that stand for them. There is always one.
pub(super) fn covered(dot: usize, dots: usize, cells: usize) -> Range<usize> {
    let start = dot * cells / dots;
    start..((dot + 1) * cells / dots).max(start + 1)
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

    /// Fills an outline column by column, so that its upright sides are sharp and the others smooth.
    fn add_area(&mut self, outline: &[Point], opacity: f64) {
        let mut crossings = Vec::new();
        for (a, b) in outline.iter().zip(outline.iter().cycle().skip(1)) {
            let columns = a.0.min(b.0).round() as i64..a.0.max(b.0).round() as i64;
            crossings
                .extend(columns.map(|x| {
                    (x, a.1 + (b.1 - a.1) * ((x as f64 + 0.5 - a.0) / (b.0 - a.0)).clamp(0.0, 1.0))
                }));
        }
        crossings.sort_unstable_by(|a, b| a.0.cmp(&b.0).then(a.1.total_cmp(&b.1)));
        for &[(x, top), (_, bottom)] in crossings.as_chunks().0 {
            for y in top.floor() as i64..bottom.ceil() as i64 {
                self.cover(x, y, opacity * (bottom.min(y as f64 + 1.0) - top.max(y as f64)));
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
