//! The inner loop of the tile engine: gather a tile's surroundings, step them, note what changed.

use super::specks::Specks;
use crate::engine::kernel::{Job, Lanes, Stepper, evolve_block, step_block};
use crate::tree::Rows;

/// Generations in a round. It is also the halo that a tile borrows from its neighbours.
pub(super) const ROUND: usize = 8;
/// A tile and its halo fill a 64×64 block.
pub(super) const SIDE: usize = 64 - 2 * ROUND;

/// The bits of a row that are the tile's own, its outermost ones, and those in a neighbour's halo.
pub(super) const OWN: u64 = u64::MAX >> (2 * ROUND) << ROUND;
pub(super) const FIRST_COLUMN: u64 = 1 << ROUND;
pub(super) const LAST_COLUMN: u64 = 1 << (ROUND + SIDE - 1);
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

/// The neighbours on the north, west, east and south sides, and in the corner between any two of them.
#[inline(always)]
pub(super) fn on_sides(north: bool, west: bool, east: bool, south: bool) -> u8 {
    const NEIGHBOURS: [u8; 16] = {
        let (mut table, mut sides) = ([0; 16], 0);
        while sides < 16 {
            let (n, w, e, s) = (sides & 1, sides >> 1 & 1, sides >> 2 & 1, sides >> 3);
            table[sides as usize] =
                (n & w) | n << 1 | (n & e) << 2 | w << 3 | e << 4 | (s & w) << 5 | s << 6 | (s & e) << 7;
            sides += 1;
        }
        table
    };
    NEIGHBOURS[usize::from(north) | usize::from(west) << 1 | usize::from(east) << 2 | usize::from(south) << 3]
}

/// The tiles that may have some cells in their halos, given those in the top rows, all rows and bottom rows.
#[inline(always)]
fn reach<L: Lanes>(top: L, all: L, bottom: L) -> Reach {
    let (west, east) = (all & L::splat(WEST_EDGE), all & L::splat(EAST_EDGE));
    let around =
        on_sides(top.occupied() != 0, west.occupied() != 0, east.occupied() != 0, bottom.occupied() != 0);
    Reach::from(around) | Reach::from(all.occupied() != 0) << 8
}

/// A tile at the end of a round.
#[derive(Clone, Copy)]
pub(super) struct Outcome {
    pub cells: Cells,
    /// The tiles whose surroundings are not what they were at the start of the round.
    pub changes: Reach,
    /// The neighbours next to which a cell may have been born or died, in this round and the one before.
    pub stirred: u8,
    pub stirred_before: u8,
    /// After each generation of the round, if it was counted.
    pub populations: [u16; ROUND],
}

impl Outcome {
    pub const EMPTY: Self =
        Self { cells: Cells::EMPTY, changes: 0, stirred: 0, stirred_before: 0, populations: [0; ROUND] };

    /// For a tile whose last round has been lost, so that anything may have happened.
    pub fn unknown(cells: Cells) -> Self {
        Self { cells, changes: ITSELF | 0xff, stirred: 0xff, ..Self::EMPTY }
    }
}

/// A tile's last three rounds, as surroundings and results. Under a slow rule this spares the
/// oscillators of period 3, 6 and 12, which never fall asleep.
#[derive(Default)]
pub(super) struct Memory {
    rounds: Vec<(Rows, Rows, u8)>,
    oldest: usize,
}

impl Memory {
    const ROUNDS: usize = 3;

