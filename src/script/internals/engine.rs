//! What an engine tells only through its `internals`.

use std::any::TypeId;
use std::cell::Cell;

use rhai::{Engine, FuncInfo, LexError, Position, Token};

use crate::budget;

/// The name and the types of the parameters of each function that is no operator.
pub(in crate::script) fn registered_functions(engine: &Engine) -> Vec<(String, Vec<TypeId>)> {
    let entry = |FuncInfo { metadata, .. }: FuncInfo<'_>| {
        rhai::is_valid_identifier(&metadata.name)
            .then(|| (metadata.name.to_string(), metadata.param_types.to_vec()))
    };
    engine.collect_fn_metadata(None, entry, true)
}

/// Keeps parsing to the budget, and tells of each name that stands before an opening bracket.
pub(in crate::script) fn watch_parser(engine: &mut Engine, note_call: impl Fn(String, Position) + 'static) {
    let last_name = Cell::new(None);
    #[expect(deprecated, reason = "Rhai marks it so, to say that it may change")]
    engine.on_parse_token(move |token, position, _| {
        match (&token, last_name.take()) {
            (Token::Identifier(name), _) => last_name.set(Some((name.to_string(), position))),
            (Token::Reserved(word), _) if word.as_str() == "call" => {
                last_name.set(Some((word.to_string(), position)))
            }
            (Token::LeftParen | Token::Unit, Some((name, at))) => note_call(name, at),
            _ => {}
        }
        budget::check()
            .map_or_else(|stop| Token::LexError(LexError::Runtime(stop.to_string()).into()), |()| token)
    });
}
