//! Measuring objects, following spaceships, and looking for things in patterns and in soups.

use rhai::{Dynamic, Map};

use super::analysis::{as_ruled_as, each_as_ruled_as, map_of};
use super::{Function, give};
use crate::analysis::search::{DEFAULT_SEED, Search};
use crate::analysis::tally::Part;
use crate::analysis::{Ship, block_rule};
use crate::budget;
use crate::error::{Result, bail};
use crate::rule::Rule;
use crate::script::host::Call;
use crate::script::numbers::{self, from_int};
use crate::script::values;

const DEFAULT_SOUPS: u64 = 100_000;

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        forms: &["p.measure()"],
        about: "The figures of a still life, oscillator or spaceship, as a map: `min_population`, `max_population`, `heat`, `mod`, `symmetry`, `min_rule`, `max_rule`, `min_isotropic` and `max_isotropic`. One that stays put has `rotor_cells`, `stator_cells` and `volatility`, and one that moves has a `direction`.",
        example: r#"assert_eq(pattern("blinker").measure().heat, 4.0)"#,
        run: |call| Ok(map_of(call.ruled()?.measure()?.fields())),
    },
    Function {
        forms: &["p.rule_range(n)"],
        about: "`#{min, max}`: the isotropic rules between which its first n generations, as `evolve` gives them, are the same.",
        example: r#"assert_eq(pattern("glider").rule_range(4).min, "B3aijn/S2ae3jnr")"#,
        run: |call| {
            let ends =
                call.ruled()?.rule_range(call.generations("n")?)?.map(|rule| Dynamic::from(rule.to_string()));
            Ok(values::record(["min", "max"].into_iter().zip(ends)).into())
        },
    },
    Function {
        forms: &["random_rule(min, max)"],
        about: "A rule with every birth and survival of `min`, and each other one of `max` with a chance of a half. It is isotropic if they are.",
        example: r#"let r = pattern("glider").rule_range(4); set_rule(random_rule(r.min, r.max))"#,
        run: |call| {
            let (least, most) = (end_of_range(call, "min")?, end_of_range(call, "max")?);
            let rule = Rule::between(&least, &most, || call.world.session().random.below(2) == 1)?;
            Ok(rule.to_string().into())
        },
    },
    Function {
        forms: &["p.rotor()"],
        about: "The cells of an oscillator that change.",
        example: r#"assert_eq(pattern("beacon").rotor().population, 2)"#,
        run: |call| give(as_ruled_as(call, call.ruled()?.rotor()?)),
    },
    Function {
        forms: &["p.stator()"],
        about: "The live cells of an oscillator or still life that never change.",
        example: r#"assert_eq(pattern("blinker").stator(), pattern([[1, 0]]))"#,
        run: |call| give(as_ruled_as(call, call.ruled()?.stator()?)),
    },
    Function {
        forms: &["p.phases()"],
        about: "The different generations of a still life, oscillator or spaceship in one period, where they stand.",
        example: r#"assert_eq(pattern("pulsar").phases().len(), 3)"#,
        run: |call| Ok(each_as_ruled_as(call, call.ruled()?.phases()?)?),
    },
    Function {
        forms: &["p.orientations()"],
        about: "Its different rotations and reflections, itself first: at most 8, or 12 under a hexagonal rule. The top-left of its bounds stays put.",
        example: r#"assert_eq(pattern("boat").orientations().len(), 4)"#,
        run: |call| Ok(each_as_ruled_as(call, call.ruled()?.orientations()?)?),
    },
    Function {
        forms: &["p.ships()"],
        about: "Each free spaceship, as a map with its `pattern`, `apgcode`, any `name`, `direction`, `lane` and `timing`. Flying keeps the lane, and each generation adds one to the timing.",
        example: r#"assert_eq(pattern("gosper glider gun").evolve(120).ships()[0].direction, "south-east")"#,
        run: |call| {
            let ships = call.ruled()?.ships()?.into_iter().map(|ship| ship_map(call, ship));
            Ok(values::array(ships.collect::<Result<Vec<_>>>()?, Dynamic::from_map)?)
        },
    },
    Function {
        forms: &["p.rewind(n)"],
        about: "Separate still lifes, oscillators and spaceships as they were n generations earlier. It is an error if they would have met.",
        example: r#"let g = pattern("glider"); assert_eq(g.rewind(4), g.shift(-1, -1))"#,
        run: |call| give(as_ruled_as(call, call.ruled()?.rewind(call.big("n")?)?)),
    },
    Function {
        forms: &["p.find_all(q)"],
        about: "Each copy of q, in any phase and orientation, that has dead cells all round it: as patterns, where they stand.",
        example: r#"assert_eq(pattern("r-pentomino").evolve(1103).find_all("glider").len(), 6)"#,
        run: |call| Ok(each_as_ruled_as(call, call.ruled()?.find_all(&call.pattern("q")?)?)?),
    },
    Function {
        forms: &["p.contains(q)"],
        about: "Whether each live cell of q is in p too, in the same place and state. q may also be one cell. It can be written `q in p`.",
        example: r#"assert(pattern("ship").contains("boat"))"#,
        run: |call| match values::to_cell(call.value("q")?) {
            Some(cell) => Ok(call.pattern("p")?.tree.get(cell).into()),
            None => give(call.pattern("p")?.contains(&call.pattern("q")?)),
        },
    },
    Function {
        forms: &["p.halo(n)"],
        about: "The dead cells within n steps of a live one. A step may be diagonal; under a hexagonal rule it is to one of the six neighbours.",
        example: r#"assert_eq(pattern("block").halo(1).population, 12)"#,
        run: |call| {
            let distance = |value: &Dynamic| numbers::to_i64(value)?.try_into().ok();
            let distance = call.convert("n", "a whole number from 0 to 4,294,967,295", distance)?;
            give(as_ruled_as(call, call.ruled()?.halo(distance)?))
        },
    },
    Function {
        forms: &["p.hash()"],
        about: "Text that equal patterns share, in every release. `p.canonical().hash()` ignores position and the square's eight orientations.",
        example: r#"let seen = #{}; seen[pattern("glider").canonical().hash()] = true"#,
        run: |call| give(call.pattern("p")?.fingerprint()),
    },
    Function {
        forms: &["search()", "search(options)"],
        about: "Takes the census of many soups under the board's rule, on every core, and returns what `lifebox search --json` prints. The options are `seed`, `from`, `soups` (100,000) and `symmetry`.",
        example: r#"assert(search(#{seed: "k_abc", soups: 20}).census.xs4_33 > 0)"#,
        run: |call| Ok(search(call)?),
    },
];

