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
mod view;
mod walk;

use std::path::{Path, PathBuf};

pub(crate) use self::assist::{Assistant, Signature};
pub(crate) use self::entry::{Entry, Role};
pub(crate) use self::file::{File, Severity};
use self::loader::Loader;
use self::view::Occasion;
use self::walk::Earlier;
use super::help::natives::Natives;
use super::{Runtime, Sandbox, Source, on_large_stack, shorthand};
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
            let unopened = view::unopened(&files, Occasion::Check);
            files[0].findings.extend(unopened);
            add_findings(&mut files, runtime, None);
            budget::check().map(|()| Analysis { files })
        })
    }
}

fn add_findings(files: &mut [File], runtime: Runtime<'_>, earlier: Option<Earlier<'_>>) {
    let natives = Natives::of(runtime.engine);
    for index in 0..files.len() {
        let found = walk::check(files, index, runtime.engine, &natives, earlier);
        files[index].findings.extend(found);
        files[index].findings.sort_by_key(|finding| finding.span.start);
        // A tree can be too deep to drop on an ordinary stack.
        files[index].parsed = None;
    }
}

/// Warns of what is suspect in a script that is about to run. Its errors are left to the run.
///
/// It `needs_own_view` unless the view has been asked for in some other way.
pub(crate) fn warn_before_run(runtime: Runtime<'_>, source: &Source, needs_own_view: bool) {
    if source.text.len() > MAX_BYTES_BEFORE_RUN {
        return;
    }
    let files = on_large_stack(|| {
        let mut files = Loader::new(runtime, &[], MAX_BYTES_BEFORE_RUN).load(source.clone());
        // The run tells of an import that fails.
        files.iter_mut().for_each(|file| file.findings.clear());
        files[0].findings =
            view::unopened(&files, Occasion::Run).filter(|_| needs_own_view).into_iter().collect();
        add_findings(&mut files, runtime, None);
        files
    });
    for file in &files {
        file.warnings().for_each(|finding| runtime.host.warn(&file.in_one_line(finding)));
    }
}

/// Likewise for what has been typed at a prompt, which goes on from earlier entries.
pub(crate) fn warn_before_entry(runtime: Runtime<'_>, source: &Source, needs_own_view: bool) {
    if source.text.len() > MAX_BYTES_BEFORE_RUN {
        return;
    }
    let [file] = on_large_stack(|| {
        let mut files = [File::parsed(source.clone(), runtime.engine, usize::MAX)];
        files[0].findings =
            view::unopened(&files, Occasion::Entry).filter(|_| needs_own_view).into_iter().collect();
        add_findings(&mut files, runtime, Some(&|name| shorthand::is_variable(name, runtime)));
        files
    });
    file.warnings().for_each(|finding| runtime.host.warn(&finding.mistake.in_one_line()));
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
