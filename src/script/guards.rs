//! Making an engine safe for a stranger's code.
//!
//! Rhai's own size limits rescan values on every call, and miss the host's types, so memory is
//! counted by the budget instead. Those of Rhai's functions that can allocate or loop without
//! bound in one call are replaced here.

use std::any::TypeId;
use std::rc::Rc;

use rhai::{
    Array, Blob, Dynamic, Engine, FnPtr, ImmutableString, LexError, Map, NativeCallContext,
    OptimizationLevel, Token,
};

use super::call::Failure;
use super::host::Host;
use super::imports::Resolver;
use super::values::{self, Notation, Point};
use crate::budget;
use crate::error::{Error, Result};
use crate::int::Int;
use crate::pattern::Pattern;
use crate::text::grouped;

pub(super) const MAX_CALL_DEPTH: usize = 1200;

/// What a short string takes as an item of an array.
const BYTES_PER_PIECE: usize = 80;

pub(super) fn install(engine: &mut Engine, host: &Rc<Host>) {
    engine.set_max_call_levels(MAX_CALL_DEPTH).set_max_expr_depths(1000, 1000);
    // The optimiser would join constant strings where no limit sees it.
    engine.set_optimization_level(OptimizationLevel::None);
    engine.disable_symbol("eval");
    engine.set_module_resolver(Resolver(host.clone()));
    engine.on_progress(|_| budget::check_between_operations().err().map(|stop| stop.to_string().into()));
    // Compiling a long script takes time and memory too.
    #[expect(deprecated, reason = "Rhai marks its `internals` so")]
    engine.on_parse_token(|token, _, _| match budget::check() {
        Ok(()) => token,
        Err(stop) => Token::LexError(LexError::Runtime(stop.to_string()).into()),
    });
    let (printer, debugger) = (host.clone(), host.clone());
    engine.on_print(move |text| printer.print(text));
    engine.on_debug(move |text, _, _| debugger.print(text));

    let mut replacer = Replacer { engine, host };
    replacer.printing_and_comparing();
    replacer.padding();
    replacer.sorting();
    replacer.replacing_and_splitting();
}

struct Replacer<'a> {
    engine: &'a mut Engine,
    host: &'a Rc<Host>,
}

const INT: TypeId = TypeId::of::<i64>();
const STRING: TypeId = TypeId::of::<ImmutableString>();
const ARRAY: TypeId = TypeId::of::<Array>();
const MAP: TypeId = TypeId::of::<Map>();
const BLOB: TypeId = TypeId::of::<Blob>();
const POINT: TypeId = TypeId::of::<Point>();
const TEXTS: [TypeId; 2] = [STRING, TypeId::of::<char>()];

fn text(value: &Dynamic) -> ImmutableString {
    value.read_lock::<ImmutableString>().map_or_else(|| value.to_string().into(), |text| text.clone())
}

fn length(value: &Dynamic) -> usize {
    value.as_int().unwrap_or(0).try_into().unwrap_or(0)
}

fn reserve(count: usize, size: usize) -> Result<()> {
    budget::reserve(count as u128 * size as u128, || format!("a value of length {}", grouped(count)))
}

