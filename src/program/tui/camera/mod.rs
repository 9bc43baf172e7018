//! Which part of the board is on the screen, at what zoom, and where the cursor is.
//!
//! The view is counted in dots, each of one cell or many. Among hexagons its columns are slanted.

mod moving;

use num_integer::Integer;

use super::dot_layout::{DotLayout, slant, slanted};
use super::zoom::{Medium, Zoom};
use crate::geometry::{Bounds, Cell, Rect};
use crate::grid::Grid;
use crate::int::Int;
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

impl Camera {
    pub fn new(medium: Medium) -> Self {
        let ((cursor, centre), zoom) = (Default::default(), Zoom { medium, level: 0 });
        Self { cursor, centre, is_following: false, grid: Grid::plane(), zoom, size: [1, 1] }
    }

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

    fn sides(&self) -> [Option<i64>; 2] {
        [self.grid.width(), self.grid.height()]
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

pub(super) fn middle(bounds: &Bounds) -> Place {
    [Int(&bounds.x.0 + (&bounds.width.0 >> 1)), Int(&bounds.y.0 + (&bounds.height.0 >> 1))]
}
