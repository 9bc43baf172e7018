//! Every engine, on every instruction set that this machine has, against a naive oracle.

use std::collections::BTreeSet;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::two_state::TwoState;
use crate::budget::Budget;
use crate::engine::Algorithm;
use crate::engine::dense::{Dense, Layout};
use crate::engine::kernel::{BATCH, Kernel, Simd};
use crate::engine::progress::Progress;
use crate::engine::testing::block_rule;
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::int::Int;
use crate::rule::{Rule, Table};
use crate::tree::Tree;

type Cells = BTreeSet<Cell>;

/// A rule's own table. It is read without B0, so that it owes nothing to how a board handles that.
fn table_of(text: &str) -> Table {
    let mut table = block_rule(&text.replace("B0", "B")).stored_table(false);
    table[0] = text.starts_with("B0");
    table
}

/// Steps the true cells by the rule's own table. Under B0 the background lives too, so a board shows the
/// cells that differ from it; beyond a dead edge there is only background.
struct Oracle {
    table: Table,
    grid: Grid,
    background: bool,
    shown: Cells,
}

impl Oracle {
    fn new(rule: &str, grid: Grid, shown: Cells) -> Self {
        let table = table_of(rule);
        // A background that would come alive and stay so is alive from the start.
        Self { table, grid, background: table[0] && table[511], shown }
    }

    fn step(&mut self) {
        let range = |side: Option<i64>, along: fn(&Cell) -> i64| match side {
            Some(side) => 0..side,
            None => {
                let all = || self.shown.iter().map(along);
                all().min().unwrap_or(0) - 1..all().max().unwrap_or(0) + 2
            }
        };
        let (xs, ys) = (range(self.grid.width(), |cell| cell.0), range(self.grid.height(), |cell| cell.1));
        let is_alive = |cell| {
            self.background != self.grid.across_edge(cell).is_some_and(|cell| self.shown.contains(&cell))
        };
        let columns: Vec<Vec<bool>> = (xs.start - 1..=xs.end)
            .map(|x| (ys.start - 1..=ys.end).map(|y| is_alive((x, y))).collect())
            .collect();
        self.background = self.table[if self.background { 511 } else { 0 }];
        let is_shown = |&(x, y): &Cell| {
            let (left, top) = ((x - xs.start) as usize, (y - ys.start) as usize);
            let block = (0..9).fold(0, |bits, i| bits << 1 | usize::from(columns[left + i % 3][top + i / 3]));
            self.table[block] != self.background
        };
        self.shown = xs.clone().flat_map(|x| ys.clone().map(move |y| (x, y))).filter(is_shown).collect();
    }
}

const RULES: [&str; 7] =
    ["B3/S23", "B36/S125", "B2n3/S23-q", "B2/S34H", "B03/S23", "B013a/S2-i5", "B0123478/S01234678"];

