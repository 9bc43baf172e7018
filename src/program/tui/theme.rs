//! The colours of the board. They come from the 256 that nearly every terminal has.

use ratatui::style::{Color, Modifier, Style};

use super::terminal;
use crate::render::DARK_GROUND;
use crate::render::glyphs::Density;
use crate::rule::Rule;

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
#[derive(Clone, Copy)]
pub(super) struct Look {
    pub theme: Theme,
    pub colour: bool,
    pub unicode: bool,
}

/// Mid tones, which read on both white and black.
const GREEN: Color = Color::Indexed(35);
const GREY: Color = Color::Indexed(244);
pub(super) const CURSOR_ON_DEAD: Color = Color::Indexed(197);
pub(super) const CURSOR_ON_LIVE: Color = Color::Indexed(214);
pub(super) const PREVIEW: Color = Color::Indexed(171);
pub(super) const SELECTION: Color = Color::Indexed(67);
const BY_AGE: [u8; 7] = [208, 178, 106, 35, 37, 32, 62];

/// The closest among the 6×6×6 colours and 24 greys that follow a terminal's first sixteen.
fn nearest(colour: [u8; 3]) -> Color {
    const LEVELS: [u8; 6] = [0, 95, 135, 175, 215, 255];
    let level = |tint: u8| (0..6).min_by_key(|&level| LEVELS[usize::from(level)].abs_diff(tint)).unwrap_or(0);
    let [red, green, blue]: [u8; 3] = colour.map(level);
    let grey =
        ((colour.iter().map(|&tint| u16::from(tint)).sum::<u16>() / 3).saturating_sub(3) / 10).min(23) as u8;
    let distance =
        |shown: [u8; 3]| shown.iter().zip(colour).map(|(a, b)| u32::from(a.abs_diff(b)).pow(2)).sum::<u32>();
    let is_grey =
        distance([8 + 10 * grey; 3]) < distance([red, green, blue].map(|level| LEVELS[usize::from(level)]));
    Color::Indexed(if is_grey { 232 + grey } else { 16 + 36 * red + 6 * green + blue })
}

impl Look {
    pub fn new(theme: Theme) -> Self {
        Self { theme, colour: terminal::has_colour(), unicode: terminal::has_unicode() }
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

    pub fn closest(self) -> Density {
        if self.theme == Theme::Classic { Density::Single } else { Density::Wide }
    }

    /// The first if the terminal has Unicode.
    pub fn either<T>(self, unicode: T, ascii: T) -> T {
        if self.unicode { unicode } else { ascii }
    }

    fn coloured(self, style: Style, otherwise: Modifier) -> Style {
        if self.colour { style } else { otherwise.into() }
    }

    /// A rule's colours are chosen for its own ground, and might not show on the terminal's.
    pub fn ground(self, rule: &Rule) -> Style {
        let style = match self.theme {
            Theme::Classic => Style::new().fg(Color::White).bg(Color::Blue),
            _ if rule.color(1).is_some() => Style::new().bg(nearest(rule.color(0).unwrap_or(DARK_GROUND))),
            _ => Style::new(),
        };
        self.coloured(style, Modifier::empty())
    }

    /// The colour of a cell that has been alive for some generations.
    pub fn cell(self, rule: &Rule, state: u8, age: u8) -> Color {
        match self.theme {
            _ if let Some(own) = rule.color(state) => nearest(own),
            Theme::Default => GREEN,
            Theme::Age => Color::Indexed(BY_AGE[(age.max(1).ilog2() as usize).min(BY_AGE.len() - 1)]),
            Theme::Classic => Color::White,
        }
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
