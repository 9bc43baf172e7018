//! Drawing part of a tree at any zoom, at a cost that depends on the picture's size alone.

use num_bigint::BigInt;
use num_traits::ToPrimitive;
use rustc_hash::FxHashMap;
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
        let mut bitmap = Bitmap::new(window.width, window.height);
        for_each_lit(&self.root, self.level, window, |pixel| bitmap.pixels[pixel.index] = true);
        bitmap
    }

    /// How many of each pixel's cells are alive, out of 255.
    pub fn sample_shares(&self, window: &Window) -> Vec<u8> {
        let mut shares = vec![0; window.width * window.height];
        for_each_lit(&self.root, self.level, window, |pixel| {
            let count = match pixel.level {
                LEAF_LEVEL => {
                    pixel.rows(pixel.square, window.zoom).map(|(_, row)| u64::from(row.count_ones())).sum()
                }
                _ => pixel.square.population(),
            };
            shares[pixel.index] = (u128::from(count) * 255).checked_shr(2 * window.zoom).unwrap_or(0) as u8;
        });
        shares
    }

    /// Each pixel's state, given the bit planes of this tree's cells. A pixel of several cells has the
    /// state of one of them, found by taking the fullest quarter again and again.
    pub(super) fn sample_states(&self, bits: &[Self], window: &Window) -> Vec<u8> {
        if bits.len() == 1 {
            return self.sample(window).pixels.into_iter().map(u8::from).collect();
        }
        let mut states = vec![0; window.width * window.height];
        let roots: Vec<Node> =
            [self].into_iter().chain(bits).map(|plane| plane.root_at(self.level)).collect();
        let state_of = |pixel: &Lit<'_, Stack<'_>>| {
            let (mut nodes, mut fullest) = (pixel.square, None);
            for _ in LEAF_LEVEL..pixel.level {
                let quarter = (0..4).max_by_key(|&q| nodes[0].children()[q].population()).unwrap_or(0);
                let next = nodes.quarter(quarter);
                nodes = fullest.insert(next);
            }
            let rows = pixel.rows(nodes[0], window.zoom);
            let (y, row) = rows.max_by_key(|(_, row)| row.count_ones()).unwrap_or_default();
            let x = row.trailing_zeros() % 64;
            nodes[1..].iter().rev().fold(0, |state, leaf| state << 1 | (leaf.rows()[y] >> x & 1) as u8)
        };
        // Pixels that are many levels deep can be many only by being copies of a few squares.
        let mut known = FxHashMap::<SmallVec<[usize; 9]>, u8>::default();
        for_each_lit(Stack::from_iter(&roots), self.level, window, |pixel| {
            states[pixel.index] = if pixel.level > LEAF_LEVEL + 4 {
                let ids = pixel.square.iter().map(|node| node.id()).collect();
                *known.entry(ids).or_insert_with(|| state_of(&pixel))
            } else {
                state_of(&pixel)
            };
        });
        states
    }

    /// Like `sample_states`, with the commonest state, which may be 0. A pixel of many leaves is judged by one of usual
    /// fullness, and a high one by some of its rows.
    pub(super) fn sample_commonest(&self, bits: &[Self], window: &Window) -> Vec<u8> {
        let mut states = vec![0; window.width * window.height];
        let roots: Vec<Node> =
            [self].into_iter().chain(bits).map(|plane| plane.root_at(self.level)).collect();
        let side = 1usize << window.zoom.min(LEAF_LEVEL);
        let stride = side.div_ceil(COUNTED_ROWS);
        for_each_lit(Stack::from_iter(&roots), self.level, window, |pixel| {
            let mut nodes = pixel.square.clone();
            for _ in LEAF_LEVEL..pixel.level {
                let from_mean =
                    |q: &usize| nodes[0].children()[*q].population().abs_diff(nodes[0].population() / 4);
                nodes = nodes.quarter((0..4).min_by_key(from_mean).unwrap_or(0));
            }
            let [left, top] = pixel.corner;
            // An uneven stride does not miss stripes.
            let rows = (0..side / stride).map(|row| top + row * stride + row % stride);
            let planes: SmallVec<[Counted; 8]> = nodes[1..]
                .iter()
                .map(|leaf| rows.clone().map(|y| leaf.rows()[y] >> left).collect())
                .collect();
            let mut best = (0, 0);
            find_commonest(&rows.map(|_| low_bits(side)).collect(), &planes, 0, &mut best);
            states[pixel.index] = best.1;
        });
        states
    }
}

