//! Larger than Life: its spellings, its grids, and figures that are known otherwise.

use std::time::Duration;

use lifebox::{Board, Budget, ErrorKind, Pattern, Rule};

use crate::{rule, under};

#[test]
fn a_rule_keeps_its_notation() {
    for (text, spelling) in [
        ("R5,C2,M1,S34..58,B34..45,NM", "R5,C0,M1,S34..58,B34..45,NM"),
        ("5,34,45,34,58", "R5,C0,M1,S34..58,B34..45,NM"),
        ("R5,C2,S33-57,B34-45,NM", "R5,C0,S33-57,B34-45"),
        ("R2,C9,S7,2,3,3-4,B3-3,Nx", "R2,C9,S2-4,7,B3,NX"),
        ("R1,C1,S,B", "R1,C0,S,B"),
        ("R1,C3,S2,B3,NW11110111f,012h", "R1,C3,S2,B3,NW11110111F,012H"),
        ("R2,C0,S2-3,B3,N@891891L", "R2,C0,S2-3,B3,N@891891L"),
    ] {
        assert_eq!(rule(text).to_string(), spelling);
        assert!(rule(spelling) == rule(text), "{text}");
    }
}

#[test]
fn rules_are_equal_when_they_act_alike() {
    let life = rule("R1,C0,S2-3,B3");
    for text in [
        "1,3,3,3,4",
        "R1,C2,M0,S2..3,B3..3,NC",
        "R1,C2,S2,3,B3,N@ffL",
        "R1,C2,S4-5,B3,NW111121111,01",
        "R2,C2,S2-3,B3,N@0399c0",
    ] {
        assert!(rule(text) == life, "{text}");
    }
    for text in ["R1,C3,S2-3,B3", "R2,C0,S2-3,B3", "R1,C0,S2-3,B3,NH", "R1,C0,S2-3,B3,NW111101111,02"] {
        assert!(rule(text) != life, "{text}");
    }
    assert!(rule("R1,C0,S1,B1,N@c0L") != rule("R1,C0,S1,B1,N@c0"));
}

#[test]
fn a_wrong_rule_is_refused_with_the_cause() {
    for (text, cause) in [
        ("R0,C0,S,B", "1 to 500"),
        ("R4000000000,C0,S,B", "1 to 500"),
        ("R251,C0,S,B,NL", "1 to 250"),
        ("R51,C0,S,B,NG", "1 to 50"),
        ("R1,C257,S,B", "256 states"),
        ("R1,C3,S2,B0", "two states"),
        ("R1,C0,S9,B3", "higher than"),
        ("R1,C0,S2,B8,NW11110111f", "higher than"),
        ("R1,C0,S3-2,B3", "lower to the higher"),
        ("R1,C3,M1,S0..3,B3..3,NM", "starts from 1"),
        ("R2,C0,M1,S0..9,B3..5,NM", "starts from 1"),
        ("R1,C0,M1,S1..99,B3..3,NM", "higher than"),
        ("R1,C0,M2,S2..3,B3..3,NM", "M is 1"),
        ("R1,C0,S2,B3,NF", "one of"),
        ("R1,C0,S2,B3,Né", "one of"),
        ("R1,C0,S2,B3,N@f", "every four"),
        ("R1,C0,S2,B3,NW1111", "each cell"),
        ("R1,C0,S2,B3,NW11110111z", "hexadecimal"),
        ("R1,C3,S2,B3,NW111101111,01", "each state"),
        ("R1,C0,B3,S23", "write it like"),
        ("1,3,3,3", "write it like"),
    ] {
        assert!(text.parse::<Rule>().unwrap_err().to_string().contains(cause), "{text}");
    }
}

fn board(rle: &str) -> Board {
    Board::from_pattern(&rle.parse().unwrap()).unwrap()
}

#[test]
fn oscillators_far_apart_go_any_distance() {
    let mut board = board("x = 1, y = 1, rule = R1,C0,S2-3,B3\n3o1000000$1000000b3o!");
    let before = board.snapshot().evolve(1).unwrap();
    board.step(10i128.pow(30) + 1).unwrap();
    assert_eq!((board.population(), board.snapshot()), (6.into(), before));
}

#[test]
fn a_step_that_is_stopped_loses_nothing() {
    let rle = "x = 1, y = 1, rule = R100,C3,S1-2,B1,NX\no!";
    let (mut stopped, mut whole) = (board(rle), board(rle));
    let budget = Budget::new().with_timeout(Duration::from_millis(30));
    assert_eq!(budget.run(|| stopped.step(u64::MAX)).unwrap_err().kind(), ErrorKind::TimeLimit);
    stopped.step(1).unwrap();
    whole.step(stopped.generation()).unwrap();
    assert_eq!(stopped.snapshot(), whole.snapshot());
}

