//! The prompt at a `breakpoint()`.

use rustyline::error::ReadlineError;

use super::entry::{self, Entry};
use super::{echo, editor, pasted};
use crate::budget;
use crate::error::{Result, bail};
use crate::program::console::{self, input, progress};
use crate::program::tui::terminal;
use crate::script::{Host, Paused, Runtime, Source, check, reference};
use crate::text::{counted, one_line, shorten};

const COMMANDS: &str = "Type Rhai, or: continue, finish (no more pauses), variables, quit.";

/// The most variables that are listed unasked.
const FEW_VARIABLES: usize = 10;

/// Lets scripts pause, if there is somebody to go on.
pub(crate) fn enable(host: &Host) {
    host.debugger.set((input::can_ask() && terminal::is_available()).then_some(pause));
}

/// Returns whether to pause at later breakpoints.
fn pause(runtime: Runtime<'_>, place: &str, paused: &mut dyn Paused) -> Result<bool> {
    let (mut pauses_again, mut has_begun) = (true, false);
    let mut converse = || {
        has_begun = true;
        progress::while_hidden(|| converse(runtime, place, paused)).map(|again| pauses_again = again)
    };
    let user = runtime.host.user.borrow().clone();
    match user.map_or(Ok(()), |user| user.with_terminal(runtime.host, &mut converse)) {
        Err(error) if !has_begun => runtime.host.warn(&format!("a breakpoint was passed: {error}")),
        outcome => outcome?,
    }
    Ok(pauses_again)
}

fn converse(runtime: Runtime<'_>, place: &str, paused: &mut dyn Paused) -> Result<bool> {
    let budget = budget::current().unwrap_or_default();
    let mut editor = editor::new(runtime, &budget).map_err(editor::failed)?;
    console::print(&format!("Paused at {place}"));
    list_variables(paused, FEW_VARIABLES);
    console::print(COMMANDS);
    loop {
        let text = match editor::read_entry(&mut editor, &format!("paused, {}", editor::prompt(runtime.host)))
        {
            Ok(text) => text?,
            Err(ReadlineError::Eof) => return Ok(true),
            Err(ReadlineError::Interrupted) => "quit".into(),
            Err(error) => return Err(editor::failed(error)),
        };
        editor.add_history_entry(text.trim_end()).ok();
        budget::check()?;
        let is_variable = |word| runtime.host.code.with_variables(|variables| variables.contains(word));
        match text.trim().trim_end_matches(';') {
            "continue" => return Ok(true),
            "finish" if !is_variable("finish") => return Ok(false),
            "variables" if !is_variable("variables") => list_variables(paused, usize::MAX),
            _ => {
                pasted::each_entry(&text, runtime, &budget, |text, line| perform(text, line, runtime, paused))
                    .map(drop)
                    .or_else(|error| budget::check().map(|()| console::report(&error)))?
            }
        }
    }
}

fn perform(text: &str, first_line: usize, runtime: Runtime<'_>, paused: &mut dyn Paused) -> Result<bool> {
    let mut run = |code: &str| {
        let source = Source { first_line, ..Source::typed("input", code) };
        check::warn_before_entry(runtime, &source, false);
        let value = runtime.as_user(|| paused.eval(source))?;
        echo::with_names(value, runtime.host).map(|text| text.iter().for_each(|text| console::print(text)))
    };
    match entry::understand(text, runtime)? {
        Entry::Nothing => {}
        Entry::Code(code) => run(&code)?,
        Entry::Help => console::print(&format!("{}\n\n{COMMANDS}", reference::overview(true))),
        Entry::Play => run("play()")?,
        Entry::Quit => {
            budget::current().inspect(|budget| budget.interrupt());
            budget::check()?;
        }
        Entry::Paste | Entry::Load(_) | Entry::Save(_) | Entry::Run(_) => {
            bail!(
                "at a breakpoint only Rhai is understood, such as load(path), save(path) and place(\"3o!\")"
            )
        }
    }
    Ok(true)
}

/// The newest, if there are more than `most`.
fn list_variables(paused: &dyn Paused, most: usize) {
    let (variables, room) = (paused.variables(), terminal::paper().columns.saturating_sub(4));
    let hidden = variables.len().saturating_sub(most);
    if hidden > 0 {
        console::print(&format!("  ({})", counted(hidden, "older variable")));
    }
    for (name, value) in &variables[hidden..] {
        console::print(&shorten(&one_line(&format!("  {name} = {value}")), room));
    }
}
