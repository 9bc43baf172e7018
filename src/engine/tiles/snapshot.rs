//! Keeping the trees that were made of an edited plane, so that the next costs only what has changed.
//!
//! A tile that sleeps is the same at the same generation of every round, so there is a tree for each.

use super::cells::ROUND;
use crate::tree::Tree;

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
