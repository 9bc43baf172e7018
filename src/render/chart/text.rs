//! A chart in characters. Printed text has no colours, so each series has a mark of its own on its line.

use textwrap::core::display_width;

use super::axis::{Axis, Point, between, marked, stretches};
use super::{Chart, MAX_SERIES};
use crate::budget;
use crate::error::Result;
use crate::geometry::Bitmap;
use crate::render::glyphs::{Density, Paper};
use crate::text::{shorten, wrap};

const MARKS: &[u8; MAX_SERIES] = b"ox*#@%+=ABCDEFGHJKLMNPQR";
const MAX_COLUMNS: usize = 100;
const MAX_ROWS: usize = 17;
const NAME_LENGTH: usize = 16;

impl Chart {
    pub fn text(&self, paper: Paper) -> Result<String> {
        let columns = paper.columns.clamp(24, MAX_COLUMNS) - 1;
        let (title, legend) = (wrap(&self.title, "", columns), self.legend(columns));
        let others = title.lines().count()
            + legend.len()
            + [&self.x_label, &self.y_label].iter().filter(|label| !label.is_empty()).count();
        let room = paper.rows.saturating_sub(others + 3).clamp(5, MAX_ROWS);
        // Each tick falls on a row. Rounding the ends outwards may add two gaps to those asked for.
        let y_axis = Axis::upward(self, (room / 3).max(2));
        let gaps = y_axis.ticks.len().max(2) - 1;
        let rows = ((room - 1) / gaps).max(1) * gaps + 1;
        let margin = y_axis.ticks.iter().map(|(_, label)| label.len()).max().unwrap_or(0);
        let width = columns.saturating_sub(margin + 2).max(10);
        let x_axis = Axis::fitting(self, (width - 1) as f64, |label| {
            display_width(&shorten(label, NAME_LENGTH)) as f64 + 3.0
        });
        let column = |x| x_axis.fraction(x) * (width - 1) as f64;
        let row = |y| (1.0 - y_axis.fraction(y)) * (rows - 1) as f64;

        let [corner, level, notch] = if paper.unicode { ['└', '─', '┬'] } else { ['+', '-', '+'] };
        let centred = |text: &str| {
            " ".repeat(
                (margin + 2 + width / 2)
                    .saturating_sub(display_width(text) / 2)
                    .min(columns.saturating_sub(display_width(text))),
            ) + text
        };
        let mut lines: Vec<String> = title.lines().map(centred).collect();
        lines.extend(wrap(&self.y_label, "", columns).lines().map(String::from));
        let ticks = y_axis.ticks.iter().map(|(value, label)| (row(*value).round() as usize, label.as_str()));
        let plot =
            self.plot((width, rows), paper.unicode, &Vec::from_iter(ticks), |(x, y)| (column(x), row(y)))?;
        lines.extend(plot.into_iter().map(|(axis, curves)| axis + curves.as_str()));
        let (mut base, mut labels) = (vec![level; width], String::new());
        for (value, label) in &x_axis.ticks {
            let (at, label) = (column(*value).round() as usize, shorten(label, NAME_LENGTH));
            base[at] = notch;
            let start = (margin + 2 + at)
                .saturating_sub(display_width(&label) / 2)
                .min(columns.saturating_sub(display_width(&label)));
            if let Some(gap) =
                start.checked_sub(display_width(&labels)).filter(|&gap| gap > 0 || labels.is_empty())
            {
                labels.extend([" ".repeat(gap).as_str(), &label]);
            }
        }
        lines.extend([format!("{:margin$} {corner}{}", "", String::from_iter(base)), labels]);
        lines.extend(
            wrap(&self.x_label, "", columns).lines().chain(legend.iter().map(String::as_str)).map(centred),
        );
        Ok(lines.join("\n"))
    }

    fn legend(&self, columns: usize) -> Vec<String> {
        let mut lines: Vec<String> = Vec::new();
        for (series, &mark) in self.series.iter().zip(MARKS).filter(|(series, _)| !series.name.is_empty()) {
            let entry = format!("{} {}", char::from(mark), shorten(&series.name, columns - 5));
            match lines.last_mut().filter(|line| display_width(line) + 3 + display_width(&entry) <= columns) {
                Some(line) => *line += &format!("   {entry}"),
                None => lines.push(entry),
            }
        }
        lines
    }

    /// Each row's part of the y axis, and of the lines and marks. `ticks` are rows with their labels, and
    /// `place` gives a point's column and row.
    pub fn plot(
        &self,
        (width, rows): (usize, usize),
        unicode: bool,
        ticks: &[(usize, &str)],
        place: impl Fn(Point) -> Point,
    ) -> Result<Vec<(String, String)>> {
        let density = if unicode { Density::Braille } else { Density::Half };
        let (across, down) = density.pixels();
        let (mut bitmap, mut marks) =
            (Bitmap::new(width * across, rows * down), vec![vec![None; width]; rows]);
        let dot = |(column, row): Point| ((column + 0.5) * across as f64, (row + 0.5) * down as f64);
        for (index, (series, &mark)) in self.series.iter().zip(MARKS).enumerate() {
            let paths = stretches(self, series, 0.25, &place)?;
            for pair in paths.iter().filter(|_| !self.is_scattered).flat_map(|path| path.windows(2)) {
                budget::check()?;
                between(dot(pair[0]), dot(pair[1]), 1.0).for_each(|(x, y)| bitmap.light(x as i64, y as i64));
            }
            let has_legend = self.series.iter().any(|series| !series.name.is_empty());
            let spacing = has_legend.then_some((2 * self.series.len()).max(10) as f64);
            for (column, row) in marked(self, index, &paths, if has_legend { width / 3 } else { 0 }, spacing)
            {
                marks[row.round() as usize][column.round() as usize] = Some(char::from(mark));
            }
        }
        let glyph = |column: usize, row: usize| {
            marks[row][column].or_else(|| density.glyph(&bitmap, column, row, unicode)).unwrap_or(' ')
        };
        let margin = ticks.iter().map(|(_, label)| label.len()).max().unwrap_or(0);
        let [tick, upright] = if unicode { ['┤', '│'] } else { ['+', '|'] };
        let line = |row: usize| {
            let (label, sign) =
                ticks.iter().find(|(at, _)| *at == row).map_or(("", upright), |at| (at.1, tick));
            let curves = String::from_iter((0..width).map(|column| glyph(column, row)));
            (format!("{label:>margin$} {sign}"), curves.trim_end().into())
        };
        Ok((0..rows).map(line).collect())
    }
}
