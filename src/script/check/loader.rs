//! Reading and parsing a script and all that it imports, under the sandbox's policy.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use super::file::{File, Finding, Import, Severity};
use crate::error::{Error, ErrorKind, Result};
use crate::script::errors::Mistake;
use crate::script::host::Runtime;
use crate::script::host::files;
use crate::script::sources::resolver::{MAX_DEPTH, import_path};
use crate::script::sources::{Source, read_script};
use crate::script::syntax::outline::Definition;

pub(super) struct Loader<'a> {
    runtime: Runtime<'a>,
    unsaved: &'a [(PathBuf, String)],
    /// A larger file is only outlined.
    max_bytes: usize,
    files: Vec<File>,
    by_path: BTreeMap<PathBuf, usize>,
    /// For each file that is being loaded: its index, and whether its import is sure to run.
    chain: Vec<(usize, bool)>,
}

impl<'a> Loader<'a> {
    pub fn new(runtime: Runtime<'a>, unsaved: &'a [(PathBuf, String)], max_bytes: usize) -> Self {
        Self { runtime, unsaved, max_bytes, files: Vec::new(), by_path: BTreeMap::new(), chain: Vec::new() }
    }

    pub fn load(mut self, source: Source) -> Vec<File> {
        self.by_path.extend(files::resolve(source.name.as_ref()).map(|real| (real, 0)));
        self.add(source);
        self.files
    }

    fn add(&mut self, source: Source) -> usize {
        let (index, file) = (self.files.len(), File::parsed(source, self.runtime.engine, self.max_bytes));
        let outline = file.outline.clone();
        self.files.push(file);
        for (import, path) in outline.imports() {
            self.chain.push((index, import.is_top));
            let file = path.and_then(|path| {
                let path = import_path(&self.files[index].source.folder, path);
                let file = self.import(&path);
                file.map_err(|error| self.files[index].findings.push(failed(import, &error))).ok()
            });
            self.chain.pop();
            self.files[index].imports.push(Import {
                name: import.name.clone(),
                span: import.span.clone(),
                file,
            });
        }
        index
    }

    fn import(&mut self, path: &Path) -> Result<usize> {
        let real = files::resolve(path)?;
        if let Some(&known) = self.by_path.get(&real) {
            let cycle =
                self.chain.iter().position(|&(index, _)| index == known).map(|start| &self.chain[start..]);
            return match cycle.is_some_and(|cycle| cycle.iter().all(|&(_, is_sure)| is_sure)) {
                true => Err(Error::invalid(format!("the imports form a cycle through {}", path.display()))),
                false => Ok(known),
            };
        }
        if self.chain.len() > MAX_DEPTH {
            return Err(Error::invalid(format!("imports nest more than {MAX_DEPTH} deep")));
        }
        let source =
            match self.unsaved.iter().find(|(path, _)| files::resolve(path).is_ok_and(|own| own == real)) {
                Some((_, text)) => Source::from_bytes(path, text.as_bytes()),
                None => read_script(path, Ok(self.runtime.host.files.borrow_mut().open(path)?))?,
            };
        self.by_path.insert(real, self.files.len());
        Ok(self.add(source))
    }
}

/// An import inside a block may be guarded, and a run may be allowed to read more than this check.
fn failed(import: &Definition, error: &Error) -> Finding {
    let is_sure = import.is_top && error.kind() != ErrorKind::Refused;
    Finding {
        severity: if is_sure { Severity::Error } else { Severity::Warning },
        span: import.span.clone(),
        mistake: Mistake::new(error.to_string(), None),
    }
}
