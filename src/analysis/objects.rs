//! Proving that cells have settled, by grouping them into cycles that will never meet.

use std::collections::BTreeMap;
use std::rc::Rc;

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::cycle::{Cycle, CycleFinder};
use super::split::{self, Sets};
use crate::budget;
use crate::error::{Result, bail};
use crate::geometry::Cell;
use crate::tree::Tree;

/// The census entry for cells that have no apgcode, because of a grid's edge or the rule's range.
pub(super) const OTHER: &str = "zz_OTHER";

/// The longest period that `objects` looks for.
pub(super) const OBJECT_PERIODS: usize = 256;

/// Cells in a larger tree are too far apart to be taken as objects.
pub(super) const MAX_LEVEL: u32 = 50;

/// What analysis takes for each cell.
const BYTES_PER_CELL: usize = 160;

/// Cells further apart than this have no neighbour in common.
pub(super) const REACH: i64 = 2;

/// The shapes are forgotten when there are this many.
const MAX_SHAPES: usize = 20_000;

/// A cycle whose first cell is at the origin, with all that is worth remembering about it.
pub(super) struct Shape {
    pub cycle: Cycle,
    /// Each object's apgcode and cells.
    pub objects: Vec<(Rc<str>, Vec<Cell>)>,
    velocity: [f64; 2],
    /// On each axis, the span that holds it at all times when carried along at its velocity.
    spans: [(f64, f64); 2],
    /// The sorted cells of all its phases.
    envelope: Vec<Cell>,
}

/// Most objects are small enough to need no allocation.
pub(super) type Cells = SmallVec<[Cell; 8]>;

/// Sorted cells, and their shape if they repeat when alone.
pub(super) struct Group {
    pub cells: Cells,
    pub shape: Option<Rc<Shape>>,
}

impl Group {
    /// Where the shape's origin is.
    pub fn place(&self, (x, y): Cell) -> Cell {
        (self.cells[0].0 + x, self.cells[0].1 + y)
    }

    fn is_moving(&self) -> bool {
        self.shape.as_ref().is_some_and(|shape| shape.cycle.shift != (0, 0))
    }
}

pub(super) struct Separator {
    pub finder: CycleFinder,
    shapes: FxHashMap<Vec<Cell>, Rc<Shape>>,
    key: Vec<Cell>,
}

/// What to do about cells that do not repeat, or that will collide.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unsettled {
    GiveUp,
    Keep,
}

impl Separator {
    pub fn new(finder: CycleFinder) -> Self {
        Self { finder, shapes: FxHashMap::default(), key: Vec::new() }
    }

    /// Groups sorted cells, trying periods up to `limit`.
    pub fn separate(
        &mut self,
        cells: &[Cell],
        limit: usize,
        unsettled: Unsettled,
    ) -> Result<Option<Vec<Group>>> {
        let clusters = clusters(cells)?;
        let mut groups = Vec::with_capacity(clusters.len());
        for cells in clusters {
            groups.push(self.group(cells, limit)?);
        }
        let gives_up = unsettled == Unsettled::GiveUp;
        if !self.complete(&mut groups, limit, gives_up)? && gives_up {
            return Ok(None);
        }
        while let Some(mut touching) = touching(&mut groups)? {
            let count = groups.len();
            for members in touching
                .gather::<_, SmallVec<[Group; 1]>>(std::mem::replace(&mut groups, Vec::with_capacity(count)))
            {
                let joint = if members.len() > 1 { Some(self.joined(members.iter(), limit)?) } else { None };
                match joint {
                    Some(joint) if joint.shape.is_some() => groups.push(joint),
                    Some(_) if gives_up => return Ok(None),
                    _ => groups.extend(members),
                }
            }
            if groups.len() == count {
                break;
            }
        }
        Ok((!gives_up || !may_collide(&groups)?).then_some(groups))
    }

