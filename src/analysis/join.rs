//! Joining groups of cells that need each other. A join is kept only if the cells repeat together.

use rustc_hash::FxHashMap;

use super::contact;
use super::nearest::GroupMap;
use super::shape::{Group, ShapeCache};
use super::split::Sets;
use crate::budget;
use crate::error::Result;
use crate::geometry::Cell;

/// Cells that do not repeat alone are tried with their neighbours, as this many groups together.
const TRIAL_SIZES: [usize; 3] = [2, 3, 5];

/// A spaceship's exhaust is taken to fade within this many generations.
const MAX_EXHAUST_AGE: usize = 2048;

/// What to do about a group that does not repeat with its neighbours.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Failure {
    /// Try it with all the rest, and then stop.
    GiveUp,
    GoOn,
}

/// Joins each group that does not repeat to the neighbours that it needs. Returns whether all then do.
pub(super) fn neighbours(
    shapes: &mut ShapeCache,
    groups: &mut Vec<Group>,
    limit: usize,
    failure: Failure,
) -> Result<bool> {
    if groups.iter().all(|group| group.shape.is_some()) {
        return Ok(true);
    }
    // Their order settles ties, so it must not depend on how they were found.
    groups.sort_unstable_by_key(|group| group.origin);
    let mut map = GroupMap::new(std::mem::take(groups));
    'groups: for number in map.select(|group| group.shape.is_none()) {
        budget::check()?;
        let middle = map.get(number).and_then(|group| group.cells().nth(group.cells().len() / 2));
        let Some(middle) = middle else { continue };
        for size in TRIAL_SIZES {
            let members = map.nearest(middle, size);
            if members.len() == size && try_joining(shapes, &mut map, &members, limit)? {
                continue 'groups;
            }
        }
        if failure == Failure::GiveUp {
            let [shapeless, staying] =
                [map.select(|group| group.shape.is_none()), map.select(|group| !group.is_moving())];
            if !try_joining(shapes, &mut map, &shapeless, limit)?
                && !try_joining(shapes, &mut map, &staying, limit)?
            {
                break;
            }
        }
    }
    *groups = map.into_groups();
    Ok(groups.iter().all(|group| group.shape.is_some()))
}

/// Joins the groups that keep pace and come within reach. Returns the sets of those that it could not join.
pub(super) fn touching(
    shapes: &mut ShapeCache,
    groups: &mut Vec<Group>,
    limit: usize,
) -> Result<Option<Sets>> {
    while let Some(mut sets) = contact::touching(groups)? {
        let (mut map, mut has_joined) = (GroupMap::new(std::mem::take(groups)), false);
        for members in sets.joined() {
            has_joined |= try_joining(shapes, &mut map, &members, limit)?;
        }
        *groups = map.into_groups();
        if !has_joined {
            return Ok(Some(sets));
        }
    }
    Ok(None)
}

/// Joins the sets of groups whose paths have crossed.
pub(super) fn machines(
    shapes: &mut ShapeCache,
    groups: &mut Vec<Group>,
    mut sets: Sets,
    limit: usize,
) -> Result<()> {
    let numbers: FxHashMap<Cell, usize> = groups.iter().map(|group| group.origin).zip(0..).collect();
    let mut map = GroupMap::new(std::mem::take(groups));
    for members in sets.gather::<_, Vec<usize>>(0..numbers.len()) {
        // Some may have been taken as exhaust.
        if members.iter().any(|&member| map.get(member).is_none()) {
            continue;
        }
        let velocity = |member: usize| Some(map.get(member)?.shape.as_ref()?.velocity);
        let shapeless: Vec<usize> =
            members.iter().copied().filter(|&member| velocity(member).is_none()).collect();
        // Spaceships that follow each other share their paths, and need not be one object for that.
        if shapeless.is_empty() && members.iter().all(|&member| velocity(member) == velocity(members[0])) {
            continue;
        }
        let has_ships = members.iter().filter_map(|&member| map.get(member)).any(Group::is_moving);
        if has_ships && try_joining(shapes, &mut map, &shapeless, limit)?
            || try_joining(shapes, &mut map, &members, limit)?
        {
            continue;
        }
        let whole = ship_with_exhaust(shapes, &map, &members, limit)?;
        let members: Vec<usize> = whole.iter().filter_map(|cell| numbers.get(cell).copied()).collect();
        if members.iter().all(|&member| map.get(member).is_some()) {
            try_joining(shapes, &mut map, &members, limit)?;
        }
    }
    *groups = map.into_groups();
    Ok(())
}

/// The cells that some groups would have now, had they always been the spaceship that they turn into. Exhaust
/// can fade without touching its ship again, so no path leads to it; but a ship without it makes more.
fn ship_with_exhaust(
    shapes: &mut ShapeCache,
    map: &GroupMap,
    members: &[usize],
    limit: usize,
) -> Result<Vec<Cell>> {
    let cells = members.iter().filter_map(|&member| map.get(member)).flat_map(Group::cells);
    let time = (4 * limit).min(MAX_EXHAUST_AGE);
    let later = shapes.finder.evolve(cells, time as u64)?;
    if later.is_empty() {
        return Ok(later);
    }
    let ship = shapes.group(later, limit)?;
    if ship.is_moving() { ship.cells_at(-(time as i64), &mut shapes.finder) } else { Ok(Vec::new()) }
}

/// Joins some groups if they repeat together, and says whether they do.
fn try_joining(shapes: &mut ShapeCache, map: &mut GroupMap, members: &[usize], limit: usize) -> Result<bool> {
    if members.is_empty() {
        return Ok(false);
    }
    let cells = members.iter().filter_map(|&member| map.get(member)).flat_map(Group::cells);
    let joint = shapes.group(cells, limit)?;
    let repeats = joint.shape.is_some();
    if repeats {
        map.replace(members, joint);
    }
    Ok(repeats)
}
