//! Parsing, within Rhai's 65,535 line numbers and a depth of nesting that a user can count.

use rhai::{AST, Engine, EvalAltResult, LexError, ParseError, ParseErrorType, Position};

use super::lexer::{self, Inside, Lexer, Token};
use super::refusals;
use crate::budget;
use crate::script::internals::convert;

/// How deep brackets of all kinds may nest.
pub(in crate::script) const MAX_DEPTH: usize = 1000;
/// Rhai's own count goes up by several for each bracket, and also along a chain of operators.
pub(in crate::script) const MAX_PARSER_DEPTH: usize = 8 * MAX_DEPTH;
/// Rhai counts lines and columns in 16 bits, and gives all later ones this number.
pub(in crate::script) const MAX_LINE: usize = u16::MAX as usize;

/// Joined lines are about this long, so that the largest script has some thousands of them.
const JOINED_BYTES: usize = 4096;
/// Rhai's parser searches all earlier variables for each new one, so it is given this many at a time.
const VARIABLES_IN_PART: usize = 1000;

/// The script as it was written.
pub(in crate::script) fn parse(engine: &Engine, code: &str) -> Result<AST, Box<EvalAltResult>> {
    let refused = |(position, message)| {
        ParseError(ParseErrorType::BadInput(LexError::Runtime(message)).into(), position)
    };
    let ast = parse_in_parts(engine, code, &part_ends(code)?).map_err(|error| at_next_token(error, code))?;
    let power = refusals::negated_power(code).map(|(at, message)| (position_at(code, at), message));
    // The other refusals are all about closures, which are functions.
    match power.or_else(|| ast.has_functions().then(|| refusals::in_script(&convert::script(&ast)))?) {
        Some(refusal) => Err(refused(refusal).into()),
        None => Ok(ast),
    }
}

/// Whether the only thing wrong with the code may be that more is to come.
pub(crate) fn is_cut_short(engine: &Engine, code: String) -> bool {
    // The error is then on a line after the last one.
    let code = join_lines(code).0 + "\n ";
    let lines = code.matches('\n').count();
    engine.compile(&code).is_err_and(|error| at_next_token(error, &code).1.line() > Some(lines))
}

/// Where the code can be cut between statements, and its end. Also refuses brackets that nest too deep.
fn part_ends(code: &str) -> Result<Vec<usize>, Box<EvalAltResult>> {
    let (mut ends, mut depth, mut variables, mut last) = (Vec::new(), 0usize, 0, "");
    for piece in lexer::pieces(code) {
        budget::check()?;
        depth = depth.saturating_add_signed(piece.token.nesting());
        if depth > MAX_DEPTH {
            return Err(ParseError(ParseErrorType::ExprTooDeep.into(), position_at(code, piece.start)).into());
        }
        if depth == 0 && last == ";" && ["let", "const"].contains(&piece.text) {
            variables += 1;
            ends.extend((variables % VARIABLES_IN_PART == 0).then_some(piece.start));
        }
        last = piece.text;
    }
    ends.push(code.len());
    Ok(ends)
}

/// Each part is moved to where it stands in the whole.
fn parse_in_parts(engine: &Engine, code: &str, ends: &[usize]) -> Result<AST, ParseError> {
    let (mut whole, mut start, mut padding) = (engine.compile(&code[..ends[0]])?, 0, String::new());
    for part in ends.windows(2) {
        for (index, line) in code[start..part[0]].split('\n').enumerate() {
            if index > 0 {
                padding.truncate(padding.trim_end_matches(' ').len());
                padding.push('\n');
            }
            padding.extend(line.chars().map(|_| ' '));
        }
        padding.truncate(padding.trim_end_matches(' ').len() + MAX_LINE);
        start = part[0];
        let ast = engine.compile(padding.clone() + &code[start..part[1]])?;
        let is_defined = |new: rhai::ScriptFnMetadata<'_>| {
            whole.iter_functions().any(|old| old == new && !new.name.starts_with("anon$"))
        };
        if ast.iter_functions().any(is_defined) {
            // Rhai reports a function that is defined twice only if it sees both.
            return engine.compile(code);
        }
        whole.combine(ast);
    }
    Ok(whole)
}

/// Rhai puts an error just after the last good token, and a reader looks for it at the first bad one.
fn at_next_token(ParseError(error, position): ParseError, code: &str) -> ParseError {
    let (Some(line @ ..MAX_LINE), Some(column @ ..MAX_LINE), false) =
        (position.line(), position.position(), matches!(*error, ParseErrorType::BadInput(_)))
    else {
        return ParseError(error, position);
    };
    let start: usize = code.split_inclusive('\n').take(line - 1).map(str::len).sum();
    let at = code[start..].char_indices().nth(column - 1).map_or(code.len(), |(at, _)| start + at);
    let next = lexer::pieces(&code[at..]).next().map_or(code.len(), |piece| at + piece.start);
    ParseError(error, position_at(code, next))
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
pub(in crate::script) fn join_lines(code: String) -> (String, Vec<usize>) {
    let count = memchr::memchr_iter(b'\n', code.as_bytes()).count() + 1;
    if count < MAX_LINE / 2 {
        return (code, Vec::new());
    }
    let (mut lexer, mut joined, mut starts) = (Lexer::default(), String::with_capacity(code.len()), vec![0]);
    let (mut length, mut is_in_string) = (0, false);
    for (index, line) in code.split('\n').enumerate() {
        let (ended, mut comment, mut last) = (format!("{line}\n"), line.len(), Token::Comment);
        let starts_in_comment = matches!(lexer.inside, Inside::Comment(_));
        for (range, token) in lexer.tokens(&ended) {
            if token == Token::Comment
                && ended[range.clone()].starts_with("//")
                && !(starts_in_comment && range.start == 0)
            {
                comment = range.start;
            }
            last = token;
        }
        // After a backslash Rhai drops indentation up to the opening quote's column, which must not move.
        let ends_in_quotes = last == Token::Text;
        if index > 0 && (is_in_string || ends_in_quotes || length + line.len() > JOINED_BYTES) {
            joined.push('\n');
            starts.push(index);
            length = 0;
        } else if index > 0 {
            joined.push(' ');
        }
        joined.push_str(&line[..comment]);
        joined.extend(line[comment..].chars().map(|_| ' '));
        length += line.len() + 1;
        is_in_string = ends_in_quotes || matches!(lexer.inside, Inside::Backticks | Inside::Raw(_));
    }
    starts.push(count);
    (joined, starts)
}
