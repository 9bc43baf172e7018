//! Rules that are written as functions.

use lifebox::{Neighborhood, Neighbors, Rule};

#[test]
fn a_function_is_run_only_for_the_cases_that_it_tells_apart() {
    let mut runs = 0;
    let cyclic = |cell: &Neighbors| {
        runs += 1;
        let next = cell.state().wrapping_add(1);
        if cell.count(next) > 0 { next } else { cell.state() }
    };
    Rule::from_states("Cyclic", 256, Neighborhood::Moore, cyclic).unwrap();
    // A thousand trials tell whether a function with many cases has too many.
    assert_eq!(runs, 256 * 9 + 1000);
}

#[test]
fn no_impossible_case_is_asked() {
    let sums_up = |cell: &Neighbors| {
        let north = cell.get(0, -1);
        assert!(cell.count(north) > 0 && cell.count(1) + cell.count(2) == cell.count_alive());
        assert!(cell.count(cell.get(0, 1)) > usize::from(cell.get(0, 1) == north));
        0
    };
    Rule::from_states("Sums", 3, Neighborhood::Moore, sums_up).unwrap();
}

#[test]
fn wrong_functions_are_refused_with_the_cause() {
    let message = |shape, next: &mut dyn FnMut(&Neighbors) -> u8| {
        Rule::from_states("Wrong", 3, shape, next).unwrap_err().to_string()
    };
    assert!(message(Neighborhood::Moore, &mut |cell| cell.state() + 1).contains("gives state 3"));
    assert!(message(Neighborhood::Moore, &mut |cell| cell.count(3) as u8).contains("counts state 3"));
    assert!(message(Neighborhood::VonNeumann, &mut |cell| cell.get(1, 1)).contains("neighborhood"));
    let mut calls = 0;
    let mut changeable = |cell: &Neighbors| {
        calls += 1;
        cell.get(0, calls % 2)
    };
    assert!(message(Neighborhood::Moore, &mut changeable).contains("differently"));
    assert_eq!(
        Rule::from_states("Brian's Brain: 2", 3, Neighborhood::Moore, |_| 0).unwrap().to_string(),
        "Brians-Brain-2"
    );
}
