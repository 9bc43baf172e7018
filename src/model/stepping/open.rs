//! [`OpenCells`]: a model's cells while a generation is under way.
//!
//! What a seed gives is promised for every release. So no draw may depend on anything but the cells, the seed and the
//! generation: neither on threads, nor on what is remembered here from earlier generations.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::Arc;

use super::finder::Finder;
use super::journal::Journal;
use super::turns::{Turns, add_runs};
use crate::budget;
use crate::error::Result;
use crate::model::cells::{self, Cells, Place};
use crate::model::shape::{Layer, Number, Order, STATE, Shape};
use crate::rule::chance;

/// What a generation depends on, besides the cells.
#[derive(Clone, Copy)]
pub(crate) struct Conditions<'a> {
    pub generation: i64,
    pub seed: u64,
    pub params: &'a [Number],
}

/// How the closure that is running gets at the cells.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Mode {
    /// None is running.
    Closed,
    Reading,
    /// It reads, and the names of the corners mean those of a block.
    Block,
    Writing,
}

pub(crate) type Shared = Rc<RefCell<OpenCells>>;

/// A cell as a script's value.
#[derive(Clone)]
pub(crate) struct CellRef {
    pub open: Shared,
    pub place: Place,
}

pub(crate) struct OpenCells {
    pub cells: Cells,
    pub shape: Arc<Shape>,
    pub offsets: Vec<(i32, i32)>,
    /// The same as differences of index, which hold away from the edges.
    pub(super) steps: Vec<isize>,
    pub params: Vec<Number>,
    pub generation: i64,
    pub mode: Mode,
    seed: u64,
    /// What all the draws of a phase share.
    pub key: u64,
    /// The draws are those of one cell, of which so many have been made.
    drawer: u64,
    pub draws: u64,
    /// The layers that a phase is filling for the next generation.
    next: Vec<Option<Vec<u64>>>,
    pub(super) journal: Journal,
    pub(super) finders: Vec<Finder>,
    /// One for each phase so far.
    turns: Vec<Turns>,
    phase: usize,
}

impl OpenCells {
    pub fn new(shape: Arc<Shape>) -> Self {
        Self {
            cells: Cells::default(),
            offsets: shape.offsets(),
            next: vec![None; shape.layers()],
            shape,
            steps: Vec::new(),
            params: Vec::new(),
            generation: 0,
            mode: Mode::Closed,
            seed: 0,
            key: 0,
            drawer: 0,
            draws: 0,
            journal: Journal::default(),
            finders: Vec::new(),
            turns: Vec::new(),
            phase: 0,
        }
    }

    /// Takes the cells until [`end`](Self::end). Unless they are as the last generation left them, `are_new` must be set.
    pub fn begin(&mut self, cells: &mut Cells, are_new: bool, conditions: Conditions<'_>) {
        if are_new {
            *self = Self::new(self.shape.clone());
        }
        std::mem::swap(&mut self.cells, cells);
        let width = self.cells.area().width as isize;
        self.steps.clear();
        self.steps.extend(self.offsets.iter().map(|&(dx, dy)| dy as isize * width + dx as isize));
        conditions.params.clone_into(&mut self.params);
        (self.generation, self.seed) = (conditions.generation, conditions.seed);
        self.journal.begin(&self.cells);
    }

    /// Gives the cells back, as they were at the beginning if the generation has failed.
    pub fn end(&mut self, cells: &mut Cells, has_failed: bool) {
        if has_failed {
            self.journal.take_back(&mut self.cells);
            self.next.fill(None);
            self.forget_states();
        } else {
            self.journal.recount(&mut self.cells);
        }
        for runs in self.turns.iter_mut().filter_map(|turns| turns.busy_runs.as_mut()) {
            add_runs(runs, &self.journal.runs);
        }
        self.journal.end();
        self.mode = Mode::Closed;
        std::mem::swap(&mut self.cells, cells);
    }

