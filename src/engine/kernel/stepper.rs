//! One generation of a few rows, for each of the three kinds of rule.

use super::Lanes;
use crate::rule::{Circuit, CountMasks, FIRST_GATE, FIRST_INPUT};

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
}

impl<L: Lanes> Row<L> {
    #[inline(always)]
    pub fn new(west: L, centre: L, east: L) -> Self {
        let (ones, twos) = L::full_add(west, centre, east);
        Self { west, centre, east, ones, twos }
    }
}

pub(crate) trait Stepper<L: Lanes> {
    /// The next generation of all the rows but the first and last.
    fn step(&mut self, rows: &[Row<L>; BATCH + 2], odd_generation: bool) -> [L; BATCH];
}

/// The live cells of each 3×3 block, as `ones + 2 * (twos + more_twos) + 4 * fours`.
#[inline(always)]
fn count<L: Lanes>(rows: &[Row<L>]) -> [L; 4] {
    let (ones, twos) = L::full_add(rows[0].ones, rows[1].ones, rows[2].ones);
    let (more_twos, fours) = L::full_add(rows[0].twos, rows[1].twos, rows[2].twos);
    [ones, twos, more_twos, fours]
}

pub(super) struct Life;

impl<L: Lanes> Stepper<L> for Life {
    #[inline(always)]
    fn step(&mut self, rows: &[Row<L>; BATCH + 2], _: bool) -> [L; BATCH] {
        let mut next = [L::splat(0); BATCH];
        for y in 0..BATCH {
            let [ones, twos, more_twos, fours] = count(&rows[y..]);
            next[y] = L::life(rows[y + 1].centre, ones, twos, more_twos, fours);
        }
        next
    }
}

/// Looks the count up in a table, with a tree of selections.
pub(super) struct ByCount<'a>(pub &'a [CountMasks; 2]);

impl<L: Lanes> Stepper<L> for ByCount<'_> {
    #[inline(always)]
    fn step(&mut self, rows: &[Row<L>; BATCH + 2], odd_generation: bool) -> [L; BATCH] {
        let [birth, survival] = &self.0[usize::from(odd_generation)];
        let mut next = [L::splat(0); BATCH];
        for y in 0..BATCH {
            let alive = rows[y + 1].centre;
            let [ones, twos, more_twos, fours] = count(&rows[y..]);
            let carry = twos & more_twos;
            let (two, four, eight) = (twos ^ more_twos, fours ^ carry, fours & carry);
            // A live cell counts itself, so a total of 0 is a dead cell and 9 a live one.
            let mut by_total = [L::splat(birth[0]); 10];
            for total in 1..9 {
                by_total[total] = alive.select(L::splat(survival[total - 1]), L::splat(birth[total]));
            }
            by_total[9] = L::splat(survival[8]);
            let mut by_pair = [alive; 5];
            for pair in 0..5 {
                by_pair[pair] = ones.select(by_total[2 * pair + 1], by_total[2 * pair]);
            }
            let below_eight =
                four.select(two.select(by_pair[3], by_pair[2]), two.select(by_pair[1], by_pair[0]));
            next[y] = eight.select(by_pair[4], below_eight);
        }
        next
    }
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
            vec![[L::splat(0); BATCH]; FIRST_GATE + circuits[0].gates.len().max(circuits[1].gates.len())];
        slots[1] = [L::splat(u64::MAX); BATCH];
        Self { circuits, slots }
    }
}

impl<L: Lanes> Stepper<L> for ByCircuit<'_, L> {
    #[inline(always)]
    fn step(&mut self, rows: &[Row<L>; BATCH + 2], odd_generation: bool) -> [L; BATCH] {
        let circuit = &self.circuits[usize::from(odd_generation)];
        let slots = &mut self.slots[..];
        for dy in 0..3 {
            for y in 0..BATCH {
                slots[FIRST_INPUT + 3 * dy][y] = rows[y + dy].west;
                slots[FIRST_INPUT + 3 * dy + 1][y] = rows[y + dy].centre;
                slots[FIRST_INPUT + 3 * dy + 2][y] = rows[y + dy].east;
            }
        }
        for (index, &[condition, set, clear]) in circuit.gates.iter().enumerate() {
            let (condition, set, clear) =
                (&slots[condition as usize], &slots[set as usize], &slots[clear as usize]);
            let mut result = *clear;
            for y in 0..BATCH {
                result[y] = condition[y].select(set[y], clear[y]);
            }
            slots[FIRST_GATE + index] = result;
        }
        slots[circuit.output as usize]
    }
}
