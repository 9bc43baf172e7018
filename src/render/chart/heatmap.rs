//! [`Heatmap`]: rows of numbers as colours or shades, with axes and a colour bar.

use super::axis::{Axis, Span};
use super::figure::{
    Anchor, Figure, Frame, INK, MARGIN, Pixels, Plot, Shape, TICK_SIZE, WIDTH, Words, fitting_x_axis,
    room_beside, sharp,
};
use super::pixels::covered;
use super::text_frame::{TextFrame, columns, label_room, short_name, widest};
use super::{Captions, font};
use crate::budget;
use crate::error::Result;
use crate::render::Rgb;
use crate::render::drawable::SIGNS;
use crate::render::glyphs::Paper;
use crate::render::scale::{brief, exact, figures_for, rounded};
use crate::text::shorten;

const HEIGHT: f64 = 400.0;
/// Cells stop being square where a side would be shorter than this.
const SHORTEST_SIDE: f64 = 240.0;
const BAR_GAP: f64 = 18.0;
const BAR_WIDTH: f64 = 16.0;
const WHITE: Rgb = [255; 3];

const MAX_TEXT_ROWS: usize = 40;

pub(crate) struct Heatmap {
    pub captions: Captions,
    /// What the colours measure.
    pub label: String,
    /// From the left, and from the top.
    pub x: Side,
    pub y: Side,
    /// Row by row. One that is not finite is left blank, but not all are.
    pub values: Vec<f64>,
    /// From the least value to the most.
    pub colours: Vec<Rgb>,
    /// The values at the ends of the colours, if they are not to follow the data.
    pub range: Option<[f64; 2]>,
    /// Then the values and the range are above 0.
    pub is_log: bool,
    /// The cells are a picture's, and are best shown square.
    pub is_picture: bool,
}

/// The columns or the rows. There is at least one.
pub(crate) struct Side {
    pub names: Vec<String>,
    pub is_numeric: bool,
}

impl Side {
    fn len(&self) -> usize {
        self.names.len()
    }

    fn axis(&self, gaps: usize) -> Axis {
        if self.is_numeric { Axis::numbered(&self.names, gaps) } else { Axis::named(&self.names, gaps) }
    }

    /// How many of its labels could not be guessed from their neighbours.
    fn words(&self) -> usize {
        if self.is_numeric { 0 } else { self.len() }
    }
}

/// To three figures, unless it is whole or the span is too narrow for so few.
fn short(value: f64, span: Span) -> String {
    let figures = figures_for(span.high, span.high - span.low) + 1;
    match figures {
        ..=3 if value.fract() == 0.0 => brief(value + 0.0),
        _ => exact(rounded(value + 0.0, figures.max(3))),
    }
}

impl Heatmap {
    fn span(&self) -> Span {
        match self.range {
            Some([low, high]) => Span { low, high, is_whole: false, is_log: self.is_log },
            None => Span::of(self.values.iter().copied(), self.is_log),
        }
    }

    /// The cells' width and height on a page where they can be so wide.
    fn size(&self, room: f64) -> (f64, f64) {
        let (columns, rows) = (self.x.len() as f64, self.y.len() as f64);
        if !self.is_picture {
            return (room, HEIGHT.min(rows * 90.0).max(SHORTEST_SIDE));
        }
        let side = (room / columns).min(HEIGHT / rows);
        // Half a unit is a pixel of a PNG, and cells look alike if each has a whole number of those.
        let side = if side >= 2.0 { (side * 2.0).floor() / 2.0 } else { side };
        ((side * columns).max(SHORTEST_SIDE), (side * rows).max(SHORTEST_SIDE))
    }

    /// Writes the values on their cells, if all have room.
    fn add_values(&self, figure: &mut Figure, frame: Frame, colours: &[Rgb]) {
        let (width, height) = (frame.width() / self.x.len() as f64, frame.height() / self.y.len() as f64);
        let shown = || self.values.iter().enumerate().filter(|(_, value)| value.is_finite());
        let span = self.span();
        if height < 2.0 * TICK_SIZE
            || !shown().all(|(_, &value)| font::width(&short(value, span), TICK_SIZE) + 16.0 <= width)
        {
            return;
        }
        for (index, &value) in shown() {
            let (column, row) = ((index % self.x.len()) as f64, (index / self.x.len()) as f64);
            let at = (frame.left + (column + 0.5) * width, frame.top + (row + 0.5) * height + 4.5);
            let [red, green, blue] = colours[index].map(f64::from);
            let colour = if 0.3 * red + 0.59 * green + 0.11 * blue > 135.0 { INK } else { WHITE };
            figure.add_words(Words { colour, ..Words::small(&short(value, span), at, Anchor::Middle) });
        }
    }

    /// The mean of the cells under one character of so many.
    fn mean_at(&self, (column, row): (usize, usize), (width, rows): (usize, usize)) -> Option<f64> {
        let (columns, rows) = (covered(column, width, self.x.len()), covered(row, rows, self.y.len()));
        let cells = rows.flat_map(|row| &self.values[row * self.x.len()..][columns.clone()]);
        let cells = cells.filter(|value| value.is_finite());
        let count = cells.clone().count() as f64;
        (count > 0.0).then(|| cells.map(|value| value / count).sum())
    }

    /// The plot's columns and rows in text. Each cell gets a whole number of them, if it gets one.
    fn text_size(&self, width: usize, rows: usize) -> (usize, usize) {
        let whole = |room: usize, cells: usize, most: usize| {
            if room < cells { room } else { (room / cells).min(most) * cells }
        };
        let (across, down) = (self.x.len(), self.y.len());
        let rows = whole(rows, down, if down <= 6 { 3 } else { 1 });
        // A character is twice as high as it is wide.
        let square = (2 * rows * across).div_ceil(down).max(24);
        (whole(if self.is_picture && across > 10 { width.min(square) } else { width }, across, 12), rows)
    }
}

