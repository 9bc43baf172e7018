//! The solver on large and scattered questions, and its limits, through the public API.
#![cfg(feature = "solver")]

use std::time::Duration;

use lifebox::{Budget, ErrorKind, Pattern, PeriodicSearch, PredecessorOptions};

#[test]
fn a_small_pattern_is_found_in_a_large_box() {
    for (width, height, symmetry) in [(60, 60, "C1"), (41, 31, "D4X"), (30, 21, "D2-")] {
        let search = PeriodicSearch::new(width, height).with_period(2).with_symmetry(symmetry);
        let found = search.solve().unwrap().unwrap();
        assert!(
            found.population() < 30 && found.evolve(1).unwrap() != found && found.evolve(2).unwrap() == found
        );
    }
}

#[test]
fn scattered_and_distant_cells_have_predecessors() {
    let glider: Pattern = "glider".parse().unwrap();
    let apart = glider.union(&glider.shift(1_000_000, 1_000_000).unwrap()).unwrap();
    for target in [apart, glider.shift(1i128 << 100, 0).unwrap(), Pattern::default()] {
        let found = target.predecessor(&PredecessorOptions::new()).unwrap().unwrap();
        assert_eq!(found.evolve(1).unwrap(), target);
        assert!(!target.is_orphan().unwrap());
    }
}

#[test]
fn a_search_keeps_to_its_budget() {
    let endless = PeriodicSearch::new(40, 40).with_period(19);
    let stop = |budget: Budget, search: &PeriodicSearch| budget.run(|| search.solve()).unwrap_err();
    assert_eq!(
        stop(Budget::new().with_timeout(Duration::from_millis(50)), &endless).kind(),
        ErrorKind::TimeLimit
    );
    let vast = PeriodicSearch::new(u64::MAX, u64::MAX).with_period(u64::MAX);
    assert_eq!(stop(Budget::new(), &vast).kind(), ErrorKind::MemoryLimit);
    let unlimited = Budget::new().with_max_memory(u64::MAX);
    assert!(stop(unlimited, &PeriodicSearch::new(2000, 2000)).to_string().contains("at most"));
}
