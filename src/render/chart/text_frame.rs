//! What surrounds a plot in characters: its captions and its axes.

use textwrap::core::display_width;

use super::Captions;
use super::axis::Axis;
use crate::render::glyphs::Paper;
use crate::text::{shorten, wrap};

const MAX_COLUMNS: usize = 100;
const NAME_LENGTH: usize = 16;

/// A row's number, and the label of its tick.
pub(super) type RowTick = (usize, String);

pub(super) struct TextFrame<'a> {
    pub captions: &'a Captions,
    pub paper: Paper,
    /// The lines at the very bottom.
    pub legend: Vec<String>,
}

/// The columns that a chart may take.
pub(super) fn columns(paper: Paper) -> usize {
    paper.columns.clamp(24, MAX_COLUMNS) - 1
}

pub(super) fn short_name(name: &str) -> String {
    shorten(name, NAME_LENGTH).into()
}

/// The room that a label takes on the x axis.
pub(super) fn label_room(label: &str) -> f64 {
    display_width(&short_name(label)) as f64 + 3.0
}

pub(super) fn widest<'a>(labels: impl IntoIterator<Item = &'a String>) -> usize {
    labels.into_iter().map(|label| display_width(label)).max().unwrap_or(0)
}

/// The y axis beside each of so many rows.
pub(super) fn left_side(ticks: &[RowTick], rows: usize, unicode: bool) -> Vec<String> {
    let margin = widest(ticks.iter().map(|(_, label)| label));
    let [tick, upright] = if unicode { ['┤', '│'] } else { ['+', '|'] };
    let side = |row: usize| {
        let (label, sign) = ticks.iter().find(|(at, _)| *at == row).map_or(("", upright), |at| (&at.1, tick));
        format!("{}{label} {sign}", " ".repeat(margin - display_width(label)))
    };
    (0..rows).map(side).collect()
}

impl TextFrame<'_> {
    /// The rows that are left for the plot.
    pub fn room(&self) -> usize {
        let Captions { title, x_label, y_label } = self.captions;
        let lines = [title, x_label, y_label].map(|text| wrap(text, "", columns(self.paper)).lines().count());
        self.paper.rows.saturating_sub(lines.iter().sum::<usize>() + self.legend.len() + 3)
    }

    /// Around a `plot` that is so wide. The x axis is the row after its last, and can have a tick too. `column`
    /// says where a value lies on it.
    pub fn around(
        &self,
        plot: &[String],
        width: usize,
        ticks: &[RowTick],
        x_axis: &Axis,
        column: impl Fn(f64) -> f64,
    ) -> String {
        let (columns, unicode) = (columns(self.paper), self.paper.unicode);
        let mut sides = left_side(ticks, plot.len() + 1, unicode);
        let mut foot = sides.pop().unwrap_or_default();
        let margin = display_width(&foot);
        let start = |text: &str, middle: usize| {
            (margin + middle)
                .saturating_sub(display_width(text) / 2)
                .min(columns.saturating_sub(display_width(text)))
        };
        let centred = |text: &str| " ".repeat(start(text, width / 2)) + text;
        let mut lines: Vec<String> = wrap(&self.captions.title, "", columns).lines().map(centred).collect();
        lines.extend(wrap(&self.captions.y_label, "", columns).lines().map(String::from));
        lines.extend(sides.into_iter().zip(plot).map(|(side, row)| side + row.trim_end()));

        let [corner, level, notch] = if unicode { ['└', '─', '┬'] } else { ['+', '-', '+'] };
        let (mut base, mut labels) = (vec![level; width], String::new());
        for (value, label) in &x_axis.ticks {
            let (at, label) = ((column(*value).round() as usize).min(width - 1), short_name(label));
            base[at] = notch;
            let gap = start(&label, at).checked_sub(display_width(&labels));
            if let Some(gap) = gap.filter(|&gap| gap > 0 || labels.is_empty()) {
                labels.extend([" ".repeat(gap).as_str(), &label]);
            }
        }
        foot.pop();
        foot.extend([corner].into_iter().chain(base));
        lines.extend([foot, labels]);
        let x_label = wrap(&self.captions.x_label, "", columns);
        lines.extend(x_label.lines().chain(self.legend.iter().map(String::as_str)).map(centred));
        lines.join("\n")
    }
}
