//! [`Layout`]: how a grid is cut into patches, and where the cells of any rectangle are kept.

use crate::geometry::{Cell, Rect};
use crate::grid::Grid;

#[derive(Clone, Copy)]
pub(in crate::engine) struct Layout {
    pub grid: Grid,
    /// A patch's width and height.
    pub size: Cell,
}

/// A part of a window whose cells lie side by side in one patch.
#[derive(Clone, Copy)]
pub(in crate::engine) struct Piece {
    /// The patch's top-left cell.
    pub corner: Cell,
    /// Where it is in the patch.
    pub source: Rect,
    /// Where its top-left cell is in the window.
    pub target: Cell,
}

impl Layout {
    /// Whether some edges join in a way that is known only one cell deep.
    pub fn is_twisted(&self) -> bool {
        !self.grid.wraps() && !self.grid.has_dead_edges()
    }

    /// The top-left cell of the patch that has this cell.
    pub fn corner_of(&self, (x, y): Cell) -> Cell {
        (x.wrapping_sub(x.rem_euclid(self.size.0)), y.wrapping_sub(y.rem_euclid(self.size.1)))
    }

    /// The part of a rectangle that is on the grid.
    pub fn clip(&self, rect: Rect) -> Rect {
        let clip = |start: i64, length: i64, side: Option<i64>| match side {
            Some(side) => (start.max(0), ((start + length).min(side) - start.max(0)).max(0)),
            None => (start, length),
        };
        let (x, width) = clip(rect.x, rect.width, self.grid.width());
        let (y, height) = clip(rect.y, rect.height, self.grid.height());
        Rect { x, y, width, height }
    }

    /// Cuts a window into pieces. Beyond the grid it shows what the cells at the edge see.
    pub fn for_each_piece(&self, window: Rect, mut visit: impl FnMut(Piece)) {
        let inside = self.clip(window);
        if inside != window && self.grid.wraps() {
            return self.cut_at_seams(window, window, &mut visit);
        }
        self.cut(inside, (inside.x - window.x, inside.y - window.y), &mut visit);
        if inside != window && self.is_twisted() {
            let (left, right) = (inside.x, inside.x + inside.width);
            for y in window.y..window.y + window.height {
                let gap = if (inside.y..inside.y + inside.height).contains(&y) { right } else { left };
                for x in (window.x..left).chain(gap..window.x + window.width) {
                    let Some((far_x, far_y)) = self.grid.across_edge((x, y)) else { continue };
                    let cell = Rect { x: far_x, y: far_y, width: 1, height: 1 };
                    self.cut(cell, (x - window.x, y - window.y), &mut visit);
                }
            }
        }
    }

    /// Cuts part of a window on a torus into rectangles that cross no edge.
    fn cut_at_seams(&self, part: Rect, window: Rect, visit: &mut impl FnMut(Piece)) {
        let (right, bottom) = (part.x + part.width, part.y + part.height);
        let mut top = part.y;
        while top < bottom {
            let (mut left, mut band_height) = (part.x, None);
            while left < right {
                let (x, y) = self.grid.locate((left, top)).expect("a torus has every cell");
                let height = band_height.unwrap_or(bottom - top);
                let whole = self.clip(Rect { x, y, width: right - left, height });
                self.cut(whole, (left - window.x, top - window.y), visit);
                // Past a shifted edge, the next edge below can come sooner.
                let missing = *band_height.get_or_insert(whole.height) - whole.height;
                let below = Rect { x: left, y: top + whole.height, width: whole.width, height: missing };
                self.cut_at_seams(below, window, visit);
                left += whole.width;
            }
            top += band_height.unwrap_or(part.height);
        }
    }

    /// Cuts a rectangle on the grid, whose top-left cell is at `target` in its window.
    #[inline]
    pub fn cut(&self, rect: Rect, target: Cell, visit: &mut impl FnMut(Piece)) {
        let first = self.corner_of((rect.x, rect.y));
        let (right, bottom) = (rect.x + rect.width, rect.y + rect.height);
        let (mut y, mut top) = (rect.y, first.1);
        while y < bottom {
            let height = bottom.min(top + self.size.1) - y;
            let (mut x, mut left) = (rect.x, first.0);
            while x < right {
                let width = right.min(left + self.size.0) - x;
                visit(Piece {
                    corner: (left, top),
                    source: Rect { x: x - left, y: y - top, width, height },
                    target: (target.0 + x - rect.x, target.1 + y - rect.y),
                });
                (x, left) = (x + width, left + self.size.0);
            }
            (y, top) = (y + height, top + self.size.1);
        }
    }
}

pub(in crate::engine) fn moved(rect: Rect, (dx, dy): Cell) -> Rect {
    Rect { x: rect.x + dx, y: rect.y + dy, ..rect }
}

/// Larger by so much on each side.
pub(in crate::engine) fn widened(rect: Rect, (across, down): Cell) -> Rect {
    Rect { width: rect.width + 2 * across, height: rect.height + 2 * down, ..moved(rect, (-across, -down)) }
}

/// The smallest rectangle around both.
pub(in crate::engine) fn around(a: Rect, b: Rect) -> Rect {
    let (x, y) = (a.x.min(b.x), a.y.min(b.y));
    let (right, bottom) = ((a.x + a.width).max(b.x + b.width), (a.y + a.height).max(b.y + b.height));
    Rect { x, y, width: right - x, height: bottom - y }
}

/// The smallest rectangle around the set bits of up to 64 rows.
#[inline(always)]
pub(in crate::engine) fn bounds_of_bits(rows: &[u64]) -> Option<Rect> {
    let (mut across, mut down) = (0, 0u64);
    for (y, &row) in rows.iter().enumerate() {
        across |= row;
        down |= u64::from(row != 0) << y;
    }
    let span = |bits: u64| {
        let (first, last) = (bits.trailing_zeros(), bits.checked_ilog2()?);
        Some((first.into(), (last - first + 1).into()))
    };
    let ((x, width), (y, height)) = span(across).zip(span(down))?;
    Some(Rect { x, y, width, height })
}
