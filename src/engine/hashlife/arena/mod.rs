//! HashLife's store, in which each distinct square of cells exists once and has a number.
//!
//! A square is a leaf, a node of four squares, or an *overlay* of two squares whose cells are all there at
//! once. Only `streams` makes overlays, and no node has one for a child.

pub(super) mod collector;
pub(super) mod memo;
pub(super) mod set;
pub(super) mod squares;

use std::hint::select_unpredictable;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use self::memo::{Memo, Span, UNKNOWN};
use self::set::{Numbers, Set};
use super::halt::Halt;
use super::leaf::Leaf;
use crate::engine::kernel::prefetch;

/// A square, with flags for its kind. 0 is the empty square of every size.
pub(crate) type Id = u32;
const LEAF: Id = 1 << 31;
const OVERLAY: Id = 1 << 30;

pub(crate) fn is_leaf(id: Id) -> bool {
    id & LEAF != 0
}

pub(crate) fn is_overlay(id: Id) -> bool {
    id & OVERLAY != 0
}

/// Two words of children, and a [`Memo`]. Overlays, notes and lists are nodes with impossible children.
type Node = [AtomicU64; 3];

pub(crate) struct Arena<L: Leaf> {
    nodes: Set<Node>,
    leaves: Set<L::Stored>,
    pub max_bytes: usize,
}

#[inline(always)]
fn key_of([nw, ne, sw, se]: [Id; 4]) -> [u64; 2] {
    [u64::from(ne) << 32 | u64::from(nw), u64::from(se) << 32 | u64::from(sw)]
}

#[inline(always)]
fn hash_of([north, south]: [u64; 2]) -> u32 {
    let product = u128::from(north ^ 0x243f_6a88_85a3_08d3) * u128::from(south ^ 0x9e37_79b9_7f4a_7c15);
    ((product >> 64) as u64 ^ product as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15).wrapping_shr(32) as u32
}

#[inline(always)]
fn overlay_of([first, second]: [Id; 2]) -> [Id; 4] {
    [first, second, 0, OVERLAY]
}

fn note_about(id: Id, topic: u32) -> [Id; 4] {
    [id, topic, 0, LEAF]
}

impl<L: Leaf> Arena<L> {
    pub fn new(max_bytes: usize) -> Self {
        Self { nodes: Set::new(), leaves: Set::new(), max_bytes }
    }

    pub fn bytes(&self) -> usize {
        self.nodes.bytes() + self.leaves.bytes()
    }

    /// Makes room after a writer found it full. If it fails in the same way, it must be collected.
    pub fn grow(&mut self) -> Result<(), Halt> {
        self.nodes.grow_if_full(self.max_bytes.saturating_sub(self.bytes()))?;
        self.leaves.grow_if_full(self.max_bytes.saturating_sub(self.bytes()))
    }

    /// Adds squares on this thread, growing as needed.
    pub fn write<T>(&mut self, add: impl Fn(&mut Writer<'_, L>) -> Result<T, Halt>) -> Result<T, Halt> {
        loop {
            match add(&mut self.writer(false)) {
                Err(Halt::Full) => self.grow()?,
                outcome => return outcome,
            }
        }
    }

    /// Either it is the only writer, or they all know that the arena `is_shared`.
    pub fn writer(&self, is_shared: bool) -> Writer<'_, L> {
        let numbers = || if is_shared { Numbers::Reserved(0..0) } else { Numbers::Alone };
        Writer { arena: self, nodes: numbers(), leaves: numbers(), layers: Vec::new() }
    }

    #[inline(always)]
    fn node(&self, id: Id) -> &Node {
        &self.nodes.items[(id & !OVERLAY) as usize]
    }

    #[inline(always)]
    fn key(&self, id: Id) -> [u64; 2] {
        let [north, south, _] = self.node(id);
        [north.load(Relaxed), south.load(Relaxed)]
    }

    #[inline(always)]
    pub fn children(&self, id: Id) -> [Id; 4] {
        let [north, south] = self.key(id);
        [north as Id, (north >> 32) as Id, south as Id, (south >> 32) as Id]
    }

    /// The children of each of four nodes.
    #[inline(always)]
    pub fn children_of(&self, [a, b, c, d]: [Id; 4]) -> [[Id; 4]; 4] {
        [self.children(a), self.children(b), self.children(c), self.children(d)]
    }

    /// The two squares of an overlay. Any other square is the first, beside an empty one.
    #[inline(always)]
    pub fn layers(&self, id: Id) -> [Id; 2] {
        // Other squares read the empty one, which is cheaper than a wrong guess at a branch.
        let [first, second, ..] = self.children(select_unpredictable(is_overlay(id), id, 0));
        [select_unpredictable(is_overlay(id), first, id), second]
    }

