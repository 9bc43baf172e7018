//! What a pattern is, and what becomes of it.

use std::collections::BTreeMap;

use rhai::Dynamic;

use super::{Function, give};
use crate::analysis::Field;
use crate::board::Board;
use crate::error::Result;
use crate::pattern::{About, Pattern};
use crate::script::host::Call;
use crate::script::numbers::from_int;
use crate::script::values;

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        forms: &["p.evolve(n)"],
        about: "The pattern after n generations on the plane. The board is untouched.",
        example: r#"let g = pattern("glider"); assert_eq(g.evolve(4), g.shift(1, 1))"#,
        run: |call| give(as_ruled_as(call, call.ruled()?.evolve(call.big("n")?)?)),
    },
    Function {
        forms: &["identify()", "identify(max_generations)", "p.identify()", "p.identify(max_generations)"],
        about: "Says what the board is on its own grid, or what a pattern is on the plane, as a map. Its `kind` is `\"empty\"`; `\"still life\"`, `\"oscillator\"` or `\"spaceship\"` (with `period`, `dx`, `dy`, `apgcode`, and any `speed` and `name`); `\"dies\"` (`lifespan`); `\"settles\"` (`lifespan`, `census`); `\"grows\"` (the `period` and `gain` of the population and, for a gun or puffer, the `gun_period` of its mechanism and the apgcodes that it `emits`); `\"replicator\"` (`period`, `copies`); or `\"unknown\"` (`generations`). By default it tries 100,000 generations, and fewer for a large pattern, not counting those in which spaceships only approach a collision.",
        example: r#"assert_eq(pattern("lwss").identify().speed, "c/2 orthogonal")"#,
        run: |call| {
            let (board, limit) = (subject_board(call)?, call.optional("max_generations", Call::generations)?);
            let identity = limit.map_or_else(|| board.identify(), |limit| board.identify_within(limit))?;
            let map = map_of(identity.fields());
            call.host.output.last_identity.replace(Some((identity, board.snapshot(), map.clone())));
            Ok(map)
        },
    },
    Function {
        forms: &["census()", "p.census()"],
        about: "Runs a copy of the board, or a pattern, until it has settled, and returns a map from apgcode to count, as Catagolue would.",
        example: r#"assert_eq(pattern("r-pentomino").census().xq4_153, 6)"#,
        run: |call| Ok(census(&subject_board(call)?.census()?)),
    },
    Function {
        forms: &["p.objects()"],
        about: "The separate objects as patterns, where they stand. Cells that do not repeat come in clusters.",
        example: r#"assert_eq(pattern("t-tetromino").evolve(10).objects().len(), 4)"#,
        run: |call| Ok(each_as_ruled_as(call, call.ruled()?.objects()?)?),
    },
    Function {
        forms: &["p.clusters(neighbors)"],
        about: "The groups of live cells that touch, as patterns where they stand, the largest first. Cells touch by their 4 sides, by their corners too for 8, or as hexagons for 6, and across the joined edges of the pattern's grid.",
        example: r#"assert_eq(pattern("glider").clusters(4).map(|p| p.population), [4, 1])"#,
        run: |call| {
            let clusters = call.pattern("p")?.clusters(call.count("neighbors")? as usize)?;
            Ok(values::array(clusters, Dynamic::from)?)
        },
    },
    Function {
        forms: &["p.apgcode()"],
        about: "Catagolue's code for a still life, oscillator or spaceship.",
        example: r#"assert_eq(pattern("glider").apgcode(), "xq4_153")"#,
        run: |call| give(call.ruled()?.apgcode()),
    },
    Function {
        forms: &["p.populations(n)"],
        about: "The populations of generations 0 to n.",
        example: r#"plot(pattern("diehard").populations(130))"#,
        run: |call| Ok(values::array(call.ruled()?.populations(call.generations("n")?)?, from_int)?),
    },
    Function {
        forms: &["p.envelope(n)"],
        about: "Every cell that is alive in any of generations 0 to n.",
        example: r#"show(pattern("pentadecathlon").envelope(15))"#,
        run: |call| give(as_ruled_as(call, call.ruled()?.envelope(call.generations("n")?)?)),
    },
];

/// What comes of a pattern that follows the board's rule goes on following it.
pub(super) fn as_ruled_as(call: &Call<'_>, result: Pattern) -> Result<Pattern> {
    let about = About { rule: call.pattern("p")?.rule().cloned(), ..(*result.about).clone() };
    Ok(Pattern::new(result.planes, about))
}

pub(super) fn each_as_ruled_as(call: &Call<'_>, results: Vec<Pattern>) -> Result<Dynamic> {
    let results = results.into_iter().map(|result| as_ruled_as(call, result));
    values::array(results.collect::<Result<Vec<_>>>()?, Dynamic::from)
}

/// The pattern `p` on the plane, or else a copy of the board.
pub(super) fn subject_board(call: &Call<'_>) -> Result<Board> {
    Ok(if call.has("p") { call.ruled()?.on_plane() } else { call.world.board().ordinary()?.clone() })
}

fn census(counts: &BTreeMap<String, u64>) -> Dynamic {
    values::record(counts.iter().map(|(code, &count)| (code.as_str(), count as i64))).into()
}

pub(super) fn map_of<'a>(fields: impl IntoIterator<Item = (&'static str, Field<'a>)>) -> Dynamic {
    let value = |field| match field {
        Field::Number(number) => Dynamic::from(number),
        Field::Count(count) => crate::script::numbers::from_int(count),
        Field::Ratio(ratio) => ratio.into(),
        Field::Text(text) => text.into(),
        Field::Texts(texts) => Dynamic::from_array(texts.iter().map(|text| text.into()).collect()),
        Field::Census(counts) => census(counts),
    };
    values::record(fields.into_iter().map(|(name, field)| (name, value(field)))).into()
}
