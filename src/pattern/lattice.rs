//! What depends on the shape of the cells, square or hexagonal: turns and distances.

use super::Pattern;
use crate::error::{Result, bail};
use crate::geometry::{AROUND, BEYOND_64_BITS, Cell, Matrix};
use crate::rule::Rule;
use crate::tree::{Combine, Planes, Turn};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Lattice {
    Square,
    /// On the square grid, with north-east and south-west not touching.
    Hexagonal,
}

impl Lattice {
    /// Hexagonal if a sixth of a turn leaves the rule's neighbourhood as it is.
    pub fn of(rule: &Rule) -> Self {
        let mut neighbours = rule.without_marks().neighbours();
        neighbours.sort_unstable();
        let turns_into_itself =
            neighbours.iter().all(|&(x, y)| neighbours.binary_search(&(x - y, x)).is_ok());
        if turns_into_itself && neighbours.len() > 1 { Self::Hexagonal } else { Self::Square }
    }

    /// Each rotation, clockwise from none.
    pub fn rotations(self) -> impl Iterator<Item = Matrix> {
        let all: &[_] = match self {
            Self::Square => &[[1, 0, 0, 1], [0, -1, 1, 0], [-1, 0, 0, -1], [0, 1, -1, 0]],
            Self::Hexagonal => {
                &[[1, 0, 0, 1], [1, -1, 1, 0], [0, -1, 1, -1], [-1, 0, 0, -1], [-1, 1, -1, 0], [0, 1, -1, 1]]
            }
        };
        all.iter().copied().map(Matrix)
    }

    /// Each rotation after a transposition. The even ones have mirrors of one kind: on squares a diagonal,
    /// and on hexagons a line through neighbouring cells.
    pub fn reflections(self) -> impl Iterator<Item = Matrix> {
        self.rotations().map(|Matrix([a, b, c, d])| Matrix([b, a, d, c]))
    }

    /// The rotations and then the reflections.
    pub fn turns(self) -> impl Iterator<Item = Matrix> {
        self.rotations().chain(self.reflections())
    }

    /// The offsets of the cells that touch a cell.
    pub fn around(self) -> Vec<Cell> {
        AROUND.into_iter().filter(|(dx, dy)| self == Self::Square || dx + dy != 0).collect()
    }
}

impl Pattern {
    pub(crate) fn lattice(&self) -> Lattice {
        self.rule().map_or(Lattice::Square, Lattice::of)
    }

    /// With each cell (x, y) moved to (`a`x + `b`y, `c`x + `d`y). Where cells meet, the last in reading
    /// order wins.
    pub fn transform(&self, a: i64, b: i64, c: i64, d: i64) -> Result<Self> {
        self.transformed(Matrix([a, b, c, d]))
    }

    pub(crate) fn transformed(&self, Matrix([a, b, c, d]): Matrix) -> Result<Self> {
        // A whole tree turns quickly, but about a cell's corner.
        let is_same = |turn: &Turn| turn.apply((1, 0), 0) == (a, c) && turn.apply((0, 1), 0) == (b, d);
        if let Some(turn) = Turn::all().find(is_same) {
            return Ok(
                self.turned_into(self.planes.turn_about_origin(turn)?.shift_by(turn.apply((0, 0), 1))?)
            );
        }
        self.planes.occupied().reserve_per_cell(96)?;
        let mut cells = Vec::new();
        self.planes.for_each_cell(|(x, y), state| {
            let times = |factor: i64, at: i64| i128::from(factor) * i128::from(at);
            let moved = |p, q| times(p, x).checked_add(times(q, y)).and_then(|at| i64::try_from(at).ok());
            let Some((x, y)) = moved(a, b).zip(moved(c, d)) else { bail!("{BEYOND_64_BITS}") };
            cells.push((x, y, state));
            Ok(())
        })?;
        Ok(self.with_tree(Self::from_states(cells)?.planes))
    }

    /// Its different rotations and reflections, itself first: at most 8, or 12 under a hexagonal rule. The
    /// top-left of the bounds stays.
    pub fn orientations(&self) -> Result<Vec<Self>> {
        let ((left, top), at_origin) = (self.corner(), self.at(0, 0)?);
        let mut found = Vec::new();
        for turn in self.lattice().turns() {
            let turned = at_origin.transformed(turn)?.at(&left, &top)?;
            if !found.contains(&turned) {
                found.push(turned);
            }
        }
        Ok(found)
    }

    /// The dead cells within `distance` steps of a live one, as state 1. A step is a king's move, or under a
    /// hexagonal rule a move to one of the six neighbours.
    pub fn halo(&self, distance: u32) -> Result<Self> {
        let (live, steps, back) =
            (Planes::from(self.tree.clone()), u64::from(distance), -i64::from(distance));
        let spread = match self.lattice() {
            Lattice::Square => live.repeat(2 * steps + 1, (1, 0))?.repeat(2 * steps + 1, (0, 1))?,
            Lattice::Hexagonal => [(1, 0), (0, 1), (1, 1)]
                .into_iter()
                .try_fold(live, |cells, side| cells.repeat(steps + 1, side))?,
        };
        Ok(self
            .with_tree(spread.occupied().shift_by((back, back))?.combine(Combine::Difference, &self.tree)?))
    }
}
