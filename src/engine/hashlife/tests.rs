//! HashLife's collections and edits, streams that pass, graze and hit each other, and more threads than cores.

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Barrier};
use std::time::Instant;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::arena::set::{Numbers, Set};
use super::leap::VISITS_PER_CHECK;
use super::streams::lanes::Heading;
use super::streams::never_meet;
use super::{HashLife, LeafRule, Streams};
use crate::budget::Budget;
use crate::engine::bytes::lookup::Lookup;
use crate::engine::kernel::Kernel;
use crate::engine::testing::{self, MOORE, planes_of, rule_of, scatter};
use crate::error::ErrorKind;
use crate::grid::Grid;
use crate::pattern::Pattern;
use crate::rule::Rule;
use crate::tree::{Planes, Tree};

const LEAPS: [u32; 7] = [4, 0, 3, 3, 1, 5, 2];

fn oracle(start: &Planes, rule: &Rule) -> Planes {
    let generations = LEAPS.iter().map(|exponent| 1 << exponent).sum();
    (0..generations).fold(start.clone(), |planes, _| {
        testing::step_plainly(&planes, rule, Grid::plane(), &0.into()).unwrap()
    })
}

/// Takes the leaps in `tight` with a fraction of the memory that `roomy` comes to, so it has to collect.
fn leap_in_little_memory<R: LeafRule>(roomy: &mut HashLife<R>, tight: &mut HashLife<R>, leaps: &[u32]) {
    leaps.iter().for_each(|&exponent| assert!(roomy.leap(exponent, false, None).unwrap()));
    tight.arena.max_bytes = roomy.arena.bytes() / 3;
    leaps.iter().for_each(|&exponent| assert!(tight.leap(exponent, false, None).unwrap()));
    assert_eq!(roomy.collections, 0);
    assert!(tight.collections >= 2, "{} collections", tight.collections);
    assert!(tight.arena.bytes() <= tight.arena.max_bytes);
}

fn loaded(lookup: &Arc<Lookup>, planes: &Planes) -> HashLife<Arc<Lookup>> {
    let mut hashlife = HashLife::new(lookup.clone());
    hashlife.load(planes).unwrap();
    hashlife
}

fn loaded_bits(rule: &str, cells: &Tree, streams: Streams) -> HashLife {
    let mut hashlife = HashLife::new(Kernel::new(rule.parse::<Rule>().unwrap().block().unwrap().clone()));
    hashlife.set_streams(streams);
    hashlife.load(cells).unwrap();
    hashlife
}

#[test]
fn two_states_come_through_collections() {
    let rule = Rule::life();
    let start = planes_of(scatter(1, 2, Grid::plane(), 30).take(3000));
    let [mut roomy, mut tight] = [(); 2].map(|()| loaded_bits("B3/S23", start.occupied(), Streams::Never));
    leap_in_little_memory(&mut roomy, &mut tight, &LEAPS.repeat(10));
    let expected = (0..10).fold(start, |planes, _| oracle(&planes, &rule));
    assert_eq!([&roomy.export(), &tight.export()], [expected.occupied(); 2]);
}

#[test]
fn many_states_come_through_collections() {
    let diagram = testing::chaotic(1, 6, MOORE);
    let lookup = Arc::new(Lookup::new(diagram.clone()).unwrap());
    let start = planes_of(scatter(1, 6, Grid::plane(), 5).take(60));
    let [mut roomy, mut tight] = [(); 2].map(|()| loaded(&lookup, &start));
    leap_in_little_memory(&mut roomy, &mut tight, &LEAPS);
    assert_eq!([&roomy.export(), &tight.export()], [&oracle(&start, &rule_of(diagram)); 2]);
}

#[test]
fn squares_taken_one_at_a_time_give_the_same() {
    let start = planes_of(scatter(1, 2, Grid::plane(), 30).take(3000));
    let mut hashlife = loaded_bits("B3/S23", start.occupied(), Streams::Always);
    hashlife.is_cramped = true;
    LEAPS.iter().for_each(|&exponent| assert!(hashlife.leap(exponent, false, None).unwrap()));
    assert_eq!(&hashlife.export(), oracle(&start, &Rule::life()).occupied());
}

