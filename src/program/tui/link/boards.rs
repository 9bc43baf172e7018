//! What the player asks of the boards.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum BoardRequest {
    Copy,
    Next,
    /// Starts or ends showing two side by side.
    Compare,
    /// Makes the other of those the current one.
    Cross,
}
