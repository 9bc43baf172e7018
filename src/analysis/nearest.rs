//! Finding the groups that are nearest to a cell, without looking at all of them.

use rustc_hash::FxHashMap;
use smallvec::SmallVec;

use super::shape::Group;
use crate::geometry::Cell;

/// Groups are filed under the squares of this side that their cells are in.
const SQUARE: i64 = 16;

/// Up to this many groups, looking at all of them is quicker than filing them.
const FEW: usize = 64;

/// Among more than a few groups, those beyond this distance are no neighbours.
const MAX_RADIUS: i64 = 256;

/// Groups under numbers that stay the same while others come and go.
pub(super) struct GroupMap {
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
    use crate::analysis::cycle::CycleFinder;
    use crate::analysis::shape::ShapeCache;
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
