//! Pattern files. A format is told by content when reading, and by extension when writing.

pub(crate) mod apgcode;
pub(crate) mod atomic;
mod golly;
mod lines;
mod macrocell;
mod notes;
mod picture;
mod rle;
mod sniff;
#[cfg(test)]
mod tests;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use flate2::{Compression, write::GzEncoder};

use self::lines::{Lines, MAX_TEXT_BYTES};
use self::notes::Notes;
use self::sniff::Kind;
use crate::error::{Error, ErrorKind, Result, bail};
use crate::pattern::Pattern;
use crate::{budget, memory};

impl Pattern {
    /// Reads RLE, plaintext, Life 1.05 or 1.06, macrocell or an apgcode, gzipped or not.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        let file = File::open(path).map_err(|error| Error::io("read", path, &error))?;
        Self::from_reader(file).map_err(|error| error.at(path.display()))
    }

    /// Like [`read`](Self::read), from any source of bytes.
    pub fn from_reader(reader: impl Read) -> Result<Self> {
        let mut lines = Lines::new(reader)?;
        let mut notes = Notes::default();
        let cells = sniff::find_start(&mut lines, &mut notes).and_then(|kind| match kind {
            Kind::Rle => rle::read(&mut lines, &mut notes),
            Kind::Picture => picture::read(&mut lines, &mut notes),
            Kind::Coordinates => picture::read_coordinates(&mut lines, &mut notes),
            Kind::Macrocell => macrocell::read(&mut lines, &mut notes),
            Kind::Apgcode => apgcode::read(&mut lines),
        });
        notes.into_pattern(cells.map_err(|error| lines.locate(error))?)
    }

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
            Self::Rle => [None, golly::number_warning(pattern, true)],
            Self::Macrocell => [None, golly::macrocell_warning(pattern)],
            Self::Plaintext => [lost_rule_and_grid(pattern), None],
            Self::Life106 => [lost_rule_and_grid(pattern), golly::number_warning(pattern, false)],
        };
        warnings.into_iter().flatten().reduce(|first, second| format!("{first}. {second}"))
    }
}

fn lost_rule_and_grid(pattern: &Pattern) -> Option<String> {
    let rule = pattern.rule().filter(|rule| !rule.is_life()).map(|rule| format!("the rule {rule}"));
    let grid = pattern.about.grid.filter(|grid| !grid.is_plane());
    let lost: Vec<_> = rule.into_iter().chain(grid.map(|grid| format!("the {}", grid.describe()))).collect();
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
