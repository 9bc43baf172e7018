//! Building a family's diagram from what one cell sees of its neighbours.

use std::hash::Hash;

use crate::error::Result;
use crate::rule::{BlockRule, Diagram, OWN_CELL};

/// What a cell has seen of its neighbours, beyond what the base rule asks. It keeps no more than can
/// change the cell's next state, since each distinct value costs time when the diagram is built.
pub(super) trait CellView: Copy + Hash + Eq {
    fn new(own: u8) -> Self;

    /// Whether the base rule takes a cell in this state, the viewer included, for alive.
    fn counts(&self, state: u8) -> bool;

    fn with_neighbour(self, state: u8) -> Self;

    /// The next state, given whether the base rule would have the cell alive.
    fn next(&self, alive: bool) -> u8;
}

pub(super) fn diagram<V: CellView>(states: usize, base: &BlockRule) -> Result<Diagram> {
    let cells = [&[OWN_CELL], base.neighborhood().cells()].concat();
    // A node of the base's own diagram stands for all the arrangements that it treats alike.
    let table = base.stored_table(false);
    let add = |block: &usize, cell: usize, state: u8| block | usize::from(state) << (8 - cell);
    let base = Diagram::fold(2, &cells, 0, add, |&block| Ok(u8::from(table[block])))?;
    let read = |&(node, view): &(u32, V), cell, state| {
        let view = if cell == OWN_CELL { V::new(state) } else { view.with_neighbour(state) };
        (base.nodes[node as usize + usize::from(view.counts(state))], view)
    };
    Diagram::fold(states, &cells, (base.root, V::new(0)), read, |(alive, view)| Ok(view.next(*alive == 1)))
}
