//! Cells as characters.

use std::collections::BTreeSet;

use super::drawable::{Drawable, Palette, SIGNS};
use super::majority;
use crate::geometry::Bitmap;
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
    pub fn picture(self, cells: &dyn Drawable) -> String {
        let Some(bounds) = cells.extent() else { return "(no live cells)".into() };
        let view = |density: Density| {
            let (width, height) = density.capacity(self.columns, self.rows);
            (density, Window::around(&bounds, width, height))
        };
        let whole =
            |densities: &[Density]| densities.iter().copied().map(view).find(|(_, window)| window.zoom == 0);
        let has_states = !cells.as_pattern().is_some_and(|pattern| pattern.planes.is_binary());
        let (density, window) = match () {
            () if !self.unicode => view(Density::Single),
            // Shades are drawn square unless that loses detail.
            () if cells.as_pattern().is_none()
                && view(Density::Wide).1.zoom == view(Density::Single).1.zoom =>
            {
                view(Density::Wide)
            }
            () if has_states => whole(&[Density::Wide]).unwrap_or_else(|| view(Density::Single)),
            () => whole(&[Density::Wide, Density::Half]).unwrap_or_else(|| view(Density::Braille)),
        };
        let inks = cells.inks(&window);
        let dense = (window.zoom > 0 && majority::is_dense(cells, &window, &inks, false)).then(|| {
            let (density, window) = view(if density == Density::Braille { Density::Half } else { density });
            Some((density, majority::if_visible(cells, &window)?, window))
        });
        let (density, inks, window) = dense.flatten().unwrap_or((density, inks, window));
        let mut lines = match has_states {
            true => lettered(&inks, &cells.palette(), window.width, density),
            false => density.lines(&lit(&window, &inks), self.unicode),
        };
        lines.extend(scale_note(window.zoom));
        lines.join("\n")
    }
}

/// The dots that are not ground.
pub(crate) fn lit(window: &Window, inks: &[u8]) -> Bitmap {
    Bitmap { width: window.width, height: window.height, pixels: inks.iter().map(|&ink| ink != 0).collect() }
}

/// A letter for each dot, and then what the letters stand for.
fn lettered(inks: &[u8], palette: &Palette, width: usize, density: Density) -> Vec<String> {
    let glyph = |&ink: &u8| match (density, ink) {
        (Density::Wide, 0) => "· ".into(),
        (Density::Wide, _) if palette.is_shade(ink) => String::from_iter(palette.letters(ink)),
        (Density::Wide, _) => format!("{} ", palette.letter(ink)),
        _ => palette.letter(ink).to_string(),
    };
    let mut lines: Vec<String> =
        inks.chunks(width).map(|row| row.iter().map(glyph).collect::<String>().trim_end().into()).collect();
    let named = |&ink: &u8| Some(format!("{} {}", palette.letter(ink), one_line(palette.name(ink)?)));
    let names: Vec<_> = BTreeSet::from_iter(inks.iter().copied()).range(1..).filter_map(named).collect();
    lines.extend((!names.is_empty()).then(|| format!("({})", names.join(", "))));
    lines.extend(palette.scale.iter().map(|scale| format!("({SIGNS} is {})", scale.describe())));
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
