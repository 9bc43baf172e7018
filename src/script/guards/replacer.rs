//! Putting a function in the place of one of Rhai's own, and reading its arguments.

use std::any::TypeId;
use std::rc::Rc;

use rhai::{Array, Blob, Dynamic, Engine, ImmutableString, Map, NativeCallContext};

use crate::budget;
use crate::error::{Error, Result};
use crate::script::failure::{Failure, Outcome};
use crate::script::host::Host;
use crate::text::grouped;

pub(super) struct Replacer<'a> {
    pub engine: &'a mut Engine,
    pub host: &'a Rc<Host>,
}

/// Boxed, so that Rhai's registration is compiled once.
type Replacement = dyn Fn(&NativeCallContext<'_>, &mut [&mut Dynamic]) -> Outcome;

pub(super) const INT: TypeId = TypeId::of::<i64>();
pub(super) const STRING: TypeId = TypeId::of::<ImmutableString>();
pub(super) const ARRAY: TypeId = TypeId::of::<Array>();
pub(super) const MAP: TypeId = TypeId::of::<Map>();
pub(super) const BLOB: TypeId = TypeId::of::<Blob>();
pub(super) const TEXTS: [TypeId; 2] = [STRING, TypeId::of::<char>()];

pub(super) fn text(value: &Dynamic) -> ImmutableString {
    value.read_lock::<ImmutableString>().map_or_else(|| value.to_string().into(), |text| text.clone())
}

pub(super) fn length(value: &Dynamic) -> usize {
    value.as_int().unwrap_or(0).try_into().unwrap_or(0)
}

pub(super) fn reserve(count: usize, size: usize) -> Result<()> {
    budget::reserve(count as u128 * size as u128, || format!("a value of length {}", grouped(count)))
}

/// The functions that change their first argument.
const CHANGING: [&str; 19] = [
    "pad",
    "replace",
    "sort",
    "sort_by",
    "sort_desc",
    "dedup",
    "mixin",
    "+=",
    "fill_with",
    "drain",
    "retain",
    "remove",
    "crop",
    "truncate",
    "pop",
    "set",
    "trim",
    "make_upper",
    "make_lower",
];

impl Replacer<'_> {
    pub fn replace(
        &mut self,
        name: &str,
        types: &[TypeId],
        run: impl Fn(&NativeCallContext<'_>, &mut [&mut Dynamic]) -> Result<Dynamic> + 'static,
    ) {
        self.replace_calling(name, types, move |context, arguments| Ok(run(context, arguments)?));
    }

    /// For a function that calls back into the script.
    pub fn replace_calling(
        &mut self,
        name: &str,
        types: &[TypeId],
        run: impl Fn(&NativeCallContext<'_>, &mut [&mut Dynamic]) -> Outcome + 'static,
    ) {
        self.register(name, types, Box::new(run));
    }

    fn register(&mut self, name: &str, types: &[TypeId], run: Box<Replacement>) {
        let (host, changes_first) = (self.host.clone(), CHANGING.contains(&name));
        self.engine.register_raw_fn(name, types, move |context, arguments| {
            let result = if changes_first && arguments[0].is_read_only() {
                Err(Failure::Own(Error::invalid("a constant cannot be changed")))
            } else {
                run(&context, arguments)
            };
            result.map_err(|failure| failure.into_rhai(&host, context.call_position()))
        });
    }
}
