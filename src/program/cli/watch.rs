//! `run --watch`: running a script afresh whenever it or one of its imports is saved.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::args::{Script, wrong_usage};
use super::options::Options;
use super::run;
use crate::error::{ErrorKind, Result};
use crate::program::console::{self, Setup};
use crate::script::Viewer;

const POLL: Duration = Duration::from_millis(100);

/// Contents are compared, since editors replace files and clocks are coarse.
#[derive(Default)]
struct Files {
    contents: BTreeMap<PathBuf, Option<Vec<u8>>>,
    has_changed: bool,
}

#[derive(Clone, Default)]
struct Watcher(Arc<Mutex<Files>>);

impl Watcher {
    fn files(&self) -> MutexGuard<'_, Files> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn add(&self, path: &Path) {
        self.files().contents.insert(path.into(), std::fs::read(path).ok());
    }

    /// Interrupts again and again, until the change has been taken up.
    fn keep_watch(&self, interrupt: impl Fn()) {
        loop {
            std::thread::sleep(POLL);
            let mut files = self.files();
            files.has_changed |=
                files.contents.iter().any(|(path, known)| std::fs::read(path).ok() != *known);
            if files.has_changed {
                interrupt();
            }
        }
    }
}

pub(super) fn watch(script: &Script, options: &Options, setup: &Setup) -> Result<()> {
    if !script.script.is_file() {
        wrong_usage(format!("--watch needs a script file, and {} is not one", script.script.display()));
    }
    let (watcher, view, budget) = (Watcher::default(), setup.view(), setup.budget.clone());
    let (guard, interrupt_view) = (watcher.clone(), view.as_ref().map(|view| view.interrupter()));
    std::thread::spawn(move || {
        guard.keep_watch(|| {
            interrupt_view.as_ref().map_or_else(|| budget.interrupt(), |interrupt| interrupt())
        })
    });
    loop {
        *watcher.files() = Files::default();
        setup.budget.clear_interrupt();
        watcher.add(&script.script);
        let runner = run::runner_for(script, options, setup, view.clone())?;
        let listener = watcher.clone();
        runner.host().code.imports.borrow_mut().on_file = Some(Box::new(move |path| listener.add(path)));
        if let Some(view) = &view {
            view.start_afresh(runner.host());
            if script.live {
                view.open(runner.host())?;
            }
        }
        let outcome = run::source_of(&script.script)
            .inspect(|source| runner.warn_of(source, script.live))
            .and_then(|source| runner.start(source, |_| Ok(())));
        let ending = match (outcome, view.as_ref().filter(|view| view.is_open())) {
            (Err(error), _) if error.kind() == ErrorKind::Interrupted => Err(error),
            (outcome, Some(view)) => {
                match outcome {
                    Ok(()) => view.show_note(&format!(
                        "Ran {}; saving it runs it again. ? shows the keys",
                        script.script.display()
                    )),
                    Err(error) => view.show_error(&error),
                }
                view.game(runner.runtime())
            }
            (outcome, None) => {
                outcome.err().iter().for_each(console::report);
                console::note(&format!("saving {} runs it again; Ctrl-C leaves", script.script.display()));
                wait_for_interrupt(setup)
            }
        };
        if !watcher.files().has_changed {
            return runner.close_view(ending);
        }
    }
}

fn wait_for_interrupt(setup: &Setup) -> Result<()> {
    while !setup.budget.is_interrupted() {
        std::thread::sleep(POLL / 2);
    }
    crate::budget::check()
}
