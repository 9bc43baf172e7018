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
