//! Drawing part of a tree at any zoom, at a cost that depends on the picture's size alone.

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use smallvec::SmallVec;

use super::{LEAF_LEVEL, Node, Tree};
use crate::geometry::{Bitmap, Bounds, low_bits, set_bits};
use crate::int::Int;

/// A rectangle of pixels, each covering 2^`zoom` × 2^`zoom` cells.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Window {
    /// The top-left pixel; pixel (0, 0) starts at cell (0, 0).
    pub left: Int,
    pub top: Int,
    pub width: usize,
    pub height: usize,
    pub zoom: u32,
}

impl Window {
    /// The closest view of `bounds` that is at most this many pixels wide and high (2 or more).
    pub fn around(bounds: &Bounds, max_width: usize, max_height: usize) -> Self {
        let span = |start: &Int, length: &Int, zoom: u32| {
            let (first, last) = (&start.0 >> zoom, (&start.0 + &length.0 - 1u8) >> zoom);
            ((last - &first + 1u8).to_usize().unwrap_or(usize::MAX), Int(first))
        };
        let mut zoom = bounds.width.0.bits().max(bounds.height.0.bits()).saturating_sub(32) as u32;
        loop {
            let ((width, left), (height, top)) =
                (span(&bounds.x, &bounds.width, zoom), span(&bounds.y, &bounds.height, zoom));
            if width <= max_width.max(2) && height <= max_height.max(2) {
                return Self { left, top, width, height, zoom };
            }
            zoom += 1;
        }
    }
}

impl Tree {
    /// A pixel is lit if any of its cells is alive.
    pub fn sample(&self, window: &Window) -> Bitmap {
        let mut painter = Painter { bitmap: Bitmap::new(window.width, window.height), zoom: window.zoom };
        let half = BigInt::from(1) << (self.level - 1).saturating_sub(window.zoom);
        for (q, quarter) in self.root.children().iter().enumerate() {
            let corner = |far: usize, edge: &Int| if far == 1 { -&edge.0 } else { -&edge.0 - &half };
            painter.paint_far(
                quarter,
                self.level - 1,
                corner(q % 2, &window.left),
                corner(q / 2, &window.top),
            );
        }
        painter.bitmap
    }

    /// Each pixel's state, given the bit planes of this tree's cells. A pixel of several cells has the
    /// state of one of them, found by taking the fullest quarter again and again.
    pub(super) fn sample_states(&self, bits: &[Self], window: &Window) -> Vec<u8> {
        let lit = self.sample(window).pixels;
        if bits.len() == 1 {
            return lit.into_iter().map(u8::from).collect();
        }
        let mut states = vec![0; lit.len()];
        if window.zoom == 0 {
            for (bit, plane) in bits.iter().enumerate() {
                let pixels = states.iter_mut().zip(plane.sample(window).pixels);
                pixels.for_each(|(state, is_set)| *state |= u8::from(is_set) << bit);
            }
            return states;
        }
        let level = self.level.max(window.zoom + 1);
        let roots: Vec<Node> = [self].into_iter().chain(bits).map(|plane| plane.root_at(level)).collect();
        let half = BigInt::from(1) << (level - 1 - window.zoom);
        let from_corner = |edge: &Int, count| (0..count).map(|at| &edge.0 + &half + at).collect::<Vec<_>>();
        let (columns, rows) =
            (from_corner(&window.left, window.width), from_corner(&window.top, window.height));
        for (index, state) in states.iter_mut().enumerate().filter(|(index, _)| lit[*index]) {
            let pixel = [&columns[index % window.width], &rows[index / window.width]];
            *state = state_in_pixel(&roots, level, pixel, window.zoom);
        }
        states
    }
}

/// `roots` are the occupied cells and then each bit. The pixel is lit, and counted from their corner.
fn state_in_pixel(roots: &[Node], level: u32, pixel: [&BigInt; 2], zoom: u32) -> u8 {
    let mut nodes: SmallVec<[&Node; 9]> = roots.iter().collect();
    let half = |axis: usize, level: u32| usize::from(pixel[axis].bit((level - zoom).into()));
    for below in (LEAF_LEVEL..level).rev() {
        let fullest = || (0..4).max_by_key(|&q| nodes[0].children()[q].population()).unwrap_or(0);
        let quarter = if below >= zoom { half(0, below) + 2 * half(1, below) } else { fullest() };
        nodes.iter_mut().for_each(|node| *node = &node.children()[quarter]);
    }
    let side = 1 << zoom.min(LEAF_LEVEL);
    let [left, top] =
        [0, 1].map(|axis| (zoom..LEAF_LEVEL).map(|level| half(axis, level) << level).sum::<usize>());
    let row = |y: usize| nodes[0].rows()[y] & low_bits(side) << left;
    let y = (top..top + side).max_by_key(|&y| row(y).count_ones()).unwrap_or(top);
    let x = row(y).trailing_zeros() % 64;
    nodes[1..].iter().rev().fold(0, |state, leaf| state << 1 | (leaf.rows()[y] >> x & 1) as u8)
}

struct Painter {
    bitmap: Bitmap,
    zoom: u32,
}

impl Painter {
    /// Descends with unbounded numbers until the node's position fits in 64 bits.
    fn paint_far(&mut self, node: &Node, level: u32, x: BigInt, y: BigInt) {
        let pixel_level = level.saturating_sub(self.zoom);
        if node.is_empty() || x.bits().max(y.bits()) > u64::from(pixel_level).max(40) + 1 {
            return;
        }
        if pixel_level <= 40 {
            return self.paint(node, level, x.to_i64().unwrap_or(0), y.to_i64().unwrap_or(0));
        }
        for (q, child) in node.children().iter().enumerate() {
            let [dx, dy] = [q % 2, q / 2].map(|half| BigInt::from(half) << (pixel_level - 1));
            self.paint_far(child, level - 1, &x + dx, &y + dy);
        }
    }

    fn paint(&mut self, node: &Node, level: u32, x: i64, y: i64) {
        let side = 1i64 << level.saturating_sub(self.zoom);
        let outside =
            x >= self.bitmap.width as i64 || y >= self.bitmap.height as i64 || x + side <= 0 || y + side <= 0;
        if node.is_empty() || outside {
            return;
        }
        if side == 1 {
            self.bitmap.light(x, y);
        } else if level == LEAF_LEVEL {
            self.paint_leaf(node, x, y);
        } else {
            for (q, child) in (0..).zip(node.children()) {
                self.paint(child, level - 1, x + q % 2 * side / 2, y + q / 2 * side / 2);
            }
        }
    }

    fn paint_leaf(&mut self, leaf: &Node, x: i64, y: i64) {
        let cells = 1 << self.zoom;
        let first_of_each_pixel = u64::MAX / low_bits(cells);
        for (row, group) in (0..).zip(leaf.rows().chunks(cells)) {
            let merged = group.iter().fold(0, |merged, row| merged | row);
            let gathered = (0..self.zoom).fold(merged, |word, step| word | word >> (1 << step));
            for bit in set_bits(gathered & first_of_each_pixel) {
                self.bitmap.light(x + (bit >> self.zoom) as i64, y + row);
            }
        }
    }
}
