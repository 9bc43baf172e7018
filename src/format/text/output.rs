//! What the writers of all text formats share: a bounded buffer, and the lines above the cells.

use std::io::Write;

use crate::error::{Result, bail};
use crate::format::source::{MAX_TEXT_BYTES, stream_error};
use crate::pattern::Pattern;
use crate::rule::RuleLine;
use crate::text::visible;
use crate::{budget, memory};

/// Golly cuts a line at 20,000 bytes, or in a macrocell file at 10,000, and reads the rest as cells.
pub(super) const MAX_LINE_BYTES: usize = 19_990;
pub(super) const MAX_MACROCELL_LINE_BYTES: usize = 9_990;

/// Buffered output that heeds the budget, and never grows too large to be read back.
pub(super) struct Out<'a> {
    writer: &'a mut dyn Write,
    buffer: Vec<u8>,
    written: u64,
    /// A longer comment is broken.
    pub max_line_bytes: usize,
}

impl<'a> Out<'a> {
    pub fn new(writer: &'a mut dyn Write) -> Self {
        Self { writer, buffer: Vec::new(), written: 0, max_line_bytes: MAX_LINE_BYTES }
    }

    /// Refuses at once a file that will take at least this many bytes.
    pub fn expect(&self, bytes: u128) -> Result<()> {
        if bytes > MAX_TEXT_BYTES.into() {
            let limit = memory::describe(MAX_TEXT_BYTES.into());
            bail!("the pattern would take more than {limit} in this format; save it as .mc");
        }
        Ok(())
    }

    #[inline]
    pub fn put(&mut self, text: impl AsRef<[u8]>) -> Result<()> {
        self.buffer.extend_from_slice(text.as_ref());
        if self.buffer.len() < 1 << 16 { Ok(()) } else { self.flush() }
    }

    pub fn flush(&mut self) -> Result<()> {
        self.written += self.buffer.len() as u64;
        self.expect(self.written.into())?;
        self.writer.write_all(&self.buffer).map_err(stream_error)?;
        self.buffer.clear();
        budget::check()
    }

    /// Writes text after a prefix: on one line, or broken between words if that is too long.
    pub fn put_comment(&mut self, prefix: &str, text: &str) -> Result<()> {
        let text = visible(text).replace('\n', " ");
        let mut rest = text.trim_end();
        loop {
            let room = rest.floor_char_boundary(self.max_line_bytes - prefix.len());
            let end = rest[..room].rfind(' ').filter(|_| room < rest.len()).map_or(room, |space| space + 1);
            self.put(format!("{prefix}{}", &rest[..end]).trim_end())?;
            self.put("\n")?;
            rest = &rest[end..];
            if rest.is_empty() {
                return Ok(());
            }
        }
    }

    /// Writes a pattern's name and author, and then these comments, each after its own prefix.
    pub fn put_notes<'c>(
        &mut self,
        pattern: &Pattern,
        mut comments: impl Iterator<Item = &'c str>,
        [name, author, comment]: [&str; 3],
    ) -> Result<()> {
        pattern.name().map_or(Ok(()), |text| self.put_comment(name, text))?;
        pattern.author().map_or(Ok(()), |text| self.put_comment(author, text))?;
        comments.try_for_each(|text| self.put_comment(comment, text))
    }

    /// Writes the rule and the generation, as macrocell and Life 1.05 spell them.
    pub fn put_rule_and_generation(&mut self, pattern: &Pattern) -> Result<()> {
        self.put(format!("#R {}\n", spell_rule(pattern)))?;
        if pattern.generation().is_zero() {
            Ok(())
        } else {
            self.put(format!("#G {}\n", pattern.generation()))
        }
    }
}

/// The rule, with the grid after it.
pub(super) fn spell_rule(pattern: &Pattern) -> String {
    RuleLine::spell(&pattern.rule().cloned().unwrap_or_default(), pattern.about.grid_or_plane())
}

/// Golly's line for the position and the generation, unless the cells are read rightly without it.
pub(super) fn position_line(pattern: &Pattern) -> Option<String> {
    let (grid, generation) = (pattern.about.grid_or_plane(), &pattern.about.generation);
    let (x, y) = pattern.planes.bounds().map_or_else(Default::default, |bounds| {
        (bounds.x - grid.centre().0.into(), bounds.y - grid.centre().1.into())
    });
    let is_implied = x.is_zero() && y.is_zero() && generation.is_zero() && grid.is_plane();
    let generation = if generation.is_zero() { String::new() } else { format!(" Gen={generation}") };
    (!is_implied).then(|| format!("#CXRLE Pos={x},{y}{generation}\n"))
}

/// Whether a file that names no rule or grid would be read rightly.
pub(super) fn is_life_on_plane(pattern: &Pattern) -> bool {
    pattern.rule().is_none_or(|rule| rule.is_life()) && pattern.about.grid_or_plane().is_plane()
}
