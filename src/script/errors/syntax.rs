//! Syntax errors, and the habits from other languages and from word processors that cause them.

use rhai::{LexError, ParseErrorType};

use super::guesses;
use super::mistake::{CONDITION, Mistake, sentence};
use crate::script::reference;
use crate::script::syntax::parse;
use crate::script::syntax::{self, KEYWORDS, Piece, Token};
use crate::text::{excerpt, near_miss};

const BRACES: &str = "a block goes in braces, as in `if n > 3 { ... }`";
const CLOSURE: &str = "a closure is written `|x| x + 1`";
const CURLY: &str = "these are curly quotes; a string goes in straight ones, as in \"glider\"";
const BACKTICKS: &str = "values go into text between backticks: `n is ${n}`";
const FOR: &str = "a loop is written `for i in 0..10 { ... }` or `for item in items { ... }`";
const IMPORT: &str =
    "a file is imported with `import \"name\" as name;`, and what is built in needs no import";
const LET: &str = "a variable starts with `let` alone, as in `let n = 1;`";
const MAP: &str = "a map starts with `#{`, as in #{x: 1, y: 2}";
const SWITCH: &str = "a choice is written `switch n { 1 => \"one\", _ => \"many\" }`";
pub(super) const NOTHING: &str = "\"nothing\" is written `()`";

/// Words of other languages. They count where the error is at one, or just after it.
const WORDS: [(&[&str], &str); 16] = [
    (&["and", "AND"], "\"and\" is written `&&`"),
    (&["or", "OR"], "\"or\" is written `||`"),
    (&["not", "NOT"], "\"not\" is written `!`, as in `!done` or `x !in items`"),
    (&["is"], "values are compared with `==` and `!=`"),
    (&["mod"], "a remainder is written `%`"),
    (&["def", "function", "func"], "a function starts with `fn`, as in `fn twice(n) { 2 * n }`"),
    (&["lambda"], CLOSURE),
    (&["var", "local", "mut", "int", "float", "double", "auto"], LET),
    (&["null", "nil"], NOTHING),
    (&["then", "begin"], BRACES),
    (&["match", "case", "default"], SWITCH),
    (&["except", "finally"], "errors are caught with `try { ... } catch (error) { ... }`"),
    (&["raise"], "an error is raised with `throw \"text\";`"),
    (&["class", "struct", "new"], "there are no classes; keep values together in a map, as in #{x: 1, y: 2}"),
    (&["from", "use", "require"], IMPORT),
    (&["of", "foreach"], FOR),
];

/// Signs of other languages and of word processors. They count where the error is at one.
const SIGNS: [(&[&str], &str); 14] = [
    (&["“", "”", "„", "‘", "’", "«", "»"], CURLY),
    (&["–", "—", "−"], "this dash is not a minus sign; type `-`"),
    (&["\u{a0}", "\u{200b}", "\u{202f}", "\u{feff}"], "this is not an ordinary space; type it again"),
    (&["×", "÷", "≤", "≥", "≠", "…"], "type plain signs: `*`, `/`, `<=`, `>=`, `!=` and `..`"),
    (&["++"], "to add one, write `n += 1`"),
    (&["--"], "to take one away, write `n -= 1`; a comment starts with //"),
    (&["==="], "values are compared with `==`"),
    (&["!==", "<>", "~="], "\"is not equal\" is written `!=`"),
    (&[":=", "<-"], LET),
    (&["=>", "->"], CLOSURE),
    (&["..."], "a range has two dots: `0..10`, or `0..=10` with its end"),
    (&["?"], "there is no `? :`; write `if a { b } else { c }`"),
    (&["$"], BACKTICKS),
    (&["#"], "a comment starts with //"),
];

pub(super) fn is_foreign_word(word: &str) -> bool {
    WORDS.iter().any(|(words, _)| words.contains(&word))
}

