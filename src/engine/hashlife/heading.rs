//! The velocities of the spaceships that streams are made of, and the lanes that they keep to.

/// Generations in which a heading moves a spaceship.
pub(super) const PERIOD: usize = 4;

/// The cells that a spaceship moves in a period: one diagonally, as a glider does, or two orthogonally.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::engine) struct Heading {
    pub dx: i32,
    pub dy: i32,
}

impl Heading {
    /// One of each two opposite headings.
    pub const SECOND_LAYER: [Self; 4] =
        [Self { dx: -1, dy: -1 }, Self { dx: 1, dy: -1 }, Self { dx: 0, dy: -2 }, Self { dx: -2, dy: 0 }];

    pub fn opposite(self) -> Self {
        Self { dx: -self.dx, dy: -self.dy }
    }

    /// A different number for each heading.
    pub fn number(self) -> u32 {
        (5 * (self.dx + 2) + self.dy + 2) as u32
    }

    /// The line along the heading that a cell is on. The opposite heading has the same lanes.
    pub fn lane(self, x: i32, y: i32) -> i32 {
        if self.dy == 0 { y } else { x - y * self.dx * self.dy }
    }

    /// How many lanes apart two cells with a neighbour in common can be.
    pub fn reach(self) -> i32 {
        if self.dx == 0 || self.dy == 0 { 2 } else { 4 }
    }
}
