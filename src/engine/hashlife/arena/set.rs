//! Distinct items, each with a number, which any number of threads can search and add to at once.
//!
//! An item is a few atomic words. They are stored before the index names the item and are read after, so
//! the index orders them, and they are themselves `Relaxed`. The set grows only while no thread is using it.
//!
//! A slot is written once and never changes, so threads need no lock. Each slot is written with `Release`
//! and read with `Acquire`: whoever learns a number here then sees the item that was stored before it.

use std::hint::select_unpredictable;
use std::ops::Range;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use std::sync::atomic::{AtomicU64, AtomicUsize};

use bytemuck::{Zeroable, zeroed_vec};

use crate::budget;
use crate::engine::hashlife::halt::Halt;
use crate::engine::kernel::prefetch;
use crate::engine::pool;
use crate::error::Result;

/// Numbers stay below this, which leaves two bits for flags, and some values for marks.
const MAX_ITEMS: usize = (1 << 30) - 2;

/// A thread among several takes this many numbers at a time, so that it writes to cache lines of its own.
const NUMBERS_AT_ONCE: usize = 128;

/// Growing copies this many bytes at a time, which is worth a thread's while.
const BYTES_AT_ONCE: usize = 2 << 20;

/// From this size, the items get up to this many times the room that they need, within this part of what is spare.
/// Pages cost nothing until they are used, and then the items need not move again for a while.
const LARGE_BYTES: usize = 4 << 20;
const ROOM_AHEAD: usize = 16;
const SPARE_FOR_ROOM: usize = 4;

/// An array of atomic words.
pub(crate) trait Words: Zeroable + AsRef<[AtomicU64]> + Send + Sync {}

impl<T: Zeroable + AsRef<[AtomicU64]> + Send + Sync> Words for T {}

/// Where a thread's new items get their numbers.
pub(crate) enum Numbers {
    /// No other thread is using the set.
    Alone,
    /// Those that this thread has set aside.
    Reserved(Range<usize>),
}

/// Item 0 is all zeros, and is not indexed.
pub(crate) struct Set<W> {
    pub items: Vec<W>,
    pub(super) index: Index,
    handed_out: Counter,
}

/// It has cache lines to itself, or each change would slow every thread's next search.
#[repr(align(128))]
struct Counter(AtomicUsize);

impl<W: Words> Set<W> {
    pub fn new() -> Self {
        Self { items: zeroed_vec(1), index: Index::new(), handed_out: Counter(1.into()) }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.items[..]) + self.index.bytes()
    }

    /// The number of the item that starts with `key`. If it is new, any further words are all ones.
    #[inline(always)]
    pub fn add(&self, key: &[u64], hash: u32, numbers: &mut Numbers) -> Result<u32, Halt> {
        let has_key = |id: usize| {
            let words = self.items[id].as_ref().iter().zip(key);
            words.fold(0, |differences, (word, key)| differences | word.load(Relaxed) ^ key) == 0
        };
        loop {
            let free_slot = match self.index.find(hash, has_key) {
                Ok(id) => return Ok(id),
                Err(free_slot) => free_slot,
            };
            let id = self.next_number(numbers);
            let item = self.items.get(id).filter(|_| id < self.index.capacity()).ok_or(Halt::Full)?;
            for (i, word) in item.as_ref().iter().enumerate() {
                word.store(key.get(i).copied().unwrap_or(u64::MAX), Relaxed);
            }
            // If another thread takes the slot, nobody has seen this number, and it serves again.
            if self.index.try_insert(free_slot, hash, id as u32, matches!(numbers, Numbers::Reserved(_))) {
                match numbers {
                    Numbers::Alone => self.handed_out.0.store(id + 1, Relaxed),
                    Numbers::Reserved(reserved) => reserved.start += 1,
                }
                return Ok(id as u32);
            }
        }
    }

    /// The counter guards no data. It only has to give each thread other numbers, which `Relaxed` does.
    #[inline(always)]
    fn next_number(&self, numbers: &mut Numbers) -> usize {
        let Numbers::Reserved(reserved) = numbers else { return self.handed_out.0.load(Relaxed) };
        if reserved.start == reserved.end {
            let first = self.handed_out.0.fetch_add(NUMBERS_AT_ONCE, Relaxed);
            *reserved = first..first + NUMBERS_AT_ONCE;
        }
        reserved.start
    }

    /// If every number is taken, makes room for more items, within `spare` more bytes.
    pub fn grow_if_full(&mut self, mut spare: usize) -> Result<(), Halt> {
        let (length, handed_out) = (self.items.len().min(self.index.capacity()), self.handed_out.0.get_mut());
        if *handed_out < length {
            return Ok(());
        }
        *handed_out = length;
        if length >= self.index.capacity() {
            let added = self.index.bytes();
            // Both tables exist for a moment.
            if 2 * added > spare {
                return Err(Halt::Full);
            }
            self.index = self.index.doubled()?;
            spare -= added;
        }
        if length < self.items.len() {
            return Ok(());
        }
        let mut wanted = self.index.capacity();
        let bytes = wanted * size_of::<W>();
        if bytes >= LARGE_BYTES {
            wanted *= (spare / SPARE_FOR_ROOM / bytes).clamp(1, ROOM_AHEAD);
        }
        let more = (wanted.min(MAX_ITEMS) - length).min(spare / 2 / size_of::<W>());
        if more <= length / 64 {
            return Err(Halt::Full);
        }
        // Growing in place would break up the huge pages, so the items move if there is room.
        if (length + more) * size_of::<W>() <= spare {
            self.items = self.copied(length + more)?;
        } else {
            self.grow_in_place(more)?;
        }
        Ok(())
    }

    fn copied(&self, length: usize) -> Result<Vec<W>> {
        let (mut copy, at_once) = (zeroed_vec::<W>(length), BYTES_AT_ONCE / size_of::<W>());
        let pieces = self.items.chunks(at_once).zip(copy.chunks_mut(at_once));
        let mut pieces: Vec<_> = pieces.map(|piece| (piece, Ok(()))).collect();
        pool::for_each(&mut pieces, |((old, new), outcome)| {
            *outcome = budget::check().map(|()| {
                for (old, new) in old.iter().zip(&**new) {
                    let words = old.as_ref().iter().zip(new.as_ref());
                    words.for_each(|(old, new)| new.store(old.load(Relaxed), Relaxed));
                }
            });
        });
        pieces.into_iter().try_for_each(|(_, outcome)| outcome)?;
        Ok(copy)
    }

    fn grow_in_place(&mut self, more: usize) -> Result<()> {
        let length = self.items.len() + more;
        self.items.reserve_exact(more);
        while self.items.len() < length {
            budget::check()?;
            self.items.resize_with(length.min(self.items.len() + BYTES_AT_ONCE / size_of::<W>()), W::zeroed);
        }
        Ok(())
    }
}

