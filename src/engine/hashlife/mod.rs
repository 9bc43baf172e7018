//! The engine for regular patterns and huge distances: it never steps the same square twice.
//!
//! The arena, the recursion and the collector are the same for any [`LeafRule`]. There are two: a bit to a
//! cell under a [`Kernel`], and a byte to a cell under a diagram.

mod arena;
mod attempt;
mod bit_leaves;
mod byte_leaves;
mod halt;
mod leaf;
mod leap;
mod streams;
mod terms;
#[cfg(test)]
mod tests;

use std::time::Instant;

use rustc_hash::FxHashMap;

use self::arena::collector::Collector;
use self::arena::memo::{Span, UNKNOWN};
use self::arena::{Arena, Id, squares};
use self::attempt::Attempt;
use self::halt::Halt;
pub(super) use self::leaf::LeafRule;
use self::streams::layering::Layering;
pub(super) use self::streams::layering::Streams;
use self::terms::{BATCH_SIZE, Limits, Record, Stride};
use super::kernel::Kernel;
use crate::budget;
use crate::error::Result;

/// A leap gets one more thread for each so many squares that it has had to work out.
const VISITS_PER_THREAD: u64 = 2048;

/// Each thread sets aside some of the arena, and has work in progress for a collection to keep.
const BYTES_PER_THREAD: usize = 4 << 20;

/// Helper threads have ordinary stacks, which a deeper recursion might outgrow.
const DEEPEST_SHARED_LEVEL: u32 = 500;

pub(super) struct HashLife<R: LeafRule = Kernel> {
    rule: R,
    arena: Arena<R::Leaf>,
    /// Centred on the origin.
    root: Id,
    level: u32,
    /// The leap that `Partial` results belong to, and the squares that have one.
    stride: Stride,
    partials: Vec<Id>,
    /// The squares of the latest export. Holding them keeps their identities unique.
    exported: FxHashMap<Id, R::Square>,
    layering: Layering,
    /// Whether the root came from a leap that parted its streams.
    is_parted: bool,
    /// How many squares have been worked out.
    visits: u64,
    /// That number at the latest collection for want of room.
    visits_at_collection: Option<u64>,
    /// Whether the work of batches and threads has been too much for a collection to keep.
    is_cramped: bool,
    /// A number of threads to use from the first square, whatever the memory.
    #[cfg(test)]
    forced_threads: Option<u64>,
    #[cfg(test)]
    collections: u32,
}

impl<R: LeafRule> HashLife<R> {
    pub fn new(rule: R) -> Self {
        Self {
            rule,
            arena: Arena::new(0),
            root: 0,
            level: 0,
            stride: Stride::default(),
            partials: Vec::new(),
            exported: FxHashMap::default(),
            layering: Layering::new(Streams::Never),
            is_parted: false,
            visits: 0,
            visits_at_collection: None,
            is_cramped: false,
            #[cfg(test)]
            forced_threads: None,
            #[cfg(test)]
            collections: 0,
        }
    }

    pub fn bytes(&self) -> u64 {
        self.arena.bytes() as u64
    }

    /// Replaces the cells with the root that `import` adds to the arena.
    fn load_with(&mut self, level: u32, import: impl Fn(&mut Self) -> Result<Id, Halt>) -> Result<()> {
        // The rest is for collecting, and for the tree that is handed back.
        self.arena.max_bytes =
            ((self.bytes() + budget::free_memory()) / 8 * 5).try_into().unwrap_or(usize::MAX);
        match import(self) {
            Ok(root) => (self.root, self.level, self.is_parted) = (root, level, false),
            Err(Halt::Failed(error)) => return Err(error),
            Err(_) if self.root == 0 && self.visits == 0 => return Err(budget::exhausted()),
            Err(_) => {
                *self =
                    Self { layering: Layering::new(self.layering.streams), ..Self::new(self.rule.clone()) };
                return self.load_with(level, import);
            }
        }
        Ok(())
    }

    pub fn set_streams(&mut self, streams: Streams) {
        self.layering.streams = streams;
    }

    pub fn parts_streams(&self) -> bool {
        self.layering.parts_streams()
    }

