//! The names of the keys that a script can take.

use crate::error::{Result, bail};
use crate::text::excerpt;

const NAMED_KEYS: &str =
    "left, right, up, down, space, enter, tab, backspace, delete, insert, home, end, pageup, pagedown";
const MODIFIERS: [&str; 3] = ["ctrl", "alt", "shift"];

/// A key as the view spells it, with its modifiers in order: `ctrl-alt-shift-left`.
pub(super) fn key_name(given: &str) -> Result<String> {
    let (mut key, mut held) = (given, [false; 3]);
    while let Some((first, rest)) = key.split_once(['-', '+'])
        && let Some(index) = MODIFIERS.iter().position(|name| first.eq_ignore_ascii_case(name))
    {
        (key, held[index]) = (rest, true);
    }
    let (small, [ctrl, _, shift]) = (key.to_lowercase(), held);
    let is_character = key.chars().count() == 1 && !key.contains(char::is_control);
    let is_named =
        NAMED_KEYS.split(", ").any(|name| name == small) || (1..=12).any(|n| small == format!("f{n}"));
    let refuse = |why: &str| bail!("\"{}\" is not a key that a script can take: {why}", excerpt(given));
    let key = match small.as_str() {
        _ if !is_character && !is_named => {
            return refuse(&format!(
                "give one character, f1 to f12, or {NAMED_KEYS}, perhaps after ctrl-, alt- or shift-"
            ));
        }
        _ if shift && (is_character || small == "space") => {
            return refuse("a terminal sends only the character that Shift gives, so name that");
        }
        " " => "space",
        _ if is_named => &small,
        "c" | "z" if ctrl => return refuse("Ctrl-C always interrupts, and Ctrl-Z suspends"),
        "h" | "i" | "j" | "m" if ctrl => {
            return refuse("a terminal sends Ctrl-H, I, J and M as Backspace, Tab and Enter");
        }
        _ if ctrl && !key.contains(|letter: char| letter.is_ascii_alphabetic()) => {
            return refuse("of the characters, Ctrl goes only with a to z");
        }
        _ if ctrl => &small,
        _ => key,
    };
    let prefixes =
        MODIFIERS.iter().zip(held).filter(|(_, is_held)| *is_held).map(|(name, _)| format!("{name}-"));
    Ok(prefixes.chain([key.into()]).collect())
}
