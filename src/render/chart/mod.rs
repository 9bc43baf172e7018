//! Line charts, as text, as SVG and as pixels. The last two are drawn from one `Figure`, so they look alike.

mod axis;
mod figure;
mod font;
mod pixels;
mod svg;
#[cfg(test)]
mod tests;
mod text;

pub(crate) use self::font::missing_letter;

/// As many as can be told apart.
pub(crate) const MAX_SERIES: usize = 24;

/// Its texts are single lines without control characters, and any of them may be empty.
#[derive(Default)]
pub(crate) struct Chart {
    pub title: String,
    pub x_label: String,
    pub y_label: String,
    /// Finite, and at least as long as each series.
    pub x: Vec<f64>,
    /// If there are any, they stand for x = 0, 1, 2, ...
    pub x_names: Vec<String>,
    /// At least one value among them is finite.
    pub series: Vec<Series>,
    /// The points are not joined by lines.
    pub is_scattered: bool,
}

pub(crate) struct Series {
    pub name: String,
    /// One that is not finite is a gap.
    pub values: Vec<f64>,
}
