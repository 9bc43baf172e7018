//! Deciding from a series of populations when the cells deserve a look, and how close a one.

use crate::analysis::objects::Look;

/// Generations between samples of the population: a multiple of the common periods.
pub(crate) const STRIDE: usize = 24;

/// After this many failed looks, even a constant population may be a machine's.
const FAILURES_BEFORE_TRACING: u32 = 10;

/// Oscillators of many periods have a population that never repeats. They are looked for after this many
/// samples if they have this many cells, and otherwise so late that soups rarely pay for it.
const LEVEL_SAMPLES: usize = 64;
const LEVEL_POPULATION: u64 = 2000;
const LATE_SAMPLES: usize = 1024;

/// So many cells, if they also fall to a third of that, are a replicator's and not unrelated oscillators'.
const SWINGING_POPULATION: u64 = 100_000;

/// What following paths may cost even for a few cells, in tiles read.
const LEAST_WORK: u64 = 20_000;

/// Backs off after each look, since another means that the last one failed.
#[derive(Default)]
pub(crate) struct SettleDetector {
    samples: Vec<u64>,
    not_before: usize,
    failures: u32,
}

pub(crate) enum Hint {
    None,
    /// They may have settled.
    Steady(Look),
    /// The population rises by the same amount again and again.
    Growing,
    /// The population's peaks keep rising. A replicator's also keeps falling back.
    Rising {
        falls_back: bool,
    },
}

impl SettleDetector {
    /// Takes the population after `STRIDE` more generations.
    pub fn sample(&mut self, population: u64) -> Hint {
        self.samples.push(population);
        let count = self.samples.len();
        let hint = if count < self.not_before { Hint::None } else { self.repetition() };
        if count < LEVEL_SAMPLES || !count.is_power_of_two() || matches!(hint, Hint::Growing) {
            return hint;
        }
        let is_late = count >= LATE_SAMPLES;
        let level = || self.look_if_level(400).filter(|_| is_late || population >= LEVEL_POPULATION);
        match (hint, level()) {
            (Hint::Steady(look), Some(level)) => {
                Hint::Steady(Look { work: look.work.max(level.work), ..level })
            }
            (Hint::None, level) => {
                self.rise().filter(|_| is_late).or(level.map(Hint::Steady)).unwrap_or(Hint::None)
            }
            (hint, _) => hint,
        }
    }

    /// After a wait for a collision has been skipped, the next look need not be put off.
    pub fn forget_failures(&mut self) {
        (self.not_before, self.failures) = (0, 0);
    }

    /// The look to take before giving up.
    pub fn last_look(&self) -> Option<Look> {
        self.look_if_level(100)
    }

    fn repetition(&mut self) -> Hint {
        let count = self.samples.len();
        let period = match self.samples[..] {
            [.., a, b, c] if a == b && b == c => 1,
            // The longer the series, the less often it is searched.
            _ if count.is_multiple_of((count.next_power_of_two() / 8).max(32)) => {
                match find_period(&self.samples[count / 2..], 3) {
                    Some(found) if found.gain == 0 => found.period,
                    Some(found) if found.gain > 0 && count >= 512.max(16 * found.period) => {
                        return Hint::Growing;
                    }
                    _ => return Hint::None,
                }
            }
            _ => return Hint::None,
        };
        // A population can be steady while the cells take longer to repeat.
        let limit = ((period * STRIDE) << self.failures.min(5)).min(count * STRIDE);
        let is_suspect = period > 1 || self.failures >= FAILURES_BEFORE_TRACING;
        self.not_before = count + 1 + (1 << self.failures.min(20)).min(count / 4);
        self.failures += 1;
        Hint::Steady(Look { limit, work: if is_suspect { self.share_of_work(400) } else { 0 } })
    }

    /// A look for any period so far, unless the population is drifting or swinging.
    fn look_if_level(&self, cells_per_tile: u64) -> Option<Look> {
        let quarter = self.samples.len() / 4;
        let recent = &self.samples[self.samples.len() - 2 * quarter..];
        let (&least, &most) = recent.iter().min().zip(recent.iter().max())?;
        let (range, is_replicating) = (most - least, most > SWINGING_POPULATION && most / 3 > least);
        let [earlier, later] = [&recent[..quarter], &recent[quarter..]].map(sum);
        (quarter >= 8 && !is_replicating && earlier.abs_diff(later) / quarter as u64 <= range / 4)
            .then(|| Look { limit: self.samples.len() * STRIDE, work: self.share_of_work(cells_per_tile) })
    }

    /// Tiles to read, in proportion to the cells that have been stepped so far.
    fn share_of_work(&self, cells_per_tile: u64) -> u64 {
        LEAST_WORK + sum(&self.samples) / cells_per_tile * STRIDE as u64
    }

    /// Whether the peak has risen by a fifth in each of the last two doublings of the time.
    fn rise(&self) -> Option<Hint> {
        let count = self.samples.len();
        let spans = [8, 4, 2].map(|part| &self.samples[count / part..2 * count / part]);
        let [first, second, third] = spans.map(|span| span.iter().copied().max().unwrap_or(0));
        let [_, low, last_low] = spans.map(|span| span.iter().copied().min().unwrap_or(0));
        (second / 6 > first / 5 && third / 6 > second / 5)
            .then_some(Hint::Rising { falls_back: last_low < low.midpoint(second) })
    }
}

fn sum(populations: &[u64]) -> u64 {
    populations.iter().fold(0, |sum, &population| sum.saturating_add(population))
}

/// Every `period` samples, the population changes by `gain`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Periodicity {
    pub period: usize,
    pub gain: i128,
}

/// The shortest period that the whole series keeps at least `repeats` times over.
pub(crate) fn find_period(populations: &[u64], repeats: usize) -> Option<Periodicity> {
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

/// Like `find_period`, but the gain may differ from one phase to the next, as when a gun's ships all swell and shrink
/// in step. The gain given is that in the phase of generation 0, if the series starts at `first`. It needs one period more than `find_period` does.
pub(crate) fn find_uneven_period(populations: &[u64], repeats: usize, first: u64) -> Option<Periodicity> {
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
