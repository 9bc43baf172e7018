//! Where each cell of a dense board is held.
//!
//! The rows are split evenly into *slices*, whose heights differ by one at most. Each thread has a
//! *band* of slices, side by side in the lanes of its vectors, so that a narrow board fills them too.
//!
//! A row's cells are dealt out in turn into *strands*: with `n` strands, cell `x` is bit `x / n` of
//! strand `x % n`, counting on through the slice's lanes. A cell's western and eastern neighbours are
//! then the same bit of the strands on either side, and stepping needs no shifts.
//!
//! Bits beyond a row's last cell, and the last row of a short slice, may hold anything.

use crate::engine::kernel::BATCH;
use crate::geometry::low_bits;
use crate::grid::Grid;

/// A word for each lane of the widest vector.
pub(super) type Words = [u64; 8];

/// The most generations in one pass.
const MAX_DEPTH: usize = 32;

/// The rows that are worked on at once take this many words, to stay in a small second-level cache.
const SLAB_WORDS: usize = 16384;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    pub width: usize,
    pub height: usize,
    pub bands: usize,
    /// The lanes of a vector, and those of them that each slice has.
    pub lanes: usize,
    pub slice_lanes: usize,
    pub strands: usize,
    /// The height of a tall slice.
    pub rows: usize,
    /// The most ghost rows on each side of a slice, and so the most generations in a pass.
    pub depth: usize,
    /// The rows that go through all of a pass's generations together: whole batches.
    pub slab: usize,
}

/// Where a row is. `lane` is the first of its slice.
#[derive(Clone, Copy)]
pub(crate) struct RowPlace {
    pub band: usize,
    pub row: usize,
    pub lane: usize,
}

/// Where a cell is in its row. `lane` counts from the first of the slice.
#[derive(Clone, Copy)]
pub(crate) struct CellPlace {
    pub strand: usize,
    pub lane: usize,
    pub bit: u32,
}

impl Layout {
    /// The fastest layout with these bands, of which there are no more than rows.
    pub fn best(size: (usize, usize), lanes: usize, bands: usize, has_deep_ghosts: bool) -> Self {
        let layout = |slice_lanes| Self::new(size, lanes, slice_lanes, bands, has_deep_ghosts);
        let narrower =
            (0..lanes.ilog2()).map(|power| 1 << power).filter(|count| lanes / count * bands <= size.1);
        narrower
            .map(layout)
            .fold(layout(lanes), |best, other| if other.cost() < best.cost() { other } else { best })
    }

    pub fn new(
        (width, height): (usize, usize),
        lanes: usize,
        slice_lanes: usize,
        bands: usize,
        has_deep_ghosts: bool,
    ) -> Self {
        let strands = width.div_ceil(64 * slice_lanes);
        let rows = height.div_ceil(lanes / slice_lanes * bands);
        // Each ghost row is extra work, but a band that outgrows the cache gains more by fewer passes.
        let depth = if has_deep_ghosts { 1 << (rows / 32).clamp(1, MAX_DEPTH).ilog2() } else { 1 };
        // A single generation needs only three columns in the cache at once.
        let columns = if depth == 1 { 3 } else { strands + 2 };
        let slab = (SLAB_WORDS / (columns * lanes) / BATCH).clamp(4, 16) * BATCH;
        Self { width, height, bands, lanes, slice_lanes, strands, rows, depth, slab }
    }

    /// Roughly the time of a generation. Joining a row's ends costs as much as one more strand.
    fn cost(&self) -> f64 {
        let rows = (self.rows + self.depth - 1).next_multiple_of(BATCH) + 2;
        let cache_misses = ((self.strands * self.lanes) as f64 / 4096.0).min(0.25);
        rows as f64 * (self.strands + 1) as f64 * (1.0 + cache_misses)
    }

    pub fn slices_per_band(&self) -> usize {
        self.lanes / self.slice_lanes
    }

    fn slices(&self) -> usize {
        self.bands * self.slices_per_band()
    }

    /// The board's rows that a band's slice holds. The board's last slice is a tall one.
    pub fn rows_of(&self, band: usize, slice: usize) -> std::ops::Range<usize> {
        let top = |slice: usize| (band * self.slices_per_band() + slice) * self.height / self.slices();
        top(slice)..top(slice + 1)
    }

    pub fn row_place(&self, y: usize) -> RowPlace {
        let slice = ((y + 1) * self.slices() - 1) / self.height;
        let lane = slice * self.slice_lanes;
        let row = y - slice * self.height / self.slices();
        RowPlace { band: lane / self.lanes, row, lane: lane % self.lanes }
    }

    pub fn cell_place(&self, x: usize) -> CellPlace {
        let bit = x / self.strands;
        CellPlace { strand: x % self.strands, lane: bit / 64, bit: (bit % 64) as u32 }
    }

    /// Makes each lane's word from its slice and its place in the slice.
    pub fn by_lane(&self, word: impl Fn(usize, usize) -> u64) -> Words {
        let word = |lane| word(lane / self.slice_lanes, lane % self.slice_lanes);
        std::array::from_fn(|lane| if lane < self.lanes { word(lane) } else { 0 })
    }

    /// All the bits of the slices that pass a test.
    pub fn slice_mask(&self, test: impl Fn(usize) -> bool) -> Words {
        self.by_lane(|slice, _| if test(slice) { u64::MAX } else { 0 })
    }

    /// The bits of a strand that are cells.
    pub fn cell_mask(&self, strand: usize) -> Words {
        let bits = (self.width - strand).div_ceil(self.strands);
        self.by_lane(|_, lane| low_bits(bits.saturating_sub(64 * lane)))
    }
}

/// How a pair of opposite edges is joined.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Join {
    Dead,
    /// Each cell to the one straight across.
    Straight,
    /// In some other way, which takes a `Plan`.
    Planned,
}

/// How a grid's edges are joined, as far as stepping it densely needs to know.
#[derive(Clone, Copy)]
pub(super) struct Edges {
    pub grid: Grid,
    /// Left and right, and top and bottom.
    pub sides: Join,
    pub ends: Join,
}

impl Edges {
    /// An endless strip is joined like a finite one, since no cell reaches the ends of its area.
    pub fn of(grid: Grid) -> Self {
        let (sides, ends) = match grid.size() {
            _ if grid.has_dead_edges() => (Join::Dead, Join::Dead),
            Some((width, height)) if !grid.is_plain_torus() => {
                // Every join is a shift or a reflection, so the corners and two rows tell which.
                let same = |a, b, y| grid.across_edge((a, y)) == grid.across_edge((b, y));
                let is_straight =
                    [-1, 0, 1, height].into_iter().all(|y| same(-1, width - 1, y) && same(width, 0, y));
                (if is_straight { Join::Straight } else { Join::Planned }, Join::Planned)
            }
            _ => (Join::Straight, Join::Straight),
        };
        Self { grid, sides, ends }
    }

    /// Whether ghost rows evolve as their originals do. Across a twist they are mirror images.
    pub fn allow_deep_ghosts(&self, rule_is_symmetric: impl FnOnce() -> bool) -> bool {
        self.sides != Join::Planned
            && (self.ends != Join::Planned || self.grid.wraps() || rule_is_symmetric())
    }
}
