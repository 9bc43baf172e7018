//! The REPL, at a terminal or on a pipe.

pub(crate) mod breakpoint;
mod echo;
mod editor;
mod entry;
mod pasted;
mod pending;

use std::io::{self, IsTerminal};
use std::path::Path;

use rustyline::error::ReadlineError;

use self::entry::Entry;
use self::pending::Pending;
use crate::catalog;
use crate::encoding::decode;
use crate::error::{Error, Result, bail};
use crate::format::read::open;
use crate::format::{atomic, stream_error};
use crate::pattern::Pattern;
use crate::program::console::{self, ScriptRunner, input};
use crate::program::scripts::ScriptFile;
use crate::program::state_folder;
use crate::script::{Source, check, reference, values};
use crate::session::Opened;
use crate::text::one_line;

const GREETING: &str = "Conway's Life, scripted in Rhai. Three things to try:
  place acorn    then  step 100  and  show
  play           the game, on this board
  help           the basics; Tab completes, and Ctrl-D leaves";

const COMMANDS: &str = "
Anything else is Rhai, such as 6 * 7. Paste RLE to place it on the board.
:load PATH and :save PATH open and save the board, :run PATH runs a script,
and quit leaves.";

/// Returns the exit status.
pub(crate) fn run(mut runner: ScriptRunner) -> Result<i32> {
    runner.hard_timeout = None;
    if !io::stdin().is_terminal() {
        return drain_pipe(&runner);
    }
    runner.echo = echo::with_names;
    runner.spell_so_far = None;
    runner.host().output.on_drawing.set(Some(console::draw));
    converse(&runner).map(|()| 0)
}

fn converse(runner: &ScriptRunner) -> Result<()> {
    let mut editor = editor::new(runner.runtime(), &runner.budget).map_err(editor::failed)?;
    let history = state_folder::place_for("history").ok();
    if let Some(path) = &history {
        mend_history(path);
        editor.load_history(path).ok();
    }
    runner.host().files.borrow_mut().ask = Some(input::confirm);
    console::print(&format!("lifebox {}: {GREETING}", env!("CARGO_PKG_VERSION")));
    run_init(runner).err().iter().for_each(console::report);
    loop {
        let text = match editor::read_entry(&mut editor, &editor::prompt(runner.host())) {
            Ok(Ok(text)) => text,
            Ok(Err(stop)) => {
                console::report(&stop);
                continue;
            }
            Err(ReadlineError::Interrupted) => continue,
            Err(ReadlineError::Eof) => return Ok(()),
            Err(ReadlineError::Io(error)) if error.kind() == io::ErrorKind::InvalidData => continue,
            Err(error) => return Err(editor::failed(error)),
        };
        if text.len() < 10_000 && editor.add_history_entry(text.trim_end()).unwrap_or(false) {
            history.iter().for_each(|path| drop(editor.append_history(path)));
        }
        // Ctrl-C between entries was meant for none of them.
        runner.budget.clear_interrupt();
        breakpoint::enable(runner.host());
        match pasted::each_entry(&text, runner.runtime(), &runner.budget, |text, line| {
            runner.answering(|| perform(runner, text, line, true))
        }) {
            Ok(false) => return Ok(()),
            Ok(true) => {}
            Err(error) => console::report(&error),
        }
    }
}

fn run_init(runner: &ScriptRunner) -> Result<()> {
    let Some(init) = ScriptFile::init().transpose()? else { return Ok(()) };
    runner.expect_file(&init.path);
    runner.run(init.source, false)
}

/// The editor neither reads nor adds to a history that is not UTF-8. Each line is decoded alone, to spare the good ones.
fn mend_history(path: &Path) {
    let Some(bytes) = std::fs::read(path).ok().filter(|bytes| str::from_utf8(bytes).is_err()) else { return };
    let text: String = bytes.split_inclusive(|&byte| byte == b'\n').map(decode).collect();
    atomic::write(path, |out| out.write_all(text.as_bytes()).map_err(stream_error)).ok();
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
            let Some(line) = input::read_line()? else {
                is_last = true;
                break;
            };
            lines_read += 1;
            let was_skipping = pending.is_skipping();
            match pending.push(&line) {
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
            Ok(goes_on) => is_last |= !goes_on,
            Err(error) => note(error)?,
        }
    }
    Ok(status)
}

/// Returns whether the REPL goes on.
fn perform(runner: &ScriptRunner, text: &str, first_line: usize, is_chatty: bool) -> Result<bool> {
    let host = runner.host();
    let confirm = |verb: &str, pattern: &Pattern| {
        let board = host.world.board();
        if is_chatty {
            console::print(&one_line(&format!(
                "{verb} {} ({} on the {})",
                values::size(pattern),
                board.rule(),
                board.grid().describe()
            )));
        }
    };
    host.output.forget_warnings();
    let placed = |error: Error| if first_line > 1 { error.at(format!("input:{first_line}")) } else { error };
    match entry::understand(text, runner.runtime()).map_err(placed)? {
        Entry::Nothing => {}
        Entry::Quit => return Ok(false),
        Entry::Play => runner.play()?,
        Entry::Help => console::print(&format!("{}\n{COMMANDS}", reference::overview(true))),
        Entry::Code(code) => {
            let source = Source { first_line, ..Source::typed("input", &code) };
            runner.budget.enter(|| check::warn_before_entry(runner.runtime(), &source, true));
            runner.run(source, true)?
        }
        Entry::Run(path) => {
            let source = ScriptFile::find(&path)?.source;
            runner.expect_file(&path);
            runner.warn_of(&source, false);
            runner.run(source, false)?;
        }
        Entry::Load(path) => {
            let options = host.world.read_options.borrow().clone();
            let opened = runner.budget.run(|| {
                let opened = Opened::read(&path, &options, host.model_start(), open, |_| true)?;
                host.world.open_file(&opened).map(|()| opened)
            })?;
            host.warn_about_file(&opened, &path);
            confirm("Loaded", &opened.snapshot.pattern());
        }
        Entry::Save(path) => {
            let question = one_line(&format!("Replace {}?", path.display()));
            if is_chatty && host.files.borrow().is_protected(&path) && !input::confirm(&question) {
                bail!("nothing was saved, and {} is as it was", path.display());
            }
            let snapshot = host.world.board().whole_snapshot();
            runner.budget.run(|| host.world.save(&snapshot, &path))?.iter().for_each(|loss| host.warn(loss));
            host.files.borrow_mut().note_written(&path);
            confirm("Saved", &snapshot.pattern());
        }
        Entry::Paste => {
            let pattern = runner.budget.run(|| catalog::parse(text, &host.world.options_for_cells()))?;
            runner.budget.run(|| host.world.session().add_pasted_by_user(&pattern, true))?;
            host.warn_about(&pattern, "the pattern");
            host.check_rule(&pattern);
            confirm("Placed", &pattern);
        }
    }
    Ok(true)
}
