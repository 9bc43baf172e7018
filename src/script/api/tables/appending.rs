//! More rows for a CSV file, under the columns that it has.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use rhai::{Array, Dynamic, Map};

use super::apostrophes;
use super::rows::{Table, csv_path};
use crate::budget;
use crate::error::{Error, Result, bail};
use crate::script::failure::{HINT, Outcome};
use crate::script::host::Call;
use crate::script::values;
use crate::text::{counted, excerpt};

const LONGEST_FIRST_LINE: u64 = 16 << 20;

pub(super) fn append_csv(call: &Call<'_>) -> Outcome {
    let (path, rows) = (csv_path(call)?, call.value("rows")?);
    let table = match rows.is_map() {
        true => Table::of_maps(std::slice::from_ref(rows), Table::columns(call)?)?,
        false => Table::of(call)?,
    };
    let has_names = call.has("columns")
        || rows.read_lock::<Array>().is_none_or(|rows| rows.first().is_some_and(Dynamic::is::<Map>));
    append(call, &path, &table, has_names)?;
    Ok(Dynamic::UNIT)
}

/// Unless the table `has_names` for certain, a header that is not the file's is a row of text.
pub(super) fn append(call: &Call<'_>, path: &Path, table: &Table, has_names: bool) -> Result<()> {
    call.host.files.borrow_mut().append(path, |file| {
        let mut bytes = Vec::new();
        let Some(file) = file else { return table.write_csv(&mut bytes, call.context).map(|()| bytes) };
        let (names, last) = ends(file).map_err(|error| Error::io("read", path, &error))?;
        let rows = rows_under(&names, table, has_names)
            .map_err(|error| error.at(format_args!("cannot add to {}", path.display())))?;
        bytes.extend((!b"\r\n".contains(&last)).then_some(b'\n'));
        Table { header: None, rows }.write_csv(&mut bytes, call.context).map(|()| bytes)
    })
}

/// The cells of a file's first line, and its last byte.
fn ends(mut file: &File) -> io::Result<(Vec<String>, u8)> {
    let mut last = [0];
    file.seek(SeekFrom::End(-1)).and_then(|_| file.read_exact(&mut last)).and_then(|()| file.rewind())?;
    let mut reader = csv::ReaderBuilder::new().has_headers(false).from_reader(file.take(LONGEST_FIRST_LINE));
    let first = reader.records().next().transpose().or(Err(io::Error::other("it is not text in UTF-8")))?;
    // Spaces after an apostrophe are the name's own.
    let name = |cell: &str| apostrophes::unescape(if cell.starts_with('\'') { cell } else { cell.trim() });
    Ok((first.iter().flatten().map(name).collect(), last[0]))
}

/// The table's rows, with their cells in the order of the file's columns.
fn rows_under(names: &[String], table: &Table, has_names: bool) -> Result<Vec<Array>> {
    let own: Vec<_> = table.header.iter().flatten().map(values::text).collect();
    let in_order: Vec<_> = (0..names.len()).map(Some).collect();
    let missing = own.iter().find(|name| !names.contains(name));
    if own == names {
        return arranged(&table.rows, &in_order);
    }
    if missing.is_none() && !own.is_empty() {
        if !has_names && table.rows.iter().flatten().all(Dynamic::is_string) {
            bail!(
                "the first row could be data, or the file's columns in another order{HINT}give `columns`, or rows that are maps"
            );
        }
        let places: Vec<_> = names.iter().map(|name| own.iter().position(|own| own == name)).collect();
        return arranged(&table.rows, &places);
    }
    let misfit = match missing {
        Some(name) if has_names => format!("its first line has no column `{}`", excerpt(name)),
        _ if table.width() > names.len() => {
            format!("it has {}, and a row has {}", counted(names.len(), "column"), table.width())
        }
        _ => return arranged(table.lines(), &in_order),
    };
    if names.iter().any(|name| name.contains([';', '\t'])) {
        bail!("its columns are not separated by commas");
    }
    bail!("{misfit}{HINT}read_csv and write_csv can give a file more columns")
}

/// From each line, the cells at these places. One that it lacks is empty.
fn arranged<'a>(lines: impl IntoIterator<Item = &'a Array>, places: &[Option<usize>]) -> Result<Vec<Array>> {
    let row = |line: &Array| {
        places
            .iter()
            .map(|place| place.and_then(|place| line.get(place).cloned()).unwrap_or_default())
            .collect()
    };
    lines.into_iter().map(|line| budget::check().map(|()| row(line))).collect()
}
