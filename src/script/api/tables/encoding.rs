//! The text of a data file, in the encodings that spreadsheets write: UTF-8, UTF-16 and Windows-1252.

use crate::error::{Result, bail};

/// Bytes 0x80 to 0x9f in Windows-1252. The others are as in Latin-1.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

/// A byte-order mark overrules the guess. Every line ends in `\n`.
pub(super) fn decode(bytes: &[u8]) -> Result<String> {
    let text = match bytes {
        [0xef, 0xbb, 0xbf, rest @ ..] => String::from_utf8_lossy(rest).into(),
        [0xff, 0xfe, rest @ ..] | rest @ [1..=0x7f, 0, ..] => utf16(rest, u16::from_le_bytes),
        [0xfe, 0xff, rest @ ..] | rest @ [0, 1..=0x7f, ..] => utf16(rest, u16::from_be_bytes),
        _ => str::from_utf8(bytes)
            .map_or_else(|_| bytes.iter().copied().map(windows_1252).collect(), String::from),
    };
    if text.contains('\0') {
        bail!("it is not text; a workbook must first be saved as CSV");
    }
    Ok(text.replace("\r\n", "\n").replace('\r', "\n"))
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let (pairs, rest) = bytes.as_chunks();
    let half = rest.first().map(|_| char::REPLACEMENT_CHARACTER as u16);
    String::from_utf16_lossy(&pairs.iter().copied().map(unit).chain(half).collect::<Vec<_>>())
}

fn windows_1252(byte: u8) -> char {
    let special = byte.checked_sub(0x80).and_then(|place| WINDOWS_1252.chars().nth(place.into()));
    special.unwrap_or(byte.into())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_encoding_gives_the_same_text() {
        let text = "5 € – größer Ÿ\n";
        let utf16 = |mark: &str, bytes: fn(u16) -> [u8; 2]| {
            mark.encode_utf16().chain(text.encode_utf16()).flat_map(bytes).collect::<Vec<_>>()
        };
        for mark in ["", "\u{feff}"] {
            for bytes in
                [utf16(mark, u16::to_le_bytes), utf16(mark, u16::to_be_bytes), format!("{mark}{text}").into()]
            {
                assert_eq!(decode(&bytes).unwrap(), text);
            }
        }
        assert_eq!(decode(b"5 \x80 \x96 gr\xf6\xdfer \x9f\r\n").unwrap(), text);
        assert_eq!(decode(b"a\0b").unwrap(), "a\u{fffd}");
    }
}