#[test]
fn cells_that_outgrow_the_arena_are_an_error() {
    let lookup = Arc::new(Lookup::new(testing::chaotic(1, 6, MOORE)).unwrap());
    let start = planes_of(scatter(1, 6, Grid::plane(), 5).take(60));
    let mut hashlife = loaded(&lookup, &start);
    hashlife.arena.max_bytes = 1 << 17;
    assert_eq!(hashlife.leap(20, false, None).unwrap_err().kind(), ErrorKind::MemoryLimit);
    assert_eq!(hashlife.export(), start);
}

#[test]
fn what_was_learnt_outlasts_an_edit() {
    let lookup = Arc::new(Lookup::new(testing::chaotic(2, 4, MOORE)).unwrap());
    let start = planes_of(scatter(2, 4, Grid::plane(), 5).take(60));
    let mut hashlife = loaded(&lookup, &start);
    assert!(hashlife.leap(6, false, None).unwrap());
    let end = hashlife.export();
    hashlife.load(&end.with_state((0, 0), 3)).unwrap();
    hashlife.load(&start).unwrap();
    // With no time at all, only a leap that is known can be finished.
    let past = Some(std::time::Instant::now());
    assert!(!loaded(&lookup, &start).leap(6, false, past).unwrap());
    assert!(hashlife.leap(6, false, past).unwrap());
    assert_eq!(hashlife.export(), end);
}

/// Two streams of so many ships at uneven distances, which head for each other in lanes `offset` apart.
fn passing_streams(ship: &str, ships: i64, offset: i64, seed: u64) -> Pattern {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let ship: Pattern = ship.parse().unwrap();
    let corner = |ship: &Pattern| ship.tree.rect().map(|rect| (rect.x, rect.y)).unwrap();
    let ((x, y), (next_x, next_y)) = (corner(&ship), corner(&ship.evolve(4).unwrap()));
    let (dx, dy) = ((next_x - x).signum(), (next_y - y).signum());
    let mut cells = Vec::new();
    for (sign, (across_x, across_y)) in [(1, (0, 0)), (-1, if dy == 0 { (0, offset) } else { (offset, 0) })] {
        let mut behind = 20;
        for _ in 0..ships {
            let phase = ship.evolve(random.next_u64() % 4).unwrap().cells().unwrap();
            let place = |(x, y)| (sign * (x - dx * behind) + across_x, sign * (y - dy * behind) + across_y);
            cells.extend(phase.into_iter().map(place));
            behind += 12 + (random.next_u64() % 20) as i64;
        }
    }
    Pattern::from_cells(cells).unwrap()
}

fn after(rule: &str, start: &Tree, streams: Streams, leaps: &[u32]) -> HashLife {
    let mut hashlife = loaded_bits(rule, start, streams);
    leaps.iter().for_each(|&exponent| assert!(hashlife.leap(exponent, false, None).unwrap()));
    hashlife
}

#[test]
fn streams_meet_exactly_where_they_do_in_one_layer() {
    for (ship, rule) in [("glider", "B3/S23"), ("lwss", "B3/S23"), ("glider", "B36/S23")] {
        let (mut passed, mut hit) = (0, 0);
        for offset in -16..=16 {
            let start = passing_streams(ship, 3, offset, offset as u64).rotate(90 * offset).unwrap().tree;
            let leaps = [(offset & 3) as u32, 5, 7, 2, 6];
            let [apart, together] = [Streams::Always, Streams::Never]
                .map(|streams| after(rule, &start, streams, &leaps).export());
            assert_eq!(apart, together, "{ship} at {offset} under {rule}");
            *(if apart.population() < start.population().to_f64() as i64 / 2 {
                &mut hit
            } else {
                &mut passed
            }) += 1;
        }
        assert!(passed > 0 && hit > 0, "{ship}: {passed} passed and {hit} hit");
    }
}

