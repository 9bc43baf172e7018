//! Literals that are wrong, and code that Rhai reads otherwise than it was meant.

use std::ops::Range;

use super::file::Severity;
use crate::catalog;
use crate::format::ReadOptions;
use crate::script::errors::mistake::{Mistake, VALUE_IN_USE};
use crate::script::reference;
use crate::script::syntax::is_in_name;
use crate::script::syntax::tree::{Call, Kind, Link, Node};
use crate::text::excerpt;

/// A finding before its place is known. Finding the place is slow, so it is done only for these.
pub(super) type Suspicion<'a> = (Severity, Box<dyn FnOnce(Range<usize>) -> Option<Mistake> + 'a>);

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

/// Methods that sound as if they gave a new value, but change their own.
const CHANGING: [&str; 10] = [
    "sort",
    "sort_by",
    "sort_desc",
    "reverse",
    "dedup",
    "append",
    "trim",
    "replace",
    "make_upper",
    "make_lower",
];
/// Methods that hold their value while they call a closure.
const CALLING: [&str; 9] = ["map", "filter", "find", "some", "all", "reduce", "retain", "sort", "for_each"];

fn suspicion<'a>(severity: Severity, message: String, hint: Option<String>) -> Option<Suspicion<'a>> {
    Some((severity, Box::new(|_| Some(Mistake::new(message, hint)))))
}

fn whole_operands(call: &Call) -> Option<(i64, i64)> {
    let [Node { kind: Kind::Literal(a), .. }, Node { kind: Kind::Literal(b), .. }] = &call.arguments[..]
    else {
        return None;
    };
    a.as_int().ok().zip(b.as_int().ok())
}

pub(super) fn takes_pattern(parameter: &str) -> bool {
    PATTERNS.contains(&parameter)
}

/// `place("glidr")`.
pub(super) fn pattern_name<'a>(parameter: &str, text: &str, severity: Severity) -> Option<Suspicion<'a>> {
    // RLE can name a rule that exists only when the script runs.
    if !takes_pattern(parameter) || text.contains(['\n', '$', '!', '=']) {
        return None;
    }
    catalog::parse(text, &ReadOptions::new())
        .err()
        .filter(|_| !is_picture_of_states(text))
        .and_then(|error| suspicion(severity, error.to_string(), None))
}

/// Letters are cells if the board's rule has that many states by then.
fn is_picture_of_states(text: &str) -> bool {
    let rule = "B2/S/C256".parse();
    rule.is_ok_and(|rule| catalog::parse(text, &ReadOptions::new().assuming(&rule)).is_ok())
}

/// `1/2`, `10^9` and `1 < x < 10`.
pub(super) fn operation<'a>(call: &Call) -> Option<Suspicion<'a>> {
    let orders = |call: &Call| ORDERINGS.contains(&call.name.as_str());
    if orders(call) && matches!(&call.arguments[0].kind, Kind::Call(first) if orders(first)) {
        let hint = "write `a < b && b < c`".to_owned();
        return suspicion(
            Severity::Warning,
            "comparisons do not chain, so this compares true or false with the last value".into(),
            Some(hint),
        );
    }
    let (a, b) = whole_operands(call)?;
    match call.name.as_str() {
        "/" if (1..b).contains(&a) => suspicion(
            Severity::Warning,
            format!("`{a}/{b}` is 0, because whole numbers divide without a fraction"),
            Some(format!("write `{a}.0/{b}`")),
        ),
        "^" if [2, 10].contains(&a) && b > 1 => not_a_power(a, b),
        _ => None,
    }
}

/// `step(3^9)`. A number of generations is no exclusive or, whatever its operands.
pub(super) fn power_of_generations<'a>(function: &str, argument: &Call) -> Option<Suspicion<'a>> {
    let is_count = ["step", "evolve", "jump"].contains(&function) && argument.name == "^";
    let (a, b) = whole_operands(argument).filter(|_| is_count && operation(argument).is_none())?;
    not_a_power(a, b)
}

fn not_a_power<'a>(a: i64, b: i64) -> Option<Suspicion<'a>> {
    let message =
        format!("in Rhai `{a}^{b}` is an exclusive or; for a power write `{a}**{b}` or \"{a}^{b}\"");
    suspicion(Severity::Warning, message, None)
}

/// `input("How many?") > 3`, where one side is known to be text and the other a number.
pub(super) fn text_beside_number<'a>(call: &Call) -> Option<Suspicion<'a>> {
    if !ORDERINGS.contains(&call.name.as_str()) && !["==", "!="].contains(&call.name.as_str()) {
        return None;
    }
    let hint = "text becomes a number with parse_int(text) or parse_float(text)".to_owned();
    suspicion(Severity::Warning, "text is never less than, equal to or more than a number".into(), Some(hint))
}

