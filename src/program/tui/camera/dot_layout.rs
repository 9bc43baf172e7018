//! Where dots lie among the screen's pixels, as squares or as hexagons. A dot is a cell, or from afar many.
//!
//! Under a hexagonal rule each row lies half a dot to the left of the one above. So that a view is still
//! a rectangle, its columns are counted with `slant`, and only the odd rows are drawn shifted.

use crate::geometry::Bounds;
use crate::int::Int;
use crate::rule::Rule;
use crate::tree::Window;

/// Smaller dots have no lines between them, and no corners to speak of.
const LEAST_OUTLINED: i64 = 6;

#[derive(Clone, Copy)]
pub(crate) struct DotLayout {
    /// The pixels from one dot to the next, across and down.
    pub pitch: [i64; 2],
    pub is_hexagonal: bool,
    /// Whether the first row is an odd one of the board's.
    pub starts_odd: bool,
}

/// Whether the neighbourhood is the same after a third of a turn.
pub(crate) fn is_hexagonal(rule: &Rule) -> bool {
    let offsets: rustc_hash::FxHashSet<_> = rule.neighbours().into_iter().collect();
    offsets.len() > 1 && offsets.iter().all(|&(dx, dy)| offsets.contains(&(-dy, dx - dy)))
}

/// How many columns to the left a row of hexagons lies.
pub(crate) fn slant(row: &Int) -> Int {
    Int(&row.0 >> 1)
}

/// The columns and rows that a rectangle of hexagons touches.
pub(crate) fn slanted(bounds: &Bounds) -> Bounds {
    let (least, most) = (slant(&bounds.y), slant(&(&bounds.y + &bounds.height - 1.into())) + 1.into());
    Bounds { x: &bounds.x - &most, width: &bounds.width + &(most - least), ..bounds.clone() }
}

impl DotLayout {
    pub fn new(side: i64, is_hexagonal: bool) -> Self {
        // Rows of regular hexagons are √3/2 of a width apart.
        let down = if is_hexagonal { (side * 866 + 500) / 1000 } else { side };
        Self { pitch: [side, down], is_hexagonal, starts_odd: false }
    }

    pub fn starting_at(self, row: &Int) -> Self {
        Self { starts_odd: row.0.bit(0), ..self }
    }

    /// The top-left pixel of a dot's box.
    pub fn corner(self, [column, row]: [i64; 2]) -> [i64; 2] {
        let is_shifted = self.is_hexagonal && (row & 1 == 1) != self.starts_odd;
        [column * self.pitch[0] - if is_shifted { self.pitch[0] / 2 } else { 0 }, row * self.pitch[1]]
    }

    pub fn dot_at(self, pixel: [i64; 2]) -> [i64; 2] {
        let in_row = |row| [(pixel[0] - self.corner([0, row])[0]).div_euclid(self.pitch[0]), row];
        let row = pixel[1].div_euclid(self.pitch[1]);
        if !self.is_hexagonal || self.pitch[0] < LEAST_OUTLINED {
            return in_row(row);
        }
        let distance = |dot: &[i64; 2]| -> i64 {
            (0..2)
                .map(|axis| (2 * (pixel[axis] - self.corner(*dot)[axis]) + 1 - self.pitch[axis]).pow(2))
                .sum()
        };
        [row, row - 1, row + 1].map(in_row).into_iter().min_by_key(distance).unwrap_or_default()
    }

    /// The columns and rows of dots that `enlarge` needs: those in the picture, and one more all round.
    fn needed(self, size: [usize; 2]) -> [usize; 2] {
        [0, 1].map(|axis| size[axis].div_ceil(self.pitch[axis] as usize) + 2)
    }

