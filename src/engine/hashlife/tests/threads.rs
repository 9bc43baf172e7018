//! The shared arena under contention: more threads than cores, from the first square, in little memory.

use std::sync::atomic::AtomicU64;
use std::sync::{Arc, Barrier};
use std::time::Instant;

use super::streams::passing_streams;
use super::{LEAPS, leap_in_little_memory, loaded, loaded_bits};
use crate::budget::Budget;
use crate::engine::hashlife::set::{Numbers, Set};
use crate::engine::hashlife::{HashLife, LeafRule, Streams};
use crate::engine::lookup::Lookup;
use crate::engine::samples::{self, MOORE, planes_of, scatter};
use crate::grid::Grid;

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
        let lookup = Arc::new(Lookup::new(samples::chaotic(seed, 6, MOORE)).unwrap());
        let start = planes_of(scatter(seed, 6, Grid::plane(), 5).take(60));
        let [mut alone, mut shared] = [(); 2].map(|()| loaded(&lookup, &start));
        leap_alone_and_shared(&mut alone, &mut shared, &LEAPS);
        assert_eq!(shared.export(), alone.export());
    }
}

#[test]
fn a_leap_that_threads_were_stopped_in_can_be_taken_again() {
    // Each thread does some work before it sees a deadline, so the leap must be far longer than that.
    let start = planes_of(scatter(3, 2, Grid::plane(), 160).take(64_000));
    let [mut alone, mut shared] = [(); 2].map(|()| loaded_bits("B3/S23", start.occupied(), Streams::Never));
    shared.forced_threads = Some(THREADS as u64);
    let budget = Budget::new().with_threads(THREADS);
    budget.run(|| {
        (0..5).for_each(|_| assert!(!shared.leap(11, false, Some(Instant::now())).unwrap()));
        budget.interrupt();
        assert!(shared.leap(11, false, None).is_err());
    });
    assert_eq!(&shared.export(), start.occupied());
    // The collector would take a claim that was left behind for a square.
    assert!(shared.visits > 5 * 64 && shared.collect_keeping(&[], true).is_ok());
    assert!(budget.run(|| shared.leap(11, false, None)).unwrap() && alone.leap(11, false, None).unwrap());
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
