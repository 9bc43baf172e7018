//! The symmetries that can be asked of a pattern, as groups of rotations and reflections.

use crate::error::{Result, bail};
use crate::geometry::{Cell, Matrix};
use crate::text::excerpt;

const HALF: Matrix = Matrix([-1, 0, 0, -1]);
const CLOCKWISE: Matrix = Matrix([0, -1, 1, 0]);
const ANTICLOCKWISE: Matrix = Matrix([0, 1, -1, 0]);
pub(super) const FLIP_X: Matrix = Matrix([-1, 0, 0, 1]);
pub(super) const FLIP_Y: Matrix = Matrix([1, 0, 0, -1]);
pub(super) const TRANSPOSE: Matrix = Matrix([0, 1, 1, 0]);
const ANTITRANSPOSE: Matrix = Matrix([0, -1, -1, 0]);

/// Each group's name, and its members besides the one that does nothing.
const GROUPS: [(&str, &[Matrix]); 10] = [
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
pub(super) fn group(name: &str, (width, height): (i64, i64)) -> Result<&'static [Matrix]> {
    let Some(&(name, group)) = GROUPS.iter().find(|(own, _)| own.eq_ignore_ascii_case(name)) else {
        if let Some(group) = group_in_catagolue_name(name) {
            bail!(
                "`{name}` is Catagolue's name; here it is `{group}`, and the box's size says where the centre is"
            );
        }
        bail!(
            "there is no symmetry `{}`; there are {}",
            excerpt(name),
            GROUPS.map(|(name, _)| name).join(" ")
        );
    };
    if width % 2 != height % 2 && group.iter().any(|Matrix([a, ..])| *a == 0) {
        bail!(
            "the symmetry {name} needs a width and height that are both odd or both even, not {width} and {height}"
        );
    }
    Ok(group)
}

/// Such as `D4+` for `D4_+2`.
fn group_in_catagolue_name(name: &str) -> Option<&'static str> {
    Some(match name.to_ascii_uppercase().as_str() {
        "C2_1" | "C2_2" | "C2_4" => "C2",
        "C4_1" | "C4_4" => "C4",
        "D2_+1" | "D2_+2" => "D2-",
        "D2_X" => "D2\\",
        "D4_+1" | "D4_+2" | "D4_+4" => "D4+",
        "D4_X1" | "D4_X4" => "D4X",
        "D8_1" | "D8_4" => "D8",
        _ => return None,
    })
}

/// Where a cell goes when a box at the origin is turned about its centre.
pub(super) fn in_box(turn: Matrix, (x, y): Cell, (width, height): (i64, i64)) -> Cell {
    // In half cells, since the centre may lie between two.
    let (x, y) = turn.apply((2 * x + 1 - width, 2 * y + 1 - height));
    ((x + width - 1) / 2, (y + height - 1) / 2)
}
