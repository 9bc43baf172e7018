//! Which part of the board is on the screen, at what zoom, and where the cursor is.

use num_integer::Integer;
use num_traits::ToPrimitive;

use crate::geometry::{Bounds, Cell, Rect};
use crate::grid::Grid;
use crate::int::{Int, MAX_BITS};
use crate::render::glyphs::{Density, cells_per_pixel};
use crate::tree::Window;

/// An x and a y.
pub(super) type Place = [Int; 2];

/// Levels 0, 1 and 2 show every cell, ever more densely. Each further one halves the scale.
const BRAILLE: u32 = 2;
const FURTHEST: u32 = MAX_BITS as u32 + BRAILLE;

/// The pixels kept between the cursor and the edge of a view that scrolls.
const MARGIN: i64 = 3;

pub(super) struct Camera {
    pub cursor: Place,
    pub is_following: bool,
    pub grid: Grid,
    /// What level 0 looks like.
    pub closest: Density,
    centre: Place,
    level: u32,
    /// Columns and rows of characters.
    size: [usize; 2],
}

impl Camera {
    pub fn new(closest: Density) -> Self {
        let (cursor, centre) = Default::default();
        Self { cursor, centre, is_following: false, grid: Grid::plane(), closest, level: 0, size: [1, 1] }
    }

    pub fn density(&self) -> Density {
        match self.level {
            0 => self.closest,
            1 => Density::Half,
            _ => Density::Braille,
        }
    }

    pub fn zoom(&self) -> u32 {
        self.level.saturating_sub(BRAILLE)
    }

    /// `1:4`, where a dot is more than a cell.
    pub fn scale(&self) -> Option<String> {
        (self.zoom() > 0).then(|| format!("1:{}", cells_per_pixel(self.zoom())))
    }

    fn sides(&self) -> [Option<i64>; 2] {
        [self.grid.width(), self.grid.height()]
    }

    /// The pixels across and down in a glyph.
    fn glyph(&self) -> [i64; 2] {
        <[usize; 2]>::from(self.density().pixels()).map(|pixels| pixels as i64)
    }

    /// The pixels across and down in the view.
    fn span(&self) -> [i64; 2] {
        <[usize; 2]>::from(self.density().capacity(self.size[0], self.size[1]))
            .map(|pixels| pixels.max(1) as i64)
    }

    fn cells(&self, pixels: i64) -> Int {
        Int(Int::from(pixels).0 << self.zoom())
    }

    /// The first pixel on an axis. A finite grid is centred if it fits, and otherwise fills the view.
    fn first_pixel(&self, axis: usize) -> Int {
        let (span, glyph) = (self.span()[axis], self.glyph()[axis]);
        let mut first = Int((&self.centre[axis].0 >> self.zoom()) - span / 2);
        if let Some(side) = self.sides()[axis] {
            let spare = span - (((side - 1) >> self.zoom().min(62)) + 1);
            first = if spare >= 0 {
                (-spare / 2 + glyph - 1).into()
            } else {
                first.clamp(0.into(), (glyph - 1 - spare).into())
            };
        }
        // Cells keep their places within a glyph, so shapes do not shimmer as the view moves.
        Int(first.0.div_floor(&glyph.into()) * glyph)
    }

    pub fn window(&self) -> Window {
        let [width, height] = self.span().map(|pixels| pixels as usize);
        Window { left: self.first_pixel(0), top: self.first_pixel(1), width, height, zoom: self.zoom() }
    }

    /// A cell's pixel in the window. One that is far outside is brought closer.
    pub fn pixel_of(&self, place: &Place) -> [i64; 2] {
        const FAR: i32 = 1 << 20;
        [0, 1].map(|axis| {
            ((&place[axis].0 >> self.zoom()) - self.first_pixel(axis).0)
                .clamp((-FAR).into(), FAR.into())
                .to_i64()
                .unwrap_or(0)
        })
    }

