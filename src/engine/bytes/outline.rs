//! Where the ring of cells around a block comes from. This is all that the engine knows of grids.
//!
//! On every grid, a cell is a neighbour of each of its neighbours. So the blocks that the ring shows are
//! also the ones to wake when a cell beside it changes.

use rustc_hash::FxHashMap;

use super::block::{Change, Place, RowSet, SIDE, locate, top_left};
use crate::grid::Grid;

/// The width of a block with its ring.
pub(super) const STRIDE: usize = SIDE + 2;

/// Roughly what one outline occupies.
pub(super) const OUTLINE_BYTES: u128 = 2000;

pub(super) struct Outline {
    /// The columns that lie on the grid.
    pub width: usize,
    /// The rows that lie on the grid.
    pub rows: RowSet,
    pub borders: Vec<Border>,
}

/// The part of one side or corner of the ring that one block supplies.
pub(super) struct Border {
    /// From this block's place to that of the source.
    offset: Place,
    /// -1 to the west, 1 to the east, and otherwise 0.
    side: i64,
    /// The rows of this block that it lies beside.
    pub beside: RowSet,
    /// The rows of the source that it shows.
    pub shown: RowSet,
    /// Each cell's index in the block with its ring, and in the source.
    pub links: Vec<(u16, u16)>,
}

impl Border {
    pub fn source(&self, (x, y): Place) -> Place {
        (x + self.offset.0, y + self.offset.1)
    }

    pub fn is_touched_by(&self, change: Change) -> bool {
        [change.west, change.rows, change.east][(self.side + 1) as usize] & self.beside != 0
    }
}

impl Outline {
    fn new(grid: Grid, place: Place) -> Self {
        let (left, top) = top_left(place);
        let extent =
            |start: i64, side: Option<i64>| side.map_or(SIDE as i64, |side| (side - start).min(SIDE as i64));
        let (width, height) = (extent(left, grid.width()), extent(top, grid.height()));
        let rows = RowSet::MAX >> (SIDE as i64 - height);
        let sides = (0..height).flat_map(|y| [(-1, y), (width, y)]);
        let mut borders = Vec::<Border>::new();
        for (x, y) in (-1..=width).flat_map(|x| [(x, -1), (x, height)]).chain(sides) {
            let Some((source, column, row)) = grid.across_edge((left + x, top + y)).map(locate) else {
                continue;
            };
            let offset = (source.0 - place.0, source.1 - place.1);
            let side = x.div_euclid(width);
            let beside = [1, rows, 1 << (height - 1)][(y.div_euclid(height) + 1) as usize];
            let is_same =
                |border: &Border| (border.offset, border.side, border.beside) == (offset, side, beside);
            let index = borders.iter().position(is_same).unwrap_or_else(|| {
                borders.push(Border { offset, side, beside, shown: 0, links: Vec::new() });
                borders.len() - 1
            });
            borders[index].shown |= 1 << row;
            borders[index]
                .links
                .push((((y + 1) * STRIDE as i64 + x + 1) as u16, (row * SIDE + column) as u16));
        }
        Self { width: width as usize, rows, borders }
    }
}

/// The outlines of a grid's blocks, made as they are needed.
pub(super) struct Outlines {
    grid: Grid,
    inner: Outline,
    at_edges: FxHashMap<Place, Outline>,
}

impl Outlines {
    pub fn new(grid: Grid) -> Self {
        Self { grid, inner: Outline::new(Grid::plane(), (0, 0)), at_edges: FxHashMap::default() }
    }

    /// None for a block that touches no edge. Along an endless strip, every place is like the first.
    fn key(&self, place: Place) -> Option<Place> {
        let ((left, top), width, height) = (top_left(place), self.grid.width(), self.grid.height());
        let touches = |start: i64, side: Option<i64>| {
            side.is_some_and(|side| start == 0 || start + SIDE as i64 >= side)
        };
        (touches(left, width) || touches(top, height))
            .then(|| (width.map_or(0, |_| place.0), height.map_or(0, |_| place.1)))
    }

    pub fn prepare(&mut self, place: Place) -> &Outline {
        match self.key(place) {
            Some(key) => self.at_edges.entry(key).or_insert_with(|| Outline::new(self.grid, key)),
            None => &self.inner,
        }
    }

    /// The place must have been prepared.
    pub fn get(&self, place: Place) -> &Outline {
        self.key(place).map_or(&self.inner, |key| &self.at_edges[&key])
    }
}
