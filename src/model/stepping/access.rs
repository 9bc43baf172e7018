//! All that a closure can ask of a cell, or do to one. Whatever fails has changed nothing.

use super::finder::Finder;
use super::open::{Mode, OpenCells};
use crate::error::{Error, Result, bail};
use crate::model::cells::{Place, checked_bits};
use crate::model::shape::{Layer, Number, STATE, Shape};
use crate::model::weights::Weights;
use crate::rule::chance;

/// So many neighbours are picked among without a branch.
const FEW: usize = 15;

/// What can follow `c.` without brackets.
#[derive(Clone, Copy)]
pub(crate) enum Property {
    /// Of the cell at this distance.
    Layer(Layer, (i32, i32)),
    Param(usize),
    X,
    Y,
    Generation,
    Neighbors,
}

impl Property {
    pub fn named(name: &str, shape: &Shape, mode: Mode) -> Option<Self> {
        // A block is known by its top-left cell.
        let near = if mode == Mode::Block { 0 } else { -1 };
        let offset = match name {
            "x" => return Some(Self::X),
            "y" => return Some(Self::Y),
            "generation" => return Some(Self::Generation),
            "nw" => (near, near),
            "ne" => (1, near),
            "sw" => (near, 1),
            "se" => (1, 1),
            _ if mode == Mode::Block => return shape.param_named(name).map(Self::Param),
            "neighbors" => return Some(Self::Neighbors),
            "n" => (0, -1),
            "e" => (1, 0),
            "s" => (0, 1),
            "w" => (-1, 0),
            _ => {
                let layer = shape.layer_named(name).map(|layer| Self::Layer(layer, (0, 0)));
                return layer.or_else(|| shape.param_named(name).map(Self::Param));
            }
        };
        Some(Self::Layer(STATE, offset))
    }
}

impl OpenCells {
    #[inline(always)]
    pub fn get(&self, layer: Layer, cell: Place) -> Number {
        self.shape.start(layer).with_bits(self.cells.bits(layer, self.cells.area().index(cell)))
    }

    #[inline(always)]
    pub fn moved(&self, cell: Place, (dx, dy): (i32, i32)) -> Place {
        self.cells.area().moved(cell, dx.into(), dy.into())
    }

    /// Also those beyond a dead edge.
    #[inline(always)]
    fn around(&self, cell: Place) -> impl Iterator<Item = Place> + Clone {
        self.offsets.iter().map(move |&offset| self.moved(cell, offset))
    }

    pub fn neighbors(&self, cell: Place) -> impl Iterator<Item = Place> + Clone {
        self.around(cell).filter(|&other| self.cells.area().holds(other))
    }

    /// Hands `see` the state of each of those, and whether it is on the grid.
    #[inline(always)]
    fn each_state_around(&self, cell: Place, mut see: impl FnMut(u8, bool)) {
        let (area, range) = (self.cells.area(), self.shape.range);
        let is_inner =
            |at: i32, side: usize| (at as usize).wrapping_sub(range) < side.saturating_sub(2 * range);
        if is_inner(cell.x, area.width) & is_inner(cell.y, area.height) {
            let (own, states) = (cell.y as usize * area.width + cell.x as usize, self.cells.states());
            for &step in &self.steps {
                see(states[own.wrapping_add_signed(step)], true);
            }
        } else {
            for &offset in &self.offsets {
                let index = self.index_at_edge(cell, offset);
                see(self.cells.bits(STATE, index) as u8, index < area.len());
            }
        }
    }

    #[cold]
    fn index_at_edge(&self, cell: Place, offset: (i32, i32)) -> usize {
        self.cells.area().index(self.moved(cell, offset))
    }

    #[inline(always)]
    fn checked_state(&self, state: i64) -> Result<u8> {
        checked_bits(&self.shape, STATE, Number::Whole(state)).map(|state| state as u8)
    }

    #[inline(always)]
    pub fn count(&self, cell: Place, state: i64) -> Result<i64> {
        let (state, mut count) = (self.checked_state(state)?, 0);
        self.each_state_around(cell, |own, _| count += i64::from(own == state));
        Ok(count)
    }

    pub fn count_alive(&self, cell: Place) -> i64 {
        let mut count = 0;
        self.each_state_around(cell, |own, _| count += i64::from(own != 0));
        count
    }

    pub fn sum(&self, layer: Layer, cell: Place) -> Result<Number> {
        self.total(layer, self.around(cell).map(|other| (other, Number::Whole(1))))
    }

    pub fn laplacian(&self, layer: Layer, cell: Place) -> Result<Number> {
        self.weighted(layer, cell, &Weights::LAPLACIAN)
    }

    pub fn weighted(&self, layer: Layer, cell: Place, terms: &[((i32, i32), Number)]) -> Result<Number> {
        self.total(layer, terms.iter().map(|&(offset, weight)| (self.moved(cell, offset), weight)))
    }

    /// It is whole if the layer and the weights are.
    #[inline(always)]
    fn total(&self, layer: Layer, mut terms: impl Iterator<Item = (Place, Number)>) -> Result<Number> {
        let add = |sum, (cell, weight): (Place, Number)| match (sum, self.get(layer, cell), weight) {
            (Number::Whole(sum), Number::Whole(value), Number::Whole(weight)) => {
                value.checked_mul(weight)?.checked_add(sum).map(Number::Whole)
            }
            (_, value, _) => Some(Number::Real(sum.to_f64() + weight.to_f64() * value.to_f64())),
        };
        terms
            .try_fold(self.shape.start(layer).with_bits(0), add)
            .ok_or_else(|| Error::invalid("overflow: the sum needs more than 64 bits"))
    }