    /// What is known of a node's or an overlay's future.
    #[inline(always)]
    pub fn memo(&self, id: Id) -> Memo<'_> {
        Memo(&self.node(id)[2])
    }

    #[inline(always)]
    pub fn leaf(&self, id: Id) -> L {
        let mut words = L::Plain::default();
        for (word, stored) in words.as_mut().iter_mut().zip(self.leaves.items[(id & !LEAF) as usize].as_ref())
        {
            *word = stored.load(Relaxed);
        }
        bytemuck::cast(words)
    }

    /// The four leaves of a node.
    #[inline(always)]
    pub fn leaves(&self, [a, b, c, d]: [Id; 4]) -> [L; 4] {
        [self.leaf(a), self.leaf(b), self.leaf(c), self.leaf(d)]
    }

    /// What is in a note, if that is quick to find, and otherwise `UNKNOWN`. Several of these can be read at
    /// once, as in `Writer::join_all`.
    #[inline(always)]
    pub fn guess_note(&self, id: Id, topic: u32) -> u32 {
        let key = key_of(note_about(id, topic));
        let note = self.nodes.index.guess(hash_of(key));
        select_unpredictable(self.key(note) == key, self.memo(note).get(Span::Full), UNKNOWN)
    }

    /// What was given to `Writer::add_list`.
    pub fn list(&self, mut id: Id) -> impl Iterator<Item = (i32, i32)> {
        std::iter::from_fn(move || {
            let [a, b, rest, _] = self.children(id);
            (std::mem::replace(&mut id, rest) != 0).then_some((a as i32, b as i32))
        })
    }

    /// Starts to read a node that will soon be wanted.
    #[inline(always)]
    pub fn prefetch_node(&self, id: Id) {
        // It may lie across two cache lines.
        let words = self.nodes.items.as_flattened();
        [0, 2].into_iter().for_each(|word| prefetch(words, 3 * id as usize + word));
    }

    /// Starts to read a leaf that will soon be wanted.
    #[inline(always)]
    pub fn prefetch_leaf(&self, id: Id) {
        let Some(leaf) = self.leaves.items.get((id & !LEAF) as usize) else { return };
        (0..leaf.as_ref().len()).step_by(8).for_each(|word| prefetch(leaf.as_ref(), word));
    }
}

/// One thread's way to add squares. It cannot make the arena grow, and halts when that is full.
pub(crate) struct Writer<'a, L: Leaf> {
    pub arena: &'a Arena<L>,
    nodes: Numbers,
    leaves: Numbers,
    /// Room for the two layers of a batch.
    layers: Vec<Id>,
}

impl<'a, L: Leaf> Writer<'a, L> {
    #[inline(always)]
    pub fn join(&mut self, children: [Id; 4]) -> Result<Id, Halt> {
        let key = key_of(children);
        if key == [0; 2] { Ok(0) } else { self.arena.nodes.add(&key, hash_of(key), &mut self.nodes) }
    }

    /// Like `join` for each four squares, but their trips to memory overlap.
    #[inline(always)]
    pub fn join_all(&mut self, groups: &[Id], joined: &mut [Id]) -> Result<(), Halt> {
        let (arena, groups) = (self.arena, groups.as_chunks().0);
        for (hash, &group) in joined.iter_mut().zip(groups) {
            *hash = hash_of(key_of(group));
            arena.nodes.index.prefetch(*hash);
        }
        for guess in &mut *joined {
            *guess = arena.nodes.index.guess(*guess);
            arena.prefetch_node(*guess);
        }
        for (guess, &group) in joined.iter_mut().zip(groups) {
            let (found, wanted) = (arena.key(*guess), key_of(group));
            if (found[0] ^ wanted[0]) | (found[1] ^ wanted[1]) != 0 {
                *guess = self.join(group)?;
            }
        }
        Ok(())
    }

    pub fn add_leaf(&mut self, leaf: &L) -> Result<Id, Halt> {
        let words: L::Plain = bytemuck::cast(*leaf);
        if words.as_ref().iter().fold(0, |any, word| any | word) == 0 {
            return Ok(0);
        }
        Ok(LEAF | self.arena.leaves.add(words.as_ref(), leaf.hash(), &mut self.leaves)?)
    }

    /// Replaces each of `first` by its overlay with that of `second`, which is overwritten. None is an overlay itself.
    pub fn overlay_all(&mut self, first: &mut [Id], second: &mut [Id]) -> Result<(), Halt> {
        /// Enough for their trips to memory to overlap.
        const AT_ONCE: usize = 32;
        for (first, second) in first.chunks_mut(AT_ONCE).zip(second.chunks_mut(AT_ONCE)) {
            let mut groups = [[0; 4]; AT_ONCE];
            for ((group, &first), &second) in groups.iter_mut().zip(&*first).zip(&*second) {
                *group = select_unpredictable(second == 0, [0; 4], overlay_of([first, second]));
            }
            self.join_all(groups.as_flattened(), second)?;
            for (first, &joined) in first.iter_mut().zip(&*second) {
                *first = select_unpredictable(joined == 0, *first, OVERLAY | joined);
            }
        }
        Ok(())
    }

    pub fn overlay(&mut self, [first, second]: [Id; 2]) -> Result<Id, Halt> {
        if second == 0 { Ok(first) } else { Ok(OVERLAY | self.join(overlay_of([first, second]))?) }
    }

    /// Somewhere to remember one thing about a node, until the next collection.
    pub fn note(&mut self, id: Id, topic: u32) -> Result<Memo<'a>, Halt> {
        self.join(note_about(id, topic)).map(|note| self.arena.memo(note))
    }

    /// The number of a list of pairs, until the next collection. The empty one is 0.
    pub fn add_list(&mut self, pairs: &[(i32, i32)]) -> Result<Id, Halt> {
        pairs.iter().try_rfold(0, |rest, &(a, b)| self.join([a as u32, b as u32, rest, LEAF | OVERLAY]))
    }
}
