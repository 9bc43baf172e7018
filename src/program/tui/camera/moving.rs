//! Moving the camera and its cursor: framing, panning, zooming and following.

use super::{Camera, Place, middle};
use crate::geometry::Bounds;
use crate::grid::Grid;
use crate::int::{Int, MAX_BITS};
use crate::program::tui::zoom::{Medium, Zoom};

/// The dots kept between the cursor and the edge of a view that scrolls.
const MARGIN: i64 = 3;

impl Camera {
    /// Returns whether anything has changed. In another medium, cells keep their size as nearly as they can.
    pub fn resize(&mut self, size: [usize; 2], medium: Medium) -> bool {
        let is_new = medium != self.zoom.medium;
        if is_new {
            let (middle, zoom) =
                ([&self.centre[0] + &self.slant(&self.centre[1]), self.centre[1].clone()], self.zoom);
            self.zoom.medium = medium;
            self.zoom.level = self.zoom.level_nearest(zoom.magnification());
            self.centre_on(middle);
        }
        (std::mem::replace(&mut self.size, size) != size) | is_new
    }

    /// Frames a new board: a small grid whole, and otherwise its cells.
    pub fn home(&mut self, bounds: Option<&Bounds>) {
        self.frame_board(bounds);
        self.reset_cursor();
    }

    /// Like `home`, without moving the cursor.
    pub fn frame_board(&mut self, bounds: Option<&Bounds>) {
        let (x, y) = self.grid.cursor_start();
        self.centre_on([x.into(), y.into()]);
        self.zoom.level = self.zoom.usual();
        match (self.grid.bounds_if_small(), bounds) {
            (Some(whole), _) => {
                let drawable = self.zoom.last_drawable();
                self.zoom.level = self.level_with_margin(&whole, 0).min(drawable);
                // Half blocks that scroll are better to play on than braille that fits.
                let screens = if self.dot_layout().is_some() { 1 } else { 2 };
                let is_too_large =
                    whole.width > self.span()[0] * screens || whole.height > self.span()[1] * screens;
                if is_too_large && bounds.is_some() {
                    self.zoom.level = self.level_for(&whole);
                }
            }
            (_, Some(bounds)) => self.fit(bounds),
            _ => {}
        }
    }

    pub fn reset_cursor(&mut self) {
        let (x, y) = self.grid.cursor_start();
        self.put_cursor(if self.grid == Grid::default() { [x.into(), y.into()] } else { self.middle_cell() });
        self.reveal_cursor();
    }

    /// The centre that would move the view by some dots.
    fn moved_centre(&self, axis: usize, by: Int) -> Int {
        Int((self.first_dot(axis).0 + self.span()[axis] / 2 + by.0) << self.zoom())
    }

    /// As near as the grid allows.
    pub fn put_cursor(&mut self, place: Place) {
        self.cursor = place;
        for (at, side) in self.cursor.iter_mut().zip([self.grid.width(), self.grid.height()]) {
            *at = side.map_or(at.clone(), |side| at.clone().clamp(0.into(), (side - 1).into()));
        }
    }

    pub fn move_cursor(&mut self, by: [i64; 2]) {
        let moved = [0, 1].map(|axis| &self.cursor[axis] + &self.cells(by[axis]));
        let wrapped = moved[0].to_i64().zip(moved[1].to_i64()).and_then(|cell| self.grid.locate(cell));
        self.put_cursor(wrapped.map_or(moved, |(x, y)| [x.into(), y.into()]));
        self.is_following = false;
        self.reveal_cursor();
    }

    pub fn reveal_cursor(&mut self) {
        for (axis, dot) in self.dot_of(&self.cursor).into_iter().enumerate() {
            let (span, dot) = (self.span()[axis], dot - self.first_dot(axis));
            let margin = MARGIN.min((span - 1) / 2);
            let overshoot = &dot - &dot.clone().clamp(margin.into(), (span - 1 - margin).into());
            if !overshoot.is_zero() {
                // The view starts on a whole glyph, which rounds it backwards.
                let rounding = if overshoot.is_negative() { 0 } else { self.glyph()[axis] - 1 };
                self.centre[axis] = self.moved_centre(axis, overshoot + rounding.into());
            }
        }
    }

    /// Brings the cursor along after the view has moved.
    fn recall_cursor(&mut self) {
        let (dot, span) = (self.pixel_of(&self.cursor), self.span());
        if (0..2).any(|axis| !(0..span[axis]).contains(&dot[axis])) {
            self.put_cursor(self.middle_cell());
        }
    }

    fn centre_on(&mut self, [x, y]: Place) {
        self.centre = [x - self.slant(&y), y];
    }

    fn aim(&mut self, centre: Place) {
        (self.centre, self.is_following) = (centre, false);
        self.recall_cursor();
    }

    pub fn look(&mut self, [x, y]: Place) {
        self.aim([x - self.slant(&y), y]);
    }

