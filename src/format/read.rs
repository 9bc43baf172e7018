//! [`ReadOptions`]: finding the patterns in a file, whatever holds them.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::source::{Source, Wanted, peek};
use super::{archive, png, text};
use crate::error::{Error, ErrorKind, Result, bail};
use crate::pattern::Pattern;
use crate::rule::{Rule, RuleLine};

/// How files and the names of rules are read.
///
/// ```
/// use lifebox::ReadOptions;
/// let post = "x = 3, y = 1, rule = LifeHistory\nABC!";
/// let flat = ReadOptions::new().with_marks(false).read_from(post.as_bytes())?;
/// assert_eq!((flat.population(), flat.state(1, 0)), (2.into(), 0));
/// # Ok::<(), lifebox::Error>(())
/// ```
#[derive(Clone, Default)]
pub struct ReadOptions(pub(crate) Source);

impl ReadOptions {
    /// As [`Pattern::read`] reads.
    pub fn new() -> Self {
        Self::default()
    }

    /// Whether History and Super patterns and rules keep their marks. They do by default; without them they have two states.
    #[must_use]
    pub fn with_marks(mut self, keeps_marks: bool) -> Self {
        self.0.library.flattens_marks = !keeps_marks;
        self
    }

    /// Looks for rule tables in this folder too, after those that come with a pattern or lie beside it.
    #[must_use]
    pub fn with_rule_folder(mut self, folder: impl Into<PathBuf>) -> Self {
        self.0.library.folders.push(folder.into());
        self
    }

    /// Gives patterns this rule in place of their own, even if that is unknown.
    #[must_use]
    pub fn with_rule(mut self, rule: Rule) -> Self {
        (self.0.assumed_rule, self.0.overrides_rule) = (Some(rule), true);
        self
    }

    /// Reads the cells of text that names no rule as if it named this one.
    pub(crate) fn assuming(mut self, rule: &Rule) -> Self {
        self.0.assumed_rule = Some(rule.clone());
        self
    }

    /// Looks for tables only with a pattern, and in the folders that are named.
    pub(crate) fn without_installed_tables(mut self) -> Self {
        self.0.library.skips_installed = true;
        self
    }

    /// A rule from its spelling or its name.
    pub fn rule(&self, text: &str) -> Result<Rule> {
        match self.rule_line(text)? {
            RuleLine { grid: Some(grid), .. } => {
                bail!("a rule cannot hold the grid {grid}: give the two separately")
            }
            line => Ok(line.rule),
        }
    }

    pub(crate) fn rule_line(&self, text: &str) -> Result<RuleLine> {
        RuleLine::parse_in(text, &self.0.library)
    }

    /// Like `rule_line`, where the rule may also be the path of a `.rule` file, which `open` may refuse.
    pub(crate) fn rule_line_or_file(
        &self,
        text: &str,
        open: impl FnOnce(&Path) -> Result<File>,
    ) -> Result<RuleLine> {
        let is_file = |name: &str| name.to_ascii_lowercase().ends_with(".rule");
        let (name, grid) = text.rsplit_once(':').filter(|(name, _)| is_file(name)).unwrap_or((text, ""));
        if !is_file(name) {
            return self.rule_line(text);
        }
        let grid = (!grid.is_empty()).then(|| grid.parse()).transpose()?;
        Ok(RuleLine {
            rule: Rule::from_table_file(open(name.as_ref())?, name.as_ref())?,
            grid,
            states: Default::default(),
        })
    }

    /// Reads a file. Of several patterns, `a.zip/inner.rle` takes one from a zip, and `posts.txt/2` the
    /// second in a text.
    pub fn read(&self, path: impl AsRef<Path>) -> Result<Pattern> {
        self.read_via(path.as_ref(), false, open, |_| true).and_then(first)
    }

    /// Each pattern of a zip, or of a text that has several.
    pub fn read_all(&self, path: impl AsRef<Path>) -> Result<Vec<Pattern>> {
        self.read_via(path.as_ref(), true, open, |_| true)
    }

    /// Like [`read`](Self::read), from any source of bytes.
    pub fn read_from(&self, reader: impl Read) -> Result<Pattern> {
        self.read_stream(reader, false).and_then(first)
    }

    pub(crate) fn read_stream(&self, reader: impl Read, takes_all: bool) -> Result<Vec<Pattern>> {
        read_bytes(reader, &self.0, if takes_all { Wanted::All } else { Wanted::Only })
    }

    /// `open` may refuse a path, and `may_look_in` a folder of tables. The result is never empty.
    pub(crate) fn read_via(
        &self,
        path: &Path,
        takes_all: bool,
        mut open: impl FnMut(&Path) -> Result<File>,
        may_look_in: impl Fn(&Path) -> bool,
    ) -> Result<Vec<Pattern>> {
        let (file, holder) = match open(path) {
            Err(error)
                if error.kind() == ErrorKind::Io
                    && let Some(holder) = path.ancestors().skip(1).find(|path| path.is_file()) =>
            {
                (open(holder)?, holder)
            }
            file => (file?, path),
        };
        let inner = path.strip_prefix(holder).unwrap_or(path).to_string_lossy().replace('\\', "/");
        let wanted = match () {
            () if !inner.is_empty() => Wanted::Named(&inner),
            () if takes_all => Wanted::All,
            () => Wanted::Only,
        };
        let mut source = self.0.clone();
        source.library.beside = holder.parent().filter(|folder| may_look_in(folder)).map(Path::to_owned);
        source.path = holder.display().to_string();
        read_bytes(file, &source, wanted).map_err(|error| error.at(holder.display()))
    }
}

impl std::fmt::Debug for ReadOptions {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Source { library, assumed_rule, .. } = &self.0;
        let mut fields = f.debug_struct("ReadOptions");
        fields.field("marks", &!library.flattens_marks).field("rule_folders", &library.folders);
        fields.field("rule", assumed_rule).finish()
    }
}

pub(crate) fn open(path: &Path) -> Result<File> {
    File::open(path).map_err(|error| Error::io("read", path, &error))
}

pub(crate) fn first(patterns: Vec<Pattern>) -> Result<Pattern> {
    patterns.into_iter().next().ok_or_else(|| Error::invalid("there is no pattern in it"))
}

fn read_bytes(reader: impl Read, source: &Source, wanted: Wanted<'_>) -> Result<Vec<Pattern>> {
    let (start, reader) = peek(Box::new(reader), 4)?;
    match (&start[..], wanted) {
        (b"PK\x03\x04" | b"PK\x05\x06", _) => archive::read(reader, source, wanted),
        (b"\x89PNG", Wanted::Named(_)) => bail!("a picture holds only one pattern"),
        (b"\x89PNG", _) => png::read(reader, source),
        _ => text::read(reader, source, wanted),
    }
}

impl Pattern {
    /// Reads RLE, macrocell, plaintext, Life 1.05 or 1.06, MCell, dblife or an apgcode, gzipped or not, or a
    /// zip or PNG. [`ReadOptions`] has more.
    pub fn read(path: impl AsRef<Path>) -> Result<Self> {
        ReadOptions::new().read(path)
    }

    /// Like [`read`](Self::read), from any source of bytes.
    pub fn from_reader(reader: impl Read) -> Result<Self> {
        ReadOptions::new().read_from(reader)
    }
}
