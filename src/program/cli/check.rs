//! `check`.

use std::collections::BTreeSet;
use std::path::PathBuf;

use super::run::source_of;
use crate::error::Result;
use crate::program::console::{self, Deadline, Setup};
use crate::script::check::{Checker, Severity};
use crate::text::counted;

/// It may read the imports that a run could.
pub(super) fn checker_for(scripts: &[PathBuf], setup: &Setup) -> Checker {
    let checker = Checker::new();
    checker.sandbox.runtime().host.files.replace(setup.files.clone());
    for script in scripts.iter().filter(|script| script.is_file()) {
        checker.allow_imports_below(&script.with_file_name(""));
    }
    checker
}

pub(super) fn check(scripts: &[PathBuf], setup: &Setup) -> Result<i32> {
    let _deadline = Deadline::after(setup.timeout);
    let checker = checker_for(scripts, setup);
    // A file that several scripts import is reported once.
    let (mut reported, mut errors, mut warnings) = (BTreeSet::new(), 0, 0);
    setup.budget.run(|| {
        for script in scripts {
            let reports = match source_of(script) {
                Ok(source) => checker.analyse(source, &[])?.reports().collect(),
                Err(error) => vec![(Severity::Error, error.to_string())],
            };
            for (severity, report) in
                reports.into_iter().filter(|(_, report)| reported.insert(report.clone()))
            {
                let spaced = format!("{report}\n");
                match severity {
                    Severity::Error => console::report(&crate::Error::invalid(spaced)),
                    Severity::Warning => console::warn(&spaced),
                }
                *(if severity == Severity::Error { &mut errors } else { &mut warnings }) += 1;
            }
        }
        Result::Ok(())
    })?;
    if errors + warnings > 0 {
        console::note(&format!("{}, {}", counted(errors, "error"), counted(warnings, "warning")));
    }
    Ok(if errors > 0 { console::FAILED } else { 0 })
}
