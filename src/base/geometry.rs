//! Cells and rectangles. x grows to the right and y grows downwards.

use crate::error::{Result, bail};
use crate::int::Int;

/// A cell's `(x, y)`.
pub(crate) type Cell = (i64, i64);

/// A way to turn, reflect or shear the grid: `[a, b, c, d]` takes (x, y) to (ax + by, cx + dy).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Matrix(pub [i64; 4]);

impl Matrix {
    pub fn apply(self, (x, y): Cell) -> Cell {
        let Self([a, b, c, d]) = self;
        (a * x + b * y, c * x + d * y)
    }
}

/// The smallest rectangle around some live cells.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Bounds {
    /// The leftmost column.
    pub x: Int,
    /// The top row.
    pub y: Int,
    /// The number of columns.
    pub width: Int,
    /// The number of rows.
    pub height: Int,
}

impl Bounds {
    pub(crate) fn at_origin(width: i64, height: i64) -> Self {
        Self { x: 0.into(), y: 0.into(), width: width.into(), height: height.into() }
    }

    pub(crate) fn middle(&self) -> [Int; 2] {
        [Int(&self.x.0 + (&self.width.0 >> 1)), Int(&self.y.0 + (&self.height.0 >> 1))]
    }

    /// The same rectangle, if each cell in it has 64-bit coordinates.
    pub(crate) fn to_rect(&self) -> Result<Rect> {
        match [&self.x, &self.y, &self.width, &self.height].map(Int::to_i64) {
            [Some(x), Some(y), Some(width), Some(height)] => Rect::new(x, y, width, height),
            _ => bail!("{BEYOND_64_BITS}"),
        }
    }
}

impl From<Rect> for Bounds {
    fn from(Rect { x, y, width, height }: Rect) -> Self {
        Self { x: x.into(), y: y.into(), width: width.into(), height: height.into() }
    }
}

pub(crate) const BEYOND_64_BITS: &str = "some cells lie beyond 64-bit coordinates";

/// A rectangle whose cells all have 64-bit coordinates.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Rect {
    pub x: i64,
    pub y: i64,
    pub width: i64,
    pub height: i64,
}

impl Rect {
    pub fn new(x: i64, y: i64, width: i64, height: i64) -> Result<Self> {
        if width < 0 || height < 0 {
            bail!("a rectangle cannot be {width} wide and {height} high");
        }
        if x.checked_add((width - 1).max(0)).is_none() || y.checked_add((height - 1).max(0)).is_none() {
            bail!("{BEYOND_64_BITS}");
        }
        Ok(Self { x, y, width, height })
    }

    pub fn area(self) -> u128 {
        self.width as u128 * self.height as u128
    }
}

/// The offsets of a cell's eight neighbours.
pub(crate) const AROUND: [Cell; 8] = [(-1, -1), (0, -1), (1, -1), (-1, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];

/// The positions of a word's set bits, lowest first.
#[inline]
pub(crate) fn set_bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}

/// A word with its lowest `count` bits set.
#[inline]
pub(crate) fn low_bits(count: usize) -> u64 {
    if count >= 64 { u64::MAX } else { (1 << count) - 1 }
}

/// A small picture of live and dead pixels.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Bitmap {
    pub width: usize,
    pub height: usize,
    pub pixels: Vec<bool>,
}

impl Bitmap {
    pub fn new(width: usize, height: usize) -> Self {
        Self { width, height, pixels: vec![false; width * height] }
    }

    /// Pixels outside the picture are dead.
    pub fn get(&self, x: usize, y: usize) -> bool {
        x < self.width && y < self.height && self.pixels[y * self.width + x]
    }

    /// Ignores a pixel outside the picture.
    pub fn light(&mut self, x: i64, y: i64) {
        if (0..self.width as i64).contains(&x) && (0..self.height as i64).contains(&y) {
            self.pixels[y as usize * self.width + x as usize] = true;
        }
    }
}