    /// Joins each group that does not repeat to the neighbours that it needs. Returns whether all do.
    fn complete(&mut self, groups: &mut Vec<Group>, limit: usize, gives_up: bool) -> Result<bool> {
        let (mut index, mut may_join_all) = (0, true);
        while let Some(skipped) = groups[index..].iter().position(|group| group.shape.is_none()) {
            index += skipped;
            let (x, y) = groups[index].cells[groups[index].cells.len() / 2];
            let distance = |&other: &usize| {
                groups[other].cells.iter().map(|cell| (cell.0 - x).abs().max((cell.1 - y).abs())).min()
            };
            let mut nearest: Vec<usize> = (0..groups.len()).collect();
            nearest.sort_by_cached_key(distance);
            let mut trials: Vec<Vec<usize>> =
                [2, 3, 5].iter().filter_map(|&count| Some(nearest.get(..count)?.to_vec())).collect();
            if may_join_all {
                trials.push(nearest.iter().copied().filter(|&other| groups[other].shape.is_none()).collect());
                trials.push(nearest.into_iter().filter(|&other| !groups[other].is_moving()).collect());
            }
            let mut found = None;
            for members in trials {
                let joint = self.joined(members.iter().map(|&member| &groups[member]), limit)?;
                if joint.shape.is_some() {
                    found = Some((members, joint));
                    break;
                }
            }
            match found {
                Some((mut members, joint)) => {
                    members.sort_unstable();
                    index -= members.partition_point(|&member| member < index);
                    members.into_iter().rev().for_each(|member| drop(groups.remove(member)));
                    groups.push(joint);
                }
                None if gives_up => return Ok(false),
                None => (index, may_join_all) = (index + 1, false),
            }
        }
        Ok(may_join_all)
    }

