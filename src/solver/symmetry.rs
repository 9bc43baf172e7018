//! The symmetries that can be asked of a pattern, as groups of rotations and reflections.

use crate::error::{Result, bail};
use crate::geometry::{AROUND, Cell};
use crate::rule::Table;
use crate::text::excerpt;

/// `[a, b, c, d]` takes (x, y) to (ax + by, cx + dy).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Transform([i64; 4]);

const HALF: Transform = Transform([-1, 0, 0, -1]);
const CLOCKWISE: Transform = Transform([0, -1, 1, 0]);
const ANTICLOCKWISE: Transform = Transform([0, 1, -1, 0]);
pub(super) const FLIP_X: Transform = Transform([-1, 0, 0, 1]);
pub(super) const FLIP_Y: Transform = Transform([1, 0, 0, -1]);
const TRANSPOSE: Transform = Transform([0, 1, 1, 0]);
const ANTITRANSPOSE: Transform = Transform([0, -1, -1, 0]);

/// Each group's name, and its members besides the one that does nothing.
const GROUPS: [(&str, &[Transform]); 10] = [
    ("C1", &[]),
    ("C2", &[HALF]),
    ("C4", &[HALF, CLOCKWISE, ANTICLOCKWISE]),
    ("D2-", &[FLIP_Y]),
    ("D2|", &[FLIP_X]),
    ("D2/", &[ANTITRANSPOSE]),
    ("D2\\", &[TRANSPOSE]),
    ("D4+", &[HALF, FLIP_X, FLIP_Y]),
    ("D4X", &[HALF, TRANSPOSE, ANTITRANSPOSE]),
    ("D8", &[HALF, CLOCKWISE, ANTICLOCKWISE, FLIP_X, FLIP_Y, TRANSPOSE, ANTITRANSPOSE]),
];

/// The group of that name, for a box of that size.
pub(super) fn group(name: &str, (width, height): (i64, i64)) -> Result<&'static [Transform]> {
    let Some(&(name, group)) = GROUPS.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)) else {
        bail!(
            "there is no symmetry `{}`; there are {}",
            excerpt(name),
            GROUPS.map(|(name, _)| name).join(" ")
        );
    };
    if width % 2 != height % 2 && group.iter().any(|Transform([a, ..])| *a == 0) {
        bail!(
            "the symmetry {name} needs a width and height that are both odd or both even, not {width} and {height}"
        );
    }
    Ok(group)
}

impl Transform {
    pub fn about_origin(self, (x, y): Cell) -> Cell {
        let Self([a, b, c, d]) = self;
        (a * x + b * y, c * x + d * y)
    }

    /// About the centre of a box at the origin.
    pub fn in_box(self, (x, y): Cell, (width, height): (i64, i64)) -> Cell {
        // In half cells, since the centre may lie between two.
        let (x, y) = self.about_origin((2 * x + 1 - width, 2 * y + 1 - height));
        ((x + width - 1) / 2, (y + height - 1) / 2)
    }

    /// Whether the rule treats every block and its image alike.
    pub fn keeps_rule(self, table: &Table) -> bool {
        let bit = |(x, y): Cell| 4 - x - 3 * y;
        (0..512).all(|block: usize| {
            let moved = AROUND.iter().map(|&cell| (block >> bit(cell) & 1) << bit(self.about_origin(cell)));
            table[block] == table[moved.sum::<usize>() | block & 1 << bit((0, 0))]
        })
    }
}
