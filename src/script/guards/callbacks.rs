//! The functions that compare items or ask a closure about them. Rhai's own take an error, a fraction
//! or an answer of the wrong kind for "no", and go on.

use std::any::TypeId;
use std::cmp::Ordering;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use rhai::{Array, Dynamic, FnPtr, Map};

use super::callback::{Callback, function};
use super::replacer::{ARRAY, INT, MAP, Replacer, STRING};
use crate::budget;
use crate::error::{Error, Result, bail};
use crate::script::failure::{HINT, Outcome};
use crate::script::internals::call_on_item;
use crate::script::{numbers, values};

const FUNCTION: TypeId = TypeId::of::<FnPtr>();
const ANY: TypeId = TypeId::of::<Dynamic>();

pub(super) fn install(replacer: &mut Replacer<'_>) {
    mapping(replacer);
    sorting(replacer);
    searching(replacer);
    choosing(replacer);
}

/// An `if` without its `else` gives `()` for "no".
fn is_yes(name: &str, answer: &Dynamic) -> Result<bool> {
    if !answer.is_bool() && !answer.is_unit() {
        let answer = values::quote(answer);
        bail!(
            "the function of `{name}` must give true or false, not {answer}{HINT}compare it, as in `n != 0`"
        );
    }
    Ok(answer.as_bool() == Ok(true))
}

fn test(name: &str, function: &mut Callback<'_>, index: usize, item: &mut Dynamic) -> Outcome<bool> {
    Ok(is_yes(name, &function.on_item([], index, item)?)?)
}

fn mapping(replacer: &mut Replacer<'_>) {
    replacer.replace_calling("map", &[ARRAY, FUNCTION], |context, arguments| {
        let mut function = Callback::new(arguments[1], context)?;
        let Some(mut items) = arguments[0].write_lock::<Array>() else { return Ok(Dynamic::UNIT) };
        let mut results = Array::with_capacity(items.len());
        for (at, item) in items.iter_mut().enumerate() {
            results.push(function.on_item([], at, item)?);
        }
        Ok(results.into())
    });
    for types in [&[ARRAY, FUNCTION][..], &[ARRAY, FUNCTION, ANY]] {
        replacer.replace_calling("reduce", types, |context, arguments| {
            let (mut function, first) = (Callback::new(arguments[1], context)?, arguments.get(2));
            let first = first.map_or(Dynamic::UNIT, |first| first.flatten_clone());
            let Some(mut items) = arguments[0].write_lock::<Array>() else { return Ok(Dynamic::UNIT) };
            Ok(items
                .iter_mut()
                .enumerate()
                .try_fold(first, |so_far, (at, item)| function.on_item([so_far], at, item))?)
        });
    }
}

fn sorting(replacer: &mut Replacer<'_>) {
    let forms = ["sort", "sort_by", "order", "order_by"].map(|name| (name, FUNCTION));
    for (name, kind) in forms.into_iter().chain([("sort", STRING)]) {
        replacer.replace_calling(name, &[ARRAY, kind], move |context, arguments| {
            let mut compare = Callback::new(arguments[1], context)?;
            let mut copy = name.starts_with("order").then(|| arguments[0].flatten_clone());
            if let Some(mut items) = copy.as_mut().unwrap_or(arguments[0]).write_lock::<Array>() {
                sort_by(&mut items, |a, b| Ok(ordering(&compare.call([a, b])?)?))?;
            }
            Ok(copy.unwrap_or_default())
        });
    }
    for types in [&[ARRAY][..], &[ARRAY, FUNCTION], &[ARRAY, STRING]] {
        replacer.replace_calling("dedup", types, |context, arguments| {
            let mut compare = arguments.get(1).map(|value| Callback::new(value, context)).transpose()?;
            let mut is_same = |a: &Dynamic, b: &Dynamic| -> Outcome<bool> {
                let Some(compare) = &mut compare else { return Ok(values::equal(a, b, context)?) };
                Ok(is_yes("dedup", &compare.call([a, b])?)?)
            };
            let Some(mut items) = arguments[0].write_lock::<Array>() else { return Ok(Dynamic::UNIT) };
            let mut outcome = Ok(false);
            items.dedup_by(|later, earlier| {
                if outcome.is_ok() {
                    outcome = is_same(earlier, later);
                }
                matches!(outcome, Ok(true))
            });
            outcome.map(|_| Dynamic::UNIT)
        });
    }
}

/// What a comparer's answer means.
fn ordering(answer: &Dynamic) -> Result<Ordering> {
    let by_truth =
        answer.as_bool().ok().map(|is_first| if is_first { Ordering::Less } else { Ordering::Greater });
    by_truth.or_else(|| numbers::to_f64(answer)?.partial_cmp(&0.0)).ok_or_else(|| {
        let answer = values::quote(answer);
        Error::invalid(format!("a comparer must give a number, or true or false, not {answer}"))
    })
}