/// `for i in 5..0`.
pub(super) fn backward_range<'a>(range: &Node) -> Option<Suspicion<'a>> {
    let Kind::Call(call) = &range.kind else { return None };
    let (from, to) = whole_operands(call)?;
    if !call.name.starts_with("..") || from <= to {
        return None;
    }
    let end = to.saturating_sub((call.name == "..=").into());
    let hint = format!("to count down, write `range({from}, {end}, -1)`");
    suspicion(Severity::Warning, "this range is empty, so the loop never runs".into(), Some(hint))
}

/// `p.rotate(90);`, as a statement whose value nothing takes. `is_own` knows the script's functions.
pub(super) fn dropped_copy<'a>(statement: &Node, is_own: impl Fn(&str) -> bool) -> Option<Suspicion<'a>> {
    let Kind::Chain(root, links) = &statement.kind else { return None };
    let (Kind::Variable(variable), [link]) = (&root.kind, &links[..]) else { return None };
    let method = link
        .method()
        .map(|call| call.name.as_str())
        .filter(|name| COPYING.contains(name) && !is_own(name))?;
    let message = format!("`{method}` gives a new value, and leaves `{variable}` as it was");
    suspicion(Severity::Warning, message, Some(format!("write `{variable} = {variable}.{method}(...)`")))
}

/// `let b = a.sort()`, where the `value` is used.
pub(super) fn missing_result<'a>(value: &Node, is_own: impl Fn(&str) -> bool) -> Option<Suspicion<'a>> {
    let Kind::Chain(_, links) = &value.kind else { return None };
    let method = links.last()?.method()?.name.as_str();
    if !CHANGING.contains(&method) || is_own(method) || !reference::forms(method).is_empty() {
        return None;
    }
    let hint = "call it on a variable, in a statement of its own, and then use the variable".to_owned();
    suspicion(Severity::Warning, format!("`{method}` changes its value, and gives nothing"), Some(hint))
}

/// `a.filter(|x| x > a.mean())`, where the `links` are what follows `a`.
pub(super) fn captured_receiver<'a>(name: &str, links: &[Link]) -> Option<Suspicion<'a>> {
    let captures = |argument: &Node| matches!(&argument.kind, Kind::Closure { captured, .. } if captured.iter().any(|own| own.text == name));
    let mut calls = links.iter().filter_map(Link::method);
    calls.find(|call| CALLING.contains(&call.name.as_str()) && call.arguments.iter().any(captures))?;
    let message = format!("the closure cannot use `{name}` while a method of `{name}` is running");
    suspicion(Severity::Warning, message, Some(VALUE_IN_USE.into()))
}

/// `fill(i / 10)`, for a division of whole numbers.
pub(super) fn whole_fraction<'a>(parameter: &str, division: &Call) -> Option<Suspicion<'a>> {
    if !FRACTIONS.contains(&parameter) || operation(division).is_some() {
        return None;
    }
    let message = format!("this {parameter} has no fraction, because it divides whole numbers");
    suspicion(Severity::Warning, message, Some("give one of them a point, as in `n / 10.0`".into()))
}

/// `"n is ${n}"`, in quotes that put no value in, and `{n}` between backticks.
pub(super) fn unfilled_text<'a>(
    text: &str,
    code: &'a str,
    is_variable: impl Fn(&str) -> bool,
) -> Option<Suspicion<'a>> {
    let (before, inside) = text.split_once('{')?;
    let (inside, _) = inside.split_once('}')?;
    let (quote, mistake) = if before.ends_with('$') {
        // `${HOME}` may be meant for a shell.
        let is_code = inside.contains(|c: char| !c.is_ascii_uppercase() && c != '_') || is_variable(inside);
        is_code.then_some(())?;
        let message = format!("between double quotes `${{{}}}` stays as it is", excerpt(inside));
        ('"', Mistake::new(message, "to put the value in, write the string between backticks".to_owned()))
    } else if is_variable(inside) {
        let hint = format!("to put the value in, write `${{{inside}}}`");
        ('`', Mistake::new(format!("`{{{inside}}}` stays as it is"), hint))
    } else {
        return None;
    };
    Some((Severity::Warning, Box::new(move |span| code[span].starts_with(quote).then_some(mistake))))
}

/// `print("n is {n}")` and `print("n is $n")`. Text that is not shown at once may be a template.
pub(super) fn unfilled_message<'a>(
    text: &str,
    code: &'a str,
    is_variable: impl Fn(&str) -> bool,
) -> Option<Suspicion<'a>> {
    let (before, rest) = text.split_at(text.find(['{', '$'])?);
    let name = rest[1..].split(|c| !is_in_name(c)).next().filter(|name| is_variable(name))?;
    let is_braced = rest.starts_with('{');
    let written =
        rest.get(..1 + name.len() + usize::from(is_braced)).filter(|own| !is_braced || own.ends_with('}'))?;
    let hint = format!("to put the value in, write `{}${{{name}}}` between backticks", excerpt(before));
    let mistake = Mistake::new(format!("`{written}` stays as it is"), hint);
    // Between backticks, braces are the other lint's.
    let is_new = move |span: Range<usize>| !is_braced || code[span].starts_with('"');
    Some((Severity::Warning, Box::new(move |span| is_new(span).then_some(mistake))))
}
