//! [`Histogram`]: numbers sorted into bins.

/// The most bins that are chosen unasked. They fit a chart in text.
const MOST_BINS: f64 = 40.0;

/// Its bins are equally wide, on a plain or a logarithmic scale.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Histogram {
    /// One more than there are bins. A bin holds its lower edge, and the last one its upper edge too.
    pub edges: Vec<f64>,
    pub centres: Vec<f64>,
    pub counts: Vec<u64>,
}

impl Histogram {
    /// So many `bins` reach from the least value to the most. Without that number they are chosen to look well.
    /// Values that the scale has no place for are left out, and if all are, there are no bins.
    pub fn of(values: &[f64], bins: Option<usize>, is_log: bool) -> Self {
        let placed = || values.iter().copied().filter(|&value| value.is_finite() && (!is_log || value > 0.0));
        let (Some(least), Some(most)) = (placed().reduce(f64::min), placed().reduce(f64::max)) else {
            return Self::default();
        };
        let is_whole = placed().all(|value| value.fract() == 0.0 && value.abs() < 1e15);
        // Rice's rule.
        let usual = (2.0 * (placed().count() as f64).cbrt()).ceil().clamp(5.0, MOST_BINS);
        let edges = match bins {
            _ if least == most => around(least, bins.unwrap_or(1), is_log),
            Some(bins) => even(least, most, bins, is_log),
            None if is_whole && is_log => whole_ratios(least, most, usual),
            None if is_whole => whole_widths(least, most, usual),
            None if is_log => even(least, most, usual as usize, true),
            None => round_widths(least, most, usual).unwrap_or_else(|| even(least, most, 1, false)),
        };
        let mut counts = vec![0; edges.len() - 1];
        let inner = &edges[1..counts.len()];
        placed().for_each(|value| counts[inner.partition_point(|&edge| edge <= value)] += 1);
        let centre = |pair: &[f64]| {
            tidy(if is_log { pair[0].sqrt() * pair[1].sqrt() } else { pair[0].midpoint(pair[1]) }, pair)
        };
        Self { centres: edges.windows(2).map(centre).collect(), edges, counts }
    }
}

fn even(least: f64, most: f64, bins: usize, is_log: bool) -> Vec<f64> {
    let (low, high) = if is_log { (least.log10(), most.log10()) } else { (least, most) };
    let edge = |index: usize| {
        // Halves cannot overflow.
        let place = 2.0 * (low / 2.0 + (high / 2.0 - low / 2.0) / bins as f64 * index as f64);
        tidy(if is_log { 10f64.powf(place) } else { place }, &[least, most]).clamp(least, most)
    };
    [least].into_iter().chain((1..bins).map(edge)).chain([most]).collect()
}

fn around(value: f64, bins: usize, is_log: bool) -> Vec<f64> {
    let (low, high) = if is_log { (value / 2.0, value * 2.0) } else { (value - 0.5, value + 0.5) };
    even(if is_log && low == 0.0 { value } else { low }, high.min(f64::MAX), bins, is_log)
}

/// Each bin has room for as many whole numbers as the next, or else some would stand out for no reason.
fn whole_widths(least: f64, most: f64, usual: f64) -> Vec<f64> {
    let span = most - least + 1.0;
    let width = if span <= MOST_BINS { 1.0 } else { (span / usual).ceil() };
    (0..=(span / width).ceil() as usize).map(|index| least - 0.5 + width * index as f64).collect()
}

/// No bin is too narrow to hold a whole number.
fn whole_ratios(least: f64, most: f64, usual: f64) -> Vec<f64> {
    let ratio = (most / least).powf(1.0 / usual);
    let narrowest = (least + 1.0) / least;
    if ratio >= narrowest {
        return even(least, most, usual as usize, true);
    }
    let next = |&edge: &f64| (edge <= most).then(|| tidy(edge * narrowest, &[]));
    std::iter::successors(Some(least), next).collect()
}

