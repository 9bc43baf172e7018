//! Which part of the board is on the screen, at what zoom, and where the cursor is.
//!
//! The view is counted in dots, each of one cell or many. Among hexagons its columns are slanted.

pub(super) mod dot_layout;
pub(super) mod zoom;

use num_integer::Integer;

use self::dot_layout::{DotLayout, slant, slanted};
use self::zoom::{Medium, Zoom};
use crate::geometry::{Bounds, Cell, Rect};
use crate::grid::Grid;
use crate::int::{Int, MAX_BITS};
use crate::render::glyphs::{Density, cells_per_pixel};
use crate::tree::Window;

/// An x and a y.
pub(super) type Place = [Int; 2];

pub(super) struct Camera {
    pub cursor: Place,
    pub is_following: bool,
    pub grid: Grid,
    /// In cells, but slanted as the view is.
    centre: Place,
    zoom: Zoom,
    /// Columns and rows of characters.
    size: [usize; 2],
}

impl Default for Camera {
    fn default() -> Self {
        let (cursor, centre, zoom) = Default::default();
        Self { cursor, centre, is_following: false, grid: Grid::plane(), zoom, size: [1, 1] }
    }
}

impl Camera {
    pub fn density(&self) -> Density {
        self.zoom.density()
    }

    pub fn zoom(&self) -> u32 {
        self.zoom.shift()
    }

    pub fn medium(&self) -> Medium {
        self.zoom.medium
    }

    pub fn is_hexagonal(&self) -> bool {
        self.zoom.is_hexagonal()
    }

    /// Absent in text.
    pub fn dot_layout(&self) -> Option<DotLayout> {
        self.zoom.dot_layout().map(|dot_layout| dot_layout.starting_at(&self.first_dot(1)))
    }

    /// `1:4`, where a dot is more than a cell.
    pub fn scale(&self) -> Option<String> {
        (self.zoom() > 0).then(|| format!("1:{}", cells_per_pixel(self.zoom())))
    }

    /// Its width and height, where it has them.
    pub fn sides(&self) -> [Option<i64>; 2] {
        [self.grid.width(), self.grid.height()]
    }

    /// The cells along a side of a dot, or more than any finite grid has.
    pub fn dot_side(&self) -> i64 {
        1 << self.zoom().min(32)
    }

    /// The dots across and down in a glyph.
    fn glyph(&self) -> [i64; 2] {
        <[usize; 2]>::from(self.density().pixels()).map(|dots| dots as i64)
    }

    /// The dots across and down in the view.
    fn span(&self) -> [i64; 2] {
        self.zoom.span(self.size)
    }

    fn cells(&self, dots: i64) -> Int {
        Int(Int::from(dots).0 << self.zoom())
    }

    fn slant(&self, row: &Int) -> Int {
        if self.is_hexagonal() { slant(row) } else { 0.into() }
    }

    fn slanted(&self, bounds: &Bounds) -> Bounds {
        if self.is_hexagonal() { slanted(bounds) } else { bounds.clone() }
    }

    /// The first dot of the grid on an axis and their number, unless it is endless.
    fn grid_dots(&self, axis: usize) -> Option<(Int, Int)> {
        let [width, height] =
            self.sides().map(|side| side.map(|side| ((side - 1) >> self.zoom().min(62)) + 1));
        if axis == 0 && self.is_hexagonal() {
            let Bounds { x, width, .. } = slanted(&Bounds::at_origin(width?, height?));
            return Some((x, width));
        }
        Some((0.into(), [width, height][axis]?.into()))
    }

    /// A finite grid is centred if it fits, and otherwise fills the view.
    fn first_dot(&self, axis: usize) -> Int {
        let (span, glyph) = (self.span()[axis], self.glyph()[axis]);
        let mut first = (&self.centre[axis].0 >> self.zoom()) - span / 2;
        if let Some((Int(start), Int(count))) = self.grid_dots(axis) {
            let hidden = count - span;
            first = match hidden <= 0.into() {
                true => start + hidden / 2 + (glyph - 1),
                false => first.clamp(start.clone(), start + hidden + (glyph - 1)),
            };
        }
        // Cells keep their places within a glyph, so shapes do not shimmer as the view moves.
        Int(first.div_floor(&glyph.into()) * glyph)
    }

    pub fn window(&self) -> Window {
        let [width, height] = self.span().map(|dots| dots as usize);
        Window { left: self.first_dot(0), top: self.first_dot(1), width, height, zoom: self.zoom() }
    }

    /// A cell's dot, counted from the board's origin.
    fn dot_of(&self, place: &Place) -> Place {
        let [x, y] = [0, 1].map(|axis| Int(&place[axis].0 >> self.zoom()));
        [x - self.slant(&y), y]
    }

