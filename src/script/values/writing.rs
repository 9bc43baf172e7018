//! A script's values as text: in Rhai's notation, as JSON, or in brief.

use std::borrow::Borrow;

use rhai::{Array, Blob, Dynamic, FnPtr, ImmutableString, Map, NativeCallContext};

use super::long_text;
use super::{MAX_DEPTH, Point};
use crate::budget;
use crate::error::{Result, bail};
use crate::geometry::Bounds;
use crate::int::Int;
use crate::pattern::Pattern;
use crate::script::numbers;
use crate::text::{counted, excerpt, grouped};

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
pub(crate) enum Notation {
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
            return self.value(&super::record(fields).into(), depth);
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

pub(crate) fn write(
    value: &Dynamic,
    notation: Notation,
    context: Option<&NativeCallContext<'_>>,
) -> Result<String> {
    let mut writer = Writer { text: String::new(), notation, limit: usize::MAX, context };
    writer.value(value, 0).map(|()| writer.text)
}

/// A word for a type that has only its path in Rust for a name.
pub(crate) fn short_type_name(path: &str) -> String {
    let name = path.split('<').next().and_then(|path| path.rsplit("::").next()).unwrap_or(path);
    match name {
        "CellRef" | "Neighbors" => "grid cell".into(),
        _ if name.ends_with("Range") || name.ends_with("Stream") => "range".into(),
        _ => name.to_lowercase(),
    }
}

/// As it would be written in code, cut short if it is long.
pub(crate) fn brief(value: &Dynamic) -> String {
    let mut writer = Writer { text: String::new(), notation: Notation::Rhai, limit: 500, context: None };
    writer.value(value, 0).ok();
    writer.text
}

/// The start of that, for a message about the value.
pub(crate) fn quote(value: &Dynamic) -> String {
    excerpt(&brief(value))
}

/// A string as it is, and anything else in brief.
pub(crate) fn text(value: &Dynamic) -> String {
    value
        .read_lock::<ImmutableString>()
        .map_or_else(|| brief(value), |text| text[..text.ceil_char_boundary(4096)].into())
}

/// All of a value, as `${value}` would put it into a string.
pub(crate) fn whole_text(value: &Dynamic, context: &NativeCallContext<'_>) -> Result<ImmutableString> {
    Ok(match (value.read_lock::<ImmutableString>(), value.as_char()) {
        (Some(text), _) => text.clone(),
        (_, Ok(letter)) => letter.to_string().into(),
        _ if value.is_unit() => ImmutableString::new(),
        _ => write(value, Notation::Rhai, Some(context))?.into(),
    })
}

pub(crate) fn to_json(value: &Dynamic) -> Result<String> {
    write(value, Notation::Json, None)
}

/// What the REPL and `eval` show of a value: nothing for `()`, and a picture of a pattern.
pub(crate) fn echo(value: Dynamic, paper: crate::render::glyphs::Paper) -> Result<Option<String>> {
    // Even dropping a value can need a deep stack.
    crate::script::host::stack::on_large_stack(move || {
        let text = match (value.read_lock::<Pattern>(), value.read_lock::<ImmutableString>()) {
            _ if value.is_unit() => return Ok(None),
            (Some(pattern), _) if pattern.planes.is_empty() => summary(&pattern),
            (Some(pattern), _) => format!("{}\n{}", paper.picture(&*pattern), summary(&pattern)),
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
