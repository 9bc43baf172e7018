//! Engineered patterns, with each answer compared against plain stepping.

use std::collections::BTreeSet;

use lifebox::{Board, Grid, Identity, Pattern};

use crate::{pattern, scene, spelt};

const EATER: &str = "2o$obo$2bo$2b2o!";
const GLIDER: &str = "xq4_153";

fn gun_and_eater(distance: i64) -> Pattern {
    scene(&[("gosper glider gun", 0, 0), (EATER, 40 + distance, 26 + distance)])
}

/// The lifespan, and the census as its codes' first parts.
fn ending(pattern: &Pattern) -> (u64, Vec<String>) {
    let Identity::Settles { lifespan, census, .. } = pattern.identify().unwrap() else {
        panic!("{pattern:?}")
    };
    assert_eq!(pattern.census().unwrap(), census);
    let kinds =
        census.iter().flat_map(|(code, &count)| vec![code.split('_').next().unwrap().into(); count as usize]);
    (lifespan, kinds.collect())
}

/// The period of the mechanism and its output, after a check of the gain far in the future.
fn mechanism(pattern: &Pattern) -> (Option<u64>, Vec<String>) {
    let Identity::Grows { period, gain, gun_period, emits, .. } = pattern.identify().unwrap() else {
        panic!("{pattern:?}")
    };
    let late = pattern.evolve(6000u64.next_multiple_of(period)).unwrap();
    assert_eq!(
        late.evolve(3 * period).unwrap().population().to_i64().unwrap() as u64,
        late.population().to_i64().unwrap() as u64 + 3 * gain
    );
    (gun_period, emits)
}

#[test]
fn a_gun_and_its_eater_settle_when_they_first_repeat() {
    for distance in [0, 17, 60, 400] {
        let machine = gun_and_eater(distance);
        let (lifespan, kinds) = ending(&machine);
        assert_eq!(kinds, ["xp30"]);
        let repeats = |time: u64| machine.evolve(time).unwrap() == machine.evolve(time + 30).unwrap();
        assert!(repeats(lifespan) && !repeats(lifespan - 1), "at {distance}");
        assert_eq!(machine.evolve(lifespan).unwrap().objects().unwrap().len(), 1);
    }
}

#[test]
fn a_machine_is_told_from_its_neighbours_and_from_ships_that_leave() {
    let others =
        scene(&[("block", 60, 0), ("pulsar", 0, 50), ("glider", 200, 186), ("copperhead", -40, -40)]);
    let (_, kinds) = ending(&gun_and_eater(60).union(&others).unwrap());
    assert_eq!(kinds, ["xp30", "xp3", "xq10", "xq4", "xs4"]);
}

#[test]
fn a_collection_of_many_periods_and_speeds_is_counted() {
    let oscillators = ["p43 glider loop", "p49 bumper loop", "twin bees shuttle", "queen bee shuttle"];
    let mut parts: Vec<_> =
        oscillators.into_iter().zip(0..).map(|(name, place)| (name, 100 * place, 0)).collect();
    let (lifespan, kinds) = ending(&scene(&parts));
    assert_eq!((lifespan, kinds.join(" ").as_str()), (0, "xp30 xp43 xp46 xp49"));
    parts.truncate(2);
    assert_eq!(scene(&parts).identify().unwrap().to_string(), "oscillator, period 2,107");
    let (lifespan, kinds) = ending(&scene(&[("2-engine cordership", 0, 0), ("pulsar", 500, 100)]));
    assert_eq!((lifespan, kinds.join(" ").as_str()), (0, "xp3 xq96"));
}

#[test]
fn a_spaceship_keeps_the_exhaust_that_fades_without_touching_it_again() {
    for name in ["3-engine cordership", "6-engine cordership"] {
        let with_block = scene(&[(name, 0, 0), ("block", 2000, 100)]);
        assert_eq!(ending(&with_block).1, ["xq96", "xs4"], "{name}");
        assert_eq!(with_block.evolve(40).unwrap().objects().unwrap().len(), 2, "{name}");
    }
}

#[test]
fn guns_and_puffers_have_the_period_of_their_mechanism() {
    // The population's periods are 30, 78, 92, 20, 8 and 144.
    for (name, period, output) in [
        ("gosper glider gun", 30, GLIDER),
        ("p156 glider gun", 156, GLIDER),
        ("p184 glider gun", 184, GLIDER),
        ("space rake", 20, GLIDER),
        ("blinker puffer", 8, "xp2_7"),
        ("block-laying switch engine", 288, "xs4_33"),
    ] {
        assert_eq!(mechanism(&pattern(name)), (Some(period), vec![output.into()]), "{name}");
    }
    assert_eq!(mechanism(&pattern("wickstretcher 1")), (None, Vec::new()));
}

#[test]
fn a_population_may_rise_by_another_amount_in_each_phase() {
    // A lightweight spaceship has 9 cells and then 12, and this gun's all have the same number.
    let gun = pattern(include_str!("../../tests/data/lwss-gun.rle"));
    let (late, lwss) = (gun.evolve(1000).unwrap().populations(200).unwrap(), "xq4_6frc");
    let gain = |time: usize| late[time + 92].to_i64().unwrap() as u64 - late[time].to_i64().unwrap() as u64;
    assert_ne!(gain(0), gain(1));
    assert_eq!(mechanism(&gun), (Some(46), vec![lwss.into()]));
}

