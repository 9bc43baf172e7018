//! Equality and order among a script's values, and which of them cannot be compared at all.

use std::cmp::Ordering;
use std::ops::{Range, RangeInclusive};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use rhai::{Array, Dynamic, ImmutableString, Map, NativeCallContext};

use super::{MAX_DEPTH, Point, brief, quote, to_cell};
use crate::budget;
use crate::error::{Result, bail};
use crate::int::Int;
use crate::model::stepping::CellRef;
use crate::pattern::Pattern;
use crate::rule::Neighbors;
use crate::script::failure::HINT;
use crate::script::numbers;

/// Values of different kinds are just unequal.
pub(crate) fn equal(a: &Dynamic, b: &Dynamic, context: &NativeCallContext<'_>) -> Result<bool> {
    compare(a, b, context, 0, &mut |_, _| Ok(()))
}

/// For `==` and `!=`, which hold the items of arrays and maps to the same rule as other values.
pub(crate) fn equal_in_kind(
    operator: &str,
    a: &Dynamic,
    b: &Dynamic,
    context: &NativeCallContext<'_>,
) -> Result<bool> {
    compare(a, b, context, 0, &mut |a, b| check_comparable(operator, a, b))
}

/// For `in`, `contains` and `index_of`. An array may mix kinds, but some item must be of the wanted one's.
pub(crate) fn position(
    items: &[Dynamic],
    start: usize,
    wanted: &Dynamic,
    context: &NativeCallContext<'_>,
) -> Result<Option<usize>> {
    let (mut unlike, mut first_unlike) = (0, None);
    let mut note = |item: &Dynamic, wanted: &Dynamic| {
        if !may_be_equal(item, wanted) {
            unlike += 1;
            first_unlike.get_or_insert_with(|| {
                let (sought, example) = (describe(wanted), describe(item));
                format!("{sought} can never be among items such as {example}{}", advice(item, wanted))
            });
        }
        Ok(())
    };
    for (at, item) in items.iter().enumerate().skip(start) {
        if compare(item, wanted, context, 0, &mut note)? {
            return Ok(Some(at));
        }
    }
    let could_be_skipped = || items.iter().take(start).any(|item| may_be_equal(item, wanted));
    match first_unlike.filter(|_| unlike + start == items.len() && !could_be_skipped()) {
        Some(message) => bail!("{message}"),
        None => Ok(None),
    }
}

/// `on_difference` is given the first two values, at any depth, that differ and cannot be taken apart together.
fn compare(
    a: &Dynamic,
    b: &Dynamic,
    context: &NativeCallContext<'_>,
    depth: usize,
    on_difference: &mut dyn FnMut(&Dynamic, &Dynamic) -> Result<()>,
) -> Result<bool> {
    budget::check()?;
    if depth > MAX_DEPTH {
        bail!("the values are nested more than {MAX_DEPTH} deep");
    }
    let mut all_equal = |pairs: &mut dyn Iterator<Item = (&Dynamic, &Dynamic)>| {
        let mut results = pairs.map(|(a, b)| compare(a, b, context, depth + 1, on_difference));
        results.find(|same| *same != Ok(true)).unwrap_or(Ok(true))
    };
    if let (Ok(a), Ok(b)) = (a.as_int(), b.as_int()) {
        Ok(a == b)
    } else if let Some((a, b)) = a.read_lock::<Array>().zip(b.read_lock::<Array>()) {
        Ok(a.len() == b.len() && all_equal(&mut a.iter().zip(b.iter()))?)
    } else if let Some((a, b)) = a.read_lock::<Map>().zip(b.read_lock::<Map>()) {
        Ok(a.keys().eq(b.keys()) && all_equal(&mut a.values().zip(b.values()))?)
    } else if let Some((a, b)) = a.read_lock::<Point>().zip(b.read_lock::<Point>()) {
        Ok(*a == *b)
    } else {
        let is_same = if a.is::<Point>() || b.is::<Point>() {
            to_cell(a) == to_cell(b)
        } else {
            ![a, b].iter().any(|value| value.is_array() || value.is_map())
                && context.call_native_fn("==", (a.flatten_clone(), b.flatten_clone())).unwrap_or(false)
        };
        if is_same { Ok(true) } else { on_difference(a, b).map(|()| false) }
    }
}

/// How two numbers, strings, characters or booleans compare, if they are of one kind.
pub(crate) fn order(a: &Dynamic, b: &Dynamic) -> Option<Ordering> {
    if let (Ok(a), Ok(b)) = (a.as_int(), b.as_int()) {
        return Some(a.cmp(&b));
    }
    let texts = || Some(a.read_lock::<ImmutableString>()?.cmp(&*b.read_lock::<ImmutableString>()?));
    let wholes = || Some(numbers::to_int(a)?.cmp(&numbers::to_int(b)?));
    let floats = || Some(numbers::to_f64(a)?.total_cmp(&numbers::to_f64(b)?));
    let small = |value: &Dynamic| {
        value.as_char().map(u32::from).or(value.as_bool().map(u32::from)).or(value.as_unit().map(|()| 0)).ok()
    };
    let smalls = || Some(small(a)?.cmp(&small(b).filter(|_| a.type_id() == b.type_id())?));
    texts().or_else(|| if a.is_float() || b.is_float() { floats() } else { wholes() }).or_else(smalls)
}

