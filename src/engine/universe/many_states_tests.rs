//! The engines for diagrams, and the choice among engines, against the plain oracle.

use super::many_states::ManyStates;
use crate::budget::Budget;
use crate::engine::Algorithm;
use crate::engine::progress::Progress;
use crate::engine::testing::{self, MOORE, VON_NEUMANN, planes_of, rule_of, scatter};
use crate::error::{ErrorKind, Result};
use crate::grid::Grid;
use crate::int::Int;
use crate::rule::Rule;
use crate::tree::Planes;

const FINITE: [&str; 15] = [
    "1x1",
    "2x35",
    "32x32",
    "33x5",
    "70x66",
    "P33,40",
    "T40+5,9",
    "T35,34-33",
    "K37*,8",
    "K34*+1,33",
    "K13,36*+1",
    "C35,33",
    "C1,3",
    "S2",
    "S41",
];
const ENDLESS: [&str; 5] = ["T0,7", "T33,0", "P9,0", "P0,34", "plane"];

fn rules_without_chance(seed: u64) -> Vec<Rule> {
    let diagrams = [
        testing::chaotic(seed, 3, MOORE),
        testing::chaotic(seed, 256, VON_NEUMANN),
        testing::sluggish(seed, 2, &[8, 4, 0]),
        testing::sluggish(seed, 9, MOORE),
        testing::drift(29, [0, 1, 2, 3, 5, 6, 7, 8][seed as usize % 8]),
    ];
    diagrams.into_iter().map(rule_of).chain(["34/2-a3/5".parse().unwrap()]).collect()
}

fn advance(
    cells: &mut ManyStates,
    generation: &mut Int,
    count: impl Into<Int>,
    algorithm: Algorithm,
) -> Result<()> {
    cells.advance(&mut Progress::new(generation, &count.into()), algorithm)
}

fn oracle(start: &Planes, rule: &Rule, grid: Grid, generations: std::ops::Range<i64>) -> Planes {
    generations
        .fold(start.clone(), |planes, at| testing::step_plainly(&planes, rule, grid, &at.into()).unwrap())
}

/// Steps a soup by uneven amounts, on each number of threads, with edits in between.
fn agrees_with_oracle(seed: u64, rule: &Rule, grid: Grid, algorithm: Algorithm) {
    let mut random = scatter(seed, rule.states(), grid, 6);
    let area = grid.width().unwrap_or(12) * grid.height().unwrap_or(12);
    let count = [area, area / 8, 6][seed as usize % 3];
    let mut expected = planes_of(random.by_ref().take(count as usize));
    let (mut cells, mut generation) = (ManyStates::new(expected.clone(), rule.clone(), grid), Int::default());
    for (steps, threads) in [(1, 1), (2, 2), (1, 1), (12, 3), (3, 1)] {
        let start = generation.to_i64().unwrap();
        expected = oracle(&expected, rule, grid, start..start + steps);
        Budget::new()
            .with_threads(threads)
            .run(|| advance(&mut cells, &mut generation, steps, algorithm))
            .unwrap();
        assert_eq!(generation, start + steps);
        for (cell, state) in random.by_ref().take(if steps % 2 == 0 { 3 } else { 0 }) {
            expected = expected.with_state(cell, state);
            cells.set_state(cell, state);
        }
        let context = format!("seed {seed} and {} states on {grid} at {generation}", rule.states());
        assert_eq!(cells.population(), expected.occupied().population(), "{context}");
        assert_eq!(cells.population_of(1).unwrap(), expected.layer(1).unwrap().population(), "{context}");
        assert!(
            random.by_ref().take(20).all(|(cell, _)| cells.state(cell) == expected.state(cell)),
            "{context}"
        );
        assert_eq!(*cells.planes(), expected, "{context}");
    }
}

#[test]
fn every_grid_agrees() {
    for (seed, grid) in (0..).zip(FINITE.iter().chain(&ENDLESS)) {
        let grid: Grid = grid.parse().unwrap();
        let algorithm = if grid.is_plane() { Algorithm::Tiles } else { Algorithm::Dense };
        let mut rules = rules_without_chance(seed);
        rules.push(rule_of(testing::by_chance(seed, 4, VON_NEUMANN)));
        (seed..).zip(rules).for_each(|(seed, rule)| agrees_with_oracle(seed, &rule, grid, algorithm));
    }
}

#[test]
fn rules_that_stir_empty_space_agree() {
    for (seed, grid) in (0..).zip(FINITE) {
        let rule = rule_of(testing::clock(5, (seed % 2 == 0).then_some(u64::MAX / 3)));
        agrees_with_oracle(seed, &rule, grid.parse().unwrap(), Algorithm::Auto);
    }
}

#[test]
fn hashlife_and_auto_agree() {
    for (seed, algorithm) in (0..6).zip([Algorithm::HashLife, Algorithm::Auto].into_iter().cycle()) {
        rules_without_chance(seed)
            .iter()
            .for_each(|rule| agrees_with_oracle(seed, rule, Grid::plane(), algorithm));
    }
}

