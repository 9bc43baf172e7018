//! [`Counts`]: the totals under which a cell is born, or survives.

use std::fmt;

/// A set of whole numbers, as spans from least to most that are in order and do not touch.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Counts(Vec<(i64, i64)>);

impl Counts {
    /// A span whose ends are the wrong way round is empty.
    pub fn new(spans: impl IntoIterator<Item = (i64, i64)>) -> Self {
        let mut spans: Vec<_> = spans.into_iter().filter(|(least, most)| least <= most).collect();
        spans.sort_unstable();
        spans.dedup_by(|later, earlier| {
            let touches = later.0 <= earlier.1 + 1;
            if touches {
                earlier.1 = earlier.1.max(later.1);
            }
            touches
        });
        Self(spans)
    }

    pub fn spans(&self) -> &[(i64, i64)] {
        &self.0
    }

    pub fn contains(&self, count: i64) -> bool {
        let first = self.0.partition_point(|&(_, most)| most < count);
        self.0.get(first).is_some_and(|&(least, _)| least <= count)
    }

    pub fn plus(&self, amount: i64) -> Self {
        Self(self.0.iter().map(|(least, most)| (least + amount, most + amount)).collect())
    }

    pub fn within(&self, low: i64, high: i64) -> Self {
        Self::new(self.0.iter().map(|&(least, most)| (least.max(low), most.min(high))))
    }

    pub fn union(&self, other: &Self) -> Self {
        Self::new(self.0.iter().chain(&other.0).copied())
    }

    /// The counts from 0 to `high` that it lacks.
    pub fn others(&self, high: i64) -> Self {
        let starts = [0].into_iter().chain(self.0.iter().map(|(_, most)| most + 1));
        let ends = self.0.iter().map(|(least, _)| least - 1).chain([high]);
        Self::new(starts.zip(ends)).within(0, high)
    }

    /// `high` less each count, where that is not negative.
    pub fn taken_from(&self, high: i64) -> Self {
        Self::new(self.0.iter().map(|(least, most)| (high - most, high - least))).within(0, high)
    }
}

/// As in `2,4-7`.
impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.iter().enumerate().try_for_each(|(index, (least, most))| {
            let comma = if index == 0 { "" } else { "," };
            if least == most { write!(f, "{comma}{least}") } else { write!(f, "{comma}{least}-{most}") }
        })
    }
}
