//! [`Turns`]: which cells are to act in a phase. A turn follows its cell through a swap.

use crate::engine::prefetch;
use crate::model::cells::{Cells, RUN};
use crate::model::shape::{Order, STATE};

const LOST: u32 = u32::MAX;

#[derive(Default)]
pub(super) struct Turns {
    /// The index of each turn's cell.
    cells: Vec<u32>,
    pub order: Order,
    /// How many have been taken.
    pub taken: usize,
    /// For each cell, the turn that it has, if `cells` agrees. It is filled in when it is first needed.
    holders: Vec<u32>,
    has_holders: bool,
    /// Whether a state has turns, if only some do.
    pub acts: Option<[bool; 256]>,
    /// The runs that may have actors, in order, if that is known. Other runs need no look.
    pub busy_runs: Option<Vec<u32>>,
}

impl Turns {
    /// The turns come row by row. `written` are the runs that have changed in this generation.
    pub fn begin(&mut self, cells: &Cells, order: Order, actors: Option<&[u8]>, written: &[u32]) {
        (self.order, self.taken, self.has_holders) = (order, 0, false);
        self.cells.clear();
        self.acts = actors.map(|actors| std::array::from_fn(|state| actors.contains(&(state as u8))));
        let states = cells.states();
        let Some(acts) = &self.acts else { return self.cells.extend(0..states.len() as u32) };
        let mut runs =
            self.busy_runs.take().unwrap_or_else(|| (0..states.len().div_ceil(RUN) as u32).collect());
        add_runs(&mut runs, written);
        runs.retain(|&run| {
            let (first, mut count, mut found) = (run as usize * RUN, 0, [0; RUN + 1]);
            for (index, &state) in (first as u32..).zip(&states[first..states.len().min(first + RUN)]) {
                found[count] = index;
                count += usize::from(acts[usize::from(state)]);
            }
            self.cells.extend_from_slice(&found[..count]);
            count > 0
        });
        self.busy_runs = Some(runs);
    }

    pub fn len(&self) -> usize {
        self.cells.len()
    }

    pub fn exchange(&mut self, a: usize, b: usize) {
        self.cells.swap(a, b);
    }

    /// The index of a turn's cell, unless the turn is lost.
    #[inline(always)]
    pub fn cell(&self, turn: usize) -> Option<u32> {
        if self.order != Order::Shuffled && self.acts.is_none() && !self.has_holders {
            return Some(turn as u32);
        }
        Some(self.cells[turn]).filter(|&cell| cell != LOST)
    }

    /// Shuffled turns jump all over the grid, so the cell of a later one is fetched early.
    #[inline(always)]
    pub fn prefetch(&self, cells: &Cells) {
        let Some(&index) = self.cells.get(self.taken + 6) else { return };
        let (own, width) = (index as usize, cells.area().width);
        for row in [own.wrapping_sub(width), own, own + width] {
            prefetch(&cells.layers[STATE], row / 8);
        }
        cells.layers[1..].iter().for_each(|field| prefetch(field, own));
    }

    /// The turn that a cell has, unless that is sure not to come again.
    #[inline(always)]
    fn turn_of(&mut self, cells: &Cells, index: usize) -> Option<usize> {
        if self.order != Order::Random && self.cells.get(self.taken.wrapping_sub(1)) == Some(&(index as u32))
        {
            self.cells[self.taken - 1] = LOST;
            return None;
        }
        if !self.has_holders {
            self.find_holders(cells);
        }
        let turn = self.holders[index] as usize;
        (self.cells.get(turn) == Some(&(index as u32))).then_some(turn)
    }

    #[cold]
    fn find_holders(&mut self, cells: &Cells) {
        if self.holders.is_empty() {
            // Zeroed pages take no memory until they are written to.
            self.holders = vec![0; cells.area().len()];
        }
        let turns = self.cells.iter().zip(0..).filter(|(cell, _)| **cell != LOST);
        turns.for_each(|(&cell, turn)| self.holders[cell as usize] = turn);
        self.has_holders = true;
    }

    pub fn lose(&mut self, cells: &Cells, index: usize) {
        self.turn_of(cells, index).into_iter().for_each(|turn| self.cells[turn] = LOST);
    }

    /// For two cells that are about to change places.
    #[inline(always)]
    pub fn swap(&mut self, cells: &Cells, a: usize, b: usize) {
        let may_act = self.acts.as_ref().is_none_or(|acts| acts[cells.bits(STATE, b) as usize]);
        let (first, second) = (self.turn_of(cells, a), if may_act { self.turn_of(cells, b) } else { None });
        self.give(first, b);
        self.give(second, a);
    }

    #[inline(always)]
    fn give(&mut self, turn: Option<usize>, to: usize) {
        if let Some(turn) = turn {
            (self.cells[turn], self.holders[to]) = (to as u32, turn as u32);
        }
    }
}

pub(super) fn add_runs(runs: &mut Vec<u32>, more: &[u32]) {
    runs.extend_from_slice(more);
    runs.sort_unstable();
    runs.dedup();
}
