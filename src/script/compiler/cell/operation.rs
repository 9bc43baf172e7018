//! [`CellOp`]: what machine code asks of a cell, and [`OpenGrid`], which answers.

use std::rc::Rc;
use std::sync::Arc;

use rhai::{Array, Dynamic};

use crate::budget;
use crate::model::stepping::{CellRef, Mode, OpenCells, Shared};
use crate::model::{Area, Layer, Number, Place, Shape, Weights};

/// A whole number with one of these tags is a cell's place, among values that can be nothing of Rhai's.
pub(crate) const CELL_TAG: i32 = 1;
pub(crate) const NEIGHBORS_TAG: i32 = 2;
/// The answer for `()`. No cell has this place.
pub(crate) const NO_CELL: i64 = i64::MIN;

/// An operation that may visit more looks at the budget itself.
const MANY_CELLS: usize = 500;

/// The first operand is a cell, or the neighbours of one.
#[derive(Clone, Copy)]
pub(crate) enum CellOp {
    /// Of the cell at this distance.
    Get(Layer, (i32, i32)),
    Param(usize),
    X,
    Y,
    Generation,
    At,
    /// The neighbour at an index, counting those beyond a dead edge.
    Around,
    IsInside,
    Neighbor,
    NeighborCount,
    Count,
    CountAlive,
    Sum(Layer),
    Laplacian(Layer),
    /// With one of the program's weights.
    Weighted(Layer, usize),
    Chance,
    Fraction,
    /// Takes the ends of a range. The flag says that the last is in it.
    Between(bool),
    Pick,
    Anywhere,
    Clear,
    Swap,
    SetWhole(Layer),
    SetReal(Layer),
}

/// What code for cells is made for.
#[derive(Clone)]
pub(crate) struct CellKind {
    pub shape: Arc<Shape>,
    pub area: Area,
    pub mode: Mode,
    /// How many a cell has, counting those beyond a dead edge.
    pub neighbors: usize,
}

impl CellKind {
    pub fn of(open: &OpenCells) -> Self {
        let (area, neighbors) = (open.cells.area(), open.offsets.len());
        Self { shape: open.shape.clone(), area, mode: open.mode, neighbors }
    }

    /// Whether code that was made for one will do for the other.
    pub fn is_like(&self, other: &Self) -> bool {
        (self.area, self.mode) == (other.area, other.mode)
            && (Arc::ptr_eq(&self.shape, &other.shape) || self.shape.is_like(&other.shape))
    }

    /// The words that machine code reads itself: the generation, each layer's address, and the parameters.
    pub fn table(open: &OpenCells) -> Vec<u64> {
        let layers = (0..open.shape.layers()).map(|layer| open.cells.address(layer) as u64);
        let params = open.params.iter().map(|param| param.to_bits());
        [open.generation as u64].into_iter().chain(layers).chain(params).collect()
    }

    pub fn layer_offset(layer: Layer) -> usize {
        8 * (1 + layer)
    }

    pub fn param_offset(&self, param: usize) -> usize {
        Self::layer_offset(self.shape.layers() + param)
    }
}

/// The cells that a run works on.
#[derive(Clone)]
pub(crate) struct OpenGrid {
    pub open: Shared,
    pub weights: Rc<[Weights]>,
}

impl OpenGrid {
    /// The bits of the result. With none it has changed nothing, and its site is to be asked.
    #[inline(always)]
    pub fn answer(&self, op: CellOp, cell: Place, a: i64, b: i64) -> Option<i64> {
        let open = &mut *self.open.try_borrow_mut().ok()?;
        let weights = if let CellOp::Weighted(_, index) = op { self.weights[index].0.len() } else { 0 };
        if open.offsets.len().max(weights) > MANY_CELLS {
            budget::check().ok()?;
        }
        let bits = |number: Number| number.to_bits() as i64;
        let maybe = |cell: Option<Place>| cell.map_or(NO_CELL, Place::to_bits);
        Some(match op {
            CellOp::Get(layer, offset) => bits(open.get(layer, open.moved(cell, offset))),
            CellOp::At => open.cells.area().moved(cell, a, b).to_bits(),
            CellOp::Around => open.moved(cell, *open.offsets.get(a as usize)?).to_bits(),
            CellOp::Neighbor => open.neighbors(cell).nth(a as usize)?.to_bits(),
            CellOp::NeighborCount => open.neighbors(cell).count() as i64,
            CellOp::Count => open.count(cell, a).ok()?,
            CellOp::CountAlive => open.count_alive(cell),
            CellOp::Sum(layer) => bits(open.sum(layer, cell).ok()?),
            CellOp::Laplacian(layer) => bits(open.laplacian(layer, cell).ok()?),
            CellOp::Weighted(layer, index) => bits(open.weighted(layer, cell, &self.weights[index].0).ok()?),
            CellOp::Chance => open.chance(f64::from_bits(a as u64)).ok()?.into(),
            CellOp::Fraction => bits(Number::Real(open.fraction())),
            CellOp::Between(has_last) => open.between(a, b.checked_sub((!has_last).into())).ok()?,
            CellOp::Pick => maybe(open.pick(cell, a).ok()?),
            CellOp::Anywhere => maybe(open.anywhere(a).ok()?),
            CellOp::Clear => open.clear(cell).ok().map(|()| 0)?,
            CellOp::Swap => open.swap(cell, Place::from_bits(a)).ok().map(|()| 0)?,
            CellOp::SetWhole(layer) => open.set(layer, cell, Number::Whole(a)).ok().map(|()| 0)?,
            CellOp::SetReal(layer) => {
                open.set(layer, cell, Number::Real(f64::from_bits(a as u64))).ok().map(|()| 0)?
            }
            CellOp::Param(_) | CellOp::X | CellOp::Y | CellOp::Generation | CellOp::IsInside => return None,
        })
    }

    /// Makes a tagged place one of Rhai's values. Other values stay as they are.
    pub fn wrap(&self, value: &mut Dynamic) {
        let wrapped = |place| Dynamic::from(CellRef { open: self.open.clone(), place });
        *value = match (value.as_int().map(Place::from_bits), value.tag()) {
            (Ok(cell), CELL_TAG) => wrapped(cell),
            (Ok(cell), NEIGHBORS_TAG) => {
                self.open.borrow().neighbors(cell).map(wrapped).collect::<Array>().into()
            }
            _ => return,
        };
    }
}

pub(crate) fn tagged(cell: Place) -> Dynamic {
    let mut value = Dynamic::from_int(cell.to_bits());
    value.set_tag(CELL_TAG);
    value
}
