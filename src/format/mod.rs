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

use self::lines::MAX_TEXT_BYTES;
pub use self::read::ReadOptions;
use crate::error::{Error, ErrorKind, Result, bail};
use crate::pattern::Pattern;
use crate::{budget, memory};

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
        if gzip {
            let mut packed = GzEncoder::new(writer, Compression::default());
            self.write(pattern, &mut packed, false)?;
            return packed.try_finish().map_err(stream_error);
        }
        pattern.checked_planes_under(&pattern.rule().cloned().unwrap_or_default())?;
        let mut out = Out { writer, buffer: Vec::new(), written: 0 };
        match self {
            Self::Rle => rle::write(pattern, &mut out)?,
            Self::Macrocell => macrocell::write(pattern, &mut out)?,
            Self::Plaintext => picture::write(pattern, &mut out)?,
            Self::Life106 => picture::write_coordinates(pattern, &mut out)?,
        }
        out.flush()
    }

    /// A warning, if reading the file back would not give the same rule and grid, or if Golly would
    /// misread it.
    pub fn loss(self, pattern: &Pattern) -> Option<String> {
        let warnings = match self {
            Self::Rle => [golly::chance_warning(pattern), golly::number_warning(pattern, true)],
            Self::Macrocell => [golly::chance_warning(pattern), golly::macrocell_warning(pattern)],
            Self::Plaintext => [lost_rule_and_grid(pattern), None],
            Self::Life106 => [lost_rule_and_grid(pattern), golly::number_warning(pattern, false)],
        };
        warnings.into_iter().flatten().reduce(|first, second| format!("{first}. {second}"))
    }
}

fn lost_rule_and_grid(pattern: &Pattern) -> Option<String> {
    let rule = pattern.rule().filter(|rule| !rule.is_life()).map(|rule| format!("the rule {rule}"));
    let grid = pattern.about.grid.filter(|grid| !grid.is_plane());
    let states = (!pattern.planes.is_binary()).then(|| "the cells' states".into());
    let lost: Vec<_> =
        states.into_iter().chain(rule).chain(grid.map(|grid| format!("the {}", grid.describe()))).collect();
    (!lost.is_empty()).then(|| format!("this format cannot hold {}; .rle and .mc can", lost.join(" or ")))
}

pub(crate) fn stream_error(error: io::Error) -> Error {
    let message = error.to_string();
    Error::new(ErrorKind::Io, message.split(" (os error").next().unwrap_or_default())
}

/// Buffered output that heeds the budget, and never grows too large to be read back.
struct Out<'a> {
    writer: &'a mut dyn Write,
    buffer: Vec<u8>,
    written: u64,
}

impl Out<'_> {
    /// Refuses at once a file that will take at least this many bytes.
    fn expect(&self, bytes: u128) -> Result<()> {
        if bytes > MAX_TEXT_BYTES.into() {
            let limit = memory::describe(MAX_TEXT_BYTES.into());
            bail!("the pattern would take more than {limit} in this format; save it as .mc");
        }
        Ok(())
    }

    #[inline]
    fn put(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        self.buffer.extend_from_slice(text.as_ref());
        if self.buffer.len() < 1 << 16 { Ok(()) } else { self.flush() }
    }

    fn flush(&mut self) -> Result<()> {
        self.written += self.buffer.len() as u64;
        self.expect(self.written.into())?;
        self.writer.write_all(&self.buffer).map_err(stream_error)?;
        self.buffer.clear();
        budget::check()
    }
}