/// The edges are multiples of 1, 2 or 5 times a power of ten, if floats can hold those.
fn round_widths(least: f64, most: f64, usual: f64) -> Option<Vec<f64>> {
    let rough = most / usual - least / usual;
    let power = 10f64.powf(rough.log10().floor());
    let width =
        [1.0, 2.0, 5.0, 10.0].map(|digit| digit * power).into_iter().find(|&width| width >= rough * 0.7)?;
    let (first, last) = (tidy(least / width, &[]).floor(), tidy(most / width, &[]).ceil());
    if !(first < last && first.abs().max(last.abs()) < 1e12) {
        return None;
    }
    let edges: Vec<_> = (first as i64..=last as i64).map(|index| tidy(index as f64 * width, &[])).collect();
    edges.iter().all(|edge| edge.is_finite()).then_some(edges)
}

/// Takes away the error of rounding, so that three tenths is 0.3, unless the `ends` are too close for that.
fn tidy(value: f64, ends: &[f64]) -> f64 {
    if matches!(ends, [low, high] if high - low < value.abs() * 1e-6) {
        return value;
    }
    super::scale::tidy(value)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn neighbouring_whole_numbers_get_logarithmic_bins_of_their_own() {
        (1..200)
            .map(f64::from)
            .for_each(|n| assert_eq!(Histogram::of(&[n, n + 1.0], None, true).counts, [1, 1], "{n}"));
    }

    #[test]
    fn given_bins_reach_from_the_least_to_the_most() {
        let plain = Histogram::of(&[0.0, 0.5, 1.5, 4.0, f64::NAN], Some(2), false);
        assert_eq!((plain.centres, plain.counts), (vec![1.0, 3.0], vec![3, 1]));
        let tenths: Vec<_> = (0..=10).map(|n| f64::from(n) / 10.0).collect();
        assert_eq!(Histogram::of(&tenths, Some(10), false).counts, [1, 1, 1, 1, 1, 1, 1, 1, 1, 2]);
        let log = Histogram::of(&[1.0, 99.0, 100.0, 10_000.0, 0.0], Some(2), true);
        assert_eq!((log.centres, log.counts), (vec![10.0, 1000.0], vec![2, 2]));
    }

    #[test]
    fn whole_numbers_fill_their_bins_evenly() {
        let up_to = |most: u32| (1..=most).map(f64::from).collect::<Vec<_>>();
        assert_eq!(Histogram::of(&up_to(6), None, false).centres, up_to(6));
        assert_eq!(Histogram::of(&up_to(100), None, false).counts, [10; 10]);
        assert_eq!(Histogram::of(&up_to(16), None, true).counts, [1, 2, 4, 8, 1]);
    }

    #[test]
    fn other_numbers_get_round_edges() {
        assert_eq!(Histogram::of(&[0.13, 0.3, 0.58], None, false).edges, [0.1, 0.2, 0.3, 0.4, 0.5, 0.6]);
    }

    #[test]
    fn every_value_is_counted_however_odd() {
        assert_eq!(Histogram::of(&[f64::NAN], None, false), Histogram::default());
        let odd = [0.0, 5e-324, 0.1, 1.0, 1.0 + f64::EPSILON, 7.0, 9e14, 1e300, f64::MAX, f64::MIN];
        for pair in odd.iter().flat_map(|&a| odd.map(|b| [a, b])) {
            for (bins, is_log) in [(None, false), (None, true), (Some(3), false), (Some(3), true)] {
                let Histogram { edges, centres, counts } = Histogram::of(&pair, bins, is_log);
                let placed = pair.iter().filter(|&&value| !is_log || value > 0.0).count();
                assert_eq!(counts.iter().sum::<u64>(), placed as u64, "{pair:?}");
                assert!(edges.is_sorted() && centres.iter().all(|x| x.is_finite()), "{pair:?} {edges:?}");
                assert!(counts.len() <= 60, "{pair:?}");
            }
        }
    }
}
