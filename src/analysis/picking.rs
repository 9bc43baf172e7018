//! Finding the object that the game's cursor points at.

use crate::board::Board;
use crate::error::Result;
use crate::geometry::Cell;
use crate::pattern::Pattern;

/// How far from the cursor an object may be.
const NEAR: i64 = 3;

impl Board {
    /// The object that is closest to a cell, if one is within a few cells of it.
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
        let clusters = around(&snapshot, SEEN)?.clusters()?;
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
