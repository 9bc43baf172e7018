//! Reading JSON as data. Rhai's own reader would run code in it.

use std::io::{self, BufReader, Read};

use rhai::Dynamic;
use serde_json::Value;

use crate::budget;
use crate::error::{Result, bail};
use crate::script::numbers::from_int;

pub(crate) fn parse_json(text: &str) -> Result<Dynamic> {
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
            Value::Object(fields) => {
                let entries = fields.into_iter().map(|(key, item)| Ok((key.into(), convert(item)?)));
                super::map_from(entries.collect::<Result<_>>()?).into()
            }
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
