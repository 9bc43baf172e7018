//! A table as aligned text: words to the left, and numbers on their decimal points.

use rhai::{Dynamic, NativeCallContext};
use textwrap::core::display_width;

use super::rows::Table;
use crate::budget;
use crate::error::Result;
use crate::script::{numbers, values};
use crate::text::{one_line, shorten};

const GAP: &str = "  ";
const MAX_CELL_LENGTH: usize = 200;

/// What a column holds, measured in the terminal's columns.
#[derive(Clone, Copy, Default)]
struct Column {
    words: usize,
    /// Of its numbers, before the point and from it on.
    whole: usize,
    fraction: usize,
}

impl Column {
    fn width(self) -> usize {
        self.words.max(self.whole + self.fraction)
    }

    fn pad(self, (text, is_number): &(String, bool)) -> String {
        let room = self.width() - display_width(text);
        let after = match (is_number, self.whole) {
            (true, _) => self.fraction - fraction_width(text),
            (false, 0) => room,
            (false, _) => 0,
        };
        [&" ".repeat(room - after), text.as_str(), &" ".repeat(after)].concat()
    }
}

fn fraction_width(number: &str) -> usize {
    number.find(['.', 'e']).map_or(0, |point| number.len() - point)
}

/// A cell's text, and whether it is a number.
fn shown(cell: &Dynamic, context: &NativeCallContext<'_>) -> Result<(String, bool)> {
    budget::check()?;
    let cell = match cell.as_float() {
        Ok(x) if x.abs() < 1e-3 => format!("{x:.3e}").parse().unwrap_or(x).into(),
        Ok(x) => format!("{x:.6}").parse().unwrap_or(x).into(),
        Err(_) => cell.clone(),
    };
    let (text, is_number) = (values::whole_text(&cell, context)?, numbers::to_f64(&cell).is_some());
    Ok((if is_number { text.into() } else { one_line(&shorten(&text, MAX_CELL_LENGTH)) }, is_number))
}

pub(super) fn aligned(table: &Table, context: &NativeCallContext<'_>) -> Result<String> {
    let lines = table.lines().map(|line| line.iter().map(|cell| shown(cell, context)).collect());
    let lines: Vec<Vec<_>> = lines.collect::<Result<_>>()?;
    let mut columns = vec![Column::default(); table.width()];
    for line in &lines {
        budget::check()?;
        for (column, (text, is_number)) in columns.iter_mut().zip(line) {
            if *is_number {
                column.whole = column.whole.max(text.len() - fraction_width(text));
                column.fraction = column.fraction.max(fraction_width(text));
            } else {
                column.words = column.words.max(display_width(text));
            }
        }
    }
    let width: usize = columns.iter().map(|column| column.width() + GAP.len()).sum();
    budget::reserve(4 * width as u128 * lines.len() as u128, || "the table".into())?;
    let mut text = Vec::new();
    for line in &lines {
        budget::check()?;
        let cells: Vec<_> = columns.iter().zip(line).map(|(column, cell)| column.pad(cell)).collect();
        text.push(cells.join(GAP).trim_end().to_owned());
    }
    if table.header.is_some() {
        text.insert(1, columns.iter().map(|column| "-".repeat(column.width())).collect::<Vec<_>>().join(GAP));
    }
    Ok(text.join("\n"))
}
