//! The 3×3 block of cells, and tables of what it leads to.

use crate::geometry::{AROUND, Cell, Matrix};

/// The next state of a cell for each 3×3 block, read as nine bits with the top-left one highest.
pub(crate) type Table = [bool; 512];

pub(super) const CENTRE: usize = 0b000_010_000;

/// The cells that count as neighbours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Neighbourhood {
    Moore = 0b111_101_111,
    Hexagonal = 0b110_101_011,
    VonNeumann = 0b010_101_010,
}

impl Neighbourhood {
    pub fn count(self, block: usize) -> usize {
        (block & self as usize).count_ones() as usize
    }

    pub fn size(self) -> usize {
        self.count(usize::MAX)
    }
}

/// A block's nine cells, in reading order.
pub(crate) fn cells_of(block: usize) -> [bool; 9] {
    std::array::from_fn(|i| block >> (8 - i) & 1 == 1)
}

/// Whether each block has the result of its image, in which the `ignored` neighbours are dead.
pub(crate) fn is_kept_by(table: &Table, turn: Matrix, ignored: &[Cell]) -> bool {
    let bit = |(x, y): Cell| 1usize << (4 - x - 3 * y);
    let cells = AROUND.into_iter().filter(|cell| !ignored.contains(cell));
    let moves: Vec<_> = cells.map(|cell| (bit(cell), bit(turn.apply(cell)))).collect();
    (0..512).all(|block| {
        let image: usize = moves.iter().filter(|(from, _)| block & from != 0).map(|(_, to)| to).sum();
        table[block] == table[image | block & CENTRE]
    })
}
