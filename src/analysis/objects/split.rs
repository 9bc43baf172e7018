//! Splitting a cycle into the most objects that would each do the same alone.
//!
//! Cells that touch, in one generation or from one to the next, are an island. Islands still need
//! each other where one would give birth to a cell that the others crowd out.

use rustc_hash::{FxBuildHasher, FxHashMap};
use smallvec::SmallVec;

use super::cycle::{Cycle, CycleFinder};
use crate::budget;
use crate::error::Result;
use crate::geometry::Cell;
use crate::rule::Table;

/// After this many choices between islands, the first is taken each time.
const MAX_CHOICES: usize = 200;

/// Disjoint sets of numbers.
#[derive(Clone)]
pub(crate) struct Sets(Vec<usize>);

impl Sets {
    pub fn new(count: usize) -> Self {
        Self((0..count).collect())
    }

    /// The least member of a number's set.
    pub fn root(&mut self, mut member: usize) -> usize {
        while self.0[member] != member {
            self.0[member] = self.0[self.0[member]];
            member = self.0[member];
        }
        member
    }

    pub fn join(&mut self, a: usize, b: usize) {
        let (a, b) = (self.root(a), self.root(b));
        self.0[a.max(b)] = a.min(b);
    }

    /// The members of each set that has more than one, in order.
    pub fn joined(&mut self) -> Vec<Vec<usize>> {
        let pairs = (0..self.0.len()).map(|member| (self.root(member), member));
        let mut pairs: Vec<_> = pairs.filter(|(root, member)| root != member).collect();
        pairs.sort_unstable();
        let members =
            |set: &[(usize, usize)]| [set[0].0].into_iter().chain(set.iter().map(|pair| pair.1)).collect();
        pairs.chunk_by(|a, b| a.0 == b.0).map(members).collect()
    }

    /// The first items, sorted into their sets, in their own order.
    pub fn gather<T, Set: Default + Extend<T>>(&mut self, items: impl IntoIterator<Item = T>) -> Vec<Set> {
        let (mut sets, mut place_of) = (Vec::<Set>::with_capacity(32), Vec::with_capacity(self.0.len()));
        for (index, item) in items.into_iter().enumerate() {
            let root = self.root(index);
            place_of.push(if root == index { sets.len() } else { place_of[root] });
            if root == index {
                sets.push(Set::default());
            }
            sets[place_of[index]].extend([item]);
        }
        sets
    }
}

/// Each live neighbour's number, and its bit in the 3×3 block.
type Neighbours = SmallVec<[(usize, usize); 3]>;

/// A dead cell that stays dead.
struct Gap<'a> {
    table: &'a Table,
    neighbours: Neighbours,
}

impl Gap<'_> {
    /// If some set alone would give birth here: that set, and the others that stop it.
    fn dependence(&self, sets: &mut Sets) -> Option<(usize, Vec<usize>)> {
        let mut blocks = SmallVec::<[(usize, usize); 8]>::new();
        for &(cell, bit) in &self.neighbours {
            let root = sets.root(cell);
            match blocks.iter_mut().find(|(set, _)| *set == root) {
                Some((_, block)) => *block |= bit,
                None => blocks.push((root, bit)),
            }
        }
        blocks.sort_unstable();
        let &(dependent, _) = blocks.iter().find(|&&(_, block)| self.table[block])?;
        Some((dependent, blocks.iter().map(|&(set, _)| set).filter(|&set| set != dependent).collect()))
    }
}

/// The cells of each object in the cycle's first phase. `wrap` brings a place onto the grid.
pub(crate) fn objects(
    cycle: &Cycle,
    finder: &CycleFinder,
    wrap: impl Fn(Cell) -> Cell,
) -> Result<Vec<Vec<Cell>>> {
    let table = |time: usize| &finder.tables[usize::from((time % 2 == 1) != finder.odd_generation)];
    let mut sets = Sets::new(cycle.phases.iter().map(Vec::len).sum());
    let (mut gaps, mut first) = (Vec::new(), 0);
    for (time, phase) in cycle.phases.iter().enumerate() {
        let (next, next_first, shift) = match cycle.phases.get(time + 1) {
            Some(next) => (next, first + phase.len(), (0, 0)),
            None => (&cycle.phases[0], 0, cycle.shift),
        };
        let mut seen_from =
            FxHashMap::<Cell, Neighbours>::with_capacity_and_hasher(6 * phase.len(), FxBuildHasher);
        for (index, &(x, y)) in phase.iter().enumerate() {
            budget::check()?;
            for (dx, dy) in finder.rule.neighbours().chain([(0, 0)]) {
                seen_from
                    .entry(wrap((x - dx, y - dy)))
                    .or_default()
                    .push((first + index, 1 << (4 - dx - 3 * dy)));
            }
        }
        for (place, neighbours) in seen_from {
            let now = phase.binary_search(&place).map(|index| first + index);
            match next
                .binary_search(&wrap((place.0 - shift.0, place.1 - shift.1)))
                .map(|index| next_first + index)
                .or(now)
            {
                Ok(cell) => neighbours.iter().for_each(|&(neighbour, _)| sets.join(cell, neighbour)),
                Err(_) if neighbours.len() > finder.fewest_parents => {
                    gaps.push(Gap { table: table(time), neighbours })
                }
                Err(_) => {}
            }
        }
        first += phase.len();
    }
    let mut finest = satisfy(&gaps, sets, cycle.phases[0].len(), &mut { MAX_CHOICES })?;
    Ok(finest.gather(cycle.phases[0].iter().copied()))
}

/// Joins as few sets as it can, so that none depends on another.
fn satisfy(gaps: &[Gap<'_>], mut sets: Sets, cells: usize, choices: &mut usize) -> Result<Sets> {
    loop {
        let (mut open, mut joined) = (None, false);
        for gap in gaps {
            budget::check()?;
            match gap.dependence(&mut sets) {
                Some((dependent, others)) if others.len() == 1 || *choices == 0 => {
                    sets.join(dependent, others[0]);
                    joined = true;
                }
                dependence => open = open.or(dependence),
            }
        }
        match open {
            _ if joined => {}
            None => return Ok(sets),
            Some((dependent, others)) => {
                *choices -= 1;
                let mut best = (0, sets.clone());
                for other in others {
                    let mut trial = sets.clone();
                    trial.join(dependent, other);
                    let mut trial = satisfy(gaps, trial, cells, choices)?;
                    let count = (0..cells).filter(|&cell| trial.root(cell) == cell).count();
                    if count > best.0 {
                        best = (count, trial);
                    }
                }
                return Ok(best.1);
            }
        }
    }
}
