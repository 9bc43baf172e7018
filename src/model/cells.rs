//! [`Cells`]: the states and fields of a model, each as one array of rows.

use std::sync::OnceLock;

use super::shape::{Layer, Number, STATE, Shape};
use crate::budget;
use crate::error::{Result, bail};
use crate::grid::Grid;
use crate::text::grouped;

/// Changes are followed in runs of this many cells.
pub(super) const RUN: usize = 64;
/// So that a cell's number fits into 32 bits, and a place beyond an edge does too.
const MAX_CELLS: i64 = (1 << 32) - 2 * RUN as i64;
const MAX_SIDE: i64 = 1 << 29;

/// A finite grid whose edges are joined, or dead.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Area {
    pub width: usize,
    pub height: usize,
    pub wraps: bool,
}

/// A cell's coordinates. Between dead edges it may lie beyond them.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Place {
    pub x: i32,
    pub y: i32,
}

#[derive(Clone, Default)]
pub(crate) struct Cells {
    area: Area,
    /// The states have a byte for each cell, and a field has the bits of a number. After the last cell comes a
    /// cleared one, which stands for all beyond a dead edge, and then padding to the end of its run.
    pub(super) layers: Vec<Vec<u64>>,
    /// How many cells are in each state, once that has been asked. A generation that changes few keeps it up to date.
    pub(super) counts: OnceLock<Box<[u32; 256]>>,
}

impl Area {
    pub fn of(grid: Grid) -> Result<Self> {
        let Some((width, height)) = grid.size().filter(|_| grid.is_plain_torus() || grid.has_dead_edges())
        else {
            bail!(
                "a model needs a finite torus or dead edges, not the {}; call torus(width, height) first",
                grid.describe()
            );
        };
        Ok(Self { width: width as usize, height: height as usize, wraps: grid.wraps() })
    }

    pub fn len(self) -> usize {
        self.width * self.height
    }

    /// Whether it can be tiled with blocks of two by two.
    pub fn check_blocks(self) -> Result<()> {
        if self.wraps && (self.width | self.height) & 1 == 1 {
            bail!("blocks of 2x2 need a torus whose sides are even, not {}x{}", self.width, self.height);
        }
        Ok(())
    }

    #[inline(always)]
    pub fn holds(self, place: Place) -> bool {
        (place.x as usize) < self.width && (place.y as usize) < self.height
    }

    /// Where a cell is in each layer. Beyond a dead edge, that is the cleared cell after the last.
    #[inline(always)]
    pub fn index(self, place: Place) -> usize {
        if self.holds(place) { place.y as usize * self.width + place.x as usize } else { self.len() }
    }

    #[inline(always)]
    pub fn place(self, index: u32) -> Place {
        let width = self.width as u32;
        Place { x: (index % width) as i32, y: (index / width) as i32 }
    }

    #[inline(always)]
    pub fn moved(self, from: Place, dx: i64, dy: i64) -> Place {
        Place { x: self.along(from.x, dx, self.width), y: self.along(from.y, dy, self.height) }
    }

    /// One coordinate, on a side of this length.
    #[inline(always)]
    pub(super) fn along(self, from: i32, distance: i64, side: usize) -> i32 {
        match distance.wrapping_add(from.into()) {
            to if (to as u64) < side as u64 => to as i32,
            _ => self.past_edge(from, distance, side),
        }
    }

    #[cold]
    fn past_edge(self, from: i32, distance: i64, side: usize) -> i32 {
        match () {
            _ if self.wraps => (distance % side as i64 + i64::from(from)).rem_euclid(side as i64) as i32,
            _ => distance.saturating_add(from.into()).clamp(-2 * MAX_SIDE, 2 * MAX_SIDE) as i32,
        }
    }
}

impl Place {
    /// As machine code holds it.
    pub fn to_bits(self) -> i64 {
        i64::from(self.y) << 32 | i64::from(self.x as u32)
    }

    pub fn from_bits(bits: i64) -> Self {
        Self { x: bits as i32, y: (bits >> 32) as i32 }
    }
}

impl Cells {
    /// All cleared. It is refused unless there is room to step it too.
    pub fn new(area: Area, shape: &Shape) -> Result<Self> {
        let count = area.width as u128 * area.height as u128;
        budget::reserve(2 * count * (1 + 8 * shape.fields.len() as u128), || {
            format!("a model of {} cells", grouped(count))
        })?;
        if count > MAX_CELLS as u128 || area.width.max(area.height) > MAX_SIDE as usize {
            bail!(
                "a model has at most {} cells, and {} in a row or a column",
                grouped(MAX_CELLS),
                grouped(MAX_SIDE)
            );
        }
        let runs = area.len() / RUN + 1;
        let layers =
            (0..shape.layers()).map(|layer| vec![shape.start(layer).to_bits(); runs * words_in_run(layer)]);
        Ok(Self { area, layers: layers.collect(), counts: OnceLock::new() })
    }

    pub fn area(&self) -> Area {
        self.area
    }

    /// The memory that it holds.
    pub fn bytes(&self) -> u64 {
        self.layers.iter().map(|layer| size_of_val(&layer[..]) as u64).sum()
    }

