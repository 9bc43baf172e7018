//! What the bytes at the start of a terminal's input mean.
//!
//! termina's parser would not do: it takes kitty's replies for keys, drops those about sizes, and swallows
//! Ctrl-C after a sequence that it does not know.

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers, MouseButton, MouseEvent, MouseEventKind};

pub(super) const ESC: u8 = 0x1b;
const BELL: u8 = 7;

pub(super) enum Meaning {
    Event(Event),
    PasteStart,
    /// The terminal's answer to a question.
    Reply,
    /// A key that the game has no use for, or a sequence that was cut short.
    Nothing,
}

/// The first thing's meaning and its length, unless more bytes are needed to tell.
///
/// A control character ends any sequence and is then read for itself, so none can swallow Ctrl-C.
pub(super) fn parse(bytes: &[u8]) -> Option<(Meaning, usize)> {
    match bytes {
        [] | [ESC] | [ESC, ESC] => None,
        // Option with an arrow, or else Esc and then something else.
        [ESC, ESC, b'[' | b'O', ..] => Some(match parse(&bytes[1..])? {
            (key @ Meaning::Event(Event::Key(_)), length) => (with_alt(key), length + 1),
            (Meaning::Nothing, length) => (Meaning::Nothing, length + 1),
            _ => (plain(KeyCode::Esc), 1),
        }),
        [ESC, ESC, ..] => Some((plain(KeyCode::Esc), 1)),
        // The Linux console's function keys.
        [ESC, b'[', b'[', letter @ b'A'..=b'E', ..] => Some((plain(KeyCode::F(letter - b'A' + 1)), 4)),
        [ESC, b'[', b'[', rest @ ..] => Some((Meaning::Nothing, 3 + usize::from(*rest.first()? >= b' '))),
        [ESC, b'[', b'M', rest @ ..] => old_mouse(rest).map(|(meaning, length)| (meaning, length + 3)),
        [ESC, b'[' | b'O', rest @ ..] => {
            control_sequence(rest).map(|(meaning, length)| (meaning, length + 2))
        }
        // OSC, DCS, APC, PM and SOS.
        [ESC, b']' | b'P' | b'_' | b'^' | b'X', rest @ ..] => {
            Some((Meaning::Reply, 2 + string_length(rest)?))
        }
        [ESC, 3 | 26, ..] => Some((Meaning::Nothing, 1)),
        [ESC, rest @ ..] => character(rest).map(|(meaning, length)| (with_alt(meaning), length + 1)),
        _ => character(bytes),
    }
}

fn key(code: KeyCode, modifiers: KeyModifiers) -> Meaning {
    Meaning::Event(Event::Key(KeyEvent::new(code, modifiers)))
}

fn plain(code: KeyCode) -> Meaning {
    key(code, KeyModifiers::NONE)
}

fn with_alt(meaning: Meaning) -> Meaning {
    match meaning {
        Meaning::Event(Event::Key(pressed)) => key(pressed.code, pressed.modifiers | KeyModifiers::ALT),
        other => other,
    }
}

fn character(bytes: &[u8]) -> Option<(Meaning, usize)> {
    let meaning = match bytes[0] {
        b'\r' => plain(KeyCode::Enter),
        b'\t' => plain(KeyCode::Tab),
        0x7f => plain(KeyCode::Backspace),
        byte @ ..b' ' => key(KeyCode::Char((byte + b'@').to_ascii_lowercase().into()), KeyModifiers::CONTROL),
        _ => {
            let start = &bytes[..bytes.len().min(4)];
            return match start.utf8_chunks().next()?.valid().chars().next() {
                Some(letter) => Some((plain(KeyCode::Char(letter)), letter.len_utf8())),
                None => Some((Meaning::Nothing, str::from_utf8(start).err()?.error_len()?)),
            };
        }
    };
    Some((meaning, 1))
}

/// Up to and including the terminator.
fn string_length(bytes: &[u8]) -> Option<usize> {
    let end = bytes.iter().position(|&byte| byte < b' ')?;
    match bytes[end..] {
        [ESC] => None,
        [ESC, b'\\', ..] => Some(end + 2),
        [BELL, ..] => Some(end + 1),
        _ => Some(end),
    }
}

/// What follows `ESC [` or `ESC O`: parameters, and one final byte.
fn control_sequence(bytes: &[u8]) -> Option<(Meaning, usize)> {
    // rxvt ends a key with `$`, which elsewhere comes before the final byte of a reply.
    let is_rxvt_end = |at: usize| bytes[at] == b'$' && bytes[..at].iter().all(u8::is_ascii_digit);
    let end = (0..bytes.len()).find(|&at| !(b' '..b'@').contains(&bytes[at]) || is_rxvt_end(at))?;
    if !bytes[end].is_ascii_graphic() {
        return Some((Meaning::Nothing, end));
    }
    let parameters = String::from_utf8_lossy(&bytes[..end]);
    Some((interpret(&parameters, bytes[end]).unwrap_or(Meaning::Nothing), end + 1))
}

