//! Measures, lanes and searches against naive versions that work on lists of cells.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use lifebox::{Identity, Pattern, Rule};
use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use crate::pattern;

type Cells = BTreeMap<(i64, i64), u8>;

fn under(rule: &str, text: &str) -> Pattern {
    pattern(text).with_rule(rule.parse().unwrap())
}

fn cells(pattern: &Pattern) -> Cells {
    pattern.cells().unwrap().into_iter().map(|(x, y)| ((x, y), pattern.state(x, y))).collect()
}

/// The sets of cells that are near enough to share a neighbour, under a rule of range 1 or 2.
fn clusters(pattern: &Pattern) -> Vec<Pattern> {
    let rule = pattern.rule().unwrap();
    let (reach, mut waiting, mut all) =
        (if rule.to_string().starts_with("R2") { 4 } else { 2 }, cells(pattern), Vec::new());
    while let Some(((x, y), state)) = waiting.pop_first() {
        let (mut cluster, mut next) = (vec![(x, y, state)], 0);
        while let Some(&(x, y, _)) = cluster.get(next) {
            let near = waiting.extract_if(.., |cell, _| (cell.0 - x).abs().max((cell.1 - y).abs()) <= reach);
            cluster.extend(near.map(|((x, y), state)| (x, y, state)));
            next += 1;
        }
        all.push(Pattern::from_states(cluster).unwrap().with_rule(rule.clone()));
    }
    all
}

/// Whether its rule's background differs in odd generations.
fn flashes(pattern: &Pattern) -> bool {
    pattern.rule().map(Rule::to_string).is_some_and(|rule| rule.starts_with("B0") && !rule.ends_with('8'))
}

const HEXAGONS: &str = "B/S0123456H";

/// Under a rule in which every pattern is still.
fn symmetry(pattern: &Pattern, rule: &str) -> &'static str {
    pattern.with_rule(rule.parse().unwrap()).measure().unwrap().symmetry
}

fn generations(pattern: &Pattern, count: u64) -> Vec<Cells> {
    (0..=count).map(|time| cells(&pattern.evolve(time).unwrap())).collect()
}

/// Different things that repeat, with their periods, from tiny soups in rules of every family.
fn objects() -> Vec<(Pattern, u64)> {
    static FOUND: LazyLock<Vec<(Pattern, u64)>> = LazyLock::new(find_objects);
    FOUND.clone()
}

fn find_objects() -> Vec<(Pattern, u64)> {
    let rules = [
        "B3/S23",
        "B36/S125",
        "B2-a/S12",
        "B2/S34H",
        "B2o/S2m34H",
        "B2/S1V",
        "B026/S1",
        "B0123478/S01234678",
        "/2/3",
        "345/2/4",
    ];
    let (mut random, mut found) = (Xoshiro256PlusPlus::seed_from_u64(1), Vec::new());
    for rule in rules {
        let (rule, mut seen) = (rule.parse::<Rule>().unwrap(), BTreeSet::new());
        for _ in 0..60 {
            let soup: Vec<_> = (0..random.random_range(2..12))
                .map(|_| (random.random_range(60..65), random.random_range(-2..2)))
                .collect();
            let ash = Pattern::from_cells(soup)
                .unwrap()
                .with_rule(rule.clone())
                .evolve(random.random_range(20..24))
                .unwrap();
            for piece in clusters(&ash).into_iter().filter(|piece| piece.population() < 20) {
                if seen.len() < 6
                    && let Identity::Repeats { period, .. } = piece.identify_within(24).unwrap()
                    && seen.insert(piece.canonical().unwrap().fingerprint().unwrap())
                {
                    found.push((piece, period));
                }
            }
        }
        assert!(!seen.is_empty(), "nothing repeats under {rule}");
    }
    found.extend([("lwss", 4), ("pulsar", 3), ("tumbler", 14)].map(|(name, period)| (pattern(name), period)));
    found
}

