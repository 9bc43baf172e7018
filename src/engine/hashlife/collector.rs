//! Copying squares from a full arena to a fresh one.

use rustc_hash::FxHashMap;

use super::arena::{Arena, Halt, Id, UNKNOWN, is_leaf};
use super::leaf::Leaf;
use crate::budget;
use crate::tree::try_quarters;

/// Copies what is still needed. The old arena stays whole, so this can be interrupted.
pub(super) struct Collector<'a, L> {
    old: &'a Arena<L>,
    pub new: Arena<L>,
    copies: FxHashMap<Id, Id>,
    /// Whether the results of every copied node come too.
    generous: bool,
    pub partials: Vec<Id>,
}

impl<'a, L: Leaf> Collector<'a, L> {
    pub fn new(old: &'a Arena<L>, max_bytes: usize, generous: bool) -> Self {
        Self { old, new: Arena::new(max_bytes), copies: FxHashMap::default(), generous, partials: Vec::new() }
    }

    pub fn copy(&mut self, id: Id) -> Result<Id, Halt> {
        if id == 0 || id == UNKNOWN {
            return Ok(id);
        }
        if let Some(&copy) = self.copies.get(&id) {
            return Ok(copy);
        }
        budget::check()?;
        let copy = if is_leaf(id) {
            self.new.add_leaf(self.old.leaf(id))?
        } else {
            let children = self.old.node(id).children;
            let children = try_quarters(|q| self.copy(children[q]))?;
            self.new.join(children)?
        };
        self.copies.insert(id, copy);
        if self.generous && !is_leaf(id) {
            self.new.node_mut(copy).full = self.copy(self.old.node(id).full)?;
        }
        Ok(copy)
    }

    pub fn copy_with_results(&mut self, id: Id) -> Result<(), Halt> {
        let copy = self.copy(id)?;
        let old = self.old.node(id);
        (self.new.node_mut(copy).full, self.new.node_mut(copy).partial) =
            (self.copy(old.full)?, self.copy(old.partial)?);
        self.partials.extend((copy != 0).then_some(copy));
        Ok(())
    }
}
