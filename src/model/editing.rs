//! Reading and changing a model's cells between generations.

use std::sync::Arc;

use super::cells::{Area, Cells, Place, checked_bits};
use super::definition::Definition;
use super::model::Model;
use super::shape::{Layer, Number, STATE};
use crate::budget;
use crate::error::{Result, bail};
use crate::geometry::{Cell, set_bits};
use crate::grid::Grid;
use crate::int::Int;
use crate::pattern::{About, Pattern};
use crate::tree::{Combine, Planes, StateCanvas, Tree};

impl Cells {
    pub fn planes(&self) -> Planes {
        let (width, mut canvas) = (self.area().width, StateCanvas::default());
        for (top, band) in (0..).step_by(64).zip(self.states().chunks(64 * width)) {
            for left in (0..width).step_by(64) {
                let rows = band.chunks(width).map(|row| &row[left..width.min(left + 64)]);
                canvas.add_states((left as i64, top), rows);
            }
        }
        canvas.into_planes()
    }
}

/// New states for some cells, read out beforehand so that writing them cannot fail.
pub(crate) struct Painting(Vec<Square>);

/// Its corner, a mask of the cells that change, and their states.
type Square = (Cell, [u64; 64], Box<[[u8; 64]; 64]>);

impl Painting {
    /// The cells in `mask` get their states in `states`, which has no others. All must lie on the grid.
    pub fn new(mask: &Tree, states: &Planes) -> Result<Self> {
        let mut leaves = Vec::new();
        mask.combine(Combine::Difference, states.occupied())?.for_each_leaf(|corner, rows| {
            leaves.push((corner, *rows, Box::new([[0; 64]; 64])));
            budget::check()
        })?;
        states.for_each_leaf(|corner, rows| {
            leaves.push((corner, *states.occupied().leaf_at(corner), Box::new(*rows)));
            Ok(())
        })?;
        Ok(Self(leaves))
    }

    pub fn apply(&self, cells: &mut Cells) {
        let width = cells.area().width;
        for ((left, top), mask, states) in &self.0 {
            for (y, (&word, row)) in (*top as usize..).zip(mask.iter().zip(states.iter())) {
                set_bits(word)
                    .for_each(|x| cells.write(STATE, y * width + *left as usize + x, row[x].into()));
            }
        }
    }
}

impl Model {
    /// A model whose states and generation are a pattern's, which must lie on the grid.
    pub fn over(pattern: &Pattern, definition: Arc<Definition>, grid: Grid, seed: u64) -> Result<Self> {
        let mut model = Self::new(definition, grid, seed)?;
        let Some(generation) = pattern.about.generation.to_i64().filter(|&generation| generation >= 0) else {
            bail!("a model's generations are from 0 to below 2^63; clear() the board first");
        };
        let states = pattern.checked_planes_under(model.rule());
        let states =
            states.map_err(|error| error.at("cannot change the rule before the board is cleared"))?;
        model.paint(states.occupied(), &states)?;
        model.set_generation(generation);
        Ok(model)
    }

    /// The same model with a pattern's states and generation, on a grid that may be another.
    pub fn with_states_of(&self, pattern: &Pattern, grid: Grid) -> Result<Self> {
        if Area::of(grid).is_err() {
            let (name, grid) = (self.rule(), grid.describe());
            bail!(
                "the model {name} needs a finite torus or dead edges, not the {grid}; set another rule first"
            );
        }
        let mut model = Self::over(pattern, self.definition().clone(), grid, self.seed())?;
        model.take_fields(self)?;
        let mut params = self.shape().params.iter().zip(self.params());
        params.try_for_each(|(param, &value)| model.set_param(&param.name, value)).map(|()| model)
    }

