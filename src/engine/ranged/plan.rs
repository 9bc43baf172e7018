//! [`Plan`]: how to add up a neighbourhood in few steps.
//!
//! In running sums along some direction, a line of cells in that direction is the difference of two
//! entries, however long it is. Running sums can be taken again along another direction, until only the
//! corners of a shape are left: four for a square, and nine for Gaussian weights.

use std::collections::BTreeMap;

use crate::budget;
use crate::error::Result;
use crate::geometry::Cell;
use crate::rule::{Form, Shape};

const RIGHT: Cell = (1, 0);
const DOWN: Cell = (0, 1);
const DOWN_RIGHT: Cell = (1, 1);
const DOWN_LEFT: Cell = (-1, 1);

/// The directions of a plan go at most this far in all, across and down.
pub(super) const MARGIN: i64 = 3;

/// What a pass over all the sums costs, where adding one term is 1.
const PASS: usize = 2;

/// The offsets of entries in the running sums, grouped by what they are multiplied by.
pub(super) type Terms = Vec<(i64, Vec<Cell>)>;

pub(super) struct Plan {
    /// Along which to take running sums, in turn.
    pub directions: &'static [Cell],
    /// For a square, whose columns are all alike: each sum is then replaced by that of so many cells below it.
    pub column_height: Option<i64>,
    /// What then adds up to the neighbourhood with its middle. Among triangles there is a second list, for
    /// the shape upside down.
    pub terms: Vec<Terms>,
    /// The work for each cell, where adding one term is 1.
    pub cost: usize,
}

impl Plan {
    /// The cheapest for sums of so many bytes.
    pub fn new(shape: &Shape, bytes: usize) -> Result<Self> {
        let flips: &[i64] = if shape.is_triangular { &[1, -1] } else { &[1] };
        let weights: Vec<_> = flips.iter().map(|&flip| Weights::new(shape, flip)).collect();
        let cost = |directions: &[Cell]| {
            // A sum along a row cannot be vectorised.
            let passes: usize =
                directions.iter().map(|&(_, dy)| if dy == 0 { 40 / bytes } else { PASS }).sum();
            passes + weights.len() * weights[0].differences(directions).terms().count()
        };
        let mut best: (usize, &[Cell]) = (cost(&[]), &[]);
        for directions in [&[DOWN], sides(&shape.form)] {
            budget::check()?;
            best = best.min((cost(directions), directions));
        }
        let (cost, directions) = best;
        let (range, side) = (shape.range, 2 * shape.range + 1);
        let by_columns = side as usize + 2 * PASS;
        if shape.form == Form::Moore && by_columns < cost {
            let terms = vec![vec![(1, (-range..=range).map(|dx| (dx, -range - 1)).collect())]];
            return Ok(Self { directions: &[DOWN], column_height: Some(side), terms, cost: by_columns });
        }
        let grouped = |weights: &Weights| {
            let mut groups = BTreeMap::<i64, Vec<Cell>>::new();
            for (offset, factor) in weights.differences(directions).terms() {
                groups.entry(factor).or_default().push(offset);
            }
            groups.into_iter().collect()
        };
        Ok(Self { directions, column_height: None, terms: weights.iter().map(grouped).collect(), cost })
    }
}

/// The directions in which a shape's lines and sides run.
fn sides(form: &Form) -> &'static [Cell] {
    match form {
        Form::VonNeumann | Form::Saltire => &[DOWN_RIGHT, DOWN_LEFT],
        Form::Checkerboard | Form::AlignedCheckerboard => &[(2, 0), (0, 2)],
        Form::Hexagonal | Form::Asterisk | Form::Tripod => &[RIGHT, DOWN, DOWN_RIGHT],
        Form::Triangular => &[RIGHT, DOWN_RIGHT, DOWN_LEFT],
        Form::Star => &[RIGHT, DOWN, DOWN_RIGHT, DOWN_LEFT],
        Form::Gaussian => &[RIGHT, RIGHT, DOWN, DOWN],
        _ => &[RIGHT, DOWN],
    }
}

/// A shape's weights in reading order, with a margin all round.
#[derive(Clone)]
struct Weights {
    values: Vec<i32>,
    /// Where the offset (0, 0) is.
    middle: Cell,
    width: i64,
}

impl Weights {
    fn new(shape: &Shape, flip: i64) -> Self {
        let middle = (shape.reach().0 + MARGIN, shape.reach().1 + MARGIN);
        let width = 2 * middle.0 + 1;
        let mut values = vec![0; (width * (2 * middle.1 + 1)) as usize];
        shape.offsets().for_each(|(dx, dy)| {
            values[((middle.1 + flip * dy) * width + middle.0 + dx) as usize] = shape.weight((dx, dy)) as i32;
        });
        Self { values, middle, width }
    }

    /// The weights that give the same total from running sums. A cell is its entry less the entry one step
    /// back, so each entry takes its own weight less that of the cell one step on.
    fn differences(&self, directions: &[Cell]) -> Self {
        let mut weights = self.clone();
        for &(dx, dy) in directions {
            let step = (dy * self.width + dx) as usize;
            for at in 0..weights.values.len() - step {
                weights.values[at] -= weights.values[at + step];
            }
        }
        weights
    }

    fn terms(&self) -> impl Iterator<Item = (Cell, i64)> {
        let offset = |at: i64| (at % self.width - self.middle.0, at / self.width - self.middle.1);
        (0..)
            .zip(&self.values)
            .filter(|(_, value)| **value != 0)
            .map(move |(at, &value)| (offset(at), value.into()))
    }
}
