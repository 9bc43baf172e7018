//! Catagolue's soups: a 16×16 square from the SHA-256 of an id, and copies of it for symmetry.

use std::fmt;
use std::str::FromStr;

use sha2::{Digest, Sha256};

use crate::error::{Error, Result};
use crate::geometry::{Cell, set_bits};
use crate::pattern::Pattern;
use crate::text::excerpt;
use crate::tree::Turn;

/// Which cells of the square a copy takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Part {
    All,
    /// On and above the main diagonal.
    Upper,
    Lower,
}

/// A part of the square, turned and then moved.
type Copy = (Part, Turn, Cell);

const NAMES: [&str; 16] = [
    "C1", "C2_1", "C2_2", "C2_4", "C4_1", "C4_4", "D2_+1", "D2_+2", "D2_x", "D4_+1", "D4_+2", "D4_+4",
    "D4_x1", "D4_x4", "D8_1", "D8_4",
];

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Symmetry {
    name: &'static str,
    copies: Vec<Copy>,
}

fn copies(name: &str) -> Vec<Copy> {
    use Part::{All, Lower, Upper};
    // Copies share a row or column where the name ends in 1.
    let far = if name.ends_with('1') { 15 } else { 16 };
    let (right, below) = ((far, 0), (0, far));
    let folded = |ends: Part| {
        vec![
            (ends, Turn::HALF, (0, 0)),
            (ends, Turn::ANTITRANSPOSE, (0, 0)),
            (Upper, Turn::FLIP_X, below),
            (Upper, Turn::CLOCKWISE, below),
            (Upper, Turn::FLIP_Y, right),
            (Upper, Turn::ANTICLOCKWISE, right),
            (ends, Turn::NONE, (far, far)),
            (ends, Turn::TRANSPOSE, (far, far)),
        ]
    };
    let whole: &[(Turn, Cell)] = match name {
        "D2_x" => return vec![(Upper, Turn::FLIP_X, (0, 0)), (Upper, Turn::CLOCKWISE, (0, 0))],
        "D4_x1" | "D4_x4" => return folded(Lower),
        "D8_1" | "D8_4" => return folded(Upper),
        "C2_1" | "C2_4" => &[(Turn::FLIP_X, below), (Turn::FLIP_Y, right)],
        "C2_2" => &[(Turn::FLIP_X, (0, 15)), (Turn::FLIP_Y, right)],
        "C4_1" | "C4_4" => &[
            (Turn::ANTITRANSPOSE, (0, 0)),
            (Turn::FLIP_X, below),
            (Turn::FLIP_Y, right),
            (Turn::TRANSPOSE, (far, far)),
        ],
        "D2_+1" | "D2_+2" => &[(Turn::HALF, (0, 0)), (Turn::FLIP_X, below)],
        "D4_+2" => {
            &[(Turn::HALF, (0, 0)), (Turn::FLIP_X, (0, 15)), (Turn::FLIP_Y, right), (Turn::NONE, (16, 15))]
        }
        "D4_+1" | "D4_+4" => {
            &[(Turn::HALF, (0, 0)), (Turn::FLIP_X, below), (Turn::FLIP_Y, right), (Turn::NONE, (far, far))]
        }
        _ => &[(Turn::NONE, (0, 0))],
    };
    whole.iter().map(|&(turn, corner)| (All, turn, corner)).collect()
}

impl Symmetry {
    /// A cell may come twice.
    pub fn soup(&self, id: &str) -> impl Iterator<Item = Cell> {
        let hash: [u8; 32] = Sha256::digest(id).into();
        let row = move |y: i64| u16::from_be_bytes([hash[2 * y as usize], hash[2 * y as usize + 1]]);
        let square =
            move || (0..16).flat_map(move |y| set_bits(row(y).into()).map(move |bit| (15 - bit as i64, y)));
        // Catagolue transposes this one symmetry's square, except for apgluxe's ids.
        let is_transposed = self.name == "C2_2" && !id.starts_with("l_");
        let square = move || square().map(move |(x, y)| if is_transposed { (y, x) } else { (x, y) });
        self.copies.iter().flat_map(move |&(part, turn, (left, top))| {
            let taken = square().filter(move |(x, y)| match part {
                Part::All => true,
                Part::Upper => x >= y,
                Part::Lower => x <= y,
            });
            taken.map(move |cell| turn.apply(cell, 15)).map(move |(x, y)| (left + x, top + y))
        })
    }
}

impl FromStr for Symmetry {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let name = NAMES.into_iter().find(|name| name.eq_ignore_ascii_case(text.trim()));
        let unknown = || {
            Error::invalid(format!("`{}` is not a symmetry; choose from {}", excerpt(text), NAMES.join(", ")))
        };
        name.map(|name| Self { name, copies: copies(name) }).ok_or_else(unknown)
    }
}

impl fmt::Display for Symmetry {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name)
    }
}

impl Pattern {
    /// The soup that Catagolue gives an id under a symmetry such as `"C1"` (none) or `"D4_+1"`.
    pub fn soup(id: &str, symmetry: &str) -> Result<Self> {
        Self::from_cells(symmetry.parse::<Symmetry>()?.soup(id))
    }
}
