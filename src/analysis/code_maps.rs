//! The orientations among which an object's apgcode is chosen: those in which its rule is the same.

use crate::geometry::{Cell, Matrix};
use crate::pattern::Lattice;
use crate::rule::{Table, is_kept_by};

/// The hexagonal grid is drawn sheared, without the neighbours to the north-east and south-west.
const NOT_HEXAGONAL: [Cell; 2] = [(1, -1), (-1, 1)];

pub(super) fn square() -> impl Iterator<Item = Matrix> {
    Lattice::Square.turns()
}

/// Those of the square's eight that keep the rule, or those of the hexagon's twelve if there are more.
pub(super) fn orientations(table: &Table) -> Vec<Matrix> {
    let square: Vec<_> = square().filter(|&map| is_kept_by(table, map, &[])).collect();
    if square.len() == 8 {
        return square;
    }
    let hexagon: Vec<_> =
        Lattice::Hexagonal.turns().filter(|&map| is_kept_by(table, map, &NOT_HEXAGONAL)).collect();
    if hexagon.len() > square.len() { hexagon } else { square }
}

/// Whether some orientation is not one of the square's.
#[cfg(feature = "script")]
pub(super) fn are_hexagonal(orientations: &[Matrix]) -> bool {
    orientations.iter().any(|&turn| square().all(|own| own != turn))
}
