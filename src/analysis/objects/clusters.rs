//! Splitting cells into clusters: those that are linked by gaps of at most `REACH`.
//!
//! Any cells can be split as a sorted list. Small clusters that lie near each other, as a soup's do,
//! are found much sooner by flood fill in a bitmap.

use smallvec::SmallVec;

use super::split::Sets;
use crate::budget;
use crate::engine::Tiles;
use crate::error::Result;
use crate::geometry::{Cell, set_bits};

/// Cells further apart than this have no neighbour in common.
pub(crate) const REACH: i64 = 2;

/// The most words in a bitmap. Beyond that, clearing and scanning it costs more than sorting a list.
const MAX_WORDS: i64 = 1 << 14;

/// A flood fill sees one word of each row, with its first cell at this bit, and this many rows.
const FIRST_BIT: usize = 32;
const MAX_ROWS: usize = 32;

/// Sorted cells.
pub(crate) type Cluster = SmallVec<[Cell; 8]>;

/// The clusters of sorted cells, in the order of their least cells.
pub(crate) fn of_sorted(cells: &[Cell]) -> Result<Vec<Cluster>> {
    linked(cells, REACH)
}

/// Like `of_sorted`, but only cells that touch are linked.
pub(crate) fn islands(cells: &[Cell]) -> Result<Vec<Cluster>> {
    linked(cells, 1)
}

fn linked(cells: &[Cell], reach: i64) -> Result<Vec<Cluster>> {
    let mut sets = Sets::new(cells.len());
    let mut column_starts = [0; REACH as usize + 1];
    for (index, &(x, y)) in cells.iter().enumerate() {
        if index % 4096 == 0 {
            budget::check()?;
        }
        for (back, start) in (0..=reach).zip(&mut column_starts) {
            while cells[*start] < (x - back, y - reach) {
                *start += 1;
            }
            let near = (*start..index).take_while(|&other| cells[other] <= (x - back, y + reach));
            near.for_each(|other| sets.join(index, other));
        }
    }
    Ok(sets.gather(cells.iter().copied()))
}

/// A cluster that fits in 8×8 cells.
#[derive(Clone, Copy)]
pub(crate) struct SmallCluster {
    /// The top left of its bounds.
    corner: Cell,
    /// A byte for each row.
    pub bitmap: u64,
}

impl SmallCluster {
    pub fn least_cell(self) -> Cell {
        let first_column = self.bitmap & 0x0101_0101_0101_0101;
        (self.corner.0, self.corner.1 + i64::from(first_column.trailing_zeros() / 8))
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        set_bits(self.bitmap).map(move |bit| (self.corner.0 + bit as i64 % 8, self.corner.1 + bit as i64 / 8))
    }
}

/// Finds clusters in a bitmap, and keeps its memory from one use to the next.
#[derive(Default)]
pub(crate) struct FloodFill {
    /// Row after row, with empty margins for a fill to look into.
    words: Vec<u64>,
    words_per_row: usize,
    /// The cell of the first bit.
    corner: Cell,
    pub small: Vec<SmallCluster>,
    pub large: Vec<Vec<Cell>>,
}

impl FloodFill {
    /// Finds the clusters, unless the cells are too spread out or a cluster is too large.
    pub fn split(&mut self, tiles: &Tiles) -> bool {
        self.small.clear();
        self.large.clear();
        if !self.load(tiles) {
            return false;
        }
        let mut index = 0;
        while let Some(skipped) = self.words[index..].iter().position(|&word| word != 0) {
            index += skipped;
            if !self.take_cluster(index) {
                return false;
            }
        }
        true
    }

    fn load(&mut self, tiles: &Tiles) -> bool {
        let (mut left, mut top, mut right, mut bottom) = (i64::MAX, i64::MAX, i64::MIN, i64::MIN);
        tiles.for_each_block(|(x, y), rows| {
            (left, top) = (left.min(x), top.min(y));
            (right, bottom) = (right.max(x), bottom.max(y + rows.len() as i64));
        });
        self.words.clear();
        if left > right {
            return true;
        }
        self.corner = (left - FIRST_BIT as i64, top);
        // The last block and the margin after it.
        let (width, height) = ((right - self.corner.0) / 64 + 3, bottom - top + REACH);
        if width.saturating_mul(height) > MAX_WORDS {
            return false;
        }
        self.words_per_row = width as usize;
        self.words.resize((width * height) as usize, 0);
        tiles.for_each_block(|(x, y), rows| {
            let x = (x - self.corner.0) as usize;
            self.toggle((y - top) as usize * self.words_per_row + x / 64, x % 64, rows);
        });
        true
    }

