//! What an engine tells only through its `internals`.

use std::any::TypeId;

use rhai::{Engine, FuncInfo};

/// The name and the types of the parameters of each function that is no operator.
pub(in crate::script) fn registered_functions(engine: &Engine) -> Vec<(String, Vec<TypeId>)> {
    let entry = |FuncInfo { metadata, .. }: FuncInfo<'_>| {
        rhai::is_valid_identifier(&metadata.name)
            .then(|| (metadata.name.to_string(), metadata.param_types.to_vec()))
    };
    engine.collect_fn_metadata(None, entry, true)
}
