//! Stepping blocks by a round, either one in each lane of a vector or one across all the lanes.
//!
//! Both ways the rows are laid out as a column of vectors, in which a row's vertical neighbours are the
//! same lane of the vectors before and after it. A full batch is about a fifth cheaper for each block:
//! nothing moves between lanes, and each generation leaves out the rows that have been spoilt.

use std::ops::Range;

use super::cells::{BORDER, Neighbours, OWN, ROUND, SIDE, neighbours_within};
use crate::engine::kernel::{Lanes, MOST_LANES, Stepper, rows_at_once, step_block, step_column};
use crate::tree::Rows;

/// Up to 64 vectors, with a spare one before and after them.
#[repr(align(64))]
struct Column([u64; 66 * MOST_LANES]);

impl Column {
    #[inline(always)]
    fn get<L: Lanes>(&self, vector: usize) -> L {
        L::load(&self.0[(vector + 1) * L::COUNT..])
    }

    /// Lets each lane see the last row of the lane before it, and the first of the lane after.
    #[inline(always)]
    fn join_lanes<L: Lanes>(&mut self) {
        let length = 64 / L::COUNT;
        self.get::<L>(length - 1).next_lane().store(&mut self.0);
        self.get::<L>(0).previous_lane().store(&mut self.0[(length + 1) * L::COUNT..]);
    }
}

#[repr(C, align(64))]
pub(super) struct Batch {
    pub blocks: [Rows; MOST_LANES],
    /// The start of the round, and the latest odd and even generations.
    columns: [Column; 3],
    /// For each block that was stepped, the neighbours next to which it stirred.
    pub stirred: [Neighbours; MOST_LANES],
    /// For each block that was counted, its own cells after each generation.
    pub populations: [[u16; ROUND]; MOST_LANES],
}

impl Default for Batch {
    fn default() -> Self {
        Self {
            blocks: [[0; 64]; _],
            columns: [const { Column([0; _]) }; 3],
            stirred: [0; _],
            populations: [[0; ROUND]; _],
        }
    }
}

impl Batch {
    /// Steps the tiles' own rows of some blocks: any one, or the first `L::COUNT`.
    #[inline(always)]
    pub fn evolve<L: Lanes, S: Stepper<L>>(
        &mut self,
        stepper: &mut S,
        blocks: Range<usize>,
        odd_start: bool,
        counting: bool,
    ) {
        let (is_full, alone) = (blocks.len() == L::COUNT, blocks.start);
        let [start, odd, even] = &mut self.columns;
        if is_full {
            to_column::<L>(self.blocks.as_flattened(), 64, start);
        } else {
            to_column::<L>(&self.blocks[alone], 64 / L::COUNT, start);
            start.join_lanes::<L>();
        }
        // One block of the widest vectors takes only a quarter of the registers.
        let stays_in_registers = L::COUNT == MOST_LANES && !is_full;
        let (mut block, mut stirred) = (L::load_block(&[0; 64]), [L::splat(0); 3]);
        if stays_in_registers {
            for y in 0..64 / L::COUNT {
                block.as_mut()[y] = start.get(y);
            }
        }
        for generation in 1..=ROUND {
            let (from, to) = match generation {
                1 => (&*start, &mut *odd),
                _ if generation % 2 == 1 => (&*even, &mut *odd),
                _ => (&*odd, &mut *even),
            };
            let is_odd = odd_start != (generation % 2 == 0);
            if stays_in_registers {
                step_block(stepper, &mut block, is_odd);
                for y in 0..64 / L::COUNT {
                    block.as_ref()[y].store(&mut to.0[(y + 1) * L::COUNT..]);
                }
            } else {
                let count = if is_full {
                    (64 - 2 * generation).next_multiple_of(rows_at_once::<S>())
                } else {
                    64 / L::COUNT
                };
                let first = if is_full { (64 - count) / 2 } else { 0 };
                let (before, after) = (&from.0[first * L::COUNT..], &mut to.0[(first + 1) * L::COUNT..]);
                step_column(stepper, before, &mut after[..count * L::COUNT], is_odd);
                if !is_full {
                    to.join_lanes::<L>();
                }
            }
            match (generation % 2, is_full) {
                (0, true) => Layout::<true>::add_differences(start, to, &mut stirred),
                (0, false) => Layout::<false>::add_differences(start, to, &mut stirred),
                _ => {}
            }
            if counting && is_full {
                let counts = Layout::<true>::count::<L>(to).words();
                for (populations, count) in self.populations.iter_mut().zip(counts) {
                    populations[generation - 1] = count as u16;
                }
            } else if counting {
                self.populations[alone][generation - 1] = Layout::<false>::count::<L>(to).sum() as u16;
            }
        }
        let (top, bottom) = (stirred[0].words(), stirred[2].words());
        if is_full {
            from_column::<L>(even, 64, ROUND..ROUND + SIDE, self.blocks.as_flattened_mut());
            let all = stirred[1].words();
            for lane in 0..L::COUNT {
                self.stirred[lane] = neighbours_within(BORDER, top[lane], all[lane], bottom[lane]);
            }
        } else {
            let length = 64 / L::COUNT;
            from_column::<L>(even, length, 0..length, &mut self.blocks[alone]);
            let (top, bottom) = (top[ROUND / length], bottom[(ROUND + SIDE - 1) / length]);
            self.stirred[alone] = neighbours_within(BORDER, top, stirred[1].any(), bottom);
        }
    }
}