    /// Row by row.
    #[inline(always)]
    pub fn states(&self) -> &[u8] {
        &bytemuck::cast_slice(&self.layers[STATE])[..self.area.len()]
    }

    /// The number of cells in a state.
    pub fn count(&self, state: u8) -> u64 {
        let count_all = || {
            // Four tallies, since neighbours are mostly alike and would wait for each other in one.
            let (mut tallies, (fours, rest)) = ([[0u32; 256]; 4], self.states().as_chunks::<4>());
            for four in fours.iter().map(|four| &four[..]).chain([rest]) {
                tallies.iter_mut().zip(four).for_each(|(tally, &state)| tally[usize::from(state)] += 1);
            }
            Box::new(std::array::from_fn(|state| tallies.iter().map(|tally| tally[state]).sum()))
        };
        self.counts.get_or_init(count_all)[usize::from(state)].into()
    }

    pub(super) fn recount(&mut self, old: u8, new: u8) {
        if let Some(counts) = self.counts.get_mut() {
            counts[usize::from(old)] -= 1;
            counts[usize::from(new)] += 1;
        }
    }

    /// Like [`set_bits`](Self::set_bits), between generations.
    pub(super) fn write(&mut self, layer: Layer, index: usize, bits: u64) {
        if layer == STATE {
            self.recount(self.bits(STATE, index) as u8, bits as u8);
        }
        self.set_bits(layer, index, bits);
    }

    pub fn states_mut(&mut self) -> &mut [u8] {
        self.counts.take();
        &mut bytemuck::cast_slice_mut(&mut self.layers[STATE])[..self.area.len()]
    }

    /// The [bits](Number::to_bits) of a layer that is not the states, row by row.
    pub fn field(&self, layer: Layer) -> &[u64] {
        &self.layers[layer][..self.area.len()]
    }

    pub fn field_mut(&mut self, layer: Layer) -> &mut [u64] {
        &mut self.layers[layer][..self.area.len()]
    }

    /// Where a layer starts, for machine code. It holds until a phase ends.
    pub fn address(&self, layer: Layer) -> usize {
        self.layers[layer].as_ptr().expose_provenance()
    }

    /// `index` is one that [`Area::index`] gives.
    #[inline(always)]
    pub fn bits(&self, layer: Layer, index: usize) -> u64 {
        let words = &self.layers[layer];
        if layer == STATE { bytemuck::cast_slice::<u64, u8>(words)[index].into() } else { words[index] }
    }

    /// The cell must lie on the grid, and the bits be those that [`checked_bits`] gives.
    #[inline(always)]
    pub fn set_bits(&mut self, layer: Layer, index: usize, bits: u64) {
        set_bits(&mut self.layers[layer], layer, index, bits);
    }
}

impl PartialEq for Cells {
    fn eq(&self, other: &Self) -> bool {
        self.area == other.area && self.layers == other.layers
    }
}

pub(super) fn words_in_run(layer: Layer) -> usize {
    if layer == STATE { RUN / 8 } else { RUN }
}

#[inline(always)]
pub(super) fn set_bits(words: &mut [u64], layer: Layer, index: usize, bits: u64) {
    if layer == STATE {
        bytemuck::cast_slice_mut(words)[index] = bits as u8;
    } else {
        words[index] = bits;
    }
}

/// How a layer stores a value, if it can hold it.
#[inline(always)]
pub(crate) fn checked_bits(shape: &Shape, layer: Layer, value: Number) -> Result<u64> {
    match (shape.start(layer), value) {
        (_, Number::Whole(state)) if layer == STATE && state as u64 >= shape.states as u64 => {
            refuse(shape, layer, value)
        }
        (Number::Whole(_), Number::Whole(_)) => Ok(value.to_bits()),
        (Number::Real(_), _) if value.to_f64().is_finite() => Ok(value.to_f64().to_bits()),
        (Number::Whole(_), Number::Real(number))
            if number.fract() == 0.0 && number.abs() < i64::MAX as f64 =>
        {
            whole_bits(shape, layer, number as i64)
        }
        _ => refuse(shape, layer, value),
    }
}

#[cold]
fn whole_bits(shape: &Shape, layer: Layer, number: i64) -> Result<u64> {
    checked_bits(shape, layer, Number::Whole(number))
}

#[cold]
fn refuse(shape: &Shape, layer: Layer, value: Number) -> Result<u64> {
    let name = shape.layer_names().nth(layer).unwrap_or_default();
    match value {
        Number::Whole(state) => bail!(
            "there is no state {state}: the rule has {} states, from 0 to {}",
            shape.states,
            shape.states - 1
        ),
        Number::Real(number) if number.is_nan() => {
            bail!("the field `{name}` must stay finite, and has become NaN, which is no number")
        }
        Number::Real(number) if number.is_infinite() => {
            bail!("the field `{name}` has become infinite; a smaller time step may keep it finite")
        }
        Number::Real(number) if layer == STATE => bail!("a state is a whole number, not {number:?}"),
        Number::Real(number) => bail!(
            "the field `{name}` holds whole numbers, not {number:?}; start it at 0.0 to let it hold fractions"
        ),
    }
}
