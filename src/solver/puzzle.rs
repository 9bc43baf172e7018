//! [`Puzzle`]: unknown cells and what they must satisfy, with no geometry left in it.

use super::deductions::{Deductions, STATES};
use crate::budget;
use crate::error::{Result, bail};
use crate::geometry::Cell;

/// A cell in one generation. Cells that must be equal have the same one.
pub(super) type Id = u32;

pub(super) const DEAD: Id = 0;
pub(super) const ALIVE: Id = 1;
pub(super) const FIRST_UNKNOWN: Id = 2;

/// Beyond this, one pass of the SAT solver over its variables would keep an interrupt waiting.
const MOST_CELLS: u128 = 1 << 20;
/// For the puzzle, its links and both methods, before anything has been learnt.
const BYTES_PER_CELL: u128 = 400;

/// A 3×3 block in reading order, and then the cell that it must lead to.
pub(super) type Transition = [Id; 10];

#[derive(Default)]
pub(super) struct Puzzle {
    unknowns: Id,
    pub deductions: Deductions,
    pub transitions: Vec<Transition>,
    /// Which table each transition follows. A rule with B0 may have two.
    pub tables: Vec<u8>,
    /// The generation that is asked for, which decides all the others.
    pub answer: Vec<(Cell, Id)>,
    /// The most live cells that `answer` may have.
    pub max_population: Option<u64>,
    /// In each list, the two cells of some pair must differ.
    pub differences: Vec<Vec<[Id; 2]>>,
    /// Cells and their mirror images. In the first pair that differs, the first cell is the live one,
    /// so that a pattern and its reflection are not both tried.
    pub mirrored: Vec<[Id; 2]>,
}

impl Puzzle {
    pub fn new(deductions: Deductions) -> Self {
        Self { deductions, ..Self::default() }
    }

    /// Refuses a puzzle of too many cells, over all its generations, before it is built.
    pub fn check_size(cells: u128) -> Result<()> {
        budget::reserve(cells.saturating_mul(BYTES_PER_CELL), || "a search of this size".into())?;
        if cells > MOST_CELLS {
            bail!(
                "this search has {cells} cells in all its generations; the solver takes {MOST_CELLS} at most"
            );
        }
        Ok(())
    }

    pub fn is_small_enough(cells: u128) -> bool {
        cells <= MOST_CELLS
    }

    /// A new unknown. Backtracking takes them roughly in this order.
    pub fn unknown(&mut self) -> Id {
        self.unknowns += 1;
        FIRST_UNKNOWN + self.unknowns - 1
    }

    /// How many ids there are, with the two constants.
    pub fn ids(&self) -> usize {
        (FIRST_UNKNOWN + self.unknowns) as usize
    }

    /// Requires the block around a cell of some generation, which `before` gives, to lead to `after`.
    pub fn add_transition(
        &mut self,
        generation: usize,
        (x, y): Cell,
        before: impl Fn(Cell) -> Id,
        after: Id,
    ) {
        let cell =
            |i: usize| if i == 9 { after } else { before((x + i as i64 % 3 - 1, y + i as i64 / 3 - 1)) };
        self.transitions.push(std::array::from_fn(cell));
        self.tables.push((generation % (self.deductions.len() / STATES as usize)) as u8);
    }

    /// The live cells of the answer.
    pub fn live_cells(&self, is_alive: impl Fn(Id) -> bool) -> Vec<Cell> {
        self.answer.iter().filter(|&&(_, id)| is_alive(id)).map(|&(cell, _)| cell).collect()
    }
}
