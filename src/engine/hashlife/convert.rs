//! Copying squares between trees and arenas, and from a full arena to a fresh one.

use rustc_hash::FxHashMap;

use super::arena::{Arena, Halt, Id, UNKNOWN};
use super::leap::assemble;
use crate::budget;
use crate::tree::{LEAF_LEVEL, Node, try_quarters};

/// `known` maps a tree node's identity to its copy.
pub(super) fn import(
    arena: &mut Arena,
    node: &Node,
    level: u32,
    known: &mut FxHashMap<usize, Id>,
) -> Result<Id, Halt> {
    if node.is_empty() {
        return Ok(0);
    }
    if let Some(&id) = known.get(&node.id()) {
        return Ok(id);
    }
    budget::check()?;
    let children = try_quarters(|q| match level {
        LEAF_LEVEL => {
            arena.add_leaf(&std::array::from_fn(|y| (node.rows()[y + q / 2 * 32] >> (q % 2 * 32)) as u32))
        }
        _ => import(arena, &node.children()[q], level - 1, known),
    })?;
    let id = arena.join(children)?;
    known.insert(node.id(), id);
    Ok(id)
}

/// Reuses the nodes of the `previous` export, so that a small change costs little.
pub(super) fn export(
    arena: &Arena,
    id: Id,
    level: u32,
    previous: &FxHashMap<Id, Node>,
    made: &mut FxHashMap<Id, Node>,
) -> Node {
    if id == 0 {
        return Node::default();
    }
    if let Some(node) = made.get(&id) {
        return node.clone();
    }
    let children = arena.node(id).children;
    let node = previous.get(&id).cloned().unwrap_or_else(|| match level {
        LEAF_LEVEL => Node::leaf(Box::new(assemble(children.map(|leaf| arena.leaf(leaf))))),
        _ => Node::branch(children.map(|child| export(arena, child, level - 1, previous, made))),
    });
    made.insert(id, node.clone());
    node
}

/// Copies what is still needed. The old arena stays whole, so this can be interrupted.
pub(super) struct Collector<'a> {
    old: &'a Arena,
    pub new: Arena,
    copies: FxHashMap<Id, Id>,
    /// Whether the results of every copied node come too.
    generous: bool,
    pub partials: Vec<Id>,
}

impl<'a> Collector<'a> {
    pub fn new(old: &'a Arena, max_bytes: usize, generous: bool) -> Self {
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
        let copy = if Arena::is_leaf(id) {
            self.new.add_leaf(self.old.leaf(id))?
        } else {
            let children = self.old.node(id).children;
            let children = try_quarters(|q| self.copy(children[q]))?;
            self.new.join(children)?
        };
        self.copies.insert(id, copy);
        if self.generous && !Arena::is_leaf(id) {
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
