//! What is known about cells that repeat, and a cache so that it is worked out once for each shape.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::clusters::{REACH, SmallCluster};
use super::cycle::{Cycle, CycleFinder};
use super::split;
use crate::error::Result;
use crate::geometry::Cell;

/// The census entry for cells that have no apgcode, because of a grid's edge or the rule's range.
pub(super) const OTHER: &str = "zz_OTHER";

/// A cache is emptied when it has this many entries.
const MAX_ENTRIES: usize = 20_000;

/// Larger clusters that do not repeat are too unlikely to come again to be remembered.
const MAX_REMEMBERED_CELLS: usize = 64;

/// A cycle whose first cell is at the origin, with all that is worth remembering about it.
pub(super) struct Shape {
    pub cycle: Cycle,
    /// Each object's apgcode and cells.
    pub objects: Vec<(Rc<str>, Vec<Cell>)>,
    pub velocity: [f64; 2],
    /// On each axis, the span that holds it at all times when carried along at its velocity, widened
    /// so that two overlap when they are within reach of each other.
    pub spans: [(f64, f64); 2],
    /// The sorted cells of all its phases.
    pub envelope: Vec<Cell>,
}

/// Some cells, and their shape if they repeat when alone.
pub(super) struct Group {
    /// The least cell.
    pub origin: Cell,
    pub shape: Option<Rc<Shape>>,
    /// The sorted cells as seen from the origin, if there is no shape to hold them.
    shapeless: Vec<Cell>,
}

impl Group {
    /// Where a cell of the shape is.
    pub fn place(&self, (x, y): Cell) -> Cell {
        (self.origin.0 + x, self.origin.1 + y)
    }

    /// In sorted order.
    pub fn cells(&self) -> impl ExactSizeIterator<Item = Cell> {
        let cells = self.shape.as_ref().map_or(&self.shapeless, |shape| &shape.cycle.phases[0]);
        cells.iter().map(|&cell| self.place(cell))
    }

    pub fn is_moving(&self) -> bool {
        self.shape.as_ref().is_some_and(|shape| shape.cycle.shift != (0, 0))
    }
}

/// Makes groups of cells. Its answers never depend on what it happens to remember.
pub(super) struct ShapeCache {
    pub finder: CycleFinder,
    by_cells: FxHashMap<Vec<Cell>, Rc<Shape>>,
    by_bitmap: FxHashMap<u64, Rc<Shape>>,
    /// The longest period that has been ruled out for some cells.
    ruled_out: FxHashMap<Vec<Cell>, usize>,
    key: Vec<Cell>,
}

impl ShapeCache {
    pub fn new(finder: CycleFinder) -> Self {
        let (by_cells, by_bitmap, ruled_out) = Default::default();
        Self { finder, by_cells, by_bitmap, ruled_out, key: Vec::new() }
    }

    /// The group of some cells in any order, trying periods up to `limit`. There must be at least one.
    pub fn group(&mut self, cells: impl IntoIterator<Item = Cell>, limit: usize) -> Result<Group> {
        let mut key = std::mem::take(&mut self.key);
        key.clear();
        cells.into_iter().for_each(|cell| key.push(cell));
        key.sort_unstable();
        let origin = key[0];
        key.iter_mut().for_each(|(x, y)| (*x, *y) = (*x - origin.0, *y - origin.1));
        let shape = self.shape_of(&key, limit)?;
        let shapeless = if shape.is_none() { key.clone() } else { Vec::new() };
        self.key = key;
        Ok(Group { origin, shape, shapeless })
    }

    /// Like `group`, but a shape that has been seen before costs one lookup of a word.
    pub fn small_group(&mut self, cluster: SmallCluster, limit: usize) -> Result<Group> {
        if let Some(shape) = self.by_bitmap.get(&cluster.bitmap).filter(|shape| shape.cycle.period() <= limit)
        {
            return Ok(Group {
                origin: cluster.least_cell(),
                shape: Some(shape.clone()),
                shapeless: Vec::new(),
            });
        }
        let group = self.group(cluster.cells(), limit)?;
        if let Some(shape) = &group.shape {
            remember(&mut self.by_bitmap, cluster.bitmap, shape.clone());
        }
        Ok(group)
    }

    fn shape_of(&mut self, cells: &[Cell], limit: usize) -> Result<Option<Rc<Shape>>> {
        if let Some(shape) = self.by_cells.get(cells) {
            return Ok((shape.cycle.period() <= limit).then(|| shape.clone()));
        }
        if self.ruled_out.get(cells).is_some_and(|&period| period >= limit) {
            return Ok(None);
        }
        let Some(cycle) = self.finder.cycle_of(cells, limit)? else {
            if cells.len() <= MAX_REMEMBERED_CELLS {
                remember(&mut self.ruled_out, cells.to_vec(), limit);
            }
            return Ok(None);
        };
        let shape = Rc::new(self.describe(cycle)?);
        remember(&mut self.by_cells, cells.to_vec(), shape.clone());
        Ok(Some(shape))
    }

    fn describe(&mut self, cycle: Cycle) -> Result<Shape> {
        let mut objects = Vec::new();
        for cells in split::objects(&cycle, &self.finder)? {
            let code = if cells.len() == cycle.phases[0].len() {
                self.finder.apgcode(&cycle).into()
            } else {
                // A part is most likely a shape that is known already.
                let part = self.group(cells.iter().copied(), cycle.period())?.shape;
                let part = part.filter(|part| part.objects.len() == 1);
                part.map_or_else(|| OTHER.into(), |part| part.objects[0].0.clone())
            };
            objects.push((code, cells));
        }
        let velocity = [cycle.shift.0, cycle.shift.1].map(|shift| shift as f64 / cycle.period() as f64);
        let mut spans = [(f64::MAX, f64::MIN); 2];
        for (time, phase) in cycle.phases.iter().enumerate() {
            for (axis, at) in phase.iter().flat_map(|&(x, y)| [(0, x), (1, y)]) {
                let at = at as f64 - velocity[axis] * time as f64;
                spans[axis] = (spans[axis].0.min(at), spans[axis].1.max(at));
            }
        }
        let margin = REACH as f64 / 2.0 + 0.01;
        let spans = spans.map(|(least, most)| (least - margin, most + margin));
        let mut envelope = cycle.phases.concat();
        envelope.sort_unstable();
        envelope.dedup();
        Ok(Shape { cycle, objects, velocity, spans, envelope })
    }
}

fn remember<K: std::hash::Hash + Eq, V>(cache: &mut FxHashMap<K, V>, key: K, value: V) {
    if cache.len() >= MAX_ENTRIES {
        cache.clear();
    }
    cache.insert(key, value);
}
