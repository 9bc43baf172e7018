//! [`ScriptRunner`]: a sandbox under the command line's policy, with the view if there is a terminal.

use std::path::Path;
use std::rc::Rc;
use std::time::Duration;

use rhai::Dynamic;

use super::Deadline;
use super::input::Console;
use crate::budget::Budget;
use crate::error::{Error, ErrorKind, Result, bail};
use crate::format::ReadOptions;
use crate::program::scripts;
use crate::program::tui::{Theme, View, terminal};
use crate::script::{
    Files, GivenParams, Host, Runtime, Sandbox, SoFar, Source, check, on_large_stack, values,
};
use crate::session::{Boards, World};

/// What the options ask of every runner.
#[derive(Clone)]
pub(crate) struct Setup {
    pub budget: Budget,
    pub timeout: Option<Duration>,
    pub seed: Option<i64>,
    pub params: GivenParams,
    pub only_interprets: bool,
    /// Its clones share what has been written, so a later run may replace that.
    pub files: Files,
    pub read_options: ReadOptions,
    pub theme: Theme,
    /// Pictures are printed in pixels outside the REPL too.
    pub wants_pixels: bool,
}

impl Setup {
    pub fn view(&self) -> Option<Rc<View>> {
        terminal::is_available().then(|| Rc::new(View::new(self.budget.clone(), self.theme)))
    }
}

pub(crate) struct ScriptRunner {
    pub sandbox: Sandbox,
    pub budget: Budget,
    /// When the process is ended if a script has not stopped. The REPL would rather wait.
    pub hard_timeout: Option<Duration>,
    /// What is shown of a value, if anything.
    pub echo: fn(Dynamic, &Host) -> Result<Option<String>>,
    /// How to print what a stopped search or sweep had to show. At a prompt it goes in a variable instead.
    pub spell_so_far: Option<fn(SoFar) -> Result<String>>,
    timeout: Option<Duration>,
    view: Option<Rc<View>>,
}

impl ScriptRunner {
    pub fn new(setup: &Setup, board: impl Into<World>, view: Option<Rc<View>>) -> Self {
        Self::with_boards(setup, Boards::from(board.into()), view)
    }

    pub fn with_boards(setup: &Setup, boards: Boards<World>, view: Option<Rc<View>>) -> Self {
        let mut sandbox = if setup.only_interprets { Sandbox::interpreting() } else { Sandbox::new() };
        sandbox.set_budget(setup.budget.clone());
        sandbox.on_print(super::print);
        sandbox.on_warning(super::warn);
        let host = sandbox.runtime().host;
        host.files.replace(setup.files.clone());
        host.world.start_with(boards);
        host.world.read_options.replace(setup.read_options.clone());
        host.world.given_params.replace(setup.params.clone());
        host.output.paper.set(terminal::paper_for_scripts);
        host.output.on_drawing.set(setup.wants_pixels.then_some(super::draw));
        host.viewer.replace(view.clone().map(|view| view as _));
        host.user.replace(Some(Rc::new(Console { view: view.clone() })));
        setup.seed.iter().for_each(|&seed| sandbox.board().seed(seed));
        Self {
            sandbox,
            budget: setup.budget.clone(),
            hard_timeout: setup.timeout,
            echo: |value, _| values::echo(value, terminal::paper()),
            spell_so_far: Some(SoFar::into_text),
            timeout: setup.timeout,
            view,
        }
    }

    pub fn runtime(&self) -> Runtime<'_> {
        self.sandbox.runtime()
    }

    pub fn host(&self) -> &Host {
        self.runtime().host
    }

    /// Lets a script file, on its next run, read its own folder and replace what it wrote on earlier runs.
    pub fn expect_file(&self, path: &Path) {
        scripts::admit(path, self.host());
    }

    /// Shows the warnings that `check` would. It `is_live` if the view has been asked for already.
    pub fn warn_of(&self, source: &Source, is_live: bool) {
        self.budget.enter(|| check::warn_before_run(self.runtime(), source, !is_live));
    }

    fn begin(&self, source: Source, finish: impl FnOnce(Dynamic) -> Result<()>) -> Result<()> {
        let _deadline =
            Deadline::after(self.hard_timeout).or_else(|| Deadline::if_output_stops(self.timeout));
        self.view.iter().for_each(|view| view.forget_greeting());
        self.host().output.is_last_run.set(self.spell_so_far.is_some());
        let result = self.budget.run(|| on_large_stack(|| finish(self.runtime().eval(source)?)));
        self.host().output.is_last_run.set(false);
        result
    }

    /// What is saved afterwards, in the REPL, is not the script's.
    fn end(&self, result: Result<()>) -> Result<()> {
        self.host().files.borrow_mut().close_ledger();
        result.inspect_err(|error| self.print_so_far(error))
    }

    fn print_so_far(&self, stop: &Error) {
        let Some((spell, so_far)) = self.spell_so_far.zip(self.host().output.so_far.take()) else { return };
        let _deadline = Deadline::for_final_output(Some(stop), self.timeout);
        let (what, _) = so_far.names();
        match spell(so_far) {
            Ok(text) => {
                super::print(text.trim_end());
                super::note(&format!("the script was stopped, and has printed {what}"));
            }
            Err(error) => super::report(&error),
        }
    }

    fn show(&self, value: Dynamic, echoes: bool) -> Result<()> {
        let echo = if echoes { (self.echo)(value, self.host())? } else { None };
        echo.iter().for_each(|text| self.host().print(text));
        Ok(())
    }

    /// Runs code, hands its value to `finish`, and leaves any view open.
    pub fn start(&self, source: Source, finish: impl FnOnce(Dynamic) -> Result<()>) -> Result<()> {
        self.end(self.begin(source, finish))
    }

    /// Runs code. If that leaves the view open, the game takes over, with the script's handlers.
    pub fn run(&self, source: Source, echoes: bool) -> Result<()> {
        self.end(match self.begin(source, |value| self.show(value, echoes)) {
            Ok(()) if self.view.as_ref().is_some_and(|view| view.is_open()) => self.play(),
            result => self.close_view(result),
        })
    }

    pub fn play(&self) -> Result<()> {
        let Some(view) = &self.view else { bail!("the game needs a terminal") };
        let result = self.budget.enter(|| on_large_stack(|| view.game(self.runtime())));
        self.budget.clear_interrupt();
        self.close_view(result)
    }

    /// The code that `work` runs answers a line that the user has typed, and so may use the clipboard.
    pub fn answering<T>(&self, work: impl FnOnce() -> T) -> T {
        match &self.view {
            Some(view) => view.allowing_copy(true, work),
            None => work(),
        }
    }

    pub fn close_view(&self, result: Result<()>) -> Result<()> {
        let Some(view) = &self.view else { return result };
        let _deadline =
            view.is_open().then(|| Deadline::for_final_output(result.as_ref().err(), self.timeout));
        view.close(self.host());
        if view.take_was_kept() {
            super::note("The game was kept; `lifebox play --resume` brings it back");
        }
        let is_dismissed = view.take_dismissal();
        result.or_else(|error| {
            if is_dismissed && error.kind() == ErrorKind::Interrupted { Ok(()) } else { Err(error) }
        })
    }
}
