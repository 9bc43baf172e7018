//! Following Rhai's strings, comments and brackets a line at a time, without compiling anything.

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
enum Inside {
    #[default]
    Code,
    /// Block comments nest.
    Comment(usize),
    Backticks,
    Quotes(u8),
    /// `#"..."#`, with this many marks.
    Raw(usize),
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Scanner {
    inside: Inside,
    /// For each open bracket, whether it is the `${` of a backtick string.
    brackets: Vec<bool>,
    statement: Statement,
}

/// What the code outside all brackets still lacks. Where that is in doubt, it lacks nothing.
#[derive(Clone, Debug, Default)]
struct Statement {
    /// The last byte of the last token.
    last: u8,
    /// Whether something must follow that token.
    needs_more: bool,
    /// The blocks that `if`, `fn` and their like have yet to open.
    blocks: usize,
    /// Each `do` awaits a `while` or an `until`.
    conditions: usize,
}

impl Statement {
    fn read(&mut self, token: &[u8]) {
        self.needs_more = match token {
            [sign] => b"+-*/%&|^=<>.,:?!".contains(sign),
            b"else" | b"in" | b"as" | b"let" | b"const" | b"import" | b"export" | b"private" => true,
            b"while" | b"until" => true,
            _ => false,
        };
        match token {
            b";" => *self = Self::default(),
            b"{" if self.last != b'#' => self.blocks = self.blocks.saturating_sub(1),
            b"while" | b"until" if self.conditions > 0 => self.conditions -= 1,
            b"if" | b"while" | b"for" | b"loop" | b"switch" | b"fn" => self.blocks += 1,
            b"do" => self.conditions += 1,
            // The second is that of its `catch`.
            b"try" => self.blocks += 2,
            _ => {}
        }
        self.last = token[token.len() - 1];
    }
}

/// The length of the word or the number at the start. `1.` is a whole number, but `1..` is two tokens.
fn word_length(text: &[u8]) -> usize {
    let letters =
        |text: &[u8]| text.iter().take_while(|&&byte| byte.is_ascii_alphanumeric() || byte == b'_').count();
    let length = letters(text);
    match &text[length..] {
        [b'.', after @ ..] if text[0].is_ascii_digit() && !after.starts_with(b".") => {
            length + 1 + letters(after)
        }
        _ => length,
    }
}

/// What a line held, as offsets in bytes.
#[derive(Default)]
pub(crate) struct Scanned {
    /// Where its `//` comment starts.
    pub comment: Option<usize>,
    /// The first bracket that was nested too deeply.
    pub too_deep: Option<usize>,
    /// It ended inside quotes: after a backslash, or by mistake.
    pub ends_in_quotes: bool,
}

impl Scanner {
    /// Reads one line, without its end.
    pub fn scan(&mut self, line: &str, max_depth: usize) -> Scanned {
        let (mut rest, mut scanned) = (line.as_bytes(), Scanned::default());
        let marks = |text: &[u8]| text.iter().take_while(|&&byte| byte == b'#').count();
        while let Some(&byte) = rest.first() {
            let at = line.len() - rest.len();
            let is_outermost = self.inside == Inside::Code && self.brackets.is_empty();
            let (length, inside) = match (self.inside, rest) {
                (Inside::Code, [b'/', b'/', ..]) => return Scanned { comment: Some(at), ..scanned },
                (Inside::Code, [b'/', b'*', ..]) => (2, Inside::Comment(1)),
                (Inside::Code, [b'`', ..]) => (1, Inside::Backticks),
                (Inside::Code, [b'"' | b'\'', ..]) => (1, Inside::Quotes(byte)),
                (Inside::Code, [b'#', ..]) => match marks(rest) {
                    count if rest.get(count) == Some(&b'"') => (count + 1, Inside::Raw(count)),
                    count => (count, Inside::Code),
                },
                (Inside::Code, [b'(' | b'[' | b'{', ..]) => {
                    self.brackets.push(false);
                    (1, Inside::Code)
                }
                (Inside::Code, [b')' | b']' | b'}', ..]) => {
                    (1, if self.brackets.pop() == Some(true) { Inside::Backticks } else { Inside::Code })
                }
                // A range needs no end.
                (Inside::Code, [b'.', b'.', ..]) => (2, Inside::Code),
                (Inside::Code, _) => (word_length(rest).max(1), Inside::Code),
                (Inside::Comment(depth), [b'/', b'*', ..]) => (2, Inside::Comment(depth + 1)),
                (Inside::Comment(1), [b'*', b'/', ..]) => (2, Inside::Code),
                (Inside::Comment(depth), [b'*', b'/', ..]) => (2, Inside::Comment(depth - 1)),
                (Inside::Backticks, [b'\\', b'$', b'{', ..]) => (3, Inside::Backticks),
                (Inside::Backticks, [b'$', b'{', ..]) => {
                    self.brackets.push(true);
                    (2, Inside::Code)
                }
                (Inside::Backticks, [b'`', ..]) => (1, Inside::Code),
                // The string goes on in the next line.
                (Inside::Quotes(_), [b'\\'] | [b'\\', b'\r']) => {
                    return Scanned { ends_in_quotes: true, ..scanned };
                }
                (Inside::Quotes(_), [b'\\', ..]) => (2, self.inside),
                (Inside::Quotes(quote), _) if byte == quote => (1, Inside::Code),
                (Inside::Raw(count), [b'"', after @ ..]) if marks(after) >= count => {
                    (count + 1, Inside::Code)
                }
                _ => (1, self.inside),
            };
            if is_outermost && !matches!(inside, Inside::Comment(_)) && !byte.is_ascii_whitespace() {
                self.statement.read(&rest[..length]);
            }
            if self.brackets.len() > max_depth {
                scanned.too_deep.get_or_insert(at);
            }
            (rest, self.inside) = (&rest[length..], inside);
        }
        if matches!(self.inside, Inside::Quotes(_)) {
            (self.inside, scanned.ends_in_quotes) = (Inside::Code, true);
        }
        scanned
    }

