//! Toggling cells, at a cost that does not depend on the size of the pattern.
//!
//! In the middle of a round the tiles already hold its end. So an edit is noted in each block that has
//! the cell, and the rest of the round is stepped again for those tiles alone.

use super::cells::{Cells, ROUND};
use super::read::Edit;
use super::{Tiles, split};
use crate::geometry::Cell;

impl Tiles {
    pub fn toggle(&mut self, cell: Cell) {
        self.toggle_unseen(cell);
        self.snapshots_mut().note_edit();
    }

    /// Toggles a cell for the engine's own ends, after which no snapshot is to be expected.
    pub(super) fn toggle_unseen(&mut self, (x, y): Cell) {
        // With this many edits in a round, starting afresh adds little to each.
        if self.ahead > 0 && self.toggles > self.positions.len() {
            self.restart();
        }
        let ((column, own_x), (row, own_y)) = (split(x), split(y));
        let tile = self.find_or_create((column, row));
        if let Some(mut totals) = self.populations {
            let change = if self.get((x, y)) { -1 } else { 1 };
            let mut populations = self.outcomes[tile].populations;
            let present = &mut populations[ROUND - 1 - self.ahead];
            *present = present.wrapping_add_signed(change);
            self.outcomes[tile].set_populations(populations, &mut totals);
            self.populations = Some(totals);
        }
        if self.ahead == 0 {
            let mut toggled = Cells::EMPTY;
            toggled.0[own_y] = 1 << (own_x + ROUND);
            return self.flip(tile, &toggled);
        }
        self.toggles += 1;
        let reach = |at: i64| split(at - ROUND as i64).0..=split(at + ROUND as i64).0;
        for position in reach(y).flat_map(|row| reach(x).map(move |column| (column, row))) {
            self.toggle_in_block(position, (x, y));
        }
    }

    fn toggle_in_block(&mut self, position: Cell, (x, y): Cell) {
        let (tile, generations) = (self.find_or_create(position), ROUND - self.ahead);
        let (left, top) = self.corner(tile);
        let edits = self.edits.entry(tile).or_default();
        if edits.last().is_none_or(|edit| edit.generations != generations) {
            edits.reserve_exact(1);
            edits.push(Edit { generations, toggled: [0; 64] });
            self.edited.push(tile as u32);
        }
        if let Some(edit) = edits.last_mut() {
            edit.toggled[(y - top + ROUND as i64) as usize] ^= 1 << (x - left);
        }
        self.outdate_snapshots(&[tile as u32]);
    }

    /// Steps the tiles that were edited at the present generation to the end of the round again.
    pub(super) fn redo_edited(&mut self) {
        let edited = std::mem::take(&mut self.edited);
        for tile in edited.iter().map(|&tile| tile as usize) {
            let (start, mut end) = (self.starts[tile], Cells::EMPTY);
            let (mut stirred, mut populations) = (0, self.outcomes[tile].populations);
            for generations in ROUND - self.ahead..=ROUND {
                self.peek(tile..tile + 1, generations, &mut |_, cells| end = *cells);
                stirred |= end.difference(&start).seen_by();
                populations[generations - 1] = end.population() as u16;
            }
            if let Some(totals) = &mut self.populations {
                self.outcomes[tile].set_populations(populations, totals);
            }
            self.ends[tile] = end;
            self.mark_changed(tile, stirred);
        }
        self.outdate_snapshots(&edited);
    }
}