const COUNTED_ROWS: usize = 16;
type Counted = SmallVec<[u64; COUNTED_ROWS]>;

/// Splits cells by each bit of their states, for as long as a part could beat the `best` weight and state so far.
fn find_commonest(cells: &Counted, planes: &[Counted], state: u8, best: &mut (u32, u8)) {
    // The first cell breaks a tie, so that no state is favoured.
    let weight = 2 * cells.iter().map(|row| row.count_ones()).sum::<u32>() + (cells[0] & 1) as u32;
    if weight <= best.0 {
        return;
    }
    let Some((highest, lower)) = planes.split_last() else { return *best = (weight, state) };
    for (bit, flip) in [(0, u64::MAX), (1, 0)] {
        let part = cells.iter().zip(highest).map(|(cells, plane)| cells & (plane ^ flip)).collect();
        find_commonest(&part, lower, state << 1 | bit, best);
    }
}

/// A node, or the nodes at one place in several trees.
trait Square {
    /// The one that has every cell.
    fn occupied(&self) -> &Node;
    fn quarter(&self, index: usize) -> Self;
}

impl Square for &Node {
    fn occupied(&self) -> &Node {
        self
    }

    fn quarter(&self, index: usize) -> Self {
        &self.children()[index]
    }
}

/// The occupied cells, and then each bit of their states.
type Stack<'a> = SmallVec<[&'a Node; 9]>;

impl Square for Stack<'_> {
    fn occupied(&self) -> &Node {
        self[0]
    }

    fn quarter(&self, index: usize) -> Self {
        self.iter().map(|node| &node.children()[index]).collect()
    }
}

/// A pixel that has cells. They are all of a square's, or else some of a leaf's.
struct Lit<'a, S> {
    /// In reading order.
    index: usize,
    square: &'a S,
    level: u32,
    /// Where they start in a leaf.
    corner: [usize; 2],
}

impl<S> Lit<'_, S> {
    /// The pixel's part of each row of a leaf that it covers.
    fn rows(&self, leaf: &Node, zoom: u32) -> impl Iterator<Item = (usize, u64)> {
        let ([left, top], side) = (self.corner, 1 << zoom.min(LEAF_LEVEL));
        let (rows, mask) = (leaf.rows(), low_bits(side) << left);
        (top..top + side).map(move |y| (y, rows[y] & mask))
    }
}

