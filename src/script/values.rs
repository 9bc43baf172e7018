//! Printing, comparing and converting script values, within the budget and to a bounded depth.

use std::borrow::Borrow;
use std::cmp::Ordering;
use std::io::{self, BufReader, Read};
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

use rhai::{Array, Blob, Dynamic, FnPtr, ImmutableString, Map, NativeCallContext};

use super::long_text;
use super::numbers::{self, from_int};
use crate::budget;
use crate::error::{Result, bail};
use crate::geometry::{Bounds, Cell};
use crate::int::Int;
use crate::pattern::Pattern;
use crate::text::{counted, grouped};

const MAX_DEPTH: usize = 1000;

/// A cell in a script. It takes a tenth of the memory of a map.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Point {
    pub x: i64,
    pub y: i64,
    pub state: u8,
}

/// From `[x, y]`, `#{x, y}` or one of `cells()`.
pub(super) fn to_cell(value: &Dynamic) -> Option<Cell> {
    if let Some(point) = value.read_lock::<Point>() {
        return Some((point.x, point.y));
    }
    if let Some(map) = value.read_lock::<Map>() {
        return numbers::to_i64(map.get("x")?).zip(numbers::to_i64(map.get("y")?));
    }
    match &value.read_lock::<Array>()?[..] {
        [x, y] => numbers::to_i64(x).zip(numbers::to_i64(y)),
        _ => None,
    }
}

/// From an ordinary integer, a big one or a whole float.
impl TryFrom<Dynamic> for Int {
    type Error = crate::Error;

    fn try_from(value: Dynamic) -> Result<Self> {
        numbers::to_int(&value)
            .ok_or_else(|| crate::Error::invalid(format!("{} is not a whole number", brief(&value))))
    }
}

/// Like [`to_cell`], and also from `[x, y, state]` or `#{x, y, state}`. The state is 1 unless it is given.
/// A map's `state` may be a script's own business, so it counts only if the board `has_states`.
pub(super) fn to_cell_with_state(value: &Dynamic, has_states: bool) -> Option<(Cell, u8)> {
    if let Some([x, y, state]) = value.read_lock::<Array>().as_deref().map(Vec::as_slice) {
        return Some(((numbers::to_i64(x)?, numbers::to_i64(y)?), numbers::to_state(state)?));
    }
    let state =
        match value.read_lock::<Map>().filter(|_| has_states).as_ref().and_then(|map| map.get("state")) {
            Some(state) => numbers::to_state(state)?,
            None => value.read_lock::<Point>().map_or(1, |point| point.state),
        };
    Some((to_cell(value)?, state))
}

/// The live cells.
pub(super) fn points(pattern: &Pattern) -> Result<Dynamic> {
    pattern.tree.reserve_per_cell(112)?;
    let state = |x, y| if pattern.planes.is_binary() { 1 } else { pattern.state(x, y) };
    array(pattern.cells()?, |(x, y)| Dynamic::from(Point { x, y, state: state(x, y) }))
}

pub(super) fn array<T>(
    items: impl IntoIterator<Item = T>,
    convert: impl Fn(T) -> Dynamic,
) -> Result<Dynamic> {
    items
        .into_iter()
        .map(|item| budget::check().map(|()| convert(item)))
        .collect::<Result<Array>>()
        .map(Dynamic::from_array)
}

/// Copies an array, within the budget.
pub(super) fn copy(items: &[Dynamic]) -> Result<Array> {
    budget::reserve(size_of_val(items) as u128, || "a copy of the array".into())?;
    items.iter().map(|item| budget::check().map(|()| item.flatten_clone())).collect()
}

pub(super) fn bounds(bounds: Option<Bounds>) -> Dynamic {
    let Some(Bounds { x, y, width, height }) = bounds else { return Dynamic::UNIT };
    let fields = [("x", x), ("y", y), ("width", width), ("height", height)];
    Dynamic::from_map(fields.into_iter().map(|(name, number)| (name.into(), from_int(number))).collect())
}

/// `glider: 5 cells, 3x3`.
pub(crate) fn size(pattern: &Pattern) -> String {
    let name = pattern.name().map(|name| format!("{name}: ")).unwrap_or_default();
    let sides =
        pattern.bounds().map(|bounds| format!(", {}x{}", grouped(bounds.width), grouped(bounds.height)));
    format!("{name}{}{}", counted(pattern.population(), "cell"), sides.unwrap_or_default())
}

/// `glider: 5 cells, 3x3 at 0,0`.
pub(crate) fn summary(pattern: &Pattern) -> String {
    format!(
        "{}{}",
        size(pattern),
        pattern.bounds().map(|Bounds { x, y, .. }| format!(" at {x},{y}")).unwrap_or_default()
    )
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Notation {
    Rhai,
    Json,
}

struct Writer<'a> {
    text: String,
    notation: Notation,
    /// Writing ends once the text is this long.
    limit: usize,
    /// Asked about types that the host has added.
    context: Option<&'a NativeCallContext<'a>>,
}

