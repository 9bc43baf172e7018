//! The files and folders that a half-typed path could mean.

use std::path::{MAIN_SEPARATOR, Path, PathBuf, is_separator};

use crate::rule::Library;
use crate::text::{one_line, typed_path};

/// Of a larger folder, the rest can still be opened by name.
const MAX_LISTED: usize = 20_000;

/// Other files are listed only once their name is begun.
const EXTENSIONS: [&str; 14] =
    ["rle", "mc", "cells", "lif", "life", "l", "mcl", "gz", "zip", "npz", "boards", "png", "txt", "rhai"];

pub(crate) struct Entry {
    /// A folder's ends in a separator.
    pub name: String,
    pub path: PathBuf,
    pub kind: Kind,
}

/// In the order that they are listed.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Kind {
    /// A folder somewhere else, under a name that says what it is.
    Shortcut,
    Folder,
    Pattern,
    Other,
    Parent,
}

impl Entry {
    pub fn is_file(&self) -> bool {
        matches!(self.kind, Kind::Pattern | Kind::Other)
    }
}

pub(crate) struct Listing {
    /// As it was typed.
    folder: String,
    entries: Vec<Entry>,
    /// Why the folder could not be read.
    pub failure: Option<String>,
}

/// The folder, with its last separator, and the start of a name.
pub(crate) fn split(typed: &str) -> (&str, &str) {
    let typed = typed.trim_start().trim_matches(['"', '\'']);
    typed.split_at(typed.rfind(is_separator).map_or(0, |at| at + 1))
}

fn shortcuts(last_folder: Option<&Path>) -> Vec<Entry> {
    let golly = Library::default().golly_folders().into_iter().map(|rules| rules.with_file_name("Patterns"));
    let named = last_folder.map(|path| ("The last folder", path.to_owned())).into_iter();
    named
        .chain(
            golly
                .filter(|path| path.read_dir().is_ok_and(|mut found| found.next().is_some()))
                .map(|path| ("Golly's patterns", path)),
        )
        .map(|(name, path)| Entry { name: format!("[{name}]"), path, kind: Kind::Shortcut })
        .collect()
}

impl Listing {
    pub fn of(folder: &str, last_folder: Option<&Path>) -> Self {
        let (base, mut entries) = (typed_path(folder), Vec::new());
        if folder.is_empty() {
            entries = shortcuts(last_folder);
        }
        let found = base.join(".").read_dir();
        let failure =
            found.as_ref().err().map(|error| format!("This folder cannot be listed: {}.", error.kind()));
        for item in found.into_iter().flatten().take(MAX_LISTED).flatten() {
            let (name, path) = (one_line(&item.file_name().to_string_lossy()), base.join(item.file_name()));
            let extension = path.extension().unwrap_or_default();
            entries.push(
                if item.file_type().is_ok_and(|kind| kind.is_dir() || kind.is_symlink() && path.is_dir()) {
                    Entry { name: format!("{name}{MAIN_SEPARATOR}"), path, kind: Kind::Folder }
                } else if EXTENSIONS.iter().any(|known| extension.eq_ignore_ascii_case(known)) {
                    Entry { name, path, kind: Kind::Pattern }
                } else {
                    Entry { name, path, kind: Kind::Other }
                },
            );
        }
        if failure.is_none() {
            entries.push(Entry {
                name: format!("..{MAIN_SEPARATOR}"),
                path: base.join(".."),
                kind: Kind::Parent,
            });
        }
        entries.sort_by_cached_key(|entry| {
            (entry.kind, (entry.kind != Kind::Shortcut).then(|| entry.name.to_lowercase()))
        });
        Self { folder: folder.into(), entries, failure }
    }

    pub fn is_of(&self, folder: &str) -> bool {
        self.folder == folder
    }

    /// The names that begin so, the exact one first, or else those that contain it. Case does not count.
    pub fn matches(&self, start: &str) -> Vec<&Entry> {
        let folded = start.to_lowercase();
        let is_offered = |entry: &&Entry| match entry.kind {
            Kind::Other if start.is_empty() => false,
            Kind::Parent => true,
            _ => !entry.name.starts_with('.') || start.starts_with('.'),
        };
        let those = |holds: fn(&str, &str) -> bool| {
            let offered = self.entries.iter().filter(is_offered);
            Vec::from_iter(offered.filter(|entry| holds(&entry.name.to_lowercase(), &folded)))
        };
        let mut found = those(|name, start| name.starts_with(start));
        if found.is_empty() {
            found = those(|name, part| name.contains(part));
        }
        found.sort_by_key(|entry| entry.name.trim_end_matches(is_separator) != start);
        found
    }

    /// What would be typed for an entry.
    pub fn spell(&self, entry: &Entry) -> String {
        let (above, last) = split(self.folder.trim_end_matches(is_separator));
        match entry.kind {
            Kind::Shortcut => one_line(&entry.path.join("").to_string_lossy()),
            Kind::Parent if !["", ".", "..", "~"].contains(&last) => above.into(),
            // At the start of a path these would be taken away, or mean the home folder.
            _ if self.folder.is_empty() && entry.name.starts_with(['"', '\'', ' ', '~']) => {
                format!(".{MAIN_SEPARATOR}{}", entry.name)
            }
            _ => format!("{}{}", self.folder, entry.name),
        }
    }

    /// The path as far as all the matches agree, if that is further than `start`.
    pub fn complete(&self, start: &str) -> Option<String> {
        let matches = self.matches(start);
        let (first, others) = matches.split_first().filter(|(_, others)| !others.is_empty())?;
        let shared = |other: &&Entry| {
            let pairs = first.name.chars().zip(other.name.chars());
            pairs.take_while(|(a, b)| a.eq_ignore_ascii_case(b)).count()
        };
        let common: String = first.name.chars().take(others.iter().map(shared).min()?).collect();
        let is_further =
            common.len() > start.len() && common.to_lowercase().starts_with(&start.to_lowercase());
        (is_further && first.kind != Kind::Shortcut).then(|| format!("{}{common}", self.folder))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn names_are_matched_and_completed() {
        let folder = tempfile::tempdir().unwrap();
        for name in ["Gun-46.rle", "gun-30.rle", "gun", "big gun.mc", ".hidden.rle", "notes.doc"] {
            std::fs::write(folder.path().join(name), "").unwrap();
        }
        std::fs::create_dir(folder.path().join("ships")).unwrap();
        let typed = format!("{}/", folder.path().display());
        let listing = Listing::of(&typed, None);
        let names = |start| Vec::from_iter(listing.matches(start).iter().map(|entry| entry.name.as_str()));
        assert_eq!(names(""), ["ships/", "big gun.mc", "gun-30.rle", "Gun-46.rle", "../"]);
        assert_eq!(names("gun"), ["gun", "gun-30.rle", "Gun-46.rle"]);
        assert_eq!([names("46"), names(".h"), names("no")], [["Gun-46.rle"], [".hidden.rle"], ["notes.doc"]]);
        assert_eq!((listing.complete("G"), listing.complete("gun-")), (Some(format!("{typed}gun")), None));
        let inner = Listing::of(&format!("{typed}ships/"), None);
        assert_eq!(inner.spell(inner.matches("")[0]), typed);
    }
}
