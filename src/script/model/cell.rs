//! The `c` of a model's closures as Rhai sees it. Compiled code does the same things without it.

use std::cell::RefMut;
use std::ops::{Range, RangeInclusive};

use rhai::{Array, Dynamic, Engine, EvalAltResult, ImmutableString};

use crate::budget;
use crate::error::{Error, Result, bail};
use crate::model::stepping::{CellRef, Mode, OpenCells, Property};
use crate::model::{CELL_PROPERTIES, Layer, Number, Place, STATE, Shape};
use crate::script::errors::cells;
use crate::script::failure::HINT;
use crate::script::values::{self, numbers};
use crate::text::{excerpt, near_miss};

/// `work` gets the cells, the place of the cell and the arguments.
fn method<const N: usize>(
    engine: &mut Engine,
    name: &str,
    work: fn(&CellRef, &mut OpenCells, [&Dynamic; N]) -> Result<Dynamic>,
) {
    let types = [std::any::TypeId::of::<CellRef>()].into_iter().chain([std::any::TypeId::of::<Dynamic>(); N]);
    engine.register_raw_fn(name, types.collect::<Vec<_>>(), move |_, arguments| {
        let cell = arguments[0].flatten_clone().cast::<CellRef>();
        Ok(work(&cell, &mut *opened(&cell)?, std::array::from_fn(|index| &*arguments[index + 1]))?)
    });
}

fn opened(cell: &CellRef) -> Result<RefMut<'_, OpenCells>> {
    let open = cell.open.try_borrow_mut().ok().filter(|open| open.mode != Mode::Closed);
    open.ok_or_else(|| {
        Error::invalid(
            "a cell can be used only while the closure that was given it is running; keep its x and y",
        )
    })
}

pub(in crate::script) fn register_cell(engine: &mut Engine) {
    engine.register_type_with_name::<CellRef>("grid cell");
    // Rhai tries these for a property that it does not know.
    engine.register_indexer_get(
        |cell: &mut CellRef, name: ImmutableString| -> Result<Dynamic, Box<EvalAltResult>> {
            Ok(property(cell, &*opened(cell)?, &name)?)
        },
    );
    engine.register_indexer_set(
        |cell: &mut CellRef, name: ImmutableString, value: Dynamic| -> Result<(), Box<EvalAltResult>> {
            Ok(assign(cell, &mut *opened(cell)?, &name, &value)?)
        },
    );
    engine.register_fn("==", |a: CellRef, b: CellRef| a.place == b.place);
    engine.register_fn("!=", |a: CellRef, b: CellRef| a.place != b.place);
    method(engine, "at", |cell, open, [dx, dy]| {
        Ok(cell.other(Some(open.cells.area().moved(cell.place, whole(dx)?, whole(dy)?))))
    });
    method(engine, "count", |cell, open, []| Ok(open.count_alive(cell.place).into()));
    method(engine, "count", |cell, open, [state]| {
        Ok(open.count(cell.place, state_of(&open.shape, state)?)?.into())
    });
    method(engine, "sum", |cell, open, [name]| {
        Ok(open.sum(layer_of(&open.shape, name)?, cell.place)?.into())
    });
    // Without this, the `sum` of arrays would be asked.
    method(engine, "sum", |_, _, []| {
        bail!("`sum` needs a field{HINT}{}", cells::for_member("sum").unwrap_or_default())
    });
    method(engine, "laplacian", |cell, open, [name]| {
        Ok(open.laplacian(layer_of(&open.shape, name)?, cell.place)?.into())
    });
    method(engine, "sum", |cell, open, [name, rows]| {
        Ok(open.weighted(layer_of(&open.shape, name)?, cell.place, &values::weights(rows)?.0)?.into())
    });
    method(engine, "chance", |_, open, [chance]| {
        Ok(open.chance(wanted("a chance is a number from 0 to 1", chance, numbers::to_f64)?)?.into())
    });
    method(engine, "random", |_, open, []| Ok(open.fraction().into()));
    method(engine, "random", |_, open, [range]| {
        let (first, last) = wanted("random takes a range such as 0..10", range, |range| {
            let open = range.read_lock::<Range<i64>>().map(|range| (range.start, range.end.checked_sub(1)));
            open.or_else(|| {
                range.read_lock::<RangeInclusive<i64>>().map(|range| (*range.start(), Some(*range.end())))
            })
        })?;
        Ok(open.between(first, last)?.into())
    });
    method(engine, "pick", |cell, open, [state]| {
        Ok(cell.other(open.pick(cell.place, state_of(&open.shape, state)?)?))
    });
    method(engine, "anywhere", |cell, open, [state]| {
        Ok(cell.other(open.anywhere(state_of(&open.shape, state)?)?))
    });
    method(engine, "clear", |cell, open, []| open.clear(cell.place).map(Dynamic::from));
    method(engine, "swap", |cell, open, [other]| {
        let other = wanted("swap takes a cell", other, |other| {
            other.read_lock::<CellRef>().map(|other| other.place)
        })?;
        open.swap(cell.place, other).map(Dynamic::from)
    });
}

