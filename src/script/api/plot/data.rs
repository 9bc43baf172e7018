//! [`Data`]: a chart from series, from rows, from a histogram or from counts.

use rhai::{Array, Dynamic, Map};

use super::arguments::{
    MAX_TEXT_LENGTH, Options, along, check_positive, floats, is_name, label, number_or_gap,
};
use crate::budget;
use crate::error::{Result, bail};
use crate::render::chart::{Captions, Chart, Kind, MAX_SERIES, Series};
use crate::script::api::tables::Table;
use crate::script::api::tables::groups::{Estimate, Rows, to_names};
use crate::script::failure::HINT;
use crate::script::host::Call;
use crate::script::{numbers, values};
use crate::text::{counted, excerpt};

const KEYS: [&str; 11] =
    ["series", "x", "errors", "rows", "y", "by", "counts", "kind", "lines", "log_x", "log_y"];

/// A chart with its values as the script gave them, which CSV keeps exactly.
#[derive(Default)]
pub(super) struct Data {
    x: Option<Array>,
    columns: Vec<Column>,
    /// A count of 0 is no bar, so a logarithmic axis needs no place for it.
    has_counts: bool,
    /// The texts and the style.
    rest: Chart,
}

struct Column {
    name: String,
    values: Array,
    /// As many as there are values, or none.
    errors: Array,
}

impl Data {
    pub fn of_numbers(values: Array) -> Self {
        Self {
            columns: vec![Column { name: String::new(), values, errors: Array::new() }],
            ..Self::default()
        }
    }

