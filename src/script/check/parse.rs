//! Parsing past syntax errors. Rhai stops at the first, so the text is mended there and parsed again.

use std::collections::HashSet;
use std::ops::Range;
use std::rc::Rc;

use rhai::{Engine, EvalAltResult, ParseErrorType, Position};

use crate::script::errors::report::offset_of;
use crate::script::errors::{Mistake, syntax_mistake};
use crate::script::internals::convert;
use crate::script::sources::origins::Origins;
use crate::script::sources::{Place, Source, Unit};
use crate::script::syntax::tree::Script;
use crate::script::syntax::{self, Piece, Token};

/// Each attempt parses the whole text.
const MAX_ATTEMPTS: usize = 50;

pub(super) struct Parsed {
    pub script: Script,
    /// The mended text. All its bytes stand where they stood.
    unit: Rc<Unit>,
    /// The names in the lines that were blanked, which may have defined them.
    pub blanked_names: HashSet<String>,
}

impl Parsed {
    pub fn offset(&self, position: Position) -> usize {
        offset(&self.unit, position)
    }
}

fn offset(unit: &Rc<Unit>, position: Position) -> usize {
    offset_of(&Place { unit: unit.clone(), position }).unwrap_or(unit.source.text.len())
}

/// Also returns the syntax errors, each with its offset.
pub(super) fn parse(engine: &Engine, code: &str) -> (Option<Parsed>, Vec<(usize, Mistake)>) {
    let (mut text, mut errors, mut blanked_names) = (code.to_owned(), Vec::new(), HashSet::new());
    // An error at the first token after a blanked part may be the fault of the blanking.
    let mut after_blanks = Vec::new();
    for _ in 0..MAX_ATTEMPTS {
        let Ok((unit, compiled)) = Origins::default().place(Source::typed("", &text), "", None) else {
            break;
        };
        let (error, at) = match syntax::parse::parse(engine, &compiled).map_err(|error| *error) {
            Ok(ast) => return (Some(Parsed { script: convert::script(&ast), unit, blanked_names }), errors),
            Err(EvalAltResult::ErrorParsing(error, position)) => (error, offset(&unit, position)),
            Err(_) => break,
        };
        if !after_blanks.contains(&at) && errors.iter().all(|(earlier, _)| *earlier != at) {
            errors.push((at, syntax_mistake(&error, &text, at)));
        }
        let pieces: Vec<_> = syntax::pieces(&text).collect();
        let (span, filling) = match mend(code, &pieces, &error, at) {
            Some(Mending::Semicolon(at)) => (at..at + 1, ";".into()),
            Some(Mending::Blank(blanked)) => {
                let names = pieces[blanked.clone()].iter().filter(|piece| piece.token == Token::Name);
                blanked_names.extend(names.map(|piece| piece.text.to_owned()));
                after_blanks.extend(pieces.get(blanked.end).map(|piece| piece.start));
                let span = pieces[blanked.start].start..pieces[blanked.end - 1].span().end;
                let blanks = text[span.clone()].bytes().map(|byte| if byte == b'\n' { '\n' } else { ' ' });
                (span, blanks.collect::<String>())
            }
            None => break,
        };
        text.replace_range(span, &filling);
    }
    (None, errors)
}

enum Mending {
    /// In place of the white space at an offset.
    Semicolon(usize),
    /// A range of the pieces.
    Blank(Range<usize>),
}

/// `pieces` are of the mended text. Lines are those of the `code`, since a semicolon may stand for a line's end.
fn mend(code: &str, pieces: &[Piece<'_>], error: &ParseErrorType, at: usize) -> Option<Mending> {
    let starts_line = |index: usize| {
        index == 0
            || pieces.get(index).is_none_or(|piece| {
                code.as_bytes()[pieces[index - 1].span().end - 1..piece.start].contains(&b'\n')
            })
    };
    let mut index = pieces.iter().position(|piece| piece.span().end > at).or(pieces.len().checked_sub(1))?;
    match error {
        ParseErrorType::ExprTooDeep | ParseErrorType::WrongFnDefinition => return None,
        ParseErrorType::MissingToken(token, _) if token == "}" && at >= pieces[index].span().end => {
            return None;
        }
        // The fault is then in the line before.
        ParseErrorType::MissingToken(token, _)
            if index > 0 && starts_line(index) && ![";", "{", "}", ","].contains(&pieces[index - 1].text) =>
        {
            let end = pieces[index - 1].span().end;
            if token == ";" && code[end..].starts_with([' ', '\t', '\n']) {
                return Some(Mending::Semicolon(end));
            }
            index -= 1;
        }
        _ => {}
    }
    // Whole lines, and as many more as it takes for their braces to pair up.
    let (mut start, mut end) = (index, index + 1);
    let (mut unopened, mut unclosed) =
        (usize::from(pieces[index].text == "}"), usize::from(pieces[index].text == "{"));
    let count = |piece: &Piece<'_>, [own, other]: [&str; 2], needed: &mut usize, spare: &mut usize| {
        match piece.text {
            text if text == own => *needed += 1,
            text if text == other && *needed > 0 => *needed -= 1,
            text if text == other => *spare += 1,
            _ => {}
        }
    };
    loop {
        if unopened > 0 || !starts_line(start) {
            start = start.checked_sub(1)?;
            count(&pieces[start], ["}", "{"], &mut unopened, &mut unclosed);
        } else if unclosed > 0 || !starts_line(end) {
            count(pieces.get(end)?, ["{", "}"], &mut unclosed, &mut unopened);
            end += 1;
        } else {
            return Some(Mending::Blank(start..end));
        }
    }
}
