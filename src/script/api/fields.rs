//! A model's fields and parameters, and going through every cell under any rule.

use rhai::{Array, Dynamic};

use super::{Function, give};
use crate::budget;
use crate::error::{Error, Result, bail};
use crate::model::{Cells, Conditions, Layer, Number, STATE};
use crate::script::failure::{HINT, Outcome};
use crate::script::host::Call;
use crate::script::model::{CellFailure, each_cell};
use crate::script::sources::Place;
use crate::script::values;
use crate::session::WorldSnapshot;
use crate::text::grouped;

/// On fewer, one pass of the interpreter is hardly noticed.
const CELLS_WORTH_A_WARNING: usize = 50_000;

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        forms: &["each_cell(function)"],
        about: "Calls a function on every cell, row by row. It gets the `c` of a model's `act`, and what it assigns holds at once. It works under any rule on a torus or between dead edges, and is one edit: if it fails, no cell has changed. Until it ends, functions such as `get` see the board as it was.",
        example: "each_cell(|c| { c.state = (c.x + c.y) % 2; })",
        run: change_cells,
    },
    Function {
        forms: &["sum_cells(function)"],
        about: "Adds up what a function gives for every cell, or counts the cells for which it is true. The function is like that of `each_cell`, but cannot change a cell.",
        example: "place(\"block\"); assert_eq(sum_cells(|c| c.count() == 3), 4)",
        run: sum_cells,
    },
    Function {
        forms: &["field(name)", "field(name, x, y)"],
        about: "A field of a model as an array of rows, or its value in one cell. `\"state\"` is a field under any rule.",
        example: "set(3, 4); assert_eq(field(\"state\")[4][3], 1)",
        run: |call| {
            let (name, world) = (call.short_text("name")?, call.world.board());
            let layer = world.layer_named(&name)?;
            if call.has("x") {
                return Ok(world.value(layer, call.cell()?).into());
            }
            let (width, height) = world.finite_size()?;
            let count = width as u128 * height as u128;
            let bytes = (count + 4 * height as u128) * size_of::<Dynamic>() as u128;
            budget::reserve(bytes, || format!("an array of {} cells", grouped(count)))?;
            let row = |y| {
                budget::check()?;
                Ok(Dynamic::from_array(
                    (0..width as usize).map(|x| world.value(layer, (x as i64, y)).into()).collect(),
                ))
            };
            Ok((0..height).map(row).collect::<Result<Array>>()?.into())
        },
    },
    Function {
        forms: &["set_field(name, x, y, value)"],
        about: "Sets a field in one cell, or to an array of equally long rows whose top-left is there. On a torus they wrap.",
        example: "set_rule(#{fields: #{u: 0.0}, next: |c| #{u: c.u / 2}}); set_field(\"u\", 3, 4, [[1, 2], [3, 4]])",
        run: |call| {
            let (name, corner) = (call.short_text("name")?, call.cell()?);
            let layer = call.world.board().layer_named(&name)?;
            let (width, values) = rectangle(call, layer)?;
            give(call.world.session().set_values(layer, corner, width, &values))
        },
    },
    Function {
        forms: &["param(name)"],
        about: "The value of a model's parameter.",
        example: "set_rule(#{params: #{p: [0.5, 0.0, 1.0]}, next: |c| c.chance(c.p)}); assert_eq(param(\"p\"), 0.5)",
        run: |call| {
            let name = call.short_text("name")?;
            Ok(call.world.session().model()?.param(&name)?.into())
        },
    },
    Function {
        forms: &["set_param(name, value)"],
        about: "Changes a model's parameter, within its least and its most. `jump` can go back past the change, which then happens again in its generation. `--param name=value` sets its starting value.",
        example: "set_rule(#{params: #{p: [0.5, 0.0, 1.0]}, next: |c| c.chance(c.p)}); set_param(\"p\", 0.1)",
        run: |call| {
            let (name, value) =
                (call.short_text("name")?, call.convert("value", "a number", values::any_number)?);
            give(call.world.session().set_param(&name, value))
        },
    },
];