    /// At least 0 and less than 1.
    #[inline(always)]
    pub fn fraction(&mut self) -> f64 {
        chance::fraction(self.draw())
    }

    #[inline(always)]
    pub(super) fn below(&mut self, count: u64) -> u64 {
        // Vectors have only floats, and must come to the same.
        match count {
            ..=0xffff_ffff => (self.fraction() * count as u32 as f64) as u32 as u64,
            _ => ((u128::from(self.draw()) * u128::from(count)) >> 64) as u64,
        }
    }

    #[inline(always)]
    pub fn chance(&mut self, probability: f64) -> Result<bool> {
        if probability.is_nan() || probability < 0.0 {
            bail!("a chance is from 0 to 1, not {probability}");
        }
        Ok(self.fraction() < probability)
    }

    pub fn between(&mut self, first: i64, last: Option<i64>) -> Result<i64> {
        let Some(last) = last.filter(|&last| first <= last) else { bail!("the range has no numbers in it") };
        Ok(first.wrapping_add_unsigned(self.below(last.abs_diff(first).saturating_add(1))))
    }

    /// A random neighbour in a state.
    #[inline(always)]
    pub fn pick(&mut self, cell: Place, state: i64) -> Result<Option<Place>> {
        let (state, fraction) = (self.checked_state(state)?, self.fraction());
        if self.offsets.len() > FEW {
            let mut fitting =
                self.neighbors(cell).filter(|&other| self.get(STATE, other) == Number::Whole(state.into()));
            return Ok(fitting.nth((fraction * fitting.clone().count() as f64) as usize));
        }
        // The numbers of those that fit, four bits each, since which of them do cannot be predicted.
        let (mut fitting, mut count, mut at) = (0u64, 0u32, 0);
        self.each_state_around(cell, |own, is_inside| {
            let fits = is_inside & (own == state);
            fitting |= (at * u64::from(fits)) << (4 * count);
            (count, at) = (count + u32::from(fits), at + 1);
        });
        let chosen = fitting >> (4 * (fraction * f64::from(count)) as i32) & 15;
        Ok((count > 0).then(|| self.moved(cell, self.offsets[chosen as usize])))
    }

    /// A random cell of the whole grid in a state.
    pub fn anywhere(&mut self, state: i64) -> Result<Option<Place>> {
        let state = self.checked_state(state)?;
        let known = self.finders.iter().position(|finder| finder.state() == state).unwrap_or_else(|| {
            self.finders.push(Finder::new(self.cells.states(), state));
            self.finders.len() - 1
        });
        let rank = self.below(self.finders[known].count.into()) as u32;
        let finder = Some(&self.finders[known]).filter(|finder| finder.count > 0);
        Ok(finder.map(|finder| self.cells.area().place(finder.find(self.cells.states(), rank) as u32)))
    }

    /// The index of a cell that is about to be written to, unless it is beyond a dead edge.
    #[inline(always)]
    fn writable(&mut self, cell: Place) -> Result<Option<usize>> {
        if self.mode != Mode::Writing {
            bail!("only `act` and each_cell can change a cell; `next` gives what changes, as in #{{u: 0.5}}");
        }
        if !self.cells.area().holds(cell) {
            return Ok(None);
        }
        let index = self.cells.area().index(cell);
        self.journal.before_write(&self.cells, index);
        Ok(Some(index))
    }

    #[inline(always)]
    fn write(&mut self, layer: Layer, index: usize, bits: u64) {
        if layer == STATE && !self.finders.is_empty() {
            let old = self.cells.bits(STATE, index) as u8;
            self.finders.iter_mut().for_each(|finder| finder.note_change(index, old, bits as u8));
        }
        self.cells.set_bits(layer, index, bits);
    }

    #[inline(always)]
    pub fn set(&mut self, layer: Layer, cell: Place, value: Number) -> Result<()> {
        let (index, bits) = (self.writable(cell)?, checked_bits(&self.shape, layer, value)?);
        let Some(index) = index else { return Ok(()) };
        self.write(layer, index, bits);
        // What is born in the place of an actor that has gone must not get its turn.
        let (turns, cells) = self.turns_and_cells();
        if layer == STATE && turns.acts.as_ref().is_some_and(|acts| !acts[bits as usize]) {
            turns.lose(cells, index);
        }
        Ok(())
    }

    pub fn clear(&mut self, cell: Place) -> Result<()> {
        let Some(index) = self.writable(cell)? else { return Ok(()) };
        for layer in 0..self.shape.layers() {
            self.write(layer, index, self.shape.start(layer).to_bits());
        }
        let (turns, cells) = self.turns_and_cells();
        turns.lose(cells, index);
        Ok(())
    }

    /// What moves beyond a dead edge is lost.
    #[inline(always)]
    pub fn swap(&mut self, first: Place, second: Place) -> Result<()> {
        let (Some(a), Some(b)) = (self.writable(first)?, self.writable(second)?) else {
            return self.clear(first).and(self.clear(second));
        };
        let (turns, cells) = self.turns_and_cells();
        turns.swap(cells, a, b);
        for layer in 0..self.shape.layers() {
            let (for_b, for_a) = (self.cells.bits(layer, a), self.cells.bits(layer, b));
            self.write(layer, a, for_a);
            self.write(layer, b, for_b);
        }
        Ok(())
    }
}
