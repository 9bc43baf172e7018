//! Slips with the cell of a rule's closure.

use super::mistake::did_you_mean;
use crate::script::help::cell;
use crate::script::syntax::outline::Outline;
use crate::script::syntax::{self, is_in_name};
use crate::text::near_miss;

pub(super) const NOT_A_NUMBER: &str = "a cell is no number; use its state or a field, as in c.at(1, 0).state";

/// Other names that people try for what a cell has.
const GUESSES: [(&[&str], &str); 8] = [
    (&["get", "cell"], "another cell is c.at(dx, dy)"),
    (&["alive", "is_alive", "live", "dead", "is_dead", "value"], "a cell is alive if `c.state != 0`"),
    (&["north", "up", "above", "top"], "the state above is c.n, and that cell is c.at(0, -1)"),
    (&["south", "down", "below", "bottom"], "the state below is c.s, and that cell is c.at(0, 1)"),
    (&["west", "left"], "the state to the left is c.w, and that cell is c.at(-1, 0)"),
    (&["east", "right"], "the state to the right is c.e, and that cell is c.at(1, 0)"),
    (&["gen", "time", "tick", "step"], "the generation is c.generation"),
    (&["move", "move_to"], "in `act`, a cell moves with c.swap(other)"),
];

/// What a rule's closure uses in the place of the board's functions.
const INSTEAD: [(&[&str], &str); 9] = [
    (&["generation"], "use c.generation"),
    (
        &["random", "seed"],
        "use c.random(), c.random(1..7) or c.chance(p), which `undo` and `jump` can replay",
    ),
    (&["choose", "shuffle"], "use `a[c.random(0..a.len())]`, or c.pick(state) for a neighbour"),
    (&["get", "state"], "use c.state, or c.at(dx, dy).state for another cell"),
    (&["neighbors"], "use c.count(), or c.neighbors for the cells themselves"),
    (&["field"], "a field `u` is c.u, or c.at(dx, dy).u for another cell"),
    (&["param"], "a parameter `feed` is c.feed"),
    (
        &["set", "toggle", "set_state", "set_field", "place", "paste", "erase", "clear"],
        "`next` gives the new state as its result, and `act` assigns it: `c.state = 1;`",
    ),
    (&["width", "height"], "keep it in a variable before the rule, and use that"),
];

/// The properties of `c` that are neighbours, and where they are.
pub(in crate::script) const DIRECTIONS: [(&str, i64, i64); 8] = [
    ("n", 0, -1),
    ("ne", 1, -1),
    ("e", 1, 0),
    ("se", 1, 1),
    ("s", 0, 1),
    ("sw", -1, 1),
    ("w", -1, 0),
    ("nw", -1, -1),
];

fn look_up(table: &[(&[&str], &'static str)], name: &str) -> Option<&'static str> {
    table.iter().find(|(names, _)| names.contains(&name)).map(|(_, advice)| *advice)
}

/// For a function of the board that a rule's closure has called.
pub(in crate::script) fn instead_of(function: &str) -> &'static str {
    look_up(&INSTEAD, function).unwrap_or(
        "it has c.state, c.count(), c.at(dx, dy), c.generation, and the variables that it captures",
    )
}

/// For a name after a cell's dot that lacks its brackets or its arguments, has too many, or is another word for it.
pub(in crate::script) fn for_member(name: &str) -> Option<String> {
    match &cell::forms(name)[..] {
        [] => look_up(&GUESSES, name).map(String::from),
        [property] if !property.ends_with(')') => Some(format!("write {property}, with no brackets")),
        forms => Some(format!("call it as {}", forms.join(" or "))),
    }
}

/// For a name that a cell lacks, if one that it has is close.
pub(super) fn for_misspelt(name: &str) -> Option<String> {
    near_miss(name, cell::names()).filter(|_| name.len() > 2).map(did_you_mean)
}

pub(super) fn for_unknown_method(name: &str) -> String {
    let known = for_member(name).or_else(|| for_misspelt(name));
    known.unwrap_or_else(|| format!("a field or a parameter has no brackets: c.{name}"))
}

/// For `c.n.u`, where the `member` is `n` and the `property` is `u`.
pub(in crate::script) fn for_property_of(member: &str, property: &str) -> Option<String> {
    Some(match DIRECTIONS.iter().find(|(name, ..)| *name == member) {
        Some(_) if property == "state" => format!("c.{member} is that neighbour's state already"),
        Some((_, dx, dy)) => {
            format!("c.{member} is only that neighbour's state; write c.at({dx}, {dy}).{property}")
        }
        None if member == "neighbors" => {
            format!("c.neighbors is an array of cells; use c.sum(\"{property}\"), or a loop over them")
        }
        None => return None,
    })
}

/// The name before the dot that code ends with, if that follows a dot too: the `n` of `c.n.`.
pub(super) fn last_member(before: &str) -> Option<&str> {
    let chain = before.trim_end().strip_suffix('.')?;
    let start = chain.trim_end_matches(is_in_name);
    start.ends_with('.').then(|| &chain[start.len()..])
}

/// For a bare name, at an offset of the code, that belongs to the cell of the closure that it is in.
pub(super) fn for_bare_name(name: &str, code: &str, at: usize, outline: &Outline) -> Option<String> {
    let pieces: Vec<_> = syntax::pieces(code).collect();
    let before = |offset: usize| {
        let index = pieces.partition_point(|piece| piece.start < offset);
        [3, 2, 1].map(|back| syntax::text_at(&pieces, index.wrapping_sub(back)))
    };
    let is_cell = |offset| {
        matches!(before(offset), ["next" | "act" | "block", ":", "|"] | ["each_cell" | "sum_cells", "(", "|"])
    };
    let own = &outline.variables_at(at).filter(|found| is_cell(found.span.start)).last()?.name;
    let is_key = pieces.windows(2).any(|pair| pair[0].text == name && pair[1].text == ":");
    let advice = match (before(at), &cell::forms(name)[..]) {
        ([_, "sum" | "laplacian", "("], _) => format!("a field's name goes in quotes here: \"{name}\""),
        (_, []) if is_key => format!("a field or a parameter belongs to the cell: c.{name}"),
        (_, []) => look_up(&GUESSES, name)?.into(),
        (_, forms) => format!("it belongs to the cell: {}", forms.join(" or ")),
    };
    Some(advice.replace("c.", &format!("{own}.")))
}
