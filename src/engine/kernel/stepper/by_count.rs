//! Stepping a rule that only counts.

use super::{BATCH, Lanes, Row, Stepper};
use crate::rule::logic::Counts;

pub(crate) struct ByCount<'a, L> {
    counts: &'a [Counts; 2],
    /// For each row, the four functions of whether a cell is alive. Loading the one that a term wants
    /// takes no operation, where selecting between constants takes two.
    parts: [[L; BATCH]; 4],
}

impl<'a, L: Lanes> ByCount<'a, L> {
    #[inline(always)]
    pub fn new(counts: &'a [Counts; 2]) -> Self {
        let mut parts = [[L::splat(0); BATCH]; 4];
        parts[3] = [L::splat(u64::MAX); BATCH];
        Self { counts, parts }
    }

    #[inline(always)]
    fn term(&self, [always, at_odd]: [u8; 2], y: usize, odd: L) -> L {
        self.parts[usize::from(always & 3)][y] ^ (odd & self.parts[usize::from(at_odd & 3)][y])
    }

    #[inline(always)]
    fn four_by_terms(&self, terms: [[u8; 2]; 5], rows: &[Row<L>; BATCH + 2], first: usize) -> [L; 4] {
        let [mut next, mut odd, mut eights] = [[L::splat(0); 4]; 3];
        for i in 0..4 {
            let y = first + i;
            let [ones, twos, fours, eight] = total(rows, y);
            let with_twos = self.term(terms[1], y, ones) ^ (fours & self.term(terms[3], y, ones));
            next[i] = (twos & with_twos) ^ (fours & self.term(terms[2], y, ones));
            (odd[i], eights[i]) = (ones, eight);
        }
        if terms[0] != [0; 2] {
            for i in 0..4 {
                next[i] = next[i] ^ self.term(terms[0], first + i, odd[i]);
            }
        }
        if terms[4] != [0; 2] {
            for i in 0..4 {
                next[i] = next[i] ^ (eights[i] & self.term(terms[4], first + i, odd[i]));
            }
        }
        next
    }
}

impl<L: Lanes> Stepper<L> for ByCount<'_, L> {
    #[inline(always)]
    fn step(&mut self, rows: &[Row<L>; BATCH + 2], odd_generation: bool) -> [L; BATCH] {
        let counts = &self.counts[usize::from(odd_generation)];
        // Half a batch at a time stays in registers. NEON and AVX-512 select in one operation.
        if matches!(L::COUNT, 2 | 8) {
            let ([a, b, c, d], [e, f, g, h]) =
                (four_by_selecting(counts, rows), four_by_selecting(counts, &rows[4..]));
            return [a, b, c, d, e, f, g, h];
        }
        let terms = counts.terms;
        for y in 0..BATCH {
            (self.parts[1][y], self.parts[2][y]) = (!rows[y + 1].centre, rows[y + 1].centre);
        }
        let ([a, b, c, d], [e, f, g, h]) =
            (self.four_by_terms(terms, rows, 0), self.four_by_terms(terms, rows, 4));
        [a, b, c, d, e, f, g, h]
    }
}

/// Looks up the block's total, two totals at a time, skipping those under which nothing lives.
#[inline(always)]
fn four_by_selecting<L: Lanes>(Counts { lives, matters, .. }: &Counts, rows: &[Row<L>]) -> [L; 4] {
    // Each block has `ones + 2 * (twos + more_twos) + 4 * fours` live cells.
    let mut counts = [[L::splat(0); 4]; 4];
    for y in 0..4 {
        let (ones, twos) = L::full_add(rows[y].ones, rows[y + 1].ones, rows[y + 2].ones);
        let (more_twos, fours) = L::full_add(rows[y].twos, rows[y + 1].twos, rows[y + 2].twos);
        counts[y] = [ones, twos, more_twos, fours];
    }
    let mut next = [L::splat(0); 4];
    macro_rules! add_totals {
        ($($half:literal)*) => {$(
            if matters[$half] {
                let [[even_dead, even_alive], [odd_dead, odd_alive]] = [lives[2 * $half], lives[2 * $half + 1]];
                for y in 0..4 {
                    let ([ones, twos, more_twos, fours], alive) = (counts[y], rows[y + 1].centre);
                    let even = alive.select(L::splat(even_alive), L::splat(even_dead));
                    let odd = alive.select(L::splat(odd_alive), L::splat(odd_dead));
                    let applies = L::adds_up_to::<$half>(twos, more_twos, fours);
                    next[y] = applies.select(ones.select(odd, even), next[y]);
                }
            }
        )*};
    }
    add_totals!(0 1 2 3 4);
    next
}

/// The bits of the number of live cells in the blocks around row `y + 1`, lowest first.
#[inline(always)]
pub(super) fn total<L: Lanes>(rows: &[Row<L>; BATCH + 2], y: usize) -> [L; 4] {
    // The two rows that a pair of blocks have in common come first, so that work on them is shared.
    let (a, b, c) = (rows[y | 1], rows[(y | 1) + 1], rows[if y.is_multiple_of(2) { y } else { y + 2 }]);
    let (ones, twos) = L::full_add(a.ones, b.ones, c.ones);
    let (more_twos, fours) = L::full_add(a.twos, b.twos, c.twos);
    [ones, twos ^ more_twos, (twos & more_twos) ^ fours, L::adds_up_to::<4>(twos, more_twos, fours)]
}
