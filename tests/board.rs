//! The library's public API, against a naive oracle and plain sets of cells.

use std::collections::BTreeSet;

use lifebox::{Algorithm, Board, Budget, ErrorKind, Grid, Int, Pattern};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};

type Cells = BTreeSet<(i64, i64)>;

fn pattern(text: &str) -> Pattern {
    text.parse().unwrap()
}

fn cells_of(pattern: &Pattern) -> Cells {
    pattern.cells().unwrap().into_iter().collect()
}

/// One generation, cell by cell, on a torus or on the plane.
fn naive_step(cells: &Cells, (birth, survival): (u16, u16), torus: Option<(i64, i64)>) -> Cells {
    let wrap = |(x, y): (i64, i64)| {
        torus.map_or((x, y), |(width, height)| (x.rem_euclid(width), y.rem_euclid(height)))
    };
    let block = |(x, y): (i64, i64)| (0..9).map(move |index| wrap((x + index % 3 - 1, y + index / 3 - 1)));
    let lives = |&cell: &(i64, i64)| {
        let alive = cells.contains(&cell);
        let neighbours = block(cell).filter(|other| cells.contains(other)).count() - usize::from(alive);
        (if alive { survival } else { birth }) >> neighbours & 1 == 1
    };
    cells.iter().copied().flat_map(block).collect::<Cells>().into_iter().filter(lives).collect()
}

fn some_cells() -> impl Strategy<Value = Cells> {
    prop::collection::btree_set((-70..70i64, -70..70i64), 0..120)
}

proptest! {
    #![proptest_config(Config { cases: 48, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_rule_steps_as_the_oracle_does(
        soup in prop::collection::btree_set((0..12i64, 0..12i64), 20..70),
        (birth, survival) in prop_oneof![Just((8u16, 12u16)), (0..256u16, 0..512u16).prop_map(|(birth, survival)| (birth << 1, survival))],
        torus in prop::option::of((12..90i64, 12..30i64)),
        steps in prop::collection::vec(0..9, 1..4),
    ) {
        let digits = |counts: u16| (0..9).filter(|count| counts >> count & 1 == 1).map(|count| count.to_string()).collect::<String>();
        let mut board = Board::with_grid(torus.map_or(Ok(Grid::plane()), |(width, height)| Grid::torus(width, height))?)?;
        board.set_rule(format!("B{}/S{}", digits(birth), digits(survival)).parse()?);
        board.paste(&Pattern::from_cells(soup.iter().copied())?)?;
        let mut expected = soup;
        for count in steps {
            board.step(count)?;
            expected = (0..count).fold(expected, |cells, _| naive_step(&cells, (birth, survival), torus));
            prop_assert_eq!(board.population(), expected.len() as i64);
            prop_assert_eq!(&cells_of(&board.snapshot()), &expected);
        }
    }

    #[test]
    fn algebra_matches_plain_sets(a in some_cells(), b in some_cells(), (dx, dy) in (-200..200i64, -200..200i64)) {
        let (p, q) = (Pattern::from_cells(a.clone())?, Pattern::from_cells(b.clone())?);
        prop_assert_eq!(cells_of(&p.union(&q)?), &a | &b);
        prop_assert_eq!(cells_of(&p.difference(&q)?), &a - &b);
        prop_assert_eq!(cells_of(&p.intersection(&q)?), &a & &b);
        prop_assert_eq!(cells_of(&p.symmetric_difference(&q)?), &a ^ &b);
        let moved = |times: (i64, i64)| a.iter().map(move |(x, y)| (x + times.0 * dx, y + times.1 * dy));
        prop_assert_eq!(cells_of(&p.shift(dx, dy)?), moved((1, 1)).collect());
        prop_assert_eq!(cells_of(&p.tile(3, 2, dx, dy)?), (0..6).flat_map(|n| moved((n % 3, n / 3))).collect());
        let inside = a.iter().copied().filter(|(x, y)| (dx / 4..dx / 4 + 50).contains(x) && (-9..61).contains(y));
        prop_assert_eq!(cells_of(&p.crop(dx / 4, -9, 50, 70)?), inside.collect());
        prop_assert_eq!(p.rotate(90)?.at(0, 0)?, Pattern::from_cells(a.iter().map(|&(x, y)| (-y, x)))?.at(0, 0)?);
        prop_assert_eq!(p.flip_x()?.bounds(), p.bounds());
        prop_assert_eq!(p.transpose()?.flip_y()?.shift(dx, dy)?.canonical()?, p.canonical()?);
    }
}

