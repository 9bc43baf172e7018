//! An axis: its range, and round numbers to mark on it.

use crate::text::grouped;

/// A place on a chart or in a picture.
pub(super) type Point = (f64, f64);

pub(super) struct Axis {
    /// On a logarithmic axis, these are logarithms.
    low: f64,
    high: f64,
    is_log: bool,
    /// In order, each with its label.
    pub ticks: Vec<(f64, String)>,
    /// Those between the powers of ten, which show that an axis is logarithmic.
    pub small_ticks: Vec<f64>,
}

/// What an axis has to hold.
#[derive(Clone, Copy)]
pub(super) struct Span {
    pub low: f64,
    pub high: f64,
    /// Ticks between whole numbers would mean nothing.
    pub is_whole: bool,
    pub is_log: bool,
}

impl Span {
    /// Of the values that an axis has a place for. There must be one.
    pub fn of(values: impl Iterator<Item = f64>, is_log: bool) -> Self {
        let (mut low, mut high, mut is_whole) = (f64::MAX, f64::MIN, true);
        for value in values.filter(|&value| value.is_finite() && (!is_log || value > 0.0)) {
            (low, high, is_whole) = (low.min(value), high.max(value), is_whole && value.fract() == 0.0);
        }
        Self { low, high, is_whole, is_log }
    }

    /// Of its length, which on a logarithmic axis is in powers of ten. Unlike the whole, it cannot overflow.
    pub fn half(self) -> f64 {
        if self.is_log {
            (self.high.log10() - self.low.log10()) / 2.0
        } else {
            self.high / 2.0 - self.low / 2.0
        }
    }

    /// With so much more length at each end.
    pub fn widened(self, room: f64) -> Self {
        let (low, high) = match self.is_log {
            true => (
                (self.low / 10f64.powf(room)).max(self.low.min(f64::MIN_POSITIVE)),
                self.high * 10f64.powf(room),
            ),
            false => (self.low - room, self.high + room),
        };
        Self { low: low.max(f64::MIN), high: high.min(f64::MAX), ..self }
    }
}

impl Axis {
    /// With about so many `gaps` between ticks at most. An end moves out to the next tick if that is within `reach`
    /// of a gap.
    pub fn over(span: Span, gaps: usize, reach: f64) -> Self {
        if !span.is_log {
            return Self::plain(span, gaps, reach);
        }
        let is_point = span.high.log10() - span.low.log10() < 1e-9;
        let span = if is_point { span.widened(0.5) } else { span };
        if span.high / span.low >= 4.0 {
            return Self::logarithmic(span, gaps, reach);
        }
        // So short a stretch may hold no power of ten.
        let Self { low, high, mut ticks, .. } = Self::plain(span, gaps.max(3), reach);
        ticks.retain(|(value, _)| *value > 0.0);
        let low = if low > 0.0 { low } else { span.low };
        Self { low: low.log10(), high: high.log10(), is_log: true, ticks, small_ticks: Vec::new() }
    }

    fn plain(Span { mut low, mut high, is_whole, .. }: Span, gaps: usize, reach: f64) -> Self {
        let size = low.abs().max(high.abs());
        if high - low <= (size * 1e-12).max(1e-300) {
            let room = if size < 1e-280 { 1.0 } else { size / 10.0 };
            (low, high) = ((low - room).max(f64::MIN), (high + room).min(f64::MAX));
        }
        let rough = (high / gaps.max(2) as f64 - low / gaps.max(2) as f64)
            .max(if is_whole { 1.0 } else { 0.0 })
            .min(1e308);
        let power = rough.log10().floor() as i32;
        let (digit, power) = [(1, power), (2, power), (5, power)]
            .into_iter()
            .find(|&(digit, power)| decimal(digit, power) >= rough * (1.0 - 1e-9))
            .unwrap_or((1, power + 1));
        let (gap, tick) = (decimal(digit, power), |n: i64| decimal(n * digit, power));
        // The division may round either way, so the ticks on both sides of its result are tried.
        let first =
            ((low / gap).round() as i64 - 1..).take(3).filter(|&n| tick(n) <= low).last().unwrap_or(0);
        let last = ((high / gap).round() as i64 - 1..).find(|&n| tick(n) >= high).unwrap_or(0);
        let extend =
            |end: f64, tick: f64| if (tick - end).abs() <= reach * gap * (1.0 + 1e-3) { tick } else { end };
        let (low, high) = (extend(low, tick(first)), extend(high, tick(last)));
        let size = low.abs().max(high.abs());
        let ticks = (first..=last).map(tick).filter(|value| (low..=high).contains(value));
        let ticks = ticks.map(|value| (value, label(value, power, size))).collect();
        Self { low, high, is_log: false, ticks, small_ticks: Vec::new() }
    }

    fn logarithmic(span: Span, gaps: usize, reach: f64) -> Self {
        let (low, high, gaps) = (span.low.log10(), span.high.log10(), gaps.max(2) as f64);
        let has_digits = high - low < (gaps / 3.0).clamp(1.3, 2.5);
        let step = round_steps().find(|&step| step as f64 * gaps >= high - low).unwrap_or(1) as i32;
        let (first, last) =
            ((low.floor() as i32).div_euclid(step), (high.floor() as i32).div_euclid(step) + 1);
        let multiples = |digits: &'static [i64]| {
            let of_power = move |power| digits.iter().map(move |&digit| (decimal(digit, power), power));
            (first..=last).map(move |n| n * step).flat_map(of_power).filter(|(value, _)| value.is_normal())
        };
        let round: Vec<_> = multiples(if has_digits { &[1, 2, 5] } else { &[1] }).collect();
        let inside = round.iter().filter(|(value, _)| (span.low..=span.high).contains(value)).count();
        // A whole power of ten is much room to leave empty.
        let reach =
            if inside < 2 { 1.0 } else { reach.min(0.5) } * if has_digits { 0.4 } else { f64::from(step) };
        let margin = if reach > 0.0 { (high - low) * 0.03 } else { 0.0 };
        let places = || round.iter().map(|(value, _)| value.log10());
        let below = places().rfind(|&place| (low - reach..=low).contains(&place)).unwrap_or(low - margin);
        let above = places().find(|&place| (high..=high + reach).contains(&place)).unwrap_or(high + margin);