    /// The part of the board that holds every dot of a picture with this view's top-left.
    pub fn source(self, view: &Window, size: [usize; 2]) -> Window {
        let ([width, height], top) = (self.needed(size), &view.top - &1.into());
        let (shift, extra) = if self.is_hexagonal { (slant(&top), height / 2) } else { (0.into(), 0) };
        Window { left: &view.left + &shift - 1.into(), top, width: width + extra, height, zoom: view.zoom }
    }

    /// The pixels of a picture, given the dots of its `source`. `outline` colours a pixel on a dot's edge.
    pub fn enlarge(self, dots: &[u16], size: [usize; 2], outline: impl Fn(u16) -> u16) -> Vec<u16> {
        let (across, stride) = (self.pitch[0], dots.len() / self.needed(size)[1]);
        let is_outlined = across >= LEAST_OUTLINED;
        let start_of = |row: i64| {
            let shift = if self.is_hexagonal { (row + 1 + i64::from(!self.starts_odd)) / 2 } else { 0 };
            ((row + 1) * stride as i64 + shift) as usize
        };
        let mut pixels = Vec::with_capacity(size[0] * size[1]);
        for y in 0..size[1] as i64 {
            let start = pixels.len();
            if across == 1 {
                pixels.extend(&dots[start_of(y) + 1..][..size[0]]);
                continue;
            }
            // The lines through a row of squares are alike, but for the last.
            if !self.is_hexagonal && (1..across - i64::from(is_outlined)).contains(&(y % across)) {
                pixels.extend_from_within(start - size[0]..);
                continue;
            }
            pixels.resize(start + size[0], 0);
            let line = &mut pixels[start..];
            // A line repeats from dot to dot, so each place within a dot is worked out once.
            for x in 0..across.min(size[0] as i64) {
                let dot = self.dot_at([x, y]);
                let is_edge =
                    is_outlined && (self.dot_at([x + 1, y]) != dot || self.dot_at([x, y + 1]) != dot);
                let row = &dots[start_of(dot[1]) + (dot[0] + 1) as usize..];
                let places = line[x as usize..].chunks_mut(across as usize).zip(row);
                places.for_each(|(place, &dot)| place[0] = if is_edge { outline(dot) } else { dot });
            }
        }
        pixels
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_pixel_shows_the_cell_that_the_mouse_finds_there() {
        let name = |x: i64, y: i64| (x.rem_euclid(200) * 200 + y.rem_euclid(200)) as u16;
        for (side, is_hexagonal, top) in [1, 2, 3, 6, 7, 20]
            .into_iter()
            .flat_map(|side| [(side, false, 3), (side, true, -3), (side, true, 4)])
        {
            let dot_layout = DotLayout::new(side, is_hexagonal).starting_at(&top.into());
            let source =
                dot_layout.source(&Window { left: 5.into(), top: top.into(), ..Window::default() }, [41, 33]);
            let [x, y] = [&source.left, &source.top].map(|edge| edge.to_i64().unwrap());
            let dots: Vec<u16> = (0..source.width * source.height)
                .map(|at| name(x + (at % source.width) as i64, y + (at / source.width) as i64))
                .collect();
            for (at, pixel) in (0..).zip(dot_layout.enlarge(&dots, [41, 33], |dot| dot)) {
                let [column, row] = dot_layout.dot_at([at % 41, at / 41]);
                let shift = if is_hexagonal { (top + row) >> 1 } else { 0 };
                assert_eq!(pixel, name(5 + column + shift, top + row), "{side} {is_hexagonal} {top}");
            }
        }
    }

    #[test]
    fn hexagonal_rules_are_known_by_their_neighbours() {
        for (rule, wanted) in [
            ("B2/S34H", true),
            ("B2/S34/C4H", true),
            ("R2,C2,S3-5,B4-5,NH", true),
            ("R2,C2,S1,B2,N3", true),
            ("B3/S23", false),
            ("B2/S3V", false),
            ("WireWorld", false),
        ] {
            assert_eq!(is_hexagonal(&rule.parse().unwrap()), wanted, "{rule}");
        }
    }
}
