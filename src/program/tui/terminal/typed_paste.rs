//! Telling a pasted pattern from typing on Windows, where a paste arrives as a burst of keys.

use crossterm::event::{Event, KeyCode, KeyModifiers};

/// The text that a key press stands for, if a paste could have made it.
pub(super) fn letter(event: &Event) -> Option<char> {
    let key = event.as_key_event().filter(|key| !key.is_release())?;
    // AltGr is reported as Control and Alt together.
    let is_control =
        key.modifiers.contains(KeyModifiers::CONTROL) && !key.modifiers.contains(KeyModifiers::ALT);
    match key.code {
        KeyCode::Enter => Some('\r'),
        KeyCode::Tab => Some('\t'),
        KeyCode::Char(letter) if !is_control => Some(letter),
        _ => None,
    }
}

/// One paste if the burst has the marks of a pattern's text, and otherwise its keys.
pub(super) fn events(burst: String) -> Vec<Event> {
    let text = burst.trim();
    let is_pattern = text.contains('!')
        || ["#", "[M2]", "x =", "x=", "xs", "xp", "xq"].iter().any(|start| text.starts_with(start))
        || (text.contains('\r') && text.chars().all(|letter| ".O*\r".contains(letter)));
    if is_pattern && text.len() > 2 && !text.starts_with(':') {
        return vec![Event::Paste(burst)];
    }
    let code = |letter| match letter {
        '\r' => KeyCode::Enter,
        '\t' => KeyCode::Tab,
        letter => KeyCode::Char(letter),
    };
    burst.chars().map(|letter| Event::Key(code(letter).into())).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_are_pasted_and_the_rest_is_typed() {
        for text in ["x = 3, y = 1\r3o!\r", "3o!", ".O.\r..O\rOOO", "xq4_153"] {
            assert_eq!(events(text.into()), [Event::Paste(text.into())]);
        }
        for text in ["bbbb", "\r\r\r\r", "!", ":1 != 2\r"] {
            assert_eq!(events(text.into()).iter().filter_map(letter).collect::<String>(), text);
        }
    }
}
