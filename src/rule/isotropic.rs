//! Hensel's letters: the arrangements of live neighbours that turning and flipping cannot tell apart.

use std::sync::LazyLock;

use super::{CENTRE, Neighborhood};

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
pub(super) const NO_LETTER: u8 = b' ';

/// The letter of a block's neighbours.
pub(super) fn letter(block: usize) -> u8 {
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
pub(super) fn letters_for(count: usize) -> &'static [u8] {
    [&b" "[..], b"ce", b"aceikn", b"aceijknqry", b"aceijknqrtwyz"][count.min(8 - count)]
}

fn moved(block: usize, to: fn(usize, usize) -> (usize, usize)) -> usize {
    (0..9).map(|bit| (bit, to(bit % 3, bit / 3))).map(|(bit, (x, y))| (block >> bit & 1) << (3 * y + x)).sum()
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
