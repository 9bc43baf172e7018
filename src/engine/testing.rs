//! For the engines' tests: a plain oracle, rules and cells with many states, and a comparison of the two.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Running;
use super::kernel::Simd;
use super::progress::Progress;
use crate::budget::Budget;
use crate::error::Result;
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::int::Int;
use crate::rule::chance::{self, Outcome};
use crate::rule::{BlockRule, Diagram, Kind, Label, OWN_CELL, Ranged, Rule};
use crate::tree::{Planes, StateCanvas, mix};

/// One generation of any rule on any grid, a cell at a time.
pub(crate) fn step_plainly(planes: &Planes, rule: &Rule, grid: Grid, generation: &Int) -> Result<Planes> {
    let number = |block: [u8; 9]| block.iter().fold(0, |bits, &state| bits << 1 | usize::from(state == 1));
    match rule.kind() {
        Kind::Block(rule) => {
            let table = rule.stored_table(generation.is_odd());
            step_blocks(planes, grid, |_, block| table[number(block)].into())
        }
        Kind::Generations(rule) => {
            let table = rule.base.stored_table(false);
            step_blocks(planes, grid, |_, block| rule.next(block[OWN_CELL], table[number(block)]))
        }
        Kind::Ranged(rule) => step_ranged(planes, rule, grid, generation.is_odd()),
        Kind::Diagram(rule) => {
            let key = chance::key(rule.seed, generation);
            step_blocks(planes, grid, |cell, block| rule.resolve(rule.result(&block), key, cell))
        }
    }
}

fn step_blocks(planes: &Planes, grid: Grid, next: impl Fn(Cell, [u8; 9]) -> u8) -> Result<Planes> {
    let mut states = FxHashMap::default();
    planes.for_each_cell(|cell, state| {
        states.insert(cell, state);
        Ok(())
    })?;
    let block = |(x, y): Cell| {
        std::array::from_fn::<_, 9, _>(|i| grid.across_edge((x + i as i64 % 3 - 1, y + i as i64 / 3 - 1)))
    };
    let candidates: FxHashSet<Cell> = match grid.size() {
        Some((width, height)) => (0..width).flat_map(|x| (0..height).map(move |y| (x, y))).collect(),
        None => states.keys().copied().flat_map(block).flatten().collect(),
    };
    let state = |cell: Option<Cell>| cell.and_then(|cell| states.get(&cell)).copied().unwrap_or(0);
    let mut canvas = StateCanvas::default();
    candidates.into_iter().try_for_each(|cell| canvas.set(cell, next(cell, block(cell).map(state))))?;
    canvas.finish()
}

fn step_ranged(planes: &Planes, rule: &Ranged, grid: Grid, odd_generation: bool) -> Result<Planes> {
    rule.check_grid(grid)?;
    let (shape, outcomes, mut states) = (rule.shape(), rule.outcomes(odd_generation), FxHashMap::default());
    let mut candidates: FxHashSet<Cell> = FxHashSet::default();
    planes.for_each_cell(|(x, y), state| {
        states.insert((x, y), state);
        candidates.extend(shape.offsets().filter_map(|(dx, dy)| grid.locate((x + dx, y + dy))));
        Ok(())
    })?;
    if let Some((width, height)) = grid.size() {
        candidates.extend((0..width).flat_map(|x| (0..height).map(move |y| (x, y))));
    }
    let state = |cell: Cell| grid.locate(cell).and_then(|cell| states.get(&cell)).copied().unwrap_or(0);
    let (neighbours, mut canvas) = (shape.neighbours().collect::<Vec<_>>(), StateCanvas::default());
    for (x, y) in candidates {
        let down = if shape.is_flipped_at((x, y)) { -1 } else { 1 };
        let weigh =
            |&((dx, dy), weight): &(Cell, i64)| weight * shape.state_weight(state((x + dx, y + down * dy)));
        let total = neighbours.iter().map(weigh).sum();
        let next = match state((x, y)) {
            0 => outcomes.birth.contains(total).into(),
            1 if outcomes.survival.contains(total) => 1,
            state => (usize::from(state) + 1) % rule.states(),
        };
        canvas.set((x, y), next as u8)?;
    }
    canvas.finish()
}

pub(crate) const MOORE: &[usize] = &[0, 1, 2, 3, 5, 6, 7, 8, OWN_CELL];
pub(crate) const VON_NEUMANN: &[usize] = &[OWN_CELL, 1, 3, 5, 7];

pub(crate) fn block_rule(text: &str) -> BlockRule {
    text.parse::<Rule>().unwrap().block().unwrap().clone()
}

