//! Just enough of Rhai's syntax to colour code and find its names and brackets, however broken it is.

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

/// Every byte of the code is in one token. What stands in the `${...}` of a backtick string is code.
pub(crate) fn tokens(code: &str) -> impl Iterator<Item = (Range<usize>, Token)> {
    let (mut start, mut string_goes_on) = (0, false);
    // For each open brace, whether it is that of a `${`.
    let (mut braces, mut follows_text) = (Vec::new(), false);
    std::iter::from_fn(move || {
        let rest = &code[start..];
        let until = |stops: &dyn Fn(char) -> bool| rest.find(stops).unwrap_or(rest.len());
        let closed =
            |end: Option<usize>, token| end.map_or((rest.len(), Token::Unclosed), |end| (end, token));
        let (length, token) = match rest.chars().next()? {
            _ if std::mem::take(&mut string_goes_on) => closed(backtick_length(rest), Token::Text),
            '/' if rest.starts_with("//") => (until(&|c| c == '\n'), Token::Comment),
            '/' if rest.starts_with("/*") => closed(comment_length(rest), Token::Comment),
            '`' => closed(backtick_length(&rest[1..]).map(|length| length + 1), Token::Text),
            '#' => match until(&|c| c != '#') {
                marks if rest[marks..].starts_with('"') => closed(raw_length(rest, marks), Token::Text),
                marks => (marks, Token::Symbol('#')),
            },
            quote @ ('"' | '\'') => (quoted_length(rest, quote), Token::Text),
            first if is_in_name(first) => {
                (until(&|c| !is_in_name(c)), if first.is_ascii_digit() { Token::Number } else { Token::Name })
            }
            symbol => (symbol.len_utf8(), Token::Symbol(symbol)),
        };
        match token {
            Token::Symbol('{') => braces.push(follows_text),
            Token::Symbol('}') => string_goes_on = braces.pop() == Some(true),
            _ => {}
        }
        follows_text = token == Token::Text && rest[..length].ends_with('$');
        start += length;
        Some((start - length..start, token))
    })
}

pub(crate) fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Up to the closing backtick, or to the `$` of the next `${`.
fn backtick_length(text: &str) -> Option<usize> {
    let is_end = |&(at, mark): &(usize, &str)| {
        mark == "`" || (text[at..].starts_with("${") && !text[..at].ends_with('\\'))
    };
    text.match_indices(['`', '$']).find(is_end).map(|(at, _)| at + 1)
}

/// Block comments nest.
fn comment_length(text: &str) -> Option<usize> {
    let (mut at, mut depth) = (2, 1);
    while depth > 0 {
        (at, depth) = match text.as_bytes().get(at..at + 2)? {
            b"/*" => (at + 2, depth + 1),
            b"*/" => (at + 2, depth - 1),
            _ => (at + 1, depth),
        };
    }
    Some(at)
}

/// Of `#"..."#`, with this many marks.
fn raw_length(text: &str, marks: usize) -> Option<usize> {
    text[marks + 1..].find(&format!("\"{}", &text[..marks])).map(|at| at + 2 * (marks + 1))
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

/// A token that is neither a space nor a comment.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Piece<'a> {
    pub start: usize,
    pub text: &'a str,
    pub token: Token,
}

impl<'a> Piece<'a> {
    pub fn span(&self) -> Range<usize> {
        self.start..self.start + self.text.len()
    }

    /// What a string holds, if it is whole and has no escapes.
    pub fn plain_string(&self) -> Option<&'a str> {
        let inside = |quote| self.text.strip_prefix(quote)?.strip_suffix(quote);
        inside('"').filter(|text| !text.contains('\\')).or_else(|| inside('`'))
    }
}

pub(crate) fn pieces(code: &str) -> impl Iterator<Item = Piece<'_>> {
    tokens(code)
        .filter(|(_, token)| !matches!(token, Token::Comment | Token::Symbol(' ' | '\t' | '\r' | '\n')))
        .map(|(range, token)| Piece { start: range.start, text: &code[range], token })
}

/// The text of a piece, or nothing beyond the last.
pub(crate) fn text_at<'a>(pieces: &[Piece<'a>], index: usize) -> &'a str {
    pieces.get(index).map_or("", |piece| piece.text)
}

/// The token at an offset, or the whole of a path such as `shapes::row`.
#[cfg(feature = "cli")]
pub(crate) fn span_at(code: &str, at: usize) -> Range<usize> {
    let end_of = |start: usize| start + tokens(&code[start..]).next().map_or(0, |(range, _)| range.end);
    let start = code.floor_char_boundary(at);
    let mut end = end_of(start);
    while code[end..].starts_with("::") {
        end = end_of(end + 2);
    }
    start..end
}

/// Splits at the spaces and commas that are outside brackets and strings.
#[cfg(feature = "cli")]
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
#[cfg(feature = "cli")]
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_found_in_code_and_nowhere_else() {
        let code =
            r###"a /* x /* x */ x */ b `x ${c + `${ #{d: "}"} }` } \${x}` e ##"x"# x"## f "x\"" // x"###;
        let names: String =
            pieces(code).filter(|piece| piece.token == Token::Name).map(|piece| piece.text).collect();
        assert_eq!(names, "abcdef");
    }

    proptest::proptest! {
        #[test]
        fn tokens_cover_any_text(code in r#"[a1é`$#"'{}/*\\ \n]{0,30}"#) {
            assert_eq!(tokens(&code).map(|(range, _)| &code[range]).collect::<String>(), code);
        }
    }
}
