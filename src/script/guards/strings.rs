//! The functions of strings. Rhai's own cannot be stopped, and several take four bytes for each character.

use std::any::TypeId;
use std::ops::{Range, RangeInclusive};

use rhai::{Array, Blob, Dynamic, ImmutableString, Module};

use super::replacer::{BLOB, INT, Replacer, STRING, TEXTS, length, reserve, text};
use crate::error::{Result, bail};
use crate::script::values;
use crate::script::values::long_text;

const RANGE: TypeId = TypeId::of::<Range<i64>>();
const INCLUSIVE_RANGE: TypeId = TypeId::of::<RangeInclusive<i64>>();

/// What a short string takes as an item of an array.
const BYTES_PER_PIECE: usize = 80;

pub(super) fn install(replacer: &mut Replacer<'_>) {
    parts(replacer);
    letters(replacer);
    changing(replacer);
    searching(replacer);
    splitting(replacer);
}

fn int(value: &Dynamic) -> i64 {
    value.as_int().unwrap_or(0)
}

/// The bytes that a range, a start and a length, a start, or no argument at all picks out.
fn span(whole: &str, arguments: &[&mut Dynamic]) -> Result<Range<usize>> {
    let between = |start: i64, end: i64| (start.max(0), end.saturating_sub(start.max(0)));
    let (start, count) = match arguments {
        [] => (0, i64::MAX),
        [range] if let Some(range) = range.read_lock::<Range<i64>>() => between(range.start, range.end),
        [range] if let Some(range) = range.read_lock::<RangeInclusive<i64>>() => {
            between(*range.start(), range.end().saturating_add(1))
        }
        [start] => (int(start), i64::MAX),
        [start, count, ..] => (int(start), int(count)),
    };
    long_text::span(whole, start, count)
}

const SPANS: [&[TypeId]; 4] =
    [&[STRING, RANGE], &[STRING, INCLUSIVE_RANGE], &[STRING, INT], &[STRING, INT, INT]];

/// Replaces a function that changes its string, and returns nothing.
fn change(
    replacer: &mut Replacer<'_>,
    name: &str,
    types: &[TypeId],
    changed: impl Fn(&str, &[&mut Dynamic]) -> Result<ImmutableString> + 'static,
) {
    replacer.replace(name, types, move |_, arguments| {
        let new = changed(&text(arguments[0]), &arguments[1..])?;
        set(arguments[0], new);
        Ok(Dynamic::UNIT)
    });
}

fn set(variable: &mut Dynamic, new: ImmutableString) {
    variable.write_lock::<ImmutableString>().into_iter().for_each(|mut old| *old = new.clone());
}

fn parts(replacer: &mut Replacer<'_>) {
    fn part(whole: &str, arguments: &[&mut Dynamic]) -> Result<ImmutableString> {
        let bytes = span(whole, arguments)?;
        Ok(whole[bytes].into())
    }
    for types in SPANS {
        replacer.replace("sub_string", types, |_, arguments| {
            Ok(part(&text(arguments[0]), &arguments[1..])?.into())
        });
        change(replacer, "crop", types, part);
    }
    // These two shorten a string where it is, so that a loop of them need not copy it.
    for name in ["truncate", "pop"] {
        replacer.replace(name, &[STRING, INT], move |_, arguments| {
            let count = int(arguments[1]).max(0);
            let Some(mut whole) = arguments[0].write_lock::<ImmutableString>() else {
                return Ok(Dynamic::UNIT);
            };
            let end = match (name, count) {
                ("pop", 0) => whole.len(),
                _ => long_text::offset(&whole, if name == "pop" { -count } else { count })?,
            };
            let result = if name == "pop" { whole[end..].into() } else { Dynamic::UNIT };
            if end < whole.len() {
                let mut shorter = std::mem::take(&mut *whole).into_owned();
                shorter.truncate(end);
                *whole = shorter.into();
            }
            Ok(result)
        });
    }
    change(replacer, "trim", &[STRING], |whole, _| {
        let start = long_text::position(whole, |c| !c.is_whitespace())?.unwrap_or(whole.len());
        let last = long_text::last_position(&whole[start..], |c| !c.is_whitespace())?;
        Ok(whole[start..last.map_or(start, |last| whole.ceil_char_boundary(start + last + 1))].into())
    });
}

