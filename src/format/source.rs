//! What every reader is told about the file that it reads.

use crate::rule::{Library, Rule};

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

/// Which of a file's patterns to read.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Wanted<'a> {
    /// It is expected to hold just one.
    Only,
    /// A zip's member, or a number from 1.
    Named(&'a str),
    All,
}