/// A syntax error at a byte of the code.
pub(in crate::script) fn syntax_mistake(error: &ParseErrorType, code: &str, at: usize) -> Mistake {
    let message = match error {
        ParseErrorType::ExprTooDeep => {
            return Mistake::new(format!("the code is nested more than {} deep", parse::MAX_DEPTH), None);
        }
        ParseErrorType::BadInput(LexError::Runtime(refusal)) => return Mistake::new(refusal, None),
        ParseErrorType::Reserved(word) => format!("`{word}` is a reserved word in Rhai"),
        ParseErrorType::AssignmentToConstant(name) if !name.is_empty() => {
            let hint = format!("a value that changes starts with `let {name}`");
            return Mistake::new(format!("`{name}` is a constant, and cannot be changed"), hint);
        }
        other => format!("syntax error: {}", sentence(&other.to_string())),
    };
    let spot = Spot::new(code, at);
    let hint = spot.foreign_token().or_else(|| spot.foreign_form(error)).map(String::from);
    let is_cut_off =
        matches!(error, ParseErrorType::MissingToken(token, _) if token == "}") && spot.here().is_empty();
    let unclosed = is_cut_off.then(|| unclosed_line(code)).flatten();
    let unclosed = unclosed.map(|line| format!("`{}` has no `}}`", excerpt(line)));
    Mistake::new(message, hint.or(unclosed).or_else(|| spot.omission(error)))
}

/// The line whose `{` is never closed. A `}` that stands further left than a statement is not that statement's.
fn unclosed_line(code: &str) -> Option<&str> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let (mut open, mut line_start, mut seen, mut statement_start) = (Vec::new(), 0, 0, None);
    for piece in syntax::pieces(code) {
        line_start = code[seen..piece.start].rfind('\n').map_or(line_start, |at| seen + at + 1);
        seen = piece.start;
        let start = *statement_start.get_or_insert(line_start);
        statement_start = statement_start.filter(|_| ![";", "{", "}", ","].contains(&piece.text));
        match piece.text {
            "{" => open.push(&code[start..=piece.start]),
            "}" if code[line_start..piece.start].trim_end().is_empty()
                && open.last().is_some_and(|line| indent(line) > piece.start - line_start) =>
            {
                break;
            }
            "}" => _ = open.pop(),
            _ => {}
        }
    }
    open.pop()?.lines().next().map(str::trim)
}

/// The tokens round an error.
struct Spot<'a> {
    /// The code from the error on.
    rest: &'a str,
    /// The tokens before it on its line, or on the last line that has any.
    before: Vec<Piece<'a>>,
    starts_line: bool,
}

impl<'a> Spot<'a> {
    fn new(code: &'a str, at: usize) -> Self {
        let (mut before, mut end) = (Vec::new(), 0);
        for piece in syntax::pieces(&code[..at]) {
            // A very long line is cut, since only the last few tokens matter.
            if code[end..piece.start].contains('\n') || before.len() > 1000 {
                before.clear();
            }
            end = piece.span().end;
            before.push(piece);
        }
        Self { rest: &code[at..], before, starts_line: code[end..at].contains('\n') }
    }

