//! A heatmap from rows of numbers, or from rows that are maps.

use rhai::{Array, Dynamic};

use super::arguments::{Options, along, check_positive, floats, is_name, label, number_or_gap};
use crate::budget;
use crate::error::{Result, bail};
use crate::model::Colors;
use crate::render::chart::{Heatmap, Side};
use crate::render::scale;
use crate::script::api::output::colour;
use crate::script::api::tables::groups::Rows;
use crate::script::failure::HINT;
use crate::script::host::Call;
use crate::script::{numbers, values};
use crate::text::counted;

/// Numbers in rows, with what the columns and the rows stand for if that is known.
#[derive(Default)]
struct Cells {
    values: Vec<f64>,
    width: usize,
    x: Option<Array>,
    y: Option<Array>,
    /// The usual captions for x, y and the values.
    keys: [String; 3],
}

pub(super) fn of(call: &Call<'_>) -> Result<Heatmap> {
    let (rows, mut options) = (
        call.array("rows")?,
        Options::of(call, "options", &["x", "y", "value", "label", "colors", "range", "log"])?,
    );
    let Cells { mut values, width, x, y, keys } = match rows.first() {
        Some(first) if first.is_map() => of_maps(&rows, &mut options)?,
        _ => of_arrays(&rows, &mut options)?,
    };
    if !values.iter().any(|value| value.is_finite()) {
        bail!("there is nothing to draw; a heatmap needs at least one number that is finite");
    }
    let is_log = options.flag("log")?.unwrap_or_default();
    let wanted = if is_log { "two rising numbers above 0" } else { "two rising numbers, such as [0.0, 1.0]" };
    let range = options.convert("range", wanted, |value| {
        let ends: Option<Vec<_>> = value.read_lock::<Array>()?.iter().take(3).map(numbers::to_f64).collect();
        <[f64; 2]>::try_from(ends?)
            .ok()
            .filter(|&[low, high]| low < high && (high - low).is_finite() && (low > 0.0 || !is_log))
    })?;
    if is_log {
        check_positive(&values, "log", "() in its place leaves a blank", |index| match (&x, &y) {
            (Some(x), Some(y)) => {
                format!(
                    "the value at x = {}, y = {}",
                    values::quote(&x[index % width]),
                    values::quote(&y[index / width])
                )
            }
            _ => format!("item {} of row {}", index % width, index / width),
        })?;
    }
    let is_picture = x.is_none() && y.is_none();
    let ((x, is_x_falling), (y, is_y_falling)) =
        (side("`x`", x.as_ref(), width)?, side("`y`", y.as_ref(), values.len() / width)?);
    let mut sides = [x, y];
    // Numbers rise to the right and upwards.
    let (is_mirrored, is_upturned) = (is_x_falling == Some(true), is_y_falling == Some(false));
    if is_upturned {
        sides[1].names.reverse();
        values.reverse();
    }
    if is_mirrored {
        sides[0].names.reverse();
    }
    if is_mirrored != is_upturned {
        values.chunks_mut(width).for_each(<[f64]>::reverse);
    }
    let colors = options
        .convert("colors", r#"a colour map such as "viridis", or an array of colours"#, to_colors)?
        .unwrap_or_default();
    colors.check("a heatmap")?;
    let ([x, y], captions, label) =
        (sides, options.captions(&keys[0], &keys[1]), options.caption("label", &keys[2]));
    Ok(Heatmap { captions, label, x, y, values, colours: colors.shades(256), range, is_log, is_picture })
}

fn to_colors(value: &Dynamic) -> Option<Colors> {
    match value.read_lock::<Array>() {
        Some(items) => items.iter().take(257).map(colour).collect::<Option<_>>().map(Colors::Listed),
        None => value.is_string().then(|| Colors::Named(values::text(value).to_lowercase())),
    }
}

fn of_arrays(rows: &[Dynamic], options: &mut Options) -> Result<Cells> {
    if options.take("value").is_some() {
        bail!("`value` names a key of rows that are maps, and these are not");
    }
    let mut cells = Cells::default();
    for (index, row) in rows.iter().enumerate() {
        let Some(row) = row.read_lock::<Array>() else {
            bail!("row {index} is {}, not an array of numbers", values::quote(row))
        };
        if index == 0 {
            cells.width = row.len();
            budget::reserve(16 * row.len() as u128 * rows.len() as u128, || "the heatmap".into())?;
        } else if row.len() != cells.width {
            let has = counted(row.len(), "value");
            bail!(
                "row {index} has {has}, but row 0 has {}{HINT}write () where a value is missing",
                cells.width
            );
        }
        let value = |item: &Dynamic| number_or_gap(item).or_else(|| item.as_bool().ok().map(f64::from));
        cells.values.extend(floats(&row, &format!("row {index}"), "a number", value)?);
    }
    let mut axis = |name: &str, count: usize, noun: &str| {
        let check = |length| match length == count as i128 {
            true => Ok(()),
            false => bail!(
                "the heatmap has {}, but `{name}` has {}",
                counted(count, noun),
                counted(length, "value")
            ),
        };
        options.take(name).map(|given| along(name, given, check)).transpose()
    };
    Ok(Cells { x: axis("x", cells.width, "column")?, y: axis("y", rows.len(), "row")?, ..cells })
}

fn of_maps(rows: &[Dynamic], options: &mut Options) -> Result<Cells> {
    let (Some(x), Some(y), Some(value)) = (options.key("x")?, options.key("y")?, options.key("value")?)
    else {
        bail!(
            "a heatmap of maps needs the options `x`, `y` and `value`{HINT}\
             call it as heatmap(rows, #{{x: \"feed\", y: \"kill\", value: \"spots\"}})"
        );
    };
    let rows = Rows::new(rows)?;
    rows.check_has(&value)?;
    let mut groups = rows.grouped(&[&x, &y])?;
    let (width, height) = (groups.levels[0].len(), groups.levels[1].len());
    budget::reserve(16 * width as u128 * height as u128, || "the heatmap".into())?;
    let mut values = vec![f64::NAN; width * height];
    for (place, members) in &groups.members {
        values[place[1] * width + place[0]] =
            rows.estimate(members, &value)?.mean.as_float().unwrap_or(f64::NAN);
    }
    Ok(Cells { values, width, y: groups.levels.pop(), x: groups.levels.pop(), keys: [x, y, value] })
}

/// If it was given numbers, also whether they fall.
fn side(owner: &str, given: Option<&Array>, count: usize) -> Result<(Side, Option<bool>)> {
    budget::reserve(64 * count as u128, || "the heatmap".into())?;
    let names = |name: &dyn Fn(usize) -> String| {
        (0..count).map(|index| budget::check().map(|()| name(index))).collect::<Result<_>>()
    };
    let Some(given) = given else {
        return Ok((Side { names: names(&|index| index.to_string())?, is_numeric: true }, None));
    };
    if given.iter().all(is_name) {
        return Ok((Side { names: names(&|index| label(&given[index]))?, is_numeric: false }, None));
    }
    let numbers =
        floats(given, owner, "a number", |item| numbers::to_f64(item).filter(|number| number.is_finite()))?;
    let figures = numbers
        .windows(2)
        .map(|pair| scale::figures_for(pair[0], (pair[1] - pair[0]).abs()))
        .max()
        .unwrap_or(0);
    let name = |number| {
        if figures > 4 { scale::exact(scale::rounded(number, figures)) } else { scale::brief(number) }
    };
    let side = Side { names: names(&|index| name(numbers[index] + 0.0))?, is_numeric: true };
    Ok((side, Some(numbers[0] > numbers[count - 1])))
}
