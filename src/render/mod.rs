//! Cells and numbers as text and pictures. Nothing here touches a terminal.

pub(crate) mod animation;
#[cfg(feature = "script")]
pub(crate) mod chart;
#[cfg(feature = "script")]
pub(crate) mod glyphs;
pub(crate) mod image;
mod options;
#[cfg(feature = "cli")]
pub(crate) mod picture;

#[cfg(feature = "cli")]
pub(crate) use options::DARK_GROUND;
pub use options::ImageOptions;
