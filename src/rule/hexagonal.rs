//! Paul Callahan's letters for hexagonal rules: ortho, meta and para, as around a benzene ring.

use super::isotropic::NO_LETTER;

/// The bits of a block that hold the six neighbours, clockwise.
const RING: [usize; 6] = [7, 3, 0, 1, 5, 8];

/// The letter of a block's six neighbours.
pub(super) fn letter(block: usize) -> u8 {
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
pub(super) fn letters_for(count: usize) -> &'static [u8] {
    if (2..=4).contains(&count) { b"omp" } else { &[NO_LETTER] }
}
