//! Reading tiles: part of the way through a round, their population, and as a tree.
//!
//! The trees of an edited plane are kept, so that the next costs only what has changed. A tile that sleeps is the
//! same at the same generation of every round, so there is a tree for each.

use std::ops::Range;

use rustc_hash::FxHashMap;

use super::cells::{Cells, OWN, ROUND, SIDE, Start};
use crate::engine::kernel::{Job, Lanes, Stepper, evolve_block};
use crate::tree::{Rows, Tree};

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

/// Below this many tiles, making a whole tree is cheap enough.
const FEWEST_TILES: usize = 64;

pub(super) struct Snapshot {
    pub tree: Tree,
    /// The tiles that have been updated or edited since. One may come twice.
    pub outdated: Vec<u32>,
}

#[derive(Default)]
pub(super) struct Snapshots {
    /// By how far the end of the round was ahead.
    kept: [Option<Snapshot>; ROUND],
    any_kept: bool,
    /// Whether a cell has been toggled since the last tree was made.
    edited: bool,
}

impl Snapshots {
    pub fn note_edit(&mut self) {
        self.edited = true;
    }

    /// Notes that some tiles may have changed, and drops the trees that are no longer worth mending.
    #[inline]
    pub fn outdate(&mut self, tiles: &[u32], tile_count: usize) {
        if self.any_kept {
            for kept in &mut self.kept {
                kept.take_if(|snapshot| snapshot.outdated.len() + tiles.len() > tile_count);
                kept.iter_mut().for_each(|snapshot| snapshot.outdated.extend_from_slice(tiles));
            }
            self.any_kept = self.kept.iter().any(Option::is_some);
        }
    }

    /// Has `make` give the present tree, from an earlier one if there is one.
    pub fn renew(
        &mut self,
        ahead: usize,
        tile_count: usize,
        make: impl FnOnce(Option<Snapshot>) -> Tree,
    ) -> Tree {
        let earlier = self.kept[ahead].take();
        let is_wanted = std::mem::take(&mut self.edited) || earlier.is_some();
        let tree = make(earlier);
        if is_wanted && tile_count >= FEWEST_TILES {
            self.kept[ahead] = Some(Snapshot { tree: tree.clone(), outdated: Vec::new() });
            self.any_kept = true;
        }
        tree
    }
}
