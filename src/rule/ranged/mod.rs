//! Larger than Life: rules that add up the cells within some range.

mod counts;
mod notation;
mod shape;
#[cfg(test)]
mod tests;

use std::fmt;
use std::sync::Arc;

pub(crate) use counts::Counts;
use notation::Notation;
pub(crate) use notation::without_impossible_counts;
pub(crate) use shape::{Form, Shape};

use crate::error::{Result, bail};
use crate::geometry::Cell;
use crate::grid::Grid;

#[derive(Clone)]
pub(crate) struct Ranged(Arc<Definition>);

struct Definition {
    shape: Shape,
    states: usize,
    /// For the stored cells, in even and in odd generations.
    outcomes: [Outcomes; 2],
    /// The least and the most that the neighbours can add up to.
    limits: (i64, i64),
    /// What they add up to in empty space, which is 0 unless state 0 has a weight.
    empty_total: i64,
    spelling: String,
}

/// The totals of its neighbours under which a cell is in state 1 next, from state 0 and from state 1.
#[derive(Clone, PartialEq)]
pub(crate) struct Outcomes {
    pub birth: Counts,
    pub survival: Counts,
}

impl Ranged {
    /// Returns `None` unless lower-case text without spaces is meant as such a rule.
    pub(super) fn parse(text: &str) -> Option<Result<Self, &'static str>> {
        Some(Notation::parse(text)?.map(Self::new))
    }

    fn new(notation: Notation) -> Self {
        let stored = stored_outcomes(&notation);
        let Notation { shape, states, adds_itself, spelling, .. } = notation;
        let (negative, positive) = shape.neighbours().fold((0, 0), |(negative, positive), (_, weight)| {
            (negative + weight.min(0), positive + weight.max(0))
        });
        let (least, most) = (negative * shape.heaviest_state(), positive * shape.heaviest_state());
        // What a cell adds to its own count is known from its state, so it can be taken out beforehand.
        let middle = if shape.weighs_middle() { shape.weight((0, 0)) } else { 0 };
        let own = [middle * shape.state_weight(0), middle * shape.state_weight(1) + i64::from(adds_itself)];
        let outcomes = stored.map(|Outcomes { birth, survival }| Outcomes {
            birth: birth.plus(-own[0]).within(least, most),
            survival: survival.plus(-own[1]).within(least, most),
        });
        let empty_total = (negative + positive) * shape.state_weight(0);
        Self(Arc::new(Definition { shape, states, outcomes, limits: (least, most), empty_total, spelling }))
    }

    pub fn states(&self) -> usize {
        self.0.states
    }

    pub fn shape(&self) -> &Shape {
        &self.0.shape
    }

    /// The offsets of the cells that count. Among triangles, they are those of the cell (0, 0).
    pub fn neighbours(&self) -> impl Iterator<Item = Cell> {
        self.0.shape.neighbours().map(|(offset, _)| offset)
    }

    /// The least and the most that the neighbours can add up to.
    pub fn limits(&self) -> (i64, i64) {
        self.0.limits
    }

    /// What the neighbours add up to in empty space.
    pub fn empty_total(&self) -> i64 {
        self.0.empty_total
    }

    pub fn outcomes(&self, odd_generation: bool) -> &Outcomes {
        &self.0.outcomes[usize::from(odd_generation)]
    }

    /// Whether the stored cells follow different rules in even and odd generations.
    pub fn alternates(&self) -> bool {
        self.0.outcomes[0] != self.0.outcomes[1]
    }

    /// Whether stored cells are born far from all others, as a weight on state 0 can bring about.
    pub fn fills_empty_space(&self) -> bool {
        self.0.outcomes.iter().any(|outcomes| outcomes.birth.contains(self.0.empty_total))
    }

    /// Fails on a grid whose edges are twisted.
    pub fn check_untwisted(grid: Grid) -> Result<()> {
        if !grid.wraps() && !grid.has_dead_edges() {
            let grid = grid.describe();
            bail!("Larger than Life runs on the plane, a torus or a grid with dead edges, not the {grid}");
        }
        Ok(())
    }

    /// Fails unless cells are each other's neighbours across the grid's edges.
    pub fn check_edges(&self, grid: Grid) -> Result<()> {
        let beyond = [(grid.width().unwrap_or(0), 0), (0, grid.height().unwrap_or(0))];
        let is_flipped = |cell| self.shape().is_flipped_at(cell);
        if beyond
            .into_iter()
            .any(|cell| grid.locate(cell).is_some_and(|same| is_flipped(same) != is_flipped(cell)))
        {
            bail!(
                "triangles do not fit across the edges of the {}; use the plane, or a torus with even sides and no odd shift",
                grid.describe()
            );
        }
        Self::check_untwisted(grid)
    }

    /// Whether Golly runs the rule on this very grid. It refuses a shift, and takes a side that is endless or
    /// shorter than twice the range for twice the range.
    pub fn has_grid_in_golly(&self, grid: Grid) -> bool {
        let is_wide = grid.size().is_some_and(|(width, height)| width.min(height) >= 2 * self.shape().range);
        grid.is_plane() || (is_wide && (grid.is_plain_torus() || grid.has_dead_edges()))
    }

    /// Fails unless the rule can run on the grid.
    pub fn check_grid(&self, grid: Grid) -> Result<()> {
        self.check_edges(grid)?;
        if self.fills_empty_space() && grid.size().is_none() {
            bail!("this rule's weight for state 0 brings all empty space alive, so it needs a finite grid");
        }
        Ok(())
    }
}

/// With B0 the background would come alive, so, as in Golly, a board stores the cells that differ from it.
///
/// Golly exchanges live and dead by taking each count from the highest, which it reckons without the one
/// that M1 adds, and it leaves a count above that as it was. So under M1 this is not quite the rule that
/// was written, but it is the one that Golly's patterns were found in.
fn stored_outcomes(notation: &Notation) -> [Outcomes; 2] {
    let Notation { birth, survival, highest, .. } = notation;
    let written = Outcomes { birth: birth.clone(), survival: survival.clone() };
    if !birth.contains(0) {
        return [written.clone(), written];
    }
    let inverted = |Outcomes { birth, survival }: &Outcomes| Outcomes {
        birth: birth.others(*highest),
        survival: survival.others(*highest).union(&written.survival.within(highest + 1, highest + 1)),
    };
    let exchanged = Outcomes { birth: survival.taken_from(*highest), survival: birth.taken_from(*highest) };
    if survival.contains(*highest) {
        [inverted(&exchanged), inverted(&exchanged)]
    } else {
        [inverted(&written), exchanged]
    }
}

impl PartialEq for Ranged {
    fn eq(&self, other: &Self) -> bool {
        let (own, other) = (&self.0, &other.0);
        own.states == other.states && own.outcomes == other.outcomes && own.shape.counts_as(&other.shape)
    }
}

impl fmt::Display for Ranged {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.spelling)
    }
}
