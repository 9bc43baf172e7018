//! The inner loop of the tile engine: gather a tile's surroundings, step them, note what changed.

use super::specks::Specks;
use crate::engine::kernel::{Job, Lanes, Stepper, evolve_block, step_block};
use crate::tree::Rows;

/// Generations in a round. It is also the halo that a tile borrows from its neighbours.
pub(super) const ROUND: usize = 8;
/// A tile and its halo fill a 64×64 block.
pub(super) const SIDE: usize = 64 - 2 * ROUND;

/// The bits of a row that are the tile's own, and those in the halo of a neighbour.
const OWN: u64 = u64::MAX >> (2 * ROUND) << ROUND;
const WEST_EDGE: u64 = 0xff << ROUND;
const EAST_EDGE: u64 = 0xff << SIDE;

/// A tile's rows, with its cells where they lie in the block: from bit `ROUND` on.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct Cells(pub [u64; SIDE]);

impl Cells {
    pub const EMPTY: Self = Self([0; SIDE]);

    pub fn population(&self) -> u64 {
        self.0.iter().map(|row| u64::from(row.count_ones())).sum()
    }

    /// Which tiles can see any of these cells.
    pub fn reach(&self) -> Reach {
        let any = |rows: &[u64]| rows.iter().fold(0, |any, row| any | row);
        reach(any(&self.0[..ROUND]), any(&self.0), any(&self.0[SIDE - ROUND..]))
    }
}

/// A set of tiles: bits 0 to 7 are the neighbours in the order of `AROUND`, and `ITSELF` the tile.
pub(super) type Reach = u16;
pub(super) const ITSELF: Reach = 1 << 8;

#[inline(always)]
fn reach(top: u64, all: u64, bottom: u64) -> Reach {
    // Written out, since the compiler would turn a loop into slow vector code.
    let bit = |cells: u64, place: u32| Reach::from(cells != 0) << place;
    let across = |row: u64| bit(row & WEST_EDGE, 0) | bit(row, 1) | bit(row & EAST_EDGE, 2);
    across(top) | bit(all & WEST_EDGE, 3) | bit(all & EAST_EDGE, 4) | across(bottom) << 5 | bit(all, 8)
}

/// A tile at the end of a round.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub cells: Cells,
    /// The tiles whose surroundings are not what they were at the start of the round.
    pub changes: Reach,
    /// After each generation of the round, if it was counted.
    pub populations: [u16; ROUND],
}

impl Outcome {
    pub const EMPTY: Self = Self { cells: Cells::EMPTY, changes: 0, populations: [0; ROUND] };
}

/// A tile's last three rounds, as surroundings and results. Under a slow rule this spares the
/// oscillators of period 3, 6 and 12, which never fall asleep.
#[derive(Default)]
pub(super) struct Memory {
    rounds: Vec<(Rows, Rows)>,
    oldest: usize,
}

impl Memory {
    const ROUNDS: usize = 3;

    #[inline(always)]
    fn evolve<L: Lanes, S: Stepper<L>>(&mut self, stepper: &mut S, block: &mut Rows, odd_start: bool) {
        if self.rounds.is_empty() {
            self.rounds = vec![([0; 64], [0; 64]); Self::ROUNDS];
        }
        let (before, after) = &mut self.rounds[self.oldest];
        if before != block {
            (*before, *after) = (*block, *block);
            evolve_block(stepper, after, ROUND, odd_start);
        }
        *block = *after;
        self.oldest = (self.oldest + 1) % Self::ROUNDS;
    }
}

/// Every tile at the start of a round. Tile 0 is empty, and stands for any that does not exist.
#[derive(Clone, Copy)]
pub(super) struct Start<'a> {
    pub cells: &'a [Cells],
    pub neighbours: &'a [[u32; 8]],
    pub odd_generation: bool,
}

impl Start<'_> {
    #[inline(always)]
    fn gather<L: Lanes>(&self, tile: usize) -> Rows {
        let [nw, n, ne, w, e, sw, s, se] = self.neighbours[tile];
        let mut block = [0; 64];
        self.gather_rows::<L>([nw, n, ne], SIDE - ROUND, &mut block[..ROUND]);
        self.gather_rows::<L>([w, tile as u32, e], 0, &mut block[ROUND..ROUND + SIDE]);
        self.gather_rows::<L>([sw, s, se], 0, &mut block[ROUND + SIDE..]);
        block
    }

    #[inline(always)]
    fn gather_rows<L: Lanes>(&self, [west, centre, east]: [u32; 3], first: usize, rows: &mut [u64]) {
        let (west, centre, east) =
            (&self.cells[west as usize].0, &self.cells[centre as usize].0, &self.cells[east as usize].0);
        for vector in 0..rows.len() / L::COUNT {
            let y = first + vector * L::COUNT;
            let halo =
                L::load(&west[y..]).shift_right(SIDE as u32) | L::load(&east[y..]).shift_left(SIDE as u32);
            (L::load(&centre[y..]) | halo).store(&mut rows[y - first..]);
        }
    }
}

