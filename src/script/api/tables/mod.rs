//! Rows of data: from a sweep, summed up, on the screen, and in CSV and JSON files.

mod apostrophes;
mod appending;
mod columns;
pub(super) mod groups;
mod numerals;
mod reading;
mod records;
mod rows;
mod sweep;

use std::io::Read;
use std::path::{Path, PathBuf};

use rhai::Dynamic;

use self::reading::{Header, Options};
pub(super) use self::rows::Table;
use super::Function;
use crate::budget;
use crate::encoding::decode;
use crate::error::{Error, ErrorKind, Result, bail};
use crate::format::archive::is_pattern_name;
use crate::script::failure::Outcome;
use crate::script::host::Call;
use crate::script::{numbers, values};

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        forms: &["sweep(values, repeats, function)", "sweep(values, repeats, function, path)"],
        about: "Runs a function `repeats` times for every combination of a map's arrays or ranges, as `parallel_map` would, and gives a row for each run. Values that are a model's parameters are set. The function gets a map of the values, `repeat` (from 0) and `seed`, and the row is that with the map that it returns; any other result is named `value`. Repeats are adjacent, and the last key by name varies fastest. `--seed` with a row's seed repeats its draws. A `.csv` file at `path` gets each row as its run ends. Without one, a sweep that is stopped prints its rows as CSV, or at the prompt keeps them in a variable. `--shard 2/8` does that share of the runs, into `rows.2-of-8.csv` for `rows.csv`.",
        example: "let rows = sweep(#{density: [0.2, 0.4]}, 3, |p| { fill(p.density); step(50); #{left: population()} })",
        run: sweep::sweep,
    },
    Function {
        forms: &["a.summarize(keys)"],
        about: "Of rows that are maps, one row for each value of a key, or each combination of an array of keys. It has the number of `runs` and, for each other column of numbers but `repeat` and `seed`, the mean, with its standard error as `NAME_error`. `true` counts as 1 and `false` as 0, and `()` is left out.",
        example: r#"assert_eq([#{t: 1, m: 2}, #{t: 1, m: 4}].summarize("t"), [#{t: 1, runs: 2, m: 3, m_error: 1}])"#,
        run: groups::summarize,
    },
    Function {
        forms: &["table(rows)", "table(rows, columns)"],
        about: "Prints rows in aligned columns, with floats cut to six digits after the point. Rows are arrays, of which a first one of strings is the header, or maps, whose keys come in alphabetical order. An array of names chooses and orders the keys, or heads the arrays. One map, such as a census, makes a row of each key.",
        example: r#"table(["glider", "pulsar"].map(|name| #{name: name, cells: pattern(name).population}), ["name", "cells"])"#,
        run: |call| {
            let text = columns::aligned(&Table::of(call)?, call.context)?;
            call.host.print(if text.is_empty() { "(no rows)" } else { &text });
            Ok(Dynamic::UNIT)
        },
    },
    Function {
        forms: &["write_csv(path, rows)", "write_csv(path, rows, columns)"],
        about: "Writes the rows that `table` takes to a `.csv` file, with numbers in full and `()` as an empty cell. Text that could be taken for a formula, a number or a date gets a `'` before it, which `read_csv` takes away.",
        example: r#"write_csv("sizes.csv", [["name", "cells"], ["glider", 5]])"#,
        run: |call| {
            let table = Table::of(call)?;
            call.write(|file| {
                rows::check_is_csv(file.path())
                    .and_then(|()| file.write(|out| table.write_csv(out, call.context)))
            })
        },
    },
    Function {
        forms: &["append_csv(path, rows)", "append_csv(path, rows, columns)"],
        about: "Adds rows to the end of a `.csv` file, under the columns that its first line names, or starts one as `write_csv` does. One map is one row. The file must be one that the script could replace. Runs of one script can add to it side by side.",
        example: r#"append_csv("found.csv", #{name: "glider", period: 4})"#,
        run: appending::append_csv,
    },
    Function {
        forms: &["read_csv(path)", "read_csv(path, options)"],
        about: "The rows of a CSV file, as maps keyed by the header. Numbers are numbers, and an empty cell is `()`. Options override its guesses: `separator`, `decimal` (`\".\"` or `\",\"`) and `header` (its line's number, or `false` to get arrays).",
        example: r#"write_csv("runs.csv", [#{rule: "B3/S23", n: 4}]); assert_eq(read_csv("runs.csv")[0].n, 4)"#,
        run: |call| {
            let options = csv_options(call)?;
            read(call, |text, warn| reading::rows(text, &options, warn))
        },
    },
    Function {
        forms: &["read_json(path)"],
        about: "The value in a JSON file, with objects as maps and `null` as `()`.",
        example: r#"let settings = #{size: 64}; try { settings += read_json("settings.json") } catch { print("no settings") }"#,
        run: |call| read(call, |text, _| values::parse_json(text)),
    },
    Function {
        forms: &["files(folder)"],
        about: "The sorted paths of a folder's pattern files, known by endings such as `.rle`. Hidden files and subfolders are left out.",
        example: r#"for path in files(".") { print(`${path}: ${read(path).population}`) }"#,
        run: |call| {
            let folder = call.short_text("folder")?;
            let mut paths = call.host.files.borrow_mut().list(folder.as_str().as_ref())?;
            paths.retain(|path| is_pattern_name(path));
            let text = |path: &PathBuf| {
                let warn =
                    || call.host.warn(&format!("{} is left out, as its name is not UTF-8", path.display()));
                path.to_str().map(String::from).ok_or_else(warn).ok()
            };
            Ok(values::array(paths.iter().filter_map(text), Dynamic::from)?)
        },
    },
];

