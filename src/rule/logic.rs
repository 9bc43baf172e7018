//! A 3×3 rule in the form that the kernel runs.

use super::block::spell;
use super::block::table::{Neighborhood, Table};

/// A rule in the form that the kernel runs, for even and for odd generations.
pub(crate) enum Logic {
    Life,
    Counts(Box<[Counts; 2]>, Neighborhood),
    Tables(Box<[PairTables; 2]>),
}

impl Logic {
    /// From the tables for even and odd generations.
    pub(super) fn new(tables: [Table; 2]) -> Self {
        for around in [Neighborhood::Moore, Neighborhood::Hexagonal, Neighborhood::VonNeumann] {
            if let [Some(even), Some(odd)] = tables.each_ref().map(|table| spell::by_count(table, around)) {
                return Self::Counts(Box::new([even, odd].map(Counts::new)), around);
            }
        }
        let even = PairTables::new(&tables[0]);
        let odd = if tables[0] == tables[1] { even.clone() } else { PairTables::new(&tables[1]) };
        Self::Tables(Box::new([even, odd]))
    }
}

/// The tables for two cells, one above the other and side by side. The two rows or columns that they have in common
/// choose a byte, and the third chooses a bit of that. The cell furthest north or west is always the lowest bit.
#[derive(Clone)]
pub(crate) struct PairTables {
    pub by_rows: [PackedTable; 2],
    pub by_columns: [PackedTable; 2],
}

impl PairTables {
    fn new(table: &Table) -> Self {
        // From the bits in a block of the last row or column, and how far apart those are.
        let pair = |bits: [usize; 3], apart: usize| {
            let line: [usize; 8] =
                std::array::from_fn(|line| (0..3).map(|i| (line >> i & 1) << bits[i]).sum());
            let lives = |a: usize, b: usize, c: usize| table[(line[a] << apart | line[b]) << apart | line[c]];
            [PackedTable::new(|b, c, a| lives(a, b, c)), PackedTable::new(lives)]
        };
        Self { by_rows: pair([2, 1, 0], 3), by_columns: pair([6, 3, 0], 1) }
    }
}

#[derive(Clone)]
#[repr(align(64))]
pub(crate) struct PackedTable {
    pub bytes: [u8; 64],
    /// The exclusive or of each 16 bytes with the next, for shuffles that read only so many.
    #[cfg(target_arch = "x86_64")]
    pub differences: [[u8; 16]; 4],
}

impl PackedTable {
    fn new(lives: impl Fn(usize, usize, usize) -> bool) -> Self {
        let byte = |index: usize| (0..8).map(|bit| u8::from(lives(index % 8, index / 8, bit)) << bit).sum();
        let bytes: [u8; 64] = std::array::from_fn(byte);
        Self {
            bytes,
            #[cfg(target_arch = "x86_64")]
            differences: bytemuck::cast(std::array::from_fn::<_, 64, _>(|at| {
                bytes[at] ^ bytes.get(at + 16).unwrap_or(&0)
            })),
        }
    }
}

/// A rule that only counts, by the total of its neighbourhood with the centre. It has two forms, since which is faster
/// depends on the instruction set.
pub(crate) struct Counts {
    /// `[total][alive]` is all ones if the cell lives next, and all zeros if not.
    pub lives: [[u64; 2]; 10],
    /// Whether any cell lives at a total of 0 or 1, of 2 or 3, and so on.
    pub matters: [bool; 5],
    /// The next state is the exclusive or of these, each multiplied by some bits of the total: in order,
    /// by nothing, the twos, the fours, both of those, and the eights.
    ///
    /// A term has a part that always applies, and one that applies at odd totals. Bit 0 of a part is its
    /// value for a dead cell, and bit 1 for a live one.
    pub terms: [[u8; 2]; 5],
}

impl Counts {
    pub(super) fn new([birth, survival]: [[bool; 9]; 2]) -> Self {
        let mask = |lives: Option<&bool>| if lives == Some(&true) { u64::MAX } else { 0 };
        let lives: [_; 10] =
            std::array::from_fn(|total| [mask(birth.get(total)), mask(survival.get(total.wrapping_sub(1)))]);
        let at = |total: usize| (lives[total][0] & 1 | lives[total][1] & 2) as u8;
        let term = |totals: &[usize]| {
            totals
                .iter()
                .fold([0, 0], |[always, odd], &total| [always ^ at(total), odd ^ at(total) ^ at(total + 1)])
        };
        Self {
            lives,
            matters: std::array::from_fn(|half| lives[2 * half..][..2] != [[0; 2]; 2]),
            terms: [&[0][..], &[0, 2], &[0, 4], &[0, 2, 4, 6], &[0, 8]].map(term),
        }
    }
}
