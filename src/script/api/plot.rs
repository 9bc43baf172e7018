//! `plot`: a script's numbers as a chart, on the screen or in a file.

use std::ops::{Range, RangeInclusive};

use rhai::{Array, Dynamic, Map};

use super::Function;
use super::tables::Table;
use crate::budget;
use crate::error::{Result, bail};
use crate::render::chart::{self, Chart, MAX_SERIES, Series};
use crate::save::extension;
use crate::script::failure::{HINT, Outcome};
use crate::script::host::Call;
use crate::script::host::Drawing;
use crate::script::{numbers, values};
use crate::text::{counted, excerpt, one_line, shorten};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        forms: &["plot(numbers)", "plot(numbers, path)"],
        about: "Draws a chart in the terminal, or writes it as `.svg` or `.png`, or as `.csv` with a header and then `index,value` from 0.",
        example: r#"plot(pattern("r-pentomino").populations(1200))"#,
        run: |call| {
            let numbers = values::copy(&call.array("numbers")?)?;
            draw(call, Data { series: vec![(String::new(), numbers)], ..Data::default() })
        },
    },
    Function {
        forms: &["plot(chart)", "plot(chart, path)"],
        about: "Likewise from a map. `series` is an array of numbers, or a map of up to 24 arrays whose names make the legend; `()` leaves a gap. The rest are optional: `x` (numbers, a range or names), `title`, `x_label`, `y_label`, and `lines: false` for points alone.",
        example: r#"plot(#{x: [10, 20, 30], series: #{low: [1, 2, 2], high: [5, (), 3]}, title: "Two runs", x_label: "size"}, "runs.png")"#,
        run: |call| draw(call, Data::of(call)?),
    },
];

const MAX_TEXT_LENGTH: usize = 200;

/// A chart with its values as the script gave them, which CSV keeps exactly.
#[derive(Default)]
struct Data {
    x: Option<Array>,
    series: Vec<(String, Array)>,
    /// The texts and the style.
    rest: Chart,
}

impl Data {
    fn of(call: &Call<'_>) -> Result<Self> {
        let (mut data, mut x, mut series) = (Self::default(), None, None);
        call.each_option(
            "chart",
            &["x", "series", "title", "x_label", "y_label", "lines"],
            &mut |name, value| {
                match name {
                    "x" => x = Some(value.flatten_clone()),
                    "series" => series = Some(value.flatten_clone()),
                    "title" => data.rest.title = label(value),
                    "x_label" => data.rest.x_label = label(value),
                    "y_label" => data.rest.y_label = label(value),
                    _ => data.rest.is_scattered = !value.as_bool().or(Err("true or false"))?,
                }
                Ok(())
            },
        )?;
        let Some(series) = series else {
            bail!("the chart has no `series`{HINT}call it as plot(#{{series: #{{name: [3, 1, 4]}}}})");
        };
        let named = series.try_cast_result::<Map>().unwrap_or_else(|lone| [("".into(), lone)].into());
        if named.len() > MAX_SERIES {
            bail!("a chart can tell {MAX_SERIES} series apart, and this has {}", named.len());
        }
        for (name, numbers) in named {
            let name = label(&name.as_str().into());
            match numbers.flatten().try_cast_result::<Array>() {
                Ok(numbers) => data.series.push((name, numbers)),
                Err(odd) => bail!(
                    "{} must be an array of numbers, not {}",
                    describe(&name),
                    excerpt(&values::brief(&odd))
                ),
            }
        }
        data.series.sort_by_cached_key(|(name, _)| sort_key(name));
        data.x = x.map(|x| x_values(x, &data.series)).transpose()?;
        Ok(data)
    }

    fn len(&self) -> usize {
        self.series.iter().map(|(_, numbers)| numbers.len()).max().unwrap_or(0)
    }

    fn chart(&mut self) -> Result<Chart> {
        let mut chart = std::mem::take(&mut self.rest);
        budget::reserve(16 * self.len() as u128 * (self.series.len() + 1) as u128, || "the chart".into())?;
        for (name, numbers) in &self.series {
            let value = |item: &Dynamic| numbers::to_f64(item).or(item.is_unit().then_some(f64::NAN));
            chart
                .series
                .push(Series { name: name.clone(), values: floats(numbers, &describe(name), value)? });
        }
        if !chart.series.iter().flat_map(|series| &series.values).any(|value| value.is_finite()) {
            bail!("there is nothing to plot; a chart needs at least one number that is finite");
        }
        chart.x = (0..self.len()).map(|index| index as f64).collect();
        match &self.x {
            Some(x) if x.iter().all(|name| name.is_string() || name.is_char()) => {
                chart.x_names =
                    x.iter().map(|name| budget::check().map(|()| label(name))).collect::<Result<_>>()?;
            }
            Some(x) => chart.x = floats(x, "`x`", |item| numbers::to_f64(item).filter(|x| x.is_finite()))?,
            None => {}
        }
        Ok(chart)
    }

