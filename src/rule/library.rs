//! [`Library`]: what the names of rules mean.

use std::path::PathBuf;

#[derive(Clone, Default)]
pub(crate) struct Library {
    /// More folders to look for tables in.
    pub folders: Vec<PathBuf>,
    /// Otherwise a History or Super rule stands for the two-state rule that it annotates.
    pub keeps_marks: bool,
}
