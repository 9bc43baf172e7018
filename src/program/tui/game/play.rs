//! The game's loop on the board's thread: running, and carrying out the player's commands.

use std::cell::RefCell;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use super::{View, autosave, identify, sliders};
use crate::budget;
use crate::error::{Error, ErrorKind, Result, bail};
use crate::format::read::open;
use crate::geometry::Cell;
use crate::program::scripts::{ScriptFile, is_script};
use crate::program::tui::link::editing::Code;
use crate::program::tui::link::pace::Pacer;
use crate::program::tui::link::{Activity, Command, Cue, Preview};
use crate::script::{Outcome, Runtime, values};
use crate::session::{Held, Opened};
use crate::text::{one_line, shorten, visible};

/// More would not fit in the browser.
const MAX_SCRIPT_PREVIEW: usize = 4000;

struct Game<'a> {
    view: &'a View,
    runtime: Runtime<'a>,
    /// Present during a run.
    pacer: Option<RefCell<Pacer>>,
    /// The kind of the commands that one undo is taking back together.
    open_action: Option<std::mem::Discriminant<Command>>,
}

impl View {
    /// Lets the player have the board. Outside a run, each command has the budget to itself.
    pub fn game(&self, runtime: Runtime<'_>) -> Result<()> {
        if self.is_reacting.get() {
            bail!("the game is open already");
        }
        self.open_as(runtime.host, Activity::Paused)?;
        self.is_reacting.set(true);
        let exit = self.allowing_copy(false, || play(self, runtime));
        self.is_reacting.set(false);
        exit
    }
}

fn play(view: &View, runtime: Runtime<'_>) -> Result<()> {
    let (host, link) = (runtime.host, &view.link);
    let mut game = Game { view, runtime, pacer: None, open_action: None };
    view.untouched.set(None);
    for script in view.first_scripts.take() {
        game.work(None, || view.run_file(runtime, script)).unwrap_or_else(|error| view.show_error(&error));
    }
    view.keep_changes(host);
    // A script that has been playing has made its own choices.
    let follows_script = link.lock().scene.activity != Activity::Paused;
    let is_resumed = std::mem::replace(&mut link.lock().is_resumed, true);
    let is_new = !follows_script && (!is_resumed || host.world.board().generation().is_zero());
    link.show(|scene| (scene.activity, scene.is_fullscreen) = (Activity::Paused, false));
    if is_new {
        link.follow_settings(&host.world.board().snapshot());
    }
    if let Err(error) = link.budget.run(|| game.measure()) {
        view.show_error(&error);
    }
    let exit = loop {
        if view.starts_running.take() {
            link.send_first(Command::Start);
        }
        let next = game.pacer.as_ref().map(|pacer| pacer.borrow().next(link.lock().scene.speed, None));
        let deadline = next.as_ref().map(|(due, _)| *due.max(&Instant::now()));
        view.publish_until(host, deadline);
        autosave::note_running(game.pacer.is_some());
        if let Some(cause) = autosave::take_failure() {
            link.tell(visible(&format!("the game is not being kept for --resume: {cause}")), true);
        }
        let result = match (link.receive(deadline), next) {
            (Some((Command::Leave, _)), _) => break Ok(()),
            (Some((Command::Interrupt, _)), _) => {
                break Err(Error::new(ErrorKind::Interrupted, "interrupted"));
            }
            // The player's code leaves a run going, even if it fails.
            (Some((Command::Run(code), cursor)), _) => {
                game.run_code(code, cursor).unwrap_or_else(|error| view.show_error(&error));
                Ok(())
            }
            (Some((command, cursor)), _) => game.obey(command, cursor),
            (None, Some(next)) if Instant::now() >= next.0 => game.run_on(next),
            // Ctrl-C, or the time limit of the script that opened the game.
            _ => match budget::check() {
                Err(stop) if stop.kind() != ErrorKind::MemoryLimit => break Err(stop),
                _ => Ok(()),
            },
        };
        if let Err(error) = result {
            let was_running = game.stop();
            if error.kind() == ErrorKind::Interrupted && was_running {
                break Err(error);
            }
            view.show_error(&error);
        }
    };
    game.stop();
    host.world.editor.borrow_mut().held = None;
    view.publish(host);
    view.untouched.set(None);
    autosave::note_running(false);
    exit
}

