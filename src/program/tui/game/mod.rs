//! The view as the board's thread sees it: opening it, publishing the board, and closing it.

pub(crate) mod autosave;
mod boards;
mod clipboard;
mod editing;
mod identify;
mod life_viewer;
mod paint;
mod play;
pub(crate) mod saved;
mod scripted;
mod sliders;
mod user_code;

use std::cell::{Cell as Flag, RefCell};
use std::collections::BTreeMap;
use std::sync::Arc;
use std::thread::JoinHandle;
use std::time::Instant;

use super::link::pace::{FRAME, Pacer};
use super::link::populations::Populations;
use super::link::{Activity, Cue, Link, Scene, Snapshot};
use super::theme::Theme;
use super::{display, terminal};
use crate::budget::{self, Budget};
use crate::error::{Error, Result};
use crate::format::stream_error;
use crate::geometry::{Bounds, Cell};
use crate::grid::Grid;
use crate::int::Int;
use crate::program::scripts::ScriptFile;
use crate::render::scale::Scale;
use crate::script::{Host, Outcome, Runtime};
use crate::text::{one_line, shorten, visible};

const GREETING_LINES: usize = 8;

#[derive(Default)]
pub(crate) struct View {
    link: Arc<Link>,
    theme: Theme,
    screen: RefCell<Option<JoinHandle<()>>>,
    /// What was printed while the view was open, and whether it was a warning.
    transcript: RefCell<Vec<(String, bool)>>,
    /// Lines for the view to show when it opens, since it hides what was printed before.
    greeting: RefCell<Vec<String>>,
    /// In the game, the session's revision when that began. Any other is worth keeping.
    untouched: Flag<Option<u64>>,
    /// The session's revision that is on show, and when a newer one may be.
    published: Flag<Option<(u64, Instant)>>,
    /// The name of the board on show, and the graphs of the others.
    shown_board: RefCell<Option<String>>,
    other_graphs: RefCell<BTreeMap<String, Populations>>,
    /// A changed game has been saved on leaving, and the player has yet to be told.
    was_kept: Flag<bool>,
    pacer: RefCell<Pacer>,
    /// A generation that has been painted in, and its scale, which must not shrink under the pen.
    painted_scale: RefCell<Option<(Int, Scale)>>,
    /// The cursor as it was when the key now being handled was pressed.
    key_cursor: Flag<Option<Cell>>,
    /// Steps are not paced in the game, or in a handler.
    is_reacting: Flag<bool>,
    /// Printed lines answer a line that the player typed.
    is_answering: Flag<bool>,
    is_paused: Flag<bool>,
    /// The selection as the screen has it.
    shown_selection: RefCell<Option<Bounds>>,
    may_copy: Flag<bool>,
    last_identified: RefCell<identify::Brief>,
    first_scripts: RefCell<Vec<ScriptFile>>,
    file_run: Flag<Option<FileRun>>,
    /// A script has said where to look.
    has_aimed: Flag<bool>,
    /// A script has asked for the game to run.
    starts_running: Flag<bool>,
}

/// A script's file that the game is running.
#[derive(Clone, Copy)]
struct FileRun {
    grid_before: Grid,
    was_empty: bool,
    /// It has called `live`, and so has the view and the keys until it ends.
    is_live: bool,
}

impl View {
    pub fn new(budget: Budget, theme: Theme) -> Self {
        Self { link: Link::new(budget).into(), theme, ..Self::default() }
    }

    pub fn is_open(&self) -> bool {
        self.screen.borrow().is_some()
    }

    /// Whether the player has stopped the script with Esc, which is no failure.
    pub fn take_dismissal(&self) -> bool {
        std::mem::take(&mut self.link.lock().is_dismissed)
    }

    pub fn take_was_kept(&self) -> bool {
        self.was_kept.take()
    }

    /// Returns a way to end the script or the game from another thread.
    pub fn interrupter(&self) -> impl Fn() + Send + use<> {
        let link = self.link.clone();
        move || link.interrupt()
    }

    /// Wipes the last script's traces, for a new board.
    pub fn start_afresh(&self, host: &Host) {
        self.link.forget_commands();
        let (snapshot, activity) =
            (host.world.board().whole_snapshot().into(), Activity::Script { paused: false });
        self.link.show(|scene| *scene = Scene { snapshot, activity, ..Scene::default() });
        self.link.cue(Cue::Home);
        self.published.take();
        self.shown_selection.take();
        self.link.show_selection(None);
        drop((self.shown_board.take(), self.other_graphs.take()));
        self.pacer.take();
        self.painted_scale.take();
        self.is_paused.set(false);
        self.transcript.take();
    }

    pub fn greet_with(&self, line: &str) {
        let mut greeting = self.greeting.borrow_mut();
        if greeting.len() < GREETING_LINES {
            greeting.push(one_line(&shorten(line, 1000)));
        }
    }

    /// The board is a game that was left earlier, which its comments must not set running again.
    pub fn note_resumed(&self) {
        self.link.lock().is_resumed = true;
    }

    pub fn forget_greeting(&self) {
        self.greeting.take();
    }