/// Runs a round for `tiles`. `outcomes` starts at tile `first`.
pub(super) struct Update<'a> {
    pub start: Start<'a>,
    pub tiles: &'a [u32],
    pub outcomes: &'a mut [Outcome],
    /// Like `outcomes`, or empty if the rule is too quick to be worth it.
    pub memories: &'a mut [Memory],
    pub specks: &'a mut Specks,
    pub first: usize,
    pub counting: bool,
}

impl Job for Update<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes, S: Stepper<L>>(self, stepper: &mut S) {
        for &tile in self.tiles {
            let outcome = &mut self.outcomes[tile as usize - self.first];
            let mut block = self.start.gather::<L>(tile as usize);
            if self.counting {
                outcome.populations = evolve_counting(stepper, &mut block, self.start.odd_generation);
            } else if self.specks.evolve(stepper, &mut block, self.start.odd_generation) {
                // Its future was known.
            } else if let Some(memory) =
                self.memories.get_mut(tile as usize - self.first).filter(|_| S::IS_SLOW)
            {
                memory.evolve(stepper, &mut block, self.start.odd_generation);
            } else {
                evolve_block(stepper, &mut block, ROUND, self.start.odd_generation);
            }
            let before = &self.start.cells[tile as usize].0;
            let [mut top, mut middle, mut bottom] = [L::splat(0); 3];
            for vector in 0..SIDE / L::COUNT {
                let y = vector * L::COUNT;
                let cells = L::load(&block[ROUND + y..]) & L::splat(OWN);
                cells.store(&mut outcome.cells.0[y..]);
                let changed = if y < ROUND {
                    &mut top
                } else if y < SIDE - ROUND {
                    &mut middle
                } else {
                    &mut bottom
                };
                *changed = *changed | (cells ^ L::load(&before[y..]));
            }
            outcome.changes = reach(top.any(), (top | middle | bottom).any(), bottom.any());
        }
    }
}

#[inline(always)]
fn evolve_counting<L: Lanes, S: Stepper<L>>(
    stepper: &mut S,
    rows: &mut Rows,
    odd_start: bool,
) -> [u16; ROUND] {
    let mut own = [0; 64];
    own[ROUND..ROUND + SIDE].fill(OWN);
    let own = L::load_block(&own);
    let mut block = L::load_block(rows);
    let mut populations = [0; ROUND];
    for (generation, population) in populations.iter_mut().enumerate() {
        step_block(stepper, &mut block, odd_start != (generation % 2 == 1));
        let mut count = L::splat(0);
        for vector in 0..64 / L::COUNT {
            count = count.add((block.as_ref()[vector] & own.as_ref()[vector]).count_ones());
        }
        *population = count.sum() as u16;
    }
    L::store_block(block, rows);
    populations
}

/// Hands `receive` each of `tiles` as it is part of the way through the round.
pub(super) struct Peek<'a> {
    pub start: Start<'a>,
    pub tiles: std::ops::Range<usize>,
    pub generations: usize,
    pub receive: &'a mut dyn FnMut(usize, &Cells),
}

impl Job for Peek<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes, S: Stepper<L>>(self, stepper: &mut S) {
        for tile in self.tiles {
            let mut block = self.start.gather::<L>(tile);
            evolve_block(stepper, &mut block, self.generations, self.start.odd_generation);
            let mut cells = Cells::EMPTY;
            for (own, row) in cells.0.iter_mut().zip(&block[ROUND..]) {
                *own = row & OWN;
            }
            (self.receive)(tile, &cells);
        }
    }
}

/// The population at the end of a round.
pub(super) struct Count<'a>(pub &'a [Outcome]);

impl Job for Count<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<L: Lanes, S: Stepper<L>>(self, _: &mut S) -> u64 {
        let mut total = L::splat(0);
        for outcome in self.0 {
            for vector in 0..SIDE / L::COUNT {
                total = total.add(L::load(&outcome.cells.0[vector * L::COUNT..]).count_ones());
            }
        }
        total.sum()
    }
}

/// Makes the end of a round the start of the next, for some tiles.
pub(super) struct Commit<'a> {
    pub tiles: &'a [u32],
    pub outcomes: &'a [Outcome],
    pub starts: &'a mut [Cells],
}

impl Job for Commit<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes, S: Stepper<L>>(self, _: &mut S) {
        for &tile in self.tiles {
            self.starts[tile as usize] = self.outcomes[tile as usize].cells;
        }
    }
}
