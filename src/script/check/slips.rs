//! Literals that are wrong, and code that Rhai reads otherwise than it was meant.

use std::ops::Range;

use rhai::{Expr, FnCallExpr, Stmt};

use super::file::Severity;
use crate::catalog;
use crate::format::ReadOptions;
use crate::script::hints::{Mistake, VALUE_IN_USE, not_a_power};
use crate::script::syntax::is_in_name;

/// A finding before its place is known. Finding the place is slow, so it is done only for these.
pub(super) type Slip<'a> = (Severity, Box<dyn FnOnce(Range<usize>) -> Option<Mistake> + 'a>);

/// What the table of functions calls a parameter that takes a pattern, and one that takes a fraction.
const PATTERNS: [&str; 3] = ["p", "q", "source"];
const FRACTIONS: [&str; 2] = ["density", "chance"];
const ORDERINGS: [&str; 4] = ["<", "<=", ">", ">="];
/// Methods that sound as if they changed their value, but give a new one.
const COPYING: [&str; 10] = [
    "rotate",
    "flip_x",
    "flip_y",
    "at",
    "evolve",
    "transform",
    "rewind",
    "with_state",
    "to_upper",
    "to_lower",
];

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

/// `1/2`, `10^9` and `1 < x < 10`.
pub(super) fn operation<'a>(call: &FnCallExpr) -> Option<Slip<'a>> {
    let orders = |call: &FnCallExpr| ORDERINGS.contains(&call.name.as_str());
    if orders(call) && matches!(call.args.first(), Some(Expr::FnCall(first, _)) if orders(first)) {
        let hint = "write `a < b && b < c`".to_owned();
        return slip(
            Severity::Warning,
            "comparisons do not chain, so this compares true or false with the last value".into(),
            Some(hint),
        );
    }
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

/// `input("How many?") > 3`, where one side is known to be text and the other a number.
pub(super) fn text_beside_number<'a>(call: &FnCallExpr) -> Option<Slip<'a>> {
    if !ORDERINGS.contains(&call.name.as_str()) && !["==", "!="].contains(&call.name.as_str()) {
        return None;
    }
    let hint = "text becomes a number with parse_int(text) or parse_float(text)".to_owned();
    slip(Severity::Warning, "text is never less than, equal to or more than a number".into(), Some(hint))
}

/// `for i in 5..0`.
pub(super) fn backward_range<'a>(range: &Expr) -> Option<Slip<'a>> {
    let Expr::FnCall(call, _) = range else { return None };
    let [Expr::IntegerConstant(from, _), Expr::IntegerConstant(to, _)] = call.args[..] else { return None };
    if !call.name.starts_with("..") || from <= to {
        return None;
    }
    let end = to.saturating_sub((call.name == "..=").into());
    let hint = format!("to count down, write `range({from}, {end}, -1)`");
    slip(Severity::Warning, "this range is empty, so the loop never runs".into(), Some(hint))
}

/// `p.rotate(90);`, as a statement whose value nothing takes. `is_own` knows the script's functions.
pub(super) fn dropped_copy<'a>(statement: &Expr, is_own: impl Fn(&str) -> bool) -> Option<Slip<'a>> {
    let Expr::Dot(chain, ..) = statement else { return None };
    let (Expr::Variable(variable, ..), Expr::MethodCall(call, _)) = (&chain.lhs, &chain.rhs) else {
        return None;
    };
    let (variable, method) = (&variable.1, call.name.as_str());
    if !COPYING.contains(&method) || is_own(method) {
        return None;
    }
    let message = format!("`{method}` gives a new value, and leaves `{variable}` as it was");
    slip(Severity::Warning, message, Some(format!("write `{variable} = {variable}.{method}(...)`")))
}

/// `a.filter(|x| x > a.mean())`, where `chain` is what follows `a.`.
pub(super) fn captured_receiver<'a>(name: &str, mut chain: &Expr) -> Option<Slip<'a>> {
    let captures = |argument: &Expr| {
        let Expr::Stmt(block) = argument else { return false };
        matches!(block.statements().first(), Some(Stmt::Share(all)) if all.iter().any(|(own, _)| own.name == name))
    };
    loop {
        let (link, rest) = match chain {
            Expr::Dot(links, ..) | Expr::Index(links, ..) => (&links.lhs, Some(&links.rhs)),
            last => (last, None),
        };
        if let Expr::MethodCall(call, _) = link
            && ["map", "filter", "find", "some", "all", "reduce", "retain", "sort", "for_each"]
                .contains(&call.name.as_str())
            && call.args.iter().any(captures)
        {
            let message = format!("the closure cannot use `{name}` while a method of `{name}` is running");
            return slip(Severity::Warning, message, Some(VALUE_IN_USE.into()));
        }
        chain = rest?;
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

/// `"n is ${n}"`, in quotes that put no value in, and `{n}` between backticks.
pub(super) fn unfilled_text<'a>(
    text: &str,
    code: &'a str,
    is_variable: impl Fn(&str) -> bool,
) -> Option<Slip<'a>> {
    let (before, inside) = text.split_once('{')?;
    let name = inside.split(|c| !is_in_name(c)).next().filter(|name| is_variable(name))?;
    let (quote, mistake) = if before.ends_with('$') {
        let message = format!("between double quotes `${{{name}}}` stays as it is");
        ('"', Mistake::new(message, "to put the value in, write the string between backticks".to_owned()))
    } else if inside[name.len()..].starts_with('}') {
        let hint = format!("to put the value in, write `${{{name}}}`");
        ('`', Mistake::new(format!("`{{{name}}}` stays as it is"), hint))
    } else {
        return None;
    };
    Some((Severity::Warning, Box::new(move |span| code[span].starts_with(quote).then_some(mistake))))
}
