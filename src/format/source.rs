//! The file that is being read: its bytes, and what every reader is told about it.

use std::io::{self, BufRead, BufReader, Cursor, Read};

use flate2::bufread::GzDecoder;

use crate::error::{Error, ErrorKind, Result, bail};
use crate::pattern::Pattern;
use crate::rule::{Library, Rule};
use crate::{budget, memory};

/// The most text in one file, after decompression.
pub(super) const MAX_TEXT_BYTES: u64 = 1 << 30;

/// The largest zip or PNG.
pub(super) const MAX_WHOLE_BYTES: usize = 256 << 20;

#[derive(Clone, Default)]
pub(crate) struct Source {
    pub library: Library,
    /// Says how many states there are where the file names no rule.
    pub assumed_rule: Option<Rule>,
    /// The assumed rule also replaces the file's own.
    pub overrides_rule: bool,
    /// For advice on naming one of its patterns; empty if it has no name.
    pub path: String,
}

impl Source {
    /// The rule that replaces the file's own, if one does.
    pub(super) fn overriding_rule(&self) -> Option<&Rule> {
        self.assumed_rule.as_ref().filter(|_| self.overrides_rule)
    }

    pub(super) fn overridden(&self, pattern: Pattern) -> Pattern {
        self.overriding_rule().map_or(pattern.clone(), |rule| pattern.with_rule(rule.clone()))
    }
}

/// Which of a file's patterns to read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted<'a> {
    /// It is expected to hold just one.
    Only,
    /// A zip's member, or a number from 1.
    Named(&'a str),
    All,
}

pub(crate) fn stream_error(error: io::Error) -> Error {
    let message = error.to_string();
    Error::new(ErrorKind::Io, message.split(" (os error").next().unwrap_or_default())
}

/// All of a file that cannot be read as a stream.
pub(super) fn read_whole(mut reader: impl Read, what: &str) -> Result<Vec<u8>> {
    let mut bytes = Vec::new();
    while reader.by_ref().take(1 << 20).read_to_end(&mut bytes).map_err(stream_error)? > 0 {
        budget::check()?;
        if bytes.len() > MAX_WHOLE_BYTES {
            bail!(
                "the {what} is larger than {}, which is the limit",
                memory::describe(MAX_WHOLE_BYTES as u128)
            );
        }
    }
    Ok(bytes)
}

/// The first few bytes, and a reader that still has them.
pub(super) fn peek<'a>(mut reader: Box<dyn Read + 'a>, count: u64) -> Result<(Vec<u8>, Box<dyn Read + 'a>)> {
    let mut start = Vec::new();
    reader.by_ref().take(count).read_to_end(&mut start).map_err(stream_error)?;
    Ok((start.clone(), Box::new(Cursor::new(start).chain(reader))))
}

/// The same bytes, unpacked if they are gzipped.
pub(super) fn unpacked<'a>(reader: impl Read + 'a) -> Result<Box<dyn Read + 'a>> {
    Ok(match peek(Box::new(reader), 2)? {
        (start, reader) if start == [0x1f, 0x8b] => {
            Box::new(Gunzip(Some(GzDecoder::new(BufReader::new(reader)))))
        }
        (_, reader) => reader,
    })
}

/// One gzip member after another. Zeros may follow the last, as tapes and some servers leave them.
struct Gunzip<R>(Option<GzDecoder<R>>);

impl<R: BufRead> Read for Gunzip<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let damaged = |error| io::Error::other(format!("the gzip data is damaged or truncated ({error})"));
        while let Some(member) = &mut self.0 {
            let count = member.read(buffer).map_err(damaged)?;
            if count > 0 || buffer.is_empty() {
                return Ok(count);
            }
            let has_more = member.get_mut().fill_buf()?.iter().any(|&byte| byte != 0);
            self.0 = self.0.take().filter(|_| has_more).map(|member| GzDecoder::new(member.into_inner()));
        }
        Ok(0)
    }
}
