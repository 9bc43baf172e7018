//! A PNG as a pattern: a cell for each pixel that is neither black nor transparent.

use std::io::{Cursor, Read};

use png::{ColorType, Decoder, DecodingError, Transformations};

use super::lines::read_whole;
use super::notes::Notes;
use super::source::Source;
use crate::budget;
use crate::error::{Error, Result, bail};
use crate::pattern::Pattern;
use crate::text::{grouped, one_line};
use crate::tree::Canvas;

const MAX_SIDE: u32 = 32_768;
/// An interlaced picture is decoded in one piece, which cannot be interrupted.
const MAX_INTERLACED_SIDE: u32 = 2048;

pub(super) fn read(reader: impl Read, source: &Source) -> Result<Pattern> {
    let damaged = |error: DecodingError| {
        Error::invalid(format!("cannot read the PNG: {}", one_line(&error.to_string())))
    };
    let mut decoder = Decoder::new(Cursor::new(read_whole(reader, "PNG")?));
    decoder.set_transformations(Transformations::normalize_to_color8());
    decoder.set_ignore_text_chunk(true);
    let header = decoder.read_header_info().map_err(damaged)?;
    let ((width, height), is_interlaced) = (header.size(), header.interlaced);
    let limit = if is_interlaced { MAX_INTERLACED_SIDE } else { MAX_SIDE };
    if width.max(height) > limit {
        let kind = if is_interlaced { " for an interlaced one" } else { "" };
        bail!(
            "the PNG is {}x{}; the limit{kind} is {} pixels a side",
            grouped(width),
            grouped(height),
            grouped(limit)
        );
    }
    let mut png = decoder.read_info().map_err(damaged)?;
    let colour = png.output_color_type().0;
    let has_alpha = matches!(colour, ColorType::GrayscaleAlpha | ColorType::Rgba);
    let is_alive = |pixel: &[u8]| {
        let (tints, alpha) = pixel.split_at(pixel.len() - usize::from(has_alpha));
        tints.iter().any(|&tint| tint != 0) && alpha != [0]
    };
    let (mut canvas, mut y) = (Canvas::default(), 0);
    let mut add_row = |row: &[u8]| {
        y += 1;
        (0..).zip(row.chunks(64 * colour.samples())).try_for_each(|(column, pixels)| {
            let word = pixels
                .chunks(colour.samples())
                .rev()
                .fold(0, |word, pixel| word << 1 | u64::from(is_alive(pixel)));
            canvas.add_word(column, y - 1, word)
        })
    };
    if is_interlaced {
        let bytes = png.output_buffer_size().unwrap_or(0);
        budget::reserve(bytes as u128, || "the PNG".into())?;
        let mut pixels = vec![0; bytes];
        let frame = png.next_frame(&mut pixels).map_err(damaged)?;
        pixels.chunks(frame.line_size).take(frame.height as usize).try_for_each(add_row)?;
    } else {
        while let Some(row) = png.next_row().map_err(damaged)? {
            add_row(row.data())?;
        }
    }
    let (cells, mut notes) = (canvas.finish()?, Notes::new(source));
    if cells.population() == i64::from(width) * i64::from(height) {
        notes.warn("no pixel is black or transparent, so every one is a live cell; to open a board again, save it as .rle");
    }
    notes.into_pattern(cells.into(), None)
}
