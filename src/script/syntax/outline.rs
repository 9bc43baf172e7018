//! What a script defines, and where. It is read from the tokens, so it serves for broken code too.

use std::ops::Range;

use super::lexer::{self, Piece, Token, text_at};

/// The most tokens that are searched for the end of an import or of a list of parameters.
const MAX_AHEAD: usize = 256;

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Kind {
    Function {
        parameters: Vec<String>,
        is_private: bool,
    },
    Variable,
    Constant,
    /// The name under which other files see a variable or a constant.
    Export,
    /// The path is unknown if it is computed. The name is empty if there is no `as`.
    Import {
        path: Option<String>,
    },
}

#[derive(Clone, Debug)]
pub(crate) struct Definition {
    pub name: String,
    pub kind: Kind,
    /// Where its name stands, or an import's path.
    pub span: Range<usize>,
    /// Where its block ends; for a function, its body.
    pub end: usize,
    /// Whether it is outside all brackets.
    pub is_top: bool,
}

impl Definition {
    pub fn is_variable(&self) -> bool {
        matches!(self.kind, Kind::Variable | Kind::Constant)
    }

    pub fn parameters(&self) -> Option<&[String]> {
        let Kind::Function { parameters, .. } = &self.kind else { return None };
        Some(parameters)
    }

    /// Whether a file that imports this one can use it.
    pub fn is_offered(&self) -> bool {
        matches!(self.kind, Kind::Export | Kind::Function { is_private: false, .. })
    }

    /// `twice(n)` for a function, and otherwise the name.
    pub fn form(&self) -> String {
        self.parameters()
            .map_or_else(|| self.name.clone(), |all| format!("{}({})", self.name, all.join(", ")))
    }
}

/// The definitions, in the order of the text.
#[derive(Debug, Default)]
pub(crate) struct Outline(pub Vec<Definition>);

impl Outline {
    pub fn of(code: &str) -> Self {
        let pieces: Vec<_> = lexer::pieces(code).collect();
        let mut all = Vec::<Definition>::new();
        // Each open bracket: whether it is a brace, and the definitions that end with it.
        let mut open = Vec::<(bool, Vec<usize>)>::new();
        // A function, its parameters and a loop's variables end with the block that is to come.
        let mut awaiting_block = Vec::new();
        for (index, piece) in pieces.iter().enumerate() {
            let before = text_at(&pieces, index.wrapping_sub(1));
            match piece.text {
                "{" if before != "#" => open.push((true, std::mem::take(&mut awaiting_block))),
                "(" | "[" | "{" => open.push((piece.text == "{", Vec::new())),
                // A brace also closes the round brackets that were left open inside it.
                ")" | "]" | "}" => {
                    while let Some((is_brace, ended)) = open.pop_if(|last| piece.text == "}" || !last.0) {
                        ended.into_iter().for_each(|index| all[index].end = piece.span().end);
                        if is_brace || piece.text != "}" {
                            break;
                        }
                    }
                }
                word => {
                    let ahead = &pieces[index + 1..pieces.len().min(index + MAX_AHEAD)];
                    let is_for_block = ["fn", "for", "catch"].contains(&word);
                    let is_top = open.is_empty() && !is_for_block && word != "|";
                    for (name, span, kind) in defined(before, word, ahead) {
                        match open.last_mut() {
                            _ if is_for_block => awaiting_block.push(all.len()),
                            Some((_, ending)) => ending.push(all.len()),
                            None => {}
                        }
                        all.push(Definition { name: name.into(), kind, span, end: code.len(), is_top });
                    }
                }
            }
        }
        Self(all)
    }

    pub fn functions(&self) -> impl Iterator<Item = &Definition> {
        self.0.iter().filter(|found| found.parameters().is_some())
    }

    pub fn named(&self, name: &str) -> impl Iterator<Item = &Definition> {
        self.0.iter().filter(move |found| found.name == name)
    }

    pub fn imports(&self) -> impl Iterator<Item = (&Definition, Option<&str>)> {
        self.0.iter().filter_map(|found| match &found.kind {
            Kind::Import { path } => Some((found, path.as_deref())),
            _ => None,
        })
    }

    pub fn function_around(&self, at: usize) -> Option<&Definition> {
        self.functions().find(|function| (function.span.start..=function.end).contains(&at))
    }

    /// The variables and constants that code at an offset can use, the innermost last.
    pub fn variables_at(&self, at: usize) -> impl Iterator<Item = &Definition> {
        let start = self.function_around(at).map_or(0, |function| function.span.start);
        let is_seen = move |found: &&Definition| (start..=at).contains(&found.span.start) && at <= found.end;
        self.0.iter().filter(|found| found.is_variable()).filter(is_seen)
    }
}

/// What a keyword, or the bar of a closure, defines in the tokens `ahead` of it.
fn defined<'a>(before: &str, word: &str, ahead: &[Piece<'a>]) -> Vec<(&'a str, Range<usize>, Kind)> {
    let named = |index: usize, kind: Kind| {
        let piece = ahead.get(index).filter(|piece| piece.token == Token::Name)?;
        Some((piece.text, piece.span(), kind))
    };
    // The names of a list such as `(a, b)`.
    let listed = |start: usize| {
        let is_in_list = |piece: &&Piece<'_>| {
            piece.text != "in" && (piece.token == Token::Name || ["(", ","].contains(&piece.text))
        };
        let length = ahead.iter().skip(start).take_while(is_in_list).count();
        (start..start + length).filter_map(|index| named(index, Kind::Variable)).collect::<Vec<_>>()
    };
    let text = |index| text_at(ahead, index);
    match word {
        "let" => named(0, Kind::Variable).into_iter().collect(),
        "const" => named(0, Kind::Constant).into_iter().collect(),
        "for" | "catch" => listed(0),
        "|" if ["(", ",", "=", ":", "[", "{", ";", ">", "return"].contains(&before) => listed(0),
        "export" => {
            let index = if text(1) == "as" { 2 } else { usize::from(["let", "const"].contains(&text(0))) };
            named(index, Kind::Export).into_iter().collect()
        }
        "fn" => {
            // A method for one type is written `fn int.name()`.
            let index = if text(1) == "." { 2 } else { 0 };
            let variables = listed(index + 1);
            let parameters = variables.iter().map(|(name, ..)| name.to_string()).collect();
            let function = named(index, Kind::Function { parameters, is_private: before == "private" });
            function.into_iter().chain(variables).collect()
        }
        "import" if let Some(first) = ahead.first() => {
            let end = ahead.iter().position(|piece| ["as", ";"].contains(&piece.text)).unwrap_or(ahead.len());
            let path = first.plain_string().filter(|_| end == 1).map(String::from);
            vec![(if text(end) == "as" { text(end + 1) } else { "" }, first.span(), Kind::Import { path })]
        }
        _ => Vec::new(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variables_are_seen_within_their_blocks() {
        let code = "let a = 1; fn f(b, c) { for (d, e) in [#{}] { A } B( } const G = 2; [1].map(|h| C); D";
        let outline = Outline::of(code);
        let seen = |mark| outline.variables_at(code.find(mark).unwrap()).map(|found| &*found.name).collect();
        assert_eq!(['A', 'B', 'C', 'D'].map::<_, String>(seen), ["bcde", "bc", "aGh", "aG"]);
        assert_eq!(outline.functions().map(Definition::form).collect::<Vec<_>>(), ["f(b, c)"]);
    }
}
