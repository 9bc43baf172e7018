//! Splitting CSV into cells, and finding out what separates them.

use std::collections::BTreeMap;

use super::apostrophes::is_escaped;
use crate::budget;
use crate::error::{Error, Result, bail};

/// The earlier wins a tie, since commas also stand in numbers and sentences.
const SEPARATORS: [u8; 4] = *b"\t;,|";

/// How many records are looked at to tell the separator and the header.
pub(super) const SAMPLE: usize = 200;

const LINE_ENDS: [char; 2] = ['\n', '\r'];

/// A last line that no file has. An open quote swallows it.
const END: &str = "\0";

pub(super) struct Record {
    pub line: u64,
    /// Without the spaces around them, unless they are escaped.
    pub cells: Vec<String>,
}

impl Record {
    /// The number of cells up to the last that is not empty.
    pub fn extent(&self) -> usize {
        self.cells.iter().rposition(|cell| !cell.is_empty()).map_or(0, |last| last + 1)
    }
}

/// The separator, and the records that are not blank.
pub(super) fn split(text: &str, separator: Option<u8>) -> Result<(u8, Vec<Record>)> {
    let first = text.split(LINE_ENDS).next().unwrap_or_default();
    let declared = match first.trim_start_matches('"').as_bytes() {
        [s, e, p, b'=', sign, ..] if [*s, *e, *p].eq_ignore_ascii_case(b"sep") && sign.is_ascii() => {
            Some(*sign)
        }
        _ => None,
    };
    let text = format!("{}\n{END}", &text[declared.map_or(0, |_| first.len())..]);
    let separator = separator.or(declared).map_or_else(|| likely_separator(&text), Ok)?;
    let mut records = records(&text, separator, usize::MAX)?;
    match records.pop() {
        Some(last) if last.cells != [END] => bail!("line {}: a quotation mark is never closed", last.line),
        _ => Ok((separator, records)),
    }
}

fn records(text: &str, separator: u8, limit: usize) -> Result<Vec<Record>> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(separator)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut records, mut line, mut counted) = (Vec::new(), 1, 0);
    for found in reader.records().take(limit) {
        let found = found.map_err(|error| Error::invalid(error.to_string()))?;
        budget::check()?;
        budget::reserve(128 * found.len() as u128, || "a row of the table".into())?;
        // The reader's position is before the blank lines that it has passed over.
        let rest =
            text[found.position().map_or(0, |start| start.byte() as usize)..].trim_start_matches(LINE_ENDS);
        line += with_line_feeds(&text[counted..text.len() - rest.len()]).matches('\n').count() as u64;
        counted = text.len() - rest.len();
        let record = Record { line, cells: found.iter().map(trimmed).collect() };
        // A table that was copied from a post may still have its fences.
        let is_fence = record.extent() == 1 && record.cells[0].starts_with("```");
        // This is how `write_csv` keeps a row that is empty.
        let is_gap =
            rest.strip_prefix("\"\"").is_some_and(|rest| rest.trim_start_matches(',').starts_with(LINE_ENDS));
        records.extend(((record.extent() > 0 || is_gap) && !is_fence).then_some(record));
    }
    Ok(records)
}

/// The reader leaves the quotes on a cell that was typed with a space before them.
fn trimmed(cell: &str) -> String {
    if is_escaped(cell) {
        return cell.into();
    }
    let quoted = || cell.strip_prefix(' ')?.trim().strip_prefix('"')?.strip_suffix('"');
    with_line_feeds(quoted().unwrap_or(cell).trim())
}

fn with_line_feeds(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// The commonest of the counts above 1, and how often it occurs.
pub(super) fn usual_width(widths: impl Iterator<Item = usize>) -> (usize, usize) {
    let mut tally = BTreeMap::new();
    widths.filter(|&width| width > 1).for_each(|width| *tally.entry(width).or_insert(0) += 1);
    tally.into_iter().max_by_key(|&(_, times)| times).unwrap_or((1, 0))
}

/// The one that divides most lines, and most of them alike.
fn likely_separator(text: &str) -> Result<u8> {
    let mut best = (0, b',');
    let is_outside_quotes = |sign: &u8| text.split('"').step_by(2).any(|part| part.as_bytes().contains(sign));
    for separator in SEPARATORS.into_iter().filter(is_outside_quotes) {
        let sample = records(text, separator, SAMPLE)?;
        if separator == b',' && is_one_column_of_decimals(&sample) {
            return Ok(b';');
        }
        let widths = sample.iter().map(|record| record.cells.len());
        let score = widths.clone().filter(|&width| width > 1).count() + usual_width(widths).1;
        if score > best.0 {
            best = (score, separator);
        }
    }
    Ok(best.1)
}

/// A heading, and then lines such as `0,25`.
fn is_one_column_of_decimals(sample: &[Record]) -> bool {
    let is_digits = |cell: &String| cell.trim_end_matches(['%', ' ']).parse::<i64>().is_ok();
    let divided: Vec<_> = sample.iter().filter(|record| record.cells.len() > 1).collect();
    sample.first().is_some_and(|heading| {
        heading.cells.len() == 1 && !heading.cells[0].contains(SEPARATORS.map(char::from))
    }) && !divided.is_empty()
        && divided.iter().all(|record| record.cells.len() == 2 && record.cells.iter().all(is_digits))
}