    fn table(&self, chart: &Chart) -> Result<Table> {
        let or =
            |name: &str, usual: &str| Dynamic::from(if name.is_empty() { usual } else { name }.to_owned());
        let first = or(&chart.x_label, if self.x.is_some() { "x" } else { "index" });
        let lone = if chart.y_label.is_empty() { "value" } else { &chart.y_label };
        let header =
            std::iter::once(first).chain(self.series.iter().map(|(name, _)| or(name, lone))).collect();
        let row = |index: usize| {
            let x = self.x.as_ref().map_or((index as i64).into(), |x| x[index].clone());
            let values =
                self.series.iter().map(|(_, numbers)| numbers.get(index).cloned().unwrap_or_default());
            budget::check().map(|()| std::iter::once(x).chain(values).collect())
        };
        Ok(Table { header: Some(header), rows: (0..self.len()).map(row).collect::<Result<_>>()? })
    }
}

fn label(value: &Dynamic) -> String {
    let text = value.as_char().map_or_else(|_| values::text(value), String::from);
    if value.is_unit() { String::new() } else { one_line(&shorten(&text, MAX_TEXT_LENGTH)) }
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

/// An array or a range, with as many values as each series has.
fn x_values(x: Dynamic, series: &[(String, Array)]) -> Result<Array> {
    let open = x.read_lock::<Range<i64>>().map(|range| (range.start, i128::from(range.end)));
    let closed =
        x.read_lock::<RangeInclusive<i64>>().map(|range| (*range.start(), i128::from(*range.end()) + 1));
    let (range, length) = match (open.or(closed), x.read_lock::<Array>()) {
        (Some((start, end)), _) => (Some(start), (end - i128::from(start)).max(0)),
        (_, Some(items)) => (None, items.len() as i128),
        _ => bail!("`x` must be an array or a range, not {}", excerpt(&values::brief(&x))),
    };
    if let Some((name, numbers)) = series.iter().find(|(_, numbers)| numbers.len() as i128 != length) {
        let (name, has) = (describe(name), counted(numbers.len(), "value"));
        bail!("{name} has {has}, but `x` has {length}{HINT}write () where a value is missing");
    }
    let length = series.first().map_or(0, |(_, numbers)| numbers.len() as i64);
    Ok(range.map_or(Ok(x), |start| values::array(0..length, |index| (start + index).into()))?.cast())
}

fn floats(items: &[Dynamic], owner: &str, convert: impl Fn(&Dynamic) -> Option<f64>) -> Result<Vec<f64>> {
    let float = |(index, item): (usize, &Dynamic)| match convert(item) {
        Some(number) => budget::check().map(|()| number),
        None => bail!("item {index} of {owner} is {}, not a number", excerpt(&values::brief(item))),
    };
    items.iter().enumerate().map(float).collect()
}

fn draw(call: &Call<'_>, mut data: Data) -> Outcome {
    let chart = data.chart()?;
    if !call.has("path") {
        if !call.host.draw(Drawing::Chart(&chart))? {
            call.host.print(&chart.text(call.host.output.paper.get()())?);
        }
        return Ok(Dynamic::UNIT);
    }
    call.write(|file| match extension(file.path()).as_str() {
        "svg" => file.write(|out| chart.write_svg(out)),
        "png" => {
            if let Some(letter) = chart::missing_letter(&chart) {
                call.host.warn(&format!(
                    "the font for PNG has no `{letter}`; an SVG is shown in the reader's fonts"
                ));
            }
            file.write(|out| chart.write_png(out))
        }
        "csv" => file.write(|out| data.table(&chart)?.write_csv(out, call.context)),
        _ => bail!("cannot save {}: a chart's name ends in .svg, .png or .csv", file.path().display()),
    })
}

#[cfg(test)]
mod tests {
    #[test]
    fn numbers_in_names_sort_by_size() {
        let names = ["0.25", "0.5", "size 8", "size 16"];
        assert!(names.map(super::sort_key).is_sorted());
    }
}
