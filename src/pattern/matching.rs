//! Looking for one pattern in another.

use rustc_hash::FxHashMap;

use super::Pattern;
use crate::error::Result;
use crate::geometry::{AROUND, Cell};
use crate::rule::Rule;
use crate::tree::{Combine, Planes, Tree};

impl Pattern {
    /// Whether each live cell of `other` is here too, in the same place and state.
    pub fn contains(&self, other: &Self) -> Result<bool> {
        Ok(self.live_planes().within(&other.tree)? == other.live_planes())
    }

    /// The top-left cell of each copy of `wanted` that has only dead cells touching it.
    pub fn find(&self, wanted: &Self) -> Result<Vec<(i64, i64)>> {
        self.places_of(wanted, &AROUND)?.cells()
    }

    /// Like `find`, where cells touch if they are one of these offsets apart.
    pub(crate) fn places_of(&self, wanted: &Self, around: &[Cell]) -> Result<Tree> {
        let mut places = self.tree.find(&wanted.tree, around)?;
        let (own, wanted) = (self.live_planes(), wanted.live_planes());
        if own.is_binary() && wanted.is_binary() {
            return Ok(places);
        }
        let mut layers = FxHashMap::default();
        wanted.at_origin()?.for_each_cell(|(x, y), state| {
            let layer = layers.entry(state).or_insert_with(|| own.layer(state)).clone()?;
            places = places.combine(Combine::Intersection, &layer.shift_by((-x, -y))?)?;
            Ok(())
        })?;
        Ok(places)
    }

    /// Marks are no part of a shape, but other states are.
    pub(crate) fn live_planes(&self) -> Planes {
        self.planes_under(&Rule::life())
    }
}
