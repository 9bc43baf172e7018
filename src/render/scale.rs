//! [`Scale`]: the values that a palette's shades stand for.

/// Values that differ by less than this share of their size are rounding errors, and get one shade.
const NOISE: f64 = 1e-12;
const LONGEST_NUMBER: usize = 8;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Scale {
    /// What is measured.
    pub name: String,
    /// At the first shade and at the last. `low` is less than `high`.
    pub low: f64,
    pub high: f64,
}

impl Scale {
    /// Holds these values. Its ends are round numbers, so they are short to write and seldom change.
    pub fn around(name: String, least: f64, most: f64) -> Self {
        // Halves cannot overflow.
        let half = most / 2.0 - least / 2.0;
        let (least, most) = match () {
            () if half > NOISE * most.abs() => (least, most),
            () if most == 0.0 => (0.0, 1.0),
            () => (least.min(0.0), most.max(0.0)),
        };
        let digits = -(most / 4.0 - least / 4.0).log10().floor();
        let power = 10f64.powi(digits.abs() as i32);
        let round_up = |value: f64| {
            let steps = if digits > 0.0 { value * power } else { value / power }.round();
            let rounded = [steps, steps + 1.0].map(|n| if digits > 0.0 { n / power } else { n * power });
            // Adding zero takes the sign off a zero.
            rounded.into_iter().find(|end| end.is_finite() && *end >= value).unwrap_or(value) + 0.0
        };
        Self { name, low: 0.0 - round_up(-least), high: round_up(most) }
    }

    /// Holds what both do.
    pub fn joined(self, other: &Self) -> Self {
        Self { low: self.low.min(other.low), high: self.high.max(other.high), ..self }
    }

    /// Where a value lies, from 0 to 1. One beyond an end counts as that end.
    pub fn share(&self, value: f64) -> f64 {
        ((value / 2.0 - self.low / 2.0) / (self.high / 2.0 - self.low / 2.0)).clamp(0.0, 1.0)
    }

    pub fn value(&self, share: f64) -> f64 {
        self.low * (1.0 - share) + self.high * share
    }

    /// Such as `u from 0 to 1`.
    pub fn describe(&self) -> String {
        format!("{} from {} to {}", self.name, exact(self.low), exact(self.high))
    }
}

/// A number in full, with an exponent if that is much shorter.
pub(crate) fn exact(value: f64) -> String {
    let (plain, scientific) = (value.to_string(), format!("{value:e}"));
    if plain.len() <= LONGEST_NUMBER.max(scientific.len()) { plain } else { scientific }
}

/// A number to four figures, unless it is short as it is.
pub(crate) fn brief(value: f64) -> String {
    let is_short = value.to_string().len() <= LONGEST_NUMBER;
    exact(if is_short { value } else { rounded(value, 4) })
}

/// Takes away the error of rounding, so that three tenths is 0.3.
pub(crate) fn tidy(value: f64) -> f64 {
    rounded(value, 15)
}

/// To so many significant figures.
pub(crate) fn rounded(value: f64, figures: usize) -> f64 {
    format!("{value:.*e}", figures - 1).parse().ok().filter(|short: &f64| short.is_finite()).unwrap_or(value)
}

/// The significant figures that tell apart numbers of this size, when they differ by `gap`.
pub(crate) fn figures_for(size: f64, gap: f64) -> usize {
    if gap > 0.0 { ((size.abs() / gap).log10().ceil() as usize).min(14) + 1 } else { 1 }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ends_are_round_and_apart() {
        for (least, most, wanted) in [
            (0.0, 0.975, "0 to 1"),
            (0.013, 0.3, "0.01 to 0.3"),
            (-1234.0, 77.0, "-1300 to 100"),
            (0.0, 0.0, "0 to 1"),
            (5.0, 5.0, "0 to 5"),
            (-2.0, -2.0, "-2 to 0"),
            (1.0 - f64::EPSILON, 1.0, "0 to 1"),
            (0.0, 2.95e-12, "0 to 3e-12"),
        ] {
            assert_eq!(Scale::around("u".into(), least, most).describe(), format!("u from {wanted}"));
        }
        for (least, most) in [(f64::MIN, f64::MAX), (0.0, 1e-320), (1e300, f64::MAX)] {
            let scale = Scale::around("u".into(), least, most);
            assert!(scale.share(least) < 0.1 && scale.share(most) > 0.9, "{scale:?}");
        }
    }

    #[test]
    fn numbers_are_brief() {
        let written = [0.1 + 0.2, 1.0 / 3.0, -2.5e-30 / 3.0, 123_456.0, 1e20].map(brief);
        assert_eq!(written, ["0.3", "0.3333", "-8.333e-31", "123456", "1e20"]);
    }
}
