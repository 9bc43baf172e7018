//! Giving a pattern a name and comments, in the form that comes back from a file.

use super::lines::MAX_COMMENT_BYTES;
use crate::error::{Result, bail};
use crate::pattern::{About, Pattern};
use crate::text::{one_line, visible};

/// The most that a format puts before a line, as `!Author: ` is.
const TAG_BYTES: usize = 9;

const LONGEST_NAME: usize = 1000;

impl Pattern {
    /// The same pattern with a name of one line, or with none if that is empty.
    pub fn with_name(&self, name: &str) -> Result<Self> {
        if name.chars().nth(LONGEST_NAME).is_some() {
            bail!("a name has at most 1,000 characters; longer text belongs in the comments");
        }
        let name = one_line(&name.replace("\r\n", "\n")).trim().to_owned();
        let name = Some(name).filter(|name| !name.is_empty());
        Ok(Self::new(self.planes.clone(), About { name, ..(*self.about).clone() }))
    }

    /// The same pattern with these comments, in place of its own and of any text that followed its cells. Each may
    /// have several lines. Control characters become visible signs.
    pub fn with_comments(&self, comments: impl IntoIterator<Item = impl AsRef<str>>) -> Result<Self> {
        let (mut lines, mut bytes) = (Vec::new(), 0);
        for comment in comments {
            let comment = comment.as_ref();
            for line in comment.lines().chain(comment.is_empty().then_some("")) {
                let line = visible(line.trim_end());
                bytes += TAG_BYTES + line.len();
                // The other half leaves room for the name, and for the tags of lines that a file breaks.
                if bytes > MAX_COMMENT_BYTES / 2 {
                    bail!("a pattern can be given at most 8 MiB of comments");
                }
                lines.push(line.into_owned());
            }
        }
        Ok(Self::new(
            self.planes.clone(),
            About { comments: lines, postscript: Vec::new(), ..(*self.about).clone() },
        ))
    }
}
