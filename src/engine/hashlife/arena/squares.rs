//! Making squares from the parts of others. Each step is done to both layers of an overlay.

use super::{Arena, Id, Writer, is_overlay};
use crate::engine::hashlife::halt::Halt;
use crate::engine::hashlife::leaf::Leaf;

/// Where the nine [`Writer::parts`] of a square start, in quarters of its side.
pub(crate) const PLACES_OF_PARTS: [(i32, i32); 9] =
    [(0, 0), (2, 0), (0, 2), (2, 2), (1, 0), (0, 1), (1, 1), (2, 1), (1, 2)];

/// The children of the five squares that lie across the joins of four corners.
#[inline(always)]
fn across<L: Leaf>(arena: &Arena<L>, corners: [Id; 4]) -> [[Id; 4]; 5] {
    let [nw, ne, sw, se] = arena.children_of(corners);
    [
        [nw[1], ne[0], nw[3], ne[2]],
        [nw[2], nw[3], sw[0], sw[1]],
        [nw[3], ne[2], sw[1], se[0]],
        [ne[2], ne[3], se[0], se[1]],
        [sw[1], se[0], sw[3], se[2]],
    ]
}

#[inline(always)]
pub(crate) fn has_overlay(squares: &[Id]) -> bool {
    is_overlay(squares.iter().fold(0, |any, id| any | id))
}

impl<L: Leaf> Writer<'_, L> {
    /// Fills `parts` with the four corners of each square, and then for each the five squares that lie across those.
    /// `groups` is room to work in.
    #[inline(always)]
    pub fn parts(&mut self, squares: &[Id], parts: &mut [Id], groups: &mut [Id]) -> Result<(), Halt> {
        let (arena, (corners, between)) = (self.arena, parts.split_at_mut(4 * squares.len()));
        let corners = corners.as_chunks_mut().0;
        for (corners, &id) in corners.iter_mut().zip(squares) {
            *corners = arena.children(id);
            corners.iter().for_each(|&corner| arena.prefetch_node(corner));
        }
        for (groups, &corners) in groups.as_chunks_mut::<20>().0.iter_mut().zip(&*corners) {
            *groups = bytemuck::cast(across(arena, corners));
        }
        self.join_all(groups, between)
    }

    /// Does `make`, which takes no overlays, to squares that may be overlays.
    #[inline(always)]
    pub fn in_layers(
        &mut self,
        squares: &[Id],
        made: &mut [Id],
        mut make: impl FnMut(&mut Self, &[Id], &mut [Id]) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        if has_overlay(squares) {
            return self.in_both_layers(squares, made, make);
        }
        make(self, squares, made)
    }

    #[inline(never)]
    fn in_both_layers(
        &mut self,
        squares: &[Id],
        made: &mut [Id],
        mut make: impl FnMut(&mut Self, &[Id], &mut [Id]) -> Result<(), Halt>,
    ) -> Result<(), Halt> {
        let (arena, mut room) = (self.arena, std::mem::take(&mut self.layers));
        room.resize(room.len().max(2 * squares.len() + made.len()), 0);
        let (firsts, rest) = room.split_at_mut(squares.len());
        let (seconds, made_of_seconds) = rest[..squares.len() + made.len()].split_at_mut(squares.len());
        for ((first, second), &id) in firsts.iter_mut().zip(&mut *seconds).zip(squares) {
            [*first, *second] = arena.layers(id);
        }
        make(self, firsts, made)?;
        make(self, seconds, made_of_seconds)?;
        self.overlay_all(made, made_of_seconds)?;
        self.layers = room;
        Ok(())
    }

    /// The square of twice the side that has this one at its centre.
    pub fn padded(&mut self, id: Id) -> Result<Id, Halt> {
        let mut layers = self.arena.layers(id);
        for layer in &mut layers {
            let quarters = self.arena.children(*layer);
            let corner = |q: usize| std::array::from_fn(|i| if i == 3 - q { quarters[q] } else { 0 });
            let corners = crate::tree::try_quarters(|q| self.join(corner(q)))?;
            *layer = self.join(corners)?;
        }
        self.overlay(layers)
    }

    /// The node of four leaves that has the cells of both layers.
    pub fn merge_leaves(&mut self, layers: [Id; 2]) -> Result<Id, Halt> {
        let [mut merged, second] = layers.map(|layer| self.arena.children(layer));
        for (first, second) in merged.iter_mut().zip(second) {
            if *first == 0 || second == 0 {
                *first |= second;
                continue;
            }
            let (mut leaf, other) = (self.arena.leaf(*first), self.arena.leaf(second));
            let bytes = bytemuck::bytes_of_mut(&mut leaf).iter_mut().zip(bytemuck::bytes_of(&other));
            bytes.for_each(|(byte, other)| *byte |= other);
            *first = self.add_leaf(&leaf)?;
        }
        self.join(merged)
    }
}

/// Whether all of a square's cells are in its central quarter. It is larger than a node of leaves.
pub(crate) fn has_empty_rim<L: Leaf>(arena: &Arena<L>, id: Id) -> bool {
    arena.layers(id).into_iter().all(|layer| {
        let quarters = arena.children_of(arena.children(layer));
        (0..4).all(|q| (0..4).all(|i| i == 3 - q || quarters[q][i] == 0))
    })
}
