//! The velocities of the spaceships that streams are made of, the lanes that they keep to, and finding both in a leaf.

use smallvec::SmallVec;

use crate::tree::Rows;

/// Generations in which a heading moves a spaceship.
pub(crate) const PERIOD: usize = 4;

/// The cells that a spaceship moves in a period: one diagonally, as a glider does, or two orthogonally.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Heading {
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

/// The lanes that some cells touch as they drift, in runs, each its first and last. Once tidied they are in order.
#[derive(Default)]
pub(crate) struct LaneRuns(pub SmallVec<[(i32, i32); 16]>);

impl LaneRuns {
    /// Lane `first + n` for each bit `n`.
    pub fn from_bits(mut bits: u128, first: i32) -> Self {
        let mut lanes = Self::default();
        while bits != 0 {
            let start = bits.trailing_zeros();
            let end = start + (bits >> start).trailing_ones();
            lanes.0.push((first + start as i32, first + end as i32 - 1));
            bits &= u128::MAX.unbounded_shl(end);
        }
        lanes
    }

    /// Sorts the runs, and joins those that nothing could pass between.
    pub fn tidy(&mut self, heading: Heading) {
        self.0.sort_unstable();
        self.0.dedup_by(|later, earlier| {
            let is_joined = later.0 - earlier.1 <= 2 * heading.reach();
            if is_joined {
                earlier.1 = earlier.1.max(later.1);
            }
            is_joined
        });
    }

    /// Whether no cell in these lanes can share a neighbour with one in the others.
    pub fn are_clear_of(&self, others: &Self, heading: Heading) -> bool {
        let is_clear =
            |own: &(i32, i32), other: &(i32, i32)| (own.0 - other.1).max(other.0 - own.1) > heading.reach();
        self.0.iter().all(|own| others.0.iter().all(|other| is_clear(own, other)))
    }
}

/// Row `y` of the cells once they have moved by a heading. It is not within two of an edge.
#[inline(always)]
fn moved(rows: &Rows, Heading { dx, dy }: Heading, y: usize) -> u64 {
    rows[y.wrapping_add_signed(-dy as isize)] << dx.max(0) >> (-dx).max(0)
}

/// The cells of `later` around which everything has moved by a heading since `earlier`, a period before.
/// They are moved on by a period if `forwards`, and otherwise back. Only the central quarter is told.
#[inline(always)]
pub(crate) fn second_layer(earlier: &Rows, later: &Rows, forwards: bool) -> Rows {
    let (mut found, mut spoilt, mut ships) = ([0; 64], [0; 64], [0; 64]);
    for heading in Heading::SECOND_LAYER {
        // Two cells each way take in the whole of a glider.
        for y in 12..52 {
            let row = moved(earlier, heading, y) ^ later[y];
            spoilt[y] = row | row << 1 | row << 2 | row >> 1 | row >> 2;
        }
        for y in 14..50 {
            ships[y] =
                later[y] & !(spoilt[y - 2] | spoilt[y - 1] | spoilt[y] | spoilt[y + 1] | spoilt[y + 2]);
        }
        let heading = if forwards { heading } else { heading.opposite() };
        for (y, found) in (16..48).zip(&mut found[16..]) {
            *found |= moved(&ships, heading, y);
        }
    }
    found
}

/// The columns, or the rows, that are not yet spoilt in a generation.
fn known(generation: usize) -> (u64, std::ops::Range<usize>) {
    (u64::MAX << generation & u64::MAX >> generation, generation..64 - generation)
}

/// As `LeafRule::lanes`, given a way to `evolve` rows from one generation by some more.
pub(crate) fn lanes_of(
    mut rows: Rows,
    heading: Heading,
    evolve: impl Fn(Rows, usize, usize) -> Rows,
) -> Option<LaneRuns> {
    let (later, (columns, ys)) = (evolve(rows, 0, PERIOD), known(PERIOD));
    if ys.fold(0, |any, y| any | moved(&rows, heading, y) ^ later[y]) & columns != 0 {
        return None;
    }
    let (first_lane, mut bits) = (heading.lane(0, 63).min(0), 0);
    for generation in 0..PERIOD {
        if generation > 0 {
            rows = evolve(rows, generation - 1, 1);
        }
        let (columns, ys) = known(generation);
        for y in ys.filter(|&y| rows[y] & columns != 0) {
            let across = if heading.dy == 0 { 1 } else { rows[y] & columns };
            bits |= u128::from(across) << (heading.lane(0, y as i32) - first_lane);
        }
    }
    Some(LaneRuns::from_bits(bits, first_lane))
}