#[test]
fn measures_agree_with_the_lists_of_cells() {
    for (object, period) in objects() {
        let (measures, phases, rle) =
            (object.measure().unwrap(), generations(&object, period), object.to_rle().unwrap());
        let changed = |pair: &[Cells]| -> BTreeSet<_> {
            pair[0]
                .keys()
                .chain(pair[1].keys())
                .filter(|cell| pair[0].get(cell) != pair[1].get(cell))
                .copied()
                .collect()
        };
        let heat = phases.windows(2).map(|pair| changed(pair).len()).sum::<usize>() as f64 / period as f64;
        let sizes = phases.iter().map(|phase| phase.len() as i64);
        assert_eq!(measures.heat, heat, "{rle}");
        assert!(
            measures.min_population == sizes.clone().min().unwrap()
                && measures.max_population == sizes.max().unwrap()
        );
        let distinct: BTreeSet<_> = phases[..period as usize].iter().cloned().collect();
        let listed: Vec<_> = object.phases().unwrap().iter().map(cells).collect();
        assert!(
            listed.len() == distinct.len() && listed.iter().all(|phase| distinct.contains(phase)),
            "{rle}"
        );
        if phases[0] != phases[period as usize] {
            assert!(
                measures.direction.is_some() && measures.volatility().is_none() && object.rotor().is_err()
            );
            continue;
        }
        let rotor: BTreeSet<_> = phases.windows(2).flat_map(changed).collect();
        let stator: Cells = phases[0].clone().into_iter().filter(|(cell, _)| !rotor.contains(cell)).collect();
        assert!(
            cells(&object.rotor().unwrap()).keys().eq(&rotor) && cells(&object.stator().unwrap()) == stator,
            "{rle}"
        );
        assert_eq!(measures.volatility(), Some(rotor.len() as f64 / (rotor.len() + stator.len()) as f64));
    }
}

#[test]
fn a_range_holds_just_the_rules_in_which_it_runs_the_same() {
    for (object, period) in objects() {
        let (measures, phases, rle) =
            (object.measure().unwrap(), generations(&object, period), object.to_rle().unwrap());
        let runs_the_same = |rule: &Rule| generations(&object.with_rule(rule.clone()), period) == phases;
        let ranges = [&measures.isotropic_rules, &measures.totalistic_rules];
        assert!(ranges[0].is_some() && ranges.into_iter().flatten().flatten().all(runs_the_same), "{rle}");
        // Going one transition beyond either end must show.
        let Some(ends) = measures.totalistic_rules.filter(|ends| ends[0].states() == 2) else { continue };
        let [least, most] = ends.map(|rule| rule.to_string());
        let ([births, survivals], suffix) = (halves(&least), least.trim_start_matches(|c| !"HV".contains(c)));
        for (half, count) in
            (0..2).flat_map(|half| (1 - half as u8..=4).map(move |count| (half, char::from(b'0' + count))))
        {
            let (mut changed, is_needed) =
                ([births.clone(), survivals.clone()], halves(&least)[half].contains(count));
            changed[half] = if is_needed {
                changed[half].replace(count, "")
            } else {
                format!("{}{count}", changed[half])
            };
            let rule = format!("B{}/S{}{suffix}", changed[0], changed[1]).parse().unwrap();
            assert_eq!(
                runs_the_same(&rule),
                !is_needed && halves(&most)[half].contains(count),
                "{rle} {rule}"
            );
        }
    }
    let glider = pattern("glider").measure().unwrap();
    assert_eq!(glider.totalistic_rules.unwrap().map(|rule| rule.to_string()), ["B3/S23", "B3678/S0235678"]);
    assert_eq!(glider.isotropic_rules.unwrap()[0].to_string(), "B3aijn/S2ae3jnr");
}

fn halves(rule: &str) -> [String; 2] {
    let (births, survivals) = rule.split_once('/').unwrap();
    [births, survivals].map(|half| half.chars().filter(char::is_ascii_digit).collect())
}

#[test]
fn mod_counts_a_turned_copy() {
    for (name, modulus) in [
        ("block", 1),
        ("blinker", 1),
        ("toad", 2),
        ("glider", 2),
        ("tumbler", 7),
        ("pinwheel", 1),
        ("twin bees shuttle", 46),
    ] {
        assert_eq!(pattern(name).measure().unwrap().modulus, modulus, "{name}");
    }
}