/// Steps a soup by uneven amounts, with an edit after some of them.
fn agrees_with_oracle(grid: &str, algorithm: Algorithm) {
    let grid: Grid = grid.parse().unwrap();
    for (seed, rule) in (0..).zip(RULES) {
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
        let mut oracle = Oracle::new(rule, grid, (0..count).map(|_| random_cell()).collect());
        let mut universes: Vec<_> = Simd::supported()
            .map(|simd| {
                let mut universe = TwoState::new(
                    Tree::from_cells(oracle.shown.iter().copied()).unwrap(),
                    block_rule(rule),
                    grid,
                );
                universe.kernel.simd = simd;
                (universe, Int::default())
            })
            .collect();
        let mut generation = 0;
        for steps in [1, 2, 1, 8, 35, 3] {
            for _ in 0..steps {
                oracle.step();
                generation += 1;
            }
            let edit = (steps % 2 == 0).then(&mut random_cell);
            oracle.shown = &oracle.shown ^ &edit.into_iter().collect();
            let expected = &oracle.shown;
            for (universe, at) in &mut universes {
                universe.advance(&mut Progress::new(at, &steps.into()), algorithm).unwrap();
                edit.into_iter().for_each(|cell| universe.toggle(cell));
                let context = format!("{rule} on {grid} at {generation} with {:?}", universe.kernel.simd);
                assert_eq!(*at, generation);
                assert_eq!(universe.population(), expected.len() as i64, "{context}");
                assert!(expected.iter().take(50).all(|&cell| universe.get(cell)), "{context}");
                assert_eq!(
                    universe.tree().cells().unwrap().into_iter().collect::<Cells>(),
                    *expected,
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
fn streamlife_agrees() {
    agrees_with_oracle("plane", Algorithm::StreamLife);
}

#[test]
fn tori_agree() {
    for grid in ["1x9", "2x7", "3x3", "63x5", "64x4", "65x13", "7x200", "513x3", "1024x3"] {
        agrees_with_oracle(grid, Algorithm::Dense);
    }
}

#[test]
fn wide_tori_agree() {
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

/// Steps a soup in every layout: each number of lanes to a slice, with one band, and with bands between
/// two others. The ghosts are deep and the slabs low, as they are on a large board.
fn every_layout_agrees(grids: &[&str]) {
    // Parity rules carry a wrong cell everywhere. The second tells east from west and north from south.
    let lopsided = Rule::from_fn(|block| [0, 1, 2, 3, 5, 8].iter().fold(false, |odd, &i| odd ^ block[i]));
    let rules = ["B1357/S02468", &lopsided.to_string(), "B3/S23", "B0357/S1347"];
    for (grid, rule) in grids.iter().flat_map(|grid| rules.map(|rule| (grid, rule))) {
        let grid: Grid = grid.parse().unwrap();
        let (width, height) = (grid.width().unwrap_or(40), grid.height().unwrap_or(40));
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let cells = (0..width).flat_map(|x| (0..height).map(move |y| (x, y)));
        let mut oracle = Oracle::new(rule, grid, cells.filter(|_| random.next_u64() % 2 == 0).collect());
        let tree_of = |oracle: &Oracle| Tree::from_cells(oracle.shown.iter().copied()).unwrap();
        let start = tree_of(&oracle);
        let stages = [1, 13, 7].map(|steps| {
            (0..steps).for_each(|_| oracle.step());
            (steps, tree_of(&oracle))
        });
        for (simd, bands) in Simd::supported().flat_map(|simd| [(simd, 1), (simd, 3), (simd, 4)]) {
            let lanes = simd.width() / 64;
            for slice_lanes in (0..=lanes.ilog2()).map(|power| 1 << power) {
                let lowest_slice = height as usize / (lanes / slice_lanes * bands);
                if lowest_slice == 0 {
                    continue;
                }
                let choose = |size, has_deep_ghosts| Layout {
                    depth: if has_deep_ghosts { lowest_slice.min(11) } else { 1 },
                    slab: BATCH * (1 + bands % 3),
                    ..Layout::new(size, lanes, slice_lanes, bands, has_deep_ghosts)
                };
                let kernel = Kernel { simd, ..Kernel::new(block_rule(rule)) };
                let mut dense = Dense::with_layout(&start, kernel, grid, false, choose).unwrap();
                let context = format!("{rule} on {grid} with {simd:?}, {bands} bands, {slice_lanes} lanes");
                // Threads are slow to meet on a busy machine, so mostly one steps all the bands in turn.
                let threads = if (rule, bands, slice_lanes) == (rules[0], 3, lanes) && simd == Simd::best() {
                    3
                } else {
                    1
                };
                for (steps, expected) in &stages {
                    Budget::new().with_threads(threads).run(|| dense.advance(&mut { *steps })).unwrap();
                    assert_eq!(Int::from(dense.population()), expected.population(), "{context}");
                    assert!(dense.to_tree() == *expected, "{context}");
                }
            }
        }
    }
}

#[test]
fn every_layout_agrees_on_tori() {
    every_layout_agrees(&[
        "T1,33",
        "T64,32",
        "T131,67",
        "T577,13",
        "T193+70,35",
        "T130,37-5",
        "T0,34",
        "T70,0",
    ]);
}

#[test]
fn every_layout_agrees_with_dead_edges() {
    every_layout_agrees(&["P1,33", "P128,32", "P131,67", "P577,13", "P0,34", "P70,0"]);
}

#[test]
fn every_layout_agrees_with_twisted_edges() {
    every_layout_agrees(&[
        "K131*,67",
        "K322*+1,13",
        "K130,37*",
        "K9,140*+1",
        "K5,2*+1",
        "C133,35",
        "C7,1",
        "S67",
        "S1",
    ]);
}

/// The bits that are not cells go on changing, and must not hide a cycle; a moved glider is no cycle.
#[test]
fn a_board_matches_its_snapshot_when_its_cells_do() {
    let glider = Tree::from_cells([(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)]).unwrap();
    for simd in Simd::supported() {
        let kernel = Kernel { simd, ..Kernel::new(block_rule("B3/S23")) };
        let mut dense = Dense::new(&glider, kernel, Grid::torus(67, 67).unwrap(), false).unwrap();
        let start = dense.snapshot();
        for generation in 1..=2 * 4 * 67 {
            dense.advance(&mut 1).unwrap();
            assert_eq!(dense.matches(&start), generation % (4 * 67) == 0, "{generation} with {simd:?}");
        }
    }
}
