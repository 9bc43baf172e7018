//! Models: cells with fields on a finite grid, stepped by a script's closures.

mod cells;
pub(crate) mod code;
mod definition;
mod description;
mod editing;
#[expect(clippy::module_inception, reason = "a `mod.rs` only lists its files")]
mod model;
mod picture;
mod shape;
pub(crate) mod stepping;
pub(crate) mod vector;
mod weights;

pub(crate) use self::cells::{Area, Cells, Place, checked_bits};
pub(crate) use self::code::Code;
pub(crate) use self::definition::{AnyRule, Colors, Definition, Show, Start, Stepper};
pub(crate) use self::description::Description;
pub(crate) use self::editing::Painting;
pub(crate) use self::model::{KeptStepper, Model, checked_param, param_index};
pub(crate) use self::shape::{CELL_PROPERTIES, Field, Layer, Number, Order, Param, Phase, STATE, Shape};
pub(crate) use self::stepping::Conditions;
pub(crate) use self::weights::Weights;
