//! An open-addressed table from hashes to the numbers of items that are stored elsewhere.
//!
//! A slot is written once and never changes, so threads need no lock. Each slot is written with `Release`
//! and read with `Acquire`: whoever learns a number here then sees the item that was stored before it.

use std::hint::select_unpredictable;
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Relaxed, Release};

use bytemuck::zeroed_vec;

use crate::budget;
use crate::engine::kernel::prefetch;
use crate::engine::pool;
use crate::error::Result;

/// Growing moves this many slots at a time, which is worth a thread's while.
const SLOTS_AT_ONCE: usize = 1 << 17;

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
        self.slots.len() / 2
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