/// Growing moves this many slots at a time, which is worth a thread's while.
const SLOTS_AT_ONCE: usize = 1 << 17;

/// An open-addressed table from hashes to the numbers of the items.
pub(super) struct Index {
    /// Each is 32 bits of hash above an item's number, or 0.
    slots: Vec<AtomicU64>,
    /// A hash shifted right by this is its first slot, so growing needs only the slots.
    shift: u32,
}

impl Index {
    pub fn new() -> Self {
        Self { slots: zeroed_vec(1 << 10), shift: 32 - 10 }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..])
    }

    /// The items that it can hold while searches stay short.
    pub fn capacity(&self) -> usize {
        self.slots.len() / 8 * 5
    }

    #[inline(always)]
    pub fn prefetch(&self, hash: u32) {
        prefetch(&self.slots, (hash >> self.shift) as usize);
    }

    /// The item in a hash's first two slots that has that hash, and otherwise 0.
    #[inline(always)]
    pub fn guess(&self, hash: u32) -> u32 {
        // It does not branch, so the processor need not wait for one read to start the next.
        let at = (hash >> self.shift) as usize;
        let pick = |at: usize, otherwise: u32| {
            let slot = self.slots[at & (self.slots.len() - 1)].load(Acquire);
            select_unpredictable((slot >> 32) as u32 == hash, slot as u32, otherwise)
        };
        pick(at, pick(at + 1, 0))
    }

    /// The number of a matching item, or else the free slot for it.
    #[inline(always)]
    pub fn find(&self, hash: u32, matches: impl Fn(usize) -> bool) -> Result<u32, usize> {
        let mut at = (hash >> self.shift) as usize;
        loop {
            let slot = self.slots[at].load(Acquire);
            if slot == 0 {
                return Err(at);
            }
            if (slot >> 32) as u32 == hash && matches(slot as u32 as usize) {
                return Ok(slot as u32);
            }
            at = (at + 1) & (self.slots.len() - 1);
        }
    }

    /// Fills a free slot, unless the table `is_shared` and another thread has just done so.
    #[inline(always)]
    pub fn try_insert(&self, free_slot: usize, hash: u32, id: u32, is_shared: bool) -> bool {
        let (slot, entry) = (&self.slots[free_slot], u64::from(hash) << 32 | u64::from(id));
        if is_shared {
            // The loser does not use what it reads here. It searches again, and acquires the slot then.
            return slot.compare_exchange(0, entry, Release, Relaxed).is_ok();
        }
        slot.store(entry, Release);
        true
    }

    /// No thread may be adding to it.
    pub fn doubled(&self) -> Result<Self> {
        let (mut slots, shift) = (zeroed_vec(2 * self.slots.len()), self.shift - 1);
        let pieces = self.slots.chunks(SLOTS_AT_ONCE).zip(slots.chunks_mut(2 * SLOTS_AT_ONCE));
        let mut pieces: Vec<_> = pieces.enumerate().map(|piece| (piece, Ok(Vec::new()))).collect();
        pool::for_each(&mut pieces, |((number, (old, new)), left_over)| {
            *left_over = budget::check().map(|()| move_slots(old, new, *number * 2 * SLOTS_AT_ONCE, shift));
        });
        let left_over = pieces.into_iter().map(|(_, left_over)| left_over).collect::<Result<Vec<_>>>()?;
        let bigger = Self { slots, shift };
        for slot in left_over.concat() {
            if let Err(free) = bigger.find((slot >> 32) as u32, |_| false) {
                bigger.try_insert(free, (slot >> 32) as u32, slot as u32, false);
            }
        }
        Ok(bigger)
    }
}

/// Slots are nearly in order of their hashes, so a piece of a table goes to one piece of the next, which
/// starts at slot `first`. Returns the few entries that belong in another.
fn move_slots(old: &[AtomicU64], new: &mut [AtomicU64], first: usize, shift: u32) -> Vec<u64> {
    let mut left_over = Vec::new();
    // Nothing is being written, and the threads that wrote have been joined.
    for entry in old.iter().map(|slot| slot.load(Relaxed)).filter(|&entry| entry != 0) {
        let onward = new.get_mut(((entry >> 32 >> shift) as usize).wrapping_sub(first)..);
        match onward.into_iter().flatten().map(AtomicU64::get_mut).find(|slot| **slot == 0) {
            Some(free) => *free = entry,
            None => left_over.push(entry),
        }
    }
    left_over
}