#[test]
fn gliders_are_known_to_pass_from_just_beyond_each_others_reach() {
    let south: Pattern = ".O.\n..O\nOOO".parse().unwrap();
    let lanes = |ship: &Pattern| -> Vec<i64> {
        (0..4).flat_map(|n| ship.evolve(n).unwrap().cells().unwrap()).map(|(x, y)| x - y).collect()
    };
    for offset in -12..=12 {
        let north = south.rotate(180).unwrap().shift(14 + offset, 14).unwrap();
        let gap =
            lanes(&south).iter().flat_map(|a| lanes(&north).into_iter().map(move |b| (a - b).abs())).min();
        let mut hashlife = loaded_bits("B3/S23", &south.tree, Streams::Always);
        let (first, level) = (hashlife.root, hashlife.level);
        hashlife.load(&north.tree).unwrap();
        assert_eq!(hashlife.level, level);
        let HashLife { arena, rule, root, .. } = &mut hashlife;
        let answer = arena
            .write(|writer| never_meet(writer, rule, [first, *root], level, &mut { Heading::SECOND_LAYER }));
        assert_eq!(answer.ok(), Some(gap > Some(4)), "at {offset}");
    }
}

#[test]
fn streams_go_on_after_being_exported_and_loaded() {
    let start = passing_streams("glider", 20, 24, 3).tree;
    let mut apart = after("B3/S23", &start, Streams::Always, &[8, 9]);
    let halfway = apart.export();
    apart.load(&halfway).unwrap();
    assert!(apart.leap(9, false, None).unwrap());
    assert_eq!(apart.export(), after("B3/S23", &start, Streams::Never, &[8, 10]).export());
}

#[test]
fn a_stream_hits_what_stands_in_the_other_layer() {
    let block: Pattern = "block".parse().unwrap();
    for x in 0..40 {
        let start =
            passing_streams("glider", 5, 24, 7).union(&block.at(x - 130, -120).unwrap()).unwrap().tree;
        let [apart, together] = [Streams::Always, Streams::Never]
            .map(|streams| after("B3/S23", &start, streams, &[5, 9]).export());
        assert_eq!(apart, together, "a block at {x}");
    }
}

