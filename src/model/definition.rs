//! [`Definition`]: all of a model but its cells and its settings. It never changes, and threads share it.

use std::sync::Arc;

use super::cells::Cells;
use super::code::Code;
use super::shape::{Layer, Phase, Shape};
use super::stepping::Conditions;
use crate::error::Result;

pub(crate) struct Definition {
    pub shape: Arc<Shape>,
    pub phases: Vec<Phase>,
    pub show: Option<Show>,
    pub code: Code,
    pub start: Start,
}

/// The field that is drawn.
#[derive(Clone, PartialEq)]
pub(crate) struct Show {
    pub layer: Layer,
    pub colors: Colors,
    /// The values at the two ends of the colours. Without it they follow the field.
    pub range: Option<(f64, f64)>,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Colors {
    /// A colour map, such as `viridis`.
    Named(String),
    Listed(Vec<[u8; 3]>),
}

/// Makes a model's code ready to run on this thread. Only the layer of scripts can.
pub(crate) type Start = fn(&Arc<Definition>) -> Result<Box<dyn Stepper>>;

pub(crate) trait Stepper {
    /// Does one generation. If that fails the cells are as they were. Unless they are just as this stepper left
    /// them, `are_new` must be set.
    fn step(&mut self, cells: &mut Cells, are_new: bool, conditions: Conditions<'_>) -> Result<()>;
}
