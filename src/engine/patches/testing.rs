//! Checking an engine against the plain one.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use crate::budget::Budget;
use crate::engine::kernel::Simd;
use crate::engine::plain;
use crate::engine::progress::Progress;
use crate::engine::running::Running;
use crate::grid::Grid;
use crate::int::Int;
use crate::rule::Rule;
use crate::tree::{Planes, StateCanvas};

/// Seeded random numbers.
pub(in crate::engine) struct Dice(Xoshiro256PlusPlus);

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
pub(in crate::engine) fn agrees_with_plain(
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
            expected = plain::step(&expected, rule, grid, &generation).unwrap();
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
