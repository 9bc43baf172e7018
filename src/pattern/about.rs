//! [`About`]: what comes with a pattern's cells.

use crate::grid::Grid;
use crate::int::Int;
use crate::rule::Rule;

#[derive(Clone, Debug, Default)]
pub(crate) struct About {
    /// `None` follows the board's rule, or Life where there is no board.
    pub rule: Option<Rule>,
    pub grid: Option<Grid>,
    pub generation: Int,
    pub name: Option<String>,
    pub author: Option<String>,
    /// Each without its tag; see [`comment_text`].
    pub comments: Vec<String>,
    /// The lines after the cells, as they were written.
    pub postscript: Vec<String>,
    /// What was lost or doubtful in reading it.
    pub warnings: Vec<String>,
}

impl About {
    /// The comments, and the text after the cells.
    pub fn remarks(&self) -> impl Iterator<Item = &str> {
        let postscript = self.postscript.iter().skip_while(|line| line.is_empty());
        let untagged = postscript.map(|line| if line.starts_with('#') { comment_text(line) } else { line });
        self.comments.iter().map(String::as_str).chain(untagged)
    }

    /// Without a grid of its own, a pattern lies on the plane.
    pub fn grid_or_plane(&self) -> Grid {
        self.grid.unwrap_or(Grid::plane())
    }
}

/// A comment without its `#C`, `#` or `!` and one space after that. Any further indentation is its own.
pub(crate) fn comment_text(line: &str) -> &str {
    let tagged = line.strip_prefix('#').and_then(|rest| rest.strip_prefix(|tag| "CcDdNnOo".contains(tag)));
    let text =
        tagged.filter(|text| text.chars().next().is_none_or(char::is_whitespace)).unwrap_or(&line[1..]);
    text.strip_prefix(' ').unwrap_or(text)
}
