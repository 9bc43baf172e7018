//! An open-addressed table from hashes to the numbers of items that are stored elsewhere.

use std::hint::select_unpredictable;

use crate::budget;
use crate::error::Result;

pub(super) struct Index {
    /// Each is 32 bits of hash above an item's number, or 0.
    slots: Vec<u64>,
    /// A hash shifted right by this is its first slot, so growing needs only the slots.
    shift: u32,
}

impl Index {
    pub fn new() -> Self {
        Self { slots: vec![0; 1 << 10], shift: 32 - 10 }
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&self.slots[..])
    }

    /// The items that it can hold while searches stay short.
    pub fn capacity(&self) -> usize {
        self.slots.len() / 2
    }

    /// The item in a hash's first two slots that has that hash, and otherwise 0.
    #[inline(always)]
    pub fn guess(&self, hash: u32) -> u32 {
        // It does not branch, so the processor need not wait for one read to start the next.
        let at = (hash >> self.shift) as usize;
        let pick = |slot: u64, otherwise: u32| {
            select_unpredictable((slot >> 32) as u32 == hash, slot as u32, otherwise)
        };
        pick(self.slots[at], pick(self.slots[(at + 1) & (self.slots.len() - 1)], 0))
    }

    /// The number of a matching item, or else the free slot for it.
    #[inline(always)]
    pub fn find(&self, hash: u32, matches: impl Fn(usize) -> bool) -> Result<u32, usize> {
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

    #[inline(always)]
    pub fn insert(&mut self, free_slot: usize, hash: u32, id: u32) {
        self.slots[free_slot] = u64::from(hash) << 32 | u64::from(id);
    }

    pub fn doubled(&self) -> Result<Self> {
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