    /// Moves the view by some glyphs.
    pub fn pan(&mut self, by: [i64; 2]) {
        self.aim([0, 1].map(|axis| self.moved_centre(axis, (by[axis] * self.glyph()[axis]).into())));
    }

    /// Moves the view by a quarter of its size.
    pub fn page(&mut self, by: [i64; 2]) {
        self.pan([0, 1].map(|axis| by[axis] * (self.span()[axis] / self.glyph()[axis] / 4).max(1)));
    }

    fn furthest(&self) -> u32 {
        self.zoom.last_whole() + MAX_BITS as u32
    }

    /// Goes no further out than a finite grid needs.
    fn set_level(&mut self, level: u32) {
        let whole = self.grid.size().map(|(width, height)| self.level_for(&Bounds::at_origin(width, height)));
        self.zoom.level = level.min(whole.unwrap_or(self.furthest()).max(self.zoom.last_whole()));
    }

    /// Zooms one step, keeping a cell where it is on the screen.
    pub fn step_zoom(&mut self, is_outwards: bool, fixed: &Place) {
        let (before, span) = (self.pixel_of(fixed), self.span());
        self.set_level(self.zoom.next(is_outwards));
        let from_centre = |axis: usize| self.span()[axis] / 2 - before[axis] * self.span()[axis] / span[axis];
        let dot = self.dot_of(fixed);
        self.aim([0, 1].map(|axis| Int((&dot[axis].0 + from_centre(axis)) << self.zoom())));
    }

    /// Looks at a cell, with so many of the screen's pixels to each.
    pub fn magnify(&mut self, pixels_per_cell: f64, place: Place) {
        self.set_level(self.zoom.level_nearest(pixels_per_cell.log2()));
        self.look(place);
    }

    /// The closest level that shows all of some bounds, with so many glyphs to spare.
    fn level_with_margin(&self, bounds: &Bounds, glyphs: usize) -> u32 {
        let Bounds { width, height, .. } = self.slanted(bounds);
        let has_room = |zoom: Zoom| {
            let margin = (glyphs * zoom.density().pixels().1) as i64;
            let room = zoom.span(self.size).map(|dots| Int::from((dots - margin).max(1)).0 << zoom.shift());
            width.0 <= room[0] && height.0 <= room[1]
        };
        let closest = self.zoom.usual() + width.0.bits().max(height.0.bits()).saturating_sub(20) as u32;
        (closest..self.furthest()).find(|&level| has_room(self.zoom.at(level))).unwrap_or(self.furthest())
    }

    fn level_for(&self, bounds: &Bounds) -> u32 {
        self.level_with_margin(bounds, 2)
    }

    pub fn fit(&mut self, bounds: &Bounds) {
        self.zoom.level = self.level_for(bounds);
        self.centre_on(middle(bounds));
        self.recall_cursor();
    }

    /// Keeps moving or growing cells in view, without trembling as they oscillate.
    pub fn follow(&mut self, bounds: &Bounds) {
        let needed = self.level_for(bounds);
        while self.zoom.level < needed {
            self.zoom.level = self.zoom.next(true);
        }
        let bounds = self.slanted(bounds);
        let target = middle(&bounds);
        for (axis, length) in [&bounds.width, &bounds.height].into_iter().enumerate() {
            let spare = Int((self.cells(self.span()[axis] - 2 * self.glyph()[axis]) - length.clone()).0 / 2);
            let slack = spare.clamp(0.into(), self.cells(self.span()[axis] / 8));
            self.centre[axis] =
                self.centre[axis].clone().clamp(&target[axis] - &slack, &target[axis] + &slack);
        }
        self.recall_cursor();
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::render::glyphs::Density;

    #[test]
    fn the_cursor_is_in_view_on_every_cell_at_any_size() {
        let pixels = |is_hexagonal| Medium::Pixels { character: [8, 17], is_hexagonal };
        for medium in
            [Medium::Text(&[Density::Wide, Density::Half, Density::Braille]), pixels(false), pixels(true)]
        {
            for size in [[80, 22], [200, 58], [31, 7], [2, 1]] {
                let mut camera = Camera::new(medium);
                camera.grid = Grid::default();
                camera.resize(size, medium);
                camera.home(None);
                assert_eq!(camera.cursor_cell(), Some((39, 24)));
                for by in [[1, 1]; 100].into_iter().chain([[-1, -1]; 100]) {
                    camera.move_cursor(by);
                    let (dot, span) = (camera.pixel_of(&camera.cursor), camera.span());
                    let is_in_view = (0..2).all(|axis| (0..span[axis]).contains(&dot[axis]));
                    assert!(is_in_view, "{:?} at {size:?}", camera.cursor);
                    assert_eq!(camera.place_of(dot), camera.cursor);
                }
            }
        }
    }
}
