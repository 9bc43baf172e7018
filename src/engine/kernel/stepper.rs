//! One generation of a few rows, for each of the three kinds of rule.

use super::Lanes;
use crate::rule::{Circuit, CountMasks, FIRST_GATE};

/// Rows are stepped this many at a time.
pub(crate) const BATCH: usize = 8;

/// Cells with their horizontal neighbours, and the two bits of the sum of the three.
#[derive(Clone, Copy)]
pub(crate) struct Row<L> {
    west: L,
    centre: L,
    east: L,
    ones: L,
    twos: L,
    /// Whether some of the three are alive and some dead.
    mixed: L,
}

impl<L: Lanes> Row<L> {
    #[inline(always)]
    pub fn new(west: L, centre: L, east: L) -> Self {
        let (ones, twos) = L::full_add(west, centre, east);
        Self { west, centre, east, ones, twos, mixed: (west ^ centre) | (centre ^ east) }
    }

    /// Moves it to the next lane, or the previous. That is cheaper than adding it up again.
    #[inline(always)]
    pub fn moved<const NEXT: bool>(self) -> Self {
        let mut parts = [self.west, self.centre, self.east, self.ones, self.twos, self.mixed];
        for i in 0..6 {
            parts[i] = if NEXT { parts[i].next_lane() } else { parts[i].previous_lane() };
        }
        let [west, centre, east, ones, twos, mixed] = parts;
        Self { west, centre, east, ones, twos, mixed }
    }
}

pub(crate) trait Stepper<L: Lanes> {
    /// Whether stepping costs far more than remembering a result.
    const IS_SLOW: bool = false;

    /// The next generation of all the rows but the first and last.
    fn step(&mut self, rows: &[Row<L>; BATCH + 2], odd_generation: bool) -> [L; BATCH];
}

pub(super) struct Life;

impl<L: Lanes> Stepper<L> for Life {
    #[inline(always)]
    fn step(&mut self, rows: &[Row<L>; BATCH + 2], _: bool) -> [L; BATCH] {
        let mut next = [L::splat(0); BATCH];
        for pair in 0..BATCH / 2 {
            let (above, upper, lower, below) =
                (rows[2 * pair], rows[2 * pair + 1], rows[2 * pair + 2], rows[2 * pair + 3]);
            let sums = [
                [above.ones, above.twos, above.mixed],
                [upper.ones, upper.twos, upper.mixed],
                [lower.ones, lower.twos, lower.mixed],
                [below.ones, below.twos, below.mixed],
            ];
            [next[2 * pair], next[2 * pair + 1]] = L::life(sums, [upper.centre, lower.centre]);
        }
        next
    }
}

/// Looks up the block's total, two totals at a time, skipping those under which nothing lives.
pub(super) struct ByCount<'a>(pub &'a [CountMasks; 2]);

impl<L: Lanes> Stepper<L> for ByCount<'_> {
    #[inline(always)]
    fn step(&mut self, rows: &[Row<L>; BATCH + 2], odd_generation: bool) -> [L; BATCH] {
        let masks = &self.0[usize::from(odd_generation)];
        // Half a batch at a time stays in registers.
        let ([a, b, c, d], [e, f, g, h]) = (four_by_count(masks, rows), four_by_count(masks, &rows[4..]));
        [a, b, c, d, e, f, g, h]
    }
}

#[inline(always)]
fn four_by_count<L: Lanes>(CountMasks { lives, matters }: &CountMasks, rows: &[Row<L>]) -> [L; 4] {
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

/// Interprets a circuit. A whole batch goes through each gate, to spread the cost of reading it.
pub(super) struct ByCircuit<'a, L> {
    circuits: &'a [Circuit; 2],
    slots: Vec<[L; BATCH]>,
}

impl<'a, L: Lanes> ByCircuit<'a, L> {
    #[inline(always)]
    pub fn new(circuits: &'a [Circuit; 2]) -> Self {
        let mut slots =
            vec![[L::splat(0); BATCH]; FIRST_GATE + circuits[0].gate_count().max(circuits[1].gate_count())];
        slots[3] = [L::splat(u64::MAX); BATCH];
        Self { circuits, slots }
    }
}

impl<L: Lanes> Stepper<L> for ByCircuit<'_, L> {
    const IS_SLOW: bool = true;

    #[inline(always)]
    fn step(&mut self, rows: &[Row<L>; BATCH + 2], odd_generation: bool) -> [L; BATCH] {
        let circuit = &self.circuits[usize::from(odd_generation)];
        let slots = &mut self.slots[..];
        let mut columns = [[L::splat(0); BATCH + 2]; 3];
        for y in 0..BATCH + 2 {
            (columns[0][y], columns[1][y], columns[2][y]) = (rows[y].west, rows[y].centre, rows[y].east);
        }
        let seed = cell(&columns, circuit.seed);
        for y in 0..BATCH {
            (slots[1][y], slots[2][y]) = (seed[y], !seed[y]);
        }
        let mut next_slot = FIRST_GATE;
        for layer in &circuit.layers {
            let (first, second) = (cell(&columns, layer.cells[0]), cell(&columns, layer.cells[1]));
            for &[a, b, c, d] in &layer.gates {
                let (a, b, c, d) =
                    (&slots[a as usize], &slots[b as usize], &slots[c as usize], &slots[d as usize]);
                let mut result = *a;
                for y in 0..BATCH {
                    result[y] = second[y].select(first[y].select(d[y], c[y]), first[y].select(b[y], a[y]));
                }
                slots[next_slot] = result;
                next_slot += 1;
            }
        }
        slots[circuit.output as usize]
    }
}

/// One of the nine cells of each block in a batch.
#[inline(always)]
fn cell<L: Lanes>(columns: &[[L; BATCH + 2]; 3], number: usize) -> [L; BATCH] {
    let mut cells = [L::splat(0); BATCH];
    for y in 0..BATCH {
        cells[y] = columns[number % 3][y + (number / 3).min(2)];
    }
    cells
}
