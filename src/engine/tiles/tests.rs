//! The tile engine against the dense one, and the work that it does.

use std::sync::atomic::Ordering::Relaxed;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::Tiles;
use crate::engine::kernel::{Kernel, Simd};
use crate::engine::testing::block_rule;
use crate::engine::{Algorithm, Universe};
use crate::geometry::Cell;
use crate::grid::Grid;
use crate::int::Int;
use crate::pattern::Pattern;
use crate::tree::Tree;

fn life(tree: &Tree) -> Tiles {
    Tiles::new(tree, Kernel::new(block_rule("B3/S23")), false).unwrap()
}

fn step(tiles: &mut Tiles, mut generations: u64, counting: bool) {
    tiles.advance(&mut generations, counting).unwrap();
}

/// Copies of a pattern, at many different places in their tiles.
fn field(pattern: &str, side: u64) -> Tree {
    let cells = pattern.parse::<Pattern>().unwrap().tree.cells().unwrap();
    let places = (0..side as i64)
        .flat_map(|row| (0..side as i64).map(move |column| (67 * column + row, 71 * row + column)));
    Tree::from_cells(places.flat_map(|(left, top)| cells.iter().map(move |(x, y)| (left + x, top + y))))
        .unwrap()
}

/// Steps by uneven amounts and edits near the corners of tiles, among things of several periods.
#[test]
fn edits_at_any_generation_agree_with_a_torus() {
    let rules = ["B3/S23", "B3/S23", "B36/S23", "B2n3/S23-q", "B0123478/S01234678", "B017/S1"];
    for (seed, rule) in (0..).zip(rules) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut pick = |count: u64| (random.next_u64() % count) as i64;
        let things = ["blinker", "pulsar", "pentadecathlon"].iter().zip(0..);
        let tree = things.fold(Tree::default(), |tree, (name, index)| {
            tree.union(&field(name, 5).shift_by((660 + 22 * index, 660 + 20 * index)).unwrap()).unwrap()
        });
        let mut torus =
            Universe::new(tree.clone().into(), rule.parse().unwrap(), Grid::torus(1728, 1728).unwrap());
        let new = |simd| Tiles::new(&tree, Kernel { simd, ..Kernel::new(block_rule(rule)) }, false).unwrap();
        let (mut planes, mut generation) = (Simd::supported().map(new).collect::<Vec<_>>(), Int::default());
        for turn in 0..90 {
            let steps = if turn == 30 { 320 } else { 1 + pick(5) };
            torus.advance(&mut generation, &steps.into(), Algorithm::Dense).unwrap();
            let (x, y) = (48 * (14 + pick(7)) - 12 + pick(22), 48 * (14 + pick(7)) - 12 + pick(22));
            let edits: Vec<Cell> = (0..pick(7)).map(|_| (x + pick(3), y + pick(3))).collect();
            edits.iter().for_each(|&cell| torus.set_state(cell, 1 - torus.state(cell)));
            for tiles in &mut planes {
                step(tiles, steps as u64, !(30..60).contains(&turn));
                edits.iter().for_each(|&cell| tiles.toggle(cell));
                let context = format!("{rule} at {generation} with {:?}", tiles.kernel.simd);
                assert_eq!(Int::from(tiles.population()), torus.population(), "{context}");
                assert!(tiles.to_tree() == *torus.tree(), "{context}");
            }
        }
    }
}

/// The rows that are left out depend on what neighbours did, so soups straddle tiles, and are edited as they go.
#[test]
fn rules_that_are_stepped_by_rows_agree_with_a_torus() {
    for (seed, rule) in
        (0..).zip(["B3/S2-i34q", "B2i3-a4ct/S23-q5i", "B2-a/S12", "B01c3/S2-a4", "B2o/S2m34H", "W110"])
    {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut pick = |count: u64| (random.next_u64() % count) as i64;
        let tree = Tree::from_cells((0..3000).map(|_| (270 + pick(110), 270 + pick(90)))).unwrap();
        let mut torus =
            Universe::new(tree.clone().into(), rule.parse().unwrap(), Grid::torus(640, 640).unwrap());
        let new = |simd| Tiles::new(&tree, Kernel { simd, ..Kernel::new(block_rule(rule)) }, false).unwrap();
        let (mut planes, mut generation) = (Simd::supported().map(new).collect::<Vec<_>>(), Int::default());
        for _ in 0..10 {
            let (steps, edit) = (1 + pick(24), (270 + pick(110), 270 + pick(90)));
            torus.advance(&mut generation, &steps.into(), Algorithm::Dense).unwrap();
            torus.set_state(edit, 1 - torus.state(edit));
            for tiles in &mut planes {
                step(tiles, steps as u64, false);
                tiles.toggle(edit);
                assert!(
                    tiles.to_tree() == *torus.tree(),
                    "{rule} at {generation} with {:?}",
                    tiles.kernel.simd
                );
            }
        }
    }
}

