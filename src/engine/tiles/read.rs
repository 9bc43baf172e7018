//! Reading tiles: part of the way through a round, and their population at its end.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::cells::{Cells, OWN, ROUND, SIDE, Start};
use crate::engine::kernel::{Job, Lanes, Stepper, evolve_block};
use crate::tree::Rows;

/// Cells of a tile's block that were toggled after some generations of the latest round.
pub(super) struct Edit {
    pub generations: usize,
    pub toggled: Rows,
}

/// Each tile's edits, from the earliest.
pub(super) type Edits = FxHashMap<usize, Vec<Edit>>;

/// Hands `receive` each of `tiles` as it is after some generations, which no edit may be beyond.
pub(super) struct Peek<'a> {
    pub start: Start<'a>,
    pub edits: &'a Edits,
    pub tiles: Range<usize>,
    pub generations: usize,
    pub receive: &'a mut dyn FnMut(usize, &Cells),
}

impl Job for Peek<'_> {
    type Output = ();

    #[inline(always)]
    fn run<L: Lanes, S: Stepper<L>>(self, stepper: &mut S) {
        let (mut block, mut cells) = ([0; 64], Cells::EMPTY);
        for tile in self.tiles {
            self.start.gather::<L>(tile, &mut block);
            let (mut edits, mut done) = (self.edits.get(&tile).into_iter().flatten(), 0);
            loop {
                let edit = edits.next();
                let until = edit.map_or(self.generations, |edit| edit.generations);
                // Many tiles are only the trails of gliders.
                if block.iter().fold(0, |any, row| any | row) != 0 {
                    evolve_block(
                        stepper,
                        &mut block,
                        until - done,
                        self.start.odd_generation != (done % 2 == 1),
                    );
                }
                let Some(edit) = edit else { break };
                block.iter_mut().zip(&edit.toggled).for_each(|(row, toggled)| *row ^= toggled);
                done = until;
            }
            for (own, row) in cells.0.iter_mut().zip(&block[ROUND..]) {
                *own = row & OWN;
            }
            (self.receive)(tile, &cells);
        }
    }
}

/// The population of some tiles.
pub(super) struct Count<'a>(pub &'a [Cells]);

impl Job for Count<'_> {
    type Output = u64;

    #[inline(always)]
    fn run<L: Lanes, S: Stepper<L>>(self, _: &mut S) -> u64 {
        let mut total = L::splat(0);
        for cells in self.0 {
            for vector in 0..SIDE / L::COUNT {
                total = total.add(L::load(&cells.0[vector * L::COUNT..]).count_ones());
            }
        }
        total.sum()
    }
}
