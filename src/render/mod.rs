//! Cells and numbers as text and pictures. Nothing here touches a terminal.

pub(crate) mod animation;
// Its font and its wrapping are optional dependencies.
#[cfg(feature = "script")]
pub(crate) mod chart;
mod drawable;
pub(crate) mod glyphs;
pub(crate) mod histogram;
pub(crate) mod image;
pub(crate) mod majority;
mod options;
pub(crate) mod picture;
pub(crate) mod scale;
#[cfg(test)]
pub(crate) mod tests;

pub(crate) use self::drawable::{DARK_GROUND, Drawable, Palette, Rgb};
pub use self::options::ImageOptions;