/// Unwinding is the only way out of a sort, and it leaves every item in the array.
fn sort_by(
    items: &mut Array,
    mut compare: impl FnMut(&Dynamic, &Dynamic) -> Outcome<Ordering>,
) -> Outcome<()> {
    let mut failure = None;
    let mut compare = |a: &Dynamic, b: &Dynamic| {
        compare(a, b).unwrap_or_else(|error| {
            failure = Some(error);
            resume_unwind(Box::new(()))
        })
    };
    catch_unwind(AssertUnwindSafe(|| items.sort_by(&mut compare)))
        .map_err(|_| failure.unwrap_or_else(|| Error::invalid("the comparer contradicts itself").into()))
}

/// Where a search starts. A negative number counts from the end.
fn start(length: usize, given: Option<&&mut Dynamic>) -> usize {
    let start = given.and_then(|start| start.as_int().ok()).unwrap_or(0);
    let distance = usize::try_from(start.unsigned_abs()).unwrap_or(usize::MAX);
    if start < 0 { length.saturating_sub(distance) } else { distance }
}

fn searching(replacer: &mut Replacer<'_>) {
    let index = |found: Option<usize>| Dynamic::from_int(found.map_or(-1, |index| index as i64));
    // Rhai takes a string for the name of a function.
    let by_value = [&[ARRAY, ANY][..], &[ARRAY, ANY, INT], &[ARRAY, STRING], &[ARRAY, STRING, INT]];
    for (name, types) in
        by_value.map(|types| ("index_of", types)).into_iter().chain([("contains", by_value[0])])
    {
        replacer.replace(name, types, move |context, arguments| {
            let Some(items) = arguments[0].read_lock::<Array>() else { return Ok(Dynamic::UNIT) };
            let found =
                values::position(&items, start(items.len(), arguments.get(2)), arguments[1], context)?;
            Ok(if name == "contains" { found.is_some().into() } else { index(found) })
        });
    }
    let with_start = ["index_of", "find"].map(|name| (name, &[ARRAY, FUNCTION, INT][..]));
    let without = ["index_of", "find", "some", "all"].map(|name| (name, &[ARRAY, FUNCTION][..]));
    let by_name = ["some", "all"].map(|name| (name, &[ARRAY, STRING][..]));
    for (name, types) in without.into_iter().chain(with_start).chain(by_name) {
        replacer.replace_calling(name, types, move |context, arguments| {
            let ([items, rest @ ..], mut found) = (arguments, None) else { return Ok(Dynamic::UNIT) };
            let Some(mut items) = items.write_lock::<Array>() else { return Ok(Dynamic::UNIT) };
            let mut function = Callback::new(rest[0], context)?;
            for at in start(items.len(), rest.get(1))..items.len() {
                if test(name, &mut function, at, &mut items[at])? != (name == "all") {
                    found = Some(at);
                    break;
                }
            }
            Ok(match name {
                "index_of" => index(found),
                "find" => found.map(|at| items[at].clone()).unwrap_or_default(),
                _ => (found.is_some() == (name == "some")).into(),
            })
        });
    }
}

/// All three give the items that they pick. `drain` and `retain` also take those out.
fn choosing(replacer: &mut Replacer<'_>) {
    for (name, kind) in
        ["filter", "drain", "retain"].into_iter().flat_map(|name| [(name, FUNCTION), (name, STRING)])
    {
        let picks_if = name != "retain";
        replacer.replace_calling(name, &[ARRAY, kind], move |context, arguments| {
            let mut function = Callback::new(arguments[1], context)?;
            let Some(mut items) = arguments[0].write_lock::<Array>() else { return Ok(Dynamic::UNIT) };
            let answers = items.iter_mut().enumerate().map(|(at, item)| test(name, &mut function, at, item));
            let mut answers = answers.collect::<Outcome<Vec<_>>>()?.into_iter();
            let mut is_picked = || answers.next() == Some(picks_if);
            Ok(match name {
                "filter" => values::array(items.iter().filter(|_| is_picked()), Dynamic::clone)?,
                _ => Dynamic::from_array(items.extract_if(.., |_| is_picked()).collect()),
            })
        });
        replacer.replace_calling(name, &[MAP, kind], move |context, arguments| {
            let (function, mut keys, mut picked) = (function(arguments[1])?, Vec::new(), Map::new());
            let Some(mut map) = arguments[0].write_lock::<Map>() else { return Ok(Dynamic::UNIT) };
            for (key, value) in map.iter_mut() {
                let answer = call_on_item(&function, context, [key.into()], value, [])?;
                keys.extend((is_yes(name, &answer)? == picks_if).then(|| key.clone()));
            }
            for key in keys {
                budget::check()?;
                let value = if name == "filter" { map.get(&key).cloned() } else { map.remove(&key) };
                picked.extend(value.map(|value| (key, value)));
            }
            Ok(picked.into())
        });
    }
}
