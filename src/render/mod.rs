//! Cells and numbers as text and pictures. Nothing here touches a terminal.

mod animation;
#[cfg(feature = "script")]
pub(crate) mod chart;
#[cfg(feature = "script")]
pub(crate) mod glyphs;
mod image;
mod options;
pub(crate) mod save;

pub use options::ImageOptions;