impl Plot for Heatmap {
    fn figure(&self) -> Result<Figure> {
        let scale = Axis::over(self.span(), 7, if self.range.is_some() { 0.0 } else { 0.3 });
        let y_gaps =
            |height: f64| (height / if self.y.is_numeric { 36.0 } else { TICK_SIZE + 2.0 }) as usize - 1;
        let beside = BAR_GAP + BAR_WIDTH + room_beside(&scale, &self.label);
        let y_axis = self.y.axis(y_gaps(self.size(WIDTH - beside - 80.0).1)).reversed();
        let left = room_beside(&y_axis, &self.captions.y_label);
        let (width, height) = self.size(WIDTH - beside - left);
        let page = (left + width + beside).ceil();
        let mut figure = Figure::titled(&self.captions.title, page, left + width / 2.0);
        let top = figure.height + 6.0;
        let frame = Frame { left, top, right: left + width, bottom: top + height };

        budget::reserve(3 * self.values.len() as u128, || "the heatmap".into())?;
        let colour = |&value: &f64| match value.is_finite() {
            true => self.colours[(scale.fraction(value) * (self.colours.len() - 1) as f64).round() as usize],
            false => WHITE,
        };
        let colours: Vec<_> =
            self.values.iter().map(|value| budget::check().map(|()| colour(value))).collect::<Result<_>>()?;
        self.add_values(&mut figure, frame, &colours);
        figure
            .shapes
            .insert(0, Shape::Image(Pixels { width: self.x.len(), height: self.y.len(), colours }, frame));

        let start = frame.right.round() + BAR_GAP;
        let (bar, colours) =
            (Frame { left: start, right: start + BAR_WIDTH, ..frame }, self.colours.iter().rev());
        figure.shapes.push(Shape::Image(
            Pixels { width: 1, height: colours.len(), colours: colours.copied().collect() },
            bar,
        ));
        figure.add_upright_ticks(bar, &scale, bar.right, 1.0);
        for Frame { left, top, right, bottom } in [frame, bar] {
            let corners = [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)];
            figure.add_rules(vec![corners.map(|(x, y)| (sharp(x), sharp(y))).into()]);
        }
        figure.add_words(Words::label(
            &self.label,
            (page - MARGIN - 2.0, frame.up(0.5)),
            height + 40.0,
            true,
        ));
        figure.add_axes(
            frame,
            &fitting_x_axis(|gaps| self.x.axis(gaps), self.x.words(), width),
            &y_axis,
            &self.captions,
        );
        Ok(figure)
    }

    fn text(&self, paper: Paper) -> Result<String> {
        let (span, signs) =
            (self.span(), Vec::from_iter((if paper.unicode { "·░▒▓█" } else { SIGNS }).chars()));
        let scale = Axis::over(span, 2, 0.0);
        let (low, high) = (scale.fraction(span.low), scale.fraction(span.high));
        let sign = |value| {
            let share = if high > low { (scale.fraction(value) - low) / (high - low) } else { 0.5 };
            signs[((share * signs.len() as f64) as usize).min(signs.len() - 1)]
        };
        let bar = String::from_iter(signs.iter().flat_map(|&sign| [sign; 3]));
        let key = format!(
            "{} {bar} {}{}",
            short(span.low, span),
            short(span.high, span),
            if self.is_log { " (logarithmic)" } else { "" }
        );
        let key =
            if span.low == span.high { format!("{} {}", sign(span.low), short(span.low, span)) } else { key };
        let legend = vec![format!("{}  {key}", shorten(&self.label, 24)).trim().into()];
        let frame = TextFrame { captions: &self.captions, paper, legend };

        let room = frame.room().clamp(5, MAX_TEXT_ROWS);
        let rows = self.text_size(1, room).1;
        let y_axis = self.y.axis(if self.y.is_numeric && self.y.len() > 12 { rows / 3 } else { rows - 1 });
        let tick =
            |(at, name): &(f64, String)| ((y_axis.fraction(*at) * rows as f64) as usize, short_name(name));
        let ticks: Vec<_> = y_axis.ticks.iter().map(tick).collect();
        let margin = widest(ticks.iter().map(|(_, label)| label)) + 2;
        let (width, _) = self.text_size(columns(paper).saturating_sub(margin).max(10), room);
        let mut plot = Vec::new();
        for row in 0..rows {
            budget::check()?;
            plot.push(Vec::from_iter(
                (0..width).map(|column| self.mean_at((column, row), (width, rows)).map_or(' ', sign)),
            ));
        }
        let (across, down) = (width / self.x.len(), rows / self.y.len());
        let shown = || self.values.iter().enumerate().filter(|(_, value)| value.is_finite());
        if down > 0 && shown().all(|(_, &value)| short(value, span).len() + 6 <= across) {
            for (index, &value) in shown() {
                let text = format!(" {} ", short(value, span));
                let start = index % self.x.len() * across + (across - text.len()) / 2;
                plot[index / self.x.len() * down + down / 2].splice(start..start + text.len(), text.chars());
            }
        }
        let x_axis = Axis::fitting(|gaps| self.x.axis(gaps), !self.x.is_numeric, width as f64, label_room);
        let plot: Vec<_> = plot.iter().map(String::from_iter).collect();
        Ok(frame.around(&plot, width, &ticks, &x_axis, |at| (x_axis.fraction(at) * width as f64).floor()))
    }
}
