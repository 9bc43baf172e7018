//! A chart in characters. Printed text has no colours, so each series has a mark of its own on its line.

use textwrap::core::display_width;

use super::axis::{Axis, Point, between};
use super::curves::{marked, stretches};
use super::text_frame::{TextFrame, columns, label_room, widest};
use super::{Chart, Kind, MAX_SERIES, Series, text_bars};
use crate::budget;
use crate::error::Result;
use crate::geometry::Bitmap;
use crate::render::glyphs::{Density, Paper};
use crate::text::shorten;

const MARKS: &[u8; MAX_SERIES] = b"ox*#@%+=ABCDEFGHJKLMNPQR";
const MAX_ROWS: usize = 17;

pub(super) fn of(chart: &Chart, paper: Paper) -> Result<String> {
    let signs = match chart.kind {
        Kind::Bars => text_bars::fills(paper.unicode),
        _ => MARKS.map(char::from).into(),
    };
    let frame = TextFrame { captions: &chart.captions, paper, legend: legend(chart, &signs, columns(paper)) };
    if text_bars::are_level(chart) {
        return Ok(text_bars::level(chart, frame));
    }
    let room = frame.room().clamp(5, MAX_ROWS);
    // Each tick falls on a row. Rounding the ends outwards may add two gaps to those asked for.
    let y_axis = chart.y_axis((room / 3).max(2));
    let gaps = y_axis.ticks.len().max(2) - 1;
    let rows =
        if chart.is_log_y || chart.has_snug_y_axis() { room } else { ((room - 1) / gaps).max(1) * gaps + 1 };
    let row = |y| (1.0 - y_axis.fraction(y)) * (rows - 1) as f64;
    let ticks: Vec<_> =
        y_axis.ticks.iter().map(|(value, label)| (row(*value).round() as usize, label.clone())).collect();

    let width = columns(paper).saturating_sub(widest(ticks.iter().map(|(_, label)| label)) + 2).max(10);
    let (x_axes, mut length) = (chart.x_axes(), (width - 1) as f64);
    // Bars are equally wide only if each has a whole number of columns.
    let share = x_axes(2).share(chart.bar_room());
    let bar_columns = (share * length).floor();
    if bar_columns >= 1.0 {
        length = bar_columns / share;
    }
    let x_axis = Axis::fitting(x_axes, !chart.x_names.is_empty(), length, label_room);
    let (column, width) = (|x| x_axis.fraction(x) * length, length.round() as usize + 1);
    let place = |(x, y)| (column(x), row(y));
    let plot = match chart.kind {
        Kind::Bars => text_bars::upright(chart, (width, rows), bar_columns as usize, paper.unicode, place)?,
        _ => chart.curves((width, rows), paper.unicode, place)?,
    };
    Ok(frame.around(&plot, width, &ticks, &x_axis, column))
}

fn legend(chart: &Chart, signs: &[char], columns: usize) -> Vec<String> {
    let mut lines: Vec<String> = Vec::new();
    for (series, sign) in chart.series.iter().zip(signs).filter(|(series, _)| !series.name.is_empty()) {
        let entry = format!("{sign} {}", shorten(&series.name, columns - 5));
        match lines.last_mut().filter(|line| display_width(line) + 3 + display_width(&entry) <= columns) {
            Some(line) => *line += &format!("   {entry}"),
            None => lines.push(entry),
        }
    }
    lines
}

impl Chart {
    /// The rows of lines and marks. `place` gives a point's column and row.
    fn curves(
        &self,
        (width, rows): (usize, usize),
        unicode: bool,
        place: impl Fn(Point) -> Point,
    ) -> Result<Vec<String>> {
        let density = if unicode { Density::Braille } else { Density::Half };
        let (across, down) = density.pixels();
        let (mut bitmap, mut signs) =
            (Bitmap::new(width * across, rows * down), vec![vec![None; width]; rows]);
        let dot = |(column, row): Point| ((column + 0.5) * across as f64, (row + 0.5) * down as f64);
        for series in &self.series {
            self.add_error_bars(series, &mut signs, unicode, &place)?;
        }
        let has_marks = self.has_errors() || self.series.iter().any(|series| !series.name.is_empty());
        for (index, (series, &mark)) in self.series.iter().zip(MARKS).enumerate() {
            let paths = stretches(self, &series.values, 0.25, &place)?;
            for pair in paths.iter().filter(|_| self.kind == Kind::Lines).flat_map(|path| path.windows(2)) {
                budget::check()?;
                between(dot(pair[0]), dot(pair[1]), 1.0).for_each(|(x, y)| bitmap.light(x as i64, y as i64));
            }
            // Dots show the shape of a crowd better than marks do.
            let is_crowd = self.kind == Kind::Points && unicode && !has_marks && series.values.len() > width;
            let spacing = has_marks.then_some((2 * self.series.len()).max(10) as f64);
            for point in marked(self, index, &paths, if has_marks { width / 3 } else { 0 }, spacing) {
                match is_crowd {
                    true => bitmap.light(dot(point).0 as i64, dot(point).1 as i64),
                    false => {
                        signs[point.1.round() as usize][point.0.round() as usize] = Some(char::from(mark))
                    }
                }
            }
        }
        let glyph = |column: usize, row: usize| {
            signs[row][column].or_else(|| density.glyph(&bitmap, column, row, unicode)).unwrap_or(' ')
        };
        let line = |row| String::from_iter((0..width).map(|column| glyph(column, row))).trim_end().into();
        Ok((0..rows).map(line).collect())
    }

    /// Where there are too many to tell apart, some stand for the rest.
    fn add_error_bars(
        &self,
        series: &Series,
        signs: &mut [Vec<Option<char>>],
        unicode: bool,
        place: impl Fn(Point) -> Point,
    ) -> Result<()> {
        let [top, middle, bottom] = if unicode { ['┬', '│', '┴'] } else { ['-', '|', '-'] };
        let (count, width) = (series.errors.len(), signs[0].len());
        let step = if count <= width / 2 { 1 } else { count.div_ceil(width.div_ceil(10)) };
        for (index, ends) in
            (step / 2..count).step_by(step).filter_map(|at| Some((at, series.error_bar(at)?)))
        {
            budget::check()?;
            let cell = |y| place((self.x[index], y));
            let [last, first, own] =
                [ends[0], ends[1], series.values[index]].map(|y| cell(y).1.round() as usize);
            let has_end = !self.is_log_y || ends[0] > 0.0;
            for row in (first..=last).filter(|_| first < last) {
                let sign = match row {
                    _ if row == own => middle,
                    _ if row == first => top,
                    _ if row == last && has_end => bottom,
                    _ => middle,
                };
                signs[row][cell(ends[1]).0.round() as usize] = Some(sign);
            }
        }
        Ok(())
    }
}
