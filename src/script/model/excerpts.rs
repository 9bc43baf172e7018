//! Finding the text of a function or a closure in a script. Rhai keeps neither that nor where it ends.

use std::ops::Range;
use std::rc::Rc;

use rhai::Engine;

use crate::script::errors::report::offset_of;
use crate::script::failure::Outcome;
use crate::script::internals::convert;
use crate::script::sources::{Place, Source, Unit};
use crate::script::syntax::lexer::{self, Piece, Token, text_at};
use crate::script::syntax::parse;
use crate::script::syntax::tree::Kind;

pub(super) struct WrittenClosure {
    /// The one that Rhai made up.
    pub name: String,
    /// The byte at which it starts.
    pub start: usize,
    pub captured: Vec<String>,
}

/// Rhai names a closure by its code and its position, so the unit is parsed just as it was when it ran.
pub(super) fn closures_in(unit: &Rc<Unit>, engine: &Engine) -> Outcome<Vec<WrittenClosure>> {
    let ast = parse::parse(engine, &("\n".repeat(unit.padding) + unit.source.code().0.as_str()))?;
    let mut found = Vec::new();
    convert::script(&ast).walk(&mut |node| {
        if let Kind::Closure { function, captured, original } = &node.kind
            && let Some(start) = offset_of(&Place { unit: unit.clone(), position: original.position() })
        {
            let captured = captured.iter().map(|name| name.text.to_string()).collect();
            found.push(WrittenClosure { name: function.to_string(), start, captured });
        }
    });
    Ok(found)
}

/// The bytes of the closure that starts at one.
pub(super) fn closure_at(code: &str, start: usize) -> Range<usize> {
    let (mut depth, mut end, mut is_in_parameters, mut follows_operand) = (0, 0, false, false);
    let mut is_in_or = false;
    for piece in lexer::pieces(&code[start..]) {
        depth += piece.token.nesting();
        if depth < 0 || depth == 0 && !is_in_parameters && [",", ";"].contains(&piece.text) {
            break;
        }
        let is_second_bar = std::mem::take(&mut is_in_or) && piece.start == end;
        if piece.text == "|" && !is_second_bar {
            is_in_or = follows_operand && !is_in_parameters;
            is_in_parameters = !is_in_parameters && !follows_operand;
        }
        follows_operand = match piece.token {
            Token::Symbol(_) => piece.token.nesting() < 0,
            _ => !["return", "throw"].contains(&piece.text),
        };
        end = piece.span().end;
    }
    start..start + end
}

/// The bytes of each function that has this name and so many parameters.
pub(super) fn functions_named(code: &str, name: &str, parameters: usize) -> Vec<Range<usize>> {
    let pieces: Vec<Piece<'_>> = lexer::pieces(code).collect();
    let function_at = |first: usize| {
        let after = |from: usize, text| Some(from + pieces[from..].iter().position(|own| own.text == text)?);
        let open = after(first, "(")?;
        let body = after(open, "{")?;
        let count = pieces[open..body].iter().filter(|piece| piece.token == Token::Name).count();
        let mut depth = 0;
        let last = pieces[body..].iter().find(|piece| {
            depth += piece.token.nesting();
            depth == 0
        })?;
        let is_private = text_at(&pieces, first.wrapping_sub(1)) == "private";
        (text_at(&pieces, open - 1) == name && count == parameters)
            .then(|| pieces[first - usize::from(is_private)].start..last.span().end)
    };
    (0..pieces.len()).filter(|&index| pieces[index].text == "fn").filter_map(function_at).collect()
}

/// The line and the column of a byte, as the user counts them.
pub(super) fn line_and_column(source: &Source, at: usize) -> (u32, u32) {
    let before = &source.text[..at];
    let column = before.rsplit('\n').next().unwrap_or_default().chars().count() + 1;
    ((source.first_line + before.matches('\n').count()) as u32, column as u32)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_closure_ends_where_rhai_ends_it() {
        for closure in [
            "|c| c.n",
            "|| 1",
            "|a, b| a || b | [1, 2][0]",
            "|c| |a, b| a || b",
            "|c| || c",
            "|c| return |a, b| a",
            "|c| if c { `,${c};` } else { \"}\" } // ,\n + 1",
        ] {
            for after in [", 2", "; x", ")", " }", " // done"] {
                let code = format!("f({closure}{after}");
                assert_eq!(&code[closure_at(&code, 2)], closure);
            }
        }
    }

    #[test]
    fn a_function_is_told_from_its_namesakes() {
        let code = "fn f() { 0 } private fn f(a) { #{b: a} } fn g(a) { f(a) } fn int.f(a,) { 2 }";
        let found: Vec<_> = functions_named(code, "f", 1).into_iter().map(|span| &code[span]).collect();
        assert_eq!(found, ["private fn f(a) { #{b: a} }", "fn int.f(a,) { 2 }"]);
    }
}
