//! Copying squares from a full arena to a fresh one.

use rustc_hash::FxHashMap;

use super::memo::{Span, UNKNOWN};
use super::{Arena, Id, is_leaf, is_overlay};
use crate::budget;
use crate::engine::hashlife::halt::Halt;
use crate::engine::hashlife::leaf::Leaf;
use crate::tree::try_quarters;

/// Copies what is still needed. The old arena stays whole, so this can be interrupted.
pub(crate) struct Collector<'a, L: Leaf> {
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
            self.new.write(|writer| writer.add_leaf(&self.old.leaf(id)))?
        } else if is_overlay(id) {
            let [first, second] = self.old.layers(id);
            let layers = [self.copy(first)?, self.copy(second)?];
            self.new.write(|writer| writer.overlay(layers))?
        } else {
            let children = self.old.children(id);
            let children = try_quarters(|q| self.copy(children[q]))?;
            self.new.write(|writer| writer.join(children))?
        };
        self.copies.insert(id, copy);
        if self.generous && !is_leaf(id) {
            self.copy_result(id, copy, Span::Full)?;
        }
        Ok(copy)
    }

    pub fn copy_with_results(&mut self, id: Id) -> Result<(), Halt> {
        let copy = self.copy(id)?;
        self.copy_result(id, copy, Span::Full)?;
        self.copy_result(id, copy, Span::Partial)?;
        self.partials.extend((copy != 0).then_some(copy));
        Ok(())
    }

    fn copy_result(&mut self, id: Id, copy: Id, span: Span) -> Result<(), Halt> {
        let result = self.copy(self.old.memo(id).get(span))?;
        self.new.memo(copy).set(span, result);
        Ok(())
    }
}
