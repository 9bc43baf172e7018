//! [`Update`]: working out the next generation of one block, without changing the sheet.

use super::block::{Block, Change, EMPTY, Place, RowSet, SIDE, top_left};
use super::outline::STRIDE;
use super::sheet::Sheet;
use crate::engine::lookup::Lookup;
use crate::geometry::set_bits;

pub(super) struct Update {
    pub place: Place,
    /// The rows to step.
    pub rows: RowSet,
    pub next: Box<Block>,
    pub change: Change,
    /// The rows in which chance had a say. They may change even if nothing near them has.
    pub by_chance: RowSet,
}

impl Default for Update {
    fn default() -> Self {
        Self { place: (0, 0), rows: 0, next: Box::new(EMPTY), change: Change::default(), by_chance: 0 }
    }
}

impl Update {
    /// `key` is the generation's key for chance.
    pub fn work_out(&mut self, sheet: &Sheet, lookup: &Lookup, key: u64) {
        let (old, width) = (sheet.block(self.place), sheet.outlines.get(self.place).width);
        let mut ringed = [0; STRIDE * STRIDE];
        self.gather(old, sheet, &mut ringed);
        let (diagram, (left, top)) = (&lookup.diagram, top_left(self.place));
        (*self.next, self.by_chance) = (*old, 0);
        for y in set_bits(self.rows.into()) {
            let [results] = lookup.results::<SIDE, SIDE, 1>(&ringed[y * STRIDE..], STRIDE);
            let row = &mut self.next[y];
            if diagram.has_chance()
                && results[..width].iter().any(|&result| result as usize >= diagram.states)
            {
                self.by_chance |= 1 << y;
                for x in 0..width.min(SIDE) {
                    row[x] = diagram.resolve(results[x], key, (left + x as i64, top + y as i64));
                }
            } else {
                row.iter_mut().zip(results).for_each(|(state, result)| *state = result as u8);
                if width < SIDE {
                    row[width..].fill(0);
                }
            }
        }
        self.change = Change::between(old, &self.next, self.rows, width);
    }

    /// Copies all that the rows to step can see.
    fn gather(&self, own: &Block, sheet: &Sheet, ringed: &mut [u8; STRIDE * STRIDE]) {
        for y in set_bits((self.rows << 1 | self.rows | self.rows >> 1).into()) {
            ringed[(y + 1) * STRIDE + 1..][..SIDE].copy_from_slice(&own[y]);
        }
        let borders = &sheet.outlines.get(self.place).borders;
        for border in borders.iter().filter(|border| border.beside & self.rows != 0) {
            if let Some(source) = sheet.blocks.get(&border.source(self.place)) {
                for &(to, from) in &border.links {
                    ringed[usize::from(to)] = source.as_flattened()[usize::from(from)];
                }
            }
        }
    }
}