#[test]
fn each_symmetry_of_soups_is_named() {
    for name in
        "C1 C2_1 C2_2 C2_4 C4_1 C4_4 D2_+1 D2_+2 D2_x D4_+1 D4_+2 D4_+4 D4_x1 D4_x4 D8_1 D8_4".split(' ')
    {
        for turned in Pattern::soup("a", name).unwrap().orientations().unwrap() {
            assert_eq!(symmetry(&turned, "B/S012345678"), name);
        }
    }
}

#[test]
fn hexagonal_cells_turn_by_sixths() {
    let (third, half, through_cells, between_cells) =
        ([0, -1, 1, -1], [-1, 0, 0, -1], [0, 1, 1, 0], [0, -1, -1, 0]);
    let seed = under("B2/S34H", "r-pentomino").shift(9, 2).unwrap();
    let groups: [(&str, &[[i64; 4]], usize); 10] = [
        ("C1", &[], 12),
        ("C2_1", &[half], 6),
        ("C3_1", &[third], 4),
        ("C6", &[third, half], 2),
        ("D2_xo", &[through_cells], 6),
        ("D2_x", &[between_cells], 6),
        ("D4_x1", &[half, through_cells], 3),
        ("D6_1o", &[third, through_cells], 2),
        ("D6_1", &[third, between_cells], 2),
        ("D12", &[third, half, through_cells], 1),
    ];
    for (name, turns, count) in groups {
        let whole = turns.iter().cycle().take(3 * turns.len()).fold(seed.clone(), |all, &turn| {
            all.union(&all.transform(turn[0], turn[1], turn[2], turn[3]).unwrap()).unwrap()
        });
        let orientations = whole.orientations().unwrap();
        assert_eq!(orientations.len(), count, "{name}");
        for turned in orientations {
            assert_eq!(
                (symmetry(&turned, HEXAGONS), turned.populations(4).unwrap()),
                (name, whole.populations(4).unwrap())
            );
        }
    }
    assert_eq!(symmetry(&pattern("2o$bo!"), HEXAGONS), "D6_3");
    assert_eq!(symmetry(&pattern("2o!"), HEXAGONS), "D4_x4");
    assert_eq!(under("B2/S34H", "o!").halo(2).unwrap().population(), 18);
}

#[test]
fn transforms_and_halos_agree_with_the_lists_of_cells() {
    let source = Pattern::from_states([(0, 0, 1), (63, -1, 2), (-65, 7, 3), (64, 0, 1)]).unwrap();
    for [a, b, c, d] in
        (0..81).map(|number| [1, 3, 9, 27].map(|place| number / place % 3 - 1)).chain([[2, 1, -3, 5]])
    {
        let moved = source
            .cells()
            .unwrap()
            .into_iter()
            .map(|(x, y)| ((a * x + b * y, c * x + d * y), source.state(x, y)));
        assert_eq!(cells(&source.transform(a, b, c, d).unwrap()), moved.collect::<Cells>());
    }
    assert!(source.transform(i64::MAX, 0, 0, 1).is_err());
    for reach in 0..4i64 {
        let is_near = |&(x, y): &(i64, i64)| {
            cells(&source).keys().any(|cell| (cell.0 - x).abs().max((cell.1 - y).abs()) <= reach)
        };
        let area = (-70..70).flat_map(|x| (-5..12).map(move |y| (x, y)));
        let halo = Pattern::from_cells(area.filter(is_near).filter(|&(x, y)| !source.get(x, y))).unwrap();
        assert_eq!(source.halo(reach as u32).unwrap(), halo);
    }
    let part = |state| Pattern::from_states([(63, -1, state)]).unwrap();
    assert!(
        source.contains(&part(2)).unwrap()
            && !source.contains(&part(1)).unwrap()
            && !part(2).contains(&source).unwrap()
    );
}

