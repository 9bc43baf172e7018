//! What the threads of a leap are given, and what each reports.

use std::sync::atomic::AtomicBool;
use std::time::Instant;

use super::arena::Id;

/// Squares that are worked out together. More are no faster, and are more work in progress for a collection to keep.
pub(super) const BATCH_SIZE: usize = 32;

/// One jump of 2^`exponent` generations. `Partial` results hold only for one such.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) struct Stride {
    pub exponent: u32,
    pub odd_start: bool,
    /// Whether leaves put the ships that go one way in a second layer.
    pub parts_streams: bool,
}

/// When the threads of a leap are to pause.
pub(super) struct Limits {
    pub deadline: Option<Instant>,
    /// The squares that each may work out.
    pub visits: u64,
    /// Set by the first thread to leave. It carries no data and may be seen late, so it is `Relaxed`.
    pub is_over: AtomicBool,
}

/// What a thread has done, besides adding to the arena.
#[derive(Default)]
pub(super) struct Record {
    /// The squares whose `Partial` result it set.
    pub partials: Vec<Id>,
    /// After a halt, the squares that it was working on.
    pub unfinished: Vec<Id>,
    /// The smallest of them that can be sampled, with its level.
    pub sample: Option<(Id, u32)>,
    pub visits: u64,
}
