//! The orientations among which an object's apgcode is chosen: those in which its rule is the same.

use crate::format::apgcode::Orientation;
use crate::geometry::Cell;
use crate::pattern::Lattice;
use crate::rule::Table;
use crate::tree::Turn;

/// The hexagonal grid is drawn sheared, without the neighbours to the north-east and south-west.
const NOT_HEXAGONAL: [Cell; 2] = [(1, -1), (-1, 1)];

pub(super) fn square() -> impl Iterator<Item = Orientation> {
    Turn::all().map(|turn| Orientation([turn.apply((1, 0), 0), turn.apply((0, 1), 0)]))
}

/// Those of the square's eight that keep the rule, or those of the hexagon's twelve if there are more.
pub(super) fn orientations(table: &Table) -> Vec<Orientation> {
    let square: Vec<_> = square().filter(|&map| keeps_rule(table, map, &[])).collect();
    if square.len() == 8 {
        return square;
    }
    let hexagon = Lattice::Hexagonal.turns().map(|[a, b, c, d]| Orientation([(a, c), (b, d)]));
    let hexagon: Vec<_> = hexagon.filter(|&map| keeps_rule(table, map, &NOT_HEXAGONAL)).collect();
    if hexagon.len() > square.len() { hexagon } else { square }
}

/// Whether some orientation is not one of the square's.
#[cfg(feature = "script")]
pub(super) fn are_hexagonal(orientations: &[Orientation]) -> bool {
    orientations.iter().flat_map(|map| map.0).any(|(x, y)| x != 0 && y != 0)
}

/// Whether each block has the result of its image, in which the `ignored` cells are dead.
fn keeps_rule(table: &Table, map: Orientation, ignored: &[Cell]) -> bool {
    let bit = |(x, y): Cell| 1usize << (4 - x - 3 * y);
    let cells = (-1..=1).flat_map(|y| (-1..=1).map(move |x| (x, y))).filter(|cell| !ignored.contains(cell));
    let moves: Vec<_> = cells.map(|cell| (bit(cell), bit(map.apply(cell)))).collect();
    (0..512).all(|block| {
        let image: usize = moves.iter().filter(|(from, _)| block & from != 0).map(|(_, to)| to).sum();
        table[block] == table[image]
    })
}
