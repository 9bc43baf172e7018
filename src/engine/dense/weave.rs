//! A faster order for a wide torus's cells, which pays for itself on a long run.
//!
//! A woven row is dealt out, cell by cell, into a few strands. A cell's neighbours are then the same
//! bit of the strands on either side, so only the first and last strand need any shifting, and since
//! each strand is a ring of whole vectors there are no ghost cells at the sides.

use super::band::Band;
use crate::engine::kernel::{Job, Lanes, Stepper};

/// The cells in the widest vector.
const VECTOR_CELLS: usize = 512;

/// How many strands a row of this width can have: 1, 2, 4 or 8.
pub(super) fn strands_for(width: usize) -> usize {
    if width.is_multiple_of(VECTOR_CELLS) { 1 << (width / VECTOR_CELLS).trailing_zeros().min(3) } else { 1 }
}

/// Weaves a band's rows, or with 1 strand puts them back. A woven row starts at its first word.
pub(super) struct Weave<'a> {
    pub band: &'a mut Band,
    pub strands: usize,
}

impl Job for Weave<'_> {
    type Output = ();

    // Plain loops, which the compiler vectorises for the job's instruction set.
    #[inline(always)]
    fn run<L: Lanes, S: Stepper<L>>(self, _: &mut S) {
        let (words, is_weaving) = (self.band.width / 64, self.strands > 1);
        let rounds = self.strands.max(self.band.strands).ilog2();
        let (mut from, mut to) = (vec![0; words], vec![0; words]);
        for y in 0..self.band.height {
            let row = self.band.row_mut(y as isize);
            from.copy_from_slice(&row[usize::from(is_weaving)..][..words]);
            for _ in 0..rounds {
                if is_weaving {
                    let (evens, odds) = to.split_at_mut(words / 2);
                    for ((even, odd), &[a, b]) in evens.iter_mut().zip(odds).zip(from.as_chunks().0) {
                        (*even, *odd) =
                            (squeeze(a) | squeeze(b) << 32, squeeze(a >> 1) | squeeze(b >> 1) << 32);
                    }
                } else {
                    let (evens, odds) = from.split_at(words / 2);
                    for ((&even, &odd), pair) in evens.iter().zip(odds).zip(to.as_chunks_mut().0) {
                        *pair =
                            [spread(even) | spread(odd) << 1, spread(even >> 32) | spread(odd >> 32) << 1];
                    }
                }
                std::mem::swap(&mut from, &mut to);
            }
            row[usize::from(!is_weaving)..][..words].copy_from_slice(&from);
        }
        self.band.strands = self.strands;
    }
}

/// Runs of 1, 2, 4, 8, 16 and 32 bits, each with a gap as long.
const RUNS: [u64; 6] = [
    0x5555_5555_5555_5555,
    0x3333_3333_3333_3333,
    0x0f0f_0f0f_0f0f_0f0f,
    0x00ff_00ff_00ff_00ff,
    0x0000_ffff_0000_ffff,
    0xffff_ffff,
];

/// The even bits, in the low half.
#[inline(always)]
fn squeeze(word: u64) -> u64 {
    (0..5).fold(word & RUNS[0], |word, step| (word | word >> (1 << step)) & RUNS[step + 1])
}

/// The low half, in the even bits.
#[inline(always)]
fn spread(word: u64) -> u64 {
    (0..5).rev().fold(word & RUNS[5], |word, step| (word | word << (1 << step)) & RUNS[step])
}
