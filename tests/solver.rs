//! The solver on large and scattered questions, and its limits, through the public API.
#![cfg(feature = "solver")]

use std::ops::ControlFlow;
use std::time::Duration;

use lifebox::{Budget, ErrorKind, Pattern, PeriodicSearch, PredecessorOptions};

#[test]
fn a_small_pattern_is_found_in_a_large_box() {
    for (width, height, symmetry) in
        [(60, 60, "C1"), (41, 31, "D4X"), (30, 21, "D2-"), (50, 40, "D2/"), (40, 41, "C2")]
    {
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

#[test]
fn a_ship_is_found_in_a_box_far_wider_than_it_needs() {
    for (period, dx, dy) in [(3, 0, 1), (3, -1, 0), (4, 2, 0), (4, 1, -1)] {
        for (width, height) in [(40, 40), (200, 24)] {
            let search = PeriodicSearch::new(width, height).with_period(period).with_shift(dx, dy);
            let ship = search.solve().unwrap().unwrap();
            assert_eq!(ship.evolve(period).unwrap(), ship.shift(dx, dy).unwrap());
        }
    }
}

#[test]
fn a_small_pattern_is_found_around_fixed_cells() {
    let row = Pattern::from_cells([(70, 9), (71, 9), (72, 9)]).unwrap();
    let search = PeriodicSearch::new(90, 90).with_period(2);
    let around = search.clone().with_alive(row.clone()).solve().unwrap().unwrap();
    assert!(around.contains(&row).unwrap() && around.population() < 30);
    let beside = search.with_dead(row).solve().unwrap().unwrap();
    assert!(beside.population() < 30);
}

#[test]
fn a_stopped_search_has_handed_over_its_answers() {
    let (budget, mut answers) = (Budget::new(), Vec::new());
    let keep = |answer| {
        answers.push(answer);
        if answers.len() == 5 {
            budget.interrupt();
        }
        ControlFlow::Continue(())
    };
    let search = PeriodicSearch::new(12, 12);
    assert_eq!(
        budget.run(|| search.solve_each(usize::MAX, keep)).unwrap_err().kind(),
        ErrorKind::Interrupted
    );
    assert_eq!(answers, search.solve_all(5).unwrap());
}