/// The argument `value` as the width of its rows, and their numbers.
fn rectangle(call: &Call<'_>, layer: Layer) -> Result<(usize, Vec<Number>)> {
    let rule = call.world.board().rule().clone();
    let convert = |value: &Dynamic| {
        let named = || rule.state_named(&value.read_lock::<rhai::ImmutableString>()?);
        let state = || value.as_bool().ok().map(u8::from).or_else(named).filter(|_| layer == STATE);
        values::any_number(value).or_else(|| state().map(|state| Number::Whole(state.into())))
    };
    let Some(rows) = call.value("value")?.read_lock::<Array>() else {
        return Ok((1, vec![call.convert("value", "a number, or rows of numbers", convert)?]));
    };
    let (mut width, mut all) = (None, Vec::new());
    for (y, row) in rows.iter().enumerate() {
        budget::check()?;
        let Some(row) = row.read_lock::<Array>() else {
            bail!("row {y} is {}, not an array{HINT}write one row as [[1, 2, 3]]", values::quote(row))
        };
        let first = *width.get_or_insert(row.len());
        if row.len() != first {
            bail!("row {y} has {} values, and the first has {first}", row.len());
        }
        for (x, value) in row.iter().enumerate() {
            let wrong = || format!("item {x} of row {y} is {}, not a number", values::quote(value));
            all.push(convert(value).ok_or_else(|| Error::invalid(wrong()))?);
        }
    }
    Ok((width.unwrap_or(0), all))
}

/// Runs the argument `function` on a copy of the cells, so that it can still look at the board.
fn visit(call: &Call<'_>, may_write: bool, take: &mut dyn FnMut(Dynamic) -> Result<()>) -> Outcome<Cells> {
    let function = call.function("function")?;
    let (shape, mut cells, params, generation) = {
        let world = call.world.board();
        let params = world.model().map_or(Vec::new(), |model| model.params().into());
        (world.shape(), world.copy_of_cells()?, params, world.generation())
    };
    // The seed is the script's next number. It is used up only if a cell draws on it, and is then not given again.
    let seed = call.world.session().random.clone().below(1 << 64);
    let conditions =
        Conditions { generation: generation.to_i64().unwrap_or(i64::MAX), seed, params: &params };
    match each_cell((&function, call.context), (shape, &mut cells), conditions, may_write, take) {
        Ok((has_drawn, warning)) => {
            if let Some((reason, position)) = warning.filter(|_| cells.area().len() >= CELLS_WORTH_A_WARNING)
            {
                let unit = call.host.code.origins.borrow().unit_at(function.fn_name(), position);
                let place = unit
                    .filter(|_| !position.is_none())
                    .map(|unit| format!("{}: ", Place { unit, position }));
                call.host.warn(&format!("{}{reason}", place.unwrap_or_default()));
            }
            if has_drawn {
                call.world.session().random.below(1 << 64);
            }
            Ok(cells)
        }
        Err(CellFailure { failure, cell: None, .. }) => Err(failure),
        Err(CellFailure { failure, cell: Some(cell), .. }) => {
            Err(failure.at_cell(format!("cell ({}, {}), generation {generation}", cell.x, cell.y)))
        }
    }
}

fn change_cells(call: &Call<'_>) -> Outcome {
    let before = call.world.board().whole_snapshot();
    let revision = call.world.boards().revision();
    let cells = call.runtime().as_one_action(|| visit(call, true, &mut |_| Ok(())))?;
    let is_unchanged = match &before {
        WorldSnapshot::Board(pattern) => pattern.planes == cells.planes(),
        WorldSnapshot::Model(model) => *model.cells() == cells,
    };
    if is_unchanged {
        return Ok(Dynamic::UNIT);
    }
    if call.world.boards().revision() != revision {
        bail!(
            "the function changed both its cells and the board{HINT}assign to `c` or `c.at(dx, dy)`, and call the board's functions afterwards"
        );
    }
    give(call.world.session().set_cells(cells))
}

fn sum_cells(call: &Call<'_>) -> Outcome {
    let mut sum = Number::Whole(0);
    visit(call, false, &mut |value| {
        let term = values::number(&value).or_else(|| value.as_bool().ok().map(|is| Number::Whole(is.into())));
        sum = match (sum, term) {
            (Number::Whole(sum), Some(Number::Whole(term))) => Number::Whole(
                sum.checked_add(term)
                    .ok_or_else(|| Error::invalid("overflow: the sum needs more than 64 bits"))?,
            ),
            (_, Some(term)) => Number::Real(sum.to_f64() + term.to_f64()),
            (_, None) if value.is_unit() => {
                bail!("the function must give a number, true or false, not (){HINT}an `if` needs its `else`")
            }
            (_, None) => {
                bail!("the function must give a number, true or false, not {}", values::quote(&value))
            }
        };
        Ok(())
    })?;
    Ok(sum.into())
}
