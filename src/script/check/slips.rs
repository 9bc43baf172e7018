//! Literals that are wrong, or that Rhai reads otherwise than they were meant.

use std::ops::Range;

use rhai::{Expr, FnCallExpr};

use super::file::Severity;
use crate::catalog;
use crate::format::ReadOptions;
use crate::script::hints::{Mistake, not_a_power};
use crate::script::syntax::is_in_name;

/// A finding before its place is known. Finding the place is slow, so it is done only for these.
pub(super) type Slip<'a> = (Severity, Box<dyn FnOnce(Range<usize>) -> Option<Mistake> + 'a>);

/// What the table of functions calls a parameter that takes a pattern, and one that takes a fraction.
const PATTERNS: [&str; 3] = ["p", "q", "source"];
const FRACTIONS: [&str; 2] = ["density", "chance"];

fn slip<'a>(severity: Severity, message: String, hint: Option<String>) -> Option<Slip<'a>> {
    Some((severity, Box::new(|_| Some(Mistake::new(message, hint)))))
}

pub(super) fn takes_pattern(parameter: &str) -> bool {
    PATTERNS.contains(&parameter)
}

/// `place("glidr")`.
pub(super) fn pattern_name<'a>(parameter: &str, text: &str, severity: Severity) -> Option<Slip<'a>> {
    // RLE can name a rule that exists only when the script runs.
    if !takes_pattern(parameter) || text.contains(['\n', '$', '!', '=']) {
        return None;
    }
    catalog::parse(text, &ReadOptions::new())
        .err()
        .filter(|_| !is_picture_of_states(text))
        .and_then(|error| slip(severity, error.to_string(), None))
}

/// Letters are cells if the board's rule has that many states by then.
fn is_picture_of_states(text: &str) -> bool {
    let rule = "B2/S/C256".parse();
    rule.is_ok_and(|rule| catalog::parse(text, &ReadOptions::new().assuming(&rule)).is_ok())
}

/// `1/2` and `10^9`.
pub(super) fn operation<'a>(call: &FnCallExpr) -> Option<Slip<'a>> {
    let [Expr::IntegerConstant(a, _), Expr::IntegerConstant(b, _)] = call.args[..] else { return None };
    match call.name.as_str() {
        "/" if (1..b).contains(&a) => slip(
            Severity::Warning,
            format!("`{a}/{b}` is 0, because whole numbers divide without a fraction"),
            Some(format!("write `{a}.0/{b}`")),
        ),
        "^" if [2, 10].contains(&a) && b > 1 => {
            slip(Severity::Warning, not_a_power(&format!("{a}^{b}")), None)
        }
        _ => None,
    }
}

/// `fill(i / 10)`, for a division of whole numbers.
pub(super) fn whole_fraction<'a>(parameter: &str, division: &FnCallExpr) -> Option<Slip<'a>> {
    if !FRACTIONS.contains(&parameter) || operation(division).is_some() {
        return None;
    }
    let message = format!("this {parameter} has no fraction, because it divides whole numbers");
    slip(Severity::Warning, message, Some("give one of them a point, as in `n / 10.0`".into()))
}

/// `"n is ${n}"`, in quotes that put no value in.
pub(super) fn unfilled_text<'a>(
    text: &str,
    code: &'a str,
    is_variable: impl Fn(&str) -> bool,
) -> Option<Slip<'a>> {
    let name = text.split_once("${")?.1.split(|c| !is_in_name(c)).next().filter(|name| is_variable(name))?;
    let message = format!("between double quotes `${{{name}}}` stays as it is");
    let mistake = Mistake::new(message, "to put the value in, write the string between backticks".to_owned());
    Some((Severity::Warning, Box::new(move |span| code[span].starts_with('"').then_some(mistake))))
}
