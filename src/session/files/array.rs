//! NumPy's arrays in a zip: those of numbers, of any type and order, and one of text.

use std::io::{self, BufReader, Read, Seek, Write};

use npyz::half::f16;
use npyz::{DType, Deserialize, NpyFile, NpyHeader, Order, TypeChar, TypeStr, WriteOptions, WriterBuilder};
use zip::ZipArchive;

use crate::budget;
use crate::error::{Error, Result, bail};
use crate::format::stream_error;
use crate::model::Number;
use crate::text::{excerpt, one_line};

/// NumPy writes 128 bytes for an array of rows.
const MAX_HEADER_BYTES: u64 = 4096;

pub(super) fn damaged(cause: impl ToString) -> Error {
    Error::invalid(format!("it is cut short or damaged: {}", excerpt(&one_line(&cause.to_string()))))
}

/// `kind` is in NumPy's spelling, such as `<f8`. The items are to follow, row by row.
pub(super) fn write_header(out: &mut impl Write, kind: &str, sides: &[u64]) -> Result<()> {
    let kind = kind.parse().map_err(|_| Error::invalid(format!("NumPy has no type {kind}")))?;
    let options = WriteOptions::new_header_only().dtype(DType::Plain(kind)).shape(sides);
    options.writer(out).write_header_only().map(drop).map_err(stream_error)
}

/// An array whose header has been read, and agrees with its size in the zip.
pub(super) struct Array<'a> {
    header: NpyHeader,
    kind: TypeStr,
    items: BufReader<Box<dyn Read + 'a>>,
}

impl<'a> Array<'a> {
    pub fn open(zip: &'a mut ZipArchive<impl Read + Seek>, index: usize) -> Result<Self> {
        let mut file = zip.by_index(index).map_err(damaged)?;
        let size = file.size();
        let bytes = header_bytes(&mut file).map_err(damaged)?;
        // The parser nests as deep as the brackets do, and multiplies the sides unchecked.
        let count =
            |is_counted: fn(&u8) -> bool| bytes.iter().skip(10).filter(|byte| is_counted(byte)).count();
        if count(|byte| b"([{".contains(byte)) > 2 {
            bail!("it is not a plain array of numbers");
        }
        if count(u8::is_ascii_digit) > 19 {
            bail!("it claims to be larger than any grid");
        }
        let header = NpyHeader::from_reader(&bytes[..]).map_err(damaged)?;
        let (DType::Plain(kind), false) = (header.dtype(), header.uses_pickled_array()) else {
            bail!("it holds Python's objects, and not numbers")
        };
        let needed = u128::from(header.len()) * kind.num_bytes().unwrap_or(0) as u128 + bytes.len() as u128;
        if needed != size.into() {
            return Err(damaged(format!("it has {size} bytes of {needed}")));
        }
        let items: Box<dyn Read> = Box::new(file);
        Ok(Self { header, kind, items: BufReader::with_capacity(1 << 16, items) })
    }

    /// Its width and its height.
    pub fn size(&self) -> Result<(u64, u64)> {
        match *self.header.shape() {
            [height, width] if width > 0 && height > 0 => Ok((width, height)),
            [_, _] => bail!("it has no cells"),
            ref sides => bail!("it must be rows of numbers, with 2 dimensions and not {}", sides.len()),
        }
    }

    /// The memory that its items take.
    pub fn bytes(&self) -> u64 {
        self.header.len() * self.kind.num_bytes().unwrap_or(0) as u64
    }

    /// Gives `take` each number with its x and y.
    pub fn read_numbers(self, take: impl FnMut(usize, usize, Number) -> Result<()>) -> Result<()> {
        fn whole(number: impl Into<i64>) -> Number {
            Number::Whole(number.into())
        }
        fn real(number: impl Into<f64>) -> Number {
            Number::Real(number.into())
        }
        match (self.kind.type_char(), self.kind.size_field()) {
            (TypeChar::Bool, 1) => self.read::<bool>(whole, take),
            (TypeChar::Int, 1) => self.read::<i8>(whole, take),
            (TypeChar::Int, 2) => self.read::<i16>(whole, take),
            (TypeChar::Int, 4) => self.read::<i32>(whole, take),
            (TypeChar::Int, 8) => self.read::<i64>(whole, take),
            (TypeChar::Uint, 1) => self.read::<u8>(whole, take),
            (TypeChar::Uint, 2) => self.read::<u16>(whole, take),
            (TypeChar::Uint, 4) => self.read::<u32>(whole, take),
            (TypeChar::Uint, 8) => {
                self.read::<u64>(|number| i64::try_from(number).map_or(real(number as f64), whole), take)
            }
            (TypeChar::Float, 2) => self.read::<f16>(real, take),
            (TypeChar::Float, 4) => self.read::<f32>(real, take),
            (TypeChar::Float, 8) => self.read::<f64>(real, take),
            _ => {
                bail!("its type is {}; it must hold booleans, integers or floats of up to 64 bits", self.kind)
            }
        }
    }

    fn read<T: Deserialize>(
        mut self,
        convert: impl Fn(T) -> Number,
        mut take: impl FnMut(usize, usize, Number) -> Result<()>,
    ) -> Result<()> {
        let (width, height) = self.size()?;
        let is_by_rows = self.header.order() == Order::C;
        let length = if is_by_rows { width } else { height } as usize;
        let (mut line, mut along) = (0, 0);
        let items = NpyFile::with_header(self.header, &mut self.items).data::<T>().map_err(damaged)?;
        for (index, item) in items.enumerate() {
            if index % (1 << 16) == 0 {
                budget::check()?;
            }
            let (x, y) = if is_by_rows { (along, line) } else { (line, along) };
            take(x, y, convert(item.map_err(damaged)?))?;
            (line, along) = if along + 1 == length { (line + 1, 0) } else { (line, along + 1) };
        }
        check_end(self.items)
    }

    /// One string, of UTF-8 bytes or of Python's characters.
    pub fn read_text(mut self) -> Result<String> {
        if self.header.len() != 1
            || ![TypeChar::ByteStr, TypeChar::UnicodeStr].contains(&self.kind.type_char())
        {
            bail!("it must be one string");
        }
        let mut texts = NpyFile::with_header(self.header, &mut self.items).into_vec().map_err(damaged)?;
        check_end(self.items)?;
        Ok(texts.pop().unwrap_or_default())
    }
}

/// The mark, the version and the length, and then so many bytes.
fn header_bytes(file: &mut impl Read) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; 12];
    file.read_exact(&mut bytes)?;
    let length = match bytes[..] {
        [0x93, b'N', b'U', b'M', b'P', b'Y', 1, _, a, b, ..] => 10 + u64::from(u16::from_le_bytes([a, b])),
        [0x93, b'N', b'U', b'M', b'P', b'Y', _, _, a, b, c, d] => {
            12 + u64::from(u32::from_le_bytes([a, b, c, d]))
        }
        _ => return Err(io::Error::other("it is not an array")),
    };
    if length > MAX_HEADER_BYTES {
        return Err(io::Error::other("its header is too long"));
    }
    file.take(length.saturating_sub(12)).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// The zip's checksum is tested only there.
fn check_end(mut items: impl Read) -> Result<()> {
    match items.read(&mut [0]).map_err(damaged)? {
        0 => Ok(()),
        _ => Err(damaged("it is longer than it claims")),
    }
}
