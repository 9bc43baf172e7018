//! Runs a leap on one thread or several, until it is done or must pause, and gathers what they have done.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Instant;

use super::arena::{Arena, Id};
use super::halt::Halt;
use super::leaf::LeafRule;
use super::leap::Leap;
use crate::engine::pool;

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

/// One attempt at a leap, on one thread or several, which lasts until it is done or any of them halts.
pub(super) struct Attempt<'a, R: LeafRule> {
    pub arena: &'a Arena<R::Leaf>,
    pub rule: &'a R,
    pub stride: Stride,
    pub limits: Limits,
    pub batch_size: usize,
}

impl<R: LeafRule> Attempt<'_, R> {
    /// The future of a square, and what all the threads have done.
    pub fn run(&self, id: Id, level: u32, threads: usize) -> (Result<Id, Halt>, Record) {
        if threads == 1 {
            return self.take_part::<false>(id, level);
        }
        // The pool starts and joins the threads, which orders all that they do with what is before and after.
        let mut parts: Vec<_> = (0..threads).map(|_| None).collect();
        pool::for_each(&mut parts, |part| *part = Some(self.take_part::<true>(id, level)));
        let (mut outcome, mut all) = (Err(Halt::Paused), Record::default());
        for (own_outcome, own) in parts.into_iter().flatten() {
            outcome = std::cmp::max_by_key(outcome, own_outcome, importance);
            all.partials.extend(own.partials);
            all.unfinished.extend(own.unfinished);
            all.sample = all.sample.or(own.sample);
            all.visits += own.visits;
        }
        (outcome, all)
    }

    fn take_part<const SHARED: bool>(&self, id: Id, level: u32) -> (Result<Id, Halt>, Record) {
        let mut leap = Leap::<R, SHARED>::new(self);
        let outcome = leap.future(id, level);
        self.limits.is_over.store(true, Relaxed);
        (outcome, leap.record)
    }
}

/// Of the threads' outcomes, the most important is the attempt's.
fn importance(outcome: &Result<Id, Halt>) -> u8 {
    match outcome {
        Err(Halt::Paused) => 0,
        Err(Halt::Full) => 1,
        Ok(_) => 2,
        Err(Halt::Failed(_)) => 3,
    }
}
