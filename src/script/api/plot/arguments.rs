//! What `plot` and `heatmap` read alike.

use std::ops::{Range, RangeInclusive};

use rhai::{Array, Dynamic, ImmutableString, Map};

use crate::budget;
use crate::error::{Error, Result, bail};
use crate::render::chart::Captions;
use crate::render::scale;
use crate::script::failure::HINT;
use crate::script::host::Call;
use crate::script::{numbers, values};
use crate::text::{one_line, shorten};

pub(super) const MAX_TEXT_LENGTH: usize = 200;

/// A map of options, each of which is taken once.
pub(super) struct Options(Map);

impl Options {
    /// From an argument, which may have only these keys and the captions.
    pub fn of(call: &Call<'_>, argument: &str, keys: &[&str]) -> Result<Self> {
        let mut map = Map::new();
        call.each_option(
            argument,
            &[keys, &["title", "x_label", "y_label"]].concat(),
            &mut |name, value| {
                map.insert(name.into(), value.flatten_clone());
                Ok(())
            },
        )?;
        Ok(Self(map))
    }

    pub fn take(&mut self, name: &str) -> Option<Dynamic> {
        self.0.remove(name)
    }

    pub fn convert<T>(
        &mut self,
        name: &str,
        wanted: &str,
        convert: impl Fn(&Dynamic) -> Option<T>,
    ) -> Result<Option<T>> {
        let wrong = |value| {
            Error::invalid(format!("the option `{name}` must be {wanted}, not {}", values::quote(&value)))
        };
        self.take(name).map(|value| convert(&value).ok_or_else(|| wrong(value))).transpose()
    }

    pub fn flag(&mut self, name: &str) -> Result<Option<bool>> {
        self.convert(name, "true or false", |value| value.as_bool().ok())
    }

    /// One that names a key of the rows.
    pub fn key(&mut self, name: &str) -> Result<Option<String>> {
        let text = |value: &Dynamic| value.read_lock::<ImmutableString>().map(|text| text.to_string());
        self.convert(name, "the name of a key of the rows", text)
    }

    pub fn caption(&mut self, name: &str, usual: &str) -> String {
        label(&self.take(name).unwrap_or_else(|| usual.into()))
    }

    pub fn captions(&mut self, usual_x: &str, usual_y: &str) -> Captions {
        Captions {
            title: self.caption("title", ""),
            x_label: self.caption("x_label", usual_x),
            y_label: self.caption("y_label", usual_y),
        }
    }

    /// One that has not been taken.
    pub fn unused(&self) -> Option<&str> {
        self.0.keys().next().map(|key| key.as_str())
    }
}

pub(super) fn label(value: &Dynamic) -> String {
    let text = value.as_char().map_or_else(|_| values::text(value), String::from);
    if value.is_unit() { String::new() } else { one_line(&shorten(&text, MAX_TEXT_LENGTH)) }
}

pub(super) fn is_name(value: &Dynamic) -> bool {
    value.is_string() || value.is_char() || value.is_bool()
}

/// The values along an axis, from an array or a range whose length `check` takes.
pub(super) fn along(axis: &str, given: Dynamic, check: impl Fn(i128) -> Result<()>) -> Result<Array> {
    let open = given.read_lock::<Range<i64>>().map(|range| (range.start, i128::from(range.end)));
    let closed =
        given.read_lock::<RangeInclusive<i64>>().map(|range| (*range.start(), i128::from(*range.end()) + 1));
    let Some((start, end)) = open.or(closed) else {
        return match given.try_cast_result::<Array>() {
            Ok(items) => check(items.len() as i128).map(|()| items),
            Err(odd) => bail!("`{axis}` must be an array or a range, not {}", values::quote(&odd)),
        };
    };
    let length = (end - i128::from(start)).max(0);
    check(length)?;
    (0..length as i64).map(|index| budget::check().map(|()| (start + index).into())).collect()
}

/// A number, or NaN for the `()` of a missing one.
pub(super) fn number_or_gap(item: &Dynamic) -> Option<f64> {
    numbers::to_f64(item).or(item.is_unit().then_some(f64::NAN))
}

pub(super) fn floats(
    items: &[Dynamic],
    owner: &str,
    wanted: &str,
    convert: impl Fn(&Dynamic) -> Option<f64>,
) -> Result<Vec<f64>> {
    let float = |(index, item): (usize, &Dynamic)| match convert(item) {
        Some(number) => budget::check().map(|()| number),
        None => bail!("item {index} of {owner} is {}, not {wanted}", values::quote(item)),
    };
    items.iter().enumerate().map(float).collect()
}

/// Fails if a logarithmic scale has no place for one of the numbers. `describe` says which has that index.
pub(super) fn check_positive(
    numbers: &[f64],
    option: &str,
    advice: &str,
    describe: impl Fn(usize) -> String,
) -> Result<()> {
    match numbers.iter().position(|&number| number <= 0.0) {
        Some(index) => bail!(
            "{} is {}, but with `{option}` only numbers above 0 have a place{HINT}{advice}",
            describe(index),
            scale::brief(numbers[index])
        ),
        None => Ok(()),
    }
}
