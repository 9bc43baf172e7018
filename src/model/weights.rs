//! [`Weights`]: how much each cell around one counts in a sum.

use super::shape::Number;
use crate::error::{Result, bail};

/// From a cell to another, and that one's weight.
pub(crate) type Term = ((i32, i32), Number);

/// Either all the weights are whole, or none is.
#[derive(Clone, PartialEq)]
pub(crate) struct Weights(pub Vec<Term>);

impl Weights {
    pub const MAX_SIDE: usize = 1001;
    pub const LAPLACIAN: [Term; 5] = {
        let one = Number::Whole(1);
        [((0, -1), one), ((0, 1), one), ((-1, 0), one), ((1, 0), one), ((0, 0), Number::Whole(-4))]
    };

    /// The rows are centred on the cell, and not mirrored.
    pub fn of_rows(rows: &[Vec<Number>]) -> Result<Self> {
        let (width, height) = (rows.first().map_or(0, Vec::len), rows.len());
        if let Some(ragged) = rows.iter().position(|row| row.len() != width) {
            bail!(
                "row {ragged} of the weights has {} numbers, and the first has {width}",
                rows[ragged].len()
            );
        }
        if width % 2 == 0 || height % 2 == 0 {
            bail!("the weights are {width}x{height}; both sides must be odd, so that they have a centre");
        }
        if width.max(height) > Self::MAX_SIDE {
            bail!("the weights are {width}x{height}; a side is at most {}", Self::MAX_SIDE);
        }
        if rows.iter().flatten().any(|weight| !weight.to_f64().is_finite()) {
            bail!("a weight is infinite, or no number");
        }
        let are_whole = rows.iter().flatten().all(|weight| weight.is_whole());
        let offsets = (0..height).flat_map(|y| {
            (0..width).map(move |x| (x as i32 - width as i32 / 2, y as i32 - height as i32 / 2))
        });
        let weights = rows
            .iter()
            .flatten()
            .map(|&weight| if are_whole { weight } else { Number::Real(weight.to_f64()) });
        // The centre always stays, so that there is a term to tell the kind of the sum.
        Ok(Self(
            offsets
                .zip(weights)
                .filter(|&(offset, weight)| offset == (0, 0) || weight.to_f64() != 0.0)
                .collect(),
        ))
    }

    pub fn are_whole(&self) -> bool {
        self.0.iter().all(|(_, weight)| weight.is_whole())
    }
}
