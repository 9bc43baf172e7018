//! Finding a script's mistakes without running it, and telling an editor about its names.
//!
//! `lifebox check`, `test` and `lsp` all start from an [`Analysis`]. Rhai's parser finds the syntax
//! errors, and the names are looked up in the engine, the table of functions and the imported files.
//! Where only a run could tell whether code is right, nothing is said.

mod assist;
mod calls;
mod doubts;
mod entries;
mod file;
mod loader;
mod parse;
mod slips;
#[cfg(test)]
mod tests;
mod walk;

use std::path::{Path, PathBuf};

pub(crate) use self::assist::{Assistant, Signature};
pub(crate) use self::entries::{Entry, Role};
pub(crate) use self::file::{File, Severity};
use self::loader::Loader;
use super::natives::Natives;
use super::{Sandbox, Source, on_large_stack};
use crate::budget;
use crate::error::Result;

pub(crate) struct Checker {
    /// Its engine says what is built in, and its policy which files may be imported. It runs no script.
    pub sandbox: Sandbox,
    natives: Natives,
}

/// A script, and then the files that it imports.
pub(crate) struct Analysis {
    pub files: Vec<File>,
}

impl Checker {
    pub fn new() -> Self {
        let sandbox = Sandbox::new();
        Self { natives: Natives::of(sandbox.runtime().engine), sandbox }
    }

    /// As a run may import from its own folder, which leaves out what is hidden.
    pub fn allow_imports_below(&self, folder: &Path) {
        self.sandbox.runtime().host.files.borrow_mut().allow_read_unless_hidden(folder);
    }

    /// `unsaved` has an editor's texts with their paths. They stand in for the files.
    pub fn analyse(&self, source: Source, unsaved: &[(PathBuf, String)]) -> Result<Analysis> {
        on_large_stack(|| {
            let runtime = self.sandbox.runtime();
            let mut files = Loader::new(runtime, unsaved).load(source);
            for index in 0..files.len() {
                let found = walk::check(&files, index, runtime.engine, &self.natives);
                files[index].findings.extend(found);
                files[index].findings.sort_by_key(|finding| finding.span.start);
                // A tree can be too deep to drop on an ordinary stack.
                files[index].parsed = None;
            }
            budget::check().map(|()| Analysis { files })
        })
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
