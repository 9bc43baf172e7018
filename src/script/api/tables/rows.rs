//! A script's rows as a grid of cells, and that grid as CSV.

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};

use rhai::{Array, Dynamic, Map, NativeCallContext};

use super::apostrophes;
use crate::budget;
use crate::error::{Result, bail};
use crate::format::stream_error;
use crate::save::extension;
use crate::script::host::Call;
use crate::script::numbers;
use crate::script::values::{self, Point};
use crate::text::excerpt;

pub(in crate::script::api) struct Table {
    pub header: Option<Array>,
    /// Some may be shorter than others.
    pub rows: Vec<Array>,
}

impl Table {
    /// From the arguments `rows` and `columns`.
    pub(super) fn of(call: &Call<'_>) -> Result<Self> {
        let header = Self::columns(call)?;
        if let Some(map) = call.value("rows")?.read_lock::<Map>() {
            let rows = map.iter().map(|(key, value)| values::copy(&[key.into(), value.clone()]));
            return Ok(Self { header, rows: rows.collect::<Result<_>>()? });
        }
        let items = call.array("rows")?;
        if let Some(odd) = items.iter().position(|row| has_keys(row) != has_keys(&items[0])) {
            let row = values::quote(&items[odd]);
            bail!("row {odd} is {row}, unlike row 0; the rows must all be arrays, or all maps");
        }
        if items.first().is_some_and(has_keys) {
            return Self::of_maps(&items, header);
        }
        let cells = |row: &Dynamic| match row.read_lock::<Array>() {
            Some(cells) => values::copy(&cells),
            None => values::copy(std::slice::from_ref(row)),
        };
        let mut rows =
            items.iter().map(|row| budget::check().and_then(|()| cells(row))).collect::<Result<Vec<_>>>()?;
        let is_headed = rows.len() > 1 && items[0].is_array() && rows[0].iter().all(Dynamic::is_string);
        Ok(Self { header: header.or_else(|| is_headed.then(|| rows.remove(0))), rows })
    }

    pub(super) fn columns(call: &Call<'_>) -> Result<Option<Array>> {
        call.optional("columns", |call, name| values::copy(&call.array(name)?))
    }

    pub(super) fn of_maps(items: &[Dynamic], header: Option<Array>) -> Result<Self> {
        let (mut maps, mut keys) = (Vec::new(), BTreeSet::new());
        for item in items {
            budget::check()?;
            let map = to_map(item);
            keys.extend(map.keys().map(|key| key.to_string()));
            maps.push(map);
        }
        let names: Vec<String> = match header {
            Some(header) => header.iter().map(values::text).collect(),
            None => keys.iter().cloned().collect(),
        };
        if let Some(name) = names.iter().find(|name| !keys.contains(*name)) {
            let known: Vec<_> = keys.iter().take(20).map(|key| excerpt(key)).collect();
            bail!("no row has the key `{}`; they have {}", excerpt(name), known.join(", "));
        }
        let cells = maps.len() as u128 * names.len() as u128;
        budget::reserve(cells * size_of::<Dynamic>() as u128, || "the table".into())?;
        let row = |map: Map| {
            names
                .iter()
                .map(|name| budget::check().map(|()| map.get(name.as_str()).cloned().unwrap_or_default()))
                .collect()
        };
        let rows = maps.into_iter().map(row).collect::<Result<_>>()?;
        Ok(Self { header: Some(names.into_iter().map(Dynamic::from).collect()), rows })
    }

    /// The header, if there is one, and then the rows.
    pub(super) fn lines(&self) -> impl Iterator<Item = &Array> {
        self.header.iter().chain(&self.rows)
    }

    pub(super) fn width(&self) -> usize {
        self.lines().map(Vec::len).max().unwrap_or(0)
    }

    pub fn write_csv(&self, out: &mut dyn Write, context: &NativeCallContext<'_>) -> Result<()> {
        let width = self.width();
        for line in self.lines() {
            for column in 0..width {
                budget::check()?;
                let cell = line.get(column).map_or(Ok(String::new()), |cell| field(cell, context))?;
                // A line of nothing but commas would be no row at all.
                let cell = if column == 0 && line.iter().all(Dynamic::is_unit) { "\"\"" } else { &cell };
                write!(out, "{}{cell}", if column == 0 { "" } else { "," }).map_err(stream_error)?;
            }
            writeln!(out).map_err(stream_error)?;
        }
        Ok(())
    }
}

pub(super) fn check_is_csv(path: &Path) -> Result<()> {
    if extension(path) != "csv" {
        bail!("cannot save {}: a table's name ends in .csv", path.display());
    }
    Ok(())
}

/// The argument `path`, for a CSV file.
pub(super) fn csv_path(call: &Call<'_>) -> Result<PathBuf> {
    let path = PathBuf::from(call.short_text("path")?.as_str());
    check_is_csv(&path).map(|()| path)
}

fn has_keys(row: &Dynamic) -> bool {
    row.is_map() || row.is::<Point>()
}

fn to_map(row: &Dynamic) -> Map {
    match row.read_lock::<Point>() {
        Some(cell) => values::record([("x", cell.x), ("y", cell.y), ("state", cell.state.into())]),
        None => row.flatten_clone().try_cast().unwrap_or_default(),
    }
}

/// Semicolons and tabs are quoted too, since a reader may guess at the separator. A bracket could make
/// a formula of a line that starts with a negative number, if that is read as one cell.
fn field(cell: &Dynamic, context: &NativeCallContext<'_>) -> Result<String> {
    let text = values::whole_text(cell, context)?;
    if cell.is_unit() || cell.is_bool() || numbers::to_f64(cell).is_some() {
        return Ok(if text == "-inf" { "'-inf".into() } else { text.into() });
    }
    if text.contains('\0') {
        bail!("a CSV file cannot hold the character NUL, which is in `{}`", excerpt(&text));
    }
    budget::reserve(8 * text.len() as u128, || "a cell of the table".into())?;
    let text = apostrophes::escape(&text);
    Ok(if text.contains([',', ';', '|', '(', '\t', '"', '\n', '\r']) {
        format!("\"{}\"", text.replace('"', "\"\""))
    } else {
        text
    })
}
