//! The functions of arrays, blobs and maps that could run long, or that swallow a stop.
//!
//! The rest either copy a block of memory, or call a function for each item and pass its stop on.

use std::any::TypeId;
use std::cmp::Ordering;
use std::panic::{AssertUnwindSafe, catch_unwind};

use rhai::{Array, Blob, Dynamic, FnPtr, Map, NativeCallContext};

use super::replacer::{ARRAY, BLOB, INT, MAP, Replacer, STRING, length, reserve, text};
use crate::budget;
use crate::error::{Error, Result};
use crate::script::failure::Outcome;
use crate::script::values::{self, unwind_if_stopped};

const FUNCTION: TypeId = TypeId::of::<FnPtr>();

pub(super) fn install(replacer: &mut Replacer<'_>) {
    sorting(replacer);
    with_comparisons(replacer);
    padding(replacer);
    maps(replacer);
}

fn sorting(replacer: &mut Replacer<'_>) {
    for name in ["sort", "sort_desc", "order", "order_desc"] {
        replacer.replace(name, &[ARRAY], move |_, arguments| {
            let mut copy = name.starts_with("order").then(|| arguments[0].flatten_clone());
            if let Some(mut items) = copy.as_mut().unwrap_or(arguments[0]).write_lock::<Array>() {
                values::sort(&mut items, name.ends_with("desc"))?;
            }
            Ok(copy.unwrap_or_default())
        });
    }
}

/// A function, or its name.
fn function(value: &Dynamic) -> Outcome<FnPtr> {
    Ok(value.flatten_clone().try_cast().map_or_else(|| FnPtr::new(text(value)), Ok)?)
}

/// Rhai takes a comparison that fails for an answer, so that it would go on to the end after a stop.
fn with_comparisons(replacer: &mut Replacer<'_>) {
    let forms = ["sort", "sort_by", "order", "order_by"].map(|name| (name, FUNCTION));
    for (name, kind) in forms.into_iter().chain([("sort", STRING)]) {
        replacer.replace_calling(name, &[ARRAY, kind], move |context, arguments| {
            let compare = function(arguments[1])?;
            let mut copy = name.starts_with("order").then(|| arguments[0].flatten_clone());
            if let Some(mut items) = copy.as_mut().unwrap_or(arguments[0]).write_lock::<Array>() {
                sort_by(&mut items, &compare, context)?;
            }
            Ok(copy.unwrap_or_default())
        });
    }
    for types in [&[ARRAY][..], &[ARRAY, FUNCTION], &[ARRAY, STRING]] {
        replacer.replace_calling("dedup", types, |context, arguments| {
            let compare = arguments.get(1).map(|value| function(value)).transpose()?;
            let is_same = |later: &mut Dynamic, earlier: &mut Dynamic| {
                let (a, b) = (earlier.clone(), later.clone());
                let answer = match &compare {
                    Some(compare) => compare.call_raw(context, None, [a, b]),
                    None => context.call_native_fn::<Dynamic>("==", (a, b)),
                };
                answer.inspect_err(|_| unwind_if_stopped()).is_ok_and(|same| same.as_bool() == Ok(true))
            };
            let Some(mut items) = arguments[0].write_lock::<Array>() else { return Ok(Dynamic::UNIT) };
            Ok(comparing(|| items.dedup_by(is_same))?.into())
        });
    }
}

fn sort_by(items: &mut Array, compare: &FnPtr, context: &NativeCallContext<'_>) -> Result<()> {
    comparing(|| {
        items.sort_by(|a, b| {
            let answer = compare.call_raw(context, None, [a.clone(), b.clone()]);
            match answer.inspect_err(|_| unwind_if_stopped()).map(|order| (order.as_int(), order.as_bool())) {
                Ok((Ok(number), _)) => number.cmp(&0),
                Ok((_, Ok(true))) => Ordering::Less,
                Ok((_, Ok(false))) => Ordering::Greater,
                _ => a.type_id().cmp(&b.type_id()),
            }
        })
    })
}

