//! The 3×3 block of cells, and tables of what it leads to.

use crate::geometry::{AROUND, Cell, Matrix};

/// The next state of a cell for each 3×3 block, read as nine bits with the top-left one highest.
pub(crate) type Table = [bool; 512];

pub(crate) const CENTRE: usize = 0b000_010_000;

pub(super) const LIFE: Table = {
    let (mut table, mut block) = ([false; 512], 0_usize);
    while block < 512 {
        table[block] = block.count_ones() == 3 || (block.count_ones() == 4 && block & CENTRE != 0);
        block += 1;
    }
    table
};

/// The cells of the 3×3 block that count as neighbours, as in [`Rule::from_states`](crate::Rule::from_states).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Neighborhood {
    /// All eight.
    #[default]
    Moore,
    /// Six, without the north-east and the south-west, as in Golly.
    Hexagonal,
    /// North, west, east and south.
    VonNeumann,
}

impl Neighborhood {
    /// The smallest that has all these cells of the block.
    pub(crate) fn holding(cells: &[usize]) -> Self {
        let holds = |small: &Self| cells.iter().all(|&cell| cells_of(small.mask() | CENTRE)[cell]);
        [Self::VonNeumann, Self::Hexagonal].into_iter().find(holds).unwrap_or(Self::Moore)
    }

    /// Their numbers in the block, in reading order.
    pub(crate) fn cells(self) -> &'static [usize] {
        match self {
            Self::Moore => &[0, 1, 2, 3, 5, 6, 7, 8],
            Self::Hexagonal => &[0, 1, 3, 5, 7, 8],
            Self::VonNeumann => &[1, 3, 5, 7],
        }
    }

    /// Their bits in the index of a [`Table`].
    pub(crate) fn mask(self) -> usize {
        match self {
            Self::Moore => 0b111_101_111,
            Self::Hexagonal => 0b110_101_011,
            Self::VonNeumann => 0b010_101_010,
        }
    }

    pub(crate) fn count(self, block: usize) -> usize {
        (block & self.mask()).count_ones() as usize
    }

    pub(crate) fn size(self) -> usize {
        self.cells().len()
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
