//! Stepping any 3×3 rule by looking each cell up in its table, with the shuffles that vectors have for bytes.
//!
//! A *line* is three cells of a row or a column, in the low bits of a byte. Three vectors of cells make eight vectors
//! of lines, one for each bit of their bytes. Two cells side by side have two lines in common, which index a table for
//! each. Every rule costs the same, and none has to be compiled.

use super::{BATCH, Lanes, Row, Stepper};
use crate::rule::logic::PairTables;

pub(crate) struct ByTable<'a>(pub &'a [PairTables; 2]);

#[inline(always)]
fn in_every_byte<L: Lanes>(byte: u8) -> L {
    L::splat(u64::from_le_bytes([byte; 8]))
}

/// Takes both as pairs of groups of `width` bits, and gives their first groups and their second. `first` is the bits of
/// every first group.
#[inline(always)]
fn interleave<L: Lanes>(a: L, b: L, width: u32, first: u8) -> (L, L) {
    let exchanged = (a.shift_right(width) ^ b) & in_every_byte(first);
    (a ^ exchanged.shift_left(width), b ^ exchanged)
}

#[inline(always)]
fn lines<L: Lanes>([a, b, c]: [L; 3]) -> [L; 8] {
    let (even, odd) = interleave(a, b, 1, 0x55);
    // A fourth bit comes with each line, and is dropped below.
    let (first, third) = interleave(even, c, 2, 0x33);
    let (second, fourth) = interleave(odd, c.shift_right(1), 2, 0x33);
    let (halves, mut lines) = ([first, second, third, fourth], [a; 8]);
    for bit in 0..4 {
        lines[bit] = halves[bit] & in_every_byte(7);
        lines[bit + 4] = halves[bit].shift_right(4) & in_every_byte(7);
    }
    lines
}

impl<L: Lanes> Stepper<L> for ByTable<'_> {
    const IS_SLOW: bool = true;

    #[inline(always)]
    fn step(&mut self, rows: &[Row<L>; BATCH + 2], odd_generation: bool) -> [L; BATCH] {
        let [upper, lower] = &self.0[usize::from(odd_generation)].by_rows;
        // Handing over the rows themselves would have their sums worked out.
        let mut cells = [[L::splat(0); 3]; BATCH + 2];
        for y in 0..BATCH + 2 {
            cells[y] = [rows[y].west, rows[y].centre, rows[y].east];
        }
        L::call_apart(
            #[inline(always)]
            || {
                let (mut all, mut next) = ([[L::splat(0); 8]; BATCH + 2], [L::splat(0); BATCH]);
                for y in 0..BATCH + 2 {
                    all[y] = lines(cells[y]);
                }
                for y in (0..BATCH).step_by(2) {
                    for bit in 0..8 {
                        let shared = all[y + 1][bit] | all[y + 2][bit].shift_left(3);
                        next[y] = next[y].shift_in(upper, shared, all[y][bit]);
                        next[y + 1] = next[y + 1].shift_in(lower, shared, all[y + 3][bit]);
                    }
                }
                next
            },
        )
    }

    #[inline(always)]
    fn step_row(&mut self, rows: [L; 3], odd_generation: bool) -> L {
        let [left, right] = &self.0[usize::from(odd_generation)].by_columns;
        let ([a, b, c, d, e, f, g, h], mut next) = (lines(rows), L::splat(0));
        // The compiler would leave a loop as it is, which is half as fast.
        macro_rules! pairs {
            ($([$west:expr, $first:expr, $second:expr, $east:expr]),*) => {$(
                let shared = $first | $second.shift_left(3);
                next = next.shift_in(left, shared, $west).shift_in(right, shared, $east);
            )*};
        }
        pairs!([h.shift_left(8), a, b, c], [b, c, d, e], [d, e, f, g], [f, g, h, a.shift_right(8)]);
        next
    }
}