    pub fn of(call: &Call<'_>) -> Result<Self> {
        let (counts, mut others) = counts_and_others(call)?;
        let call = &Call { parameters: &["chart"], arguments: &[&mut others], ..*call };
        let mut options = Options::of(call, "chart", &KEYS)?;
        let mut data = if !counts.is_empty() {
            Self::of_counts(counts, &mut options)
        } else if let Some(series) = options.take("series") {
            Self::of_series(series, &mut options)?
        } else if let Some(rows) = options.take("rows") {
            Self::of_rows(rows, &mut options)?
        } else if let Some(counts) = options.take("counts") {
            Self::of_histogram(counts, &mut options)?
        } else if options.unused().is_none() {
            Self::default()
        } else {
            bail!("the chart has no `series`{HINT}call it as plot(#{{series: #{{name: [3, 1, 4]}}}})");
        };
        let kinds = [("lines", Kind::Lines), ("points", Kind::Points), ("bars", Kind::Bars)];
        let named = |value: &Dynamic| {
            kinds.iter().find(|(name, _)| *name == values::text(value)).map(|found| found.1)
        };
        let kind = options.convert("kind", r#""lines", "points" or "bars""#, named)?;
        let joined =
            options.flag("lines")?.map(|has_lines| if has_lines { Kind::Lines } else { Kind::Points });
        let chart = &mut data.rest;
        chart.kind = kind.or(joined).unwrap_or(chart.kind);
        chart.is_log_x = options.flag("log_x")?.unwrap_or(chart.is_log_x);
        chart.is_log_y = options.flag("log_y")?.unwrap_or_default();
        match options.unused() {
            Some(key @ ("y" | "by")) => bail!("`{key}` names a key of `rows`, which the chart does not use"),
            Some(key) => bail!("the chart has its numbers already, so it cannot have `{key}` too"),
            None => Ok(data),
        }
    }

    fn of_series(series: Dynamic, options: &mut Options) -> Result<Self> {
        let column = |(name, values)| Column { name, values, errors: Array::new() };
        let mut columns: Vec<_> = named_arrays(series, describe)?.into_iter().map(column).collect();
        columns.sort_by_cached_key(|column| sort_key(&column.name));
        let of_errors = |name: &str| {
            if name.is_empty() { "`errors`".into() } else { format!("`{}` in `errors`", excerpt(name)) }
        };
        let is_lone = columns.len() == 1;
        for (name, errors) in
            options.take("errors").map_or(Ok(Vec::new()), |errors| named_arrays(errors, of_errors))?
        {
            let Some(column) =
                columns.iter_mut().find(|column| column.name == name || (is_lone && name.is_empty()))
            else {
                bail!(
                    "{} belongs to no series{HINT}`errors` has the names that `series` has",
                    of_errors(&name)
                );
            };
            if errors.len() != column.values.len() {
                let (has, own) = (counted(column.values.len(), "value"), errors.len());
                bail!(
                    "{} has {has}, but {} has {own}{HINT}write () where one is missing",
                    describe(&column.name),
                    of_errors(&name)
                );
            }
            column.errors = errors;
        }
        let check = |length: i128| match columns.iter().find(|column| column.values.len() as i128 != length) {
            Some(Column { name, values, .. }) => {
                let (name, has) = (describe(name), counted(values.len(), "value"));
                bail!("{name} has {has}, but `x` has {length}{HINT}write () where a value is missing");
            }
            None => Ok(()),
        };
        let x =
            options.take("x").filter(|_| !columns.is_empty()).map(|x| along("x", x, check)).transpose()?;
        Ok(Self {
            x,
            columns,
            has_counts: false,
            rest: Chart { captions: options.captions("", ""), ..Chart::default() },
        })
    }

    fn of_histogram(counts: Dynamic, options: &mut Options) -> Result<Self> {
        let y_label = options.caption("y_label", "count");
        let mut data = Self { has_counts: true, ..Self::of_series(counts, options)? };
        (data.rest.kind, data.rest.captions.y_label) = (Kind::Bars, y_label);
        // Logarithmic bins are known by their centres, each the same multiple of the last.
        let centres: Vec<_> = data.x.iter().flatten().filter_map(numbers::to_f64).collect();
        let is_even = |of: fn(f64) -> f64| {
            centres
                .windows(3)
                .all(|x| (of(x[0]).midpoint(of(x[2])) - of(x[1])).abs() < 1e-6 * (of(x[2]) - of(x[0])))
        };
        data.rest.is_log_x = is_even(f64::ln) && !is_even(|x| x);
        Ok(data)
    }

    /// Numbers come in their order, and names by how often they occur.
    fn of_counts(mut counts: Vec<(Dynamic, Dynamic)>, options: &mut Options) -> Self {
        let number = |(key, _): &(Dynamic, _)| {
            let text = values::text(key);
            let real = || text.parse().ok().filter(|x: &f64| x.is_finite()).map(Dynamic::from_float);
            text.parse().ok().map(Dynamic::from_int).or_else(real)
        };
        match counts.iter().map(number).collect::<Option<Array>>() {
            Some(numbers) => {
                counts.iter_mut().zip(numbers).for_each(|((key, _), number)| *key = number);
                counts.sort_by(|a, b| size(&a.0).total_cmp(&size(&b.0)));
            }
            None => counts.sort_by(|a, b| size(&b.1).total_cmp(&size(&a.1))),
        }
        let is_whole = counts.iter().all(|(_, count)| !count.is_float());
        let captions = options.captions("", if is_whole { "count" } else { "" });
        let (x, values) = counts.into_iter().unzip();
        let rest = Chart { kind: Kind::Bars, captions, ..Chart::default() };
        Self { x: Some(x), has_counts: true, rest, ..Self::of_numbers(values) }
    }

    fn of_rows(rows: Dynamic, options: &mut Options) -> Result<Self> {
        let Some(rows) = rows.read_lock::<Array>() else {
            bail!("`rows` must be an array of maps, not {}", values::quote(&rows))
        };
        let (rows, by) = (Rows::new(&rows)?, options.key("by")?);
        let y = options.convert("y", "the name of a key of the rows, or an array of them", to_names)?;
        let (Some(x), Some(y)) = (options.key("x")?, y) else {
            bail!(
                "a chart of `rows` needs `x` and `y`{HINT}call it as plot(#{{rows: rows, x: \"size\", y: \"time\"}})"
            );
        };
        y.iter().try_for_each(|name| rows.check_has(name))?;
        let mut groups = rows.grouped(&Vec::from_iter([&x].into_iter().chain(&by).map(String::as_str)))?;
        let (places, curves) = (groups.levels[0].len(), groups.levels.get(1).map_or(1, Vec::len));
        check_count(curves * y.len())?;
        let mut columns = Vec::new();
        for (name, curve) in y.iter().flat_map(|name| (0..curves).map(move |curve| (name, curve))) {
            let (mut values, mut errors) = (vec![Dynamic::UNIT; places], vec![Dynamic::UNIT; places]);
            for (place, members) in
                groups.members.iter().filter(|(place, _)| place.get(1).is_none_or(|own| *own == curve))
            {
                Estimate { mean: values[place[0]], error: errors[place[0]] } =
                    rows.estimate(members, name)?;
            }
            errors.truncate(if errors.iter().all(Dynamic::is_unit) { 0 } else { places });
            let level = by.as_ref().map(|by| format!("{by} {}", label(&groups.levels[1][curve])));
            let parts = Vec::from_iter((y.len() > 1).then(|| name.clone()).into_iter().chain(level));
            columns.push(Column { name: label(&parts.join(", ").into()), values, errors });
        }
        let captions = options.captions(&x, if let [only] = &y[..] { only } else { "" });
        let x = groups.levels.swap_remove(0);
        let kind = if x.iter().all(is_name) { Kind::Bars } else { Kind::Lines };
        Ok(Self {
            x: Some(x),
            columns,
            has_counts: false,
            rest: Chart { captions, kind, joins_gaps: true, ..Chart::default() },
        })
    }

    fn len(&self) -> usize {
        self.columns.iter().map(|column| column.values.len()).max().unwrap_or(0)
    }

    pub fn chart(&mut self) -> Result<Chart> {
        let mut chart = std::mem::take(&mut self.rest);
        budget::reserve(16 * self.len() as u128 * (self.columns.len() + 1) as u128, || "the chart".into())?;
        for Column { name, values, errors } in &self.columns {
            let owner = describe(name);
            let mut values = floats(values, &owner, "a number", number_or_gap)?;
            if chart.is_log_y {
                values
                    .iter_mut()
                    .filter(|value| self.has_counts && **value == 0.0)
                    .for_each(|value| *value = f64::NAN);
                let place = |index: usize| match &self.x {
                    Some(x) => format!("at x = {}, {owner}", values::quote(&x[index])),
                    None => format!("item {index} of {owner}"),
                };
                check_positive(&values, "log_y", "() in its place leaves a gap", place)?;
            }
            let size = |item: &Dynamic| {
                number_or_gap(item).filter(|size| size.is_nan() || (0.0..=f64::MAX).contains(size))
            };
            let errors =
                floats(errors, &format!("the errors of {owner}"), "a finite number, 0 or more", size)?;
            chart.series.push(Series { name: name.clone(), values, errors });
        }
        if !chart.series.iter().flat_map(|series| &series.values).any(|value| value.is_finite()) {
            bail!("there is nothing to plot; a chart needs at least one number that is finite");
        }
        chart.x = (0..self.len()).map(|index| index as f64).collect();
        match &self.x {
            Some(x) if x.iter().all(is_name) => {
                chart.x_names =
                    x.iter().map(|name| budget::check().map(|()| label(name))).collect::<Result<_>>()?;
            }
            Some(x) => {
                chart.x =
                    floats(x, "`x`", "a number", |item| numbers::to_f64(item).filter(|x| x.is_finite()))?
            }
            None => {}
        }
        match (chart.is_log_x, &self.x) {
            (false, _) => {}
            (_, None) => bail!(
                "without `x` the values are counted from 0, which has no place with `log_x`{HINT}give an `x`, such as 1..={}",
                self.len()
            ),
            _ if !chart.x_names.is_empty() => bail!("`x` is names, and `log_x` is only for numbers"),
            _ => check_positive(&chart.x, "log_x", "leave that point out", |index| {
                format!("item {index} of `x`")
            })?,
        }
        Ok(chart)
    }

    pub fn table(&self, captions: &Captions) -> Result<Table> {
        let or = |name: &str, usual: &str| if name.is_empty() { usual } else { name }.to_owned();
        let (mut header, mut columns) =
            (vec![or(&captions.x_label, if self.x.is_some() { "x" } else { "index" })], Vec::new());
        for Column { name, values, errors } in &self.columns {
            let name = or(name, &or(&captions.y_label, "value"));
            let with_errors = (!errors.is_empty()).then(|| (format!("{name}_error"), errors));
            for (name, cells) in [(name, values)].into_iter().chain(with_errors) {
                header.push(name);
                columns.push(cells);
            }
        }
        let row = |index: usize| {
            let x = self.x.as_ref().map_or((index as i64).into(), |x| x[index].clone());
            let values = columns.iter().map(|cells| cells.get(index).cloned().unwrap_or_default());
            budget::check().map(|()| std::iter::once(x).chain(values).collect())
        };
        let header = Some(header.into_iter().map(Dynamic::from).collect());
        Ok(Table { header, rows: (0..self.len()).map(row).collect::<Result<_>>()? })
    }
}

fn size(value: &Dynamic) -> f64 {
    numbers::to_f64(value).unwrap_or_default()
}

/// In a chart without arrays, each entry that is a number is a count, whatever its key. The rest are options.
fn counts_and_others(call: &Call<'_>) -> Result<(Vec<(Dynamic, Dynamic)>, Dynamic)> {
    let chart = call.convert("chart", "a map", |chart| chart.flatten_clone().try_cast::<Map>())?;
    let has_arrays = chart.values().any(|value| value.is_array() || value.is_map());
    let (mut counts, mut others) = (Vec::new(), Map::new());
    for (key, value) in chart {
        budget::check()?;
        match numbers::to_f64(&value).filter(|_| !has_arrays) {
            Some(_) => counts.push((key.as_str().into(), value)),
            None => drop(others.insert(key, value)),
        }
    }
    Ok((counts, others.into()))
}

fn check_count(series: usize) -> Result<()> {
    if series > MAX_SERIES {
        bail!("a chart can tell {MAX_SERIES} series apart, and this has {series}");
    }
    Ok(())
}

/// From a map of arrays, or from one array, whose name is empty.
fn named_arrays(given: Dynamic, describe: impl Fn(&str) -> String) -> Result<Vec<(String, Array)>> {
    let named = given.try_cast_result::<Map>().unwrap_or_else(|lone| [("".into(), lone)].into());
    check_count(named.len())?;
    let checked = |name: String, numbers: Dynamic| match numbers.flatten().try_cast_result::<Array>() {
        Ok(numbers) => Ok((name, numbers)),
        Err(odd) => bail!("{} must be an array of numbers, not {}", describe(&name), values::quote(&odd)),
    };
    named.into_iter().map(|(name, numbers)| checked(label(&name.as_str().into()), numbers)).collect()
}

/// Puts `size 8` before `size 16`, by padding each whole number.
fn sort_key(name: &str) -> Vec<u8> {
    let mut key = Vec::new();
    for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()) {
        if run[0].is_ascii_digit() && key.last() != Some(&b'.') {
            key.resize(key.len() + MAX_TEXT_LENGTH.saturating_sub(run.len()), b'0');
        }
        key.extend(run);
    }
    key
}

fn describe(name: &str) -> String {
    if name.is_empty() { "the series".into() } else { format!("the series `{}`", excerpt(name)) }
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_in_names_sort_by_size() {
        let names = ["0.25", "0.5", "size 8", "size 16"];
        assert!(names.map(super::sort_key).is_sorted());
    }
}
