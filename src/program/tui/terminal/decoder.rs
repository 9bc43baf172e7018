//! Turning a terminal's bytes into events, however a slow link splits them or loses some.

use std::time::{Duration, Instant};

use crossterm::event::{Event, KeyCode, KeyEvent, KeyModifiers};
use memchr::memmem;

use super::sequence::{self, ESC, Meaning};
use super::{abilities, replies};
use crate::error::{Error, Result};

/// After this much silence, an Esc byte was the key and not the start of a sequence.
const ESC_WAIT: Duration = Duration::from_millis(120);
/// After this much, the rest of a sequence or of a paste has been lost.
const REST_WAIT: Duration = Duration::from_millis(1500);

const PASTE_END: &[u8] = b"\x1b[201~";
const CTRL_C: u8 = 3;
/// Nobody types this many letters at once.
const BURST_BYTES: usize = 16;

#[derive(Default)]
struct Paste {
    text: Vec<u8>,
    is_too_long: bool,
    is_cancelled: bool,
}

#[derive(Default)]
pub(super) struct Decoder {
    /// The start of a sequence.
    pending: Vec<u8>,
    paste: Option<Paste>,
    /// A paste that was given up on. If its rest comes after all, that must not be taken for keys.
    stalled: Option<Paste>,
    last_arrival: Option<Instant>,
    max_paste_bytes: usize,
}

impl Paste {
    fn event(&self) -> Option<Result<Event>> {
        (!self.is_cancelled).then(|| match self.is_too_long {
            true => Err(Error::invalid("that is too much to paste (--max-memory); O opens a file")),
            false => Ok(Event::Paste(String::from_utf8_lossy(&self.text).into())),
        })
    }
}

impl Decoder {
    pub fn new(max_paste_bytes: usize) -> Self {
        Self { max_paste_bytes, ..Self::default() }
    }

    pub fn feed(&mut self, bytes: &[u8], now: Instant) -> Vec<Result<Event>> {
        self.last_arrival = Some(now);
        if let Some(stalled) = self.stalled.take() {
            let letters = bytes.iter().take_while(|&&byte| byte != ESC).count();
            let is_rest = letters >= BURST_BYTES || bytes[letters..].starts_with(PASTE_END);
            self.paste = is_rest.then_some(stalled);
        }
        let mut input = std::mem::take(&mut self.pending);
        input.extend(bytes);
        let (mut rest, mut events) = (&input[..], Vec::new());
        while let Some(length) = self.take_next(rest, &mut events) {
            rest = &rest[length..];
        }
        self.pending = rest.into();
        // Of a reply that goes on and on, only its kind and its end matter.
        if self.pending.len() > 4096 {
            self.pending.drain(64..self.pending.len() - 1);
        }
        events
    }

    /// Returns how many bytes it has used, unless it needs more.
    fn take_next(&mut self, bytes: &[u8], events: &mut Vec<Result<Event>>) -> Option<usize> {
        let Some(paste) = &mut self.paste else {
            let (meaning, length) = sequence::parse(bytes)?;
            match meaning {
                Meaning::Event(event) => events.push(Ok(event)),
                Meaning::PasteStart => self.paste = Some(Paste::default()),
                Meaning::Reply => {
                    [abilities::note_reply, replies::note].iter().for_each(|note| note(&bytes[..length]))
                }
                Meaning::Nothing => {}
            }
            return Some(length);
        };
        if bytes.starts_with(PASTE_END) {
            events.extend(paste.event());
            self.paste = None;
            return Some(PASTE_END.len());
        }
        let start_of_end = (1..PASTE_END.len()).find(|&length| bytes.ends_with(&PASTE_END[..length]));
        let length = memmem::find(bytes, PASTE_END).unwrap_or(bytes.len() - start_of_end.unwrap_or(0));
        for _ in memchr::memchr_iter(CTRL_C, &bytes[..length]) {
            paste.is_cancelled = true;
            events.push(Ok(Event::Key(KeyEvent::new(KeyCode::Char('c'), KeyModifiers::CONTROL))));
        }
        paste.is_too_long |= paste.text.len() + length > self.max_paste_bytes;
        if paste.is_too_long || paste.is_cancelled {
            paste.text = Vec::new();
        } else {
            paste.text.extend(&bytes[..length]);
        }
        (length > 0).then_some(length)
    }

    fn has_only_esc(&self) -> bool {
        self.paste.is_none() && self.pending.iter().all(|&byte| byte == ESC)
    }

    /// When silence will settle what is unfinished, if anything is.
    pub fn deadline(&self) -> Option<Instant> {
        let wait = if self.has_only_esc() { ESC_WAIT } else { REST_WAIT };
        (self.paste.is_some() || !self.pending.is_empty()).then_some(self.last_arrival? + wait)
    }

