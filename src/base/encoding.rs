//! The one place where the bytes of a file become text.
//!
//! `chardetng` names the encoding, and `encoding_rs` decodes it. A byte-order mark overrules the name, and is
//! removed. Line endings stay as they are.

use std::borrow::Cow;
use std::io::{self, Cursor, Read};

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Decoder, Encoding};

/// How much the detector sees from the first byte that is not ASCII. It is too slow for all of a large file.
const SAMPLE_BYTES: usize = 16 << 10;

const BLOCK_BYTES: usize = 64 << 10;

/// The text of a whole file.
pub(crate) fn decode(bytes: &[u8]) -> Cow<'_, str> {
    encoding_of(bytes).decode(bytes).0
}

fn encoding_of(bytes: &[u8]) -> &'static Encoding {
    let end = Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES;
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    detector.feed(&bytes[..end.min(bytes.len())], end > bytes.len());
    detector.guess(None, Utf8Detection::Allow)
}

/// Like [`decode`], a block at a time: it reads as UTF-8.
pub(crate) struct Decoded<R> {
    reader: R,
    /// There is none while all has been ASCII.
    decoder: Option<Decoder>,
    text: Cursor<Vec<u8>>,
    has_ended: bool,
}

impl<R: Read> Decoded<R> {
    pub fn new(reader: R) -> Self {
        Self { reader, decoder: None, text: Cursor::default(), has_ended: false }
    }

    fn append(&mut self, count: usize, bytes: &mut Vec<u8>) -> io::Result<()> {
        self.has_ended =
            self.has_ended || self.reader.by_ref().take(count as u64).read_to_end(bytes)? < count;
        Ok(())
    }

    fn next_block(&mut self) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::with_capacity(BLOCK_BYTES);
        self.append(BLOCK_BYTES, &mut bytes)?;
        if self.decoder.is_none() && !bytes.is_ascii() {
            self.append(SAMPLE_BYTES, &mut bytes)?;
            self.decoder = Some(encoding_of(&bytes).new_decoder());
        }
        let Some(decoder) = &mut self.decoder else { return Ok(bytes) };
        let mut text = String::with_capacity(decoder.max_utf8_buffer_length(bytes.len()).unwrap_or(0));
        let _ = decoder.decode_to_string(&bytes, &mut text, self.has_ended);
        Ok(text.into())
    }
}

impl<R: Read> Read for Decoded<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.text.position() == self.text.get_ref().len() as u64 && !self.has_ended {
            self.text = Cursor::new(self.next_block()?);
        }
        self.text.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn assert_decodes(bytes: &[u8], text: &str) {
        assert_eq!(decode(bytes), text);
        assert_eq!(io::read_to_string(Decoded::new(bytes)).unwrap(), text);
    }

    #[test]
    fn each_encoding_gives_the_same_text() {
        let text = "5 € – größer\r\n";
        let marked = format!("\u{feff}{text}");
        assert_decodes(text.as_bytes(), text);
        assert_decodes(marked.as_bytes(), text);
        assert_decodes(&marked.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>(), text);
        assert_decodes(&marked.encode_utf16().flat_map(u16::to_be_bytes).collect::<Vec<_>>(), text);
        assert_decodes(b"5 \x80 \x96 gr\xf6\xdfer\r\n", text);
        let russian = "Планер летит по диагонали";
        assert_decodes(&encoding_rs::WINDOWS_1251.encode(russian).0, russian);
    }

    #[test]
    fn the_end_of_a_block_changes_nothing() {
        for length in BLOCK_BYTES - 6..=BLOCK_BYTES {
            let text = format!("{}\ncafé au lait\n{}", "o".repeat(length), "a café\n".repeat(20_000));
            assert_decodes(text.as_bytes(), &text);
            assert_decodes(&encoding_rs::WINDOWS_1252.encode(&text).0, &text);
        }
    }
}
