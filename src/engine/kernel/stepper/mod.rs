//! One generation of a few rows, for each of the three kinds of rule.

mod by_count;
mod by_table;
#[cfg(test)]
mod tests;

pub(super) use by_count::ByCount;
pub(super) use by_table::ByTable;

use super::Lanes;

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
    mixed: L,
}

/// Whether some of the three are alive and some dead.
#[inline(always)]
pub(super) fn mixed<L: Lanes>(west: L, centre: L, east: L) -> L {
    (west ^ centre) | (centre ^ east)
}

impl<L: Lanes> Row<L> {
    #[inline(always)]
    pub fn new(west: L, centre: L, east: L) -> Self {
        let (ones, twos) = L::full_add(west, centre, east);
        Self { west, centre, east, ones, twos, mixed: mixed(west, centre, east) }
    }

    /// Of words whose bits are cells side by side.
    #[inline(always)]
    pub fn within(cells: L) -> Self {
        Self::new(cells.shift_left(1), cells, cells.shift_right(1))
    }

    /// What `Lanes::life` takes for a row.
    #[inline(always)]
    pub fn sums(self) -> [L; 3] {
        [self.ones, self.twos, self.mixed]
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
    /// Whether stepping costs far more than remembering a result, or than finding the rows that can be left out.
    const IS_SLOW: bool = false;
    /// Whether `Lanes::life` does the same.
    const IS_LIFE: bool = false;

    /// The next generation of all the rows but the first and last.
    fn step(&mut self, rows: &[Row<L>; BATCH + 2], odd_generation: bool) -> [L; BATCH];

    /// The next generation of the middle one of three rows, whose bits are cells side by side.
    #[inline(always)]
    fn step_row(&mut self, [above, own, below]: [L; 3], odd_generation: bool) -> L {
        let mut rows = [Row::within(above); BATCH + 2];
        (rows[1], rows[2]) = (Row::within(own), Row::within(below));
        self.step(&rows, odd_generation)[0]
    }
}

pub(super) struct Life;

impl<L: Lanes> Stepper<L> for Life {
    const IS_LIFE: bool = true;

    #[inline(always)]
    fn step(&mut self, rows: &[Row<L>; BATCH + 2], _: bool) -> [L; BATCH] {
        let mut next = [L::splat(0); BATCH];
        for pair in 0..BATCH / 2 {
            let (above, upper, lower, below) =
                (rows[2 * pair], rows[2 * pair + 1], rows[2 * pair + 2], rows[2 * pair + 3]);
            let sums = [above.sums(), upper.sums(), lower.sums(), below.sums()];
            [next[2 * pair], next[2 * pair + 1]] = L::life(sums, [upper.centre, lower.centre]);
        }
        next
    }
}
