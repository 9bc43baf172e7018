//! HashLife's store, in which each distinct square of cells exists once and has a number.

use super::index::Index;
use super::leaf::Leaf;
use crate::budget;
use crate::error::Error;

/// A node, or with `LEAF` set a leaf. 0 is the empty square of every size.
pub(super) type Id = u32;
const LEAF: Id = 1 << 31;

pub(super) fn is_leaf(id: Id) -> bool {
    id & LEAF != 0
}

/// A result that has not been worked out.
pub(super) const UNKNOWN: Id = u32::MAX;

#[derive(Clone, Copy)]
pub(super) struct Node {
    pub children: [Id; 4],
    /// The central quarter after as many generations as the node can tell: a quarter of its side.
    pub full: Id,
    /// The central quarter after the current leap, where that is shorter.
    pub partial: Id,
}

/// Why a computation unwound.
pub(super) enum Halt {
    /// The arena may grow no further.
    Full,
    /// The caller's time is up; what was worked out is remembered.
    Paused,
    Failed(Error),
}

impl From<Error> for Halt {
    fn from(error: Error) -> Self {
        Self::Failed(error)
    }
}

/// Distinct items and their index. Item 0 is the empty one, and is not indexed.
struct Set<T> {
    items: Vec<T>,
    index: Index,
}

impl<T: Copy> Set<T> {
    fn new(empty: T) -> Self {
        Self { items: vec![empty], index: Index::new() }
    }

    fn bytes(&self) -> usize {
        self.items.capacity() * size_of::<T>() + self.index.bytes()
    }

    #[inline(always)]
    fn has_room(&self) -> bool {
        self.items.len() < self.items.capacity()
    }

    /// Makes room for more items, within `spare` more bytes.
    #[cold]
    fn grow(&mut self, mut spare: usize) -> Result<(), Halt> {
        let length = self.items.len();
        if length >= self.index.capacity() {
            let added = self.index.bytes();
            // Both tables exist for a moment.
            if 2 * added > spare || length >= LEAF as usize / 2 {
                return Err(Halt::Full);
            }
            self.index = self.index.doubled()?;
            spare -= added;
        }
        let more = (self.index.capacity() - length).min(spare / 2 / size_of::<T>());
        if more <= length / 64 {
            return Err(Halt::Full);
        }
        // Growing in place would break up the huge pages, so the items move if there is room.
        if (length + more) * size_of::<T>() > spare {
            self.items.reserve_exact(more);
            return Ok(());
        }
        let mut moved = Vec::with_capacity(length + more);
        for chunk in self.items.chunks(1 << 16) {
            budget::check()?;
            moved.extend_from_slice(chunk);
        }
        self.items = moved;
        Ok(())
    }

    #[inline(always)]
    fn insert(&mut self, free_slot: usize, hash: u32, item: T) -> Id {
        let id = self.items.len() as Id;
        self.index.insert(free_slot, hash, id);
        self.items.push(item);
        id
    }
}

pub(super) struct Arena<L> {
    nodes: Set<Node>,
    leaves: Set<L>,
    pub max_bytes: usize,
}

#[inline(always)]
fn hash_children([nw, ne, sw, se]: [Id; 4]) -> u32 {
    let pair = |low: Id, high: Id| u64::from(high) << 32 | u64::from(low);
    let product =
        u128::from(pair(nw, ne) ^ 0x243f_6a88_85a3_08d3) * u128::from(pair(sw, se) ^ 0x9e37_79b9_7f4a_7c15);
    ((product >> 64) as u64 ^ product as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_shr(32) as u32
}

impl<L: Leaf> Arena<L> {
    pub fn new(max_bytes: usize) -> Self {
        Self {
            nodes: Set::new(Node { children: [0; 4], full: 0, partial: 0 }),
            leaves: Set::new(L::EMPTY),
            max_bytes,
        }
    }

    pub fn bytes(&self) -> usize {
        self.nodes.bytes() + self.leaves.bytes()
    }

    #[inline(always)]
    pub fn node(&self, id: Id) -> &Node {
        &self.nodes.items[id as usize]
    }

    /// The children of each of four nodes.
    #[inline(always)]
    pub fn children_of(&self, [a, b, c, d]: [Id; 4]) -> [[Id; 4]; 4] {
        [self.node(a).children, self.node(b).children, self.node(c).children, self.node(d).children]
    }

    #[inline(always)]
    pub fn node_mut(&mut self, id: Id) -> &mut Node {
        &mut self.nodes.items[id as usize]
    }

    #[inline(always)]
    pub fn leaf(&self, id: Id) -> &L {
        &self.leaves.items[(id & !LEAF) as usize]
    }

    #[inline(always)]
    pub fn join(&mut self, children: [Id; 4]) -> Result<Id, Halt> {
        self.join_hashed(children, hash_children(children))
    }

    /// Like `join` for each group, but their trips to memory overlap.
    #[inline(always)]
    pub fn join_all<const N: usize>(&mut self, groups: [[Id; 4]; N]) -> Result<[Id; N], Halt> {
        let (mut hashes, mut guesses) = ([0; N], [0; N]);
        for i in 0..N {
            hashes[i] = hash_children(groups[i]);
            guesses[i] = self.nodes.index.guess(hashes[i]);
        }
        let mut is_right = [false; N];
        for i in 0..N {
            is_right[i] = self.node(guesses[i]).children == groups[i];
        }
        for i in 0..N {
            if !is_right[i] {
                guesses[i] = self.join_hashed(groups[i], hashes[i])?;
            }
        }
        Ok(guesses)
    }

    #[inline(always)]
    fn join_hashed(&mut self, children: [Id; 4], hash: u32) -> Result<Id, Halt> {
        if children == [0; 4] {
            return Ok(0);
        }
        if !self.nodes.has_room() {
            self.nodes.grow(self.max_bytes.saturating_sub(self.bytes()))?;
        }
        let found = self.nodes.index.find(hash, |id| self.nodes.items[id].children == children);
        Ok(found.unwrap_or_else(|free| {
            self.nodes.insert(free, hash, Node { children, full: UNKNOWN, partial: UNKNOWN })
        }))
    }

    pub fn add_leaf(&mut self, leaf: &L) -> Result<Id, Halt> {
        if leaf.is_empty() {
            return Ok(0);
        }
        if !self.leaves.has_room() {
            self.leaves.grow(self.max_bytes.saturating_sub(self.bytes()))?;
        }
        let hash = leaf.hash();
        let found = self.leaves.index.find(hash, |id| self.leaves.items[id] == *leaf);
        Ok(LEAF | found.unwrap_or_else(|free| self.leaves.insert(free, hash, *leaf)))
    }
}