    /// Toggles the cells of `rows`, which start at a bit of a word.
    fn toggle(&mut self, mut index: usize, bit: usize, rows: &[u64]) {
        for &row in rows {
            let pair = &mut self.words[index..index + 2];
            pair[0] ^= row << bit;
            pair[1] ^= row >> 1 >> (63 - bit);
            index += self.words_per_row;
        }
    }

    /// Removes the cluster of the first cell in a word, above which there must be no cells.
    fn take_cluster(&mut self, index: usize) -> bool {
        const MARGIN: usize = REACH as usize;
        let start = 64 * index + self.words[index].trailing_zeros() as usize - FIRST_BIT;
        let (index, bit) = (start / 64, start % 64);
        let mut found = [0u64; MAX_ROWS + 3 * MARGIN];
        found[MARGIN] = 1 << FIRST_BIT;
        let (mut height, mut columns) = (1, found[MARGIN]);
        loop {
            let (mut y, mut gained) = (0, 0);
            while y < height + MARGIN {
                let pair = &self.words[index + y * self.words_per_row..][..2];
                let cells = pair[0] >> bit | pair[1] << 1 << (63 - bit);
                let near = found[y..=y + 2 * MARGIN].iter().fold(0, |near, row| near | row);
                let row = cells & widen(widen(near));
                gained |= row ^ found[y + MARGIN];
                found[y + MARGIN] = row;
                y += 1;
                height = height.max(if row == 0 { 0 } else { y });
                if height > MAX_ROWS {
                    return false;
                }
            }
            columns |= gained;
            if gained == 0 {
                break;
            }
        }
        let (left, right) = (columns.trailing_zeros() as usize, columns.ilog2() as usize);
        if left < MARGIN || right >= 64 - MARGIN {
            return false;
        }
        let rows = &found[MARGIN..][..height];
        self.toggle(index, bit, rows);
        let x = self.corner.0 + (64 * (index % self.words_per_row) + bit) as i64;
        let top = self.corner.1 + (index / self.words_per_row) as i64;
        if height <= 8 && right - left < 8 {
            let bitmap = found[MARGIN..][..8].iter().rev().fold(0, |bitmap, row| bitmap << 8 | row >> left);
            self.small.push(SmallCluster { corner: (x + left as i64, top), bitmap });
        } else {
            let cells = |(y, &row)| set_bits(row).map(move |bit| (x + bit as i64, y));
            self.large.push((top..).zip(rows).flat_map(cells).collect());
        }
        true
    }
}

/// The cells and their left and right neighbours.
fn widen(row: u64) -> u64 {
    row << 1 | row | row >> 1
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::analysis::objects::cycle::CycleFinder;
    use crate::rule::Rule;

    #[test]
    fn flood_fill_finds_the_clusters_of_a_list_or_declines() {
        let mut tiles = CycleFinder::new(&Rule::default(), false).unwrap().empty_tiles().unwrap();
        let (mut random, mut fill, mut filled) =
            (Xoshiro256PlusPlus::seed_from_u64(1), FloodFill::default(), 0);
        for _ in 0..400 {
            let (width, height) = (random.random_range(1..150), random.random_range(1..80));
            let (left, top) = (random.random_range(-100..0), random.random_range(-100..0));
            let count = width * height / random.random_range(4..40);
            let mut cell = |_| (left + random.random_range(0..width), top + random.random_range(0..height));
            tiles.load_cells((0..count).map(&mut cell), false);
            if fill.split(&tiles) {
                let mut found = fill.large.clone();
                for cluster in &fill.small {
                    assert_eq!(cluster.cells().min(), Some(cluster.least_cell()));
                    found.push(cluster.cells().collect());
                }
                found.iter_mut().for_each(|cells| cells.sort_unstable());
                found.sort_unstable();
                let listed = of_sorted(&tiles.cells().unwrap()).unwrap();
                assert_eq!(found, listed.iter().map(|cells| cells.to_vec()).collect::<Vec<_>>());
                filled += 1;
            }
        }
        assert!((300..400).contains(&filled), "{filled}");
    }
}