#[test]
fn the_engines_agree_on_long_runs() {
    for (rule, generations) in [("B3/S23", 3001), ("B2n3/S23-q", 700), ("B36/S23", 1500), ("B03/S23", 101)] {
        let soups = (0..9)
            .map(|n| Pattern::soup(&n.to_string(), "C2_4").unwrap().at(n % 3 * 70, n / 3 * 70).unwrap());
        let start =
            soups.reduce(|all, soup| all.union(&soup).unwrap()).unwrap().with_rule(rule.parse().unwrap());
        let results = [Algorithm::Auto, Algorithm::Tiles, Algorithm::HashLife].map(|algorithm| {
            let mut board = Board::from_pattern(&start).unwrap();
            board.set_algorithm(algorithm);
            board.step(generations).unwrap();
            board.snapshot()
        });
        assert!(results[0] == results[1] && results[1] == results[2], "{rule}");
    }
}

#[test]
fn threads_change_nothing() {
    let field = Pattern::soup("threads", "D4_+1").unwrap().tile(50, 60, 40, 35).unwrap();
    for grid in ["plane", "2048x2200", "2100x2200", "K2100*,2200"] {
        let results = [1, 2, 3].map(|threads| {
            let mut board = Board::with_grid(grid.parse().unwrap()).unwrap();
            board.paste(&field).unwrap();
            board.set_algorithm(if grid == "plane" { Algorithm::Tiles } else { Algorithm::Dense });
            Budget::new().with_threads(threads).run(|| board.step(130)).unwrap();
            board.snapshot()
        });
        assert!(results.iter().all(|result| *result == results[0]), "{grid}");
    }
}

/// The plane's threads each take a run of tiles; disturbances and counts must cross between the runs.
#[test]
fn threads_agree_while_tiles_sleep_and_wake() {
    let field = Pattern::soup("regions", "C1").unwrap().tile(24, 24, 77, 83).unwrap();
    for rule in ["B3/S23", "B2n3/S23-q"] {
        let run = |threads| {
            let mut board = Board::from_pattern(&field.with_rule(rule.parse().unwrap())).unwrap();
            board.set_algorithm(Algorithm::Tiles);
            let steps = [300, 3, 9, 16, 1, 500].map(|steps| {
                Budget::new().with_threads(threads).run(|| board.step(steps)).unwrap();
                board.population()
            });
            (steps, board.snapshot())
        };
        assert_eq!(run(5), run(1), "{rule}");
    }
}

#[test]
fn quantities_are_exact_beyond_64_bits() {
    let number = |text: &str| text.parse::<Int>().unwrap();
    assert_eq!(pattern("glider").evolve(number("2^100")).unwrap().bounds().unwrap().x, number("2^98"));
    assert_eq!(
        pattern("gosper glider gun").evolve(number("3e30")).unwrap().population(),
        number("5e29") + 36.into()
    );
    let mut torus = Board::new();
    torus.place(&pattern("glider")).unwrap();
    let start = torus.snapshot();
    torus.step(number("15680e20")).unwrap();
    assert_eq!(torus.snapshot(), start);
}

#[test]
fn a_call_that_fails_changes_nothing() {
    let mut board = Board::new();
    board.paste(&pattern("block").at(79, 48).unwrap()).unwrap();
    let before = board.snapshot();
    assert_eq!(cells_of(&before), Cells::from([(0, 0), (79, 0), (0, 48), (79, 48)]));
    assert!(board.place(&pattern("81o!")).unwrap_err().to_string().contains("plane()"));
    assert!(board.set_grid(Grid::torus(10, 10).unwrap()).is_err());
    assert!(board.step(-1).is_err());
    assert_eq!(
        board.set_grid(Grid::torus(2_000_000_000, 2_000_000_000).unwrap()).unwrap_err().kind(),
        ErrorKind::MemoryLimit
    );
    assert_eq!((board.snapshot(), board.grid()), (before, Grid::default()));
}

