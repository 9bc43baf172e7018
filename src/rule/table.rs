//! The 3×3 block of cells, and tables of what it leads to.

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
