//! The REPL, at a terminal or on a pipe.

mod editor;
mod entry;
mod pending;

use std::fs::File;
use std::io::{self, BufRead, IsTerminal, Read, Write};
use std::ops::ControlFlow;

use rustyline::error::ReadlineError;

use self::entry::Entry;
use self::pending::Pending;
use crate::catalog;
use crate::error::{Error, Result};
use crate::format::ReadOptions;
use crate::pattern::Pattern;
use crate::program::console::{self, ScriptRunner};
use crate::program::state_folder;
use crate::program::tui::terminal;
use crate::script::{Source, read_script, values};
use crate::text::one_line;

const GREETING: &str = "Conway's Life, scripted in Rhai. Three things to try:
  place acorn    then  step 100  and  show
  play           the game, on this board
  help           every function; Tab completes, and Ctrl-D leaves";

const COMMANDS: &str = "
Here a call needs no brackets or quotes: step 10, place glider 5 5, help step.
:load PATH and :save PATH open and save the board, :run PATH runs a script,
and quit leaves. Paste RLE to place it on the board.";

/// Returns the exit status.
pub(crate) fn run(mut runner: ScriptRunner) -> Result<i32> {
    runner.hard_timeout = None;
    if io::stdin().is_terminal() { converse(&runner).map(|()| 0) } else { drain_pipe(&runner) }
}

fn converse(runner: &ScriptRunner) -> Result<()> {
    let failed = |error: ReadlineError| Error::invalid(format!("cannot read from the terminal: {error}"));
    let mut editor = editor::new(runner).map_err(failed)?;
    let history = state_folder::place_for("history").ok();
    history.iter().for_each(|path| drop(editor.load_history(path)));
    runner.host().files.borrow_mut().ask = Some(ask);
    console::print(&format!("lifebox {}: {GREETING}", env!("CARGO_PKG_VERSION")));
    loop {
        let prompt = format!(
            "gen {}, pop {}> ",
            runner.host().board().generation().abridged(),
            runner.host().board().population().abridged()
        );
        let text = match read_entry(&mut editor, &prompt, runner) {
            Ok(Ok(text)) => text,
            Ok(Err(stop)) => {
                console::report(&stop);
                continue;
            }
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => continue,
            Err(error) => return Err(failed(error)),
        };
        if text.len() < 10_000 && editor.add_history_entry(text.trim_end()).unwrap_or(false) {
            history.iter().for_each(|path| drop(editor.append_history(path)));
        }
        // Ctrl-C between entries was meant for none of them.
        runner.budget.clear_interrupt();
        match perform(runner, &text, 1, true) {
            Ok(ControlFlow::Break(())) => return Ok(()),
            Ok(ControlFlow::Continue(())) => {}
            Err(error) => console::report(&error),
        }
    }
}

/// The inner error is a limit that reading the entry has passed.
fn read_entry(
    editor: &mut editor::LineEditor<'_>,
    prompt: &str,
    runner: &ScriptRunner,
) -> rustyline::Result<Result<String>> {
    editor.helper_mut().into_iter().for_each(|helper| helper.is_continuing = false);
    let mut lines = editor.readline(prompt)?;
    if !editor::is_too_long(&lines) {
        return Ok(Ok(lines));
    }
    editor.helper_mut().into_iter().for_each(|helper| helper.is_continuing = true);
    let (mut pending, mut stop) = (Pending::new(runner.runtime(), &runner.budget), None);
    loop {
        let is_finished = pending.push(&lines).unwrap_or_else(|error| {
            stop.get_or_insert(error);
            !pending.is_skipping()
        });
        if is_finished || pending.is_given_up() {
            return Ok(stop.map_or_else(|| Ok(pending.into_text()), Err));
        }
        lines = editor.readline("")?;
    }
}

fn ask(question: &str) -> bool {
    let mut answer = String::new();
    let is_asked = !terminal::is_taken() && write!(io::stderr(), "{question} [y/N] ").is_ok();
    is_asked
        && io::stdin().read_line(&mut answer).is_ok()
        && ["y", "yes"].contains(&answer.trim().to_lowercase().as_str())
}