impl Writer<'_> {
    fn value(&mut self, value: &Dynamic, depth: usize) -> Result<()> {
        budget::check()?;
        let is_json = self.notation == Notation::Json;
        if depth > MAX_DEPTH {
            bail!("the value is nested more than {MAX_DEPTH} deep");
        } else if let Some(items) = value.read_lock::<Array>() {
            return self.list(["[", "]"], items.iter().map(|item| (None, item)), depth);
        } else if let Some(map) = value.read_lock::<Map>() {
            return self.list(
                [if is_json { "{" } else { "#{" }, "}"],
                map.iter().map(|(key, item)| (Some(key.as_str()), item)),
                depth,
            );
        } else if let Some(point) = value.read_lock::<Point>() {
            let state = (point.state != 1).then_some(("state", point.state.into()));
            let fields = [("x", point.x), ("y", point.y)].into_iter().chain(state);
            return self.value(
                &Dynamic::from_map(fields.map(|(name, number)| (name.into(), number.into())).collect()),
                depth,
            );
        } else if let Some(text) = value.read_lock::<ImmutableString>() {
            return self.quoted(&text);
        } else if let Some(bytes) = value.read_lock::<Blob>() {
            return self.list(
                ["[", "]"],
                bytes.iter().map(|&byte| (None, Dynamic::from(i64::from(byte)))),
                depth,
            );
        }
        let is_bare = value.is_bool()
            || numbers::to_f64(value).is_some_and(|number| number.is_finite() || !value.is_float());
        let text = match (value.read_lock::<FnPtr>(), value.read_lock::<Pattern>(), value.read_lock::<Int>())
        {
            _ if is_json && (value.is_unit() || (value.is_float() && !is_bare)) => "null".into(),
            _ if let (true, Ok(letter)) = (is_json, value.as_char()) => letter.into(),
            (Some(function), ..) => {
                format!("Fn({})", if function.is_anonymous() { "closure" } else { function.fn_name() })
            }
            (_, Some(pattern), _) => format!("pattern({})", summary(&pattern)),
            (.., Some(number)) => number.to_string(),

            _ => match self.context.filter(|_| value.is_variant()) {
                Some(context) => context
                    .call_native_fn::<ImmutableString>("to_debug", (value.clone(),))
                    .unwrap_or_default()
                    .into(),
                None => match format!("{:?}", value.flatten_clone()) {
                    path if value.is_variant() && path.contains("::") => short_type_name(&path),
                    text => text,
                },
            },
        };
        if is_json && !is_bare && text != "null" {
            return self.quoted(&text);
        }
        self.text += &text;
        Ok(())
    }

    fn quoted(&mut self, text: &str) -> Result<()> {
        let text = &text[..text.ceil_char_boundary(self.limit)];
        budget::reserve(6 * text.len() as u128, || "the text".into())?;
        self.text.push('"');
        for piece in long_text::pieces(text) {
            let quoted = match self.notation {
                Notation::Rhai => format!("{:?}", piece?),
                Notation::Json => serde_json::Value::from(piece?).to_string(),
            };
            self.text += &quoted[1..quoted.len() - 1];
        }
        self.text.push('"');
        Ok(())
    }

    fn list<'v>(
        &mut self,
        [open, close]: [&str; 2],
        items: impl Iterator<Item = (Option<&'v str>, impl Borrow<Dynamic>)>,
        depth: usize,
    ) -> Result<()> {
        let [comma, colon] = if self.notation == Notation::Json { [",", ":"] } else { [", ", ": "] };
        self.text += open;
        for (index, (key, item)) in items.enumerate() {
            if self.text.len() > self.limit {
                self.text += "...";
                break;
            }
            self.text += if index > 0 { comma } else { "" };
            if let Some(key) = key {
                self.quoted(key)?;
                self.text += colon;
            }
            self.value(item.borrow(), depth + 1)?;
        }
        self.text += close;
        Ok(())
    }
}

pub(super) fn write(
    value: &Dynamic,
    notation: Notation,
    context: Option<&NativeCallContext<'_>>,
) -> Result<String> {
    let mut writer = Writer { text: String::new(), notation, limit: usize::MAX, context };
    writer.value(value, 0).map(|()| writer.text)
}

/// A word for a type that has only its path in Rust for a name.
pub(super) fn short_type_name(path: &str) -> String {
    let name = path.split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or(path);
    if name.ends_with("Range") || name.ends_with("Stream") { "range".into() } else { name.to_lowercase() }
}

/// As it would be written in code, cut short if it is long.
pub(super) fn brief(value: &Dynamic) -> String {
    let mut writer = Writer { text: String::new(), notation: Notation::Rhai, limit: 500, context: None };
    writer.value(value, 0).ok();
    writer.text
}

/// A string as it is, and anything else in brief.
pub(crate) fn text(value: &Dynamic) -> String {
    value
        .read_lock::<ImmutableString>()
        .map_or_else(|| brief(value), |text| text[..text.ceil_char_boundary(4096)].into())
}