    /// A cell's dot in the window. One that is far outside is brought closer.
    pub fn pixel_of(&self, place: &Place) -> [i64; 2] {
        const FAR: i64 = 1 << 20;
        let dot = self.dot_of(place);
        let in_window = |axis: usize| (&dot[axis] - &self.first_dot(axis)).clamp((-FAR).into(), FAR.into());
        [0, 1].map(|axis| in_window(axis).to_i64().unwrap_or(0))
    }

    /// The top-left cell of a dot in the window.
    pub fn place_of(&self, dot: [i64; 2]) -> Place {
        let [x, y] = [0, 1].map(|axis| self.first_dot(axis) + dot[axis].into());
        [x + self.slant(&y), y].map(|at| Int(at.0 << self.zoom()))
    }

    /// The top-left cell of the character at a column and row.
    pub fn place_at(&self, column: u16, row: u16) -> Place {
        let (column, row) = (i64::from(column), i64::from(row));
        self.place_of(match self.dot_layout().zip(self.zoom.character()) {
            Some((dot_layout, [width, height])) => {
                dot_layout.dot_at([column * width as i64, row * height as i64])
            }
            None => [column / self.density().columns() as i64 * self.glyph()[0], row * self.glyph()[1]],
        })
    }

    /// The last column and row that show a cell in text, or those of its middle in pixels.
    pub fn character_of(&self, place: &Place) -> Option<[u16; 2]> {
        let dot = self.pixel_of(place);
        let [column, row] = [0, 1].map(|axis| match self.dot_layout().zip(self.zoom.character()) {
            Some((dot_layout, size)) => {
                (dot_layout.corner(dot)[axis] + dot_layout.pitch[axis] / 2).div_euclid(size[axis] as i64)
            }
            None => {
                (dot[axis].div_euclid(self.glyph()[axis]) + 1) * [self.density().columns() as i64, 1][axis]
                    - 1
            }
        });
        Some([column.try_into().ok()?, row.try_into().ok()?])
    }

    pub fn has_row(&self, row: u16) -> bool {
        usize::from(row) < self.size[1]
    }

    pub fn cursor_cell(&self) -> Option<Cell> {
        self.cursor[0].to_i64().zip(self.cursor[1].to_i64())
    }

    /// The grid, as far as the view goes where it is endless.
    pub fn scatter_area(&self) -> Option<Rect> {
        let range = |axis: usize| {
            let start = &self.middle_cell()[axis] - &self.cells(self.span()[axis] / 2);
            let in_view = start.to_i64().zip(self.cells(self.span()[axis]).to_i64());
            self.sides()[axis].map(|side| (0, side)).or(in_view)
        };
        let ((x, width), (y, height)) = range(0).zip(range(1))?;
        Rect::new(x, y, width, height).ok()
    }

    fn middle_cell(&self) -> Place {
        self.place_of(self.span().map(|dots| dots / 2))
    }
}

/// The dots kept between the cursor and the edge of a view that scrolls.
const MARGIN: i64 = 3;

/// Framing, panning, zooming and following.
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
                    whole.width > (self.span()[0] + 1) * screens || whole.height > self.span()[1] * screens;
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
        let sides = self.sides();
        self.cursor = place;
        for (at, side) in self.cursor.iter_mut().zip(sides) {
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
        // Nothing can grow beyond the whole grid, so that needs no margin.
        let is_whole =
            self.grid.size().is_some_and(|(width, height)| *bounds == Bounds::at_origin(width, height));
        self.zoom.level = if is_whole { self.level_with_margin(bounds, 0) } else { self.level_for(bounds) };
        self.centre_on(bounds.middle());
        self.recall_cursor();
    }

    /// Keeps moving or growing cells in view, without trembling as they oscillate.
    pub fn follow(&mut self, bounds: &Bounds) {
        let needed = self.level_for(bounds);
        while self.zoom.level < needed {
            self.zoom.level = self.zoom.next(true);
        }
        let bounds = self.slanted(bounds);
        let target = bounds.middle();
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

    #[test]
    fn the_cursor_is_in_view_on_every_cell_at_any_size() {
        let pixels = |is_hexagonal| Medium::Pixels { character: [8, 17], is_hexagonal };
        for medium in
            [Medium::Text(&[Density::Wide, Density::Half, Density::Braille]), pixels(false), pixels(true)]
        {
            for size in [[80, 22], [200, 58], [31, 7], [2, 1]] {
                let mut camera = Camera { grid: Grid::default(), ..Camera::default() };
                camera.resize(size, medium);
                camera.frame_board(None);
                camera.reset_cursor();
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