/// Goes on after errors, and returns the first one's status.
fn drain_pipe(runner: &ScriptRunner) -> Result<i32> {
    let (mut status, mut lines_read) = (0, 0);
    let mut note = |error: Error| {
        if error.kind() == crate::ErrorKind::Interrupted {
            return Err(error);
        }
        console::report(&error);
        status = if status == 0 { console::status_of(&error) } else { status };
        Ok(())
    };
    let mut is_last = false;
    while !is_last {
        let (mut pending, first_line) = (Pending::new(runner.runtime(), &runner.budget), lines_read + 1);
        loop {
            let Some(line) = read_line()? else {
                is_last = true;
                break;
            };
            lines_read += 1;
            let was_skipping = pending.is_skipping();
            match pending.push(if lines_read == 1 { line.trim_start_matches('\u{feff}') } else { &line }) {
                Ok(false) => {}
                Ok(true) => break,
                // An entry that cannot even be skipped may have no end.
                Err(stop) if was_skipping => return Err(stop),
                Err(stop) => {
                    note(stop)?;
                    if !pending.is_skipping() {
                        break;
                    }
                }
            }
        }
        match perform(runner, &(pending.into_text() + "\n"), first_line, false) {
            Ok(flow) => is_last |= flow.is_break(),
            Err(error) => note(error)?,
        }
    }
    Ok(status)
}

/// A line of the input without its end, unless there are no more.
fn read_line() -> Result<Option<String>> {
    let (mut line, most) = (Vec::new(), crate::budget::max_memory() / 4);
    console::while_waiting(|| io::stdin().lock().take(most).read_until(b'\n', &mut line))
        .map_err(|error| Error::io("read", "the input".as_ref(), &error))?;
    if line.len() as u64 == most {
        return Err(crate::budget::exhausted().at("a line of the input is too long"));
    }
    let text = line.strip_suffix(b"\n").map_or(&line[..], |text| text.strip_suffix(b"\r").unwrap_or(text));
    Ok((!line.is_empty()).then(|| String::from_utf8_lossy(text).into_owned()))
}

fn perform(runner: &ScriptRunner, text: &str, first_line: usize, is_chatty: bool) -> Result<ControlFlow<()>> {
    let host = runner.host();
    let confirm = |verb: &str, pattern: &Pattern| {
        let board = host.board();
        if is_chatty {
            console::print(&one_line(&format!(
                "{verb} {} ({} on the {})",
                values::size(pattern),
                board.rule(),
                board.grid().describe()
            )));
        }
    };
    // What a person opens or pastes keeps its marks.
    let for_user = |options: ReadOptions| if is_chatty { options.with_marks(true) } else { options };
    host.forget_warnings();
    match entry::understand(text, runner.runtime())? {
        Entry::Nothing => {}
        Entry::Quit => return Ok(ControlFlow::Break(())),
        Entry::Play => runner.play()?,
        Entry::Help => {
            runner.run(Source::typed("input", "help()"), true)?;
            console::print(COMMANDS);
        }
        Entry::Code(code) => runner.run(Source { first_line, ..Source::typed("input", &code) }, true)?,
        Entry::Run(path) => {
            let source = read_script(&path, File::open(&path))?;
            host.files.borrow_mut().allow_read(&source.folder.join("."))?;
            runner.run(source, false)?;
        }
        Entry::Load(path) => {
            let options = for_user(host.read_options.borrow().clone());
            let pattern = runner
                .budget
                .run(|| options.read(&path).and_then(|pattern| host.open(&pattern).map(|()| pattern)))?;
            host.warn_about(&pattern, path.display());
            confirm("Loaded", &pattern);
        }
        Entry::Save(path) => {
            let snapshot = host.board().snapshot();
            runner.budget.run(|| snapshot.save(&path))?.iter().for_each(|loss| host.warn(loss));
            host.files.borrow_mut().note_written(&path);
            confirm("Saved", &snapshot);
        }
        Entry::Paste => {
            let pattern = runner.budget.run(|| catalog::parse(text, &for_user(host.reading())))?;
            runner.budget.run(|| host.session.borrow_mut().add_pasted(&pattern, true))?;
            host.warn_about(&pattern, "the pattern");
            host.check_rule(&pattern);
            confirm("Placed", &pattern);
        }
    }
    Ok(ControlFlow::Continue(()))
}
