//! Lettering in cells. `font.txt` draws the characters from the space to `~`, sixteen to a band.

use std::sync::LazyLock;

use crate::budget;
use crate::error::{Result, bail};
use crate::text::one_line;
use crate::tree::{Canvas, Tree};

/// From one character to the next, and from one line to the next, in the font's picture too.
const WIDTH: usize = 6;
const HEIGHT: usize = 10;

const TAB_STOP: usize = 4;

/// The rows of each character, with its leftmost cell in the lowest bit.
static GLYPHS: LazyLock<[[u64; HEIGHT]; 95]> = LazyLock::new(|| {
    let mut glyphs = [[0; HEIGHT]; 95];
    for (y, line) in include_str!("font.txt").lines().enumerate() {
        for (x, _) in line.match_indices('O') {
            glyphs[y / HEIGHT * 16 + x / WIDTH][y % HEIGHT] |= 1 << (x % WIDTH);
        }
    }
    glyphs
});

pub(super) fn lettering(words: &str) -> Result<Tree> {
    let mut canvas = Canvas::default();
    for (row, line) in words.lines().enumerate() {
        budget::check()?;
        let mut column = 0;
        for (index, letter) in line.chars().enumerate() {
            budget::check()?;
            match letter {
                '\t' => column += TAB_STOP - column % TAB_STOP,
                ' '..='~' => {
                    let corner = ((column * WIDTH) as i64, (row * HEIGHT) as i64);
                    canvas.add_block(corner, &GLYPHS[letter as usize - ' ' as usize]);
                    column += 1;
                }
                _ => bail!(
                    "the font has no `{}` (line {}, character {}); it has the letters, digits and signs of ASCII",
                    one_line(&letter.to_string()),
                    row + 1,
                    index + 1
                ),
            }
        }
    }
    canvas.finish()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_character_has_a_shape_of_its_own_within_its_box() {
        assert_eq!(std::collections::BTreeSet::from(*GLYPHS).len(), 95);
        assert_eq!(GLYPHS[0], [0; HEIGHT]);
        assert!(
            GLYPHS.iter().all(|rows| rows[HEIGHT - 1] == 0 && rows.iter().all(|row| row >> (WIDTH - 1) == 0))
        );
    }

    #[test]
    fn lines_and_tabs_move_the_next_character() {
        let dash = |x: i64, y: i64| (x..x + 5).map(move |x| (x, y + 3));
        let expected: Vec<_> = dash(0, 0).chain(dash(24, 0)).chain(dash(6, 20)).collect();
        assert_eq!(lettering("-\t-\r\n\n -").unwrap().cells().unwrap(), expected);
    }
}
