//! Pattern files. A format is told by content when reading, and by extension when writing.

pub(crate) mod archive;
pub(crate) mod atomic;
mod png;
pub(crate) mod read;
mod source;
mod text;

pub(crate) use self::png::write_png_with;
pub use self::read::ReadOptions;
pub(crate) use self::source::stream_error;
pub(crate) use self::text::{Format, apgcode, holds_several};
