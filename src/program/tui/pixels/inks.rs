//! The colour of each dot, as a place in a palette whose order never changes, so that frames can be compared.
//!
//! The palette has all the states in each of their shades, then a few other colours, and then all of
//! those again as they look in a selection.

use crate::program::tui::camera::dot_layout::DotLayout;
use crate::program::tui::theme::{self, Look};
use crate::render::picture::{Picture, blend};
use crate::render::{DARK_GROUND, Drawable, Palette, Rgb};
use crate::tree::Window;

/// Each shade's strength in per cent, and the least share of live cells, out of 255, that has it.
/// The faintest still shows a lone cell.
const SHADES: [(u16, u8); 5] = [(100, 112), (88, 72), (76, 40), (65, 12), (55, 0)];

const LINE: u16 = 256 * SHADES.len() as u16;
pub(crate) const OUTSIDE: u16 = LINE + 1;
pub(crate) const PREVIEW: u16 = LINE + 2;
pub(crate) const CURSOR: u16 = LINE + 3;
/// This is added to any other.
pub(crate) const SELECTED: u16 = LINE + 4;

pub(crate) struct Dots {
    pub window: Window,
    pub inks: Vec<u16>,
}

impl Dots {
    /// `states` are those of the window's dots, or their ages if that is what colours them.
    pub fn new(cells: &dyn Drawable, window: Window, states: &[u8]) -> Self {
        let mut inks: Vec<u16> = states.iter().map(|&state| state.into()).collect();
        if let Some(pattern) = cells.as_pattern().filter(|_| window.zoom > 0) {
            let shade_of: [u16; 256] = std::array::from_fn(|share| {
                SHADES.iter().filter(|&&(_, least)| share < least.into()).count() as u16
            });
            for (ink, share) in inks.iter_mut().zip(pattern.planes.occupied().sample_shares(&window)) {
                *ink += 256 * shade_of[usize::from(share)] * u16::from(*ink != 0);
            }
        }
        Self { window, inks }
    }

    pub fn picture(&self, dot_layout: DotLayout, size: [usize; 2], palette: Vec<Rgb>) -> Picture {
        let pixels = dot_layout.enlarge(&self.inks, size, |ink| if ink == OUTSIDE { ink } else { LINE });
        Picture { width: size[0], height: size[1], palette, pixels }
    }

    pub fn palette(look: Look, own: &Palette, background: Option<Rgb>) -> Vec<Rgb> {
        let ground = theme::own_ground(own).or(background).unwrap_or(DARK_GROUND);
        let cells: Vec<Rgb> = (1..=u8::MAX).map(|state| look.cell_rgb(own, state, state)).collect();
        let shade = |(strength, _)| {
            [ground].into_iter().chain(cells.iter().map(move |&cell| blend(ground, cell, strength)))
        };
        let mut palette: Vec<Rgb> = SHADES.into_iter().flat_map(shade).collect();
        palette.extend([18, 32].map(|percent| blend(ground, [128; 3], percent)));
        palette.extend([theme::PREVIEW, theme::CURSOR_ON_DEAD].map(theme::rgb));
        let selected: Vec<Rgb> =
            palette.iter().map(|&colour| blend(colour, theme::rgb(theme::SELECTION), 45)).collect();
        [palette, selected].concat()
    }
}
