//! Finding a script's mistakes without running it, and telling an editor about its names.
//!
//! `lifebox check`, `test` and `lsp` all start from an [`Analysis`]. Rhai's parser finds the syntax
//! errors, and the names are looked up in the engine, the table of functions and the imported files.
//! Where only a run could tell whether code is right, nothing is said.

mod assist;
mod calls;
mod cells;
mod entry;
mod file;
mod lints;
mod loader;
mod models;
mod parse;
#[cfg(test)]
mod tests;
mod walk;

use std::path::{Path, PathBuf};

pub(crate) use self::assist::{Assistant, Signature};
pub(crate) use self::entry::{Entry, Role};
use self::file::Finding;
pub(crate) use self::file::{File, Severity};
use self::loader::Loader;
use super::errors::mistake;
use super::help::natives::Natives;
use super::{Runtime, Sandbox, Source, on_large_stack};
use crate::budget;
use crate::error::Result;

/// A larger file was written by a program, and checking it would hold up its run.
const MAX_BYTES_BEFORE_RUN: usize = 256 << 10;

pub(crate) struct Checker {
    /// Its engine says what is built in, and its policy which files may be imported. It runs no script.
    pub sandbox: Sandbox,
}

/// A script, and then the files that it imports.
pub(crate) struct Analysis {
    pub files: Vec<File>,
}

impl Checker {
    pub fn new() -> Self {
        Self { sandbox: Sandbox::new() }
    }

    /// As a run may import from its own folder, which leaves out what is hidden.
    pub fn allow_imports_below(&self, folder: &Path) {
        self.sandbox.runtime().host.files.borrow_mut().allow_read_unless_hidden(folder);
    }

    /// `unsaved` has an editor's texts with their paths. They stand in for the files.
    pub fn analyse(&self, source: Source, unsaved: &[(PathBuf, String)]) -> Result<Analysis> {
        on_large_stack(|| {
            let runtime = self.sandbox.runtime();
            let mut files = Loader::new(runtime, unsaved, usize::MAX).load(source);
            add_findings(&mut files, runtime);
            budget::check().map(|()| Analysis { files })
        })
    }
}

fn add_findings(files: &mut [File], runtime: Runtime<'_>) {
    let natives = Natives::of(runtime.engine);
    for index in 0..files.len() {
        let found = walk::check(files, index, runtime.engine, &natives);
        files[index].findings.extend(found);
        files[index].findings.sort_by_key(|finding| finding.span.start);
        // A tree can be too deep to drop on an ordinary stack.
        files[index].parsed = None;
    }
}

/// Warns of what is suspect in a script that is about to run. Its errors are left to the run.
pub(crate) fn warn_before_run(runtime: Runtime<'_>, source: &Source) {
    if source.text.len() > MAX_BYTES_BEFORE_RUN {
        return;
    }
    let files = on_large_stack(|| {
        let mut files = Loader::new(runtime, &[], MAX_BYTES_BEFORE_RUN).load(source.clone());
        // The run tells of an import that fails.
        files.iter_mut().for_each(|file| file.findings.clear());
        add_findings(&mut files, runtime);
        files
    });
    // The run itself gives this one, at the prompt too.
    let power = mistake::mistaken_power(&source.text);
    for file in &files {
        let is_new = |finding: &&Finding| {
            finding.severity == Severity::Warning && Some(&finding.mistake.message) != power.as_ref()
        };
        file.findings.iter().filter(is_new).for_each(|finding| runtime.host.warn(&file.in_one_line(finding)));
    }
}

impl Analysis {
    pub fn script(&self) -> &File {
        &self.files[0]
    }

    /// Each finding with its report, file by file and in the order of the text.
    pub fn reports(&self) -> impl Iterator<Item = (Severity, String)> {
        self.files
            .iter()
            .flat_map(|file| file.findings.iter().map(|finding| (finding.severity, file.report(finding))))
    }

    pub fn assistant(&self) -> Assistant<'_> {
        Assistant { files: &self.files }
    }
}
