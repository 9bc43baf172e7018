//! Refusing to compare values that are of different kinds, and so can never be equal or in order.

use std::ops::{Range, RangeInclusive};

use rhai::{Dynamic, Map};

use super::{Point, brief};
use crate::error::{Result, bail};
use crate::int::Int;
use crate::pattern::Pattern;
use crate::rule::Neighbors;
use crate::script::failure::HINT;
use crate::text::excerpt;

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
    Neighborhood,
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
        _ if value.is::<Neighbors>() => Kind::Neighborhood,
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
        Some(Kind::Neighborhood) => return "a neighborhood".into(),
        _ => return excerpt(&brief(value)),
    };
    format!("{noun} {}", excerpt(&brief(value)))
}

fn advice(a: &Dynamic, b: &Dynamic) -> String {
    let has = |wanted| [a, b].into_iter().any(|value| kind(value) == Some(wanted));
    let all = |wanted| [a, b].into_iter().all(|value| kind(value) == Some(wanted));
    let advice = match () {
        _ if has(Kind::Nothing) => "a value is missing, as a misspelt key of a map is; test it with `!= ()`",
        _ if has(Kind::Function) => "a call needs its brackets, as in population()",
        _ if has(Kind::Neighborhood) => "the cell's own state is c.state",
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

/// For `in`, `contains` and `index_of`. An array may mix kinds.
pub(crate) fn check_searchable(items: &[Dynamic], wanted: &Dynamic) -> Result<()> {
    match items.first() {
        Some(item) if !items.iter().any(|item| may_be_equal(item, wanted)) => {
            let (sought, example) = (describe(wanted), describe(item));
            bail!("{sought} can never be among items such as {example}{}", advice(item, wanted))
        }
        _ => Ok(()),
    }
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
