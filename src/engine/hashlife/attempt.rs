//! Runs a leap on one thread or several, until it is done or must pause, and gathers what they have done.

use std::sync::atomic::Ordering::Relaxed;

use super::arena::{Arena, Id};
use super::halt::Halt;
use super::leaf::LeafRule;
use super::leap::Leap;
use super::terms::{Limits, Record, Stride};
use crate::engine::pool;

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
        let mut leap =
            Leap::<R, SHARED>::new(self.arena, self.rule, self.stride, &self.limits, self.batch_size);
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
