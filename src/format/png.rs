//! A PNG as a pattern: the one that lifebox put in it, or else a cell for each pixel that is neither black nor
//! transparent.

use std::io::{Cursor, Read, Write};

use flate2::{Compression, Crc, bufread::ZlibDecoder, write::ZlibEncoder};
use png::{ColorType, Decoder, DecodingError, Transformations};

use super::source::{MAX_WHOLE_BYTES, Source, Wanted, read_whole, stream_error};
use super::text::{self, Format};
use crate::budget;
use crate::error::{Error, Result, bail};
use crate::pattern::{About, Pattern};
use crate::text::{grouped, one_line};
use crate::tree::Canvas;

const MAX_SIDE: u32 = 32_768;
/// An interlaced picture is decoded in one piece, which cannot be interrupted.
const MAX_INTERLACED_SIDE: u32 = 2048;

/// The kind of the chunk that holds a pattern, and what comes before the text: its keyword, that it is compressed,
/// and no language.
const CHUNK_START: &[u8] = b"iTXtlifebox\0\x01\0\0\0";

const SIGNATURE_BYTES: usize = 8;
/// A chunk's length, kind and checksum. The last chunk has nothing else.
const FRAME_BYTES: usize = 12;

/// Copies a finished PNG, and adds the pattern that it is to open as. The `png` crate would hold all its text in memory.
pub(crate) fn write_png_with(pattern: &Pattern, png: &[u8], out: &mut dyn Write) -> Result<()> {
    // Other programs know RLE best, but it spells out every cell.
    let cells = pattern.planes.occupied();
    let format = if cells.expanded_leaves() <= 1 << 12 && cells.level() < 32 {
        Format::Rle
    } else {
        Format::Macrocell
    };
    let mut packed = ZlibEncoder::new(CHUNK_START.to_vec(), Compression::fast());
    format.write_text(pattern, &mut packed)?;
    let (chunk, mut checksum) = (packed.finish().map_err(stream_error)?, Crc::new());
    if png.len() + chunk.len() + FRAME_BYTES > MAX_WHOLE_BYTES {
        bail!("the pattern is too large for a PNG to hold; save it as .mc, or draw it as .svg");
    }
    checksum.update(&chunk);
    let (start, end) = png.split_at(png.len() - FRAME_BYTES);
    let [length, checksum] = [chunk.len() as u32 - 4, checksum.sum()].map(u32::to_be_bytes);
    [start, &length, &chunk, &checksum, end]
        .iter()
        .try_for_each(|part| out.write_all(part))
        .map_err(stream_error)
}

fn packed_text(png: &[u8]) -> Option<&[u8]> {
    let mut chunks = png.get(SIGNATURE_BYTES..)?;
    loop {
        let (length, rest) = chunks.split_first_chunk()?;
        if let Some(packed) = rest.strip_prefix(CHUNK_START) {
            return Some(packed);
        }
        chunks = chunks.get(FRAME_BYTES..)?.get(u32::from_be_bytes(*length) as usize..)?;
    }
}

pub(super) fn read(reader: impl Read, source: &Source) -> Result<Vec<Pattern>> {
    let png = read_whole(reader, "PNG")?;
    match packed_text(&png) {
        Some(packed) => text::read(ZlibDecoder::new(packed), source, Wanted::Only),
        None => Ok(vec![read_pixels(&png, source)?]),
    }
}

fn read_pixels(png: &[u8], source: &Source) -> Result<Pattern> {
    let damaged = |error: DecodingError| {
        Error::invalid(format!("cannot read the PNG: {}", one_line(&error.to_string())))
    };
    let mut decoder = Decoder::new(Cursor::new(png));
    decoder.set_transformations(Transformations::EXPAND);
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
    let (colour, depth) = png.output_color_type();
    let sample_bytes = depth as usize / 8;
    let pixel_bytes = colour.samples() * sample_bytes;
    let has_alpha = matches!(colour, ColorType::GrayscaleAlpha | ColorType::Rgba);
    let is_alive = |pixel: &[u8]| {
        let (tints, alpha) = pixel.split_at(pixel.len() - usize::from(has_alpha) * sample_bytes);
        tints.iter().any(|&byte| byte != 0) && (!has_alpha || alpha.iter().any(|&byte| byte != 0))
    };
    let (mut canvas, mut y) = (Canvas::default(), 0);
    let mut add_row = |row: &[u8]| {
        y += 1;
        (0..).zip(row.chunks(64 * pixel_bytes)).try_for_each(|(column, pixels)| {
            let word = pixels
                .chunks(pixel_bytes)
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
    let cells = canvas.finish()?;
    if cells.population() == i64::from(width) * i64::from(height) {
        bail!(
            "no pixel is black or transparent, so every cell would be alive; make the picture's ground black"
        );
    }
    Ok(source.overridden(Pattern::new(cells, About::default())))
}
