//! HashLife's store, in which each distinct square of cells exists once and has a number.

use crate::budget;
use crate::error::Error;
use crate::tree::mix;

/// A node, or with `LEAF` set a leaf. 0 is the empty square of every size.
pub(super) type Id = u32;
const LEAF: Id = 1 << 31;

/// A result that has not been worked out.
pub(super) const UNKNOWN: Id = u32::MAX;

/// 32×32 cells. Four of them are what the kernel steps in registers.
pub(super) type Leaf = [u32; 32];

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

/// An open-addressed table. A slot is 32 bits of hash above an index, or 0.
struct Index {
    slots: Vec<u64>,
    /// A hash shifted right by this is its first slot, so growing needs only the slots.
    shift: u32,
}

impl Index {
    fn new() -> Self {
        Self { slots: vec![0; 1 << 10], shift: 32 - 10 }
    }

    #[inline(always)]
    fn first_slot(&self, hash: u32) -> u64 {
        self.slots[(hash >> self.shift) as usize]
    }

    /// The index of a matching item, or else the free slot for it.
    #[inline(always)]
    fn find(&self, hash: u32, matches: impl Fn(usize) -> bool) -> Result<Id, usize> {
        let mut at = (hash >> self.shift) as usize;
        loop {
            let slot = self.slots[at];
            if slot == 0 {
                return Err(at);
            }
            if (slot >> 32) as u32 == hash && matches(slot as u32 as usize) {
                return Ok(slot as u32);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    fn doubled(&self) -> Result<Self, Error> {
        let mut bigger = Self { slots: vec![0; 2 * self.slots.len()], shift: self.shift - 1 };
        for chunk in self.slots.chunks(1 << 16) {
            budget::check()?;
            for &slot in chunk.iter().filter(|&&slot| slot != 0) {
                if let Err(free) = bigger.find((slot >> 32) as u32, |_| false) {
                    bigger.slots[free] = slot;
                }
            }
        }
        Ok(bigger)
    }
}

/// Distinct items and their index. Item 0 is the empty one, and is not indexed.
struct Set<T> {
    items: Vec<T>,
    index: Index,
}

impl<T> Set<T> {
    fn new(empty: T) -> Self {
        Self { items: vec![empty], index: Index::new() }
    }

    fn bytes(&self) -> usize {
        self.items.capacity() * size_of::<T>() + self.index.slots.len() * 8
    }

    #[inline(always)]
    fn has_room(&self) -> bool {
        self.items.len() < self.items.capacity()
    }

    /// Makes room for more items, within `spare` more bytes, keeping the index at most 5/8 full.
    #[cold]
    fn grow(&mut self, mut spare: usize) -> Result<(), Halt> {
        let length = self.items.len();
        if length >= self.index.slots.len() / 8 * 5 {
            let added = self.index.slots.len() * 8;
            // Both tables exist for a moment.
            if 2 * added > spare || self.index.shift <= 1 {
                return Err(Halt::Full);
            }
            self.index = self.index.doubled()?;
            spare -= added;
        }
        let more = (self.index.slots.len() / 8 * 5 - length).min(spare / 2 / size_of::<T>());
        if more <= length / 64 {
            return Err(Halt::Full);
        }
        self.items.reserve_exact(more);
        Ok(())
    }

    #[inline(always)]
    fn insert(&mut self, free_slot: usize, hash: u32, item: T) -> Id {
        let id = self.items.len() as Id;
        self.index.slots[free_slot] = u64::from(hash) << 32 | u64::from(id);
        self.items.push(item);
        id
    }
}

pub(super) struct Arena {
    nodes: Set<Node>,
    leaves: Set<Leaf>,
    pub max_bytes: usize,
}

#[inline(always)]
fn hash_children([nw, ne, sw, se]: [Id; 4]) -> u32 {
    let pair = |low: Id, high: Id| u64::from(high) << 32 | u64::from(low);
    (mix(mix(0, pair(nw, ne)), pair(sw, se)) >> 32) as u32
}

fn hash_leaf(leaf: &Leaf) -> u32 {
    let mut chains = [1, 2, 3, 4];
    for (i, pair) in leaf.chunks_exact(2).enumerate() {
        chains[i % 4] = mix(chains[i % 4], u64::from(pair[1]) << 32 | u64::from(pair[0]));
    }
    (mix(chains[0] ^ chains[1].rotate_left(21), chains[2].wrapping_add(chains[3].rotate_left(43))) >> 32)
        as u32
}

impl Arena {
    pub fn new(max_bytes: usize) -> Self {
        Self {
            nodes: Set::new(Node { children: [0; 4], full: 0, partial: 0 }),
            leaves: Set::new([0; 32]),
            max_bytes,
        }
    }

    pub fn bytes(&self) -> usize {
        self.nodes.bytes() + self.leaves.bytes()
    }

    pub fn is_leaf(id: Id) -> bool {
        id & LEAF != 0
    }

    #[inline(always)]
    pub fn node(&self, id: Id) -> &Node {
        &self.nodes.items[id as usize]
    }

    #[inline(always)]
    pub fn node_mut(&mut self, id: Id) -> &mut Node {
        &mut self.nodes.items[id as usize]
    }

    #[inline(always)]
    pub fn leaf(&self, id: Id) -> &Leaf {
        &self.leaves.items[(id & !LEAF) as usize]
    }

    #[inline(always)]
    pub fn join(&mut self, children: [Id; 4]) -> Result<Id, Halt> {
        self.join_hashed(children, hash_children(children))
    }

    /// Like `join` for each group, but their trips to memory overlap.
    #[inline(always)]
    pub fn join_all<const N: usize>(&mut self, groups: [[Id; 4]; N]) -> Result<[Id; N], Halt> {
        let hashes = groups.map(hash_children);
        let slots = hashes.map(|hash| self.nodes.index.first_slot(hash));
        let mut fetched = 0;
        for (slot, hash) in slots.into_iter().zip(hashes) {
            fetched ^= self.node(if (slot >> 32) as u32 == hash { slot as Id } else { 0 }).children[0];
        }
        std::hint::black_box(fetched);
        let mut ids = [0; N];
        for i in 0..N {
            ids[i] = self.join_hashed(groups[i], hashes[i])?;
        }
        Ok(ids)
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

    pub fn add_leaf(&mut self, leaf: &Leaf) -> Result<Id, Halt> {
        if leaf.iter().fold(0, |any, row| any | row) == 0 {
            return Ok(0);
        }
        if !self.leaves.has_room() {
            self.leaves.grow(self.max_bytes.saturating_sub(self.bytes()))?;
        }
        let hash = hash_leaf(leaf);
        let found = self.leaves.index.find(hash, |id| self.leaves.items[id] == *leaf);
        Ok(LEAF | found.unwrap_or_else(|free| self.leaves.insert(free, hash, *leaf)))
    }
}
