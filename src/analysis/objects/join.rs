//! Joining groups of cells that need each other. A join is kept only if the cells repeat together.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::contact;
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
pub(crate) enum Failure {
    /// Try it with all the rest, and then stop.
    GiveUp,
    GoOn,
}

/// Joins each group that does not repeat to the neighbours that it needs. Returns whether all then do.
pub(crate) fn neighbours(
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
pub(crate) fn touching(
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
pub(crate) fn machines(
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

/// Groups are filed under the squares of this side that their cells are in.
const SQUARE: i64 = 16;

/// Up to this many groups, looking at all of them is quicker than filing them.
const FEW: usize = 64;

/// Among more than a few groups, those beyond this distance are no neighbours.
const MAX_RADIUS: i64 = 256;

/// Groups under numbers that stay the same while others come and go. It finds the nearest without looking at all.
struct GroupMap {
    slots: Vec<Option<Group>>,
    by_square: FxHashMap<Cell, SmallVec<[usize; 2]>>,
    /// How many slots are in `by_square`.
    filed: usize,
}

impl GroupMap {
    pub fn new(groups: Vec<Group>) -> Self {
        Self { slots: groups.into_iter().map(Some).collect(), by_square: FxHashMap::default(), filed: 0 }
    }

    pub fn into_groups(self) -> Vec<Group> {
        self.slots.into_iter().flatten().collect()
    }

    pub fn get(&self, number: usize) -> Option<&Group> {
        self.slots[number].as_ref()
    }

    /// The numbers of the groups that pass a test.
    pub fn select(&self, test: impl Fn(&Group) -> bool) -> Vec<usize> {
        (0..self.slots.len()).filter(|&number| self.get(number).is_some_and(&test)).collect()
    }

    /// Puts one group, with a new number, in place of some.
    pub fn replace(&mut self, members: &[usize], joint: Group) {
        members.iter().for_each(|&member| self.slots[member] = None);
        self.slots.push(Some(joint));
    }

    /// Up to `count` groups, by the distance of their closest cell and then by number.
    pub fn nearest(&mut self, (x, y): Cell, count: usize) -> Vec<usize> {
        let mut radius = SQUARE;
        while self.slots.len() > FEW && (2 * radius / SQUARE).pow(2) < self.slots.len() as i64 {
            self.file_new_groups();
            let squares = |at: i64| (at - radius).div_euclid(SQUARE)..=(at + radius).div_euclid(SQUARE);
            let around = squares(x).flat_map(|column| squares(y).map(move |row| (column, row)));
            let mut numbers: Vec<usize> =
                around.filter_map(|square| self.by_square.get(&square)).flatten().copied().collect();
            numbers.sort_unstable();
            numbers.dedup();
            let nearest = self.nearest_among(numbers, (x, y), radius, count);
            if nearest.len() == count || radius >= MAX_RADIUS {
                return nearest;
            }
            radius *= 2;
        }
        self.nearest_among(0..self.slots.len(), (x, y), i64::MAX, count)
    }

    fn nearest_among(
        &self,
        numbers: impl IntoIterator<Item = usize>,
        (x, y): Cell,
        radius: i64,
        count: usize,
    ) -> Vec<usize> {
        let distance =
            |number| self.get(number)?.cells().map(|cell| (cell.0 - x).abs().max((cell.1 - y).abs())).min();
        let ranked = numbers.into_iter().filter_map(|number| Some((distance(number)?, number)));
        let mut ranked: Vec<_> = ranked.filter(|&(distance, _)| distance <= radius).collect();
        ranked.sort_unstable();
        ranked.into_iter().take(count).map(|(_, number)| number).collect()
    }

    fn file_new_groups(&mut self) {
        for (number, slot) in self.slots.iter().enumerate().skip(self.filed) {
            for (x, y) in slot.iter().flat_map(Group::cells) {
                let numbers = self.by_square.entry((x.div_euclid(SQUARE), y.div_euclid(SQUARE))).or_default();
                if numbers.last() != Some(&number) {
                    numbers.push(number);
                }
            }
        }
        self.filed = self.slots.len();
    }
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::analysis::objects::cycle::CycleFinder;
    use crate::analysis::objects::shape::ShapeCache;
    use crate::rule::Rule;

    #[test]
    fn the_squares_give_what_a_look_at_every_group_gives() {
        let mut shapes = ShapeCache::new(CycleFinder::new(&Rule::default(), false).unwrap());
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut cell = move || (random.random_range(-300..300), random.random_range(-300..300));
        let mut pair = || shapes.group([cell(), cell()], 0).unwrap();
        let mut map = GroupMap::new((0..400).map(|_| pair()).collect());
        for _ in 0..150 {
            let joint = pair();
            let nearest = map.nearest(joint.origin, 5);
            assert_eq!(nearest, map.nearest_among(0..map.slots.len(), joint.origin, i64::MAX, 5));
            map.replace(&nearest[..3], joint);
        }
    }
}