impl CellRef {
    /// Another cell of the same grid, or `()`.
    fn other(&self, place: Option<Place>) -> Dynamic {
        place.map_or(Dynamic::UNIT, |place| Dynamic::from(Self { open: self.open.clone(), place }))
    }
}

impl From<Number> for Dynamic {
    fn from(number: Number) -> Self {
        match number {
            Number::Whole(number) => number.into(),
            Number::Real(number) => number.into(),
        }
    }
}

fn wanted<T>(what: &str, value: &Dynamic, convert: impl FnOnce(&Dynamic) -> Option<T>) -> Result<T> {
    convert(value).ok_or_else(|| Error::invalid(format!("{what}, not {}", values::quote(value))))
}

fn whole(value: &Dynamic) -> Result<i64> {
    wanted("a distance is a whole number", value, numbers::to_i64)
}

fn state_of(shape: &Shape, value: &Dynamic) -> Result<i64> {
    let named =
        |value: &Dynamic| shape.label.state_named(&value.read_lock::<ImmutableString>()?).map(i64::from);
    wanted("a state is one of the rule's numbers or names", value, |value| {
        numbers::to_i64(value).or_else(|| named(value))
    })
}

/// A value for a layer. A state may be given by its name, or as true or false.
pub(super) fn number_for(shape: &Shape, layer: Layer, value: &Dynamic) -> Result<Number> {
    match value.as_bool() {
        Ok(is_alive) if layer == STATE => Ok(Number::Whole(is_alive.into())),
        _ if layer == STATE => state_of(shape, value).map(Number::Whole),
        _ => wanted(
            &format!("the field `{}` holds a number", shape.fields[layer - 1].name),
            value,
            values::number,
        ),
    }
}

fn unknown<T>(what: &str, name: &str, known: Vec<&str>) -> Result<T> {
    let hint = near_miss(name, known.iter().copied())
        .map_or(format!("there are {}", known.join(", ")), |meant| format!("did you mean `{meant}`?"));
    bail!("{what} `{}`{HINT}{hint}", excerpt(name))
}

pub(super) fn layer_named(shape: &Shape, name: &str) -> Result<Layer> {
    shape
        .layer_named(name)
        .map_or_else(|| unknown("there is no field", name, shape.layer_names().collect()), Ok)
}

fn layer_of(shape: &Shape, name: &Dynamic) -> Result<Layer> {
    layer_named(
        shape,
        &wanted("a field's name is a string", name, |name| name.clone().into_immutable_string().ok())?,
    )
}

fn property(cell: &CellRef, open: &OpenCells, name: &str) -> Result<Dynamic> {
    let (shape, place) = (&open.shape, cell.place);
    Ok(match Property::named(name, shape, open.mode) {
        Some(Property::Layer(layer, offset)) => open.get(layer, open.moved(place, offset)).into(),
        Some(Property::Param(index)) => open.params[index].into(),
        Some(Property::X) => i64::from(place.x).into(),
        Some(Property::Y) => i64::from(place.y).into(),
        Some(Property::Generation) => open.generation.into(),
        Some(Property::Neighbors) => {
            budget::reserve(open.offsets.len() as u128 * 64, || "the array of neighbours".into())?;
            open.neighbors(place).map(|other| cell.other(Some(other))).collect::<Array>().into()
        }
        None => {
            let own = shape.layer_names().skip(1).chain(shape.params.iter().map(|param| param.name.as_str()));
            if let Some(hint) = cells::for_member(name) {
                bail!("a cell has no property `{name}`{HINT}{hint}");
            }
            return unknown("a cell has no", name, own.chain(CELL_PROPERTIES).collect());
        }
    })
}

fn assign(cell: &CellRef, open: &mut OpenCells, name: &str, value: &Dynamic) -> Result<()> {
    // After a method such as `c.u.abs()`, Rhai writes the property back.
    let old = property(cell, open, name)?;
    let bits = |value| values::number(value).map(|number| (number.is_whole(), number.to_bits()));
    if (old.is_array() && value.is_array()) || bits(&old).is_some_and(|old| Some(old) == bits(value)) {
        return Ok(());
    }
    let Some(layer) = open.shape.layer_named(name) else {
        bail!(
            "`{name}` cannot be assigned to; a cell's state and its fields can, and set_param changes a parameter"
        )
    };
    open.set(layer, cell.place, number_for(&open.shape, layer, value)?)
}