fn for_each_lit<S: Square>(root: S, level: u32, window: &Window, visit: impl FnMut(Lit<'_, S>)) {
    let mut walker = Walker { size: [window.width as i64, window.height as i64], zoom: window.zoom, visit };
    let half = BigInt::from(1) << (level - 1).saturating_sub(window.zoom);
    for q in 0..4 {
        let corner = |far: usize, edge: &Int| if far == 1 { -&edge.0 } else { -&edge.0 - &half };
        walker.walk_far(&root.quarter(q), level - 1, corner(q % 2, &window.left), corner(q / 2, &window.top));
    }
}

struct Walker<F> {
    size: [i64; 2],
    zoom: u32,
    visit: F,
}

impl<F> Walker<F> {
    /// Descends with unbounded numbers until the square's position fits in 64 bits.
    fn walk_far<S: Square>(&mut self, square: &S, level: u32, x: BigInt, y: BigInt)
    where
        F: FnMut(Lit<'_, S>),
    {
        let pixel_level = level.saturating_sub(self.zoom);
        if square.occupied().is_empty() || x.bits().max(y.bits()) > u64::from(pixel_level).max(40) + 1 {
            return;
        }
        if pixel_level <= 40 {
            return self.walk(square, level, x.to_i64().unwrap_or(0), y.to_i64().unwrap_or(0));
        }
        for q in 0..4 {
            let [dx, dy] = [q % 2, q / 2].map(|half| BigInt::from(half) << (pixel_level - 1));
            self.walk_far(&square.quarter(q), level - 1, &x + dx, &y + dy);
        }
    }

    fn walk<S: Square>(&mut self, square: &S, level: u32, x: i64, y: i64)
    where
        F: FnMut(Lit<'_, S>),
    {
        let (side, [width, height]) = (1i64 << level.saturating_sub(self.zoom), self.size);
        if square.occupied().is_empty() || x >= width || y >= height || x + side <= 0 || y + side <= 0 {
            return;
        }
        if side == 1 {
            return (self.visit)(Lit { index: (y * width + x) as usize, square, level, corner: [0; 2] });
        }
        if level > LEAF_LEVEL {
            for q in 0..4 {
                self.walk(&square.quarter(q as usize), level - 1, x + q % 2 * side / 2, y + q / 2 * side / 2);
            }
            return;
        }
        let cells = 1 << self.zoom;
        let [first, end] = [-x, width - x].map(|column| (column.clamp(0, side) as usize) << self.zoom);
        let first_of_each_pixel = (u64::MAX / low_bits(cells)) & low_bits(end) & u64::MAX << first;
        for row in (-y).max(0)..(height - y).min(side) {
            let top = row as usize * cells;
            let merged =
                square.occupied().rows()[top..top + cells].iter().fold(0, |merged, row| merged | row);
            let gathered = (0..self.zoom).fold(merged, |word, step| word | word >> (1 << step));
            for bit in set_bits(gathered & first_of_each_pixel) {
                let index = ((y + row) * width + x + (bit >> self.zoom) as i64) as usize;
                (self.visit)(Lit { index, square, level, corner: [bit, top] });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::pattern::Pattern;

    #[test]
    fn no_state_is_commoner_than_a_pixels() {
        let state =
            |x: i64, y: i64| ((x * x * 7 + y * y * y + x * y).rem_euclid(101) % 9).min(x.rem_euclid(7)) as u8;
        let cells = (0..200 * 200).map(|n| (n % 200 - 100, n / 200 - 100)).map(|(x, y)| (x, y, state(x, y)));
        let planes = Pattern::from_states(cells).unwrap().planes.clone();
        for zoom in 0..5 {
            let window = Window { left: (-5).into(), top: (-3).into(), width: 9, height: 7, zoom };
            let side = 1i64 << zoom;
            for (at, found) in (0..).zip(planes.sample_commonest(&window)) {
                let ([left, top], mut counts) = ([at % 9 - 5, at / 9 - 3].map(|pixel| pixel * side), [0; 9]);
                (0..side * side)
                    .for_each(|n| counts[usize::from(state(left + n % side, top + n / side))] += 1);
                assert_eq!(counts.iter().max(), counts.get(usize::from(found)), "pixel {at} at {zoom}");
            }
        }
        let far = Window { width: 1, height: 1, zoom: 7, ..Window::default() };
        let mostly = (0..128 * 128).map(|n| (n % 128, n / 128, if n % 5 == 0 { 1 } else { 2 }));
        assert_eq!(Pattern::from_states(mostly).unwrap().planes.sample_commonest(&far), [2]);
    }

    #[test]
    fn shares_count_the_cells_of_each_pixel() {
        let cells: Vec<_> = (0..5000i64).map(|n| (n * n % 211 - 90, n * 7 % 173 - 100)).collect();
        let tree = Pattern::from_cells(cells).unwrap().tree.clone();
        for zoom in 0..9 {
            let window = Window { left: (-5).into(), top: (-3).into(), width: 9, height: 7, zoom };
            let side = 1i64 << zoom;
            for (at, share) in (0..).zip(tree.sample_shares(&window)) {
                let [left, top] = [at % 9 - 5, at / 9 - 3].map(|pixel| pixel * side);
                let count =
                    (0..side * side).filter(|cell| tree.get((left + cell % side, top + cell / side))).count();
                assert_eq!(i64::from(share), count as i64 * 255 / (side * side), "pixel {at} at {zoom}");
            }
        }
    }
}