/// A lone cell wakes each block that it enters, whichever way the edges join.
#[test]
fn a_drifting_cell_crosses_every_edge() {
    for grid in ["T34+5,3", "T3,34-2", "K34*+1,3", "K3,33*", "C34,5", "S33", "T0,2"] {
        let grid: Grid = grid.parse().unwrap();
        for from in [0, 1, 2, 3, 5, 6, 7, 8] {
            let (rule, start) = (rule_of(testing::drift(3, from)), planes_of([((1, 0), 2)]));
            let mut cells = ManyStates::new(start.clone(), rule.clone(), grid);
            advance(&mut cells, &mut Int::default(), 70, Algorithm::Auto).unwrap();
            assert_eq!(*cells.planes(), oracle(&start, &rule, grid, 0..70), "from {from} on {grid}");
        }
    }
}

#[test]
fn the_plane_is_crossed_beyond_64_bits() {
    let start = planes_of(scatter(1, 200, Grid::plane(), 5).take(30));
    let far: Int = "2^100".parse::<Int>().unwrap() + 77.into();
    for algorithm in [Algorithm::HashLife, Algorithm::Auto] {
        let mut cells = ManyStates::new(start.clone(), rule_of(testing::drift(200, 0)), Grid::plane());
        let mut generation = Int::default();
        for count in [far.clone(), 3.into()] {
            advance(&mut cells, &mut generation, count, algorithm).unwrap();
            assert_eq!(*cells.planes(), start.shift(&generation, &generation).unwrap());
        }
        assert_eq!(generation, &far + &3.into());
    }
}

#[test]
fn a_grid_that_repeats_skips_whole_cycles() {
    let (grid, rule) = (Grid::torus(35, 6).unwrap(), rule_of(testing::drift(4, 0)));
    let start = planes_of(scatter(2, 4, grid, 0).take(50));
    let (mut cells, mut generation) = (ManyStates::new(start.clone(), rule.clone(), grid), Int::default());
    advance(&mut cells, &mut generation, (210_i128 << 90) + 11, Algorithm::Auto).unwrap();
    assert_eq!(generation, Int::from((210_i128 << 90) + 11));
    assert_eq!(*cells.planes(), oracle(&start, &rule, grid, 0..11));
}

/// Two cells come back to the same states again and again, and yet their future differs.
#[test]
fn chance_skips_no_cycles() {
    let (grid, rule) = (Grid::torus(2, 1).unwrap(), rule_of(testing::clock(3, Some(u64::MAX / 2))));
    let (mut cells, mut generation) =
        (ManyStates::new(Planes::default(), rule.clone(), grid), Int::default());
    let mut expected = Planes::default();
    for start in [0, 3000, 6000] {
        advance(&mut cells, &mut generation, 3000, Algorithm::Auto).unwrap();
        expected = oracle(&expected, &rule, grid, start..start + 3000);
        assert_eq!(*cells.planes(), expected);
    }
}

#[test]
fn a_step_that_is_stopped_rests_at_a_whole_generation() {
    let rule = rule_of(testing::chaotic(3, 5, MOORE));
    let start = planes_of(scatter(3, 5, Grid::plane(), 8).take(200));
    for algorithm in [Algorithm::Tiles, Algorithm::HashLife, Algorithm::Auto] {
        let (mut cells, mut generation) =
            (ManyStates::new(start.clone(), rule.clone(), Grid::plane()), Int::default());
        let budget = Budget::new().with_threads(2).with_timeout(std::time::Duration::from_millis(20));
        let stopped =
            budget.run(|| advance(&mut cells, &mut generation, 1_u64 << 40, algorithm)).unwrap_err();
        assert_eq!(stopped.kind(), ErrorKind::TimeLimit);
        let mut unbroken = ManyStates::new(start.clone(), rule.clone(), Grid::plane());
        advance(&mut unbroken, &mut Int::default(), &generation + &1.into(), Algorithm::Tiles).unwrap();
        advance(&mut cells, &mut generation, 1, algorithm).unwrap();
        assert_eq!(cells.planes(), unbroken.planes(), "{algorithm}");
    }
}

#[test]
fn what_cannot_run_is_refused_and_nothing_is_lost() {
    let (stirring, chancy) = (rule_of(testing::clock(3, None)), rule_of(testing::by_chance(1, 4, MOORE)));
    let ranged: Rule = "R2,C0,M0,S2..3,B3..4,NM".parse().unwrap();
    for (rule, grid, state, algorithm, words) in [
        (&stirring, "plane", 1, Algorithm::Auto, "needs a finite grid"),
        (&stirring, "T0,9", 1, Algorithm::Auto, "needs a finite grid"),
        (&stirring, "2000000000x2000000000", 1, Algorithm::Auto, "torus under this rule needs"),
        (&stirring, "9x9", 3, Algorithm::Auto, "has no state 3"),
        (&chancy, "plane", 1, Algorithm::HashLife, "cannot run a rule that depends on chance"),
        (&ranged, "plane", 1, Algorithm::HashLife, "cannot run Larger than Life"),
    ] {
        let start = planes_of([((1, 1), state)]);
        let (mut cells, mut generation) =
            (ManyStates::new(start.clone(), rule.clone(), grid.parse().unwrap()), 0.into());
        let message = advance(&mut cells, &mut generation, 5, algorithm).unwrap_err().to_string();
        assert!(message.contains(words), "{message}");
        assert_eq!((cells.planes(), generation), (&start, 0.into()));
    }
}