/// All of a value, as `${value}` would put it into a string.
pub(super) fn whole_text(value: &Dynamic, context: &NativeCallContext<'_>) -> Result<ImmutableString> {
    Ok(match (value.read_lock::<ImmutableString>(), value.as_char()) {
        (Some(text), _) => text.clone(),
        (_, Ok(letter)) => letter.to_string().into(),
        _ if value.is_unit() => ImmutableString::new(),
        _ => write(value, Notation::Rhai, Some(context))?.into(),
    })
}

/// What the REPL and `eval` show of a value: nothing for `()`, and a picture of a pattern.
#[cfg(feature = "cli")]
pub(crate) fn echo(value: Dynamic, paper: crate::render::glyphs::Paper) -> Result<Option<String>> {
    // Even dropping a value can need a deep stack.
    super::stack::on_large_stack(move || {
        let text = match (value.read_lock::<Pattern>(), value.read_lock::<ImmutableString>()) {
            _ if value.is_unit() => return Ok(None),
            (Some(pattern), _) if pattern.planes.is_empty() => summary(&pattern),
            (Some(pattern), _) => format!("{}\n{}", paper.picture(&pattern), summary(&pattern)),
            (_, Some(text)) => text.to_string(),
            _ => value
                .as_char()
                .map_or_else(|_| write(&value, Notation::Rhai, None), |letter| Ok(letter.into()))?,
        };
        // A map that is too long for a line gets one for each key.
        if let Some(map) = value.read_lock::<Map>().filter(|_| text.len() > paper.columns && paper.unicode) {
            let line =
                |(key, item): (&_, _)| Ok(format!("    {key:?}: {},\n", write(item, Notation::Rhai, None)?));
            return Ok(Some(format!("#{{\n{}}}", map.iter().map(line).collect::<Result<String>>()?)));
        }
        Ok(Some(text))
    })
}

pub(super) fn equal(a: &Dynamic, b: &Dynamic, context: &NativeCallContext<'_>, depth: usize) -> Result<bool> {
    budget::check()?;
    if depth > MAX_DEPTH {
        bail!("the values are nested more than {MAX_DEPTH} deep");
    }
    let all_equal = |pairs: &mut dyn Iterator<Item = (&Dynamic, &Dynamic)>| {
        pairs.map(|(a, b)| equal(a, b, context, depth + 1)).find(|same| *same != Ok(true)).unwrap_or(Ok(true))
    };
    if let Some((a, b)) = a.read_lock::<Array>().zip(b.read_lock::<Array>()) {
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
pub(super) fn order(a: &Dynamic, b: &Dynamic) -> Option<Ordering> {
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
pub(super) fn sort(items: &mut [Dynamic], is_descending: bool) -> Result<()> {
    for item in items.iter().skip(1) {
        budget::check()?;
        if order(&items[0], item).is_none() {
            let (first, odd) = (brief(&items[0]), brief(item));
            bail!("cannot sort {first} beside {odd}; give sort a function that compares them");
        }
    }
    let compare = |a: &Dynamic, b: &Dynamic| {
        unwind_if_stopped();
        if is_descending { order(b, a) } else { order(a, b) }.unwrap_or(Ordering::Equal)
    };
    catch_unwind(AssertUnwindSafe(|| items.sort_unstable_by(compare))).or_else(|_| budget::check())
}

/// Unwinding is the only way out of a sort, and it leaves every item in the array.
pub(super) fn unwind_if_stopped() {
    if budget::check().is_err() {
        resume_unwind(Box::new(()));
    }
}

/// Reads JSON as data. Rhai's own reader would run code in it.
pub(super) fn parse_json(text: &str) -> Result<Dynamic> {
    use serde_json::Value;
    struct Stoppable<'a>(&'a [u8]);
    impl Read for Stoppable<'_> {
        fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
            budget::check().map_err(io::Error::other).and_then(|()| self.0.read(buffer))
        }
    }
    fn convert(value: Value) -> Result<Dynamic> {
        budget::check()?;
        Ok(match value {
            Value::Null => Dynamic::UNIT,
            Value::Bool(flag) => flag.into(),
            Value::String(text) => text.into(),
            Value::Number(number) => match number.to_string() {
                digits if !digits.contains(['.', 'e', 'E']) => from_int(digits.parse()?),
                _ => number.as_f64().unwrap_or(f64::NAN).into(),
            },
            Value::Array(items) => {
                Dynamic::from_array(items.into_iter().map(convert).collect::<Result<_>>()?)
            }
            Value::Object(fields) => Dynamic::from_map(
                fields
                    .into_iter()
                    .map(|(key, item)| Ok((key.into(), convert(item)?)))
                    .collect::<Result<_>>()?,
            ),
        })
    }
    budget::reserve(100 * text.len() as u128, || "reading the JSON".into())?;
    match serde_json::from_reader(BufReader::new(Stoppable(text.as_bytes()))) {
        Ok(value) => convert(value),
        Err(error) => {
            budget::check()?;
            bail!("the text is not JSON: {error}")
        }
    }
}
