//! [`Completeness`]: whether code that is typed a line at a time can be whole yet.

use super::lexer::{Inside, Lexer, Token};

/// Where it is in doubt, the code lacks nothing.
#[derive(Clone, Debug, Default)]
pub(crate) struct Completeness {
    lexer: Lexer,
    open_brackets: usize,
    statement: Statement,
}

/// What the code outside all brackets still lacks.
#[derive(Clone, Debug, Default)]
struct Statement {
    last: Option<Token>,
    /// Whether something must follow the last token.
    needs_more: bool,
    /// The blocks that `if`, `fn` and their like have yet to open.
    blocks: usize,
    /// Each `do` awaits a `while` or an `until`.
    conditions: usize,
}

impl Statement {
    fn read(&mut self, token: Token, text: &str) {
        self.needs_more = match token {
            // A range needs no end.
            Token::Symbol('.') => self.last != Some(token),
            Token::Symbol(sign) => "+-*/%&|^=<>,:?!".contains(sign),
            _ => ["else", "in", "as", "let", "const", "import", "export", "private", "while", "until"]
                .contains(&text),
        };
        match text {
            ";" => *self = Self::default(),
            "{" if self.last != Some(Token::Symbol('#')) => self.blocks = self.blocks.saturating_sub(1),
            "while" | "until" if self.conditions > 0 => self.conditions -= 1,
            "if" | "while" | "for" | "loop" | "switch" | "fn" => self.blocks += 1,
            "do" => self.conditions += 1,
            // The second is that of its `catch`.
            "try" => self.blocks += 2,
            _ => {}
        }
        self.last = Some(token);
    }
}

impl Completeness {
    /// Reads one or more lines, without the end of the last.
    pub fn read(&mut self, lines: &str) {
        let lines = format!("{lines}\n");
        for (range, token) in self.lexer.tokens(&lines) {
            // The brace of a `${` opens no block.
            let follows_dollar = lines[..range.start].ends_with('$');
            let is_code =
                !matches!(token, Token::Comment | Token::Unclosed | Token::Symbol(' ' | '\t' | '\r' | '\n'));
            if self.open_brackets == 0 && is_code && !follows_dollar {
                self.statement.read(token, &lines[range]);
            }
            self.open_brackets = self.open_brackets.saturating_add_signed(token.nesting());
        }
    }

    /// Whether a string or a comment goes on in the next line.
    pub fn is_in_text(&self) -> bool {
        self.lexer.inside != Inside::Code || self.lexer.braces.contains(&true)
    }

    /// Whether the code so far cannot be whole: something is open, or its last statement lacks a part.
    pub fn is_open(&self) -> bool {
        let Statement { needs_more, blocks, conditions, .. } = self.statement;
        self.is_in_text() || self.open_brackets > 0 || needs_more || blocks + conditions > 0
    }
}

#[cfg(test)]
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
            let (mut typed, count) = (Completeness::default(), code.lines().count());
            for (index, line) in code.lines().enumerate() {
                typed.read(line);
                assert_eq!(typed.is_open(), index + 1 < count, "{code}");
            }
            engine.compile(code).unwrap();
        }
    }
}
