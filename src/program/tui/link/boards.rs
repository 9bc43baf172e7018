//! What the screen knows of the other boards, and what the player asks of them.

use super::Snapshot;
use crate::tree::Tree;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BoardRequest {
    Copy,
    Next,
    /// Starts or ends showing two side by side.
    Compare,
    /// Makes the other of those the current one.
    Cross,
}

#[derive(Clone, Default)]
pub(crate) struct ShownBoards {
    pub names: Vec<String>,
    pub current: usize,
    pub beside: Option<Beside>,
}

#[derive(Clone)]
pub(crate) struct Beside {
    pub name: String,
    pub is_left: bool,
    pub(in crate::program::tui) snapshot: Snapshot,
    /// The cells in which it differs from the current board, and those in words.
    pub differences: Tree,
    pub summary: String,
}
