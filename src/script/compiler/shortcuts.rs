//! Common operations on strings, maps and cells, done without the cost of asking Rhai.

use std::cmp::Ordering;

use rhai::{Array, Dynamic, ImmutableString, Map};

use crate::script::values::Point;

/// Takes the subject, or `()`, and the operands. With no answer it has changed nothing, and Rhai is asked.
pub(crate) type Shortcut = fn(&mut Dynamic, &[Dynamic]) -> Option<Dynamic>;

/// Longer text is left to Rhai, under the sandbox's guards.
const SHORT: usize = 4096;

/// For an operator between two operands.
pub(crate) fn of_operator(operator: &str) -> Option<Shortcut> {
    Some(match operator {
        "==" => |_, operands| Some(order(operands)?.is_eq().into()),
        "!=" => |_, operands| Some(order(operands)?.is_ne().into()),
        "<" => |_, operands| Some(order(operands)?.is_lt().into()),
        "<=" => |_, operands| Some(order(operands)?.is_le().into()),
        ">" => |_, operands| Some(order(operands)?.is_gt().into()),
        ">=" => |_, operands| Some(order(operands)?.is_ge().into()),
        "+" => |unit, operands| operands.iter().any(Dynamic::is_string).then(|| text(unit, operands))?,
        _ => return None,
    })
}

/// For a function whose first argument is the subject.
pub(crate) fn of_function(name: &str, operands: usize) -> Option<Shortcut> {
    Some(match (name, operands) {
        ("len", 0) => |subject, _| {
            let letters = || Some(subject.read_lock::<ImmutableString>()?.chars().count());
            let map = subject.read_lock::<Map>().filter(|map| !map.contains_key("len"));
            Some(Dynamic::from_int(map.map(|map| map.len()).or_else(letters)? as i64))
        },
        ("contains", 1) => |subject, operands| {
            has_int(&subject.read_lock::<Array>()?, operands[0].as_int().ok()?).map(Dynamic::from)
        },
        ("to_string", 0) => |subject, _| text(&mut Dynamic::UNIT.clone(), std::slice::from_ref(subject)),
        _ => return None,
    })
}

/// It has no answer if it meets another kind of item first.
pub(crate) fn has_int(items: &[Dynamic], wanted: i64) -> Option<bool> {
    let first_not_other = items.iter().map(Dynamic::as_int).find(|item| !item.is_ok_and(|n| n != wanted));
    first_not_other.map_or(Some(false), |item| item.is_ok().then_some(true))
}

pub(crate) fn of_property(name: &str) -> Option<Shortcut> {
    Some(match name {
        "x" => |subject, _| Some(subject.read_lock::<Point>()?.x.into()),
        "y" => |subject, _| Some(subject.read_lock::<Point>()?.y.into()),
        _ => return None,
    })
}

/// `text[index]`.
pub(crate) fn letter(subject: &mut Dynamic, operands: &[Dynamic]) -> Option<Dynamic> {
    let index = usize::try_from(operands[0].as_int().ok()?).ok()?;
    let text = subject.read_lock::<ImmutableString>()?;
    match text.as_bytes().get(..=index) {
        Some(start) if start.is_ascii() => Some(char::from(start[index]).into()),
        _ => text.chars().nth(index).map(Dynamic::from),
    }
}

/// `text += piece`.
pub(crate) fn append(subject: &mut Dynamic, operands: &[Dynamic]) -> Option<Dynamic> {
    // It may be borrowed from the subject, which a copy keeps from being changed in place.
    let piece = operands[0].is_string().then(|| operands[0].clone());
    with_text(piece.as_ref().unwrap_or(&operands[0]), |piece| {
        subject.write_lock::<ImmutableString>()?.make_mut().push_str(piece);
        Some(Dynamic::UNIT)
    })?
}

/// The pieces of a backtick string.
pub(crate) fn text(_: &mut Dynamic, pieces: &[Dynamic]) -> Option<Dynamic> {
    let mut whole = ImmutableString::new();
    let text = whole.make_mut();
    pieces.iter().try_for_each(|piece| with_text(piece, |piece| text.push_str(piece)))?;
    Some(whole.into())
}

/// A short string, a character or a whole number, as text.
fn with_text<T>(value: &Dynamic, read: impl FnOnce(&str) -> T) -> Option<T> {
    if let Ok(number) = value.as_int() {
        return Some(read(itoa::Buffer::new().format(number)));
    }
    match value.read_lock::<ImmutableString>() {
        Some(text) => (text.len() <= SHORT).then(|| read(&text)),
        None => value.as_char().ok().map(|letter| read(letter.encode_utf8(&mut [0; 4]))),
    }
}

/// Of two strings, or two characters.
fn order(operands: &[Dynamic]) -> Option<Ordering> {
    let [a, b] = operands else { return None };
    match a.read_lock::<ImmutableString>() {
        Some(a) => Some(a.cmp(&*b.read_lock::<ImmutableString>()?)),
        None => Some(a.as_char().ok()?.cmp(&b.as_char().ok()?)),
    }
}
