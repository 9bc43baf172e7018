//! Stepping a rule that only counts.

use super::{BATCH, Lanes, Row, Stepper};
use crate::rule::Neighborhood;
use crate::rule::logic::Counts;

/// `MOORE` if all eight neighbours count.
pub(crate) struct ByCount<'a, L, const MOORE: bool> {
    counts: &'a [Counts; 2],
    /// Otherwise, all ones if the north-west and the south-east do.
    corners: L,
    /// For each row, the four functions of whether a cell is alive. Loading the one that a term wants
    /// takes no operation, where selecting between constants takes two.
    parts: [[L; BATCH]; 4],
}

impl<'a, L: Lanes, const MOORE: bool> ByCount<'a, L, MOORE> {
    #[inline(always)]
    pub fn new(counts: &'a [Counts; 2], around: Neighborhood) -> Self {
        let mut parts = [[L::splat(0); BATCH]; 4];
        parts[3] = [L::splat(u64::MAX); BATCH];
        Self {
            counts,
            corners: L::splat(if around == Neighborhood::VonNeumann { 0 } else { u64::MAX }),
            parts,
        }
    }

    /// The neighbourhoods of row `y + 1` have `ones + 2 * (twos + more_twos) + 4 * fours` live cells, in that order.
    #[inline(always)]
    fn add_up(&self, rows: &[Row<L>], y: usize) -> [L; 4] {
        // The two rows that a pair of blocks have in common come first, so that work on them is shared.
        let (mut a, mut b, mut c) =
            (rows[y | 1], rows[(y | 1) + 1], rows[if y.is_multiple_of(2) { y } else { y + 2 }]);
        if !MOORE {
            (a, b, c) = (rows[y], rows[y + 1], rows[y + 2]);
            let (nw, se) = (a.west & self.corners, c.east & self.corners);
            (a.ones, a.twos, c.ones, c.twos) = (a.centre ^ nw, a.centre & nw, c.centre ^ se, c.centre & se);
        }
        let (ones, twos) = L::full_add(a.ones, b.ones, c.ones);
        let (more_twos, fours) = L::full_add(a.twos, b.twos, c.twos);
        [ones, twos, more_twos, fours]
    }

    /// The bits of that number, lowest first.
    #[inline(always)]
    fn total(&self, rows: &[Row<L>], y: usize) -> [L; 4] {
        let [ones, twos, more_twos, fours] = self.add_up(rows, y);
        [ones, twos ^ more_twos, (twos & more_twos) ^ fours, L::adds_up_to::<4>(twos, more_twos, fours)]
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
            let [ones, twos, fours, eight] = self.total(rows, y);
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

    /// Looks up the block's total, two totals at a time, skipping those under which nothing lives.
    #[inline(always)]
    fn four_by_selecting(&self, Counts { lives, matters, .. }: &Counts, rows: &[Row<L>]) -> [L; 4] {
        let counts = [self.add_up(rows, 0), self.add_up(rows, 1), self.add_up(rows, 2), self.add_up(rows, 3)];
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
}

impl<L: Lanes, const MOORE: bool> Stepper<L> for ByCount<'_, L, MOORE> {
    #[inline(always)]
    fn step(&mut self, rows: &[Row<L>; BATCH + 2], odd_generation: bool) -> [L; BATCH] {
        let counts = &self.counts[usize::from(odd_generation)];
        // Half a batch at a time stays in registers. NEON and AVX-512 select in one operation.
        if matches!(L::COUNT, 2 | 8) {
            let ([a, b, c, d], [e, f, g, h]) =
                (self.four_by_selecting(counts, rows), self.four_by_selecting(counts, &rows[4..]));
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
