//! Equality and order among a script's values.

use std::cmp::Ordering;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use rhai::{Array, Dynamic, ImmutableString, Map, NativeCallContext};

use super::writing::brief;
use super::{MAX_DEPTH, Point, to_cell};
use crate::budget;
use crate::error::{Result, bail};
use crate::script::numbers;

pub(crate) fn equal(a: &Dynamic, b: &Dynamic, context: &NativeCallContext<'_>, depth: usize) -> Result<bool> {
    budget::check()?;
    if depth > MAX_DEPTH {
        bail!("the values are nested more than {MAX_DEPTH} deep");
    }
    let all_equal = |pairs: &mut dyn Iterator<Item = (&Dynamic, &Dynamic)>| {
        pairs.map(|(a, b)| equal(a, b, context, depth + 1)).find(|same| *same != Ok(true)).unwrap_or(Ok(true))
    };
    if let (Ok(a), Ok(b)) = (a.as_int(), b.as_int()) {
        Ok(a == b)
    } else if let Some((a, b)) = a.read_lock::<Array>().zip(b.read_lock::<Array>()) {
        Ok(a.len() == b.len() && all_equal(&mut a.iter().zip(b.iter()))?)
    } else if let Some((a, b)) = a.read_lock::<Map>().zip(b.read_lock::<Map>()) {
        Ok(a.keys().eq(b.keys()) && all_equal(&mut a.values().zip(b.values()))?)
    } else if let Some((a, b)) = a.read_lock::<Point>().zip(b.read_lock::<Point>()) {
        Ok(*a == *b)
    } else if a.is::<Point>() || b.is::<Point>() {
        Ok(to_cell(a) == to_cell(b))
    } else if [a, b].iter().any(|value| value.is_array() || value.is_map()) {
        Ok(false)
    } else {
        Ok(context.call_native_fn("==", (a.flatten_clone(), b.flatten_clone())).unwrap_or(false))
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
