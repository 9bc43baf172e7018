//! Pattern files. A format is told by content when reading, and by extension when writing.

pub(crate) mod apgcode;
mod archive;
pub(crate) mod atomic;
mod golly;
mod image;
mod lines;
mod macrocell;
mod mcell;
mod notes;
mod output;
mod picture;
pub(crate) mod read;
mod rle;
mod runs;
mod sniff;
mod source;
mod tables;
#[cfg(test)]
mod tests;
mod text;

use std::io::{self, Write};

use flate2::{Compression, write::GzEncoder};

use self::output::Out;
pub use self::read::ReadOptions;
pub(crate) use self::text::holds_several;
use crate::error::{Error, ErrorKind, Result, bail};
use crate::pattern::Pattern;

impl Pattern {
    /// The pattern as RLE, with its position, generation, rule, grid and comments.
    pub fn to_rle(&self) -> Result<String> {
        let mut text = Vec::new();
        Format::Rle.write(self, &mut text, false)?;
        Ok(String::from_utf8_lossy(&text).into_owned())
    }
}

/// A format that can be written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Rle,
    Macrocell,
    Plaintext,
    Life106,
}

impl Format {
    pub fn from_extension(extension: &str) -> Option<Self> {
        match extension {
            "rle" => Some(Self::Rle),
            "mc" => Some(Self::Macrocell),
            "cells" => Some(Self::Plaintext),
            "lif" | "life" => Some(Self::Life106),
            _ => None,
        }
    }

    pub fn write(self, pattern: &Pattern, writer: &mut dyn Write, gzip: bool) -> Result<()> {
        pattern.checked_planes_under(&pattern.rule().cloned().unwrap_or_default())?;
        self.check_holds(pattern, gzip)?;
        if !gzip {
            return self.write_text(pattern, writer);
        }
        let mut packed = GzEncoder::new(writer, Compression::default());
        self.write_text(pattern, &mut packed)?;
        packed.try_finish().map_err(stream_error)
    }

    /// Refuses a pattern that would not come back whole.
    fn check_holds(self, pattern: &Pattern, gzip: bool) -> Result<()> {
        let table = pattern.rule().filter(|rule| rule.needs_table());
        match (self, table) {
            (Self::Plaintext | Self::Life106, _) if !pattern.planes.is_binary() => {
                bail!("this format cannot hold the cells' states; .rle and .mc can")
            }
            (Self::Plaintext | Self::Life106, Some(rule)) => {
                bail!("this format cannot hold the table of the rule {rule}; .rle and .mc can")
            }
            (Self::Rle, Some(rule)) if gzip && !rule.has_chance() => {
                bail!("Golly would not find the table of the rule {rule} in a gzipped file; save it as .rle")
            }
            _ => Ok(()),
        }
    }

    fn write_text(self, pattern: &Pattern, writer: &mut dyn Write) -> Result<()> {
        let mut out = Out::new(writer);
        match self {
            Self::Rle => rle::write(pattern, &mut out)?,
            Self::Macrocell => macrocell::write(pattern, &mut out)?,
            Self::Plaintext => picture::write(pattern, &mut out)?,
            Self::Life106 => picture::write_coordinates(pattern, &mut out)?,
        }
        out.flush()
    }

    /// A warning, if Golly would misread the file or cannot open it.
    pub fn warning(self, pattern: &Pattern) -> Option<String> {
        let of_format = match self {
            Self::Rle => golly::number_warning(pattern, true),
            Self::Macrocell => golly::macrocell_warning(pattern),
            Self::Plaintext => golly::plaintext_warning(pattern),
            Self::Life106 => golly::number_warning(pattern, false),
        };
        golly::rule_warning(pattern)
            .into_iter()
            .chain(of_format)
            .reduce(|first, second| format!("{first}. {second}"))
    }
}

/// Writes a PNG with a pattern inside it, which is what it opens as.
pub(crate) fn write_png_with(pattern: &Pattern, png: &[u8], out: &mut dyn Write) -> Result<()> {
    // Other programs know RLE best, but it spells out every cell.
    let is_small =
        pattern.planes.occupied().expanded_leaves() <= 1 << 12 && pattern.planes.occupied().level() < 32;
    let format = if is_small { Format::Rle } else { Format::Macrocell };
    image::write_with_text(png, |text| format.write_text(pattern, text), out)
}

pub(crate) fn stream_error(error: io::Error) -> Error {
    let message = error.to_string();
    Error::new(ErrorKind::Io, message.split(" (os error").next().unwrap_or_default())
}
