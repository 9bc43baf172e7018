//! Bytes into clean lines, whatever their compression, encoding and line endings.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::io::{BufRead, BufReader, Read};

use crate::encoding::Decoded;
use crate::error::{Error, ErrorKind, Result, bail};
use crate::format::source::{MAX_TEXT_BYTES, stream_error, unpacked};
use crate::{budget, memory};

/// The most comments that one pattern has.
pub(super) const MAX_COMMENT_BYTES: usize = 16 << 20;

/// A longer line is handed over in pieces, unless it is a comment.
const PIECE_BYTES: usize = 1 << 20;

/// Forum and HTML tags that wrap a pattern in a post.
const TAGS: [&str; 9] =
    ["[code]", "[/code]", "<code>", "</code>", "<pre>", "</pre>", "[quote]", "[/quote]", "`"];

pub(super) struct Line {
    /// Without the spaces, quotation marks and tags around it.
    pub text: String,
    /// The whole line, if that differs.
    original: Option<String>,
    pub number: u64,
    /// How many characters were taken from its start.
    pub indent: usize,
    /// It is the next piece of a very long line.
    pub continues: bool,
    /// It is, or ends with, the fence or tag that opens or closes a block in a post.
    pub fenced: bool,
}

impl Line {
    pub fn is_comment(&self) -> bool {
        self.text.starts_with(['#', '!'])
    }

    /// With its indentation and its odd spaces.
    pub fn as_written(&self) -> &str {
        self.original.as_ref().unwrap_or(&self.text).trim_end_matches(is_trailing)
    }

    /// A part of it, which errors still find by its number.
    pub fn part(&self, text: &str) -> Self {
        Self { text: text.into(), original: None, ..*self }
    }
}

/// Control-Z ends a file from DOS.
fn is_trailing(c: char) -> bool {
    c.is_whitespace() || c == '\x1a'
}

pub(super) struct Lines<'a> {
    reader: Box<dyn BufRead + 'a>,
    put_back: VecDeque<Line>,
    bytes_read: u64,
    lines_read: u64,
    in_long_line: bool,
    after_carriage_return: bool,
    /// The line last handed over, until the text has ended.
    current: Option<u64>,
}

impl<'a> Lines<'a> {
    pub fn new(reader: impl Read + 'a) -> Result<Self> {
        Ok(Self {
            reader: Box::new(BufReader::with_capacity(1 << 16, Decoded::new(unpacked(reader)?))),
            put_back: VecDeque::new(),
            bytes_read: 0,
            lines_read: 0,
            in_long_line: false,
            after_carriage_return: false,
            current: None,
        })
    }

    pub fn next(&mut self) -> Result<Option<Line>> {
        self.current = None;
        let line = match self.put_back.pop_front() {
            None => self.read_line()?,
            line => line,
        };
        self.current = line.as_ref().map(|line| line.number);
        Ok(line)
    }

    /// Makes these the next lines again.
    pub fn put_back(&mut self, lines: impl DoubleEndedIterator<Item = Line>) {
        lines.rev().for_each(|line| self.put_back.push_front(line));
    }

    /// Makes an earlier line the one that errors name.
    pub fn point_at(&mut self, number: u64) {
        self.current = Some(number);
    }

    /// Puts the current line's number before an error's message.
    pub fn locate(&self, error: Error) -> Error {
        match self.current {
            Some(number) if error.kind() == ErrorKind::Invalid => error.at(format_args!("line {number}")),
            _ => error,
        }
    }

    fn read_line(&mut self) -> Result<Option<Line>> {
        budget::check()?;
        let mut bytes = Vec::new();
        let ended = loop {
            let buffer = self.reader.fill_buf().map_err(stream_error)?;
            let Some(&first) = buffer.first() else {
                if bytes.is_empty() {
                    return Ok(None);
                }
                break true;
            };
            let skipped = usize::from(std::mem::take(&mut self.after_carriage_return) && first == b'\n');
            let buffer = &buffer[skipped..];
            let longest =
                if let Some(b'#' | b'!') = bytes.first() { 2 * MAX_COMMENT_BYTES } else { PIECE_BYTES };
            // A piece ends between two characters.
            if bytes.len() >= longest && first & 0xc0 != 0x80 {
                break false;
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            bytes.extend_from_slice(&buffer[..end.unwrap_or(buffer.len())]);
            self.after_carriage_return = end.is_some_and(|end| buffer[end] == b'\r');
            let used = skipped + end.map_or(buffer.len(), |end| end + 1);
            self.reader.consume(used);
            if end.is_some() {
                break true;
            }
        };
        // Each line counts for at least a few bytes, so that a flood of empty ones is refused quickly.
        self.bytes_read += (bytes.len() as u64 + 1).max(if bytes.len() < 3 { 32 } else { 0 });
        if self.bytes_read > MAX_TEXT_BYTES {
            bail!(
                "it holds more than {} of text, which is the limit",
                memory::describe(MAX_TEXT_BYTES.into())
            );
        }
        let text = String::from_utf8(bytes).map_err(|_| Error::invalid("a character is cut in two"))?;
        let continues = std::mem::replace(&mut self.in_long_line, !ended);
        self.lines_read += u64::from(!continues);
        Ok(Some(clean(text, self.lines_read, continues)))
    }
}

/// Makes every odd space plain, or removes it.
fn with_plain_spaces(text: &str) -> Cow<'_, str> {
    if text.is_ascii() {
        return text.into();
    }
    let has_width = |c: &char| !matches!(c, '\u{feff}' | '\u{200b}'..='\u{200f}' | '\u{2060}' | '\u{ad}');
    text.chars().filter(has_width).map(|c| if c.is_whitespace() { ' ' } else { c }).collect()
}

fn clean(whole: String, number: u64, continues: bool) -> Line {
    // Nearly every line of a large file is like this, and has nothing to be taken from it.
    let is_bare =
        |end: Option<u8>| end.is_some_and(|end| end.is_ascii_alphanumeric() || b"$.*".contains(&end));
    if is_bare(whole.bytes().next()) && is_bare(whole.bytes().next_back()) && whole.is_ascii() {
        return Line { text: whole, original: None, number, indent: 0, continues, fenced: false };
    }
    let is_margin = |c: char| c.is_whitespace() || c == '>';
    let plain = with_plain_spaces(&whole);
    let mut text = plain.trim_start_matches(is_margin);
    let indent = plain.len() - text.len();
    text = text.trim_end_matches(is_trailing);
    let is_fence = |text: &str| {
        let language = text.strip_prefix("```").or_else(|| text.strip_prefix("~~~"));
        language.is_some_and(|language| language.chars().all(char::is_alphabetic))
    };
    let mut fenced = is_fence(text);
    if fenced {
        text = "";
    }
    let is_tag = |part: Option<&str>, tag: &str| part.is_some_and(|part| part.eq_ignore_ascii_case(tag));
    while let Some(tag) = TAGS.iter().find(|tag| is_tag(text.get(..tag.len()), tag)) {
        text = text[tag.len()..].trim_start();
        fenced |= text.is_empty();
    }
    while !text.starts_with(['#', '!'])
        && let Some(tag) =
            TAGS.iter().find(|tag| is_tag(text.get(text.len().saturating_sub(tag.len())..), tag))
    {
        (text, fenced) = (text[..text.len() - tag.len()].trim_end(), true);
    }
    let (text, original) = if text == whole { (whole, None) } else { (text.to_owned(), Some(whole)) };
    Line { text, original, number, indent, continues, fenced }
}
