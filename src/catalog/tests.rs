//! Proving the catalogue by running it. `UPDATE_DOCS=1` fills in a new row of `more.tsv`, which needs only
//! its names, discoverer and cells, and the kind `other` if it grows without a period.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::*;
use crate::analysis::{Identity, Ship};
use crate::text::{counted, grouped};

/// The kind, period, dx, dy, lifespan and apgcode.
fn facts(identity: &Identity) -> [String; 6] {
    let (mut facts, text) = (<[String; 6]>::default(), |number: &dyn ToString| number.to_string());
    facts[0] = identity.kind().into();
    match identity {
        Identity::Repeats { period, dx, dy, apgcode, .. } => {
            [facts[1], facts[2], facts[3], facts[5]] =
                [text(period), text(dx), text(dy), apgcode.clone().unwrap()]
        }
        Identity::Grows { period, .. } => facts[1] = text(period),
        Identity::Dies { lifespan } | Identity::Settles { lifespan, .. } => facts[4] = text(lifespan),
        _ => {}
    }
    facts
}

fn description(pattern: &Pattern, identity: &Identity) -> String {
    let cells = counted(pattern.population(), "cell");
    match identity {
        Identity::Repeats { period: 1, .. } => format!("A still life of {cells}."),
        Identity::Repeats { period, .. } => {
            let populations = pattern.populations(*period).unwrap();
            let [least, most] = [populations.iter().min(), populations.iter().max()].map(Option::unwrap);
            let range =
                if least == most { cells } else { format!("{} to {} cells", grouped(least), grouped(most)) };
            match identity.speed() {
                Some(speed) => format!("Flies at {speed}: period {period}, {range}."),
                None => format!("Period {period}, with {range}."),
            }
        }
        Identity::Settles { lifespan, .. } if let Some(text) = use_of_gliders(pattern, *lifespan) => text,
        _ => format!("Has {cells}, and {identity}."),
    }
}

/// What a mechanism does with the gliders that it comes with, if it is then as it was.
fn use_of_gliders(pattern: &Pattern, lifespan: u64) -> Option<String> {
    let rest = |whole: &Pattern, ships: &[Ship]| {
        ships.iter().fold(whole.clone(), |rest, ship| rest.difference(&ship.pattern).unwrap())
    };
    let (inputs, later) = (pattern.ships().unwrap(), lifespan + 200);
    let first = inputs.first().filter(|ship| ship.name.as_deref() == Some("glider"))?;
    let (end, mechanism) = (pattern.evolve(later).unwrap(), rest(pattern, &inputs).evolve(later).unwrap());
    let outputs = end.ships().unwrap();
    if mechanism.tree.is_empty() || mechanism != rest(&end, &outputs) {
        return None;
    }
    // Some that it comes with may be leaving already.
    let to = outputs.first()?.direction;
    let from = inputs.iter().find(|ship| ship.direction != to).unwrap_or(first).direction;
    let is_turn = inputs.len() == outputs.len() && outputs.iter().all(|ship| ship.direction == to);
    (is_turn && from != to).then(|| format!("Turns gliders that fly {from} to the {to}."))
}

fn computed_row([name, other_names, kind, _, _, _, lifespan, _, discoverer, _, cells]: [&str; 11]) -> String {
    let pattern: Pattern = cells.parse().unwrap();
    let (facts, description) = if kind == "other" {
        let [early, late] = [1000, 4000].map(|time| grouped(pattern.evolve(time).unwrap().population()));
        let cells = grouped(pattern.population());
        (
            ["other", "", "", "", "", ""].map(String::from),
            format!("Has {cells} cells, {early} in generation 1,000, and {late} in 4,000."),
        )
    } else {
        // Watching a methuselah is slow, so only its last generation of activity is watched.
        let head_start = lifespan.parse::<u64>().map_or(0, |lifespan| lifespan.saturating_sub(1));
        let mut identity = pattern.evolve(head_start).unwrap().identify().unwrap();
        if let Identity::Dies { lifespan } | Identity::Settles { lifespan, .. } = &mut identity {
            *lifespan += head_start;
        }
        assert_ne!(identity.kind(), "unknown", "{name}");
        (facts(&identity), description(&pattern, &identity))
    };
    format!("{name}\t{other_names}\t{}\t{discoverer}\t{description}\t{cells}\n", facts.join("\t"))
}

#[test]
fn the_best_known_do_what_their_rows_say() {
    for row in rows(BEST_KNOWN) {
        let found = facts(&row[0].parse::<Pattern>().unwrap().identify().unwrap());
        for (found, stated) in found.iter().zip(&row[2..]) {
            assert!(stated.is_empty() || found == stated, "{}: {found}, not {stated}", row[0]);
        }
    }
}

#[test]
fn the_others_are_described_by_running_them() {
    let computed: Vec<_> = rows(MORE).collect::<Vec<_>>().into_par_iter().map(computed_row).collect();
    if std::env::var_os("UPDATE_DOCS").is_some() {
        let header = MORE.lines().next().unwrap();
        return std::fs::write("src/catalog/more.tsv", format!("{header}\n{}", computed.concat())).unwrap();
    }
    for (computed, stated) in computed.iter().zip(MORE.lines().skip(1)) {
        assert_eq!(computed.trim_end(), stated);
    }
}

#[test]
fn each_name_and_each_object_comes_once() {
    let mut seen = BTreeSet::new();
    for entry in entries() {
        let names: BTreeSet<_> = entry.names().map(fold_name).collect();
        let shape = || entry.pattern().unwrap().canonical().unwrap().fingerprint().unwrap();
        let object = if entry.apgcode.is_empty() { shape() } else { entry.apgcode.into() };
        for key in names.into_iter().chain([object]) {
            assert!(seen.insert(key.clone()), "{}: {key}", entry.name);
        }
    }
    assert!(entries().count() >= 500);
}

#[test]
fn no_name_hides_text_that_is_a_pattern() {
    for name in entries().flat_map(Entry::names) {
        assert!(find(name).is_some() && ReadOptions::new().read_from(name.as_bytes()).is_err(), "{name}");
    }
}

#[test]
fn names_are_forgiving_and_typos_get_a_hint() {
    assert_eq!("Gosper_Glider-Gun".parse::<Pattern>().unwrap(), "glider gun".parse().unwrap());
    assert!("glidr".parse::<Pattern>().unwrap_err().to_string().contains("\"glider\""));
}

#[cfg(feature = "cli")]
#[test]
fn a_search_takes_names_words_and_periods() {
    let names = |text| search(text).into_iter().map(|entry| entry.name).collect::<Vec<_>>();
    assert_eq!((names("Snark")[0], names("eater")[0], names("")[0]), ("snark", "eater", "block"));
    assert!(names("gosper period 30").contains(&"queen bee shuttle"));
    assert!(
        search("p3").iter().all(|entry| entry.period == Some(3) || entry.name.contains("p3 "))
            && names("p3").contains(&"pulsar")
    );
    assert!(names("p184").contains(&"p184 glider gun"));
    assert!(entries().all(|entry| entry.pattern().unwrap().population() == entry.population()));
}