/// What `chars` returns, and what a `for` loop over a string uses.
#[derive(Clone)]
struct Letters(ImmutableString, Range<usize>);

impl Iterator for Letters {
    type Item = char;

    fn next(&mut self) -> Option<char> {
        self.0[self.1.clone()].chars().next().inspect(|letter| self.1.start += letter.len_utf8())
    }
}

/// Lets `for` go through a string, and through its `chars()`.
pub(in crate::script) fn loops() -> Module {
    let mut loops = Module::new();
    loops.set_iterator::<Letters>().set_custom_type::<Letters>("range");
    loops.set_iter(STRING, |value| {
        let whole = text(&value);
        Box::new(Letters(whole.clone(), 0..whole.len()).map(Dynamic::from))
    });
    loops
}

fn letters(replacer: &mut Replacer<'_>) {
    let forms = SPANS.into_iter().chain([&[STRING][..]]).map(|types| ("chars", types));
    for (name, types) in forms.chain([("get$chars", &[STRING][..])]) {
        replacer.replace(name, types, |_, arguments| {
            let whole = text(arguments[0]);
            let bytes = span(&whole, &arguments[1..])?;
            Ok(Dynamic::from(Letters(whole, bytes)))
        });
    }
    replacer.engine.register_global_module(loops().into());

    replacer.replace("to_chars", &[STRING], |_, arguments| {
        let whole = text(arguments[0]);
        reserve(whole.len(), size_of::<Dynamic>())?;
        values::array(whole.chars(), Dynamic::from_char)
    });
    replacer.replace("get", &[STRING, INT], |_, arguments| {
        let whole = text(arguments[0]);
        let at = long_text::char_at(&whole, int(arguments[1]))?;
        Ok(at.and_then(|at| whole[at..].chars().next()).map_or(Dynamic::UNIT, Dynamic::from_char))
    });
    change(replacer, "set", &[STRING, INT, TypeId::of::<char>()], |whole, arguments| {
        let Some(at) = long_text::char_at(whole, int(arguments[0]))? else {
            bail!("the string has no character {}", int(arguments[0]))
        };
        Ok([&whole[..at], &text(arguments[1]), &whole[whole.ceil_char_boundary(at + 1)..]].concat().into())
    });
}