    #[inline(always)]
    fn evolve<L: Lanes, S: Stepper<L>>(&mut self, stepper: &mut S, block: &mut Rows, odd_start: bool) -> u8 {
        if self.rounds.is_empty() {
            self.rounds = vec![([0; 64], [0; 64], 0); Self::ROUNDS];
        }
        let (before, after, stirred) = &mut self.rounds[self.oldest];
        if before != block {
            (*before, *after) = (*block, *block);
            *stirred = evolve_round::<L, S, false>(stepper, after, odd_start).0;
        }
        *block = *after;
        self.oldest = (self.oldest + 1) % Self::ROUNDS;
        *stirred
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
            let odd_start = self.start.odd_generation;
            outcome.stirred_before = outcome.stirred;
            if self.counting {
                (outcome.stirred, outcome.populations) =
                    evolve_round::<L, S, true>(stepper, &mut block, odd_start);
            } else if let Some(stirred) = self.specks.evolve(stepper, &mut block, odd_start) {
                outcome.stirred = stirred;
            } else if let Some(memory) =
                self.memories.get_mut(tile as usize - self.first).filter(|_| S::IS_SLOW)
            {
                outcome.stirred = memory.evolve(stepper, &mut block, odd_start);
            } else {
                outcome.stirred = evolve_round::<L, S, false>(stepper, &mut block, odd_start).0;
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
            outcome.changes = reach(top, top | middle | bottom, bottom);
        }
    }
}

/// Returns the neighbours next to which the tile's cells stirred on the way, and if asked its populations.
#[inline(always)]
fn evolve_round<L: Lanes, S: Stepper<L>, const COUNTING: bool>(
    stepper: &mut S,
    rows: &mut Rows,
    odd_start: bool,
) -> (u8, [u16; ROUND]) {
    const OWN_CELLS: Rows = {
        let (mut rows, mut y) = ([0; 64], ROUND);
        while y < ROUND + SIDE {
            (rows[y], y) = (OWN, y + 1);
        }
        rows
    };
    // A block's row `y` is lane `y / vectors` of vector `y % vectors`.
    let (vectors, first_row, last_row) = (64 / L::COUNT, ROUND, ROUND + SIDE - 1);
    let (own, mut block) = (L::load_block(&OWN_CELLS), L::load_block(rows));
    let ([mut first, mut all, mut last], mut populations) = ([L::splat(0); 3], [0; ROUND]);
    for (generation, population) in populations.iter_mut().enumerate() {
        let before = block;
        step_block(stepper, &mut block, odd_start != (generation % 2 == 1));
        let (before, after) = (before.as_ref(), block.as_ref());
        for vector in 0..vectors {
            if vector == first_row % vectors {
                first = first.or_difference(before[vector], after[vector]);
            } else if vector == last_row % vectors {
                last = last.or_difference(before[vector], after[vector]);
            } else {
                all = all.or_difference(before[vector], after[vector]);
            }
        }
        if COUNTING {
            let mut count = L::splat(0);
            for vector in 0..vectors {
                count = count.add((block.as_ref()[vector] & own.as_ref()[vector]).count_ones());
            }
            *population = count.sum() as u16;
        }
    }
    L::store_block(block, rows);
    // Lanes that are all halo are left out. Any other halo in `all` only wakes a tile in vain.
    let all = (all | first | last) & (own.as_ref()[0] | own.as_ref()[vectors / 2]);
    let (north, south) = (
        (first & L::splat(OWN)).occupied() >> (first_row / vectors),
        (last & L::splat(OWN)).occupied() >> (last_row / vectors),
    );
    let (west, east) = ((all & L::splat(FIRST_COLUMN)).occupied(), (all & L::splat(LAST_COLUMN)).occupied());
    (on_sides(north & 1 != 0, west != 0, east != 0, south & 1 != 0), populations)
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
    /// These two start at tile `first`.
    pub starts: &'a mut [Cells],
    pub changed_near: &'a mut [u8],
    pub first: usize,
}

impl Job for &mut Commit<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes, S: Stepper<L>>(self, _: &mut S) {
        for &tile in self.tiles {
            let (outcome, own) = (&self.outcomes[tile as usize], tile as usize - self.first);
            self.starts[own] = outcome.cells;
            self.changed_near[own] = outcome.changes as u8;
        }
    }
}
