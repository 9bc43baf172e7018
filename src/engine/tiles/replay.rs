//! Replaying the rounds of a tile that repeats but never sleeps, as one with period 3, 5 or 14 does.
//!
//! A checksum of the tile's block is kept from time to time. Once it comes round again, the tile's
//! rounds are recorded, until there are too many. A recording is used only for the very block that it
//! was made from, so a checksum that matches by chance costs time and nothing else.

use super::cells::{Cells, ROUND, SIDE, Stirring};
use crate::budget;
use crate::engine::kernel::{Lanes, Stepper};
use crate::tree::Rows;

/// The longest cycle that is replayed, in rounds, each of which takes about a kilobyte.
const LONGEST_CYCLE: u8 = 30;
const LONGEST_UNDER_SLOW_RULES: u8 = 60;

#[derive(Default)]
pub(super) struct Replay {
    cycle: Option<Box<Cycle>>,
    /// Of an earlier block, and the updates since then.
    checksum: u32,
    age: u8,
}

#[derive(Default)]
struct Cycle {
    rounds: Vec<Recording>,
    checksums: Vec<u32>,
    /// The round that is likeliest to come next.
    next: usize,
}

#[repr(C)]
pub(super) struct Recording {
    before: Rows,
    pub after: Cells,
    pub stirring: Stirring,
}

impl Replay {
    /// The round that follows `block`, whose rows add up to `sum`, if it is known. If not, `record` must
    /// be called next.
    #[inline(always)]
    pub fn recall<L: Lanes, S: Stepper<L>>(&mut self, block: &Rows, sum: u64) -> Option<&Recording> {
        let longest = if S::IS_SLOW { LONGEST_UNDER_SLOW_RULES } else { LONGEST_CYCLE };
        let checksum = (sum ^ sum >> 32) as u32;
        let Some(cycle) = &mut self.cycle else {
            self.age += 1;
            if checksum == self.checksum {
                self.add_recording(block, checksum, longest);
            } else if self.age == longest {
                (self.checksum, self.age) = (checksum, 0);
            }
            return None;
        };
        let Some(index) = cycle.find::<L>(block, checksum) else {
            self.add_recording(block, checksum, longest);
            return None;
        };
        self.cycle.as_ref().map(|cycle| &cycle.rounds[index])
    }

    /// Takes what became of the block that `recall` did not know.
    #[inline(always)]
    pub fn record(&mut self, block: &Rows, stirring: Stirring) {
        if let Some(round) = self.cycle.as_mut().and_then(|cycle| cycle.rounds.last_mut()) {
            round.after.0.copy_from_slice(&block[ROUND..ROUND + SIDE]);
            round.stirring = stirring;
        }
    }

    #[cold]
    fn add_recording(&mut self, block: &Rows, checksum: u32, longest: u8) {
        let cycle = self.cycle.get_or_insert_default();
        // Recordings only save time, so they leave most of the memory for what is needed.
        if cycle.rounds.len() == usize::from(longest) || budget::free_memory() < budget::max_memory() / 4 * 3
        {
            *self = Self { cycle: None, checksum, age: 0 };
        } else {
            cycle.rounds.push(Recording {
                before: *block,
                after: Cells::EMPTY,
                stirring: Stirring::default(),
            });
            cycle.checksums.push(checksum);
        }
    }
}

impl Cycle {
    #[inline(always)]
    fn find<L: Lanes>(&mut self, block: &Rows, checksum: u32) -> Option<usize> {
        for _ in 0..self.checksums.len() {
            let index = if self.next < self.checksums.len() { self.next } else { 0 };
            self.next = index + 1;
            if self.checksums[index] == checksum {
                let (before, mut differences) = (&self.rounds[index].before, L::splat(0));
                for vector in 0..64 / L::COUNT {
                    let y = vector * L::COUNT;
                    differences = differences.or_difference(L::load(&block[y..]), L::load(&before[y..]));
                }
                if differences.occupied() == 0 {
                    return Some(index);
                }
            }
        }
        None
    }
}
