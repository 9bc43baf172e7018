//! The letters of isotropic rules: the arrangements of live neighbours that turning and flipping cannot tell apart.

use std::sync::LazyLock;

use super::table::{CENTRE, Neighborhood};

/// How a neighbourhood's arrangements are lettered.
pub(crate) struct Letters {
    /// Of a block.
    pub letter: fn(usize) -> u8,
    /// For a number of neighbours.
    pub letters_for: fn(usize) -> &'static [u8],
}

impl Letters {
    pub fn of(neighborhood: Neighborhood) -> Self {
        match neighborhood {
            Neighborhood::Hexagonal => Self { letter: hexagonal_letter, letters_for: hexagonal_letters_for },
            _ => Self { letter, letters_for },
        }
    }
}

/// One arrangement of each class with one to four neighbours, as three octal digits for three rows.
/// Five to seven neighbours are the complements of three to one.
#[rustfmt::skip]
const EXAMPLES: [(u8, usize); 31] = [
    (b'c', 0o400), (b'e', 0o200),
    (b'c', 0o500), (b'e', 0o240), (b'k', 0o140), (b'a', 0o600), (b'i', 0o050), (b'n', 0o104),
    (b'c', 0o504), (b'e', 0o250), (b'k', 0o214), (b'a', 0o640), (b'i', 0o700),
    (b'n', 0o540), (b'y', 0o414), (b'q', 0o304), (b'j', 0o340), (b'r', 0o450),
    (b'c', 0o505), (b'e', 0o252), (b'k', 0o614), (b'a', 0o740), (b'i', 0o550), (b'n', 0o704), (b'y', 0o514),
    (b'q', 0o314), (b'j', 0o254), (b'r', 0o650), (b't', 0o454), (b'w', 0o344), (b'z', 0o154),
];

/// Stands for the single class of no neighbours, and of eight.
const NO_LETTER: u8 = b' ';

/// Hensel's letter for a block's eight neighbours.
fn letter(block: usize) -> u8 {
    static LETTERS: LazyLock<[u8; 512]> = LazyLock::new(|| {
        let mut letters = [NO_LETTER; 512];
        for (letter, mut block) in EXAMPLES {
            // Flipping and transposing in turn visits all eight orientations.
            for turn in 0..8 {
                block =
                    if turn % 2 == 0 { moved(block, |x, y| (2 - x, y)) } else { moved(block, |x, y| (y, x)) };
                letters[block] = letter;
                if block.count_ones() < 4 {
                    letters[block ^ Neighborhood::Moore.mask()] = letter;
                }
            }
        }
        letters
    });
    LETTERS[block & !CENTRE]
}

/// The letters that exist for a number of neighbours, in alphabetical order.
fn letters_for(count: usize) -> &'static [u8] {
    [&b" "[..], b"ce", b"aceikn", b"aceijknqry", b"aceijknqrtwyz"][count.min(8 - count)]
}

fn moved(block: usize, to: fn(usize, usize) -> (usize, usize)) -> usize {
    (0..9).map(|bit| (bit, to(bit % 3, bit / 3))).map(|(bit, (x, y))| (block >> bit & 1) << (3 * y + x)).sum()
}

/// The bits of a block that hold the six neighbours, clockwise.
const RING: [usize; 6] = [7, 3, 0, 1, 5, 8];

/// Paul Callahan's letter for a block's six neighbours: ortho, meta or para, as around a benzene ring.
fn hexagonal_letter(block: usize) -> u8 {
    let ring: usize = RING.iter().enumerate().map(|(place, bit)| (block >> bit & 1) << place).sum();
    // Four neighbours have the letter of the two that are missing.
    let ring = if ring.count_ones() == 4 { ring ^ 0b111_111 } else { ring };
    let lowest_turn = (0..6).map(|turn| (ring << 6 | ring) >> turn & 0b111_111).min();
    match lowest_turn.unwrap_or(ring) {
        0b11 | 0b111 => b'o',
        0b101 | 0b1011 | 0b1101 => b'm',
        0b1001 | 0b10101 => b'p',
        _ => NO_LETTER,
    }
}

/// The letters that exist for a number of neighbours, in their usual order.
fn hexagonal_letters_for(count: usize) -> &'static [u8] {
    if (2..=4).contains(&count) { b"omp" } else { &[NO_LETTER] }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_block_has_a_letter_of_its_count() {
        for block in 0..512 {
            assert!(letters_for(Neighborhood::Moore.count(block)).contains(&letter(block)), "{block:o}");
        }
    }
}
