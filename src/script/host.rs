//! Everything outside the engine that a script can reach.

use std::cell::{Cell as Flag, Ref, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::fs::File;
use std::io::Write;
use std::path::Path;
use std::rc::Rc;
use std::sync::{Arc, mpsc};
use std::time::Duration;

use rhai::{AST, Dynamic, Engine, EvalAltResult, Position};

use super::breakpoint::marks::Marks;
use super::definitions::Definitions;
use super::failure::{Failure, Outcome};
use super::files::Files;
use super::handler::Handler;
use super::imports::Imports;
use super::origins::Origins;
use super::sources::Source;
use super::variables::Variables;
use crate::analysis::Identity;
use crate::board::Board;
use crate::error::{Error, ErrorKind, Result};
use crate::format::ReadOptions;
use crate::geometry::{Bounds, Cell};
use crate::grid::Grid;
use crate::int::Int;
use crate::pattern::Pattern;
use crate::render::chart::Chart;
use crate::render::glyphs::Paper;
use crate::rule::{Label, Rule};
use crate::session::Session;
use crate::text::{one_line, visible};

/// A screen that can show the board. A script without one runs headless.
pub(crate) trait Viewer {
    fn open(&self, host: &Host) -> Result<()>;
    fn play(&self, runtime: Runtime<'_>) -> Result<()>;
    /// Whether steps are to be shown as they happen.
    fn is_pacing(&self) -> bool;
    fn step(&self, runtime: Runtime<'_>, generations: &Int) -> Outcome<()>;
    fn sleep(&self, runtime: Runtime<'_>, time: Duration) -> Result<()>;
    /// Called after every function of the API, since the board may have changed.
    fn refresh(&self, host: &Host);
    /// Each returns false if the view is closed.
    fn print(&self, text: &str) -> bool;
    fn warn(&self, text: &str) -> bool;
    fn say(&self, caption: &str);
    fn set_speed(&self, generations_per_second: f64);
    fn look(&self, x: Int, y: Int);
    fn fit(&self, host: &Host);
    /// Shows all of a place, and holds the view there.
    fn frame(&self, host: &Host, bounds: Bounds);
    /// Leaves only the board and its caption, until a key stops the script.
    fn fill_screen(&self);
    /// The terminal's columns and rows, while the view is open.
    fn size(&self) -> Option<(u16, u16)>;
    fn cursor(&self) -> Option<Cell>;
}

/// Whoever writes standard input. A script without one finds it empty.
pub(crate) trait User {
    /// Closes the view, if it is open, for as long as `converse` takes.
    #[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the program has a prompt"))]
    fn with_terminal(&self, host: &Host, converse: &mut dyn FnMut() -> Result<()>) -> Result<()>;
    fn read_line(&self, host: &Host, prompt: &str) -> Result<Option<String>>;
    fn read_all(&self, host: &Host) -> Result<Arc<Vec<u8>>>;
}

/// A script at a breakpoint.
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the program has a prompt"))]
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
pub(super) type NewEngine = fn(&Rc<Host>) -> Engine;

/// Something that a worker of `parallel_map` leaves to the script's own thread.
pub(super) type Errand = Box<dyn FnOnce(Runtime<'_>) + Send>;

#[derive(Clone, Copy)]
pub(super) enum When {
    AtOnce,
    /// Once all earlier items have finished, and never if one of them fails.
    InTurn,
}

pub(super) trait ScriptThread {
    fn send(&self, when: When, errand: Errand);
}

impl dyn ScriptThread {
    /// Waits for the answer.
    pub fn ask<T: Send + 'static>(
        &self,
        when: When,
        errand: impl FnOnce(Runtime<'_>) -> Result<T> + Send + 'static,
    ) -> Result<T> {
        let (reply, answer) = mpsc::channel();
        self.send(when, Box::new(move |runtime| drop(reply.send(errand(runtime)))));
        answer.recv().unwrap_or_else(|_| Err(Error::new(ErrorKind::Interrupted, "interrupted")))
    }
}

/// What can be printed in pixels.
#[cfg_attr(not(feature = "cli"), expect(dead_code, reason = "only the program has pixels"))]
pub(crate) enum Drawing<'a> {
    Cells(&'a Pattern),
    Chart(&'a Chart),
}

/// Returns false if the drawing is left to be printed as text.
type PrintDrawing = fn(Drawing<'_>) -> Result<bool>;

type Output = RefCell<Box<dyn FnMut(&str)>>;

/// No borrow of a field is held while a script's own code runs, except of a scope.
pub(crate) struct Host {
    pub session: RefCell<Session>,
    pub files: RefCell<Files>,
    pub read_options: RefCell<ReadOptions>,
    pub viewer: RefCell<Option<Rc<dyn Viewer>>>,
    pub user: RefCell<Option<Rc<dyn User>>>,
    pub debugger: Flag<Option<Debugger>>,
    pub on_print: Output,
    pub on_warning: Output,
    pub on_drawing: Flag<Option<PrintDrawing>>,
    pub paper: Flag<fn() -> Paper>,
    /// The variables, and those of lines typed in a game that a script has opened.
    pub scopes: [RefCell<Variables>; 2],
    /// The names of those at a breakpoint, while it lasts.
    pub(super) paused_variables: RefCell<Option<Variables>>,
    /// The breakpoints of the code that is being compiled.
    pub(super) breakpoints: RefCell<Marks>,
    pub functions: RefCell<AST>,
    pub imports: RefCell<Imports>,
    pub key_handlers: RefCell<BTreeMap<String, Rc<Handler>>>,
    pub step_handler: RefCell<Option<Rc<Handler>>>,
    pub(super) in_step_handler: Flag<bool>,
    /// The label of the rule whose closure is being asked.
    pub(super) asked_rule: RefCell<Option<Rc<Label>>>,
    /// Whether an item of `parallel_map` is running, whose board is not for the view.
    pub(super) in_item: Flag<bool>,
    /// Present in a worker's host.
    pub(super) script_thread: RefCell<Option<Arc<dyn ScriptThread>>>,
    /// Absent if the engine may have more than lifebox gave it.
    pub(super) new_engine: Flag<Option<NewEngine>>,
    pub(super) args: RefCell<Vec<String>>,
    pub(super) definitions: RefCell<Definitions>,
    pub(super) origins: RefCell<Origins>,
    /// A script sees only an error's message, so its kind is kept here.
    pub(super) last_error: RefCell<Option<Error>>,
    /// The latest result of `identify`, with its subject and its map, for the REPL to show with names.
    pub last_identity: RefCell<Option<(Identity, Pattern, Dynamic)>>,
    /// Whether the latest call was the solver's and gave `()`, of which the REPL would show nothing.
    pub solver_found_none: Flag<bool>,
    /// The rules that were written in a script or came in a file, by the names that `rule()` gives them.
    pub(super) named_rules: RefCell<BTreeMap<String, Rule>>,
    warned: RefCell<BTreeSet<String>>,
}

impl Host {
    pub fn new() -> Self {
        Self {
            session: Session::new(Board::new()).into(),
            files: RefCell::default(),
            read_options: ReadOptions::new().without_installed_tables().into(),
            viewer: RefCell::default(),
            user: RefCell::default(),
            debugger: Flag::new(None),
            on_print: RefCell::new(Box::new(|text| drop(writeln!(std::io::stdout(), "{text}")))),
            on_warning: RefCell::new(Box::new(|text| drop(writeln!(std::io::stderr(), "warning: {text}")))),
            on_drawing: Flag::new(None),
            paper: Flag::new(|| Paper::PLAIN),
            scopes: Default::default(),
            paused_variables: RefCell::default(),
            breakpoints: RefCell::default(),
            functions: RefCell::default(),
            imports: RefCell::default(),
            key_handlers: RefCell::default(),
            step_handler: RefCell::default(),
            in_step_handler: Flag::new(false),
            asked_rule: RefCell::default(),
            in_item: Flag::new(false),
            script_thread: RefCell::default(),
            new_engine: Flag::new(None),
            args: RefCell::default(),
            definitions: RefCell::default(),
            origins: RefCell::default(),
            last_error: RefCell::default(),
            last_identity: RefCell::default(),
            solver_found_none: Flag::default(),
            named_rules: RefCell::default(),
            warned: RefCell::default(),
        }
    }

    pub fn board(&self) -> Ref<'_, Board> {
        Ref::map(self.session.borrow(), Session::board)
    }

    pub fn edit(&self, change: impl FnOnce(&mut Board) -> Result<()>) -> Result<()> {
        self.session.borrow_mut().edit(change)
    }

    /// How to read files and rules. While the board has marks, others keep theirs too.
    pub fn options_for_files(&self) -> ReadOptions {
        let options = self.read_options.borrow().clone();
        if self.board().rule().has_marks() { options.with_marks(true) } else { options }
    }

    /// How to read cells that are meant for the board, and so have its states unless they name a rule.
    pub fn options_for_cells(&self) -> ReadOptions {
        self.options_for_files().assuming(self.board().rule())
    }

    /// Lets the rule be set again by its name.
    pub(super) fn remember_rule(&self, rule: &Rule) {
        self.named_rules.borrow_mut().insert(rule.to_string(), rule.clone());
    }

    /// Likewise for a table that came from a file, unless the library knows its name. It replaces an earlier one.
    fn remember_table(&self, rule: &Rule) {
        if !rule.needs_table() {
            return;
        }
        let name = rule.to_string();
        let is_new = self.named_rules.borrow().get(&name) != Some(rule);
        if is_new && self.read_options.borrow().rule(&name).is_err() {
            self.remember_rule(rule);
        }
    }

    /// The rule that a name, a spelling or a file stands for, under the session's seed, and the grid if it names one.
    pub fn rule_named(
        &self,
        text: &str,
        options: &ReadOptions,
        open: impl FnOnce(&Path) -> Result<File>,
    ) -> Result<(Rule, Option<Grid>)> {
        let remembered = self.named_rules.borrow().get(text).cloned();
        let (rule, grid) = match remembered {
            Some(rule) => (rule, None),
            None => options.rule_line_or_file(text, open).map(|line| (line.rule, line.grid))?,
        };
        self.remember_table(&rule);
        Ok((self.session.borrow().seeded(&rule), grid))
    }

    /// Replaces the whole board by a pattern's.
    pub fn open(&self, pattern: &Pattern) -> Result<()> {
        pattern.rule().inspect(|rule| self.remember_table(rule));
        self.edit(|board| {
            board.restore(&Board::from_pattern(pattern)?.snapshot());
            Ok(())
        })
    }

    pub(super) fn args_array(&self) -> rhai::Array {
        self.args.borrow().iter().map(Into::into).collect()
    }

    pub fn viewer(&self) -> Option<Rc<dyn Viewer>> {
        self.viewer.borrow().clone().filter(|_| !self.in_item.get())
    }

    /// Looks at the variables that a line which is typed now would have.
    #[cfg(feature = "cli")]
    pub fn with_variables<T: Default>(&self, look: impl FnOnce(&Variables) -> T) -> T {
        let (paused, free) =
            (self.paused_variables.borrow(), self.scopes.iter().find_map(|scope| scope.try_borrow().ok()));
        paused.as_ref().or(free.as_deref()).map(look).unwrap_or_default()
    }

    /// Returns whether it was printed in pixels. An item of `parallel_map` has only text, on any thread.
    pub fn draw(&self, drawing: Drawing<'_>) -> Result<bool> {
        self.on_drawing.get().filter(|_| !self.in_item.get()).map_or(Ok(false), |print| print(drawing))
    }

    pub fn print(&self, text: &str) {
        let text = visible(text);
        if !self.viewer.borrow().as_ref().is_some_and(|viewer| viewer.print(&text)) {
            (self.on_print.borrow_mut())(&text);
        }
    }

    /// Says each thing once in a run.
    pub fn warn(&self, text: &str) {
        let text = one_line(text);
        if self.warned.borrow_mut().insert(text.clone())
            && !self.viewer.borrow().as_ref().is_some_and(|viewer| viewer.warn(&text))
        {
            (self.on_warning.borrow_mut())(&text);
        }
    }

    pub fn forget_warnings(&self) {
        self.warned.take();
    }

    /// Warns if a pattern was made for another rule than the board's.
    pub fn check_rule(&self, pattern: &Pattern) {
        pattern.rule().inspect(|rule| self.remember_table(rule));
        let rule = self.board().rule().clone();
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

    /// Forgets all that scripts have defined.
    pub fn forget(&self) {
        // A closure among the constants holds them all, so they would keep each other.
        self.scopes.iter().for_each(|scope| drop(scope.take().constants.take()));
        drop((
            self.functions.take(),
            self.definitions.take(),
            self.origins.take(),
            self.imports.take(),
            self.key_handlers.take(),
            self.step_handler.take(),
        ));
    }
}

impl Failure {
    pub(super) fn into_rhai(self, host: &Host, position: Position) -> Box<EvalAltResult> {
        let error = match self {
            Self::Script(error) => return error,
            Self::Own(error) => error,
        };
        let mut thrown = Box::<EvalAltResult>::from(error.clone());
        let mut last = host.last_error.borrow_mut();
        if !(error.is_stop() && last.as_ref().is_some_and(Error::is_stop)) {
            *last = Some(error);
        }
        thrown.set_position(position);
        thrown
    }
}
