//! [`ShownField`]: the field that is on the screen, and the values that the player can paint it with.

use crate::model::{Layer, Number};
use crate::render::scale::Scale;

/// The pen's levels are the tenths of the scale, from 0 up to this.
pub(crate) const TOP_LEVEL: u8 = 10;

#[derive(Clone)]
pub(crate) struct ShownField {
    pub layer: Layer,
    /// What erasing gives.
    pub start: Number,
    pub scale: Scale,
}

impl ShownField {
    /// The end of the scale that is further from a cleared cell.
    pub fn usual_level(&self) -> u8 {
        if self.scale.share(self.start.to_f64()) > 0.5 { 0 } else { TOP_LEVEL }
    }

    pub fn value(&self, level: u8) -> Number {
        let value = self.scale.value(f64::from(level) / f64::from(TOP_LEVEL));
        self.nearest(crate::render::scale::tidy(value))
    }

    /// The closest that the field can hold.
    pub fn nearest(&self, value: f64) -> Number {
        if self.start.is_whole() { Number::Whole(value.round() as i64) } else { Number::Real(value) }
    }
}