fn end_of_range(call: &Call<'_>, name: &str) -> Result<Rule> {
    let (text, options) = (call.short_text(name)?, call.world.options_for_files());
    match call.world.rule_named(&text, &options, |path| call.host.files.borrow_mut().open(path))? {
        (rule, None) => Ok(rule.without_marks()),
        _ => bail!("`{name}` is the end of a range of rules, so it cannot name a grid"),
    }
}

fn ship_map(call: &Call<'_>, ship: Ship) -> Result<Map> {
    let fields = [
        ("pattern", Some(Dynamic::from(as_ruled_as(call, ship.pattern)?))),
        ("apgcode", ship.apgcode.map(Dynamic::from)),
        ("name", ship.name.map(Dynamic::from)),
        ("direction", Some(ship.direction.into())),
        ("lane", Some(from_int(ship.lane))),
        ("timing", Some(from_int(ship.timing))),
    ];
    Ok(values::record(fields.into_iter().filter_map(|(name, value)| Some((name, value?)))))
}

fn search(call: &Call<'_>) -> Result<Dynamic> {
    let rule = call.world.board().ordinary()?.rule().without_marks();
    block_rule(&rule)?;
    let wanted = Part { seed: DEFAULT_SEED.into(), from: 0, soups: DEFAULT_SOUPS };
    let mut search = Search { rule, symmetry: "C1".parse()?, wanted };
    let mut symmetry = None;
    call.each_option("options", &["soups", "seed", "from", "symmetry"], &mut |key, value| {
        let count = || {
            numbers::to_i64(value).and_then(|count| count.try_into().ok()).ok_or("a whole number, 0 or more")
        };
        match key {
            "soups" => search.wanted.soups = count()?,
            "from" => search.wanted.from = count()?,
            "seed" if value.is_string() || value.is_int() => search.wanted.seed = values::text(value),
            "seed" => return Err("a string"),
            _ => symmetry = Some(values::text(value)),
        }
        Ok(())
    })?;
    if let Some(name) = symmetry {
        search.symmetry = name.parse()?;
    }
    let mut tally = search.empty_tally();
    let outcome = search.run(&mut tally, &mut |tally| {
        budget::report_progress(Some(tally.soups as f64 / search.wanted.soups as f64));
        Ok(())
    });
    budget::report_progress(None);
    outcome.and_then(|()| values::parse_json(&tally.to_json().to_string()))
}
