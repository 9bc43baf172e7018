//! Patterns and boards with states, against a map of cells, through the public API.

use std::collections::BTreeMap;

use lifebox::{Board, Grid, Identity, ImageOptions, Pattern, ReadOptions, Rule};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

type Cells = BTreeMap<(i64, i64), u8>;

/// Each state keeps to a strip of its own, so that the bits' planes have different bounds.
fn scattered(seed: u64) -> Cells {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let mut cell = || {
        let state = [1, 2, 7, 200][random.next_u64() as usize % 4];
        (
            (
                (random.next_u64() % 12) as i64 + i64::from(state % 9) * 9 - 30,
                (random.next_u64() % 9) as i64 - 4,
            ),
            state,
        )
    };
    (0..150).map(|_| cell()).collect()
}

fn pattern(cells: impl IntoIterator<Item = ((i64, i64), u8)>) -> Pattern {
    Pattern::from_states(cells.into_iter().map(|((x, y), state)| (x, y, state))).unwrap()
}

#[test]
fn algebra_chooses_cells_by_life_and_keeps_their_states() {
    for seed in 0..8 {
        let (a, b) = (scattered(seed), scattered(seed + 100));
        let (p, q) = (pattern(a.clone()), pattern(b.clone()));
        let only = |cells: &Cells, other: &Cells, is_shared: bool| -> Cells {
            cells.clone().into_iter().filter(|(cell, _)| other.contains_key(cell) == is_shared).collect()
        };
        assert_eq!(p.union(&q).unwrap(), pattern(a.clone().into_iter().chain(b.clone())));
        assert_eq!(p.difference(&q).unwrap(), pattern(only(&a, &b, false)));
        assert_eq!(p.intersection(&q).unwrap(), pattern(only(&a, &b, true)));
        assert_eq!(
            p.symmetric_difference(&q).unwrap(),
            pattern(only(&a, &b, false).into_iter().chain(only(&b, &a, false)))
        );
        assert_eq!(
            p.layer(7).unwrap(),
            pattern(a.iter().filter(|(_, state)| **state == 7).map(|(&cell, _)| (cell, 1)))
        );
        assert_eq!(p.with_state(9).unwrap(), pattern(a.keys().map(|&cell| (cell, 9))));
        assert!(a.iter().all(|(&(x, y), &state)| p.state(x, y) == state && p.get(x, y)));
    }
}

#[test]
fn moving_and_turning_keep_the_planes_together() {
    let cells = scattered(1);
    let p = pattern(cells.clone());
    let moved = |to: &dyn Fn(i64, i64) -> (i64, i64)| {
        pattern(cells.iter().map(|(&(x, y), &state)| (to(x, y), state)))
    };
    let at_origin = |pattern: Pattern| pattern.at(0, 0).unwrap();
    assert_eq!(at_origin(p.rotate(90).unwrap()), at_origin(moved(&|x, y| (-y, x))));
    assert_eq!(at_origin(p.flip_x().unwrap()), at_origin(moved(&|x, y| (-x, y))));
    assert_eq!(p.rotate(270).unwrap().canonical().unwrap(), p.flip_y().unwrap().canonical().unwrap());
    let copies =
        (0..3).fold(Pattern::default(), |all, copy| all.union(&moved(&|x, y| (x + 5 * copy, y))).unwrap());
    assert_eq!(p.tile(3, 1, 5, 0).unwrap(), copies);
    let pair = pattern([((0, 0), 1), ((1, 0), 2)]);
    let both_ways = pair.at(5, 5).unwrap().union(&pair.flip_x().unwrap()).unwrap();
    assert_eq!(both_ways.find(&pair).unwrap(), [(5, 5)]);
}

#[test]
fn a_state_that_the_rule_lacks_is_an_error_and_is_never_lost() {
    let mut board = Board::new();
    assert!(board.set_state(0, 0, 2).is_err() && board.paste(&pattern([((0, 0), 2)])).is_err());
    board.set_rule("/2/3".parse().unwrap());
    board.paste(&pattern([((79, 0), 1), ((80, 0), 2)])).unwrap();
    assert!(board.try_set_rule(Rule::life()).unwrap_err().to_string().contains("no state 2"));
    assert_eq!((board.rule().states(), board.population_of(0).unwrap()), (3, (80 * 49 - 2).into()));
    board.set_rule(Rule::life());
    assert!(board.step(1).is_err() && board.state(0, 0) == 2);
    board.set(0, 0, true).unwrap();
    board.step(1).unwrap();
    assert_eq!(board.population(), 0);
}

#[test]
fn periods_and_speeds_count_the_states() {
    let ship: Pattern = "x = 2, y = 2, rule = /2/3\n2A$2B!".parse().unwrap();
    assert_eq!(ship.identify().unwrap().to_string(), "spaceship, c orthogonal, period 1");
    assert!(ship.census().unwrap_err().to_string().contains("/2/3"));
    // Its live cells never change.
    let clock: Pattern = "x = 5, y = 3, rule = WireWorld\n.BAC$C3.C$.3C!".parse().unwrap();
    assert!(matches!(clock.identify().unwrap(), Identity::Repeats { period: 8, dx: 0, dy: 0, .. }));
    let mut board = Board::with_grid(Grid::torus(9, 9).unwrap()).unwrap();
    board.set_rule("WireWorld".parse().unwrap());
    board.place(&clock).unwrap();
    assert!(board.census().unwrap_err().to_string().contains("WireWorld"));
}