    fn joined<'a>(&mut self, members: impl Iterator<Item = &'a Group>, limit: usize) -> Result<Group> {
        let mut cells: Cells = members.flat_map(|group| group.cells.iter().copied()).collect();
        cells.sort_unstable();
        self.group(cells, limit)
    }

    pub fn group(&mut self, cells: Cells, limit: usize) -> Result<Group> {
        self.key.clear();
        self.key.extend(cells.iter().map(|&(x, y)| (x - cells[0].0, y - cells[0].1)));
        // The answer must not depend on what happens to be remembered.
        if let Some(shape) = self.shapes.get(&self.key) {
            return Ok(Group { cells, shape: (shape.cycle.period() <= limit).then(|| shape.clone()) });
        }
        let Some(cycle) = self.finder.cycle_of(&self.key, limit)? else {
            return Ok(Group { cells, shape: None });
        };
        let (key, shape) = (self.key.clone(), Rc::new(self.describe(cycle)?));
        if self.shapes.len() >= MAX_SHAPES {
            self.shapes.clear();
        }
        self.shapes.insert(key, shape.clone());
        Ok(Group { cells, shape: Some(shape) })
    }

    fn describe(&mut self, cycle: Cycle) -> Result<Shape> {
        let mut objects = Vec::new();
        for cells in split::objects(&cycle, &self.finder)? {
            let code = if cells.len() == cycle.phases[0].len() {
                self.finder.apgcode(&cycle).into()
            } else {
                // A part is most likely a shape that is known already.
                let part = self
                    .group(cells[..].into(), cycle.period())?
                    .shape
                    .filter(|part| part.objects.len() == 1);
                part.map_or(OTHER.into(), |part| part.objects[0].0.clone())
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
        let mut envelope = cycle.phases.concat();
        envelope.sort_unstable();
        envelope.dedup();
        Ok(Shape { cycle, objects, velocity, spans, envelope })
    }
}

/// The apgcode of each object.
pub(super) fn codes(groups: &[Group]) -> impl Iterator<Item = &Rc<str>> {
    groups.iter().flat_map(|group| &group.shape).flat_map(|shape| &shape.objects).map(|(code, _)| code)
}

pub(super) fn count(groups: &[Group]) -> BTreeMap<String, u64> {
    let others = groups.iter().filter(|group| group.shape.is_none()).map(|_| OTHER);
    let mut census = BTreeMap::new();
    for code in codes(groups).map(|code| &**code).chain(others) {
        *census.entry(code.to_owned()).or_default() += 1;
    }
    census
}

/// The cells in the order that analysis keeps them, with room to move.
pub(super) fn sorted_cells(tree: &Tree) -> Result<Vec<Cell>> {
    if tree.level() > MAX_LEVEL {
        bail!("the cells are too far apart to be taken as objects");
    }
    tree.reserve_per_cell(BYTES_PER_CELL)?;
    let mut cells = tree.cells()?;
    budget::sort(&mut cells)?;
    Ok(cells)
}

/// Splits sorted cells into those that are linked by gaps of at most `REACH`.
fn clusters(cells: &[Cell]) -> Result<Vec<Cells>> {
    let mut sets = Sets::new(cells.len());
    let mut column_starts = [0; REACH as usize + 1];
    for (index, &(x, y)) in cells.iter().enumerate() {
        if index % 4096 == 0 {
            budget::check()?;
        }
        for (back, start) in (0..).zip(&mut column_starts) {
            while cells[*start] < (x - back, y - REACH) {
                *start += 1;
            }
            let near = (*start..index).take_while(|&other| cells[other] <= (x - back, y + REACH));
            near.for_each(|other| sets.join(index, other));
        }
    }
    Ok(sets.gather(cells.iter().copied()))
}

/// The span on an axis, widened so that two overlap when they are within reach of each other.
fn span(group: &Group, shape: &Shape, axis: usize) -> (f64, f64) {
    let (origin, margin) = ([group.cells[0].0, group.cells[0].1][axis] as f64, REACH as f64 / 2.0 + 0.01);
    (origin + shape.spans[axis].0 - margin, origin + shape.spans[axis].1 + margin)
}

/// Which groups keep pace with each other and come within reach, if any do.
fn touching(groups: &mut [Group]) -> Result<Option<Sets>> {
    // The sweep goes along the longer side, called left to right here, so that few groups are abreast.
    let extent = |pick: fn(&Cell) -> i64| {
        let places = groups.iter().map(|group| pick(&group.cells[0]));
        places.clone().max().zip(places.min()).map(|(most, least)| most - least)
    };
    let along = usize::from(extent(|cell| cell.1) > extent(|cell| cell.0));
    let left = |group: &Group| group.shape.as_ref().map_or(f64::MAX, |shape| span(group, shape, along).0);
    groups.sort_by_cached_key(|group| left(group).floor() as i64);
    let mut sets = None;
    for (i, a) in groups.iter().enumerate() {
        let Some(first) = &a.shape else { break };
        budget::check()?;
        let (right, (top, bottom)) = (span(a, first, along).1, span(a, first, 1 - along));
        for (j, b) in groups.iter().enumerate().skip(i + 1).take_while(|(_, b)| left(b).floor() <= right) {
            let Some(second) = &b.shape else { break };
            let is_level = span(b, second, 1 - along).0 <= bottom && top <= span(b, second, 1 - along).1;
            if is_level
                && first.velocity == second.velocity
                && (a.is_moving() || envelopes_touch((a, first), (b, second)))
            {
                sets.get_or_insert_with(|| Sets::new(groups.len())).join(i, j);
            }
        }
    }
    Ok(sets)
}

fn envelopes_touch((a, first): (&Group, &Shape), (b, second): (&Group, &Shape)) -> bool {
    first.envelope.iter().any(|&cell| {
        let (x, y) = (a.place(cell).0 - b.cells[0].0, a.place(cell).1 - b.cells[0].1);
        (x - REACH..=x + REACH).any(|x| {
            let next = second.envelope.partition_point(|&other| other < (x, y - REACH));
            second.envelope.get(next).is_some_and(|&other| other <= (x, y + REACH))
        })
    })
}

/// Whether a spaceship will ever come within reach of something with another velocity.
fn may_collide(groups: &[Group]) -> Result<bool> {
    let shaped = || groups.iter().filter_map(|group| Some((group, group.shape.as_deref()?)));
    let placed: Vec<_> = shaped()
        .map(|(group, shape)| ([span(group, shape, 0), span(group, shape, 1)], shape.velocity))
        .collect();
    for (spans, velocity) in placed.iter().filter(|(_, velocity)| *velocity != [0.0; 2]) {
        budget::check()?;
        let meets = |(other_spans, other_velocity): &([(f64, f64); 2], [f64; 2])| {
            let (mut from, mut until) = (0f64, f64::INFINITY);
            for axis in 0..2 {
                let (own, other) = (spans[axis], other_spans[axis]);
                // With no relative speed, these are infinite, with the signs that make this right.
                let speed = velocity[axis] - other_velocity[axis];
                let (a, b) = ((other.0 - own.1) / speed, (other.1 - own.0) / speed);
                (from, until) = (from.max(a.min(b)), until.min(a.max(b)));
            }
            from <= until && from.is_finite() && velocity != other_velocity
        };
        if placed.iter().any(meets) {
            return Ok(true);
        }
    }
    Ok(false)
}
