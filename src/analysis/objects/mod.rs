//! Proving that cells have settled, by grouping them into cycles that will never meet.

pub(super) mod clusters;
pub(super) mod contact;
pub(super) mod cycle;
mod join;
mod paths;
pub(super) mod shape;
mod split;
pub(super) mod torus;

use std::collections::BTreeMap;
use std::rc::Rc;

use self::clusters::FloodFill;
use self::contact::first_contact;
use self::cycle::CycleFinder;
use self::join::Failure;
use self::shape::{Group, OTHER, ShapeCache};
use self::split::Sets;
use crate::budget;
use crate::engine::Tiles;
use crate::error::{Result, bail};
use crate::geometry::Cell;
use crate::tree::Tree;

/// The longest period that `objects` looks for.
pub(crate) const OBJECT_PERIODS: usize = 256;

/// Cells in a larger tree are too far apart to be taken as objects.
const MAX_LEVEL: u32 = 50;

/// Larger patterns are not taken apart unless that is asked for.
const MAX_POPULATION: i64 = 5_000_000;

/// A collision this many generations away is timed exactly, so that the wait can be skipped.
pub(crate) const DISTANT: u64 = 2048;

/// What analysis takes for each cell.
const BYTES_PER_CELL: usize = 160;

/// Longer periods are looked for only by following paths, where that is allowed, which begins with these.
const QUICK_PERIODS: usize = 768;
const FIRST_PERIODS: usize = 32;

/// What `objects` may spend on following paths, in tiles read for each cell.
const WORK_PER_CELL: u64 = 2000;

pub(crate) struct Separator {
    pub shapes: ShapeCache,
    fill: FloodFill,
}

/// How hard to look for objects.
#[derive(Clone, Copy)]
pub(crate) struct Look {
    /// The longest period to try.
    pub limit: usize,
    /// The tiles that may be read in following paths, to find the parts of machines.
    pub work: u64,
}

impl Look {
    pub fn quick(limit: usize) -> Self {
        Self { limit, work: 0 }
    }
}

pub(crate) enum Found {
    /// Objects that will never meet.
    Apart(Vec<Group>),
    /// All repeat for now, but some may meet. The time is exact only if it is `DISTANT`.
    Colliding(Vec<Group>, u64),
    Unsettled,
}

impl Separator {
    pub fn new(finder: CycleFinder) -> Self {
        Self { shapes: ShapeCache::new(finder), fill: FloodFill::default() }
    }

    /// The objects among sorted cells, with periods up to `limit`, and the clusters that are left.
    pub fn objects(&mut self, cells: &[Cell], limit: usize) -> Result<Vec<Group>> {
        let groups = self.clusters(cells, limit)?;
        let look = Look { limit, work: WORK_PER_CELL * cells.len() as u64 };
        let (groups, _) = self.join_machines(groups, limit, look)?;
        self.shapes.describe(&groups).map(|()| groups)
    }

    /// Whether sorted cells have settled.
    pub fn look(&mut self, cells: &[Cell], look: Look) -> Result<Found> {
        if look.work == 0 || look.limit <= QUICK_PERIODS {
            let groups = self.clusters(cells, look.limit)?;
            match self.join_quickly(groups, look.limit)? {
                Found::Unsettled | Found::Colliding(_, 0..DISTANT) if look.work > 0 => {}
                found => return Ok(found),
            }
        }
        let limit = look.limit.min(FIRST_PERIODS);
        let groups = self.clusters(cells, limit)?;
        match self.join_machines(groups, limit, look)? {
            (groups, true) => self.judge(groups),
            _ => Ok(Found::Unsettled),
        }
    }

    /// Like `look`, and much quicker for what a soup leaves.
    pub fn look_at_tiles(&mut self, tiles: &Tiles, look: Look) -> Result<Found> {
        if look.work > 0 || !self.fill.split(tiles) {
            return self.look(&tiles.cells()?, look);
        }
        let mut groups = Vec::with_capacity(self.fill.small.len() + self.fill.large.len() + 8);
        for &cluster in &self.fill.small {
            groups.push(self.shapes.small_group(cluster, look.limit)?);
        }
        for cells in self.fill.large.drain(..) {
            groups.push(self.shapes.group(cells, look.limit)?);
        }
        self.join_quickly(groups, look.limit)
    }