    /// The top-left cell of the character at a column and row.
    pub fn place_at(&self, column: u16, row: u16) -> Place {
        let glyphs = [i64::from(column) / self.density().columns() as i64, row.into()];
        [0, 1].map(|axis| Int((self.first_pixel(axis).0 + glyphs[axis] * self.glyph()[axis]) << self.zoom()))
    }

    pub fn cursor_cell(&self) -> Option<Cell> {
        self.cursor[0].to_i64().zip(self.cursor[1].to_i64())
    }

    /// The grid, as far as the view goes where it is endless.
    pub fn scatter_area(&self) -> Option<Rect> {
        let corner = self.place_at(0, 0);
        let range = |axis: usize| {
            self.sides()[axis]
                .map(|side| (0, side))
                .or_else(|| corner[axis].to_i64().zip(self.cells(self.span()[axis]).to_i64()))
        };
        let ((x, width), (y, height)) = range(0).zip(range(1))?;
        Rect::new(x, y, width, height).ok()
    }

    pub fn resize(&mut self, size: [usize; 2]) -> bool {
        std::mem::replace(&mut self.size, size) != size
    }

    /// Frames a new board: a small grid whole, and otherwise its cells.
    pub fn home(&mut self, bounds: Option<&Bounds>) {
        self.frame_board(bounds);
        self.reset_cursor();
    }

    /// Like `home`, without moving the cursor.
    pub fn frame_board(&mut self, bounds: Option<&Bounds>) {
        let (x, y) = self.grid.cursor_start();
        (self.centre, self.level) = ([x.into(), y.into()], 0);
        match (self.grid.bounds_if_small(), bounds) {
            (Some(whole), _) => {
                // Half blocks that scroll are better to play on than braille that fits.
                self.level = u32::from(!self.has_room_for(&whole, 0));
                if whole.width > self.span()[0] * 2 || whole.height > self.span()[1] * 2 {
                    self.level = if bounds.is_some() { self.level_for(&whole) } else { 1 };
                }
            }
            (_, Some(bounds)) => self.fit(bounds),
            _ => {}
        }
    }

    pub fn reset_cursor(&mut self) {
        let (x, y) = self.grid.cursor_start();
        self.put_cursor(if self.grid == Grid::default() { [x.into(), y.into()] } else { self.view_centre() });
        self.reveal_cursor();
    }

