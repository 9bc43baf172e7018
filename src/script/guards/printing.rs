//! Printing and comparing, within the budget.

use std::any::TypeId;

use rhai::{Array, Dynamic, FnPtr, Map, NativeCallContext};

use super::replacer::{ARRAY, BLOB, MAP, Replacer, STRING, text};
use crate::budget;
use crate::error::Result;
use crate::int::Int;
use crate::pattern::Pattern;
use crate::script::values::{self, Notation, Point};

const POINT: TypeId = TypeId::of::<Point>();

pub(super) fn install(replacer: &mut Replacer<'_>) {
    for name in ["to_debug", "debug"] {
        replacer.replace(name, &[STRING], |_, arguments| {
            Ok(values::write(arguments[0], Notation::Rhai, None)?.into())
        });
    }
    for kind in [ARRAY, MAP, BLOB, POINT, TypeId::of::<FnPtr>(), TypeId::of::<Int>(), TypeId::of::<Pattern>()]
    {
        // `${a}` and `"" + a` call this. Rhai would drop an error, and write the value itself with no
        // limit. The stop stays set and is looked for before every call, so none is given the empty text.
        replacer.replace("to_string", &[kind], |context, arguments| {
            Ok(to_string(arguments[0], context).unwrap_or_default().into())
        });
        for name in ["to_debug", "print", "debug"] {
            replacer.replace(name, &[kind], |context, arguments| {
                Ok(values::write(arguments[0], Notation::Rhai, Some(context))?.into())
            });
        }
    }
    for kind in [ARRAY, MAP] {
        replacer.replace("to_json", &[kind], |context, arguments| {
            Ok(values::write(arguments[0], Notation::Json, Some(context))?.into())
        });
    }
    replacer.replace("parse_json", &[STRING], |_, arguments| values::parse_json(&text(arguments[0])));
    for kinds in [
        [ARRAY, ARRAY],
        [MAP, MAP],
        [POINT, POINT],
        [POINT, MAP],
        [MAP, POINT],
        [POINT, ARRAY],
        [ARRAY, POINT],
    ] {
        for (name, same) in [("==", true), ("!=", false)] {
            replacer.replace(name, &kinds, move |context, arguments| {
                Ok((values::equal_in_kind(name, arguments[0], arguments[1], context)? == same).into())
            });
        }
    }
}

/// Fails only at a stop.
fn to_string(value: &Dynamic, context: &NativeCallContext<'_>) -> Result<String> {
    let text = match values::write(value, Notation::Rhai, Some(context)) {
        Err(error) if !error.is_stop() => {
            let mut text = String::new();
            write_at_any_depth(&mut text, value, context).map(|()| text)?
        }
        written => written?,
    };
    // Rhai is about to copy it.
    budget::check_between_operations().map(|()| text)
}

fn write_at_any_depth(text: &mut String, value: &Dynamic, context: &NativeCallContext<'_>) -> Result<()> {
    // This watches the stack too.
    budget::check_between_operations()?;
    let comma = |index| if index > 0 { ", " } else { "" };
    if let Some(items) = value.read_lock::<Array>() {
        text.push('[');
        for (index, item) in items.iter().enumerate() {
            text.push_str(comma(index));
            write_at_any_depth(text, item, context)?;
        }
        text.push(']');
    } else if let Some(map) = value.read_lock::<Map>() {
        text.push_str("#{");
        for (index, (key, item)) in map.iter().enumerate() {
            text.extend([comma(index), &values::write(&key.as_str().into(), Notation::Rhai, None)?, ": "]);
            write_at_any_depth(text, item, context)?;
        }
        text.push('}');
    } else {
        text.push_str(&values::write(value, Notation::Rhai, Some(context))?);
    }
    Ok(())
}