#[test]
fn budgets_nest_and_keep_to_their_own_runs() {
    let (base, brief) = (Budget::new(), std::time::Duration::from_millis(1));
    let spin = || std::iter::repeat_with(Budget::check).find_map(Result::err).unwrap().kind();
    assert_eq!(base.clone().with_timeout(brief).run(|| Budget::new().run(spin)), ErrorKind::TimeLimit);
    base.interrupt();
    base.run(|| {
        std::thread::scope(|scope| drop(scope.spawn(|| base.clone().with_timeout(brief).run(spin))));
        assert_eq!(Budget::check(), Ok(()));
        base.interrupt();
        assert_eq!(spin(), ErrorKind::Interrupted);
    });
}

#[test]
fn a_cancelled_budget_stops_later_runs_too() {
    let budget = Budget::new();
    budget.clone().cancel();
    for _ in 0..2 {
        assert_eq!(budget.run(Budget::check).unwrap_err().kind(), ErrorKind::Interrupted);
    }
}

#[test]
fn under_b0_a_moved_pattern_keeps_its_phase() {
    let odd = pattern("glider").with_rule("B013/S2".parse().unwrap()).evolve(1).unwrap();
    assert_eq!(odd.shift(0, 0).unwrap().evolve(1).unwrap(), odd.evolve(1).unwrap());
}

#[test]
fn an_interrupted_step_rests_at_a_whole_generation() {
    let start = pattern("x = 2, y = 2, rule = B2/S\n2o$bo!");
    let mut board = Board::from_pattern(&start).unwrap();
    let budget = Budget::new().with_timeout(std::time::Duration::from_millis(30));
    assert_eq!(budget.run(|| board.step(u64::MAX)).unwrap_err().kind(), ErrorKind::TimeLimit);
    assert_eq!(board.snapshot(), start.evolve(board.generation()).unwrap());
}

/// There are enough tiles for each thread to be stopped in the middle of a round.
#[test]
fn interrupted_threads_leave_a_board_that_steps_on() {
    let start = Pattern::soup("stop", "C1").unwrap().tile(128, 128, 64, 64).unwrap();
    let mut board = Board::from_pattern(&start).unwrap();
    board.set_algorithm(Algorithm::Tiles);
    let budget = Budget::new().with_threads(2).with_timeout(std::time::Duration::from_millis(5));
    board.step(1).unwrap();
    for _ in 0..4 {
        assert_eq!(budget.run(|| board.step(u64::MAX)).unwrap_err().kind(), ErrorKind::TimeLimit);
    }
    board.step(20).unwrap();
    assert_eq!(board.snapshot(), start.evolve(board.generation()).unwrap());
}

#[test]
fn a_replicator_has_no_apgcode() {
    let replicator = pattern("2b3o$bo2bo$o3bo$o2bo$3o!").with_rule("HighLife".parse().unwrap());
    assert!(replicator.apgcode().unwrap_err().to_string().contains("and this is a replicator"));
}

#[test]
fn a_pattern_tells_its_grid_and_generation() {
    let pattern: Pattern = "#CXRLE Gen=12\nx = 3, y = 1, rule = B3/S23:T8,8\n3o!".parse().unwrap();
    assert_eq!((pattern.grid(), pattern.generation()), (Some("T8,8".parse().unwrap()), 12.into()));
    let mut board = Board::from_pattern(&pattern).unwrap();
    board.step(3).unwrap();
    assert_eq!((board.snapshot().grid(), board.snapshot().generation()), (pattern.grid(), 15.into()));
    assert_eq!("3o!".parse::<Pattern>().unwrap().grid(), None);
}