    fn here(&self) -> &'a str {
        syntax::pieces(self.rest).next().map_or("", |piece| piece.text)
    }

    /// The token that is so many before the error.
    fn back(&self, count: usize) -> &'a str {
        syntax::text_at(&self.before, self.before.len().wrapping_sub(count))
    }

    /// The tokens before the error in its own statement.
    fn statement(&self) -> Vec<&'a str> {
        let start = self.before.iter().rposition(|piece| [";", "{", "}"].contains(&piece.text));
        self.before[start.map_or(0, |index| index + 1)..].iter().map(|piece| piece.text).collect()
    }

    fn foreign_token(&self) -> Option<&'static str> {
        let (here, last) = (self.here(), if self.starts_line { "" } else { self.back(1) });
        if self.rest.starts_with("=>") && self.statement().iter().any(|word| ["if", "while"].contains(word)) {
            return Some("\"at least\" is written `>=`");
        }
        let sign = SIGNS.iter().find(|(signs, _)| signs.iter().any(|sign| self.rest.starts_with(sign)));
        let word = |word: &str| WORDS.iter().find(|(words, _)| words.contains(&word));
        let is_name = ["let", "const", "fn"].contains(&last);
        let found =
            sign.filter(|_| !self.rest.starts_with("#{")).or(word(last)).or(word(here).filter(|_| !is_name));
        found.map(|(_, hint)| *hint)
    }

    fn foreign_form(&self, error: &ParseErrorType) -> Option<&'static str> {
        let (here, last, statement) = (self.here(), self.back(1), self.statement());
        let has = |words: &[&str]| statement.iter().any(|word| words.contains(word));
        let lacks = |sign: &str| matches!(error, ParseErrorType::MissingToken(token, _) if token == sign);
        Some(match here {
            "_" if ["|", ",", "(", "for"].contains(&last) && !has(&["switch", "=>"]) => {
                "`_` alone is no name; call what you do not use `_item`, or the like"
            }
            _ if has(&["elif", "elsif", "elseif"]) => "write `else if`",
            _ if last == "f" && here.starts_with(['"', '\'']) => BACKTICKS,
            _ if self.back(2) == "f" && last.starts_with('\'') => BACKTICKS,
            _ if *error == ParseErrorType::BadInput(LexError::UnterminatedString) => {
                if [here, last].concat().contains(['“', '”']) {
                    CURLY
                } else {
                    "close the string on its line, or use backticks"
                }
            }
            _ if matches!(error, ParseErrorType::MismatchedType(wanted, _) if wanted.contains("boolean")) => {
                CONDITION
            }
            _ if here.starts_with('\'') || last.starts_with('\'') && !lacks(";") => {
                "a string goes in double quotes"
            }
            _ if statement.first() == Some(&"for") && !has(&["in"]) => FOR,
            "else" if last == ";" => "there is no `;` between `}` and `else`",
            ")" | ";" | "," if last == "%" => "`%` is a remainder; write 30% as 0.3",
            "for" if has(&["["]) => "an array is made from another with `items.map(|x| 2 * x)`",
            "if" if !self.starts_line && lacks(";") && has(&["=", "return"]) => {
                "a choice of values is written `if a { b } else { c }`"
            }
            ":" | "=" | "," | ")" if has(&["fn"]) && lacks(",") => {
                "a parameter is only a name, with no type or default"
            }
            ":" if statement.first() == Some(&"let") && statement.len() == 2 => {
                "a variable has no type: `let n = 1;`"
            }
            ":" if lacks("]") => "a part is taken with two dots, as in `text[1..3]` or `items.extract(1..3)`",
            ":" if has(&["if", "else", "while", "for", "fn", "try"]) => BRACES,
            ":" if self.back(2) == "{" || statement.len() == 1 => MAP,
            "=" if has(&["if", "while"]) => "values are compared with `==`",
            "=" if lacks(",") => "arguments have no names; options go in a map, as in #{scale: 8}",
            "," if lacks(")") => "there are no tuples; use an array, as in [1, 2]",
            "." if self.rest[1..].starts_with(|c: char| c.is_ascii_digit()) => {
                "a number starts with a digit: `0.5`"
            }
            _ if statement == ["run"] => {
                "`lifebox run NAME` runs a script from the shell, and `:run PATH` from the REPL"
            }
            _ if lacks("{") && has(&["if", "else", "while", "for"]) => BRACES,
            _ => return None,
        })
    }

    /// Something left out.
    fn omission(&self, error: &ParseErrorType) -> Option<String> {
        let (here, last) = (self.here(), self.back(1));
        let is_function = |name: &str| reference::pages(name).iter().any(|page| !page.is_statement());
        let brackets = |name: &str| {
            let example = if name == "print" { "print(\"hello\")" } else { "place(\"glider\", 5, 5)" };
            format!("here a call needs brackets, as in {example}")
        };
        let is_word = |text: &str| syntax::tokens(text).next().is_some_and(|(_, token)| token == Token::Name);
        Some(match error {
            _ if ["let", "const", "fn"].contains(&last) && is_word(here) => {
                format!("Rhai keeps `{}` for itself; choose another name", excerpt(here))
            }
            ParseErrorType::Reserved(word) if is_function(word) => brackets(word),
            ParseErrorType::MissingToken(token, _)
                if self.starts_line && ![";", "{", "}", ","].contains(&last) =>
            {
                let or_else = if token == "," { " or a closing bracket" } else { "" };
                format!("the line before needs a `{token}`{or_else} at its end")
            }
            _ if self.statement() == [last] && is_function(last) => brackets(last),
            ParseErrorType::Reserved(word) if let Some(advice) = guesses::advice(word) => advice.into(),
            _ if KEYWORDS.contains(&&*last.to_lowercase()) && !KEYWORDS.contains(&last) => {
                format!("write `{}`, in small letters", last.to_lowercase())
            }
            ParseErrorType::WrongFnDefinition => {
                "move it out of the block, or look for a missing `}` above".into()
            }
            _ if self.statement() == [last] && is_word(last) => {
                let meant = near_miss(last, reference::help_names()).filter(|meant| is_function(meant));
                let misspelt =
                    meant.map(|meant| format!("did you mean `{meant}`? If so, {}", brackets(meant)));
                guesses::advice(last).map(String::from).or(misspelt)?
            }
            _ => return None,
        })
    }
}
