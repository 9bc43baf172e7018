//! Monitors: values that are measured in every generation, for the view and as rows.

use std::collections::BTreeSet;

use rhai::Dynamic;

use crate::budget;
use crate::error::{Result, bail};
use crate::script::api::{Function, give};
use crate::script::failure::{HINT, Outcome};
use crate::script::host::Call;
use crate::script::internals::Handler;
use crate::script::values;
use crate::session::{Reading, Row};

/// A row takes about so many times the memory once it is a map.
const GROWTH_AS_MAP: u128 = 3;

pub(in crate::script::api) const FUNCTIONS: &[Function] = &[
    Function {
        forms: &["monitor(name, function)"],
        about: "Measures the board in every generation and after each edit, so steps go one by one. The view draws a number as a live curve, and an array of numbers as a live histogram; `()` is a gap. The function may not change the board. It replaces any of that name, and `()` in its place removes one. If it fails, the step ends at that generation, and later ones leave gaps until it works again.",
        example: r#"monitor("alive", || population())"#,
        run: |call| {
            let name = call.short_text("name")?;
            let is_fit = !name.trim().is_empty() && name != "generation";
            call.convert("name", "a word other than \"generation\"", |_| is_fit.then_some(()))?;
            let function = (!call.value("function")?.is_unit()).then(|| call.function("function"));
            let handler = function.transpose()?.map(|function| Handler::new(function, call.context));
            give(call.world.monitors.borrow_mut().set(&name, handler))
        },
    },
    Function {
        forms: &["monitored()"],
        about: "A row for each generation that has been monitored, with `generation` and each monitor's name. `undo`, `redo` and `jump` take the rows with them, and `clear` starts afresh. Rows that outgrow 1/32 of the memory limit are thinned evenly, arrays first, with a warning.",
        example: r#"place("r-pentomino"); monitor("alive", || population()); step(2); assert_eq(monitored().map(|row| row.alive), [5, 6, 7])"#,
        run: monitored,
    },
];

fn monitored(call: &Call<'_>) -> Outcome {
    call.runtime().measure()?;
    let now = call.world.board().generation();
    let readings = call.world.session().readings().clone();
    if readings.rows().next().is_none() && call.world.is_copy.get() {
        bail!(
            "this copy of the board has no monitors{HINT}call monitor() in the closure of parallel_map or sweep"
        );
    }
    if readings.is_thinned() {
        call.host.warn(
            "the monitors have outgrown their share of memory, so monitored() skips generations evenly",
        );
    }
    budget::reserve(GROWTH_AS_MAP * u128::from(readings.bytes()), || "the monitors' rows".into())?;
    let rows = Vec::from_iter(readings.rows().skip_while(|row| row.generation > now));
    let names = BTreeSet::from_iter(rows.iter().flat_map(|row| &row.values).map(|(name, _)| &**name));
    let record = |row: &&Row| -> Result<Dynamic> {
        budget::check()?;
        let mut fields = vec![("generation", row.generation.clone().into())];
        for &name in &names {
            fields.push((name, row.value(name).map_or(Ok(Dynamic::UNIT), to_value)?));
        }
        Ok(values::record(fields).into())
    };
    give(rows.iter().rev().map(record).collect::<Result<rhai::Array>>())
}

fn to_value(reading: &Reading) -> Result<Dynamic> {
    match reading {
        Reading::Missing => Ok(Dynamic::UNIT),
        Reading::Number(number) => Ok((*number).into()),
        Reading::Big(number) => Ok(number.clone().into()),
        Reading::Numbers(numbers) => values::array(numbers.iter().copied(), Into::into),
    }
}