impl Replacer<'_> {
    fn replace(
        &mut self,
        name: &str,
        types: &[TypeId],
        run: impl Fn(&NativeCallContext<'_>, &mut [&mut Dynamic]) -> Result<Dynamic> + 'static,
    ) {
        let host = self.host.clone();
        let changes_first = ["pad", "replace", "sort", "sort_desc"].contains(&name);
        self.engine.register_raw_fn(name, types, move |context, arguments| {
            let result = if changes_first && arguments[0].is_read_only() {
                Err(Error::invalid("a constant cannot be changed"))
            } else {
                run(&context, arguments)
            };
            result.map_err(|error| Failure::Own(error).into_rhai(&host, context.call_position()))
        });
    }

    fn printing_and_comparing(&mut self) {
        for name in ["to_debug", "debug"] {
            self.replace(name, &[STRING], |_, arguments| {
                Ok(values::write(arguments[0], Notation::Rhai, None)?.into())
            });
        }
        self.replace("as_string", &[BLOB], |_, arguments| {
            let bytes = arguments[0].read_lock::<Blob>();
            let bytes = bytes.as_deref().map_or(&[][..], Vec::as_slice);
            reserve(bytes.len(), 2 * char::REPLACEMENT_CHARACTER.len_utf8())?;
            Ok(String::from_utf8_lossy(bytes).into_owned().into())
        });
        for kind in
            [ARRAY, MAP, BLOB, POINT, TypeId::of::<FnPtr>(), TypeId::of::<Int>(), TypeId::of::<Pattern>()]
        {
            for name in ["to_string", "to_debug", "print", "debug"] {
                self.replace(name, &[kind], |context, arguments| {
                    Ok(values::write(arguments[0], Notation::Rhai, Some(context))?.into())
                });
            }
        }
        for kind in [ARRAY, MAP] {
            self.replace("to_json", &[kind], |context, arguments| {
                Ok(values::write(arguments[0], Notation::Json, Some(context))?.into())
            });
        }
        self.replace("parse_json", &[STRING], |_, arguments| values::parse_json(&text(arguments[0])));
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
                self.replace(name, &kinds, move |context, arguments| {
                    Ok((values::equal(arguments[0], arguments[1], context, 0)? == same).into())
                });
            }
        }
    }

    fn sorting(&mut self) {
        for name in ["sort", "sort_desc", "order", "order_desc"] {
            self.replace(name, &[ARRAY], move |_, arguments| {
                let mut copy = name.starts_with("order").then(|| arguments[0].flatten_clone());
                if let Some(mut items) = copy.as_mut().unwrap_or(arguments[0]).write_lock::<Array>() {
                    values::sort(&mut items, name.ends_with("desc"))?;
                }
                Ok(copy.unwrap_or_default())
            });
        }
    }

    fn padding(&mut self) {
        self.replace("pad", &[ARRAY, INT, TypeId::of::<Dynamic>()], |_, arguments| {
            let (wanted, filler) = (length(arguments[1]), arguments[2].take());
            let Some(mut items) = arguments[0].write_lock::<Array>() else { return Ok(Dynamic::UNIT) };
            let missing = wanted.saturating_sub(items.len());
            reserve(missing, size_of::<Dynamic>())?;
            items.reserve_exact(missing);
            (0..missing)
                .try_for_each(|_| budget::check().map(|()| items.push(filler.clone())))
                .map(Dynamic::from)
        });
        for filler in TEXTS {
            self.replace("pad", &[STRING, INT, filler], |_, arguments| {
                let (start, filler) = (text(arguments[0]), text(arguments[2]));
                let (missing, each) =
                    (length(arguments[1]).saturating_sub(start.chars().count()), filler.chars().count());
                if missing > 0 && each > 0 {
                    reserve(missing, 2 * filler.len().div_ceil(each))?;
                    let part: String = filler.chars().take(missing % each).collect();
                    *arguments[0] = [start.as_str(), &filler.repeat(missing / each), &part].concat().into();
                }
                Ok(Dynamic::UNIT)
            });
        }
        let byte =
            |value: Option<&&mut Dynamic>| value.and_then(|value| value.as_int().ok()).unwrap_or(0) as u8;
        for types in [&[INT][..], &[INT, INT]] {
            self.replace("blob", types, move |_, arguments| {
                reserve(length(arguments[0]), 1)?;
                Ok(Dynamic::from_blob(vec![byte(arguments.get(1)); length(arguments[0])]))
            });
        }
        self.replace("pad", &[BLOB, INT, INT], move |_, arguments| {
            let (wanted, filler) = (length(arguments[1]), byte(arguments.get(2)));
            if let Some(mut bytes) = arguments[0].write_lock::<Blob>().filter(|bytes| bytes.len() < wanted) {
                reserve(wanted, 1)?;
                bytes.resize(wanted, filler);
            }
            Ok(Dynamic::UNIT)
        });
        self.replace("to_array", &[BLOB], |_, arguments| {
            let bytes = arguments[0].read_lock::<Blob>().map(|bytes| bytes.clone()).unwrap_or_default();
            reserve(bytes.len(), size_of::<Dynamic>())?;
            values::array(bytes, |byte| i64::from(byte).into())
        });
    }

    fn replacing_and_splitting(&mut self) {
        for (old, new) in TEXTS.into_iter().flat_map(|old| TEXTS.map(|new| (old, new))) {
            self.replace("replace", &[STRING, old, new], |_, arguments| {
                let [whole, old, new] = [0, 1, 2].map(|index| text(arguments[index]));
                let mut result = String::new();
                for (index, piece) in whole.split(old.as_str()).enumerate().filter(|_| !whole.is_empty()) {
                    budget::check_between_operations()?;
                    result.extend([if index > 0 { new.as_str() } else { "" }, piece]);
                }
                *arguments[0] = result.into();
                Ok(Dynamic::UNIT)
            });
        }
        let pieces = |pieces: &mut dyn Iterator<Item = &str>| {
            let piece = |piece: &str| {
                reserve(1, BYTES_PER_PIECE).and_then(|()| budget::check()).map(|()| piece.into())
            };
            pieces.map(piece).collect::<Result<Array>>().map(Dynamic::from_array)
        };
        self.replace("split", &[STRING], move |_, arguments| {
            pieces(&mut text(arguments[0]).split_whitespace())
        });
        for (name, divider) in
            ["split", "split_rev"].into_iter().flat_map(|name| TEXTS.map(|divider| (name, divider)))
        {
            for types in [&[STRING, divider][..], &[STRING, divider, INT]] {
                self.replace(name, types, move |_, arguments| {
                    let (whole, divider) = (text(arguments[0]), text(arguments[1]));
                    let most = arguments.get(2).map_or(usize::MAX, |most| length(most).max(1));
                    if name == "split" {
                        pieces(&mut whole.splitn(most, divider.as_str()))
                    } else {
                        pieces(&mut whole.rsplitn(most, divider.as_str()))
                    }
                });
            }
        }
        self.replace("to_chars", &[STRING], |_, arguments| {
            let whole = text(arguments[0]);
            reserve(whole.len(), size_of::<Dynamic>() + size_of::<char>())?;
            values::array(whole.chars().collect(), Dynamic::from_char)
        });
    }
}