/// Rust's sort also unwinds when the comparisons contradict each other.
fn comparing(work: impl FnOnce()) -> Result<()> {
    catch_unwind(AssertUnwindSafe(work))
        .or_else(|_| budget::check().and(Err(Error::invalid("error in comparer for sorting"))))
}

fn padding(replacer: &mut Replacer<'_>) {
    replacer.replace("pad", &[ARRAY, INT, TypeId::of::<Dynamic>()], |_, arguments| {
        let (wanted, filler) = (length(arguments[1]), arguments[2].take());
        let Some(mut items) = arguments[0].write_lock::<Array>() else { return Ok(Dynamic::UNIT) };
        let missing = wanted.saturating_sub(items.len());
        reserve(missing, size_of::<Dynamic>())?;
        items.reserve_exact(missing);
        (0..missing).try_for_each(|_| budget::check().map(|()| items.push(filler.clone()))).map(Dynamic::from)
    });
    let byte = |value: Option<&&mut Dynamic>| value.and_then(|value| value.as_int().ok()).unwrap_or(0) as u8;
    for types in [&[INT][..], &[INT, INT]] {
        replacer.replace("blob", types, move |_, arguments| {
            reserve(length(arguments[0]), 1)?;
            Ok(Dynamic::from_blob(vec![byte(arguments.get(1)); length(arguments[0])]))
        });
    }
    replacer.replace("pad", &[BLOB, INT, INT], move |_, arguments| {
        let (wanted, filler) = (length(arguments[1]), byte(arguments.get(2)));
        if let Some(mut bytes) = arguments[0].write_lock::<Blob>().filter(|bytes| bytes.len() < wanted) {
            reserve(wanted, 1)?;
            bytes.resize(wanted, filler);
        }
        Ok(Dynamic::UNIT)
    });
    replacer.replace("to_array", &[BLOB], |_, arguments| {
        let bytes = arguments[0].read_lock::<Blob>().map(|bytes| bytes.clone()).unwrap_or_default();
        reserve(bytes.len(), size_of::<Dynamic>())?;
        values::array(bytes, |byte| i64::from(byte).into())
    });
}

fn maps(replacer: &mut Replacer<'_>) {
    for name in ["mixin", "+=", "+", "fill_with"] {
        replacer.replace(name, &[MAP, MAP], move |_, arguments| {
            let more = arguments[1].take().try_cast::<Map>().unwrap_or_default();
            let mut sum = (name == "+").then(|| arguments[0].flatten_clone());
            if let Some(mut map) = sum.as_mut().unwrap_or(arguments[0]).write_lock::<Map>() {
                for (key, value) in more {
                    budget::check()?;
                    if name != "fill_with" || !map.contains_key(&key) {
                        map.insert(key, value);
                    }
                }
            }
            Ok(sum.unwrap_or_default())
        });
    }
    for name in ["keys", "values"] {
        replacer.replace(name, &[MAP], move |_, arguments| {
            let Some(map) = arguments[0].read_lock::<Map>() else { return Ok(Dynamic::UNIT) };
            values::array(map.iter(), |(key, value)| if name == "keys" { key.into() } else { value.clone() })
        });
    }
    for (name, removes_if) in [("drain", true), ("retain", false)] {
        replacer.replace_calling(name, &[MAP, FUNCTION], move |context, arguments| {
            let (test, mut chosen, mut removed) = (function(arguments[1])?, Vec::new(), Map::new());
            let Some(mut map) = arguments[0].write_lock::<Map>() else { return Ok(Dynamic::UNIT) };
            for (key, value) in map.iter_mut() {
                let answer =
                    test.call_raw_with_extra_args(name, context, Some(value), [key.into()], [], Some(1))?;
                if answer.as_bool().unwrap_or(false) == removes_if {
                    chosen.push(key.clone());
                }
            }
            for key in chosen {
                budget::check()?;
                removed.extend(map.remove_entry(&key));
            }
            Ok(removed.into())
        });
    }
}