    /// For cells that will be thrown away if this fails, which saves a copy of all that is written.
    pub fn give_up_taking_back(&mut self) {
        self.journal.give_up(&mut self.cells);
    }

    fn forget_states(&mut self) {
        self.finders.clear();
        self.turns.iter_mut().for_each(|turns| turns.busy_runs = None);
    }

    pub fn begin_phase(&mut self, phase: usize, mode: Mode) {
        self.turns.resize_with(self.turns.len().max(phase + 1), Turns::default);
        self.key = chance::draw(chance::draw(self.seed, (self.generation, 0), 0), (phase as i64, 0), 0);
        (self.phase, self.mode) = (phase, mode);
        self.draw_for(Place::default());
    }

    /// From now on the draws are this cell's, so that the order of the cells does not matter.
    pub fn draw_for(&mut self, cell: Place) {
        (self.drawer, self.draws) = (chance::start(self.key, (cell.x.into(), cell.y.into())), 0);
    }

    #[inline]
    pub(super) fn draw(&mut self) -> u64 {
        self.draws += 1;
        chance::draw_from(self.drawer, self.draws - 1)
    }

    pub fn begin_turns(&mut self, order: Order, actors: Option<&[u8]>) -> Result<()> {
        self.turns[self.phase].begin(&self.cells, order, actors, &self.journal.runs);
        for last in (1..self.turns().len()).rev().filter(|_| order == Order::Shuffled) {
            let other = self.below(last as u64 + 1) as usize;
            self.turns().exchange(last, other);
            if last % (1 << 16) == 0 {
                budget::check()?;
            }
        }
        Ok(())
    }

    #[inline]
    pub(super) fn turns(&mut self) -> &mut Turns {
        &mut self.turns[self.phase]
    }

    pub(super) fn turns_and_cells(&mut self) -> (&mut Turns, &Cells) {
        (&mut self.turns[self.phase], &self.cells)
    }

    /// The cell that is to act next.
    #[inline(always)]
    pub fn next_turn(&mut self) -> Option<Place> {
        let (count, order) = (self.turns().len(), self.turns().order);
        while self.turns().taken < count {
            let turn =
                if order == Order::Random { self.below(count as u64) as usize } else { self.turns().taken };
            self.turns().taken += 1;
            if order == Order::Shuffled {
                self.turns[self.phase].prefetch(&self.cells);
            }
            if let Some(index) = self.turns().cell(turn) {
                return Some(self.cells.area().place(index));
            }
        }
        None
    }

    /// Layers of the next generation, of which every cell must be filled in before they are put back.
    pub fn take_next(&mut self, layers: impl Iterator<Item = Layer>) -> Vec<(Layer, Vec<u64>)> {
        layers.map(|layer| (layer, self.journal.spare(&self.cells, layer))).collect()
    }

    pub fn put_next(&mut self, layers: Vec<(Layer, Vec<u64>)>) {
        layers.into_iter().for_each(|(layer, words)| self.next[layer] = Some(words));
    }

    /// Gives a cell a value for when the phase ends.
    pub fn set_next(&mut self, layer: Layer, cell: Place, value: Number) -> Result<()> {
        let (bits, area) = (cells::checked_bits(&self.shape, layer, value)?, self.cells.area());
        let words = self.next[layer].get_or_insert_with(|| {
            let mut words = self.journal.spare(&self.cells, layer);
            words.copy_from_slice(&self.cells.layers[layer]);
            words
        });
        if area.holds(cell) {
            cells::set_bits(words, layer, area.index(cell), bits);
        }
        Ok(())
    }

    pub fn end_phase(&mut self) {
        if self.next[STATE].is_some() {
            self.forget_states();
        }
        for (layer, next) in self.next.iter_mut().enumerate() {
            next.take().into_iter().for_each(|words| self.journal.replace(&mut self.cells, layer, words));
        }
    }
}
