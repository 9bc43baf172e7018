//! [`Host`]: everything outside the engine that a script can reach, and the traits by which it reaches the user.

use std::cell::{Cell as Flag, RefCell};
use std::path::Path;
use std::rc::Rc;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use rhai::{Dynamic, Engine, EvalAltResult, Position};

use super::code::Code;
use super::files::Files;
use super::output::{Drawing, Output};
use super::world::ScriptWorld;
use crate::error::{Error, ErrorKind, Result};
use crate::geometry::{Bounds, Cell};
use crate::int::Int;
use crate::model::Start;
use crate::pattern::Pattern;
use crate::script::failure::{Failure, Outcome};
use crate::script::sources::Source;
use crate::session::Opened;
use crate::text::{one_line, visible};

/// A screen that can show the board. A script without one runs headless.
pub(crate) trait Viewer {
    fn open(&self, host: &Host) -> Result<()>;
    fn play(&self, runtime: Runtime<'_>) -> Result<()>;
    /// Has the game run, as soon as it has the board.
    fn autostart(&self);
    /// Whether steps are to be shown as they happen.
    fn is_pacing(&self) -> bool;
    fn step(&self, runtime: Runtime<'_>, generations: &Int) -> Outcome<()>;
    fn sleep(&self, runtime: Runtime<'_>, time: Duration) -> Outcome<()>;
    /// Called after every function of the API, since the board may have changed.
    fn refresh(&self, host: &Host);
    /// Each returns false if the view is closed.
    fn print(&self, text: &str) -> bool;
    fn warn(&self, text: &str) -> bool;
    fn say(&self, caption: &str);
    fn set_speed(&self, generations_per_second: f64);
    fn look(&self, x: Int, y: Int);
    /// Shows all the cells, or else all of a place, where it holds the view.
    fn fit(&self, host: &Host, place: Option<Bounds>);
    /// Leaves only the board and its caption, until a key stops the script.
    fn fill_screen(&self);
    /// The terminal's columns and rows, while the view is open.
    fn size(&self) -> Option<(u16, u16)>;
    fn cursor(&self) -> Option<Cell>;
    /// Whether the code that is running answers the user's own key, click or typed line.
    fn may_copy(&self) -> bool;
    fn copy(&self, host: &Host, copied: Copied) -> Result<()>;
}

/// What goes to the clipboard.
pub(crate) enum Copied {
    /// The selection, or else the whole board.
    Selected,
    Pattern(Pattern),
    Text(String),
}

/// Whoever writes standard input. A script without one finds it empty.
pub(crate) trait User {
    /// Closes the view, if it is open, for as long as `converse` takes.
    fn with_terminal(&self, host: &Host, converse: &mut dyn FnMut() -> Result<()>) -> Result<()>;
    fn read_line(&self, host: &Host, prompt: &str) -> Result<Option<String>>;
    fn read_all(&self, host: &Host) -> Result<Arc<Vec<u8>>>;
}

/// A script at a breakpoint.
pub(crate) trait Paused {
    /// Their names, and their values in brief, the oldest first.
    fn variables(&self) -> Vec<(String, String)>;
    fn eval(&mut self, source: Source) -> Result<Dynamic>;
}

/// Is told the place of a breakpoint, and returns whether to pause at later ones.
type Debugger = fn(Runtime<'_>, &str, &mut dyn Paused) -> Result<bool>;

/// An engine with its host, which together can run code.
#[derive(Clone, Copy)]
pub(crate) struct Runtime<'a> {
    pub engine: &'a Engine,
    pub host: &'a Host,
}

/// Makes an engine like the host's own, for another thread.
pub(in crate::script) type NewEngine = fn(&Rc<Host>) -> Engine;

/// Something that a worker of `parallel_map` leaves to the script's own thread.
pub(in crate::script) type Task = Box<dyn FnOnce(Runtime<'_>) + Send>;

#[derive(Clone, Copy)]
pub(in crate::script) enum When {
    AtOnce,
    /// Once all earlier items have finished, and never if one of them fails.
    InTurn,
}

pub(in crate::script) trait ScriptThread {
    fn send(&self, when: When, task: Task);
}

impl dyn ScriptThread {
    /// Waits for the answer.
    pub fn ask<T: Send + 'static>(
        &self,
        when: When,
        task: impl FnOnce(Runtime<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = mpsc::channel();
        self.send(when, Box::new(move |runtime| drop(reply.send(task(runtime)))));
        answer.recv().unwrap_or_else(|_| Err(Error::new(ErrorKind::Interrupted, "interrupted")))
    }
}

/// No borrow of any part is held while a script's own code runs, except of a scope.
#[derive(Default)]
pub(crate) struct Host {
    pub world: ScriptWorld,
    pub files: RefCell<Files>,
    pub code: Code,
    pub output: Output,
    pub viewer: RefCell<Option<Rc<dyn Viewer>>>,
    pub user: RefCell<Option<Rc<dyn User>>>,
    pub debugger: Flag<Option<Debugger>>,
    /// Present in a worker's host.
    pub(in crate::script) script_thread: RefCell<Option<Arc<dyn ScriptThread>>>,
    /// Absent if the engine may have more than lifebox gave it.
    pub(in crate::script) new_engine: Flag<Option<NewEngine>>,
    pub(super) model_start: Flag<Option<Start>>,
}

impl Host {
    /// How its models are made ready to run. They have engines of their own, to which nobody has added.
    pub fn model_start(&self) -> Start {
        self.model_start.get().expect("it is set when the host gets its engine")
    }

    pub fn viewer(&self) -> Option<Rc<dyn Viewer>> {
        self.viewer.borrow().clone().filter(|_| !self.world.is_copy.get())
    }

    /// Returns whether it was printed in pixels. An item of `parallel_map` has only text, on any thread.
    pub fn draw(&self, drawing: Drawing<'_>) -> Result<bool> {
        self.output
            .on_drawing
            .get()
            .filter(|_| !self.world.is_copy.get())
            .map_or(Ok(false), |print| print(drawing))
    }

    pub fn print(&self, text: &str) {
        let text = visible(text);
        if !self.viewer.borrow().as_ref().is_some_and(|viewer| viewer.print(&text)) {
            (self.output.on_print.borrow_mut())(&text);
        }
    }

    /// Says each thing once in a run.
    pub fn warn(&self, text: &str) {
        let text = one_line(text);
        if self.output.warned.borrow_mut().insert(text.clone())
            && !self.viewer.borrow().as_ref().is_some_and(|viewer| viewer.warn(&text))
        {
            (self.output.on_warning.borrow_mut())(&text);
        }
    }

    /// Warns if a pattern was made for another rule than the board's.
    pub fn check_rule(&self, pattern: &Pattern) {
        pattern.rule().inspect(|rule| self.world.remember_table(rule));
        let rule = self.world.board().rule().clone();
        if let Some(own) =
            pattern.rule().filter(|own| own.without_marks().with_seed(0) != rule.without_marks().with_seed(0))
        {
            self.warn(&format!(
                "the pattern is for {own}, but the board runs {rule}; set_rule(\"{own}\") changes that"
            ));
        }
    }

    pub fn warn_about(&self, pattern: &Pattern, source: impl std::fmt::Display) {
        pattern.warnings().iter().for_each(|warning| self.warn(&format!("{source}: {warning}")));
    }

    pub fn warn_about_file(&self, opened: &Opened, path: &Path) {
        opened.warnings.iter().for_each(|warning| self.warn(&format!("{}: {warning}", path.display())));
    }
}

impl Failure {
    pub(in crate::script) fn into_rhai(self, host: &Host, position: Position) -> Box<EvalAltResult> {
        let error = match self {
            Self::Script(error) => return error,
            Self::Own(error) => error,
        };
        let mut thrown = Box::<EvalAltResult>::from(error.clone());
        let mut last = host.code.last_error.borrow_mut();
        if !(error.is_stop() && last.as_ref().is_some_and(Error::is_stop)) {
            *last = Some(error);
        }
        thrown.set_position(position);
        thrown
    }
}
