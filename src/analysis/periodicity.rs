//! Spotting a period in a series of populations. It is a hint, for the cells to confirm.

/// Every `period` samples, the population changes by `gain`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Periodicity {
    pub period: usize,
    pub gain: i128,
}

/// The shortest period that the whole series keeps at least `repeats` times over.
pub(super) fn find(populations: &[u64], repeats: usize) -> Option<Periodicity> {
    let changes: Vec<u64> = populations.windows(2).map(|pair| pair[1].wrapping_sub(pair[0])).collect();
    // The prefix function of Knuth, Morris and Pratt.
    let mut borders = vec![0; changes.len()];
    for at in 1..changes.len() {
        let mut border = borders[at - 1];
        while border > 0 && changes[at] != changes[border] {
            border = borders[border - 1];
        }
        borders[at] = border + usize::from(changes[at] == changes[border]);
    }
    let period = changes.len() - borders.last()?;
    let gain = i128::from(populations[period]) - i128::from(populations[0]);
    (period * repeats <= changes.len()).then_some(Periodicity { period, gain })
}

/// Like `find`, but the gain may differ from one phase to the next, as when a gun's ships all swell and shrink
/// in step. The gain given is that in the phase of generation 0, if the series starts at `first`. It needs one period more than `find` does.
pub(super) fn find_uneven(populations: &[u64], repeats: usize, first: u64) -> Option<Periodicity> {
    // Nearly every wrong period fails at once. A series that is flat but for a blip would take too long.
    let mut comparisons = 64 * populations.len();
    let period = (1..=populations.len().checked_sub(1)? / (repeats + 1)).find(|&period| {
        let mut triples = populations.iter().zip(&populations[period..]).zip(&populations[2 * period..]);
        triples.all(|((a, b), c)| {
            comparisons = comparisons.saturating_sub(1);
            comparisons > 0 && b.wrapping_sub(*a) == c.wrapping_sub(*b)
        })
    })?;
    let phase = (first.next_multiple_of(period as u64) - first) as usize;
    let gain = i128::from(populations[phase + period]) - i128::from(populations[phase]);
    Some(Periodicity { period, gain })
}
