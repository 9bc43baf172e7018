//! One file of a script, and what was found in it.

use std::ops::Range;
use std::rc::Rc;

use rhai::Engine;

use super::parse::{Parsed, parse};
use crate::script::errors::Mistake;
use crate::script::errors::report::report_at;
use crate::script::sources::Source;
use crate::script::syntax;
use crate::script::syntax::outline::Outline;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Severity {
    /// The code fails if it is reached.
    Error,
    /// The code runs, but hardly as it was meant to; or it could not be checked.
    Warning,
}

pub(crate) struct Finding {
    pub severity: Severity,
    /// In bytes of the file's text.
    pub span: Range<usize>,
    pub mistake: Mistake,
}

pub(crate) struct File {
    pub source: Source,
    pub outline: Rc<Outline>,
    pub findings: Vec<Finding>,
    pub imports: Vec<Import>,
    /// Nothing if a syntax error could not be got round.
    pub(super) parsed: Option<Parsed>,
}

pub(crate) struct Import {
    pub name: String,
    /// Where its path stands.
    pub span: Range<usize>,
    /// An index among the files, unless it could not be read.
    pub file: Option<usize>,
}

impl File {
    /// With its syntax errors, and without its imports. One of more than `max_bytes` is only outlined.
    pub(super) fn parsed(source: Source, engine: &Engine, max_bytes: usize) -> Self {
        let (parsed, errors) =
            if source.text.len() > max_bytes { Default::default() } else { parse(engine, &source.text) };
        let finding = |(at, mistake)| Finding {
            severity: Severity::Error,
            span: syntax::span_at(&source.text, at),
            mistake,
        };
        let (findings, outline) =
            (errors.into_iter().map(finding).collect(), Outline::of(&source.text).into());
        Self { source, outline, findings, imports: Vec::new(), parsed }
    }

    pub(super) fn warnings(&self) -> impl Iterator<Item = &Finding> {
        self.findings.iter().filter(|finding| finding.severity == Severity::Warning)
    }

    pub fn report(&self, finding: &Finding) -> String {
        report_at(&finding.mistake, &self.source, finding.span.clone(), &[])
    }

    /// With its place, as in `a.rhai:3:1`.
    pub(super) fn in_one_line(&self, finding: &Finding) -> String {
        let before = &self.source.text[..finding.span.start];
        let line = self.source.first_line + before.matches('\n').count();
        let column = before.chars().rev().take_while(|&c| c != '\n').count() + 1;
        format!("{}:{line}:{column}: {}", self.source.name, finding.mistake.in_one_line())
    }

    /// The files that a path such as `a::b` may mean here, with nothing for one that is unknown.
    /// An import is seen by all the functions that are called after it, so its block does not count.
    pub(super) fn modules<'a>(&'a self, path: &str, files: &'a [File]) -> Vec<Option<&'a File>> {
        path.split("::").fold(vec![Some(self)], |outer, name| {
            let inner = |file: Option<&'a File>| match file {
                Some(file) => {
                    let imports = file.imports.iter().filter(|import| import.name == name);
                    imports.map(|import| import.file.map(|index| &files[index])).collect()
                }
                None => vec![None],
            };
            outer.into_iter().flat_map(inner).take(files.len() + 1).collect()
        })
    }
}
