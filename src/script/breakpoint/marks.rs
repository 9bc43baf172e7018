//! Turning calls of `breakpoint()` into custom syntax, since only that can see the caller's variables.
//! It is done by position in a second pass, so that a script's own `breakpoint` is left alone.

use std::collections::BTreeMap;

use rhai::{AST, ASTNode, Expr, Position, Stmt, Token};

const NAME: &str = "breakpoint";
/// The syntax is this word, which nobody can type, then a string that tells the place, instead of `()` or `)`.
pub(super) const KEYWORD: &str = "\u{1}breakpoint";

#[derive(Default)]
pub(crate) struct Marks {
    /// The calls to change, each with the text that tells its place.
    places: BTreeMap<Position, String>,
    /// That of the call whose brackets come next.
    pending: Option<String>,
}

impl Marks {
    /// Finds none if `ast`, or the `earlier` functions that it can call, define their own.
    pub fn find(ast: &AST, earlier: Option<&AST>, describe: impl Fn(Position) -> String) -> Option<Self> {
        let mut functions = earlier.into_iter().chain([ast]).flat_map(AST::iter_fn_def);
        if functions.any(|function| function.name == NAME && function.params.is_empty()) {
            return None;
        }
        let mut places = BTreeMap::new();
        ast.walk(&mut |path| {
            if let Some(ASTNode::Stmt(Stmt::FnCall(call, at)) | ASTNode::Expr(Expr::FnCall(call, at))) =
                path.last()
                && call.name == NAME
                && call.args.is_empty()
                && !call.is_qualified()
                && !call.capture_parent_scope
            {
                places.insert(*at, describe(*at));
            }
            true
        });
        (!places.is_empty()).then_some(Self { places, pending: None })
    }

    pub fn may_be_in(code: &str) -> bool {
        code.contains(NAME)
    }

    /// What the parser is given for a token.
    pub fn replace(&mut self, token: Token, position: Position) -> Token {
        match token {
            Token::Identifier(_) if let Some(place) = self.places.remove(&position) => {
                self.pending = Some(place);
                Token::Identifier(Box::new(KEYWORD.into()))
            }
            Token::Unit | Token::RightParen if let Some(place) = self.pending.take() => {
                Token::StringConstant(Box::new(place.into()))
            }
            other => other,
        }
    }
}