fn csv_options(call: &Call<'_>) -> Result<Options> {
    let mut options = Options::default();
    call.each_option("options", &["separator", "decimal", "header"], &mut |name, value| {
        let text = values::whole_text(value, call.context).unwrap_or_default();
        let sign = <[u8; 1]>::try_from(text.as_bytes()).ok().map(|[sign]| sign);
        let line = numbers::to_i64(value).filter(|line| *line > 0).map(|line| Header::AtLine(line as u64));
        match name {
            "separator" => {
                let sign = sign.filter(|sign| b",;\t|: ".contains(sign));
                options.separator = Some(sign.ok_or("one of \",\", \";\", \"\\t\", \"|\", \":\" and \" \"")?);
            }
            "decimal" => {
                options.decimal =
                    Some(sign.filter(|sign| b".,".contains(sign)).ok_or("\".\" or \",\"")?.into())
            }
            _ => {
                let flag = value
                    .as_bool()
                    .ok()
                    .map(|is_there| if is_there { Header::Found } else { Header::Absent });
                options.header = flag.or(line).ok_or("a line's number, or false")?;
            }
        }
        Ok(())
    })?;
    Ok(options)
}

/// Lets `parse` read the text of the file at `path`, and puts the file's name before its errors and warnings.
fn read(call: &Call<'_>, parse: impl FnOnce(&str, &dyn Fn(String)) -> Result<Dynamic>) -> Outcome {
    let name = call.short_text("path")?;
    let path = Path::new(name.as_str());
    let (file, mut bytes) = (call.host.files.borrow_mut().open(path)?, Vec::new());
    while (&file).take(1 << 20).read_to_end(&mut bytes).map_err(|error| Error::io("read", path, &error))? > 0
    {
        budget::check()?;
        budget::reserve(16 * bytes.len() as u128, || format!("reading {name}"))?;
    }
    let text = decode(&bytes);
    if text.contains('\0') {
        bail!(
            "{name}: it is not text, or is UTF-16 without a byte-order mark; a workbook must first be saved as CSV"
        );
    }
    let value = parse(&text, &|warning| call.host.warn(&format!("{name}: {warning}")));
    Ok(value.map_err(|error| if error.kind() == ErrorKind::Invalid { error.at(&name) } else { error })?)
}
