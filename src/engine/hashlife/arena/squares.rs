//! Making squares from the parts of others. Each step is done to both layers of an overlay.

use super::{Arena, Id, Writer, is_overlay};
use crate::engine::hashlife::halt::Halt;
use crate::engine::hashlife::leaf::Leaf;

/// The children of the five squares that lie across the joins of four corners.
#[inline(always)]
pub(crate) fn across<L: Leaf>(arena: &Arena<L>, corners: [Id; 4]) -> [[Id; 4]; 5] {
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
pub(crate) fn has_overlay(groups: &[[Id; 4]]) -> bool {
    is_overlay(groups.as_flattened().iter().fold(0, |any, id| any | id))
}

impl<L: Leaf> Writer<'_, L> {
    /// The nine overlapping squares of half the side, row by row.
    #[inline(always)]
    pub fn nine(&mut self, id: Id) -> Result<[Id; 9], Halt> {
        if is_overlay(id) { self.nine_of_overlay(id) } else { self.nine_of_node(id) }
    }

    #[inline(always)]
    fn nine_of_node(&mut self, id: Id) -> Result<[Id; 9], Halt> {
        let corners = self.arena.children(id);
        let [n, w, middle, e, s] = self.join_all(across(self.arena, corners))?;
        Ok([corners[0], n, corners[1], w, middle, e, corners[2], s, corners[3]])
    }

    #[inline(never)]
    fn nine_of_overlay(&mut self, id: Id) -> Result<[Id; 9], Halt> {
        let mut nines = [[0; 9]; 2];
        for (nine, layer) in nines.iter_mut().zip(self.arena.layers(id)).filter(|&(_, layer)| layer != 0) {
            *nine = self.nine_of_node(layer)?;
        }
        self.overlay_all(nines[0], nines[1])
    }

    /// Like `join_all`, for squares that may be overlays.
    #[inline(always)]
    pub fn join_layers<const N: usize>(&mut self, groups: [[Id; 4]; N]) -> Result<[Id; N], Halt> {
        if has_overlay(&groups) { self.in_both_layers(groups, Self::join_all) } else { self.join_all(groups) }
    }

    /// Does `make`, which takes no overlays, to groups of squares that may be overlays.
    #[inline(never)]
    pub fn in_both_layers<const N: usize>(
        &mut self,
        groups: [[Id; 4]; N],
        make: impl Fn(&mut Self, [[Id; 4]; N]) -> Result<[Id; N], Halt>,
    ) -> Result<[Id; N], Halt> {
        let mut layers = [[[0; 4]; N]; 2];
        for (i, &id) in groups.as_flattened().iter().enumerate() {
            [layers[0][i / 4][i % 4], layers[1][i / 4][i % 4]] = self.arena.layers(id);
        }
        let (first, second) = (make(self, layers[0])?, make(self, layers[1])?);
        self.overlay_all(first, second)
    }

    /// The square of twice the side that has this one at its centre.
    pub fn padded(&mut self, id: Id) -> Result<Id, Halt> {
        let mut layers = self.arena.layers(id);
        for layer in &mut layers {
            let quarters = self.arena.children(*layer);
            let corner = |q: usize| std::array::from_fn(|i| if i == 3 - q { quarters[q] } else { 0 });
            let corners = self.join_all(std::array::from_fn(corner))?;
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
