//! The colours of the board. Its own come from the 256 that nearly every terminal has.

use ratatui::style::{Color, Modifier, Style};

use super::camera::zoom::Medium;
use super::terminal;
use crate::geometry::Bitmap;
use crate::int::Int;
use crate::render::glyphs::Density;
use crate::render::picture::{blend, distance};
use crate::render::{DARK_GROUND, Palette, Rgb};
use crate::tree::Window;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub(crate) enum Theme {
    /// Green cells on the terminal's own background, light or dark
    #[default]
    Default,
    /// Cells change colour as they grow older
    Age,
    /// A white O on blue, one character to a cell
    Classic,
}

/// A theme, and what the terminal can show of it.
#[derive(Clone, Copy, Default)]
pub(super) struct Look {
    pub theme: Theme,
    pub colour: bool,
    pub few_colours: bool,
    /// Any red, green and blue, and not only the 256.
    pub true_colour: bool,
    pub unicode: bool,
}

/// Mid tones, which read on both white and black.
const GREEN: Color = Color::Indexed(35);
const GREY: Color = Color::Indexed(244);
pub(super) const CURSOR_ON_DEAD: Color = Color::Indexed(197);
pub(super) const CURSOR_ON_LIVE: Color = Color::Indexed(214);
pub(super) const PREVIEW: Color = Color::Indexed(171);
pub(super) const SELECTION: Color = Color::Indexed(67);
/// One for each monitor in turn.
pub(super) const CURVES: [Color; 6] =
    [GREEN, Color::Indexed(33), Color::Indexed(208), PREVIEW, Color::Indexed(37), Color::Indexed(178)];
/// Cells that differ from those of the board beside: live ones, and dead ones.
pub(super) const DIFFERENT: Color = Color::Indexed(202);
const MISSING: Color = Color::Indexed(95);
const BY_AGE: [u8; 7] = [208, 178, 106, 35, 37, 32, 62];

const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];

const LIGHT_GROUND: Rgb = [238; 3];
/// The `distance` at which a cell stands out from its ground.
const LEAST_CONTRAST: u32 = 64 * 64;

/// The closest among the 6×6×6 colours and 24 greys that follow a terminal's first sixteen.
fn nearest(colour: Rgb) -> Color {
    let level = |tint: u8| (0..6).min_by_key(|&level| LEVELS[usize::from(level)].abs_diff(tint)).unwrap_or(0);
    let [red, green, blue]: [u8; 3] = colour.map(level);
    let grey =
        ((colour.iter().map(|&tint| u16::from(tint)).sum::<u16>() / 3).saturating_sub(3) / 10).min(23) as u8;
    let in_cube = [red, green, blue].map(|level| LEVELS[usize::from(level)]);
    let is_grey = distance([8 + 10 * grey; 3], colour) < distance(in_cube, colour);
    Color::Indexed(if is_grey { 232 + grey } else { 16 + 36 * red + 6 * green + blue })
}

/// What a colour looks like. Of the first sixteen, which each terminal chooses, cells use only white.
pub(super) fn rgb(colour: Color) -> Rgb {
    match colour {
        Color::Rgb(red, green, blue) => [red, green, blue],
        Color::Indexed(index @ 232..) => [8 + 10 * (index - 232); 3],
        Color::Indexed(index @ 16..) => [36, 6, 1].map(|place| LEVELS[usize::from((index - 16) / place % 6)]),
        _ => [255; 3],
    }
}

/// A rule's colours are chosen for its own ground, and might not show on the terminal's.
pub(super) fn own_ground(palette: &Palette) -> Option<Rgb> {
    let is_dark = distance(palette.colour(1)?, DARK_GROUND) < LEAST_CONTRAST;
    palette.colour(0).or(Some(if is_dark { LIGHT_GROUND } else { DARK_GROUND }))
}

impl Look {
    pub fn new(theme: Theme) -> Self {
        Self {
            theme,
            colour: terminal::has_colour(),
            few_colours: terminal::has_few_colours(),
            true_colour: terminal::has_true_colour(),
            unicode: terminal::has_unicode(),
        }
    }

