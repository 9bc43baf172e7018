//! How large cells are on the screen, in text and in pixels.

use super::dot_layout::DotLayout;
use crate::render::glyphs::Density;

/// At level 0 a cell is two characters, which are about 2^4 pixels each way.
const CLOSEST_TEXT: f64 = 4.0;

/// In pixels, a cell is this wide at level 0, and each level takes a pixel off.
const WIDEST: u32 = 64;
/// The widths that zooming stops at. Fitting may choose any.
const STOPS: [u32; 12] = [WIDEST, 48, 32, 24, 16, 12, 8, 6, 4, 3, 2, 1];

/// What the board is drawn with.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Medium {
    /// The levels that show every cell, ever more densely.
    Text(&'static [Density]),
    /// With a character's width and height.
    Pixels { character: [usize; 2], is_hexagonal: bool },
}

impl Default for Medium {
    fn default() -> Self {
        Self::Text(&[Density::Wide])
    }
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Zoom {
    pub medium: Medium,
    /// Each one beyond `last_whole` halves the scale.
    pub level: u32,
}

impl Zoom {
    pub fn at(self, level: u32) -> Self {
        Self { level, ..self }
    }

    /// The last level at which a dot is one cell.
    pub fn last_whole(self) -> u32 {
        if let Medium::Text(levels) = self.medium { levels.len() as u32 - 1 } else { WIDEST - 1 }
    }

    /// The closest level that is chosen for the player, where a cell is as high as a line.
    pub fn usual(self) -> u32 {
        self.character().map_or(0, |[_, height]| WIDEST.saturating_sub(height as u32))
    }

    /// The furthest level that is pleasant to draw at.
    pub fn last_drawable(self) -> u32 {
        if self.character().is_some() { WIDEST - 4 } else { 1 }
    }

    /// A dot is 2^`shift` cells each way.
    pub fn shift(self) -> u32 {
        self.level.saturating_sub(self.last_whole())
    }

    pub fn character(self) -> Option<[usize; 2]> {
        if let Medium::Pixels { character, .. } = self.medium { Some(character) } else { None }
    }

    pub fn is_hexagonal(self) -> bool {
        matches!(self.medium, Medium::Pixels { is_hexagonal: true, .. })
    }

    /// In pixels, no two dots share a glyph.
    pub fn density(self) -> Density {
        match self.medium {
            Medium::Text(levels) => levels[self.level.min(self.last_whole()) as usize],
            Medium::Pixels { .. } => Density::Single,
        }
    }

    fn side(self) -> u32 {
        WIDEST.saturating_sub(self.level).max(1)
    }

    pub fn dot_layout(self) -> Option<DotLayout> {
        self.character().map(|_| DotLayout::new(self.side().into(), self.is_hexagonal()))
    }

    /// The whole dots across and down in some columns and rows.
    pub fn span(self, size: [usize; 2]) -> [i64; 2] {
        let dots = match self.dot_layout().zip(self.character()) {
            Some((dot_layout, character)) => {
                [0, 1].map(|axis| size[axis] * character[axis] / dot_layout.pitch[axis] as usize)
            }
            None => self.density().capacity(size[0], size[1]).into(),
        };
        dots.map(|dots| dots.max(1) as i64)
    }

    /// The next level out, or in.
    pub fn next(self, is_outwards: bool) -> u32 {
        let mut stops = STOPS.into_iter().map(|side| WIDEST - side).filter(|_| self.character().is_some());
        match is_outwards {
            true => stops.find(|&stop| stop > self.level).unwrap_or(self.level + 1),
            false => {
                let stop = stops.rfind(|&stop| stop < self.level && self.shift() == 0);
                stop.unwrap_or(self.level.saturating_sub(1))
            }
        }
    }

    /// A cell is about 2^`magnification` pixels wide.
    pub fn magnification(self) -> f64 {
        match self.medium {
            Medium::Text(_) => CLOSEST_TEXT - f64::from(self.level),
            Medium::Pixels { .. } => f64::from(self.side()).log2() - f64::from(self.shift()),
        }
    }

    pub fn level_nearest(self, magnification: f64) -> u32 {
        match self.medium {
            Medium::Text(_) => (CLOSEST_TEXT - magnification).round() as u32,
            _ if magnification < 0.0 => self.last_whole().saturating_add((-magnification).round() as u32),
            _ => WIDEST.saturating_sub(magnification.exp2().round() as u32),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn zooming_in_retraces_zooming_out() {
        let mut zoom = Zoom { medium: Medium::Pixels { character: [8, 17], is_hexagonal: false }, level: 0 };
        let mut seen = Vec::new();
        for _ in 0..14 {
            let next = zoom.at(zoom.next(true));
            assert_eq!(next.next(false), zoom.level);
            assert_eq!(next.level_nearest(next.magnification()), next.level);
            zoom = next;
            seen.push((zoom.side(), zoom.shift()));
        }
        assert_eq!(seen[8..], [(3, 0), (2, 0), (1, 0), (1, 1), (1, 2), (1, 3)]);
    }
}
