//! Only `script/internals` uses what Rhai's `internals` feature offers.

use syn::visit::{self, Visit};

use crate::{is_for_tests, modules, paths_of};

/// What may be named from the crate `rhai`. It has all of these without the feature.
const STABLE: &str = "AST Array Blob Dynamic Engine EvalAltResult FnPtr FuncArgs ImmutableString LexError Map \
    Module NativeCallContext OptimizationLevel ParseError ParseErrorType Position Scope ScriptFnMetadata";

/// The functions that the feature adds to those, or whose types need it.
const UNSTABLE: &str = "call_raw_with_extra_args collect_fn_metadata eval_ast_as_new_raw eval_statements_raw \
    from_stored_data get_custom_type_by_name_raw get_custom_type_raw global_runtime_state iter_fn_def \
    iter_script_fn_info lex lex_with_map namespaces new_global_runtime_state new_with_all_fields new_with_source \
    on_invalid_array_index on_map_missing_property on_missing_function on_parse_token set_script_fn shared_lib \
    statements store_data";

#[derive(Default)]
struct Uses(Vec<String>);

impl Uses {
    fn note_path(&mut self, path: &[String]) {
        match path {
            [first, name, ..] if first == "rhai" && !STABLE.split(' ').any(|stable| stable == name) => {
                self.0.push(name.clone())
            }
            [.., _, function] => self.note_function(function),
            _ => {}
        }
    }

    fn note_function(&mut self, name: &str) {
        self.0.extend(UNSTABLE.split(' ').find(|unstable| *unstable == name).map(String::from));
    }
}

impl Visit<'_> for Uses {
    fn visit_item_mod(&mut self, inner: &syn::ItemMod) {
        if !is_for_tests(&inner.attrs) {
            visit::visit_item_mod(self, inner);
        }
    }

    fn visit_item_use(&mut self, import: &syn::ItemUse) {
        paths_of(&import.tree).iter().for_each(|path| self.note_path(path));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.note_path(&path.segments.iter().map(|segment| segment.ident.to_string()).collect::<Vec<_>>());
        visit::visit_path(self, path);
    }

    fn visit_expr_method_call(&mut self, call: &syn::ExprMethodCall) {
        // Rhai's `statements` takes no arguments, and a method of ours may.
        if call.method != "statements" || call.args.is_empty() {
            self.note_function(&call.method.to_string());
        }
        visit::visit_expr_method_call(self, call);
    }
}

#[test]
fn rhais_internals_stay_in_one_folder() {
    let uses = modules().into_iter().map(|module| {
        let mut uses = Uses::default();
        uses.visit_file(&module.code);
        (module.path.join("/"), uses.0)
    });
    let (inside, outside): (Vec<_>, Vec<_>) =
        uses.filter(|(_, uses)| !uses.is_empty()).partition(|(file, _)| file.starts_with("script/internals"));
    assert!(inside.len() > 3, "uses are found");
    assert!(outside.is_empty(), "{outside:#?}");
}
