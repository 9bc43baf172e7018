//! `run`, `eval` and `play`.

use std::path::Path;
use std::rc::Rc;

use super::args::Script;
use super::options::Options;
use crate::error::{Error, Result, bail};
use crate::program::bundled;
use crate::program::console::{self, ScriptRunner, Setup, input};
use crate::program::repl;
use crate::program::scripts::{ScriptFile, is_script};
use crate::program::tui::{View, saved, terminal};
use crate::script::{SoFar, Source, read_script, to_json};
use crate::session::World;

pub(super) fn source_of(path: &Path) -> Result<Source> {
    if path.as_os_str() == "-" {
        return console::while_waiting(|| read_script("stdin".as_ref(), Ok(std::io::stdin().lock())));
    }
    ScriptFile::find(path).map(|script| script.source)
}

/// A runner that may also read the files among its arguments.
fn runner_with(
    args: &[String],
    options: &Options,
    setup: &Setup,
    view: Option<Rc<View>>,
) -> Result<ScriptRunner> {
    let mut runner = ScriptRunner::new(setup, options.empty_board()?, view);
    runner.sandbox.set_args(args);
    repl::breakpoint::enable(runner.host());
    let mut files = args.iter().map(Path::new).filter(|path| path.exists() && !path.is_dir());
    files.try_for_each(|path| runner.sandbox.allow_read(path))?;
    Ok(runner)
}

/// A runner that may also read the script's folder, and replace what the script wrote before.
pub(super) fn runner_for(
    script: &Script,
    options: &Options,
    setup: &Setup,
    view: Option<Rc<View>>,
) -> Result<ScriptRunner> {
    let runner = runner_with(&script.args, options, setup, view)?;
    if script.script.as_os_str() != "-" {
        runner.expect_file(&script.script);
    }
    if input::can_ask() {
        let mut files = runner.host().files.borrow_mut();
        files.ask = Some(input::confirm);
        files.asks_only_to_replace = true;
    }
    Ok(runner)
}

pub(super) fn script(script: &Script, options: &Options, setup: &Setup) -> Result<()> {
    let (source, runner) = (source_of(&script.script)?, runner_for(script, options, setup, setup.view())?);
    if script.profile {
        #[cfg(feature = "compiler")]
        {
            let Some(profile) = runner.runtime().start_profile() else {
                bail!("--profile needs the compiler, which --interpret turns off");
            };
            let result = start(runner, script.live, source, false);
            console::note(&profile.report());
            return result;
        }
        #[cfg(not(feature = "compiler"))]
        bail!("--profile needs a lifebox that was built with the `compiler` feature");
    }
    start(runner, script.live, source, false)
}

pub(super) fn screensaver(options: &Options, setup: &Setup) -> Result<()> {
    let Some(view) = setup.view() else { bail!("the screensaver needs a terminal") };
    let source = Source::typed("screensaver.rhai", bundled::script("screensaver")?);
    start(runner_with(&[], options, setup, Some(view))?, false, source, false)
}

pub(super) fn eval(
    code: &str,
    args: &[String],
    live: bool,
    json: bool,
    options: &Options,
    setup: &Setup,
) -> Result<()> {
    let mut runner = runner_with(args, options, setup, setup.view())?;
    if json {
        runner.echo = |value, _| to_json(&value).map(Some);
        runner.spell_so_far = Some(SoFar::into_json);
    }
    start(runner, live, Source::typed("eval", code), true)
}

fn start(runner: ScriptRunner, is_live: bool, source: Source, echoes: bool) -> Result<()> {
    runner.host().viewer().filter(|_| is_live).map_or(Ok(()), |view| view.open(runner.host()))?;
    runner.warn_of(&source, is_live);
    let all_used = || {
        if runner.host().files.borrow().shard.as_ref().is_some_and(|shard| !shard.is_used()) {
            bail!("--shard was given, but the script made no sweep, so all of its work was done");
        }
        runner.host().world.given_params.borrow().check_all_used()
    };
    let result = runner.run(source, echoes).and_then(|()| all_used());
    // The process is about to end, and freeing a script's values one by one can take seconds.
    std::mem::forget(runner);
    result
}

pub(super) fn play(pattern: Option<&Path>, resume: bool, options: &Options, setup: &Setup) -> Result<()> {
    let script = pattern.filter(|path| is_script(path)).map(ScriptFile::find).transpose()?;
    let (path, others) = match pattern {
        _ if script.is_some() => (None, None),
        None if resume && terminal::is_available() => {
            saved::latest_game().map(|(path, others)| (Some(path), others))?
        }
        _ => (pattern.map(Path::to_owned), None),
    };
    others.iter().for_each(|others| console::note(others));
    let mut greeting = Vec::new();
    let boards = setup.budget.run(|| {
        let Some(path) = &path else { return options.empty_board().map(|board| World::from(board).into()) };
        let opened = options.read_keeping(path, |all| all)?;
        greeting.extend(opened.warnings.iter().map(|warning| format!("warning: {warning}")));
        let mut boards = opened.boards.unwrap_or(opened.snapshot.clone().into()).map(World::from);
        // The flags are for the current board.
        *boards.current_mut() = options.world_of(&opened.snapshot, &setup.params)?;
        Ok(boards)
    })?;
    let view = setup.view().ok_or_else(|| {
        Error::invalid("the game needs a terminal; `lifebox step` and `lifebox info` work without one")
    })?;
    match ScriptFile::init().transpose() {
        Ok(init) => init.into_iter().for_each(|init| view.run_first(init)),
        Err(error) => view.greet_with(&error.to_string()),
    }
    script.into_iter().for_each(|script| view.run_first(script));
    if resume {
        view.note_resumed();
    }
    greeting.iter().chain(&others).for_each(|line| view.greet_with(line));
    ScriptRunner::with_boards(setup, boards, Some(view)).play()
}
