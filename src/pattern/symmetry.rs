//! Naming a pattern's symmetry as Catagolue does.

use num_integer::Integer;

use super::Pattern;
use super::lattice::Lattice;
use crate::error::Result;
use crate::geometry::Matrix;

impl Pattern {
    /// Such as `C1` (none) or `D4_+2`. The last digit is how many cells share the centre.
    pub(crate) fn symmetry(&self) -> Result<&'static str> {
        let (lattice, own) = (self.lattice(), self.at(0, 0)?);
        let keeps = |turn: Matrix| Ok(own.transformed(turn)?.at(0, 0)? == own);
        let rotations = lattice.rotations().map(keeps).collect::<Result<Vec<_>>>()?;
        let mirrors = lattice.reflections().map(keeps).collect::<Result<Vec<_>>>()?;
        let order = rotations.iter().filter(|&&is_kept| is_kept).count();
        let mirror = mirrors.iter().position(|&is_kept| is_kept);
        let [odd_width, odd_height] =
            own.bounds().map_or([true; 2], |bounds| [bounds.width.is_odd(), bounds.height.is_odd()]);
        let by_centre = |names: [&'static str; 3]| names[usize::from(!odd_width) + usize::from(!odd_height)];
        Ok(match (lattice, order, mirror) {
            (_, 1, None) => "C1",
            (Lattice::Square, 1, Some(1)) => {
                if odd_width {
                    "D2_+1"
                } else {
                    "D2_+2"
                }
            }
            (Lattice::Square, 1, Some(3)) => {
                if odd_height {
                    "D2_+1"
                } else {
                    "D2_+2"
                }
            }
            (Lattice::Square, 1, _) => "D2_x",
            (Lattice::Square, 2, None) => by_centre(["C2_1", "C2_2", "C2_4"]),
            (Lattice::Square, 2, Some(1)) => by_centre(["D4_+1", "D4_+2", "D4_+4"]),
            (Lattice::Square, 4, None) => by_centre(["C4_1", "C4_4", "C4_4"]),
            (Lattice::Square, 4, _) => by_centre(["D8_1", "D8_4", "D8_4"]),
            (_, 1, Some(index)) => ["D2_xo", "D2_x"][index % 2],
            (_, 2, None) => by_centre(["C2_1", "C2_4", "C2_4"]),
            (_, 2, _) => by_centre(["D4_x1", "D4_x4", "D4_x4"]),
            (_, 3, _) if !own.turns_by_thirds_about_a_cell()? => mirror.map_or("C3_3", |_| "D6_3"),
            (_, 3, _) => mirror.map_or("C3_1", |index| ["D6_1o", "D6_1"][index % 2]),
            _ => mirror.map_or("C6", |_| "D12"),
        })
    }

    /// For a pattern at the origin. A third of a turn about the cell (x, y) is one about the origin and then
    /// a shift of (x + y, 2y − x), whose parts add up to a multiple of 3.
    fn turns_by_thirds_about_a_cell(&self) -> Result<bool> {
        let third = Matrix([0, -1, 1, -1]);
        let (left, top) = self.transformed(third)?.corner();
        Ok((left + top).0.is_multiple_of(&3.into()))
    }
}
