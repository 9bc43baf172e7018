//! Calling types what a script calls them, where Rhai's messages have their names in Rust.

use rhai::Engine;

use crate::script::syntax::is_in_name;
use crate::script::values::short_type_name;

const CRATES: [&str; 6] = ["core::", "alloc::", "std::", "rhai::", "lifebox::", "smartstring::"];

/// Replaces each path such as `core::ops::range::Range<i64>`, and Rust's names for numbers.
pub(in crate::script) fn with_plain_types(message: &str, engine: &Engine) -> String {
    let message = message.replace("&str | ImmutableString | String", "string");
    let (mut plain, mut rest) = (String::new(), message.as_str());
    while let Some(start) = rest.find(is_in_name) {
        plain += &rest[..start];
        rest = &rest[start..];
        let is_path = CRATES.iter().any(|name| rest.starts_with(name));
        let length =
            if is_path { path_length(rest) } else { rest.find(|c| !is_in_name(c)).unwrap_or(rest.len()) };
        let name = if is_path { engine.map_type_name(&rest[..length]) } else { &rest[..length] };
        match name {
            "i64" => plain += "int",
            "f64" => plain += "float",
            _ if name.contains("::") => plain += &short_type_name(name),
            _ => plain += name,
        }
        rest = &rest[length..];
    }
    plain + rest
}

fn path_length(text: &str) -> usize {
    let mut depth = 0;
    let is_end = |c: char| {
        let is_inside = depth > 0;
        depth += i32::from(c == '<') - i32::from(c == '>');
        !is_inside && !is_in_name(c) && c != ':' && c != '<'
    };
    text[..text.find(is_end).unwrap_or(text.len())].trim_end_matches(':').len()
}

#[cfg(test)]
mod tests {
    use std::any::type_name;

    use super::*;

    #[test]
    fn paths_become_the_names_that_scripts_know() {
        let [range, map, other] = [
            type_name::<std::ops::Range<i64>>(),
            type_name::<rhai::Map>(),
            type_name::<std::cell::Cell<u8>>(),
        ];
        let message = format!("({range}, i64) or '{map}': {other}: mine::x i640");
        assert_eq!(with_plain_types(&message, &Engine::new()), "(range, int) or 'map': cell: mine::x i640");
    }
}
