//! The text of a script, and the way from Rhai's positions back to its lines.

use std::fmt;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use rhai::Position;

use crate::encoding::decode;
use crate::error::{Error, Result, bail};
use crate::script::syntax::parse::{MAX_LINE, join_lines};
use crate::text::one_line;

const MAX_SCRIPT_BYTES: u64 = 16 << 20;

#[derive(Clone)]
pub(crate) struct Source {
    pub name: String,
    pub text: String,
    /// Where its imports are looked for; empty for the current folder.
    pub folder: PathBuf,
    /// The number that its first line has for the user.
    pub first_line: usize,
}

/// Reads a script, whoever may have named it.
pub(crate) fn read_script(path: &Path, reader: std::io::Result<impl Read>) -> Result<Source> {
    let mut bytes = Vec::new();
    reader
        .and_then(|reader| reader.take(MAX_SCRIPT_BYTES + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::io("read", path, &error))?;
    if bytes.len() as u64 > MAX_SCRIPT_BYTES {
        bail!("{} is larger than 16 MiB, which is the limit for a script", path.display());
    }
    Ok(Source::from_bytes(path, &bytes))
}

impl Source {
    pub fn typed(name: &str, text: &str) -> Self {
        Self { name: name.into(), text: text.into(), folder: PathBuf::new(), first_line: 1 }
    }

    /// The text as Rhai is given it, and [`Unit::line_starts`].
    pub(in crate::script) fn code(&self) -> (String, Vec<usize>) {
        join_lines(self.text.strip_prefix("#!").map_or_else(|| self.text.clone(), |rest| format!("//{rest}")))
    }

    pub fn from_bytes(path: &Path, bytes: &[u8]) -> Self {
        let text = decode(bytes).replace("\r\n", "\n").replace('\r', "\n");
        Self {
            name: path.display().to_string(),
            text,
            folder: path.parent().unwrap_or(path).into(),
            first_line: 1,
        }
    }
}

/// A source as it was compiled.
#[derive(Clone)]
pub(in crate::script) struct Unit {
    pub source: Source,
    /// The name of the file, if it was imported.
    pub module: Option<String>,
    /// How many lines were put before it.
    pub padding: usize,
    pub lines: usize,
    /// If lines were joined, the index of the first that went into each compiled line.
    pub line_starts: Vec<usize>,
}

pub(in crate::script) struct Place {
    pub unit: Rc<Unit>,
    pub position: Position,
}

impl Place {
    /// The line's index in the source, and the column from 1. The error is the earliest line that
    /// it can be, where Rhai had run out of line numbers.
    pub fn line_and_column(&self) -> Result<(usize, usize), usize> {
        let Unit { source, padding, line_starts, .. } = &*self.unit;
        let line = self.position.line().unwrap_or(1);
        let compiled = line.saturating_sub(padding + 1);
        let mut index = line_starts.get(compiled).or(line_starts.last()).copied().unwrap_or(compiled);
        let mut column = self.position.position().unwrap_or(1);
        if line == MAX_LINE {
            return Err(index);
        }
        let joined = line_starts.get(compiled + 1).map_or(0, |next| next - index - 1);
        for length in source.text.split('\n').skip(index).take(joined).map(|line| line.chars().count() + 1) {
            if column <= length {
                break;
            }
            (index, column) = (index + 1, column - length);
        }
        Ok((index, column))
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (name, first) = (one_line(&self.unit.source.name), self.unit.source.first_line);
        match self.line_and_column() {
            Ok((index, column)) => write!(f, "{name}:{}:{column}", first + index),
            Err(index) => write!(f, "{name}, at line {} or later", first + index),
        }
    }
}
