//! Rows that share a value, such as a sweep's repeats, and the means of their other columns.

use std::collections::{BTreeMap, BTreeSet, HashMap};

use rhai::{Array, Dynamic, ImmutableString, Map};

use crate::budget;
use crate::error::{Result, bail};
use crate::script::api::arrays::{mean, stdev};
use crate::script::failure::{HINT, Outcome};
use crate::script::host::Call;
use crate::script::{numbers, values};
use crate::text::{excerpt, near_miss};

/// Maps, such as `sweep` and `read_csv` give. There is at least one.
pub(in crate::script::api) struct Rows<'a>(&'a [Dynamic]);

pub(in crate::script::api) struct Groups {
    /// For each key, its distinct values: numbers by size, and others as they first came.
    pub levels: Vec<Array>,
    /// The indices of the rows, by where their values are among the `levels`.
    pub members: BTreeMap<Vec<usize>, Vec<usize>>,
}

/// Each is `()` if there are too few numbers for it.
pub(in crate::script::api) struct Estimate {
    pub mean: Dynamic,
    /// The standard error of the mean.
    pub error: Dynamic,
}

impl<'a> Rows<'a> {
    pub fn new(rows: &'a [Dynamic]) -> Result<Self> {
        if let Some(odd) = rows.iter().position(|row| !row.is_map()) {
            bail!("row {odd} is {}, not a map such as sweep and read_csv give", values::quote(&rows[odd]));
        }
        if rows.is_empty() {
            bail!("there are no rows");
        }
        Ok(Self(rows))
    }

    fn cell(&self, row: usize, name: &str) -> Dynamic {
        self.0[row]
            .read_lock::<Map>()
            .and_then(|map| map.get(name).map(Dynamic::flatten_clone))
            .unwrap_or_default()
    }

    fn column(&self, name: &str) -> impl Iterator<Item = Dynamic> {
        (0..self.0.len()).map(move |row| self.cell(row, name))
    }

    fn names(&self) -> Result<BTreeSet<String>> {
        let mut names = BTreeSet::new();
        for row in self.0.iter().filter_map(Dynamic::read_lock::<Map>) {
            budget::check()?;
            names.extend(row.keys().map(ToString::to_string));
        }
        Ok(names)
    }

    /// Fails unless some row has this key.
    pub fn check_has(&self, name: &str) -> Result<()> {
        if self.0.iter().filter_map(Dynamic::read_lock::<Map>).any(|row| row.contains_key(name)) {
            return Ok(());
        }
        let names = self.names()?;
        let meant = near_miss(name, names.iter().map(String::as_str));
        let hint = meant.map(|meant| format!("{HINT}did you mean `{}`?", excerpt(meant))).unwrap_or_default();
        let known: Vec<_> = names.iter().take(20).map(|name| excerpt(name)).collect();
        bail!("no row has the key `{}`; they have {}{hint}", excerpt(name), known.join(", "))
    }

    pub fn grouped(&self, keys: &[&str]) -> Result<Groups> {
        budget::reserve(64 * self.0.len() as u128 * (keys.len() as u128 + 1), || "grouping the rows".into())?;
        let (levels, places): (Vec<_>, Vec<_>) =
            keys.iter().map(|key| self.levels(key)).collect::<Result<_>>()?;
        let mut members = BTreeMap::<_, Vec<_>>::new();
        for row in 0..self.0.len() {
            budget::check()?;
            members.entry(places.iter().map(|places| places[row]).collect()).or_default().push(row);
        }
        Ok(Groups { levels, members })
    }

