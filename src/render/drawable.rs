//! [`Drawable`]: all that text, pixels, PNG, SVG, GIF and the view need of what they draw.

use super::scale::Scale;
use crate::geometry::{Bounds, Cell};
use crate::grid::Grid;
use crate::pattern::Pattern;
use crate::tree::Window;

pub(crate) type Rgb = [u8; 3];

pub(crate) const DARK_GROUND: Rgb = [0x10, 0x16, 0x20];

/// Shades without colour, from the least to the most.
pub(super) const SIGNS: &str = ".:-=+*#%@";

/// Something that can be sampled in colours. It does not change, so the view's thread can share it.
pub(crate) trait Drawable: Send + Sync {
    /// The rectangle outside which all is ground, unless everything is.
    fn extent(&self) -> Option<Bounds>;
    fn surface(&self) -> Option<Grid>;
    fn palette(&self) -> Palette;
    /// The ink of each of the window's dots, in reading order. It chooses how a dot stands for many cells.
    fn inks(&self, window: &Window) -> Vec<u8>;

    /// A pattern also gets its name in a file, hexagons, faint dots from afar and counts of hidden cells.
    fn as_pattern(&self) -> Option<&Pattern> {
        None
    }

    /// Makes shades that follow their quantity stand for a wider scale, which other pictures share.
    fn rescale(&mut self, _: &Scale) {}

    fn ink_at(&self, (x, y): Cell) -> u8 {
        self.inks(&Window { left: x.into(), top: y.into(), width: 1, height: 1, zoom: 0 })[0]
    }
}

/// What up to 256 inks stand for. The first are the states, with 0 for the ground. Any others are the shades
/// of a quantity, from its least to its most.
pub(crate) struct Palette {
    /// One for each ink. Where there is none, the picture or the theme chooses.
    pub colours: Vec<Option<Rgb>>,
    /// One for each state.
    pub names: Vec<Option<String>>,
    /// Even states are marks, and not live cells.
    pub has_marks: bool,
    /// What the shades stand for, if there are any.
    pub scale: Option<Scale>,
}

impl Palette {
    pub fn states(&self) -> usize {
        self.names.len()
    }

    pub fn colour(&self, ink: u8) -> Option<Rgb> {
        self.colours.get(usize::from(ink)).copied().flatten()
    }

    pub fn name(&self, ink: u8) -> Option<&str> {
        self.names.get(usize::from(ink))?.as_deref()
    }

    pub fn has_shades(&self) -> bool {
        self.scale.is_some()
    }

    pub fn is_shade(&self, ink: u8) -> bool {
        (self.states()..self.colours.len()).contains(&ink.into())
    }

    /// The ink that lies so far along the scale, from 0 to 1.
    pub fn shade(&self, share: f64) -> u8 {
        (self.states() + (share * (self.colours.len() - self.states() - 1) as f64).round() as usize) as u8
    }

    /// Without colours, states 1 to 24 are `A` to `X` as in RLE, and higher ones go round again in lower
    /// case. A shade is a sign that grows denser with it.
    pub fn letter(&self, ink: u8) -> char {
        match ink {
            _ if self.is_shade(ink) => {
                let (shade, count) = (usize::from(ink) - self.states(), self.colours.len() - self.states());
                SIGNS.as_bytes()[shade * SIGNS.len() / count].into()
            }
            0 => '.',
            1..=24 => (b'A' + ink - 1).into(),
            _ => (b'a' + (ink - 1) % 24).into(),
        }
    }

    /// An ink in two characters, which differ for every state. The second is its `letter`.
    pub fn letters(&self, ink: u8) -> [char; 2] {
        let is_double = ink <= 24 || self.is_shade(ink);
        [if is_double { self.letter(ink) } else { (b'o' + (ink - 1) / 24).into() }, self.letter(ink)]
    }
}

impl Drawable for Pattern {
    fn extent(&self) -> Option<Bounds> {
        self.planes.bounds()
    }

    fn surface(&self) -> Option<Grid> {
        self.about.grid
    }

    fn palette(&self) -> Palette {
        let rule = self.rule().cloned().unwrap_or_default();
        // A pattern without a rule can have any state that its planes hold.
        let count = if self.rule().is_some() { rule.states() } else { 1 << self.planes.bits().len() };
        let describe = |state| (rule.color(state), rule.state_name(state).map(String::from));
        let (colours, names) = (0..=u8::MAX).take(count).map(describe).unzip();
        Palette { colours, names, has_marks: rule.has_marks(), scale: None }
    }

    /// From afar, live cells show through the marks around them.
    fn inks(&self, window: &Window) -> Vec<u8> {
        let mut states = self.planes.sample(window);
        if window.zoom > 0 && self.rule().is_some_and(|rule| rule.has_marks()) {
            let dots = states.iter_mut().zip(self.tree.sample(window).pixels);
            dots.filter(|(state, is_alive)| *is_alive && **state % 2 == 0).for_each(|(state, _)| *state = 1);
        }
        states
    }

    fn as_pattern(&self) -> Option<&Pattern> {
        Some(self)
    }
}
