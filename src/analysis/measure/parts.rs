//! Taking a pattern apart, under any rule, into pieces that repeat when alone.

use rustc_hash::FxHashMap;

use super::motion::Motion;
use crate::board::Board;
use crate::error::Result;
use crate::geometry::{AROUND, Cell};
use crate::int::Int;
use crate::pattern::Pattern;

/// The longest period that is looked for in a part.
const PERIODS: u64 = 256;

#[derive(Default)]
pub(crate) struct Parts {
    /// Each different shape that repeats, at the origin.
    pub motions: Vec<Motion>,
    /// For each part that repeats, its number in `motions` and how far that shape is moved.
    pub placed: Vec<(usize, (Int, Int))>,
    /// The top-left of the first part that does not.
    pub unsettled: Option<(Int, Int)>,
    numbers: FxHashMap<Pattern, Option<usize>>,
}

impl Parts {
    pub fn of(pattern: &Pattern) -> Result<Self> {
        let (pattern, mut parts) = (pattern.without_marks(), Self::default());
        let has_objects = pattern.rule().is_none_or(|rule| rule.block().is_some());
        for piece in if has_objects { pattern.objects()? } else { pattern.groups_in_reach()? } {
            if !parts.add_all(std::slice::from_ref(&piece))? && !parts.add_islands(&piece)? {
                parts.unsettled.get_or_insert(piece.corner());
            }
        }
        // Its pieces may need each other, as those of a Cordership do.
        if parts.unsettled.is_some()
            && let Some(number) = parts.number_of(&pattern)?
        {
            (parts.placed, parts.unsettled) = (vec![(number, pattern.upright_corner())], None);
        }
        Ok(parts)
    }

    /// Ships that are about to collide are one cluster, but they do not touch yet.
    fn add_islands(&mut self, cluster: &Pattern) -> Result<bool> {
        let (mut pieces, mut rest) = (Vec::new(), cluster.clone());
        for island in cluster.linked_by(&AROUND, None)? {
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
            placed.push((number, piece.upright_corner()));
        }
        self.placed.extend(placed);
        Ok(true)
    }

    fn number_of(&mut self, piece: &Pattern) -> Result<Option<usize>> {
        let shape = piece.upright()?;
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
    fn groups_in_reach(&self) -> Result<Vec<Self>> {
        let neighbours = self.rule().cloned().unwrap_or_default().neighbours();
        let reach = 2 * neighbours.iter().map(|(dx, dy)| dx.abs().max(dy.abs())).max().unwrap_or(1);
        let offsets = (-reach..=reach).flat_map(|dx| (-reach..=reach).map(move |dy| (dx, dy)));
        self.linked_by(&offsets.collect::<Vec<_>>(), None)
    }
}

/// How far from the cursor an object may be.
const NEAR: i64 = 3;

impl Board {
    /// The object that is closest to a cell such as the game's cursor, if one is within a few cells of it.
    pub(crate) fn piece_near(&self, (x, y): Cell) -> Result<Option<Pattern>> {
        const SEEN: i64 = 128;
        let snapshot = self.snapshot();
        if self.rule().without_marks().block().is_some() {
            let in_place = |object: Pattern| Ok(snapshot.with_tree(object.tree.shift_by((x, y))?));
            return self.object_near((x, y))?.map(in_place).transpose();
        }
        let around = |cells: &Pattern, reach: i64| {
            cells.crop(x.saturating_sub(reach), y.saturating_sub(reach), 2 * reach + 1, 2 * reach + 1)
        };
        let clusters = around(&snapshot, SEEN)?.groups_in_reach()?;
        for (reach, cluster) in
            (0..=NEAR).flat_map(|reach| clusters.iter().map(move |cluster| (reach, cluster)))
        {
            if !around(cluster, reach)?.tree.is_empty() {
                return Ok(Some(cluster.clone()));
            }
        }
        Ok(None)
    }

    /// Under a two-state rule, and as seen from the cell.
    fn object_near(&self, (x, y): Cell) -> Result<Option<Pattern>> {
        // Looking through the grid's own coordinates keeps an object whole across a torus's edges.
        let reach =
            |side: Option<i64>| side.map_or(-48..48, |side| -48.min(side / 2)..48.min(side - side / 2));
        let (across, down) = if self.grid().wraps() {
            (reach(self.grid().width()), reach(self.grid().height()))
        } else {
            (reach(None), reach(None))
        };
        let around = down.flat_map(|dy| across.clone().map(move |dx| (dx, dy)));
        let cells = Pattern::from_cells(
            around.filter(|&(dx, dy)| self.get(x.saturating_add(dx), y.saturating_add(dy))),
        )?;
        let mut closest = (NEAR + 1, None);
        for object in cells.with_rule(self.rule().clone()).objects()? {
            let distance =
                object.cells()?.iter().map(|(dx, dy)| dx.abs().max(dy.abs())).min().unwrap_or(i64::MAX);
            if distance < closest.0 {
                closest = (distance, Some(object));
            }
        }
        Ok(closest.1)
    }
}
