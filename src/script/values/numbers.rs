//! Numbers in scripts: whole floats as integers, and big integers beyond 64 bits.

use num_bigint::BigInt;
use num_traits::{FromPrimitive, Signed, ToPrimitive, Zero};
use rhai::{Dynamic, Engine, EvalAltResult};

use crate::int::{Int, MAX_BITS};

/// Room for a population times a generation, and no more.
const MAX_RESULT_BITS: u64 = 4 * MAX_BITS;

pub(in crate::script) fn to_i64(value: &Dynamic) -> Option<i64> {
    value.as_int().ok().or_else(|| to_int(value)?.to_i64())
}

pub(in crate::script) fn to_state(value: &Dynamic) -> Option<u8> {
    to_i64(value)?.try_into().ok()
}

pub(in crate::script) fn to_int(value: &Dynamic) -> Option<Int> {
    match (value.as_int(), value.as_float()) {
        (Ok(number), _) => Some(number.into()),
        (_, Ok(number)) => BigInt::from_f64(number).filter(|_| number.fract() == 0.0).map(Int),
        _ => value.read_lock::<Int>().map(|number| number.clone()),
    }
}

pub(in crate::script) fn to_f64(value: &Dynamic) -> Option<f64> {
    value.as_float().ok().or_else(|| Some(to_int(value)?.to_f64()))
}

/// An ordinary integer while it fits.
pub(in crate::script) fn from_int(number: Int) -> Dynamic {
    number.to_i64().map_or_else(|| Dynamic::from(number), Dynamic::from_int)
}

/// An ordinary integer while it fits, as scripts expect.
impl From<Int> for Dynamic {
    fn from(number: Int) -> Self {
        from_int(number)
    }
}

type Operation = fn(&BigInt, &BigInt) -> Option<BigInt>;
type FloatOperation = fn(f64, f64) -> f64;

const ARITHMETIC: [(&str, Operation, FloatOperation); 8] = [
    ("+", |a, b| Some(a + b), |a, b| a + b),
    ("-", |a, b| Some(a - b), |a, b| a - b),
    ("*", |a, b| Some(a * b), |a, b| a * b),
    ("/", |a, b| (!b.is_zero()).then(|| a / b), |a, b| a / b),
    ("%", |a, b| (!b.is_zero()).then(|| a % b), |a, b| a % b),
    (
        "**",
        |a, b| {
            b.to_u32()
                .filter(|&power| a.bits() * u64::from(power) <= 2 * MAX_RESULT_BITS)
                .map(|power| a.pow(power))
        },
        f64::powf,
    ),
    ("min", |a, b| Some(a.min(b).clone()), f64::min),
    ("max", |a, b| Some(a.max(b).clone()), f64::max),
];

/// Each operator, and whether it holds for less, equal and greater.
const COMPARISONS: [(&str, [bool; 3]); 6] = [
    ("<", [true, false, false]),
    ("<=", [true, true, false]),
    ("==", [false, true, false]),
    ("!=", [true, false, true]),
    (">=", [false, true, true]),
    (">", [false, false, true]),
];

pub(in crate::script) fn register(engine: &mut Engine) {
    engine.register_type_with_name::<Int>("bigint");
    for (name, exact, rough) in ARITHMETIC {
        let apply = move |a: Int, b: Int| -> Result<Dynamic, Box<EvalAltResult>> {
            let result = exact(&a.0, &b.0).filter(|result| result.bits() <= MAX_RESULT_BITS);
            let cause = if b.is_zero() {
                "division by zero".into()
            } else {
                format!("`{name}` has no whole result below 2^{MAX_RESULT_BITS}")
            };
            Ok(from_int(Int(result.ok_or(cause)?)))
        };
        engine.register_fn(name, apply);
        engine.register_fn(name, move |a: Int, b: i64| apply(a, b.into()));
        engine.register_fn(name, move |a: i64, b: Int| apply(a.into(), b));
        engine.register_fn(name, move |a: Int, b: f64| rough(a.to_f64(), b));
        engine.register_fn(name, move |a: f64, b: Int| rough(a, b.to_f64()));
    }
    for (name, holds) in COMPARISONS {
        let judge = move |order: Option<std::cmp::Ordering>| {
            order.map_or(name == "!=", |order| holds[(order as i8 + 1) as usize])
        };
        engine.register_fn(name, move |a: Int, b: Int| judge(a.partial_cmp(&b)));
        engine.register_fn(name, move |a: Int, b: i64| judge(a.partial_cmp(&b)));
        engine.register_fn(name, move |a: i64, b: Int| judge(Int::from(a).partial_cmp(&b)));
        engine.register_fn(name, move |a: Int, b: f64| judge(a.to_f64().partial_cmp(&b)));
        engine.register_fn(name, move |a: f64, b: Int| judge(a.partial_cmp(&b.to_f64())));
    }
    engine.register_fn("-", |a: Int| from_int(Int(-a.0)));
    engine.register_fn("abs", |a: Int| from_int(Int(a.0.abs())));
    engine.register_fn("sign", |a: Int| if a.is_negative() { -1i64 } else { 1 });
    engine.register_fn("is_odd", |a: Int| a.is_odd());
    engine.register_fn("is_even", |a: Int| !a.is_odd());
    engine.register_fn("to_float", |a: Int| a.to_f64());
}