fn changing(replacer: &mut Replacer<'_>) {
    let cases: [(_, fn(&str) -> _); 2] = [("upper", long_text::to_upper), ("lower", long_text::to_lower)];
    for (case, convert) in cases {
        replacer.replace(&format!("to_{case}"), &[STRING], move |_, arguments| {
            Ok(convert(&text(arguments[0]))?.into())
        });
        change(replacer, &format!("make_{case}"), &[STRING], move |whole, _| Ok(convert(whole)?.into()));
    }
    fn replace(whole: &str, arguments: &[&mut Dynamic]) -> Result<ImmutableString> {
        let (old, new) = (text(arguments[0]), arguments.get(1).map(|new| text(new)).unwrap_or_default());
        let (mut result, mut between) = (String::new(), "");
        if !whole.is_empty() {
            long_text::split(whole, &old, usize::MAX, false, |piece| {
                result.extend([std::mem::replace(&mut between, new.as_str()), piece]);
                Ok(())
            })?;
        }
        Ok(result.into())
    }
    for old in TEXTS {
        change(replacer, "remove", &[STRING, old], replace);
        TEXTS.into_iter().for_each(|new| change(replacer, "replace", &[STRING, old, new], replace));
    }
    for filler in TEXTS {
        change(replacer, "pad", &[STRING, INT, filler], |start, arguments| {
            let filler = text(arguments[1]);
            let missing = length(arguments[0]).saturating_sub(long_text::count_chars(start)?);
            let each = long_text::count_chars(&filler)?;
            if missing == 0 || each == 0 {
                return Ok(start.into());
            }
            reserve(missing, 2 * filler.len().div_ceil(each))?;
            let part = &filler[..long_text::offset(&filler, (missing % each) as i64)?];
            let mut padded = String::with_capacity(start.len() + missing / each * filler.len() + part.len());
            padded += start;
            let (mut left, at_once) = (missing / each, ((64 << 10) / filler.len()).max(1));
            let run = filler.repeat(at_once.min(left));
            while left > 0 {
                crate::budget::check()?;
                padded += &run[..at_once.min(left) * filler.len()];
                left = left.saturating_sub(at_once);
            }
            Ok((padded + part).into())
        });
    }
    replacer.replace("as_string", &[BLOB], |_, arguments| {
        let bytes = arguments[0].read_lock::<Blob>();
        let bytes = bytes.as_deref().map_or(&[][..], Vec::as_slice);
        reserve(bytes.len(), 1)?;
        Ok(long_text::from_bytes(bytes)?.into())
    });
}

fn searching(replacer: &mut Replacer<'_>) {
    for wanted in TEXTS {
        replacer.replace("contains", &[STRING, wanted], |_, arguments| {
            Ok(long_text::find(&text(arguments[0]), &text(arguments[1]))?.is_some().into())
        });
        for types in [&[STRING, wanted][..], &[STRING, wanted, INT]] {
            replacer.replace("index_of", types, |_, arguments| {
                let whole = text(arguments[0]);
                let start = long_text::offset(&whole, arguments.get(2).map_or(0, |start| int(start)))?;
                Ok(match long_text::find(&whole[start..], &text(arguments[1]))? {
                    Some(at) if start < whole.len() => long_text::count_chars(&whole[..start + at])? as i64,
                    _ => -1,
                }
                .into())
            });
        }
    }
}

fn splitting(replacer: &mut Replacer<'_>) {
    fn add(pieces: &mut Array, piece: &str) -> Result<()> {
        reserve(1, BYTES_PER_PIECE).map(|()| pieces.push(piece.into()))
    }
    replacer.replace("split", &[STRING], |_, arguments| {
        let (whole, mut words) = (text(arguments[0]), Array::new());
        let mut rest = whole.as_str();
        while let Some(start) = long_text::position(rest, |c| !c.is_whitespace())? {
            let length = long_text::position(&rest[start..], char::is_whitespace)?;
            let end = length.map_or(rest.len(), |length| start + length);
            add(&mut words, &rest[start..end])?;
            rest = &rest[end..];
        }
        Ok(words.into())
    });
    replacer.replace("split", &[STRING, INT], |_, arguments| {
        let (whole, index) = (text(arguments[0]), int(arguments[1]));
        let (before, after) = whole.split_at(long_text::offset(&whole, index)?);
        Ok(Dynamic::from_array(vec![before.into(), after.into()]))
    });
    for (name, divider) in
        ["split", "split_rev"].into_iter().flat_map(|name| TEXTS.map(|divider| (name, divider)))
    {
        for types in [&[STRING, divider][..], &[STRING, divider, INT]] {
            replacer.replace(name, types, move |_, arguments| {
                let (whole, divider, mut pieces) = (text(arguments[0]), text(arguments[1]), Array::new());
                let most = arguments.get(2).map_or(usize::MAX, |most| length(most).max(1));
                long_text::split(&whole, &divider, most, name == "split_rev", |piece| {
                    add(&mut pieces, piece)
                })?;
                Ok(pieces.into())
            });
        }
    }
}
