//! The charts' font, DejaVu Sans. It is built in, so a chart is the same on every machine.

use std::sync::LazyLock;

use ab_glyph::{Font, FontRef, OutlinedGlyph, PxScale, ScaleFont, point};

static FONT: LazyLock<FontRef<'static>> =
    LazyLock::new(|| FontRef::try_from_slice(dejavu::sans::regular()).expect("the built-in font is whole"));

/// A size is that of the em, as in SVG, while the crate counts a line's height.
fn scale(size: f64) -> PxScale {
    (size as f32 * FONT.height_unscaled() / FONT.units_per_em().unwrap_or(2048.0)).into()
}

/// How far along each letter starts, and then where the last one ends.
fn offsets(text: &str, size: f64) -> Vec<f32> {
    let (font, mut offsets, mut x) = (FONT.as_scaled(scale(size)), Vec::new(), 0.0);
    let mut before = None;
    for glyph in text.chars().map(|letter| font.glyph_id(letter)) {
        x += before.replace(glyph).map_or(0.0, |before| font.kern(before, glyph));
        offsets.push(x);
        x += font.h_advance(glyph);
    }
    offsets.push(x);
    offsets
}

pub(super) fn width(text: &str, size: f64) -> f64 {
    offsets(text, size).pop().unwrap_or_default().into()
}

/// The text, or as much of it as fits before an ellipsis.
pub(super) fn fitted(text: &str, size: f64, room: f64) -> String {
    if width(text, size) <= room + 0.01 {
        return text.into();
    }
    let fitting = offsets(text, size).into_iter().skip(1).take_while(|&end| f64::from(end) + size <= room);
    text.chars().take(fitting.count()).chain(['…']).collect()
}

/// The letters' outlines, along a baseline that starts at (`left`, 0).
pub(super) fn outlines(text: &str, size: f64, left: f64) -> impl Iterator<Item = OutlinedGlyph> {
    text.chars().zip(offsets(text, size)).filter_map(move |(letter, x)| {
        FONT.outline_glyph(
            FONT.glyph_id(letter).with_scale_and_position(scale(size), point(left as f32 + x, 0.0)),
        )
    })
}

pub(super) fn has(letter: char) -> bool {
    FONT.glyph_id(letter).0 != 0
}
