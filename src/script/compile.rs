//! Compiling, within Rhai's 65,535 line numbers and a depth of nesting that a user can count.

use rhai::{AST, Engine, EvalAltResult, ParseError, ParseErrorType, Position};

use super::scanner::Scanner;
use super::sources::MAX_LINE;
use super::{internals, syntax};
use crate::budget;

/// How deep brackets of all kinds may nest.
pub(super) const MAX_DEPTH: usize = 1000;
/// Rhai's own count goes up by several for each bracket, and also along a chain of operators.
pub(super) const MAX_PARSER_DEPTH: usize = 8 * MAX_DEPTH;

/// Joined lines are about this long, so that the largest script has some thousands of them.
const JOINED_BYTES: usize = 4096;

/// The script as it is to be run.
pub(super) fn compile(engine: &Engine, code: &str) -> Result<AST, Box<EvalAltResult>> {
    parse(engine, code).map(|parsed| internals::rewrite(&parsed))
}

/// The script as it was written.
pub(super) fn parse(engine: &Engine, code: &str) -> Result<AST, Box<EvalAltResult>> {
    let mut scanner = Scanner::default();
    for (index, line) in code.split('\n').enumerate() {
        budget::check()?;
        if let Some(at) = scanner.scan(line, MAX_DEPTH).too_deep {
            let [line, column] =
                [index, line[..at].chars().count()].map(|count| u16::try_from(count + 1).unwrap_or(u16::MAX));
            return Err(EvalAltResult::ErrorParsing(
                ParseErrorType::ExprTooDeep,
                Position::new(line, column),
            )
            .into());
        }
    }
    engine.compile(code).map_err(|error| at_next_token(error, code).into())
}

/// Rhai puts an error just after the last good token, and a reader looks for it at the first bad one.
fn at_next_token(ParseError(error, position): ParseError, code: &str) -> ParseError {
    let (Some(line), false) = (position.line(), matches!(*error, ParseErrorType::BadInput(_))) else {
        return ParseError(error, position);
    };
    let start: usize = code.split_inclusive('\n').take(line - 1).map(str::len).sum();
    let column = position.position().unwrap_or(1);
    let at = code[start..].char_indices().nth(column - 1).map_or(code.len(), |(at, _)| start + at);
    let next = syntax::pieces(&code[at..]).next().map_or(code.len(), |piece| at + piece.start);
    ParseError(error, if line == MAX_LINE || column == MAX_LINE { position } else { position_at(code, next) })
}

fn position_at(code: &str, at: usize) -> Position {
    let before = &code[..at];
    let counts =
        [before.matches('\n').count(), before.rsplit('\n').next().unwrap_or_default().chars().count()];
    let [line, column] = counts.map(|count| u16::try_from(count + 1).unwrap_or(u16::MAX));
    Position::new(line, column)
}

/// Joins the lines of a long script, so that Rhai can number them. Every character keeps its offset.
///
/// Also returns the index of the first line in each joined one, and then the number of lines; or
/// nothing, if the script is short enough as it is.
pub(crate) fn join_lines(code: String) -> (String, Vec<usize>) {
    let count = memchr::memchr_iter(b'\n', code.as_bytes()).count() + 1;
    if count < MAX_LINE / 2 {
        return (code, Vec::new());
    }
    let (mut scanner, mut joined, mut starts) =
        (Scanner::default(), String::with_capacity(code.len()), vec![0]);
    let (mut length, mut is_in_string) = (0, false);
    for (index, line) in code.split('\n').enumerate() {
        let scanned = scanner.scan(line, usize::MAX);
        // After a backslash Rhai drops indentation up to the opening quote's column, which must not move.
        if index > 0 && (is_in_string || scanned.ends_in_quotes || length + line.len() > JOINED_BYTES) {
            joined.push('\n');
            starts.push(index);
            length = 0;
        } else if index > 0 {
            joined.push(' ');
        }
        let (kept, comment) = line.split_at(scanned.comment.unwrap_or(line.len()));
        joined.push_str(kept);
        joined.extend(comment.chars().map(|_| ' '));
        (length, is_in_string) = (length + line.len() + 1, scanner.is_in_string() || scanned.ends_in_quotes);
    }
    starts.push(count);
    (joined, starts)
}