    fn view_centre(&self) -> Place {
        [0, 1].map(|axis| Int((self.first_pixel(axis).0 + self.span()[axis] / 2) << self.zoom()))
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

    /// How many pixels the cursor is beyond the part of the view where it belongs.
    fn cursor_overshoot(&self) -> [Int; 2] {
        [0, 1].map(|axis| {
            let (span, pixel) =
                (self.span()[axis], Int(&self.cursor[axis].0 >> self.zoom()) - self.first_pixel(axis));
            let margin = MARGIN.min((span - 1) / 2);
            &pixel - &pixel.clone().clamp(margin.into(), (span - 1 - margin).into())
        })
    }

    pub fn reveal_cursor(&mut self) {
        let (centre, overshoot) = (self.view_centre(), self.cursor_overshoot());
        for axis in (0..2).filter(|&axis| !overshoot[axis].is_zero()) {
            // The view starts on a whole glyph, which rounds it backwards.
            let rounding = if overshoot[axis].is_negative() { 0 } else { self.glyph()[axis] - 1 };
            self.centre[axis] = Int(&centre[axis].0 + ((&overshoot[axis].0 + rounding) << self.zoom()));
        }
    }

    /// Brings the cursor along after the view has moved.
    fn recall_cursor(&mut self) {
        let (pixel, span, centre) = (self.pixel_of(&self.cursor), self.span(), self.view_centre());
        if (0..2).any(|axis| !(0..span[axis]).contains(&pixel[axis])) {
            self.put_cursor(centre);
        }
    }

    pub fn look(&mut self, place: Place) {
        (self.centre, self.is_following) = (place, false);
        self.recall_cursor();
    }

    /// Moves the view by some glyphs.
    pub fn pan(&mut self, by: [i64; 2]) {
        let centre = self.view_centre();
        self.look([0, 1].map(|axis| &centre[axis] + &self.cells(by[axis] * self.glyph()[axis])));
    }

    /// Moves the view by a quarter of its size.
    pub fn page(&mut self, by: [i64; 2]) {
        self.pan([0, 1].map(|axis| by[axis] * (self.span()[axis] / self.glyph()[axis] / 4).max(1)));
    }

    /// Zooms out by some levels, or in, keeping a cell where it is on the screen.
    pub fn zoom_out(&mut self, levels: i32, fixed: &Place) {
        let (pixel, span) = (self.pixel_of(fixed), self.span());
        let whole = self.grid.size().map(|(width, height)| Bounds::at_origin(width, height));
        let furthest = whole.map_or(FURTHEST, |whole| self.level_for(&whole).max(BRAILLE));
        self.level = self.level.saturating_add_signed(levels).min(furthest);
        let from_centre = |axis: usize| self.span()[axis] / 2 - pixel[axis] * self.span()[axis] / span[axis];
        self.look([0, 1].map(|axis| &fixed[axis] + &self.cells(from_centre(axis))));
    }

    fn has_room_for(&self, bounds: &Bounds, margin: i64) -> bool {
        let room = self.span().map(|pixels| self.cells((pixels - margin).max(1)));
        bounds.width <= room[0] && bounds.height <= room[1]
    }

    /// The closest level that shows all of some bounds.
    fn level_for(&mut self, bounds: &Bounds) -> u32 {
        let before = self.level;
        self.level = bounds.width.0.bits().max(bounds.height.0.bits()).saturating_sub(20) as u32;
        while self.level < FURTHEST && !self.has_room_for(bounds, 2 * self.glyph()[1]) {
            self.level += 1;
        }
        std::mem::replace(&mut self.level, before)
    }

    pub fn fit(&mut self, bounds: &Bounds) {
        (self.level, self.centre) = (self.level_for(bounds), middle(bounds));
        self.recall_cursor();
    }

    /// Keeps moving or growing cells in view, without trembling as they oscillate.
    pub fn follow(&mut self, bounds: &Bounds) {
        self.level = self.level.max(self.level_for(bounds));
        let target = middle(bounds);
        for (axis, length) in [&bounds.width, &bounds.height].into_iter().enumerate() {
            let spare = Int((self.cells(self.span()[axis] - 2 * self.glyph()[axis]) - length.clone()).0 / 2);
            let slack = spare.clamp(0.into(), self.cells(self.span()[axis] / 8));
            self.centre[axis] =
                self.centre[axis].clone().clamp(&target[axis] - &slack, &target[axis] + &slack);
        }
        self.recall_cursor();
    }
}

pub(super) fn middle(bounds: &Bounds) -> Place {
    [Int(&bounds.x.0 + (&bounds.width.0 >> 1)), Int(&bounds.y.0 + (&bounds.height.0 >> 1))]
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_cursor_is_in_view_on_every_cell_at_any_size() {
        for size in [[80, 22], [200, 58], [31, 7], [2, 1]] {
            let mut camera = Camera::new(Density::Wide);
            camera.grid = Grid::default();
            camera.resize(size);
            camera.home(None);
            assert_eq!(camera.cursor_cell(), Some((39, 24)));
            for by in [[1, 1]; 100].into_iter().chain([[-1, -1]; 100]) {
                camera.move_cursor(by);
                let (pixel, span) = (camera.pixel_of(&camera.cursor), camera.span());
                assert!(
                    (0..2).all(|axis| (0..span[axis]).contains(&pixel[axis])),
                    "{:?} at {size:?}",
                    camera.cursor
                );
            }
        }
    }
}
