//! Converting between a script's values and ours. Everything here keeps to the budget, and to a bounded depth.

mod comparing;
mod json;
pub(super) mod long_text;
pub(super) mod numbers;
pub(super) mod packed;
mod writing;

use rhai::{Array, Dynamic, Map};

pub(super) use self::comparing::{
    check_comparable, check_switchable, equal, equal_in_kind, order, position, sort,
};
pub(super) use self::json::parse_json;
use self::numbers::from_int;
pub(super) use self::writing::{Notation, brief, quote, short_type_name, whole_text, write};
pub(crate) use self::writing::{echo, size, summary, text, to_json};
use super::internals::Key;
use crate::budget;
use crate::error::Result;
use crate::geometry::{Bounds, Cell};
use crate::int::Int;
use crate::model::{Number, Weights};
use crate::pattern::Pattern;

const MAX_DEPTH: usize = 1000;

/// A cell in a script. It takes a tenth of the memory of a map.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Point {
    pub x: i64,
    pub y: i64,
    pub state: u8,
}

/// From `[x, y]`, `#{x, y}` or one of `cells()`.
pub(super) fn to_cell(value: &Dynamic) -> Option<Cell> {
    if let Some(point) = value.read_lock::<Point>() {
        return Some((point.x, point.y));
    }
    if let Some(map) = value.read_lock::<Map>() {
        return numbers::to_i64(map.get("x")?).zip(numbers::to_i64(map.get("y")?));
    }
    match &value.read_lock::<Array>()?[..] {
        [x, y] => numbers::to_i64(x).zip(numbers::to_i64(y)),
        _ => None,
    }
}

/// From an ordinary integer, a big one or a whole float.
impl TryFrom<Dynamic> for Int {
    type Error = crate::Error;

    fn try_from(value: Dynamic) -> Result<Self> {
        numbers::to_int(&value)
            .ok_or_else(|| crate::Error::invalid(format!("{} is not a whole number", brief(&value))))
    }
}

/// Like [`to_cell`], and also from `[x, y, state]` or `#{x, y, state}`. The state is 1 unless it is given.
/// A map's `state` may be a script's own business, so it counts only if the board `has_states`.
pub(super) fn to_cell_with_state(value: &Dynamic, has_states: bool) -> Option<(Cell, u8)> {
    if let Some([x, y, state]) = value.read_lock::<Array>().as_deref().map(Vec::as_slice) {
        return Some(((numbers::to_i64(x)?, numbers::to_i64(y)?), numbers::to_state(state)?));
    }
    let state =
        match value.read_lock::<Map>().filter(|_| has_states).as_ref().and_then(|map| map.get("state")) {
            Some(state) => numbers::to_state(state)?,
            None => value.read_lock::<Point>().map_or(1, |point| point.state),
        };
    Some((to_cell(value)?, state))
}

/// The live cells.
pub(super) fn points(pattern: &Pattern) -> Result<Dynamic> {
    pattern.tree.reserve_per_cell(112)?;
    let state = |x, y| if pattern.planes.is_binary() { 1 } else { pattern.state(x, y) };
    array(pattern.cells()?, |(x, y)| Dynamic::from(Point { x, y, state: state(x, y) }))
}

pub(super) fn array<T>(
    items: impl IntoIterator<Item = T>,
    convert: impl Fn(T) -> Dynamic,
) -> Result<Dynamic> {
    items
        .into_iter()
        .map(|item| budget::check().map(|()| convert(item)))
        .collect::<Result<Array>>()
        .map(Dynamic::from_array)
}

/// Copies an array, within the budget.
pub(super) fn copy(items: &[Dynamic]) -> Result<Array> {
    budget::reserve(size_of_val(items) as u128, || "a copy of the array".into())?;
    items.iter().map(|item| budget::check().map(|()| item.flatten_clone())).collect()
}

/// Use this rather than `collect`, which compiles a sort of its own for each kind of iterator.
pub(super) fn map_from(entries: Vec<(Key, Dynamic)>) -> Map {
    Map::from_iter(entries)
}

/// A map with these names.
pub(super) fn record<'a>(fields: impl IntoIterator<Item = (&'a str, impl Into<Dynamic>)>) -> Map {
    map_from(fields.into_iter().map(|(name, value)| (name.into(), value.into())).collect())
}

pub(super) fn bounds(bounds: Option<Bounds>) -> Dynamic {
    let Some(Bounds { x, y, width, height }) = bounds else { return Dynamic::UNIT };
    let fields = [("x", x), ("y", y), ("width", width), ("height", height)];
    record(fields.map(|(name, number)| (name, from_int(number)))).into()
}

/// A rectangle's x, y, width and height, from an array or from a map such as [`bounds`] makes.
pub(super) fn to_sides(value: &Dynamic) -> Option<[i64; 4]> {
    let numbers: Option<Vec<_>> = match value.read_lock::<Map>() {
        Some(map) => {
            ["x", "y", "width", "height"].iter().map(|&key| numbers::to_i64(map.get(key)?)).collect()
        }
        None => value.read_lock::<Array>()?.iter().take(5).map(numbers::to_i64).collect(),
    };
    numbers?.try_into().ok()
}

/// The tag of a `()` from the solver, of which the REPL would otherwise show nothing.
pub(crate) const PROVED_NONE: i32 = 1;

/// A whole number of at most 64 bits, or a float.
pub(super) fn number(value: &Dynamic) -> Option<Number> {
    // A failed conversion looks up the type's name, which is slow.
    if value.is_int() {
        value.as_int().map(Number::Whole).ok()
    } else {
        value.as_float().map(Number::Real).ok()
    }
}

/// Likewise, and a larger whole number as a float.
pub(super) fn any_number(value: &Dynamic) -> Option<Number> {
    number(value).or_else(|| numbers::to_f64(value).map(Number::Real))
}

/// From an array of rows of numbers.
pub(super) fn weights(value: &Dynamic) -> Result<Weights> {
    fn at_most_a_side<T>(value: &Dynamic, convert: fn(&Dynamic) -> Option<T>) -> Option<Vec<T>> {
        value.read_lock::<Array>()?.iter().take(Weights::MAX_SIDE + 2).map(convert).collect()
    }
    let wrong = || format!("weights are rows of numbers, such as [[1, 2, 1]], not {}", quote(value));
    Weights::of_rows(
        &at_most_a_side(value, |row| at_most_a_side(row, number))
            .ok_or_else(|| crate::Error::invalid(wrong()))?,
    )
}
