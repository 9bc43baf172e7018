//! A tile's cells, which neighbours can see them, and the 64×64 block in which they are stepped.

use crate::engine::kernel::Lanes;
use crate::tree::Rows;

/// Generations in a round. It is also the depth of the halo that a tile takes from its neighbours.
pub(super) const ROUND: usize = 8;
/// A tile and its halo fill a 64×64 block.
pub(super) const SIDE: usize = 64 - 2 * ROUND;
/// The bits of a block's row that are the tile's own.
pub(super) const OWN: u64 = u64::MAX >> (2 * ROUND) << ROUND;

/// A tile is *stirred* where its outermost two cells, at some even generation of a round, are not as
/// they began. Those alone decide how it acts on its neighbours, and blinkers leave them be.
pub(super) const BORDER: usize = 2;

/// A tile's rows, with its cells where they lie in the block: from bit `ROUND` on.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(64))]
pub(super) struct Cells(pub [u64; SIDE]);

impl Cells {
    pub const EMPTY: Self = Self([0; SIDE]);

    pub fn population(&self) -> u64 {
        self.0.iter().map(|row| u64::from(row.count_ones())).sum()
    }

    pub fn difference(&self, other: &Self) -> Self {
        Self(std::array::from_fn(|y| self.0[y] ^ other.0[y]))
    }

    /// The neighbours that have any of these cells in their halos.
    pub fn seen_by(&self) -> Neighbours {
        let any = |rows: &[u64]| rows.iter().fold(0, |any, row| any | row);
        neighbours_within(ROUND, any(&self.0[..ROUND]), any(&self.0), any(&self.0[SIDE - ROUND..]))
    }
}

/// A set of a tile's neighbours, with bits in the order of `AROUND`.
pub(super) type Neighbours = u8;

/// Where a tile may differ from two generations ago: a bit for each such row of its block and, at the two ends of the
/// word, whether that may be within a round's reach of its west side and of its east side.
#[derive(Clone, Copy, Default)]
pub(super) struct Restless(u64);

impl Restless {
    pub const EVERYWHERE: Self = Self(u64::MAX);

    #[inline(always)]
    pub fn new(rows: u64, columns: u64) -> Self {
        let (west, east) = sides(ROUND);
        Self(rows & OWN | u64::from(columns & west != 0) | u64::from(columns & east != 0) << 63)
    }

    /// The rows of a tile, and of the strips of its neighbours that are beside it.
    #[inline(always)]
    fn across(west: Self, own: Self, east: Self) -> u64 {
        ((west.0 * (west.0 >> 63)) | own.0 | (east.0 * (east.0 & 1))) & OWN
    }
}

/// What a tile's cells did during a round.
#[derive(Clone, Copy, Default)]
pub(super) struct Stirring {
    /// Those next to which it may have stirred.
    pub neighbours: Neighbours,
    /// At the end.
    pub restless: Restless,
}

/// The rows of a tile's block that may differ from two generations ago.
#[inline(always)]
pub(super) fn restless_rows(tile: usize, neighbours: &[u32; 8], tiles: &[Restless]) -> u64 {
    let [nw, n, ne, w, e, sw, s, se] = neighbours.map(|neighbour| tiles[neighbour as usize]);
    Restless::across(nw, n, ne) >> SIDE
        | Restless::across(w, tiles[tile], e)
        | Restless::across(sw, s, se) << SIDE
}

/// The bits of a row that are within `depth` of a tile's west side, and of its east side.
#[inline(always)]
pub(super) const fn sides(depth: usize) -> (u64, u64) {
    (OWN & !(OWN << depth), OWN & !(OWN >> depth))
}

/// The neighbours within `depth` of some cells, given as the columns that they take in the tile's top
/// `depth` rows, in all its rows, and in its bottom `depth` rows.
#[inline(always)]
pub(super) fn neighbours_within(depth: usize, top: u64, all: u64, bottom: u64) -> Neighbours {
    let (west, east) = sides(depth);
    let near = [
        top & west,
        top & OWN,
        top & east,
        all & west,
        all & east,
        bottom & west,
        bottom & OWN,
        bottom & east,
    ];
    let mut neighbours = 0;
    for (direction, cells) in near.into_iter().enumerate() {
        neighbours |= u8::from(cells != 0) << direction;
    }
    neighbours
}

/// Every tile at the start of a round. Tile 0 is empty, and stands for any that does not exist.
#[derive(Clone, Copy)]
pub(super) struct Start<'a> {
    pub cells: &'a [Cells],
    pub neighbours: &'a [[u32; 8]],
    pub odd_generation: bool,
}

impl Start<'_> {
    /// Fills `block` with a tile and its halo.
    #[inline(always)]
    pub fn gather<L: Lanes>(&self, tile: usize, block: &mut Rows) {
        let [nw, n, ne, w, e, sw, s, se] = self.neighbours[tile];
        self.gather_rows::<L>([nw, n, ne], SIDE - ROUND, &mut block[..ROUND]);
        self.gather_rows::<L>([w, tile as u32, e], 0, &mut block[ROUND..ROUND + SIDE]);
        self.gather_rows::<L>([sw, s, se], 0, &mut block[ROUND + SIDE..]);
    }

    #[inline(always)]
    fn gather_rows<L: Lanes>(&self, [west, centre, east]: [u32; 3], first: usize, rows: &mut [u64]) {
        let (west, centre, east) =
            (&self.cells[west as usize].0, &self.cells[centre as usize].0, &self.cells[east as usize].0);
        for vector in 0..rows.len() / L::COUNT {
            let y = first + vector * L::COUNT;
            let halo =
                L::load(&west[y..]).shift_right(SIDE as u32) | L::load(&east[y..]).shift_left(SIDE as u32);
            (L::load(&centre[y..]) | halo).store(&mut rows[y - first..]);
        }
    }
}