#[test]
fn grids_that_it_cannot_run_are_refused() {
    let error = Board::from_pattern(&under("R2,C0,S2,B3:K20*,20")).unwrap_err();
    assert!(error.to_string().contains("not the K20*,20"), "{error}");
    let error = under("R1,C0,S2,B8,NW111101111,12").evolve(1).unwrap_err();
    assert!(error.to_string().contains("finite"), "{error}");
}

#[test]
fn at_range_one_it_is_an_ordinary_rule() {
    let pairs = [
        ("R1,C0,M0,S2..3,B3..3,NM", "Life"),
        ("R1,C2,M1,S3..4,B3..3,NC", "Life"),
        ("R1,C0,M0,S1..2,B2..2,NN", "B2/S12V"),
    ];
    for ((ranged, ordinary), grid) in
        pairs.into_iter().flat_map(|pair| ["plane", "17x16", "P16,19", "T0,16"].map(|grid| (pair, grid)))
    {
        let [a, b] = [ranged, ordinary].map(|rule| {
            let mut board = Board::with_grid(grid.parse().unwrap()).unwrap();
            board.set_rule(rule.parse().unwrap());
            board.paste(&Pattern::soup("a", "C1").unwrap()).unwrap();
            board.step(25).unwrap();
            board.snapshot()
        });
        assert_eq!(a, b, "{ranged} on {grid}");
    }
}

#[test]
fn each_shape_has_its_area() {
    for (shape, area) in [("M", 121), ("N", 61), ("C", 97)] {
        let cell: Pattern =
            format!("x = 1, y = 1, rule = R5,C0,M1,S1..1,B1..1,N{shape}\no!").parse().unwrap();
        assert_eq!(cell.evolve(1).unwrap().population(), area);
        assert_eq!(cell.identify_within(3).unwrap().kind(), "unknown");
    }
}

#[test]
fn stored_counts_that_cannot_occur_are_dropped() {
    for (stored, rule) in [
        ("R2,C0,M1,S0..99,B3..5,NM:T9,9", "R2,C0,M1,S1..25,B3..5,NM"),
        ("R1,C0,M1,S0..4,B5..3,NC", "R1,C0,S0-3,B,NC"),
    ] {
        assert_eq!(under(stored).rule().unwrap().to_string(), rule);
    }
}

#[test]
fn larger_than_life_is_not_saved_for_golly_on_a_grid_that_it_would_change() {
    let folder = tempfile::tempdir().unwrap();
    for grid in ["T0,24", "P0,24", "T30+1,24", "T3,24"] {
        let pattern = under(&format!("R2,C0,S2,B3:{grid}"));
        assert!(pattern.to_rle().unwrap_err().to_string().contains(".mc"), "{grid}");
        pattern.save(folder.path().join("a.mc")).unwrap();
        let again = Board::from_pattern(&Pattern::read(folder.path().join("a.mc")).unwrap()).unwrap();
        assert_eq!((again.grid().to_string().as_str(), again.population()), (grid, 3.into()));
    }
    assert!(under("R2,C0,S2,B3:T4,24").to_rle().is_ok());
}

#[test]
fn triangles_need_edges_that_fit() {
    for (grid, fits) in
        [("T8,9", false), ("T0,9", false), ("T8+1,8", false), ("T8+1,9", true), ("P9,9", true)]
    {
        let mut board = Board::from_pattern(&under(&format!("R1,C2,S3-5,B4-6,NL:{grid}"))).unwrap();
        assert_eq!(board.step(1).is_ok(), fits, "{grid}");
    }
}

#[test]
fn triangles_are_found_and_rewound_the_way_up_that_they_lie() {
    // Each cell has one neighbour above it or below, so only some of these pairs touch, and survive.
    let rule = rule("R1,C0,S1,B,N@40L");
    let pair = |x: i64| Pattern::from_cells([(x, 0), (x, 1)]).unwrap().with_rule(rule.clone());
    assert_eq!([0, 1].map(|x| pair(x).evolve(1).unwrap().population()), [0, 2].map(lifebox::Int::from));
    let both = pair(10).union(&pair(21)).unwrap();
    assert_eq!(both.find_all(&pair(1)).unwrap(), [pair(21)]);
    let still = pair(1).union(&pair(21)).unwrap();
    assert_eq!(still.rewind(5).unwrap(), still);
}
