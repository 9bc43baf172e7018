//! Printing and comparing, to a bounded depth.

use std::any::TypeId;

use rhai::FnPtr;

use super::replacer::{ARRAY, BLOB, MAP, Replacer, STRING, text};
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
        for name in ["to_string", "to_debug", "print", "debug"] {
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
                Ok((values::equal(arguments[0], arguments[1], context, 0)? == same).into())
            });
        }
    }
}