/// Sorts numbers, strings, characters or booleans. Long strings can make that slow in little memory.
pub(crate) fn sort(items: &mut [Dynamic], is_descending: bool) -> Result<()> {
    for item in items.iter().skip(1) {
        budget::check()?;
        if order(&items[0], item).is_none() {
            let (first, odd) = (brief(&items[0]), brief(item));
            bail!("cannot sort {first} beside {odd}; give sort a function that compares them");
        }
    }
    let compare = |a: &Dynamic, b: &Dynamic| {
        // Unwinding is the only way out of a sort, and it leaves every item in the array.
        if budget::check().is_err() {
            resume_unwind(Box::new(()));
        }
        if is_descending { order(b, a) } else { order(a, b) }.unwrap_or(Ordering::Equal)
    };
    catch_unwind(AssertUnwindSafe(|| items.sort_unstable_by(compare))).or_else(|_| budget::check())
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Nothing,
    Boolean,
    Number,
    Text,
    Array,
    Map,
    Cell,
    Function,
    Range,
    Pattern,
    GridCell,
}

/// A host's type has none, since the host may have said how it compares.
fn kind(value: &Dynamic) -> Option<Kind> {
    Some(match value {
        _ if value.is_int() || value.is_float() || value.is::<Int>() => Kind::Number,
        _ if value.is_string() || value.is_char() => Kind::Text,
        _ if value.is_bool() => Kind::Boolean,
        _ if value.is_unit() => Kind::Nothing,
        _ if value.is_array() => Kind::Array,
        _ if value.is_map() => Kind::Map,
        _ if value.is_fnptr() => Kind::Function,
        _ if value.is::<Point>() => Kind::Cell,
        _ if value.is::<Pattern>() => Kind::Pattern,
        _ if value.is::<Neighbors>() || value.is::<CellRef>() => Kind::GridCell,
        _ if value.is::<Range<i64>>() || value.is::<RangeInclusive<i64>>() => Kind::Range,
        _ => return None,
    })
}

/// What `catch` gets for one of Rhai's own errors. A script may compare that with a text that it throws.
fn is_caught_error(value: &Dynamic) -> bool {
    value.read_lock::<Map>().is_some_and(|map| map.contains_key("error") && map.contains_key("message"))
}

/// Whether it makes sense to ask if they are equal. Anything may be `()`.
fn may_be_equal(a: &Dynamic, b: &Dynamic) -> bool {
    let (Some(first), Some(second)) = (kind(a), kind(b)) else { return true };
    let allows =
        |one, other| matches!((one, other), (Kind::Nothing, _) | (Kind::Cell, Kind::Array | Kind::Map));
    first == second
        || allows(first, second)
        || allows(second, first)
        || is_caught_error(a)
        || is_caught_error(b)
}

fn describe(value: &Dynamic) -> String {
    let noun = match kind(value) {
        Some(Kind::Number) if value.is_float() => "the float",
        Some(Kind::Number) => "the number",
        Some(Kind::Text) if value.is_char() => "the character",
        Some(Kind::Text) => "the string",
        Some(Kind::Array) => "the array",
        Some(Kind::Map) => "the map",
        Some(Kind::Range) => "the range",
        Some(Kind::Function) => return "a function".into(),
        Some(Kind::Pattern) => return "a pattern".into(),
        Some(Kind::GridCell) => return "a grid cell".into(),
        _ => return quote(value),
    };
    format!("{noun} {}", quote(value))
}

fn is_array_of_cells(value: &Dynamic) -> bool {
    value.read_lock::<Array>().is_some_and(|items| items.first().is_some_and(Dynamic::is::<CellRef>))
}

fn advice(a: &Dynamic, b: &Dynamic) -> String {
    let has = |wanted| [a, b].into_iter().any(|value| kind(value) == Some(wanted));
    let all = |wanted| [a, b].into_iter().all(|value| kind(value) == Some(wanted));
    let advice = match () {
        _ if has(Kind::Nothing) => "a value is missing, as a misspelt key of a map is; test it with `!= ()`",
        _ if has(Kind::Function) => "a call needs its brackets, as in population()",
        _ if has(Kind::GridCell) => "a cell's state is c.state, or c.at(dx, dy).state",
        _ if has(Kind::Number) && [a, b].into_iter().any(is_array_of_cells) => {
            "c.neighbors is an array of cells; c.count() counts the live ones"
        }
        _ if has(Kind::Range) => "write `x in 1..4` to ask whether a number is in a range",
        _ if has(Kind::Boolean) && has(Kind::Number) => {
            "true and false are not numbers: write `alive` or `!alive`, and `a < b && b < c` for a chain"
        }
        _ if has(Kind::Text) && has(Kind::Number) => {
            "a state is a number, not its name; text becomes a number with parse_int(text) or parse_float(text)"
        }
        _ if all(Kind::Number) => "a case matches only its own type; convert with to_int() or to_float()",
        _ if all(Kind::Text) => "a character is written 'a', and a string \"a\"",
        _ => "if the value may be of either kind, ask type_of(value) first",
    };
    format!("{HINT}{advice}")
}

/// For `==`, `!=`, `<`, `<=`, `>` and `>=`.
pub(crate) fn check_comparable(operator: &str, a: &Dynamic, b: &Dynamic) -> Result<()> {
    let orders_nothing = || operator.starts_with(['<', '>']) && (a.is_unit() || b.is_unit());
    if !may_be_equal(a, b) || orders_nothing() {
        bail!("`{operator}` cannot compare {} with {}{}", describe(a), describe(b), advice(a, b));
    }
    Ok(())
}

/// `cases` has one value of each type that the cases of a `switch` match.
pub(crate) fn check_switchable(value: &Dynamic, cases: &[Dynamic]) -> Result<()> {
    let may_match = |case: &Dynamic| case.type_id() == value.type_id() || case.is_int() && value.is::<Int>();
    match cases.first() {
        Some(case) if !cases.iter().any(may_match) && !value.is_unit() && !is_caught_error(value) => {
            let (given, example) = (describe(value), describe(case));
            bail!("{given} can never match a case such as {example}{}", advice(case, value))
        }
        _ => Ok(()),
    }
}