    /// Takes the values of the fields that the other has too, under the same name and with the same start. Where the
    /// grids differ, they keep their coordinates.
    pub fn take_fields(&mut self, other: &Self) -> Result<()> {
        let (shape, widths) = (self.shape().clone(), [&*self, other].map(|model| model.cells().area().width));
        let (cells, shared) = (self.cells_mut()?, widths[0].min(widths[1]));
        for (layer, field) in (1..).zip(&shape.fields) {
            let is_alike = |&old: &Layer| other.shape().start(old) == field.start;
            let Some(old) = other.shape().layer_named(&field.name).filter(is_alike) else { continue };
            let rows = cells.field_mut(layer).chunks_mut(widths[0]);
            for (row, old) in rows.zip(other.cells().field(old).chunks(widths[1])) {
                row[..shared].copy_from_slice(&old[..shared]);
            }
        }
        Ok(())
    }

    /// The states, with the grid, the generation and [`rule`](Self::rule).
    pub fn pattern(&self) -> Pattern {
        let (rule, grid, generation) =
            (Some(self.rule().clone()), Some(self.grid()), self.generation().into());
        Pattern::new(self.cells().planes(), About { rule, grid, generation, ..About::default() })
    }

    /// A torus wraps the coordinates. Beyond a dead edge is the index of a cleared cell.
    fn index(&self, (x, y): Cell) -> usize {
        let area = self.cells().area();
        area.index(area.moved(Place::default(), x, y))
    }

    pub fn value(&self, layer: Layer, cell: Cell) -> Number {
        self.shape().start(layer).with_bits(self.cells().bits(layer, self.index(cell)))
    }

    pub fn state(&self, cell: Cell) -> u8 {
        self.cells().bits(STATE, self.index(cell)) as u8
    }

    /// How many of the cells in its neighbourhood are alive.
    pub fn neighbors(&self, cell: Cell) -> usize {
        let Some((x, y)) = self.grid().locate(cell) else { return 0 };
        let is_alive = |&&(dx, dy): &&(i32, i32)| self.state((x + i64::from(dx), y + i64::from(dy))) != 0;
        self.shape().offsets().iter().filter(is_alive).count()
    }

    pub fn population(&self) -> Int {
        (self.cells().area().len() as u64 - self.cells().count(0)).into()
    }

    /// Sets a rectangle of a layer, row by row from its top-left cell. A torus wraps it.
    pub fn set_values(&mut self, layer: Layer, corner: Cell, width: usize, values: &[Number]) -> Result<()> {
        let (grid, area, height) = (self.grid(), self.cells().area(), values.len().div_ceil(width.max(1)));
        let Some((left, top)) = grid.locate(corner).map(|(x, y)| (x as usize, y as usize)) else {
            bail!("the cell {},{} is off the {}", corner.0, corner.1, grid.describe());
        };
        if width > area.width || height > area.height {
            bail!("the rows are {width}x{height}, too large for the {}", grid.describe());
        }
        if !area.wraps && (left + width > area.width || top + height > area.height) {
            bail!(
                "the rows ({width}x{height} at {left},{top}) would cross the edge of the {}",
                grid.describe()
            );
        }
        let shape = self.shape().clone();
        values.iter().try_for_each(|&value| checked_bits(&shape, layer, value).map(drop))?;
        let cells = self.cells_mut()?;
        for (y, row) in (top..).zip(values.chunks(width.max(1))) {
            for (x, &value) in (left..).zip(row) {
                let index = y % area.height * area.width + x % area.width;
                cells.write(layer, index, checked_bits(&shape, layer, value)?);
            }
        }
        Ok(())
    }

    /// As [`Painting::new`]. The fields stay.
    pub fn paint(&mut self, mask: &Tree, states: &Planes) -> Result<()> {
        Painting::new(mask, states)?.apply(self.cells_mut()?);
        Ok(())
    }

    /// Gives every cell state 0 and the fields' starting values, and returns to generation 0.
    pub fn clear(&mut self) -> Result<()> {
        let shape = self.shape().clone();
        let cells = self.cells_mut()?;
        cells.states_mut().fill(0);
        (1..shape.layers()).for_each(|layer| cells.field_mut(layer).fill(shape.start(layer).to_bits()));
        self.set_generation(0);
        Ok(())
    }
}
