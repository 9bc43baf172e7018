//! The colours of the board. They come from the 256 that nearly every terminal has.

use ratatui::style::{Color, Modifier, Style};

use super::terminal;
use crate::render::glyphs::Density;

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

    pub fn ground(self) -> Style {
        let classic = Style::new().fg(Color::White).bg(Color::Blue);
        self.coloured(if self.theme == Theme::Classic { classic } else { Style::new() }, Modifier::empty())
    }

    /// A live cell's colour after some generations.
    pub fn cell(self, age: u8) -> Color {
        match self.theme {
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
