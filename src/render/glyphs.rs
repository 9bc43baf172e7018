//! Cells as characters.

use std::collections::BTreeSet;

use crate::geometry::Bitmap;
use crate::pattern::Pattern;
use crate::text::{grouped, one_line};
use crate::tree::Window;

/// How many pixels share a character.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Density {
    /// One pixel is two characters wide, which looks square.
    Wide,
    /// One pixel is one character.
    Single,
    /// Two pixels, one above the other.
    Half,
    /// Two across and four down.
    Braille,
}

impl Density {
    /// The pixels across and down in one glyph.
    pub fn pixels(self) -> (usize, usize) {
        match self {
            Self::Wide | Self::Single => (1, 1),
            Self::Half => (1, 2),
            Self::Braille => (2, 4),
        }
    }

    /// The columns that one glyph takes.
    pub fn columns(self) -> usize {
        if self == Self::Wide { 2 } else { 1 }
    }

    /// The pixels across and down in this many columns and rows.
    pub fn capacity(self, columns: usize, rows: usize) -> (usize, usize) {
        (columns / self.columns() * self.pixels().0, rows * self.pixels().1)
    }

    /// The character for a place in the picture, or `None` if nothing there is lit.
    pub fn glyph(self, bitmap: &Bitmap, column: usize, row: usize, unicode: bool) -> Option<char> {
        const DOTS: [(usize, usize); 8] = [(0, 0), (0, 1), (0, 2), (1, 0), (1, 1), (1, 2), (0, 3), (1, 3)];
        let (across, down) = self.pixels();
        let is_lit = |&(_, &(x, y)): &(usize, &(usize, usize))| {
            x < across && y < down && bitmap.get(column * across + x, row * down + y)
        };
        let dots: usize = DOTS.iter().enumerate().filter(is_lit).map(|(dot, _)| 1 << dot).sum();
        match (self, unicode) {
            _ if dots == 0 => None,
            (Self::Wide, true) => Some('█'),
            (Self::Wide, false) => Some('#'),
            (Self::Single, _) => Some('O'),
            (Self::Half, true) => Some(['▀', '▄', '█'][dots - 1]),
            (Self::Half, false) => Some(['\'', '.', ':'][dots - 1]),
            (Self::Braille, true) => char::from_u32(0x2800 + dots as u32),
            (Self::Braille, false) => Some(['.', ':', '*', '#'][(dots.count_ones() as usize - 1) / 2]),
        }
    }

    pub fn lines(self, bitmap: &Bitmap, unicode: bool) -> Vec<String> {
        let blank = match (self, unicode) {
            (Self::Wide, true) => "· ",
            (Self::Wide, false) => ". ",
            (Self::Single, _) => ".",
            _ => " ",
        };
        let line = |row| {
            let glyphs = (0..bitmap.width.div_ceil(self.pixels().0))
                .map(|column| self.glyph(bitmap, column, row, unicode));
            glyphs
                .map(|glyph| glyph.map_or(blank.into(), |glyph| glyph.to_string().repeat(self.columns())))
                .collect::<String>()
        };
        (0..bitmap.height.div_ceil(self.pixels().1)).map(|row| line(row).trim_end().to_owned()).collect()
    }
}

/// The room that printed pictures have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Paper {
    pub columns: usize,
    pub rows: usize,
    /// Otherwise, pictures are of `.` and `O`, which `pattern(text)` reads back.
    pub unicode: bool,
}

impl Paper {
    /// For output that goes to a file or a pipe.
    pub const PLAIN: Self = Self { columns: 200, rows: 200, unicode: false };

    /// The cells, as large as they fit.
    pub fn picture(self, pattern: &Pattern) -> String {
        let Some(bounds) = pattern.planes.bounds() else { return "(no live cells)".into() };
        let view = |density: Density| {
            let (width, height) = density.capacity(self.columns, self.rows);
            (density, Window::around(&bounds, width, height))
        };
        let whole =
            |densities: &[Density]| densities.iter().copied().map(view).find(|(_, window)| window.zoom == 0);
        let has_states = !pattern.planes.is_binary();
        let (density, window) = match () {
            () if !self.unicode => view(Density::Single),
            () if has_states => whole(&[Density::Wide]).unwrap_or_else(|| view(Density::Single)),
            () => whole(&[Density::Wide, Density::Half]).unwrap_or_else(|| view(Density::Braille)),
        };
        let mut lines = match has_states {
            true => lettered(pattern, &window, density),
            false => density.lines(&pattern.tree.sample(&window), self.unicode),
        };
        lines.extend(scale_note(window.zoom));
        lines.join("\n")
    }
}

/// `A` to `X` for states 1 to 24, as in RLE. Higher states go round again in lower case.
pub(crate) fn letter(state: u8) -> char {
    match state {
        0 => '.',
        1..=24 => (b'A' + state - 1).into(),
        _ => (b'a' + (state - 1) % 24).into(),
    }
}

/// The state that each pixel shows. From afar, live cells show through the marks around them.
#[cfg(feature = "cli")]
pub(crate) fn shown_states(pattern: &Pattern, window: &Window) -> Vec<u8> {
    let mut states = pattern.planes.sample(window);
    if window.zoom > 0 && pattern.rule().is_some_and(|rule| rule.has_marks()) {
        let pixels = states.iter_mut().zip(pattern.tree.sample(window).pixels);
        pixels.filter(|(state, is_alive)| *is_alive && **state % 2 == 0).for_each(|(state, _)| *state = 1);
    }
    states
}

/// A letter for each pixel, and then what the letters stand for.
fn lettered(pattern: &Pattern, window: &Window, density: Density) -> Vec<String> {
    let states = pattern.planes.sample(window);
    let glyph = |&state: &u8| match (density, state) {
        (Density::Wide, 0) => "· ".into(),
        (Density::Wide, _) => format!("{} ", letter(state)),
        _ => letter(state).to_string(),
    };
    let mut lines: Vec<String> = states
        .chunks(window.width)
        .map(|row| row.iter().map(glyph).collect::<String>().trim_end().into())
        .collect();
    let named =
        |&state: &u8| Some(format!("{} {}", letter(state), one_line(pattern.rule()?.state_name(state)?)));
    let names: Vec<_> = BTreeSet::from_iter(states).range(1..).filter_map(named).collect();
    lines.extend((!names.is_empty()).then(|| format!("({})", names.join(", "))));
    lines
}

/// What is said under a picture whose dots are more than a cell.
pub(crate) fn scale_note(zoom: u32) -> Option<String> {
    (zoom > 0).then(|| format!("(each dot is {0}x{0} cells)", cells_per_pixel(zoom)))
}

/// `1,024`, or `2^40`.
pub(crate) fn cells_per_pixel(zoom: u32) -> String {
    if zoom < 14 { grouped(1 << zoom) } else { format!("2^{zoom}") }
}
