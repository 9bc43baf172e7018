//! Streams of spaceships that pass, graze and hit each other, stepped apart and together.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{Rng, SeedableRng};

use super::loaded_bits;
use crate::engine::hashlife::heading::Heading;
use crate::engine::hashlife::streams::never_meet;
use crate::engine::hashlife::{HashLife, Streams};
use crate::pattern::Pattern;
use crate::tree::Tree;

/// Two streams of so many ships at uneven distances, which head for each other in lanes `offset` apart.
pub(super) fn passing_streams(ship: &str, ships: i64, offset: i64, seed: u64) -> Pattern {
    let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
    let ship: Pattern = ship.parse().unwrap();
    let corner = |ship: &Pattern| ship.tree.rect().map(|rect| (rect.x, rect.y)).unwrap();
    let ((x, y), (next_x, next_y)) = (corner(&ship), corner(&ship.evolve(4).unwrap()));
    let (dx, dy) = ((next_x - x).signum(), (next_y - y).signum());
    let mut cells = Vec::new();
    for (sign, (across_x, across_y)) in [(1, (0, 0)), (-1, if dy == 0 { (0, offset) } else { (offset, 0) })] {
        let mut behind = 20;
        for _ in 0..ships {
            let phase = ship.evolve(random.next_u64() % 4).unwrap().cells().unwrap();
            let place = |(x, y)| (sign * (x - dx * behind) + across_x, sign * (y - dy * behind) + across_y);
            cells.extend(phase.into_iter().map(place));
            behind += 12 + (random.next_u64() % 20) as i64;
        }
    }
    Pattern::from_cells(cells).unwrap()
}

fn after(rule: &str, start: &Tree, streams: Streams, leaps: &[u32]) -> HashLife {
    let mut hashlife = loaded_bits(rule, start, streams);
    leaps.iter().for_each(|&exponent| assert!(hashlife.leap(exponent, false, None).unwrap()));
    hashlife
}

#[test]
fn streams_meet_exactly_where_they_do_in_one_layer() {
    for (ship, rule) in [("glider", "B3/S23"), ("lwss", "B3/S23"), ("glider", "B36/S23")] {
        let (mut passed, mut hit) = (0, 0);
        for offset in -16..=16 {
            let start = passing_streams(ship, 3, offset, offset as u64).rotate(90 * offset).unwrap().tree;
            let leaps = [(offset & 3) as u32, 5, 7, 2, 6];
            let [apart, together] = [Streams::Always, Streams::Never]
                .map(|streams| after(rule, &start, streams, &leaps).export());
            assert_eq!(apart, together, "{ship} at {offset} under {rule}");
            *(if apart.population() < start.population().to_f64() as i64 / 2 {
                &mut hit
            } else {
                &mut passed
            }) += 1;
        }
        assert!(passed > 0 && hit > 0, "{ship}: {passed} passed and {hit} hit");
    }
}

#[test]
fn gliders_are_known_to_pass_from_just_beyond_each_others_reach() {
    let south: Pattern = ".O.\n..O\nOOO".parse().unwrap();
    let lanes = |ship: &Pattern| -> Vec<i64> {
        (0..4).flat_map(|n| ship.evolve(n).unwrap().cells().unwrap()).map(|(x, y)| x - y).collect()
    };
    for offset in -12..=12 {
        let north = south.rotate(180).unwrap().shift(14 + offset, 14).unwrap();
        let gap =
            lanes(&south).iter().flat_map(|a| lanes(&north).into_iter().map(move |b| (a - b).abs())).min();
        let mut hashlife = loaded_bits("B3/S23", &south.tree, Streams::Always);
        let (first, level) = (hashlife.root, hashlife.level);
        hashlife.load(&north.tree).unwrap();
        assert_eq!(hashlife.level, level);
        let HashLife { arena, rule, root, .. } = &mut hashlife;
        let answer = arena
            .write(|writer| never_meet(writer, rule, [first, *root], level, &mut { Heading::SECOND_LAYER }));
        assert_eq!(answer.ok(), Some(gap > Some(4)), "at {offset}");
    }
}

#[test]
fn streams_go_on_after_being_exported_and_loaded() {
    let start = passing_streams("glider", 20, 24, 3).tree;
    let mut apart = after("B3/S23", &start, Streams::Always, &[8, 9]);
    let halfway = apart.export();
    apart.load(&halfway).unwrap();
    assert!(apart.leap(9, false, None).unwrap());
    assert_eq!(apart.export(), after("B3/S23", &start, Streams::Never, &[8, 10]).export());
}

#[test]
fn a_stream_hits_what_stands_in_the_other_layer() {
    let block: Pattern = "block".parse().unwrap();
    for x in 0..40 {
        let start =
            passing_streams("glider", 5, 24, 7).union(&block.at(x - 130, -120).unwrap()).unwrap().tree;
        let [apart, together] = [Streams::Always, Streams::Never]
            .map(|streams| after("B3/S23", &start, streams, &[5, 9]).export());
        assert_eq!(apart, together, "a block at {x}");
    }
}

#[test]
fn long_streams_are_found_and_take_far_less_work_apart() {
    for (ship, degrees) in [("glider", 0), ("glider", 90), ("lwss", 0)] {
        let start = passing_streams(ship, 1000, 30, 1).rotate(degrees).unwrap();
        let leaps = [5, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];
        let mut apart = after("B3/S23", &start.tree, Streams::Always, &leaps);
        let mut found = after("B3/S23", &start.tree, Streams::WhereItPays, &leaps);
        assert!(found.layering.parts_streams(), "{ship} turned by {degrees}");
        assert_eq!(found.export(), apart.export());
        if degrees == 0 && ship == "glider" {
            let mut together = after("B3/S23", &start.tree, Streams::Never, &leaps);
            assert_eq!(together.export(), apart.export());
            assert!(together.visits > 3 * apart.visits, "{} and {}", together.visits, apart.visits);
        }
    }
}

#[test]
fn streams_stay_together_while_the_time_goes_elsewhere() {
    let soups =
        (0..150).map(|n| Pattern::soup(&n.to_string(), "C1").unwrap().at(9000 + n % 15 * 60, n / 15 * 60));
    let start =
        soups.fold(passing_streams("glider", 20, 30, 1), |all, soup| all.union(&soup.unwrap()).unwrap());
    let hashlife = after("B3/S23", &start.tree, Streams::WhereItPays, &[5, 6, 7, 8, 9, 10, 11]);
    assert!(hashlife.layering.next_look() > 1 << 15 && !hashlife.layering.parts_streams());
}