#[test]
fn an_edit_between_steps_costs_the_same_on_any_plane() {
    let work = |side| {
        let mut tiles = life(&field("blinker", side));
        let edit_and_step = |tiles: &mut Tiles, turn: i64| {
            [(0, 0), (1, 0), (0, 1)].into_iter().for_each(|(x, y)| tiles.toggle((30 + x, 30 + y + 7 * turn)));
            step(tiles, 1, true);
            assert_eq!(tiles.to_tree().population(), Int::from(tiles.population()));
        };
        step(&mut tiles, 17, true);
        (0..8).for_each(|turn| edit_and_step(&mut tiles, turn));
        tiles.work.store(0, Relaxed);
        (8..40).for_each(|turn| edit_and_step(&mut tiles, turn));
        assert_eq!(tiles.population(), 3 * side * side + 4 * 40);
        tiles.work.load(Relaxed)
    };
    let small = work(20);
    assert!(small < 32 * 30, "{small}");
    assert_eq!(work(40), small);
}

#[test]
fn blinkers_sleep_and_other_oscillators_are_replayed() {
    for (name, sleeps) in [("blinker", true), ("pulsar", false), ("pentadecathlon", false)] {
        let mut tiles = life(&field(name, 6));
        step(&mut tiles, 2400, false);
        let before = tiles.to_tree();
        tiles.work.store(0, Relaxed);
        tiles.workers[0].report.stepped = 0;
        step(&mut tiles, 240, false);
        let (updated, stepped) = (tiles.work.load(Relaxed), tiles.workers[0].report.stepped);
        assert_eq!(updated == 0, sleeps, "{name}");
        assert!(100 * stepped <= updated, "{name}: {stepped} of {updated}");
        assert!(tiles.to_tree() == before, "{name}");
    }
}

#[test]
fn a_lone_glider_is_looked_up() {
    let mut tiles = life(&field("glider", 1));
    step(&mut tiles, 8000, false);
    tiles.workers[0].report.stepped = 0;
    step(&mut tiles, 800, false);
    assert_eq!((tiles.population(), tiles.workers[0].report.stepped), (5, 0));
}

/// Ships from far and wide converge on each other and on some blocks, so they fly, land and crash.
#[test]
fn ships_that_leave_the_tiles_do_what_they_would_in_them() {
    for (seed, rule) in (0..).zip(["B3/S23", "B3/S23", "B36/S23", "B2n3/S23-q", "B0123478/S01234678"]) {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let mut pick = |count: u64| (random.next_u64() % count) as i64;
        let glider = [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)];
        let lightweight = [(0, 0), (3, 0), (4, 1), (0, 2), (4, 2), (1, 3), (2, 3), (3, 3), (4, 3)];
        let mut cells = Vec::new();
        for meeting in 0..16 {
            let ((x, y), time) = ((2000 * (meeting % 4 - 2), 2000 * (meeting / 4 - 2)), 200 + pick(500));
            if pick(3) == 0 {
                cells.extend([(x, y), (x + 1, y), (x, y + 1), (x + 1, y + 1)]);
            }
            for (dx, dy) in [(1, 1), (-1, 1), (1, -1), (-1, -1)].into_iter().take(1 + pick(4) as usize) {
                let (ship, back): (&[Cell], _) = if dy == 1 && pick(3) == 0 {
                    (&lightweight, (2 * time, 0))
                } else {
                    (&glider, (time, time))
                };
                let (left, top) = (pick(12) - back.0, pick(12) - back.1);
                cells.extend(ship.iter().map(|cell| (x + dx * (left + cell.0), y + dy * (top + cell.1))));
            }
        }
        let tree = Tree::from_cells(cells).unwrap();
        let [mut plain, mut flown] =
            [(); 2].map(|()| Tiles::new(&tree, Kernel::new(block_rule(rule)), false).unwrap());
        let mut have_flown = false;
        for generations in [3, 1100, 1901, 8, 1204] {
            step(&mut plain, generations, false);
            flown.advance_unseen(&mut { generations }).unwrap();
            have_flown |= flown.ships.are_flying();
            flown.land_ships();
            assert!(flown.to_tree() == plain.to_tree(), "{rule} with seed {seed}");
        }
        assert!(have_flown, "{rule}");
    }
}

#[test]
fn a_glider_that_nothing_can_reach_takes_no_work() {
    let mut tiles = life(&field("glider", 1));
    tiles.advance_unseen(&mut 40_000).unwrap();
    tiles.land_ships();
    assert!(tiles.work.load(Relaxed) < 200);
    assert!(tiles.to_tree() == field("glider", 1).shift_by((10_000, 10_000)).unwrap());
}

#[test]
fn a_still_life_is_not_taken_for_a_ship() {
    let crash =
        [(1, 0), (2, 1), (0, 2), (1, 2), (2, 2)].into_iter().flat_map(|(x, y)| [(x, y), (127 - x, 127 - y)]);
    let mut tiles = life(&Tree::from_cells(crash).unwrap());
    tiles.advance_unseen(&mut 100_000).unwrap();
    assert!(!tiles.ships.are_flying());
    assert_eq!(tiles.population(), 4);
}
