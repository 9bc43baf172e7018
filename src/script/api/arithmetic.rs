//! Rounding numbers as they are written, in decimal, and making evenly spaced ones.

use num_bigint::BigInt;
use num_integer::Integer;
use num_traits::{Signed, ToPrimitive, Zero};
use rhai::Dynamic;

use super::Function;
use crate::budget;
use crate::error::{Result, bail};
use crate::int::Int;
use crate::script::host::Call;
use crate::script::numbers::{self, from_int};
use crate::script::values;

pub(super) const FUNCTIONS: &[Function] = &[
    Function {
        forms: &["x.round()", "x.round(digits)"],
        about: "Rounded to so many digits after the point, with halves away from zero. Negative digits round to tens, hundreds and so on. A float stays a float, and an integer an integer.",
        example: "print((0.1 + 0.05).round(2))",
        run: |call| {
            let (x, digits) = (call.value("x")?, digits(call)?);
            if x.as_float().is_ok_and(|x| !x.is_finite()) {
                return Ok(x.flatten_clone());
            }
            Ok(decimal(call, "x")?.rounded(digits).into_value(x.is_float()))
        },
    },
    Function {
        forms: &["x.to_fixed(digits)"],
        about: "Rounded likewise, as a string with exactly so many digits after the point.",
        example: r#"assert_eq(0.1.to_fixed(2), "0.10")"#,
        run: |call| {
            let digits = digits(call)?;
            let rounded = decimal(call, "x")?.rounded(digits);
            let places = digits.max(0);
            let units = rounded.units_of(-places);
            let text = format!("{:0>width$}", units.abs().to_string(), width = places as usize + 1);
            let (whole, fraction) = text.split_at(text.len() - places as usize);
            let (sign, point) =
                (if units.is_negative() { "-" } else { "" }, if places > 0 { "." } else { "" });
            Ok(format!("{sign}{whole}{point}{fraction}").into())
        },
    },
    Function {
        forms: &["x.clamp(low, high)"],
        about: "The nearest number from low to high.",
        example: "assert_eq(12.clamp(0, 9), 9)",
        run: |call| {
            let number = |name| call.float(name).and_then(|_| call.value(name));
            let (x, low, high) = (number("x")?, number("low")?, number("high")?);
            let is_less = |a, b| values::order(a, b).is_some_and(|order| order.is_lt());
            if is_less(high, low) {
                bail!("`low` is {}, which is more than `high`, {}", values::brief(low), values::brief(high));
            }
            Ok(if is_less(x, low) {
                low
            } else if is_less(high, x) {
                high
            } else {
                x
            }
            .flatten_clone())
        },
    },
    Function {
        forms: &["sequence(first, last)", "sequence(first, last, gap)"],
        about: "An array of the numbers from first to last inclusive, 1 or a gap apart, without rounding errors. A negative gap counts down.",
        example: "assert_eq(sequence(0.05, 0.2, 0.05), [0.05, 0.1, 0.15, 0.2])",
        run: |call| Ok(sequence(call)?),
    },
];

/// `units` times ten to the power `exponent`.
struct Decimal {
    units: BigInt,
    exponent: i32,
}

impl Decimal {
    /// A float is taken as it prints, so 2.675 is a half, though its bits are a little less.
    fn of(value: &Dynamic) -> Option<Self> {
        let Ok(float) = value.as_float() else {
            return Some(Self { units: numbers::to_int(value)?.0, exponent: 0 });
        };
        let text = format!("{float:e}");
        let (mantissa, exponent) = text.split_once('e')?;
        let places = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len() as i32);
        Some(Self {
            units: mantissa.replace('.', "").parse().ok()?,
            exponent: exponent.parse::<i32>().ok()? - places,
        })
    }

    /// The number in units of a power of ten that is no larger than its own.
    fn units_of(&self, exponent: i32) -> BigInt {
        &self.units * BigInt::from(10).pow(self.exponent.abs_diff(exponent))
    }

    fn rounded(self, digits: i32) -> Self {
        if self.exponent >= -digits {
            return self;
        }
        let unit = BigInt::from(10).pow(self.exponent.abs_diff(-digits));
        Self { units: (&self.units + self.units.signum() * (&unit / 2)) / unit, exponent: -digits }
    }

    fn into_value(self, is_float: bool) -> Dynamic {
        match is_float {
            true => format!("{}e{}", self.units, self.exponent).parse().unwrap_or(f64::NAN).into(),
            false => from_int(Int(self.units_of(0))),
        }
    }
}

fn decimal(call: &Call<'_>, name: &str) -> Result<Decimal> {
    call.convert(name, "a finite number", Decimal::of)
}

fn digits(call: &Call<'_>) -> Result<i32> {
    let within = |value: &Dynamic| numbers::to_i64(value).filter(|digits| (-400..=400).contains(digits));
    let digits =
        call.optional("digits", |call, name| call.convert(name, "a whole number from -400 to 400", within));
    Ok(digits?.unwrap_or(0) as i32)
}

fn sequence(call: &Call<'_>) -> Result<Dynamic> {
    let gap = call.optional("gap", decimal)?.unwrap_or(Decimal { units: 1.into(), exponent: 0 });
    let given = [decimal(call, "first")?, decimal(call, "last")?, gap];
    let exponent = given.iter().map(|number| number.exponent).fold(0, i32::min);
    let [first, last, gap] = given.map(|number| number.units_of(exponent));
    if gap.is_zero() {
        bail!("the gap between the numbers cannot be 0");
    }
    let count = ((last - &first).div_floor(&gap) + 1u8).max(BigInt::ZERO).to_u64().unwrap_or(u64::MAX);
    budget::reserve(u128::from(count) * 2 * size_of::<Dynamic>() as u128, || "the sequence".into())?;
    let is_float = call.arguments.iter().any(|number| number.is_float());
    values::array(0..count, |index| Decimal { units: &first + &gap * index, exponent }.into_value(is_float))
}
