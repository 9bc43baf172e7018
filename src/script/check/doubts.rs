//! The ways in which a script can make a name good at run time, which the check must allow for.

use std::collections::HashSet;

use super::file::File;
use crate::script::syntax::{self, KEYWORDS, Token, text_at};

#[derive(Default)]
pub(super) struct Doubts<'a> {
    /// The names that may be keys of a map. A closure under a key is called like a method.
    pub keys: HashSet<&'a str>,
    /// Whether a function is stored under a key that is computed.
    pub has_computed_methods: bool,
    /// Whether something that may be a function is.
    pub has_computed_keys: bool,
    /// The names that `is_def_var` and `is_def_fn` ask about.
    pub optional: HashSet<&'a str>,
    /// Whether a function is called as `f!()`, and so shares its caller's variables.
    pub shares_scopes: bool,
}

impl<'a> Doubts<'a> {
    pub fn of(files: &'a [File]) -> Self {
        let mut doubts = Self::default();
        for file in files {
            let pieces: Vec<_> = syntax::pieces(&file.source.text).collect();
            for (index, piece) in pieces.iter().enumerate() {
                let near = |by: isize| text_at(&pieces, index.wrapping_add_signed(by));
                match (piece.token, near(1), near(2)) {
                    (Token::Text, ..) if near(-2).starts_with("is_def_") => {
                        doubts.optional.extend(piece.plain_string())
                    }
                    (Token::Text, ..) => doubts.keys.extend(piece.plain_string()),
                    (Token::Name, ":", next) if next != ":" => _ = doubts.keys.insert(piece.text),
                    (Token::Name, "=", next) if next != "=" && near(-1) == "." => {
                        _ = doubts.keys.insert(piece.text)
                    }
                    (Token::Name, "!", "(") if !KEYWORDS.contains(&piece.text) => doubts.shares_scopes = true,
                    (Token::Symbol(']'), "=", "|" | "Fn") => doubts.has_computed_methods = true,
                    (Token::Symbol(']'), "=", next) if next != "=" => doubts.has_computed_keys = true,
                    (Token::Name, "(", _) if piece.text == "set" && near(-1) == "." => {
                        (doubts.has_computed_keys, doubts.has_computed_methods) = (true, true)
                    }
                    _ => {}
                }
            }
        }
        doubts
    }
}