impl Game<'_> {
    /// Returns whether it was running.
    fn stop(&mut self) -> bool {
        self.runtime.host.world.boards().end_group();
        self.open_action = None;
        self.view.link.show(|scene| scene.activity = Activity::Paused);
        self.pacer.take().is_some()
    }

    fn start_action(&mut self) {
        self.stop();
        self.runtime.host.world.boards().start_group();
    }

    fn measure(&self) -> Result<()> {
        let has_monitors = self.runtime.host.world.monitors.borrow().are_watching();
        if has_monitors { self.runtime.enter(|| self.runtime.measure()) } else { Ok(()) }
    }

    fn run_on(&self, next: (Instant, crate::Int)) -> Result<()> {
        let Some(pacer) = &self.pacer else { return Ok(()) };
        self.view.link.budget.run(|| self.runtime.enter(|| self.view.paced_step(self.runtime, pacer, next)))
    }

    /// What it does is an action of its own, between two parts of any run.
    fn run_code(&mut self, code: Code, cursor: Option<Cell>) -> Result<()> {
        let world = &self.runtime.host.world;
        world.boards().end_group();
        self.open_action = None;
        let result = self.work(cursor, || self.view.run_code(self.runtime, code));
        // Lifted cells could not be taken from a board that has moved on.
        if world.editor.borrow().hand().is_ok_and(Held::replaces_cells) {
            self.stop();
        } else if self.pacer.is_some() {
            world.boards().start_group();
        }
        result
    }

    fn obey(&mut self, command: Command, cursor: Option<Cell>) -> Result<()> {
        let (link, is_running) = (&self.view.link, self.pacer.is_some());
        let kind = Some(std::mem::discriminant(&command));
        match command {
            // The browser sends this when it leaves a file.
            Command::Wake => link.lock().scene.preview = None,
            Command::Choose(choice) => {
                let pen = link.lock().scene.pen;
                let field = link.lock().scene.snapshot.field.clone();
                let pen = pen.after(choice, self.runtime.host.world.board().rule(), field.as_ref())?;
                link.show(|scene| scene.pen = pen);
            }
            Command::Preview(path) => self.preview(path),
            Command::ToggleRun | Command::Start if !is_running => {
                self.start_action();
                self.pacer = Some(RefCell::default());
                link.show(|scene| scene.activity = Activity::Running);
            }
            Command::Start => {}
            Command::Select(area) => self.view.take_selection(self.runtime.host, area),
            Command::EndStroke if is_running => {}
            Command::ToggleRun | Command::Stop | Command::EndStroke => drop(self.stop()),
            _ => {
                match command {
                    // The mouse can draw into a run.
                    Command::Paint { .. } | Command::Slide(..) if is_running => {}
                    // A stroke is one action, and so is holding Backspace.
                    Command::Paint { .. } | Command::Slide(..) | Command::Back
                        if self.open_action == kind => {}
                    Command::Paint { .. } | Command::Slide(..) | Command::Back => {
                        self.start_action();
                        self.open_action = kind;
                    }
                    _ => drop(self.stop()),
                }
                self.work(cursor, || self.runtime.enter(|| self.carry_out(command)))?
            }
        }
        Ok(())
    }

    /// Does what may take long, and so can be cancelled.
    fn work(&self, cursor: Option<Cell>, work: impl FnOnce() -> Result<()>) -> Result<()> {
        let link = &self.view.link;
        let resting = if self.pacer.is_some() { Activity::Running } else { Activity::Paused };
        // The screen is not told of a change, since most commands are over before it could draw one.
        link.lock().scene.activity = if self.pacer.is_some() { resting } else { Activity::Working };
        self.view.key_cursor.set(cursor);
        self.runtime.host.output.forget_warnings();
        let result = link.budget.run(work);
        // In a run, the next step does that.
        let result = result
            .and_then(|()| if self.pacer.is_some() { Ok(()) } else { link.budget.run(|| self.measure()) });
        self.view.key_cursor.set(None);
        // The keys that are waiting for this must find it done.
        if link.lock().is_editing {
            self.view.publish(self.runtime.host);
        }
        link.show(|scene| scene.activity = resting);
        result
    }

    fn read(&self, path: &Path) -> Result<Opened> {
        // Reading a pipe or a device might never end. A path that does not exist may lead into a zip.
        if path.exists() && !path.is_file() {
            bail!("this is not an ordinary file");
        }
        let options = self.runtime.host.world.read_options.borrow().clone();
        Opened::read(path, &options, self.runtime.host.model_start(), open, |_| true)
    }

    fn preview(&self, path: PathBuf) {
        let link = &self.view.link;
        link.lock().scene.preview = None;
        let read = || match is_script(&path) && path.is_file() {
            true => ScriptFile::find(&path)
                .map(|script| Preview::Script(shorten(&script.source.text, MAX_SCRIPT_PREVIEW).into())),
            false => self.read(&path).map(|opened| Preview::Pattern(opened.snapshot.pattern())),
        };
        match link.budget.run(|| link.until_command(read)) {
            (Err(error), true) if error.kind() == ErrorKind::Interrupted => {}
            (result, _) => link.show(|scene| scene.preview = Some(Arc::new((path, result)))),
        }
    }

    fn open(&self, path: &Path) -> Result<()> {
        let (host, link) = (self.runtime.host, &self.view.link);
        link.show(|scene| scene.preview = None);
        let opened = self.read(path)?;
        host.world.open_file(&opened)?;
        host.world.editor.borrow_mut().deselect();
        host.world.editor.borrow_mut().held = None;
        let pattern = opened.snapshot.pattern();
        self.view.follow_board(host);
        link.show(|scene| scene.populations = Default::default());
        self.view.publish(host);
        link.cue(Cue::Home);
        link.follow_settings(&pattern);
        let folder = path.ancestors().skip(1).find(|folder| folder.is_dir());
        link.lock().last_folder = folder.map(Path::to_owned);
        let more = if pattern.about.remarks().next().is_none() { "" } else { "; D shows its comments" };
        link.tell(one_line(&format!("Opened {}{more}", values::size(&pattern))), false);
        host.warn_about_file(&opened, path);
        Ok(())
    }

    fn carry_out(&self, command: Command) -> Outcome<()> {
        let (host, link) = (self.runtime.host, &self.view.link);
        let session = || host.world.session();
        let say_unless = |done: bool, text: &str| {
            if !done {
                link.tell(text, false)
            }
        };
        match command {
            Command::Step => self.runtime.step(&1.into())?,
            Command::Toggle(cell, dot) => self.view.toggle(host, cell, dot)?,
            Command::Paint { cells, dot, alive } => self.view.paint(host, &cells, dot, alive)?,
            Command::Scatter(area) => self.runtime.as_one_action(|| self.view.scatter(host, area))?,
            Command::Slide(name, slide) => sliders::slide(host, &name, slide)?,
            Command::Clear => session().clear()?,
            Command::Back => say_unless(host.world.boards().step_back()?, "No earlier generation is known"),
            Command::Undo => {
                let generation = host.world.board().generation();
                say_unless(host.world.boards().undo()?, "Nothing to undo");
                // It is back on a board that was cleared or replaced, whose past the graph has lost.
                if host.world.board().generation() > generation {
                    link.show(|scene| scene.populations = Default::default());
                }
            }
            Command::Redo => say_unless(host.world.boards().redo()?, "Nothing to redo"),
            Command::Edit(edit) => self.view.edit(self.runtime, edit)?,
            Command::Identify(cell) => {
                let last = &mut self.view.last_identified.borrow_mut();
                link.tell(identify::at_cursor(host.world.board().ordinary()?, cell, last)?, false)
            }
            Command::Boards(request) => self.view.arrange_boards(request, host)?,
            Command::Open(path) => self.open(&path)?,
            Command::Save(path) => {
                let one = host.world.editor.borrow().to_save(&host.world.board())?;
                let loss = host.world.save(&one, &path)?;
                host.files.borrow_mut().note_written(&path);
                link.tell(
                    format!(
                        "Saved {}{}",
                        path.display(),
                        loss.map(|loss| format!(", but {loss}")).unwrap_or_default()
                    ),
                    false,
                );
            }
            Command::SetRule(text) => {
                let (rule, grid) = host.world.rule_named(&text, &host.world.options_for_cells(), open)?;
                session().set_rule(rule, grid)?;
            }
            Command::SetGrid(text) => session().move_to_grid(text.parse()?)?,
            Command::Jump(text) => self.runtime.jump(text.parse()?)?,
            _ => {}
        }
        Ok(budget::check()?)
    }
}