    /// Whether the end of the last line is part of a string.
    pub fn is_in_string(&self) -> bool {
        matches!(self.inside, Inside::Backticks | Inside::Quotes(_) | Inside::Raw(_))
    }

    /// Whether a string or a comment goes on in the next line.
    #[cfg(feature = "cli")]
    pub fn is_in_text(&self) -> bool {
        self.inside != Inside::Code || self.brackets.contains(&true)
    }

    /// Whether the code so far cannot be whole: something is open, or its last statement lacks a part.
    #[cfg(feature = "cli")]
    pub fn is_open(&self) -> bool {
        let Statement { needs_more, blocks, conditions, .. } = self.statement;
        self.inside != Inside::Code || !self.brackets.is_empty() || needs_more || blocks + conditions > 0
    }
}

#[cfg(all(test, feature = "cli"))]
mod tests {
    use super::*;

    #[test]
    fn it_is_open_just_until_rhai_can_compile_it() {
        let engine = rhai::Engine::new();
        for code in [
            "[1, // ]\n2]",
            "f(\")\", ')', \"\\\"(\",\n'\\'')",
            "/* /* */ (\n*/ 1",
            "`a ${ [1, `}`,\n2] }\n( `` \\${ `",
            "##\"a\"# (\n\"##",
            "\"a\\\n(\"",
            "#{a: 1,\nb: 2} +\n// c\n#{}",
            "a1.\nb?.\nc ??\n!\nd::\ne in\nf + 1.5.\nabs() + 1. ",
            "if a\n&& #{} == b\n{} else\nif c\n{} else\n{}",
            "let\nf = |a,\nb| switch a\n.b()\n{}",
            "private\nfn\nf()\n// c\n{ if a {} }",
            "for a\nin 0..9\n{}",
            "do {}\n\nwhile\na",
            "try {}\ncatch (e)\n{}",
            "import\n\"a\" as\nelse_if",
        ] {
            let (mut scanner, count) = (Scanner::default(), code.lines().count());
            for (index, line) in code.lines().enumerate() {
                scanner.scan(line, usize::MAX);
                assert_eq!(scanner.is_open(), index + 1 < count, "{code}");
            }
            engine.compile(code).unwrap();
        }
    }
}
