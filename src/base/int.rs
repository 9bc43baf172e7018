//! Whole numbers of any size, for generations, populations and far-away positions.

use std::cmp::Ordering;
use std::fmt;
use std::ops::{Add, Mul, Sub};
use std::str::FromStr;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive, Zero};

use crate::error::{Error, Result, bail};
use crate::text::excerpt;

/// Generations and positions stay below 2 to this power, which bounds the depth of every tree.
pub(crate) const MAX_BITS: u64 = 4096;

/// An exact integer that may be too large for `i64`.
///
/// ```
/// use lifebox::Int;
/// let far: Int = "2^100".parse()?;
/// assert!(far > Int::from(i64::MAX));
/// assert_eq!("1e6".parse::<Int>()?, 1_000_000);
/// # Ok::<(), lifebox::Error>(())
/// ```
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Int(pub(crate) BigInt);

impl Int {
    /// In full while that is short, and otherwise as `1.23e45`.
    pub(crate) fn abridged(&self) -> String {
        let digits = self.to_string();
        let (sign, digits) = digits.split_at(usize::from(self.is_negative()));
        if digits.len() <= 15 {
            crate::text::grouped(self)
        } else {
            format!("{sign}{}.{}e{}", &digits[..1], &digits[1..4], digits.len() - 1)
        }
    }

    /// The value, if it fits.
    pub fn to_i64(&self) -> Option<i64> {
        self.0.to_i64()
    }

    /// The nearest float, which is infinite beyond about 10^308.
    pub fn to_f64(&self) -> f64 {
        self.0.to_f64().unwrap_or(f64::INFINITY)
    }

    /// The value as a count: 0 if it is negative, `u64::MAX` if it is larger than that.
    pub(crate) fn clamped(&self) -> u64 {
        self.0.to_u64().unwrap_or(if self.is_negative() { 0 } else { u64::MAX })
    }

    pub(crate) fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    pub(crate) fn is_negative(&self) -> bool {
        self.0.is_negative()
    }

    pub(crate) fn is_odd(&self) -> bool {
        self.0.bit(0)
    }
}

/// Reads `1000000`, `1,000,000`, `1_000_000`, `1e6`, `2.5e9`, `2^100` or `2**100`.
impl FromStr for Int {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let cleaned = text.trim().replace([',', '_'], "").replace("**", "^").to_lowercase();
        let (negative, unsigned) = match cleaned.strip_prefix('-') {
            Some(rest) => (true, rest),
            None => (false, cleaned.strip_prefix('+').unwrap_or(&cleaned)),
        };
        match parse_unsigned(unsigned) {
            Ok(value) if value.bits() <= MAX_BITS => Ok(Self(if negative { -value } else { value })),
            Err(Unreadable::Malformed) => {
                bail!("`{}` is not a whole number such as 1000, 1e6 or 2^100", excerpt(text))
            }
            _ => bail!("{} is too large: numbers stay below 2^{MAX_BITS}", excerpt(text)),
        }
    }
}

enum Unreadable {
    Malformed,
    TooLarge,
}

fn parse_unsigned(text: &str) -> Result<BigInt, Unreadable> {
    if let Some((base, exponent)) = text.split_once('^') {
        return power(&digits(base)?, exponent);
    }
    let (mantissa, exponent) = text.split_once('e').unwrap_or((text, "0"));
    let (whole, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let ten = BigInt::from(10);
    let scaled = digits(&format!("{whole}{fraction}"))? * power(&ten, exponent.trim_start_matches('+'))?;
    let divisor = ten.pow(fraction.len() as u32);
    if (&scaled % &divisor).is_zero() { Ok(scaled / divisor) } else { Err(Unreadable::Malformed) }
}

fn digits(text: &str) -> Result<BigInt, Unreadable> {
    let text = text.trim();
    if !text.bytes().all(|byte| byte.is_ascii_digit()) {
        return Err(Unreadable::Malformed);
    }
    if text.len() as u64 > MAX_BITS {
        return Err(Unreadable::TooLarge);
    }
    text.parse().map_err(|_| Unreadable::Malformed)
}

/// Refuses a power that is plainly too large before computing it.
fn power(base: &BigInt, exponent: &str) -> Result<BigInt, Unreadable> {
    let exponent = digits(exponent)?.to_u32().ok_or(Unreadable::TooLarge)?;
    if base.bits().saturating_sub(1) * u64::from(exponent) > MAX_BITS {
        return Err(Unreadable::TooLarge);
    }
    Ok(base.pow(exponent))
}

impl fmt::Display for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

impl fmt::Debug for Int {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(&self.0, f)
    }
}

macro_rules! from_primitives {
    ($($primitive:ty)*) => {$(
        impl From<$primitive> for Int {
            fn from(value: $primitive) -> Self {
                Self(value.into())
            }
        }
    )*};
}
from_primitives!(i8 u8 i16 u16 i32 u32 i64 u64 i128 u128 isize usize);

impl From<&Int> for Int {
    fn from(value: &Int) -> Self {
        value.clone()
    }
}

macro_rules! operators {
    ($($operator:ident $method:ident),*) => {$(
        impl $operator for &Int {
            type Output = Int;
            fn $method(self, other: Self) -> Int {
                Int((&self.0).$method(&other.0))
            }
        }
        impl $operator for Int {
            type Output = Int;
            fn $method(self, other: Self) -> Int {
                Int(self.0.$method(other.0))
            }
        }
    )*};
}
operators!(Add add, Sub sub, Mul mul);

impl PartialEq<i64> for Int {
    fn eq(&self, other: &i64) -> bool {
        self.to_i64() == Some(*other)
    }
}

impl PartialOrd<i64> for Int {
    fn partial_cmp(&self, other: &i64) -> Option<Ordering> {
        Some(self.0.cmp(&BigInt::from(*other)))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_million() {
        for text in ["1000000", "1,000,000", "1_000_000", "1e6", "0.1E+7", "10^6", "10 ** 6"] {
            assert_eq!(text.parse::<Int>().unwrap(), 1_000_000, "{text}");
        }
    }

    #[test]
    fn fractions_nonsense_and_giants_are_refused() {
        for text in ["", "1.5", "e", "2^", "ten", "--1", "2^100000000000", "1e99999", "9^4000"] {
            assert!(text.parse::<Int>().is_err(), "{text}");
        }
    }
}
