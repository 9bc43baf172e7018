//! Charts and heatmaps, as text, as SVG and as pixels. The last two are drawn from one `Figure`, so they look alike.

mod axis;
mod curves;
mod figure;
mod font;
mod heatmap;
mod layout;
mod pixels;
mod svg;
#[cfg(test)]
mod tests;
mod text;
mod text_bars;
mod text_frame;

pub(crate) use self::figure::{Figure, Plot};
pub(crate) use self::heatmap::{Heatmap, Side};

/// As many as can be told apart.
pub(crate) const MAX_SERIES: usize = 24;

/// Single lines without control characters. Any of them may be empty.
#[derive(Clone, Default)]
pub(crate) struct Captions {
    pub title: String,
    pub x_label: String,
    pub y_label: String,
}

/// What lies on a logarithmic axis is above 0.
#[derive(Default)]
pub(crate) struct Chart {
    pub captions: Captions,
    /// Finite, and at least as long as each series.
    pub x: Vec<f64>,
    /// If there are any, they stand for x = 0, 1, 2, ...
    pub x_names: Vec<String>,
    /// At least one value among them is finite.
    pub series: Vec<Series>,
    pub kind: Kind,
    pub is_log_x: bool,
    pub is_log_y: bool,
    /// Lines go on past missing values.
    pub joins_gaps: bool,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub(crate) enum Kind {
    #[default]
    Lines,
    Points,
    Bars,
}

#[derive(Default)]
pub(crate) struct Series {
    pub name: String,
    /// One that is not finite is a gap.
    pub values: Vec<f64>,
    /// How far each value's error bar reaches each way, if the series has such bars.
    pub errors: Vec<f64>,
}

impl Series {
    /// The lower and the upper end of a value's error bar, if it has one.
    fn error_bar(&self, index: usize) -> Option<[f64; 2]> {
        let (value, error) = (self.values.get(index)?, self.errors.get(index)?);
        (value.is_finite() && *error > 0.0)
            .then(|| [(value - error).max(f64::MIN), (value + error).min(f64::MAX)])
    }
}
