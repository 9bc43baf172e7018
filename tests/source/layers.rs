//! Modules import only from those above them in the architecture's table, and never in a circle.

use std::collections::{BTreeMap, BTreeSet};

use syn::visit::{self, Visit};

use crate::{Module, is_for_tests, modules, paths_of};

/// The paths that a file uses, as they are written.
#[derive(Default)]
struct Paths(Vec<Vec<String>>);

impl Visit<'_> for Paths {
    fn visit_item_mod(&mut self, inner: &syn::ItemMod) {
        if !is_for_tests(&inner.attrs) {
            visit::visit_item_mod(self, inner);
        }
    }

    fn visit_item_use(&mut self, import: &syn::ItemUse) {
        self.0.extend(paths_of(&import.tree));
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.0.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

/// What a file uses of the crate, as paths from its root.
fn imports(module: &Module, all: &[Module]) -> Vec<Vec<String>> {
    let mut paths = Paths::default();
    paths.visit_file(&module.code);
    let is_in_base = |name: &str| all.iter().any(|other| other.path == ["base", name]);
    let from_root = |path: Vec<String>| {
        let ups = path.iter().take_while(|name| *name == "super").count();
        let whole = match path.first()?.as_str() {
            "crate" => path[1..].to_vec(),
            "super" => [&module.path[..module.path.len() - ups], &path[ups..]].concat(),
            _ => return None,
        };
        // The root imports the modules of `base`.
        Some(if is_in_base(whole.first()?) { [vec!["base".into()], whole].concat() } else { whole })
    };
    paths.0.into_iter().filter_map(from_root).collect()
}

#[test]
fn a_module_imports_only_from_those_above_it() {
    let table = include_str!("../../docs/architecture.md").split("\n## ").nth(1).unwrap();
    let cells = table.lines().filter_map(|row| row.strip_prefix("| `")?.split_once("` |"));
    let order: Vec<_> = cells.flat_map(|(names, _)| names.split("`, `")).collect();
    let rank = |name: &String| order.iter().position(|known| known == name);
    let all = modules();
    let mut faults = BTreeSet::new();
    for module in all.iter().filter(|module| !module.path.is_empty()) {
        let own = rank(&module.path[0]).unwrap_or_else(|| panic!("the table lacks {}", module.path[0]));
        for import in imports(module, &all).iter().filter(|import| rank(&import[0]) > Some(own)) {
            faults.insert(format!("{} imports {}", module.path.join("::"), import.join("::")));
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// A folder's `mod.rs` is left out, since it holds what its files share and also calls them.
#[test]
fn no_files_import_each_other_in_a_circle() {
    let all = modules();
    let is_folder = |path: &[String]| {
        all.iter().any(|other| other.path.len() > path.len() && other.path.starts_with(path))
    };
    let files: Vec<_> = all.iter().filter(|module| !is_folder(&module.path)).collect();
    let used_by = |module: &Module| {
        let imports = imports(module, &all);
        let is_used = |other: &&&Module| {
            other.path != module.path && imports.iter().any(|import| import.starts_with(&other.path))
        };
        files.iter().filter(is_used).map(|other| other.path.join("::")).collect::<Vec<_>>()
    };
    let mut left: BTreeMap<_, _> =
        files.iter().map(|module| (module.path.join("::"), used_by(module))).collect();
    assert!(left["engine::tiles::round"].contains(&"engine::pool".into()), "imports are seen");
    // A file in a circle both uses a file that is left and is used by one.
    loop {
        let before = left.clone();
        left.retain(|file, uses| {
            uses.iter().any(|used| before.contains_key(used))
                && before.values().flatten().any(|used| used == file)
        });
        if left.len() == before.len() {
            break;
        }
    }
    assert!(left.is_empty(), "{:#?}", left.keys());
}
