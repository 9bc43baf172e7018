//! [`Finder`]: finds the cells that are in one state by their rank, however few they are.

use crate::model::cells::RUN;

/// A Fenwick tree over the runs of cells, of how many are in the state.
pub(super) struct Finder {
    state: u8,
    sums: Vec<u32>,
    pub count: u32,
}

impl Finder {
    pub fn new(states: &[u8], state: u8) -> Self {
        let counts =
            states.chunks(RUN).map(|run| run.iter().map(|&own| u32::from(own == state)).sum::<u32>());
        let mut sums: Vec<_> = counts.collect();
        let count = sums.iter().sum();
        for run in 0..sums.len() {
            let own = sums[run];
            sums.get_mut(run | (run + 1)).into_iter().for_each(|above| *above += own);
        }
        Self { state, sums, count }
    }

    pub fn state(&self) -> u8 {
        self.state
    }

    pub fn note_change(&mut self, index: usize, old: u8, new: u8) {
        let (change, mut run) = (i32::from(new == self.state) - i32::from(old == self.state), index / RUN);
        self.count = self.count.wrapping_add_signed(change);
        while change != 0 && run < self.sums.len() {
            self.sums[run] = self.sums[run].wrapping_add_signed(change);
            run |= run + 1;
        }
    }

    /// The index of the cell that has `rank` such cells before it. There must be one.
    pub fn find(&self, states: &[u8], mut rank: u32) -> usize {
        let mut run = 0;
        for step in (0..=self.sums.len().ilog2()).rev().map(|level| 1 << level) {
            if let Some(&sum) = self.sums.get(run + step - 1).filter(|&&sum| sum <= rank) {
                (run, rank) = (run + step, rank - sum);
            }
        }
        run * RUN
            + memchr::memchr_iter(self.state, &states[run * RUN..]).nth(rank as usize).unwrap_or_default()
    }
}
