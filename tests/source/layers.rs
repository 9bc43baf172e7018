//! Modules import only from those above them in the architecture's table and never in a circle, and no folder is a heap.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use syn::visit::{self, Visit};

use crate::{Module, is_for_tests, modules, paths_of};

const MAX_FILES_IN_FOLDER: usize = 15;

type Path = Vec<String>;

/// The paths that a file uses, as they are written. What it only hands on is not among them.
#[derive(Default)]
struct Paths(Vec<Path>);

impl Visit<'_> for Paths {
    fn visit_item_mod(&mut self, inner: &syn::ItemMod) {
        if !is_for_tests(&inner.attrs) {
            visit::visit_item_mod(self, inner);
        }
    }

    fn visit_item_use(&mut self, import: &syn::ItemUse) {
        if matches!(import.vis, syn::Visibility::Inherited) {
            self.0.extend(paths_of(&import.tree));
        }
    }

    fn visit_path(&mut self, path: &syn::Path) {
        self.0.push(path.segments.iter().map(|segment| segment.ident.to_string()).collect());
        visit::visit_path(self, path);
    }

    fn visit_visibility(&mut self, _: &syn::Visibility) {}
}

/// For each file, the paths of the names that its `use` lines bring in.
struct Scopes(BTreeMap<Path, BTreeMap<String, Path>>);

impl Scopes {
    fn of(all: &[Module]) -> Self {
        let names = |module: &Module| {
            let trees = module.code.items.iter().filter_map(|item| match item {
                syn::Item::Use(import) => Some(&import.tree),
                _ => None,
            });
            let named = |path: Path| Some((path.iter().rfind(|name| *name != "self")?.clone(), path));
            trees.flat_map(paths_of).filter_map(named).collect()
        };
        Self(all.iter().map(|module| (module.path.clone(), names(module))).collect())
    }

    /// Follows a path from a file, through any re-exports. Returns the last file that it reaches, and whether it
    /// names something within that. Another crate's path gets no further than `from`.
    fn follow(&self, from: &[String], path: &[String]) -> (Path, bool) {
        let Some((name, rest)) = path.split_first() else { return (from.into(), false) };
        let child = [from, &path[..1]].concat();
        let is_child = self.0.contains_key(&child);
        match (name.as_str(), self.0[from].get(name)) {
            ("crate", _) => self.follow(&[], rest),
            ("self", _) => self.follow(from, rest),
            ("super", _) => self.follow(&from[..from.len() - 1], rest),
            _ if is_child && !rest.is_empty() => self.follow(&child, rest),
            (_, Some(used)) if used[0] != *name || is_child => self.follow(from, &[used, rest].concat()),
            _ if is_child => (child, false),
            _ => (from.into(), true),
        }
    }
}

/// For each file, the other files that define what it uses.
fn imports() -> BTreeMap<String, BTreeSet<String>> {
    let all = modules();
    let scopes = Scopes::of(&all);
    let used_by = |module: &Module| {
        let mut paths = Paths::default();
        paths.visit_file(&module.code);
        let ends = paths.0.iter().map(|path| scopes.follow(&module.path, path));
        ends.filter(|(file, is_item)| *is_item && *file != module.path)
            .map(|(file, _)| file.join("/"))
            .collect()
    };
    all.iter()
        .filter(|module| !module.path.is_empty())
        .map(|module| (module.path.join("/"), used_by(module)))
        .collect()
}

#[test]
fn a_module_imports_only_from_those_above_it() {
    let table = include_str!("../../docs/architecture.md").split("\n## ").nth(1).unwrap();
    let cells = table.lines().filter_map(|row| row.strip_prefix("| `")?.split_once("` |"));
    let order: Vec<_> = cells.flat_map(|(names, _)| names.split("`, `")).collect();
    let rank = |file: &str| {
        let rank = order.iter().position(|&known| Some(known) == file.split('/').next());
        rank.unwrap_or_else(|| panic!("the table lacks {file}"))
    };
    let mut faults = Vec::new();
    for (file, used) in imports() {
        faults.extend(
            used.iter().filter(|used| rank(used) > rank(&file)).map(|used| format!("{file} imports {used}")),
        );
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

/// A name is imported from the file that defines it, whichever `mod.rs` hands it on. So a `mod.rs` may hold what
/// its files share, or call them, but not both.
#[test]
fn no_files_import_each_other_in_a_circle() {
    let imports = imports();
    assert!(imports["engine/universe"].contains("base/error"), "imports are followed");
    let leads_to = |from: &String, goal: &String| {
        let (mut seen, mut waiting) = (BTreeSet::new(), vec![from]);
        while let Some(file) = waiting.pop() {
            waiting.extend(imports[file].iter().filter(|&used| seen.insert(used)));
        }
        seen.contains(goal)
    };
    let mut faults = Vec::new();
    for (file, used) in &imports {
        let in_circle: Vec<_> = used.iter().filter(|used| leads_to(used, file)).collect();
        faults.extend(
            (!in_circle.is_empty()).then(|| format!("{file} imports {in_circle:?}").replace('"', "")),
        );
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn no_folder_is_a_heap() {
    let mut waiting = vec![PathBuf::from("src")];
    while let Some(folder) = waiting.pop() {
        let entries: Vec<_> = folder.read_dir().unwrap().map(|entry| entry.unwrap().path()).collect();
        let files = entries.iter().filter(|path| path.extension() == Some("rs".as_ref())).count();
        assert!(files <= MAX_FILES_IN_FOLDER, "{} has {files} source files", folder.display());
        waiting.extend(entries.into_iter().filter(|path| path.is_dir()));
    }
}
