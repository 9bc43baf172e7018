//! The result of a soup search, and its file. Tallies add up the same in any order.

use std::collections::BTreeMap;
use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::error::{Error, Result, bail};
use crate::format::{atomic, stream_error};
use crate::text::excerpt;

const FORMAT: &str = "lifebox search";
const VERSION: u32 = 1;

/// The soups named for each object.
pub(super) const SAMPLES: usize = 5;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Tally {
    format: String,
    version: u32,
    pub rule: String,
    pub symmetry: String,
    pub soups: u64,
    /// Sorted, and apart from each other.
    pub parts: Vec<Part>,
    pub census: BTreeMap<String, u64>,
    pub samples: BTreeMap<String, Vec<String>>,
    /// The soups that did not settle. Their objects are not in the census.
    pub unsettled: Vec<String>,
}

/// The soups whose ids are `seed` and then each of `soups` numbers, starting at `from`.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) struct Part {
    pub seed: String,
    pub from: u64,
    pub soups: u64,
}

impl Part {
    pub fn numbers(&self) -> Range<u64> {
        self.from..self.from.saturating_add(self.soups)
    }

    /// An id that both have. Soup 5 of `a1` is also soup 15 of `a`.
    fn shared_id(&self, other: &Self) -> Option<String> {
        let digits = other.seed.strip_prefix(&self.seed)?;
        let prefix: u128 = if digits.is_empty() {
            0
        } else {
            digits.parse::<u64>().ok().filter(|n| *n > 0 && n.to_string() == digits)?.into()
        };
        let (own, others) = (self.numbers(), other.numbers());
        (1..=20).find_map(|length| {
            let (least, limit) = (if length == 1 { 0 } else { 10u128.pow(length - 1) }, 10u128.pow(length));
            let offset = prefix.checked_mul(limit)?;
            let first = offset.checked_add(least.max(others.start.into()))?.max(own.start.into());
            let end = offset.checked_add(limit.min(others.end.into()))?.min(own.end.into());
            (first < end).then(|| format!("{}{first}", self.seed))
        })
    }
}

impl Tally {
    pub fn new(rule: String, symmetry: String) -> Self {
        let (census, samples) = Default::default();
        Self {
            format: FORMAT.into(),
            version: VERSION,
            rule,
            symmetry,
            soups: 0,
            parts: Vec::new(),
            census,
            samples,
            unsettled: Vec::new(),
        }
    }

    pub fn read(path: &Path) -> Result<Self> {
        let file = std::fs::File::open(path).map_err(|error| Error::io("read", path, &error))?;
        let not_a_result =
            |error| Error::invalid(format!("{} is not a search result: {error}", path.display()));
        let json: serde_json::Value =
            serde_json::from_reader(std::io::BufReader::new(file)).map_err(not_a_result)?;
        if json["format"] == FORMAT && json["version"] != VERSION {
            bail!(
                "{} has format version {}; this lifebox reads version {VERSION}",
                path.display(),
                json["version"]
            );
        }
        let tally: Self = serde_json::from_value(json).map_err(not_a_result)?;
        let listed = tally
            .parts
            .iter()
            .try_fold(0u64, |sum, part| part.from.checked_add(part.soups).and(sum.checked_add(part.soups)));
        if tally.format != FORMAT || listed != Some(tally.soups) {
            bail!("{} is not a search result: its format or its count of soups is wrong", path.display());
        }
        // Adding it to an empty tally sorts its parts, and proves them apart.
        let mut sound = Self::new(tally.rule.clone(), tally.symmetry.clone());
        sound.add(tally).map_err(|error| error.at(path.display()))?;
        Ok(sound)
    }

    pub fn save(&self, path: &Path) -> Result<()> {
        atomic::write(path, |out| {
            serde_json::to_writer_pretty(&mut *out, self).map_err(|error| stream_error(error.into()))?;
            out.write_all(b"\n").map_err(stream_error)
        })
    }

    pub fn check_same_kind(&self, other: &Self) -> Result<()> {
        for (what, own, others) in
            [("rule", &self.rule, &other.rule), ("symmetry", &self.symmetry, &other.symmetry)]
        {
            if own != others {
                bail!("its {what} is {}, not {}", excerpt(others), excerpt(own));
            }
        }
        Ok(())
    }

    /// Changes nothing if the two differ in kind or share a soup.
    pub fn add(&mut self, other: Self) -> Result<()> {
        self.check_same_kind(&other)?;
        let mut parts = self.parts.clone();
        for part in other.parts.into_iter().filter(|part| part.soups > 0) {
            if let Some(id) =
                parts.iter().find_map(|known| known.shared_id(&part).or_else(|| part.shared_id(known)))
            {
                bail!("the soups overlap: {} would be counted twice", excerpt(&id));
            }
            parts.push(part);
        }
        parts.sort();
        parts.dedup_by(|next, part| {
            let follows = next.seed == part.seed && next.from == part.numbers().end;
            part.soups += if follows { next.soups } else { 0 };
            follows
        });
        (self.parts, self.soups) = (parts, self.soups.saturating_add(other.soups));
        for (code, count) in other.census {
            let total = self.census.entry(code).or_default();
            *total = total.saturating_add(count);
        }
        let in_order = |a: &String, b: &String| (a.len(), a).cmp(&(b.len(), b));
        for (code, ids) in other.samples {
            let samples = self.samples.entry(code).or_default();
            samples.extend(ids);
            samples.sort_by(in_order);
            samples.truncate(SAMPLES);
        }
        if !other.unsettled.is_empty() {
            self.unsettled.extend(other.unsettled);
            self.unsettled.sort_by(in_order);
        }
        Ok(())
    }

    /// The numbers in `wanted` that have not been searched.
    pub fn missing(&self, wanted: &Part) -> Vec<Range<u64>> {
        let (mut gaps, Range { mut start, end }) = (Vec::new(), wanted.numbers());
        for done in self.parts.iter().filter(|part| part.seed == wanted.seed).map(Part::numbers) {
            gaps.push(start..done.start.min(end));
            start = start.max(done.end);
        }
        gaps.push(start..end);
        gaps.retain(|gap| !gap.is_empty());
        gaps
    }
}
