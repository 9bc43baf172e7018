//! Seeing what a command has left behind.

use crate::support::Home;

/// The names in the current folder, in order.
pub fn listing(home: &Home) -> Vec<String> {
    let entries = std::fs::read_dir(home.path("")).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}