    /// Goes 2^`exponent` generations, or returns false at the deadline with the cells as they were.
    ///
    /// Under a rule that alternates, only a single generation may start at an odd one.
    pub fn leap(&mut self, exponent: u32, odd_start: bool, deadline: Option<Instant>) -> Result<bool> {
        let started = self.visits;
        loop {
            self.set_stride(Stride { exponent, odd_start, parts_streams: self.layering.parts_streams() })?;
            let mut record = Record::default();
            match self.attempt(deadline, self.visits - started, &mut record) {
                Ok(future) => {
                    (self.root, self.is_parted) = (future, self.stride.parts_streams);
                    return Ok(true);
                }
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::Full) => self.make_room(&record.unfinished)?,
                Err(Halt::Paused) if deadline.is_some_and(|deadline| Instant::now() > deadline) => {
                    return Ok(false);
                }
                Err(Halt::Paused) if self.visits >= self.layering.next_look() => {
                    let squares = [self.is_parted.then_some((self.root, self.level)), record.sample];
                    let looked = self.layering.look(&mut self.arena, &self.rule, squares, self.visits);
                    looked.or_else(Halt::into_failure)?;
                }
                Err(Halt::Paused) => {}
            }
        }
    }

    /// Forgets the results that belong to another stride.
    fn set_stride(&mut self, stride: Stride) -> Result<()> {
        if stride.parts_streams && !self.stride.parts_streams && self.visits > 0 {
            // The results so far are each in one layer, and would mix the streams again.
            self.collect_keeping(&[], false).or_else(Halt::into_failure)?;
        }
        if std::mem::replace(&mut self.stride, stride) != stride {
            self.partials.drain(..).for_each(|id| self.arena.memo(id).set(Span::Partial, UNKNOWN));
        }
        Ok(())
    }

    /// Goes on with a leap that has taken `visited` squares so far.
    fn attempt(&mut self, deadline: Option<Instant>, visited: u64, record: &mut Record) -> Result<Id, Halt> {
        while self.level < self.stride.exponent + 2 || !squares::has_empty_rim(&self.arena, self.root) {
            self.root = self.arena.writer(false).padded(self.root)?;
            self.level += 1;
        }
        let padded = self.arena.writer(false).padded(self.root)?;

        let (threads, visits) = self.threads_and_visits(visited);
        let limits = Limits { deadline, visits, is_over: false.into() };
        let batch_size = if self.is_cramped { 1 } else { BATCH_SIZE };
        let attempt =
            Attempt { arena: &self.arena, rule: &self.rule, stride: self.stride, limits, batch_size };
        let outcome;
        (outcome, *record) = attempt.run(padded, self.level + 1, threads as usize);
        self.visits += record.visits;
        self.partials.append(&mut record.partials);
        outcome
    }

    /// The threads for an attempt, and the squares that each may work out before this is thought of again.
    fn threads_and_visits(&self, visited: u64) -> (u64, u64) {
        let may_share = self.level < DEEPEST_SHARED_LEVEL && !self.is_cramped;
        let affordable = if may_share { self.arena.max_bytes / BYTES_PER_THREAD } else { 1 };
        let most = affordable.clamp(1, budget::threads()) as u64;
        let threads = most.min(1 + visited / VISITS_PER_THREAD);
        #[cfg(test)]
        let threads = self.forced_threads.filter(|_| may_share).unwrap_or(threads);
        let mut visits = self.layering.next_look().saturating_sub(self.visits);
        if threads < most {
            visits = visits.min(visited.max(VISITS_PER_THREAD));
        }
        // Starting again goes down every level, which should be a small part of the work.
        (threads, (visits / threads).max(4 * u64::from(self.level)))
    }

    /// Grows the arena, or else keeps only the pattern and the work in progress, with every result if they fit.
    fn make_room(&mut self, unfinished: &[Id]) -> Result<()> {
        let mut outcome = self.arena.grow();
        // A batch that fills the arena before any square is finished would do so after every collection.
        let is_stuck = matches!(outcome, Err(Halt::Full))
            && !self.is_cramped
            && self.visits_at_collection.replace(self.visits) == Some(self.visits);
        for generous in [true, false] {
            if matches!(outcome, Err(Halt::Full)) && !is_stuck {
                outcome = self.collect_keeping(unfinished, generous);
            }
        }
        if matches!(outcome, Err(Halt::Full)) && !std::mem::replace(&mut self.is_cramped, true) {
            outcome = self.collect_keeping(&[], false);
        }
        outcome.or_else(|halt| halt.into_failure().and_then(|()| Err(budget::exhausted())))
    }

    fn collect_keeping(&mut self, unfinished: &[Id], generous: bool) -> Result<(), Halt> {
        self.exported = FxHashMap::default();
        let mut collector = Collector::new(&self.arena, self.arena.max_bytes / 3, generous);
        unfinished.iter().try_for_each(|&id| collector.copy_with_results(id))?;
        let root = collector.copy(self.root)?;
        collector.new.max_bytes = self.arena.max_bytes;
        (self.arena, self.partials, self.root) = (collector.new, collector.partials, root);
        #[cfg(test)]
        {
            self.collections += 1;
        }
        Ok(())
    }
}
