//! The functions of arrays, blobs and maps that could run long, or lose an item. The rest copy a block of memory.

use std::any::TypeId;

use rhai::{Array, Blob, Dynamic, Map};

use super::replacer::{ARRAY, BLOB, INT, MAP, Replacer, length, reserve};
use crate::budget;
use crate::error::{Result, bail};
use crate::script::values;

pub(super) fn install(replacer: &mut Replacer<'_>) {
    sorting(replacer);
    setting(replacer);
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

/// Rhai's drops an item that is set beyond the end.
fn setting(replacer: &mut Replacer<'_>) {
    replacer.replace("set", &[ARRAY, INT, TypeId::of::<Dynamic>()], |_, arguments| {
        let (index, new) = (arguments[1].as_int().unwrap_or(0), arguments[2].take());
        let Some(mut items) = arguments[0].write_lock::<Array>() else { return Ok(Dynamic::UNIT) };
        set_item(&mut items, index, new, "array")
    });
    replacer.replace("set", &[BLOB, INT, INT], |_, arguments| {
        let [index, new] = [1, 2].map(|at| arguments[at].as_int().unwrap_or(0));
        let Some(mut bytes) = arguments[0].write_lock::<Blob>() else { return Ok(Dynamic::UNIT) };
        set_item(&mut bytes, index, new as u8, "blob")
    });
}

fn set_item<T>(items: &mut [T], index: i64, new: T, kind: &str) -> Result<Dynamic> {
    let at = usize::try_from(if index < 0 { index + items.len() as i64 } else { index });
    let Some(item) = at.ok().and_then(|at| items.get_mut(at)) else {
        bail!("the {kind} has no item {index}")
    };
    *item = new;
    Ok(Dynamic::UNIT)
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
}
