//! Reading a script: its tokens and outline, which serve for broken code too, and its tree.

mod completeness;
pub(super) mod lexer;
pub(super) mod outline;
pub(super) mod parse;
mod refusals;
pub(crate) mod shorthand;
pub(super) mod tree;

pub(crate) use self::lexer::{
    KEYWORDS, Piece, Token, is_in_name, is_name, open_call, pieces, span_at, text_at, tokens,
};
pub(crate) use self::{completeness::Completeness, parse::is_cut_short};