fn interpret(parameters: &str, last: u8) -> Option<Meaning> {
    let numbers = |text: &str| -> Option<Vec<u16>> {
        text.split(';').map(|number| if number.is_empty() { Some(1) } else { number.parse().ok() }).collect()
    };
    if parameters.starts_with('?') || matches!(last, b'n' | b't') {
        return Some(Meaning::Reply);
    }
    if let Some(report) = parameters.strip_prefix('<') {
        // In pixels, a drag goes on beyond the top and the left.
        let parts: Vec<i32> = report.split(';').map(|number| number.parse().ok()).collect::<Option<_>>()?;
        let [code, column, row] = parts[..] else { return None };
        let [code, column, row] = [code, column.max(1), row.max(1)].map(|number| u16::try_from(number).ok());
        let (code, column, row) = (code?, column?, row?);
        return mouse(code, column, row, last == b'm').filter(|_| last.eq_ignore_ascii_case(&b'm'));
    }
    let (number, held) = match numbers(parameters)?[..] {
        [code, column, row] if last == b'M' => return mouse(code.checked_sub(32)?, column, row, false),
        [number] => (number, 0),
        [number, held] => (number, held.saturating_sub(1)),
        _ => return None,
    };
    let code = match (last, number) {
        (b'~', 200) => return Some(Meaning::PasteStart),
        // rxvt's arrows with Shift or Control.
        (b'a'..=b'd', _) if parameters.is_empty() => return interpret("1;2", last.to_ascii_uppercase()),
        (b'A', _) => KeyCode::Up,
        (b'B', _) => KeyCode::Down,
        (b'C', _) => KeyCode::Right,
        (b'D', _) => KeyCode::Left,
        (b'H', _) | (b'~', 1 | 7) => KeyCode::Home,
        (b'F', _) | (b'~', 4 | 8) => KeyCode::End,
        (b'Z', _) => KeyCode::BackTab,
        (b'~', 2) => KeyCode::Insert,
        (b'~', 3) => KeyCode::Delete,
        (b'~', 5) => KeyCode::PageUp,
        (b'~', 6) => KeyCode::PageDown,
        (b'P'..=b'S', 1) => KeyCode::F(last - b'P' + 1),
        // The numbers of the function keys skip 16 and 22.
        (b'~', 11..=15) => KeyCode::F(number as u8 - 10),
        (b'~', 17..=21) => KeyCode::F(number as u8 - 11),
        (b'~', 23 | 24) => KeyCode::F(number as u8 - 12),
        // Some terminals spell any key that has a modifier by its code.
        (b'u', 9) => KeyCode::Tab,
        (b'u', 13) => KeyCode::Enter,
        (b'u', 27) => KeyCode::Esc,
        (b'u', 127) => KeyCode::Backspace,
        (b'u', 32..127) => KeyCode::Char((number as u8).into()),
        _ => return None,
    };
    Some(key(code, modifiers(held)))
}

fn modifiers(bits: u16) -> KeyModifiers {
    let all = [
        (1, KeyModifiers::SHIFT),
        (2, KeyModifiers::ALT),
        (4, KeyModifiers::CONTROL),
        (8, KeyModifiers::META),
    ];
    all.into_iter().filter(|(bit, _)| bits & bit != 0).map(|(_, modifier)| modifier).collect()
}

/// Three bytes, each 32 more than its number.
fn old_mouse(bytes: &[u8]) -> Option<(Meaning, usize)> {
    // A place too far to the right is sent as zero.
    if let Some(end) = bytes.iter().take(3).position(|byte| (1..b' ').contains(byte)) {
        return Some((Meaning::Nothing, end));
    }
    let [code, column, row] = bytes.first_chunk()?.map(|byte| u16::from(byte.saturating_sub(32)));
    Some((mouse(code, column, row, false).unwrap_or(Meaning::Nothing), 3))
}

fn mouse(code: u16, column: u16, row: u16, is_release: bool) -> Option<Meaning> {
    const MOTION: u16 = 32;
    const WHEEL: u16 = 64;
    let button = [MouseButton::Left, MouseButton::Middle, MouseButton::Right].get(usize::from(code & 3));
    let kind = match (code & !31, button.copied()) {
        (0, Some(button)) if !is_release => MouseEventKind::Down(button),
        (0, button) => MouseEventKind::Up(button.unwrap_or(MouseButton::Left)),
        (MOTION, Some(button)) => MouseEventKind::Drag(button),
        (WHEEL, Some(MouseButton::Left)) => MouseEventKind::ScrollUp,
        (WHEEL, Some(MouseButton::Middle)) => MouseEventKind::ScrollDown,
        _ => return None,
    };
    let (column, row, modifiers) = (column.checked_sub(1)?, row.checked_sub(1)?, modifiers(code >> 2 & 7));
    Some(Meaning::Event(Event::Mouse(MouseEvent { kind, column, row, modifiers })))
}