#[test]
fn long_streams_are_found_and_take_far_less_work_apart() {
    for (ship, degrees) in [("glider", 0), ("glider", 90), ("lwss", 0)] {
        let start = passing_streams(ship, 1000, 30, 1).rotate(degrees).unwrap();
        let leaps = [5, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
        let mut apart = after("B3/S23", &start.tree, Streams::Always, &leaps);
        let mut found = after("B3/S23", &start.tree, Streams::WhereItPays, &leaps);
        assert!(found.layering.parts_streams(), "{ship} turned by {degrees}");
        assert_eq!(found.export(), apart.export());
        if degrees == 0 && ship == "glider" {
            let mut together = after("B3/S23", &start.tree, Streams::Never, &leaps);
            assert_eq!(together.export(), apart.export());
            assert!(together.visits > 3 * apart.visits, "{} and {}", together.visits, apart.visits);
        }
    }
}

#[test]
fn streams_stay_together_while_the_time_goes_elsewhere() {
    let soups =
        (0..150).map(|n| Pattern::soup(&n.to_string(), "C1").unwrap().at(9000 + n % 15 * 60, n / 15 * 60));
    let start =
        soups.fold(passing_streams("glider", 20, 30, 1), |all, soup| all.union(&soup.unwrap()).unwrap());
    let hashlife = after("B3/S23", &start.tree, Streams::WhereItPays, &[5, 6, 7, 8, 9, 10, 11]);
    assert!(hashlife.layering.next_look() > 1 << 15 && !hashlife.layering.parts_streams());
}

const THREADS: usize = 9;

fn leap_alone_and_shared<R: LeafRule>(alone: &mut HashLife<R>, shared: &mut HashLife<R>, leaps: &[u32]) {
    (alone.forced_threads, shared.forced_threads) = (Some(1), Some(THREADS as u64));
    Budget::new().with_threads(THREADS).run(|| leap_in_little_memory(alone, shared, leaps));
}

#[test]
fn threads_agree_with_one_through_collections() {
    for (seed, streams) in (0..).zip([Streams::Never, Streams::Always].repeat(3)) {
        let soup = planes_of(scatter(seed, 2, Grid::plane(), 60).take(9000));
        let start = soup.occupied().union(&passing_streams("glider", 30, 24, seed).tree).unwrap();
        let [mut alone, mut shared] = [(); 2].map(|()| loaded_bits("B3/S23", &start, streams));
        leap_alone_and_shared(&mut alone, &mut shared, &[9, 3, 10, 0, 9]);
        assert_eq!(shared.export(), alone.export());
    }
}

#[test]
fn threads_agree_with_one_on_many_states() {
    for seed in 1..4 {
        let lookup = Arc::new(Lookup::new(testing::chaotic(seed, 6, MOORE)).unwrap());
        let start = planes_of(scatter(seed, 6, Grid::plane(), 5).take(60));
        let [mut alone, mut shared] = [(); 2].map(|()| loaded(&lookup, &start));
        leap_alone_and_shared(&mut alone, &mut shared, &LEAPS);
        assert_eq!(shared.export(), alone.export());
    }
}

#[test]
fn a_leap_that_threads_were_stopped_in_can_be_taken_again() {
    const STOPS: u64 = 3;
    let start = planes_of(scatter(3, 2, Grid::plane(), 500).take(625_000));
    let [mut alone, mut shared] = [(); 2].map(|()| loaded_bits("B3/S23", start.occupied(), Streams::Never));
    (alone.forced_threads, shared.forced_threads) = (Some(1), Some(THREADS as u64));
    // Each thread does some work before it sees a deadline, and again whenever the arena grows. The leap must be far longer.
    let work_of_stops = STOPS * THREADS as u64 * VISITS_PER_CHECK;
    assert!(alone.leap(11, false, None).unwrap() && alone.visits > 15 * work_of_stops, "{}", alone.visits);

    let budget = Budget::new().with_threads(THREADS);
    budget.run(|| {
        (0..STOPS).for_each(|_| assert!(!shared.leap(11, false, Some(Instant::now())).unwrap()));
        budget.interrupt();
        assert!(shared.leap(11, false, None).is_err());
    });
    assert_eq!(&shared.export(), start.occupied());
    // The collector would take a claim that was left behind for a square.
    assert!(shared.visits >= STOPS * VISITS_PER_CHECK && shared.collect_keeping(&[], true).is_ok());
    assert!(budget.run(|| shared.leap(11, false, None)).unwrap());
    assert_eq!(shared.export(), alone.export());
}

/// The hashes are so poor that every thread wants the same few slots.
#[test]
fn threads_that_add_the_same_items_get_the_same_numbers() {
    const ITEMS: u64 = 1500;
    let mut set = Set::<[AtomicU64; 1]>::new();
    let mut filler = ITEMS..;
    while set.items.len() < 8 * ITEMS as usize {
        let key = filler.next().unwrap();
        if set.add(&[key], (key as u32).wrapping_mul(0x9e37_79b9), &mut Numbers::Alone).is_err() {
            assert!(set.grow_if_full(usize::MAX).is_ok());
        }
    }
    let start = Barrier::new(THREADS);
    let add_all = || {
        let mut numbers = Numbers::Reserved(0..0);
        start.wait();
        (0..ITEMS).map(|key| set.add(&[key], (key as u32 % 4) << 30, &mut numbers).ok().unwrap()).collect()
    };
    let seen: [Vec<u32>; THREADS] = std::thread::scope(|scope| {
        [(); THREADS].map(|()| scope.spawn(add_all)).map(|one| one.join().unwrap())
    });
    assert!(seen.iter().all(|numbers| *numbers == seen[0]));
    assert_eq!(seen[0].iter().collect::<std::collections::HashSet<_>>().len(), ITEMS as usize);
}
