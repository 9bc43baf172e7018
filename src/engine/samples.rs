//! Rules and cells with many states, for the engines' tests.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::geometry::Cell;
use crate::grid::Grid;
use crate::rule::chance::Outcome;
use crate::rule::{Diagram, Kind, Label, OWN_CELL, Rule};
use crate::tree::{Planes, StateCanvas, mix};

pub(super) const MOORE: &[usize] = &[0, 1, 2, 3, 5, 6, 7, 8, OWN_CELL];
pub(super) const VON_NEUMANN: &[usize] = &[OWN_CELL, 1, 3, 5, 7];

pub(super) fn rule_of(diagram: Diagram) -> Rule {
    Rule::new(Kind::Diagram(diagram), Label::default())
}

/// A lopsided rule that leaves empty space empty. `outcome` takes a random word and the cell's own state.
fn scrambled(seed: u64, states: usize, cells: &[usize], outcome: impl Fn(u64, u8) -> Outcome) -> Diagram {
    // Many states would make the summaries too many, so the own state is kept only where they are few.
    let read = |&(digest, own): &(u64, u8), cell: usize, state: u8| {
        let digest = if state == 0 {
            digest
        } else {
            1 + mix(mix(seed, digest << 4 | cell as u64), state.into()) % 23
        };
        (digest, if cell == OWN_CELL && states < 10 { state } else { own })
    };
    let finish = |&(digest, own): &(u64, u8)| {
        Ok(if digest == 0 { 0.into() } else { outcome(mix(mix(seed, digest), own.into()), own) })
    };
    Diagram { seed, ..Diagram::fold(states, cells, (0, 0), read, finish).unwrap() }
}

/// Nearly every cell changes in every generation.
pub(super) fn chaotic(seed: u64, states: usize, cells: &[usize]) -> Diagram {
    scrambled(seed, states, cells, |word, _| ((word % states as u64) as u8).into())
}

/// Most cells stay as they are, so rows fall asleep and are woken.
pub(super) fn sluggish(seed: u64, states: usize, cells: &[usize]) -> Diagram {
    scrambled(seed, states, cells, |word, own| {
        if word % 7 == 0 { ((word >> 8) % states as u64) as u8 } else { own }.into()
    })
}

/// Cells stay as they are, but for a few that change now and then.
pub(super) fn by_chance(seed: u64, states: usize, cells: &[usize]) -> Diagram {
    scrambled(seed, states, cells, |word, own| {
        let [first, second] = [8, 16].map(|shift| Outcome::from(((word >> shift) % states as u64) as u8));
        let either = Outcome::Chance(u64::MAX / 2, Box::new([first, second]));
        if word % 5 == 0 { Outcome::Chance(u64::MAX / 8, Box::new([either, own.into()])) } else { own.into() }
    })
}

/// Every cell takes the state of one other cell of its block.
pub(super) fn drift(states: usize, from: usize) -> Diagram {
    let read = |&kept: &u8, cell, state| if cell == from { state } else { kept };
    Diagram::fold(states, MOORE, 0, read, |&state| Ok(state)).unwrap()
}

/// Each cell goes to the next state, or to the one after by a chance of `threshold` in 2^64.
pub(super) fn clock(states: u8, threshold: Option<u64>) -> Diagram {
    let finish = |&own: &u8| {
        let [next, after] = [1, 2].map(|by| Outcome::from((own + by) % states));
        Ok(threshold.map_or(next.clone(), |threshold| Outcome::Chance(threshold, Box::new([after, next]))))
    };
    Diagram::fold(states.into(), &[OWN_CELL], 0, |_, _, state| state, finish).unwrap()
}

pub(super) fn planes_of(cells: impl IntoIterator<Item = (Cell, u8)>) -> Planes {
    let mut canvas = StateCanvas::default();
    let distinct: std::collections::BTreeMap<_, _> = cells.into_iter().collect();
    distinct.into_iter().for_each(|(cell, state)| canvas.set(cell, state).unwrap());
    canvas.finish().unwrap()
}

/// Random cells with random states, 0 among them. An endless side has them within `reach` of the origin.
pub(super) fn scatter(seed: u64, states: usize, grid: Grid, reach: i64) -> impl Iterator<Item = (Cell, u8)> {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    std::iter::repeat_with(move || {
        let mut below = |count: i64| (random.next_u64() % count as u64) as i64;
        let [x, y] = [grid.width(), grid.height()].map(|side| match side {
            Some(side) => below(side),
            None => below(2 * reach) - reach,
        });
        ((x, y), below(states as i64) as u8)
    })
}
