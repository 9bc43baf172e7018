//! The scripts that come with the program, by topic.

use crate::error::{Result, bail};
use crate::text::{excerpt, near_miss};

macro_rules! bundle {
    ($($(#[$condition:meta])* $name:literal),* $(,)?) => {
        &[$($(#[$condition])* ($name, include_str!(concat!("../../scripts/", $name, ".rhai")))),*]
    };
}

/// A name and its source, whose first line says what it does.
type Script = (&'static str, &'static str);

pub(crate) const TOPICS: &[(&str, &[Script])] = &[
    (
        "The Game of Life",
        bundle!["tour", "gun", "glider-lap", "oscillators", "r-pentomino", "soup", "sweeper", "screensaver"],
    ),
    ("Tools for the editor", bundle!["tile", "flood", "move", "ship-rule"]),
    ("Charts and comparisons", bundle!["acorn", "density", "rules"]),
    (
        "Searches",
        bundle![
            "collisions",
            "methuselah",
            "queen-bees",
            "eater",
            "three-gliders",
            "catalyst",
            "ship-survey",
            #[cfg(feature = "solver")]
            "name",
            #[cfg(feature = "solver")]
            "new-ship",
        ],
    ),
    ("Other automata", bundle!["brain", "wireworld", "ant", "cyclic", "rule-30"]),
    ("Models of matter", bundle!["ising", "gray-scott", "gas", "percolation", "dla", "sandpile", "sand"]),
    (
        "Models of life and society",
        bundle!["lenia", "wa-tor", "forest-fire", "epidemic", "schelling", "dilemma", "traffic"],
    ),
];

pub(crate) fn script(name: &str) -> Result<&'static str> {
    let scripts = || TOPICS.iter().flat_map(|(_, scripts)| *scripts);
    match (scripts().find(|(known, _)| *known == name), near_miss(name, scripts().map(|(known, _)| *known))) {
        (Some((_, text)), _) => Ok(text),
        (None, Some(meant)) => bail!("there is no script named `{}`; did you mean `{meant}`?", excerpt(name)),
        (None, None) => {
            bail!("there is no script named `{}`; `lifebox scripts` lists the bundled ones", excerpt(name))
        }
    }
}
