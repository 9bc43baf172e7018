//! Taking a pattern apart, under any rule, into pieces that repeat when alone.

use rustc_hash::{FxHashMap, FxHashSet};

use super::motion::Motion;
use crate::budget;
use crate::error::Result;
use crate::geometry::{AROUND, Cell};
use crate::int::Int;
use crate::pattern::Pattern;
use crate::tree::Tree;

/// The longest period that is looked for in a part.
const PERIODS: u64 = 256;

#[derive(Default)]
pub(super) struct Parts {
    /// Each different shape that repeats, at the origin.
    pub motions: Vec<Motion>,
    /// For each part that repeats, its number in `motions` and the top-left of its bounds.
    pub placed: Vec<(usize, (Int, Int))>,
    /// The top-left of the first part that does not.
    pub unsettled: Option<(Int, Int)>,
    numbers: FxHashMap<Pattern, Option<usize>>,
}

impl Parts {
    pub fn of(pattern: &Pattern) -> Result<Self> {
        let (pattern, mut parts) = (pattern.without_marks(), Self::default());
        let has_objects = pattern.rule().is_none_or(|rule| rule.block().is_some());
        for piece in if has_objects { pattern.objects()? } else { pattern.clusters()? } {
            if !parts.add_all(std::slice::from_ref(&piece))? && !parts.add_islands(&piece)? {
                parts.unsettled.get_or_insert(piece.corner());
            }
        }
        // Its pieces may need each other, as those of a Cordership do.
        if parts.unsettled.is_some()
            && let Some(number) = parts.number_of(&pattern)?
        {
            (parts.placed, parts.unsettled) = (vec![(number, pattern.corner())], None);
        }
        Ok(parts)
    }

    /// Ships that are about to collide are one cluster, but they do not touch yet.
    fn add_islands(&mut self, cluster: &Pattern) -> Result<bool> {
        let (mut pieces, mut rest) = (Vec::new(), cluster.clone());
        for island in cluster.linked_by(&AROUND)? {
            if self.number_of(&island)?.is_some() {
                rest = rest.difference(&island)?;
                pieces.push(island);
            }
        }
        pieces.extend(Some(rest).filter(|rest| !rest.tree.is_empty()));
        self.add_all(&pieces)
    }

    /// Adds the pieces if each of them repeats.
    fn add_all(&mut self, pieces: &[Pattern]) -> Result<bool> {
        let mut placed = Vec::new();
        for piece in pieces {
            let Some(number) = self.number_of(piece)? else { return Ok(false) };
            placed.push((number, piece.corner()));
        }
        self.placed.extend(placed);
        Ok(true)
    }

    fn number_of(&mut self, piece: &Pattern) -> Result<Option<usize>> {
        if piece
            .rule()
            .zip(piece.bounds())
            .is_some_and(|(rule, corner)| rule.is_turned_over_by(&corner.x, &corner.y))
        {
            return Ok(None);
        }
        let shape = piece.at(0, 0)?;
        if let Some(&known) = self.numbers.get(&shape) {
            return Ok(known);
        }
        let motion = Motion::new(&shape, &shape.identify_within(PERIODS)?);
        let number = motion.is_some().then_some(self.motions.len());
        self.motions.extend(motion);
        self.numbers.insert(shape, number);
        Ok(number)
    }
}

impl Pattern {
    /// The sets of cells that are near enough to share a neighbour, in reading order.
    pub(crate) fn clusters(&self) -> Result<Vec<Self>> {
        let neighbours = self.rule().cloned().unwrap_or_default().neighbours();
        let reach = 2 * neighbours.iter().map(|(dx, dy)| dx.abs().max(dy.abs())).max().unwrap_or(1);
        let offsets = (-reach..=reach).flat_map(|dx| (-reach..=reach).map(move |dy| (dx, dy)));
        self.linked_by(&offsets.collect::<Vec<_>>())
    }

    /// The sets of cells that steps of these offsets connect.
    fn linked_by(&self, offsets: &[Cell]) -> Result<Vec<Self>> {
        let ((left, top), at_origin) = (self.corner(), self.planes.at_origin()?);
        at_origin.occupied().reserve_per_cell(96)?;
        let cells = at_origin.occupied().cells()?;
        let (mut waiting, mut sets) = (cells.iter().copied().collect::<FxHashSet<_>>(), Vec::new());
        for first in cells {
            let (mut set, mut next) = (Vec::from_iter(waiting.take(&first)), 0);
            while let Some(&(x, y)) = set.get(next) {
                budget::check()?;
                let near = offsets.iter().map(|&(dx, dy)| (x.wrapping_add(dx), y.wrapping_add(dy)));
                set.extend(near.filter(|cell| waiting.remove(cell)));
                next += 1;
            }
            if !set.is_empty() {
                sets.push(self.with_tree(at_origin.within(&Tree::from_cells(set)?)?.shift(&left, &top)?));
            }
        }
        Ok(sets)
    }
}
