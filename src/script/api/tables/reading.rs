//! CSV as a script's values: finding the header, and telling numbers from text.

use std::collections::BTreeSet;

use rhai::{Array, Dynamic};

use super::apostrophes;
use super::numerals::{evident_mark, number};
use super::records::{self, Record, SAMPLE, usual_width};
use crate::budget;
use crate::error::{Result, bail};
use crate::script::failure::HINT;
use crate::script::values;
use crate::text::{counted, excerpt};

#[derive(Default)]
pub(super) struct Options {
    pub separator: Option<u8>,
    pub decimal: Option<char>,
    pub header: Header,
}

#[derive(Clone, Copy, Default)]
pub(super) enum Header {
    #[default]
    Found,
    AtLine(u64),
    Absent,
}

pub(super) fn rows(text: &str, options: &Options, warn: &dyn Fn(String)) -> Result<Dynamic> {
    let (separator, mut records) = records::split(text, options.separator)?;
    let place = match options.header {
        Header::Found => (!records.is_empty()).then(|| find_header(&records, warn)).transpose()?,
        Header::AtLine(line) => match records.iter().position(|record| record.line == line) {
            None => bail!("line {line} is blank or missing, so it cannot be the header"),
            place => place,
        },
        Header::Absent => None,
    };
    let header = place.and_then(|place| records.drain(..=place).next_back());
    let marks = Marks::of(&records, separator, options.decimal)?;
    let names = header.as_ref().map(|header| names(header, &records)).transpose()?;
    warn_of_odd_rows(&records, warn)?;
    let row = |record: &Record| -> Result<Dynamic> {
        budget::check()?;
        let value = |column: usize| budget::check().and_then(|()| marks.value(record, column));
        let Some(names) = &names else {
            return (0..record.cells.len()).map(value).collect::<Result<Array>>().map(Dynamic::from);
        };
        let entries = names.iter().map(|(column, name)| Ok((name.into(), value(*column)?)));
        Ok(values::map_from(entries.collect::<Result<_>>()?).into())
    };
    records.iter().map(row).collect::<Result<Array>>().map(Dynamic::from)
}

fn is_number(cell: &str) -> bool {
    number(cell, '.').or_else(|| number(cell, ',')).is_some()
}

/// What programs write for a float that is not finite.
fn named_float(cell: &str) -> Option<f64> {
    let cell = cell.strip_prefix('\'').filter(|rest| rest.starts_with('-')).unwrap_or(cell);
    cell.parse()
        .ok()
        .filter(|_| ["NaN", "nan", "inf", "-inf", "Inf", "-Inf", "Infinity", "-Infinity"].contains(&cell))
}

/// Units, totals and stray words are kept, but would spoil a sum.
fn warn_of_odd_rows(records: &[Record], warn: &dyn Fn(String)) -> Result<()> {
    // For each column, how many more numbers than words it has, and its first word.
    let mut columns = vec![(0_i64, None); records.iter().map(Record::extent).max().unwrap_or(0)];
    for record in records {
        for ((lead, first_word), cell) in
            columns.iter_mut().zip(&record.cells).filter(|(_, cell)| !cell.is_empty())
        {
            budget::check()?;
            if is_number(cell) || named_float(cell).is_some() {
                *lead += 1;
            } else {
                *lead -= 1;
                first_word.get_or_insert((record.line, cell));
            }
        }
    }
    for (line, word) in columns.into_iter().filter(|(lead, _)| *lead > 0).filter_map(|(_, word)| word).take(5)
    {
        warn(format!("line {line}: `{}` stays text, in a column of numbers", excerpt(word)));
    }
    let is_total = |record: &&Record| {
        ["total", "totals", "sum"].contains(&record.cells[0].to_lowercase().trim_end_matches(':'))
    };
    if let Some(last) = records.last().filter(is_total) {
        warn(format!("line {} looks like a total, and is read as a row; pop() takes it off", last.line));
    }
    Ok(())
}

/// Titles and notes above the header are narrower than the table, or start with `# `.
fn find_header(records: &[Record], warn: &dyn Fn(String)) -> Result<usize> {
    let is_marked = |record: &Record| record.cells[0].starts_with("# ");
    let width =
        usual_width(records.iter().filter(|record| !is_marked(record)).take(SAMPLE).map(Record::extent)).0;
    let is_comment = |record: &Record| is_marked(record) && !record.cells[0].starts_with("# of ");
    let start = records.iter().position(|record| !is_comment(record)).unwrap_or(0);
    let mut place = start + records[start..].iter().position(|record| record.extent() >= width).unwrap_or(0);
    // If that holds numbers it is a row, and the header above it is short of names.
    let is_header_like = |record: &Record| record.extent() > 1 || is_comment(record);
    if place > 0
        && is_header_like(&records[place - 1])
        && records[place].cells.iter().any(|cell| is_number(cell))
    {
        place -= 1;
        if !is_comment(&records[place]) {
            warn(format!(
                "line {} is taken for the header; if it is a title, give the option #{{header: {}}}",
                records[place].line,
                records[place + 1].line
            ));
        }
    }
    let (header, line) = (&records[place], records[place].line);
    if header.cells.iter().all(|cell| cell.is_empty() || is_number(cell)) {
        bail!(
            "line {line} holds only numbers, so it may be a row or the header{HINT}the option #{{header: false}} or #{{header: {line}}} says which"
        );
    }
    if records[start.min(place)..place].iter().any(|record| record.extent() > 1)
        || (place > 0 && width > 1 && records[place - 1].extent() == width)
    {
        warn(format!(
            "line {line} is taken for the header, and the lines above it are left out; an option such as #{{header: {line}}} settles that"
        ));
    }
    Ok(place)
}

