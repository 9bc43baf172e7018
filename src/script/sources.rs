//! The text of all the code that has been compiled, for pointing at errors.
//!
//! Rhai's positions have no file, so each source is compiled at line numbers of its own.

use std::path::{Path, PathBuf};

use rhai::Position;

/// Rhai counts lines in 16 bits.
const MAX_LINE: usize = u16::MAX as usize;

pub(crate) struct Source {
    pub name: String,
    pub text: String,
    /// Where its imports are looked for; empty for the current folder.
    pub folder: PathBuf,
    /// The number that its first line has for the user.
    pub first_line: usize,
}

impl Source {
    pub fn typed(name: &str, text: &str) -> Self {
        Self { name: name.into(), text: text.into(), folder: PathBuf::new(), first_line: 1 }
    }

    pub fn from_bytes(path: &Path, bytes: &[u8]) -> Self {
        let text = String::from_utf8_lossy(bytes).trim_start_matches('\u{feff}').replace("\r\n", "\n");
        Self {
            name: path.display().to_string(),
            text,
            folder: path.parent().unwrap_or(path).into(),
            first_line: 1,
        }
    }
}

#[derive(Default)]
pub(super) struct Sources {
    /// Each with the number of lines before it.
    known: Vec<(usize, Source)>,
    lines: usize,
}

impl Sources {
    /// Returns the text to compile. A `prelude` takes a line before it.
    pub fn add(&mut self, source: Source, prelude: &str) -> String {
        // The spare line is where Rhai puts an error about the end of the text.
        let length = source.text.lines().count() + 2;
        if self.lines + length >= MAX_LINE {
            *self = Self::default();
        }
        let before = self.lines + usize::from(!prelude.is_empty());
        let code =
            source.text.strip_prefix("#!").map_or_else(|| source.text.clone(), |rest| format!("//{rest}"));
        self.known.push((before, source));
        self.lines = before + length;
        format!("{prelude}{}{code}", "\n".repeat(before))
    }

    /// The source that a position is in, and the line's index there.
    pub fn find(&self, position: Position) -> Option<(&Source, usize)> {
        let line = position.line()? - 1;
        self.known
            .iter()
            .rev()
            .find(|(before, _)| *before <= line)
            .map(|(before, source)| (source, line - before))
    }
}
