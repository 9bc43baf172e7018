//! Identification and the census, on cases that tempt them to go wrong.

mod machines;
mod measures;
mod ranges;

use lifebox::{Board, Identity, Pattern};

fn pattern(text: &str) -> Pattern {
    text.parse().unwrap()
}

fn scene(parts: &[(&str, i64, i64)]) -> Pattern {
    parts
        .iter()
        .fold(Pattern::default(), |all, &(name, x, y)| all.union(&pattern(name).at(x, y).unwrap()).unwrap())
}

fn spelt(census: std::collections::BTreeMap<String, u64>) -> String {
    census.iter().map(|(code, count)| format!("{code}:{count}")).collect::<Vec<_>>().join(" ")
}

#[test]
fn objects_are_grouped_by_need_and_not_by_touch() {
    assert_eq!(spelt(pattern("2ob2o$2ob2o!").census().unwrap()), "xs4_33:2");
    assert_eq!(spelt(pattern("t-tetromino").census().unwrap()), "xp2_7:4");
    for name in [
        "aircraft carrier",
        "pulsar",
        "pentadecathlon",
        "queen bee shuttle",
        "twin bees shuttle",
        "hwss",
        "schick engine",
    ] {
        for phase in 0..8 {
            let object = pattern(name).evolve(phase).unwrap();
            let with_block = object.union(&pattern("block").at(-30, -40).unwrap()).unwrap();
            assert_eq!(with_block.objects().unwrap()[1..], [object], "{name} in phase {phase}");
            assert_eq!(with_block.census().unwrap().values().sum::<u64>(), 2, "{name} in phase {phase}");
        }
    }
}

#[test]
fn a_distant_collision_is_waited_for() {
    let doomed = scene(&[("glider", 0, 0), ("block", 1000, 1001)]);
    let lifespan = match doomed.identify().unwrap() {
        Identity::Settles { lifespan, .. } | Identity::Dies { lifespan, .. } => lifespan,
        other => panic!("{other}"),
    };
    assert!(lifespan > 3900, "{lifespan}");
    let missed = scene(&[("glider", 0, 0), ("block", 1000, 1020)]);
    assert_eq!(missed.identify().unwrap().to_string(), "settles after 0 generations into 2 objects");
}

#[test]
fn oscillators_side_by_side_have_their_common_period() {
    let pair = scene(&[("pentadecathlon", 0, 0), ("twin bees shuttle", 0, 30)]);
    assert_eq!(pair.identify().unwrap().to_string(), "oscillator, period 690");
}

#[test]
fn a_limit_gives_an_honest_answer() {
    assert!(matches!(
        pattern("acorn").identify_within(500).unwrap(),
        Identity::Unknown { generations: 500, .. }
    ));
    assert!(matches!(
        pattern("r-pentomino").identify_within(1103).unwrap(),
        Identity::Settles { lifespan: 1103, .. }
    ));
    assert_eq!(pattern("pulsar").identify_within(2).unwrap().kind(), "unknown");
    assert!(pattern("gosper glider gun").census().unwrap_err().to_string().contains("growing"));
}

#[test]
fn a_torus_does_not_cut_objects() {
    let mut board = Board::new();
    board.paste(&pattern("glider").at(79, 48).unwrap()).unwrap();
    assert!(
        matches!(board.identify().unwrap(), Identity::Repeats { period: 4, dx: 1, dy: 1, name: Some(name), .. } if name == "glider")
    );
    board.clear();
    board.paste(&scene(&[("t-tetromino", 78, 48), ("block", 40, 20)])).unwrap();
    assert!(matches!(board.identify().unwrap(), Identity::Settles { lifespan: 9, .. }));
    assert_eq!(spelt(board.census().unwrap()), "xp2_7:4 xs4_33:1");
}

#[test]
fn other_rules_have_their_own_objects() {
    let moon = pattern("x = 2, y = 4, rule = B2/S\nbo$o$o$bo!").identify().unwrap();
    assert_eq!(moon.to_string(), "spaceship, c orthogonal, period 1");
    assert_eq!(pattern("sir robin").identify().unwrap().speed().unwrap(), "(2,1)c/6 oblique");
}

#[test]
fn a_soup_has_the_census_that_lifelib_finds() {
    let census = Pattern::soup("k_open1", "C1").unwrap().census().unwrap();
    assert_eq!(
        spelt(census),
        "xp2_7:8 xp2_7e:1 xq4_153:1 xs12_g8o653z11:1 xs4_33:7 xs5_253:1 xs6_356:1 xs6_696:1"
    );
}

#[test]
fn a_c2_2_soup_is_transposed_unless_its_id_is_apgluxes() {
    for (id, is_transposed) in [("k_1", true), ("l_1", false)] {
        let [square, whole] = ["C1", "C2_2"].map(|symmetry| Pattern::soup(id, symmetry).unwrap());
        let in_upper_right = |(x, y)| if is_transposed { (16 + y, 15 - x) } else { (16 + x, 15 - y) };
        let cells = whole.cells().unwrap();
        assert!(
            square.cells().unwrap().into_iter().all(|cell| cells.contains(&in_upper_right(cell))),
            "{id}"
        );
    }
}

#[test]
fn symmetric_soups_are_symmetric() {
    for (name, symmetries) in [
        ("C1", 1),
        ("C2_2", 2),
        ("C4_1", 4),
        ("D2_+1", 2),
        ("D2_x", 2),
        ("D4_+2", 4),
        ("D4_x4", 4),
        ("D8_1", 8),
    ] {
        let soup = Pattern::soup("a", name).unwrap();
        assert_eq!(8 / soup.orientations().unwrap().len(), symmetries, "{name}");
    }
}

#[test]
fn a_crowd_of_oscillators_and_gliders_is_counted() {
    for phase in [0, 3, 7, 11] {
        let oscillators = pattern("pentadecathlon").evolve(phase).unwrap().tile(12, 12, 30, 30).unwrap();
        let gliders = pattern("glider").tile(12, 12, 30, 30).unwrap().at(400, 400).unwrap();
        let crowd = oscillators.union(&gliders).unwrap();
        assert_eq!(crowd.objects().unwrap().len(), 288);
        assert_eq!(spelt(crowd.census().unwrap()), "xp15_4r4z4r4:144 xq4_153:144");
    }
}
