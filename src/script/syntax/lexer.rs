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

impl Token {
    /// 1 for an opening bracket of any kind, and -1 for a closing one.
    pub(in crate::script) fn nesting(self) -> isize {
        match self {
            Self::Symbol('(' | '[' | '{') => 1,
            Self::Symbol(')' | ']' | '}') => -1,
            _ => 0,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Inside {
    #[default]
    Code,
    /// Block comments nest.
    Comment(usize),
    Backticks,
    Quotes(u8),
    /// `#"..."#`, with this many marks.
    Raw(usize),
}

/// It can be given a text in parts, each of whole lines.
#[derive(Clone, Debug, Default)]
pub(super) struct Lexer {
    pub inside: Inside,
    /// For each open brace, whether it is that of a `${`.
    pub braces: Vec<bool>,
    follows_dollar: bool,
}

/// Every byte of the code is in one token. What stands in the `${...}` of a backtick string is code.
pub(crate) fn tokens(code: &str) -> impl Iterator<Item = (Range<usize>, Token)> {
    let (mut lexer, mut start) = (Lexer::default(), 0);
    std::iter::from_fn(move || lexer.next(code, &mut start))
}

pub(crate) fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Unlike an operator, or the name that Rhai makes up for a closure.
pub(crate) fn is_name(text: &str) -> bool {
    text.chars().all(is_in_name) && text.starts_with(|first: char| !first.is_ascii_digit())
}

impl Lexer {
    pub fn tokens(&mut self, lines: &str) -> impl Iterator<Item = (Range<usize>, Token)> {
        let mut start = 0;
        std::iter::from_fn(move || self.next(lines, &mut start))
    }

    fn next(&mut self, code: &str, start: &mut usize) -> Option<(Range<usize>, Token)> {
        let rest = &code[*start..];
        let until = |stops: fn(char) -> bool| rest.find(stops).unwrap_or(rest.len());
        let (length, token) = match rest.chars().next()? {
            _ if self.inside != Inside::Code => self.enclosed(self.inside, rest, 0),
            '/' if rest.starts_with("//") => (until(|c| c == '\n'), Token::Comment),
            '/' if rest.starts_with("/*") => self.enclosed(Inside::Comment(1), rest, 2),
            '`' => self.enclosed(Inside::Backticks, rest, 1),
            quote @ ('"' | '\'') => self.enclosed(Inside::Quotes(quote as u8), rest, 1),
            '#' => match until(|c| c != '#') {
                marks if rest[marks..].starts_with('"') => self.enclosed(Inside::Raw(marks), rest, marks + 1),
                marks => (marks, Token::Symbol('#')),
            },
            '0'..='9' => (number_length(rest), Token::Number),
            first if is_in_name(first) => (until(|c| !is_in_name(c)), Token::Name),
            symbol => {
                match symbol {
                    '{' => self.braces.push(std::mem::take(&mut self.follows_dollar)),
                    '}' if self.braces.pop() == Some(true) => self.inside = Inside::Backticks,
                    _ => {}
                }
                (symbol.len_utf8(), Token::Symbol(symbol))
            }
        };
        *start += length;
        Some((*start - length..*start, token))
    }

    /// A string or a comment, whose content starts `at` a byte of the text.
    fn enclosed(&mut self, inside: Inside, text: &str, mut at: usize) -> (usize, Token) {
        let marks = |text: &[u8]| text.iter().take_while(|&&byte| byte == b'#').count();
        self.inside = inside;
        while self.inside != Inside::Code && at < text.len() {
            let (length, next) = match (self.inside, &text.as_bytes()[at..]) {
                (Inside::Comment(depth), [b'/', b'*', ..]) => (2, Inside::Comment(depth + 1)),
                (Inside::Comment(1), [b'*', b'/', ..]) => (2, Inside::Code),
                (Inside::Comment(depth), [b'*', b'/', ..]) => (2, Inside::Comment(depth - 1)),
                (Inside::Backticks, [b'\\', b'$', ..]) => (2, self.inside),
                (Inside::Backticks, [b'$', b'{', ..]) => {
                    self.follows_dollar = true;
                    (1, Inside::Code)
                }
                (Inside::Backticks, [b'`', ..]) => (1, Inside::Code),
                (Inside::Quotes(_), [b'\\', b'\r', b'\n', ..]) => (3, self.inside),
                (Inside::Quotes(_), [b'\\', _, ..]) => (2, self.inside),
                (Inside::Quotes(quote), [byte, ..]) if [quote, b'\n'].contains(byte) => (1, Inside::Code),
                (Inside::Raw(count), [b'"', after @ ..]) if marks(after) >= count => {
                    (count + 1, Inside::Code)
                }
                _ => (1, self.inside),
            };
            (at, self.inside) = (at + length, next);
        }
        match (inside, self.inside) {
            (Inside::Comment(_), Inside::Code) => (at, Token::Comment),
            (_, Inside::Code | Inside::Quotes(_)) => (at, Token::Text),
            _ => (at, Token::Unclosed),
        }
    }
}

/// `1.` and `1.5e-3` are one token each, but `1..` and `1.max` are more.
fn number_length(text: &str) -> usize {
    let word_end = |start: usize| text[start..].find(|c| !is_in_name(c)).map_or(text.len(), |at| start + at);
    let mut end = word_end(0);
    if text[end..]
        .strip_prefix('.')
        .is_some_and(|after| !after.starts_with(|c: char| c == '.' || c.is_alphabetic()))
    {
        end = word_end(end + 1);
    }
    let has_exponent =
        text[..end].ends_with('e') && !text.starts_with("0x") && text[end..].starts_with(['+', '-']);
    if has_exponent { word_end(end + 1) } else { end }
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
pub(crate) fn words(code: &str) -> Vec<&str> {
    let (mut words, mut start, mut depth) = (Vec::new(), 0, 0);
    for (range, token) in tokens(code) {
        depth += token.nesting();
        if depth == 0 && matches!(token, Token::Symbol(' ' | ',')) {
            words.push(&code[std::mem::replace(&mut start, range.end)..range.start]);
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