    pub fn next_theme(&mut self) -> &'static str {
        let name;
        (self.theme, name) = match self.theme {
            Theme::Default => (Theme::Age, "age"),
            Theme::Age => (Theme::Classic, "classic"),
            Theme::Classic => (Theme::Default, "default"),
        };
        name
    }

    /// Whether inks are told apart by letters.
    pub fn spells_states(self, palette: &Palette) -> bool {
        !self.colour && palette.colours.len() > 2
            || palette.has_shades() && (self.few_colours || !self.unicode)
    }

    pub fn text(self, palette: &Palette) -> Medium {
        use Density::{Braille, Half, Single, Wide};
        let levels: &[Density] = match self.theme {
            Theme::Classic => &[Single, Half, Braille],
            // A half block has no room for a letter.
            _ if self.spells_states(palette) => &[Wide, Single, Braille],
            _ => &[Wide, Half, Braille],
        };
        // Braille has one colour for eight dots, and shades would light them all.
        Medium::Text(if palette.has_shades() { &levels[..2] } else { levels })
    }

    /// The first if the terminal has Unicode.
    pub fn either<T>(self, unicode: T, ascii: T) -> T {
        if self.unicode { unicode } else { ascii }
    }

    fn coloured(self, style: Style, otherwise: Modifier) -> Style {
        if self.colour { style } else { otherwise.into() }
    }

    fn shown(self, colour: Rgb) -> Color {
        if self.true_colour { colour.into() } else { nearest(colour) }
    }

    pub fn ground(self, palette: &Palette) -> Style {
        let style = match self.theme {
            Theme::Classic => Style::new().fg(Color::White).bg(Color::Blue),
            _ if let Some(ground) = own_ground(palette) => Style::new().bg(self.shown(ground)),
            _ => Style::new(),
        };
        self.coloured(style, Modifier::empty())
    }

    /// The colour of a cell that has been alive for some generations.
    pub fn cell(self, palette: &Palette, ink: u8, age: u8) -> Color {
        match self.theme {
            _ if let Some(own) = palette.colour(ink) => self.shown(own),
            Theme::Default => GREEN,
            Theme::Age => Color::Indexed(BY_AGE[(age.max(1).ilog2() as usize).min(BY_AGE.len() - 1)]),
            Theme::Classic => Color::White,
        }
    }

    /// The colour of a cell that differs from the board beside. Where there are many inks, it still shows which.
    pub fn differing(self, palette: &Palette, ink: u8) -> Color {
        match palette.colour(ink) {
            _ if ink == 0 => MISSING,
            Some(own) if palette.colours.len() > 2 && !(palette.has_marks && ink % 2 == 1) => {
                self.shown(blend(own, rgb(DIFFERENT), 60))
            }
            _ => DIFFERENT,
        }
    }

    pub fn cell_rgb(self, palette: &Palette, ink: u8, age: u8) -> Rgb {
        rgb(Self { true_colour: true, ..self }.cell(palette, ink, age))
    }

    pub fn ink(self, colour: Color) -> Style {
        self.coloured(Style::new().fg(colour), Modifier::empty())
    }

    pub fn cursor(self, is_alive: bool) -> Style {
        let style = match self.theme {
            Theme::Classic => Style::new().fg(Color::LightYellow).bg(Color::Red),
            _ => Style::new().fg(Color::Black).bg(if is_alive { CURSOR_ON_LIVE } else { CURSOR_ON_DEAD }),
        };
        self.coloured(style, Modifier::REVERSED)
    }

    pub fn selection(self) -> Style {
        self.coloured(Style::new().bg(SELECTION), Modifier::REVERSED)
    }

    pub fn faint(self) -> Style {
        self.coloured(Style::new().fg(GREY), Modifier::DIM)
    }

    pub fn accent(self) -> Style {
        self.ink(GREEN).add_modifier(Modifier::BOLD)
    }

    pub fn error(self) -> Style {
        self.coloured(Style::new().fg(CURSOR_ON_DEAD), Modifier::BOLD)
    }
}

/// How long each dot on the screen has been lit, as far as the frames that were drawn can tell.
#[derive(Default)]
pub(crate) struct Ages {
    window: Window,
    generation: Int,
    /// 0 for a dark pixel, and 1 for one that has just been lit.
    ages: Vec<u8>,
}

impl Ages {
    pub fn get(&self, x: usize, y: usize) -> u8 {
        if x < self.window.width { self.ages.get(y * self.window.width + x).copied().unwrap_or(0) } else { 0 }
    }

    pub fn update(&mut self, window: &Window, bitmap: &Bitmap, generation: &Int) {
        let passed = generation - &self.generation;
        let moved =
            (&window.left - &self.window.left).to_i64().zip((&window.top - &self.window.top).to_i64());
        let moved = moved.filter(|_| window.zoom == self.window.zoom && !passed.is_negative());
        let passed = passed.clamped().min(255) as u8;
        let age = |(index, &is_lit): (usize, &bool)| {
            let (x, y) = (index % window.width, index / window.width);
            match moved.map_or(0, |(dx, dy)| {
                self.get(x.wrapping_add(dx as usize), y.wrapping_add(dy as usize).min(1 << 20))
            }) {
                before @ 1.. if is_lit => before.saturating_add(passed),
                _ => is_lit.into(),
            }
        };
        *self = Self {
            ages: bitmap.pixels.iter().enumerate().map(age).collect(),
            window: window.clone(),
            generation: generation.clone(),
        };
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_of_the_terminals_colours_is_nearest_to_itself() {
        for colour in (16..=255).map(Color::Indexed) {
            assert_eq!(nearest(rgb(colour)), colour);
        }
    }
}
