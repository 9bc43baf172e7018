//! Code that Rhai would run, but never as it was meant. It is refused before the run, like a syntax error.

use std::collections::{HashMap, HashSet};

use rhai::Position;

use super::lexer::{self, KEYWORDS, Token};
use super::tree::{Call, Kind, Name, Node, Script};
use crate::script::failure::HINT;
use crate::script::numbers;

/// The functions that keep their arguments.
const KEEPING: [&str; 7] = ["push", "insert", "append", "pad", "set", "mixin", "on_key"];

/// `-x ** 2`, which Rhai reads as `(-x) ** 2`. The tree has no brackets, so this reads the tokens.
/// Gives the offset of the minus.
pub(super) fn negated_power(code: &str) -> Option<(usize, String)> {
    code.contains("**").then_some(())?;
    // The minus sign of the operand that is being read, and those outside each open bracket.
    let (mut minus, mut outer, mut last) = (None, Vec::new(), Token::Symbol(';'));
    for piece in lexer::pieces(code) {
        let (before, rest) = code.split_at(piece.start);
        let is_keyword = KEYWORDS.contains(&piece.text) && piece.text != "this";
        match piece.token {
            Token::Symbol('*') if minus.is_some() && rest.starts_with("**") => {
                let hint = "write `-(x ** 2)` for minus the power, or `(-x) ** 2`";
                return minus.map(|at| (at, format!("a minus before `**` needs brackets{HINT}{hint}")));
            }
            Token::Symbol('-') => {
                let is_sign = match last {
                    // That may end a statement or a value, so the spaces tell.
                    Token::Symbol('}') => before.ends_with(char::is_whitespace) && !rest.starts_with("- "),
                    Token::Symbol(symbol) => !")]".contains(symbol),
                    _ => false,
                };
                minus = is_sign.then_some(piece.start);
            }
            Token::Symbol('(' | '[' | '{') => outer.push(minus.take().filter(|_| piece.text != "{")),
            Token::Symbol(')' | ']' | '}') => minus = outer.pop().flatten(),
            Token::Symbol('.' | ':' | '?') if !rest.starts_with("..") && !rest.starts_with("??") => {}
            Token::Symbol(_) => minus = None,
            _ => minus = minus.filter(|_| !is_keyword),
        }
        last = if is_keyword { Token::Symbol(';') } else { piece.token };
    }
    None
}

pub(super) fn in_script(script: &Script) -> Option<(Position, String)> {
    let (mut found, mut has_own_chance) = (Vec::new(), script.function("chance").is_some());
    let mut chances = Vec::new();
    script.walk(&mut |node| {
        chances.extend(node.calls().filter_map(|(call, is_method)| impossible_chance(call, is_method)));
        match &node.kind {
            Kind::Map(entries) => has_own_chance |= entries.iter().any(|(key, _)| key == "chance"),
            Kind::For { .. } | Kind::While { .. } | Kind::Do { .. } => {
                found.extend(kept_closure(node, script))
            }
            _ => {}
        }
    });
    found.into_iter().chain(chances.into_iter().filter(|_| !has_own_chance)).min()
}

/// `c.chance(30)`. One that is worked out may exceed 1.
fn impossible_chance(call: &Call, is_method: bool) -> Option<(Position, String)> {
    let is_chance =
        call.name == "chance" && call.module.is_empty() && call.arguments.len() == 2 - usize::from(is_method);
    let Node { kind: Kind::Literal(value), at, .. } = call.arguments.last().filter(|_| is_chance)? else {
        return None;
    };
    let chance = numbers::to_f64(value).filter(|&chance| chance > 1.0)?;
    Some((*at, format!("a chance is from 0 to 1, not {chance}{HINT}write {chance}% as {}", chance / 100.0)))
}

/// `while i < 3 { all.push(|| i); i += 1 }`, in which every closure shares the one `i`.
fn kept_closure(repeated: &Node, script: &Script) -> Option<(Position, String)> {
    let (mut assigned, mut own) = (HashSet::new(), HashSet::new());
    repeated.walk(&mut |node| match &node.kind {
        Kind::Assign { target, .. } if let Kind::Variable(name) = &target.kind => _ = assigned.insert(name),
        Kind::Let { name, .. } => _ = own.insert(&name.text),
        Kind::For { item, counter, .. } => own.extend(counter.iter().chain([item]).map(|name| &name.text)),
        _ => {}
    });
    // A closure that changes the variable is meant to share it.
    let is_shared = |name: &Name, function: &str| {
        assigned.contains(&name.text)
            && !own.contains(&name.text)
            && !script.function(function).is_some_and(|function| function.assigns(&name.text))
    };
    // The loop's variables that hold such a closure, with what it captured.
    let (mut holders, mut kept) = (HashMap::new(), None);
    repeated.walk(&mut |node| {
        let held = |value| shared_in(value, &is_shared, &holders);
        let arguments = node.calls().filter(|(call, _)| KEEPING.contains(&call.name.as_str()));
        kept = kept.or(arguments.flat_map(|(call, _)| &call.arguments).find_map(held));
        match &node.kind {
            // A closure may call itself through its own variable.
            Kind::Assign { target, value, .. } => {
                let is_other =
                    |name: &&Name| !matches!(&target.kind, Kind::Variable(own) if *own == name.text);
                kept = kept.or(held(value).filter(is_other))
            }
            Kind::Let { name, value, .. } if let Some(shared) = held(value) => {
                _ = holders.insert(name.text.as_str(), shared)
            }
            _ => {}
        }
    });
    let Name { text: name, at } = kept?;
    let hint =
        format!("write `let own = {name};` in the loop and use `own`, or make the closure before the loop");
    Some((
        *at,
        format!(
            "the loop changes `{name}`, so every closure that it keeps would see the last value{HINT}{hint}"
        ),
    ))
}

/// A captured variable that `is_shared`, of a closure that is in the value.
fn shared_in<'a>(
    value: &'a Node,
    is_shared: &dyn Fn(&Name, &str) -> bool,
    holders: &HashMap<&str, &'a Name>,
) -> Option<&'a Name> {
    match &value.kind {
        Kind::Closure { function, captured, .. } => captured.iter().find(|name| is_shared(name, function)),
        Kind::Variable(name) => holders.get(name.as_str()).copied(),
        Kind::Array(_) | Kind::Map(_) => {
            value.children().into_iter().find_map(|item| shared_in(item, is_shared, holders))
        }
        _ => None,
    }
}
