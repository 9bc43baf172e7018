//! The engine for regular patterns and huge distances: it never steps the same square twice.
//!
//! The arena, the recursion and the collector are the same for any [`LeafRule`]. There are two: a bit to a
//! cell under a [`Kernel`], and a byte to a cell under a diagram.

mod arena;
mod bit_leaves;
mod byte_leaves;
mod collector;
mod index;
mod leaf;
mod leap;
#[cfg(test)]
mod tests;

use std::time::Instant;

use rustc_hash::FxHashMap;

use self::arena::{Arena, Halt, Id, UNKNOWN};
use self::collector::Collector;
use self::leaf::LeafRule;
use self::leap::Leap;
use super::kernel::Kernel;
use crate::budget;
use crate::error::Result;
use crate::tree::try_quarters;

pub(super) struct HashLife<R: LeafRule = Kernel> {
    rule: R,
    arena: Arena<R::Leaf>,
    /// Centred on the origin.
    root: Id,
    level: u32,
    /// The leap that `partial` results belong to: its exponent, and its parity if that matters.
    partial_leap: (u32, bool),
    partials: Vec<Id>,
    /// The squares of the latest export. Holding them keeps their identities unique.
    exported: FxHashMap<Id, R::Square>,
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
            partial_leap: (0, false),
            partials: Vec::new(),
            exported: FxHashMap::default(),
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
            Ok(root) => (self.root, self.level) = (root, level),
            Err(Halt::Failed(error)) => return Err(error),
            Err(_) if self.root == 0 => return Err(budget::exhausted()),
            Err(_) => {
                *self = Self::new(self.rule.clone());
                return self.load_with(level, import);
            }
        }
        Ok(())
    }

    /// Goes 2^`exponent` generations, or returns false at the deadline with the cells as they were.
    ///
    /// Under a rule that alternates, only a single generation may start at an odd one.
    pub fn leap(&mut self, exponent: u32, odd_start: bool, deadline: Option<Instant>) -> Result<bool> {
        if std::mem::replace(&mut self.partial_leap, (exponent, odd_start)) != (exponent, odd_start) {
            self.partials.drain(..).for_each(|id| self.arena.node_mut(id).partial = UNKNOWN);
        }
        loop {
            let mut unfinished = Vec::new();
            match self.try_leap(deadline, &mut unfinished) {
                Ok(()) => return Ok(true),
                Err(Halt::Paused) => return Ok(false),
                Err(Halt::Failed(error)) => return Err(error),
                Err(Halt::Full) => self.collect(&unfinished)?,
            }
        }
    }

    fn try_leap(&mut self, deadline: Option<Instant>, unfinished: &mut Vec<Id>) -> Result<(), Halt> {
        let (exponent, odd_start) = self.partial_leap;
        while self.level < exponent + 2 || !self.has_empty_rim() {
            self.root = self.padded_root()?;
            self.level += 1;
        }
        let padded = self.padded_root()?;
        let (arena, rule, partials) = (&mut self.arena, &self.rule, &mut self.partials);
        let mut leap =
            Leap { arena, rule, exponent, odd_start, deadline, partials, unfinished: Vec::new(), visits: 0 };
        let result = leap.future(padded, self.level + 1);
        *unfinished = leap.unfinished;
        self.root = result?;
        Ok(())
    }

    fn has_empty_rim(&self) -> bool {
        let quarters = self.arena.children_of(self.arena.node(self.root).children);
        (0..4).all(|q| (0..4).all(|i| i == 3 - q || quarters[q][i] == 0))
    }

    fn padded_root(&mut self) -> Result<Id, Halt> {
        let quarters = self.arena.node(self.root).children;
        let padded = try_quarters(|q| {
            self.arena.join(std::array::from_fn(|i| if i == 3 - q { quarters[q] } else { 0 }))
        })?;
        self.arena.join(padded)
    }

    /// Keeps the pattern and the work in progress, with every result if they fit.
    fn collect(&mut self, unfinished: &[Id]) -> Result<()> {
        #[cfg(test)]
        {
            self.collections += 1;
        }
        self.exported = FxHashMap::default();
        for generous in [true, false] {
            let mut collector = Collector::new(&self.arena, self.arena.max_bytes / 3, generous);
            let copied = unfinished.iter().try_for_each(|&id| collector.copy_with_results(id));
            match copied.and_then(|()| collector.copy(self.root)) {
                Ok(root) => {
                    collector.new.max_bytes = self.arena.max_bytes;
                    (self.arena, self.partials, self.root) = (collector.new, collector.partials, root);
                    return Ok(());
                }
                Err(Halt::Failed(error)) => return Err(error),
                Err(_) => {}
            }
        }
        Err(budget::exhausted())
    }
}