    fn clusters(&mut self, cells: &[Cell], limit: usize) -> Result<Vec<Group>> {
        clusters::of_sorted(cells)?.into_iter().map(|cells| self.shapes.group(cells, limit)).collect()
    }

    /// Gives up at the first cells that it cannot make repeat.
    fn join_quickly(&mut self, mut groups: Vec<Group>, limit: usize) -> Result<Found> {
        let shapes = &mut self.shapes;
        if join::neighbours(shapes, &mut groups, limit, Failure::GiveUp)?
            && join::touching(shapes, &mut groups, limit)?.is_none()
        {
            return self.judge(groups);
        }
        Ok(Found::Unsettled)
    }

    /// Follows paths for longer and longer. Also says whether all the groups now repeat and keep apart from
    /// those of their own velocity.
    fn join_machines(
        &mut self,
        mut groups: Vec<Group>,
        mut limit: usize,
        look: Look,
    ) -> Result<(Vec<Group>, bool)> {
        let (shapes, mut work, mut generations) = (&mut self.shapes, look.work, 0);
        join::neighbours(shapes, &mut groups, limit, Failure::GoOn)?;
        loop {
            let touching = join::touching(shapes, &mut groups, limit)?;
            let all_repeat = touching.is_none() && groups.iter().all(|group| group.shape.is_some());
            let soon = look.limit as u64;
            if generations == look.limit
                || all_repeat && first_contact(&groups, soon)?.is_none_or(|time| time >= soon)
            {
                return Ok((groups, all_repeat));
            }
            generations = (4 * generations).max(2).min(look.limit);
            limit = (4 * generations).clamp(limit, look.limit);
            let mut sets = touching.unwrap_or_else(|| Sets::new(groups.len()));
            if !paths::join_crossing(&groups, &mut sets, &mut shapes.finder, generations, &mut work)? {
                return Ok((groups, all_repeat));
            }
            join::machines(shapes, &mut groups, sets, limit)?;
        }
    }

    /// The groups must all repeat.
    fn judge(&mut self, groups: Vec<Group>) -> Result<Found> {
        match first_contact(&groups, DISTANT)? {
            Some(time) => Ok(Found::Colliding(groups, time)),
            None => self.shapes.describe(&groups).map(|()| Found::Apart(groups)),
        }
    }
}

/// The cells of groups that repeat, at any time.
pub(crate) fn cells_at(groups: &[Group], time: i64, finder: &mut CycleFinder) -> Result<Vec<Cell>> {
    let mut cells = Vec::new();
    for group in groups {
        cells.append(&mut group.cells_at(time, finder)?);
    }
    Ok(cells)
}

/// The apgcode of each object.
pub(crate) fn codes(groups: &[Group]) -> impl Iterator<Item = &Rc<str>> {
    groups.iter().flat_map(|group| &group.shape).flat_map(|shape| shape.objects()).map(|(code, _)| code)
}

pub(crate) fn count(groups: &[Group]) -> BTreeMap<String, u64> {
    let others = groups.iter().filter(|group| group.shape.is_none()).map(|_| OTHER);
    let mut census = BTreeMap::<&str, u64>::new();
    for code in codes(groups).map(|code| &**code).chain(others) {
        *census.entry(code).or_default() += 1;
    }
    census.into_iter().map(|(code, count)| (code.to_owned(), count)).collect()
}

pub(crate) fn can_separate(tree: &Tree) -> bool {
    tree.population() <= MAX_POPULATION && tree.level() <= MAX_LEVEL
}

/// The cells in the order that analysis keeps them, with room to move.
pub(crate) fn sorted_cells(tree: &Tree) -> Result<Vec<Cell>> {
    if tree.level() > MAX_LEVEL {
        bail!("the cells are too far apart to be taken as objects");
    }
    tree.reserve_per_cell(BYTES_PER_CELL)?;
    let mut cells = tree.cells()?;
    budget::sort(&mut cells)?;
    Ok(cells)
}