        let is_shown = |(value, _): &(f64, i32)| (below..=above).contains(&value.log10());
        let is_short = below > -4.5 && above < 6.5;
        let labelled =
            |(value, power)| (value, if is_short { label(value, power, 1.0) } else { format!("{value:e}") });
        let small = multiples(&[2, 3, 4, 5, 6, 7, 8, 9]).filter(|tick| step == 1 && is_shown(tick));
        Self {
            low: below,
            high: above,
            is_log: true,
            small_ticks: small.map(|(value, _)| value).collect(),
            ticks: round.iter().copied().filter(is_shown).map(labelled).collect(),
        }
    }

    /// For places 0, 1, 2, ... that have these names.
    pub fn named(names: &[String], gaps: usize) -> Self {
        let named = names.iter().enumerate().step_by(names.len().div_ceil(gaps + 1));
        let ticks = named.map(|(index, name)| (index as f64, name.clone())).collect();
        Self { low: -0.5, high: names.len() as f64 - 0.5, is_log: false, ticks, small_ticks: Vec::new() }
    }

    /// Likewise for names that are numbers. Of evenly spaced places, it marks those whose numbers are roundest.
    pub fn numbered(names: &[String], gaps: usize) -> Self {
        let step = round_steps().find(|&step| names.len().div_ceil(step) <= gaps + 1).unwrap_or(1);
        let from = |first: usize| names.iter().enumerate().skip(first).step_by(step);
        let figures = |first: &usize| {
            let count =
                |name: &str| 2 * name.trim_matches(['-', '0', '.']).len() - usize::from(name.ends_with('5'));
            1000 * from(*first).map(|(_, name)| count(name)).sum::<usize>() / from(*first).len()
        };
        let first = (0..step.min(names.len())).rev().min_by_key(figures).unwrap_or(0);
        let decimals = |name: &str| name.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let places = from(first).map(|(_, name)| decimals(name)).max().unwrap_or(0);
        let is_padded = places > 0 && !from(first).any(|(_, name)| name.contains(char::is_alphabetic));
        let padded = |name: &String| match name.parse::<f64>() {
            Ok(number) if is_padded => format!("{number:.places$}"),
            _ => name.clone(),
        };
        Self {
            ticks: from(first).map(|(index, name)| (index as f64, padded(name))).collect(),
            ..Self::named(names, 0)
        }
    }

    pub fn reversed(self) -> Self {
        Self { low: self.high, high: self.low, ..self }
    }

    /// How far along a value is, from 0 to 1. Halving first keeps the differences finite.
    pub fn fraction(&self, value: f64) -> f64 {
        let place = if self.is_log { value.max(0.0).log10() } else { value };
        ((place / 2.0 - self.low / 2.0) / (self.high / 2.0 - self.low / 2.0)).clamp(0.0, 1.0)
    }

    /// The share of the axis that a distance takes, which on a logarithmic one is in powers of ten.
    pub fn share(&self, distance: f64) -> f64 {
        distance / 2.0 / (self.high / 2.0 - self.low / 2.0)
    }

    /// Of the axes that `with_gaps` makes, the one with most ticks whose labels keep apart over this length. `width`
    /// measures a label with its spacing.
    pub fn fitting(
        with_gaps: impl Fn(usize) -> Self,
        has_names: bool,
        length: f64,
        width: impl Fn(&str) -> f64,
    ) -> Self {
        let is_legible = |axis: &Self| {
            axis.ticks.windows(2).all(|pair| {
                let room = length * (axis.fraction(pair[1].0) - axis.fraction(pair[0].0));
                (width(&pair[0].1) + width(&pair[1].1)) / 2.0 <= room
            })
        };
        let tries = [24, 16, 10, 7, 5, 3].into_iter().filter(|&gaps| has_names || gaps <= 10);
        tries.map(&with_gaps).find(is_legible).unwrap_or_else(|| with_gaps(2))
    }
}

/// 1, 2, 5, 10, 20, ...
fn round_steps() -> impl Iterator<Item = usize> {
    (0..9).flat_map(|power| [1, 2, 5].map(|digit| digit * 10usize.pow(power)))
}

/// The float nearest to `units` times ten to a power, which multiplying would miss.
fn decimal(units: i64, power: i32) -> f64 {
    format!("{units}e{power}").parse().unwrap_or(f64::NAN)
}

/// The labels of an axis have one form: they end at the digit for ten to the `power`, unless its `size` is extreme.
fn label(value: f64, power: i32, size: f64) -> String {
    if !(1e-4..1e10).contains(&size) {
        return if value == 0.0 { "0".into() } else { format!("{value:e}") };
    }
    let text = format!("{value:.places$}", places = (-power).max(0) as usize);
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    grouped(whole) + fraction
}

/// The points from one place to another, both included, at most `step` apart.
pub(super) fn between(a: Point, b: Point, step: f64) -> impl Iterator<Item = Point> + Clone {
    let count = ((b.0 - a.0).abs().max((b.1 - a.1).abs()) / step).ceil().max(1.0);
    (0..=count as usize)
        .map(move |n| n as f64 / count)
        .map(move |part| (a.0 + (b.0 - a.0) * part, a.1 + (b.1 - a.1) * part))
}
