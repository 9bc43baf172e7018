//! Advice on the mistakes that newcomers to Rhai make most, judged from the text of a line.

use super::reference;
use crate::text::excerpt;

pub(super) const NEIGHBORHOOD: &str =
    "a rule can ask c.state, c.count(), c.count(state), c.n, c.ne, ... c.nw and c.chance(p)";
pub(super) const RULE_WITH_STATES: &str =
    "a rule with states is a map: set_rule(#{states: 3, next: |c| ...})";

/// Advice for a syntax error at a byte of a line, with the line of code before it.
pub(super) fn for_syntax(line: &str, at: usize, line_before: &str) -> Option<&'static str> {
    let (before, rest) = (line[..at].trim(), &line[at..]);
    let is_ended =
        line_before.split("//").next().unwrap_or_default().trim_end().ends_with([';', '{', '}', ',']);
    Some(match before {
        _ if rest.starts_with('#') => "a comment starts with //",
        _ if rest.starts_with('\'') || before.ends_with('\'') => "a string goes in double quotes",
        "" if !line_before.is_empty() && !is_ended => "the line before needs a `;` at its end",
        "run" => "`lifebox run NAME` runs a script from the shell, and `:run PATH` from the REPL",
        "def" | "function" => "a function starts with `fn`",
        _ if !reference::forms(before).is_empty() || before == "print" => {
            "here a call needs brackets, as in place(\"glider\", 5, 5)"
        }
        _ => return None,
    })
}

/// Advice for an unknown variable, given the text that follows it.
pub(super) fn for_variable(name: &str, after: &str) -> Option<String> {
    let after = after.trim_start();
    match name {
        "True" | "False" => Some(format!("write `{}`", name.to_lowercase())),
        _ => (after.starts_with('=') && !after.starts_with("=="))
            .then(|| format!("a new variable starts with `let {name} =`")),
    }
}

/// Advice for a known function with the wrong arguments.
pub(super) fn for_arguments(name: &str, arguments: &str) -> Option<&'static str> {
    match name {
        "print" => Some("it takes one value; join several with backticks: print(`a is ${a}`)"),
        _ if arguments.starts_with("neighborhood") => Some(NEIGHBORHOOD),
        "range" => Some("a range is written 0..10"),
        "random" if arguments.contains(',') => Some("a range is written with two dots: random(1..10)"),
        "step" if arguments.starts_with("pattern") => {
            Some("step() is for the board; a pattern has p.evolve(n)")
        }
        _ => None,
    }
}

/// A warning for `step(10^9)`, which steps three generations.
pub(super) fn mistaken_power(code: &str) -> Option<String> {
    let is_number = |text: &str| text.trim().parse::<u32>().is_ok();
    let calls = ["step(", "evolve(", "jump("].into_iter().flat_map(|call| code.split(call).skip(1));
    let mut arguments = calls.filter_map(|rest| rest.split_once(')').map(|(argument, _)| argument));
    let found = arguments
        .find(|argument| argument.split_once('^').is_some_and(|(a, b)| is_number(a) && is_number(b)))?;
    Some(format!(
        "in Rhai `{0}` is an exclusive or; for a power write `{1}` or \"{0}\"",
        excerpt(found),
        excerpt(&found.replace('^', "**"))
    ))
}