#[test]
fn marks_change_no_answer() {
    let post = "x = 5, y = 3, rule = LifeHistory\n.C2.D$2.A$3A.B!";
    let marked: Pattern = post.parse().unwrap();
    let flat = ReadOptions::new().with_marks(false).read_from(post.as_bytes()).unwrap();
    assert_eq!((marked.bounds(), marked.identify().unwrap()), (flat.bounds(), flat.identify().unwrap()));
    assert_eq!((marked.census().unwrap(), marked.objects().unwrap().len()), (flat.census().unwrap(), 1));
    assert_eq!(marked.evolve(40).unwrap().cells().unwrap(), flat.evolve(40).unwrap().cells().unwrap());
}

fn history(cells: &str) -> Pattern {
    format!("x = 4, y = 1, rule = LifeHistory\n{cells}!").parse().unwrap()
}

#[test]
fn a_mark_takes_no_live_cells_place() {
    let (below, above) = (history("CCBB"), history("ADAD"));
    assert_eq!(below.union(&above).unwrap(), history("ACAD"));
    assert_eq!(below.difference(&above).unwrap(), history(".C"));
    assert_eq!(below.intersection(&above).unwrap(), history("C2.B"));
    assert_eq!(below.symmetric_difference(&above).unwrap(), history(".CA"));
    assert_eq!(history("BA").tile(3, 1, 1, 0).unwrap(), history("B3A"));
    let mut boards = [(); 2].map(|()| Board::from_pattern(&below).unwrap());
    boards[0].paste(&above).unwrap();
    boards[1].erase(&above).unwrap();
    assert_eq!(boards.map(|board| board.snapshot()), [history("ACAD"), history(".C")]);
}

#[test]
fn marks_join_cells_under_the_rule_that_they_annotate() {
    let mut board = Board::new();
    board.paste(&history("3A")).unwrap();
    assert_eq!(board.rule().to_string(), "B3/S23");
    let joined = board.snapshot().union(&history("3.F")).unwrap();
    board.paste(&history("3.F")).unwrap();
    for pattern in [joined, board.snapshot()] {
        assert_eq!((pattern.rule(), &pattern), (history("").rule(), &history("3AF")));
    }
}

#[test]
fn pictures_have_the_rules_colours_at_any_zoom() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.png");
    let rule = "/2/3".parse::<Rule>().unwrap().with_colors(&[[1, 1, 1], [2, 2, 2], [3, 3, 3]]);
    let pixels = |cells: Pattern, options: ImageOptions| {
        cells.with_rule(rule.clone()).save_image(&path, &options).unwrap();
        let file = std::io::BufReader::new(std::fs::File::open(&path).unwrap());
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut pixels = vec![0; reader.output_buffer_size().unwrap()];
        reader.next_frame(&mut pixels).unwrap();
        assert_eq!(reader.info().palette.as_ref().unwrap()[..9], [1, 1, 1, 2, 2, 2, 3, 3, 3]);
        pixels
    };
    let near = ImageOptions::new().with_scale(1).with_region(0, 0, 3, 1);
    assert_eq!(pixels(pattern([((0, 0), 2), ((2, 0), 1)]), near), [2, 0, 1]);
    for distance in [9000, 900_000] {
        let mut far = pixels(pattern([((-7, 3), 1), ((distance, 5), 2)]), ImageOptions::new());
        far.retain(|&pixel| pixel != 0);
        assert_eq!(far, [1, 2]);
    }
}

#[test]
fn triangles_that_point_either_way_are_each_others_neighbours() {
    for centre in [(20, 20), (21, 20)] {
        let mut board = Board::with_grid(Grid::plane()).unwrap();
        board.set_rule("R1,C0,S1,B1,NL".parse().unwrap());
        board.set(centre.0, centre.1, true).unwrap();
        let counted: Vec<_> = (15..25)
            .flat_map(|y| (15..27).map(move |x| (x, y)))
            .filter(|&(x, y)| board.neighbors(x, y) == 1)
            .collect();
        board.step(1).unwrap();
        assert!(counted.len() == 12 && counted.iter().all(|&(x, y)| board.state(x, y) == 1), "{counted:?}");
    }
}

#[test]
fn cells_come_back_with_their_states() {
    let cells = scattered(1);
    let mut wanted: Vec<_> = cells.iter().map(|(&(x, y), &state)| (x, y, state)).collect();
    wanted.sort_by_key(|&(x, y, _)| (y, x));
    assert_eq!(pattern(cells).cells_with_states().unwrap(), wanted);
}

#[test]
fn states_that_are_given_no_colour_keep_theirs() {
    let wires: Rule = "WireWorld".parse().unwrap();
    let changed = wires.with_colors(&[[1, 2, 3]]);
    assert_eq!([changed.color(0), changed.color(3)], [Some([1, 2, 3]), wires.color(3)]);
}

#[test]
fn triangles_are_identified_the_way_up_that_they_lie() {
    let rule: Rule = "R1,C0,S1,B,NL".parse().unwrap();
    let kind = |x| {
        Pattern::from_cells([(x, 0), (x + 2, 1)]).unwrap().with_rule(rule.clone()).identify().unwrap().kind()
    };
    assert_eq!([kind(0), kind(1)], ["dies", "still life"]);
}