#[test]
fn every_planted_copy_is_found_and_rewinds() {
    for (object, period) in objects() {
        let stride = if flashes(&object) { 2 } else { 1 };
        let turned = object.orientations().unwrap();
        let plant = |(index, turned): (usize, &Pattern)| {
            turned.evolve(stride * index as u64).unwrap().at(0, 90 * index as i64).unwrap()
        };
        let copies: Vec<_> = turned.iter().enumerate().map(plant).collect();
        let scene = copies.iter().fold(copies[0].clone(), |all, copy| all.union(copy).unwrap());
        let (found, rle) = (scene.find_all(&object).unwrap(), object.to_rle().unwrap());
        // A phase in two pieces may be two copies of another.
        assert!(
            copies.iter().all(|copy| found.contains(copy))
                && found.iter().all(|copy| scene.contains(copy).unwrap()),
            "{rle}"
        );
        // Many cells are searched in another way.
        let crowded = scene.union(&pattern("o!").tile(50, 50, 1, 1).unwrap().at(-99, 0).unwrap()).unwrap();
        assert_eq!(crowded.find_all(&object).unwrap(), found, "{rle}");
        for time in [0, 1, period + 3] {
            assert_eq!(scene.evolve(time).unwrap().rewind(time).unwrap(), scene, "{rle}");
        }
    }
    assert_eq!(pattern("gosper glider gun").find_all(&pattern("block")).unwrap().len(), 2);
    assert!(pattern("ship").find_all(&pattern("boat")).unwrap().is_empty());
}

#[test]
fn a_flight_keeps_the_lane_and_adds_to_the_timing() {
    let famous = ["weekender", "sir robin", "2-engine cordership"].map(pattern);
    for ship in objects().into_iter().map(|(object, _)| object).chain(famous) {
        let Ok([first]) = <[_; 1]>::try_from(ship.ships().unwrap()) else {
            assert!(ship.rule().is_some() || ship.measure().unwrap().direction.is_none());
            continue;
        };
        for time in [1, 2, 7, 1000] {
            let later = &first.pattern.evolve(time).unwrap().ships().unwrap()[0];
            assert_eq!(
                (&later.lane, &later.timing, later.direction),
                (&first.lane, &(&first.timing + &time.into()), first.direction)
            );
        }
    }
    let lane = |name: &str, degrees, x, y| {
        pattern(name).rotate(degrees).unwrap().shift(x, y).unwrap().ships().unwrap()[0].lane.clone()
    };
    for (name, degrees, change) in
        [("glider", 0, 9), ("glider", 90, 11), ("glider", 180, 9), ("lwss", 0, 1), ("lwss", 90, 10)]
    {
        assert_eq!(lane(name, degrees, 10, 1) - lane(name, degrees, 0, 0), change, "{name} {degrees}");
    }
}

#[test]
fn rewinding_stops_at_a_meeting() {
    let glider = pattern("glider");
    let leaving = glider.union(&pattern("block").at(-100, -100).unwrap()).unwrap();
    assert_eq!(leaving.rewind(300).unwrap().evolve(300).unwrap(), leaving);
    assert!(leaving.rewind(1u64 << 60).unwrap_err().to_string().contains("would have met"));
    assert!(pattern("acorn").rewind(1).unwrap_err().to_string().contains("can be rewound"));
    // These are one cluster, a generation before they collide.
    let touching = glider.union(&glider.rotate(180).unwrap().at(4, 3).unwrap()).unwrap();
    assert_eq!(
        (touching.ships().unwrap().len(), touching.rewind(40).unwrap().evolve(40).unwrap()),
        (2, touching)
    );
}

#[test]
fn fingerprints_never_change() {
    let hash = |pattern: Pattern| pattern.fingerprint().unwrap();
    assert_eq!(hash(pattern("glider")), "9e944a5afb90b28d2651008f26964781");
    assert_eq!(
        hash(Pattern::from_states([(-70, 3, 2), (0, 0, 1)]).unwrap()),
        "e730682c398b82f111d48874b47f11d3"
    );
    let block = pattern("block");
    assert_eq!(
        hash(block.tile(1 << 30, 2, 4, 4).unwrap()),
        hash(block.tile(1 << 29, 1, 4, 4).unwrap().tile(2, 2, 1 << 31, 4).unwrap())
    );
}

#[test]
fn a_name_holds_where_the_object_runs_as_in_life() {
    let name = |rule: &str, text: &str| match under(rule, text).identify().unwrap() {
        Identity::Repeats { name, .. } => name,
        other => panic!("{text} {other}"),
    };
    for (rule, text) in [
        ("HighLife", "glider"),
        ("B38/S238", "pulsar"),
        ("23/3/3", "beehive"),
        ("Life", "eater 2"),
        ("Life", "sir robin"),
    ] {
        assert_eq!(name(rule, text).as_deref(), Some(text));
    }
    assert_eq!(name("B/S012", "blinker"), None);
}