#[test]
fn debris_is_no_part_of_a_mechanism_but_a_second_gun_is() {
    let gun = ("gosper glider gun", 0, 0);
    let among_debris =
        scene(&[gun, ("twin bees shuttle", 0, -40), ("lwss", -50, -100), ("block", 1_000_000, 0)]);
    assert_eq!(mechanism(&among_debris), (Some(30), vec![GLIDER.into()]));
    assert_eq!(mechanism(&scene(&[gun, ("p36 toadsucker", 100, -100)])).0, Some(30));
    assert_eq!(mechanism(&scene(&[gun, ("p20 glider gun", 300, -1000)])).0, Some(60));
}

#[test]
fn a_gun_that_will_be_stopped_is_not_said_to_grow() {
    assert_eq!(gun_and_eater(5000).identify_within(5000).unwrap().kind(), "unknown");
    // The stream catches up with a slow ship.
    let Identity::Repeats { dx, dy, .. } = pattern("2-engine cordership").identify().unwrap() else {
        panic!()
    };
    let mut slow = pattern("2-engine cordership");
    slow = if dx < 0 { slow.flip_x().unwrap() } else { slow };
    slow = if dy < 0 { slow.flip_y().unwrap() } else { slow };
    let chase = pattern("gosper glider gun").union(&slow.at(2000, 1986).unwrap()).unwrap();
    assert_eq!(chase.identify_within(4096).unwrap().kind(), "unknown");
}

#[test]
fn the_wait_for_a_collision_is_skipped() {
    for distance in [1000, 1_000_000, 1 << 40] {
        let doomed = scene(&[("glider", 0, 0), ("block", distance, distance)]);
        let Identity::Dies { lifespan, .. } = doomed.identify().unwrap() else { panic!("at {distance}") };
        let is_empty = |time: u64| doomed.evolve(time).unwrap().population() == 0;
        assert!(is_empty(lifespan) && !is_empty(lifespan - 1));
        assert!(doomed.census().unwrap().is_empty());
        assert!(matches!(doomed.identify_within(3001).unwrap(), Identity::Unknown { generations: 3001, .. }));
    }
    // Their boxes meet, but not their cells.
    let near_miss = scene(&[("glider", 0, 0), ("block", 1_000_000, 1_000_007)]);
    assert_eq!(ending(&near_miss), (0, vec!["xq4".into(), "xs4".into()]));
}

#[test]
fn no_skip_hides_the_return_of_a_loop() {
    let ring = pattern(include_str!("../../tests/data/snark-loop.rle"));
    assert_eq!(ring.evolve(11_032).unwrap().cells().unwrap(), ring.cells().unwrap());
    for phase in [0, 120, 1000] {
        let identity = ring.evolve(phase).unwrap().identify().unwrap();
        assert_eq!(identity.to_string(), "oscillator, period 11,032", "from {phase}");
    }
}

#[test]
fn a_distant_object_hides_no_graze() {
    let near = scene(&[("lwss", 0, 0), ("block", -201, -3), ("block", 201, -3)]);
    let wide = near.union(&scene(&[("block", -(1 << 48), -(1 << 48))])).unwrap();
    assert_eq!((ending(&near).0, ending(&wide).0), (447, 447));
}

#[test]
fn a_replicator_is_recognised_alone() {
    let replicator = pattern("x = 5, y = 5, rule = B36/S23\n2b3o$bo2bo$o3bo$o2bo$3o!");
    assert_eq!(replicator.identify().unwrap().to_string(), "replicator, 2 copies after 12 generations");
    assert_eq!(pattern("x = 1, y = 1, rule = B1357/S1357\no!").identify().unwrap().kind(), "replicator");
    // In Life, a pre-pulsar's half becomes two copies only once.
    assert_eq!(pattern("3o$obo$3o!").identify().unwrap().kind(), "settles");
}

#[test]
fn a_hexagonal_object_has_one_code_in_twelve_orientations() {
    let rule = "B2/S34H".parse::<lifebox::Rule>().unwrap();
    for code in ["xp2_3", "xp2_145", "xp4_29", "xp12_387"] {
        let (mut cells, mut codes) = (pattern(code).cells().unwrap(), BTreeSet::new());
        for turn in 0..12 {
            cells.iter_mut().for_each(|(x, y)| (*x, *y) = if turn == 6 { (*y, *x) } else { (*x - *y, *x) });
            codes.insert(
                Pattern::from_cells(cells.clone()).unwrap().with_rule(rule.clone()).apgcode().unwrap(),
            );
        }
        assert_eq!(codes, [code.to_string()].into());
    }
}

#[test]
fn objects_that_fill_a_torus_are_told_apart() {
    for (name, pitch, expected) in
        [("block", 3, "xs4_33:9"), ("blinker", 4, "xp2_7:9"), ("pond", 5, "xs8_6996:9")]
    {
        for offset in 0..pitch {
            let mut board = Board::with_grid(Grid::torus(3 * pitch, 3 * pitch).unwrap()).unwrap();
            board.paste(&pattern(name).tile(3, 3, pitch, pitch).unwrap().at(offset, 1).unwrap()).unwrap();
            assert_eq!(spelt(board.census().unwrap()), expected);
        }
    }
}

#[test]
fn a_crowd_of_machines_is_counted() {
    let crowd = gun_and_eater(10).evolve(200).unwrap().tile(8, 8, 70, 70).unwrap();
    assert_eq!(crowd.objects().unwrap().len(), 64);
    let pulsars = pattern("pulsar").evolve(1).unwrap().tile(20, 20, 19, 19).unwrap();
    assert_eq!(pulsars.objects().unwrap().len(), 400);
}