    pub fn show_note(&self, text: &str) {
        self.link.tell(text, false);
    }

    pub fn show_error(&self, error: &Error) {
        self.link.tell(visible(&error.to_string()), true);
    }

    fn open_as(&self, host: &Host, activity: Activity) -> Result<()> {
        if self.is_open() {
            return Ok(());
        }
        // A script may have set these before it opens the view.
        let (Scene { speed, caption, .. }, cues) = {
            let mut state = self.link.lock();
            (state.scene.clone(), std::mem::take(&mut state.cues))
        };
        self.start_afresh(host);
        self.link.show(|scene| (scene.activity, scene.speed, scene.caption) = (activity, speed, caption));
        self.link.lock().cues.extend(cues);
        self.publish(host);
        let greeting = self.greeting.take();
        if !greeting.is_empty() {
            self.show_note(&greeting.join("\n"));
        }
        self.link.lock().is_closing = false;
        self.may_copy.set(false);
        terminal::take().map_err(stream_error).inspect_err(|_| terminal::give_back())?;
        let (link, theme) = (self.link.clone(), self.theme);
        // Pasted text is copied once or twice, and must leave room for its pattern.
        let max_memory = usize::try_from(budget::max_memory()).unwrap_or(usize::MAX);
        // Trees can be thousands of levels deep.
        let thread = std::thread::Builder::new()
            .stack_size(64 << 20)
            .spawn(move || display::run(&link, theme, max_memory));
        self.screen.replace(Some(thread.map_err(stream_error).inspect_err(|_| terminal::give_back())?));
        Ok(())
    }

    /// Gives the terminal back, with what was printed meanwhile.
    pub fn close(&self, host: &Host) {
        let Some(screen) = self.screen.take() else { return };
        self.link.lock().is_closing = true;
        screen.join().ok();
        self.link.show(|scene| *scene = Scene::default());
        terminal::discard_input();
        terminal::give_back();
        // Printing may wait for ever.
        let kept = autosave::save_game();
        for (text, is_warning) in self.transcript.take() {
            (if is_warning { &host.output.on_warning } else { &host.output.on_print }).borrow_mut()(&text);
        }
        self.was_kept.update(|before| before || kept == Ok(true));
        if let Err(error) = kept {
            host.warn(&format!("the game was not kept for --resume: {error}"));
        }
    }

    /// Shows the board and the editor as they are now. In this order, lifted cells never show in their old place.
    fn publish(&self, host: &Host) {
        self.publish_board(host);
        self.publish_editor(host);
    }

    fn publish_board(&self, host: &Host) {
        let script_keys: Vec<String> = host.world.key_handlers.borrow().keys().cloned().collect();
        let revision = host.world.boards().revision();
        self.publish_readings(host);
        if self.published.get().is_some_and(|(shown, _)| shown == revision)
            && script_keys == self.link.lock().scene.script_keys
        {
            return;
        }
        let started = Instant::now();
        let boards = host.world.boards().snapshot();
        self.follow_board(host);
        if self.untouched.get().is_some_and(|untouched| untouched != revision) {
            autosave::note_game(boards.clone());
        }
        let mut painted = self.painted_scale.borrow_mut();
        painted.take_if(|(generation, _)| *generation != host.world.board().generation());
        let mut snapshot = Snapshot::new(boards.current().clone(), painted.as_ref().map(|(_, scale)| scale));
        let boards = Self::shown_boards(&boards, &mut snapshot);
        self.link.show(|scene| {
            scene.boards = boards;
            scene.populations.note(snapshot.about.generation.clone(), snapshot.population.clone());
            (scene.snapshot, scene.script_keys) = (snapshot, script_keys);
        });
        // Copying a large board must not take most of the time.
        self.published.set(Some((revision, started + (FRAME / 2).max(3 * started.elapsed()))));
    }

    /// Publishes the board, unless it would be shown for less than a frame, until `next_change`.
    fn publish_until(&self, host: &Host, next_change: Option<Instant>) {
        if next_change.zip(self.published.get()).is_none_or(|(next_change, (_, due))| next_change >= due) {
            self.publish(host);
        }
    }

    /// Takes a step that `pacer` has asked for, or as much of it as comes before a command.
    fn paced_step(
        &self,
        runtime: Runtime<'_>,
        pacer: &RefCell<Pacer>,
        (due, count): (Instant, Int),
    ) -> Outcome<()> {
        let started = Instant::now();
        runtime.follow_variables()?;
        let outcome = if runtime.is_watched() {
            self.react(|| runtime.step(&count))
        } else {
            match self.link.until_command(|| runtime.host.world.boards().step(&count)) {
                (Err(error), true) if error.is_stop() => Ok(budget::check()?),
                (result, _) => Ok(result?),
            }
        };
        let is_linear = runtime.is_watched() || runtime.host.world.board().model().is_some();
        pacer.borrow_mut().stepped(due, &count, started.elapsed(), is_linear);
        outcome
    }

    fn react<T>(&self, work: impl FnOnce() -> T) -> T {
        let before = self.is_reacting.replace(true);
        let result = work();
        self.is_reacting.set(before);
        result
    }
}