    /// A column's distinct values, and which of them each row has.
    fn levels(&self, key: &str) -> Result<(Array, Vec<usize>)> {
        self.check_has(key)?;
        let (mut seen, mut levels, mut places) = (HashMap::new(), Vec::new(), Vec::new());
        for (row, value) in self.column(key).enumerate() {
            budget::check()?;
            if value.is_unit() {
                bail!("row {row} has no value for `{}`", excerpt(key));
            }
            // 2.0 is 2, but "2" is not.
            let text =
                numbers::to_int(&value).map_or_else(|| values::text(&value), |whole| whole.to_string());
            places.push(*seen.entry((value.is_string(), text)).or_insert_with(|| {
                levels.push((levels.len(), value));
                levels.len() - 1
            }));
        }
        if levels.iter().all(|(_, value)| numbers::to_f64(value).is_some()) {
            let size = |value| numbers::to_f64(value).unwrap_or_default();
            let sizes: Vec<_> = levels.iter().map(|(_, value)| size(value)).collect();
            levels.sort_by(|a, b| sizes[a.0].total_cmp(&sizes[b.0]));
        }
        let mut ranks = vec![0; levels.len()];
        levels.iter().enumerate().for_each(|(rank, (first_seen, _))| ranks[*first_seen] = rank);
        places.iter_mut().for_each(|place| *place = ranks[*place]);
        Ok((levels.into_iter().map(|(_, value)| value).collect(), places))
    }

    /// Of a column in some rows. A lone row, as `summarize` makes, may bring its own error.
    pub fn estimate(&self, members: &[usize], name: &str) -> Result<Estimate> {
        let mut found = Vec::new();
        for &row in members {
            budget::check()?;
            match self.cell(row, name) {
                value if value.is_unit() => {}
                value => match measure(&value) {
                    Some(number) => found.push(number),
                    None => {
                        bail!("`{}` is {} in row {row}, not a number", excerpt(name), values::quote(&value))
                    }
                },
            }
        }
        let error = match (members, found.len()) {
            (&[row], _) => self.cell(row, &error_name(name)),
            (_, 0 | 1) => Dynamic::UNIT,
            (_, count) => (stdev(&found) / (count as f64).sqrt()).into(),
        };
        Ok(Estimate { mean: if found.is_empty() { Dynamic::UNIT } else { mean(&found).into() }, error })
    }
}

/// The mean of booleans is the share that are true.
fn measure(value: &Dynamic) -> Option<f64> {
    numbers::to_f64(value).or_else(|| value.as_bool().ok().map(f64::from))
}

fn error_name(name: &str) -> String {
    format!("{name}_error")
}

/// A name, or an array of them.
pub(in crate::script::api) fn to_names(value: &Dynamic) -> Option<Vec<String>> {
    let name = |value: &Dynamic| value.read_lock::<ImmutableString>().map(|name| name.to_string());
    match value.read_lock::<Array>() {
        Some(names) => names.iter().take(1000).map(name).collect(),
        None => Some(vec![name(value)?]),
    }
}

pub(super) fn summarize(call: &Call<'_>) -> Outcome {
    let (items, keys) =
        (call.array("a")?, call.convert("keys", "a column's name, or an array of them", to_names)?);
    if items.is_empty() {
        return Ok(Array::new().into());
    }
    let (rows, keys) = (Rows::new(&items)?, Vec::from_iter(keys.iter().map(String::as_str)));
    let (groups, mut measured) = (rows.grouped(&keys)?, rows.names()?);
    measured.retain(|name| {
        !keys.iter().chain(&["repeat", "seed"]).any(|key| key == name)
            && budget::check().is_ok()
            && rows.column(name).any(|value| measure(&value).is_some())
    });
    let mut summary = Array::new();
    for (places, members) in &groups.members {
        let shared = keys.iter().zip(&groups.levels).zip(places);
        let mut row = values::record(shared.map(|((key, levels), &place)| (*key, levels[place].clone())));
        let mut add = |name: &str, value| match row.insert(name.into(), value) {
            Some(_) => {
                bail!("the rows have a column `{}`, which is a name that their summary needs", excerpt(name))
            }
            None => budget::check(),
        };
        add("runs", (members.len() as i64).into())?;
        for name in &measured {
            let Estimate { mean, error } = rows.estimate(members, name)?;
            add(name, mean).and_then(|()| add(&error_name(name), error))?;
        }
        summary.push(row.into());
    }
    Ok(summary.into())
}
