//! HashLife's memory: what the collector keeps, and what outlasts an edit.

mod streams;
mod threads;

use std::sync::Arc;

use super::leaf::LeafRule;
use super::{HashLife, Streams};
use crate::engine::kernel::Kernel;
use crate::engine::lookup::Lookup;
use crate::engine::plain;
use crate::engine::samples::{self, MOORE, planes_of, rule_of, scatter};
use crate::error::ErrorKind;
use crate::grid::Grid;
use crate::rule::Rule;
use crate::tree::{Planes, Tree};

const LEAPS: [u32; 7] = [4, 0, 3, 3, 1, 5, 2];

fn oracle(start: &Planes, rule: &Rule) -> Planes {
    let generations = LEAPS.iter().map(|exponent| 1 << exponent).sum();
    (0..generations)
        .fold(start.clone(), |planes, _| plain::step(&planes, rule, Grid::plane(), &0.into()).unwrap())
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
    let diagram = samples::chaotic(1, 6, MOORE);
    let lookup = Arc::new(Lookup::new(diagram.clone()).unwrap());
    let start = planes_of(scatter(1, 6, Grid::plane(), 5).take(60));
    let [mut roomy, mut tight] = [(); 2].map(|()| loaded(&lookup, &start));
    leap_in_little_memory(&mut roomy, &mut tight, &LEAPS);
    assert_eq!([&roomy.export(), &tight.export()], [&oracle(&start, &rule_of(diagram)); 2]);
}

#[test]
fn cells_that_outgrow_the_arena_are_an_error() {
    let lookup = Arc::new(Lookup::new(samples::chaotic(1, 6, MOORE)).unwrap());
    let start = planes_of(scatter(1, 6, Grid::plane(), 5).take(60));
    let mut hashlife = loaded(&lookup, &start);
    hashlife.arena.max_bytes = 1 << 17;
    assert_eq!(hashlife.leap(20, false, None).unwrap_err().kind(), ErrorKind::MemoryLimit);
    assert_eq!(hashlife.export(), start);
}

#[test]
fn what_was_learnt_outlasts_an_edit() {
    let lookup = Arc::new(Lookup::new(samples::chaotic(2, 4, MOORE)).unwrap());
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
