//! Every engine, on every instruction set that this machine has, against a naive oracle.

use std::collections::BTreeSet;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::Algorithm;
use super::kernel::Simd;
use super::progress::Progress;
use super::two_state::TwoState;
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::int::Int;
use crate::rule::{BlockRule, Rule};
use crate::tree::Tree;

type Cells = BTreeSet<Cell>;

fn block_rule(text: &str) -> BlockRule {
    text.parse::<Rule>().unwrap().block().unwrap().clone()
}

fn naive_step(cells: &Cells, rule: &BlockRule, grid: Grid, odd: bool) -> Cells {
    let table = rule.stored_table(odd);
    let block = |(x, y): Cell| (-1..=1).flat_map(move |dy| (-1..=1).map(move |dx| (x + dx, y + dy)));
    let candidates: Cells = match grid.size() {
        Some((width, height)) => (0..width).flat_map(|x| (0..height).map(move |y| (x, y))).collect(),
        None => cells.iter().copied().flat_map(block).filter_map(|cell| grid.across_edge(cell)).collect(),
    };
    let is_alive = |cell| grid.across_edge(cell).is_some_and(|cell| cells.contains(&cell));
    candidates
        .into_iter()
        .filter(|&cell| table[block(cell).fold(0, |bits, cell| bits << 1 | usize::from(is_alive(cell)))])
        .collect()
}

const RULES: [&str; 7] =
    ["B3/S23", "B36/S125", "B2n3/S23-q", "B2/S34H", "B03/S23", "B013a/S2-i5", "B0123478/S01234678"];

/// Steps a soup by uneven amounts, with an edit after some of them.
fn agrees_with_oracle(grid: &str, algorithm: Algorithm) {
    let grid: Grid = grid.parse().unwrap();
    for (seed, rule) in (0..).zip(RULES) {
        let rule = block_rule(rule);
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut random_cell = || {
            let mut pick = |side: Option<i64>| {
                side.map_or((random.next_u64() % 24) as i64 - 12, |side| {
                    (random.next_u64() % side as u64) as i64
                })
            };
            (pick(grid.width()), pick(grid.height()))
        };
        let count = grid.width().unwrap_or(24) * grid.height().unwrap_or(24) / 2 + 1;
        let mut expected: Cells = (0..count).map(|_| random_cell()).collect();
        let mut universes: Vec<_> = Simd::supported()
            .map(|simd| {
                let mut universe =
                    TwoState::new(Tree::from_cells(expected.iter().copied()).unwrap(), rule.clone(), grid);
                universe.kernel.simd = simd;
                (universe, Int::default())
            })
            .collect();
        let mut generation = 0;
        for steps in [1, 2, 1, 8, 35, 3] {
            for _ in 0..steps {
                expected = naive_step(&expected, &rule, grid, generation % 2 == 1);
                generation += 1;
            }
            let edit = (steps % 2 == 0).then(&mut random_cell);
            expected = &expected ^ &edit.into_iter().collect();
            for (universe, at) in &mut universes {
                universe.advance(&mut Progress::new(at, &steps.into()), algorithm).unwrap();
                edit.into_iter().for_each(|cell| universe.toggle(cell));
                let context = format!("{rule} on {grid} at {generation} with {:?}", universe.kernel.simd);
                assert_eq!(*at, generation);
                assert_eq!(universe.population(), expected.len() as i64, "{context}");
                assert!(expected.iter().take(50).all(|&cell| universe.get(cell)), "{context}");
                assert_eq!(
                    universe.tree().cells().unwrap().into_iter().collect::<Cells>(),
                    expected,
                    "{context}"
                );
            }
        }
    }
}

#[test]
fn tiles_agree() {
    agrees_with_oracle("plane", Algorithm::Tiles);
}

/// Long enough for tiles to fall asleep and be woken, and for gliders to cross between them.
#[test]
fn tiles_agree_with_a_torus_on_long_runs() {
    for (seed, rule) in
        (0..).zip(["B3/S23", "B3/S23", "B36/S23", "B2n3/S23-q", "B0123478/S01234678", "B017/S1"])
    {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut pick = |count: u64| (random.next_u64() % count) as i64;
        let patches: Vec<Cell> = (0..12).map(|_| (700 + pick(200), 700 + pick(200))).collect();
        let tree =
            Tree::from_cells(patches.iter().cycle().take(900).map(|(x, y)| (x + pick(12), y + pick(12))))
                .unwrap();
        let run = |grid: Grid, algorithm, simd| {
            let (mut universe, mut generation) =
                (TwoState::new(tree.clone(), block_rule(rule), grid), Int::default());
            universe.kernel.simd = simd;
            [300, 5, 9, 380].map(|steps| {
                universe.advance(&mut Progress::new(&mut generation, &steps.into()), algorithm).unwrap();
                (universe.population(), universe.tree().clone())
            })
        };
        let expected = run(Grid::torus(1600, 1600).unwrap(), Algorithm::Dense, Simd::best());
        for simd in Simd::supported() {
            assert_eq!(run(Grid::plane(), Algorithm::Tiles, simd), expected, "{rule} with {simd:?}");
        }
    }
}

#[test]
fn hashlife_agrees() {
    agrees_with_oracle("plane", Algorithm::HashLife);
}

#[test]
fn tori_agree() {
    for grid in ["1x9", "2x7", "3x3", "63x5", "64x4", "65x13", "7x200", "513x3", "1024x3"] {
        agrees_with_oracle(grid, Algorithm::Dense);
    }
}

#[test]
fn woven_tori_agree() {
    for grid in ["3072x1", "4096x2"] {
        agrees_with_oracle(grid, Algorithm::Dense);
    }
}

#[test]
fn other_grids_agree() {
    for grid in ["P20,9", "T12+5,9", "T12,9-2", "K13*,8", "K13,8*+1", "C11,9", "S10", "T0,7", "P9,0"] {
        agrees_with_oracle(grid, Algorithm::Dense);
    }
}
