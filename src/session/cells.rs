//! A world's cells one by one, under any rule: what `field` and `each_cell` work on.

use std::sync::Arc;

use super::Session;
use super::world::{Change, World};
use crate::budget;
use crate::error::{Result, bail};
use crate::geometry::Cell;
use crate::model::{Area, Cells, Layer, Number, Painting, STATE, Shape, checked_bits};
use crate::rule::{Neighborhood, Rule};
use crate::text::{excerpt, near_miss};

/// Of cells that have only a state. Its neighbourhood is the rule's, or else the square that holds that.
fn shape_of(rule: &Rule) -> Shape {
    let mut own: Vec<_> = rule.neighbours().into_iter().map(|(dx, dy)| (dx as i32, dy as i32)).collect();
    own.retain(|&offset| offset != (0, 0));
    own.sort_by_key(|&(dx, dy)| (dy, dx));
    let range = own.iter().map(|&(dx, dy)| dx.abs().max(dy.abs()) as usize).max().unwrap_or(1);
    let (states, label) = (rule.states(), rule.label());
    let with = |neighborhood| Shape {
        states,
        label: label.clone(),
        neighborhood,
        range,
        fields: Vec::new(),
        params: Vec::new(),
    };
    let mut smaller = [Neighborhood::VonNeumann, Neighborhood::Hexagonal].into_iter().map(with);
    smaller.find(|shape| shape.offsets() == own).unwrap_or_else(|| with(Neighborhood::Moore))
}

impl World {
    pub fn shape(&self) -> Arc<Shape> {
        self.model().map_or_else(|| shape_of(self.rule()).into(), |model| model.shape().clone())
    }

    /// `"state"` is a field under any rule.
    pub fn layer_named(&self, name: &str) -> Result<Layer> {
        let Some(model) = self.model() else {
            return if name == "state" { Ok(STATE) } else { Err(self.rule().is_no_model()) };
        };
        if let Some(layer) = model.shape().layer_named(name) {
            return Ok(layer);
        }
        let known: Vec<_> = model.shape().layer_names().collect();
        let hint = near_miss(name, known.iter().copied())
            .map_or(format!("it has {}", known.join(", ")), |meant| format!("did you mean `{meant}`?"));
        bail!("the model has no field `{}`; {hint}", excerpt(name))
    }

    /// A torus wraps the coordinates; beyond other edges all is cleared.
    pub fn value(&self, layer: Layer, (x, y): Cell) -> Number {
        self.model()
            .map_or_else(|| Number::Whole(self.state(x, y).into()), |model| model.value(layer, (x, y)))
    }

    /// The width and the height, for what goes through every cell.
    pub fn finite_size(&self) -> Result<(i64, i64)> {
        let Some(size) = self.grid().size() else {
            bail!(
                "this needs a finite grid, not the {}; call torus(width, height) first",
                self.grid().describe()
            )
        };
        Ok(size)
    }

    /// To work on, for [`Session::set_cells`].
    pub fn copy_of_cells(&self) -> Result<Cells> {
        if let Some(model) = self.model() {
            // What is kept for the next step can be made again.
            if model.cells().bytes() > budget::free_memory() / 2 {
                self.stepper().release();
            }
            return model.copy_of_cells();
        }
        self.finite_size()?;
        let Ok(area) = Area::of(self.grid()) else {
            bail!("this needs a plain torus or dead edges, not the {}", self.grid().describe())
        };
        let (mut cells, states) = (Cells::new(area, &self.shape())?, self.planes());
        Painting::new(states.occupied(), &states)?.apply(&mut cells);
        Ok(cells)
    }
}

impl Session {
    /// They must come from [`World::copy_of_cells`].
    pub fn set_cells(&mut self, cells: Cells) -> Result<()> {
        let Some(mut model) = self.world.model().cloned() else {
            return self.edit_board(|board| {
                board.set_planes(cells.planes());
                Ok(())
            });
        };
        model.set_cells(cells);
        self.set_model(model);
        Ok(())
    }

    /// Like [`Model::set_values`](crate::model::Model::set_values), under any rule.
    pub fn set_values(&mut self, layer: Layer, corner: Cell, width: usize, values: &[Number]) -> Result<()> {
        if self.world.model().is_some() {
            return self.edit_by(Change::Values(layer, corner, width, values.into()));
        }
        let (shape, mut changed) = (self.world.shape(), self.world.to_board());
        for (down, row) in (0..).zip(values.chunks(width.max(1))) {
            budget::check()?;
            for (across, &value) in (0..).zip(row) {
                let (x, y) = (corner.0.saturating_add(across), corner.1.saturating_add(down));
                changed.set_state(x, y, checked_bits(&shape, STATE, value)? as u8)?;
            }
        }
        self.change(|world| world.set_board(&changed.snapshot()));
        Ok(())
    }
}
