//! Reading a script: its tokens and outline, which serve for broken code too, and its tree.

#[cfg(feature = "cli")]
mod completeness;
pub(super) mod lexer;
pub(super) mod outline;
pub(super) mod parse;
mod refusals;
#[cfg(feature = "cli")]
pub(crate) mod shorthand;
pub(super) mod tree;

pub(crate) use self::lexer::{KEYWORDS, Piece, Token, is_in_name, is_name, pieces, text_at, tokens};
#[cfg(feature = "cli")]
pub(crate) use self::{
    completeness::Completeness,
    lexer::{open_call, span_at},
    parse::is_cut_short,
};