/// Each column that has a name or a value, with a name that no other has.
fn names(header: &Record, records: &[Record]) -> Result<Vec<(usize, String)>> {
    let mut is_used: Vec<bool> = header.cells.iter().map(|name| !name.is_empty()).collect();
    for record in records {
        budget::check()?;
        if record.extent() > header.cells.len() {
            bail!(
                "line {}: there are {}, but the header on line {} has {}{HINT}a cell with the separator in it needs quotes, and a header below a title the option #{{header: LINE}}",
                record.line,
                counted(record.extent(), "cell"),
                header.line,
                header.cells.len()
            );
        }
        is_used.iter_mut().zip(&record.cells).for_each(|(is_used, cell)| *is_used |= !cell.is_empty());
    }
    let (mut taken, mut names) = (BTreeSet::new(), Vec::new());
    for (column, name) in header.cells.iter().enumerate().filter(|(column, _)| is_used[*column]) {
        budget::check()?;
        let mut name =
            if name.is_empty() { format!("column_{}", column + 1) } else { apostrophes::unescape(name) };
        while !taken.insert(name.clone()) {
            name += &format!("_{}", column + 1);
        }
        names.push((column, name));
    }
    Ok(names)
}

/// What is known of the decimal mark, which decides whether `1,234` is more than a thousand.
struct Marks {
    chosen: Option<char>,
    /// For each column, how many more of its numbers need a point than a comma.
    leads: Vec<i64>,
    lead_in_file: i64,
    /// Whether a column has numbers with points, and none that needs a decimal comma.
    has_bare_points: bool,
    separator: u8,
}

impl Marks {
    fn of(records: &[Record], separator: u8, chosen: Option<char>) -> Result<Self> {
        let mut leads = vec![0; records.iter().map(|record| record.cells.len()).max().unwrap_or(0)];
        for (column, cell) in records.iter().flat_map(|record| record.cells.iter().enumerate()) {
            budget::check()?;
            leads[column] += evident_mark(cell).map_or(0, |mark| if mark == '.' { 1 } else { -1 });
        }
        let has_bare_points = records
            .iter()
            .flat_map(|record| record.cells.iter().zip(&leads))
            .any(|(cell, &lead)| lead >= 0 && cell.contains('.') && !cell.contains(',') && is_number(cell));
        Ok(Self { chosen, lead_in_file: leads.iter().sum(), has_bare_points, leads, separator })
    }

    fn value(&self, record: &Record, column: usize) -> Result<Dynamic> {
        let cell = record.cells.get(column).map_or("", String::as_str);
        if cell.is_empty() {
            return Ok(Dynamic::UNIT);
        }
        let mark = self.chosen.map_or_else(|| self.mark(cell, record.line, column), Ok)?;
        let flag = || [true, false].into_iter().find(|flag| cell.eq_ignore_ascii_case(&flag.to_string()));
        Ok(number(cell, mark)
            .or_else(|| named_float(cell).map(Dynamic::from))
            .or_else(|| flag().map(Dynamic::from))
            .unwrap_or_else(|| apostrophes::unescape(cell).into()))
    }

    fn mark(&self, cell: &str, line: u64, column: usize) -> Result<char> {
        match evident_mark(cell) {
            // Among decimal points and separating commas, "3,4" is a list.
            Some(',') if self.separator == b',' && (self.lead_in_file >= 0 || self.has_bare_points) => {
                return Ok('.');
            }
            Some(mark) => return Ok(mark),
            None if !cell.contains(['.', ',']) || !is_number(cell) => return Ok('.'),
            None if self.separator == b',' && !cell.contains(',') && self.leads[column] >= 0 => {
                return Ok('.');
            }
            None => {}
        }
        if let Some(lead) = [self.leads[column], self.lead_in_file].into_iter().find(|&lead| lead != 0) {
            return Ok(if lead > 0 { '.' } else { ',' });
        }
        let (cell, advice) = (
            excerpt(cell),
            "the option #{decimal: \".\"} or #{decimal: \",\"} says which is the decimal mark",
        );
        match (self.separator, cell.contains(',')) {
            // Semicolons are what a spreadsheet turns to when the comma is its decimal mark.
            (b';', true) => Ok(','),
            (b';', false) | (_, true) => {
                bail!("line {line}: {cell} could be a fraction or a number of thousands{HINT}{advice}")
            }
            (_, false) => Ok('.'),
        }
    }
}
