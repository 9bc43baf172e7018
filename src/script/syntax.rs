//! Just enough of Rhai's syntax to colour a line and find its brackets, however broken it is.

use std::ops::Range;

pub(crate) const KEYWORDS: [&str; 24] = [
    "let", "const", "fn", "if", "else", "switch", "for", "in", "while", "loop", "do", "until", "break",
    "continue", "return", "throw", "try", "catch", "import", "export", "as", "true", "false", "this",
];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Token {
    Name,
    Number,
    Text,
    Comment,
    /// A backtick string or a block comment that goes on to the next line.
    Unclosed,
    Symbol(char),
}

pub(crate) fn tokens(code: &str) -> impl Iterator<Item = (Range<usize>, Token)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = &code[start..];
        let until = |stops: &dyn Fn(char) -> bool| rest.find(stops).unwrap_or(rest.len());
        let closed =
            |end: Option<usize>, token| end.map_or((rest.len(), Token::Unclosed), |end| (end, token));
        let (length, token) = match rest.chars().next()? {
            '/' if rest.starts_with("//") => (until(&|c| c == '\n'), Token::Comment),
            '/' if rest.starts_with("/*") => closed(rest[2..].find("*/").map(|at| at + 4), Token::Comment),
            '`' => closed(rest[1..].find('`').map(|at| at + 2), Token::Text),
            quote @ ('"' | '\'') => (quoted_length(rest, quote), Token::Text),
            first if first.is_alphanumeric() || first == '_' => (
                until(&|c| !c.is_alphanumeric() && c != '_'),
                if first.is_ascii_digit() { Token::Number } else { Token::Name },
            ),
            symbol => (symbol.len_utf8(), Token::Symbol(symbol)),
        };
        start += length;
        Some((start - length..start, token))
    })
}

fn quoted_length(text: &str, quote: char) -> usize {
    let mut is_escaped = false;
    let mut is_end = |c: char| {
        let ends = !is_escaped && (c == quote || c == '\n');
        is_escaped = c == '\\' && !is_escaped;
        ends
    };
    text.char_indices().skip(1).find(|&(_, c)| is_end(c)).map_or(text.len(), |(at, _)| at + 1)
}

/// Splits at the spaces and commas that are outside brackets and strings.
pub(crate) fn words(code: &str) -> Vec<&str> {
    let (mut words, mut start, mut depth) = (Vec::new(), 0, 0);
    for (range, token) in tokens(code) {
        match token {
            Token::Symbol('(' | '[' | '{') => depth += 1,
            Token::Symbol(')' | ']' | '}') => depth -= 1,
            Token::Symbol(' ' | ',') if depth == 0 => {
                words.push(&code[std::mem::replace(&mut start, range.end)..range.start])
            }
            _ => {}
        }
    }
    words.push(&code[start..]);
    words.retain(|word| !word.is_empty());
    words
}

/// The name of the innermost call that is still open at the end of the code.
pub(crate) fn open_call(code: &str) -> Option<&str> {
    let (mut calls, mut name) = (Vec::new(), None);
    for (range, token) in tokens(code) {
        match token {
            Token::Symbol('(') => calls.push(name),
            Token::Symbol(')') => drop(calls.pop()),
            _ => {}
        }
        name = (token == Token::Name).then(|| &code[range]);
    }
    calls.into_iter().flatten().next_back()
}