pub(crate) fn rule_of(diagram: Diagram) -> Rule {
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
pub(crate) fn chaotic(seed: u64, states: usize, cells: &[usize]) -> Diagram {
    scrambled(seed, states, cells, |word, _| ((word % states as u64) as u8).into())
}

/// Most cells stay as they are, so rows fall asleep and are woken.
pub(crate) fn sluggish(seed: u64, states: usize, cells: &[usize]) -> Diagram {
    scrambled(seed, states, cells, |word, own| {
        if word % 7 == 0 { ((word >> 8) % states as u64) as u8 } else { own }.into()
    })
}

/// Cells stay as they are, but for a few that change now and then.
pub(crate) fn by_chance(seed: u64, states: usize, cells: &[usize]) -> Diagram {
    scrambled(seed, states, cells, |word, own| {
        let [first, second] = [8, 16].map(|shift| Outcome::from(((word >> shift) % states as u64) as u8));
        let either = Outcome::Chance(u64::MAX / 2, Box::new([first, second]));
        if word % 5 == 0 { Outcome::Chance(u64::MAX / 8, Box::new([either, own.into()])) } else { own.into() }
    })
}

/// Every cell takes the state of one other cell of its block.
pub(crate) fn drift(states: usize, from: usize) -> Diagram {
    let read = |&kept: &u8, cell, state| if cell == from { state } else { kept };
    Diagram::fold(states, MOORE, 0, read, |&state| Ok(state)).unwrap()
}

/// Each cell goes to the next state, or to the one after by a chance of `threshold` in 2^64.
pub(crate) fn clock(states: u8, threshold: Option<u64>) -> Diagram {
    let finish = |&own: &u8| {
        let [next, after] = [1, 2].map(|by| Outcome::from((own + by) % states));
        Ok(threshold.map_or(next.clone(), |threshold| Outcome::Chance(threshold, Box::new([after, next]))))
    };
    Diagram::fold(states.into(), &[OWN_CELL], 0, |_, _, state| state, finish).unwrap()
}

pub(crate) fn planes_of(cells: impl IntoIterator<Item = (Cell, u8)>) -> Planes {
    let mut canvas = StateCanvas::default();
    let distinct: std::collections::BTreeMap<_, _> = cells.into_iter().collect();
    distinct.into_iter().for_each(|(cell, state)| canvas.set(cell, state).unwrap());
    canvas.finish().unwrap()
}

/// Random cells with random states, 0 among them. An endless side has them within `reach` of the origin.
pub(crate) fn scatter(seed: u64, states: usize, grid: Grid, reach: i64) -> impl Iterator<Item = (Cell, u8)> {
    let mut dice = Dice::new(seed);
    std::iter::repeat_with(move || {
        let mut below = |count| dice.below(count);
        let [x, y] = [grid.width(), grid.height()].map(|side| match side {
            Some(side) => below(side),
            None => below(2 * reach) - reach,
        });
        ((x, y), below(states as i64) as u8)
    })
}

/// Seeded random numbers.
pub(crate) struct Dice(Xoshiro256PlusPlus);

impl Dice {
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    pub fn below(&mut self, limit: i64) -> i64 {
        (self.0.next_u64() % limit as u64) as i64
    }

    /// Mostly 0 or 1, and often the last.
    fn state(&mut self, rule: &Rule) -> u8 {
        let states = rule.states() as i64;
        [0, 0, 0, 1, 1, 1, self.below(states), states - 1][self.below(8) as usize] as u8
    }
}

/// Steps a soup by the given amounts on every instruction set, with edits in between. Where the grid is
/// endless the soup lies across the corner of four patches.
pub(crate) fn agrees_with_plain(
    (rule, grid): (&Rule, Grid),
    steps: &[u64],
    dice: &mut Dice,
    start: impl Fn(Simd, &Planes) -> Box<dyn Running>,
) {
    let [across, down] = [grid.width(), grid.height()].map(|side| side.map_or(-9..9, |side| 0..side));
    let mut canvas = StateCanvas::default();
    for cell in across.clone().flat_map(|x| down.clone().map(move |y| (x, y))) {
        canvas.set(cell, dice.state(rule)).unwrap();
    }
    let (mut expected, mut generation) = (canvas.finish().unwrap(), Int::from(dice.below(2)));
    let mut engines: Vec<_> = Simd::supported().map(|simd| start(simd, &expected)).collect();
    for &count in steps {
        let first = generation.clone();
        for _ in 0..count {
            expected = step_plainly(&expected, rule, grid, &generation).unwrap();
            generation.0 += 1;
        }
        let mut counts = vec![0; rule.states()];
        let tally = |_, state: u8| {
            counts[usize::from(state)] += 1;
            Ok(())
        };
        expected.for_each_cell(tally).unwrap();
        let cell = (
            across.start + dice.below(across.end - across.start),
            down.start + dice.below(down.end - down.start),
        );
        let edit = (dice.below(2) == 0).then(|| dice.state(rule));
        for (threads, engine) in (1..).zip(&mut engines) {
            let mut reached = first.clone();
            let budget = Budget::new().with_max_memory(u64::MAX).with_threads(threads % 3 + 1);
            budget.run(|| engine.advance(&mut Progress::new(&mut reached, &count.into()))).unwrap();
            assert_eq!(reached, generation);
            assert!(engine.to_planes() == expected, "{rule} on {grid} differs at generation {generation}");
            assert_eq!(engine.count_states().unwrap()[1..], counts[1..]);
            assert_eq!(engine.count_occupied(), Some(counts.iter().sum()));
            assert_eq!(engine.state(cell), expected.state(cell));
            assert!(edit.is_none_or(|state| engine.try_set(cell, state)));
        }
        expected = edit.map_or(expected.clone(), |state| expected.with_state(cell, state));
    }
}