    /// What follows from there having been no bytes until now.
    pub fn expire(&mut self, now: Instant) -> Vec<Result<Event>> {
        if self.deadline().is_none_or(|deadline| now < deadline) {
            return Vec::new();
        }
        let presses = if self.has_only_esc() { self.pending.len() } else { 0 };
        self.pending.clear();
        let Some(paste) = self.paste.take() else {
            return vec![Ok(Event::Key(KeyCode::Esc.into())); presses];
        };
        let warning = Error::invalid("the end of the paste never came, so some of it may be missing");
        let events = match paste.event() {
            Some(Ok(text)) => vec![Ok(text), Err(warning)],
            other => other.into_iter().collect(),
        };
        self.stalled = Some(paste);
        events
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn describe(event: Result<Event>) -> String {
        let held = |modifiers: KeyModifiers| -> String {
            modifiers.iter_names().map(|(name, _)| format!("{name}-")).collect()
        };
        match event {
            Ok(Event::Key(key)) if let KeyCode::Char(letter) = key.code => {
                format!("{}{letter}", held(key.modifiers))
            }
            Ok(Event::Key(key)) => format!("{}{:?}", held(key.modifiers), key.code),
            Ok(Event::Mouse(at)) => format!("{}{:?}@{},{}", held(at.modifiers), at.kind, at.column, at.row),
            Ok(other) => format!("{other:?}"),
            Err(_) => "error".into(),
        }
    }

    /// The events of pieces that each come so many milliseconds after the last, and then of silence.
    fn decode<'a>(pieces: impl IntoIterator<Item = &'a [u8]>, gap: u64) -> String {
        let (mut decoder, mut now, mut events) = (Decoder::new(20), Instant::now(), Vec::new());
        for piece in pieces {
            events.extend(decoder.feed(piece, now));
            now += Duration::from_millis(gap);
            events.extend(decoder.expire(now));
        }
        events.extend(decoder.expire(now + REST_WAIT));
        events.into_iter().map(describe).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn sequences_mean_the_same_however_they_are_split() {
        let cases: &[(&[u8], &str)] = &[
            (b"a\r\x7f\t\x03\xc3\xa9\xffb", "a Enter Backspace Tab CONTROL-c é b"),
            (
                b"\x1b[A\x1bOB\x1b[1;2C\x1b[d\x1b[3~\x1b[6;5~",
                "Up Down SHIFT-Right SHIFT-Left Delete CONTROL-PageDown",
            ),
            (b"\x1b\x1b[A\x1b\x1bOB\x1bf\x1b\x1b[15~", "ALT-Up ALT-Down ALT-f ALT-F(5)"),
            (b"\x1bOP\x1b[12~\x1b[[C\x1b[17;5~\x1b[24~", "F(1) F(2) F(3) CONTROL-F(6) F(12)"),
            (b"\x1b", "Esc"),
            (b"\x1b\x1b\x1b", "Esc Esc Esc"),
            (
                b"\x1b[<16;5;6M\x1b[<34;1;1M\x1b[<0;5;6m",
                "CONTROL-Down(Left)@4,5 Drag(Right)@0,0 Up(Left)@4,5",
            ),
            (b"\x1b[M`!\"\x1b[97;1;2M\x1b[<35;5;5M", "ScrollUp@0,1 ScrollDown@0,1"),
            (b"\x1b[<32;0;-7M\x1b[<0;70000;1M\x1b[<0;-3;900m", "Drag(Left)@0,0 Up(Left)@0,899"),
            (b"\x1b\x1b[?62;4c\x1b\x1b[6;20;10t\x1b\x1b_Gi=1;OK\x1b\\z", "Esc Esc Esc z"),
            (b"\x1b[?62;4c\x1b[?2026;2$y\x1b[4;600;800t\x1b[12;1R\x1b[[Z\x1b[3$z", "z"),
            (b"\x1b]11;rgb:0/0/0\x07\x1b_Gi=1;OK\x1b\\\x1bP>|xterm\x1b\\\x1b]cut\x1b[Az", "Up z"),
            (b"\x1b[200~3o!\x1b[A\x1b[201~z", "Paste(\"3o!\\u{1b}[A\") z"),
            (b"\x1b[200~3o!", "Paste(\"3o!\") error"),
            (b"\x1b[200~3o\x03bb\x1b[201~z", "CONTROL-c z"),
            (b"\x1b[200~more than twenty letters\x1b[201~z", "error z"),
        ];
        for (bytes, events) in cases {
            for size in 1..=bytes.len() {
                assert_eq!(decode(bytes.chunks(size), 100), *events, "in pieces of {size}");
            }
        }
    }

    #[test]
    fn silence_settles_what_is_unfinished() {
        let decode = |pieces: &[&str], gap| decode(pieces.iter().map(|piece| piece.as_bytes()), gap);
        assert_eq!(decode(&["\x1b", "b"], 200), "Esc b");
        assert_eq!(decode(&["\x1b[1;", "2C"], 1000), "SHIFT-Right");
        assert_eq!(decode(&["\x1b[1;", "b", "\x1b_G", "b"], 2000), "b b");
        assert_eq!(decode(&["\x1b[200~bo", "b"], 2000), "Paste(\"bo\") error b");
        assert_eq!(decode(&["\x1b[200~bo", "b!\x1b[201~"], 2000), "Paste(\"bo\") error Paste(\"bob!\")");
        assert_eq!(decode(&["\x1b_G", &"b".repeat(9000), "\x1b", "\\z"], 1), "z");
    }

    proptest! {
        #![proptest_config(crate::seeded_cases(2000))]

        #[test]
        fn ctrl_c_gets_through_after_anything(
            pieces in prop::collection::vec(
                prop::sample::select(vec![&b"\x1b"[..], b"[", b"O", b"M", b"<", b"1", b";", b"]", b"P", b"\\", b"\xe2", b"\x1b[200~", b"\x1b[201"]),
                0..8,
            )
        ) {
            let mut decoder = Decoder::new(20);
            pieces.iter().for_each(|piece| drop(decoder.feed(piece, Instant::now())));
            let last = decoder.feed(&[CTRL_C], Instant::now()).pop();
            prop_assert_eq!(last.map(describe), Some("CONTROL-c".into()));
        }
    }
}
