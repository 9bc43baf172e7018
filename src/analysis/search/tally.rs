//! The result of a soup search, and its file. Tallies add up the same in any order.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{BufReader, Read, Write};
use std::ops::Range;
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use crate::error::{Error, Result, bail};
use crate::format::{read, stream_error};
use crate::rule::Rule;
use crate::text::excerpt;

const FORMAT: &str = "lifebox search";
const VERSION: u32 = 1;

const OWN_FIELDS: &[&str] =
    &["format", "version", "rule", "symmetry", "soups", "parts", "census", "samples", "unsettled"];
const OWN_PART_FIELDS: &[&str] = &["seed", "from", "soups"];

/// The soups named for each object.
pub(super) const SAMPLES: usize = 5;

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
    #[serde(skip)]
    user_fields: Fields,
    /// Only of the parts that have some. They describe just those soups, so a part joins only its like.
    #[serde(skip)]
    user_part_fields: BTreeMap<Part, Fields>,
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
        Self { format: FORMAT.into(), version: VERSION, rule, symmetry, ..Self::default() }
    }

    pub fn read(path: &Path) -> Result<Self> {
        Self::from_reader(read::open(path)?, path)
    }

    pub fn from_reader(file: impl Read, path: &Path) -> Result<Self> {
        let not_a_result =
            |error| Error::invalid(format!("{} is not a search result: {error}", path.display()));
        let json: Value = serde_json::from_reader(BufReader::new(file)).map_err(not_a_result)?;
        if json["format"] == FORMAT && json["version"] != VERSION {
            bail!(
                "{} has format version {}; this lifebox reads version {VERSION}",
                path.display(),
                json["version"]
            );
        }
        let mut tally = Self::deserialize(&json).map_err(not_a_result)?;
        tally.user_fields = Fields::of(&json, OWN_FIELDS);
        for (index, part) in tally.parts.iter().enumerate() {
            let fields = Fields::of(&json["parts"][index], OWN_PART_FIELDS);
            if !fields.is_empty() {
                tally.user_part_fields.entry(part.clone()).or_default().add(&fields);
            }
        }
        let listed = tally
            .parts
            .iter()
            .try_fold(0u64, |sum, part| part.from.checked_add(part.soups).and(sum.checked_add(part.soups)));
        if tally.format != FORMAT || listed != Some(tally.soups) {
            bail!("{} is not a search result: its format or its count of soups is wrong", path.display());
        }
        tally.recode()?;
        // Adding it to an empty tally sorts its parts, and proves them apart.
        let mut sound = Self::new(tally.rule.clone(), tally.symmetry.clone());
        sound.add(tally).map_err(|error| error.at(path.display()))?;
        Ok(sound)
    }

    pub fn to_json(&self) -> Value {
        let mut json = json!(self);
        self.user_fields.write_into(&mut json);
        for (index, part) in self.parts.iter().enumerate() {
            if let Some(fields) = self.user_part_fields.get(part) {
                fields.write_into(&mut json["parts"][index]);
            }
        }
        json
    }

    pub fn write(&self, out: &mut dyn Write) -> Result<()> {
        serde_json::to_writer_pretty(&mut *out, &self.to_json())
            .map_err(|error| stream_error(error.into()))?;
        out.write_all(b"\n").map_err(stream_error)
    }

    /// However the two spell it.
    fn has_rule_of(&self, other: &Self) -> bool {
        self.rule == other.rule
            || self.rule.parse::<Rule>().is_ok_and(|own| other.rule.parse().ok() == Some(own))
    }

    /// Fails if the two differ in kind or share a soup.
    pub fn check_can_add(&self, other: &Self) -> Result<()> {
        if !self.has_rule_of(other) {
            bail!("its rule is {}, not {}", excerpt(&other.rule), excerpt(&self.rule));
        }
        if self.symmetry != other.symmetry {
            bail!("its symmetry is {}, not {}", excerpt(&other.symmetry), excerpt(&self.symmetry));
        }
        for (index, part) in other.parts.iter().enumerate() {
            let mut known = self.parts.iter().chain(&other.parts[..index]);
            if let Some(id) = known.find_map(|known| known.shared_id(part).or_else(|| part.shared_id(known)))
            {
                bail!("the soups overlap: {} would be counted twice", excerpt(&id));
            }
        }
        Ok(())
    }

    /// Changes nothing if the two differ in kind or share a soup.
    pub fn add(&mut self, other: Self) -> Result<()> {
        self.check_can_add(&other)?;
        self.user_fields.add(&other.user_fields);
        for (part, fields) in other.user_part_fields {
            self.user_part_fields.entry(part).or_default().add(&fields);
        }
        self.parts.extend(other.parts);
        self.join_parts();
        self.soups = self.soups.saturating_add(other.soups);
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

    fn join_parts(&mut self) {
        self.parts.sort();
        let mut parts: Vec<_> =
            self.parts.drain(..).map(|part| (self.user_part_fields.remove(&part), part)).collect();
        parts.retain(|(fields, part)| part.soups > 0 || fields.is_some());
        parts.dedup_by(|(next_fields, next), (fields, part)| {
            let follows = next.seed == part.seed && next.from == part.numbers().end && next_fields == fields;
            part.soups += if follows { next.soups } else { 0 };
            follows
        });
        for (fields, part) in parts {
            self.user_part_fields.extend(fields.map(|fields| (part.clone(), fields)));
            self.parts.push(part);
        }
    }

    /// What has been added to `earlier` to make this. Of the samples, it has those that were kept.
    pub fn since(&self, earlier: &Self) -> Self {
        let mut new = Self::new(self.rule.clone(), self.symmetry.clone());
        for part in &self.parts {
            let as_part = |gap: Range<u64>| Part {
                seed: part.seed.clone(),
                from: gap.start,
                soups: gap.end - gap.start,
            };
            new.parts.extend(earlier.missing(part).into_iter().map(as_part));
        }
        new.soups = self.soups.saturating_sub(earlier.soups);
        for (code, &count) in &self.census {
            let before = earlier.census.get(code).copied().unwrap_or(0);
            new.census.extend((count > before).then(|| (code.clone(), count - before)));
        }
        let without = |ids: &[String], old: &[String]| -> Vec<String> {
            let old: BTreeSet<_> = old.iter().collect();
            ids.iter().filter(|id| !old.contains(id)).cloned().collect()
        };
        for (code, ids) in &self.samples {
            let ids = without(ids, earlier.samples.get(code).map_or(&[], Vec::as_slice));
            new.samples.extend((!ids.is_empty()).then(|| (code.clone(), ids)));
        }
        new.unsettled = without(&self.unsettled, &earlier.unsettled);
        new
    }

    /// Whether it is of the same kind, and counts every soup that the other does.
    pub fn has_soups_of(&self, other: &Self) -> bool {
        self.has_rule_of(other)
            && self.symmetry == other.symmetry
            && other.parts.iter().all(|part| self.missing(part).is_empty())
    }

    /// This with the user's fields from `old`, if it can then replace `old` with nothing lost.
    pub fn in_place_of(&self, old: &Self) -> Option<Self> {
        let has_count = |(code, count): (&String, &u64)| self.census.get(code) >= Some(count);
        let has_fields = |(part, fields): (&Part, &Fields)| {
            let holds = |own: &Part| {
                own.seed == part.seed && own.from <= part.from && own.numbers().end >= part.numbers().end
            };
            self.user_part_fields.iter().any(|(own, own_fields)| own_fields == fields && holds(own))
        };
        let loses_nothing = self.has_soups_of(old)
            && old.census.iter().all(has_count)
            && old.user_part_fields.iter().all(has_fields);
        loses_nothing.then(|| {
            let mut new = self.clone();
            new.user_fields.add(&old.user_fields);
            new
        })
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

/// The fields that a user added to a search result or to one of its parts.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(super) struct Fields(Map<String, Value>);

impl Fields {
    /// All of an object's fields but the known ones.
    pub fn of(object: &Value, known: &[&str]) -> Self {
        let added =
            object.as_object().into_iter().flatten().filter(|(name, _)| !known.contains(&name.as_str()));
        Self(added.map(|(name, value)| (name.clone(), value.clone())).collect())
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// A second value for `note` becomes `note_2`, a third `note_3`, and so on.
    pub fn add(&mut self, other: &Self) {
        for (name, value) in &other.0 {
            let (mut free, mut number) = (name.clone(), 1);
            // The other's own `note_2` keeps its name.
            while self.0.get(&free).map_or(number > 1 && other.0.contains_key(&free), |held| held != value) {
                number += 1;
                free = format!("{name}_{number}");
            }
            self.0.insert(free, value.clone());
        }
    }

    pub fn write_into(&self, object: &mut Value) {
        self.0.iter().for_each(|(name, value)| object[name] = value.clone());
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn every_value_is_kept_once() {
        let mut sum = Fields::default();
        for object in
            [json!({"a": 1, "soups": 9}), json!({"a": 2, "a_2": 3}), json!({"a": 2}), json!({"a": 1})]
        {
            sum.add(&Fields::of(&object, &["soups"]));
        }
        assert_eq!(Value::Object(sum.0), json!({"a": 1, "a_2": 3, "a_3": 2}));
    }
}
