//! `test`: running the functions of a script whose names start with `test_`.

use std::path::{Path, PathBuf};

use super::args::Script;
use super::check::checker_for;
use super::options::Options;
use super::run::{runner_for, source_of};
use crate::error::{ErrorKind, Result, bail};
use crate::program::console::{self, ScriptRunner, Setup};
use crate::script::Source;
use crate::script::check::{Analysis, Severity};
use crate::session::World;
use crate::text::one_line;

#[derive(Default)]
struct Tally {
    passed: usize,
    failed: usize,
}

impl Tally {
    /// Only an interrupt ends the whole run; a limit fails the one test.
    fn count(&mut self, label: &str, outcome: Result<()>) -> Result<()> {
        match outcome {
            Ok(()) => {
                self.passed += 1;
                console::print(&format!("ok      {label}"));
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => return Err(error),
            Err(error) => {
                self.failed += 1;
                console::print(&format!("FAILED  {label}"));
                console::report(&error);
            }
        }
        Ok(())
    }
}

pub(super) fn test(scripts: &[PathBuf], options: &Options, setup: &Setup) -> Result<i32> {
    let (checker, mut tally) = (checker_for(scripts, setup), Tally::default());
    for path in scripts {
        let analysis = source_of(path).and_then(|source| setup.budget.run(|| checker.analyse(source, &[])));
        let outcome = analysis.and_then(|analysis| test_script(path, &analysis, options, setup, &mut tally));
        if outcome.is_err() {
            tally.count(&one_line(&path.to_string_lossy()), outcome)?;
        }
    }
    console::print(&format!("{} passed, {} failed", tally.passed, tally.failed));
    Ok(if tally.failed > 0 { console::FAILED } else { 0 })
}

/// Gives it a new board, with no past and no handlers. What the script has defined stays.
fn start_afresh(runner: &ScriptRunner, options: &Options, setup: &Setup) -> Result<()> {
    let host = runner.host();
    host.world.start_with(World::from(options.empty_board()?).into());
    host.world.read_options.replace(setup.read_options.clone());
    host.world.forget_handlers();
    setup.seed.iter().for_each(|&seed| runner.sandbox.board().seed(seed));
    Ok(())
}

/// Fails if the script's top level does.
fn test_script(
    path: &Path,
    analysis: &Analysis,
    options: &Options,
    setup: &Setup,
    tally: &mut Tally,
) -> Result<()> {
    // An error is left for the test that reaches it, so that the others still run.
    analysis
        .reports()
        .filter(|(severity, _)| *severity == Severity::Warning)
        .for_each(|(_, report)| console::warn(&report));
    let (file, script) = (
        analysis.script(),
        Script { script: path.into(), args: Vec::new(), live: false, watch: false, profile: false },
    );
    let (source, runner) = (&file.source, runner_for(&script, options, setup, None)?);
    let copy = |text: &str| Source { folder: source.folder.clone(), ..Source::typed(&source.name, text) };
    // The top level makes the constants and the imports.
    runner.start(copy(&source.text), |_| Ok(()))?;

    let named: Vec<_> =
        file.outline.functions().filter(|function| function.name.starts_with("test_")).collect();
    if named.is_empty() {
        console::warn(&format!(
            "{} has no tests; a test is a function such as `fn test_glider() {{ ... }}`",
            source.name
        ));
    }
    let is_misnamed = |name: &str| !name.starts_with("test_") && name.to_lowercase().starts_with("test_");
    for function in file.outline.functions().filter(|function| is_misnamed(&function.name)) {
        console::warn(&format!("{} is not run; a test's name starts with `test_`", function.name));
    }
    for function in named {
        let label = one_line(&format!("{}: {}", source.name, function.name));
        if function.parameters().is_some_and(<[_]>::is_empty) {
            start_afresh(&runner, options, setup)?;
            // A test may replace the files that it wrote on an earlier run.
            runner.expect_file(path);
            // So an error's report says that it was called from the test's own line.
            let first_line = 1 + source.text[..function.span.start].matches('\n').count();
            tally.count(&label, run_to_its_end(&runner, Source { first_line, ..copy(&function.form()) }))?;
        } else if source.text.matches(&function.name).count() == 1 {
            console::warn(&format!("{label} has parameters, so it is not run"));
        }
    }
    Ok(())
}

/// A test fails if it gives false, or calls `exit` and so has not reached the assertions after that.
fn run_to_its_end(runner: &ScriptRunner, call: Source) -> Result<()> {
    const RETURNED: &str = "the test has returned";
    const FALSE: &str = "the test gave false";
    let call =
        Source { text: format!("if {} == false {{ {FALSE:?} }} else {{ {RETURNED:?} }}", call.text), ..call };
    runner.start(call, |value| match value.into_string() {
        Ok(text) if text == RETURNED => Ok(()),
        Ok(text) if text == FALSE => bail!("{FALSE}"),
        _ => bail!("the test called exit() before its end"),
    })
}
