//! Proving that cells have settled, by grouping them into cycles that will never meet.

use std::collections::BTreeMap;
use std::rc::Rc;

use super::clusters::{self, FloodFill};
use super::contact::{may_collide, touching};
use super::cycle::CycleFinder;
use super::nearest::GroupMap;
pub(super) use super::shape::Group;
use super::shape::{OTHER, ShapeCache};
use super::split::Sets;
use crate::budget;
use crate::engine::Tiles;
use crate::error::{Result, bail};
use crate::geometry::Cell;
use crate::tree::Tree;

/// The longest period that `objects` looks for.
pub(super) const OBJECT_PERIODS: usize = 256;

/// Cells in a larger tree are too far apart to be taken as objects.
pub(super) const MAX_LEVEL: u32 = 50;

/// What analysis takes for each cell.
const BYTES_PER_CELL: usize = 160;

/// Cells that do not repeat alone are tried with their neighbours, as this many groups together.
const TRIAL_SIZES: [usize; 3] = [2, 3, 5];

pub(super) struct Separator {
    pub shapes: ShapeCache,
    fill: FloodFill,
}

/// What to do about cells that do not repeat, or that will collide.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unsettled {
    GiveUp,
    Keep,
}

impl Separator {
    pub fn new(finder: CycleFinder) -> Self {
        Self { shapes: ShapeCache::new(finder), fill: FloodFill::default() }
    }

    /// Groups sorted cells, trying periods up to `limit`.
    pub fn separate(
        &mut self,
        cells: &[Cell],
        limit: usize,
        unsettled: Unsettled,
    ) -> Result<Option<Vec<Group>>> {
        let groups = clusters::of_sorted(cells)?.into_iter().map(|cells| self.shapes.group(cells, limit));
        let groups = groups.collect::<Result<_>>()?;
        self.join_clusters(groups, limit, unsettled == Unsettled::GiveUp)
    }

    /// Like `separate` with `GiveUp`, and much quicker for what a soup leaves.
    pub fn separate_tiles(&mut self, tiles: &Tiles, limit: usize) -> Result<Option<Vec<Group>>> {
        if !self.fill.split(tiles) {
            return self.separate(&tiles.cells()?, limit, Unsettled::GiveUp);
        }
        let mut groups = Vec::with_capacity(self.fill.small.len() + self.fill.large.len() + 8);
        for &cluster in &self.fill.small {
            groups.push(self.shapes.small_group(cluster, limit)?);
        }
        for cells in self.fill.large.drain(..) {
            groups.push(self.shapes.group(cells, limit)?);
        }
        self.join_clusters(groups, limit, true)
    }

    fn join_clusters(
        &mut self,
        mut groups: Vec<Group>,
        limit: usize,
        gives_up: bool,
    ) -> Result<Option<Vec<Group>>> {
        if groups.iter().any(|group| group.shape.is_none()) {
            // Their order settles ties, so it must not depend on how they were found.
            groups.sort_unstable_by_key(|group| group.origin);
            let mut map = GroupMap::new(groups);
            if !self.complete(&mut map, limit, gives_up)? && gives_up {
                return Ok(None);
            }
            groups = map.into_groups();
        }
        while let Some(sets) = touching(&groups)? {
            let count = groups.len();
            if !self.join_sets(&mut groups, sets, limit, gives_up)? {
                return Ok(None);
            }
            if groups.len() == count {
                break;
            }
        }
        Ok((!gives_up || !may_collide(&groups)?).then_some(groups))
    }

    /// Joins each group that does not repeat to the neighbours that it needs. Returns whether all do.
    fn complete(&mut self, map: &mut GroupMap, limit: usize, gives_up: bool) -> Result<bool> {
        let mut all_repeat = true;
        'groups: for number in map.select(|group| group.shape.is_none()) {
            budget::check()?;
            let middle = map.get(number).and_then(|group| group.cells().nth(group.cells().len() / 2));
            let Some(middle) = middle else { continue };
            let nearest = map.nearest(middle, TRIAL_SIZES[TRIAL_SIZES.len() - 1]);
            for members in TRIAL_SIZES.iter().filter_map(|&size| nearest.get(..size)) {
                if self.try_joining(map, members, limit)? {
                    continue 'groups;
                }
            }
            // The last resorts take in the whole pattern, so they are dropped after one failure.
            all_repeat = all_repeat
                && (self.try_joining(map, &map.select(|group| group.shape.is_none()), limit)?
                    || self.try_joining(map, &map.select(|group| !group.is_moving()), limit)?);
            if gives_up && !all_repeat {
                break;
            }
        }
        Ok(all_repeat)
    }

    /// Joins some groups if they repeat together, and says whether they do.
    fn try_joining(&mut self, map: &mut GroupMap, members: &[usize], limit: usize) -> Result<bool> {
        let cells = members.iter().filter_map(|&member| map.get(member)).flat_map(Group::cells);
        let joint = self.shapes.group(cells, limit)?;
        let repeats = joint.shape.is_some();
        if repeats {
            map.replace(members, joint);
        }
        Ok(repeats)
    }

    /// Joins the groups of each set that repeats as a whole. Returns false if it gave up on one.
    fn join_sets(
        &mut self,
        groups: &mut Vec<Group>,
        mut sets: Sets,
        limit: usize,
        gives_up: bool,
    ) -> Result<bool> {
        // Each group that is not the first of its set, after that first one.
        let mut pairs: Vec<_> = (0..groups.len())
            .map(|index| (sets.root(index), index))
            .filter(|(root, index)| root != index)
            .collect();
        pairs.sort_unstable();
        let mut absorbed = Vec::new();
        for set in pairs.chunk_by(|a, b| a.0 == b.0) {
            let (first, others) = (set[0].0, set.iter().map(|&(_, index)| index));
            let cells = others.clone().chain([first]).flat_map(|index| groups[index].cells());
            let joint = self.shapes.group(cells, limit)?;
            if joint.shape.is_some() {
                groups[first] = joint;
                absorbed.extend(others);
            } else if gives_up {
                return Ok(false);
            }
        }
        absorbed.sort_unstable();
        absorbed.into_iter().rev().for_each(|index| drop(groups.swap_remove(index)));
        Ok(true)
    }
}

/// The apgcode of each object.
pub(super) fn codes(groups: &[Group]) -> impl Iterator<Item = &Rc<str>> {
    groups.iter().flat_map(|group| &group.shape).flat_map(|shape| &shape.objects).map(|(code, _)| code)
}

pub(super) fn count(groups: &[Group]) -> BTreeMap<String, u64> {
    let others = groups.iter().filter(|group| group.shape.is_none()).map(|_| OTHER);
    let mut census = BTreeMap::<&str, u64>::new();
    for code in codes(groups).map(|code| &**code).chain(others) {
        *census.entry(code).or_default() += 1;
    }
    census.into_iter().map(|(code, count)| (code.to_owned(), count)).collect()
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
