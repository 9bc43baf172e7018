//! Tests that read the library's source: its layers, its use of Rhai, and its public API.

mod api;
mod internals;
mod layers;

use std::path::Path;

use quote::ToTokens;
use syn::Attribute;

/// A file of `src`, and the path of its module.
struct Module {
    path: Vec<String>,
    code: syn::File,
}

/// All but those that only tests use.
fn modules() -> Vec<Module> {
    let (mut all, mut waiting) = (Vec::new(), vec![Vec::<String>::new()]);
    while let Some(path) = waiting.pop() {
        let place = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(path.join("/"));
        let files = [place.join("lib.rs"), place.join("mod.rs"), place.with_extension("rs")];
        let text = files.iter().find_map(|file| std::fs::read_to_string(file).ok());
        let code = syn::parse_file(&text.unwrap_or_else(|| panic!("no file for {path:?}"))).unwrap();
        for item in &code.items {
            if let syn::Item::Mod(inner) = item
                && inner.content.is_none()
                && !is_for_tests(&inner.attrs)
            {
                waiting.extend(file_names(inner).into_iter().map(|name| [&path[..], &[name]].concat()));
            }
        }
        all.push(Module { path, code });
    }
    all
}

/// A module may name another file for each operating system.
fn file_names(module: &syn::ItemMod) -> Vec<String> {
    let texts = module.attrs.iter().filter(|attribute| attribute.path().is_ident("cfg_attr"));
    let named: Vec<_> = texts
        .map(|attribute| attribute.meta.to_token_stream().to_string())
        .filter_map(|text| Some(text.split_once(".rs\"")?.0.rsplit('"').next()?.to_owned()))
        .collect();
    if named.is_empty() { vec![module.ident.to_string()] } else { named }
}

fn is_for_tests(attributes: &[Attribute]) -> bool {
    attributes
        .iter()
        .map(|attribute| attribute.meta.to_token_stream().to_string().replace(' ', ""))
        .any(|text| text == "cfg(test)" || text.starts_with("cfg(all(test,"))
}

/// Each path of a `use`, without its braces.
fn paths_of(tree: &syn::UseTree) -> Vec<Vec<String>> {
    match tree {
        syn::UseTree::Path(path) => paths_of(&path.tree)
            .into_iter()
            .map(|rest| [vec![path.ident.to_string()], rest].concat())
            .collect(),
        syn::UseTree::Name(syn::UseName { ident }) | syn::UseTree::Rename(syn::UseRename { ident, .. }) => {
            vec![vec![ident.to_string()]]
        }
        syn::UseTree::Glob(_) => vec![Vec::new()],
        syn::UseTree::Group(group) => group.items.iter().flat_map(paths_of).collect(),
    }
}
