//! Several lines that were pasted at once, as the entries that they would have been if typed.
//! Statements that are written as in a file stay together, so a pasted script runs as its file would.

use super::entry::{self, Entry};
use super::pending::Pending;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::script::Runtime;
use crate::script::syntax::{self, Completeness};

/// A statement that starts so needs no `;` after its block.
const BLOCK_STARTS: [&str; 12] =
    ["fn", "private", "if", "else", "for", "while", "loop", "switch", "try", "catch", "{", "}"];

/// A line that starts so carries on the one before.
const CONTINUATIONS: [&str; 9] = ["else", "catch", ".", "?", "{", "&", "|", "+", "*"];

/// Gives `perform` each entry and the number of its first line, until it fails or returns false.
pub(super) fn each_entry(
    text: &str,
    runtime: Runtime<'_>,
    budget: &Budget,
    mut perform: impl FnMut(&str, usize) -> Result<bool>,
) -> Result<bool> {
    let entries = split(text, runtime, budget)?;
    for (index, (first_line, entry)) in entries.iter().enumerate() {
        let mention_the_rest = |error: Error| match entries.get(index + 1) {
            Some((line, _)) => {
                Error::new(error.kind(), format!("{error}\nThe paste was not run from line {line} on."))
            }
            None => error,
        };
        if !perform(entry, *first_line).map_err(mention_the_rest)? {
            return Ok(false);
        }
    }
    Ok(true)
}

fn split(text: &str, runtime: Runtime<'_>, budget: &Budget) -> Result<Vec<(usize, String)>> {
    if !text.trim().contains('\n') || entry::is_pattern(text.trim()) {
        return Ok(vec![(1, text.into())]);
    }
    let (mut entries, mut lines) =
        (Vec::<(usize, String)>::new(), (1..).zip(text.trim_end().split('\n')).peekable());
    // Of the last entry, if it is plain code: its open brackets, and whether it ends a statement.
    let mut last: Option<(Completeness, bool)> = None;
    while let Some(&(first_line, _)) = lines.peek() {
        let mut pending = Pending::new(runtime, budget);
        while let Some((_, line)) = lines.next()
            && !pending.push(line)?
        {}
        let piece = pending.into_text();
        let is_plain =
            piece.trim().is_empty() || entry::understand(&piece, runtime) == Ok(Entry::Code(piece.clone()));
        let ends = first_and_last_token(&piece);
        let joins = last.as_ref().is_some_and(|(completeness, is_ended)| {
            let carries_on = ends.is_none_or(|(first, _)| CONTINUATIONS.contains(&first));
            completeness.is_open() || (is_plain && (*is_ended || carries_on))
        });
        match entries.last_mut().filter(|_| joins) {
            Some((_, entry)) => entry.extend(["\n", &piece]),
            None => {
                last = is_plain.then(|| (Completeness::default(), true));
                entries.push((first_line, piece.clone()));
            }
        }
        if let Some((completeness, is_ended)) = &mut last {
            completeness.read(&piece);
            *is_ended = ends.map_or(*is_ended, |(first, last)| {
                last == ";" || (last == "}" && BLOCK_STARTS.contains(&first))
            });
        }
    }
    Ok(entries)
}

/// Comments and spaces do not count.
fn first_and_last_token(code: &str) -> Option<(&str, &str)> {
    let mut tokens = syntax::pieces(code).map(|piece| piece.text);
    let first = tokens.next()?;
    Some((first, tokens.last().unwrap_or(first)))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::script::Sandbox;

    #[test]
    fn commands_are_taken_one_by_one_and_scripts_whole() {
        let (sandbox, budget) = (Sandbox::new(), Budget::new());
        for entries in [
            &["place glider", "step 4", "population()", "-1"][..],
            &["let m = #{a: 1}", "m.a", ":save a.rle"],
            &["# my notes", "clear();", "x = 3, y = 2\n3o$\no!", "show"],
            &["print(f(1)); // first\n\nfn f(n) {\n  n\n}\nf(2)", "f(3)"],
            &["if true {\n  1\n}\nelse {\n  show\n}\n[1]\n  .map(|x| x)", "step"],
            &["Look!\n#C new\nx = 3, y = 1\n3o!\nNice, is it not?"],
        ] {
            let found = split(&entries.join("\n"), sandbox.runtime(), &budget).unwrap();
            assert_eq!(found.iter().map(|(_, entry)| entry).collect::<Vec<_>>(), entries);
        }
    }
}