/// Where the tiles' own rows are in a column, if the batch is full and if not. They are taken in
/// groups of `ROUND` vectors, in which a lane is either all halo or all the tile's.
struct Layout<const IS_FULL: bool>;

impl<const IS_FULL: bool> Layout<IS_FULL> {
    #[inline(always)]
    fn length<L: Lanes>() -> usize {
        if IS_FULL { 64 } else { 64 / L::COUNT }
    }

    #[inline(always)]
    fn groups<L: Lanes>() -> Range<usize> {
        if IS_FULL { 1..1 + SIDE / ROUND } else { 0..Self::length::<L>() / ROUND }
    }

    #[inline(always)]
    fn own_cells<L: Lanes>(group: usize) -> L {
        let mut own = [OWN; MOST_LANES];
        if !IS_FULL && group == 0 {
            own[0] = 0;
        }
        if !IS_FULL && group + 1 == Self::groups::<L>().end {
            own[L::COUNT - 1] = 0;
        }
        L::load(&own)
    }

    /// Adds the cells that differ in the top border, in all own rows and in the bottom border.
    #[inline(always)]
    fn add_differences<L: Lanes>(a: &Column, b: &Column, [top, all, bottom]: &mut [L; 3]) {
        for group in Self::groups::<L>() {
            let mut differences = L::splat(0);
            for y in ROUND * group..ROUND * (group + 1) {
                differences = differences.or_difference(a.get(y), b.get(y));
            }
            *all = *all | (differences & Self::own_cells(group));
        }
        for depth in 0..BORDER {
            let length = Self::length::<L>();
            let (upper, lower) = ((ROUND + depth) % length, (ROUND + SIDE - 1 - depth) % length);
            *top = top.or_difference(a.get(upper), b.get(upper));
            *bottom = bottom.or_difference(a.get(lower), b.get(lower));
        }
    }

    #[inline(always)]
    fn count<L: Lanes>(column: &Column) -> L {
        let mut count = L::splat(0);
        for group in Self::groups::<L>() {
            for y in ROUND * group..ROUND * (group + 1) {
                count = count.add((column.get::<L>(y) & Self::own_cells(group)).count_ones());
            }
        }
        count
    }
}

/// Gives each lane the next `length` rows.
#[inline(always)]
fn to_column<L: Lanes>(rows: &[u64], length: usize, column: &mut Column) {
    for square in 0..length / L::COUNT {
        let y = square * L::COUNT;
        L::transpose(&rows[y..], length, &mut column.0[(y + 1) * L::COUNT..], L::COUNT);
    }
}

/// The reverse of `to_column`, for some of the vectors.
#[inline(always)]
fn from_column<L: Lanes>(column: &Column, length: usize, vectors: Range<usize>, rows: &mut [u64]) {
    for square in vectors.start / L::COUNT..vectors.end / L::COUNT {
        let y = square * L::COUNT;
        L::transpose(&column.0[(y + 1) * L::COUNT..], L::COUNT, &mut rows[y..], length);
    }
}
