//! What is known about cells that repeat, and a cache so that it is worked out once for each shape.

use std::cell::OnceCell;
use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::clusters::{REACH, SmallCluster};
use super::cycle::{CycleFinder, Period};
use super::split;
use crate::budget;
use crate::error::Result;
use crate::geometry::{Cell, set_bits};

/// The census entry for cells that have no apgcode, because of a grid's edge or the rule's range.
pub(crate) const OTHER: &str = "zz_OTHER";

/// A cache is emptied when it has this many entries.
const MAX_ENTRIES: usize = 20_000;

/// Larger clusters that do not repeat are too unlikely to come again to be remembered.
const MAX_REMEMBERED_CELLS: usize = 64;

/// An apgcode, and cells.
type Object = (Rc<str>, Vec<Cell>);

/// A cycle whose first cell is at the origin, with all that is worth remembering about it.
pub(crate) struct Shape {
    /// The sorted cells of its first phase.
    cells: Vec<Cell>,
    pub period: usize,
    /// How far it moves in a period.
    pub shift: Cell,
    has_code: bool,
    objects: OnceCell<Vec<Object>>,
    pub velocity: [f64; 2],
    /// On each axis, the span that holds it at all times when carried along at its velocity, widened
    /// so that two overlap when they are within reach of each other.
    pub spans: [(f64, f64); 2],
    /// The sorted cells of all its phases.
    pub envelope: Vec<Cell>,
}

impl Shape {
    fn new(cells: &[Cell], found: &Period, finder: &mut CycleFinder) -> Result<Self> {
        let Period { generations: period, shift, .. } = *found;
        let velocity = [shift.0, shift.1].map(|shift| shift as f64 / period as f64);
        let (mut spans, mut seen, mut envelope) =
            ([(f64::MAX, f64::MIN); 2], Envelope::default(), Vec::new());
        let mut cover = |(x, y): Cell, time: usize| {
            for (axis, at) in [x, y].into_iter().enumerate() {
                let at = at as f64 - velocity[axis] * time as f64;
                spans[axis] = (spans[axis].0.min(at), spans[axis].1.max(at));
            }
        };
        finder.for_each_phase(cells, period, |time, tiles| {
            tiles.for_each_block(|corner, rows| seen.add(corner, rows, &mut envelope));
            if shift != (0, 0) {
                tiles.unsorted_cells().into_iter().for_each(|cell| cover(cell, time));
            }
            Ok(())
        })?;
        if shift == (0, 0) {
            envelope.iter().for_each(|&cell| cover(cell, 0));
        }
        budget::sort(&mut envelope)?;
        let margin = REACH as f64 / 2.0 + 0.01;
        let spans = spans.map(|(least, most)| (least - margin, most + margin));
        let (cells, has_code, objects) = (cells.to_vec(), found.has_code(), OnceCell::new());
        Ok(Self { cells, period, shift, has_code, objects, velocity, spans, envelope })
    }

    /// There are none until [`ShapeCache::describe`] has seen it.
    pub fn objects(&self) -> &[Object] {
        self.objects.get().map_or(&[], Vec::as_slice)
    }
}

/// Some cells, and their shape if they repeat when alone.
#[derive(Clone)]
pub(crate) struct Group {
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
        let cells = self.shape.as_ref().map_or(&self.shapeless, |shape| &shape.cells);
        cells.iter().map(|&cell| self.place(cell))
    }

    /// The cells at any time, past or future, if it repeats.
    pub fn cells_at(&self, time: i64, finder: &mut CycleFinder) -> Result<Vec<Cell>> {
        let (period, (dx, dy)) =
            self.shape.as_ref().map_or((1, (0, 0)), |shape| (shape.period as i64, shape.shift));
        let laps = time.div_euclid(period);
        let cells = self.cells().map(|(x, y)| (x + laps * dx, y + laps * dy));
        match time.rem_euclid(period) {
            0 => Ok(cells.collect()),
            phase => finder.evolve(cells, phase as u64),
        }
    }

    pub fn is_moving(&self) -> bool {
        self.shape.as_ref().is_some_and(|shape| shape.shift != (0, 0))
    }
}

/// Makes groups of cells. Its answers never depend on what it happens to remember.
pub(crate) struct ShapeCache {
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
        if let Some(shape) = self.by_bitmap.get(&cluster.bitmap).filter(|shape| shape.period <= limit) {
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
            return Ok((shape.period <= limit).then(|| shape.clone()));
        }
        if self.ruled_out.get(cells).is_some_and(|&period| period >= limit) {
            return Ok(None);
        }
        let Some(period) = self.finder.period_of(cells, limit)? else {
            if cells.len() <= MAX_REMEMBERED_CELLS {
                remember(&mut self.ruled_out, cells.to_vec(), limit);
            }
            return Ok(None);
        };
        let shape = Rc::new(Shape::new(cells, &period, &mut self.finder)?);
        remember(&mut self.by_cells, cells.to_vec(), shape.clone());
        Ok(Some(shape))
    }

    /// Splits each group that repeats into objects. That is slow, so it waits until they are wanted.
    pub fn describe(&mut self, groups: &[Group]) -> Result<()> {
        for shape in
            groups.iter().flat_map(|group| &group.shape).filter(|shape| shape.objects.get().is_none())
        {
            let objects = self.objects_of(shape)?;
            shape.objects.get_or_init(|| objects);
        }
        Ok(())
    }

    fn objects_of(&mut self, shape: &Shape) -> Result<Vec<Object>> {
        if !shape.has_code {
            // Catagolue's code for what is oversized.
            let kind = if shape.shift == (0, 0) { 'p' } else { 'q' };
            return Ok(vec![(format!("ov_{kind}{}", shape.period).into(), shape.cells.clone())]);
        }
        let (cycle, mut objects) = (self.finder.cycle(&shape.cells, shape.period, shape.shift)?, Vec::new());
        for cells in split::objects(&cycle, &self.finder, |cell| cell)? {
            let code = if cells.len() == shape.cells.len() {
                self.finder.apgcode(&cycle).into()
            } else {
                // A part is most likely a shape that is known already.
                let part = self.group(cells.iter().copied(), shape.period)?;
                self.describe(std::slice::from_ref(&part))?;
                match part.shape.as_ref().map(|part| part.objects()) {
                    Some([(code, _)]) => code.clone(),
                    _ => OTHER.into(),
                }
            };
            objects.push((code, cells));
        }
        Ok(objects)
    }
}

fn remember<K: std::hash::Hash + Eq, V>(cache: &mut FxHashMap<K, V>, key: K, value: V) {
    if cache.len() >= MAX_ENTRIES {
        cache.clear();
    }
    cache.insert(key, value);
}

/// The cells that have been alive during a run. There is a bitmap for each of an engine's blocks, so that only a cell's first visit costs anything.
#[derive(Default)]
pub(crate) struct Envelope(FxHashMap<Cell, [u64; 64]>);

impl Envelope {
    /// Adds a block from `Tiles::for_each_block`, and lists in `new` the cells that it has not held before.
    pub fn add(&mut self, (left, top): Cell, rows: &[u64], new: &mut Vec<Cell>) {
        let seen = self.0.entry((left, top)).or_insert([0; 64]);
        if rows.iter().zip(&*seen).fold(0, |unseen, (row, seen)| unseen | row & !seen) == 0 {
            return;
        }
        for ((y, row), seen) in (top..).zip(rows).zip(seen) {
            new.extend(set_bits(row & !*seen).map(|bit| (left + bit as i64, y)));
            *seen |= row;
        }
    }
}
