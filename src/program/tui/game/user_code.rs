//! Code that the player sets off: a handler, a typed line or a script's file.

use std::path::Path;
use std::time::Duration;

use super::{FileRun, View};
use crate::budget;
use crate::error::{ErrorKind, Result, bail};
use crate::program::scripts::{self, ScriptFile};
use crate::program::tui::link::editing::Code;
use crate::program::tui::link::{Activity, Cue};
use crate::render::glyphs::Paper;
use crate::script::{CLICK, Host, Runtime, Source, Viewer, check, check_typed, shorthand, values};
use crate::text::{one_line, shorten, typed_path, visible};

const ANSWER_POLL: Duration = Duration::from_millis(20);
const MAX_QUESTION_LENGTH: usize = 60;

impl View {
    /// Has the game run a script as soon as it opens, before it takes any key.
    pub fn run_first(&self, script: ScriptFile) {
        self.first_scripts.borrow_mut().push(script);
        self.link.lock().is_editing = true;
    }

    pub(super) fn run_code(&self, runtime: Runtime<'_>, code: Code) -> Result<()> {
        self.allowing_copy(true, || match code {
            Code::Key(name) => runtime.handle(&name, Vec::new()),
            Code::Click((x, y)) => runtime.handle(CLICK, vec![x.into(), y.into()]),
            Code::File(path) => self.run_path(runtime, &path),
            Code::Line(line) => match path_to_run(&line, runtime) {
                Some("") => bail!("run needs the path of a script, or the name of a bundled one"),
                Some(path) => self.run_path(runtime, &typed_path(path)),
                None => self.answer(runtime, &line),
            },
        })
    }

    fn answer(&self, runtime: Runtime<'_>, code: &str) -> Result<()> {
        check_typed(code, runtime)?;
        let source =
            Source::typed("input", &shorthand::as_call(code, runtime).unwrap_or_else(|| code.into()));
        self.is_answering.set(true);
        check::warn_before_entry(runtime, &source, false);
        let value = runtime.as_user(|| runtime.as_one_action(|| runtime.eval(source)));
        let paper = Paper { rows: 12, ..runtime.host.output.paper.get()() };
        let echo = value.and_then(|value| values::echo(value, paper));
        if let Ok(Some(text)) = &echo {
            self.print(&visible(text));
        }
        self.is_answering.set(false);
        echo.map(drop)
    }

    fn run_path(&self, runtime: Runtime<'_>, path: &Path) -> Result<()> {
        if matches!(self.link.lock().scene.activity, Activity::Script { .. }) {
            bail!("a script is playing already");
        }
        // Reading a pipe or a device might never end.
        if path.exists() && !path.is_file() && !path.is_dir() {
            bail!("this is not an ordinary file");
        }
        self.run_file(runtime, ScriptFile::find(path)?)
    }

    /// An error takes back all that the script did. If the player stops it, what it has done so far stays.
    pub(super) fn run_file(&self, runtime: Runtime<'_>, script: ScriptFile) -> Result<()> {
        let host = runtime.host;
        let (grid_before, was_empty) = (host.world.board().grid(), host.world.board().planes().is_empty());
        self.file_run.set(Some(FileRun { grid_before, was_empty, is_live: false }));
        self.has_aimed.set(false);
        let result = runtime.as_user(|| {
            scripts::admit(&script.path, host);
            check::warn_before_run(runtime, &script.source, false);
            runtime.all_or_nothing(|| match runtime.eval(script.source) {
                Err(stop) if stop.kind() == ErrorKind::Interrupted => Ok(Err(stop)),
                result => result.map(|_| Ok(())),
            })?
        });
        let Some(run) = self.file_run.take() else { return result };
        if !run.is_live {
            self.frame_new_board(host, run);
            return result;
        }
        self.is_reacting.set(true);
        self.link.show(|scene| scene.is_fullscreen = false);
        match result {
            Err(stop) if stop.kind() == ErrorKind::Interrupted => {
                // Esc gives the board back to the game, and Ctrl-C ends that too.
                if self.take_dismissal() {
                    self.link.forget_commands()
                } else {
                    self.link.interrupt()
                }
                Ok(())
            }
            result => result,
        }
    }

    /// Hands the view to the script's file that the game is running, if there is one.
    pub(super) fn go_live(&self, host: &Host) {
        let Some(run) = self.file_run.get().filter(|run| !run.is_live) else { return };
        self.file_run.set(Some(FileRun { is_live: true, ..run }));
        self.keep_changes(host);
        self.is_reacting.set(false);
        self.is_paused.set(false);
        self.may_copy.set(false);
        self.key_cursor.set(None);
        self.pacer.take();
        self.link.show(|scene| scene.activity = Activity::Script { paused: false });
        self.frame_new_board(host, run);
    }

    /// Has any change from now on kept for `--resume`, unless an earlier one is already.
    pub(super) fn keep_changes(&self, host: &Host) {
        self.untouched.set(self.untouched.get().or(Some(host.world.boards().revision())));
    }

    fn frame_new_board(&self, host: &Host, FileRun { grid_before, was_empty, .. }: FileRun) {
        self.publish(host);
        let board = host.world.board();
        if !self.has_aimed.get() && (board.grid() != grid_before || was_empty && !board.planes().is_empty()) {
            self.link.cue(Cue::Home);
        }
    }

    /// Asks on the bottom line. There is no answer if the player presses Esc.
    pub fn ask(&self, host: &Host, question: &str) -> Result<Option<String>> {
        self.publish(host);
        self.link.lock().answer = None;
        let label = format!("{} ", shorten(one_line(question).trim_end(), MAX_QUESTION_LENGTH));
        self.link.show(|scene| scene.question = Some(label));
        let mut waited = Ok(());
        while waited.is_ok() && self.link.lock().scene.question.is_some() {
            std::thread::sleep(ANSWER_POLL);
            waited = budget::check();
        }
        self.link.show(|scene| scene.question = None);
        waited.map(|()| self.link.lock().answer.take())
    }
}

/// What follows `run`, unless the player has a variable or a function of that name in mind.
fn path_to_run<'a>(line: &'a str, runtime: Runtime<'_>) -> Option<&'a str> {
    let (word, rest) = line.split_once(' ').map_or((line, ""), |(word, rest)| (word, rest.trim()));
    let is_code = shorthand::is_variable(word, runtime) || rest.starts_with(['(', '=']);
    (word == ":run" || word == "run" && !is_code).then_some(rest)
}
